//! The CSV files that `compare` is given, and the files that it writes.

use crate::compare::{compared, detailed, find, number, said, study};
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
    assert_eq!(scipy.len(), 6);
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
    assert_has(&detailed(&lab, "before.csv after.csv"), "within noise");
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
    assert_has(&said(&lab, "a.csv renamed.csv"), "tie in every ranked measure");

    lab.write("renamed.csv", swapped.replace("position", "remark"));
    let by_name = detailed(&lab, "a.csv renamed.csv");
    assert_has(&by_name, "“renamed.csv” are unchecked against the rules");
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
        "Only the 8 problems that all rows have count; one has 13",
    );
    lab.write("twice.csv", text.repeat(2));
    assert_has(&said(&lab, "twice.csv"), "13 test problems");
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
    let terminal = lab.run(&format!("{arguments} --details"));
    assert_has(&terminal, "=b|<i>\\u{1b}.csv  =1+1 ");
    assert!(!terminal.contains('\x1b'));
    assert_has(&lab.run(&format!("{arguments} --csv -")), "\n'=b|<i>\x1b.csv,test,");
    let markdown = lab.run(&format!("{arguments} --markdown -"));
    assert_has(&markdown, "| run | problem | moves | effort |\n| :-- | :-- | --: | --: |\n");
    assert_has(&markdown, "| =b\\|\\<i\\>\\\\u{1b}.csv | =1+1 |");
}

#[test]
fn latex_has_the_seeds_and_the_intervals_of_the_csv_and_no_times() {
    let lab = study(3);
    let (table, rows) = (lab.run("compare study --latex -"), compared(&lab, "study"));
    let cells =
        |line: &str| line.trim_end_matches(" \\\\").split(" & ").map(str::to_owned).collect();
    let lines: Vec<Vec<_>> = table.lines().filter(|line| line.contains(" & ")).map(cells).collect();
    assert_eq!(
        lines[0],
        ["run", "rank", "seeds", "share mated", "quality", "effort", "cost", "verdict"]
    );
    assert_eq!(lines.len(), 1 + 2 * 3);
    for pair in lines[1..].chunks(2) {
        let row = find(&rows, &pair[0][0], "quality");
        assert_eq!(pair[0][2], row["seeds"]);
        let [low, high] = ["low", "high"].map(|end| number(row, end));
        assert_eq!(pair[1][4], format!("{{\\scriptsize [{low:.3}, {high:.3}]}}"));
    }
}

#[test]
fn latex_has_the_short_table_with_names_as_text() {
    let lab = Lab::new();
    lab.write("a.csv", "problem,outcome,moves,optimal_moves,generated\nP,mate,4,3,1500\n");
    lab.write("b.csv", "problem,outcome,moves,optimal_moves,generated\nP,budget,,3,2000\n");
    let command = r"compare '[5%]_#1--&\x=b.csv' '*{~^$<}ε-é中=a.csv' --latex table.tex";
    lab.run(command);
    lab.run(command);
    let table = r"% Endgame: rules not recorded; 1 problem
% It needs \usepackage{booktabs}.
\begin{tabular}{@{}lrrrrr@{}}
\toprule
run & rank & seeds & share mated & quality & effort \\
\midrule
{*}\{\texttt{\char126}\texttt{\char94}\$\texttt{\char60}\}$\varepsilon$-é{[}U+4E2D] & 1 & 1 & 100\% & 0.750 & 1,500 \\
{[}5\%]\_\#1-{}-{}\&\texttt{\char92}x & 2 & 1 & 0\% & 0.000 & 2,000 \\
\bottomrule
\end{tabular}
";
    assert_eq!(lab.read("table.tex"), table);
    assert_has(&lab.fails("compare b.csv --latex a.csv"), "a.csv");
    assert_has(&lab.read("a.csv"), "P,mate");
}

#[test]
fn the_marks_of_a_class_are_a_row_for_each_file() {
    let lab = Lab::new();
    lab.run("solve --optimal --out =best.pgn");
    lab.run("solve --strategy greedy --csv greedy.csv --out greedy.pgn");
    lab.write("idle.txt", "I had no time.");
    lab.run("check idle.txt greedy.pgn =best.pgn --csv marks.csv");
    let text = said(&lab, "marks.csv");
    assert!(text.starts_with("“=best.pgn” is the first of 3 rows"), "{text}");
    assert_has(&text, "idle.txt 3 0% 0.000 worse");
    assert!(!text.contains("unchecked"));

    let solved = lab.rows("greedy.csv");
    let quality = solved.iter().map(|row| number(row, "optimal_moves") / number(row, "moves"));
    let rows = compared(&lab, "marks.csv --only greedy.pgn");
    let found = number(find(&rows, "greedy.pgn", "quality"), "value");
    assert!((found - quality.sum::<f64>() / 13.0).abs() < 1e-7);

    lab.write("marks.csv", lab.read("marks.csv").replacen("missing", "mate", 1));
    assert_has(&lab.fails("compare marks.csv"), "marks.csv:2: verdict is 'mate'; give a mate its");
}
