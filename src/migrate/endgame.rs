//! The state of an endgame run in formats 1 to 3, and how it becomes that of format 4.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;

use serde::{Deserialize, Serialize};
use serde_json::json;
use toml::Table;

use super::record::{Job, Record};
use crate::codec::{decode, encode};

const STRATEGIES: [&str; 5] = ["breadth-first", "greedy", "astar", "beam", "policy"];
const DEFAULT_PRACTICE: i64 = 500_000;

/// Upgrades the bytes that follow `record`.
pub(super) fn upgrade(record: &mut Record, mut old_state: &[u8]) -> Result<Job, String> {
    let bytes = &mut old_state;
    let settings: Option<SettingsV1> = (record.format == 1).then(|| decode(bytes)).transpose()?;
    let first: PartV1 = decode(bytes)?;
    // A network leaves just its name in the place of the model, and follows it.
    let has_network =
        first.model.as_ref().is_some_and(|model| model.features.starts_with("network-"));
    let network = if has_network { decode(bytes)? } else { None };
    let second: PartV2 = if record.format >= 2 { decode(bytes)? } else { PartV2::default() };
    if let Some(settings) = settings {
        settings.fill_in(record, first.rules)?;
    }
    let third = if record.format >= 3 {
        decode(bytes)?
    } else {
        PartV3::implied_by(record, &first, &second)
    };
    if !bytes.is_empty() {
        return Err("it has stray bytes".into());
    }

    let (strategy, heuristic) =
        (record.text("strategy").unwrap_or_default(), record.text("heuristic"));
    let is_users = !STRATEGIES.contains(&strategy);
    let agent = match &second.foreign {
        _ if record.text("solver").is_some() => "an outside solver",
        Some(_) => strategy,
        // A user's strategy could hand on to the policy.
        None if strategy == "policy" || (is_users && has_network) => "policy",
        None => "a search strategy",
    };
    let mut state = Vec::new();
    encode(&(&first.train, &first.test), &mut state);
    save_agent(agent, (&first, network.as_ref(), &second, &third), &mut state);

    let heuristic_name = format!("{} heuristic", heuristic.unwrap_or("box"));
    let components = [is_users.then_some(strategy), heuristic.map(|_| heuristic_name.as_str())];
    let sets = [("train.txt", &first.train), ("test.txt", &first.test)].into_iter();
    let side = first.rules.0;
    Ok(Job {
        state,
        progress: progress(&first, &third),
        history: json!({
            "side": side,
            "agent": agent,
            "curve": first.curve,
            "current": first.current,
            "epochs_learnt": third.epochs_learnt,
            "share": if third.share.is_finite() { third.share } else { 0.0 },
            "leaked": third.seen,
        }),
        unstated: unstated(record),
        inputs: sets
            .filter(|(_, set)| !set.is_empty())
            .map(|(name, set)| (name, problem_file(side, set)))
            .collect(),
        identity: components
            .into_iter()
            .flatten()
            .filter_map(|name| record.identity_of(name))
            .collect(),
        views: &[],
        idle: (strategy == "policy").then_some(heuristic_name).into_iter().collect(),
    })
}

fn unstated(record: &Record) -> Table {
    let mut defaults = toml::toml! { tablebase = false };
    if record.text("strategy") == Some("policy") {
        defaults.insert("practice".into(), DEFAULT_PRACTICE.into());
        defaults.insert("replay".into(), 0.0.into());
    } else if record.text("solver").is_none() {
        defaults.insert("heuristic".into(), "box".into());
    }
    defaults
}

fn progress(first: &PartV1, third: &PartV3) -> serde_json::Value {
    let rows = first.curve.iter().chain([&first.current]);
    let cost = rows.map(|row| row.learning_generated).fold(0, u64::saturating_add);
    let has_begun = third.share > 0.0 || third.epochs_learnt == first.current.epoch;
    json!({ "completed": first.current.epoch.checked_sub(1), "fraction": if has_begun { 0.5 } else { 0.0 }, "cost": cost })
}

/// Appends the bytes that `agent` would save.
fn save_agent(
    agent: &str,
    (first, network, second, third): (&PartV1, Option<&Network>, &PartV2, &PartV3),
    state: &mut Vec<u8>,
) {
    let table = (first.rules, &first.table, first.cursor, &second.measured);
    match (agent, &second.foreign, &third.bytes) {
        ("an outside solver", _, Some(bytes)) => state.extend([b"B", &bytes[..]].concat()),
        (_, _, Some(bytes)) => state.extend(bytes),
        (_, Some((_, Some(json))), _) => state.extend([b"J", json.as_bytes()].concat()),
        (_, Some(_), _) => {}
        ("policy", ..) => {
            let memory: Vec<_> = third
                .memory
                .iter()
                .map(|&(side, key, moves)| (side, key, renumbered(moves)))
                .collect();
            encode(&(table, network, &second.practice, third.practised, memory), state);
        }
        _ => {
            let model = first.model.as_ref().filter(|_| network.is_none());
            // One on other features corrects no heuristic that there is, and so is trained anew.
            let model = model.map(|model| match &*model.features {
                "tuples-1" => (&*model.heuristic, &model.weights[..]),
                _ => ("", &[][..]),
            });
            encode(&(table, model), state);
        }
    }
}

/// The known moves of a position, at four bits each. The fifth was for a king that stays put.
fn renumbered(old: [u64; 4]) -> [u64; 4] {
    let mut new = [0; 4];
    for to in 0..63 {
        let from = to + usize::from(to >= 4);
        new[to / 16] |= (old[from / 16] >> (from % 16 * 4) & 15) << (to % 16 * 4);
    }
    new
}

/// The text of a file in `inputs/`.
fn problem_file(side: u8, problems: &[(String, u32)]) -> String {
    let mut text = format!("{}\n", problems.len());
    for (name, key) in problems {
        let pieces = [(key >> 20, "WK"), (key >> 10 & 1023, "WR"), (key & 1023, "BK")];
        let cell =
            |square| pieces.iter().find(|piece| piece.0 == square).map_or("--", |piece| piece.1);
        let _ = writeln!(text, "{name}");
        for row in 0..u32::from(side) {
            let cells: Vec<_> =
                (0..u32::from(side)).map(|column| cell(32 * row + column)).collect();
            let _ = writeln!(text, "{}", cells.join(" "));
        }
        text.push('\n');
    }
    text
}

/// Comes first in format 1. Later formats have the settings in the record.
#[derive(Deserialize)]
struct SettingsV1 {
    strategy: u32,
    budget: u32,
    weight: f64,
    beam_width: u32,
    learner: u32,
    _seed: u64,
    table_limit: u32,
}

impl SettingsV1 {
    fn fill_in(self, record: &mut Record, (_, defender, origin): Rules) -> Result<(), String> {
        const ORIGINS: [&str; 4] =
            ["top-left", "bottom-left", "top-left-transposed", "bottom-left-transposed"];
        let name = |names: &[&'static str], number: u32| {
            names.get(number as usize).copied().ok_or("its settings cannot be decoded")
        };
        let (strategy, learner) =
            (name(&STRATEGIES, self.strategy)?, name(&["table", "model", "both"], self.learner)?);
        let (defender, origin) =
            (name(&["scripted", "perfect"], defender)?, name(&ORIGINS, origin)?);
        let Self { budget, weight, beam_width, table_limit, .. } = self;
        record.settings = toml::toml! {
            strategy = strategy
            budget = budget
            weight = weight
            beam-width = beam_width
            learner = learner
            table-limit = table_limit
            defender = defender
            origin = origin
        };
        let algorithms = [
            Some(strategy),
            Some("box heuristic"),
            (learner != "table").then_some("model learner"),
            (learner != "model").then_some("table learner"),
        ];
        record.revisions =
            algorithms.into_iter().flatten().map(|name| (name.to_owned(), 1)).collect();
        Ok(())
    }
}

/// The side of the board, the defender and the origin.
type Rules = (u8, u32, u32);
/// Its samples and its weights.
type Network = (u64, Vec<f32>);

#[derive(Deserialize)]
struct PartV1 {
    /// The name and the position of each problem.
    train: Vec<(String, u32)>,
    test: Vec<(String, u32)>,
    /// The rounds, and the problems searched after them.
    cursor: (u32, u32),
    curve: Vec<Row>,
    current: Row,
    rules: Rules,
    /// A position, its mate, the next position, its lower bound and its role.
    table: Vec<(u32, u16, u32, u8, u8)>,
    model: Option<Model>,
}

#[derive(Serialize, Deserialize)]
struct Row {
    epoch: u32,
    set: Set,
    tally: Tally,
    learning_generated: u64,
    table_size: u64,
    time_us: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Set {
    Train,
    Test,
}

#[derive(Serialize, Deserialize)]
struct Tally {
    problems: u32,
    solved: u32,
    measured: u32,
    optimal: u32,
    moves: u64,
    generated: u64,
}

#[derive(Deserialize)]
struct Model {
    heuristic: String,
    features: String,
    weights: Vec<(u32, f32, u16)>,
}

#[derive(Default, Deserialize)]
struct PartV2 {
    practice: Option<Practice>,
    /// The line of each mate, and its cost.
    measured: Vec<(Vec<u32>, u32)>,
    /// Of an agent that is not built in: its epochs, and its state if that is JSON.
    foreign: Option<(u32, Option<String>)>,
}

#[derive(Serialize, Deserialize)]
struct Practice {
    weights: Vec<f32>,
    mean_squares: Vec<f32>,
    high_error_states: Vec<(u8, u32)>,
    head_start: u64,
    samples: u64,
}

#[derive(Default, Deserialize)]
struct PartV3 {
    epochs_learnt: u32,
    share: f64,
    practised: u32,
    memory: Vec<(u8, u32, [u64; 4])>,
    /// Each test start that training has searched through, with the first epoch that knew it.
    seen: BTreeMap<u32, u32>,
    bytes: Option<Vec<u8>>,
}

impl PartV3 {
    /// An earlier format does not say when a test start came into the table, so that is taken to be
    /// the first epoch that had a table.
    fn implied_by(record: &Record, first: &PartV1, second: &PartV2) -> Self {
        let (rounds, searched) = first.cursor;
        let epochs_learnt = second.foreign.as_ref().map_or(rounds, |&(epochs, _)| epochs);
        let practice = record
            .settings
            .get("practice")
            .and_then(toml::Value::as_integer)
            .unwrap_or(DEFAULT_PRACTICE);
        let samples = second.practice.as_ref().map_or(0, |practice| practice.samples);
        let practised =
            samples.saturating_sub(u64::from(epochs_learnt).saturating_mul(practice as u64)) as u32;

        let epoch = first.curve.iter().find(|row| row.table_size > 0).map_or(1, |row| row.epoch);
        let tests: HashSet<_> = first.test.iter().map(|&(_, key)| key).collect();
        let seen = first
            .table
            .iter()
            .filter(|entry| tests.contains(&entry.0))
            .map(|entry| (entry.0, epoch));
        let share = if practised > 0 || searched > 0 { 0.5 } else { 0.0 };
        Self { epochs_learnt, share, practised, seen: seen.collect(), ..Self::default() }
    }
}
