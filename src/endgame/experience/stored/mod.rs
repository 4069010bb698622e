//! Experience as files hold it. These types are a format; see `docs/formats.md`.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::features::Features;
use super::{Entry, Experience, Model, Role, Table};
use crate::endgame::chess::Placement;
use crate::endgame::rules::StoredRules;
use crate::endgame::{Game, Position, Rules, Step};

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

#[derive(Default, Serialize, Deserialize)]
struct StoredModel {
    heuristic: String,
    features: String,
    /// Index, value and visits of each weight that has been adjusted.
    weights: Vec<(u32, f32, u16)>,
}

const ROLES: [Role; 3] = [Role::Evictable, Role::Line, Role::Start];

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
        // An empty model on no features, so that it still needs training when it is read again.
        let model = model.or_else(|| self.model_lost.then(StoredModel::default));
        StoredExperience { rules: self.rules.into(), table: table.collect(), model }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Experience {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = StoredExperience::deserialize(deserializer)?;
        let rules = Rules::try_from(stored.rules).map_err(de::Error::custom)?;
        let table = restore_table(rules, &stored.table)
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

fn restore_table(rules: Rules, stored: &[StoredEntry]) -> Option<Table> {
    let restore = |&StoredEntry { key, mate_in, next, at_least, role }| {
        Position::from_key(rules.size, key)
            .filter(|_| at_least >= 1 && u16::from(at_least) <= mate_in)?;
        Some((key, Entry { mate_in, next, at_least, role: *ROLES.get(usize::from(role))? }))
    };
    let table: Table = stored.iter().map(restore).collect::<Option<_>>()?;
    let mut mates = stored.iter().filter(|entry| entry.mate_in != Entry::NO_MATE).peekable();
    if mates.peek().is_none() {
        return Some(table);
    }
    let game = Game::new(rules).ok()?;
    mates.all(|entry| leads_on(&game, &table, entry)).then_some(table)
}

/// Searches follow remembered lines unchecked. Each move must therefore be legal and get the reply
/// that the table expects, and each line must get shorter and end in a mate.
fn leads_on(game: &Game, table: &Table, entry: &StoredEntry) -> bool {
    let position = Position::trusted(game.rules().size, entry.key);
    let white = position.placement().move_to(Placement::from_key(entry.next));
    match game.play(position, white) {
        Some(Step::Mate) => position.placement().after(white).key() == entry.next,
        Some(Step::Continues(next)) if next.key() == entry.next => {
            table.get(entry.next).is_some_and(|rest| rest.mate_in < entry.mate_in)
        }
        _ => false,
    }
}

fn restore_model(rules: Rules, stored: &StoredModel) -> Option<Model> {
    let mut model = Model::new(rules, &stored.heuristic);
    for &(index, value, visits) in &stored.weights {
        *model.weights.get_mut(index as usize).filter(|_| value.is_finite())? = value;
        model.visits[index as usize] = visits;
    }
    Some(model)
}

#[cfg(test)]
mod tests;
