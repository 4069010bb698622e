//! A third puzzle, as small as one can be, to show that the harness needs no edit for it.
//! A climber gains a few metres a day.

use std::fs;
use std::path::Path;
use std::process::ExitCode;

use clap::{ArgMatches, Args, Command, FromArgMatches, Subcommand};
use serde::{Deserialize, Serialize};

use crate::harness::cli::CommandLine;
use crate::harness::cli::run_flags::RunFlags;
use crate::harness::compare::{Comparison, Direction, Judged, LoadedRun, Loader, Measure};
use crate::harness::files::Warn;
use crate::harness::run::{
    Config, Description, Job, Launch, LogSpec, Logs, Progress, Resumed, Revision, Saved, Stop,
    Stored, Total, encode, settings_table,
};
use crate::harness::study::{Experiment, Inputs, ResolvedCell, SettingTable, resolve};
use crate::harness::{Error, Inspection, Profile, Puzzle, Puzzles, commands_of};
use crate::input::Fault;

const DAYS: LogSpec = LogSpec { name: "days.csv", header: "day,height,meals" };
const PROFILE: Profile = Profile {
    name: "climb",
    tag: 99,
    command: "rooklab climb",
    rounds: "days",
    default_rounds: 3,
    cost_unit: "meals",
    effort: None,
    cost_column: "meals",
    logs: &[DAYS],
    views: &[],
    other_csvs: &[],
    examples: &[],
    uses_threads: false,
};
const HEIGHT: Measure = Measure {
    id: "height",
    name: "height",
    meaning: "metres climbed",
    better: Direction::Higher,
    judged: Judged::ByDifference,
};

#[derive(Clone, Copy, Default, Args, Serialize, Deserialize)]
struct Overrides {
    #[arg(long)]
    pace: Option<u64>,
}

#[derive(Subcommand)]
enum Commands {
    Climb {
        #[arg(id = "total", long = "days")]
        days: Option<u32>,
        #[command(flatten)]
        run: RunFlags,
        #[command(flatten)]
        overrides: Overrides,
    },
}

struct Climber {
    overrides: Overrides,
    seed: u64,
    /// After each day, from day 0.
    heights: Vec<u64>,
}

impl Job for Climber {
    fn profile() -> &'static Profile {
        &PROFILE
    }

    fn store(&self, bytes: &mut Vec<u8>) {
        encode(&self.heights, bytes);
    }

    fn step(&mut self, logs: &mut Logs, _: Stop) -> Result<(), Error> {
        let gain = self.overrides.pace.unwrap_or(1) + self.seed;
        let (day, height) = (self.heights.len(), self.heights.last().map_or(0, |last| last + gain));
        self.heights.push(height);
        logs.append(DAYS, [(day, height, 3)])
    }

    fn describe(&self) -> Description {
        let revisions = vec![Revision::new("climbing", 1)];
        Description {
            settings: settings_table(&self.overrides),
            revisions,
            ..Description::default()
        }
    }

    fn progress(&self) -> Progress {
        let completed = (self.heights.len() as u32).checked_sub(1);
        let status = format!("at {}", self.heights.last().unwrap_or(&0));
        Progress { completed, status, ..Progress::default() }
    }
}

impl Config for Overrides {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn settings(&self) -> toml::Table {
        settings_table(self)
    }

    fn create(&self, seed: u64, _: &[Saved], _: Launch) -> Result<Box<dyn Job>, Error> {
        Ok(Box::new(Climber { overrides: *self, seed, heights: Vec::new() }))
    }

    fn resume(&self, saved: &Saved, _: Launch) -> Result<Resumed, Error> {
        Ok(Resumed { job: saved.any_job()?, differing_inputs: Vec::new() })
    }
}

#[derive(Clone)]
struct NoFiles;

impl Inputs for NoFiles {
    type Overrides = Overrides;
    const KEYS: &'static [&'static str] = &[];

    fn of_cell(_: &SettingTable, _: &Overrides, _: &Path, _: Warn) -> Result<Self, Fault> {
        Ok(Self)
    }
}

struct Climb;

impl Puzzle for Climb {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn commands(&self) -> Vec<Command> {
        commands_of::<Commands>()
    }

    fn run(&self, matches: &ArgMatches, puzzles: Puzzles) -> anyhow::Result<()> {
        let Commands::Climb { days, run, overrides } = Commands::from_arg_matches(matches)?;
        run.run(&overrides, days.map(Total::rounds), puzzles, |_: &Climber| Ok(()))
    }

    fn restore(&self, stored: &Stored) -> Result<Box<dyn Job>, String> {
        let (overrides, heights) = (stored.settings()?, stored.state()?);
        Ok(Box::new(Climber { overrides, seed: stored.seed(), heights }))
    }

    fn resumption(&self) -> Box<dyn Config> {
        Box::<Overrides>::default()
    }

    fn cells(&self, experiment: &Experiment, warn: Warn) -> Result<Vec<ResolvedCell>, Error> {
        resolve(experiment, |flag| flag, warn, |overrides, NoFiles| overrides)
    }

    fn inspect(&self, inspection: Inspection) -> anyhow::Result<String> {
        Ok(inspection.saved.any_job()?.progress().status + "\n")
    }

    fn compare(&self, mut loader: Loader) -> Result<Vec<Comparison>, Error> {
        let arms =
            loader.arms(|run: &LoadedRun<Climber>| Ok(run.job.heights[run.round as usize]))?;
        let gauges = [(&HEIGHT, (|&height| height as f64) as fn(&u64) -> f64)];
        let comparisons = Comparison::over_seeds(&PROFILE, arms, |_| "one hill".into(), &gauges);
        Ok(comparisons.into_iter().map(|(comparison, _)| comparison).collect())
    }
}

#[test]
fn a_third_puzzle_runs_resumes_and_is_studied_compared_and_reported() {
    let mut puzzles = super::Lab::new().puzzles();
    puzzles.push(Box::new(Climb));
    let puzzles: Puzzles = Box::leak(Box::new(puzzles));
    let folder = tempfile::tempdir().unwrap();
    let rooklab = |line: &str| {
        let words = line.split(' ').map(|word| match word.strip_prefix('@') {
            Some(name) => folder.path().join(name).into(),
            None => word.into(),
        });
        let words = std::iter::once("rooklab".into()).chain(words);
        CommandLine::new(Command::new("rooklab"), puzzles).main(words)
    };
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    let study = "problem = 'climb'\nseeds = 6\n[grid]\npace = [1, 20]";
    fs::write(folder.path().join("paces.toml"), study).unwrap();

    for line in [
        "climb --pace 5 --days 1 --run @run",
        "climb --more 2 --run @run",
        "inspect @run",
        "run @paces.toml --out @study",
        "compare @study --csv @verdicts.csv",
        "report @study @run --out @report.html",
    ] {
        assert_eq!(rooklab(line), ExitCode::SUCCESS, "{line}");
    }
    assert_eq!(read("run/days.csv"), "day,height,meals\n0,0,3\n1,5,3\n2,10,3\n3,15,3\n");
    assert_eq!(read("study/study.csv").lines().count(), 1 + 2 * 6 * 4);
    // Three days at 20 and the mean seed, 2.5.
    let verdicts = read("verdicts.csv");
    let brisk = verdicts.lines().find(|row| row.contains("pace=20,")).unwrap();
    assert!(brisk.contains(",67.5,") && brisk.contains("better"), "{brisk}");
    assert!(read("report.html").contains("metres climbed"));
    for refused in ["climb --pace 6 --run @run", "train --run @run"] {
        assert_eq!(rooklab(refused), ExitCode::FAILURE, "{refused}");
    }
}
