//! Boards, trees and evolutions as text. It has ANSI colours, but never depends on them.

use anstyle::{AnsiColor, Style};
use itertools::Itertools;

use crate::harness::console::table;
use crate::harness::numbers::{counted, grouped};
use crate::teams::optimisers::{Evolution, OperatorRecord, Search};
use crate::teams::tree::{Level, Reached};
use crate::teams::{Attack, Board, Piece, Score, Square, Team};

/// The board, each team's value, the attacking pairs, and the score.
pub(crate) fn scored(board: &Board) -> String {
    let mut sections = vec![diagram(board), teams(board)];
    let attacks = board.attacks();
    if !attacks.is_empty() {
        sections.push(table(&["attacker", "target", "mutual"], 3, attacks.iter().map(attack)));
    }
    sections.push(format!("{}, board value {}\n", score(board.score()), board.value()));
    sections.join("\n")
}

/// A row for each of several named boards.
pub(crate) fn scores(boards: &[(String, Board)]) -> String {
    let row = |(name, board): &(String, Board)| {
        let Score { attacks, weakest } = board.score();
        let (teams, value) = (board.teams().len().to_string(), board.value().to_string());
        vec![name.clone(), teams, attacks.to_string(), weakest.to_string(), value]
    };
    table(&["board", "teams", "attacks", "weakest", "board value"], 1, boards.iter().map(row))
}

/// The two objectives in words.
pub(crate) fn score(Score { attacks, weakest }: Score) -> String {
    format!("{}, weakest team {weakest}", counted(attacks as u64, "attacks"))
}

/// The board with its x and y along the top and the left. It can be read back as a board file.
fn diagram(board: &Board) -> String {
    let dim = Style::new().dimmed();
    let teams = Some(board.teams().len()).filter(|teams| teams != Board::TEAMS.end());
    let teams = teams.map(|teams| format!("teams: {teams}\n")).unwrap_or_default();
    let columns = (1..=board.size()).map(|x| format!("{x:>2}")).join(" ");
    let cell = |cell: &Option<Piece>| cell.map_or_else(|| format!("{dim}--{dim:#}"), coloured);
    let rows = board.rows().map(|row| row.iter().map(cell).join(" "));
    let rows = rows.zip(1..).map(|(row, y)| format!("{dim}{y:>2}{dim:#} {row}")).join("\n");
    format!("{teams}{dim}   {columns}{dim:#}\n{rows}\n")
}

fn coloured(piece: Piece) -> String {
    let colour = match piece.team {
        Team::Red => Some(AnsiColor::Red),
        Team::Green => Some(AnsiColor::Green),
        Team::Blue => Some(AnsiColor::BrightBlue),
        Team::Purple => Some(AnsiColor::Magenta),
        // White would vanish on a light terminal.
        Team::White => None,
    };
    let style = Style::new().bold().fg_color(colour.map(Into::into));
    format!("{style}{piece}{style:#}")
}

fn teams(board: &Board) -> String {
    let row = |&team: &Team| {
        let pieces = board.pieces().filter(|(_, piece)| piece.team == team).count();
        vec![team.to_string(), pieces.to_string(), board.team_value(team).to_string()]
    };
    table(&["team", "pieces", "value"], 1, board.teams().iter().map(row))
}

fn attack(attack: &Attack) -> Vec<String> {
    let name = |(square, Piece { team, kind }): (Square, Piece)| format!("{square} {team} {kind}");
    let mutual = if attack.mutual { "yes" } else { "no" };
    vec![name(attack.attacker), name(attack.target), mutual.into()]
}

/// The level's size, the best board for each objective, and its front.
pub(crate) fn level(level: &Level, root: &Board) -> String {
    let bold = Style::new().bold();
    let boards = counted(level.distinct as u64, "distinct boards");
    let mut sections =
        vec![format!("{bold}Level {}{bold:#}: {} nodes, {boards}\n", level.depth, nodes(level))];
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
    let (score, path) = (score(point.score), point.spelt_path());
    format!("{title}: {score}, after {path}\n{}", diagram(&point.board))
}

/// The number of nodes with commas between thousands; it fits in no machine integer.
fn nodes(level: &Level) -> String {
    let digits: Vec<char> = level.nodes.to_string().chars().collect();
    digits.rchunks(3).rev().map(String::from_iter).collect::<Vec<_>>().join(",")
}

/// A longer front is thinned to about this many rows; `front.csv` has them all.
const MOST_ROWS: usize = 40;

/// The operators' records, the front, and the best peaceful board.
pub(crate) fn results(search: &Search, evolution: &Evolution) -> String {
    let best = evolution.best_peaceful().map_or_else(
        || "No board without an attack has been found.\n".to_owned(),
        |board| {
            format!("Best board without an attack: {}\n{}", score(board.score()), diagram(board))
        },
    );
    let records = evolution.records(search);
    let operators = (!records.is_empty()).then(|| operators(records));
    operators.into_iter().chain([front(evolution), totals(search, evolution), best]).join("\n")
}

fn operators(records: Vec<(String, OperatorRecord)>) -> String {
    let row = |(name, OperatorRecord { uses, evaluations, improvements })| {
        vec![name, grouped(uses), grouped(evaluations), grouped(improvements)]
    };
    let header = ["operator", "uses", "evaluations", "improved the front"];
    table(&header, 1, records.into_iter().map(row))
}

fn front(evolution: &Evolution) -> String {
    let size = evolution.front().len();
    let stride = size.div_ceil(MOST_ROWS).max(1);
    let shown = evolution.front().enumerate().filter(|(at, _)| at % stride == 0 || at + 1 == size);
    let row = |(_, (score, board)): (_, (Score, &Board))| {
        vec![score.attacks.to_string(), score.weakest.to_string(), board.value().to_string()]
    };
    let table = table(&["attacks", "weakest", "board value"], 0, shown.map(row));
    if stride == 1 {
        table
    } else {
        format!("{table}(This table shows one point in {stride}; front.csv has them all.)\n")
    }
}

fn totals(search: &Search, evolution: &Evolution) -> String {
    let generation = evolution.latest(search);
    format!(
        "{} on the front, hypervolume {} up to ({} attacks, value 0)\n{}, {} of them incremental\n",
        counted(generation.front_size as u64, "points"),
        generation.hypervolume,
        search.reference_attacks(),
        counted(generation.evaluations, "evaluations"),
        grouped(generation.incremental),
    )
}
