//! An arm while its runs are read.

use itertools::Itertools;

use super::source::{Form, Source};
use super::{Arm, Opened, Run};
use crate::harness::Error;
use crate::harness::run::Job;

pub(super) struct Draft<'a, T> {
    pub source: &'a Source,
    arm: Arm,
    runs: Vec<(Run, T)>,
    /// The inputs of its first run, if a user has put its runs together.
    inputs: Vec<(&'static str, String)>,
    left_out: Vec<String>,
}

impl<'a, T> Draft<'a, T> {
    pub(super) fn new(source: &'a Source) -> Self {
        let arm = Arm::new(source.label.clone(), source.puzzle.profile());
        Self { source, arm, runs: Vec::new(), inputs: Vec::new(), left_out: Vec::new() }
    }

    pub(super) const fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    pub(super) fn add<J: Job>(&mut self, opened: &Opened<J>, results: T) -> Result<(), Error> {
        let description = opened.job.describe();
        let (run, settings) = (opened.run(), description.settings.clone());
        if self.source.form == Form::Runs && self.source.paths.len() > 1 {
            let inputs = description.identity();
            if let Some(difference) = self.difference(&run, &settings, &inputs) {
                let rule = format!("the runs of {} may differ only in their seed", self.arm.label);
                return Err(Error::unfit(opened.folder, format!("{difference}, but {rule}")));
            }
            self.inputs = inputs;
        }
        (self.arm.round, self.arm.settings) = (Some(opened.round), settings);
        self.runs.push((run, results));
        Ok(())
    }

    /// How a run fails to be another seed of those so far.
    fn difference(
        &self,
        run: &Run,
        settings: &toml::Table,
        inputs: &[(&str, String)],
    ) -> Option<String> {
        let (first, _) = self.runs.first()?;
        let mut keys = settings.keys().chain(self.arm.settings.keys());
        let other =
            if let Some(key) = keys.find(|&key| settings.get(key) != self.arm.settings.get(key)) {
                format!("another --{key}")
            } else if inputs != self.inputs {
                "other inputs".to_owned()
            } else if run.total != first.total && self.source.focus.effort.is_none() {
                format!("another number of {}", self.arm.puzzle.rounds)
            } else {
                let (twin, _) = self.runs.iter().find(|(own, _)| own.seed == run.seed)?;
                return Some(format!("it repeats the seed of {}", twin.folder.display()));
            };
        Some(format!("it has {other} than {}", first.folder.display()))
    }

    /// Leaves a run out, if `error` allows that. Of a study, every run may be missing.
    pub(super) fn lose(&mut self, error: &Error) -> bool {
        let is_allowed = self.source.form != Form::Runs || matches!(error, Error::Gap(_));
        self.left_out.extend(is_allowed.then(|| error.to_string()));
        is_allowed
    }

    pub(super) fn finish(mut self, notes: &mut Vec<String>) -> (Arm, Vec<T>) {
        notes.extend(self.left_out.first().map(|cause| match self.source.paths.len() {
            1 => format!("“{}” is left out: {cause}.", self.arm.label),
            all => {
                let (label, missing) = (&self.arm.label, self.left_out.len());
                format!("{label} lacks {missing} of its {all} runs. The first cause: {cause}.")
            }
        }));
        let (runs, results): (Vec<_>, _) =
            self.runs.into_iter().sorted_by_key(|(run, _)| run.seed).unzip();
        self.arm.seeds = runs.iter().map(|run| run.seed).collect();
        (Arm { runs, ..self.arm }, results)
    }
}
