//! What version 1 of the library stored must open whole. The fixtures are never made anew.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::*;
use crate::teams::{Algorithm, Board, Kind};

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

    let stored: Value = serde_json::from_str(JSON).unwrap();
    let Context { random, selection, .. } = &evolution.context;
    let OptimiserState::Annealing(multi_start) = &evolution.state else { panic!("it anneals") };
    assert_eq!(json!(random), stored["random"]);
    assert_eq!(json!(multi_start.niches.0), stored["population"]["brood"]);
    let front: Vec<_> = evolution.front().map(|(_, board)| board).collect();
    assert_eq!(json!(front), stored["population"]["front"]);
    for (operator, record) in evolution.operators() {
        let entry = json!({ "record": record, "merit": selection.0[&operator.into()].credit });
        assert_eq!(entry, stored["experience"][operator.name()]);
    }
    assert_eq!(multi_start.annealings.len(), 2);
    let walks = serde_json::to_string(&multi_start.annealings).unwrap();
    assert_eq!(serde_json::from_str::<Value>(&walks).unwrap(), stored["walks"]);
}

#[test]
fn a_released_evolution_goes_on_with_a_note() {
    let mut evolution: Evolution = decode(BINARY);
    let before = evolution.generation();
    assert!(evolution.step().hypervolume >= before.hypervolume);
    let note = round_trip(&evolution).revision_note().unwrap();
    assert!(note.ends_with("anneal from revision 1 to 3, pacify from revision 1 to 4"), "{note}");
    assert_eq!(Evolution::new(evolution.settings().clone()).unwrap().revision_note(), None);
}

/// Through a format that names its fields and one that does not, with a value after it.
fn round_trip<T: Serialize + DeserializeOwned + PartialEq + std::fmt::Debug>(value: &T) -> T {
    let bytes = bincode::serde::encode_to_vec((value, 7_u8), bincode::config::standard()).unwrap();
    let (loaded, after): (T, u8) = decode(&bytes);
    assert_eq!((&loaded, after), (value, 7));
    assert_eq!(serde_json::from_value::<T>(json!(value)).unwrap(), loaded);
    loaded
}

#[test]
fn all_that_version_2_adds_is_stored() {
    let mut settings = Settings::new(Board::empty(7, 3).unwrap());
    round_trip(&Evolution::scaled_from(&decode(BINARY), settings.clone()).unwrap());

    settings = settings.with_algorithm(Algorithm::Nsga2);
    (settings.population, settings.weights) = (9, "place=2.5".parse().unwrap());
    assert_eq!(toml::from_str(&toml::to_string(&settings).unwrap()), Ok(round_trip(&settings)));
    let mut evolution = Evolution::new(settings).unwrap();
    evolution.step();
    round_trip(&evolution);
}

#[test]
fn an_nsga2_of_version_2_goes_on_with_a_note() {
    let evolution =
        Evolution::new(Settings::new(Board::example()).with_algorithm(Algorithm::Nsga2));
    let mut stored = json!(evolution.unwrap());
    assert_eq!(Evolution::deserialize(&stored).unwrap().revision_note(), None);
    (stored["v3"], stored["settings"]["v3"]) = (Value::Null, Value::Null);
    stored["settings"]["start"]["cells"][64] = json!(2);
    let note = round_trip(&Evolution::deserialize(&stored).unwrap()).revision_note().unwrap();
    assert!(note.ends_with("nsga2 from revision 1 to 2"), "{note}");
}

#[test]
fn a_users_operators_are_stored_with_their_weights_and_records() {
    let mut settings = Settings::new(Board::example());
    let operators = [Operator::Move.into(), AnyOperator::Custom("a"), AnyOperator::Custom("b")];
    settings.set_operators(&operators);
    settings.weights = Weights::read("b=2.5,move=0.001", &operators).unwrap();
    let mut evolution = Evolution::new(settings).unwrap();
    evolution.step();
    evolution.context.selection.0.get_mut(&operators[2]).unwrap().record.uses = 7;
    round_trip(&evolution);

    let forged = json!(evolution).to_string().replace("\"a\"", "\"=1+1\"");
    assert!(serde_json::from_str::<Evolution>(&forged).is_err());
}
