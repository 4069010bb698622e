//! Outside solvers for teams: a shell script that asks for the boards in a file.

use crate::lab::{Lab, assert_has, signal, wait_until};

const EVOLVE: &str = "teams evolve --size 3 --teams 2 --solver 'sh solver.sh' --run run";
const MANUAL: &str = "RQ . ./. . GN/. . .";
const PEACEFUL: &str = "RQ . ./. . GQ/. . .";

/// A lab whose solver asks for each batch, notes the replies, and then does `last`.
fn asking(batches: &[&[&str]], last: &str) -> Lab {
    let lab = Lab::new();
    let ask =
        |boards| format!("ask '{}'\n", serde_json::json!({"type": "score", "boards": boards}));
    let requests: String = batches.iter().map(ask).collect();
    let script = r#"ask() { echo "$1"; read -r reply; echo "$reply" >> heard; }; read -r start; echo "$start" > heard"#;
    // The command does not name this file, so a test may change it between attempts at one run.
    lab.write("talk.sh", format!("{script}\n{requests}{last}\necho '{{\"type\":\"done\"}}'\n"));
    lab.write("solver.sh", ". ./talk.sh");
    lab
}

fn front(lab: &Lab) -> Vec<String> {
    lab.rows("run/front.csv").iter().map(|row| row["board"].clone()).collect()
}

#[test]
fn boards_are_scored_as_far_as_the_budget_goes_and_their_front_is_kept() {
    let lab = asking(&[&[MANUAL], &vec![MANUAL; 1500], &[PEACEFUL]], "");
    lab.run(&format!("{EVOLVE} --evaluations 1200"));
    let heard = lab.read("heard");
    assert_has(&heard, r#""evaluations":1200,"#);
    assert_has(&heard, r#"{"type":"scored","left":1199,"scores":[[1,3.25]]}"#);
    assert!(heard.ends_with("{\"type\":\"scored\",\"left\":0,\"scores\":[]}\n"));
    assert_eq!(heard.matches("[1,3.25]").count(), 1200);
    assert_eq!(front(&lab), [". . ./. . ./. . .", MANUAL]);
    let evaluations = || -> Vec<_> {
        lab.rows("run/generations.csv").iter().map(|row| row["evaluations"].clone()).collect()
    };
    assert_eq!(evaluations(), ["0", "1000", "1200"]);

    // With more to spend it starts again, and is done before the budget is.
    lab.run(&format!("{EVOLVE} --evaluations 5000"));
    assert_eq!(
        (front(&lab), evaluations()),
        (vec![PEACEFUL.into()], ["0", "1000", "1502"].map(Into::into).into())
    );
    assert_has(&lab.exits(0, &format!("{EVOLVE} --evaluations 5000")).1, "nothing was changed");
    assert_has(&lab.fails("teams evolve --run run --more 1"), "only if you name it again");
}

#[test]
fn a_solver_that_starts_from_a_run_is_given_its_front() {
    let lab = asking(&[], "");
    lab.run("teams evolve --size 3 --teams 2 --generations 2 --run source");
    lab.run(&format!("{EVOLVE} --from source"));
    let start: serde_json::Value = serde_json::from_str(&lab.read("heard")).unwrap();
    let front = lab.rows("source/front.csv");
    assert_eq!(start["front"].as_array().unwrap().len(), front.len());
    for (at, row) in front.iter().enumerate() {
        assert_eq!(start["front"][at], row["board"]);
        assert_eq!(start["scores"][at][0].to_string(), row["attacks"]);
        assert_eq!(start["scores"][at][1].as_f64(), row["weakest"].parse().ok());
    }
    assert_eq!(start["board"], front[0]["board"]);
}

#[test]
fn a_solver_that_fails_keeps_its_front() {
    let faults = [
        ("BQ . ./. . ./. . .", "row 1 has 'BQ', but the 2 teams are Red, Green"),
        ("RQ . ./. . .", "need 3 rows"),
        ("RQ . . ./. ./. . .", "row 1 has 4 squares, expected 3"),
        ("RQ ./. .", "a board of 2×2 with 2 teams does not fit this game"),
        (MANUAL, "out of memory"),
    ];
    for (board, cause) in faults {
        let lab = asking(&[&[PEACEFUL, board]], "echo out of memory >&2; exit 1");
        assert_has(&lab.fails(EVOLVE), cause);
        assert_eq!(front(&lab), [PEACEFUL]);

        lab.write("talk.sh", "echo no pymoo >&2");
        assert_has(&lab.fails(EVOLVE), "its last words:\n       no pymoo");
        assert_eq!(front(&lab), [PEACEFUL]);
    }
}

#[test]
fn an_interrupted_solver_starts_again_and_ends_as_an_undisturbed_one() {
    let script =
        || asking(&[&vec![MANUAL; 1100], &[PEACEFUL]], "[ -e hang ] && touch hanging && sleep 600");
    let (whole, parts) = (script(), script());
    whole.run(EVOLVE);
    parts.write("hang", "");
    let running = parts.start(EVOLVE);
    wait_until(|| parts.path("hanging").exists());
    assert_eq!(signal(running, "INT").0, Some(130));
    std::fs::remove_file(parts.path("hang")).unwrap();
    assert!(!parts.exits(0, EVOLVE).1.contains("warning"));
    for file in ["run/front.csv", "run/generations.csv", "run/improvements.csv"] {
        assert_eq!(whole.rows(file), parts.rows(file));
    }
}

#[test]
fn a_run_keeps_what_it_has_reached_until_another_attempt_catches_up() {
    let lab = asking(&[&vec![PEACEFUL; 1500]], "");
    lab.run(&format!("{EVOLVE} --evaluations 1500"));
    let results =
        || ["front", "generations", "improvements"].map(|it| lab.rows(&format!("run/{it}.csv")));
    let finished = results();
    let attempt = |boards: &[&str], last| {
        lab.write("talk.sh", asking(&[boards], last).read("talk.sh"));
        format!("{EVOLVE} --more 10")
    };

    // It is interrupted with a worse front, and then with as good a front but fewer evaluations.
    for boards in [vec![MANUAL; 2000], vec![PEACEFUL]] {
        let running = lab.start(&attempt(&boards, "touch hanging; sleep 600"));
        wait_until(|| std::fs::remove_file(lab.path("hanging")).is_ok());
        assert_eq!(signal(running, "INT").0, Some(130));
        assert_eq!(results(), finished);
    }
    assert_has(&lab.fails(&attempt(&[MANUAL], "echo out of memory >&2; exit 1")), "out of memory");
    assert_eq!(results(), finished);
    assert_has(&lab.exits(0, &attempt(&[MANUAL], "")).1, "the run keeps the earlier one");
    assert_eq!(results(), finished);

    lab.run(&attempt(&vec![PEACEFUL; 2500], "").replace("--more 10", "--generations 20"));
    assert_eq!(lab.rows("run/generations.csv").pop().unwrap()["evaluations"], "2500");
}

#[test]
fn parameters_reach_the_solver_and_belong_to_its_run() {
    let lab = asking(&[&[PEACEFUL]], "");
    let params = r#""params":{"mode":"fast","rate":0.5}}"#;
    lab.run(&format!("{EVOLVE} --param rate=0.5 --param mode=fast --evaluations 1"));
    assert_has(&lab.read("heard"), params);
    lab.run(&format!("{EVOLVE} --evaluations 2"));
    assert_has(&lab.read("heard"), r#""evaluations":2,"#);
    assert_has(&lab.read("heard"), params);
    assert_has(&lab.fails(&format!("{EVOLVE} --param rate=1")), "--param rate=0.5, not 1");

    lab.run("teams evolve --from run --solver 'sh solver.sh' --param rate=2 --run heir");
    assert_has(&lab.read("heard"), r#""params":{"mode":"fast","rate":2}}"#);
    lab.run("teams evolve --from run --generations 0 --run ours");
}

#[test]
fn a_solver_stands_in_a_study_beside_ours() {
    let lab = asking(&[&[PEACEFUL; 10]], "");
    let study = "problem = 'teams'\nseeds = 2\n[settings]\nsize = 3\nteams = 2\nevaluations = 100\n\
                 [[cases]]\nname = 'ours'\n[[cases]]\nname = 'theirs'\nsolver = 'sh solver.sh'";
    lab.write("study.toml", study);
    let (comparison, notes) = lab.exits(0, "run study.toml");
    assert!(comparison.lines().any(|line| line.starts_with("theirs")), "{comparison}{notes}");
    lab.run("report runs/study --out page.html");
    assert_has(&lab.exits(0, "run study.toml").1, "0 finished now, 4 before");
}

#[test]
fn a_study_whose_solver_fails_ends_with_the_cell_and_the_cause() {
    let lab = asking(&[&[PEACEFUL]], "exit 1");
    lab.write(
        "a.toml",
        "problem = 'teams'\n[settings]\nsize = 3\nteams = 2\nsolver = 'sh solver.sh'",
    );
    let ending = || lab.fails("run a.toml").split_once("the results lack").unwrap().1.to_owned();
    assert_has(&ending(), "it failed, and counts as far as it had come");
    assert_has(&lab.run("run a.toml --dry-run"), "failed");
    lab.write("solver.sh", "echo no pymoo >&2");
    assert_has(&ending(), "no pymoo");
}
