"""The report of a study with twelve cells: on screens and on paper."""

import csv
import os
import subprocess
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import pytest
from conftest import BINARY
from playwright.sync_api import Page, expect
from pypdf import PdfReader

Visit = Callable[..., Page]

EXPERIMENT = """\
problem = "endgame"
seeds = 3

[settings]
epochs = 1
train = "train.txt"
test = { count = 30 }

[grid]
budget = [60, 1500]
weight = [3.0, 1.0]
learner = ["table", "model", "both"]
"""
COMPARED = "study bare.csv --baseline bare.csv"


def shell(script: str, folder: Path) -> str:
    path = f"{BINARY.parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["sh", "-e"],
        input=script,
        cwd=folder,
        env=os.environ | {"PATH": path},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """With the study, and `wide.html`: a report with every measure and large numbers."""
    folder = tmp_path_factory.mktemp("twelve")
    (folder / "twelve.toml").write_text(EXPERIMENT)
    shell("rooklab problems --count 12 --size 6 > train.txt", folder)
    shell("rooklab run twelve.toml --out study", folder)
    log = next(folder.glob("study/runs/*/results.csv")).read_text().splitlines()
    names = [row["problem"] for row in csv.DictReader(log) if row["set"] == "test"]
    rows = [f"{name},mate,{20 + at},{58_648_000 + at}" for at, name in enumerate(names[:30])]
    (folder / "bare.csv").write_text("\n".join(["problem,outcome,moves,generated", *rows]))
    shell(f"rooklab report {COMPARED} --out wide.html", folder)
    return folder


@pytest.mark.parametrize("width", [1024, 1280])
def test_the_first_screen_names_the_best_cell_and_the_ranking_plot_shows_why(
    folder: Path, visit: Visit, width: int
) -> None:
    rows = csv.DictReader(shell("rooklab compare study --csv -", folder).splitlines())
    shares = {row["run"]: float(row["value"]) for row in rows if row["measure"] == "quality"}
    best = [label for label, share in shares.items() if share >= 0.99 * max(shares.values())]
    assert len(shares) == 12

    page = visit(str(folder / "study/report.html"), width=width)
    finding = page.locator(".answer li").first
    expect(finding).to_be_in_viewport(ratio=1)
    named = finding.inner_text().split("”")[0].removeprefix("“")
    assert named in best
    expect(page.locator(".ranking td").first).to_have_text(named)
    expect(page.locator(".ranking td").first).to_be_in_viewport(ratio=1)
    plot = page.locator(".picture", has_text="Ranked by").locator("svg")
    assert f"1. {named}" in " ".join(plot.locator("text").all_text_contents())
    # Effort orders the first five rows in two tiers. The sixth is behind them in quality.
    efforts = plot.locator(".bar:nth-of-type(3n)").all()[:6]
    assert [bar.get_attribute("opacity") for bar in efforts] == [None] * 5 + ["0.25"]


@pytest.mark.parametrize("width", [390, 600, 768, 1024, 1025])
def test_no_table_needs_scrolling_sideways(folder: Path, visit: Visit, width: int) -> None:
    page = visit(str(folder / "wide.html"), width=width)
    page.get_by_text("The comparison in full").click()
    assert page.evaluate("document.documentElement.scrollWidth") == width
    too_wide = "all => all.filter(own => own.scrollWidth > own.clientWidth + 4).length"
    assert page.locator(".frame, table, td").evaluate_all(too_wide) == 0


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_paper_has_every_value_and_no_heading_without_its_pictures(
    folder: Path, visit: Visit, tmp_path: Path, paper: str
) -> None:
    page = visit(str(folder / "wide.html"))
    page.pdf(path=tmp_path / "report.pdf", format=paper)
    sheets = [sheet.extract_text() for sheet in PdfReader(tmp_path / "report.pdf").pages]

    def figures(text: str) -> Counter[str]:
        return Counter(word for word in text.split() if "=" not in word and word[-1].isdigit())

    cells = page.locator("td").all_text_contents()
    shown = figures(" ".join(cells).replace("%", " "))
    assert shown.total() > 500
    assert not shown - figures(" ".join(sheets).replace("%", " "))

    for section in page.locator("section:has(.gallery), section:has(.games)").all():
        heading = section.locator("h2").inner_text()
        first = section.locator("svg > title, figcaption b").first.text_content() or ""
        squeezed = ["".join(text.split()) for text in (heading, first, *sheets)]
        assert any(squeezed[0] in sheet and squeezed[1] in sheet for sheet in squeezed[2:]), heading
    player = page.locator("details:has(.games) > summary").first.inner_text()
    assert "".join(player.split()) in "".join("".join(sheets).split())
