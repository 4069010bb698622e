//! What a run takes from the runs that it starts from, and how it knows them.

use crate::lab::{Lab, assert_has};

const SMALL: &str = "train --size 4 --random 3 --test-random 0 --epochs 1";

fn cost(lab: &Lab, run: &str) -> u64 {
    lab.run(&format!("compare {run} --csv cost.csv"));
    lab.rows("cost.csv").pop().unwrap()["cost"].parse::<f64>().unwrap() as u64
}

fn settings(lab: &Lab, run: &str) -> toml::Value {
    lab.read(&format!("{run}/run.toml")).parse::<toml::Table>().unwrap()["settings"].clone()
}

#[test]
#[cfg(unix)]
fn two_runs_of_an_edited_solver_both_count_when_merged() {
    let lab = Lab::new();
    for (run, board) in [("a", "RP -- / -- GP"), ("b", "RP -- / GP --")] {
        let score = format!(r#"echo '{{"type":"score","boards":["{board}"]}}'; read -r _"#);
        lab.write("solver.sh", format!("read -r _; {score}; echo '{{\"type\":\"done\"}}'"));
        lab.run(&format!("teams evolve --size 2 --teams 2 --solver 'sh solver.sh' --run {run}"));
        assert_eq!(cost(&lab, run), 1);
    }
    lab.run("teams evolve --from a --from b --generations 0 --run merged");
    assert_eq!(cost(&lab, "merged"), 2);
}

#[test]
fn a_source_is_known_by_what_it_is_and_not_by_its_name() {
    let lab = Lab::new();
    lab.run(&format!("{SMALL} --run a"));
    lab.run(&format!("{SMALL} --seed 1 --run other/a"));
    lab.run("train --from a --epochs 1 --run heir");
    let saved = lab.learnt("heir");
    assert_has(&lab.fails("train --from other/a --epochs 2 --run heir"), "other/a");
    assert_eq!(lab.learnt("heir"), saved);

    std::fs::rename(lab.path("a"), lab.path("moved")).unwrap();
    lab.run("train --from moved --epochs 2 --run heir");
    std::fs::rename(lab.path("other/a"), lab.path("a")).unwrap();
    lab.fails("train --from a --epochs 3 --run heir");
}

#[test]
fn a_merged_run_resumes_only_with_all_its_sources_in_their_order() {
    let lab = Lab::new();
    lab.run(&format!("{SMALL} --run a"));
    lab.run(&format!("{SMALL} --seed 1 --run b"));
    for (sources, status) in [("a b", 0), ("./a b a", 0), ("a", 1), ("a ./a", 1), ("b a", 1)] {
        let sources = sources.replace(' ', " --from ");
        lab.exits(status, &format!("train --from {sources} --epochs 0 --run merged"));
    }
}

#[test]
fn a_source_that_is_named_twice_counts_once() {
    let lab = Lab::new();
    lab.run("train --budget 200 --epoch-cost 900 --test-random 0 --epochs 1 --run a");
    lab.run("train --from a --epochs 0 --run once");
    lab.run("train --from a --from ./a/experience.bin --epochs 0 --run twice");
    assert_eq!([cost(&lab, "once"), cost(&lab, "twice")], [900; 2]);
    assert_eq!(lab.learnt("once"), lab.learnt("twice"));
}

#[test]
fn an_inherited_epoch_cost_can_be_dropped() {
    let lab = Lab::new();
    lab.run(&format!("{SMALL} --epoch-cost 20 --run a"));
    lab.run("train --from a --epochs 1 --run kept");
    assert_eq!(cost(&lab, "kept"), 40);
    for _ in 0..2 {
        lab.run("train --from a --epoch-cost 0 --epochs 1 --run dropped");
    }
    assert!(settings(&lab, "dropped").get("epoch-cost").is_none() && cost(&lab, "dropped") > 40);
}

#[test]
fn the_policy_cannot_go_without_its_network() {
    let lab = Lab::new();
    lab.run(&format!("{SMALL} --learner table --run table"));
    lab.run(&format!("{SMALL} --strategy policy --practice 50 --run policy"));
    for command in [
        "train --strategy policy --learner table",
        "train --from table --strategy policy",
        "solve --experience policy --learner table",
    ] {
        assert_has(&lab.exits(2, command).1, "--learner both");
    }
    assert!(!lab.path("runs").exists());
}

#[test]
fn the_limits_of_a_solver_are_not_ignored_in_silence() {
    let lab = Lab::new();
    for flag in ["--solver-time-limit", "--solver-timeout"] {
        for command in [SMALL, "solve --summary", "teams evolve --size 3 --generations 0"] {
            assert_has(
                &lab.exits(0, &format!("{command} {flag} 5")).1,
                &format!("{flag} has no effect"),
            );
        }
    }
}
