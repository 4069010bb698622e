//! A game in writing: as diagrams in the format of problem files, or as PGN.

use std::fmt;

use maud::PreEscaped;

use crate::endgame::formats::notation::in_quotes;
use crate::endgame::rules::{Rules, Square};
use crate::endgame::runs::Attempt;
use crate::endgame::search::{Outcome, Solution, Strategy, Turn};
use crate::harness::numbers::counted;
use crate::input::printable;

/// Each position with White to move and the move played from it, and then the result.
pub(crate) struct GameText<'a>(pub &'a Attempt);

impl fmt::Display for GameText<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Attempt { problem, rules, solution, .. } = self.0;
        let name = printable(&problem.name);
        writeln!(f, "{name}")?;
        if solution.turns.is_empty() {
            writeln!(f, "{}", problem.position.diagram())?;
        }
        for (number, turn) in (1..).zip(&solution.turns) {
            writeln!(f, "{}{number}. {}\n", turn.position.diagram(), moves(*rules, turn))?;
        }
        writeln!(f, "{name}: {}\n", result(self.0))
    }
}

/// Whether `text` starts with such a game. Only the line below its diagram tells it from a problem.
pub(super) fn begins(text: &str) -> bool {
    let is_row =
        |line: &&str| line.split_whitespace().all(|cell| ["--", "WK", "WR", "BK"].contains(&cell));
    let mut lines = text.lines();
    let (Some(name), Some(below)) = (lines.next(), lines.find(|line| !is_row(line))) else {
        return false;
    };
    let is_result =
        |result: &str| result.starts_with(": unsolved") || result.starts_with(": error");
    (below.starts_with("1. ") && below.contains(") -> ("))
        || below.strip_prefix(name).is_some_and(is_result)
}

fn moves(rules: Rules, turn: &Turn) -> String {
    let step = |from: Square, to: Square| {
        let [(x, y), (to_x, to_y)] = [from, to].map(|square| rules.pair(square));
        format!("({x},{y}) -> ({to_x},{to_y})")
    };
    let white = step(turn.position.square_of(turn.white.piece), turn.white.to);
    match turn.reply.zip(turn.reply_notation()) {
        Some((to, reply)) => {
            format!(
                "{} {white}, Black: {reply} {}",
                turn.notation(),
                step(turn.position.black_king(), to)
            )
        }
        None => format!("{} {white}", turn.notation()),
    }
}

/// Who played, which a game's length means little without.
pub(crate) fn players(attempt: &Attempt) -> String {
    format!("{} against the {} defender", printable(&attempt.player), attempt.rules.defender)
}

/// How a search ended, and why if it found no mate.
pub(crate) fn result(attempt: &Attempt) -> String {
    let generated = counted(attempt.solution.generated, "positions");
    let moves = attempt.solution.turns.len() as u32;
    match attempt.solution.outcome {
        Outcome::Mate if attempt.generated().is_none() => {
            let moves = counted(moves, "white moves");
            format!("mate in {moves} (the shortest), from the tablebase with no search")
        }
        _ if attempt.generated().is_none() => "unsolved: the tablebase knows of no mate".to_owned(),
        Outcome::Mate => {
            let yardstick = match attempt.optimal_moves {
                Some(optimal) if optimal == moves => " (the shortest)".to_owned(),
                Some(optimal) => format!(" (the shortest is {optimal})"),
                None => String::new(),
            };
            format!("mate in {}{yardstick}, {generated} generated", counted(moves, "white moves"))
        }
        Outcome::Budget => {
            format!(
                "unsolved: the budget of {generated} ran out; try a larger --budget, or more training"
            )
        }
        Outcome::Exhausted if attempt.player.parse::<Strategy>().is_err() => {
            format!("unsolved: it gave up after {generated}")
        }
        Outcome::Exhausted => {
            format!(
                "unsolved: no position was left to expand after {generated}; \
                 beam search may need a larger --beam-width"
            )
        }
        Outcome::Timeout => format!("unsolved: its time ran out after {generated}"),
        Outcome::Error => {
            let cause = printable(attempt.solution.error.as_deref().unwrap_or_default());
            format!("error after {generated}: {cause}")
        }
    }
}

/// The standard's export format keeps lines of moves under 80 characters.
const LONGEST_LINE: usize = 79;

/// What every game of ours holds.
const SIGNATURE: &str = "\n[White \"rooklab";

/// A game on 8×8 in Portable Game Notation: the tags, the moves, and how the search ended as a
/// comment. An unsolved problem has no moves. The second field is a sentence on the experience,
/// for a tag of its own.
pub(super) struct GamePgn<'a>(pub &'a Attempt, pub Option<&'a str>);

impl fmt::Display for GamePgn<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Attempt { problem, rules, player, solution, .. } = self.0;
        let score = score(solution);
        let tags = [
            ("Event", &*printable(&problem.name)),
            ("Site", "?"),
            ("Date", "????.??.??"),
            ("Round", "-"),
            ("White", &format!("rooklab, {}", printable(player))),
            ("Black", &format!("{} defender", rules.defender)),
            ("Result", score),
            ("SetUp", "1"),
            ("FEN", &problem.position.fen()),
        ];
        for (tag, value) in tags.into_iter().chain(self.1.map(|words| ("Experience", words))) {
            writeln!(f, "[{tag} {}]", in_quotes(value))?;
        }

        let mut words = movetext(solution);
        words.extend(format!("{{{}}} {score}", result(self.0)).split(' ').map(str::to_owned));
        writeln!(f, "\n{}\n", wrapped(words).join("\n"))
    }
}

/// Whether `text` starts with a game of ours.
pub(super) fn begins_pgn(text: &str) -> bool {
    let is_ours = |white: &str| white.starts_with(SIGNATURE.trim_start());
    text.starts_with("[Event ") && text.lines().nth(4).is_some_and(is_ours)
}

/// The game for `check` to read in a picture or a page, on any board. It holds no user's text,
/// and so needs no escaping.
pub(super) fn pgn_record(Attempt { problem, solution, .. }: &Attempt) -> PreEscaped<String> {
    let (fen, moves) = (problem.position.fen(), movetext(solution).join(" "));
    PreEscaped(format!("{SIGNATURE}\"]\n[FEN \"{fen}\"]\n{moves} {}\n", score(solution)))
}

fn score(solution: &Solution) -> &'static str {
    if solution.moves().is_some() { "1-0" } else { "*" }
}

fn movetext(solution: &Solution) -> Vec<String> {
    let mut words = Vec::new();
    for (number, turn) in (1..).zip(&solution.turns) {
        words.push(format!("{number}. {}", turn.notation()));
        words.extend(turn.reply_notation());
    }
    words
}

fn wrapped(words: Vec<String>) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < LONGEST_LINE => line.extend([" ", &word]),
            _ => lines.push(word),
        }
    }
    lines
}
