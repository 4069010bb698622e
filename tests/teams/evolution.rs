use rooklab::teams::{Board, Error, Evolution, Kind, Operator, Settings};

fn empty(size: usize, teams: usize) -> Settings {
    Settings::new(Board::empty(size, teams).unwrap())
}

fn points(evolution: &Evolution) -> Vec<(usize, f64)> {
    evolution.front().map(|(score, _)| (score.attacks, score.weakest.points())).collect()
}

/// Whether the front comes to meet `goal` within as many generations as a run has by default.
fn reaches(settings: Settings, goal: impl Fn(&[(usize, f64)]) -> bool) -> bool {
    let mut evolution = Evolution::new(settings).unwrap();
    (0..500).any(|_| {
        evolution.step();
        goal(&points(&evolution))
    })
}

fn store(evolution: &Evolution) -> Vec<u8> {
    bincode::serde::encode_to_vec(evolution, bincode::config::standard()).unwrap()
}

fn load(bytes: &[u8]) -> Option<Evolution> {
    let config = bincode::config::standard().with_limit::<1_000_000>();
    bincode::serde::decode_from_slice(bytes, config).ok().map(|(evolution, _)| evolution)
}

#[test]
fn the_homeworks_operators_find_the_exact_front() {
    let mut settings = Settings::new(Board::example());
    settings.operators = [Operator::Crossover, Operator::Delete].into();
    let exact = [(0, 3.25), (2, 5.0), (4, 6.5), (6, 9.75), (8, 10.0)];
    assert!(reaches(settings, |front| front == exact));
}

#[test]
fn an_empty_board_grows_to_the_best_known_peaceful_value() {
    for (size, best) in [(4, 4.25), (5, 10.0), (7, 24.5), (10, 68.25)] {
        assert!(reaches(empty(size, 5), |front| front[0].0 == 0 && front[0].1 >= best), "{size}");
    }
}

#[test]
fn eighteen_attacks_buy_a_weakest_team_of_seventy() {
    assert!(reaches(empty(8, 5), |front| front.iter().any(|&(a, value)| a <= 18 && value >= 70.0)));
}

#[test]
fn queens_alone_reach_the_peaceable_queens_table() {
    for (teams, size, queens) in
        [(2, 5, 4.0), (2, 9, 12.0), (2, 14, 28.0), (3, 8, 4.0), (3, 12, 10.0)]
    {
        let mut settings = empty(size, teams);
        settings.pieces = [Kind::Queen].into();
        assert!(reaches(settings, |front| front[0] == (0, 10.0 * queens)), "{teams} on {size}");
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
        let mut settings = empty(size, teams);
        settings.pieces = kinds.iter().copied().collect();
        let mut evolution = Evolution::new(settings).unwrap();
        let areas: Vec<_> = (0..4).map(|_| evolution.step().hypervolume).collect();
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
    let mut steady = Evolution::new(empty(12, 5)).unwrap();
    let mut stored = steady.clone();
    for _ in 0..8 {
        stored = load(&store(&stored)).unwrap();
        assert_eq!(stored.step(), steady.step());
    }
    assert_eq!(stored, steady);
}

#[test]
fn damaged_bytes_are_refused_or_give_an_evolution_that_works() {
    let mut settings = empty(2, 2);
    settings.operators = [Operator::Delete, Operator::Anneal, Operator::Pacify].into();
    let mut evolution = Evolution::new(settings).unwrap();
    evolution.step();
    let bytes = store(&evolution);
    assert!((0..bytes.len()).all(|length| load(&bytes[..length]).is_none()));
    for at in (0..bytes.len()).step_by(4) {
        let mut damaged = bytes.clone();
        damaged[at] = [0, 3, 250][at % 3];
        if let Some(mut loaded) = load(&damaged) {
            loaded.step();
            assert!(loaded.front().all(|(score, board)| board.score() == score));
        }
    }
}

#[test]
fn a_descendant_inherits_the_front_of_the_same_game_only() {
    let mut earlier = Evolution::new(empty(6, 3)).unwrap();
    earlier.step();
    let mut settings = empty(6, 3);
    settings.operators = [Operator::Delete].into();
    assert_eq!(Evolution::new(settings.clone()), Err(Error::NothingPlaces));

    let heir = Evolution::descended_from(&earlier, settings.clone()).unwrap();
    assert_eq!(points(&heir), points(&earlier));
    assert_eq!(heir.generation().evaluations, 0);

    settings.pieces = [Kind::Pawn].into();
    assert!(matches!(Evolution::descended_from(&earlier, settings), Err(Error::KindNotAllowed(_))));
    assert_eq!(
        Evolution::descended_from(&earlier, empty(7, 3)),
        Err(Error::OtherGame { size: 6, teams: 3 })
    );
}
