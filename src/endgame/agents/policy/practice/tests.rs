use rand::SeedableRng;

use super::*;
use crate::codec;
use crate::endgame::agents::Task;
use crate::endgame::agents::policy::replay::KnownMoves;
use crate::endgame::settings::{BoardSizes, Settings};
use crate::endgame::{Problem, Size};
use crate::harness::settings::Declared;

/// It practises on every board up to `size`.
fn task(size: Size, test_starts: impl IntoIterator<Item = Position>) -> Task {
    let problems = Position::all(size).take(1000).map(|start| Problem::new("", start)).collect();
    let settings =
        Settings { practice_sizes: Some(BoardSizes(Size::MIN, size)), ..Settings::defaults() };
    let mut task = Task::new(settings, size, problems).unwrap();
    task.held_out.extend(test_starts);
    task
}

fn untrained(samples: u64) -> TrainedNetwork {
    TrainedNetwork { network: Network::untrained().clone(), samples }
}

/// The bits of the averaged weights after a step of 700 samples, and the positions generated.
fn step(practice: &mut Practice, arch: Arch, task: &Task, params: &Params) -> (Vec<u32>, u64) {
    step_with_replay(practice, arch, task, params, 0.0)
}

fn step_with_replay(
    practice: &mut Practice,
    arch: Arch,
    task: &Task,
    params: &Params,
    replay: f32,
) -> (Vec<u32>, u64) {
    let curriculum = &Curriculum::new(task);
    let lesson =
        Lesson { arch, params: PolicyParams::read(params).unwrap(), curriculum, seed: 7, replay };
    let (mut env, mut average) = (task.env(0, &|| false), untrained(0));
    practice
        .step(lesson, &mut env, 700, u64::MAX, &mut average, &mut ReplayMemory::default())
        .unwrap();
    (average.network.weights().into_iter().map(f32::to_bits).collect(), env.spent())
}

#[test]
fn the_weights_are_the_same_with_any_vector_instructions_and_threads() {
    let task = task(Size::known(10), []);
    let practise = |arch, threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut practice = Practice::new(&untrained(600_000));
        pool.install(|| {
            [0.0, 0.5].map(|replay| {
                step_with_replay(&mut practice, arch, &task, &Params::default(), replay)
            })
        })
    };
    let mut paths = vec![Arch::new()];
    #[cfg(target_arch = "x86_64")]
    paths.extend(pulp::x86::V3::try_new().map(Arch::V3));

    let plain = practise(Arch::Scalar, 1);
    for arch in paths {
        assert!(practise(arch, 3) == plain, "{arch:?}");
    }
}

/// No position has fewer than four moves, so each sample makes all its tries.
#[test]
fn each_try_costs_exactly_one_position() {
    let task = task(Size::STANDARD, []);
    for (age, tries, per_sample) in [(600_000, 2, 2), (600_000, 4, 4), (0, 2, 4)] {
        let (mut practice, params) = (Practice::new(&untrained(age)), [("tries", tries)]);
        let (_, cost) = step(&mut practice, Arch::new(), &task, &Params::from_iter(params));
        assert_eq!(cost, 700 * per_sample);
    }
}

#[test]
fn stored_practice_goes_on_exactly() {
    let task = task(Size::STANDARD, []);
    let step = |practice: &mut Practice| step(practice, Arch::new(), &task, &Params::default());
    let mut practice = Practice::new(&untrained(600_000));
    practice.high_error_states.extend(Position::all(Size::STANDARD).take(50));
    step(&mut practice);

    let mut stored = Vec::new();
    codec::encode(&practice, &mut stored);
    let mut resumed = codec::decode_all(&stored).unwrap();
    assert!(step(&mut resumed) == step(&mut practice));
}

#[test]
fn the_board_grows_again_for_a_network_from_another_training() {
    let task = Task::new(Settings::defaults(), Size::MAX, [].into()).unwrap();
    let curriculum = Curriculum::new(&task);
    let board = |own| {
        let (stage, rng) =
            (curriculum.stage(1_000_000 + own, own), &mut SeedableRng::seed_from_u64(0));
        curriculum.start(stage, &[], &VecDeque::new(), rng).unwrap().0.size().get()
    };
    assert_eq!([board(0), board(200_000), board(400_000)], [8, 17, 26]);
}

#[test]
fn a_game_that_is_all_held_out_teaches_nothing() {
    let task = task(Size::MIN, Position::all(Size::MIN));
    let before = Network::untrained().weights().into_iter().map(f32::to_bits).collect();
    let mut practice = Practice::new(&untrained(0));
    assert!(step(&mut practice, Arch::new(), &task, &Params::default()) == (before, 0));
}

#[test]
fn neither_a_walk_nor_replay_learns_from_a_position_that_is_held_out() {
    let task = task(Size::MIN, Position::all(Size::MIN).filter(|it| it.black_king().x() <= 2));
    let (curriculum, network) = (Curriculum::new(&task), Network::untrained());
    let mut memory = ReplayMemory::default();
    for position in Position::all(Size::MIN) {
        memory.add(position, KnownMoves::default());
    }
    let snapshot = Snapshot {
        arch: Arch::new(),
        network,
        backpropagation: &Backpropagation::through(network),
        curriculum: &curriculum,
        stage: curriculum.stage(u64::MAX, u64::MAX),
        high_error_states: &Position::all(Size::MIN).take(50).collect(),
        tries: 5,
        replay: 0.5,
        memory: &memory,
    };
    let mut actor = Actor::new(0, 0);
    actor.take_samples(&snapshot, &mut task.env(0, &|| false), 500);
    assert_eq!(actor.gradients.len(), 500);
    let held_out: Vec<_> = task.held_out.iter().map(|&it| curriculum.view(it).identity()).collect();
    assert!(actor.gradients.iter().all(|it| !held_out.contains(&it.inputs.view.identity())));
}
