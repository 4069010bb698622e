"""Teams from Python: scoring, operators and whole searches."""

import inspect
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from support import command, flags, rows, script

import rooklab

HOMEWORK = """
-- -- -- WB PN -- -- --
-- -- PQ -- -- -- PN --
-- -- -- WN -- GR -- --
-- -- -- -- -- -- -- --
-- -- BQ -- -- -- -- --
-- -- -- -- -- -- BN --
-- -- RQ -- GR WB -- --
-- -- -- -- -- WB -- --
"""
SMALL = {"size": 5, "teams": 2, "evaluations": 1500}
ALGORITHMS = [{"algorithm": "anneal"}, {"algorithm": "nsga2", "population": 20}]


def board(text):
    def number(cell):
        return 1 + 5 * "RGBPW".index(cell[0]) + "PNBRQ".index(cell[1]) if cell.isalpha() else 0

    cells = [number(cell) for cell in text.replace("/", " ").split()]
    return np.reshape(cells, (-1, int(len(cells) ** 0.5)))


def scores(run):
    return [(row["attacks"], row["weakest"]) for row in run.front]


def logs(run):
    return rows(f"{run}/front.csv"), rows(f"{run}/generations.csv")


def scatter(board, random):
    board.flat[random.integers(board.size)] = random.integers(11)
    return board


def sprinkle(teams):
    random = np.random.default_rng(teams.seed)
    while True:
        teams.score(random.choice(teams.cells, (50, teams.size**2)).tolist())


def test_the_homework_s_board_and_its_crossovers_have_the_known_scores():
    start = board(HOMEWORK)
    crossed = [np.roll(start, -cut, axis) for axis in (0, 1) for cut in range(1, 8)]
    attacks, weakest = rooklab.score([start, *crossed])
    assert attacks.tolist() == [18, 17, 18, 21, 21, 21, 18, 19, 18, 18, 16, 17, 16, 16, 18]
    assert weakest.tolist() == [10] * 15
    with pytest.raises(ValueError, match=r"board 0.*from 0 to 10"):
        rooklab.score([start], teams=2)


def test_evolve_is_the_command_and_takes_a_board_as_an_array():
    run = rooklab.evolve(board(HOMEWORK), evaluations=2000, run="here")
    command("teams evolve --evaluations 2000 --run there")
    assert logs("here") == logs("there") and run.generations[-1]["evaluations"] == 2000


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_an_operator_makes_a_true_front_and_follows_the_seed(algorithm):
    first, again, other = (
        rooklab.evolve(operators=[scatter], seed=seed, run=run, **algorithm, **SMALL)
        for run, seed in [("first", 1), ("again", 1), ("other", 2)]
    )
    assert first.front == again.front != other.front and scores(first)[-1][1] >= 10
    boards = [board(row["board"]) for row in first.front]
    assert list(zip(*rooklab.score(boards, teams=2))) == scores(first)


def test_weights_share_out_the_work():
    calls = []

    def often(board, random):
        calls.append(1)
        return scatter(board, random)

    def seldom(board, random):
        calls.append(0)
        return scatter(board, random)

    rooklab.evolve(operators=[often, seldom], weights={often: 9}, algorithm="nsga2", **SMALL)
    assert 0.85 < np.mean(calls) < 0.95


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize(
    ("fault", "error"),
    [
        (lambda board: 1 / 0, ZeroDivisionError),
        (lambda board: board[1:], ValueError),
        (lambda board: board + 11, ValueError),
        (lambda board: board * np.nan, TypeError),
    ],
)
def test_after_a_fault_the_same_call_ends_as_an_undisturbed_run(
    algorithm, fault, error, monkeypatch
):
    calls = []

    def vary(board, random):
        calls.append(None)
        is_faulty = str(len(calls)) == os.getenv("FAULTY_CALL")
        return fault(board) if is_faulty else scatter(board, random)

    keywords = {"operators": ["place", vary], **algorithm, **SMALL}
    rooklab.evolve(run="whole", **keywords)
    monkeypatch.setenv("FAULTY_CALL", str(len(calls) * 7 // 4))
    with pytest.raises(error):
        rooklab.evolve(run="parts", **keywords)
    rooklab.evolve(run="parts", **keywords)
    assert logs("parts") == logs("whole")


def test_an_operator_that_failed_before_any_result_can_be_mended():
    def scattering(divisor):
        def vary(board, random):
            return scatter(board * (1 // divisor), random)

        return vary

    with pytest.raises(ZeroDivisionError):
        rooklab.evolve(operators=[scattering(0)], **SMALL)
    assert rooklab.evolve(operators=[scattering(1)], **SMALL).front


def test_an_edited_operator_is_refused():
    def putting(piece):
        def put(board, random):
            board.flat[random.integers(board.size)] = piece
            return board

        return put

    rooklab.evolve(operators=[putting(1)], **SMALL)
    assert rooklab.evolve(operators=[putting(1)], evaluations=1600).front
    with pytest.raises(rooklab.Error, match="put"):
        rooklab.evolve(operators=[putting(2)], evaluations=1700)


def test_a_search_gives_the_same_logs_here_and_as_a_solver():
    run = rooklab.evolve(sprinkle, run="here", **SMALL)
    text = (
        f"import numpy as np, rooklab\n{inspect.getsource(sprinkle)}rooklab.serve_teams(sprinkle)"
    )
    command(f"teams evolve {flags(SMALL)} {script(text)} --run there")
    assert logs("here") == logs("there") and run.generations[-1]["evaluations"] == 1500


def test_a_search_that_starts_from_a_run_gets_its_front():
    first, given = rooklab.evolve(run="first", **SMALL), []

    def search(teams):
        given.extend([teams.front, teams.scores, teams.score(teams.front), teams.board])

    heir = rooklab.evolve(search, from_=first, run="heir")
    front, told, scored, start = given
    assert told == scored == scores(first) == scores(heir) and len(front) > 1 and start in front
    np.testing.assert_equal(
        [board(" ".join(it)) for it in front], [board(it["board"]) for it in first.front]
    )


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_scoring_from_a_pool_of_processes_is_refused(method):
    def search(teams):
        with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
            pool.submit(teams.score, [teams.board]).result()

    with pytest.raises(rooklab.Error, match="own process"):
        rooklab.evolve(search, **SMALL)
