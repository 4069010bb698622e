//! The strategy and the heuristic of one run, which this program may have or lack.

use std::sync::Arc;

use super::Components;
use crate::endgame::heuristics::{BUILT_IN, Batch};
use crate::endgame::{Heuristic, Position, SearchStrategy, Strategy};
use crate::harness::run::Revision;
use crate::harness::{Blame, Error};
use crate::input::quoted;

/// A strategy or a heuristic, and the name that it was asked for by.
pub(crate) struct Named<T: ?Sized + 'static> {
    pub name: Arc<str>,
    /// `None` if the program lacks it.
    code: Option<&'static T>,
    is_built_in: bool,
}

#[derive(Clone)]
pub(crate) struct Algorithms {
    pub strategy: Named<dyn SearchStrategy>,
    pub heuristic: Named<dyn Heuristic>,
}

impl Algorithms {
    pub(super) const DEFAULT_HEURISTIC: &str = BUILT_IN[0].0;

    pub(super) fn find(strategy: &str, heuristic: &str, components: &Components) -> Self {
        let built_in = strategy.parse().ok().map(Strategy::algorithm);
        let own = components.strategies.iter().find(|own| own.name() == strategy);
        let strategy = Named::new(strategy, built_in, own.copied());
        let built_in = BUILT_IN.iter().find(|(name, _)| *name == heuristic).map(|&(_, code)| code);
        let own = components.heuristics.iter().find(|own| own.name() == heuristic);
        Self { strategy, heuristic: Named::new(heuristic, built_in, own.copied()) }
    }

    /// Fails unless the program has both. Nothing may be searched or trained before this.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let lacking = [self.strategy.lacking("strategy"), self.heuristic.lacking("heuristic")];
        let lacking: Vec<_> = lacking.into_iter().flatten().collect();
        if lacking.is_empty() {
            return Ok(());
        }
        let cause = format!(
            "this program lacks the run's {}; use the program that made the run",
            lacking.join(" and its ")
        );
        Err(Error::refused(cause, Blame::Inputs))
    }

    pub(super) fn revisions(&self) -> impl Iterator<Item = Revision> {
        self.numbered().map(|(revision, _)| revision)
    }

    /// A user's component is part of a run's ID, so that a new revision starts new runs.
    pub(super) fn identity(&self) -> impl Iterator<Item = (&'static str, String)> {
        let own = self.numbered().filter(|(_, is_built_in)| !is_built_in);
        own.map(|(Revision { algorithm, number }, _)| ("revision", format!("{algorithm} {number}")))
    }

    fn numbered(&self) -> impl Iterator<Item = (Revision, bool)> {
        let Self { strategy, heuristic } = self;
        let of_strategy = strategy.code.map(|code| Revision::new(&*strategy.name, code.revision()));
        let name = format!("{} heuristic", heuristic.name);
        let of_heuristic = heuristic.code.map(|code| Revision::new(name, code.revision()));
        [of_strategy.zip(Some(strategy.is_built_in)), of_heuristic.zip(Some(heuristic.is_built_in))]
            .into_iter()
            .flatten()
    }
}

impl Default for Algorithms {
    fn default() -> Self {
        let strategy = Strategy::default().to_string();
        Self::find(&strategy, Self::DEFAULT_HEURISTIC, &Components::default())
    }
}

impl<T: ?Sized> Named<T> {
    fn new(name: &str, built_in: Option<&'static T>, own: Option<&'static T>) -> Self {
        Self { name: name.into(), code: built_in.or(own), is_built_in: built_in.is_some() }
    }

    pub(crate) const fn code(&self) -> Option<&'static T> {
        self.code
    }

    fn lacking(&self, kind: &str) -> Option<String> {
        self.code.is_none().then(|| format!("{kind} {}", quoted(&self.name)))
    }
}

impl<T: ?Sized> Clone for Named<T> {
    fn clone(&self) -> Self {
        Self { name: Arc::clone(&self.name), ..*self }
    }
}

/// One that is lacking knows nothing. It lets a run be opened and looked at.
impl Heuristic for Named<dyn Heuristic> {
    fn name(&self) -> &str {
        self.code.map_or(&self.name, Heuristic::name)
    }

    fn revision(&self) -> u32 {
        self.code.map_or(1, Heuristic::revision)
    }

    fn estimate(&self, position: Position) -> f32 {
        self.code.map_or(f32::NAN, |code| code.estimate(position))
    }

    fn estimate_batch(&self, batch: Batch<'_>, estimates: &mut [f32]) {
        match self.code {
            Some(code) => code.estimate_batch(batch, estimates),
            None => estimates.fill(f32::NAN),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::endgame::runs::TrainingConfig;
    use crate::endgame::{Experience, Problem, Rules, Training, TrainingSettings};
    use crate::harness::run::{Config, Launch};

    struct Blind(u32);

    impl Heuristic for Blind {
        fn name(&self) -> &'static str {
            "blind"
        }

        fn revision(&self) -> u32 {
            self.0
        }

        fn estimate(&self, _: Position) -> f32 {
            1.0
        }
    }

    #[test]
    fn a_new_revision_of_a_users_heuristic_starts_new_runs_and_a_new_model() {
        let identity = |heuristic| {
            let overrides = toml::from_str("heuristic = 'blind'").unwrap();
            let mut config = TrainingConfig { overrides, ..TrainingConfig::default() };
            config.components.add_heuristic(heuristic);
            config.create(0, &[], Launch::default()).unwrap().describe().identity()
        };
        assert_eq!(identity(&Blind(1)), identity(&Blind(1)));
        assert_ne!(identity(&Blind(1)), identity(&Blind(2)));

        let (blank, start) = (Experience::new(Rules::default()), Problem::benchmark()[0].position);
        let training = Training::new(blank, Blind(1), vec![start], TrainingSettings::default());
        let experience = training.unwrap().into_experience();
        assert!(experience.needs_retraining(&Blind(2)) && !experience.needs_retraining(&Blind(1)));
    }

    #[test]
    #[should_panic = "is taken"]
    fn a_name_is_given_once() {
        let mut components = Components::default();
        components.add_heuristic(&Blind(1));
        components.add_heuristic(&Blind(2));
    }
}
