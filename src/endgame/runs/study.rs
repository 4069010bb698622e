//! The problem sets of an experiment: files, or seeded random sets.

use std::path::Path;

use super::{
    ProblemReader, ProblemSpec, ProblemSpecs, TrainingFiles, TrainingOverrides, mate_lengths,
};
use crate::endgame::{Rules, Size};
use crate::harness::files::Warn;
use crate::harness::run::flag_value;
use crate::harness::study::{Inputs, Setting, SettingTable};
use crate::input::Fault;

impl Inputs for ProblemSpecs {
    type Overrides = TrainingOverrides;

    const KEYS: &'static [&'static str] = &["train", "test", "size", "skip-unusable"];
    const DEPEND_ON: &'static [&'static str] = &["defender", "origin", "from"];

    fn of_cell(
        settings: &SettingTable,
        overrides: &TrainingOverrides,
        folder: &Path,
        warn: Warn,
    ) -> Result<Self, Fault> {
        let skip_unusable = settings.parse("skip-unusable")?.unwrap_or_default();
        let mut files = TrainingFiles::new(ProblemReader { skip_unusable });
        let mut spec = |setting: &Setting| match setting.value.as_str() {
            Some(file) => files.read(&folder.join(file), warn).map_err(|it| setting.fault(it)),
            None => random_set(setting),
        };
        let size = |it: &Setting| Size::new(it.parse()?).map_err(|invalid| it.fault(invalid));
        let specs = Self {
            train: settings.get("train").map(&mut spec).transpose()?,
            test: settings.get("test").map(spec).transpose()?,
            size: settings.get("size").map(size).transpose()?,
        };
        // A later stage's sets depend on its source. The others are drawn once for all runs.
        if settings.get("from").is_some() {
            return Ok(specs);
        }
        let sets =
            specs.resolve(overrides.rules.over(Rules::default()), None).map_err(|refusal| {
                match settings.get(refusal.key) {
                    Some(setting) => setting.fault(refusal.cause),
                    None => Fault::in_file(refusal.cause),
                }
            })?;
        let [train, test] = [sets.train, sets.test].map(ProblemSpec::Listed).map(Some);
        Ok(Self { train, test, ..specs })
    }
}

fn random_set(setting: &Setting) -> Result<ProblemSpec, Fault> {
    let malformed =
        || setting.fault("expected a file name in quotes, or a random set such as { count = 100 }");
    let recipe = setting.table().map_err(|_| malformed())?;
    recipe.0.iter().try_for_each(|part| part.check_known(&["count", "seed", "mate-in"]))?;
    let count = recipe.parse("count")?.filter(|&count| count > 0 || setting.key == "test");
    let lengths =
        |it: &Setting| mate_lengths(&flag_value(&it.value)).map_err(|cause| it.fault(cause));
    Ok(ProblemSpec::Random {
        count: count.ok_or_else(malformed)?,
        seed: recipe.parse("seed")?,
        mate_in: recipe.get("mate-in").map(lengths).transpose()?,
    })
}
