//! A game on 8×8 in Portable Game Notation.

use std::fmt;

use maud::PreEscaped;

use super::text::result;
use crate::endgame::Solution;
use crate::endgame::formats::notation::in_quotes;
use crate::endgame::runs::Attempt;
use crate::input::printable;

/// The standard's export format keeps lines of moves under 80 characters.
const LONGEST_LINE: usize = 79;

/// What every game of ours holds.
const SIGNATURE: &str = "\n[White \"rooklab";

/// The tags, the moves, and how the search ended as a comment. An unsolved problem has no moves.
/// The second field is a sentence on the experience, for a tag of its own.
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

        let mut words = moves(solution);
        words.extend(format!("{{{}}} {score}", result(self.0)).split(' ').map(str::to_owned));
        writeln!(f, "\n{}\n", lines(words).join("\n"))
    }
}

/// Whether `text` starts with a game of ours.
pub(super) fn begins(text: &str) -> bool {
    let is_ours = |white: &str| white.starts_with(SIGNATURE.trim_start());
    text.starts_with("[Event ") && text.lines().nth(4).is_some_and(is_ours)
}

/// The game for `check` to read in a picture or a page, on any board. It holds no user's text,
/// and so needs no escaping.
pub(super) fn record(Attempt { problem, solution, .. }: &Attempt) -> PreEscaped<String> {
    let (fen, moves) = (problem.position.fen(), moves(solution).join(" "));
    PreEscaped(format!("{SIGNATURE}\"]\n[FEN \"{fen}\"]\n{moves} {}\n", score(solution)))
}

fn score(solution: &Solution) -> &'static str {
    if solution.moves().is_some() { "1-0" } else { "*" }
}

fn moves(solution: &Solution) -> Vec<String> {
    let mut words = Vec::new();
    for (number, turn) in (1..).zip(&solution.turns) {
        words.push(format!("{number}. {}", turn.notation()));
        words.extend(turn.reply_notation());
    }
    words
}

fn lines(words: Vec<String>) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < LONGEST_LINE => line.extend([" ", &word]),
            _ => lines.push(word),
        }
    }
    lines
}
