//! What a run keeps of each epoch: the best agent, the figures that it logs, and its games.

use std::fs;
use std::os::unix::fs::MetadataExt;

use itertools::Itertools;

use crate::lab::{Lab, assert_has};

/// Its state is the epochs that it has learnt. It mates TR03 in the states that `$1` lists, and with
/// one try more in those of `$2`. It logs `$3`.
const MOODY: &str = r#"
ask() { echo "$1"; read -r reply; }
move() { ask "{\"type\":\"try\",\"of\":$1,\"moves\":[\"$2\"]}"; }
read -r start
state=$(echo "$start" | sed 's/.*"state"://; s/null/0/; s/}//')
while read -r message; do
  mate=null
  case $message in
    *'"save"'*) echo "{\"type\":\"saved\",\"state\":$((state + 1)),\"metrics\":{$3}}"; continue ;;
    *TR03*)
      case $1 in *$state*) move 0 h7c7; move 1 c7c8; mate=2 ;; esac
      case $2 in *$state*) move 0 h7c7; move 0 h7c7; move 1 c7c8; mate=3 ;; esac ;;
  esac
  echo "{\"type\":\"done\",\"mate\":$mate}"
done
"#;

/// A lab with that solver, and the flag for it.
fn moody(quick: &str, slow: &str, metrics: &str) -> (Lab, String) {
    let lab = Lab::new();
    lab.write("moody.sh", MOODY);
    let command = shlex::try_join(["sh", "moody.sh", quick, slow, metrics]).unwrap();
    (lab, format!("--solver {}", shlex::try_quote(&command).unwrap()))
}

/// The epoch that a file holds the agent of, by its own count and by the record's.
fn epoch_of(lab: &Lab, file: &str, solver: &str) -> String {
    lab.run(&format!("solve --experience {file} --csv rows.csv {solver}"));
    let epoch = lab.rows("rows.csv")[0]["epoch"].clone();
    assert_eq!(lab.learnt(file), format!("J{epoch}").as_bytes());
    epoch
}

#[test]
fn the_best_is_by_mates_and_then_by_effort_and_a_tie_goes_to_the_later() {
    for (quick, slow, best) in [("1", "", "1"), ("12", "", "2"), ("1", "2", "1"), ("", "", "3")] {
        let (lab, solver) = moody(quick, slow, "");
        let said = lab.exits(0, &format!("train --run run --epochs 3 --test-random 0 {solver}")).1;
        assert_eq!(epoch_of(&lab, "run/best.bin", &solver), best);
        assert_eq!(epoch_of(&lab, "run/experience.bin", &solver), "3");
        assert_eq!(said.contains("best.bin"), best != "3", "{said}");
    }
}

#[test]
fn the_test_problems_have_no_say_in_the_best() {
    let (lab, solver) = moody("1", "", "");
    lab.write("test.txt", "TR03: Ke6 Rh7 kf8");
    lab.run(&format!("train --run run --epochs 2 --random 3 --test test.txt {solver}"));
    assert_eq!(lab.rows("run/epochs.csv")[3]["solved"], "1");
    assert_eq!(epoch_of(&lab, "run/best.bin", &solver), "2");
}

#[test]
fn the_bests_of_several_seeds_are_one_row() {
    let lab = moody("", "", "").0;
    for seed in [1, 2] {
        let solver = "--solver 'sh seeded.sh'";
        lab.write("seeded.sh", "exec sh moody.sh $(cat quick) '' ''");
        lab.write("quick", seed.to_string());
        lab.run(&format!("train --run {seed} --seed {seed} --epochs 3 --test-random 0 {solver}"));
    }
    lab.run("compare best=1/best.bin,2/best.bin last=1,2 --csv out.csv");
    let rows = lab.rows("out.csv").into_iter().filter(|row| row["measure"] == "mated");
    let mated = rows.map(|row| (13.0 * row["value"].parse::<f64>().unwrap()).round());
    assert_eq!(mated.collect_vec(), [1.0, 0.0]);
    lab.fails("compare mixed=1/best.bin,2");
}

#[test]
fn a_best_that_was_overwritten_is_not_vouched_for() {
    let (lab, solver) = moody("1", "", "");
    let said = || lab.exits(0, &format!("train --run run --epochs 2 --test-random 0 {solver}")).1;
    assert!(!said().contains("overwritten"));
    fs::copy(lab.path("run/experience.bin"), lab.path("run/best.bin")).unwrap();
    assert_has(&said(), "overwritten");
}

#[test]
fn while_the_latest_is_the_best_the_two_are_one_file() {
    let lab = Lab::new();
    for epochs in [0, 2] {
        lab.run(&format!("train --run run --epochs {epochs} --test-random 0"));
        let [best, latest] =
            ["run/best.bin", "run/experience.bin"].map(|it| lab.path(it).metadata());
        assert_eq!(best.unwrap().ino(), latest.unwrap().ino());
    }
}

#[test]
fn a_built_in_agents_best_is_the_run_that_ended_there_and_serves_as_one() {
    for agent in ["--learner model", "--learner model --strategy policy --epoch-cost 500"] {
        let lab = Lab::new();
        let train = format!("train --size 5 --random 5 --test-random 5 --budget 200 {agent}");
        // The effort on so few problems goes up and down.
        let is_past_best = |epochs: &u32| {
            lab.exits(0, &format!("{train} --run parts --epochs {epochs}")).1.contains("best.bin")
        };
        let last = (1..40).find(is_past_best).expect("an epoch is worse than the one before");
        lab.run(&format!("{train} --run whole --epochs {last}"));
        lab.run(&format!("{train} --run short --epochs {}", last - 1));
        let timeless = |run: &str| {
            lab.run(&format!("compare a={run} --csv a.csv"));
            lab.run(&format!("train --from {run} --run heir --epochs 1"));
            let seen = (lab.learnt(run), lab.rows("a.csv"), lab.rows("heir/results.csv"));
            fs::remove_dir_all(lab.path("heir")).unwrap();
            (seen, lab.run(&format!("inspect {run}")))
        };
        let short = timeless("short");
        assert!(timeless("whole/best.bin") == short && timeless("parts/best.bin") == short);
        assert_has(&lab.fails("train --run whole/best.bin"), "--from");
    }
}

/// The files are put as a kill before or after the checkpoint's rename would leave them.
#[test]
fn a_kill_between_the_two_files_is_made_good() {
    let (lab, solver) = moody("2", "1", "");
    let train = |run, epochs| {
        lab.run(&format!("train --run {run} --epochs {epochs} --test-random 0 {solver}"))
    };
    let copy = |from, to| fs::copy(lab.path(from), lab.path(to)).unwrap();
    train("early", 1);
    train("late", 3);
    copy("late/best.bin", "early/.best.bin.next");
    fs::rename(lab.path("late/best.bin"), lab.path("late/.best.bin.next")).unwrap();
    copy("early/best.bin", "late/best.bin");

    train("early", 1);
    train("late", 3);
    assert_eq!(epoch_of(&lab, "early/best.bin", &solver), "1");
    assert_eq!(epoch_of(&lab, "late/best.bin", &solver), "2");
    assert!(["early", "late"].iter().all(|run| !lab.path(run).join(".best.bin.next").exists()));
}

#[test]
fn the_built_in_learners_log_a_loss_for_each_epoch_that_falls() {
    for agent in ["--strategy astar", "--strategy policy --epoch-cost 3000"] {
        let lab = Lab::new();
        let train = format!("train --size 5 --random 40 --test-random 0 --budget 500 {agent}");
        lab.run(&format!("{train} --run whole --epochs 4 --threads 1"));
        let rows = lab.rows("whole/metrics.csv");
        let logged = rows.iter().map(|row| format!("{} {}", row["epoch"], row["name"])).join(",");
        assert_eq!(logged, "1 loss,2 loss,3 loss,4 loss");
        let losses: Vec<f64> = rows.iter().map(|row| row["value"].parse().unwrap()).collect();
        assert!(0.0 < losses[3] && losses[3] < losses[0], "{losses:?}");

        lab.run(&format!("{train} --run parts --epochs 1 --threads 3"));
        lab.run("train --run parts --epochs 4");
        assert_eq!(lab.rows("parts/metrics.csv"), rows);
    }
}

#[test]
fn a_solvers_figures_are_logged_and_plotted_whatever_they_are() {
    let figures =
        r#""rate":0.5,"=<b>":-1e308,"tiny":5e-324,"huge":1.7e308,"loss":null,"far":"inf""#;
    let (lab, solver) = moody("", "", figures);
    lab.run(&format!("train --run run --epochs 2 --test-random 0 {solver}"));
    let first =
        "epoch,name,value\n1,'=<b>,-1e308\n1,far,inf\n1,huge,1.7e308\n1,loss,NaN\n1,rate,0.5\n";
    assert!(lab.read("run/metrics.csv").replace("e+", "e").starts_with(first));

    let page = lab.run("report run --out -");
    assert_has(&page, "Logged: rate");
    assert_has(&page, "Logged: =&lt;b&gt;");
    assert_has(&page, "the far of “run” is inf");
    assert_has(&page, "the loss of “run” is NaN");
    assert!(!page.contains("NaN,") && !page.contains("\"NaN"));
    assert!(!lab.run("report run --epoch 0 --out -").contains("Logged"));
}

#[test]
fn figures_past_the_limits_end_the_command() {
    let many = (0..101).map(|number| format!(r#""m{number}":1"#)).join(",");
    for figures in [&*many, r#""":1"#, r#""loss":"low""#] {
        let (lab, solver) = moody("", "", figures);
        lab.fails(&format!("train --run run --epochs 1 --test-random 0 {solver}"));
        assert!(lab.rows("run/metrics.csv").is_empty());
    }
}

#[test]
fn a_report_replays_the_epoch_that_it_compares_without_the_solver() {
    let (lab, solver) = moody("1", "", "");
    lab.run(&format!("train --run run --epochs 2 --test-random 0 {solver}"));
    lab.run(&format!("train --run heir --from run/best.bin --epochs 1 {solver}"));
    fs::remove_file(lab.path("moody.sh")).unwrap();
    // Each game in the order of the page, and whether it is a mate.
    let games = |arguments: &str| {
        let page = lab.run(&format!("report {arguments} --out -"));
        let game = |it: &str| (it.split_once('<').unwrap().0.to_owned(), it.contains("Rc8#"));
        page.split("<figcaption><b>").skip(1).map(game).collect_vec()
    };
    let tr03 = |epoch, is_mate| (format!("TR03 at epoch {epoch}"), is_mate);
    assert_eq!(games("run --epoch 1")[..2], [tr03(0, false), tr03(1, true)]);
    assert!(games("run").iter().all(|game| !game.1) && games("run").len() == 6);
    assert_eq!(games("heir")[4..], [tr03(0, true), tr03(1, false)]);
}

#[test]
fn a_line_is_checked_against_the_rules_in_a_csv_and_in_an_edited_log() {
    let lab = Lab::new();
    let mated = |results: &str| {
        lab.run(&format!("compare {results} --csv out.csv"));
        let rows = lab.rows("out.csv");
        rows.iter().rfind(|row| row["measure"] == "mated").unwrap()["value"].parse::<f64>().unwrap()
    };
    let csv = |rules: &str, moves: u32, line: &str| {
        let header = "problem,outcome,moves,generated,position,defender,origin,line";
        lab.write("a.csv", format!("{header}\nTR03,mate,{moves},9,Ke6 Rh7 kf8,{rules},\"{line}\""));
    };
    for (rules, moves, line, is_true) in [
        ("scripted,top-left", 2, "h7c7 c7c8", true),
        (",", 2, " H7C7, C7C8# ", true),
        ("scripted,top-left", 2, "", true),
        ("scripted,top-left", 3, "h7c7 c7c8", false),
        ("scripted,top-left", 2, "h7c7 c7c6", false),
        ("scripted,top-left", 2, "h7c7 d7d8", false),
        ("scripted,top-left", 3, "h7c7 c7c8 c8c7", false),
        (",", 2, "h7z7 z7z8", false),
        ("perfect,top-left", 4, "h7c7 c7c8 e6e5 e5e4", false),
    ] {
        csv(rules, moves, line);
        assert_eq!(mated("a.csv") > 0.5, is_true, "{line}");
    }
    csv(",", 2, "Rc7 Rc8#");
    assert_has(&lab.fails("compare a.csv"), "h7c7");

    lab.run("train --run run --epochs 1 --test-random 0");
    let log = lab.read("run/results.csv");
    let mate = lab.rows("run/results.csv")[15]["line"].clone();
    lab.write("run/results.csv", log.replace(&format!(",{mate}\n"), ",h7h6 h6h7\n"));
    assert!((mated("run") - 12.0 / 13.0).abs() < 1e-3);
}
