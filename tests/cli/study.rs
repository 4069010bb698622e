use std::collections::HashSet;
use std::fs;

use crate::lab::{Lab, Row, assert_has};

pub(crate) const STUDY: &str = r#"
problem = "endgame"
seeds = 2

[settings]
epochs = 2
budget = 1000
train = { count = 20 }
test = { count = 10 }

[grid]
learner = ["table", "model"]
"#;

fn lab_with(study: &str) -> Lab {
    let lab = Lab::new();
    lab.write("a.toml", study);
    lab
}

fn run_folders(lab: &Lab) -> usize {
    fs::read_dir(lab.path("runs/a/runs")).unwrap().count()
}

#[test]
fn one_job_and_two_give_the_same_tidy_table() {
    let lab = lab_with(STUDY);
    lab.run("run a.toml --jobs 1 --out one");
    lab.run("run a.toml --jobs 2 --out two");
    assert_eq!(lab.rows("one/study.csv"), lab.rows("two/study.csv"));
    assert_eq!(lab.rows("one/study.csv").len(), 2 * 2 * 3 * 2);
    assert!(lab.read("one/study.csv").starts_with("cell,learner,seed,run,epoch,set,problems,"));
}

#[test]
fn each_run_is_an_ordinary_one_with_disjoint_sets() {
    let lab = lab_with(STUDY);
    lab.run("run a.toml");
    let run = format!("runs/a/{}", lab.rows("runs/a/study.csv").last().unwrap()["run"]);
    let settings = "--epochs 2 --budget 1000 --learner model --seed 1";
    lab.run(&format!(
        "train {run}/inputs/train.txt --test {run}/inputs/test.txt {settings} --run by-hand"
    ));
    let rows = lab.rows(&format!("{run}/results.csv"));
    assert_eq!(rows, lab.rows("by-hand/results.csv"));
    assert_eq!(rows.iter().map(|row| &row["position"]).collect::<HashSet<_>>().len(), 30);
}

#[test]
fn an_edited_study_reuses_exactly_the_runs_that_still_apply() {
    let lab = lab_with(STUDY);
    let outcome = |study: String| {
        lab.write("a.toml", study);
        lab.exits(0, "run a.toml").1
    };
    assert_has(&outcome(STUDY.into()), "4 finished now, 0 before");
    assert_has(
        &outcome(STUDY.replace("epochs = 2", "epochs = 2\nweight = 1.5")),
        "0 finished now, 4 before",
    );
    assert_has(&outcome(STUDY.replace("seeds = 2", "seeds = 3")), "2 finished now, 4 before");
    assert_has(&outcome(STUDY.replace("\"table\", ", "\"both\", ")), "2 finished now, 2 before");
    assert!(lab.rows("runs/a/study.csv").iter().all(|row| row["learner"] != "table"));
    assert_eq!(run_folders(&lab), 8);

    assert_has(&outcome(STUDY.replace("epochs = 2", "epochs = 3")), "4 finished now");
    assert_has(&outcome(STUDY.replace("epochs = 2", "epochs = 1")), "0 finished now");
    assert_eq!(lab.rows("runs/a/study.csv").last().unwrap()["epoch"], "1");
    assert_eq!(run_folders(&lab), 8);
    assert_has(&outcome(STUDY.replace("count = 20", "count = 21")), "4 finished now, 0 before");
}

#[test]
fn files_are_relative_to_the_experiment_and_count_by_their_contents() {
    let lab = Lab::new();
    lab.write(
        "studies/a.toml",
        "problem = 'endgame'\n[settings]\nepochs = 1\ntrain = 'mine.txt'\ntest = { count = 5 }",
    );
    for seed in [0, 0, 1] {
        lab.write(
            "studies/mine.txt",
            lab.run(&format!("problems --count 3 --size 5 --seed {seed}")),
        );
        lab.run("run studies/a.toml");
    }
    assert_eq!(run_folders(&lab), 2);
}

#[test]
fn a_failed_run_is_reported_and_stops_no_other() {
    let lab = lab_with(STUDY);
    lab.run("run a.toml");
    let broken = lab.rows("runs/a/study.csv")[0]["run"].clone();
    lab.write(&format!("runs/a/{broken}/experience.bin"), "ROOKLAB");
    lab.write("a.toml", STUDY.replace("epochs = 2", "epochs = 3"));
    let messages = lab.fails("run a.toml");
    assert_has(&messages, "learner=table, seed 0");
    assert_has(&messages, "3 finished now, 0 before, 1 failed");
    assert_eq!(lab.rows("runs/a/study.csv").len(), 3 * 4 * 2);
}

#[test]
fn an_edited_log_is_never_passed_off_as_a_result() {
    let lab = lab_with(STUDY);
    lab.run("run a.toml");
    assert_has(&lab.fails("compare runs/a --csv runs/a/study.csv"), "belongs to a study");
    let log = format!("runs/a/{}/epochs.csv", lab.rows("runs/a/study.csv")[0]["run"]);
    lab.write(&log, lab.read(&log).replace("test", "train"));
    assert_has(&lab.fails("run a.toml"), "epochs.csv is not as the run wrote it");
    assert_has(&lab.run("compare runs/a").replace("\n  ", " "), "is not as the run wrote it");
    lab.write("a.toml", STUDY.replace("epochs = 2", "epochs = 3"));
    assert_has(&lab.fails("run a.toml"), "epochs.csv is not as the run wrote it");
}

#[test]
fn the_whole_file_is_checked_before_anything_runs() {
    for (from, to, expected) in [
        ("epochs", "epocs", "a.toml:6: unknown key 'epocs'; did you mean 'epochs'?"),
        ("\"model\"", "\"modle\"", "a.toml:12: learner: found `modle`, expected one of"),
        ("1000", "0", "a.toml:7: budget must be from 1"),
        ("1000", "[1, 2]", "belongs in [grid]"),
        ("{ count = 10 }", "\"nowhere.txt\"", "a.toml:9: test: cannot read"),
        ("count = 10", "cuont = 10", "did you mean 'count'?"),
        ("\"model\"", "\"table\"", "comes twice"),
        ("seeds = 2", "seeds = 1000000000000", "more than 100000 runs"),
        ("seeds = 2", "seeds = ", "a.toml:3: not valid TOML"),
        ("epochs = 2", "learner = \"both\"", "also fixed on line 6"),
        ("epochs = 2", "size = 20\ndefender = \"perfect\"", "up to 16×16"),
    ] {
        let lab = lab_with(&STUDY.replace(from, to));
        assert_has(&lab.fails("run a.toml"), expected);
        assert!(!lab.path("runs").exists());
    }
}

const PARAMS: &str = "problem = 'endgame'
[settings]
strategy = 'policy'
practice = 200
size = 4
train = { count = 3 }
epochs = 1
params = { tries = 3 }
[grid]
params.rate = [0.1, 0.3]";

#[test]
fn parameters_belong_to_a_runs_id_and_columns_however_they_are_spelt() {
    let lab = lab_with(PARAMS);
    lab.run("run a.toml");
    let last = lab.rows("runs/a/study.csv").pop().unwrap();
    assert_eq!([&last["cell"], &last["params.rate"]], ["params.rate=0.3", "0.3"]);
    assert!(!last.contains_key("params.tries"));
    let run = format!("runs/a/{}", last["run"]);
    let flags = "--strategy policy --practice 200 --epochs 1 --param tries=3 --param rate=0.3";
    lab.run(&format!("train {run}/inputs/train.txt {flags} --run typed"));
    let [own, typed] = [&run, "typed"].map(|run| lab.learnt(run));
    assert!(own == typed);

    for (from, to, finished) in [
        ("params = { tries = 3 }", "'Params.tries' = 3", 2),
        ("params.rate = [0.1, 0.3]", "params = [{ rate = 0.1 }, { rate = 0.3, tries = 4 }]", 1),
        ("[grid]\nparams.rate = [0.1, 0.3]", "[[cases]]\nparams = { rate = 0.3 }", 1),
        ("tries = 3", "tries = 4", 0),
    ] {
        lab.write("a.toml", PARAMS.replace(from, to));
        assert_eq!(lab.run("run a.toml --dry-run").matches("finished").count(), finished, "{to}");
    }
    for (from, to, expected) in [
        ("tries", "trys", "a.toml:8: in 'params.rate=0.1': parameter 'trys'"),
        ("0.3", "'fast'", "a.toml:10: in 'params.rate=fast': parameter 'rate'"),
        ("0.3", "nan", "a.toml:10: params.rate: a parameter cannot be"),
        ("tries", "'a=b'", "a.toml:8: params.a=b: a parameter's name"),
        ("tries", "rate", "also fixed on line 8"),
        ("params =", "param =", "did you mean 'params'?"),
        ("{ tries = 3 }", "'tries=3'", "expected a table"),
    ] {
        lab.write("a.toml", PARAMS.replace(from, to));
        assert_has(&lab.fails("run a.toml"), expected);
    }
}

#[test]
#[cfg(unix)]
fn parameters_reach_a_solver_with_their_names_and_types() {
    let lab = lab_with(
        "problem = 'teams'\n[settings]\nsolver = 'sh solver.sh'\n\
         params = { Max_Depth = '3', net = { layers = [8, 4] } }\n[grid]\nparams.bias = [-0.5, '=A1']",
    );
    lab.write("solver.sh", r#"read -r start; echo "$start" >> start.json; echo '{"type":"done"}'"#);
    lab.run("run a.toml --jobs 1");
    assert_has(&lab.read("start.json"), r#"{"Max_Depth":"3","bias":-0.5,"net":{"layers":[8,4]}}"#);
    let rows = lab.rows("runs/a/study.csv");
    assert_eq!([&rows[0]["params.bias"], &rows[1]["params.bias"]], ["-0.5", "'=A1"]);
}

#[test]
fn a_setting_that_cells_ignore_gets_one_warning() {
    let lab = lab_with(&STUDY.replace("epochs = 2", "beam-width = 2"));
    let warnings = lab.exits(0, "run a.toml --dry-run").1;
    assert_has(&warnings, "a.toml:6: beam-width has no effect in 'learner=table': only");
    assert_eq!(warnings.lines().count(), 1);
}

#[test]
fn overlapping_files_are_refused() {
    let lab = lab_with("problem = 'endgame'\n[settings]\ntrain = 'set.txt'\ntest = 'set.txt'");
    lab.write("set.txt", lab.run("problems --count 3"));
    assert_has(&lab.fails("run a.toml"), "'P001' is also a training problem");
}

#[test]
fn a_file_from_a_word_processor_plans_the_same_runs() {
    let study = STUDY.replace("budget = 1000", "beam-width = 3\nstrategy = \"breadth-first\"");
    let plan = |text: &str| lab_with(text).run("run a.toml --dry-run");
    let retyped =
        study.replace(' ', "\u{a0}").replace('-', "–").replace('"', "”").replace('\n', " \r");
    assert_eq!(plan(&format!("\u{feff}{retyped}")), plan(&study));
    assert_eq!(plan(&study.replace("beam-width", "Beam_Width")), plan(&study));
}

#[test]
fn a_dry_run_lists_the_runs_and_a_foreign_folder_is_refused() {
    let lab = lab_with(STUDY);
    assert_eq!(lab.run("run a.toml --dry-run").matches(" new ").count(), 4);
    assert!(!lab.path("runs").exists());
    assert_has(&lab.fails("run a.toml --out ."), "neither a study nor an empty folder");
    lab.write("own/study.toml", STUDY);
    lab.fails("run own/study.toml --out own");
    assert_eq!(lab.read("own/study.toml"), STUDY);
}

#[test]
fn a_study_of_teams_starts_from_boards_and_varies_lists() {
    let lab = lab_with(
        "problem = 'teams'\n[settings]\ngenerations = 2\nboard = 'experiments/example-board.txt'\n[grid]\noperators = [['delete'], ['crossover', 'delete']]",
    );
    lab.run("examples");
    lab.run("run a.toml");
    let rows = lab.rows("runs/a/study.csv");
    assert_eq!(
        (rows.len(), &*rows[5]["operators"], &*rows[5]["generation"]),
        (6, "crossover,delete", "2")
    );
}

#[test]
fn a_total_of_evaluations_has_its_own_row_which_agrees_with_the_comparison() {
    let lab = lab_with("problem = 'teams'\nsettings = { size = 5, evaluations = 150 }");
    lab.run("run a.toml");
    let [start, exact] = &lab.rows("runs/a/study.csv")[..] else { panic!("one generation") };
    assert_eq!([&start["cost"], &exact["cost"], &exact["evaluations"]], ["0", "150", "150"]);

    let joined = lab.rows(&format!("runs/a/{}/improvements.csv", exact["run"]));
    let number = |row: &Row, column: &str| row[column].parse::<f64>().unwrap();
    let scores = joined.iter().filter(|row| number(row, "evaluations") <= 150.0);
    let scores: Vec<_> =
        scores.map(|row| (number(row, "attacks"), number(row, "weakest"))).collect();
    let is_beaten = |a: &(f64, f64)| scores.iter().any(|b| b != a && b.0 <= a.0 && b.1 >= a.1);
    assert_eq!(exact["front_size"], scores.iter().filter(|it| !is_beaten(it)).count().to_string());

    lab.run("compare runs/a --csv compared.csv");
    let has_volume =
        |row: &Row| row.values().any(|it| it.parse() == Ok(number(exact, "hypervolume")));
    assert!(
        lab.rows("compared.csv")
            .iter()
            .any(|row| row["measure"] == "hypervolume" && has_volume(row))
    );
}

#[test]
fn the_example_studies_are_all_written_and_all_sound() {
    let lab = Lab::new();
    lab.write("experiments/training.txt", "mine");
    assert_has(&lab.run("examples"), "kept  experiments/training.txt");
    assert_eq!(lab.read("experiments/training.txt"), "mine");
    for shipped in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/experiments")).unwrap() {
        let name = shipped.unwrap().file_name().into_string().unwrap();
        if name.strip_suffix(".toml").is_some() {
            let (runs, warnings) = lab.exits(0, &format!("run experiments/{name} --dry-run"));
            assert_has(&runs, " new ");
            assert_eq!(warnings, "");
        }
    }
}

#[test]
fn slurm_without_sbatch_is_explained() {
    let lab = lab_with(STUDY);
    let output = lab.command("run a.toml --slurm").env("PATH", lab.path("")).output().unwrap();
    assert_has(&String::from_utf8(output.stderr).unwrap(), "cannot start sbatch");
    assert!(!lab.path("runs").exists());
}
