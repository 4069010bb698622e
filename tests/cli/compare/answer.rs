//! What `compare` prints first, and how little.

use std::fs;

use super::ranking::results;
use super::{detailed, said};
use crate::lab::{Lab, assert_has};

#[track_caller]
fn assert_brief(text: &str) {
    assert!(text.lines().count() <= 15, "{text}");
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
    assert_brief(&lab.run("compare blind guided"));
}

#[test]
fn two_rows_keep_to_fifteen_lines_whatever_their_paths_and_notes() {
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
    assert_brief(&text);
    assert!(text.lines().any(|line| line.starts_with('…') && line.contains("/claims.csv ")));
    assert_has(&text, "“results/of/the/");

    // The notes are cut, and labels that share no start are too.
    let [first, other] = ["a", "b"].map(|letter| letter.repeat(60));
    let arguments = format!("{first}={folder}/run {other}={folder}/claims.csv");
    let text = lab.run(&format!("compare {arguments}"));
    assert_brief(&text);
    assert_has(&text, "aaa…  ");
    assert_has(&text, "More notes could change the conclusion; add --details.");
    assert_has(&detailed(&lab, &arguments), "12 results that cannot be true");
}

#[test]
fn test_problems_that_training_has_seen_are_counted_beside_the_figures() {
    let lab = Lab::new();
    let trained = lab.run("train --size 5 --random 30 --test-random 20 --budget 200 --epochs 1");
    let (_, rest) = trained.split_once("searched through ").unwrap();
    let (share, _) = rest.split_once(' ').unwrap();
    let text = said(&lab, "runs/endgame");
    assert_has(&text, " cost seen learning solving ");
    assert_has(&text, &format!("“runs/endgame” has searched through {share} in training"));
    for flags in ["--epoch 0", "--set train"] {
        assert!(!said(&lab, &format!("runs/endgame {flags}")).contains("searched through"));
    }
    lab.run(
        "train --size 5 --test runs/endgame/inputs/test.txt --random 1 --epochs 0 \
             --from runs/endgame --run heir",
    );
    assert_has(&said(&lab, "heir"), "“heir” has searched through");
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
