//! What can be told of a report without a browser; `tests/browser` has the rest.

use std::fs;

use crate::compare::study;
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
        "rooklab run small.toml --out study\nrooklab report study --out study/report.html",
    );
    fs::remove_file(lab.path("study/report.html")).unwrap();
    lab.run("report study --out study/report.html --plots plots");
    assert_eq!(lab.read("study/report.html"), page);
    assert_eq!(
        files(&lab, "plots"),
        "budget scatter-1 scatter-2 test-mated test-moves test-positions \
         train-mated train-moves train-positions"
    );
    assert_has(&page, &lab.read("plots/budget.svg"));
}

#[test]
fn the_commands_in_a_report_make_its_runs_again() {
    let lab = Lab::new();
    lab.write("test.txt", lab.run("problems --count 5"));
    lab.run("train --test test.txt --epochs 1 --budget 700 --seed 4 --run a");
    lab.run("teams evolve --generations 1 --operators crossover,delete --seed 5 --run b");
    lab.run("teams evolve --generations 1 --size 4 --teams 2 --run c");
    let page = lab.run("report a b c --out -");
    for (run, log) in [("a", "results.csv"), ("b", "front.csv"), ("c", "front.csv")] {
        let line = page.lines().find(|line| line.ends_with(&format!("--run {run}"))).unwrap();
        lab.run(&format!("{}-again", line.rsplit_once("rooklab ").unwrap().1));
        assert_eq!(lab.rows(&format!("{run}-again/{log}")), lab.rows(&format!("{run}/{log}")));
    }
}

#[test]
fn an_evolution_gets_its_plots_and_boards() {
    let lab = Lab::new();
    lab.run("teams evolve --size 5 --generations 3 --run a");
    lab.run("report a --out a.html --plots plots");
    assert_eq!(
        files(&lab, "plots"),
        "calmest-2 fronts hypervolume operator-additions operator-evaluations strongest-2 weakest"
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
    assert_has(&page, "20,000 problems");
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
