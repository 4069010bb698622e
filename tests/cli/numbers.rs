//! Whole numbers, as other programs write them into CSVs, flags and experiment files.

use crate::compare::compared;
use crate::lab::{Lab, assert_has};

#[test]
fn the_size_in_a_table_of_problems_is_read_or_refused() {
    let lab = Lab::new();
    let table = |position, size| lab.write("p.csv", format!("position,size\n{position},{size}\n"));
    for (size, side) in [("6.0", "6"), ("1e1", "10"), ("", "8")] {
        table("Kc1 Rd2 ka1", size);
        lab.run("solve p.csv --budget 1 --csv rows.csv");
        assert_eq!(lab.rows("rows.csv")[0]["size"], side);
    }
    for size in ["30", "6.5", "six", "-6", "10.000"] {
        table("Kc1 Rd2 ka1", size);
        assert_has(&lab.fails("solve p.csv"), &format!("p.csv:2: size is '{size}'"));
    }
    table("k4/4R/2K2/5/5", "6");
    assert_has(&lab.fails("solve p.csv"), "p.csv:2: size is 6×6");
}

#[test]
fn results_compare_alike_in_any_exact_spelling() {
    let lab = Lab::new();
    let write = |budget, seed| {
        let header = "problem,outcome,moves,generated,budget,seed";
        lab.write("a.csv", format!("{header}\nP,exhausted,,5,{budget},{seed}\n"));
    };
    write("100000", "7");
    let plain = compared(&lab, "a.csv");
    write("1e+05", "7.0");
    assert_eq!(compared(&lab, "a.csv"), plain);
    write("100000", "1.23457E+18");
    assert_has(&lab.fails("compare a.csv"), "may have been rounded");
}

#[test]
fn a_flag_takes_any_exact_spelling_and_a_path_stays_as_typed() {
    let lab = Lab::new();
    assert_eq!(
        lab.run("problems --count 1e1 --size=6.0 --seed 1e+05"),
        lab.run("problems --count 10 --size 6 --seed 100000")
    );
    lab.run("solve --problem TR03 --csv 1e5 --budget 1e5 --weight 1.125");
    assert_eq!(lab.rows("1e5")[0]["budget"], "100000");
    for flag in ["--count 10.000", "--count 1.5", "--seed 1.23457E+18", "--size 3e1"] {
        lab.exits(2, &format!("problems {flag}"));
    }
}

#[test]
fn an_experiment_takes_any_exact_spelling() {
    let lab = Lab::new();
    let write = |budget| {
        let settings =
            format!("size = 5.0\nepochs = 0.0\ntrain = {{ count = 1e1 }}\nbudget = {budget}");
        let grid = "weight = [2.0]";
        lab.write(
            "a.toml",
            format!("problem = 'endgame'\nseeds = [1e2]\n[settings]\n{settings}\n[grid]\n{grid}"),
        );
    };
    write("1e+03");
    lab.run("run a.toml");
    let run = &lab.rows("runs/a/study.csv")[0];
    assert_eq!([&run["seed"], &run["problems"]], ["100", "10"]);
    assert_has(&run["cell"], "weight=2.0");
    let result = &lab.rows(&format!("runs/a/{}/results.csv", run["run"]))[0];
    assert_eq!([&result["size"], &result["budget"]], ["5", "1000"]);
    for budget in ["10.000", "1.23457e+06"] {
        write(budget);
        assert_has(&lab.fails("run a.toml"), &format!("budget: found `{budget}`"));
    }
}
