//! What the table alone saves on untrained starts, a move or two before a trained line.

use std::collections::{HashMap, HashSet};

use rooklab::endgame::{Game, Player, Position, Rules, Step};
use serde::Deserialize;

use crate::program::Folder;

/// Of `inspect --csv`.
#[derive(Deserialize)]
struct Row {
    position: String,
    trained: bool,
}

pub(crate) fn compare() {
    let game = Game::new(Rules::default()).unwrap();
    let blank = Folder::train("--learner table --epochs 0").player();
    let run = Folder::train("--learner table --epochs 10");
    let (taught, csv) = (run.player(), run.rooklab("inspect run --csv -"));
    let rows = csv::Reader::from_reader(csv.as_bytes()).into_deserialize().map(Result::unwrap);
    let table: HashMap<_, _> = rows.map(|Row { position, trained }| (position, trained)).collect();

    let is_trained = |position: &Position| table.get(&position.to_string()) == Some(&true);
    let mut reached: HashSet<_> = Position::all(game.rules().size).filter(is_trained).collect();
    for moves in ["one move", "two moves"] {
        let leads_in = |(_, step)| matches!(step, Step::Continues(next) if reached.contains(&next));
        let is_before =
            |start: &Position| !reached.contains(start) && game.successors(*start).any(leads_in);
        let starts: Vec<_> = Position::all(game.rules().size).filter(is_before).collect();
        let unmet: Vec<_> = starts
            .iter()
            .copied()
            .filter(|start| !table.contains_key(&start.to_string()))
            .collect();
        for (which, starts) in [("starts", &starts), ("of them not in the table", &unmet)] {
            let (without, with) = (mean_generated(&blank, starts), mean_generated(&taught, starts));
            println!(
                "near lines, {moves} before: {} {which}: {without:.1} positions without the table, {with:.1} with it",
                starts.len()
            );
        }
        reached.extend(starts);
    }
}

fn mean_generated(player: &Player, starts: &[Position]) -> f64 {
    let generated: u32 = starts.iter().map(|&start| player.solve(start).unwrap().generated).sum();
    f64::from(generated) / starts.len() as f64
}
