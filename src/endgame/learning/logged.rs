//! Mates that were reported for training problems, and that the table must not fall behind.
//!
//! A problem may be mated when it is measured, with the model's help, while training's own search
//! finds a longer mate or none. The next epoch therefore ends by keeping any such mate that it has
//! not matched.

use crate::endgame::experience::{Entry, Role, Table};
use crate::endgame::rules::Key;
use crate::endgame::{Game, Position, Solution, Step};

#[derive(Debug, Clone)]
pub(crate) struct LoggedMate {
    /// The start, the position after each reply, and last the mate.
    pub line: Vec<Key>,
    /// What it cost to find.
    pub generated: u32,
}

impl LoggedMate {
    /// The mate of `solution`, unless `table` will always have one as short.
    pub(super) fn beyond(table: &Table, solution: &Solution) -> Option<Self> {
        let mate = Self { line: solution.line(), generated: solution.generated };
        let start = table.get(*mate.line.first()?);
        let is_kept = start.is_some_and(|start| start.role == Role::Start);
        (!is_kept || mate.improves(table)).then_some(mate)
    }

    pub(super) fn improves(&self, table: &Table) -> bool {
        let moves = self.line.len() - 1;
        table.get(self.line[0]).is_none_or(|start| moves < usize::from(start.mate_in))
    }

    /// Whether a stored line can be played in `game`, and mates.
    pub(super) fn is_sound(&self, game: &Game) -> bool {
        let start = self.line.first().and_then(|&key| Position::from_key(game.rules().size, key));
        let play = |step, &next: &Key| match step {
            Step::Continues(position) => game.step_to(position, next),
            _ => None,
        };
        let end =
            start.and_then(|start| self.line[1..].iter().try_fold(Step::Continues(start), play));
        end == Some(Step::Mate) && self.line.len() < usize::from(Entry::NO_MATE)
    }
}

/// What a mate shows about the positions on its `line`: no lower bound, only a mate of that length.
pub(super) fn entries_along(line: &[Key]) -> impl Iterator<Item = (Key, Entry)> {
    let entry = |(mate_in, pair): (u16, &[Key])| {
        (pair[0], Entry { mate_in, next: pair[1], ..Entry::UNKNOWN })
    };
    (1..Entry::NO_MATE).zip(line.windows(2).rev()).map(entry)
}
