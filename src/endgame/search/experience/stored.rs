//! Experience as files hold it. These types are a format; see `docs/storage.md`.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::model::Features;
use super::{AnyModel, Entry, Experience, Model, Role, Table, TrainedNetwork};
use crate::endgame::rules::StoredRules;
use crate::endgame::search::network::Network;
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
        let fields = &["rules", "table", "model", "network"];
        let stored = deserializer.deserialize_struct("StoredExperience", fields, Fields)?;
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

/// Lets [`StoredExperience`] end with a network, and leaves the bytes of one without as they were.
///
/// Formats such as bincode mark neither a field nor the end of a struct, so the reader must know
/// beforehand whether there is a fourth field. The third tells it: see [`StoredModel::is_network`].
struct Fields;

impl<'de> Visitor<'de> for Fields {
    type Value = StoredExperience;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the experience of an endgame")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Self::Value, A::Error> {
        StoredExperience::deserialize(MapAccessDeserializer::new(fields))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        let missing = de::Error::missing_field;
        let rules = fields.next_element()?.ok_or_else(|| missing("rules"))?;
        let table = fields.next_element()?.ok_or_else(|| missing("table"))?;
        let model: Option<StoredModel> = fields.next_element()?.ok_or_else(|| missing("model"))?;
        let has_network = model.as_ref().is_some_and(StoredModel::is_network);
        let network = if has_network { fields.next_element()?.flatten() } else { None };
        Ok(StoredExperience { rules, table, model, network })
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
mod tests {
    use serde_json::{Value, json};

    use crate::endgame::rules::Placement;
    use crate::endgame::{
        BoxHeuristic, Defender, Experience, Game, Move, Piece, Position, Rules, Square, Step,
    };

    fn read(rules: Rules, table: &[Value], model: &Value) -> serde_json::Result<Experience> {
        let rules = serde_json::to_value(Experience::new(rules)).unwrap()["rules"].take();
        serde_json::from_value(json!({ "rules": rules, "table": table, "model": model }))
    }

    fn entry(position: Position, mate_in: u16, next: Placement) -> Value {
        json!({ "key": position.key(), "mate_in": mate_in, "next": next.key(), "at_least": 1, "role": 0 })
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

            // Of all claims that some position leads to the mate in one, just the true ones are read.
            let near = |position: &Position| {
                position.black_king().distance(at(1, 1)) <= 2
                    && [at(2, 3), at(3, 3), at(4, 3)].contains(&position.white_king())
                    && [at(3, 7), at(7, 7), at(7, 6)].contains(&position.rook())
            };
            let mut true_claims = 0;
            for position in Position::all(rules.size).filter(near).filter(|&p| p != mate_in_one) {
                let is_true =
                    game.successors(position).any(|(_, step)| step == Step::Continues(mate_in_one));
                let table = [last.clone(), entry(position, 2, mate_in_one.placement())];
                assert_eq!(read(rules, &table, &Value::Null).is_ok(), is_true, "{position}");
                true_claims += u32::from(is_true);
            }
            assert!(true_claims > 0);
        }
    }

    #[test]
    fn a_model_on_other_features_still_needs_training_after_it_is_saved_again() {
        let model =
            json!({ "heuristic": "box-1", "features": "tuples-0", "weights": [[0, 1.0, 1]] });
        let opened = read(Rules::default(), &[], &model).unwrap();
        let again: Experience =
            serde_json::from_value(serde_json::to_value(&opened).unwrap()).unwrap();
        assert!(opened.needs_retraining(&BoxHeuristic) && again.needs_retraining(&BoxHeuristic));
    }
}
