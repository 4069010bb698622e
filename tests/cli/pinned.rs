//! The results of a short training of each kind, and the IDs of a study's runs, as released.
//!
//! A line of a snapshot may change only together with the revision of the algorithm behind it.

use std::fmt::Write;
use std::fs;

use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64;

use crate::lab::Lab;

const TRAININGS: [&str; 10] = [
    "",
    "--learner table --table-limit 300",
    "--learner model --weight 1",
    "--strategy greedy --origin bottom-left",
    "--strategy beam --beam-width 2 --defender perfect",
    "--strategy breadth-first",
    "--strategy policy --practice 20000",
    "--strategy policy --practice 3000 --learner table",
    "--strategy policy --practice 3000 --learner model --practice-sizes 4..7 --defender perfect",
    "--strategy policy --practice 3000 --from runs/6",
];

const STUDY: &str = r#"
problem = "endgame"
seeds = 2
settings = { epochs = 0, train = { count = 3 }, test = { count = 2 }, size = 5 }
grid = { budget = [50, 10000] }
cases = [
    { name = "astar" },
    { name = "beam", strategy = "beam", beam-width = 4, weight = 2.0, learner = "table" },
    { name = "policy", strategy = "policy", practice = 100, practice-sizes = "4..5" },
    { name = "perfect", defender = "perfect", table-limit = 99 },
]
"#;

/// A digest of a CSV file's rows, times aside.
pub(crate) fn digest_of_rows(lab: &Lab, name: &str) -> String {
    let cells = lab.rows(name).into_iter().flat_map(|row| row.into_iter().sorted());
    let text = cells.map(|(column, cell)| format!("{column}={cell}")).join(",");
    format!("{:016x}", xxh3_64(text.as_bytes()))
}

/// The names of a study's run folders.
pub(crate) fn run_ids(lab: &Lab, study: &str) -> String {
    let runs = fs::read_dir(lab.path(study).join("runs")).unwrap();
    runs.map(|run| run.unwrap().file_name().into_string().unwrap()).sorted().join("\n")
}

#[test]
fn trainings_give_the_released_logs_and_bytes() {
    let (lab, mut pinned) = (Lab::new(), String::new());
    for (number, flags) in TRAININGS.iter().enumerate() {
        let run = format!("runs/{number}");
        lab.run(&format!(
            "train --random 40 --test-random 10 --size 6 --budget 300 --seed 3 --epochs 2 \
             --run {run} {flags}"
        ));
        let experience = rooklab::load_experience(lab.path(&run)).unwrap();
        let bytes = bincode::serde::encode_to_vec(experience, bincode::config::legacy()).unwrap();
        let [epochs, results] =
            ["epochs", "results"].map(|log| digest_of_rows(&lab, &format!("{run}/{log}.csv")));
        writeln!(pinned, "{epochs} {results} {:016x} train {flags}", xxh3_64(&bytes)).unwrap();
    }
    insta::assert_snapshot!(pinned);
}

#[test]
#[cfg(unix)]
fn a_solver_gives_the_released_logs() {
    let lab = Lab::new();
    lab.write("solver.sh", crate::solvers::SCRIPT);
    lab.run("train --solver 'sh solver.sh' --test-random 60 --epochs 2 --run run");
    let logs = ["run/epochs.csv", "run/results.csv"].map(|log| digest_of_rows(&lab, log));
    insta::assert_snapshot!(logs.join(" "));
}

#[test]
fn a_study_names_its_runs_as_released() {
    let lab = Lab::new();
    lab.write("study.toml", STUDY);
    lab.run("run study.toml --out study");
    insta::assert_snapshot!(run_ids(&lab, "study"));
}
