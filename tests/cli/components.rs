//! A user's own heuristic and strategy, through the program that `examples/lab.rs` makes.

use crate::lab::{Lab, assert_has, example};

const OWN: &str = "--strategy ida-star --heuristic edge-and-kings";

#[test]
fn their_names_stand_in_help_and_errors() {
    let lab = Lab::running(example("lab"));
    assert_has(&lab.run("solve --help"), "box, edge-and-kings");
    assert_has(&lab.exits(2, "train --strategy ida").1, "similar value exists: 'ida-star'");
    lab.write("typo.toml", "problem = 'endgame'\n[settings]\nheuristic = 'edge'");
    assert_has(&lab.fails("run typo.toml"), "expected one of `box`, `edge-and-kings`");
}

#[test]
fn they_search_and_their_training_resumes_exactly() {
    let lab = Lab::running(example("lab"));
    for (name, flags) in [("own", OWN), ("half", "--strategy ida-star"), ("built-in", "")] {
        lab.run(&format!("solve {flags} --csv {name}.csv"));
    }
    let generated = |name| lab.rows(name)[1]["generated"].clone();
    assert_ne!(generated("own.csv"), generated("half.csv"));
    assert_ne!(generated("half.csv"), generated("built-in.csv"));
    assert!(lab.rows("half.csv").iter().all(|row| row["strategy"] == "ida-star"));

    lab.run(&format!("train {OWN} --run whole --epochs 3"));
    lab.run(&format!("train {OWN} --run parts --epochs 1"));
    let messages = lab.exits(0, "train --run parts --epochs 3").1;
    assert!(!messages.contains("warning"));
    assert_has(&messages, "To continue: lab train --run parts");
    assert_eq!(lab.rows("whole/results.csv"), lab.rows("parts/results.csv"));
    assert_eq!(lab.rows("whole/epochs.csv"), lab.rows("parts/epochs.csv"));
    assert_eq!(lab.rows("whole/epochs.csv")[6]["solved"], "13");
    assert_has(&lab.fails("train --run parts --heuristic box"), "edge-and-kings, not box");
    let other = lab.exits(0, "solve --experience parts --heuristic box").1;
    assert_has(&other, "made for another heuristic");
}

#[test]
fn a_program_that_lacks_them_says_so_and_can_still_look_at_their_runs() {
    let (own, plain) = (Lab::running(example("lab")), Lab::new());
    let study = "problem = 'endgame'\nseeds = 2\n[settings]\nepochs = 1\nbudget = 1000\n[grid]\nheuristic = ['box', 'edge-and-kings']";
    own.write("study.toml", study);
    own.run(&format!("run study.toml --out {}", plain.path("study").display()));
    own.run(&format!("train {OWN} --epochs 1 --run {}", plain.path("run").display()));

    for command in ["train --run run --more 1", "train --from run", "solve --experience run"] {
        let lack = "lacks the run's strategy 'ida-star' and its heuristic 'edge-and-kings'";
        assert_has(&plain.fails(command), lack);
    }
    let (facts, warnings) = plain.exits(0, "inspect run");
    assert_has(&facts, OWN);
    assert_eq!(warnings, "");
    assert_has(&plain.run("compare study run"), "heuristic=edge-and-kings");
    plain.run("report study run --out page.html");
    plain.run("solve --experience run --strategy astar --heuristic box");

    // The built-in heuristic's runs are those of a study that names none.
    plain.write(
        "study.toml",
        "problem = 'endgame'\nseeds = 2\n[settings]\nepochs = 1\nbudget = 1000",
    );
    plain.run("run study.toml --out study");
    assert_eq!(std::fs::read_dir(plain.path("study/runs")).unwrap().count(), 4);
}

#[test]
fn a_name_in_python_is_refused_with_what_to_install_and_nothing_is_written() {
    let lab = Lab::new();
    lab.write("a.toml", "problem = 'endgame'\n[grid]\nheuristic = ['box', 'My_own.py:estimate']");
    for command in [
        "train --strategy mine.py:Mine",
        "solve --heuristic mine.py:estimate",
        "teams evolve --operators place,mine.py:swap",
        "teams evolve --weights mine.py:swap=2",
        "run a.toml",
    ] {
        assert_has(&lab.fails(command), "pip install");
    }
    assert_has(&lab.exits(2, "train --strategy mine.py").1, "FILE.py:NAME");
    assert!(!lab.path("runs").exists());
}
