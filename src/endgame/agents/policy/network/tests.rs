use pulp::Arch;

use super::*;
use crate::endgame::formats::sampler::Sampler;
use crate::endgame::rules::{Defender, Game, Origin, Step};

fn positions(rules: Rules, count: usize) -> Vec<Position> {
    let problems = Sampler::new(rules).random(count, 0).unwrap();
    problems.iter().map(|problem| problem.position).collect()
}

/// A loss in which the value and every score count, each by another factor.
fn factor(index: usize) -> f32 {
    [0.5, -1.0, 0.25][index % 3]
}

#[test]
fn an_update_follows_the_numerical_gradient_in_every_layer() {
    let (arch, rules) = (Arch::new(), Rules::new(Size::new(11).unwrap()));
    let views: Vec<_> = positions(rules, 3).into_iter().map(|p| View::new(rules, p)).collect();
    let loss = |network: &Network| -> f32 {
        let of_view = |view| {
            let activations = network.forward(arch, view);
            let moves = network.score_moves(arch, &activations);
            let scores = moves.iter().enumerate().map(|(at, scored)| factor(at) * scored.score);
            activations.value + scores.sum::<f32>()
        };
        views.iter().map(of_view).sum()
    };

    let mut network = Network::random(1);
    let backpropagation = Backpropagation::through(&network);
    let gradient = |view| {
        let activations = network.forward(arch, view);
        let moves = network.score_moves(arch, &activations).into_iter().enumerate();
        let outputs = OutputGradient::new(1.0, moves.map(|(at, scored)| (scored, factor(at))));
        backpropagation.gradient(arch, &activations, &outputs)
    };
    let gradients: Vec<_> = views.iter().map(gradient).collect();
    let (mut updated, mut optimiser) = (network.clone(), RmsProp::new(&network));
    optimiser.update(arch, &mut updated, &gradients.iter().collect::<Vec<_>>(), 1.0);

    // A step is the gradient times a factor for each row, which the optimiser's state gives away.
    let first_layer = network.tables.iter().map(Vec::len).sum::<usize>() + DISTANCES;
    let (mut checked, mut wrong) = (0, 0);
    for (number, (row, mean_square)) in updated.rows().zip(optimiser.0).enumerate() {
        let boost = if number < first_layer { optimiser::FIRST_LAYER_BOOST } else { 1.0 };
        // Unused rows of the tables are too many to try.
        if mean_square == 0.0 && number < first_layer && number % 100 != 0 {
            continue;
        }
        for column in [number % row.len(), (7 * number + 3) % row.len()] {
            let weight = network.rows().nth(number).unwrap()[column];
            let mut loss_at = |value| {
                network.rows_mut().nth(number).unwrap()[column] = value;
                loss(&network)
            };
            let (above, below, here) =
                (loss_at(weight + 2e-3), loss_at(weight - 2e-3), loss_at(weight));
            // The loss is piecewise linear, and has no derivative at a kink.
            if (above + below - 2.0 * here).abs() < 1e-5 {
                let numerical = (above - below) / 4e-3;
                let analytic = (weight - row[column]) * mean_square.sqrt() / boost;
                wrong += usize::from((numerical - analytic).abs() > 0.005 + 0.01 * analytic.abs());
                checked += usize::from(analytic.abs() > 0.05);
            }
        }
    }
    assert!(wrong == 0 && checked > 100, "{wrong} wrong, {checked} not near zero");
}

#[test]
fn every_legal_move_is_scored_once_on_any_board_and_from_any_origin() {
    for (side, defender, origin) in [
        (4, Defender::Scripted, Origin::TopLeft),
        (9, Defender::Perfect, Origin::BottomLeftTransposed),
        (26, Defender::Scripted, Origin::BottomLeft),
    ] {
        let rules = Rules { size: Size::new(side).unwrap(), defender, origin };
        for position in positions(rules, 100) {
            let network = Network::untrained();
            let activations = network.forward(Arch::new(), &View::new(rules, position));
            let scored = network.score_moves(Arch::new(), &activations);
            assert_eq!(scored.len(), position.moves().len());
            assert!(position.moves().all(|white| scored.iter().any(|it| it.white == white)));
        }
    }
}

#[test]
fn positions_that_look_alike_play_alike() {
    let plain = Rules::new(Size::new(6).unwrap());
    let outcomes = |game: &Game, view: View| -> Vec<_> {
        let real = Position::all(plain.size)
            .find(|&position| View::new(game.rules(), position).identity() == view.identity());
        let view = View::new(game.rules(), real.unwrap());
        let outcome = |white| match game.play(real.unwrap(), view.real(white)).unwrap() {
            Step::Continues(next) => Ok(View::new(game.rules(), next).identity()),
            end => Err(end),
        };
        view.image.moves().map(outcome).collect()
    };
    let upright = Game::new(plain).unwrap();
    for origin in [Origin::BottomLeft, Origin::TopLeftTransposed, Origin::BottomLeftTransposed] {
        let turned = Game::new(plain.with_origin(origin)).unwrap();
        for view in positions(plain, 8).into_iter().map(|position| View::new(plain, position)) {
            assert_eq!(outcomes(&upright, view), outcomes(&turned, view), "{origin}");
        }
    }
}

#[test]
fn only_the_weights_of_a_network_make_one() {
    let mut weights = Network::random(1).weights();
    assert_eq!(Network::from_weights(&weights), Some(Network::random(1)));
    assert_eq!(Network::from_weights(&weights[1..]), None);
    weights[0] = f32::NAN;
    assert_eq!(Network::from_weights(&weights), None);
}
