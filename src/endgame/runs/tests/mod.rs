//! Players that search and learn, against answers that were found without them.

mod learning;
mod search;
mod strategies;

use std::path::Path;

use super::Player;
use crate::endgame::agents::{Registry, Source, Status};
use crate::endgame::formats::problems::Problem;
use crate::endgame::rules::{Position, Rules};
use crate::endgame::search::{Entry, Heuristic, Table};
use crate::endgame::settings::Settings;
use crate::harness::Error;

/// One that has learnt nothing, with `settings` in TOML and `starts` to train on.
fn try_player(
    registry: &Registry,
    rules: Rules,
    settings: &str,
    starts: &[Position],
) -> Result<Player, Error> {
    let Rules { size, defender, origin } = rules;
    let given = format!("defender = '{defender}'\norigin = '{origin}'\n{settings}");
    let given = given.parse().unwrap();
    let problems = starts.iter().map(|&start| Problem::new("", start)).collect();
    Player::new(registry, Settings::over(None, &given)?, &given, Path::new(""), size, problems)
}

fn player(rules: Rules, settings: &str, starts: &[Position]) -> Player {
    try_player(&Registry::default(), rules, settings, starts).unwrap()
}

/// As [`player`], with a user's heuristic.
fn guided(
    heuristic: &'static dyn Heuristic,
    rules: Rules,
    settings: &str,
    starts: &[Position],
) -> Player {
    let mut registry = Registry::default();
    registry.add_heuristic(heuristic);
    let settings = format!("heuristic = '{}'\n{settings}", heuristic.name());
    try_player(&registry, rules, &settings, starts).unwrap()
}

fn trained(mut player: Player, epochs: u32) -> Player {
    for _ in 0..epochs {
        let mut spent = 0;
        while let (Status::Paused(_), so_far, _) = player.learn(spent, &|| false).unwrap() {
            spent = so_far;
        }
    }
    player
}

/// `heir`, with what `source` has learnt.
fn inheriting(mut heir: Player, source: &Player) -> Result<Player, Error> {
    let (agent, rules, state) = (source.agent_name(), source.rules(), &source.save());
    heir.inherit(&Source { agent, rules, state, is_merged: false })?;
    Ok(heir)
}

fn table(player: &Player) -> &Table {
    player.agent.table().unwrap()
}

fn entries(player: &Player) -> Vec<(Position, Entry)> {
    let position = |key| Position::from_key(player.rules().size, key).unwrap();
    table(player).sorted().into_iter().map(|(key, entry)| (position(key), entry)).collect()
}
