//! What a training holds, for `inspect`.

use std::io::{self, Write};

use crate::endgame::agents::AnyAgent;
use crate::endgame::rules::Placement;
use crate::endgame::runs::SavedTraining;
use crate::endgame::search::{Role, Table};
use crate::endgame::{Position, Size};
use crate::harness::numbers::{counted, grouped};
use crate::input::printable;

/// `agent` has loaded the run's state, unless that is of a user's agent.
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
    facts.extend(agent.table().map(|table| ("table", summary(table))));
    facts.extend(agent.facts());
    facts
}

fn summary(table: &Table) -> String {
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
pub(crate) fn write_csv(table: &Table, size: Size, out: impl Write) -> io::Result<()> {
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
