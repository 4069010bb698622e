//! Results in brief: the table that ends `solve`, the learning curve, and what a training holds.

use std::fmt;
use std::io::{self, Write};

use crate::endgame::agents::AnyAgent;
use crate::endgame::rules::{Placement, Position, Size};
use crate::endgame::runs::{Attempt, EpochSummary, History, SavedTraining, Set, Tally};
use crate::endgame::search::{Role, Table};
use crate::harness::console::table;
use crate::harness::numbers::{counted, grouped, or_missing, percent};
use crate::input::printable;

/// Nobody reads a longer table, and its rows would have to stay in memory.
const MOST_ROWS: usize = 1000;

/// A row for each of the first attempts, and the totals of all.
#[derive(Default)]
pub(crate) struct Summary {
    rows: Vec<Vec<String>>,
    tally: Tally,
    is_answer_key: bool,
}

impl Summary {
    pub(crate) fn add(&mut self, attempt: &Attempt) {
        self.tally.add(attempt);
        self.is_answer_key = attempt.generated().is_none();
        if self.rows.len() < MOST_ROWS {
            self.rows.push(vec![
                attempt.problem.name.clone(),
                attempt.solution.outcome.to_string(),
                or_missing(attempt.solution.moves()),
                or_missing(attempt.optimal_moves),
                or_missing(attempt.generated().map(grouped)),
            ]);
        }
    }

    pub(super) fn totals(&self) -> String {
        if self.is_answer_key {
            format!("{}, with no search", mates(&self.tally))
        } else {
            totals(&self.tally)
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let header = ["problem", "outcome", "moves", "shortest", "generated"];
        f.write_str(&table(&header, 2, self.rows.iter().cloned()))?;
        if let unlisted @ 1.. = u64::from(self.tally.problems) - self.rows.len() as u64 {
            writeln!(f, "… and {} more; --csv writes them all", grouped(unlisted))?;
        }
        writeln!(f, "\n{}", self.totals())
    }
}

/// The sums of a tally as a sentence.
pub(super) fn totals(tally: &Tally) -> String {
    format!("{}, {} generated", mates(tally), counted(tally.generated, "positions"))
}

fn mates(tally: &Tally) -> String {
    let optimal = if tally.measured > 0 {
        format!(", {} optimally", grouped(tally.optimal))
    } else {
        String::new()
    };
    format!(
        "{} of {} mated{optimal}: {}",
        grouped(tally.solved),
        grouped(tally.problems),
        counted(tally.moves, "moves"),
    )
}

/// A longer curve is thinned to about this many rows; `epochs.csv` has them all.
const MOST_EPOCHS: u32 = 30;

/// A row for each epoch with both sets of problems, and then the totals of the last.
pub(crate) fn curve(history: &History) -> String {
    let tests = history.problems(Set::Test);
    let mut header =
        vec!["\nepoch", "\nspent", "train\nmated", "\noptimal", "\nmoves", "\ngenerated"];
    if tests > 0 {
        header.extend(["test\nmated", "\noptimal", "\nmoves", "\ngenerated"]);
    }
    let epochs: Vec<_> = history.curve.chunks_exact(if tests > 0 { 2 } else { 1 }).collect();
    let Some(&last) = epochs.last() else { return String::new() };
    let stride = last[0].epoch.div_ceil(MOST_EPOCHS).max(1);

    let (mut rows, mut spent) = (Vec::new(), 0_u64);
    for sets in epochs {
        let EpochSummary { epoch, learning_generated, .. } = sets[0];
        spent = spent.saturating_add(learning_generated);
        if epoch <= 3 || epoch % stride == 0 || epoch == last[0].epoch {
            let mut row = vec![epoch.to_string(), grouped(spent)];
            row.extend(sets.iter().flat_map(|set| cells(&set.tally)));
            rows.push(row);
        }
    }

    let mut lines = vec![table(&header, 0, rows)];
    lines.extend(last.iter().map(|row| format!("{}: {}", row.set, totals(&row.tally))));
    if let seen @ 1.. = history.leaks_by(last[0].epoch) {
        let share = percent(seen, tests);
        lines.push(format!(
            "An older rooklab let training search through {share} of the test problems."
        ));
    }
    lines.join("\n") + "\n"
}

fn cells(tally: &Tally) -> [String; 4] {
    [
        percent(tally.solved, tally.problems),
        percent(tally.optimal, tally.measured),
        or_missing(tally.mean_moves().map(|moves| format!("{moves:.2}"))),
        format!("{:.1}", tally.mean_generated()),
    ]
}

/// What a training holds, for `inspect`. `agent` has loaded its state, unless that is of a user's agent.
pub(crate) fn facts(
    run: &SavedTraining,
    agent: Option<&dyn AnyAgent>,
) -> Vec<(&'static str, String)> {
    let mut facts = vec![("board", run.rules.size.to_string())];
    for (name, set) in [("train set", &run.sets.train), ("test set", &run.sets.test)] {
        facts.extend((!set.is_empty()).then(|| (name, counted(set.len() as u64, "problems"))));
    }
    let Some(agent) = agent else {
        facts.push(("agent's state", counted(run.state.len() as u64, "bytes")));
        return facts;
    };
    facts.extend(agent.table().map(|table| ("table", contents(table))));
    facts.extend(agent.facts());
    facts
}

fn contents(table: &Table) -> String {
    let (mut mates, mut proved, mut trained) = (0_u64, 0_u64, 0_u64);
    for (_, entry) in table.sorted() {
        mates += u64::from(entry.has_mate());
        proved += u64::from(entry.is_proved());
        trained += u64::from(entry.role != Role::Evictable);
    }
    let [mates, proved, trained] = [mates, proved, trained].map(grouped);
    let positions = counted(table.len() as u64, "positions");
    format!(
        "{positions}: {mates} with a mate, {proved} proved shortest, {trained} on trained lines"
    )
}

/// A sentence for a hard copy: a game that is played from experience has been paid for in training.
pub(crate) fn provenance(saved: &SavedTraining) -> String {
    let record = &saved.run.record;
    let source = (!record.sources.is_empty()).then(|| {
        let inherited = record.ancestry.cost();
        let amount =
            if inherited.is_lower_bound { "what".into() } else { format!("the {inherited} that") };
        format!(", on top of {amount} {} had cost", record.sources.join(" and "))
    });
    let sentence = format!(
        "With the experience of {}: {} on {}, which generated {} in training{}.",
        saved.run.path().display(),
        counted(record.progress.completed.unwrap_or(0), "epochs"),
        counted(saved.sets.train.len() as u64, "problems"),
        counted(record.progress.cost, "positions"),
        source.unwrap_or_default(),
    );
    printable(&sentence).into_owned()
}

/// A table for boards of `size` as CSV, a row for each position.
pub(crate) fn write_table(table: &Table, size: Size, out: impl Write) -> io::Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    csv.write_record(["position", "mate_in", "first_move", "at_least", "trained"])?;
    for (key, entry) in table.sorted() {
        let Some(position) = Position::from_key(size, key) else { continue };
        let first_move =
            || position.placement().move_to(Placement::from_key(entry.next)).name(size);
        let mate = (entry.has_mate().then_some(entry.mate_in), entry.has_mate().then(first_move));
        csv.serialize((position.to_string(), mate, entry.at_least, entry.role != Role::Evictable))?;
    }
    csv.flush()
}
