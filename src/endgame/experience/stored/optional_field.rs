//! Lets [`StoredExperience`] end with a network, and leaves the bytes of one without as they were.
//!
//! Formats such as bincode mark neither a field nor the end of a struct, so the reader must know
//! beforehand whether there is a fourth field. The third tells it: see [`StoredModel::is_network`].

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{StoredExperience, StoredModel};

pub(super) fn deserialize<'de, D: Deserializer<'de>>(
    from: D,
) -> Result<StoredExperience, D::Error> {
    from.deserialize_struct("StoredExperience", &["rules", "table", "model", "network"], Fields)
}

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
