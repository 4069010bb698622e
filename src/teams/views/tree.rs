//! A level of the tree as text.

use anstyle::Style;

use super::board::{diagram, score};
use crate::harness::console::table::table;
use crate::harness::numbers::counted;
use crate::teams::{Board, Level, Reached};

/// The level's size, the best board for each objective, and its front.
pub(crate) fn level(level: &Level, root: &Board) -> String {
    let bold = Style::new().bold();
    let boards = counted(level.distinct as u64, "distinct boards");
    let mut sections =
        vec![format!("{bold}Level {}{bold:#}: {} nodes, {boards}\n", level.depth, grouped(level))];
    if level.depth == 2 && !root.is_empty() {
        sections[0] += &shortfall(root);
    }
    match &level.front[..] {
        [only] => sections.push(best("Best in both", only)),
        [fewest, .., strongest] => sections
            .extend([best("Fewest attacks", fewest), best("Strongest weakest team", strongest)]),
        [] => {}
    }
    let row = |point: &Reached| {
        vec![point.spelt_path(), point.score.attacks.to_string(), point.score.weakest.to_string()]
    };
    sections.push(table(&["Pareto front", "attacks", "weakest"], 1, level.front.iter().map(row)));
    sections.join("\n")
}

/// Why level 2 is smaller than the square of level 1.
fn shortfall(root: &Board) -> String {
    let pieces = root.pieces().count();
    let children = 2 * (root.size() - 1) + pieces;
    let fewer = children - 1;
    format!(
        "That is {children}² − {pieces}: after a deletion there is one piece fewer to delete, so {fewer} children, not {children}.\n"
    )
}

fn best(title: &str, point: &Reached) -> String {
    format!(
        "{title}: {}, after {}\n{}",
        score(point.score),
        point.spelt_path(),
        diagram(&point.board)
    )
}

/// The number of nodes with commas between thousands; it fits in no machine integer.
fn grouped(level: &Level) -> String {
    let digits: Vec<char> = level.nodes.to_string().chars().collect();
    digits.rchunks(3).rev().map(String::from_iter).collect::<Vec<_>>().join(",")
}
