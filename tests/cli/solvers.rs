//! Outside solvers for the endgame: `examples/solver.rs`, and shell scripts that misbehave.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::lab::{Lab, assert_has, example, signal, wait_until};

/// Mates TR03 as the manual does, and gives other problems up. Its state counts the problems that
/// it has been given, and its tries show that count. `$1` is run before it answers for TR02.
pub(crate) const SCRIPT: &str = r#"
ask() { echo "$1"; read -r reply; }
read -r start
seen=$(echo "$start" | sed 's/.*"state"://; s/null/0/; s/}//')
while read -r message; do
  case $message in
    *'"save"'*) echo "{\"type\":\"saved\",\"state\":$seen}"; continue ;;
    *TR02*) eval "$1" ;;
  esac
  seen=$((seen + 1))
  case $message in
    *TR03*)
      for _ in $(seq $seen); do ask '{"type":"try","of":0,"moves":["h7c7"]}'; done
      ask '{"type":"try","of":1,"moves":["c7c8"]}'
      echo "{\"type\":\"done\",\"mate\":$((seen + 1))}" ;;
    *) echo '{"type":"done","mate":null}' ;;
  esac
done
"#;

pub(crate) const STUDY_OF_SCRIPT: &str = r#"
problem = "endgame"
seeds = 2
[settings]
epochs = 1
solver = "sh \"it's.sh\""
"#;

fn scripted() -> Lab {
    let lab = Lab::new();
    lab.write("solver.sh", SCRIPT);
    lab
}

/// The flag for [`SCRIPT`], with what it does at TR02.
fn solver(at_second: &str) -> String {
    let command = shlex::try_join(["sh", "solver.sh", at_second]).unwrap();
    format!("--solver {}", shlex::try_quote(&command).unwrap())
}

#[cfg(target_os = "linux")]
fn is_running(process: &str) -> bool {
    let state = fs::read_to_string(format!("/proc/{}/stat", process.trim()));
    state.is_ok_and(|state| !state.contains(") Z "))
}

#[test]
fn breadth_first_over_the_protocol_plays_the_built_in_games_and_pays_what_it_asked_for() {
    let lab = Lab::new();
    lab.write("problems.txt", lab.run("problems --count 100 --size 4"));
    let solve = "solve problems.txt --budget 100000 --summary";
    lab.run(&format!("{solve} --strategy bfs --out ours.txt"));
    let program = example("solver");
    let (_, said) =
        lab.exits(0, &format!("{solve} --solver {program:?} --out theirs.txt --csv theirs.csv"));

    let moves = |name| -> Vec<String> {
        lab.read(name).lines().filter(|line| line.contains(" -> ")).map(Into::into).collect()
    };
    assert_eq!(moves("ours.txt").iter().filter(|turn| turn.contains('#')).count(), 100);
    assert_eq!(moves("ours.txt"), moves("theirs.txt"));
    for row in lab.rows("theirs.csv") {
        assert_has(&said, &format!("tried {} moves for {:?}\n", row["generated"], row["problem"]));
    }
}

#[test]
fn a_fault_loses_one_problem_and_is_named() {
    let faults = [
        (
            "echo oh no >&2; exit 3",
            "ended without an answer (exit status: 3); its last words: oh no",
        ),
        ("sleep 600 & exit 4", "ended without an answer (exit status: 4)"),
        ("echo thinking", "wrote 'thinking', which is not a JSON object"),
        (r#"echo '{"type":"try"}'"#, "missing field `of`"),
        (r#"echo '{"type":'"#, "not one JSON object on one line"),
        ("cat /dev/zero", "a line that is too long"),
        (r#"ask '{"type":"try","of":0,"moves":["a1h8"]}'"#, "illegal move 'a1h8' of id 0 (Kb6"),
        (r#"ask '{"type":"moves","of":7}'"#, "id 7, which it was never given"),
        (r#"ask '{"type":"try","of":0}'; ask '{"type":"done","mate":1}'"#, "a mate that it never"),
    ];
    let lab = scripted();
    for (fault, cause) in faults {
        let (games, warnings) = lab.exits(0, &format!("solve {} --csv rows.csv", solver(fault)));
        assert_has(&games, cause);
        assert_has(&warnings, "TR02: the solver ");
        let outcomes: Vec<_> =
            lab.rows("rows.csv").iter().map(|row| row["outcome"].clone()).collect();
        assert_eq!(outcomes[..4], ["exhausted", "error", "mate", "exhausted"], "{fault}");
    }
    lab.run("solve --csv ours.csv");
    lab.run("compare ours.csv rows.csv");
}

#[test]
#[cfg(target_os = "linux")]
fn no_process_outlives_a_silence_or_an_interruption() {
    let (lab, hang) = (scripted(), solver("sleep 6000 & echo $! > child; wait"));
    let games = lab.run(&format!("solve --problem TR02 {hang} --solver-timeout 1"));
    assert_has(&games, "was silent for 1 s");
    wait_until(|| !is_running(&lab.read("child")));

    for (name, code) in [("INT", Some(130)), ("KILL", None)] {
        lab.write("child", "");
        let running = lab.start(&format!("solve {hang} --solver-timeout 600"));
        wait_until(|| !lab.read("child").is_empty());
        assert_eq!(signal(running, name).0, code);
        wait_until(|| !is_running(&lab.read("child")));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_child_that_has_detached_itself_ends_with_the_solver() {
    let lab = scripted();
    lab.write("daemon.sh", "echo $$ > child; exec sleep 6000");
    let detach = "setsid sh daemon.sh >&- 2>&- & until [ -s child ]; do sleep 0.01; done";
    lab.run(&format!("solve --problem TR02 {}", solver(detach)));
    wait_until(|| !is_running(&lab.read("child")));
}

#[test]
fn a_greeting_and_messages_in_any_encoding_are_passed_on() {
    let lab = Lab::new();
    lab.write("solver.sh", format!("echo somelib 2.6; printf 'gr\\374n\\n' >&2\n{SCRIPT}"));
    let (games, said) = lab.exits(0, "solve --problem TR03 --solver 'sh solver.sh'");
    assert_has(&games, "mate in 2");
    assert_has(&said, "somelib 2.6\n");
    assert_has(&said, "gr\u{fffd}n\n");
}

#[test]
fn a_variable_before_the_command_and_windows_line_ends_are_named() {
    let lab = Lab::new();
    assert_has(&lab.fails("solve --solver 'RATE=1 sh solver.sh'"), "put `env` before it");
    lab.write("solver.sh", format!("#!/bin/sh{SCRIPT}").replace('\n', "\r\n"));
    fs::set_permissions(lab.path("solver.sh"), Permissions::from_mode(0o755)).unwrap();
    for command in ["./solver.sh", "sh solver.sh"] {
        assert_has(&lab.fails(&format!("solve --solver '{command}'")), "has Windows line ends");
    }
}

#[test]
fn a_problem_that_takes_too_long_is_a_timeout_and_the_others_are_played() {
    let busy = r#"until [ "${reply%'"left":0,'*}" != "$reply" ]; do
        ask '{"type":"try","of":0,"moves":["b6a6"]}'; sleep 0.1; done"#;
    // One gives up when it is told to. The other hangs, and must be replaced.
    for (slow, is_killed) in
        [(busy, false), ("ask '{\"type\":\"moves\",\"of\":0}'; sleep 600", true)]
    {
        let lab = scripted();
        let solve = format!("solve {} --solver-time-limit 2 --csv rows.csv", solver(slow));
        let (games, said) = lab.exits(0, &solve);
        assert_has(&games, "its time ran out");
        assert_eq!(said.contains("did not give up"), is_killed, "{said}");
        let outcomes: Vec<_> =
            lab.rows("rows.csv").iter().map(|row| row["outcome"].clone()).collect();
        assert_eq!(outcomes[..4], ["exhausted", "timeout", "mate", "exhausted"]);
    }
}

/// An agent that notes all that it is told, and sends the lines of `requests` in each epoch.
const AGENT: &str = r#"
hear() { read -r line && printf '%s\n' "$line" >> heard; }
hear
echo '{"type":"agent","name":"Shell"}'
read -r problem_to_pass_over
while hear; do
  case $line in
    *'"load"'*) echo '{"type":"loaded"}' ;;
    *'"problem"'*) echo '{"type":"done","mate":null}' ;;
    *) while read -r request <&3; do echo "$request"; hear; done 3< requests
       echo '{"type":"learnt","state":"AP8="}' ;;
  esac
done
"#;

#[test]
fn an_agent_learns_by_batches_in_one_process_and_gets_its_bytes_back() {
    // TR03, in which the action 10 is Rc7, and the action 15 leaves the rook where it is.
    let talk = [
        (
            r#"{"type":"legal","positions":"BQMIAgYB"}"#,
            r#"{"type":"legal","legal":"AQAAAQEBAQEBAQEBAQEBAAEAAQEBAQEB"}"#,
        ),
        (
            r#"{"type":"step","positions":"BQMIAgYB","actions":"Dw=="}"#,
            r#"{"type":"refused","cause":"row 0: the action 15 is illegal in [5, 3, 8, 2, 6, 1]"}"#,
        ),
        (
            r#"{"type":"legal","positions":"BQMI"}"#,
            r#"{"type":"refused","cause":"a position has 6 numbers, and 3 is no multiple of 6"}"#,
        ),
        (
            r#"{"type":"step","positions":"BQMIAgYBBQMIAgYB","actions":"Cgo="}"#,
            r#"{"type":"out-of-budget","cost":2}"#,
        ),
        (
            r#"{"type":"step","positions":"BQMIAgYB","actions":"Cg=="}"#,
            r#"{"type":"stepped","left":0,"after":"BQMDAgUB","outcomes":"AA=="}"#,
        ),
    ];
    let lab = Lab::new();
    lab.write("agent.sh", AGENT);
    lab.write("requests", talk.map(|(request, _)| format!("{request}\n")).concat());
    let train = "train --solver 'sh agent.sh' --epoch-cost 1 --test-random 0 --run run";
    lab.run(&format!("{train} --epochs 2"));
    let heard = lab.read("heard");
    assert_eq!(heard.matches(r#""start""#).count(), 1);
    assert_eq!(heard.matches(&talk.map(|(_, reply)| reply).join("\n")).count(), 2, "{heard}");
    assert_eq!(lab.rows("run/epochs.csv")[2]["learning_generated"], "1");
    assert_eq!(lab.rows("run/results.csv")[0]["strategy"], "Shell");

    lab.run(&format!("{train} --epochs 3"));
    assert_eq!(lab.read("heard").matches(r#"{"type":"load","epoch":3,"state":"AP8="}"#).count(), 1);
    lab.write("solver.sh", SCRIPT);
    let failure = lab.fails("solve --experience run --solver 'sh solver.sh'");
    assert_has(&failure, "the experience is an agent's");
}

#[test]
fn an_agent_that_has_the_rules_is_told_the_test_starts_and_pays_what_it_reports() {
    let lab = Lab::new();
    lab.write("requests", "");
    lab.write("test.txt", "Kb1 Rc2 kh8");
    let train = "train --solver 'sh agent.sh' --epoch-cost 70 --test test.txt --epochs 1 --run";
    lab.write("agent.sh", AGENT.replace(r#""AP8=""#, r#""AP8=","spent":70"#));
    lab.run(&format!("{train} within"));
    // The bytes 2 8 3 7 8 1.
    assert_has(&lab.read("heard"), r#""held_out":"AggDBwgB""#);
    assert_eq!(lab.rows("within/epochs.csv")[2]["learning_generated"], "70");

    lab.write("agent.sh", AGENT.replace(r#""AP8=""#, r#""AP8=","spent":71"#));
    assert_has(&lab.fails(&format!("{train} beyond")), "71");
    assert_eq!(lab.rows("beyond/epochs.csv").len(), 2);
}

#[test]
fn a_solver_that_cannot_start_or_keeps_failing_ends_the_command() {
    let lab = scripted();
    assert_has(&lab.fails("solve --solver ./absent"), "cannot be started");
    assert_has(&lab.fails("solve --solver solver.sh"), "name its interpreter first");
    let failure = lab.fails("train --solver \"sh -c 'echo no such module >&2'\"");
    let (_, ending) = failure.split_once("failed on 5 problems in a row").unwrap();
    assert_has(ending, "no such module");
    assert_has(&lab.exits(2, "solve --solver \"sh 'x\"").1, "not closed");
    assert_has(&lab.exits(2, &format!("train --run new {} --weight 2", solver(""))).1, "--weight");
}

#[test]
fn killed_in_an_epoch_a_learner_resumes_exactly_and_measuring_teaches_it_nothing() {
    let lab = scripted();
    let train = format!("train --epochs 3 {}", solver("[ $seen != 14 ] || sh -c \"$(cat trap)\""));
    lab.write("trap", "");
    lab.run(&format!("{train} --run whole"));
    let counts: Vec<_> = lab
        .rows("whole/results.csv")
        .iter()
        .filter(|row| row["problem"] == "TR03")
        .map(|row| row["generated"].clone())
        .collect();
    assert_eq!(counts, ["4", "17", "30", "43"]);

    // It meets TR02 with that count twice: measured after epoch 1, and learning in epoch 2.
    lab.write(
        "trap",
        "[ -e armed ] && touch caught && while [ -e armed ]; do sleep 0.1; done; touch armed",
    );
    let running = lab.start(&format!("{train} --run parts"));
    wait_until(|| lab.path("caught").exists());
    lab.write("trap", "");
    fs::remove_file(lab.path("armed")).unwrap();
    signal(running, "KILL");
    assert_has(&lab.exits(0, &format!("{train} --run parts")).1, "--solver ");
    for log in ["results.csv", "epochs.csv"] {
        assert_eq!(lab.rows(&format!("whole/{log}")), lab.rows(&format!("parts/{log}")));
    }
    lab.run(&format!("solve --experience parts {} --csv again.csv", solver("")));
    assert_eq!(lab.rows("again.csv")[2]["generated"], "43");
}

#[test]
fn a_stored_command_is_never_run_unless_it_is_given_again() {
    let lab = scripted();
    lab.run(&format!("train --epochs 1 --run run {}", solver("touch ran")));
    fs::remove_file(lab.path("ran")).unwrap();
    for command in ["train --run run --more 1", "train --from run", "solve --experience run"] {
        assert_has(&lab.fails(command), "only if you name it again");
    }
    assert_has(&lab.fails(&format!("train --run run --more 1 {}", solver(""))), "was started with");
    for command in ["inspect run", "compare run", "report run --out page.html"] {
        lab.run(command);
    }
    assert!(!lab.path("ran").exists());
}

#[test]
fn a_study_runs_a_solver_in_its_own_folder_and_anew_once_it_is_edited() {
    let lab = Lab::new();
    let study = |timeout| {
        format!(
            "problem = 'endgame'\nseeds = 2\n[settings]\nepochs = 1\nbudget = 500\n\
             [[cases]]\nname = 'ours'\n\
             [[cases]]\nname = 'theirs'\nsolver = 'sh solver.sh'\nsolver-timeout = {timeout}"
        )
    };
    let run = |timeout, script: &str| {
        lab.write("class/study.toml", study(timeout));
        lab.write("class/solver.sh", script);
        lab.exits(0, "run class/study.toml")
    };
    assert_has(&run(60, SCRIPT).0, "theirs");
    assert_has(&run(90, SCRIPT).1, "2 finished now, 2 before");
    assert_has(&run(60, SCRIPT).1, "0 finished now, 4 before");
    assert_has(&run(90, &format!("{SCRIPT}# Edited.")).1, "2 finished now, 2 before");
}

#[test]
fn a_slurm_task_runs_only_the_unedited_solver_that_its_script_gives() {
    let lab = Lab::new();
    lab.write("class/it's.sh", SCRIPT);
    lab.write("class/a.toml", STUDY_OF_SCRIPT);
    lab.write("bin/sbatch", "#!/bin/sh\necho 41");
    fs::set_permissions(lab.path("bin/sbatch"), Permissions::from_mode(0o755)).unwrap();
    let submitted = lab.command("run class/a.toml --slurm").env("PATH", lab.path("bin")).output();
    assert!(submitted.unwrap().status.success());
    let task = |number: &str| {
        let mut script = Command::new("sh");
        script.arg(lab.path("runs/a/slurm/1/task.sh")).env("SLURM_ARRAY_TASK_ID", number);
        String::from_utf8(script.output().unwrap().stderr).unwrap()
    };
    assert_has(&lab.fails("worker task runs/a runs/a/slurm/1 0"), "only if you name it again");
    assert_has(&task("0"), "Saved 1 epoch");
    lab.write("class/it's.sh", format!("{SCRIPT}# Edited."));
    assert_has(&task("1"), "has been edited");
}

#[test]
fn the_problems_that_a_solver_finished_before_it_broke_down_are_kept() {
    let lab = Lab::new();
    lab.write("solver.sh", SCRIPT.replace("*TR02*) eval \"$1\"", "*TR0[4-9]*) exit"));
    assert_has(&lab.fails("solve --solver 'sh solver.sh' --csv rows.csv"), "after 7 of 13");
    assert_eq!(lab.rows("rows.partial-1.csv")[2]["outcome"], "mate");
}

#[test]
fn other_line_ends_in_a_solver_keep_its_runs() {
    let lab = Lab::new();
    lab.write("a.toml", STUDY_OF_SCRIPT);
    let plans = [SCRIPT.to_owned(), SCRIPT.replace('\n', "\r\n")].map(|script| {
        lab.write("it's.sh", script);
        lab.run("run a.toml --dry-run")
    });
    assert_eq!(plans[0], plans[1]);
}
