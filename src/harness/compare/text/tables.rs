//! The tables of a comparison.

use itertools::Itertools;

use super::document::Table;
use super::wording::{self, called};
use crate::harness::compare::statistics::Summary;
use crate::harness::compare::{Arm, Comparison, Fact, MeasureTable, Place};
use crate::harness::numbers::{MISSING, amount, counted, or_missing};

const COST: Fact = ("cost", "all that one seed spent on learning, with what it inherited");
const VERDICT: Fact = ("verdict", "only “worse” is behind the first row by more than chance");

pub(crate) fn title(comparison: &Comparison) -> String {
    format!("{}: {}", capitalised(comparison.puzzle.name), comparison.rules)
}

/// The short table: a line for each arm in rank order, and then those without results.
pub(crate) fn ranking(comparison: &Comparison) -> Table {
    let Comparison { arms, absent, ranking, puzzle, .. } = comparison;
    let mut table = Table { text_columns: 1, ..Table::default() };
    let places = ranking.places.iter().map(|place| (&arms[place.arm], Some(place)));
    let lines = places.chain(absent.iter().map(|arm| (arm, None))).collect_vec();
    table.rows.resize(lines.len(), Vec::new());
    // A column without any value is left out.
    let mut add = |(name, meaning): Fact, cell: &dyn Fn(&Arm, Option<&Place>) -> Option<String>| {
        let cells = lines.iter().map(|&(arm, place)| cell(arm, place)).collect_vec();
        if cells.iter().any(Option::is_some) {
            table.header.push(name);
            table.key.extend((!meaning.is_empty()).then_some((name, meaning)));
            table.rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(or_missing(cell)));
        }
    };
    add(("run", ""), &|arm, _| Some(arm.label.clone()));
    add(("rank", ""), &|_, place| Some(place?.rank.to_string()));
    for measure in &ranking.criteria {
        add((measure.name, measure.meaning), &|_, place| {
            Some(wording::value(measure, comparison.estimate(measure, place?.arm)?.value))
        });
    }
    let has_costs = arms.iter().any(|arm| arm.cost() > Some(0.0) || arm.is_cost_partial());
    if has_costs {
        add(COST, &|arm, _| cost(arm));
    }
    for (index, &(fact, _)) in arms[0].facts.iter().enumerate() {
        add(fact, &|arm, _| arm.facts.get(index)?.1.clone());
    }
    // For two rows, the answer above the table is the verdict.
    let verdict = |place: &Place| place.verdict.filter(|_| arms.len() > 2).map(wording::verdict);
    add(VERDICT, &|arm, place| arm.failure.clone().or_else(|| verdict(place?)));

    let set = arms.iter().map(|arm| arm.set).all_equal_value().ok().flatten();
    let nouns = set.map_or_else(|| "problems".to_owned(), |set| format!("{set} problems"));
    let problems = comparison.problems().map(|count| counted(count as u64, &nouns));
    let unit = has_costs.then(|| format!("cost in {}", puzzle.cost_unit));
    let caption = [title(comparison)].into_iter().chain(problems).chain(unit).join("; ");
    Table { caption, ..table }
}

/// The arms, then each measure, then the puzzle's own tables.
pub(super) fn details(comparison: &Comparison) -> Vec<Table> {
    let mut tables = vec![arms(comparison)];
    tables.extend(comparison.tables.iter().map(|each| measure(&comparison.arms, each)));
    tables.extend(comparison.figures.tables(comparison));
    tables
}

fn arms(comparison: &Comparison) -> Table {
    let has_sets = comparison.problems().is_some();
    let mut rows = Vec::new();
    for arm in &comparison.arms {
        let mut row = vec![arm.label.clone()];
        row.extend(has_sets.then(|| or_missing(arm.set)));
        row.extend([or_missing(arm.round), arm.seed_count().to_string(), or_missing(cost(arm))]);
        rows.push(row);
    }
    let mut header = vec!["run"];
    header.extend(has_sets.then_some("set"));
    header.extend([comparison.puzzle.rounds.trim_end_matches('s'), "seeds", "cost"]);
    let caption = format!("Runs, and their cost in {}", comparison.puzzle.cost_unit);
    Table { caption, text_columns: header.len() - 3, header, rows, key: Vec::new() }
}

fn cost(arm: &Arm) -> Option<String> {
    let bound = if arm.is_cost_partial() { "at least " } else { "" };
    Some(format!("{bound}{}", amount(arm.cost()?.round())))
}

fn capitalised(name: &str) -> String {
    name[..1].to_uppercase() + &name[1..]
}

fn measure(arms: &[Arm], table: &MeasureTable) -> Table {
    let (measure, as_ratio) = (table.measure, table.shows_ratios());
    let mut header = vec!["run", "value", "95% interval", "over"];
    let over = table.problems.map(|count| format!(", over {}", counted(count as u64, "problems")));
    let (name, over) = (capitalised(measure.name), over.unwrap_or_default());
    let mut caption = format!("{name}{over}: {}", measure.meaning);
    if table.has_contrasts() {
        header.extend([if as_ratio { "ratio" } else { "change" }, "95% interval", "verdict"]);
        if arms.len() > 2 {
            caption.extend(["; against ", &called(&arms[table.baseline])]);
        }
    }
    let mut rows = Vec::new();
    for (index, arm) in arms.iter().enumerate() {
        let mut row = vec![arm.label.clone()];
        match table.summary(index) {
            None => row.push(MISSING.to_owned()),
            Some(Summary { estimate, basis, units, contrast }) => {
                row.extend([
                    wording::value(measure, estimate.value),
                    wording::interval(estimate, |end| wording::value(measure, end)),
                    counted(units as u64, &basis.to_string()),
                ]);
                if let Some(contrast) = contrast {
                    row.extend(wording::change(measure, contrast, as_ratio));
                    row.push(wording::verdict(contrast.verdict));
                }
            }
        }
        row.resize(header.len(), String::new());
        rows.push(row);
    }
    Table { caption, header, text_columns: 1, rows, key: Vec::new() }
}
