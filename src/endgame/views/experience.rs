//! What a training holds, for `inspect`.

use std::io::{self, Write};

use crate::endgame::Experience;
use crate::endgame::agents::AgentState;
use crate::endgame::runs::{Set, TrainingJob};
use crate::harness::numbers::{counted, grouped};
use crate::harness::run::{Job, Saved};
use crate::input::printable;

pub(crate) fn facts(job: &TrainingJob) -> Vec<(&'static str, String)> {
    let problems = |set| counted(job.problems(set).len() as u64, "problems");
    let mut facts =
        vec![("board", job.rules().size.to_string()), ("train set", problems(Set::Train))];
    if !job.problems(Set::Test).is_empty() {
        facts.push(("test set", problems(Set::Test)));
    }
    let bytes = match job.state() {
        AgentState::Learnt(learnt) => {
            facts.extend(experience_facts(&learnt.experience));
            let kept = learnt.memory.len() as u64;
            facts.extend((kept > 0).then(|| ("replay memory", counted(kept, "positions"))));
            return facts;
        }
        AgentState::Bytes(bytes) => bytes.len(),
        AgentState::Json(json) => json.get().len(),
        AgentState::Blank => 0,
    };
    let owner = if job.config().solver.is_some() { "solver's state" } else { "agent's state" };
    facts.push((owner, counted(bytes as u64, "bytes")));
    facts
}

fn experience_facts(experience: &Experience) -> Vec<(&'static str, String)> {
    let (mut mates, mut proved, mut trained) = (0_u64, 0_u64, 0_u64);
    for known in experience.iter() {
        mates += u64::from(known.mate_in.is_some());
        proved += u64::from(known.mate_in == Some(known.at_least));
        trained += u64::from(known.trained);
    }
    let [mates, proved, trained] = [mates, proved, trained].map(grouped);
    let positions = counted(experience.table_size() as u64, "positions");
    let mut facts = Vec::new();
    facts.push((
        "table",
        format!(
            "{positions}: {mates} with a mate, {proved} proved shortest, {trained} on trained lines"
        ),
    ));
    let weights = counted(experience.trained_weights() as u64, "weights");
    facts.push(match experience.network() {
        Some(network) => (
            "model",
            format!("a network of {weights}, from {}", counted(network.samples, "samples")),
        ),
        None => ("model", format!("{weights} trained")),
    });
    facts
}

/// A sentence for a hard copy: a game that is played from experience has been paid for in training.
pub(crate) fn provenance(saved: &Saved, job: &TrainingJob) -> String {
    let (progress, inherited) = (job.progress(), saved.inherited_cost());
    let source = (!saved.sources().is_empty()).then(|| {
        let amount =
            if inherited.is_lower_bound { "what".into() } else { format!("the {inherited} that") };
        format!(", on top of {amount} {} had cost", saved.sources().join(" and "))
    });
    let sentence = format!(
        "With the experience of {}: {} on {}, which generated {} in training{}.",
        saved.path().display(),
        counted(progress.completed.unwrap_or(0), "epochs"),
        counted(job.problems(Set::Train).len() as u64, "problems"),
        counted(progress.cost, "positions"),
        source.unwrap_or_default(),
    );
    printable(&sentence).into_owned()
}

/// The table as CSV, a row for each position.
pub(crate) fn write_csv(experience: &Experience, out: impl Write) -> io::Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    csv.write_record(["position", "mate_in", "first_move", "at_least", "trained"])?;
    for known in experience.iter() {
        let first_move = known.first_move.map(|white| white.name(known.position.size()));
        csv.serialize((
            known.position.to_string(),
            known.mate_in,
            first_move,
            known.at_least,
            known.trained,
        ))?;
    }
    csv.flush()
}
