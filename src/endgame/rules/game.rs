//! One step of play: White's move and Black's forced reply.

use std::convert::Infallible;
use std::ops::ControlFlow;
use std::sync::Arc;

use arrayvec::ArrayVec;

use super::variant::{Choices, Script};
use super::{BlackOptions, Directions, Key, MOST_MOVES, Placement, Surroundings};
use crate::endgame::{Defender, Error, Move, Position, Rules, Size, Square, Tablebase};

/// [`Rules`] made ready for play. Clones share their tables.
#[derive(Debug, Clone)]
pub struct Game {
    rules: Rules,
    script: Arc<Script>,
    /// The perfect defender's private knowledge. It shows only in Black's replies.
    foresight: Option<Arc<Tablebase>>,
}

/// What a white move leads to once Black has replied. `P` stands for the position.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Step<P = Position> {
    /// Black moved, and White is to move again.
    Continues(P),
    /// White has won.
    Mate,
    /// Black cannot move and is not in check. White has failed.
    Stalemate,
    /// Black took the rook. White has failed.
    RookLost,
}

impl<P> Step<P> {
    /// The position, if play goes on.
    pub(crate) fn next(self) -> Option<P> {
        if let Self::Continues(next) = self { Some(next) } else { None }
    }

    /// What CSV files and the solver protocol call it.
    pub(crate) const fn name(&self) -> &'static str {
        match self {
            Self::Continues(_) => "continues",
            Self::Mate => "mate",
            Self::Stalemate => "stalemate",
            Self::RookLost => "rook-lost",
        }
    }
}

impl Game {
    /// Builds the defender that `rules` name.
    ///
    /// # Errors
    /// If they ask for the perfect defender on a board larger than 16×16.
    pub fn new(rules: Rules) -> Result<Self, Error> {
        Self::check(rules)?;
        let foresight = match rules.defender {
            Defender::Scripted => None,
            Defender::Perfect => Tablebase::shared(rules),
        };
        Ok(Self { rules, script: Arc::new(Script::new(rules)), foresight })
    }

    /// The rules of this game.
    #[must_use]
    pub const fn rules(&self) -> Rules {
        self.rules
    }

    /// Each of White's moves with what it leads to. A position on another board has none.
    pub fn successors(&self, position: Position) -> impl Iterator<Item = (Move, Step)> + use<> {
        let mut successors = ArrayVec::<_, MOST_MOVES>::new();
        if position.size() == self.rules.size {
            let ControlFlow::Continue(()) = self.visit_successors(position, |white, step| {
                successors.push((white, step));
                ControlFlow::<Infallible>::Continue(())
            });
        }
        successors.into_iter()
    }

    /// As [`Self::successors`], but no move is applied after `visit` has broken off.
    #[inline]
    pub(crate) fn visit_successors<B>(
        &self,
        position: Position,
        mut visit: impl FnMut(Move, Step) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let black = self.black(position);
        position.visit_moves(
            #[inline(always)]
            |white| visit(white, black.answer(white)),
        )
    }

    /// What one move leads to, or `None` if it is not legal.
    #[must_use]
    pub fn play(&self, position: Position, white: Move) -> Option<Step> {
        let legal = position.size() == self.rules.size && position.moves().any(|m| m == white);
        legal.then(|| self.black(position).answer(white))
    }

    /// What a move leads to that is known to be legal. Only the counter may call this.
    #[inline]
    pub(crate) fn play_legal(&self, position: Position, white: Move) -> Step {
        self.black(position).answer(white)
    }

    /// The step after which the pieces stand as in `next`, if there is one that is no draw.
    pub(crate) fn step_to(&self, position: Position, next: Key) -> Option<Step> {
        let white = position.placement().move_to(Placement::from_key(next));
        self.play(position, white).filter(|step| match step {
            Step::Continues(reached) => reached.key() == next,
            Step::Mate => position.placement().after(white).key() == next,
            Step::Stalemate | Step::RookLost => false,
        })
    }

    /// Fails as [`Self::new`] would, without building anything.
    pub(crate) fn check(rules: Rules) -> Result<(), Error> {
        match rules.defender {
            Defender::Perfect if rules.size > Tablebase::LARGEST => {
                Err(Error::TooLargeForPerfectDefender(rules.size))
            }
            _ => Ok(()),
        }
    }

    #[inline]
    fn black(&self, position: Position) -> Black<'_> {
        let choices = self.script.choices(position.black_king());
        let neighbours = Directions::on_board(position.black_king(), position.size());
        Black { position, neighbours, choices, foresight: self.foresight.as_deref() }
    }
}

/// Black, waiting for White's move from one position.
struct Black<'a> {
    position: Position,
    neighbours: Directions,
    choices: &'a Choices,
    foresight: Option<&'a Tablebase>,
}

impl Black<'_> {
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "measured: see `Position::visit_moves`")]
    fn answer(&self, white: Move) -> Step {
        let (size, placement) = (self.position.size(), self.position.placement().after(white));
        match Surroundings::of(placement).options_among(self.neighbours) {
            BlackOptions::Mated => Step::Mate,
            BlackOptions::Stalemated => Step::Stalemate,
            BlackOptions::TakesRook => Step::RookLost,
            BlackOptions::Moves(safe) => {
                let best = match self.foresight {
                    Some(tablebase) => slowest_to_lose(tablebase, size, placement.key(), safe),
                    None => safe,
                };
                Step::Continues(with_black_king(size, placement, self.choices.among(best)))
            }
        }
    }
}

#[inline(never)]
fn slowest_to_lose(tablebase: &Tablebase, size: Size, key: Key, safe: Directions) -> Directions {
    let placement = Placement::from_key(key);
    let (mut longest, mut best) = (0, 0);
    for square in safe.squares(placement.black_king) {
        let moves = tablebase.mate_in(with_black_king(size, placement, square)).unwrap_or(u32::MAX);
        if moves > longest {
            (longest, best) = (moves, 0);
        }
        if moves == longest {
            best |= Directions::onto(placement.black_king, square).bits();
        }
    }
    Directions::from_bits(best)
}

#[inline]
fn with_black_king(size: Size, placement: Placement, black_king: Square) -> Position {
    Position::trusted(size, Placement { black_king, ..placement }.key())
}
