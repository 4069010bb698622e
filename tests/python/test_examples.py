"""The examples and the manual's Python, beside the rooklab.py that hides the package."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT, blocks, command, logs, rows


def python(*arguments):
    return subprocess.check_output([sys.executable, *arguments], encoding="utf-8")


def test_the_code_of_the_python_page_runs():
    assert "WK" in python("-c", "\n".join(blocks("python.md", "python")))


def test_the_students_heuristic_shows_real_output():
    Path("mine.py").write_text(blocks("student.md", "python")[0])
    command("train --run runs/astar --random 300 --epochs 2")
    for talk in blocks("student.md", "console")[-1].split("$ rooklab")[1:]:
        line, shown = talk.split("\n", 1)
        printed = command(line).stdout
        assert all(part in printed for part in shown.split("…\n"))


@pytest.mark.parametrize("fixture", ["v3-python", "v4-python"])
def test_an_agent_that_a_release_trained_goes_on_as_a_new_one_would(fixture):
    if fixture == "v4-python" and sys.version_info[:2] != (3, 11):
        pytest.skip("the run knows its agent by the bytecode of Python 3.11")
    shutil.copytree(ROOT / "tests/fixtures" / fixture, ".", dirs_exist_ok=True)
    calls = [f"rooklab.train(Counter, run={run!r}, epochs=3, **TERMS)" for run in ("run", "new")]
    loaded = "print(*[rooklab.load(run, Counter).mates for run in ('run', 'new')])"
    old, new = python("-c", "\n".join(["from counter import *", *calls, loaded])).split()
    assert old == new and int(old) >= 3
    for old_rows, new_rows in zip(logs("run"), logs("new")):
        assert old_rows == [{column: row[column] for column in old_rows[0]} for row in new_rows]


def test_the_researchers_guide_shows_real_output(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = blocks("researcher.md", "python") + blocks("researcher.md", "toml")
    for name, text in zip(["mine.py", "first.py", "paper.toml"], files):
        Path(name).write_text(text, encoding="utf-8")
    for block in blocks("researcher.md", "console"):
        line, shown = block.removeprefix("$ ").split("\n", 1)
        assert shown in subprocess.check_output(line.split(), encoding="utf-8")
    for line in blocks("researcher.md", "sh")[0].splitlines():
        command(line.removeprefix("rooklab"))
    assert Path("table.tex").exists() and Path("figures/test-optimal-by-cost.svg").exists()


def reduced(study):
    """The same cells, with a tenth of the problems, few seeds and small budgets."""
    most = {"seeds": 2, "budget": 200, "epoch-cost": 2000, "generations": 2, "evaluations": 500}
    for key in "budget", "epoch-cost":
        if 'problem = "endgame"' in study and f"{key} =" not in study:
            study = study.replace("[settings]", f"[settings]\n{key} = {most[key]}\n")
    study = re.sub(r"count = (\d+)0\b", r"count = \1", study)
    setting = rf"\b({'|'.join(most)}) = (\d+)"
    return re.sub(setting, lambda it: f"{it[1]} = {min(int(it[2]), most[it[1]])}", study)


@pytest.mark.parametrize("name", sorted(path.stem for path in ROOT.glob("experiments/*.toml")))
def test_each_study_runs_to_its_end_at_a_reduced_size(name):
    file = Path(f"{name}.toml")
    study = reduced(file.read_text(encoding="utf-8"))
    file.write_text(study, encoding="utf-8")
    assert "the solver" not in command(f"run {file}").stderr

    cells = {row["cell"] for row in rows(f"runs/{name}/study.csv")}
    assert len(cells) >= max(2, study.count("[[cases]]"))
    page = Path(f"runs/{name}/report.html").read_text(encoding="utf-8")
    for case in re.findall(r'(?m)^name = "(.*?)"', study):
        assert case in cells and case in page


def test_value_iteration_learns_beside_the_built_in_agents_at_their_cost():
    assert "value iteration" in command("run agents.toml").stdout
    curves = [rows(path) for path in Path("runs/agents/runs").glob("*/epochs.csv")]
    assert len(curves) == 9
    for curve in curves:
        assert 19_000 <= int(curve[2]["learning_generated"]) <= 20_000
        assert int(curve[-1]["solved"]) >= 90


def test_optuna_finds_a_share_that_mates():
    assert int(re.search(r"mates (\d+) of 100", python("tune.py"))[1]) > 10


def test_the_notebook_ends_with_a_curve_and_a_report():
    import nbclient
    import nbformat

    notebook = nbclient.execute(nbformat.read("notebook.ipynb", as_version=4))
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert "q-learning" in Path("report.html").read_text(encoding="utf-8")
    assert int(rows("runs/q-learning/epochs.csv")[-1]["solved"]) > 70
