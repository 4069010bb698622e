//! Strategies of a library user's own, which reach the game through a counting `Search` alone.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use strum::VariantArray;

use super::{entries, table, trained, try_player};
use crate::endgame::agents::Registry;
use crate::endgame::formats::problems::Problem;
use crate::endgame::rules::{Game, Move, Piece, Position, Rules, Step, Tablebase};
use crate::endgame::runs::Player;
use crate::endgame::search::{
    Halt, NodeId, Outcome, Search, SearchSettings, SearchStrategy, Solution, Strategy, Tried,
};
use crate::endgame::testing::{random_starts, rules};

#[derive(Clone, Copy)]
struct Own(fn(&mut Search) -> Result<(), Halt>);

impl SearchStrategy for Own {
    fn name(&self) -> &'static str {
        "own"
    }

    fn search(&self, search: &mut Search, _: &SearchSettings) -> Result<(), Halt> {
        self.0(search)
    }
}

fn player(rules: Rules, strategy: Own, budget: u32, starts: &[Position]) -> Player {
    let mut registry = Registry::default();
    registry.add_strategy(Box::leak(Box::new(strategy)));
    try_player(&registry, rules, &format!("strategy = 'own'\nbudget = {budget}"), starts).unwrap()
}

fn solve(rules: Rules, strategy: Own, budget: u32, start: Position) -> Solution {
    let game = Game::new(rules).unwrap();
    let solution = player(rules, strategy, budget, &[]).solve(start).unwrap();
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
    static TRIES: AtomicU32 = AtomicU32::new(0);
    let tablebase = Tablebase::shared(rules(5)).unwrap();
    let deepening = Own(|search| {
        deepen(search, |_| {
            TRIES.fetch_add(1, Relaxed);
            true
        })
    });
    for start in random_starts(rules(5), 30, 0) {
        let solution = solve(rules(5), deepening, 10_000_000, start);
        assert_eq!(solution.moves(), tablebase.mate_in(start));
        assert_eq!(solution.generated, TRIES.swap(0, Relaxed));
    }
}

#[test]
fn a_mate_is_kept_when_the_budget_ends_after_it() {
    let insatiable = Own(|search| {
        deepen(search, |_| true)?;
        loop {
            search.expand(search.start())?;
        }
    });
    let solution = solve(Rules::default(), insatiable, 5000, Problem::benchmark()[2].position);
    assert_eq!((solution.moves(), solution.generated), (Some(2), 5000));
}

#[test]
fn looking_is_free_and_a_position_has_one_id() {
    let looking = Own(|search| {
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
    let solution = solve(Rules::default(), looking, 100, start);
    assert_eq!(solution.outcome, Outcome::Exhausted);
    assert_eq!(solution.generated as usize, 1 + start.moves().len());
}

#[test]
fn an_illegal_move_ends_the_search_with_an_error() {
    let cheating = Own(|search| {
        let to = search.position(search.start()).black_king();
        search.try_move(search.start(), Move { piece: Piece::Rook, to }).map(drop)
    });
    let solution = solve(Rules::default(), cheating, 100, Problem::benchmark()[0].position);
    assert_eq!((solution.outcome, solution.generated), (Outcome::Error, 0));
    assert_eq!(solution.error.unwrap(), "Ra8 is not a legal move in Ke6 Rh7 ka8");
}

#[test]
fn trying_some_moves_teaches_mates_but_no_lower_bound() {
    // Its mates are often longer than the shortest, which a bound from its tries would deny.
    let blinkered = Own(|search| deepen(search, |white| white.to.x() != 3));
    let (tablebase, starts) =
        (Tablebase::shared(rules(5)).unwrap(), random_starts(rules(5), 30, 0));
    let player = trained(player(rules(5), blinkered, 10_000, &starts), 1);

    let known = entries(&player);
    assert!(known.iter().all(|(_, entry)| entry.at_least == 1));
    let mut mates = known.iter().filter(|(_, entry)| entry.has_mate());
    assert!(mates.any(|&(at, entry)| Some(entry.mate_in.into()) > tablebase.mate_in(at)));
    for start in starts {
        let entry = table(&player).get(start.key()).unwrap();
        if entry.has_mate() {
            let solution = player.solve(start).unwrap();
            assert!(solution.moves().is_some_and(|played| played <= entry.mate_in.into()));
            assert_eq!(Some(solution.generated), solution.moves(), "it is played from memory");
        }
    }
}

#[test]
fn bounds_stay_true_when_expansions_mix_with_single_tries_and_the_budget_cuts_one_short() {
    let mixing = Own(|search| {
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
    let tablebase = Tablebase::shared(rules(5)).unwrap();
    let known =
        entries(&trained(player(rules(5), mixing, 500, &random_starts(rules(5), 100, 0)), 1));
    assert!(known.iter().any(|(_, entry)| entry.at_least > 1));
    for (position, entry) in known {
        let shortest = tablebase.mate_in(position).unwrap();
        assert!((entry.at_least.into()..=entry.mate_in.into()).contains(&shortest));
    }
}

#[test]
fn each_built_in_strategy_has_one_name() {
    let names: Vec<_> = Strategy::VARIANTS.iter().map(Strategy::name).collect();
    assert_eq!(names, ["breadth-first", "greedy", "astar", "beam"]);
    for &strategy in Strategy::VARIANTS {
        assert_eq!(strategy.name().parse(), Ok(strategy));
    }
}
