//! The strategies and heuristics that a program has, and that flags and runs call by name.

use clap::Arg;
use strum::VariantNames;

use crate::endgame::heuristics::BUILT_IN;
use crate::endgame::{Heuristic, SearchStrategy, Strategy};
use crate::harness::choice::Names;

/// Those that a user has added to the built-in ones.
#[derive(Clone, Default)]
pub(crate) struct Components {
    pub(super) strategies: Vec<&'static dyn SearchStrategy>,
    pub(super) heuristics: Vec<&'static dyn Heuristic>,
}

impl Components {
    pub(crate) fn add_strategy(&mut self, strategy: &'static dyn SearchStrategy) {
        check_name(strategy.name(), &self.strategy_names());
        self.strategies.push(strategy);
    }

    pub(crate) fn add_heuristic(&mut self, heuristic: &'static dyn Heuristic) {
        check_name(heuristic.name(), &self.heuristic_names());
        self.heuristics.push(heuristic);
    }

    /// Gives `--strategy` and `--heuristic` their values.
    pub(crate) fn complete(&self, flag: Arg) -> Arg {
        match flag.get_long() {
            Some("strategy") => flag.value_parser(self.strategy_names()),
            Some("heuristic") => flag.value_parser(self.heuristic_names()),
            _ => flag,
        }
    }

    fn strategy_names(&self) -> Names {
        let own = self.strategies.iter().map(|&strategy| strategy.name());
        Names {
            names: Strategy::VARIANTS.iter().copied().chain(own).collect(),
            alias: |alias| Some(alias.parse::<Strategy>().ok()?.algorithm().name()),
        }
    }

    fn heuristic_names(&self) -> Names {
        let own = self.heuristics.iter().map(|&heuristic| heuristic.name());
        Names {
            names: BUILT_IN.iter().map(|&(name, _)| name).chain(own).collect(),
            alias: |alias| Some(BUILT_IN.iter().find(|(_, it)| it.name() == alias)?.0),
        }
    }
}

/// A name must be easy to type, and safe in a shell command, a CSV cell and a page.
fn check_name(name: &str, taken: &Names) {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    assert!(
        name.starts_with(|c: char| c.is_ascii_lowercase()) && name.chars().all(is_plain),
        "{name:?} cannot name a component; use small letters, digits and hyphens, as in \"ida-star\""
    );
    assert!(taken.find(name).is_none(), "the name {name:?} is taken; give the component another");
}
