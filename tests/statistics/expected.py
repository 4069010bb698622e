"""Works out with SciPy and moocore the statistics that the tests of `rooklab compare` expect.

Run it to write this folder's data again. The results in it are made up, and no search gave them.
"""

import csv
from collections.abc import Callable
from pathlib import Path

import moocore  # type: ignore[import-untyped]
import numpy as np
from numpy.typing import NDArray
from scipy import stats  # type: ignore[import-untyped]

FOLDER = Path(__file__).parent
RESAMPLES = 50_000
PROBLEMS = 120
BUDGET = 10_000
FIGURES = [
    *("value", "low", "high"),
    *("difference", "difference_low", "difference_high"),
    *("ratio", "ratio_low", "ratio_high"),
]

Values = NDArray[np.float64]
Average = Callable[..., Values]


def interval(statistic: Callable[..., Values], a: Values, b: Values, paired: bool) -> Values:
    """The statistic, and SciPy's percentile interval widened to match Student's."""
    found = stats.bootstrap(
        (a, b),
        statistic,
        paired=paired,
        method="percentile",
        n_resamples=RESAMPLES,
        batch=1000,
        rng=1,
    )
    units = min(len(a), len(b))
    widening = np.sqrt(units / (units - 1)) * stats.t.ppf(0.975, units - 1) / stats.norm.ppf(0.975)
    value = statistic(a, b, axis=-1)
    return np.array(
        [value, *(value + widening * (end - value) for end in found.confidence_interval)]
    )


def figures(a: Values, b: Values, paired: bool = True, geometric: bool = False) -> list[float]:
    """The FIGURES of `b` against `a`."""
    average: Average = stats.gmean if geometric else np.mean

    def own(_: Values, b: Values, axis: int) -> Values:
        return np.log(average(b, axis=axis)) if geometric else average(b, axis=axis)

    def difference(a: Values, b: Values, axis: int) -> Values:
        return average(b, axis=axis) - average(a, axis=axis)

    def log_ratio(a: Values, b: Values, axis: int) -> Values:
        return np.log(average(b, axis=axis) / average(a, axis=axis))

    value = interval(own, b, b, paired=True)
    parts = [
        np.exp(value) if geometric else value,
        interval(difference, a, b, paired),
        np.exp(interval(log_ratio, a, b, paired)),
    ]
    return [float(f"{number:.9g}") for number in np.concatenate(parts)]


def write(name: str, rows: list[list[object]]) -> None:
    with (FOLDER / name).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def over_problems() -> None:
    """Two files of results, and what comparing them must give."""
    random = np.random.default_rng(1)
    shortest = random.integers(2, 10, PROBLEMS).astype(float)
    hardness = random.normal(0, 1, PROBLEMS)
    sides = []
    for name, log_effort, waste in [("before.csv", 7.8, 0.9), ("after.csv", 6.9, 0.6)]:
        needed = np.ceil(np.exp(log_effort + hardness + random.normal(0, 0.7, PROBLEMS)))
        gave_up = random.random(PROBLEMS) < 0.05
        mated = (needed <= BUDGET) & ~gave_up
        generated = np.minimum(needed, BUDGET)
        extra = random.poisson(waste, PROBLEMS).astype(float)
        rows: list[list[object]] = [
            ["problem", "outcome", "moves", "optimal_moves", "generated", "budget"]
        ]
        for at in range(PROBLEMS):
            outcome = "mate" if mated[at] else "budget" if needed[at] > BUDGET else "exhausted"
            moves = int(shortest[at] + extra[at]) if mated[at] else ""
            rows.append([f"P{at}", outcome, moves, int(shortest[at]), int(generated[at]), BUDGET])
        write(name, rows)
        sides.append((mated, extra, generated))

    both = sides[0][0] & sides[1][0]
    measures = {
        "mated": [mated * 1.0 for mated, _, _ in sides],
        "optimal": [(mated & (extra == 0)) * 1.0 for mated, extra, _ in sides],
        "extra-moves": [extra[both] for _, extra, _ in sides],
        "generated": [generated[both] for _, _, generated in sides],
        "effort": [np.where(mated, generated, BUDGET) for mated, _, generated in sides],
        "quality": [mated * shortest / (shortest + extra) for mated, extra, _ in sides],
    }
    table: list[list[object]] = [["measure", "problems", *FIGURES]]
    for measure, (a, b) in measures.items():
        table.append([measure, len(a), *figures(a, b, geometric=measure == "generated")])
    write("over-problems.csv", table)


def over_seeds() -> None:
    """Samples of seeds, and one so large that rooklab takes the bootstrap's normal limit."""
    random = np.random.default_rng(2)
    table: list[list[object]] = [["paired", "repeats", "first", "other", *FIGURES]]
    for first, other, repeats in [(3, 3, 1), (5, 5, 1), (10, 10, 1), (6, 9, 1), (12, 12, 250)]:
        paired = first == other
        a = np.round(random.normal(100, 10, first), 1)
        b = np.round((a if paired else 100) + random.normal(8, 5, other), 1)
        spelt = [" ".join(map(str, values)) for values in (a, b)]
        expected = figures(np.tile(a, repeats), np.tile(b, repeats), paired)
        table.append([str(paired).lower(), repeats, *spelt, *expected])
    write("over-seeds.csv", table)


def exact_p(differences: Values) -> float:
    """SciPy's paired permutation test over every choice of signs, or its sign test."""
    differences = differences[differences != 0]
    if len(set(abs(differences))) == 1:
        return float(stats.binomtest(int((differences > 0).sum()), len(differences)).pvalue)
    found = stats.permutation_test(
        (differences,), np.sum, permutation_type="samples", n_resamples=np.inf
    )
    return float(found.pvalue)


def p_values() -> None:
    """Pairs of samples, and the p-value of the test that fits each."""
    random = np.random.default_rng(3)
    cases: list[tuple[str, Values, Values, float]] = []
    for won, lost in [(7, 1), (6, 0), (30, 14), (280, 225)]:
        a = np.array([0.0] * won + [1.0] * (lost + 3))
        b = np.array([1.0] * won + [0.0] * lost + [1.0] * 3)
        cases.append(("problems", a, b, exact_p(b - a)))
    for count, spread in [(12, 3), (14, 9), (13, 900)]:
        a = random.integers(1, spread + 1, count).astype(float)
        b = a + random.integers(-spread // 2, spread + 1, count).astype(float)
        cases.append(("problems", a, b, exact_p(b - a)))
    a, b = np.round(random.normal(np.array([[3], [3.6]]), 1, (2, 14)), 3)
    cases.append(("problems", a, b, exact_p(b - a)))
    for count in [3, 5, 10]:
        a, b = np.round(random.normal([[100], [108]], 5, (2, count)), 1)
        cases.append(("paired", a, b, stats.ttest_rel(a, b).pvalue))
        b = np.round(random.normal(108, 9, count + 2), 1)
        cases.append(("unpaired", a, b, stats.ttest_ind(a, b, equal_var=False).pvalue))
    for a, b in [(np.zeros(60), np.full(60, 10.0)), (np.eye(8)[0], 1 - np.eye(8)[0])]:
        cases.append(("paired", a, b, exact_p(b - a)))
    tables = [[[1, 6], [8, 1]], [[0, 5], [6, 0]], [[4, 3], [2, 7]], [[5, 0], [4, 6]]]
    for table in [*tables, [[3, 3], [4, 4]], [[2, 4], [7, 2]]]:
        a, b = (np.repeat([10.0, 0.0], row) for row in table)
        cases.append(("unpaired", a, b, stats.fisher_exact(table).pvalue))
    rows: list[list[object]] = [["over", "first", "other", "p"]]
    for over, a, b, p in cases:
        rows.append([over, *(" ".join(f"{v:g}" for v in side) for side in (a, b)), f"{p:.9g}"])
    write("p-values.csv", rows)


def attainment() -> None:
    """Fronts of (attacks, quarter points), with moocore's attainment surfaces and hypervolumes."""
    random = np.random.default_rng(4)

    def spelt(front: Values) -> str:
        return " ".join(f"{x:.0f} {-y:.0f}" for x, y in front[front[:, 0].argsort()])

    rows: list[list[object]] = [["fronts", "count", "surface", "hypervolume"]]
    for runs in [1, 2, 5, 7]:
        fronts = []
        for _ in range(runs):
            attacks = random.integers(0, 36, 12)
            points = np.column_stack([attacks, -5 * attacks - random.integers(1, 40, 12)]) * 1.0
            fronts.append(moocore.filter_dominated(points))
        sets = np.repeat(np.arange(runs) + 1, [len(front) for front in fronts])
        surfaces = moocore.eaf(np.vstack(fronts), sets=sets)
        for count, percentile in enumerate(np.unique(surfaces[:, 2]), start=1):
            surface = surfaces[surfaces[:, 2] == percentile, :2]
            area = moocore.hypervolume(surface, ref=[30, 0]) / 4
            rows.append(["/".join(map(spelt, fronts)), count, spelt(surface), area])
    write("attainment.csv", rows)


if __name__ == "__main__":
    over_problems()
    over_seeds()
    p_values()
    attainment()
