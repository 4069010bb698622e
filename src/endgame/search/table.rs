//! What searches have found out about the positions that they met.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::endgame::rules::{Game, Key, Position, Rules, Step};

/// Why a position is in the table. Trained problems and their lines are never dropped.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::FromRepr
)]
#[serde(into = "u8", try_from = "u8")]
#[repr(u8)]
pub(crate) enum Role {
    Evictable,
    /// On the remembered line of a trained problem.
    Line,
    /// The start of a trained problem.
    Start,
}

impl From<Role> for u8 {
    fn from(role: Role) -> Self {
        role as Self
    }
}

impl TryFrom<u8> for Role {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Self, Self::Error> {
        Self::from_repr(number).ok_or("its table holds an impossible entry")
    }
}

/// This is a format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Entry {
    /// The shortest mate known, or [`Self::NO_MATE`].
    pub mate_in: u16,
    /// Where its first move leads: a position with a shorter mate in the table, or the mate itself.
    pub next: Key,
    /// Every shorter line has been tried, and none mates.
    pub at_least: u8,
    pub role: Role,
}

impl Entry {
    pub(crate) const NO_MATE: u16 = u16::MAX;
    pub(crate) const UNKNOWN: Self =
        Self { mate_in: Self::NO_MATE, next: 0, at_least: 1, role: Role::Evictable };
    /// Marks a trained problem, and says nothing else.
    pub(crate) const START: Self = Self { role: Role::Start, ..Self::UNKNOWN };

    /// What a mate shows about the positions on its `line`: no lower bound, only a mate of that length.
    pub(crate) fn along(line: &[Key]) -> impl Iterator<Item = (Key, Self)> {
        let entry = |(mate_in, pair): (u16, &[Key])| {
            (pair[0], Self { mate_in, next: pair[1], ..Self::UNKNOWN })
        };
        (1..Self::NO_MATE).zip(line.windows(2).rev()).map(entry)
    }

    pub(crate) const fn has_mate(self) -> bool {
        self.mate_in != Self::NO_MATE
    }

    pub(crate) fn is_proved(self) -> bool {
        u16::from(self.at_least) == self.mate_in
    }

    /// Whether the mate is proved shortest, or training has spent its effort on shortening it.
    pub(crate) fn is_settled(self) -> bool {
        self.is_proved() || (self.has_mate() && self.role != Role::Evictable)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Table {
    entries: FxHashMap<Key, Entry>,
    /// The entries that are not evictable.
    trained: usize,
}

impl FromIterator<(Key, Entry)> for Table {
    fn from_iter<I: IntoIterator<Item = (Key, Entry)>>(entries: I) -> Self {
        let mut table = Self { entries: entries.into_iter().collect(), trained: 0 };
        table.count_trained();
        table
    }
}

/// By ascending key, so that equal tables give equal bytes.
impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.sorted().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Table {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(Self::from_iter)
    }
}

impl Table {
    /// Whether a stored table, and the `lines` that wait to join it, can be true under `rules`.
    /// Searches follow remembered lines unchecked.
    pub(crate) fn is_sound<'a>(
        &self,
        rules: Rules,
        mut lines: impl Iterator<Item = &'a [Key]>,
    ) -> bool {
        let Ok(game) = Game::new(rules) else { return false };
        lines.all(|line| is_mating_line(&game, line))
            && self.entries.iter().all(|(&key, &entry)| self.can_hold(&game, key, entry))
    }

    /// Its move must be legal and get the reply that it expects, and its line must get shorter.
    fn can_hold(&self, game: &Game, key: Key, entry: Entry) -> bool {
        let Some(position) = Position::from_key(game.rules().size, key) else { return false };
        let leads_on = || match game.step_to(position, entry.next) {
            Some(Step::Continues(_)) => {
                self.get(entry.next).is_some_and(|rest| rest.mate_in < entry.mate_in)
            }
            step => step == Some(Step::Mate),
        };
        (1..=entry.mate_in).contains(&entry.at_least.into()) && (!entry.has_mate() || leads_on())
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub(crate) fn get(&self, key: Key) -> Option<Entry> {
        self.entries.get(&key).copied()
    }

    /// All entries, by ascending key.
    pub(crate) fn sorted(&self) -> Vec<(Key, Entry)> {
        let mut entries: Vec<_> = self.entries.iter().map(|(&key, &entry)| (key, entry)).collect();
        entries.sort_unstable_by_key(|&(key, _)| key);
        entries
    }

    /// The positions after `key` on its remembered line, and last the mate.
    pub(crate) fn line_after(&self, key: Key) -> impl Iterator<Item = Key> {
        // Black is in check in a mate, so the table has no entry for it and the line ends.
        let next =
            |&key: &Key| self.get(key).filter(|entry| entry.has_mate()).map(|entry| entry.next);
        std::iter::successors(Some(key), next).skip(1)
    }

    pub(crate) fn learn_all(&mut self, found: impl Iterator<Item = (Key, Entry)>) {
        found.for_each(|(key, entry)| self.learn(key, entry));
    }

    /// Keeps whatever in `found` is better than what was known.
    fn learn(&mut self, key: Key, found: Entry) {
        let entry = self.entries.entry(key).or_insert(Entry::UNKNOWN);
        if found.mate_in < entry.mate_in {
            (entry.mate_in, entry.next) = (found.mate_in, found.next);
        }
        entry.at_least = entry.at_least.max(found.at_least);
        self.trained += usize::from(entry.role == Role::Evictable && found.role != Role::Evictable);
        entry.role = entry.role.max(found.role);
    }

    /// Brings lengths and roles up to date, after lines have changed course part of the way along.
    pub(crate) fn consolidate(&mut self) {
        let mut mates = Vec::new();
        let mut starts = Vec::new();
        for (&key, entry) in &mut self.entries {
            match entry.role {
                Role::Start => starts.push(key),
                Role::Line | Role::Evictable => entry.role = Role::Evictable,
            }
            if entry.has_mate() && !entry.is_proved() {
                mates.push((entry.mate_in, key, entry.next));
            }
        }
        // Shortest first, so that the rest of each line is up to date already.
        mates.sort_unstable_by_key(|&(mate_in, ..)| mate_in);
        for (_, key, next) in mates {
            let mate_in = self.get(next).map_or(1, |rest| rest.mate_in + 1);
            self.learn(key, Entry { mate_in, next, ..Entry::UNKNOWN });
        }
        for start in starts {
            let mut key = start;
            while let Some(entry) = self.entries.get_mut(&key).filter(|entry| entry.has_mate()) {
                entry.role = entry.role.max(Role::Line);
                key = entry.next;
            }
        }
        self.count_trained();
    }

    fn count_trained(&mut self) {
        self.trained = self.entries.values().filter(|entry| entry.role != Role::Evictable).count();
    }

    /// When over `limit`, evicts entries until a quarter of it is free.
    ///
    /// Bare lower bounds go first, the weakest first, and then mates, the longest first. A position
    /// thus always goes before the rest of its line, and no remembered line is ever broken.
    pub(crate) fn keep_within(&mut self, limit: usize) {
        // Without room beyond the trained lines, every batch would pay for a pass over the table.
        if self.len() <= limit.max(self.trained + self.trained / 3) {
            return;
        }
        self.consolidate();
        let worth = |key: Key, entry: &Entry| {
            // Scrambled, so that ties do not empty one corner of the board.
            (Reverse(entry.mate_in), entry.at_least, key.wrapping_mul(0x9e37_79b1))
        };
        let evictable = self.entries.iter().filter(|(_, entry)| entry.role == Role::Evictable);
        let mut ranked: Vec<_> = evictable.map(|(&key, entry)| worth(key, entry)).collect();
        let surplus = (self.len() - (limit - limit / 4)).min(ranked.len());
        let Some(last) = surplus.checked_sub(1) else { return };
        let threshold = *ranked.select_nth_unstable(last).1;
        self.entries
            .retain(|&key, entry| entry.role != Role::Evictable || worth(key, entry) > threshold);
    }
}

fn is_mating_line(game: &Game, line: &[Key]) -> bool {
    let start = line.first().and_then(|&key| Position::from_key(game.rules().size, key));
    let play = |step: Step, &next: &Key| game.step_to(step.next()?, next);
    let end = start.and_then(|start| line[1..].iter().try_fold(Step::Continues(start), play));
    end == Some(Step::Mate) && line.len() < usize::from(Entry::NO_MATE)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::endgame::rules::Placement;
    use crate::endgame::{Defender, Move, Piece, Square};

    fn entry(position: Position, mate_in: u16, next: Placement) -> (Key, Entry) {
        (position.key(), Entry { mate_in, next: next.key(), ..Entry::UNKNOWN })
    }

    #[test]
    fn a_remembered_move_must_be_legal_and_get_the_defenders_reply() {
        let at = |x, y| Square::new(x, y).unwrap();
        for defender in [Defender::Scripted, Defender::Perfect] {
            let rules = Rules::default().with_defender(defender);
            let game = Game::new(rules).unwrap();
            let mate_in_one = Position::new(rules.size, at(2, 3), at(3, 7), at(1, 1)).unwrap();
            let mate = mate_in_one.placement().after(Move { piece: Piece::Rook, to: at(3, 1) });
            let last = entry(mate_in_one, 1, mate);

            // Of all claims that some position leads to the mate in one, just the true ones are sound.
            let near = |position: &Position| {
                position.black_king().distance(at(1, 1)) <= 2
                    && [at(2, 3), at(3, 3), at(4, 3)].contains(&position.white_king())
                    && [at(3, 7), at(7, 7), at(7, 6)].contains(&position.rook())
            };
            let mut true_claims = 0;
            for position in Position::all(rules.size).filter(near).filter(|&p| p != mate_in_one) {
                let is_true =
                    game.successors(position).any(|(_, step)| step == Step::Continues(mate_in_one));
                let table = [last, entry(position, 2, mate_in_one.placement())];
                assert_eq!(
                    Table::from_iter(table).is_sound(rules, [].into_iter()),
                    is_true,
                    "{position}"
                );
                true_claims += u32::from(is_true);
            }
            assert!(true_claims > 0);
        }
    }
}
