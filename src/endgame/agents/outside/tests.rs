use std::ops::ControlFlow;

use proptest::prelude::*;
use serde_json::{Value, json};

use super::protocol::{Episode, Request, Saved};
use crate::endgame::agents::Task;
use crate::endgame::formats::problems::Problem;
use crate::endgame::rules::{Game, Rules, Size, Step};
use crate::endgame::search::{BoxHeuristic, Evaluator, Outcome, Solution};
use crate::endgame::settings::Settings;
use crate::harness::solver::{Failure, read};

/// The replies to `lines` about TR03, and how the talk ended.
fn talk(budget: u32, lines: &[Vec<u8>]) -> (Vec<Value>, Option<Result<Solution, Failure>>) {
    let settings = Settings::over(None, &toml::toml! { budget = budget }).unwrap();
    let task = Task::new(settings, Size::STANDARD, [].into()).unwrap();
    let (start, evaluator) = (Problem::benchmark()[2].position, Evaluator::plain(&BoxHeuristic));
    let mut search = task.search(start, evaluator, &|| false);
    let mut episode = Episode::new(&mut search);
    let mut replies = Vec::new();
    for line in lines {
        match read(line).and_then(|request| episode.answer(request)) {
            Ok(ControlFlow::Continue(reply)) => replies.push(serde_json::to_value(reply).unwrap()),
            Ok(ControlFlow::Break(solution)) => return (replies, Some(Ok(solution))),
            Err(failure) => return (replies, Some(Err(failure))),
        }
    }
    (replies, None)
}

fn lines(requests: &[Value]) -> Vec<Vec<u8>> {
    requests.iter().map(|request| request.to_string().into()).collect()
}

fn try_one(of: usize, white: &str) -> Value {
    json!({"type": "try", "of": of, "moves": [white]})
}

#[test]
fn the_talk_in_the_manual_mates() {
    let done = json!({"type": "done", "mate": 2, "unknown": []});
    let (replies, end) = talk(10_000, &lines(&[try_one(0, "h7c7"), try_one(1, "c7c8"), done]));
    let first = json!({"move": "h7c7", "outcome": "continues", "id": 1, "king": [5, 3], "rook": [3, 2], "black": [5, 1]});
    assert_eq!(replies[0], json!({"type": "tried", "left": 9999, "results": [first]}));
    assert_eq!(replies[1]["results"], json!([{"move": "c7c8", "outcome": "mate", "id": 2}]));
    let solution = end.unwrap().unwrap();
    assert_eq!((solution.moves(), solution.generated), (Some(2), 2));
}

#[test]
fn past_the_budget_only_what_fitted_is_tried() {
    let all = json!({"type": "try", "of": 0});
    let (replies, end) =
        talk(5, &lines(&[all.clone(), all, json!({"type": "done", "mate": null})]));
    assert_eq!(replies[0]["results"].as_array().unwrap().len(), 5);
    assert_eq!(replies[1], json!({"type": "tried", "left": 0, "results": []}));
    assert_eq!(end.unwrap().unwrap().outcome, Outcome::Budget);
}

#[test]
fn free_requests_cannot_go_on_for_ever() {
    let (_, end) = talk(5, &lines(&vec![json!({"type": "try", "of": 0}); 11_000]));
    assert!(matches!(end, Some(Err(Failure::Fault(cause))) if cause.contains("spent nothing")));
}

#[test]
fn a_state_is_kept_to_the_letter() {
    let state = r#"{"b": 123456789012345678901234567890, "a": 0.1000000000000000055}"#;
    let saved: Saved =
        read(format!("\u{feff}{{\"state\":{state},\"type\":\"saved\"}}\r\n").as_bytes()).unwrap();
    assert_eq!(saved.state.unwrap().get(), state);
    assert!(read::<Saved>(br#"{"type":"done","state":1}"#).is_err());
}

/// Mostly sound requests, so that talks get somewhere.
fn requests() -> impl Strategy<Value = Value> {
    let white = prop::sample::select(vec!["h7c7", "c7c8", "e6d6", "h7h8"]);
    prop_oneof![
        6 => (0..6).prop_map(|of| json!({"type": "try", "of": of})),
        2 => (0..2_usize, white).prop_map(|(of, white)| try_one(of, white)),
        2 => (0..6).prop_map(|of| json!({"type": "moves", "of": of})),
        1 => prop::option::of(0..60).prop_map(|mate| json!({"type": "done", "mate": mate})),
    ]
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    #[test]
    fn the_count_is_the_results_given_and_only_a_real_mate_is_accepted(
        budget in 1..200_u32,
        requests in prop::collection::vec(requests(), 0..12),
    ) {
        let mut requests = [vec![json!({"type": "try", "of": 0})], requests].concat();
        let results = |replies: &[Value]| -> Vec<Value> {
            replies.iter().filter_map(|reply| reply["results"].as_array()).flatten().cloned().collect()
        };
        let seen = results(&talk(budget, &lines(&requests)).0);
        let mate = seen.iter().find(|result| result["outcome"] == "mate");
        requests.push(json!({"type": "done", "mate": mate.map(|result| &result["id"])}));

        prop_assert!(seen.len() <= budget as usize);
        if let (_, Some(Ok(solution))) = talk(budget, &lines(&requests)) {
            prop_assert_eq!(solution.generated as usize, seen.len());
            let game = Game::new(Rules::default()).unwrap();
            let mut step = Step::Continues(Problem::benchmark()[2].position);
            for turn in &solution.turns {
                prop_assert_eq!(step, Step::Continues(turn.position));
                step = game.play(turn.position, turn.white).unwrap();
            }
            prop_assert_eq!(step == Step::Mate, solution.outcome == Outcome::Mate);
        }
    }

    #[test]
    fn a_damaged_line_is_read_or_refused_in_a_few_printable_words(
        request in requests(),
        edits in prop::collection::vec((any::<prop::sample::Index>(), prop::collection::vec(any::<u8>(), 0..300)), 1..3),
    ) {
        let mut line = request.to_string().into_bytes();
        for (place, bytes) in edits {
            let place = place.index(line.len());
            line.splice(place..=place, bytes);
        }
        if let Err(Failure::Fault(cause)) = read::<Request>(&line) {
            prop_assert!(cause.len() < 2000 && !cause.contains(char::is_control), "{cause}");
        }
    }
}
