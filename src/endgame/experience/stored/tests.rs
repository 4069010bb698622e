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
    let model = json!({ "heuristic": "box-1", "features": "tuples-0", "weights": [[0, 1.0, 1]] });
    let opened = read(Rules::default(), &[], &model).unwrap();
    let again: Experience = serde_json::from_value(serde_json::to_value(&opened).unwrap()).unwrap();
    assert!(opened.needs_retraining(&BoxHeuristic) && again.needs_retraining(&BoxHeuristic));
}
