//! Choosing, naming and joining rows.

use std::fmt::Write;

use super::{compared, find, said};
use crate::lab::{Lab, assert_has};

fn labels(lab: &Lab, arguments: &str) -> Vec<String> {
    let rows = compared(lab, arguments).into_iter();
    rows.filter(|row| row["measure"] == "mated").map(|row| row["run"].clone()).collect()
}

#[test]
fn rows_are_chosen_by_name_and_called_by_what_differs() {
    let lab = Lab::new();
    let grid = "epochs = [0]\nstrategy = ['astar', 'greedy']\nbudget = [50, 90]";
    lab.write("grid.toml", format!("problem = 'endgame'\nseeds = 1\n[grid]\n{grid}"));
    lab.run("run grid.toml --out grid");
    assert_eq!(labels(&lab, "grid")[0], "strategy=astar budget=50");
    assert_eq!(
        labels(&lab, "grid --only strategy=greedy --baseline budget=90"),
        ["budget=90", "budget=50"]
    );
    let chosen = "grid --only 'strategy=astar budget=50' --baseline 'strategy=greedy budget=50'";
    assert_eq!(labels(&lab, chosen), ["strategy=greedy", "strategy=astar"]);
    let alone = "grid --only 'strategy=greedy budget=50'";
    assert_eq!(labels(&lab, alone), ["strategy=astar", "strategy=greedy"]);
    assert_has(&lab.exits(2, "compare grid --baseline budget=50").1, "fits several rows");
    assert_has(&lab.exits(2, "compare grid --only beam").1, "there is no row 'beam'; the rows are");

    assert_has(&lab.fails("compare grid/study.csv"), "name the study's folder instead, grid");
}

#[test]
fn run_folders_that_differ_in_their_seed_are_one_row() {
    let lab = Lab::new();
    for seed in 0..3 {
        lab.run(&format!("train --epochs 1 --budget 300 --seed {seed} --run s={seed}"));
    }
    lab.run("train --epochs 1 --budget 200 --seed 3 --run other");
    let rows = compared(&lab, "s=0 all=s=0,s=1,s=2");
    assert_eq!(["s=0", "all"].map(|run| &find(&rows, run, "mated")["seeds"]), ["1", "3"]);
    assert_has(&lab.fails("compare all=s=0,other"), "other: it has another --budget than s=0");
    assert_has(&lab.fails("compare all=s=0,s=0"), "it repeats the seed of s=0");
    assert_has(&lab.fails("compare other/epochs.csv"), "a run of `rooklab train` instead, other");
}

#[test]
fn a_column_of_seeds_makes_one_row_with_seeds() {
    let lab = Lab::new();
    for (name, positions) in [("a.csv", 900), ("b.csv", 300)] {
        let mut text = "Seed,problem,outcome,moves,generated\n".to_owned();
        for (seed, turn) in (0..4).flat_map(|seed| (0..7).map(move |turn| (seed, turn))) {
            let problem = (turn + seed) % 7;
            writeln!(
                text,
                "{seed},P{problem},mate,4,{}",
                positions + positions / 30 * seed + problem
            )
            .unwrap();
        }
        lab.write(name, text);
    }
    let rows = compared(&lab, "a.csv b.csv");
    let effort = find(&rows, "b.csv", "effort");
    assert_eq!(
        ["seeds", "problems", "value", "over", "verdict"].map(|column| &effort[column]),
        ["4", "7", "318.0", "seeds", "better"]
    );
    lab.write("b.csv", lab.read("b.csv").replace("3,P0,mate,4,330\n", ""));
    assert_has(&said(&lab, "b.csv"), "only the 6 problems that all its seeds have count");
}
