//! The tables of a comparison.

use itertools::Itertools;

use super::document::Table;
use super::wording::{self, amount, called};

use crate::harness::compare::statistics::Summary;
use crate::harness::compare::{Arm, Comparison, MeasureTable, Place};
use crate::harness::numbers::{MISSING, counted, or_missing};

pub(crate) fn title(comparison: &Comparison) -> String {
    let mut name = comparison.puzzle.name.to_owned();
    name[..1].make_ascii_uppercase();
    format!("{name}: {}", comparison.rules)
}

/// Any ranking, the arms, then each measure, then the puzzle's own tables.
pub(crate) fn of(comparison: &Comparison) -> Vec<Table> {
    let mut tables = Vec::from_iter(comparison.is_ranked().then(|| ranking(comparison)));
    tables.push(arms(comparison));
    tables.extend(comparison.tables.iter().map(|each| table(&comparison.arms, each)));
    tables.extend(comparison.figures.tables(comparison));
    tables
}

fn arms(comparison: &Comparison) -> Table {
    let has_sets = comparison.has_problems();
    let row = |arm: &Arm| {
        let mut row = vec![arm.label.clone()];
        row.extend(has_sets.then(|| or_missing(arm.set)));
        row.extend([
            or_missing(arm.round),
            arm.seed_count().to_string(),
            or_missing(arm.cost.map(amount)),
        ]);
        row
    };
    let mut header = vec!["run"];
    header.extend(has_sets.then_some("set"));
    header.extend([comparison.puzzle.rounds.trim_end_matches('s'), "seeds", comparison.cost.name]);
    let caption = format!("Runs, and {}", comparison.cost.description);
    let rows = comparison.arms.iter().map(row).collect();
    Table { caption, text_columns: header.len() - 3, header, rows }
}

fn ranking(comparison: &Comparison) -> Table {
    let criteria = &comparison.ranking.criteria;
    let mut header = vec!["run", "rank"];
    header.extend(criteria.iter().map(|measure| measure.name));
    header.push("against the best");
    let row = |place: &Place| {
        let mut row = vec![comparison.arms[place.arm].label.clone(), place.rank.to_string()];
        row.extend(criteria.iter().zip(&place.estimates).map(|(measure, estimate)| {
            or_missing(estimate.map(|own| wording::value(measure, own.value)))
        }));
        row.push(place.against_best.map(wording::verdict).unwrap_or_default());
        row
    };
    let rows = comparison.ranking.places.iter().map(row).collect();
    Table { caption: ranked_by(comparison), header, text_columns: 1, rows }
}

pub(crate) fn ranked_by(comparison: &Comparison) -> String {
    let mut criteria = comparison.ranking.criteria.iter().map(|measure| measure.name);

    let over =
        if comparison.is_partial() { ", each row over the problems that it solves" } else { "" };
    format!("Ranked by {}{over}", criteria.join(", then "))
}

fn table(arms: &[Arm], table: &MeasureTable) -> Table {
    let (measure, as_ratio) = (table.measure, table.shows_ratios());
    let mut header = vec!["run", "value", "95% interval", "over"];
    let mut caption = wording::caption(table);
    if table.has_contrasts() {
        header.extend([if as_ratio { "ratio" } else { "change" }, "95% interval", "verdict"]);
        caption.extend(
            (arms.len() > 2).then(|| format!("; against {}", called(&arms[table.baseline]))),
        );
    }
    let row = |(index, arm): (usize, &Arm)| {
        let mut row = vec![arm.label.clone()];
        match table.summary(index) {
            None => row.push(MISSING.to_owned()),
            Some(Summary { estimate, basis, units, contrast }) => {
                row.extend([
                    wording::value(measure, estimate.value),
                    wording::interval(estimate, |end| wording::value(measure, end)),
                    counted(units as u64, &basis.to_string()),
                ]);
                row.extend(
                    contrast.iter().flat_map(|&own| wording::change(measure, own, as_ratio)),
                );
                row.extend(contrast.map(|contrast| wording::verdict(contrast.verdict)));
            }
        }
        row.resize(header.len(), String::new());
        row
    };
    let rows = arms.iter().enumerate().map(row).collect();
    Table { caption, header, text_columns: 1, rows }
}
