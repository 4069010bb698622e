//! What can be told of a report without a browser; `tests/browser` has the rest.

use std::fs;

use crate::compare::{compared, study};
use crate::lab::{Lab, assert_has};

fn files(lab: &Lab, folder: &str) -> String {
    let name =
        |entry: std::io::Result<fs::DirEntry>| entry.unwrap().file_name().into_string().unwrap();
    let mut names: Vec<_> = fs::read_dir(lab.path(folder)).unwrap().map(name).collect();
    names.sort();
    names.join(" ").replace(".svg", "")
}

#[test]
fn a_study_ends_with_the_report_that_its_own_command_makes_again() {
    let lab = study(3);
    let page = lab.read("study/report.html");
    assert_has(
        &page,
        "rooklab run report-inputs/small/small.toml --out study\nrooklab report study --out study/report.html",
    );
    fs::remove_file(lab.path("study/report.html")).unwrap();
    lab.run("report study --out study/report.html --plots plots");
    assert_eq!(lab.read("study/report.html"), page);
    assert_eq!(
        files(&lab, "plots"),
        "budget ranking scatter-1 scatter-2 test-mated-by-cost test-mated test-moves-by-cost \
         test-moves test-optimal-by-cost test-optimal test-positions-by-cost test-positions \
         train-mated train-moves train-optimal train-positions"
    );
    assert_has(&page, &lab.read("plots/budget.svg"));
}

/// Runs the commands that close `page` in a new folder, which it returns.
#[cfg(unix)]
fn reproduced(page: &str) -> Lab {
    let script = page.rsplit_once("<pre>").unwrap().1.split_once("</pre>").unwrap().0;
    let escapes = [
        (r#"<span class="file">"#, ""),
        (r#"<span class="file long">"#, ""),
        ("</span>", ""),
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&amp;", "&"),
    ];
    let script = escapes.iter().fold(script.to_owned(), |text, (from, to)| text.replace(from, to));
    let fresh = Lab::new();
    let mut shell = std::process::Command::new("sh");
    shell.current_dir(fresh.path("")).env("ROOKLAB", env!("CARGO_BIN_EXE_rooklab"));
    let done = shell
        .arg("-ec")
        .arg(format!("rooklab() {{ \"$ROOKLAB\" \"$@\"; }}\n{script}"))
        .output()
        .unwrap();
    assert!(done.status.success(), "{script}{}", String::from_utf8_lossy(&done.stderr));
    fresh
}

#[cfg(unix)]
#[test]
fn the_commands_in_a_report_make_it_again_in_a_fresh_folder() {
    let lab = Lab::new();
    lab.write("test.txt", lab.run("problems --count 5"));
    lab.run("train --test test.txt --epochs 1 --budget 200 --seed 4 --run 'a $b'");
    lab.run("train --test test.txt --from 'a $b' --epochs 1 --run runs/next");
    lab.run("solve test.txt --budget 200 --csv plain.csv");
    lab.run("teams evolve --generations 1 --operators crossover,delete --weights delete=2 --seed 5 --run b");
    lab.run(
        "teams evolve --generations 1 --size 4 --teams 2 --algorithm nsga2 --population 8 --run c",
    );
    let (file, settings) = (lab.path("test.txt"), "epochs = 0\nbudget = 90");
    lab.write(
        "own.toml",
        format!(
            "problem = 'endgame'\nseeds = 1\n[settings]\n{settings}\ntest = '{}'",
            file.display()
        ),
    );
    lab.run("run own.toml --out study");

    let arguments = "runs/next 'a $b' plain.csv b c study --baseline plain.csv";
    let fresh = reproduced(&lab.run(&format!("report {arguments} --out -")));
    fresh.write("plain.csv", fresh.read("report-inputs/plain.csv"));
    assert_eq!(compared(&fresh, arguments), compared(&lab, arguments));
    assert_has(&fresh.read("report.html"), "against “plain.csv”");
}

#[test]
fn a_csv_is_a_level_on_the_curves_and_the_best_row_plays_the_games() {
    let lab = Lab::new();
    lab.run("solve --budget 500 --csv plain.csv");
    lab.run("train --epochs 1 --budget 20 --run starved");
    lab.run("train --epochs 1 --budget 2000 --run fed");
    let page = lab.run("report plain.csv starved fed --out - --plots plots");
    assert_has(&lab.read("plots/train-positions.svg"), "plain.csv");
    assert_has(&page, "Played by “fed”");
    assert_has(&page, "A smaller --budget can mate more than this shows");
}

#[test]
fn boards_that_are_left_out_are_said_to_be() {
    let lab = Lab::new();
    lab.run("teams evolve --size 64 --generations 0 --run a");
    assert_has(&lab.run("report a b=a c=a --out -"), "boards of “c” are left out");
}

#[test]
fn an_evolution_gets_its_plots_and_boards() {
    let lab = Lab::new();
    lab.run("teams evolve --size 5 --generations 3 --run a");
    lab.run("report a --out a.html --plots plots");
    assert_eq!(
        files(&lab, "plots"),
        "calmest-2 fronts hypervolume operator-additions operator-evaluations ranking strongest-2 weakest"
    );
    let best = &lab.rows("a/front.csv")[0];
    assert_eq!(best["attacks"], "0");
    assert_has(&lab.read("plots/calmest-2.svg"), &format!("weakest team {}", best["weakest"]));
}

#[test]
fn many_problems_give_a_small_page() {
    let lab = Lab::new();
    lab.write("many.txt", lab.run("problems --count 20000 --size 6"));
    lab.run("solve many.txt --summary --budget 300 --csv a.csv");
    lab.run("solve many.txt --summary --budget 300 --strategy greedy --csv b.csv");
    let page = lab.run("report a.csv b.csv --out -");
    assert_has(&page, "20,000 test problems");
    assert!(page.len() < 1_500_000, "{} bytes", page.len());
}

#[test]
fn a_report_replaces_no_other_kind_of_file_and_leaves_nothing_after_an_error() {
    let lab = Lab::new();
    lab.run("solve --csv a.csv");
    assert_has(&lab.exits(2, "report a.csv --out plot.svg").1, "name a .html file");
    assert_has(&lab.fails("report a.csv nowhere --out a.html"), "nowhere");
    assert_eq!(files(&lab, "."), "a.csv");
}
