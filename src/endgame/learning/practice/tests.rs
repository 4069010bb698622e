use std::collections::VecDeque;

use pulp::Arch;
use rand::SeedableRng;

use super::{Curriculum, Practice, StoredPractice};
use crate::endgame::network::Network;
use crate::endgame::{Position, Rules, Size};

/// The bits of the averaged weights, and the positions generated.
fn practise(arch: Arch, threads: usize, curriculum: &Curriculum, age: u64) -> (Vec<u32>, u64) {
    let mut average = Network::untrained().clone();
    let mut practice = Practice::new(average.clone(), age);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let generated = pool.install(|| practice.step(arch, curriculum, 7, 700, &mut average));
    (average.weights().into_iter().map(f32::to_bits).collect(), generated)
}

#[test]
fn the_weights_are_the_same_with_any_vector_instructions_and_threads() {
    let curriculum = Curriculum::new(Rules::default(), (Size::MIN, Size::known(10)), Vec::new());
    let mut paths = vec![Arch::new()];
    #[cfg(target_arch = "x86_64")]
    paths.extend(pulp::x86::V3::try_new().map(Arch::V3));

    let plain = practise(Arch::Scalar, 1, &curriculum, 600_000);
    assert!((3400..=3500).contains(&plain.1), "five tries a sample, but {}", plain.1);
    for arch in paths {
        assert!(practise(arch, 3, &curriculum, 600_000) == plain, "{arch:?}");
    }
}

#[test]
fn stored_practice_goes_on_exactly() {
    let rules = Rules::default();
    let curriculum = Curriculum::new(rules, (rules.size, rules.size), Vec::new());
    let step = |practice: &mut Practice| {
        let mut average = Network::untrained().clone();
        practice.step(Arch::new(), &curriculum, 0, 300, &mut average);
        average
    };
    let mut practice = Practice::new(Network::untrained().clone(), 600_000);
    practice.surprises.extend(Position::all(rules.size).take(50));
    step(&mut practice);

    let mut resumed = StoredPractice::from(&practice).restore().unwrap();
    assert_eq!(step(&mut resumed), step(&mut practice));
}

#[test]
fn the_board_grows_again_for_a_network_from_another_training() {
    let curriculum = Curriculum::new(Rules::new(Size::MAX), (Size::MAX, Size::MAX), Vec::new());
    let board = |own| {
        let (stage, rng) =
            (curriculum.stage(1_000_000 + own, own), &mut SeedableRng::seed_from_u64(0));
        curriculum.start(stage, &VecDeque::new(), rng).unwrap().0.size().get()
    };
    assert_eq!([board(0), board(200_000), board(400_000)], [8, 17, 26]);
}

#[test]
fn a_game_that_is_all_held_out_teaches_nothing() {
    let rules = Rules::new(Size::MIN);
    let problems = Position::all(rules.size).take(1000).collect();
    let mut curriculum = Curriculum::new(rules, (rules.size, rules.size), problems);
    assert!(!curriculum.is_starved());
    curriculum.hold_out(Position::all(rules.size));
    assert!(curriculum.is_starved());

    let untrained = Network::untrained().weights().into_iter().map(f32::to_bits).collect();
    assert!(practise(Arch::new(), 1, &curriculum, 0) == (untrained, 0));
}

#[test]
fn a_walk_never_goes_on_to_a_position_that_is_held_out() {
    let rules = Rules::new(Size::MIN);
    let mut curriculum = Curriculum::new(rules, (rules.size, rules.size), Vec::new());
    let is_held_out = |position: &Position| position.black_king().x() <= 2;
    curriculum.hold_out(Position::all(rules.size).filter(is_held_out));

    let network = Network::untrained();
    let shared = super::Shared {
        arch: Arch::new(),
        network,
        backpropagation: &super::Backpropagation::through(network),
        curriculum: &curriculum,
        stage: curriculum.stage(u64::MAX, u64::MAX),
        surprises: &Position::all(rules.size).take(50).collect(),
    };
    let mut lane = super::Lane::new(0);
    lane.practise(&shared, 500);
    assert_eq!(lane.gradients.len(), 500);
    assert!(lane.gradients.iter().all(|gradient| curriculum.allows(&gradient.inputs.view)));
}
