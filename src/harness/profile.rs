//! The fixed facts of a puzzle.

/// A puzzle's names, on the command line and on the disk.
#[derive(Debug)]
pub(crate) struct Profile {
    /// In experiment files and in the default run folder.
    pub name: &'static str,
    /// Marks its checkpoints, so it must never change.
    pub tag: u32,
    /// The command that makes a run.
    pub command: &'static str,
    /// What its rounds are called, in flags and experiment files too.
    pub rounds: &'static str,
    /// The total when none is given.
    pub default_rounds: u32,
    /// What its cost is counted in.
    pub cost_unit: &'static str,
    /// The flag that gives a cost as the total, if there is one.
    pub effort: Option<&'static str>,
    /// The curve's column of costs. It has running totals if there is an `effort`, and otherwise
    /// what each row has cost.
    pub cost_column: &'static str,
    /// The CSV files that grow as it runs. The first is the curve, which `study.csv` gathers.
    pub logs: &'static [LogSpec],
    /// The names of the files that each checkpoint writes anew.
    pub views: &'static [&'static str],
    /// For each CSV that it writes but cannot compare, besides its curve, some columns that tell
    /// it from others. A user who names one is told what to give instead.
    pub other_csvs: &'static [&'static str],
    /// The names and contents of the files that `examples` writes.
    pub examples: &'static [(&'static str, &'static str)],
    /// Whether `--threads` speeds up a run.
    pub uses_threads: bool,
}

impl Profile {
    pub(crate) const fn curve(&self) -> LogSpec {
        self.logs[0]
    }

    /// The index of that column.
    pub(crate) fn cost_column(&self) -> usize {
        let mut columns = self.curve().header.split(',');
        columns.position(|name| name == self.cost_column).expect("the curve has the column")
    }
}

/// A log's file name and header. Each of its rows starts with the number of a round.
#[derive(Debug, Clone, Copy)]
pub(crate) struct LogSpec {
    pub name: &'static str,
    pub header: &'static str,
}

/// Files of the package, for [`Profile::examples`].
macro_rules! packaged {
    ($($folder:literal / $name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", $folder, "/", $name)))),*]
    };
}
pub(crate) use packaged;
