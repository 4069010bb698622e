//! The lines above a board: its title, and its number of teams.

use itertools::Itertools;

use super::content;
use crate::input::{Line, quoted, suggestion};
use crate::teams::{Board, Error};

const NUMBERS: [&str; 4] = ["two", "three", "four", "five"];

/// The number in a line that is, or is meant to be, `teams: 3` or `3 teams`.
pub(super) fn declaration(line: &str) -> Option<Result<usize, String>> {
    let teams = match words(line).take(3).collect_vec()[..] {
        [_, _] if !line.contains(['-', '.', ',']) => mention(line),
        _ => None,
    };
    let (key, _) = line
        .split_once([':', '='])
        .or_else(|| {
            line.split_once(char::is_whitespace)
                .filter(|(_, rest)| rest.trim().parse::<u64>().is_ok())
        })
        .unwrap_or_default();
    let key = key.trim();
    match teams {
        Some(teams) if Board::TEAMS.contains(&teams) => Some(Ok(teams)),
        Some(teams) => Some(Err(Error::Teams(teams).to_string())),
        None if key.len() <= "teams".len() + 1 && suggestion(key, ["teams"]).is_some() => {
            Some(Err(not_understood(line)))
        }
        None => None,
    }
}

/// The number of teams that a line speaks of, as in `Best board for three teams`.
pub(super) fn mention(line: &str) -> Option<usize> {
    let number = |word: &str| {
        let spelt = (2..).zip(NUMBERS).find(|(_, name)| word.eq_ignore_ascii_case(name));
        spelt.map(|(number, _)| number).or_else(|| word.parse().ok())
    };
    let is_teams = |word: &str| word.eq_ignore_ascii_case("teams");
    // Punctuation may follow the word, but parts it from a number before it: `Homework 2, teams`.
    let spaced = line.split_whitespace().map(|word| word.trim_start_matches('('));
    let before = spaced.clone().tuple_windows().find_map(|(first, second)| {
        number(first).filter(|_| words(second).next().is_some_and(is_teams))
    });
    let after = || {
        words(line)
            .tuple_windows()
            .find_map(|(first, second)| number(second).filter(|_| is_teams(first)))
    };
    before
        .or_else(after)
        .or_else(|| spaced.clone().find_map(|word| number(word.strip_suffix("-team")?)))
}

pub(super) fn not_understood(line: &str) -> String {
    let remedy = "write a line such as 'teams: 3', or start a comment with #";
    format!("{} is not understood; {remedy}", quoted(line))
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// A damaged first row that passes for a title is still noticed: the board is then not square.
/// A label before a board on one line does not make that line a title.
pub(super) fn is_title(line: Line<'_>) -> bool {
    let is_cell = |word: &str| content(word).is_ok();
    let is_row = |text| {
        let words = Line { text, ..line }.words();
        words.clone().nth(1).is_some() && words.clone().all(is_cell)
    };
    let words = line.words().flat_map(|word| word.split('/'));
    2 * words.clone().filter(|word| is_cell(word)).count() < words.count()
        && !line.text.split('/').any(is_row)
}
