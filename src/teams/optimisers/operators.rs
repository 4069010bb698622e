//! The operators by name: the registry of variations, and the two that anneal.

use strum::VariantArray;

use super::variations::{BUILT_IN, Breeding, Variation};
use crate::input::{is_identifier, is_plain_name, python_file, quoted};
use crate::teams::{Board, Kind};

/// An operator that anneals, where a variation makes a child in one move.
#[derive(Debug, Clone, Copy, PartialEq, Eq, VariantArray)]
pub(crate) enum Annealer {
    /// It aims at the strongest board with a random allowance of attacks.
    Anneal,
    /// It aims at the strongest board with no attack.
    Pacify,
}

impl Annealer {
    pub(super) fn named(name: &str) -> Option<Self> {
        Self::VARIANTS.iter().copied().find(|annealer| annealer.name() == name)
    }

    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Anneal => "anneal",
            Self::Pacify => "pacify",
        }
    }

    /// Its claim on the effort, unless it is given another. That of a variation is 1.
    pub(crate) const fn weight(self) -> f64 {
        match self {
            Self::Anneal => 32.0,
            Self::Pacify => 28.0,
        }
    }

    /// It goes up with every change that gives other boards for the same seed.
    const fn revision(self) -> u32 {
        match self {
            Self::Anneal => 3,
            Self::Pacify => 4,
        }
    }
}

/// The names of our own operators, in the order in which they work and are listed.
pub(super) fn built_in() -> impl Iterator<Item = &'static str> {
    let variations = BUILT_IN.iter().map(|&variation| variation.name());
    variations.chain(Annealer::VARIANTS.iter().map(|annealer| annealer.name()))
}

pub(crate) fn is_built_in(name: &str) -> bool {
    built_in().any(|own| own == name)
}

/// Whether an operator can have this name. Those in Python have their own, with or without a file.
pub(super) fn is_operator_name(name: &str) -> bool {
    is_plain_name(name) || is_identifier(name) || python_file(name).is_some()
}

/// Ours first, and then the user's by name, each once. So neither the order of a flag nor that of
/// registration changes a search.
pub(crate) fn in_order<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let mut names: Vec<_> = names.into_iter().collect();
    names.sort_by_cached_key(|&name| (built_in().take_while(|&own| own != name).count(), name));
    names.dedup();
    names
}

/// The variations that this program has: ours, and those that a user has added.
#[derive(Clone)]
pub(crate) struct Variations(Vec<&'static dyn Variation>);

impl Default for Variations {
    fn default() -> Self {
        Self(BUILT_IN.to_vec())
    }
}

impl Variations {
    /// Its name must not be among [`Variations::operators`] yet.
    pub(crate) fn add(&mut self, variation: &'static dyn Variation) {
        self.0.push(variation);
    }

    /// The name of every operator that a search can use.
    pub(crate) fn operators(&self) -> Vec<&'static str> {
        in_order(built_in().chain(self.0.iter().map(|&variation| variation.name())))
    }

    fn get(&self, name: &str) -> Result<&'static dyn Variation, OperatorError> {
        let found = self.0.iter().find(|variation| variation.name() == name);
        found.copied().ok_or_else(|| OperatorError::Lacking(name.into()))
    }

    /// The present revision of an operator, if this program has it.
    pub(crate) fn revision(&self, name: &str) -> Result<u32, OperatorError> {
        match Annealer::named(name) {
            Some(annealer) => Ok(annealer.revision()),
            None => Ok(self.get(name)?.revision()),
        }
    }

    /// Whether an operator is known to need a board that has pieces already.
    pub(super) fn needs_pieces(&self, name: &str) -> bool {
        self.get(name).is_ok_and(Variation::needs_pieces)
    }

    /// The child that the variation `name` makes, unless it finds nothing to work on.
    pub(super) fn child(
        &self,
        name: &str,
        parent: &Board,
        breeding: &mut Breeding,
    ) -> Result<Option<Board>, OperatorError> {
        let variation = self.get(name)?;
        let Some(child) = variation.vary(parent.clone(), breeding) else {
            return if variation.has_failed() {
                Err(OperatorError::Failed(name.into()))
            } else {
                Ok(None)
            };
        };
        // A run that held a board of another game could not be opened again.
        if !child.is_same_game(parent) {
            return Err(OperatorError::OtherGame(name.into()));
        }
        match child.kind_outside(breeding.kinds()) {
            Some(kind) => Err(OperatorError::Kind(name.into(), kind)),
            None => Ok(Some(child)),
        }
    }
}

/// Why the user's variation with this name cannot work.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub(crate) enum OperatorError {
    #[error("this program lacks the run's operator {}", quoted(.0))]
    Lacking(String),
    #[error("the operator {0} changed a board's size or number of teams; it must keep both")]
    OtherGame(String),
    #[error(
        "the operator {0} placed a {1}, which is not allowed; it must keep to the run's pieces"
    )]
    Kind(String, Kind),
    #[error("the operator {0} has failed")]
    Failed(String),
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;
    use crate::teams::optimisers::Random;

    struct Always(&'static str);

    impl Variation for Always {
        fn name(&self) -> &'static str {
            "always"
        }

        fn vary(&self, _: Board, _: &mut Breeding) -> Option<Board> {
            self.0.parse().ok()
        }
    }

    #[test]
    fn a_users_child_must_belong_to_the_game() {
        let parent = Board::empty(2, 5).unwrap();
        let child = |variation: &'static Always| {
            let random = &mut Random::seed_from_u64(0);
            let breeding = &mut Breeding { kinds: &[Kind::Rook], mate: &|_| &parent, random };
            Variations(vec![variation]).child("always", &parent, breeding)
        };
        let name = || "always".to_owned();
        assert_eq!(child(&Always("RR ./. .")), Ok("RR ./. .".parse().ok()));
        assert_eq!(child(&Always("RQ ./. .")), Err(OperatorError::Kind(name(), Kind::Queen)));
        assert_eq!(child(&Always("teams: 2\nRR ./. .")), Err(OperatorError::OtherGame(name())));
    }

    #[test]
    fn ours_come_first_and_each_has_a_plain_name_of_its_own() {
        let names = in_order(["swap", "pacify", "add", "move", "swap", "delete"]);
        assert_eq!(names, ["delete", "move", "pacify", "add", "swap"]);
        assert!(built_in().eq(Variations::default().operators()));
        assert!(built_in().all(is_plain_name));
    }
}
