//! `train --replay`: moves that are paid for once, kept, limited and merged.

use rooklab::endgame::{Position, Size};

use crate::lab::{Lab, assert_has};

const POLICY: &str = "train --strategy policy --learner model --random 5 --budget 20";

fn cost(lab: &Lab, run: &str) -> u64 {
    let rows = lab.rows(&format!("{run}/epochs.csv")).into_iter();
    rows.map(|row| row["learning_generated"].parse::<u64>().unwrap()).sum()
}

fn kept(lab: &Lab, run: &str) -> usize {
    let facts = lab.run(&format!("inspect {run}"));
    let line = facts.lines().find(|line| line.contains("replay memory")).unwrap();
    line.chars().filter(char::is_ascii_digit).collect::<String>().parse().unwrap()
}

#[test]
fn replay_repeats_on_any_threads_and_after_a_resume() {
    let lab = Lab::new();
    let train = format!("{POLICY} --size 6 --replay 0.7 --practice 1500 --table-limit 500");
    lab.run(&format!("{train} --epochs 2 --threads 1 --run whole"));
    lab.run(&format!("{train} --epochs 1 --threads 3 --run parts"));
    lab.run("train --more 1 --threads 2 --run parts");
    assert!(lab.learnt("whole") == lab.learnt("parts"));
    assert_eq!(lab.rows("whole/epochs.csv"), lab.rows("parts/epochs.csv"));
    assert!((400..=500).contains(&kept(&lab, "parts")));
}

#[test]
fn a_small_game_is_paid_for_about_once() {
    let lab = Lab::new();
    let moves: usize = Position::all(Size::MIN).map(|position| position.moves().len()).sum();
    lab.run(&format!("{POLICY} --size 4 --replay 0.2 --epoch-cost 1000000 --epochs 1 --run run"));
    // Two samples of one batch may both pay for a move that is new.
    assert!(cost(&lab, "run") < moves as u64 * 11 / 10, "{} of {moves}", cost(&lab, "run"));
}

#[test]
fn memories_merge_and_are_not_paid_for_again() {
    let lab = Lab::new();
    let train = format!("{POLICY} --size 4 --replay 0.5 --practice 500");
    for seed in [1, 2] {
        lab.run(&format!("{train} --epochs 1 --seed {seed} --run {seed}"));
    }
    lab.run(&format!("{train} --epochs 0 --from 1 --from 2 --run merged"));
    lab.run(&format!("{train} --epochs 0 --from 1 --from 1 --run twice"));
    let [first, second, merged] = ["1", "2", "merged"].map(|run| kept(&lab, run));
    assert!(first.max(second) < merged && merged < first + second);
    assert_eq!(kept(&lab, "twice"), first);

    lab.run(&format!("{train} --epochs 1 --from 1 --run alone"));
    lab.run("train --more 1 --run merged");
    assert!(cost(&lab, "merged") < cost(&lab, "alone"));
}

#[test]
fn a_share_that_leaves_no_fresh_samples_is_refused() {
    for share in ["1", "-0.1", "NaN", "90"] {
        let refusal = Lab::new().exits(2, &format!("{POLICY} --replay={share}")).1;
        assert_has(&refusal, "replay must be from 0 to 0.99");
    }
}
