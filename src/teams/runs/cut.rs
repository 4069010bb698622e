//! A generation that a total of evaluations has cut short.
//!
//! The run shows it as its last. To go on, the run takes it back and makes it again from its start,
//! so that neither the search nor the logs depend on where the run once ended.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::PROFILE;
use crate::harness::Error;
use crate::harness::run::{LogSpec, Logs, Saved};
use crate::teams::Evolution;

#[derive(Serialize, Deserialize)]
pub(super) struct Cut {
    /// The evolution after its last whole generation.
    start: Evolution,
    /// The rows that each log had then, once the run is resumed.
    #[serde(skip)]
    logged: Vec<(LogSpec, Vec<Vec<String>>)>,
}

impl Cut {
    pub(super) const fn after(start: Evolution) -> Self {
        Self { start, logged: Vec::new() }
    }

    /// Reads the rows that are to stay. An edited log has none, as it is set aside.
    pub(super) fn read_logs(&mut self, run: &Saved) -> Result<(), Error> {
        let spent = self.start.generation().evaluations;
        for &log in PROFILE.logs.iter().filter(|log| run.is_intact(log.name)) {
            let rows = csv::Reader::from_reader(run.log(log.name)?).into_deserialize();
            let mut rows: Vec<Vec<String>> = rows.try_collect().map_err(|error: csv::Error| {
                Error::io("read", &run.folder().join(log.name))(error.into())
            })?;
            let column = log.header.split(',').take_while(|&name| name != "evaluations").count();
            rows.retain(|row| row[column].parse().is_ok_and(|count: u64| count <= spent));
            self.logged.push((log, rows));
        }
        Ok(())
    }

    /// Puts `evolution` and the logs back to where the generation began.
    pub(super) fn take_back(self, evolution: &mut Evolution, logs: &mut Logs) -> Result<(), Error> {
        *evolution = self.start;
        logs.clear();
        self.logged.into_iter().try_for_each(|(log, rows)| logs.append(log, rows))
    }
}
