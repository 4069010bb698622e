//! What each operator does to a board.

use proptest::prelude::*;
use rand::SeedableRng;

use super::*;
use crate::teams::testing::boards;

fn changes(parent: &Board, child: &Board) -> Vec<(Option<Piece>, Option<Piece>)> {
    let pairs = parent.cells.iter().copied().zip(child.cells.iter().copied());
    pairs.filter(|(before, after)| before != after).collect()
}

fn child(operator: Operator, parent: &Board, random: &mut Random) -> Board {
    let Method::Variation(vary) = operator.definition().method else {
        panic!("{operator} anneals")
    };
    let blank = parent.cleared();
    vary(parent.clone(), &mut Breeding { kinds: &[Kind::Rook], mate: &|_| &blank, random }).unwrap()
}

#[test]
fn an_operator_has_one_name_in_flags_and_in_stored_settings() {
    for &operator in <Operator as VariantArray>::VARIANTS {
        assert_eq!(serde_json::to_value(operator).unwrap(), operator.name());
        assert_eq!(operator.name().to_uppercase().parse(), Ok(operator));
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(64))]

    #[test]
    fn each_operator_makes_the_change_that_it_names(parent in boards(2..=9_usize), seed: u64) {
        let random = &mut Random::seed_from_u64(seed);
        prop_assume!(!parent.is_empty() && parent.cells.contains(&None));

        let deleted = changes(&parent, &child(Operator::Delete, &parent, random));
        prop_assert!(matches!(deleted[..], [(Some(_), None)]));

        let recoloured = changes(&parent, &child(Operator::Recolour, &parent, random));
        prop_assert!(matches!(recoloured[..], [(Some(a), Some(b))] if a.kind == b.kind));

        let moved = changes(&parent, &child(Operator::Move, &parent, random));
        prop_assert!(matches!(moved[..], [(a, b), (c, d)] if (a, b) == (d, c) && a.xor(b).is_some()));

        let placed = child(Operator::Place, &parent.cleared(), random);
        prop_assert_eq!(placed.value(), Kind::Rook.value());

        let crossed = Ok(child(Operator::Crossover, &parent, random));
        let is_at = |k| crossed == parent.horizontal_crossover(k) || crossed == parent.vertical_crossover(k);
        prop_assert!((1..parent.size()).any(is_at));

        let kept: Vec<_> = child(Operator::Recombine, &parent, random).pieces().collect();
        let within = |x, y| parent.pieces().filter(move |(at, _)| at.x <= x && at.y <= y);
        let is_side = |k| within(k, u8::MAX).eq(kept.clone()) || within(u8::MAX, k).eq(kept.clone());
        prop_assert!((1..parent.size() as u8).any(is_side));
    }
}
