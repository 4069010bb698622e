//! Experience as files hold it. These types are a format; see `docs/formats.md`.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::features::Features;
use super::{Entry, Experience, Model, Role, Table};
use crate::endgame::chess::{Key, Placement, Plight, Surroundings};
use crate::endgame::rules::StoredRules;
use crate::endgame::{Position, Rules, Size};

#[derive(Serialize, Deserialize)]
struct StoredExperience {
    rules: StoredRules,
    /// By ascending key, so that equal experience gives equal bytes.
    table: Vec<StoredEntry>,
    model: Option<StoredModel>,
}

#[derive(Serialize, Deserialize)]
struct StoredEntry {
    key: u32,
    mate_in: u16,
    next: u32,
    at_least: u8,
    role: u8,
}

#[derive(Serialize, Deserialize)]
struct StoredModel {
    heuristic: String,
    features: String,
    /// Index, value and visits of each weight that has been adjusted.
    weights: Vec<(u32, f32, u16)>,
}

const ROLES: [Role; 3] = [Role::Bystander, Role::Line, Role::Start];

impl Serialize for Experience {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let entries = self.table.sorted().into_iter();
        let table = entries.map(|(key, Entry { mate_in, next, at_least, role })| StoredEntry {
            key,
            mate_in,
            next,
            at_least,
            role: role as u8,
        });
        let model = self.model.as_ref().map(|model| {
            let weights = (0..).zip(&model.weights).zip(&model.visits);
            let adjusted = weights.filter(|&(_, &visits)| visits > 0);
            StoredModel {
                heuristic: model.heuristic.clone(),
                features: Features::NAME.to_owned(),
                weights: adjusted
                    .map(|((index, &value), &visits)| (index, value, visits))
                    .collect(),
            }
        });
        StoredExperience { rules: self.rules.into(), table: table.collect(), model }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Experience {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = StoredExperience::deserialize(deserializer)?;
        let rules = Rules::try_from(stored.rules).map_err(de::Error::custom)?;
        let table = restore_table(rules.size, &stored.table)
            .ok_or_else(|| de::Error::custom("its table holds an impossible entry"))?;
        let model_lost =
            stored.model.as_ref().is_some_and(|model| model.features != Features::NAME);
        let restore = |model| {
            restore_model(rules, &model)
                .ok_or_else(|| de::Error::custom("its model holds an impossible weight"))
        };
        let model = stored.model.filter(|_| !model_lost).map(restore).transpose()?;
        Ok(Self { rules, table, model, model_lost })
    }
}

fn restore_table(size: Size, stored: &[StoredEntry]) -> Option<Table> {
    let restore = |&StoredEntry { key, mate_in, next, at_least, role }| {
        Position::from_key(size, key)
            .filter(|_| at_least >= 1 && u16::from(at_least) <= mate_in)?;
        Some((key, Entry { mate_in, next, at_least, role: *ROLES.get(usize::from(role))? }))
    };
    let table: Table = stored.iter().map(restore).collect::<Option<_>>()?;
    let mut mates = stored.iter().filter(|entry| entry.mate_in != Entry::NO_MATE);
    mates.all(|entry| leads_on(size, &table, entry)).then_some(table)
}

/// Searches follow remembered lines unchecked, so each must get shorter and end in a mate.
fn leads_on(size: Size, table: &Table, entry: &StoredEntry) -> bool {
    match table.get(entry.next) {
        Some(rest) => rest.mate_in < entry.mate_in,
        None => is_mating_move(Position::trusted(size, entry.key), entry.next),
    }
}

fn is_mating_move(position: Position, next: Key) -> bool {
    let mates = |after: Placement| Surroundings::of(after).plight(position.size()) == Plight::Mated;
    let mut placements = position.moves().map(|white| position.placement().after(white));
    placements.any(|after| after.key() == next && mates(after))
}

fn restore_model(rules: Rules, stored: &StoredModel) -> Option<Model> {
    let mut model = Model::new(rules, &stored.heuristic);
    for &(index, value, visits) in &stored.weights {
        *model.weights.get_mut(index as usize).filter(|_| value.is_finite())? = value;
        model.visits[index as usize] = visits;
    }
    Some(model)
}
