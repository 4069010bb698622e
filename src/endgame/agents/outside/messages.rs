//! The endgame's messages. They are a format; see `docs/solvers.md`.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::value::RawValue;

use crate::Params;
use crate::endgame::{Defender, Origin, Position, Square};

/// Names the result of one try. The start is 0.
pub(super) type Id = usize;

#[derive(Debug, Serialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub(super) enum ToSolver<'a> {
    Start {
        protocol: u32,
        puzzle: &'static str,
        defender: Defender,
        origin: Origin,
        seed: u64,
        epoch: u32,
        #[serde(skip_serializing_if = "Params::is_empty")]
        params: &'a Params,
        state: Option<&'a RawValue>,
    },
    Problem {
        name: &'a str,
        size: u8,
        budget: u32,
        learn: bool,
        position: Place,
    },
    Moves {
        moves: Vec<String>,
    },
    Tried {
        left: u32,
        results: Vec<TriedMove>,
    },
    Save,
    /// Only an agent gets this and the following.
    Load {
        epoch: u32,
        #[serde(skip_serializing_if = "Option::is_none")]
        state: Option<Base64<&'a [u8]>>,
    },
    Learn {
        size: u8,
        seed: u64,
        epoch: u32,
        left: u64,
        problems: Base64,
    },
    Starts {
        positions: Base64,
    },
    Legal {
        legal: Base64,
    },
    Stepped {
        left: u64,
        after: Base64,
        outcomes: Base64,
    },
    OutOfBudget {
        cost: u64,
    },
    Refused {
        cause: String,
    },
}

/// What a solver may say while it has a problem.
#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub(super) enum Request {
    Moves { of: Id },
    Try { of: Id, moves: Option<Vec<String>> },
    Done { mate: Option<Id> },
    Agent { name: String },
}

/// The answer to `load`.
#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub(super) enum Loaded {
    Loaded,
}

/// What an agent may say while it learns.
#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub(super) enum LearningRequest {
    Starts { count: usize, seed: u64 },
    Legal { positions: Base64 },
    Step { positions: Base64, actions: Base64 },
    Learnt { state: Base64 },
}

/// Bytes within a message. An array of JSON numbers would take several times as long.
#[derive(Debug)]
pub(super) struct Base64<T = Vec<u8>>(pub T);

impl<T: AsRef<[u8]>> Serialize for Base64<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(&self.0))
    }
}

impl<'de> Deserialize<'de> for Base64 {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = BASE64_STANDARD.decode(String::deserialize(deserializer)?);
        bytes.map(Self).map_err(|cause| de::Error::custom(format!("not Base64: {cause}")))
    }
}

/// The answer to `save`. The state stays text, so that no digit or order of keys changes.
#[derive(Debug, Deserialize)]
pub(super) struct Saved {
    #[serde(rename = "type")]
    _type: SavedType,
    pub state: Option<Box<RawValue>>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum SavedType {
    Saved,
}

#[derive(Debug, Serialize)]
pub(super) struct TriedMove {
    #[serde(rename = "move")]
    pub white: String,
    pub outcome: &'static str,
    #[serde(flatten)]
    pub place: Place,
}

/// An id, and the pieces unless the game is over there.
#[derive(Debug, Serialize)]
pub(super) struct Place {
    id: Id,
    #[serde(flatten)]
    pieces: Option<Pieces>,
}

#[derive(Debug, Serialize)]
struct Pieces {
    king: [u8; 2],
    rook: [u8; 2],
    black: [u8; 2],
}

impl Place {
    pub(super) fn new(id: Id, position: Option<Position>) -> Self {
        let pair = |square: Square| [square.x(), square.y()];
        let pieces = position.map(|position| Pieces {
            king: pair(position.white_king()),
            rook: pair(position.rook()),
            black: pair(position.black_king()),
        });
        Self { id, pieces }
    }
}
