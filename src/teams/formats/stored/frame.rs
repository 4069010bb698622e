//! The outermost fields, and reading them with or without the one that version 1 lacks.
//!
//! A format such as bincode stores neither the names of fields nor their number, so something in
//! the fields of version 1 has to say that another follows. That is the starting board: from version
//! 2 on, its cells are followed by the version's number. Version 1 refuses such a board, and so never
//! misreads what is newer.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{DeserializeOwned, Error as _, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::board::StoredBoard;
use super::{v1, v2};
use crate::teams::optimisers::Random;
use crate::teams::{Kind, Operator};

#[derive(Serialize, Deserialize)]
pub(super) struct Settings {
    pub start: StoredBoard,
    pub pieces: BTreeSet<Kind>,
    pub operators: BTreeSet<Operator>,
    pub seed: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub v2: Option<v2::Settings>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct State {
    #[serde(deserialize_with = "read")]
    pub settings: Settings,
    pub generation: u64,
    pub random: Random,
    pub population: v1::Population,
    pub experience: v1::Experience,
    pub walks: BTreeMap<Operator, v1::Walk>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub v2: Option<v2::State>,
}

/// A struct whose derived `Deserialize` serves only the formats that name their fields.
pub(super) trait Frame: DeserializeOwned {
    const NAME: &str;
    const FIELDS: &[&str];

    fn from_sequence<'de, A: SeqAccess<'de>>(fields: &mut A) -> Result<Self, A::Error>;
}

impl Frame for Settings {
    const NAME: &str = "Settings";
    const FIELDS: &[&str] = &["start", "pieces", "operators", "seed", "v2"];

    fn from_sequence<'de, A: SeqAccess<'de>>(fields: &mut A) -> Result<Self, A::Error> {
        let start: StoredBoard = next(fields)?;
        Ok(Self {
            pieces: next(fields)?,
            operators: next(fields)?,
            seed: next(fields)?,
            v2: if start.version().is_some() { next(fields)? } else { None },
            start,
        })
    }
}

impl Frame for State {
    const NAME: &str = "State";
    const FIELDS: &[&str] =
        &["settings", "generation", "random", "population", "experience", "walks", "v2"];

    fn from_sequence<'de, A: SeqAccess<'de>>(fields: &mut A) -> Result<Self, A::Error> {
        #[derive(Deserialize)]
        #[serde(transparent)]
        struct Framed(#[serde(deserialize_with = "read")] Settings);

        let Framed(settings) = next(fields)?;
        Ok(Self {
            generation: next(fields)?,
            random: next(fields)?,
            population: next(fields)?,
            experience: next(fields)?,
            walks: next(fields)?,
            v2: if settings.v2.is_some() { next(fields)? } else { None },
            settings,
        })
    }
}

fn next<'de, T: Deserialize<'de>, A: SeqAccess<'de>>(fields: &mut A) -> Result<T, A::Error> {
    fields.next_element()?.ok_or_else(|| A::Error::custom("a field is missing"))
}

pub(super) fn read<'de, T: Frame, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    deserializer.deserialize_struct(T::NAME, T::FIELDS, FrameVisitor(PhantomData))
}

struct FrameVisitor<T>(PhantomData<T>);

impl<'de, T: Frame> Visitor<'de> for FrameVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "struct {}", T::NAME)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<T, A::Error> {
        T::from_sequence(&mut fields)
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<T, A::Error> {
        T::deserialize(MapAccessDeserializer::new(fields))
    }
}
