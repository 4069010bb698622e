use crate::lab::{Lab, Row, assert_has};

/// The rows of `check` for the problems that have a game.
fn check(lab: &Lab, arguments: &str) -> Vec<Row> {
    let (_, warnings) = lab.exits(0, &format!("check {arguments} --csv marks.csv"));
    assert_eq!(warnings, "");
    lab.rows("marks.csv").into_iter().filter(|row| row["verdict"] != "missing").collect()
}

fn column(rows: &[Row], name: &str) -> Vec<String> {
    rows.iter().map(|row| row[name].clone()).collect()
}

#[test]
fn all_that_solve_writes_is_passed() {
    let lab = Lab::new();
    let fens = lab.run("problems --count 30 --size 5 --as-fen");
    lab.write("set.txt", lab.run("problems --count 4 --mate-in 1..2 --size 6 --as-fen") + &fens);
    for (solve, rules) in [("--optimal", "--defender perfect"), ("--budget 40", "")] {
        for file in ["games.txt", "games.svg", "games.html"] {
            lab.run(&format!("solve set.txt {solve} {rules} --out {file} --csv solved.csv"));
            let moves = column(&lab.rows("solved.csv"), "moves");
            for problems in ["--problems set.txt", ""] {
                let rows = check(&lab, &format!("{file} {problems} {rules}"));
                assert_eq!(column(&rows, "moves"), moves, "{solve} {file} {problems}");
                assert!(rows.iter().all(|row| ["mate", "unfinished"].contains(&&*row["verdict"])));
            }
        }
    }
}

#[test]
fn the_problem_file_itself_earns_nothing() {
    let lab = Lab::new();
    lab.write("set.txt", lab.run("problems --count 12 --mate-in 1 --size 6"));
    lab.run("solve set.txt --out solved.txt");
    for problems in ["--problems set.txt", ""] {
        assert_eq!(
            column(&check(&lab, &format!("set.txt {problems}")), "verdict"),
            ["unfinished"; 12]
        );
        assert_eq!(column(&check(&lab, &format!("solved.txt {problems}")), "moves"), ["1"; 12]);
    }
}

#[test]
fn the_answer_key_is_shortest_and_counts_nothing() {
    let lab = Lab::new();
    let printed = lab.run("solve --optimal --out key.pgn --csv key.csv");
    assert_has(&printed, "TR01: mate in 3 white moves (the shortest), from the tablebase with no");
    assert_has(&printed, "13 of 13 mated, 13 optimally: 52 moves, with no search");
    let row = &lab.rows("key.csv")[0];
    assert_eq!([&row["strategy"], &row["generated"], &row["budget"]], ["tablebase", "", ""]);
    let rows = check(&lab, "key.pgn");
    assert_eq!(column(&rows, "detail"), ["the shortest"; 13]);
    // The key holds the problems too, and is still an output that may be replaced.
    assert_eq!(lab.run("solve key.pgn --optimal"), printed);
    lab.run("solve --optimal --out key.pgn");

    lab.exits(2, "solve --optimal --budget 5");
}

#[test]
fn a_class_gets_rows_and_a_table_whatever_it_hands_in() {
    let lab = Lab::new();
    lab.run("solve --optimal --out good.txt");
    lab.run("solve --optimal --origin top-left-transposed --out =rows.txt");
    lab.write("essay.docx", b"PK\x03\x04\x14\0\0\0");
    lab.write("empty.txt", "I ran out of time.");
    let (printed, warnings) =
        lab.exits(0, "check good.txt =rows.txt essay.docx empty.txt --csv marks.csv");
    assert_has(&warnings, "essay.docx:1: there is a NUL");
    assert_has(&warnings, "empty.txt: no game found");
    let table: Vec<Vec<_>> =
        printed.lines().rev().take(4).map(|line| line.split_whitespace().collect()).collect();
    assert_eq!(table[3], ["good.txt", "13", "13", "0", "0", "52", "52", "-"]);
    assert!(table[2].contains(&"top-left-transposed"), "{printed}");
    assert_eq!(table[0][..5], ["empty.txt", "0", "0", "0", "13"]);

    let header = "file,problem,verdict,moves,optimal_moves,fault_at,detail\n";
    assert!(lab.read("marks.csv").starts_with(&format!("{header}good.txt,TR01,mate,3,3,,")));
    let rows = lab.rows("marks.csv");
    assert_eq!(rows.len(), 4 * 13);
    let wrong = rows.iter().find(|row| row["verdict"] == "wrong-reply").unwrap();
    assert_eq!(wrong["file"], "'=rows.txt");
    assert_has(&wrong["detail"], "all replies fit --origin top-left-transposed");
    let transposed = check(&lab, "=rows.txt --origin top-left-transposed");
    assert_eq!(column(&transposed, "verdict"), ["mate"; 13]);

    assert_has(&lab.fails("check empty.txt"), "no game to check");
    assert_has(&lab.fails("check good.txt --csv good.txt"), "used by this command");
}

#[test]
fn an_entry_that_cannot_be_read_stops_no_other() {
    let lab = Lab::new();
    lab.write("ann/notes.txt", "");
    lab.run("solve --optimal --out zoe.txt");
    let (_, warnings) = lab.exits(0, "check ann gone.txt zoe.txt --csv marks.csv");
    assert_has(&warnings, "warning: ann is a folder");
    assert_has(&warnings, "warning: cannot read gone.txt");
    let verdicts = column(&lab.rows("marks.csv"), "verdict");
    assert_eq!(verdicts, [["missing"; 13], ["missing"; 13], ["mate"; 13]].concat());
}
