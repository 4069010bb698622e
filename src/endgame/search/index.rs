//! From a position's key to its node: a hash table made for millions of short searches.
//!
//! Unlike a `HashMap` it is emptied in constant time, and a look-up does not branch on whether the
//! key is new, which no processor can predict. `benches/endgame/index.rs` times it beside `FxHashMap`.

use std::hint::select_unpredictable;

use super::{Key, NodeId};

const FIRST_SLOTS: usize = 1 << 11;
/// Sparse enough that nearly every look-up ends at its first slot.
const SLOTS_PER_KEY: usize = 4;
const GOLDEN_RATIO: u32 = 0x9e37_79b1;

#[derive(Debug, Clone, Copy, Default)]
struct Slot {
    key: Key,
    /// The node's id, counted on from those of all earlier searches.
    serial: u32,
}

impl Slot {
    /// One test and not two, each of which alone would be unpredictable.
    #[inline]
    fn holds_other(self, key: Key, stale: u32) -> bool {
        (self.key ^ key).min(self.serial.saturating_sub(stale)) != 0
    }
}

/// Open addressing with linear probing. Keys get the ids 0, 1, 2… in the order of their arrival.
#[derive(Debug, Default)]
pub(super) struct Index {
    /// The first `used` are the table; a power of two.
    slots: Vec<Slot>,
    used: usize,
    /// A slot is empty unless its serial is above this.
    stale: u32,
    len: u32,
}

impl Index {
    pub(super) fn clear(&mut self) {
        self.stale += std::mem::take(&mut self.len);
        self.used = 0;
        if self.stale > u32::MAX / 2 {
            *self = Self::default();
        }
    }

    /// Makes room for `more` keys. `present` are those that it holds, by their ids.
    #[inline]
    pub(super) fn reserve(&mut self, more: usize, present: impl Iterator<Item = Key>) {
        let needed = (self.len as usize + more) * SLOTS_PER_KEY;
        if needed > self.used {
            self.clear();
            self.used = (2 * needed).next_power_of_two().max(FIRST_SLOTS);
            self.slots.resize(self.used.max(self.slots.len()), Slot::default());
            for key in present {
                self.look_up(&mut [key], &mut [NodeId::START]);
            }
        }
    }

    /// Fills in the `ids` of `keys`, for which there must be room, and returns the new keys.
    #[inline]
    pub(super) fn look_up<'k>(&mut self, keys: &'k mut [Key], ids: &mut [NodeId]) -> &'k [Key] {
        let (slots, stale) = (&mut self.slots[..self.used], self.stale);
        let Some(mask) = slots.len().checked_sub(1) else { return &[] };
        let last_serial = stale + self.len;
        let mut new = 0;
        for (at, id) in (0..keys.len()).zip(ids) {
            let key = keys[at];
            let mut place = ((u64::from(key.wrapping_mul(GOLDEN_RATIO)) * slots.len() as u64) >> 32)
                as usize
                & mask;
            while slots[place].holds_other(key, stale) {
                place = (place + 1) & mask;
            }
            // Writing always, and keeping only sometimes, saves the branch.
            keys[new] = key;
            let is_new = slots[place].serial <= stale;
            new += usize::from(is_new);
            let serial =
                select_unpredictable(is_new, last_serial + new as u32, slots[place].serial);
            slots[place] = Slot { key, serial };
            *id = NodeId(serial - stale - 1);
        }
        self.len += new as u32;
        &keys[..new]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(32))]

        #[test]
        fn ids_are_places_in_the_order_of_arrival(
            searches in prop::collection::vec(prop::collection::vec(0..2000_u32, 0..1500), 1..4),
            stale in prop::sample::select(vec![0, u32::MAX / 2 - 100]),
        ) {
            let mut index = Index { stale, ..Index::default() };
            for keys in searches {
                let mut present = Vec::new();
                for key in keys {
                    index.reserve(1, present.iter().copied());
                    let known = present.iter().position(|&other| other == key);
                    let mut id = [NodeId::START];
                    prop_assert_eq!(index.look_up(&mut [key], &mut id).is_empty(), known.is_some());
                    prop_assert_eq!(id[0].index(), known.unwrap_or(present.len()));
                    present.extend(known.is_none().then_some(key));
                }
                index.clear();
            }
        }
    }
}
