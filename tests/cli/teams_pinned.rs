//! The results of a short evolution of each kind, and the IDs of a study's runs, as released.
//!
//! A line of a snapshot may change only together with the revision of the algorithm behind it.

use std::fs;

use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64;

use crate::lab::Lab;
use crate::pinned::{digest_of_rows, run_ids};

const EVOLUTIONS: [&str; 10] = [
    "--size 6 --generations 3",
    "--operators crossover,delete --generations 1",
    "--size 9 --teams 3 --pieces knight,rook --weights place=30,move=0 --generations 2",
    "--size 9 --teams 2 --pieces queen --generations 2",
    "--from runs/0 --generations 1",
    "--from runs/0 --size 10 --generations 2",
    "--size 6 --algorithm nsga2 --population 30 --generations 40",
    "--algorithm nsga2 --weights delete=3 --evaluations 1950",
    "--from runs/0 --size 7 --algorithm nsga2 --generations 5",
    "--size 6 --algorithm nsga2 --generations 1",
];

const STUDY: &str = r#"
problem = "teams"
seeds = 2
settings = { size = 4, generations = 0 }
grid = { teams = [2, 5] }
cases = [
    { name = "default" },
    { name = "queens", pieces = ["queen"], operators = ["pacify", "place"] },
    { name = "weighted", weights = { place = 0.5, delete = 2 } },
    { name = "nsga2", algorithm = "nsga2", population = 10 },
]
"#;

/// It asks for 700 boards at a time, so that requests straddle generations.
#[cfg(unix)]
const SOLVER: &str = r#"read -r start
for cell in RP RN RQ; do
    boards=$(yes "\"$cell . ./. . GR/. . .\"" | head -n 700 | paste -s -d , -)
    echo "{\"type\":\"score\",\"boards\":[$boards]}"
    read -r reply
done
echo '{"type":"done"}'
"#;

/// Digests of a run's four tables, and of its state in `experience.bin`.
fn digests(lab: &Lab, run: &str) -> String {
    let tables = ["generations", "improvements", "front", "operators"];
    let tables = tables.map(|table| digest_of_rows(lab, &format!("{run}/{table}.csv")));

    // The state follows the run's record, and begins with the shape of the starting board.
    let start: rooklab::teams::Board =
        lab.read(&format!("{run}/inputs/board.txt")).parse().unwrap();
    let shape = [start.size(), start.teams().len(), start.size().pow(2) + 1];
    let shape = shape.map(|number| (number as u64).to_le_bytes()).concat();
    let bytes = fs::read(lab.path(run).join("experience.bin")).unwrap();
    let state = bytes.windows(shape.len()).position(|window| window == shape).unwrap();
    format!("{} {:016x}", tables.join(" "), xxh3_64(&bytes[state..]))
}

#[test]
fn evolutions_give_the_released_logs_and_bytes() {
    let lab = Lab::new();
    let evolve = |(number, flags)| {
        let run = format!("runs/{number}");
        lab.run(&format!("teams evolve --seed 3 --run {run} {flags}"));
        format!("{} {flags}", digests(&lab, &run))
    };
    insta::assert_snapshot!(EVOLUTIONS.iter().enumerate().map(evolve).join("\n"));
}

#[test]
#[cfg(unix)]
fn a_solver_gives_the_released_logs_and_bytes() {
    let lab = Lab::new();
    lab.write("solver.sh", SOLVER);
    let evolve = |budget| {
        let game = "--size 3 --teams 2 --solver 'sh solver.sh'";
        lab.run(&format!("teams evolve {game} --evaluations {budget} --run run"));
        format!("{} --evaluations {budget}", digests(&lab, "run"))
    };
    insta::assert_snapshot!([1200, 2000, 5000].map(evolve).join("\n"));
}

#[test]
fn a_study_names_its_runs_as_released() {
    let lab = Lab::new();
    lab.write("study.toml", STUDY);
    lab.run("run study.toml --out study");
    insta::assert_snapshot!(run_ids(&lab, "study"));
}

#[test]
#[cfg(unix)]
fn a_study_names_a_solvers_runs_as_released() {
    let lab = Lab::new();
    lab.write("solver.sh", SOLVER);
    let settings = "settings = { size = 3, teams = 2, solver = 'sh solver.sh' }";
    let grid = "grid = { evaluations = [10, 20] }";
    lab.write("study.toml", format!("problem = 'teams'\n{settings}\n{grid}"));
    lab.run("run study.toml --out study");
    insta::assert_snapshot!(run_ids(&lab, "study"));
}
