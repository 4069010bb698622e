//! A third puzzle, as small as one can be, to show that the harness needs no edit for it.
//! A climber gains a few metres a day.

use std::fs;
use std::io::BufRead;
use std::path::Path;

use clap::{Arg, Args};
use serde::{Deserialize, Serialize};

use super::Error;
use super::compare::{
    Analysis, Argument, Arm, Comparison, Direction, Judged, Measure, Notes, Point, Selection,
    tables,
};
use super::driver::drive;
use super::files::{Text, Warn};
use super::puzzle::{Algorithms, Puzzle, Start};
use super::report::Report;
use super::run::{
    Goal, Job, LogSpec, Logs, Profile, Progress, Request, Revision, Run, Total, record,
};
use super::settings::Declared;
use super::solver::{Program, Stop};
use super::study::{Claim, Experiment, Plan, SettingTable, carry_out, collect};
use super::writer::Writer;
use crate::codec;
use crate::endgame::Endgame;
use crate::input::Fault;

const DAYS: LogSpec = LogSpec { name: "days.csv", header: "day,height,meals" };
const PROFILE: Profile = Profile {
    name: "climb",
    command: "rooklab climb",
    rounds: "days",
    default_rounds: 3,
    cost_unit: "meals",
    effort: None,
    cost_column: "meals",
    logs: &[DAYS],
    other_csvs: &[],
};
const HEIGHT: Measure = Measure {
    id: "height",
    name: "height",
    meaning: "metres climbed",
    better: Direction::Higher,
    judged: Judged::ByDifference,
};

#[derive(Args, Serialize, Deserialize)]
struct Settings {
    #[arg(long, default_value_t = 1)]
    pace: u64,
}

struct Climber {
    /// The pace and the seed together.
    gain: u64,
    /// After each day, from day 0.
    heights: Vec<u64>,
}

impl Job for Climber {
    fn step(&mut self, logs: &mut Logs, _: Stop) -> Result<(), Error> {
        let (day, height) =
            (self.heights.len(), self.heights.last().map_or(0, |at| at + self.gain));
        self.heights.push(height);
        logs.append(DAYS, [(day, height, 3)])
    }

    fn progress(&self) -> Progress {
        Progress { completed: (self.heights.len() as u32).checked_sub(1), ..Progress::default() }
    }

    fn status(&self) -> String {
        format!("at {}", self.heights.last().unwrap_or(&0))
    }

    fn save(&self, state: &mut Vec<u8>) {
        codec::encode(&self.heights, state);
    }

    fn solver(&self) -> Option<&Program> {
        None
    }
}

struct Climb;

impl Puzzle for Climb {
    const PROFILE: &'static Profile = &PROFILE;
    const INPUT_KEYS: &'static [&'static str] = &[];
    const INPUTS_DEPEND_ON: &'static [&'static str] = &[];

    type Settings = Settings;
    type Inputs = ();
    type Job = Climber;
    type Results = f64;

    fn complete(&self, flag: Arg) -> Arg {
        flag
    }

    fn inputs(_: &SettingTable, _: &Settings, _: &Path, _: Warn) -> Result<(), Fault> {
        Ok(())
    }

    fn algorithms(&self, _: &Settings) -> Result<Algorithms, Error> {
        Ok(Algorithms { revisions: vec![Revision::new("climbing", 1, false)], unused: Vec::new() })
    }

    fn start(
        &self,
        request: &Request<()>,
        _: &[Run],
        _: Warn,
    ) -> Result<Start<Climber, Settings>, Error> {
        let settings = Settings::layered(&[&request.given]).map_err(Error::usage)?;
        let job = Climber { gain: settings.pace + request.seed.unwrap_or(0), heights: Vec::new() };
        Ok(Start { job, settings, inputs: Vec::new() })
    }

    fn resume(&self, run: &Run, _: &Request<()>, _: Warn) -> Result<Climber, Error> {
        let heights = codec::decode_all(&run.state).map_err(|cause| run.damaged(cause))?;
        Ok(Climber { gain: run.settings::<Settings>()?.pace + run.record.spec.seed, heights })
    }

    fn observe(run: &Run, at: Point) -> Result<f64, Error> {
        let row = run.log(DAYS.name)?.lines().nth(1 + at.round as usize).and_then(Result::ok);
        let height = row.and_then(|row| row.split(',').nth(1)?.parse().ok());
        height.ok_or_else(|| run.gap(DAYS.name, "row of that day"))
    }

    fn compare(arms: Vec<(Arm, Vec<f64>)>, _: &mut Notes) -> Result<Vec<Comparison>, Error> {
        let compared =
            Comparison::over_seeds(&PROFILE, arms, |_| "one hill".into(), &[(&HEIGHT, |&it| it)]);
        Ok(compared.into_iter().map(|(comparison, _)| comparison).collect())
    }
}

fn climb(folder: &Path, settings: &str, goal: Goal) -> Result<(), Error> {
    let request = Request { given: settings.parse().unwrap(), ..Request::default() };
    drive(Writer::open(&Climb, folder, &request, goal)?, None, &|| false, |_, _| {}).map(drop)
}

#[test]
fn a_third_puzzle_runs_resumes_and_is_inspected() {
    let folder = tempfile::tempdir().unwrap();
    let run = &folder.path().join("run");
    climb(run, "pace = 5", Goal::total(Total::rounds(1))).unwrap();
    climb(run, "", Goal { more: Some(2), ..Goal::default() }).unwrap();

    assert!(climb(run, "pace = 6", Goal::default()).is_err());
    assert!(Writer::open(&Endgame::default(), run, &Request::default(), Goal::default()).is_err());
    let days = fs::read_to_string(run.join(DAYS.name)).unwrap();
    assert_eq!(days, "day,height,meals\n0,0,3\n1,5,3\n2,10,3\n3,15,3\n");
    let facts = record::facts(&Run::open(run).unwrap().record, &PROFILE);
    assert!(facts.iter().any(|(_, fact)| fact.contains("--pace 5")), "{facts:?}");
}

#[test]
fn a_third_puzzle_is_studied_compared_and_reported() {
    let folder = tempfile::tempdir().unwrap();
    let study = &folder.path().join("study");
    let content = "problem = 'climb'\nseeds = 6\n[grid]\npace = [1, 20]".to_owned();
    let text = Text { name: "paces.toml".into(), content };
    let experiment = Experiment::new(text, folder.path(), &[&PROFILE]).unwrap();
    let plan = Plan::new(&Climb, &experiment, study, &mut drop).unwrap();
    let manifest = plan.manifest(&experiment, "paces".into(), "rooklab run paces.toml".into());
    Claim::take(study).unwrap().declare(&manifest).unwrap();
    assert_eq!(carry_out(&plan, 2, 1).unwrap().failures, [""; 0]);
    assert_eq!(collect::<Climb>(study, &manifest).unwrap(), [""; 0]);
    assert_eq!(fs::read_to_string(study.join("study.csv")).unwrap().lines().count(), 1 + 2 * 6 * 4);

    let selection = Selection { arguments: vec![Argument::of(study)], ..Selection::default() };
    let analysis =
        Analysis::of(&selection, true, &[&PROFILE], &mut drop, |loader| loader.compare(&Climb));
    let (analysis, mut verdicts) = (analysis.unwrap(), Vec::new());
    tables::write_csv(&analysis, &mut verdicts).unwrap();
    let verdicts = String::from_utf8(verdicts).unwrap();
    let brisk = verdicts.lines().find(|row| row.contains("pace=20,")).unwrap();
    // Three days at 20 and the mean seed, 2.5.
    assert!(brisk.contains(",67.5,") && brisk.contains("better"), "{brisk}");
    assert!(Report::new(&analysis).html.contains("metres climbed"));
}
