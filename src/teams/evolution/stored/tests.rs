//! What version 1 of the library stored must open whole. The fixtures are never made anew.

use serde::de::DeserializeOwned;
use serde_json::{Value, json, to_value};

use super::*;
use crate::teams::{Board, Kind};

const JSON: &str = include_str!("../../../../tests/fixtures/v1-teams/evolution.json");
const BINARY: &[u8] = include_bytes!("../../../../tests/fixtures/v1-teams/evolution.bin");
const SETTINGS: &[u8] = include_bytes!("../../../../tests/fixtures/v1-teams/settings.bin");

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> T {
    let (value, read) =
        bincode::serde::decode_from_slice(bytes, bincode::config::standard()).unwrap();
    assert_eq!(read, bytes.len());
    value
}

#[test]
fn released_settings_open() {
    let mut settings = Settings::new(Board::empty(5, 3).unwrap());
    settings.seed = 7;
    settings.pieces.remove(&Kind::Bishop);
    assert_eq!(decode::<Settings>(SETTINGS), settings);
    let stored: Value = serde_json::from_str(JSON).unwrap();
    assert_eq!(Settings::deserialize(&stored["settings"]).unwrap(), settings);
}

#[test]
fn a_released_evolution_opens_with_all_that_it_held() {
    let evolution: Evolution = decode(BINARY);
    assert_eq!(evolution, serde_json::from_str(JSON).unwrap());
    let generation = evolution.generation();
    assert_eq!((generation.evaluations, generation.incremental), (84_409, 79_300));

    let (stored, State { random, niches, selection, annealings, .. }) =
        (serde_json::from_str::<Value>(JSON).unwrap(), &evolution.state);
    assert_eq!(json!(random), stored["random"]);
    assert_eq!(json!(niches.0), stored["population"]["brood"]);
    let front: Vec<_> = evolution.front().map(|(_, board)| board).collect();
    assert_eq!(json!(front), stored["population"]["front"]);
    for (operator, record) in evolution.operators() {
        let entry = json!({ "record": record, "merit": selection.0[&operator].credit });
        assert_eq!(entry, stored["experience"][operator.name()]);
    }
    assert_eq!(annealings.len(), 2);
    for (operator, annealing) in annealings {
        let walk = &stored["walks"][operator.name()];
        assert_eq!(to_value(&annealing.board).unwrap(), walk["board"]);
        assert_eq!(annealing.done, walk["done"]);
        assert_eq!(annealing.phase.steps, walk["leg"]["steps"]);
        assert_eq!(annealing.phase.scalarisation.penalty, walk["leg"]["aim"]["penalty"]);
    }
}
