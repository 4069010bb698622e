//! Whole evolutions, against answers from a separate solver and published tables.

use std::cell::Cell;

use super::*;
use crate::codec::{decode, encode};
use crate::teams::{Board, Kind};

fn empty(size: usize, teams: usize) -> Search {
    Search::new(Board::empty(size, teams).unwrap(), Algorithm::Anneal)
}

fn with_operators(search: Search, names: &[&str]) -> Search {
    Search { operators: names.iter().map(|&name| name.into()).collect(), ..search }
}

fn begin(search: &Search, sources: &[&Evolution]) -> Result<Evolution, SearchError> {
    Evolution::new(search, sources, &Variations::default())
}

fn step(evolution: &mut Evolution, search: &Search) -> Generation {
    evolution.advance(search, &Variations::default(), u64::MAX, &|| false).unwrap();
    evolution.take_improvements();
    evolution.latest(search)
}

fn points(evolution: &Evolution) -> Vec<(usize, f64)> {
    evolution.front().map(|(score, _)| (score.attacks, score.weakest.points())).collect()
}

/// Whether the front comes to meet `goal` within as many generations as a run has by default.
fn reaches(search: &Search, goal: impl Fn(&[(usize, f64)]) -> bool) -> bool {
    let mut evolution = begin(search, &[]).unwrap();
    (0..500).any(|_| {
        step(&mut evolution, search);
        goal(&points(&evolution))
    })
}

fn store(evolution: &Evolution) -> Vec<u8> {
    let mut bytes = Vec::new();
    encode(evolution, &mut bytes);
    bytes
}

fn load(mut bytes: &[u8], search: &Search) -> Result<Evolution, String> {
    let evolution: Evolution = decode(&mut bytes)?;
    evolution.check(search)?;
    Ok(evolution)
}

#[test]
fn the_homeworks_operators_find_the_exact_front() {
    let search = Search::new(Board::example(), Algorithm::Anneal);
    let exact = [(0, 3.25), (2, 5.0), (4, 6.5), (6, 9.75), (8, 10.0)];
    assert!(reaches(&with_operators(search, &["crossover", "delete"]), |front| front == exact));
}

#[test]
fn an_empty_board_grows_to_the_best_known_peaceful_value() {
    for (size, best) in [(4, 4.25), (5, 10.0), (7, 24.5), (10, 68.25)] {
        assert!(reaches(&empty(size, 5), |front| front[0].0 == 0 && front[0].1 >= best), "{size}");
    }
}

#[test]
fn eighteen_attacks_buy_a_weakest_team_of_seventy() {
    assert!(reaches(&empty(8, 5), |front| front
        .iter()
        .any(|&(a, value)| a <= 18 && value >= 70.0)));
}

#[test]
fn queens_alone_reach_the_peaceable_queens_table() {
    for (teams, size, queens) in
        [(2, 5, 4.0), (2, 9, 12.0), (2, 14, 28.0), (3, 8, 4.0), (3, 12, 10.0)]
    {
        let search = Search { pieces: [Kind::Queen].into(), ..empty(size, teams) };
        assert!(reaches(&search, |front| front[0] == (0, 10.0 * queens)), "{teams} on {size}");
    }
}

#[test]
fn every_game_keeps_a_true_front_of_allowed_pieces_that_never_gets_worse() {
    let games: [(_, _, &[Kind]); 5] = [
        (2, 5, &[Kind::Queen]),
        (3, 2, &[Kind::Pawn]),
        (9, 3, &[Kind::Knight, Kind::Rook]),
        (11, 4, &[Kind::Pawn, Kind::Bishop, Kind::Queen]),
        (64, 5, &[Kind::Pawn, Kind::Rook, Kind::Queen]),
    ];
    for (size, teams, kinds) in games {
        let search = Search { pieces: kinds.iter().copied().collect(), ..empty(size, teams) };
        let mut evolution = begin(&search, &[]).unwrap();
        let areas: Vec<_> = (0..4).map(|_| step(&mut evolution, &search).hypervolume).collect();
        assert!(areas.is_sorted());
        for (score, board) in evolution.front() {
            assert_eq!(board.score(), score);
            assert!(board.pieces().all(|(_, piece)| kinds.contains(&piece.kind)));
            assert!(!evolution.front().any(|(other, _)| other.dominates(score)));
        }
    }
}

#[test]
fn storing_between_generations_changes_nothing() {
    let mut smaller = begin(&empty(5, 5), &[]).unwrap();
    step(&mut smaller, &empty(5, 5));
    let nsga2 = Search::new(Board::example(), Algorithm::Nsga2);
    for (search, sources) in [(empty(12, 5), &[][..]), (empty(7, 5), &[&smaller]), (nsga2, &[])] {
        let mut steady = begin(&search, sources).unwrap();
        let mut stored = steady.clone();
        for _ in 0..8 {
            stored = load(&store(&stored), &search).unwrap();
            assert_eq!(step(&mut stored, &search), step(&mut steady, &search));
        }
        assert_eq!(stored, steady);
    }
}

#[test]
fn damaged_bytes_are_refused_or_give_an_evolution_that_works() {
    let search = with_operators(empty(2, 2), &["delete", "anneal", "pacify"]);
    let mut evolution = begin(&search, &[]).unwrap();
    step(&mut evolution, &search);
    let bytes = store(&evolution);
    assert!((0..bytes.len()).all(|length| load(&bytes[..length], &search).is_err()));
    for at in (0..bytes.len()).step_by(7) {
        let mut damaged = bytes.clone();
        damaged[at] = [0, 3, 250][at % 3];
        if let Ok(mut loaded) = load(&damaged, &search) {
            step(&mut loaded, &search);
            assert!(loaded.front().all(|(score, board)| board.score() == score));
        }
    }
}

#[test]
fn a_state_is_refused_by_a_search_that_it_does_not_fit() {
    let search = empty(4, 2);
    let mut evolution = begin(&search, &[]).unwrap();
    step(&mut evolution, &search);
    let mut bytes = store(&evolution);
    let pawns = Search { pieces: [Kind::Pawn].into(), ..search.clone() };
    let nsga2 = Search::new(search.start.clone(), Algorithm::Nsga2);
    for other in [empty(5, 2), empty(4, 3), pawns, nsga2] {
        assert!(load(&bytes, &other).is_err(), "{other:?}");
    }
    // The generator's 32 bytes follow the number of the generation.
    bytes[8..40].fill(0);
    assert!(load(&bytes, &search).is_err());

    let formula = with_operators(search, &["move", "=1+1"]);
    assert_eq!(formula.check(), Err(SearchError::Name("=1+1".into())));
}

#[test]
fn a_descendant_inherits_the_front_of_the_same_game_only() {
    let mut earlier = begin(&empty(6, 3), &[]).unwrap();
    step(&mut earlier, &empty(6, 3));
    let mut search = with_operators(empty(6, 3), &["delete"]);
    assert_eq!(begin(&search, &[]), Err(SearchError::NothingPlaces));

    let heir = begin(&search, &[&earlier]).unwrap();
    assert_eq!(points(&heir), points(&earlier));
    assert_eq!(heir.evaluations(), 0);

    search.pieces = [Kind::Pawn].into();
    assert!(matches!(begin(&search, &[&earlier]), Err(SearchError::KindNotAllowed(_))));
    assert_eq!(begin(&empty(7, 4), &[&earlier]), Err(SearchError::OtherGame { size: 6, teams: 3 }));
}

#[test]
fn a_generation_of_nsga2_that_is_stopped_at_any_point_leaves_no_trace() {
    let start = Board::empty(4, 2).unwrap();
    let search = Search { population: 5, ..Search::new(start, Algorithm::Nsga2) };
    let mut whole = begin(&search, &[]).unwrap();
    step(&mut whole, &search);
    let before = whole.clone();
    step(&mut whole, &search);
    // It may stop before each board that it scores anew, each child, and each child's score.
    for allowed in 0..15 {
        let (mut evolution, asked) = (load(&store(&before), &search).unwrap(), Cell::new(0));
        let stop = || asked.replace(asked.get() + 1) >= allowed;
        let made = evolution.advance(&search, &Variations::default(), u64::MAX, &stop);
        assert_eq!((made, &evolution), (Ok(Made::Nothing), &before));
        step(&mut evolution, &search);
        assert_eq!(evolution, whole);
    }
}
