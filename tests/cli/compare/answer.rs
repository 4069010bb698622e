//! What `compare` prints first, and how little.

use std::fs;

use super::ranking::results;
use super::{detailed, said};
use crate::lab::{Lab, assert_has};

#[track_caller]
fn assert_narrow(text: &str) {
    assert!(text.lines().all(|line| line.chars().count() <= 100), "{text}");
}

#[test]
fn the_first_figures_cover_all_the_problems() {
    let lab = Lab::new();
    // Five mates of 302 positions on average, and 15 failures of 9,999.
    results(&lab, "blind", 5, |_| 5, 300);
    results(&lab, "guided", 20, |_| 5, 50);
    let text = said(&lab, "blind guided");
    let answer = "“guided” leads “blind” in share mated (100% against 25.0%), quality (1.000 against \
                  0.250) and effort (59.5 against 7,575). The lead in share mated, quality and \
                  effort is more than chance.";
    assert!(text.starts_with(answer), "{text}");
    assert_has(&text, "“blind” and “guided” are unchecked against the rules");
    assert!(!text.contains("302"));
    assert_has(&detailed(&lab, "blind guided"), "Positions generated, over 5 problems");
    assert_narrow(&lab.run("compare blind guided"));
}

#[test]
fn two_rows_keep_their_width_and_their_notes_whatever_their_paths() {
    let lab = Lab::new();
    let folder = "results/of/the/second/week/of/the/course/in/artificial/intelligence";
    fs::create_dir_all(lab.path(folder)).unwrap();
    lab.run(&format!("train --epochs 1 --budget 300 --run {folder}/run"));
    let rows = (1..=12).map(|number| format!("TR{number:02},mate,1,9,50\n"));
    let claims =
        "problem,outcome,moves,generated,budget\n".to_owned() + &rows.collect::<Vec<_>>().concat();
    lab.write(&format!("{folder}/claims.csv"), claims);
    let arguments = format!("{folder}/run {folder}/claims.csv");
    let text = lab.run(&format!("compare {arguments}"));
    assert_narrow(&text);
    assert!(text.lines().any(|line| line.starts_with('…') && line.contains("/claims.csv ")));
    assert_has(&text, "“results/of/the/");

    // Labels that share no start lose their ends.
    let [first, other] = ["a", "b"].map(|letter| letter.repeat(60));
    let arguments = format!("{first}={folder}/run {other}={folder}/claims.csv");
    let text = lab.run(&format!("compare {arguments}"));
    assert_narrow(&text);
    assert_has(&text, "aaa…  ");
    assert_has(&said(&lab, &arguments), "12 results that cannot be true");
}

#[test]
fn an_older_run_that_searched_through_its_test_problems_says_so() {
    // Release 0.1.2 made it: train --size 4 --random 6 --test-random 30 --budget 100 --epochs 1
    let run = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/compare/leaked");
    let (lab, run) = (Lab::new(), shlex::try_quote(run).unwrap());
    assert_eq!(said(&lab, &run).matches("searched through").count(), 1);
    for flags in ["--epoch 0", "--set train"] {
        assert!(!said(&lab, &format!("{run} {flags}")).contains("searched through"));
    }
}

#[cfg(unix)]
#[test]
fn a_solver_that_crashed_stays_in_the_table() {
    let lab = Lab::new();
    lab.write("crash.sh", "exit 1");
    let cases = "[[cases]]\nname = 'mine'\nsolver = 'sh crash.sh'\n[[cases]]\nname = 'ours'";
    let settings = "problem = 'endgame'\nseeds = 2\n[settings]\nepochs = 0\nbudget = 50";
    lab.write("study.toml", format!("{settings}\n{cases}"));
    lab.fails("run study.toml --out study");
    let text = lab.run("compare study");
    assert!(
        text.lines().any(|line| line.starts_with("mine") && line.ends_with(" failed")),
        "{text}"
    );
    assert_has(&lab.read("study/report.html"), ">failed</td>");
}
