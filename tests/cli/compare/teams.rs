//! Evolutions, at equal effort or with a word on the unequal.

use std::fs;

use super::{compared, detailed, find, number, said};
use crate::lab::{Lab, assert_has};

fn evolved() -> Lab {
    let lab = Lab::new();
    lab.run("teams evolve --size 5 --generations 2 --algorithm nsga2 --run short");
    lab.run("teams evolve --size 5 --generations 9 --algorithm nsga2 --run long");
    lab
}

#[test]
fn unequal_effort_and_a_dominating_front_are_said() {
    let lab = evolved();
    let text = detailed(&lab, "short long");
    assert!(text.starts_with("“long” leads “short” in hypervolume"), "{text}");
    assert_has(&text, "So few seeds cannot rule out that the lead is chance.");
    assert_has(&text, "The front of “long” dominates that of “short”. That holds for these two");
    assert_has(&text, "The costs differ: “long” spent");
    assert_has(&lab.exits(0, "compare short long --csv -").1, "warning: The costs differ");
    // The start has no hypervolume, and so there is no ratio to it.
    assert!(!detailed(&lab, "long").contains(" ratio "));
    for file in ["front", "generations", "operators", "improvements"] {
        assert_has(
            &lab.fails(&format!("compare long/{file}.csv")),
            "`rooklab teams evolve` instead, long",
        );
    }
}

#[test]
fn a_limit_on_evaluations_counts_the_boards_scored_by_then() {
    let lab = evolved();
    let limit = "155";
    let arguments = format!("short long --evaluations {limit}");
    assert!(!said(&lab, &arguments).contains("costs differ"));
    assert_eq!(compared(&lab, "short long --cost 155"), compared(&lab, &arguments));
    // Each column of attacks up to the reference adds the best value that is known within it.
    let mut scored = lab.rows("long/improvements.csv");
    scored.retain(|row| number(row, "evaluations") <= 155.0);
    let best = |attacks: u32| {
        let within = scored.iter().filter(|row| number(row, "attacks") <= attacks.into());
        within.map(|row| number(row, "weakest")).fold(0.0, f64::max)
    };
    let rows = compared(&lab, &arguments);
    let found = find(&rows, "long", "hypervolume");
    assert!((number(found, "value") - (0..60).map(best).sum::<f64>()).abs() < 1e-9);
    assert_eq!(found["cost"], "155.0");

    fs::remove_file(lab.path("long/improvements.csv")).unwrap();
    assert_has(&said(&lab, &arguments), "generation within the limit counts for “long”");
}

#[test]
fn a_study_with_a_total_of_evaluations_is_compared_at_it() {
    let lab = Lab::new();
    let cases = "[[cases]]\nname = 'all'\nalgorithm = 'nsga2'\n[[cases]]\nname = 'place'\noperators = ['place']";
    lab.write(
        "equal.toml",
        format!("problem = 'teams'\nseeds = 3\n[settings]\nsize = 5\nevaluations = 3001\n{cases}"),
    );
    lab.run("run equal.toml --out equal");
    assert!(compared(&lab, "equal").iter().all(|row| row["cost"] == "3001.0"));
    let page = lab.read("equal/report.html");
    assert_has(&page, "Hypervolume against evaluations");
    assert_has(&page, "Median attainment surfaces");
}

#[test]
#[cfg(unix)]
fn a_solver_that_ends_early_or_crashes_is_said_to() {
    let lab = Lab::new();
    let ask =
        r#"read -r start; echo '{"type":"score","boards":["RQ . ./. . GQ/. . ."]}'; read -r reply"#;
    lab.write("done.sh", format!("{ask}; echo '{{\"type\":\"done\"}}'"));
    lab.write("crash.sh", format!("{ask}; exit 1"));
    let evolve = "teams evolve --size 3 --teams 2 --evaluations";
    lab.run(&format!("{evolve} 300 --run full"));
    lab.run(&format!("{evolve} 300 --solver 'sh done.sh' --run done"));
    lab.fails(&format!("{evolve} 300 --solver 'sh crash.sh' --run crash"));

    let text = detailed(&lab, "full done mine=crash --evaluations 300");
    assert_has(&text, "In “done” and “mine”, a run ended with evaluations to spare");
    assert_has(&text, "“mine”, in its run crash: its solver failed");
    assert_has(&text, "annealing scores one small change, and an outside solver has a whole board");
    let table = lab.run("compare full mine=crash");
    assert!(table.lines().any(|line| line.starts_with("mine") && line.ends_with("failed")));
}
