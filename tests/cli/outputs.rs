//! What commands must never overwrite, and how they end when they cannot write.

use std::fs;
use std::process::Stdio;

use crate::lab::{Lab, assert_has};

#[test]
fn an_input_is_never_overwritten() {
    let lab = Lab::new();
    lab.write("problems.txt", lab.run("problems --count 2"));
    let before = lab.read("problems.txt");
    for flag in ["--csv problems.txt", "--out ./problems.txt"] {
        assert_has(&lab.fails(&format!("solve problems.txt {flag}")), "name another file");
    }
    assert_has(
        &lab.fails("train problems.txt --run problems.txt"),
        "neither a run nor an empty folder",
    );
    assert_has(&lab.fails("solve --csv same.txt --out same.txt"), "name another file");
    assert_eq!(lab.read("problems.txt"), before);
}

/// Each output flag, with the extension that it is given.
const OUTPUTS: [(&str, &str); 17] = [
    ("solve --problem TR03 --csv", "csv"),
    ("solve --problem TR03 --trace", "csv"),
    ("solve --problem TR03 --out", "txt"),
    ("solve --problem TR03 --out", "pgn"),
    ("solve --problem TR03 --out", "svg"),
    ("solve --problem TR03 --out", "html"),
    ("check games.txt --csv", "csv"),
    ("compare a.csv a.csv --csv", "csv"),
    ("compare a.csv a.csv --markdown", "md"),
    ("compare a.csv a.csv --latex", "tex"),
    ("report a.csv --out", "html"),
    ("inspect run --csv", "csv"),
    ("inspect run --fen k4/4R/2K2/5/5 --out", "svg"),
    ("inspect teams --csv", "csv"),
    ("teams score --csv", "csv"),
    ("teams score --out", "svg"),
    ("teams tree --depth 1 --csv", "csv"),
];

/// Files that people have, by their extension.
const THEIRS: [(&str, &str); 11] = [
    ("csv", "name,grade\nAda,1\n"),
    ("csv", "name,position\nA,Ke6 Rh7 ka8\n"),
    ("csv", "file,problem,verdict,moves,optimal_moves,fault_at,detail,grade\n"),
    ("txt", "Notes\n1. Buy milk\n"),
    ("txt", "A\nBK -- --\n-- -- WR\n-- -- WK\n\nB\n"),
    ("pgn", "[Event \"Club\"]\n[White \"Ada\"]\n\n1. e4 *\n"),
    ("svg", r#"<svg xmlns="http://www.w3.org/2000/svg"><title>Logo</title><g/></svg>"#),
    ("html", r#"<!DOCTYPE html><html lang="en"><head><title>Home</title></head></html>"#),
    ("md", "# Results\n\n**Endgame**\n\n| run | rank |\n| :-- | --: |\n"),
    ("tex", "% Mine\n\\begin{tabular}{l}\n\\toprule\nAda \\\\\n\\end{tabular}\n"),
    ("txt", "\0\u{1}"),
];

#[test]
fn an_output_replaces_its_own_kind_and_nothing_else() {
    let lab = Lab::new();
    lab.run("solve --problem TR03 --csv a.csv --out games.txt");
    lab.run("train --size 5 --random 3 --epochs 0 --run run");
    lab.run("teams evolve --size 4 --generations 0 --run teams");
    let mut files: Vec<_> = THEIRS.map(|(end, text)| (end, text.to_owned())).into();
    for (command, end) in OUTPUTS {
        lab.write(&format!("out.{end}"), "");
        for _ in 0..2 {
            lab.run(&format!("{command} out.{end}"));
        }
        files.push((end, lab.read(&format!("out.{end}"))));
    }
    for (own, (command, end)) in (THEIRS.len()..).zip(OUTPUTS) {
        let name = format!("out.{end}");
        for (index, (_, text)) in files.iter().enumerate().filter(|(_, file)| file.0 == end) {
            if index != own {
                lab.write(&name, text);
                assert_has(&lab.fails(&format!("{command} {name}")), "is not replaced");
                assert_eq!(&lab.read(&name), text);
            }
        }
    }
}

#[test]
fn a_plot_and_the_report_of_a_study_replace_no_file_of_a_person() {
    let lab = Lab::new();
    lab.write(
        "a.toml",
        "problem = 'endgame'\n[settings]\nsize = 5\nepochs = 0\ntrain = { count = 3 }",
    );
    lab.run("run a.toml");
    lab.run("report runs/a --out runs/a/report.html");
    for file in ["runs/a/report.html", "plots/budget.svg"] {
        lab.write(file, "mine");
    }
    assert_has(&lab.fails("run a.toml"), "is not replaced");
    assert_has(&lab.fails("report runs/a --out page.html --plots plots"), "is not replaced");
    assert_eq!([lab.read("runs/a/report.html"), lab.read("plots/budget.svg")], ["mine"; 2]);
}

#[test]
fn the_results_of_an_older_release_are_replaced() {
    let lab = Lab::new();
    lab.write("old.csv", include_str!("../fixtures/v1/endgame/run/results.csv"));
    lab.run("solve --problem TR03 --csv old.csv");
    assert_eq!(lab.rows("old.csv").len(), 1);
}

#[test]
#[cfg(unix)]
fn standard_output_by_its_path_is_added_to_and_not_replaced() {
    let lab = Lab::new();
    lab.write("log.txt", "mine\n");
    let log = fs::File::options().append(true).open(lab.path("log.txt")).unwrap();
    assert!(lab.command("solve --csv /dev/stdout").stdout(log).status().unwrap().success());
    assert!(lab.read("log.txt").starts_with("mine\nepoch,set,"));
}

#[test]
fn the_files_of_a_run_are_never_overwritten() {
    let lab = Lab::new();
    lab.run("train --run run --epochs 1");
    for file in ["experience.bin", "results.csv", "inputs/train.txt"] {
        assert_has(&lab.fails(&format!("solve --csv run/{file}")), "belongs to a run");
    }
    assert_has(&lab.fails("teams evolve --run run"), "endgame");
    lab.run("solve --csv run/mine.csv");
}

#[test]
fn a_folder_that_is_not_a_run_is_left_as_it_is() {
    let lab = Lab::new();
    lab.write("notes/results.csv", "mine");
    lab.write("other/experience.bin", "somebody else's");
    assert_has(&lab.fails("train --run notes"), "neither a run nor an empty folder");
    assert_has(&lab.fails("train --run other"), "not a rooklab experience file");
    for folder in ["notes", "other"] {
        assert_eq!(fs::read_dir(lab.path(folder)).unwrap().count(), 1);
    }
    assert_eq!(lab.read("notes/results.csv"), "mine");
}

#[test]
fn an_empty_folder_takes_a_run() {
    let lab = Lab::new();
    lab.run("train --run . --epochs 1");
    assert_has(&lab.run("inspect ."), "13 problems");
}

#[test]
fn a_place_that_cannot_be_written_is_named_before_any_work() {
    let lab = Lab::new();
    lab.write("file", "");
    assert_eq!(lab.exits(1, "solve --csv nowhere/rows.csv").0, "");
    assert_has(&lab.fails("solve --csv nowhere/rows.csv"), "cannot write nowhere/rows.csv");
    assert_has(&lab.fails("train --run file/run"), "cannot create file/run");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    assert_has(
        &Lab::new().fails("solve --summary --csv /dev/full"),
        "cannot write /dev/full: No space left",
    );
}

#[test]
fn a_closed_pipe_ends_quietly_and_costs_no_file() {
    let lab = Lab::new();
    lab.write("many.txt", lab.run("problems --count 2000"));
    for command in [
        "problems --all",
        "solve many.txt",
        "solve many.txt --csv rows.csv",
        "train",
        "completions zsh",
    ] {
        let mut child =
            lab.command(command).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success(), "{command}");
        assert!(!String::from_utf8(output.stderr).unwrap().contains("error"));
    }
    assert_eq!(lab.rows("rows.csv").len(), 2000);
}

#[test]
fn a_flag_that_is_typed_as_a_switch_costs_no_file() {
    let lab = Lab::new();
    lab.run("solve --csv a.csv");
    lab.run("solve --strategy greedy --csv b.csv");
    lab.write("main.rs", "fn main() {}\n");
    lab.write("data.bin", [0, 159, 146, 150]);
    for file in ["a.csv", "main.rs", "data.bin"] {
        let before = fs::read(lab.path(file)).unwrap();
        for command in ["compare --markdown", "compare --csv", "teams score --out"] {
            let refused = lab.command(&format!("{command} {file} b.csv")).output().unwrap();
            assert!(!refused.status.success(), "{command} {file}");
        }
        assert_eq!(fs::read(lab.path(file)).unwrap(), before);
    }
}

#[test]
fn a_command_replaces_what_it_wrote_whatever_its_name_and_size() {
    let lab = Lab::new();
    lab.write("many.txt", lab.run("problems --size 5 --count 1500"));
    lab.run("train --size 5 --random 200 --epochs 1 --run run");
    let commands = [
        "solve many.txt --summary --csv rows --out games.txt --trace trace",
        "solve --summary --out games.pgn",
        "solve --budget 1 --out unsolved.txt",
        "compare run --markdown table.csv --csv table.md",
        "report run --out page --plots plots",
        "inspect run --csv positions.txt",
        "teams score --out board.svg",
    ];
    for command in commands.repeat(2) {
        lab.run(command);
    }
    assert_has(&lab.fails("solve --out many.txt"), "is not replaced");
}

#[test]
fn a_view_that_cannot_be_replaced_costs_no_checkpoint() {
    let lab = Lab::new();
    let evolve = "teams evolve --size 3 --run run --generations";
    lab.run(&format!("{evolve} 0"));
    // A rename fails on a folder, as it does on Windows for a file that a spreadsheet holds open.
    fs::remove_file(lab.path("run/front.csv")).unwrap();
    fs::create_dir(lab.path("run/front.csv")).unwrap();
    let messages = lab.exits(0, &format!("{evolve} 1")).1;
    assert_eq!(messages.matches("cannot write").count(), 1, "{messages}");
    assert_has(&messages, "Saved 1 generation");
    fs::remove_dir(lab.path("run/front.csv")).unwrap();
    lab.run(&format!("{evolve} 1"));
    assert_eq!(lab.read("run/front.csv"), lab.run("inspect run --csv -"));
    assert_eq!(lab.rows("run/generations.csv").len(), 2);
}

#[test]
fn printed_commands_work_for_a_folder_that_looks_like_a_flag() {
    let lab = Lab::new();
    let printed = |messages: String, before: &str| {
        messages.split_once(before).unwrap().1.lines().next().unwrap().to_owned()
    };
    let messages = lab.exits(0, "train --budget 50 --epochs 0 --run=-x").1;
    lab.run(&printed(messages, "To continue: rooklab"));
    let messages = lab.fails("train --budget 60 --run=-x");
    assert_has(&messages, "--budget 50, not 60");
    assert_has(&messages, "--run ./-x-2");
    lab.run(&printed(messages, "type: rooklab"));
    assert_eq!(lab.rows("-x/epochs.csv").pop().unwrap()["epoch"], "10");
}
