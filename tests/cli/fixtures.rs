//! Folders as each version of the formats stored them. Every release must open them whole, so they
//! are never made anew.
//!
//! Expected values come from the folders' own logs, or from a release: 0.1.2 up to format 3, and
//! 0.2.0 for format 4. `fixtures/record.sh` wrote the files beside it, and the figures here are what
//! that release's `inspect` showed. `tests/python` resumes the agents in `v3-python` and `v4-python`.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use itertools::Itertools;

use crate::lab::{Lab, Row, assert_has, example};

const V1_ENDGAME_CELL: &str = "v1/studies/endgame/runs/5fc724c4dc326f04-seed-0";
const V1_TEAMS_CELL: &str = "v1/studies/teams/runs/fa935ff97964e49e-seed-0";
const V2_NSGA2_CELL: &str = "v2/budget/runs/f0643510ed2f2515-seed-0";
const V3_NSGA2_CELL: &str = "v3/budget/runs/f0643510ed2f2515-seed-0";
const V4_NSGA2_CELL: &str = "v4/budget/runs/313de9df3bae9fb3-seed-0";
const SCORER_CELLS: [&str; 3] = [
    "v2/budget/runs/a5050b712f9d40f0-seed-0",
    "v3/budget/runs/a5050b712f9d40f0-seed-0",
    "v4/budget/runs/8f31fa69609d3157-seed-0",
];

/// The trainings of built-in agents, but for the policies.
const SEARCHES: [&str; 11] = [
    "leaked",
    "v1/endgame/run",
    V1_ENDGAME_CELL,
    "v2-heir/heir",
    "v2/runs/1",
    "v3/runs/1",
    "v3/runs/5",
    "v3/runs/6",
    "v4/runs/1",
    "v4/runs/5",
    "v4/runs/6",
];
const OLDEST: [&str; 4] = ["leaked", "v1/endgame/run", V1_ENDGAME_CELL, "v2-heir/heir"];
const POLICIES: [&str; 3] = ["v2/runs/2", "v3/runs/2", "v4/runs/2"];
const Q_LEARNERS: [&str; 7] = [
    "v3/runs/3",
    "v4/runs/3",
    "v3/stages/runs/b4d38e74e67e2de3-seed-0",
    "v3/stages/runs/c252347456d8fca4-seed-0",
    "v3/stages/runs/c47bd234b4764447-seed-0",
    "v3/stages/runs/acbdf28d03fef8bd-seed-0",
    "v4/stages/runs/c5f1905c78db8187-seed-0",
];
const SOLVERS: [&str; 3] = ["v2/runs/3", "v3/runs/4", "v4/runs/4"];
const ANNEALINGS: [&str; 6] =
    ["v1/teams/run", V1_TEAMS_CELL, "v2/runs/4", "v2/runs/5", "v3/runs/7", "v4/runs/7"];
const OTHER_EVOLUTIONS: [&str; 7] = [
    "v1-teams/run",
    "v2/runs/6",
    "v3/runs/8",
    "v4/runs/8",
    V2_NSGA2_CELL,
    V3_NSGA2_CELL,
    V4_NSGA2_CELL,
];

/// This program has the agent and the operator that some runs of formats 3 and 4 were made with.
static EXAMPLE: LazyLock<PathBuf> = LazyLock::new(|| example("lab"));

fn tests() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests")
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy(&entry.path(), &target);
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
}

/// A lab with a copy of `fixture` as its folder `name`.
fn lab_with(fixture: &str, name: &str) -> Lab {
    // The output of a test that fails then tells which fixture it had come to.
    println!("{fixture}");
    let needs_example = fixture.starts_with("v3") || fixture.starts_with("v4");
    let lab = if needs_example { Lab::running(EXAMPLE.clone()) } else { Lab::new() };
    let parent = if fixture == "leaked" { "cli/compare" } else { "fixtures" };
    copy(&tests().join(parent).join(fixture), &lab.path(name));
    lab
}

/// A lab with the stored run in its folder `run`, and the solver that some runs were made with.
fn lab_with_run(fixture: &str) -> Lab {
    let lab = lab_with(fixture, "run");
    lab.write("learner.sh", include_str!("../fixtures/v3/learner.sh"));
    lab
}

/// The rows that its release gave for `key`.
fn released(file: &str, key: &str) -> Vec<Row> {
    let folder = if key.starts_with("v4") { "cli/fixtures/0.2.0" } else { "cli/fixtures/0.1.2" };
    let mut reader = csv::Reader::from_path(tests().join(folder).join(file)).unwrap();
    let mut rows: Vec<Row> = reader.deserialize().map(Result::unwrap).collect();
    rows.retain_mut(|row| row.remove("key").unwrap() == key);
    rows
}

/// Later releases may add columns.
#[track_caller]
fn assert_rows(rows: &[Row], expected: &[Row]) {
    assert!(!expected.is_empty());
    for (number, (row, expected)) in rows.iter().zip(expected).enumerate() {
        for (column, cell) in expected {
            assert_eq!(row.get(column), Some(cell), "{column} in row {number}: {row:?}");
        }
    }
    assert_eq!(rows.len(), expected.len());
}

fn sum(rows: &[Row], column: &str) -> f64 {
    rows.iter().map(|row| row[column].parse::<f64>().unwrap()).sum()
}

/// What `compare` says that the run has cost, if it knows.
fn cost(lab: &Lab, run: &str) -> Option<f64> {
    lab.run(&format!("compare {run} --csv cost.csv"));
    lab.rows("cost.csv").pop().unwrap()["cost"].parse().ok()
}

/// The rows of the last epoch in `results.csv`, without its number.
fn last_results(lab: &Lab, run: &str) -> Vec<Row> {
    let mut rows = lab.rows(&format!("{run}/results.csv"));
    let last = rows.last().unwrap()["epoch"].clone();
    rows.retain_mut(|row| row.remove("epoch").unwrap() == last);
    rows
}

/// The flags that give a new run the problems of the stored one.
fn problems_of_run(lab: &Lab) -> &'static str {
    if lab.path("run/inputs/test.txt").exists() {
        "run/inputs/train.txt --test run/inputs/test.txt"
    } else {
        "run/inputs/train.txt --test-random 0"
    }
}

/// The trace shows the weights, by the model's estimate of each position.
fn assert_has_learnt(lab: &Lab, run: &str, key: &str) {
    lab.run(&format!("inspect {run} --csv table.csv"));
    assert_rows(&lab.rows("table.csv"), &released("tables.csv", key));

    let set = if lab.path("run/inputs/test.txt").exists() { "test" } else { "train" };
    let games =
        lab.run(&format!("solve run/inputs/{set}.txt --experience {run} --trace trace.csv"));
    let mut trace = lab.rows("trace.csv");
    trace.truncate(40);
    assert_rows(&trace, &released("traces.csv", key));

    let turns = games.lines().filter_map(|line| line.split_once(". "));
    let turns = turns.filter(|(number, _)| number.parse::<u32>().is_ok());
    let moves = turns.map(|(_, turn)| turn.split(' ').next().unwrap()).join(" ");
    assert_eq!(moves, released("games.csv", key)[0]["moves"]);
}

/// Adds two rounds, one at a time, so that the second starts from what this release has saved.
fn go_on(lab: &Lab, command: &str, logs: &[&str]) {
    let logs = logs.iter().map(|log| format!("run/{log}")).filter(|log| lab.path(log).exists());
    let stored: Vec<_> = logs.map(|log| (lab.rows(&log), log)).collect();
    for _ in 0..2 {
        lab.run(&format!("{command} --run run --more 1"));
    }
    for (rows, log) in stored {
        // An agent may have logged no figures.
        if !rows.is_empty() {
            assert_rows(&lab.rows(&log)[..rows.len()], &rows);
        }
    }
}

fn train_on(lab: &Lab, flags: &str) {
    go_on(lab, &format!("train {flags}"), &["epochs.csv", "results.csv", "metrics.csv"]);
}

fn evolve_on(lab: &Lab) {
    go_on(lab, "teams evolve", &["generations.csv", "improvements.csv"]);
}

#[test]
fn a_training_holds_its_table_and_weights_and_hands_them_on() {
    for fixture in SEARCHES.into_iter().chain(POLICIES) {
        let lab = lab_with_run(fixture);
        assert_has_learnt(&lab, "run", fixture);
        lab.run(&format!("train {} --from run --epochs 0 --run heir", problems_of_run(&lab)));
        assert_has_learnt(&lab, "heir", fixture);
    }
}

#[test]
fn a_training_plays_as_it_did_in_its_last_epoch() {
    for fixture in SEARCHES.into_iter().chain(POLICIES).chain(Q_LEARNERS) {
        let lab = lab_with_run(fixture);
        let logged = last_results(&lab, "run");
        let mut solved = Vec::new();
        for set in logged.iter().map(|row| &row["set"]).dedup() {
            lab.run(&format!("solve run/inputs/{set}.txt --experience run --csv solved.csv"));
            for mut row in lab.rows("solved.csv") {
                row.insert("set".into(), set.clone());
                solved.push(row);
            }
        }
        assert_rows(&solved, &logged);

        lab.run(&format!("train {} --from run --epochs 0 --run heir", problems_of_run(&lab)));
        assert_rows(&last_results(&lab, "heir"), &logged);
    }
}

#[test]
fn inspect_shows_the_stored_settings_and_the_size_of_what_was_learnt() {
    let shown: [(&str, &[&str]); 19] = [
        ("leaked", &["--budget 100", "265", "3.3%"]),
        ("v1/endgame/run", &["--budget 500", "--defender perfect", "--origin bottom-left", "717"]),
        ("v2-heir/heir", &["--learner table", "first"]),
        ("v2/runs/1", &["--strategy beam", "--origin top-left-transposed", "127"]),
        ("v2/runs/2", &["--practice 2000", "--practice-sizes 4..6", "776,496", "4,000"]),
        ("v3/runs/1", &["--epoch-cost 700", "406"]),
        ("v3/runs/2", &["--replay 0.5", "tries=3", "776,496", "896", "331"]),
        ("v3/runs/3", &["--strategy q-learning", "rate=0.5", "--epoch-cost 150", "10,999"]),
        ("v3/runs/4", &["sh learner.sh", "depth=3"]),
        ("v3/runs/5", &["--strategy greedy", "--tablebase", "219"]),
        ("v3/runs/6", &["runs/1", "runs/5", "1,931", "467"]),
        ("v4/runs/2", &["--replay 0.5", "tries=3", "776,496", "896", "331"]),
        ("v4/runs/4", &["sh learner.sh", "depth=3", "--solver-time-limit 60"]),
        ("v4/runs/6", &["runs/1", "runs/5", "1,931", "467"]),
        ("v4/runs/7", &["--pieces queen", "1690", "208,864"]),
        ("v1/teams/run", &["--size 4", "--teams 3", "873.25", "89,820"]),
        ("v2/runs/4", &["--weights delete=2", "1805.75", "169,850"]),
        ("v3/runs/7", &["--pieces queen", "1680", "235,899"]),
        ("v3/runs/8", &["--algorithm nsga2", "--population 6", "--weights swap=2"]),
    ];
    for (fixture, values) in shown {
        let text = lab_with_run(fixture).run("inspect run");
        for value in values {
            assert_has(&text, value);
        }
    }
}

#[test]
fn a_policy_ranks_the_moves_of_a_position_as_it_did() {
    let text = lab_with_run("v3/runs/2").run("inspect run --fen '2k2/5/2K2/R4/5 w'");
    let ranks = text.lines().map(|line| line.split_whitespace().collect_vec());
    let ranks = ranks.filter(|cells| cells.get(3).is_some_and(|cell| cell.ends_with('%')));
    let ranks = ranks.map(|cells| [cells[1], cells[3], cells[4]]).collect_vec();
    assert_eq!(ranks.len(), 13);
    assert_eq!(ranks[..2], [["Ra3", "10.6%", "4.37"], ["Rc2", "8.9%", "4.46"]]);
    assert_eq!(ranks[12], ["Rb2", "4.5%", "4.43"]);
}

/// The next weights depend on the optimiser, the states to practise and the replay memory.
#[test]
fn a_policy_goes_on_as_released() {
    for fixture in POLICIES {
        let lab = lab_with_run(fixture);
        train_on(&lab, "");
        assert_rows(&lab.rows("run/epochs.csv"), &released("epochs.csv", fixture));
        assert_has_learnt(&lab, "run", &format!("{fixture} continued"));
    }
}

#[test]
fn other_trainings_go_on_as_released() {
    let searches = SEARCHES.into_iter().filter(|run| !OLDEST.contains(run));
    for fixture in searches.chain(Q_LEARNERS) {
        let lab = lab_with_run(fixture);
        train_on(&lab, "");
        assert_rows(&lab.rows("run/epochs.csv"), &released("epochs.csv", fixture));
    }
}

/// Their learners have changed since, so the new rows are not those of the release.
#[test]
fn the_oldest_trainings_go_on_with_their_problems_and_settings() {
    for fixture in OLDEST {
        let lab = lab_with_run(fixture);
        let (epochs, mut posed) = (lab.rows("run/epochs.csv"), last_results(&lab, "run"));
        for row in &mut posed {
            row.retain(|column, _| !["outcome", "moves", "generated"].contains(&column.as_str()));
        }
        train_on(&lab, "");
        assert_rows(&last_results(&lab, "run"), &posed);
        let last = |rows: &[Row]| sum(&rows[rows.len() - 1..], "epoch") as u32;
        assert_eq!(last(&lab.rows("run/epochs.csv")), last(&epochs) + 2);
    }
}

#[test]
#[cfg(unix)]
fn a_solver_gets_its_state_back_and_goes_on_as_released() {
    for fixture in SOLVERS {
        let lab = lab_with_run(fixture);
        lab.write("echo.sh", "tee -a heard.jsonl | sh learner.sh\n");
        lab.run("solve run/inputs/train.txt --experience run --solver 'sh echo.sh'");
        let heard = lab.read("heard.jsonl");
        let start: serde_json::Value = serde_json::from_str(heard.lines().next().unwrap()).unwrap();
        assert_eq!(start["state"], 2);

        train_on(&lab, "--solver 'sh learner.sh'");
        assert_rows(&lab.rows("run/epochs.csv"), &released("epochs.csv", fixture));
    }
}

#[test]
fn an_evolution_holds_its_front_and_hands_it_on() {
    for fixture in ANNEALINGS.into_iter().chain(OTHER_EVOLUTIONS).chain(SCORER_CELLS) {
        let lab = lab_with_run(fixture);
        let front = lab.rows("run/front.csv");
        // The front must come from the state, and not from this copy of it.
        fs::remove_file(lab.path("run/front.csv")).unwrap();
        lab.run("inspect run --csv front.csv");
        assert_rows(&lab.rows("front.csv"), &front);
        lab.run("teams evolve --from run --generations 0 --run heir");
        assert_rows(&lab.rows("heir/front.csv"), &front);
    }
}

#[test]
fn an_evolution_whose_algorithm_is_unchanged_goes_on_as_released() {
    for fixture in OTHER_EVOLUTIONS.into_iter().chain(["v4/runs/7"]) {
        let lab = lab_with_run(fixture);
        evolve_on(&lab);
        for file in ["generations.csv", "front.csv", "operators.csv"] {
            assert_rows(&lab.rows(&format!("run/{file}")), &released(file, fixture));
        }
    }
}

/// Annealing has changed since format 3, so the new rows need not be those of the release.
#[test]
fn an_annealing_goes_on_from_its_front_and_its_counts() {
    for fixture in ANNEALINGS {
        let lab = lab_with_run(fixture);
        let files = ["run/generations.csv", "run/front.csv", "run/operators.csv"];
        let [generations, front, operators] = files.map(|file| lab.rows(file));
        evolve_on(&lab);
        let [later_generations, later_front, later_operators] = files.map(|file| lab.rows(file));
        let number = |row: &Row, column: &str| row[column].parse::<f64>().unwrap();

        assert_eq!(later_generations.len(), generations.len() + 2);
        for point in &front {
            assert!(later_front.iter().any(|later| {
                number(later, "attacks") <= number(point, "attacks")
                    && number(later, "weakest") >= number(point, "weakest")
            }));
        }
        for (stored, later) in operators.iter().zip_eq(&later_operators) {
            assert_eq!(stored["operator"], later["operator"]);
            for count in ["uses", "evaluations", "improvements"] {
                assert!(number(later, count) >= number(stored, count));
            }
        }
        let evaluations = number(later_generations.last().unwrap(), "evaluations");
        assert_eq!(sum(&later_operators, "evaluations") as u64, evaluations as u64);
    }
}

#[test]
fn a_run_without_a_source_has_cost_what_its_log_says() {
    let heirs = ["v2-heir/heir", "v3/runs/6", "v4/runs/6"];
    let searches = SEARCHES.into_iter().filter(|run| !heirs.contains(run));
    for fixture in searches.chain(POLICIES).chain(SOLVERS).chain(Q_LEARNERS.into_iter().take(4)) {
        let lab = lab_with_run(fixture);
        let mut epochs = lab.rows("run/epochs.csv");
        epochs.retain(|row| row["set"] == "train");
        assert_eq!(cost(&lab, "run"), Some(sum(&epochs, "learning_generated")));
    }
    for fixture in ANNEALINGS.into_iter().chain(OTHER_EVOLUTIONS).chain(SCORER_CELLS) {
        let lab = lab_with_run(fixture);
        let last = lab.rows("run/generations.csv").pop().unwrap();
        assert_eq!(cost(&lab, "run"), last["evaluations"].parse().ok());
    }
}

/// Run 6 has spent 1,400 positions, after the 1,400 of run 1 and the 531 of run 5.
#[test]
fn a_run_that_is_inherited_along_two_paths_counts_once() {
    for fixture in ["v3/runs", "v4/runs"] {
        let lab = lab_with(fixture, "runs");
        assert_eq!(cost(&lab, "runs/6"), Some(3331.0));
        let train = "train runs/6/inputs/train.txt --test runs/6/inputs/test.txt --epochs 0";
        lab.run(&format!("{train} --from runs/6 --from runs/1 --run both"));
        assert_eq!(cost(&lab, "both"), Some(3331.0));

        lab.run(&format!("{train} --from runs/5 --run heir"));
        lab.run(&format!("{train} --from heir --from runs/6 --run cousins"));
        assert_eq!(cost(&lab, "heir"), Some(531.0));
        // Merging the two tables costs 13 positions.
        assert_eq!(cost(&lab, "cousins"), Some(3331.0 + 13.0));
    }
    assert_eq!(cost(&lab_with_run(Q_LEARNERS[4]), "run"), Some(200.0));
}

#[test]
fn a_merged_run_resumes_only_with_its_own_sources() {
    let lab = lab_with("v3/runs", "runs");
    lab.run("train --run runs/6 --from runs/1 --from runs/5 --more 0");
    lab.fails("train --run runs/6 --from runs/1 --more 0");
}

/// The run was made with `--from` by a release that did not record the cost of its source.
#[test]
fn an_unknown_cost_stays_unknown() {
    let lab = lab_with_run("v2-heir/heir");
    lab.run("train run/inputs/train.txt --from run --epochs 0 --run heir");
    for run in ["run", "heir"] {
        assert_eq!(cost(&lab, run), None);
        assert_has(&lab.run(&format!("inspect {run}")), "at least 100");
    }
    lab.run("train run/inputs/train.txt --size 4 --epochs 1 --run fresh");
    let text = lab.run("compare run fresh");
    assert!(text.lines().any(|line| line.starts_with("run") && line.contains(" at least 100")));
    train_on(&lab, "");
    assert_eq!(cost(&lab, "run"), None);
}

#[test]
fn a_run_that_goes_on_names_the_algorithms_that_have_changed() {
    let warning = |fixture: &str, command: &str| {
        let messages = lab_with_run(fixture).exits(0, &format!("{command} --run run --more 1")).1;
        messages.lines().filter(|line| line.starts_with("warning")).join("\n")
    };
    assert_has(&warning("v1/endgame/run", "train"), "table");
    assert_has(&warning("v1/teams/run", "teams evolve"), "anneal");
    assert_eq!(warning("v3/runs/8", "teams evolve"), "");
}

#[test]
fn a_comparison_says_where_revisions_are_mixed() {
    let lab = lab_with_run("v1/teams/run");
    lab.run("teams evolve --from run --generations 0 --run new");
    let warnings = || lab.exits(0, "compare run new --csv -").1;
    assert_has(&warnings(), "revisions of anneal");
    lab.run("teams evolve --run run --more 1");
    assert_has(&warnings(), "revisions of anneal");
}

/// Format 1 logged no improvements, so that log starts with the stored front.
#[test]
fn the_improvements_of_the_oldest_evolution_start_where_it_stood() {
    let lab = lab_with_run("v1/teams/run");
    lab.run("teams evolve --run run --more 1");
    let first = &lab.rows("run/improvements.csv")[0];
    assert_eq!(
        [&first["evaluations"], &first["attacks"], &first["weakest"]],
        ["93178", "0", "13.25"]
    );
}

/// Each study with its folder, and the cost of each of its cells.
const STUDIES: [(&str, &str, &[u32]); 7] = [
    ("v1/studies", "endgame", &[364]),
    ("v1/studies", "teams", &[46818]),
    ("v2", "budget", &[1, 40]),
    ("v3", "budget", &[1, 40]),
    ("v3", "stages", &[100, 100, 200, 200]),
    ("v4", "budget", &[1, 40]),
    ("v4", "stages", &[100, 100, 200, 200]),
];

#[test]
fn a_study_can_be_compared_and_reported() {
    for (fixture, study, costs) in STUDIES {
        let lab = lab_with(fixture, "");
        lab.run(&format!("compare {study} --csv compared.csv"));
        let cells = lab.rows("compared.csv").into_iter().filter(|row| row["round"] != "0");
        let cells = cells.unique_by(|row| row["run"].clone()).collect_vec();
        let compared = cells.iter().map(|row| row["cost"].parse::<f64>().unwrap() as u32);
        assert_eq!(compared.sorted().collect_vec(), costs);

        lab.run(&format!("report {study} --out page.html"));
        let page = lab.read("page.html");
        for row in lab.rows(&format!("{study}/study.csv")) {
            assert_has(&page, row["cell"].split(' ').next().unwrap());
        }
    }
}

/// Repeats a stored study, which must keep its runs as they are. Returns the cells that reuse theirs.
fn repeat(fixture: &str, study: &str) -> Vec<String> {
    let (lab, table) = (lab_with(fixture, ""), format!("{study}/study.csv"));
    let stored = lab.rows(&table);
    let state = |row: &Row| fs::read(lab.path(&format!("{study}/{}/experience.bin", row["run"])));
    let states = stored.iter().map(|row| state(row).unwrap()).collect_vec();

    lab.run(&format!("run {study}.toml --out {study}"));
    assert!(stored.iter().map(|row| state(row).unwrap()).eq(states));
    let mut reused = lab.rows(&table);
    reused.retain(|row| stored.iter().any(|old| old["run"] == row["run"]));
    if reused.len() < stored.len() {
        assert_rows(&lab.rows(&format!("{study}/study.earlier-1.csv")), &stored);
    }
    reused.into_iter().map(|row| row["cell"].clone()).dedup().collect()
}

#[test]
fn a_study_whose_algorithms_or_defaults_have_changed_makes_new_runs() {
    for (fixture, study) in [("v1/studies", "endgame"), ("v1/studies", "teams"), ("v3", "stages")] {
        assert_eq!(repeat(fixture, study), [""; 0]);
    }
}

#[test]
#[cfg(unix)]
fn a_study_reuses_the_runs_that_it_would_make_again() {
    assert_eq!(repeat("v2", "budget"), ["outside"]);
    assert_eq!(repeat("v3", "budget"), ["nsga2", "outside"]);
    assert_eq!(repeat("v4", "budget"), ["nsga2", "outside"]);
    assert_eq!(repeat("v4", "stages").len(), 4);
}

#[test]
fn an_older_run_has_no_games_to_report_and_keeps_a_users_files_of_the_new_names() {
    let lab = lab_with("v3/runs/1", "run");
    let page = lab.run("report run --out -");
    assert_has(&page, "no lines of moves");
    assert!(!page.contains("<figure class=\"replay"));

    lab.write("run/best.bin", "mine");
    lab.write("run/metrics.csv", "also mine");
    lab.run("train --run run --more 1");
    assert_eq!(lab.read("run/best.earlier-1.bin"), "mine");
    assert_eq!(lab.read("run/metrics.earlier-1.csv"), "also mine");
    lab.run("solve run/inputs/train.txt --experience run/best.bin");
}

/// This policy mates nothing in any epoch, and its stored epochs have no quality or effort.
#[test]
fn a_new_epoch_wins_a_tie_with_a_stored_one() {
    let lab = lab_with_run("v3/runs/2");
    lab.run("train --run run --more 1");
    lab.run("solve run/inputs/train.txt --experience run/best.bin --csv solved.csv");
    assert_eq!(lab.rows("solved.csv")[0]["epoch"], "3");
}

/// Its epoch 1 did better on the training problems than its epoch 2.
#[test]
fn a_stored_best_plays_as_it_did_and_its_report_has_games_and_figures() {
    let lab = lab_with_run("v4/runs/9");
    let mut logged = lab.rows("run/results.csv");
    logged.retain(|row| row["epoch"] == "1" && row["set"] == "train");
    lab.run("train --run run --more 0");
    lab.run("solve run/inputs/train.txt --experience run/best.bin --csv solved.csv");
    assert_rows(&lab.rows("solved.csv"), &logged);

    let page = lab.run("report run --out - --plots plots");
    assert_eq!(page.matches("<figure class=\"replay").count(), 6);
    assert!(lab.path("plots/metric-1.svg").exists());
}
