//! Experience as files hold it. These types are a format; see `docs/formats.md`.

mod optional_field;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::features::Features;
use super::{AnyModel, Entry, Experience, Model, Role, Table, TrainedNetwork};
use crate::endgame::network::Network;
use crate::endgame::rules::StoredRules;
use crate::endgame::{Game, Position, Rules, Step};

#[derive(Serialize, Deserialize)]
struct StoredExperience {
    rules: StoredRules,
    /// By ascending key, so that equal experience gives equal bytes.
    table: Vec<StoredEntry>,
    model: Option<StoredModel>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    network: Option<StoredNetwork>,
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

#[derive(Serialize, Deserialize)]
struct StoredNetwork {
    samples: u64,
    weights: Vec<f32>,
}

impl StoredModel {
    /// A network leaves just its name here, and follows in a field of its own.
    fn is_network(&self) -> bool {
        self.features.starts_with("network-")
    }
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
        let named = |name: &str| StoredModel { features: name.to_owned(), ..Default::default() };
        let model = match &self.model {
            AnyModel::None => None,
            // On no features, so that it still needs training when it is read again.
            AnyModel::Outdated => Some(named("")),
            AnyModel::Correction(model) => Some(store_model(model)),
            AnyModel::Network(_) => Some(named(Network::NAME)),
        };
        let network = self.network().map(|TrainedNetwork { network, samples }| StoredNetwork {
            samples: *samples,
            weights: network.weights(),
        });
        StoredExperience { rules: self.rules.into(), table: table.collect(), model, network }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Experience {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = optional_field::deserialize(deserializer)?;
        let rules = Rules::try_from(stored.rules).map_err(de::Error::custom)?;
        let table = restore_table(rules, &stored.table)
            .ok_or_else(|| de::Error::custom("its table holds an impossible entry"))?;
        let model = match stored.model {
            None => Some(AnyModel::None),
            Some(model) => match model.features.as_str() {
                Features::NAME => restore_model(rules, &model).map(AnyModel::Correction),
                Network::NAME => stored.network.as_ref().and_then(restore_network),
                _ => Some(AnyModel::Outdated),
            },
        };
        let model =
            model.ok_or_else(|| de::Error::custom("its model holds an impossible weight"))?;
        Ok(Self { rules, table, model })
    }
}

fn store_model(model: &Model) -> StoredModel {
    let weights = (0..).zip(&model.weights).zip(&model.visits);
    let adjusted = weights.filter(|&(_, &visits)| visits > 0);
    StoredModel {
        heuristic: model.heuristic.clone(),
        features: Features::NAME.to_owned(),
        weights: adjusted.map(|((index, &value), &visits)| (index, value, visits)).collect(),
    }
}

fn restore_network(StoredNetwork { samples, weights }: &StoredNetwork) -> Option<AnyModel> {
    let network = Network::from_weights(weights)?;
    Some(AnyModel::Network(Box::new(TrainedNetwork { network, samples: *samples })))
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
    match game.step_to(Position::trusted(game.rules().size, entry.key), entry.next) {
        Some(Step::Continues(_)) => {
            table.get(entry.next).is_some_and(|rest| rest.mate_in < entry.mate_in)
        }
        step => step == Some(Step::Mate),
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
