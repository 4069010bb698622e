"""The page that `report` writes."""

import csv
import math
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path
from xml.etree import ElementTree

import drawings
import pytest
from games import AWKWARD_NAMES, SHOWN_NAMES
from playwright.sync_api import Page, expect

Rooklab = Callable[..., str]
Visit = Callable[..., Page]


@pytest.fixture
def report(rooklab: Rooklab) -> str:
    """The report of two runs of the endgame and one of teams."""
    rooklab("train", "--epochs", "0", "--strategy", "breadth-first", "--run", "blind")
    rooklab("train", "--epochs", "2", "--run", "trained")
    rooklab("teams", "evolve", "--size", "5", "--generations", "3", "--run", "teams")
    rooklab("report", "blind", "trained", "teams", "--out", "report.html", "--plots", "plots")
    return "report.html"


def test_it_opens_with_the_finding_and_closes_with_the_settings(report: str, visit: Visit) -> None:
    page = visit(report)
    finding = page.locator(".answer li").first
    expect(finding).to_contain_text("“trained” leads “blind”")
    expect(finding).to_be_in_viewport()
    expect(page.locator(".ranking").first).to_be_in_viewport()
    expect(page.locator("main > :last-child dd").first).to_contain_text("--strategy breadth-first")


def test_the_first_lines_name_the_leader_and_the_epoch_or_cost(
    rooklab: Rooklab, visit: Visit
) -> None:
    rooklab("train", "--epochs", "2", "--epoch-cost", "3000", "--run", "good")
    rooklab("train", "--epochs", "1", "--budget", "2", "--run", "poor")
    for arguments, moment in [
        ("good poor", "“good” at epoch 2; “poor” at epoch 1"),
        ("poor good --epoch 1", "at epoch 1."),
        ("good poor --cost 4000", "4,000 positions"),
    ]:
        rooklab("report", *arguments.split(), "--out", "report.html")
        page = visit("report.html", width=390)
        assert page.title().startswith("good ")
        expect(page.locator("h1")).to_have_text("good against poor")
        expect(page.locator("h1 + p")).to_contain_text(moment)
        expect(page.locator("h1 + p")).to_be_in_viewport()


def test_the_ranking_can_be_read_on_a_phone(report: str, visit: Visit) -> None:
    texts = visit(report, width=340).locator(".wide svg text")
    sizes: list[float] = texts.evaluate_all(
        "all => all.map(t => parseFloat(getComputedStyle(t).fontSize) * t.getScreenCTM().a)"
    )
    assert min(sizes) >= 11


@pytest.mark.parametrize("dear", [400, 40_000])
def test_a_plot_against_cost_has_every_epoch_where_its_axis_says(
    rooklab: Rooklab, visit: Visit, tmp_path: Path, dear: int
) -> None:
    for run, cost in [("cheap", 300), ("dear", dear)]:
        flags = f"--size 5 --random 30 --epochs 3 --epoch-cost {cost} --run {run}"
        rooklab("train", *flags.split())
    rooklab("report", "cheap", "dear", "--out", "report.html")
    section = visit("report.html").locator("section", has_text="Learning against cost")
    plot = section.locator("svg").first
    expect(plot).to_contain_text("(log above 100)")
    ticks = plot.locator("[font-size='13'][text-anchor=middle] text").all()
    places = {tick.text_content(): float(tick.get_attribute("x") or "") for tick in ticks}

    def place(cost: int) -> float:
        bent = cost / 100 if cost <= 100 else 1 + math.log(cost / 100)
        return places["0"] + bent * (places["100"] - places["0"])

    lines = plot.locator("polyline[stroke-width='2']").all()[:2]
    points = [(line.get_attribute("points") or "").split() for line in lines]
    drawn = sorted([float(point.split(",")[0]) for point in line] for line in points)
    for run, line in zip(["cheap", "dear"], drawn, strict=True):
        rows = csv.DictReader((tmp_path / run / "epochs.csv").read_text().splitlines())
        costs = accumulate(int(row["learning_generated"]) for row in rows if row["set"] == "train")
        assert line == pytest.approx([place(cost) for cost in costs], abs=1)


def test_a_game_steps_to_the_mate(report: str, visit: Visit) -> None:
    replay = visit(report).locator(".replay", has_text="at epoch 2").first
    replay.scroll_into_view_if_needed()
    start = drawings.pieces(replay.locator("svg"))
    replay.get_by_title("Next").click()
    assert drawings.pieces(replay.locator("svg")) != start
    replay.get_by_title("End").click()
    expect(replay.locator("[aria-current]")).to_contain_text("#")


def test_each_link_saves_the_file_that_the_flag_writes(
    report: str, visit: Visit, tmp_path: Path
) -> None:
    page = visit(report)
    saved = []
    for link in page.get_by_text("Save SVG").all():
        with page.expect_download() as started:
            link.click()
        name = started.value.suggested_filename
        assert started.value.path().read_bytes() == (tmp_path / "plots" / name).read_bytes()
        assert ElementTree.parse(tmp_path / "plots" / name).getroot().tag.endswith("}svg")
        saved.append(name)
        # Chromium drops a download that comes within a second of ten others.
        page.wait_for_timeout(120)
    assert sorted(saved) == sorted(path.name for path in (tmp_path / "plots").iterdir())
    assert len(saved) > 10


def test_a_curve_lies_where_its_axes_and_its_log_say(
    report: str, visit: Visit, tmp_path: Path
) -> None:
    plot = visit(report).locator(".picture", has_text="Training problems: mean positions").last
    heights: dict[str, float] = plot.evaluate(
        """plot => Object.fromEntries([...plot.querySelectorAll("[text-anchor=end] text")]
            .map(tick => [tick.textContent.trim(), +tick.getAttribute("y")]))"""
    )
    points = plot.locator("polyline[stroke='#0072b2']").first.get_attribute("points") or ""
    decade = heights["10"] - heights["100"]
    drawn = [10 ** (1 + (heights["10"] - float(p.split(",")[1])) / decade) for p in points.split()]
    rows = csv.DictReader((tmp_path / "trained/epochs.csv").read_text().splitlines())
    logged = [float(row["mean_generated"]) for row in rows if row["set"] == "train"]
    assert drawn == pytest.approx(logged, rel=0.005)


@pytest.mark.parametrize("width", [340, 800, 1280])
def test_nothing_sticks_out(report: str, visit: Visit, width: int) -> None:
    page = visit(report, width=width)
    page.get_by_text("The comparison in full").first.click()
    assert page.evaluate("document.documentElement.scrollWidth") == width
    cut_off: list[str] = page.evaluate(
        """[...document.querySelectorAll(".picture text")].filter(text => {
            const own = text.getBoundingClientRect();
            const frame = text.closest(".picture").getBoundingClientRect();
            return own.left < frame.left || own.right > frame.right;
        }).map(text => text.textContent)"""
    )
    assert not cut_off


def test_the_point_without_attacks_is_marked(rooklab: Rooklab, visit: Visit) -> None:
    rooklab("teams", "evolve", "--generations", "2", "--run", "teams")
    rooklab("report", "a=teams", "b=teams", "--out", "report.html")
    plot = visit("report.html").locator(".picture", has_text="Pareto fronts")
    line = plot.locator("polyline[stroke='#0072b2']").first.bounding_box()
    markers = [marker.bounding_box() for marker in plot.locator(".marker[fill='#0072b2']").all()]
    assert line and len(markers) > 5
    x, y = line["x"], line["y"] + line["height"]
    assert any(m and abs(m["x"] - x) < 8 and abs(m["y"] + m["height"] - y) < 8 for m in markers)


def test_names_stay_text(rooklab: Rooklab, visit: Visit, tmp_path: Path) -> None:
    empty = "-- " * 8 + "\n"
    diagrams = [
        "BK" + " --" * 7 + "\n" + "-- " * 7 + "WR\n" + "-- " * x + "WK" + " --" * (7 - x) + "\n"
        for x in range(2, 2 + len(AWKWARD_NAMES))
    ]
    problems = zip(AWKWARD_NAMES, diagrams, strict=True)
    (tmp_path / "p.txt").write_text(
        "".join(f"{name}\n{top}{empty * 5}\n" for name, top in problems)
    )
    runs = AWKWARD_NAMES[:3]
    for epochs, run in enumerate(runs):
        rooklab("train", "p.txt", "--test-random", "0", "--epochs", str(epochs), "--run", run)
    rooklab("report", *runs, "--out", "report.html", "--plots", "plots")

    page = visit("report.html")
    names = page.locator(".ranking td:first-child").all_text_contents()
    assert sorted(names) == sorted(SHOWN_NAMES[:3])
    changed = page.locator("table", has_text="changed most").locator("td:nth-child(2)")
    assert set() < set(changed.all_text_contents()) <= set(SHOWN_NAMES)
    expect(page.locator("img")).to_have_count(0)
    texts = ElementTree.parse(tmp_path / "plots/budget.svg").getroot().itertext()
    assert set(SHOWN_NAMES[:3]) <= {text.strip() for text in texts}


def test_each_ranked_measure_is_explained_under_the_first_table(report: str, visit: Visit) -> None:
    frame = visit(report).locator(".frame").first
    headings = frame.locator("th").all_text_contents()
    assert frame.locator(".key b").all_text_contents() == headings[2:]
    assert headings[2:5] == ["share mated", "quality", "effort"]


def test_the_caption_under_a_large_board_can_be_read(rooklab: Rooklab, visit: Visit) -> None:
    rooklab("teams", "evolve", "--size", "40", "--generations", "0", "--run", "teams")
    rooklab("report", "teams", "--out", "report.html")
    board = visit("report.html").locator("section", has_text="Best boards").locator("svg").first
    caption = board.locator("text", has_text="weakest team").bounding_box()
    assert caption and caption["height"] >= 12
