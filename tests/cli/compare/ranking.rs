//! The order of the rows, and its picture.

use std::fmt::Write;

use super::{compared, detailed, find, number, said};
use crate::lab::{Lab, assert_has};

/// Writes 20 results. The first `mated` take `moves` moves and about `positions` positions.
pub(super) fn results(
    lab: &Lab,
    name: &str,
    mated: u32,
    moves: impl Fn(u32) -> u32,
    positions: u32,
) {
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
fn the_leader_is_named_and_then_how_sure_that_is() {
    let lab = Lab::new();
    results(&lab, "fails", 5, |_| 5, 300);
    results(&lab, "quick", 20, |_| 7, 50);
    results(&lab, "short", 20, |_| 5, 200);
    results(&lab, "nearly", 20, |at| 5 + u32::from(at == 0), 200);
    let text = said(&lab, "fails quick short");
    assert!(text.starts_with(
        "“short” is the first of 3 rows. It leads the next, “quick”, in quality (1.000 against \
         0.714), but trails in effort (209.5 against 59.5). The lead over all the others is more \
         than chance."
    ));
    assert_has(
        &text,
        "short 1 100% 1.000 209.5 - quick 2 100% 0.714 59.5 worse fails 3 25.0% 0.250",
    );
    assert_has(&said(&lab, "fails quick short nearly"), "the lead over “nearly” may be chance");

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
fn a_weak_row_changes_no_headline_figure_of_the_others() {
    let lab = Lab::new();
    results(&lab, "weak", 3, |_| 5, 300);
    results(&lab, "greedy", 20, |at| if at < 3 { 5 } else { 9 }, 50);
    results(&lab, "careful", 20, |_| 5, 200);
    let line = "greedy 2 100% 0.622 59.5";
    assert_has(&said(&lab, "greedy careful"), line);
    assert_has(&said(&lab, "weak greedy careful"), line);
    let text = detailed(&lab, "weak greedy careful");
    assert_has(&text, "With “weak”, the tables of moves and positions generated cover only the 3");
    assert_has(&text, "The other rows share 20; choose them with --only");
    let text = detailed(&lab, "weak greedy careful --only greedy --only careful");
    assert_has(&text, "Moves, over 20 problems");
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
fn plots_show_the_best_rows_and_the_baseline_in_rank_order_under_whole_labels() {
    let lab = Lab::new();
    let name =
        |row: u32| format!("a-long-way-to-the-results-of-row{row}-with-a-long-way-to-go-after-it");
    (0..10).for_each(|row| results(&lab, &name(row), 20, |_| 5, 1000 - 90 * row));
    let names: Vec<_> = (0..10).map(name).collect();
    lab.run(&format!("report {} --out page.html --plots plots", names.join(" ")));
    for plot in ["ranking", "budget"] {
        let svg = lab.read(&format!("plots/{plot}.svg"));
        let shown: String = svg.split("-of-row").skip(1).map(|rest| &rest[..1]).collect();
        assert_eq!(shown, "9876540");
    }
    assert!(lab.path("plots/scatter-9.svg").exists());
}
