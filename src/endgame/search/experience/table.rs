//! What searches have found out about the positions that they met.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::endgame::rules::Key;

/// Why a position is in the table. Trained problems and their lines are never dropped.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Evictable,
    /// On the remembered line of a trained problem.
    Line,
    /// The start of a trained problem.
    Start,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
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

impl Table {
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
