//! Plugs in a heuristic of one's own, and lets training correct it.
//!
//! Run it with `cargo run --release --example own_heuristic`.

use rooklab::endgame::{
    Error, Experience, Heuristic, Position, Problem, Rules, Sampler, Solver, Training,
    TrainingSettings,
};

/// The rule of thumb for beginners: drive the king to an edge, and bring your own king near.
struct EdgeAndKings;

impl Heuristic for EdgeAndKings {
    fn name(&self) -> &'static str {
        "edge-and-kings"
    }

    fn estimate(&self, position: Position) -> f32 {
        let (black, side) = (position.black_king(), position.size().get());
        let to_edge = [black.x() - 1, black.y() - 1, side - black.x(), side - black.y()];
        let to_edge = to_edge.into_iter().min().unwrap_or(0);
        f32::from(to_edge + position.white_king().distance(black)) - 1.0
    }
}

fn main() -> Result<(), Error> {
    let rules = Rules::default();
    let train: Vec<_> =
        Sampler::new(rules).random(200, 1)?.iter().map(|problem| problem.position).collect();
    let test = Sampler::new(rules).excluding(train.iter().copied()).random(200, 2)?;

    let mut training =
        Training::new(Experience::new(rules), EdgeAndKings, train, TrainingSettings::default())?;
    measure("before training", &training.solver(), &test)?;
    for _ in 0..3 {
        training.epoch();
    }
    measure("after 3 epochs", &training.solver(), &test)
}

fn measure(when: &str, solver: &Solver<impl Heuristic>, problems: &[Problem]) -> Result<(), Error> {
    let (mut mated, mut generated) = (0, 0);
    for problem in problems {
        let solution = solver.solve(problem.position)?;
        mated += usize::from(solution.moves().is_some());
        generated += solution.generated as usize;
    }
    let count = problems.len();
    println!(
        "{when}: {mated} of {count} unseen problems mated, {} positions each",
        generated / count
    );
    Ok(())
}
