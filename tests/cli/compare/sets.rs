//! Which of a row's sets of problems counts.

use super::{compared, find, said};
use crate::lab::{Lab, assert_has};

/// The set that counts for `run`, the number of problems, and its effort.
fn basis(lab: &Lab, arguments: &str, run: &str) -> [String; 3] {
    let rows = compared(lab, arguments);
    assert!(rows.iter().all(|row| row["verdict"] != "not-comparable"), "{arguments}");
    ["set", "problems", "value"].map(|column| find(&rows, run, "effort")[column].clone())
}

#[test]
fn a_run_is_compared_on_the_set_that_another_row_has() {
    let lab = Lab::new();
    lab.run("train --epochs 2 --run run");
    lab.run("solve --budget 100 --csv built-in.csv");
    lab.run("solve run/inputs/test.txt --budget 100 --csv test.csv");
    for (arguments, run) in [
        ("built-in.csv run", "run"),
        ("run built-in.csv", "run"),
        ("run/results.csv built-in.csv", "run/results.csv"),
    ] {
        // The 13 shortest mates have 52 moves, and a remembered move costs one position.
        assert_eq!(basis(&lab, arguments, run), ["train", "13", "4.0"]);
        assert_has(&said(&lab, arguments), &format!("training set of “{run}”"));
    }
    for arguments in ["test.csv run", "run run/experience.bin"] {
        assert_eq!(basis(&lab, arguments, "run")[..2], ["test", "200"]);
        assert!(!said(&lab, arguments).contains("training set"));
    }
    assert_has(&said(&lab, "built-in.csv run --set test"), "not comparable");
}

#[test]
fn of_a_csv_with_both_sets_one_counts_and_the_other_is_named() {
    let lab = Lab::new();
    let header = "epoch,set,problem,outcome,moves,generated\n";
    lab.write(
        "plain.csv",
        format!("{header}0,test,A,mate,2,90\n0,test,B,mate,2,70\n0,test,C,mate,2,50\n"),
    );
    lab.write(
        "mixed.csv",
        format!("{header}3,train,A,mate,2,2\n3,test,B,mate,2,30\n3,train,C,mate,2,4\n"),
    );
    assert_eq!(basis(&lab, "plain.csv mixed.csv", "plain.csv")[1..], ["1", "70.0"]);
    assert_has(&said(&lab, "plain.csv mixed.csv"), "its 2 training problems");
    assert_eq!(basis(&lab, "plain.csv mixed.csv --set train", "mixed.csv"), ["train", "2", "3.0"]);
}
