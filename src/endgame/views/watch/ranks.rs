//! Fitting a tall board into a short terminal by folding away its empty ranks.

use std::cmp::Reverse;

use crate::endgame::Square;
use crate::endgame::views::scene::Scene;

/// The rows to draw for `scene` in at most `height` lines: a `y`, or `None` for a fold.
///
/// The ranks furthest from all that happens in `game` go first, so that the folds stay where they
/// are from move to move. There is no answer if what the scene shows does not fit.
pub(super) fn fit(scene: &Scene, game: &[Scene], height: usize) -> Option<Vec<Option<u8>>> {
    let all = 1..=scene.size.get();
    let mut spare: Vec<_> = all.clone().filter(|&y| used(scene).all(|used| used != y)).collect();
    spare.sort_by_cached_key(|&y| {
        Reverse(game.iter().flat_map(used).map(|used| used.abs_diff(y)).min())
    });
    let rows = |hidden: &[u8]| {
        // Folding one rank by itself would save nothing.
        let folds =
            |y: u8| hidden.contains(&y) && (hidden.contains(&(y - 1)) || hidden.contains(&(y + 1)));
        let mut rows: Vec<_> = all.clone().map(|y| (!folds(y)).then_some(y)).collect();
        rows.dedup();
        rows
    };
    (0..=spare.len()).map(|count| rows(&spare[..count])).find(|rows| rows.len() <= height)
}

/// The `y` of every piece and mark.
fn used(scene: &Scene) -> impl Iterator<Item = u8> {
    let pieces = [scene.white_king, scene.rook, scene.black_king];
    let vacated = scene.last.as_ref().map(|last| last.from);
    pieces.into_iter().chain(vacated).chain(scene.denied.iter().copied()).map(Square::y)
}
