//! A study before it has results, as text.

use std::path::Path;

use crate::harness::Puzzles;
use crate::harness::console::table::table;
use crate::harness::numbers::counted;
use crate::harness::study::Plan;
use crate::harness::study::slurm::Submission;
use crate::input::printable;

/// Each run of `plan`, and how far it has come in `folder`.
pub(crate) fn plan_table(plan: &Plan, folder: &Path, puzzles: Puzzles) -> String {
    let rows = plan.runs.iter().map(|run| {
        let state = match run.progress(folder, puzzles) {
            Ok(Some(job)) if job.has_failed() => "failed".to_owned(),
            Ok(Some(job)) if run.total.is_reached(&job) => "finished".to_owned(),
            Ok(job) => (job.and_then(|job| job.completed))
                .map_or_else(|| "new".to_owned(), |completed| format!("at {completed}")),
            Err(_) => "unreadable".to_owned(),
        };
        vec![
            run.label.to_string(),
            run.folder.clone(),
            state,
            run.seed.to_string(),
            match run.total.as_flag(plan.puzzle) {
                (unit, total) if unit == plan.puzzle.rounds => total.to_string(),
                (unit, total) => format!("{total} {unit}"),
            },
        ]
    });
    let table = table(&["cell", "folder", "state", "seed", plan.puzzle.rounds], 3, rows);
    let place = folder.display().to_string();
    format!("{table}\n{} in {}\n", counted(plan.runs.len() as u64, "runs"), printable(&place))
}

pub(crate) fn submitted(submission: &Submission, runs: usize, study: &Path) -> String {
    let Submission { array_job, tasks, collecting_job, folder, success } = submission;
    let (runs, tasks) = (counted(runs as u64, "runs"), counted(*tasks as u64, "tasks"));
    let [study, logs] =
        [study, folder].map(|path| printable(&path.display().to_string()).into_owned());
    let writes = if *success == Some(true) { "then wrote" } else { "then writes" };
    format!(
        "Submitted {runs} as job {array_job}, an array of {tasks}.\n\
         Job {collecting_job} {writes} the results in {study}. The logs are in {logs}.\n"
    )
}
