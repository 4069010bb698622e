//! The state of a teams run in formats 1 to 3, and how it becomes that of format 4.

use std::collections::{BTreeMap, BTreeSet};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::record::{Job, Record};
use crate::codec::{decode, encode};

/// Upgrades the bytes that follow `record`.
pub(super) fn upgrade(record: &mut Record, mut old_state: &[u8]) -> Result<Job, String> {
    let bytes = &mut old_state;
    let (settings, mut evolution) = read_evolution(bytes)?;
    let has_logged_generation_0: bool = decode(bytes)?;
    let (has_logged_front, has_solver): (bool, bool) =
        if record.format >= 2 { decode(bytes)? } else { (false, false) };
    let mut attempt = None;
    if has_solver {
        let (_, mut start) = read_evolution(bytes)?;
        let (budget, outcome) = decode(bytes)?;
        (start.optimiser, evolution.optimiser) = (Optimiser::Outside, Optimiser::Outside);
        attempt = Some(Attempt { start, budget, outcome });
    }
    if !bytes.is_empty() {
        return Err("it has stray bytes".into());
    }

    let evaluations = evolution.whole.saturating_add(evolution.incremental);
    let has_begun = match &attempt {
        Some(attempt) => attempt.outcome.is_some() || evaluations > 0,
        None => has_logged_generation_0,
    };
    let ending = match attempt.as_ref().and_then(|attempt| attempt.outcome) {
        Some(Outcome::Done) => Some("solver-done"),
        Some(Outcome::Failed) => Some("solver-failed"),
        None => None,
    };
    let completed = has_begun.then(|| evolution.generation.try_into().unwrap_or(u32::MAX));

    if record.format == 1 {
        (record.settings, record.revisions) = (settings.table(), settings.first_revisions());
    }
    let identity = match &attempt {
        Some(attempt) => vec![("budget", attempt.budget.to_string())],
        None => settings.custom.iter().filter_map(|(name, _)| record.identity_of(name)).collect(),
    };
    let (start, before_cut, mut state) = (&settings.start, None::<Evolution>, Vec::new());
    encode(
        &(start, evolution, has_logged_generation_0, has_logged_front, before_cut, attempt),
        &mut state,
    );
    Ok(Job {
        state,
        progress: json!({ "completed": completed, "cost": evaluations, "ending": ending }),
        history: json!({ "size": start.size }),
        unstated: if has_solver {
            toml::Table::new()
        } else {
            toml::toml! { algorithm = "anneal" }
        },
        inputs: vec![("board.txt", start.text())],
        identity,
        views: &["front.csv", "operators.csv", "best.txt"],
        idle: Vec::new(),
    })
}

/// Takes an old evolution off the start of `bytes`. It began with its settings.
fn read_evolution(bytes: &mut &[u8]) -> Result<(Settings, Evolution), String> {
    let settings = Settings::read(bytes)?;
    let first: EvolutionV1 = decode(bytes)?;
    let second = read_part(bytes, settings.version >= 2)?;
    let second = second.unwrap_or_else(|| EvolutionV2::implied_by(&first));
    let third: EvolutionV3 = read_part(bytes, settings.version >= 3)?.unwrap_or_default();

    let mut standings = by_name(first.standings);
    for ((name, _), standing) in settings.custom.iter().zip(third.standings) {
        standings.insert(name.clone(), standing);
    }
    let optimiser = match settings.algorithm {
        Algorithm::Anneal => Optimiser::Annealing {
            niches: first.niches,
            annealings: by_name(first.annealings),
            scaled: second.scaled,
        },
        Algorithm::Nsga2 => Optimiser::Nsga2 { population: second.population },
    };
    let evolution = Evolution {
        generation: first.generation,
        random: first.random,
        front: first.front,
        whole: second.whole,
        incremental: second.incremental,
        standings,
        optimiser,
    };
    Ok((settings, evolution))
}

/// What a later version appended. It was written as an option that is never empty.
fn read_part<T: DeserializeOwned>(bytes: &mut &[u8], is_there: bool) -> Result<Option<T>, String> {
    if !is_there {
        return Ok(None);
    }
    let part: Option<T> = decode(bytes)?;
    part.map(Some).ok_or_else(|| "a part of its evolution is missing".into())
}

fn by_name<T>(all: BTreeMap<Operator, T>) -> BTreeMap<String, T> {
    all.into_iter().map(|(operator, value)| (operator.name().to_owned(), value)).collect()
}

/// What an old evolution was asked to do.
struct Settings {
    /// The version of the evolution, which may be older than that of its file.
    version: u8,
    start: Board,
    pieces: BTreeSet<Kind>,
    operators: BTreeSet<Operator>,
    algorithm: Algorithm,
    population: u32,
    weights: BTreeMap<Operator, f64>,
    /// The user's operators in alphabetical order, each with its weight if it was given one.
    custom: Vec<(String, Option<f64>)>,
}

impl Settings {
    fn read(bytes: &mut &[u8]) -> Result<Self, String> {
        // From version 2 on, the version's number follows the cells of the start board.
        let mut start: OldBoard = decode(bytes)?;
        let has_version = start.cells.len() as u64 > start.size.saturating_mul(start.size);
        let version = match start.cells.pop_if(|_| has_version) {
            None => 1,
            Some(version @ 2..=3) => version,
            Some(_) => return Err("its settings cannot be decoded".into()),
        };
        let (pieces, operators, _seed): (_, _, u64) = decode(bytes)?;
        let (algorithm, population, weights): (_, u64, _) =
            read_part(bytes, version >= 2)?.unwrap_or((Algorithm::Anneal, 100, BTreeMap::new()));
        Ok(Self {
            version,
            start: start.try_into()?,
            pieces,
            operators,
            algorithm,
            population: population.try_into().or(Err("its population is too large"))?,
            weights,
            custom: read_part(bytes, version >= 3)?.unwrap_or_default(),
        })
    }

    fn table(&self) -> toml::Table {
        let pieces: Vec<_> = self.pieces.iter().map(|kind| kind.name()).collect();
        let mut operators: Vec<_> = self.operators.iter().map(|it| it.name()).collect();
        let mut weights = Vec::new();
        for (operator, weight) in &self.weights {
            weights.push(format!("{}={weight}", operator.name()));
        }
        for (name, weight) in &self.custom {
            operators.push(name);
            weights.extend(weight.map(|weight| format!("{name}={weight}")));
        }

        let mut table = toml::Table::new();
        if self.start.cells.iter().all(|&cell| cell == 0) {
            table.insert("size".into(), self.start.size.into());
        }
        table.insert("teams".into(), self.start.teams.into());
        table.insert("pieces".into(), pieces.into());
        if self.algorithm == Algorithm::Nsga2 {
            table.insert("algorithm".into(), "nsga2".into());
        }
        table.insert("operators".into(), operators.into());
        if self.algorithm == Algorithm::Nsga2 {
            table.insert("population".into(), self.population.into());
        }
        if !weights.is_empty() {
            table.insert("weights".into(), weights.join(",").into());
        }
        table
    }

    fn first_revisions(&self) -> BTreeSet<(String, u32)> {
        let operators = self.operators.iter().map(|operator| operator.name());
        let algorithm = (self.algorithm == Algorithm::Nsga2).then_some("nsga2");
        operators.chain(algorithm).map(|name| (name.to_owned(), 1)).collect()
    }
}

// Formats 1 to 3.

#[derive(Deserialize)]
struct OldBoard {
    size: u64,
    teams: u64,
    cells: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
enum Kind {
    Pawn,
    Knight,
    Bishop,
    Rook,
    Queen,
}

impl Kind {
    const fn name(self) -> &'static str {
        ["pawn", "knight", "bishop", "rook", "queen"][self as usize]
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
enum Operator {
    Crossover,
    Delete,
    Recombine,
    Place,
    Move,
    Recolour,
    Anneal,
    Pacify,
}

impl Operator {
    const fn name(self) -> &'static str {
        ["crossover", "delete", "recombine", "place", "move", "recolour", "anneal", "pacify"]
            [self as usize]
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
enum Algorithm {
    Anneal,
    Nsga2,
}

#[derive(Deserialize)]
struct EvolutionV1 {
    generation: u64,
    random: [u64; 4],
    front: Vec<Board>,
    niches: BTreeMap<u64, Board>,
    standings: BTreeMap<Operator, Standing>,
    annealings: BTreeMap<Operator, Annealing>,
}

#[derive(Default, Deserialize)]
struct EvolutionV2 {
    _revisions: BTreeMap<Operator, u32>,
    whole: u64,
    incremental: u64,
    population: Vec<Board>,
    scaled: Vec<(u64, Board)>,
}

impl EvolutionV2 {
    /// In version 1 each use of an operator scored one whole board, and all else was incremental.
    fn implied_by(first: &EvolutionV1) -> Self {
        let (mut whole, mut incremental) = (0_u64, 0_u64);
        for Standing { uses, evaluations, .. } in first.standings.values() {
            whole = whole.saturating_add(*uses);
            incremental = incremental.saturating_add(evaluations.saturating_sub(*uses));
        }
        Self { whole, incremental, ..Self::default() }
    }
}

#[derive(Default, Deserialize)]
struct EvolutionV3 {
    /// Of the user's operators.
    standings: Vec<Standing>,
    _nsga2_revision: Option<u32>,
}

// The same in formats 1 to 4, but for the width of a board's two numbers.

#[derive(Serialize, Deserialize)]
#[serde(try_from = "OldBoard")]
struct Board {
    size: u8,
    teams: u8,
    /// 0 for an empty square, else 1 + 5 × team + kind.
    cells: Vec<u8>,
}

impl TryFrom<OldBoard> for Board {
    type Error = &'static str;

    fn try_from(OldBoard { size, teams, cells }: OldBoard) -> Result<Self, Self::Error> {
        let is_sound = (2..=64).contains(&size)
            && (2..=5).contains(&teams)
            && cells.len() as u64 == size * size
            && cells.iter().all(|&cell| u64::from(cell) <= 5 * teams);
        let board = Self { size: size as u8, teams: teams as u8, cells };
        is_sound.then_some(board).ok_or("a board's cells do not fit its size and teams")
    }
}

impl Board {
    fn text(&self) -> String {
        let spell = |&cell: &u8| match usize::from(cell).checked_sub(1) {
            Some(code) => {
                String::from_iter([b"RGBPW"[code / 5], b"PNBRQ"[code % 5]].map(char::from))
            }
            None => "--".to_owned(),
        };
        let mut text = format!("teams: {}\n", self.teams);
        for row in self.cells.chunks(self.size.into()) {
            text += &row.iter().map(spell).collect::<Vec<_>>().join(" ");
            text.push('\n');
        }
        text
    }
}

#[derive(Serialize, Deserialize)]
struct Standing {
    uses: u64,
    evaluations: u64,
    improvements: u64,
    credit: u32,
}

#[derive(Serialize, Deserialize)]
struct Annealing {
    board: Board,
    phase: Phase,
    done: u32,
    next: Option<Phase>,
}

#[derive(Serialize, Deserialize)]
struct Phase {
    space: u32,
    scalarisation: [u16; 3],
    temperatures: [f32; 2],
    steps: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Outcome {
    Done,
    Failed,
}

// Format 4.

#[derive(Serialize)]
struct Evolution {
    generation: u64,
    random: [u64; 4],
    front: Vec<Board>,
    whole: u64,
    incremental: u64,
    standings: BTreeMap<String, Standing>,
    optimiser: Optimiser,
}

#[derive(Serialize)]
enum Optimiser {
    Annealing {
        niches: BTreeMap<u64, Board>,
        annealings: BTreeMap<String, Annealing>,
        scaled: Vec<(u64, Board)>,
    },
    Nsga2 {
        population: Vec<Board>,
    },
    Outside,
}

#[derive(Serialize)]
struct Attempt {
    start: Evolution,
    budget: u64,
    outcome: Option<Outcome>,
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use super::*;

    /// A run's record and state. Its header lies before the first place from which they decode.
    fn stored(run: &Path) -> (Record, Vec<u8>) {
        let bytes = fs::read(run.join("experience.bin")).unwrap();
        let format = bytes[8].into();
        let is_payload = |rest: &&[u8]| crate::migrate::upgrade(format, rest).is_ok();
        let mut rest = (0..bytes.len()).map(|at| &bytes[at..]).find(is_payload).unwrap();
        (Record::read(format, &mut rest).unwrap(), rest.to_vec())
    }

    #[test]
    fn an_upgrade_agrees_with_the_files_that_the_release_wrote_beside_the_state() {
        for run in [
            "v1/teams/run",
            "v1-teams/run",
            "v2/runs/4",
            "v2/runs/5",
            "v2/runs/6",
            "v3/runs/7",
            "v3/runs/8",
            "v2/budget/runs/a5050b712f9d40f0-seed-0",
            "v3/budget/runs/a5050b712f9d40f0-seed-0",
        ] {
            let run = Path::new("tests/fixtures").join(run);
            let read = |name| fs::read_to_string(run.join(name)).unwrap();
            let (mut record, state) = stored(&run);
            let job = upgrade(&mut record, &state).unwrap();

            assert_eq!(job.inputs, [("board.txt", read("inputs/board.txt"))], "{run:?}");
            let reached = format!("{},{},", job.progress["completed"], job.progress["cost"]);
            assert!(read("generations.csv").lines().last().unwrap().starts_with(&reached));

            let record: toml::Table = read("run.toml").parse().unwrap();
            let settings = record["settings"].as_table().unwrap();
            if settings.contains_key("solver") {
                assert!(matches!(&job.identity[..], [("budget", budget)] if budget != "0"));
                assert_eq!(job.progress["ending"], "solver-done");
                continue;
            }
            let (old, _) = read_evolution(&mut &state[..]).unwrap();
            assert_eq!(old.table().to_string(), settings.to_string(), "{run:?}");
            if let Some(toml::Value::Table(revisions)) = record.get("revisions") {
                let ours: BTreeSet<_> = revisions.keys().filter(|&name| name != "swap").collect();
                assert_eq!(ours, old.first_revisions().iter().map(|(name, _)| name).collect());
            }
        }
    }

    #[test]
    fn a_damaged_state_causes_no_panic_and_a_short_one_is_refused() {
        let (mut record, state) = stored(Path::new("tests/fixtures/v3/runs/8"));
        for at in 0..state.len() {
            assert!(upgrade(&mut record, &state[..at]).is_err());
            let mut damaged = state.clone();
            damaged[at] = [0, 3, 250][at % 3];
            if upgrade(&mut record, &damaged).is_ok() {
                let start = Settings::read(&mut &damaged[..]).unwrap().start;
                assert_eq!(start.cells.len(), usize::from(start.size).pow(2));
            }
        }
    }
}
