//! What the table alone saves on untrained starts, a move or two before a trained line.

use std::collections::HashSet;

use rooklab::endgame::{
    BoxHeuristic, Experience, Game, Learner, Position, Problem, Rules, Solver, Step, Training,
    TrainingSettings,
};

pub(crate) fn compare() {
    let game = Game::new(Rules::default()).unwrap();
    let mut settings = TrainingSettings::default();
    settings.search.learner = Learner::Table;
    let benchmark = Problem::benchmark().iter().map(|problem| problem.position).collect();
    let mut training =
        Training::new(Experience::new(game.rules()), BoxHeuristic, benchmark, settings).unwrap();
    for _ in 0..10 {
        training.epoch();
    }
    let (blank, experience) = (Solver::new(&game, settings.search).unwrap(), training.experience());

    let mut reached: HashSet<_> =
        experience.iter().filter(|known| known.trained).map(|known| known.position).collect();
    for moves in ["one move", "two moves"] {
        let leads_in = |(_, step)| matches!(step, Step::Continues(next) if reached.contains(&next));
        let is_before =
            |start: &Position| !reached.contains(start) && game.successors(*start).any(leads_in);
        let starts: Vec<_> = Position::all(game.rules().size).filter(is_before).collect();
        let unmet: Vec<_> =
            starts.iter().copied().filter(|&start| experience.get(start).is_none()).collect();
        for (which, starts) in [("starts", &starts), ("of them not in the table", &unmet)] {
            let (without, with) =
                (mean_generated(&blank, starts), mean_generated(&training.solver(), starts));
            println!(
                "near lines, {moves} before: {} {which}: {without:.1} positions without the table, {with:.1} with it",
                starts.len()
            );
        }
        reached.extend(starts);
    }
}

fn mean_generated(solver: &Solver, starts: &[Position]) -> f64 {
    let generated: u32 = starts.iter().map(|&start| solver.solve(start).unwrap().generated).sum();
    f64::from(generated) / starts.len() as f64
}
