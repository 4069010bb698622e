//! `--strategy policy`, and the ways to see what a run has learnt.

use std::collections::HashMap;

use rooklab::endgame::{Game, Position, Rules, Size, Square, Step, Tablebase};

use crate::lab::{Lab, Row, assert_has};

/// Far too little to play well, but it takes every path.
const BRIEFLY: &str = "train --strategy policy --practice 1500 --replay 0 --budget 300";
const MATE_IN_TWO: &str = "'5k2/7R/4K3/8/8/8/8/8 w'";

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap_or_else(|_| panic!("no number under {column} in {row:?}"))
}

#[test]
fn practice_makes_unseen_problems_cheap() {
    let lab = Lab::new();
    lab.run(
        "train --strategy policy --learner model --random 5 --test-random 40 --size 5 \
         --practice 60000 --epochs 1 --budget 100 --run run",
    );
    let [_, before, _, after] = &lab.rows("run/epochs.csv")[..] else { panic!() };
    assert!(number(before, "optimal") < 10.0, "{before:?}");
    assert_eq!(after["solved"], "40");
    assert!(
        number(after, "optimal") >= 32.0 && number(after, "mean_generated") < 15.0,
        "{after:?}"
    );
    assert_eq!(after["table_size"], "0");
}

/// Early samples try twice as many moves as `tries`, and no position has fewer than four.
#[test]
fn each_try_of_each_sample_is_counted() {
    let lab = Lab::new();
    lab.run(&format!(
        "{BRIEFLY} --learner model --param tries=2 --test-random 0 --epochs 2 --run run"
    ));
    let costs =
        lab.rows("run/epochs.csv").into_iter().map(|row| number(&row, "learning_generated"));
    assert_eq!(costs.collect::<Vec<_>>(), [0.0, 1500.0 * 4.0, 1500.0 * 4.0]);
}

#[test]
fn neither_threads_nor_pauses_change_a_run() {
    let lab = Lab::new();
    let sets = "--random 20 --test-random 10 --size 5 --practice-sizes 4..6";
    lab.run(&format!("{BRIEFLY} {sets} --epochs 2 --threads 1 --run whole"));
    lab.run(&format!("{BRIEFLY} {sets} --epochs 0 --threads 3 --run parts"));
    lab.run("train --run parts --more 1 --threads 2");
    lab.run(&format!("{BRIEFLY} {sets} --epochs 2 --run parts"));

    assert_eq!(lab.rows("whole/results.csv"), lab.rows("parts/results.csv"));
    assert_eq!(lab.rows("whole/epochs.csv"), lab.rows("parts/epochs.csv"));
    let experience = |run| lab.learnt(run);
    assert!(experience("whole") == experience("parts"));
    assert_has(&lab.fails("train --run parts --practice 9"), "--practice 1500, not 9");
}

#[test]
fn with_a_table_no_logged_mate_gets_longer_or_is_lost() {
    for arguments in [
        "train --budget 200 --epochs 4",
        "train --budget 120 --epochs 3 --random 60 --strategy greedy --table-limit 10",
        "train --budget 150 --epochs 3 --random 40 --size 5 --defender perfect",
        &format!("{BRIEFLY} --epochs 3 --random 30 --size 4"),
    ] {
        let lab = Lab::new();
        lab.run(&format!("{arguments} --test-random 0 --run run"));
        let mut shortest = HashMap::new();
        for row in lab.rows("run/results.csv") {
            let moves = row["moves"].parse().unwrap_or(u32::MAX);
            let before = shortest.insert(row["problem"].clone(), moves).unwrap_or(u32::MAX);
            assert!(moves <= before, "{arguments}: {row:?} after a mate in {before}");
        }
        assert!(shortest.values().any(|&moves| moves < u32::MAX));
    }
}

#[test]
fn an_untrained_network_says_so_and_keeps_to_its_budget() {
    let lab = Lab::new();
    let (_, warning) = lab.exits(0, "solve --strategy policy --budget 400 --csv results.csv");
    assert_has(&warning, "untrained");
    let rows = lab.rows("results.csv");
    assert!(rows.iter().any(|row| row["outcome"] == "budget"));
    assert!(rows.iter().all(|row| row["outcome"] == "mate" || row["generated"] == "400"));
}

#[test]
fn the_network_serves_other_boards_and_the_table_stays_behind() {
    let lab = Lab::new();
    lab.run(&format!("{BRIEFLY} --random 20 --size 4 --epochs 1 --run small"));
    lab.write("large.txt", lab.run("problems --count 5 --size 6"));
    assert_eq!(lab.exits(0, "solve large.txt --experience small --csv used.csv").1, "");
    assert_has(&lab.fails("solve large.txt --experience small --defender perfect"), "other rules");

    let (_, warning) =
        lab.exits(0, "train large.txt --from small --test-random 0 --epochs 0 --run large");
    assert_has(&warning, "a table stays with its own");
    let costs = |file| lab.rows(file).into_iter().map(|row| row["generated"].clone());
    assert!(costs("used.csv").eq(costs("large/results.csv")));
    assert_has(&lab.run("inspect large"), "from 1,500 samples");
    assert!(lab.table("large").is_empty());
}

#[test]
fn a_test_set_that_is_much_of_the_game_gets_a_warning() {
    let command = "train --size 4 --random 5 --epochs 0 --budget 2";
    assert_has(&Lab::new().exits(0, &format!("{command} --test-random 500")).1, "much of the game");
    assert!(!Lab::new().exits(0, &format!("{command} --defender perfect")).1.contains("warning"));
}

#[test]
fn the_defaults_are_replay_and_a_cost_that_follows_the_board() {
    let lab = Lab::new();
    let settings = |run: &str, flags: &str| {
        lab.run(&format!("train --epochs 0 --budget 2 --random 1 --run {run} {flags}"));
        let stored: toml::Table = lab.read(&format!("{run}/run.toml")).parse().unwrap();
        let number = |key| stored["settings"].get(key).and_then(toml::Value::as_integer);
        let replay = stored["settings"].get("replay").and_then(toml::Value::as_float);
        (replay.unwrap_or(0.0), number("epoch-cost"))
    };
    assert_eq!(settings("a", "--strategy policy"), (0.7, Some(100_000)));
    assert_eq!(settings("b", "--from a --size 12"), (0.7, Some(225_000)));
    assert_eq!(settings("c", "--from a --practice 9"), (0.7, None));
    assert_eq!(settings("d", "--strategy policy --replay 0"), (0.0, Some(100_000)));
    assert_eq!(settings("e", "--from a --strategy astar").1, None);
}

#[test]
fn random_sets_are_disjoint_and_bad_requests_say_what_to_do() {
    let lab = Lab::new();
    lab.run("train --random 600 --test-random 400 --size 4 --epochs 0 --budget 1 --run run");
    let mut positions: Vec<_> =
        lab.rows("run/results.csv").into_iter().map(|row| row["position"].clone()).collect();
    positions.sort();
    positions.dedup();
    assert_eq!(positions.len(), 1000);

    assert_has(&lab.fails("train --size 12 --test-random 5"), "--random 100");
    assert_has(&lab.fails("train run/inputs/train.txt --size 12"), "leave out the size");
    assert_has(&lab.fails("train --random 9999 --size 4"), "only");
    assert_has(&lab.exits(2, "train --practice-sizes 12..8").1, "the smaller first");
    assert_has(
        &lab.fails("train --strategy policy --practice-sizes 8..17 --defender perfect"),
        "up to 16×16",
    );
}

#[test]
fn a_trace_has_a_true_row_for_each_position_generated() {
    let lab = Lab::new();
    lab.run("train --epochs 1 --budget 300 --run run");
    lab.run(&format!("{BRIEFLY} --epochs 1 --test-random 0 --run policy"));
    let game = Game::new(Rules::default()).unwrap();
    let tablebase = Tablebase::shared(game.rules()).unwrap();
    let [king, rook, black] = [(5, 8), (1, 7), (4, 4)].map(|(x, y)| Square::new(x, y).unwrap());
    let start = Position::new(Size::STANDARD, king, rook, black).unwrap();
    lab.write("start.txt", "8/8/8/3k4/8/8/R7/4K3 w");

    for search in ["", "--experience policy", "--experience run", "--budget 30"] {
        lab.run(&format!("solve start.txt {search} --trace trace.csv --csv results.csv"));
        let rows = lab.rows("trace.csv");
        assert_eq!(rows.len().to_string(), lab.rows("results.csv")[0]["generated"]);
        let mut reached = vec![Some(start)];
        for row in &rows {
            let parent = reached[number(row, "parent") as usize].unwrap();
            let is_move = |white: rooklab::endgame::Move| {
                let name =
                    format!("{:.1}{}", format!("{:?}", white.piece), white.to.name(Size::STANDARD));
                row["move"].trim_end_matches(['+', '#']) == name
            };
            let (_, step) = game.successors(parent).find(|&(white, _)| is_move(white)).unwrap();
            let next = if let Step::Continues(next) = step { Some(next) } else { None };
            if let Some(next) = next {
                assert_eq!(row["position"], next.to_string());
                assert_eq!(row["true_distance"].parse().ok(), tablebase.mate_in(next));
                assert_eq!(row["model"].is_empty(), !search.contains("--experience"));
            }
            reached.push(next);
        }
    }

    lab.run("solve --problem TR03 --experience run --trace trace.csv");
    let replayed = lab.rows("trace.csv");
    assert_eq!((&*replayed[0]["table_mate_in"], &*replayed[1]["outcome"]), ("1", "mate"));
}

#[test]
fn inspect_ranks_every_move_beside_the_truth_and_draws_them() {
    let lab = Lab::new();
    lab.run(&format!("{BRIEFLY} --epochs 1 --run policy"));
    lab.run("train --epochs 1 --run astar");
    for run in ["policy", "astar"] {
        let text = lab.run(&format!("inspect {run} --fen {MATE_IN_TWO} --out moves.svg"));
        let rows: Vec<Vec<_>> = (text.lines().map(|line| line.split_whitespace().collect()))
            .filter(|cells: &Vec<_>| cells.first().is_some_and(|rank| rank.parse::<u32>().is_ok()))
            .collect();
        let truth = |name| *rows.iter().find(|cells| cells[1] == name).unwrap().last().unwrap();
        assert_eq!((rows.len(), truth("Rc7"), truth("Rg7")), (20, "2", "draw"));

        let picture = lab.read("moves.svg");
        assert_eq!(picture.matches("class=\"rank\"").count(), 20);
        // Of 64 squares, White holds 2 and attacks 19.
        assert_eq!(picture.matches("class=\"heat\"").count(), 2 * 43);
    }
    lab.run("teams evolve --size 3 --generations 1 --run teams");
    assert_has(&lab.fails(&format!("inspect teams --fen {MATE_IN_TWO}")), "rooklab train");
    assert_has(&lab.fails("inspect astar --fen 'k4/5/1K3/5/4R w'"), "other rules");
}

#[test]
fn a_hard_copy_names_its_experience_and_what_that_cost() {
    let lab = Lab::new();
    lab.run("train --epochs 1 --run '<mine>'");
    for format in ["txt", "pgn", "svg", "html"] {
        lab.run(&format!("solve --problem TR03 --experience '<mine>' --out game.{format}"));
        let copy = lab.read(&format!("game.{format}"));
        assert_has(&copy, if format.ends_with(['t', 'n']) { "<mine>" } else { "&lt;mine&gt;" });
        assert_has(&copy, "1 epoch on 13 problems, which generated 51,820 positions");
    }
}
