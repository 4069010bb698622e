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
    assert_has(answer, &format!("Add --cost {inherited} to"));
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
