//! One board as text.

use anstyle::{AnsiColor, Style};

use crate::harness::console::table::table;
use crate::harness::numbers::counted;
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
        let teams = board.teams().len().to_string();
        vec![
            name.clone(),
            teams,
            attacks.to_string(),
            weakest.to_string(),
            board.value().to_string(),
        ]
    };
    table(&["board", "teams", "attacks", "weakest", "board value"], 1, boards.iter().map(row))
}

/// The two objectives in words.
pub(crate) fn score(Score { attacks, weakest }: Score) -> String {
    format!("{}, weakest team {weakest}", counted(attacks as u64, "attacks"))
}

/// The board with its x and y along the top and the left. It can be read back as a board file.
pub(crate) fn diagram(board: &Board) -> String {
    let dim = Style::new().dimmed();
    let columns: Vec<_> = (1..=board.size()).map(|x| format!("{x:>2}")).collect();
    let teams = Some(board.teams().len()).filter(|teams| teams != Board::TEAMS.end());
    let mut lines: Vec<_> = teams.map(|teams| format!("teams: {teams}\n")).into_iter().collect();
    lines.push(format!("{dim}   {}{dim:#}\n", columns.join(" ")));
    for (row, y) in board.rows().zip(1..) {
        let cell = |cell: &Option<Piece>| cell.map_or_else(|| format!("{dim}--{dim:#}"), coloured);
        lines.push(format!(
            "{dim}{y:>2}{dim:#} {}\n",
            row.iter().map(cell).collect::<Vec<_>>().join(" ")
        ));
    }
    lines.concat()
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
    vec![
        name(attack.attacker),
        name(attack.target),
        if attack.mutual { "yes" } else { "no" }.into(),
    ]
}
