//! The tables of a comparison.

use super::document::Table;
use super::wording::{self, amount};

use crate::harness::compare::statistics::Figure;
use crate::harness::compare::{Arm, Comparison, MeasureTable};
use crate::harness::numbers::{counted, or_missing};

pub(crate) fn title(comparison: &Comparison) -> String {
    let mut name = comparison.puzzle.name.to_owned();
    name[..1].make_ascii_uppercase();
    format!("{name}: {}", comparison.rules)
}

/// The arms, then each measure, then the puzzle's own tables.
pub(crate) fn of(comparison: &Comparison) -> Vec<Table> {
    let mut tables = vec![arms(comparison)];
    tables.extend(comparison.tables.iter().map(|each| table(&comparison.arms, each)));
    tables.extend(comparison.exhibits.tables(comparison));
    tables
}

fn arms(comparison: &Comparison) -> Table {
    let has_sets = comparison.has_problems();
    let row = |arm: &Arm| {
        let mut row = vec![arm.label.clone()];
        row.extend(has_sets.then(|| or_missing(arm.set)));
        row.extend([
            or_missing(arm.round),
            arm.runs.len().max(1).to_string(),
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

fn table(arms: &[Arm], table: &MeasureTable) -> Table {
    let measure = table.measure;
    let change = if measure.is_judged_by_ratio() { "ratio" } else { "change" };
    let mut header = vec!["run", "value", "95% interval", "over"];
    if arms.len() > 1 {
        header.extend([change, "95% interval", "verdict"]);
    }
    let row = |(arm, figure): (&Arm, &Figure)| {
        let mut row = vec![
            arm.label.clone(),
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
    let rows = arms.iter().zip(&table.figures).map(row).collect();
    let caption = wording::caption(table);
    Table { caption, header, text_columns: 1, rows }
}
