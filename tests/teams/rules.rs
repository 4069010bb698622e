use std::collections::HashSet;

use rooklab::teams::{Board, Error, Operation, Reached, Square, Team, Tree};

fn points(front: &[Reached]) -> Vec<(usize, f64)> {
    front.iter().map(|point| (point.score.attacks, point.score.weakest.points())).collect()
}

#[test]
fn the_example_has_the_homeworks_score() {
    let board = Board::example();
    assert_eq!(board.attack_count(), 18);
    assert_eq!(board.weakest_value().to_string(), "10");
    assert_eq!(board.value().to_string(), "62.75");
    assert_eq!(board.team_value(Team::Purple).to_string(), "16.5");
}

#[test]
fn each_crossover_of_the_example_has_its_known_attacks() {
    let board = Board::example();
    let attacks = |crossover: fn(&Board, usize) -> Result<Board, Error>| -> Vec<_> {
        (1..8).map(|cut| crossover(&board, cut).unwrap().attack_count()).collect()
    };
    assert_eq!(attacks(Board::horizontal_crossover), [17, 18, 21, 21, 21, 18, 19]);
    assert_eq!(attacks(Board::vertical_crossover), [18, 18, 16, 17, 16, 16, 18]);
}

#[test]
fn a_friend_blocks_a_slider_and_a_team_without_a_piece_is_worth_nothing() {
    let board = Board::read("RR RP GP / . . . / . . .", Some(3)).unwrap();
    assert_eq!(board.attack_count(), 0);
    assert_eq!(board.weakest_value().to_string(), "0");
    assert_eq!(board.delete_piece(Square { x: 2, y: 1 }).unwrap().attack_count(), 1);
}

#[test]
fn operations_that_do_not_fit_the_board_are_errors() {
    let board = Board::example();
    for text in ["h0", "v8", "d1,1", "d9,1", "d0,0"] {
        assert!(board.apply(text.parse().unwrap()).is_err(), "{text}");
    }
    for text in ["", "h", "x3", "d3", "h300", "é1"] {
        assert!(text.parse::<Operation>().is_err(), "{text}");
    }
}

#[test]
fn the_tree_of_the_example_is_the_known_one() {
    let fronts: [&[(usize, f64)]; 5] = [
        &[(14, 5.0), (15, 10.0)],
        &[(10, 0.0), (11, 9.75), (12, 10.0)],
        &[(7, 0.0), (8, 5.0), (9, 10.0)],
        &[(4, 0.0), (6, 5.0), (7, 9.75), (8, 10.0)],
        &[(2, 0.0), (3, 3.25), (4, 5.0), (5, 6.5), (7, 9.75), (8, 10.0)],
    ];
    let levels: Vec<_> = Tree::new(&Board::example(), 5, 256).unwrap().collect();
    let nodes: Vec<_> = levels.iter().map(|level| level.nodes.to_string()).collect();
    let distinct: Vec<_> = levels.iter().map(|level| level.distinct).collect();
    assert_eq!(nodes, ["26", "664", "16664", "411160", "9978704"]);
    assert_eq!(distinct, [26, 298, 1976, 8631, 26858]);
    for (level, front) in levels.iter().zip(fronts) {
        assert_eq!(points(&level.front), front);
        for point in &level.front {
            let replayed =
                point.path.iter().try_fold(Board::example(), |board, &op| board.apply(op));
            assert_eq!(replayed.as_ref(), Ok(&point.board));
            assert_eq!((point.path.len(), point.board.score()), (level.depth, point.score));
        }
    }
}

#[test]
fn the_tree_of_a_symmetric_root_is_that_of_plain_enumeration() {
    let root = Board::read("RQ . RQ . / . GN . GN / RQ . RQ . / . . . .", Some(2)).unwrap();
    let mut nodes = vec![root.clone()];
    for level in Tree::new(&root, 4, 64).unwrap() {
        let children = |board: &Board| -> Vec<Board> {
            let cuts =
                (1..4).flat_map(|cut| [Operation::Horizontal(cut), Operation::Vertical(cut)]);
            let deletions = board.pieces().map(|(square, _)| Operation::Delete(square));
            cuts.chain(deletions).map(|operation| board.apply(operation).unwrap()).collect()
        };
        nodes = nodes.iter().flat_map(children).collect();
        assert_eq!(level.nodes.to_string(), nodes.len().to_string());
        assert_eq!(level.distinct, nodes.iter().collect::<HashSet<_>>().len());
    }
}

#[test]
fn a_tree_too_large_is_refused_with_a_depth_that_fits() {
    let Err(Error::TreeTooLarge { fits, .. }) = Tree::new(&Board::example(), usize::MAX, 1) else {
        panic!("no memory holds that tree");
    };
    assert_eq!(Tree::new(&Board::example(), fits, 1).unwrap().count(), fits);
    assert!(Tree::new(&Board::example(), fits + 1, 1).is_err());
}
