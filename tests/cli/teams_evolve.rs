//! `teams evolve` and its run folder.

use std::fs;

use rooklab::teams::Board;

use crate::lab::{Lab, assert_has, wait_until};

#[track_caller]
fn assert_same_results(lab: &Lab, a: &str, b: &str) {
    let [log_a, log_b] = [a, b].map(|run| lab.rows(&format!("{run}/generations.csv")));
    assert_eq!(log_a, log_b);
    for view in ["front.csv", "operators.csv", "best.txt", "improvements.csv"] {
        assert_eq!(lab.read(&format!("{a}/{view}")), lab.read(&format!("{b}/{view}")));
    }
}

#[test]
fn the_files_of_a_run_agree_with_each_other_and_with_the_rules() {
    let lab = Lab::new();
    let text = lab.run("teams evolve --size 6 --teams 3 --generations 4");
    let (log, front) = (lab.rows("runs/teams/generations.csv"), lab.rows("runs/teams/front.csv"));
    assert_eq!(log.len(), 5);
    assert_eq!(log[4]["front_size"], front.len().to_string());

    let scores = front.iter().map(|row| {
        let score = Board::read(&row["board"], Some(3)).unwrap().score();
        assert_eq!(row["attacks"], score.attacks.to_string());
        assert_eq!(row["weakest"], score.weakest.to_string());
        score
    });
    let scores: Vec<_> = scores.collect();
    let best_within = |attacks| scores.iter().rfind(|s| s.attacks <= attacks).unwrap().weakest;
    let area: f64 = (0..36).map(|attacks| best_within(attacks).points()).sum();
    assert_eq!(log[4]["hypervolume"], area.to_string());
    assert_has(&text, &format!("hypervolume {area} up to (36 attacks, value 0)"));

    let operators = lab.rows("runs/teams/operators.csv");
    let evaluations = operators.iter().map(|row| row["evaluations"].parse::<u64>().unwrap());
    assert_eq!(log[4]["evaluations"], evaluations.sum::<u64>().to_string());

    let best = format!("0 attacks, weakest team {}", log[4]["weakest_at_zero"]);
    assert_has(&text, &best);
    assert_has(&lab.run("teams score runs/teams/best.txt"), &best);
    assert_has(&lab.run("inspect runs/teams"), &text);
    assert_eq!(lab.run("inspect runs/teams --csv -"), lab.read("runs/teams/front.csv"));
}

#[test]
fn six_generations_equal_two_and_four_and_differ_by_seed() {
    let lab = Lab::new();
    lab.write("board.txt", "RQ -- -- --\n-- -- GN --\n-- BP -- --\n-- -- -- --\n");
    lab.run("teams evolve board.txt --teams 3 --seed 7 --run whole --generations 6");
    lab.run("teams evolve board.txt --teams 3 --seed 7 --run parts --generations 2");
    lab.run("teams evolve board.txt --teams 3 --run other --generations 6");
    fs::remove_file(lab.path("board.txt")).unwrap();
    lab.run("teams evolve --run parts --more 4");

    assert_same_results(&lab, "whole", "parts");
    assert_ne!(lab.read("whole/operators.csv"), lab.read("other/operators.csv"));
}

#[test]
fn a_killed_run_ends_as_an_undisturbed_one() {
    let lab = Lab::new();
    let evolve = "teams evolve --size 12 --generations";
    let lines = || {
        let log = fs::read_to_string(lab.path("killed/generations.csv"));
        log.unwrap_or_default().lines().count()
    };
    lab.run(&format!("{evolve} 2 --run killed"));
    for _ in 0..3 {
        // It cannot reach this total, and is killed once it has logged more than ever before.
        let before = lines();
        let mut child = lab.start(&format!("{evolve} 1000000 --run killed"));
        wait_until(|| lines() > before + 1);
        assert_eq!(child.try_wait().unwrap(), None, "it ended before the kill");
        child.kill().unwrap();
        assert!(!child.wait().unwrap().success());
    }
    let total = lines() + 2;
    lab.run(&format!("{evolve} {total} --run killed"));
    lab.run(&format!("{evolve} {total} --run calm"));
    assert_same_results(&lab, "calm", "killed");
}

#[test]
fn only_a_real_change_contradicts_a_run() {
    let lab = Lab::new();
    lab.run("teams evolve --operators delete,crossover --generations 1");
    lab.run("teams evolve --operators Crossover,delete,delete --more 1");
    lab.run("teams evolve runs/teams/inputs/board.txt --teams 5 --more 1");

    lab.write("other.txt", lab.run("teams apply --op h1"));
    assert_has(&lab.fails("teams evolve other.txt"), "started with another board");
    assert_has(&lab.fails("teams evolve --size 8"), "started with no --size");
    assert_has(&lab.fails("teams evolve --operators move"), "crossover,delete, not move");
    assert_eq!(lab.rows("runs/teams/generations.csv").len(), 4);
}

#[test]
fn from_starts_with_the_front_and_settings_of_the_earlier_run() {
    let lab = Lab::new();
    lab.run("teams evolve --size 7 --teams 2 --pieces rook,queen --run first --generations 2");
    lab.run("teams evolve --from first --operators move --run second --generations 0");
    assert_eq!(lab.read("second/front.csv"), lab.read("first/front.csv"));
    assert_has(
        &lab.run("inspect second"),
        "--size 7 --teams 2 --pieces rook,queen --algorithm anneal --operators move",
    );

    let error = lab.fails("teams evolve --from first --teams 3 --run third");
    assert_has(&error, "is for 7×7 with 2 teams");
}

#[test]
fn a_run_without_a_peaceful_board_says_so() {
    let lab = Lab::new();
    let text = lab.run("teams evolve --operators crossover --generations 1");
    assert_has(&text, "No board without an attack");
    assert_eq!(lab.rows("runs/teams/generations.csv")[1]["weakest_at_zero"], "");
    assert!(!lab.path("runs/teams/best.txt").exists());
}

#[test]
fn a_start_that_cannot_work_is_refused_before_any_folder_is_made() {
    let lab = Lab::new();
    let (_, error) = lab.exits(2, "teams evolve --size 8 --operators crossover,delete");
    assert_has(&error, "no operator places pieces");
    assert_has(&lab.fails("teams evolve --pieces queen"), "an empty one with --size");
    assert_has(&lab.fails("teams evolve --teams 2"), "an empty one with --size");
    lab.exits(2, "teams evolve --size 65");
    assert!(!lab.path("runs").exists());
}
