//! The search's own hash table beside `FxHashMap`, on the look-ups of real searches.

use std::hint::black_box;

use rooklab::endgame::{BoxHeuristic, Game, Heuristic, Position, Rules, Square, Step};
use rustc_hash::FxHashMap;

use crate::program::random_starts;
use crate::race;

#[path = "../../src/endgame/search/index.rs"]
#[allow(unused_imports, reason = "its tests are left out here")]
mod own;

const RUNS: usize = 5;

// What the table is written against.
type Key = u32;

#[derive(Debug, Clone, Copy)]
struct NodeId(#[expect(dead_code, reason = "only its making is timed")] u32);

impl NodeId {
    const START: Self = Self(0);
}

/// The children of each expansion of one search.
type LookUps = Vec<Vec<Key>>;

pub(crate) fn compare() {
    let game = Game::new(Rules::default()).unwrap();
    let searches: Vec<_> =
        random_starts(500).into_iter().map(|start| record(&game, start)).collect();
    let (mut index, mut map) = (own::Index::default(), FxHashMap::default());
    let mut ratios = [0.0; RUNS].map(|_| {
        let (ours, theirs) = race(
            50,
            || searches.iter().for_each(|search| replay_own(&mut index, search)),
            || searches.iter().for_each(|search| replay_fx(&mut map, search)),
        );
        theirs / ours
    });
    ratios.sort_by(f64::total_cmp);
    let (least, median, most) = (ratios[0], ratios[RUNS / 2], ratios[RUNS - 1]);
    println!(
        "index: {median:.2} times the look-ups a second of FxHashMap ({least:.2} to {most:.2})"
    );
}

/// Weighted A* at the default weight, in sixteenths of a move.
fn record(game: &Game, start: Position) -> LookUps {
    let square = |square: Square| 32 * u32::from(square.y() - 1) + u32::from(square.x() - 1);
    let key = |at: Position| {
        square(at.white_king()) << 20 | square(at.rook()) << 10 | square(at.black_king())
    };
    let mut look_ups = Vec::new();
    let expand = |&position: &Position| {
        let continues =
            |(_, step)| if let Step::Continues(next) = step { Some(next) } else { None };
        let children: Vec<_> = game.successors(position).filter_map(continues).collect();
        look_ups.push(children.iter().copied().map(key).collect());
        children.into_iter().map(|child| (child, 16))
    };
    let estimate = |&position: &Position| (24.0 * BoxHeuristic.estimate(position)) as u32;
    let mates =
        |&position: &Position| game.successors(position).any(|(_, step)| step == Step::Mate);
    pathfinding::directed::astar::astar(&start, expand, estimate, mates).expect("a mate");
    look_ups
}

fn replay_own(index: &mut own::Index, search: &LookUps) {
    let (mut present, mut keys, mut ids) = (Vec::with_capacity(256), [0; 32], [NodeId(0); 32]);
    for children in search {
        keys[..children.len()].copy_from_slice(children);
        index.reserve(children.len(), present.iter().copied());
        present.extend_from_slice(index.look_up(&mut keys[..children.len()], &mut ids));
        black_box(&ids);
    }
    index.clear();
}

fn replay_fx(map: &mut FxHashMap<Key, NodeId>, search: &LookUps) {
    let (mut present, mut ids) = (Vec::with_capacity(256), [NodeId(0); 32]);
    for children in search {
        for (&key, id) in children.iter().zip(&mut ids) {
            *id = *map.entry(key).or_insert_with(|| {
                present.push(key);
                NodeId(present.len() as u32 - 1)
            });
        }
        black_box(&ids);
    }
    map.clear();
}
