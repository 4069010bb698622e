//! Moves always count, and claims that cannot be true never do.

use std::fmt::Write;

use super::{compared, detailed, find, number, said};
use crate::lab::{Lab, Row, assert_has};

/// With `mine.csv`: eight mates in 2, found by breadth-first search.
fn solved() -> Lab {
    let lab = Lab::new();
    lab.write("eight.txt", lab.run("problems --count 8 --mate-in 2 --size 6"));
    lab.run("solve eight.txt --strategy breadth-first --csv mine.csv");
    lab
}

/// Writes a CSV with a line of `columns` for each problem of `mine.csv`.
fn claim(lab: &Lab, name: &str, columns: &str, line: impl Fn(usize, &Row) -> String) {
    let mut text = format!("problem,{columns}\n");
    for (index, row) in lab.rows("mine.csv").iter().enumerate() {
        writeln!(text, "{},{}", row["problem"], line(index, row)).unwrap();
    }
    lab.write(name, text);
}

const BARE: &str = "outcome,moves,generated";

#[test]
fn longer_mates_in_a_bare_csv_are_worse() {
    let lab = solved();
    claim(&lab, "longer.csv", BARE, |at, _| format!("mate,{},500", 8 + at % 3));
    let text = detailed(&lab, "mine.csv longer.csv");
    assert_has(&text, "shorter on 8 of the 8 problems that both mated: 16 moves against 71");
    let rows = compared(&lab, "mine.csv longer.csv");
    assert_eq!(find(&rows, "mine.csv", "optimal")["value"], "1.0");
    for measure in ["optimal", "extra-moves", "moves", "quality"] {
        assert_eq!(find(&rows, "longer.csv", measure)["verdict"], "worse");
    }
}

#[test]
fn moves_count_where_nobody_knows_the_shortest() {
    let lab = Lab::new();
    let csv = |moves: u32| {
        let row = |at: u32| format!("P{at},mate,{},90,Ka1 Rb{} kq17,17\n", moves + at, at + 1);
        format!("problem,{BARE},position,size\n{}", (1..9).map(row).collect::<Vec<_>>().concat())
    };
    lab.write("a.csv", csv(10));
    lab.write("b.csv", csv(12));
    // The mean of 11/13, 12/14 and so on up to 18/20.
    assert_has(&said(&lab, "b.csv a.csv"), "in relative brevity (1.000 against 0.876)");
    for arguments in ["a.csv", "a.csv b.csv"] {
        assert!(compared(&lab, arguments).iter().all(|row| row["measure"] != "quality"));
        assert!(!lab.run(&format!("compare {arguments} --latex -")).contains("quality"));
        assert!(!lab.run(&format!("report {arguments} --out -")).contains(">quality<"));
    }
    assert!(!said(&lab, "a.csv").contains("1.000"));
}

#[test]
fn what_cannot_be_true_is_named_and_counts_as_a_failure() {
    let lab = solved();
    claim(&lab, "short.csv", BARE, |_, row| format!("mate,1,{}", row["generated"]));
    let (csv, warnings) = lab.exits(0, "compare mine.csv short.csv --csv -");
    assert_has(&warnings, "8 results that cannot be true. Such a result is a failure");
    let text = detailed(&lab, "mine.csv short.csv");
    assert_has(&text, "claims a mate in 1 where the shortest is 2 (P001, P002, P003,");
    assert_has(&warnings, "“short.csv” are unchecked against the rules");
    assert_has(&csv, ",mated,8,0.0,");
    // A row that mates nothing takes no measure from the others.
    assert_has(&csv, "mine.csv,test,0,1,0.0,extra-moves,8,0.0,");

    claim(&lab, "odd.csv", &format!("{BARE},budget"), |at, _| {
        format!("mate,2,{},100", [1, 101, 50][at.min(2)])
    });
    let text = detailed(&lab, "odd.csv");
    assert_has(
        &text,
        "fewer positions than moves (P001) and more positions than the budget of 100 (P002)",
    );
    assert_eq!(find(&compared(&lab, "odd.csv"), "odd.csv", "mated")["value"], "0.75");
}

#[test]
fn the_tablebase_overrules_a_stated_shortest_mate() {
    let lab = solved();
    // Its line would give it away too.
    let unlined = lab.read("mine.csv").replacen(",line", ",remark", 1);
    lab.write("forged.csv", unlined.replacen("mate,2,2,", "mate,1,1,", 1));
    let text = detailed(&lab, "forged.csv");
    assert_has(&text, "a mate in 1 where the shortest is 2 (P001)");
    assert_has(&text, "misstates the shortest mate of P001");
}

#[test]
fn a_bare_csv_cannot_lower_the_shortest_mates_of_checked_games() {
    let lab = Lab::new();
    lab.write("marks.csv", "file,problem,verdict,moves,optimal_moves\nada.txt,P,mate,4,4\n");
    lab.write("bare.csv", "problem,outcome,moves,optimal_moves,generated\nP,mate,1,1,9\n");
    assert_has(&said(&lab, "bare.csv marks.csv"), "in share mated (100% against 0%)");
}

#[test]
fn a_timeout_is_counted_and_costs_the_budget() {
    let lab = Lab::new();
    let rows = "P,timeout,,7,500\nQ,mate,2,10,500\nR,timeout,,9,500\nS,mate,2,10,500";
    lab.write("slow.csv", format!("problem,{BARE},budget\n{rows}\n"));
    let text = said(&lab, "slow.csv");
    assert_has(&text, "slow.csv 1 50.0% 255");
    assert_has(&text, "timeout in 2 attempts");
}

#[test]
fn a_failure_costs_the_largest_budget() {
    let lab = solved();
    for (name, budget) in [("small.csv", 100), ("large.csv", 900)] {
        claim(&lab, name, &format!("{BARE},budget"), |at, _| match at {
            0 => format!("budget,,{budget},{budget}"),
            _ => format!("mate,2,20,{budget}"),
        });
    }
    let rows = compared(&lab, "small.csv large.csv");
    assert_eq!(
        ["small.csv", "large.csv"].map(|run| &find(&rows, run, "effort")["value"]),
        ["130.0"; 2]
    );
}

#[test]
fn seven_problems_won_against_one_lost_is_no_verdict() {
    let lab = solved();
    for (name, wins_last) in [("a.csv", true), ("b.csv", false)] {
        claim(&lab, name, BARE, |at, _| {
            if (at == 7) == wins_last { "mate,2,50" } else { "budget,,99" }.into()
        });
    }
    assert_eq!(find(&compared(&lab, "a.csv b.csv"), "b.csv", "mated")["verdict"], "within-noise");
}

#[test]
fn an_answer_key_and_a_broken_solver_stand_beside_searches() {
    let lab = solved();
    claim(&lab, "key.csv", BARE, |_, _| "mate,2,".into());
    claim(&lab, "solver.csv", &format!("{BARE},budget"), |at, _| {
        if at < 2 { "error,,0,10000" } else { "mate,2,4,10000" }.into()
    });
    let rows = compared(&lab, "key.csv mine.csv solver.csv");
    assert!((number(find(&rows, "solver.csv", "effort"), "value") - 2503.0).abs() < 1e-9);
    assert!(!rows.iter().any(|row| row["run"] == "key.csv" && row["measure"] == "generated"));
    let page = lab.run("report key.csv mine.csv solver.csv --out -");
    assert_has(&page, "The solver of “solver.csv” broke down in 2 attempts");
    assert_has(&page, "“key.csv” has no figure for positions generated and effort");

    // The first row with counts stands in for the key.
    assert_has(&page, "costs the largest budget; against “mine.csv”");
    assert_has(&page, "“solver.csv” needs fewer positions than “mine.csv”");
    let direct = compared(&lab, "mine.csv solver.csv");
    for column in ["baseline", "ratio", "verdict"] {
        let [own, direct] =
            [&rows, &direct].map(|rows| &find(rows, "solver.csv", "effort")[column]);
        assert!(own == direct && !own.is_empty());
    }
    assert_eq!(find(&rows, "solver.csv", "mated")["baseline"], "key.csv");
}
