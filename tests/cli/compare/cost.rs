//! Rows at equal cost, with what they inherited.

use super::{compared, find, number, said};
use crate::lab::{Lab, assert_has};

/// What a run had spent itself by the end of each epoch, from epoch 0.
fn spent(lab: &Lab, run: &str) -> Vec<u64> {
    let rows = lab.rows(&format!("{run}/epochs.csv"));
    let rows = rows.iter().filter(|row| row["set"] == "train");
    let costs = rows.map(|row| number(row, "learning_generated") as u64);
    let add = |sum: &mut u64, cost| {
        *sum += cost;
        Some(*sum)
    };
    costs.scan(0, add).collect()
}

/// The number that follows `words` in an answer.
fn advised(answer: &str, words: &str) -> Option<u64> {
    let number = answer.split_once(words)?.1.split(' ').next()?;
    number.trim_end_matches('.').replace(',', "").parse().ok()
}

#[test]
fn a_limit_is_advised_only_if_every_seed_has_an_epoch_within_it() {
    let lab = Lab::new();
    let train =
        |flags: &str| lab.run(&format!("train --size 5 --random 9 --test-random 9 {flags}"));
    let epochs = |arguments: &str| {
        let rows = compared(&lab, arguments);
        ["cheap", "dear"].map(|run| number(find(&rows, run, "quality"), "round"))
    };
    train("--epoch-cost 300 --epochs 2 --run cheap");
    train("--epoch-cost 2000 --epochs 2 --run dear");
    train("--epoch-cost 2000 --epochs 2 --seed 1 --run twin");
    let (limit, first) = (spent(&lab, "cheap")[2], spent(&lab, "dear")[1]);
    let answer = said(&lab, "cheap dear=dear,twin");
    assert_eq!(advised(&answer, "--cost "), None);
    assert_eq!(advised(&answer, "a cost of "), Some(first.max(spent(&lab, "twin")[1])));
    assert_eq!(advised(&answer, "at most "), Some(limit));
    assert_has(&said(&lab, &format!("cheap dear --cost {limit}")), "leaves “dear” untrained");

    // Either way of following the advice leads to a limit that can be used.
    train(&format!("--epoch-cost {limit} --epochs 4 --run anew"));
    assert_eq!(advised(&said(&lab, "cheap anew"), "--cost "), Some(limit));
    assert_eq!(epochs(&format!("cheap dear=anew --cost {limit}"))[..], [2.0, 1.0]);
    lab.run("train --epochs 9 --run cheap");
    for (flags, limit) in [("", spent(&lab, "cheap")[9]), ("--epoch 1", first)] {
        assert_eq!(advised(&said(&lab, &format!("cheap dear {flags}")), "--cost "), Some(limit));
        assert!(epochs(&format!("cheap dear --cost {limit}")).iter().all(|&epoch| epoch >= 1.0));
    }
}

#[test]
fn a_limit_takes_each_row_at_its_last_epoch_within_it() {
    let lab = Lab::new();
    lab.run("train --epochs 1 --budget 200 --run first");
    lab.run("train --epochs 2 --budget 200 --from first --run next");
    let (inherited, own) = (spent(&lab, "first")[1], spent(&lab, "next"));
    let taken = |flags: String| {
        let rows = compared(&lab, &format!("first next {flags}"));
        ["round", "cost"].map(|column| number(find(&rows, "next", "quality"), column) as u64)
    };
    assert_eq!(taken(String::new()), [2, inherited + own[2]]);
    assert_eq!(taken(format!("--cost {}", inherited + own[1])), [1, inherited + own[1]]);
    assert_eq!(taken(format!("--cost {}", inherited + own[1] - 1)), [0, inherited]);

    let text = said(&lab, "first next");
    let (answer, _) = text.split_once("Endgame:").unwrap();
    assert_has(answer, "The costs differ: “next” spent");
    // At the cost of its parent, the heir has no epoch of its own, however short.
    assert_eq!(advised(answer, "--cost "), None);
    assert_eq!(advised(answer, "a cost of "), Some(inherited + own[1]));
    assert_eq!(advised(answer, "at most "), None);
    assert!(!said(&lab, &format!("first next --cost {inherited}")).contains("costs differ"));
    assert_has(&said(&lab, "first --cost 5"), "first epoch costs more than --cost");
    assert_has(
        &said(&lab, "first next --cost 5"),
        "“next” has no figures: next inherited a cost of",
    );
}

#[test]
fn an_evolution_is_charged_what_it_inherited() {
    let lab = Lab::new();
    let evolve = "teams evolve --size 4 --algorithm nsga2 --generations 2";
    lab.run(&format!("{evolve} --run first"));
    lab.run(&format!("{evolve} --from first --run next"));
    let own = |run| number(&lab.rows(&format!("{run}/generations.csv"))[2], "evaluations") as u64;
    let cost = |flags: &str| {
        let rows = compared(&lab, &format!("first next {flags}"));
        number(find(&rows, "next", "hypervolume"), "cost") as u64
    };
    assert_eq!(cost(""), own("first") + own("next"));
    assert_eq!(cost(&format!("--cost {}", own("first") + 7)), own("first") + 7);
}
