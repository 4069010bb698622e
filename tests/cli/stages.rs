//! Studies whose cases start from each other, and the cost that they pass on.

use std::fs;

use itertools::Itertools;

use crate::lab::{Lab, Row, assert_has};

/// The last stage comes first, so that the order of the file cannot be what makes it work.
pub(crate) const STAGES: &str = r#"
problem = "endgame"
seeds = 2
settings = { size = 5, epochs = 1, train = { count = 8 }, test = { count = 4 } }
grid = { learner = ["table", "both"] }
cases = [
    { name = "third", from = "second", train = { count = 8, seed = 9 } },
    { name = "first", budget = 60, epochs = 2 },
    { name = "second", from = "first", train = { count = 8, seed = 8 } },
]
"#;

fn lab_with(study: &str) -> Lab {
    let lab = Lab::new();
    lab.write("a.toml", study);
    lab
}

fn rows_of(lab: &Lab, cell: &str, seed: &str) -> Vec<Row> {
    let mut rows = lab.rows("runs/a/study.csv");
    rows.retain(|row| row["cell"] == cell && row["seed"] == seed);
    rows
}

fn run_of(lab: &Lab, cell: &str, seed: &str) -> String {
    format!("runs/a/{}", rows_of(lab, cell, seed)[0]["run"])
}

/// The table without the names of the runs' folders.
fn results(lab: &Lab, study: &str) -> Vec<Row> {
    let rows = lab.rows(&format!("{study}/study.csv")).into_iter();
    rows.update(|row| drop(row.remove("run"))).collect()
}

#[test]
fn a_chain_equals_the_same_commands_typed_one_by_one() {
    let lab = lab_with(STAGES);
    lab.run("run a.toml --jobs 3");
    lab.run("run a.toml --jobs 1 --out serial");
    assert_eq!(lab.rows("runs/a/study.csv"), lab.rows("serial/study.csv"));

    let mut cost = 0;
    for (stage, flags) in [
        ("first", "--learner both --budget 60 --epochs 2"),
        ("second", "--from first --epochs 1"),
        ("third", "--from second --epochs 1"),
    ] {
        let cell = format!("{stage} learner=both");
        let run = run_of(&lab, &cell, "1");
        let inputs = format!("{run}/inputs/train.txt --test {run}/inputs/test.txt");
        lab.run(&format!("train {inputs} --seed 1 {flags} --run {stage}"));
        let [own, typed] = [&run, stage].map(|run| lab.rows(&format!("{run}/results.csv")));
        assert_eq!(own, typed);
        for row in rows_of(&lab, &cell, "1") {
            cost += row["learning_generated"].parse::<u64>().unwrap();
            assert_eq!(row["cost"], cost.to_string());
        }
    }
    let inspected = lab.run("inspect third").replace(',', "");
    assert_has(&inspected, &format!("{cost} positions of which"));
    assert!(lab.read("runs/a/study.csv").lines().next().unwrap().ends_with(",quality,effort,cost"));
}

#[test]
fn a_changed_or_longer_stage_starts_the_later_ones_anew() {
    let lab = lab_with(STAGES);
    let outcome = |study: String| {
        lab.write("a.toml", study);
        lab.exits(0, "run a.toml").1
    };
    assert_has(&outcome(STAGES.into()), "12 finished now, 0 before");
    let runs = || ["first", "second"].map(|it| run_of(&lab, &format!("{it} learner=table"), "0"));
    let [first, second] = runs();
    assert_has(&outcome(STAGES.into()), "0 finished now, 12 before");
    assert_has(&outcome(STAGES.replace("seed = 8", "seed = 7")), "8 finished now, 4 before");

    let longer_last = STAGES.replace(r#""third","#, r#""third", epochs = 2,"#);
    assert_has(&outcome(longer_last), "4 finished now, 8 before");
    assert_has(&outcome(STAGES.replace("epochs = 2", "epochs = 3")), "12 finished now");
    assert!(runs()[0] == first && runs()[1] != second);
}

#[test]
fn a_stage_starts_from_exactly_the_total_of_a_run_that_goes_further() {
    let short = STAGES.replace("epochs = 2", "epochs = 1").replace("seeds = 2", "seeds = 1");
    let lab = lab_with(&short);
    lab.run("run a.toml --out fresh");
    let expected = results(&lab, "fresh");

    lab.write("a.toml", STAGES.replace("seeds = 2", "seeds = 1"));
    lab.run("run a.toml --out shortened");
    lab.write("a.toml", &short);
    lab.run("run a.toml --out shortened");
    assert_eq!(results(&lab, "shortened"), expected);
    assert_has(&lab.exits(0, "run a.toml --out shortened").1, "0 finished now");

    lab.write("a.toml", short.replace("\n]", "{ name = 'long', budget = 60, epochs = 3 }]"));
    lab.run("run a.toml --out shared");
    let costs = |rows: &[Row]| rows.iter().map(|row| row["cost"].clone()).collect_vec();
    assert!(costs(&results(&lab, "shared")).starts_with(&costs(&expected)));
}

#[test]
fn a_failed_stage_is_reported_for_the_later_ones_and_stops_no_other() {
    let lab = lab_with(STAGES);
    lab.run("run a.toml");
    let whole = lab.rows("runs/a/study.csv");
    let [first, second, third] =
        ["first", "second", "third"].map(|it| run_of(&lab, &format!("{it} learner=both"), "1"));
    lab.write(&format!("{first}/experience.bin"), "ROOKLAB");
    for run in [&second, &third] {
        fs::remove_dir_all(lab.path(run)).unwrap();
    }
    let messages = lab.fails("run a.toml");
    assert_has(&messages, "second learner=both, seed 1: it starts from 'first learner=both'");
    assert_has(&messages, "third learner=both, seed 1: it starts from 'second learner=both'");
    assert_has(&messages, "0 finished now, 9 before, 3 failed");
    assert!(!lab.path(&second).exists());

    fs::remove_dir_all(lab.path(&first)).unwrap();
    lab.run("run a.toml");
    assert_eq!(lab.rows("runs/a/study.csv"), whole);
}

#[test]
#[cfg(unix)]
fn an_interrupted_stage_starts_no_later_one() {
    let lab = lab_with(&STAGES.replace("epochs = 2", "epochs = 1000000"));
    let child = lab.start("run a.toml --jobs 8");
    let runs = || fs::read_dir(lab.path("runs/a/runs")).map_or(0, Iterator::count);
    crate::lab::wait_until(|| runs() == 4);
    let (code, messages) = crate::lab::signal(child, "INT");
    assert_eq!((code, runs()), (Some(130), 4), "{messages}");
    assert!(!messages.contains("failed"), "{messages}");
}

#[test]
fn stages_that_cannot_work_are_refused_before_anything_runs() {
    for (from, to, expected) in [
        ("from = \"first\"", "from = 'frist'", "a.toml:9: from: no case is called 'frist'; did"),
        ("from = \"first\"", "from = 'second'", "'second' starts from 'second', which is a circle"),
        ("budget = 60", "from = 'third'", "from 'first' starts from 'third' starts from 'second',"),
        ("name = \"third\"", "name = 'first'", "more than one case is called 'first'"),
        ("from = \"first\"", "from = ['first']", "expected one name"),
        ("size = 5", "from = 'first'", "a.toml:4: from: only a case can start from another"),
        ("\"third\",", "'third', learner = 'model',", "there is no cell 'second learner=model'"),
        ("\"third\",", "'third', defender = 'perfect',", "a.toml:7: in 'third learner=both'"),
        ("\"third\",", "'third', size = 6,", "made under other rules"),
    ] {
        let lab = lab_with(&STAGES.replace(from, to));
        assert_has(&lab.fails("run a.toml"), expected);
        assert!(!lab.path("runs").exists());
    }
}

#[test]
fn a_case_that_fixes_a_key_of_the_grid_finds_its_source() {
    let third = STAGES.replace("\"third\",", "'third', learner = 'both',");
    let lab = lab_with(&third.replace("\"first\", budget", "'first', learner = 'table', budget"));
    lab.run("run a.toml");
    for (cell, source) in [("third", "second learner=both"), ("second learner=both", "first")] {
        assert_has(
            &lab.run(&format!("inspect {}", run_of(&lab, cell, "1"))),
            &rows_of(&lab, source, "1")[0]["run"][5..],
        );
    }
}

#[test]
#[cfg(unix)]
fn a_later_stage_keeps_the_solver_of_the_earlier_one() {
    let cases = "cases = [{ name = 'a', solver = 'sh a.sh' }, { name = 'b', from = 'a' }]";
    let lab = lab_with(&format!("problem = 'endgame'\nsettings = {{ epochs = 1 }}\n{cases}"));
    lab.write("a.sh", crate::solvers::SCRIPT);
    lab.run("run a.toml");
    assert_has(&lab.run(&format!("inspect {}", run_of(&lab, "b", "0"))), "--solver 'sh a.sh'");
}

#[test]
fn a_policy_takes_its_network_to_a_larger_board() {
    let lab = lab_with(
        "problem = 'endgame'\n\
         settings = { strategy = 'policy', practice = 100, budget = 9, train = { count = 2 } }\n\
         cases = [{ name = 'a', size = 4, epochs = 1 }, { name = 'b', from = 'a', size = 6, epochs = 0 }]",
    );
    lab.run("run a.toml");
    let ranking =
        |cell| lab.run(&format!("inspect {} --fen '2k2/5/2K2/R4/5 w'", run_of(&lab, cell, "0")));
    assert!(ranking("b").contains('%'));
    assert_eq!(ranking("a"), ranking("b"));
}

#[test]
fn teams_go_on_to_a_larger_board_with_the_cost_of_the_smaller() {
    let lab = lab_with(
        "problem = 'teams'\nsettings = { algorithm = 'nsga2', population = 10 }\n\
         cases = [{ name = 'a', size = 4, evaluations = 25 }, { name = 'b', from = 'a', size = 8, generations = 1 }]",
    );
    lab.run("run a.toml");
    let spent: u64 = rows_of(&lab, "a", "0").last().unwrap()["evaluations"].parse().unwrap();
    assert_eq!(spent, 25);
    for row in rows_of(&lab, "b", "0") {
        assert_eq!(row["cost"], (spent + row["evaluations"].parse::<u64>().unwrap()).to_string());
    }
}

#[test]
fn the_manuals_stages_are_sound() {
    let page = include_str!("../../docs/experiments.md");
    let lab = lab_with(page.split("```toml").nth(2).unwrap().split("```").next().unwrap());
    assert_has(&lab.run("run a.toml --dry-run"), "2 runs");
}
