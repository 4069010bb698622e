//! All that an evolution remembers.

use std::collections::BTreeMap;

use super::gateway::Gateway;
use super::multi_start::MultiStart;
use super::nsga2::Population;
use super::selection::OperatorSelection;
use super::{Algorithm, Operator, OperatorRecord, Random, Settings};
use crate::teams::{Error, Kind};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct State {
    pub settings: Settings,
    /// The revision that each operator had when the evolution began.
    pub revisions: BTreeMap<Operator, u32>,
    pub generation: u64,
    pub random: Random,
    pub gateway: Gateway,
    pub selection: OperatorSelection,
    /// Of these two, that of the algorithm not in use is empty.
    pub multi_start: MultiStart,
    pub population: Population,
}

impl State {
    pub(crate) fn check(&self) -> Result<(), Error> {
        let Self { gateway, multi_start, population, .. } = self;
        self.settings.check(gateway.boards().chain(multi_start.boards()).chain(population.boards()))
    }

    pub(crate) fn advance(&mut self) {
        let Self { settings, random, gateway, selection, .. } = self;
        let mut resources =
            Resources { settings, kinds: &settings.kinds(), random, gateway, selection };
        match settings.algorithm {
            Algorithm::Anneal => self.multi_start.advance(&mut resources),
            Algorithm::Nsga2 => self.population.advance(&mut resources),
        }
        self.generation = self.generation.saturating_add(1);
    }
}

/// What an algorithm makes a generation with.
pub(crate) struct Resources<'a> {
    pub settings: &'a Settings,
    /// The kinds allowed, from the cheapest to the dearest.
    pub kinds: &'a [Kind],
    pub random: &'a mut Random,
    pub gateway: &'a mut Gateway,
    pub selection: &'a mut OperatorSelection,
}

impl Resources<'_> {
    /// Does `work`, which says how often it used its operator, and tells what the gateway saw of it.
    pub(crate) fn record(&mut self, work: impl FnOnce(&mut Self) -> u64) -> OperatorRecord {
        let (evaluations, improvements) =
            (self.gateway.count().total(), self.gateway.improvements().len());
        OperatorRecord {
            uses: work(self),
            evaluations: self.gateway.count().total() - evaluations,
            improvements: (self.gateway.improvements().len() - improvements) as u64,
        }
    }
}
