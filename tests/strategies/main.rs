//! Strategies of a library user's own, which reach the game through a counting `Search` alone.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rooklab::endgame::{
    BoxHeuristic, Experience, Game, Halt, Move, NodeId, Outcome, Piece, Position, Problem, Rules,
    Sampler, Search, SearchSettings, SearchStrategy, Size, Solution, Solver, Step, Strategy,
    Tablebase, Training, TrainingSettings, Tried,
};
use strum::VariantNames;

struct Closure<F>(F);

impl<F> SearchStrategy for Closure<F>
where
    F: Fn(&mut Search) -> Result<(), Halt> + Send + Sync + std::panic::RefUnwindSafe,
{
    fn name(&self) -> &'static str {
        "closure"
    }

    fn search(&self, search: &mut Search, _: &SearchSettings) -> Result<(), Halt> {
        self.0(search)
    }
}

fn strategy(
    search: impl Fn(&mut Search) -> Result<(), Halt> + Send + Sync + std::panic::RefUnwindSafe,
) -> impl SearchStrategy {
    Closure(search)
}

fn small() -> Rules {
    Rules::new(Size::new(5).unwrap())
}

fn starts(rules: Rules, count: usize) -> Vec<Position> {
    Sampler::new(rules).random(count, 0).unwrap().iter().map(|problem| problem.position).collect()
}

fn solve(rules: Rules, strategy: &impl SearchStrategy, budget: u32, start: Position) -> Solution {
    let (game, mut settings) = (Game::new(rules).unwrap(), SearchSettings::default());
    settings.budget = budget;
    let solver = Solver::new(&game, settings).unwrap().with_strategy(strategy);
    let solution = solver.solve(start).unwrap();
    let end = solution.turns.iter().fold(Step::Continues(start), |step, turn| {
        assert_eq!(step, Step::Continues(turn.position));
        game.play(turn.position, turn.white).unwrap()
    });
    assert_eq!(end == Step::Mate, solution.outcome == Outcome::Mate);
    solution
}

/// Depth first to `depth` moves, one try at a time, among the moves that `allowed` lets through.
fn descend(
    search: &mut Search,
    node: NodeId,
    depth: u32,
    allowed: &impl Fn(Move) -> bool,
) -> Result<bool, Halt> {
    for white in search.moves(node).filter(|&white| allowed(white)) {
        match search.try_move(node, white)? {
            Tried::Mate => return Ok(true),
            Tried::Continues(child) if depth > 1 && descend(search, child, depth - 1, allowed)? => {
                return Ok(true);
            }
            _ => {}
        }
    }
    Ok(false)
}

fn deepen(search: &mut Search, allowed: impl Fn(Move) -> bool) -> Result<(), Halt> {
    let mut depth = 1;
    while !descend(search, search.start(), depth, &allowed)? {
        depth += 1;
    }
    Ok(())
}

#[test]
fn iterative_deepening_finds_the_shortest_mates_and_pays_for_every_revisit() {
    let tablebase = Tablebase::shared(small()).unwrap();
    let tries = AtomicU32::new(0);
    let deepening = strategy(|search| {
        deepen(search, |_| {
            tries.fetch_add(1, Relaxed);
            true
        })
    });
    for start in starts(small(), 30) {
        let solution = solve(small(), &deepening, 10_000_000, start);
        assert_eq!(solution.moves(), tablebase.mate_in(start));
        assert_eq!(solution.generated, tries.swap(0, Relaxed));
    }
}

#[test]
fn a_mate_is_kept_when_the_budget_ends_after_it() {
    let insatiable = strategy(|search| {
        deepen(search, |_| true)?;
        loop {
            search.expand(search.start())?;
        }
    });
    let solution = solve(Rules::default(), &insatiable, 5000, Problem::benchmark()[2].position);
    assert_eq!((solution.moves(), solution.generated), (Some(2), 5000));
}

#[test]
fn looking_is_free_and_a_position_has_one_id() {
    let looking = strategy(|search| {
        let start = search.start();
        let white = search.moves(start).next().unwrap();
        assert!(search.estimate(start) >= 1.0);
        assert_eq!((search.generated(), search.left(), search.depth(start)), (0, 100, 0));
        let Tried::Continues(child) = search.try_move(start, white)? else { panic!() };
        assert!(!search.is_expanded(start));
        let expansion = search.expand(start)?;
        assert_eq!((search.children(expansion)[0], search.depth(child)), (child, 1));
        assert!(search.opened(expansion).eq(search.children(expansion)[1..].iter().copied()));
        Ok(())
    });
    let start = Problem::benchmark()[4].position;
    let solution = solve(Rules::default(), &looking, 100, start);
    assert_eq!(solution.outcome, Outcome::Exhausted);
    assert_eq!(solution.generated as usize, 1 + start.moves().len());
}

#[test]
fn an_illegal_move_ends_the_search_with_an_error() {
    let cheating = strategy(|search| {
        let to = search.position(search.start()).black_king();
        search.try_move(search.start(), Move { piece: Piece::Rook, to }).map(drop)
    });
    let solution = solve(Rules::default(), &cheating, 100, Problem::benchmark()[0].position);
    assert_eq!((solution.outcome, solution.generated), (Outcome::Error, 0));
    assert_eq!(solution.error.unwrap(), "Ra8 is not a legal move in Ke6 Rh7 ka8");
}

#[test]
fn trying_some_moves_teaches_mates_but_no_lower_bound() {
    // Its mates are often longer than the shortest, which a bound from its tries would deny.
    let blinkered = strategy(|search| deepen(search, |white| white.to.x() != 3));
    let (tablebase, starts) = (Tablebase::shared(small()).unwrap(), starts(small(), 30));
    let blank = Experience::new(small());
    let training = Training::new(blank, BoxHeuristic, starts.clone(), TrainingSettings::default());
    let mut training = training.unwrap().with_strategy(blinkered);
    training.epoch();

    let known: Vec<_> = training.experience().iter().collect();
    assert!(known.iter().all(|known| known.at_least == 1));
    assert!(known.iter().any(|known| known.mate_in > tablebase.mate_in(known.position)));
    for start in starts {
        if let Some(moves) = training.experience().get(start).unwrap().mate_in {
            let solution = training.solver().solve(start).unwrap();
            assert!(solution.moves().is_some_and(|played| played <= moves));
            assert_eq!(Some(solution.generated), solution.moves(), "it is played from memory");
        }
    }
}

#[test]
fn bounds_stay_true_when_expansions_mix_with_single_tries_and_the_budget_cuts_one_short() {
    let mixing = strategy(|search| {
        let mut nodes = vec![search.start()];
        for turn in 0.. {
            let node = nodes[turn / 2 % nodes.len()];
            if node.index() % 3 == 0 {
                let expansion = search.expand(node)?;
                nodes.extend(search.opened(expansion));
            } else if let Some(white) = search.moves(node).nth(turn % 4)
                && let Tried::Continues(child) = search.try_move(node, white)?
            {
                nodes.push(child);
            }
        }
        Ok(())
    });
    let tablebase = Tablebase::shared(small()).unwrap();
    let mut settings = TrainingSettings::default();
    settings.search.budget = 500;
    let training =
        Training::new(Experience::new(small()), BoxHeuristic, starts(small(), 100), settings);
    let mut training = training.unwrap().with_strategy(mixing);
    training.epoch();
    assert!(training.experience().iter().any(|known| known.at_least > 1));
    for known in training.experience().iter() {
        let shortest = tablebase.mate_in(known.position).unwrap();
        assert!(known.at_least <= shortest && shortest <= known.mate_in.unwrap_or(u32::MAX));
    }
}

#[test]
fn each_built_in_strategy_has_one_name() {
    for &name in Strategy::VARIANTS {
        assert_eq!(name.parse::<Strategy>().unwrap().algorithm().name(), name);
    }
}

fn brief_policy() -> TrainingSettings {
    let mut settings = TrainingSettings::default();
    (settings.search.strategy, settings.search.budget) = (Strategy::Policy, 30);
    settings.practice = 200;
    settings
}

fn after_an_epoch(mut training: Training) -> Experience {
    training.epoch();
    training.into_experience()
}

#[test]
fn a_strategy_that_hands_on_to_the_policy_trains_its_network() {
    let training = |settings| {
        Training::new(Experience::new(small()), BoxHeuristic, starts(small(), 3), settings).unwrap()
    };
    let mut settings = brief_policy();
    settings.search.strategy = Strategy::AStar;
    let handing_on =
        strategy(|search| Strategy::Policy.algorithm().search(search, &SearchSettings::default()));
    let own = after_an_epoch(training(settings).with_strategy(handing_on));
    assert!(own == after_an_epoch(training(brief_policy())));
}

#[test]
fn a_network_is_kept_when_the_policy_is_named_after_the_training_is_made() {
    let training = |experience, settings| {
        Training::new(experience, BoxHeuristic, starts(small(), 3), settings).unwrap()
    };
    let trained = after_an_epoch(training(Experience::new(small()), brief_policy()));
    let again = training(trained.clone(), TrainingSettings::default())
        .with_strategy(Strategy::Policy.algorithm());
    assert!(*again.experience() == trained);
}
