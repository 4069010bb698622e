//! Three or more rows get a ranking.

use std::fmt::Write;

use super::{compared, find, number, said};
use crate::lab::{Lab, assert_has};

/// Writes 20 results. The first `mated` take `moves` moves and about `positions` positions.
fn results(lab: &Lab, name: &str, mated: u32, moves: impl Fn(u32) -> u32, positions: u32) {
    let mut text = "problem,outcome,moves,generated\n".to_owned();
    for at in 0..20 {
        let result = if at < mated {
            format!("mate,{},{}", moves(at), positions + at)
        } else {
            "budget,,9999".to_owned()
        };
        writeln!(text, "P{at},{result}").unwrap();
    }
    lab.write(name, text);
}

#[test]
fn the_best_is_named_with_those_that_cannot_be_told_from_it() {
    let lab = Lab::new();
    results(&lab, "fails", 5, |_| 5, 300);
    results(&lab, "quick", 20, |_| 7, 50);
    results(&lab, "short", 20, |_| 5, 200);
    results(&lab, "nearly", 20, |at| 5 + u32::from(at == 0), 200);
    let text = said(&lab, "fails quick short");
    assert_has(
        &text[..250],
        "“short” is the best of the 3 rows, by more than chance; the next, “quick”, trails in moves (7.00 against 5.00) on the 20 problems that both solve.",
    );
    assert_has(&text, "“quick” wins on positions generated");
    assert!(!text.contains("is better than"));
    assert_has(&said(&lab, "fails quick short nearly"), "but “nearly” cannot be told from it");

    let rows = compared(&lab, "fails quick short");
    let cells = |run, measure| {
        ["rank", "against_best"].map(|column| find(&rows, run, measure)[column].clone())
    };
    assert_eq!(
        [cells("short", "mated"), cells("quick", "mated"), cells("fails", "mated")],
        [["1", ""], ["1", "same"], ["3", "worse"]]
    );
    assert_eq!(cells("quick", "effort"), ["1", ""]);
    assert_has(&lab.read("compared.csv"), ",ratio_high,verdict,rank,against_best\n");
}

#[test]
fn a_weak_row_does_not_decide_between_the_strong() {
    let lab = Lab::new();
    results(&lab, "weak", 3, |_| 5, 300);
    results(&lab, "greedy", 20, |at| if at < 3 { 5 } else { 9 }, 50);
    results(&lab, "careful", 20, |_| 5, 200);
    let text = said(&lab, "weak greedy careful");
    assert_has(&text, "“careful” is the best of the 3 rows");
    assert_has(&text, "moves (8.40 against 5.00) on the 20 problems that both solve");
    assert_has(&text, "With “weak”, the tables of moves and positions generated cover only the 3");
    assert_has(&text, "The other rows share 20; choose them with --only");
    let text = said(&lab, "weak greedy careful --only greedy --only careful");
    assert_has(&text, "Moves: mean over the 20 problems");
    assert!(!text.contains("--only"));
}

#[test]
fn no_interval_goes_below_one_position() {
    let lab = Lab::new();
    lab.write("few", "problem,outcome,moves,generated\nA,mate,1,1\nB,mate,1,2\nC,mate,1,900\n");
    let low = number(find(&compared(&lab, "few"), "few", "generated"), "low");
    assert!((low - 1.0).abs() < 1e-9);
}

#[test]
fn plots_show_the_best_rows_and_the_baseline_under_whole_labels() {
    let lab = Lab::new();
    let name =
        |row: u32| format!("a-long-way-to-the-results-of-row{row}-with-a-long-way-to-go-after-it");
    (0..10).for_each(|row| results(&lab, &name(row), 20, |_| 5, 1000 - 90 * row));
    let names: Vec<_> = (0..10).map(name).collect();
    lab.run(&format!("report {} --out page.html --plots plots", names.join(" ")));
    for plot in ["ranking", "budget"] {
        let svg = lab.read(&format!("plots/{plot}.svg"));
        let shown: Vec<_> = (0..10).filter(|row| svg.contains(&format!("row{row}"))).collect();
        assert_eq!(shown, [0, 4, 5, 6, 7, 8, 9]);
    }
    assert!(lab.path("plots/scatter-9.svg").exists());
}
