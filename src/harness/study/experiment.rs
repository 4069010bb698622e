//! An experiment file as written, and the combinations of settings that it spans.

use std::iter::successors;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::setting::{Setting, SettingTable, keyword};
use crate::harness::Error;
use crate::harness::files::Text;
use crate::harness::run::Profile;
use crate::harness::settings::imports;
use crate::input::{Fault, Faults, ParseError, quoted, suggestion};

const MOST_RUNS: usize = 100_000;
const LARGEST_KIB: usize = 256;
const KEYS: [&str; 5] = ["problem", "seeds", "settings", "grid", "cases"];
/// The key by which a case names the case that it starts from.
pub(super) const FROM: &str = "from";

pub(crate) struct Experiment {
    pub puzzle: &'static Profile,
    pub(super) text: Text,
    /// What the paths in it are relative to.
    pub(super) folder: PathBuf,
    pub(super) seeds: Vec<u64>,
    fixed: SettingTable,
    grid: Vec<Axis>,
    /// At least one. Each is tried with the whole grid.
    cases: Vec<Case>,
}

/// A key of the grid.
struct Axis {
    key: String,
    /// The settings of each value to try: one, or all those in a table of parameters.
    values: Vec<Vec<Setting>>,
}

/// Exceptions to the fixed settings.
#[derive(Default)]
struct Case {
    name: Option<String>,
    settings: SettingTable,
    /// The index of the case that it starts from.
    source: Option<usize>,
}

/// One case with one value of each setting in the grid.
pub(super) struct Combination {
    pub label: String,
    pub settings: SettingTable,
    /// The label of the combination that it starts from.
    pub source: Option<String>,
    /// How many stages come before it.
    pub stage: usize,
}

impl Experiment {
    /// The paths in `text` are relative to `folder`.
    pub(crate) fn new(
        text: Text,
        folder: &Path,
        puzzles: &[&'static Profile],
    ) -> Result<Self, Error> {
        let mut experiment = Self {
            puzzle: puzzles[0],
            text,
            folder: folder.to_owned(),
            seeds: vec![0],
            fixed: SettingTable::default(),
            grid: Vec::new(),
            cases: vec![Case::default()],
        };
        experiment.parse(puzzles).map_err(|error| experiment.text.locate(&error))?;
        Ok(experiment)
    }

    fn parse(&mut self, puzzles: &[&'static Profile]) -> Result<(), ParseError> {
        if self.text.content.len() > LARGEST_KIB << 10 {
            Err(Fault::in_file(format!(
                "larger than {LARGEST_KIB} KiB; is it an experiment file?"
            )))?;
        }
        let headings = Setting::document(&self.text.content)?.table()?;
        let mut faults = Faults::default();
        for heading in &headings.0 {
            faults.note(self.parse_part(heading, puzzles));
        }
        if headings.get("problem").is_none() {
            let choices = puzzles.iter().map(|it| format!(r#"problem = "{}""#, it.name));
            faults.push(Fault::in_file(format!("start the file with {}", choices.format(" or "))));
        }
        for varied in self.grid.iter().flat_map(|axis| &axis.values[0]) {
            if let Some(fixed) = self.fixed.get(&varied.key) {
                let line = fixed.line;
                faults.push(varied.fault(format!("it is also fixed on line {line}; remove one")));
            }
        }
        for from in self.shared_settings().filter(|setting| setting.key == FROM) {
            faults.push(from.fault("only a case can start from another; move it under [[cases]]"));
        }
        let factors = self.grid.iter().map(|axis| axis.values.len());
        let runs =
            factors.chain([self.cases.len(), self.seeds.len()]).fold(1, usize::saturating_mul);
        if runs > MOST_RUNS {
            faults.push(Fault::in_file(format!("it has more than {MOST_RUNS} runs; split it")));
        }
        faults.check()
    }

    fn parse_part(&mut self, heading: &Setting, puzzles: &[&'static Profile]) -> Result<(), Fault> {
        match heading.key.as_str() {
            "problem" => self.puzzle = puzzle(heading, puzzles)?,
            "seeds" => self.seeds = seeds(heading)?,
            "settings" => self.fixed = heading.table()?,
            "grid" => self.grid = heading.table()?.0.iter().map(Axis::read).try_collect()?,
            "cases" => self.cases = cases(heading)?,
            _ => heading.check_known(&KEYS).map_err(|fault| Fault {
                message: format!("{} (settings go under [settings])", fault.message),
                ..fault
            })?,
        }
        Ok(())
    }

    fn shared_settings(&self) -> impl Iterator<Item = &Setting> {
        self.fixed.0.iter().chain(self.grid.iter().flat_map(|axis| axis.values.iter().flatten()))
    }

    /// Every setting that the file mentions, with each of its values.
    pub(super) fn mentions(&self) -> impl Iterator<Item = &Setting> {
        self.shared_settings().chain(self.cases.iter().flat_map(|case| &case.settings.0))
    }

    /// Calls `import` with the key and the value of each setting that names files of Python, and the
    /// folder that those are found from.
    pub(crate) fn import(
        &self,
        mut import: impl FnMut(&str, &str, &Path) -> Result<(), Error>,
    ) -> Result<(), Error> {
        for setting in self.mentions().filter(|it| imports(&it.key, &it.value)) {
            import(&setting.key, &setting.text(), &self.folder)
                .map_err(|error| Error::fault(&self.text.name, setting.fault(error)))?;
        }
        Ok(())
    }

    /// Case by case; within a case, the last setting of the grid changes fastest.
    pub(super) fn combinations(&self) -> Vec<Combination> {
        let mut combinations = Vec::new();
        for case in &self.cases {
            let stage = case.sources(&self.cases).count();
            let axes = self.grid.iter().map(|axis| match case.settings.get(&axis.key) {
                Some(own) => vec![std::slice::from_ref(own)],
                None => axis.values.iter().map(Vec::as_slice).collect(),
            });
            for point in axes.multi_cartesian_product().map(|point| point.concat()) {
                let mut settings = self.fixed.clone();
                case.settings.0.iter().chain(case.varied(&point)).for_each(|it| settings.set(it));
                let source = case.source.map(|source| self.cases[source].label(&point));
                combinations.push(Combination {
                    label: case.label(&point),
                    settings,
                    source,
                    stage,
                });
            }
        }
        combinations
    }
}

impl Axis {
    fn read(setting: &Setting) -> Result<Self, Fault> {
        let values = setting.list().filter(|values| !values.is_empty()).ok_or_else(|| {
            let found = quoted(&setting.text());
            setting.fault(format!("expected a list of values to try, found {found}"))
        })?;
        let values = values.into_iter().map(Setting::flattened).collect();
        Ok(Self { key: setting.key.clone(), values })
    }
}

impl Case {
    fn read(table: &Setting) -> Result<Self, Fault> {
        let mut settings = table.table()?;
        let name = settings.get("name").map(case_name).transpose()?.filter(|name| !name.is_empty());
        settings.0.retain(|setting| setting.key != "name");
        Ok(Self { name, settings, source: None })
    }

    /// Those of the values at a `point` of the grid that it does not set itself.
    fn varied<'a>(&self, point: &'a [Setting]) -> impl Iterator<Item = &'a Setting> {
        point.iter().filter(|setting| self.settings.get(&setting.key).is_none())
    }

    /// What its cell at a `point` of the grid is called.
    fn label(&self, point: &[Setting]) -> String {
        let own = self.settings.0.iter().filter(|_| self.name.is_none());
        let settings = own.chain(self.varied(point)).map(Setting::label);
        let label = self.name.iter().cloned().chain(settings).join(" ");
        if label.is_empty() { "default".to_owned() } else { label }
    }

    /// The case that it starts from, the one that that starts from, and so on.
    fn sources(&self, cases: &[Self]) -> impl Iterator<Item = usize> {
        successors(self.source, |&source| cases[source].source)
    }
}

/// Reads the cases, and links each to the one that it starts from.
fn cases(heading: &Setting) -> Result<Vec<Case>, Fault> {
    let tables = heading.list().ok_or_else(|| heading.fault("start each case with [[cases]]"))?;
    let mut cases: Vec<_> = tables.iter().map(Case::read).try_collect()?;
    cases.resize_with(cases.len().max(1), Case::default);
    for index in 0..cases.len() {
        let Some(from) = cases[index].settings.get(FROM) else { continue };
        let source = find_case(&cases, from)?;
        let chain = [source].into_iter().chain(cases[source].sources(&cases)).collect_vec();
        // A circle is refused before it is closed, so this case is the end of any chain it is in.
        if chain.last() == Some(&index) {
            let names = [index].into_iter().chain(chain).filter_map(|it| cases[it].name.as_deref());
            let circle = names.map(quoted).join(" starts from ");
            return Err(from.fault(format!("{circle}, which is a circle; remove one `from`")));
        }
        cases[index].source = Some(source);
    }
    Ok(cases)
}

fn find_case(cases: &[Case], from: &Setting) -> Result<usize, Fault> {
    let name = case_name(from)?;
    let found = cases.iter().positions(|case| case.name.as_ref() == Some(&name)).collect_vec();
    let names = cases.iter().filter_map(|case| case.name.as_deref());
    let (amount, remedy) = match found[..] {
        [index] => return Ok(index),
        [_, ..] => ("more than one", "rename one".to_owned()),
        [] => match suggestion(&name, names) {
            Some(near) => ("no", format!("did you mean {}?", quoted(near))),
            None => ("no", "give the `name` of another case in this file".to_owned()),
        },
    };
    Err(from.fault(format!("{amount} case is called {}; {remedy}", quoted(&name))))
}

fn case_name(setting: &Setting) -> Result<String, Fault> {
    let name =
        setting.value.as_str().ok_or_else(|| setting.fault("expected one name in quotes"))?;
    Ok(name.split_whitespace().join(" "))
}

fn puzzle(setting: &Setting, puzzles: &[&'static Profile]) -> Result<&'static Profile, Fault> {
    let name = keyword(&setting.parse::<String>()?);
    puzzles.iter().copied().find(|puzzle| puzzle.name == name).ok_or_else(|| {
        let names = puzzles.iter().map(|puzzle| format!("`{}`", puzzle.name));
        setting.fault(format!("found `{name}`, expected {}", names.format(" or ")))
    })
}

/// A number of seeds, counted from 0, or the seeds themselves.
fn seeds(setting: &Setting) -> Result<Vec<u64>, Fault> {
    let seeds: Vec<u64> = match setting.list() {
        Some(seeds) => seeds.iter().map(Setting::parse).try_collect()?,
        None => (0..setting.parse::<u64>()?.min(MOST_RUNS as u64 + 1)).collect(),
    };
    if seeds.is_empty() || !seeds.iter().all_unique() {
        return Err(setting.fault("expected a count of at least 1, or a list of distinct seeds"));
    }
    Ok(seeds)
}
