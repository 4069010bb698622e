use std::collections::HashSet;

use crate::lab::{Lab, assert_has};

#[test]
fn a_seed_gives_the_same_problems_in_every_release() {
    let lab = Lab::new();
    assert_eq!(
        lab.run("problems --count 2 --seed 1 --as-fen"),
        "8/8/8/8/1k6/R5K1/8/8 w - - 0 1\n8/R7/7k/8/7K/8/8/8 w - - 0 1\n"
    );
    assert_ne!(lab.run("problems --count 2 --seed 1"), lab.run("problems --count 2 --seed 2"));
}

#[test]
fn an_excluded_file_and_the_rest_make_up_all_positions() {
    let lab = Lab::new();
    lab.write("some.txt", lab.run("problems --count 100 --size 4 --as-fen"));
    let both =
        lab.read("some.txt") + &lab.run("problems --all --size 4 --as-fen --exclude some.txt");
    let all = lab.run("problems --all --size 4 --as-fen");
    assert_eq!(both.len(), all.len());
    assert_eq!(both.lines().collect::<HashSet<_>>(), all.lines().collect());
}

#[test]
fn a_graded_set_follows_the_defender() {
    let lab = Lab::new();
    lab.write("set.txt", lab.run("problems --count 4 --mate-in 15.. --defender perfect"));
    lab.run("solve set.txt --defender perfect --csv rows.csv");
    let lengths: Vec<_> =
        lab.rows("rows.csv").iter().map(|row| row["optimal_moves"].clone()).collect();
    assert_eq!(lengths, ["15", "15", "16", "16"]);
}

#[test]
fn impossible_requests_say_what_there_is() {
    let lab = Lab::new();
    assert_has(&lab.fails("problems --count 300 --mate-in 9"), "only 213 positions");
    assert_has(&lab.fails("problems --all --size 26"), "more than 2000000 problems");
    assert_has(&lab.fails("problems --count 1 --size 20 --mate-in 3"), "up to 16×16");
    assert_has(&lab.exits(2, "problems --count 1 --size 3").1, "4×4 to 26×26");
    lab.exits(2, "problems --count 1 --mate-in 5..2");
}
