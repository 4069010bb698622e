//! The tables of a contest.

use super::document::Table;
use super::wording::{self, amount};
use crate::endgame::runs::measures::{self as endgame, MeanScore};
use crate::harness::compare::statistics::Figure;
use crate::harness::compare::{Contest, Entrant, Evidence, Standing};
use crate::harness::numbers::{counted, or_missing};
use crate::harness::run::Kind;

/// The changed problems that are listed for one entrant, and about that many for all together.
const MOST_CHANGES: usize = 5;

pub(crate) fn title(contest: &Contest) -> String {
    match contest.kind() {
        Kind::Endgame => format!("Endgame: {}", contest.rules),
        Kind::Teams => format!("Teams: {}", contest.rules),
    }
}

/// The entrants, then each measure, then the problems that changed most.
pub(crate) fn of(contest: &Contest) -> Vec<Table> {
    let mut tables = vec![entrants(contest)];
    tables.extend(contest.standings.iter().map(|each| standing(&contest.entrants, each)));
    if let Evidence::Endgame(evidence) = &contest.evidence {
        tables.extend(changes(&contest.entrants, evidence));
    }
    tables
}

fn entrants(contest: &Contest) -> Table {
    let is_endgame = contest.kind() == Kind::Endgame;
    let row = |entrant: &Entrant| {
        let mut row = vec![entrant.label.clone()];
        row.extend(is_endgame.then(|| or_missing(entrant.set)));
        row.extend([
            or_missing(entrant.round),
            entrant.runs.len().max(1).to_string(),
            or_missing(entrant.cost.map(amount)),
        ]);
        row
    };
    let (header, caption) = if is_endgame {
        let caption = "Runs, and the positions that each seed's training generated";
        (vec!["run", "set", "epoch", "seeds", "training cost"], caption)
    } else {
        let caption = "Runs, and the boards that each seed evaluated";
        (vec!["run", "generation", "seeds", "evaluations"], caption)
    };
    let rows = contest.entrants.iter().map(row).collect();
    Table { caption: caption.to_owned(), text_columns: header.len() - 3, header, rows }
}

fn standing(entrants: &[Entrant], standing: &Standing) -> Table {
    let measure = standing.measure;
    let change = if measure.is_judged_by_ratio() { "ratio" } else { "change" };
    let mut header = vec!["run", "value", "95% interval", "over"];
    if entrants.len() > 1 {
        header.extend([change, "95% interval", "verdict"]);
    }
    let row = |(entrant, figure): (&Entrant, &Figure)| {
        let mut row = vec![
            entrant.label.clone(),
            wording::value(measure, figure.estimate.value),
            wording::interval(figure.estimate, |end| wording::value(measure, end)),
            counted(figure.units as u64, &figure.basis.to_string()),
        ];
        if let Some(contrast) = figure.contrast {
            row.extend(wording::change(measure, contrast));
            row.push(wording::verdict(contrast.verdict));
        }
        row.resize(header.len(), String::new());
        row
    };
    let rows = entrants.iter().zip(&standing.figures).map(row).collect();
    let caption = wording::caption(standing);
    Table { caption, header, text_columns: 1, rows }
}

fn changes(entrants: &[Entrant], evidence: &endgame::Evidence) -> Option<Table> {
    let each = MOST_CHANGES.div_ceil(entrants.len().max(2) - 1);
    let mut rows = Vec::new();
    for (index, entrant) in entrants.iter().enumerate().skip(1) {
        rows.extend(evidence.largest_changes(index, each).iter().map(|change| {
            let both = |show: fn(MeanScore) -> String| {
                format!("{} → {}", show(change.before), show(change.after))
            };
            vec![
                entrant.label.clone(),
                change.problem.to_owned(),
                both(|score| score.moves.map_or_else(|| "no mate".to_owned(), brief)),
                both(|score| brief(score.effort)),
            ]
        }));
    }
    (!rows.is_empty()).then(|| Table {
        caption: format!("The problems that changed most from {}", entrants[0].label),
        header: vec!["run", "problem", "moves", "effort"],
        text_columns: 2,
        rows,
    })
}

/// A mean of counts, which is often a whole number.
fn brief(mean: f64) -> String {
    if mean < 1000.0 { ((mean * 10.0).round() / 10.0).to_string() } else { amount(mean) }
}
