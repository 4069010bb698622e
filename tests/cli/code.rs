//! Figures belong to the code that made them.

use std::collections::BTreeSet;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::lab::{Lab, Row, assert_has, example, signal, wait_until};

/// It tries as many moves in TR03 as `lib/helper.sh` says, and runs `hook` before it loads that.
const SOLVER: &str = r#"
[ ! -e hook ] || . ./hook
. ./lib/helper.sh
echo '{"type":"sources","files":["lib/helper.sh"]}'
while read -r message; do
  case $message in
    *'"start"'*) continue ;;
    *'"save"'*) echo '{"type":"saved","state":null}'; continue ;;
    *TR03*) for _ in $(seq $tries); do
      echo '{"type":"try","of":0,"moves":["h7c7"]}'; read -r reply; done ;;
  esac
  echo '{"type":"done","mate":null}'
done
"#;
const TRAIN: &str = "train --solver 'sh solver.sh' --test-random 0 --run run";

fn lab() -> Lab {
    let lab = Lab::new();
    lab.write("solver.sh", SOLVER);
    lab.write("lib/helper.sh", "tries=1\n");
    lab
}

fn study(seeds: u32, rest: &str) -> String {
    format!(
        "problem = 'endgame'\nseeds = {seeds}\n[settings]\nepochs = 1\ntest.count = 0\nsolver = 'sh solver.sh'\n{rest}"
    )
}

/// The runs in the results of the study `a`.
fn runs(lab: &Lab) -> BTreeSet<String> {
    lab.rows("runs/a/study.csv").iter().map(|row| format!("runs/a/{}", row["run"])).collect()
}

/// Each number of moves that these runs have tried in TR03.
fn tries(lab: &Lab, runs: impl IntoIterator<Item = String>) -> Vec<String> {
    let rows = runs.into_iter().flat_map(|run| lab.rows(&format!("{run}/results.csv")));
    let counts = rows.filter(|row| row["problem"] == "TR03").map(|row| row["generated"].clone());
    counts.collect::<BTreeSet<_>>().into_iter().collect()
}

fn copy(from: &std::path::Path, to: &Lab) {
    assert!(
        Command::new("cp")
            .arg("-R")
            .arg(from.join("."))
            .arg(to.path(""))
            .status()
            .unwrap()
            .success()
    );
}

/// Puts `new` for `old`, which is as long, in the record of a run.
fn forge(lab: &Lab, run: &str, old: &str, new: &str) {
    let file = format!("{run}/experience.bin");
    let mut bytes = fs::read(lab.path(&file)).unwrap();
    let at = bytes.windows(old.len()).position(|it| it == old.as_bytes()).unwrap();
    bytes[at..][..old.len()].copy_from_slice(new.as_bytes());
    let checksum = crc32fast::hash(&bytes[24..]);
    bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
    lab.write(&file, bytes);
}

/// Makes a run look as if revision 9 of `algorithm` had made it, which also gives it another ID in
/// its own record and in those of its `family`.
fn forge_revision(lab: &Lab, run: &str, algorithm: &str, family: &BTreeSet<String>) {
    forge(lab, run, &format!(r#""{algorithm}":[1]"#), &format!(r#""{algorithm}":[9]"#));
    let bytes = fs::read(lab.path(&format!("{run}/experience.bin"))).unwrap();
    let mut records =
        serde_json::Deserializer::from_slice(&bytes[32..]).into_iter::<serde_json::Value>();
    let id = records.next().unwrap().unwrap()["id"].as_u64().unwrap();
    for run in family {
        forge(lab, run, &id.to_string(), &(id ^ 1).to_string());
    }
}

#[test]
fn a_study_starts_anew_for_an_edited_source_and_finds_the_old_runs_again() {
    let lab = lab();
    let stages = "[[cases]]\nname = 'first'\n[[cases]]\nname = 'second'\nfrom = 'first'";
    lab.write("a.toml", study(1, stages));
    lab.run("run a.toml");
    let old = runs(&lab);

    lab.write("lib/helper.sh", "tries=2\n");
    lab.write("a.toml", study(2, stages));
    lab.write("hook", "touch ran");
    assert!(!lab.run("run a.toml --dry-run").contains("finished") && !lab.path("ran").exists());
    lab.run("run a.toml");
    let new = runs(&lab);
    assert!(new.len() == 4 && new.is_disjoint(&old));
    assert_eq!(tries(&lab, new.clone()), ["2"]);

    lab.write("lib/helper.sh", "tries=1\r\n");
    lab.write("lib/unrelated.sh", "");
    lab.write("a.toml", study(1, stages));
    lab.run("run a.toml");
    assert_eq!((runs(&lab), tries(&lab, old.clone())), (old.clone(), vec!["1".to_owned()]));

    // Clearing the old runs away does not lose the new ones.
    for run in old {
        fs::remove_dir_all(lab.path(&run)).unwrap();
    }
    lab.write("lib/helper.sh", "tries=2\n");
    lab.write("a.toml", study(2, stages));
    lab.run("run a.toml");
    assert_eq!(runs(&lab), new);
}

#[test]
fn a_run_is_refused_for_an_edited_source_but_not_in_a_copied_folder() {
    let (original, lab) = (lab(), Lab::new());
    original.run(&format!("{TRAIN} --epochs 1"));
    copy(&original.path(""), &lab);
    original.write("lib/helper.sh", "tries=3\n");
    lab.run(&format!("{TRAIN} --epochs 2"));

    let saved = fs::read(lab.path("run/experience.bin")).unwrap();
    for file in ["solver.sh", "lib/helper.sh"] {
        let text = lab.read(file);
        lab.write(file, format!("{text}tries=2"));
        let refusal = lab.fails(&format!("{TRAIN} --epochs 2"));
        assert!(
            [file, "--run run-2", "--from run"].iter().all(|it| refusal.contains(it)),
            "{refusal}"
        );
        lab.write(file, text);
    }
    assert_eq!(fs::read(lab.path("run/experience.bin")).unwrap(), saved);

    lab.write("lib/helper.sh", "tries=2\n");
    lab.run("train --solver 'sh solver.sh' --run heir --from run --epochs 1");
    assert_eq!(tries(&lab, ["heir".into()]), ["2"]);
    assert_has(&lab.exits(0, "compare run heir --csv -").1, "revisions of lib/helper.sh");
}

#[test]
fn an_edit_while_a_run_works_ends_it_before_the_new_code_counts() {
    let lab = lab();
    // The third process measures epoch 1.
    lab.write(
        "hook",
        "echo >> starts; [ $(wc -l < starts) -ne 3 ] || echo tries=2 > lib/helper.sh",
    );
    assert_has(&lab.fails(&format!("{TRAIN} --epochs 2")), "lib/helper.sh");
    lab.write("lib/helper.sh", "tries=1\n");
    lab.run(&format!("{TRAIN} --epochs 2"));
    assert_eq!(tries(&lab, ["run".into()]), ["1"]);
}

#[test]
fn a_study_pools_no_runs_from_before_and_after_an_edit_while_it_works() {
    let lab = lab();
    lab.write("a.toml", study(2, "").replace("epochs = 1", "epochs = 0"));
    lab.write("hook", "[ ! -e started ] || echo tries=2 > lib/helper.sh; touch started");
    assert_has(&lab.fails("run a.toml --jobs 1"), "lib/helper.sh");
    assert_eq!(tries(&lab, runs(&lab)), ["1"]);
    fs::remove_file(lab.path("hook")).unwrap();
    lab.run("run a.toml");
    assert_eq!((runs(&lab).len(), tries(&lab, runs(&lab))), (2, vec!["2".to_owned()]));
}

#[test]
fn slurm_tasks_agree_on_the_sources_and_keep_their_own_time_limits() {
    let lab = lab();
    lab.write("a.toml", study(1, "[grid]\nsolver-time-limit = [600, 700]"));
    lab.write("bin/sbatch", "#!/bin/sh\necho 41");
    fs::set_permissions(lab.path("bin/sbatch"), Permissions::from_mode(0o755)).unwrap();
    let submitted = lab.command("run a.toml --slurm").env("PATH", lab.path("bin")).output();
    assert!(submitted.unwrap().status.success());
    let task = |number: &str| {
        let mut script = Command::new("sh");
        script.arg(lab.path("runs/a/slurm/1/task.sh")).env("SLURM_ARRAY_TASK_ID", number);
        script.output().unwrap().status.success()
    };
    assert!(task("0"));
    lab.write("lib/helper.sh", "tries=2\n");
    assert!(!task("1"));
    lab.fails("worker collect runs/a");
    assert_eq!((runs(&lab).len(), tries(&lab, runs(&lab))), (1, vec!["1".to_owned()]));
}

#[test]
fn a_run_keeps_its_time_limits() {
    let lab = lab();
    lab.run(&format!("{TRAIN} --epochs 0 --solver-time-limit 600 --solver-timeout 90"));
    lab.run(&format!("{TRAIN} --epochs 1"));
    assert_has(&lab.fails(&format!("{TRAIN} --solver-time-limit 700")), "--solver-time-limit 600");
    assert_has(&lab.fails(&format!("{TRAIN} --solver-timeout 30")), "--solver-timeout 90");
}

#[test]
fn only_a_later_stage_takes_over_a_time_limit() {
    let lab = lab();
    let limit = |run: &str| {
        let stored: toml::Table = lab.read(&format!("{run}/run.toml")).parse().unwrap();
        stored["settings"].get("solver-time-limit").and_then(toml::Value::as_float)
    };
    lab.run(&format!("{TRAIN} --epochs 0 --solver-time-limit 600"));
    lab.run("train --solver 'sh solver.sh' --from run --epochs 0 --run heir");
    assert_eq!([limit("run"), limit("heir")], [Some(600.0), None]);

    let first = "{ name = 'a', solver = 'sh solver.sh', solver-time-limit = 600 }";
    let settings = "settings = { epochs = 0, test.count = 0 }";
    lab.write(
        "a.toml",
        format!("problem = 'endgame'\n{settings}\ncases = [{first}, {{ from = 'a' }}]"),
    );
    lab.run("run a.toml");
    assert_eq!(runs(&lab).iter().map(|run| limit(run)).collect::<Vec<_>>(), [Some(600.0); 2]);
}

#[test]
fn a_source_that_is_no_file_ends_the_command() {
    let lab = lab();
    lab.write("hook", r#"echo '{"type":"sources","files":["lib"]}'"#);
    assert_has(&lab.fails(TRAIN), "'lib'");
}

#[test]
fn a_new_built_in_revision_starts_a_study_and_its_stages_anew_but_resumes_a_run() {
    let lab = Lab::new();
    lab.write(
        "a.toml",
        "problem = 'endgame'\nsettings = { epochs = 1, size = 4, train = { count = 3 } }\n\
         cases = [{ name = 'a', strategy = 'astar' }, { from = 'a', strategy = 'greedy' }]",
    );
    lab.run("run a.toml");
    let (old, first) = (runs(&lab), format!("runs/a/{}", lab.rows("runs/a/study.csv")[0]["run"]));
    forge_revision(&lab, &first, "astar", &old);
    lab.run("run a.toml");
    assert!(runs(&lab).len() == 2 && runs(&lab).is_disjoint(&old));
    lab.run(&format!("train --run {first} --more 1"));
}

#[test]
fn a_run_is_refused_for_another_revision_of_a_users_component() {
    let lab = Lab::running(example("lab"));
    lab.run("train --strategy ida-star --size 4 --random 3 --epochs 1 --run run");
    forge_revision(&lab, "run", "ida-star", &BTreeSet::new());
    assert_has(&lab.fails("train --run run --more 1"), "since: ida-star");
}

#[test]
fn runs_of_older_formats_tell_an_edit_from_their_own_files() {
    let fixtures = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    for (fixture, command, run) in [
        ("v1/endgame", "train", "run"),
        ("v1/teams", "teams evolve", "run"),
        ("v2", "teams evolve", "runs/6"),
        ("v3", "train --solver 'sh learner.sh'", "runs/4"),
    ] {
        for note in ["", "# Mine\n"] {
            let (lab, file) = (Lab::new(), format!("{run}/run.toml"));
            copy(&fixtures.join(fixture), &lab);
            lab.write(&file, lab.read(&file) + note);
            let said = lab.exits(0, &format!("{command} --run {run} --more 0")).1;
            let said = said + &lab.exits(0, &format!("{command} --run {run} --more 1")).1;
            let kept =
                said.matches(".edited-1.toml").count() + said.matches(".edited-1.txt").count();
            assert_eq!(kept, note.lines().count(), "{fixture}: {said}");
            assert!(!lab.path(&format!("{run}/front.edited-1.csv")).exists());
            assert!(!lab.path(&format!("{run}/operators.edited-1.csv")).exists());
        }
    }
    let lab = Lab::new();
    copy(&fixtures.join("v3"), &lab);
    lab.write("learner.sh", lab.read("learner.sh") + "# Edited.");
    assert_has(&lab.fails("train --solver 'sh learner.sh' --run runs/4"), "--from runs/4");
}

#[test]
fn a_carriage_return_in_a_binary_file_is_an_edit() {
    let lab = lab();
    let train = "train --solver 'sh solver.sh weights.bin' --test-random 0 --run run";
    lab.write("weights.bin", b"\0\x01\r\n");
    lab.run(&format!("{train} --epochs 0"));
    lab.write("weights.bin", b"\0\x01\n");
    assert_has(&lab.fails(&format!("{train} --epochs 1")), "weights.bin");
}

#[test]
fn a_parameter_of_several_lines_reaches_the_solver_to_the_letter() {
    let lab = lab();
    let text = "a – b “c”\n# it’s\u{a0}— d";
    lab.write("hook", "read -r start; printf '%s' \"$start\" > start.json");
    for quotes in ["'''", "\"\"\""] {
        lab.write("a.toml", study(1, &format!("params.text = {quotes}\n{text}{quotes}")));
        lab.run(&format!("run a.toml --out {}", quotes.as_bytes()[0]));
        let start: serde_json::Value = serde_json::from_str(&lab.read("start.json")).unwrap();
        assert_eq!(start["params"]["text"], text);
    }
}

#[test]
fn an_epoch_that_costs_nothing_does_not_end_a_run_with_a_time_limit() {
    let lab = lab();
    lab.write("lib/helper.sh", "tries=0\n");
    lab.write("hook", "read -r start; case $start in *'\"epoch\":3'*) touch third ;; esac");
    let mut child = lab.start(&format!("{TRAIN} --time-limit 600"));
    wait_until(|| lab.path("third").exists() || child.try_wait().unwrap().is_some());
    assert!(lab.path("third").exists());
    signal(child, "INT");
}

#[test]
fn the_start_of_a_solver_is_no_part_of_its_first_problem() {
    let lab = lab();
    lab.write("hook", "sleep 2");
    lab.run("solve --solver 'sh solver.sh' --problem TR01 --csv results.csv");
    let mut rows = csv::Reader::from_path(lab.path("results.csv")).unwrap();
    let row: Row = rows.deserialize().next().unwrap().unwrap();
    assert!(row["time_us"].parse::<u64>().unwrap() < 2_000_000);
}

#[test]
fn a_row_whose_first_solver_failed_is_of_the_puzzle_of_its_other_runs() {
    let lab = Lab::new();
    lab.write("solver.sh", r#"[ -e works ] || exit 1; read -r _; echo '{"type":"done"}'"#);
    let evolve = "teams evolve --size 3 --solver 'sh solver.sh'";
    lab.fails(&format!("{evolve} --run bad"));
    lab.write("works", "");
    lab.run(&format!("{evolve} --seed 1 --run ok"));
    lab.run("teams evolve --size 3 --generations 1 --run ours");
    assert_has(&lab.run("compare m=bad,ok ours"), "1 of 2 failed");
}
