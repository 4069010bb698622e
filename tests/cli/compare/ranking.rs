//! The order of the rows, and its picture.

use std::fmt::Write;

use super::{compared, detailed, find, number, said};
use crate::lab::{Lab, assert_has};

/// Writes 20 results for mates in 5. The first `mated` take `moves` moves and about `positions` positions.
pub(super) fn results(
    lab: &Lab,
    name: &str,
    mated: u32,
    moves: impl Fn(u32) -> u32,
    positions: u32,
) {
    let mut text = "problem,outcome,moves,generated,optimal_moves\n".to_owned();
    for at in 0..20 {
        let result = if at < mated {
            format!("mate,{},{}", moves(at), positions + at)
        } else {
            "budget,,9999".to_owned()
        };
        writeln!(text, "P{at},{result},5").unwrap();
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

/// Writes 1,000 results for mates in 10. The first `failed` fail, and the last `longer` take 11.
fn many(lab: &Lab, name: &str, failed: u32, longer: u32, positions: u32) {
    let mut text = "problem,outcome,moves,generated,optimal_moves,budget\n".to_owned();
    for at in 0..1000 {
        let moves = 10 + u32::from(at >= 1000 - longer);
        let result = if at < failed { "exhausted,".to_owned() } else { format!("mate,{moves}") };
        writeln!(text, "P{at},{result},{positions},10,40000").unwrap();
    }
    lab.write(name, text);
}

/// The name, rank and last word of each line of the short table.
fn standings(lab: &Lab, arguments: &str) -> Vec<String> {
    let text = lab.run(&format!("compare {arguments}"));
    let rows = text.lines().skip_while(|line| !line.starts_with("---")).skip(1);
    let rows = rows.map(|line| line.split_whitespace().collect::<Vec<_>>());
    let rows = rows.take_while(|words| !words.is_empty());
    rows.map(|words| [words[0], words[1], words[words.len() - 1]].join(" ")).collect()
}

#[test]
fn a_hair_does_not_outweigh_effort() {
    let lab = Lab::new();
    many(&lab, "blind", 0, 0, 30_000);
    many(&lab, "learner", 0, 11, 20);
    many(&lab, "misses", 10, 0, 20);
    many(&lab, "sloppy", 0, 120, 20);
    many(&lab, "fails", 11, 0, 20);
    // The eleven longer mates are more than chance, and still do not shield the dearer row.
    let expected = ["learner 1 -", "misses 2 worse", "blind 3 worse", "sloppy 4 worse"];
    for arguments in ["blind learner misses sloppy", "sloppy misses learner blind"] {
        assert_eq!(standings(&lab, arguments), expected);
    }
    assert_eq!(standings(&lab, "fails blind"), ["blind 1 30,000", "fails 2 459.8"]);
    let text = said(&lab, "blind learner");
    assert!(text.starts_with("“learner” leads “blind” in effort (20 against 30,000)."), "{text}");
    assert_has(&text, "(0.999 against 1.000). The lead in effort is more than chance.");
}

#[test]
fn a_hair_decides_where_effort_does_not() {
    let lab = Lab::new();
    many(&lab, "exact", 0, 0, 20);
    many(&lab, "nearly", 0, 11, 20);
    assert_eq!(standings(&lab, "nearly exact"), ["exact 1 20", "nearly 2 20"]);
    assert_has(&said(&lab, "nearly exact"), "The lead in quality is more than chance.");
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
    assert_has(&text, "Extra moves, over 20 problems");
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
