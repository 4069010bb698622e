//! How an evolution begins: afresh, or with what another has found.

use rand::SeedableRng;

use super::gateway::{Count, Gateway};
use super::multi_start::MultiStart;
use super::nsga2::Population;
use super::selection::OperatorSelection;
use super::state::State;
use super::transfer::{self, Scaled};
use super::{Algorithm, Evolution, Random, Settings};
use crate::teams::{Board, Error};

impl Evolution {
    /// An evolution whose front holds just the starting board.
    ///
    /// # Errors
    ///
    /// If the settings allow no piece or no operator, if the start holds a kind of piece that they
    /// exclude, if it is empty and no operator places pieces, or if the operators, weights or
    /// population do not suit the algorithm.
    pub fn new(settings: Settings) -> Result<Self, Error> {
        Self::begin(settings, Vec::new(), Vec::new(), OperatorSelection::default())
    }

    /// A new evolution that inherits the front of `earlier`, and its operators' credits.
    ///
    /// # Errors
    ///
    /// As [`Evolution::new`], and if the inherited boards do not belong to the game of `settings`.
    pub fn descended_from(earlier: &Self, settings: Settings) -> Result<Self, Error> {
        let State { gateway, selection, .. } = &earlier.state;
        let boards = gateway.boards().cloned().collect();
        Self::begin(settings, boards, Vec::new(), selection.bequeathed())
    }

    /// As [`Evolution::descended_from`], but the board may be of another size. Boards from all along
    /// the front of `earlier` are then scaled, and annealing starts from them.
    ///
    /// # Errors
    ///
    /// As [`Evolution::new`], and if the inherited boards have other teams or pieces than `settings`.
    pub fn scaled_from(earlier: &Self, settings: Settings) -> Result<Self, Error> {
        let State { settings: Settings { start, .. }, gateway, selection, .. } = &earlier.state;
        if start.size() == settings.start.size() || start.teams() != settings.start.teams() {
            return Self::descended_from(earlier, settings);
        }
        let scaled = transfer::scale(gateway.front(), &settings.start);
        let boards = scaled.iter().map(|scaled| scaled.board.clone()).collect();
        Self::begin(settings, boards, scaled, selection.bequeathed())
    }

    fn begin(
        settings: Settings,
        mut given: Vec<Board>,
        scaled: Vec<Scaled>,
        selection: OperatorSelection,
    ) -> Result<Self, Error> {
        settings.check(given.iter())?;
        given.push(settings.start.clone());
        let (multi_start, population) = match settings.algorithm {
            Algorithm::Anneal => {
                (MultiStart { scaled, ..MultiStart::default() }, Population::default())
            }
            Algorithm::Nsga2 => (
                MultiStart::default(),
                Population::new(given.iter().filter(|board| !board.is_empty()).cloned()),
            ),
        };
        let state = State {
            revisions: settings.operators.iter().map(|&it| (it, it.revision())).collect(),
            generation: 0,
            random: Random::seed_from_u64(settings.seed),
            gateway: Gateway::new(given, Count::default()),
            selection,
            multi_start,
            population,
            settings,
        };
        Ok(Self { state, has_operators: true })
    }
}
