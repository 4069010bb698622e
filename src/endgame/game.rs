//! One step of play: White's move and Black's forced reply.

use std::sync::Arc;

use super::chess::{Directions, Placement, Plight, Surroundings};
use super::script::Script;
use super::{Defender, Error, Move, Position, Rules, Square, Tablebase};

/// [`Rules`] made ready for play. Clones share their tables.
#[derive(Debug, Clone)]
pub struct Game {
    rules: Rules,
    script: Arc<Script>,
    /// The perfect defender's private knowledge. It shows only in Black's replies.
    foresight: Option<Arc<Tablebase>>,
}

/// What a white move leads to once Black has replied.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Step {
    /// Black moved, and White is to move again.
    Continues(Position),
    /// White has won.
    Mate,
    /// Black cannot move and is not in check. White has failed.
    Stalemate,
    /// Black took the rook. White has failed.
    RookLost,
}

impl Game {
    /// Builds the defender that `rules` name.
    ///
    /// # Errors
    /// If they ask for the perfect defender on a board larger than 16×16.
    pub fn new(rules: Rules) -> Result<Self, Error> {
        let foresight = match rules.defender {
            Defender::Scripted => None,
            Defender::Perfect => Some(
                Tablebase::shared(rules).ok_or(Error::TooLargeForPerfectDefender(rules.size))?,
            ),
        };
        Ok(Self { rules, script: Arc::new(Script::new(rules)), foresight })
    }

    /// The rules of this game.
    #[must_use]
    pub const fn rules(&self) -> Rules {
        self.rules
    }

    /// Each of White's moves with what it leads to. A position on another board has none.
    #[inline]
    pub fn successors(&self, position: Position) -> impl Iterator<Item = (Move, Step)> {
        let moves = position.moves();
        let playable = if position.size() == self.rules.size { moves.len() } else { 0 };
        moves.take(playable).map(move |white| (white, self.step(position, white)))
    }

    /// What one move leads to, or `None` if it is not legal.
    #[must_use]
    pub fn play(&self, position: Position, white: Move) -> Option<Step> {
        let legal = position.size() == self.rules.size && position.moves().any(|m| m == white);
        legal.then(|| self.step(position, white))
    }

    pub(crate) fn check_board(&self, position: Position) -> Result<(), Error> {
        if position.size() == self.rules.size {
            Ok(())
        } else {
            Err(Error::OtherBoard { position: position.size(), game: self.rules.size })
        }
    }

    #[inline]
    fn step(&self, position: Position, white: Move) -> Step {
        let placement = position.placement().after(white);
        match Surroundings::of(placement).plight(self.rules.size) {
            Plight::Mated => Step::Mate,
            Plight::Stalemated => Step::Stalemate,
            Plight::TakesRook => Step::RookLost,
            Plight::Moves(safe) => {
                let best = match &self.foresight {
                    Some(tablebase) => self.slowest_to_lose(tablebase, placement, safe),
                    None => safe,
                };
                let black_king = self.script.choose(placement.black_king, best);
                Step::Continues(self.with_black_king(placement, black_king))
            }
        }
    }

    fn slowest_to_lose(
        &self,
        tablebase: &Tablebase,
        placement: Placement,
        safe: Directions,
    ) -> Directions {
        let (mut longest, mut best) = (0, 0);
        for square in safe.squares(placement.black_king) {
            let moves =
                tablebase.mate_in(self.with_black_king(placement, square)).unwrap_or(u32::MAX);
            let direction = Directions::onto(placement.black_king, square).bits();
            best = if moves > longest { 0 } else { best }
                | if moves >= longest { direction } else { 0 };
            longest = longest.max(moves);
        }
        Directions::from_bits(best)
    }

    #[inline]
    fn with_black_king(&self, placement: Placement, black_king: Square) -> Position {
        Position::trusted(self.rules.size, Placement { black_king, ..placement }.key())
    }
}
