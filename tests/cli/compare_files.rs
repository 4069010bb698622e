//! The CSV files that `compare` is given, and the files that it writes.

use crate::compare::{compared, find, number, said};
use crate::lab::{Lab, assert_has};

/// With `a.csv` and `b.csv`: the benchmark solved by two strategies.
fn solved() -> Lab {
    let lab = Lab::new();
    lab.run("solve --csv a.csv");
    lab.run("solve --strategy greedy --csv b.csv");
    lab
}

#[test]
fn the_statistics_over_problems_are_those_of_scipy() {
    let lab = Lab::new();
    lab.write("before.csv", include_str!("../statistics/before.csv"));
    lab.write("after.csv", include_str!("../statistics/after.csv"));
    lab.write("scipy.csv", include_str!("../statistics/over-problems.csv"));
    let (rows, scipy) = (compared(&lab, "before.csv after.csv"), lab.rows("scipy.csv"));
    assert_eq!(scipy.len(), 5);
    for expected in &scipy {
        let found = find(&rows, "after.csv", &expected["measure"]);
        assert_eq!(found["problems"], expected["problems"]);
        for (value, prefix) in [("value", ""), ("difference", "difference_"), ("ratio", "ratio_")] {
            assert!((number(found, value) / number(expected, value) - 1.0).abs() < 1e-6);
            let ends = ["low", "high"].map(|end| format!("{prefix}{end}"));
            let width = number(expected, &ends[1]) - number(expected, &ends[0]);
            // A share moves in steps of one problem, which is a twelfth of some intervals.
            let tolerance = if number(expected, "value") < 1.0 { 0.09 } else { 0.03 };
            for end in &ends {
                let error = (number(found, end) - number(expected, end)).abs() / width;
                assert!(error < tolerance, "{end}: {found:?}, not {expected:?}");
            }
        }
    }
    assert_has(&said(&lab, "before.csv after.csv"), "The difference is within noise in");
}

#[test]
fn a_file_saved_by_a_spreadsheet_gives_the_same_comparison() {
    let lab = solved();
    let clean = compared(&lab, "b.csv a.csv");
    let text = lab.read("b.csv");
    let mut lines: Vec<_> = text.lines().collect();
    lines[1..].reverse();
    let reordered =
        |line: &&str| line.split(',').rev().collect::<Vec<_>>().join(";") + ";0,5\r\n;;\r\n";
    let saved = "\u{feff}Week 3\r\n".to_owned() + &lines.iter().map(reordered).collect::<String>();
    let saved = saved.replace("10000;", "10000,00;");
    lab.write("b.csv", saved.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(compared(&lab, "b.csv a.csv"), clean);
}

#[test]
fn problems_are_matched_by_position_and_only_failing_that_by_name() {
    let lab = solved();
    let text = lab.read("a.csv");
    let swapped = text.replace("TR01", "?").replace("TR05", "TR01").replace('?', "TR05");
    lab.write("renamed.csv", &swapped);
    assert_has(&said(&lab, "a.csv renamed.csv"), "There is no difference");

    lab.write("renamed.csv", swapped.replace("position", "remark"));
    let by_name = said(&lab, "a.csv renamed.csv");
    assert_has(&by_name, "renamed.csv lacks positions, so its problems are matched by name");
    assert_has(&by_name, "renamed.csv TR05");

    lab.write("renamed.csv", text.replace("position", "remark").replace("TR01", "TR05"));
    assert_has(&lab.fails("compare a.csv renamed.csv"), "two problems are called 'TR05'");
}

#[test]
fn only_shared_problems_count_and_each_counts_once() {
    let lab = solved();
    let text = lab.read("a.csv");
    lab.write("some.csv", text.lines().take(9).collect::<Vec<_>>().join("\n"));
    assert_has(
        &said(&lab, "b.csv some.csv"),
        "Only the 8 problems that all have count; one has 13",
    );
    lab.write("twice.csv", text.repeat(2));
    assert_has(&said(&lab, "twice.csv"), "Share mated, of 13 problems");
    lab.write("both.csv", text + &lab.read("b.csv"));
    assert_has(&lab.fails("compare both.csv"), "has two different results");
}

#[test]
fn a_bad_file_is_explained() {
    let lab = solved();
    lab.write("bad.csv", lab.read("a.csv").replace("TR02,mate", "TR02,won"));
    assert_has(&lab.fails("compare a.csv bad.csv"), "bad.csv:3: outcome is 'won'; expected mate");
    lab.write("bad.csv", lab.read("a.csv").replace("generated", "nodes"));
    assert_has(&lab.fails("compare bad.csv"), "bad.csv:1: there is no column generated");
    lab.write("empty.csv", "");
    assert_has(&lab.fails("compare empty.csv"), "a CSV from `rooklab solve --csv`");
    assert_has(&lab.fails("compare a.csv b.csv --csv b.csv"), "b.csv is used by this command");
}

#[test]
fn names_stay_text_in_every_format() {
    let lab = Lab::new();
    let fen = "k7/7R/4K3/8/8/8/8/8 w - -";
    lab.write("p.txt", format!("{fen} id \"=1+1\";\n"));
    lab.run("solve p.txt --csv a.csv");
    lab.run("solve p.txt --budget 1 --csv '=b|<i>\x1b.csv'");
    assert_has(&lab.read("a.csv"), ",'=1+1,");

    let arguments = "compare a.csv '=b|<i>\x1b.csv'";
    let terminal = lab.run(arguments);
    assert_has(&terminal, "=b|<i>\\u{1b}.csv  =1+1 ");
    assert!(!terminal.contains('\x1b'));
    assert_has(&lab.run(&format!("{arguments} --csv -")), "\n'=b|<i>\x1b.csv,test,");
    let markdown = lab.run(&format!("{arguments} --markdown -"));
    assert_has(&markdown, "| run | problem | moves | effort |\n| :-- | :-- | --: | --: |\n");
    assert_has(&markdown, "| =b\\|\\<i\\>\\\\u{1b}.csv | =1+1 |");
}
