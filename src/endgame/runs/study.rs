//! The problem sets of an experiment: files, or seeded random sets. Train and test never overlap.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::inputs::TrainingFiles;
use super::{ProblemReader, ProblemSets, Set, TrainingOverrides, mate_lengths};
use crate::endgame::{Problem, Rules, Sampler, Size};
use crate::harness::files::Warn;
use crate::harness::run::flag_value;
use crate::harness::study::{Inputs, Setting, SettingTable};
use crate::input::{Fault, quoted};

impl Inputs for ProblemSets {
    type Overrides = TrainingOverrides;

    const KEYS: &'static [&'static str] = &["train", "test", "size", "skip-unusable"];
    const DEPEND_ON: &'static [&'static str] = &["defender", "origin"];

    fn of_cell(
        settings: &SettingTable,
        overrides: &TrainingOverrides,
        folder: &Path,
        warn: Warn,
    ) -> Result<Self, Fault> {
        let [train, test] = ["train", "test"].map(|key| settings.get(key));
        let skip_unusable = settings.parse("skip-unusable")?.unwrap_or_default();
        let mut sets = read_files(train, test, ProblemReader { skip_unusable }, folder, warn)?;
        let benchmark = Problem::benchmark();
        let fixed = if train.is_none() { Some(&benchmark[..]) } else { sets.train.as_deref() };
        let rules =
            overrides.rules.over(Rules::new(size(settings, fixed.or(sets.test.as_deref()))?));
        if let Some(((setting, train), test)) = test.zip(fixed).zip(sets.test.as_deref()) {
            check_disjoint(train, test).map_err(|cause| setting.fault(cause))?;
        }

        if let Some(setting) = test.filter(|_| sets.test.is_none()) {
            sets.test = Some(draw(setting, sets.sampler(Set::Test, rules))?.into());
        }
        if let Some(setting) = train.filter(|_| sets.train.is_none()) {
            sets.train = Some(draw(setting, sets.sampler(Set::Train, rules))?.into());
        }
        Ok(sets)
    }
}

fn read_files(
    train: Option<&Setting>,
    test: Option<&Setting>,
    reader: ProblemReader,
    folder: &Path,
    warn: Warn,
) -> Result<ProblemSets, Fault> {
    let mut files = TrainingFiles::new(reader);
    let mut read = |setting: Option<&Setting>| {
        let file =
            setting.and_then(|setting| Some((setting, PathBuf::from(setting.value.as_str()?))));
        let Some((setting, file)) = file else { return Ok(None) };
        files.read(&folder.join(file), warn).map(Some).map_err(|error| setting.fault(error))
    };
    Ok(ProblemSets { train: read(train)?, test: read(test)? })
}

/// The board of random sets: the one that is set, which must be that of any `fixed` problems.
fn size(settings: &SettingTable, fixed: Option<&[Problem]>) -> Result<Size, Fault> {
    let fixed = fixed.map(|problems| problems[0].position.size());
    let Some(setting) = settings.get("size") else { return Ok(fixed.unwrap_or(Size::STANDARD)) };
    let size = Size::new(setting.parse()?).map_err(|invalid| setting.fault(invalid))?;
    match fixed {
        Some(fixed) if fixed != size => {
            let remedy = "use random sets such as train = { count = 100 }";
            Err(setting.fault(format!("the problems are on {fixed}; for {size}, {remedy}")))
        }
        _ => Ok(size),
    }
}

fn check_disjoint(train: &[Problem], test: &[Problem]) -> Result<(), String> {
    let trained: HashSet<_> = train.iter().map(|problem| problem.position).collect();
    test.iter().find(|problem| trained.contains(&problem.position)).map_or(Ok(()), |shared| {
        Err(format!(
            "{} is also a training problem; `rooklab problems --exclude` makes a disjoint set",
            quoted(&shared.name)
        ))
    })
}

fn draw(setting: &Setting, (mut sampler, seed): (Sampler, u64)) -> Result<Vec<Problem>, Fault> {
    let malformed =
        || setting.fault("expected a file name in quotes, or a random set such as { count = 100 }");
    let recipe = setting.table().map_err(|_| malformed())?;
    recipe.0.iter().try_for_each(|part| part.check_known(&["count", "seed", "mate-in"]))?;
    let count = recipe.parse("count")?.filter(|&count| count > 0).ok_or_else(malformed)?;
    if let Some(lengths) = recipe.get("mate-in") {
        let range = mate_lengths(&flag_value(&lengths.value));
        sampler = sampler.mate_in(range.map_err(|cause| lengths.fault(cause))?);
    }
    sampler
        .random(count, recipe.parse("seed")?.unwrap_or(seed))
        .map_err(|error| setting.fault(error))
}
