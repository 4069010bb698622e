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
fn a_study_ends_with_the_report_that_the_command_makes_again() {
    let lab = study(3);
    let page = lab.read("study/report.html");
    assert_has(&page, &lab.read("small.toml").replace('"', "&quot;"));
    assert_has(&page, "Seeds: 0, 1, 2");
    fs::remove_file(lab.path("study/report.html")).unwrap();
    lab.run("report study --out study/report.html --plots plots");
    assert_eq!(lab.read("study/report.html"), page);
    assert_eq!(
        files(&lab, "plots"),
        "budget metric-1 ranking scatter-1 scatter-2 test-mated-by-cost test-mated \
         test-moves-by-cost test-moves test-optimal-by-cost test-optimal test-positions-by-cost \
         test-positions train-mated train-moves train-optimal train-positions"
    );
    assert_has(&page, &lab.read("plots/budget.svg"));
}

#[test]
fn each_row_shows_its_settings_its_seeds_and_what_it_started_from() {
    let lab = Lab::new();
    lab.run("train --epochs 1 --budget 200 --seed 4 --run parent");
    lab.run("train --from parent --epochs 1 --budget 300 --seed 7 --run heir");
    lab.run("solve --budget 200 --csv plain.csv");
    let page = lab.run("report parent heir plain.csv --out -");
    let row = |label: &str| {
        let (_, rest) = page.split_once(&format!("<dt>{label}</dt>")).unwrap();
        rest.split("<dt>").next().unwrap().split("</dl>").next().unwrap()
    };
    assert_has(row("parent"), "--budget 200");
    assert!(row("parent").ends_with("Seed: 4</dd>"), "{}", row("parent"));
    assert_has(row("heir"), "--budget 300");
    assert_has(row("heir"), "Seed: 7</dd><dd>Started from: parent</dd>");
    assert_eq!(row("plain.csv"), "<dd>Read from a CSV file.</dd>");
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
fn boards_from_beyond_the_figures_are_left_out() {
    let lab = Lab::new();
    lab.run("teams evolve --size 5 --algorithm nsga2 --generations 2 --run short");
    lab.run("teams evolve --size 5 --algorithm nsga2 --generations 9 --run long");
    let cost = &lab.rows("short/generations.csv")[2]["evaluations"];
    for flag in ["--generation 2", &format!("--cost {cost}")] {
        let page = lab.run(&format!("report short long {flag} --out - --plots plots"));
        let boards = files(&lab, "plots");
        assert!(boards.contains("calmest-1") && !boards.contains("est-2"), "{boards}");
        assert!(!lab.read("plots/operator-evaluations.svg").contains("long"));
        assert_has(&lab.read("plots/fronts.svg"), "long");
        assert_has(&page, "Those of “long” are from beyond");
    }
    assert!(!lab.run("report short long --out -").contains("Left out"));
}

#[test]
fn the_folder_of_plots_loses_the_pictures_of_an_earlier_report_and_nothing_else() {
    let lab = Lab::new();
    lab.run("teams evolve --size 5 --generations 1 --run teams");
    lab.run("solve --budget 200 --csv a.csv");
    lab.run("report teams --out page.html --plots plots");
    lab.run("teams score --out plots/board.svg");
    lab.write("plots/renamed.svg", lab.read("plots/fronts.svg"));
    lab.write("plots/weakest.svg", lab.read("plots/weakest.svg").replace("Weakest", "Mine"));
    lab.write("plots/logo.svg", "<svg/>");

    lab.write("plots/budget.svg", "mine");
    let before = files(&lab, "plots");
    lab.fails("report a.csv a.csv --out page.html --plots plots");
    assert_eq!(files(&lab, "plots"), before);

    fs::remove_file(lab.path("plots/budget.svg")).unwrap();
    let messages = lab.exits(0, "report a.csv --out page.html --plots plots").1;
    assert_eq!(files(&lab, "plots"), "board budget logo renamed weakest");
    assert_has(&messages, ": renamed.svg and weakest.svg.");

    lab.fails("report teams --out page.html --plots plots");
    assert_has(&lab.read("plots/weakest.svg"), "Mine");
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
