//! The stored fields of settings and evolutions. Their names and their order are the format.
//!
//! Each version keeps the fields of the last and adds one. A format such as bincode stores neither
//! the names of fields nor their number, so the fields of version 1 have to say how many follow.
//! The starting board does: from version 2 on, the version's number follows its cells. An older
//! reader refuses such a board, and so never misreads what is newer.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{DeserializeOwned, Error as _, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::board::StoredBoard;
use crate::teams::optimisers::Random;
use crate::teams::optimisers::annealing::{Annealing, Scaled};
use crate::teams::optimisers::context::Standing;
use crate::teams::{Algorithm, Board, Kind, Operator};

#[derive(Serialize, Deserialize)]
pub(super) struct Settings {
    pub start: StoredBoard,
    pub pieces: BTreeSet<Kind>,
    pub operators: BTreeSet<Operator>,
    pub seed: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub v2: Option<SettingsV2>,
    /// The user's operators, each with its weight if it was given one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub v3: Option<Vec<(String, Option<f64>)>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SettingsV2 {
    pub algorithm: Algorithm,
    pub population: usize,
    pub weights: BTreeMap<Operator, f64>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct State<'a> {
    #[serde(deserialize_with = "read")]
    pub settings: Settings,
    pub generation: u64,
    pub random: Random,
    pub population: Population,
    pub experience: Experience,
    pub walks: BTreeMap<Operator, Annealing>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub v2: Option<StateV2<'a>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub v3: Option<StateV3>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Population {
    pub front: Vec<Board>,
    /// The niches.
    pub brood: BTreeMap<usize, Board>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Experience(pub BTreeMap<Operator, Standing>);

#[derive(Default, Serialize, Deserialize)]
pub(super) struct StateV2<'a> {
    /// Those that the operators had when it began.
    pub revisions: BTreeMap<Operator, u32>,
    pub whole_evaluations: u64,
    pub incremental_evaluations: u64,
    /// NSGA-II's, which may be too large to copy.
    pub population: Cow<'a, [Board]>,
    pub scaled: Vec<Scaled>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StateV3 {
    /// For each of the user's operators.
    pub standings: Vec<Standing>,
    /// The one that NSGA-II had when it began.
    pub nsga2_revision: Option<u32>,
}

/// A struct whose derived `Deserialize` serves only the formats that name their fields.
pub(super) trait Frame: DeserializeOwned {
    const NAME: &'static str;
    const FIELDS: &'static [&'static str];

    fn from_sequence<'de, A: SeqAccess<'de>>(fields: &mut A) -> Result<Self, A::Error>;
}

impl Frame for Settings {
    const NAME: &'static str = "Settings";
    const FIELDS: &'static [&'static str] = &["start", "pieces", "operators", "seed", "v2", "v3"];

    fn from_sequence<'de, A: SeqAccess<'de>>(fields: &mut A) -> Result<Self, A::Error> {
        let start: StoredBoard = next(fields)?;
        Ok(Self {
            pieces: next(fields)?,
            operators: next(fields)?,
            seed: next(fields)?,
            v2: if start.version() >= Some(2) { next(fields)? } else { None },
            v3: if start.version() >= Some(3) { next(fields)? } else { None },
            start,
        })
    }
}

impl Frame for State<'_> {
    const NAME: &'static str = "State";
    const FIELDS: &'static [&'static str] =
        &["settings", "generation", "random", "population", "experience", "walks", "v2", "v3"];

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
            v3: if settings.v3.is_some() { next(fields)? } else { None },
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
