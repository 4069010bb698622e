//! `teams evolve`: budgets, NSGA-II, weights, and starts from another size.

use crate::lab::{Lab, Row, assert_has};

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

fn last(lab: &Lab, run: &str, column: &str) -> f64 {
    number(lab.rows(&format!("{run}/generations.csv")).last().unwrap(), column)
}

#[test]
fn the_improvements_give_the_front_of_every_generation() {
    let lab = Lab::new();
    for (run, flags) in [("a", "--size 6"), ("b", "--algorithm nsga2"), ("c", "--from a --size 7")]
    {
        lab.run(&format!("teams evolve {flags} --generations 2 --run {run}"));
        let improvements = lab.rows(&format!("{run}/improvements.csv"));
        assert_eq!(improvements[0]["operator"], "start");
        let reference = 12 * lab.read(&format!("{run}/inputs/board.txt")).lines().skip(1).count();
        for generation in lab.rows(&format!("{run}/generations.csv")) {
            let spent = number(&generation, "evaluations");
            let best_within = |attacks: usize| {
                let known = improvements.iter().filter(|row| number(row, "evaluations") <= spent);
                let within = known.filter(|row| number(row, "attacks") <= attacks as f64);
                within.map(|row| number(row, "weakest")).fold(0.0, f64::max)
            };
            let area: f64 = (0..reference).map(best_within).sum();
            assert_eq!(area.to_string(), generation["hypervolume"]);
        }
        for operator in lab.rows(&format!("{run}/operators.csv")) {
            let rows = improvements.iter().filter(|row| row["operator"] == operator["operator"]);
            assert_eq!(rows.count().to_string(), operator["improvements"]);
        }
    }
}

const TABLES: [&str; 4] = ["generations.csv", "improvements.csv", "front.csv", "operators.csv"];

#[track_caller]
fn assert_same_tables(lab: &Lab, a: &str, b: &str) {
    for table in TABLES {
        assert_eq!(lab.rows(&format!("{a}/{table}")), lab.rows(&format!("{b}/{table}")), "{table}");
    }
}

#[test]
fn a_total_of_evaluations_is_exact_and_leaves_no_trace_in_a_longer_run() {
    for (search, totals) in [
        ("--size 6", [1, 2, 2000, 2001, 100_000]),
        ("--size 6 --teams 2 --pieces queen", [1, 361, 362, 5000, 140_000]),
        ("--operators move,delete", [1, 7, 500, 501, 7000]),
        ("--size 6 --algorithm nsga2 --population 30", [1, 29, 30, 31, 100]),
    ] {
        let lab = Lab::new();
        lab.run(&format!("teams evolve {search} --generations 4 --run whole"));
        for total in totals {
            lab.run(&format!("teams evolve {search} --evaluations {total} --run parts"));
            lab.run(&format!("teams evolve {search} --evaluations {total} --run {total}"));
            assert_same_tables(&lab, "parts", &total.to_string());

            assert_eq!(last(&lab, "parts", "evaluations").to_string(), total.to_string());
            let operators = lab.rows("parts/operators.csv");
            let spent: f64 = operators.iter().map(|row| number(row, "evaluations")).sum();
            assert_eq!(spent.to_string(), total.to_string());
            let mut so_far = lab.rows("whole/improvements.csv");
            so_far.retain(|row| number(row, "evaluations") <= total.into());
            assert_eq!(lab.rows("parts/improvements.csv"), so_far);
        }
        let before = std::fs::read(lab.path("parts/experience.bin")).unwrap();
        lab.run("teams evolve --run parts");
        assert_eq!(std::fs::read(lab.path("parts/experience.bin")).unwrap(), before);
        lab.run("teams evolve --generations 4 --run parts");
        assert_same_tables(&lab, "parts", "whole");
        lab.exits(2, "teams evolve --evaluations 5 --generations 5");
    }
}

#[test]
fn a_total_of_generations_finishes_the_one_that_was_cut_short() {
    let lab = Lab::new();
    let evolve = "teams evolve --size 5 --algorithm nsga2";
    for (run, goal, generations) in [("a", "--generations 2", 2), ("b", "--more 1", 3)] {
        lab.run(&format!("{evolve} --evaluations 150 --run {run}"));
        lab.run(&format!("{evolve} {goal} --run {run}"));
        lab.run(&format!("{evolve} --generations {generations} --run {generations}"));
        assert_same_tables(&lab, run, &generations.to_string());
    }
}

#[test]
fn an_edited_log_is_kept_when_a_generation_is_taken_back() {
    let lab = Lab::new();
    let evolve = "teams evolve --size 5 --algorithm nsga2";
    lab.run(&format!("{evolve} --evaluations 150 --run parts"));
    lab.write("parts/generations.csv", "mine\n");
    lab.run(&format!("{evolve} --evaluations 250 --run parts"));
    lab.run(&format!("{evolve} --evaluations 250 --run whole"));
    assert_eq!(lab.read("parts/generations.edited-1.csv"), "mine\n");
    assert_eq!(lab.rows("parts/generations.csv"), lab.rows("whole/generations.csv")[2..]);
    assert_eq!(lab.read("parts/improvements.csv"), lab.read("whole/improvements.csv"));
}

#[test]
fn the_default_is_good_on_a_small_budget() {
    let lab = Lab::new();
    for (total, at_peace, hypervolume) in [(20_000, 26.0, 7700.0), (50_000, 30.0, 8700.0)] {
        for seed in 0..10 {
            lab.run(&format!(
                "teams evolve --size 8 --evaluations {total} --seed {seed} --run {seed}"
            ));
        }
        for (column, least) in [("weakest_at_zero", at_peace), ("hypervolume", hypervolume)] {
            let mut found: Vec<_> =
                (0..10).map(|seed| last(&lab, &seed.to_string(), column)).collect();
            found.sort_by(f64::total_cmp);
            assert!(found[4].midpoint(found[5]) >= least, "{column} at {total}: {found:?}");
        }
    }
}

#[test]
fn a_budget_that_can_never_be_spent_ends_the_run() {
    let lab = Lab::new();
    lab.write("full.txt", "RQ GQ\nBQ PQ\n");
    assert_has(
        &lab.exits(0, "teams evolve full.txt --operators move --evaluations 9").1,
        "nothing left",
    );
}

#[test]
fn cells_that_differ_only_in_evaluations_share_their_runs() {
    let lab = Lab::new();
    let settings = "size = 4\nalgorithm = 'nsga2'\npopulation = 10\nweights = { place = 3 }";
    lab.write(
        "e.toml",
        format!("problem = 'teams'\n[settings]\n{settings}\n[grid]\nevaluations = [15, 45]\n"),
    );
    lab.run("run e.toml --out study");
    assert_eq!(lab.path("study/runs").read_dir().unwrap().count(), 1);
    let rows = lab.rows("study/study.csv");
    let curve = |total: &str| -> Vec<_> {
        let own = rows.iter().filter(|row| row["evaluations_setting"] == total);
        own.map(|row| row["evaluations"].as_str()).collect()
    };
    assert_eq!(curve("15"), ["0", "10", "15"]);
    assert_eq!(curve("45"), ["0", "10", "20", "30", "40", "45"]);

    lab.run("teams evolve --size 4 --algorithm nsga2 --population 10 --weights place=3 --evaluations 15");
    let alone = lab.rows("runs/teams/generations.csv").pop().unwrap();
    assert!(alone.iter().all(|(column, value)| rows[2][column] == *value), "{alone:?}");
}

#[test]
fn a_stage_starts_from_exactly_the_total_of_its_source() {
    let lab = Lab::new();
    for total in [150, 120] {
        let source = format!("{{ name = 'a', size = 4, evaluations = {total} }}");
        let cases = format!("cases = [{source}, {{ name = 'b', from = 'a', generations = 0 }}]");
        lab.write("e.toml", format!("problem = 'teams'\n{cases}"));
        lab.run("run e.toml --out study");
        assert_eq!(lab.rows("study/study.csv").pop().unwrap()["cost"], total.to_string());
    }
}

#[test]
fn an_edit_to_a_studys_table_is_kept_and_other_line_ends_are_none() {
    let lab = Lab::new();
    let run = |generations: u32| {
        let settings = format!("size = 4, algorithm = 'nsga2', generations = {generations}");
        lab.write("e.toml", format!("problem = 'teams'\nsettings = {{ {settings} }}"));
        lab.run("run e.toml --out study");
        lab.read("study/study.csv")
    };
    let copies = || {
        let names = lab.path("study").read_dir().unwrap().map(|it| it.unwrap().file_name());
        names.filter(|name| name.to_string_lossy().ends_with(".csv")).count() - 1
    };
    lab.write("study/study.csv", format!("\u{feff}{}", run(1).replace('\n', "\r\n")));
    let table = run(2);
    assert_eq!(copies(), 0);

    let shortened = table.trim_end().rsplit_once('\n').unwrap().0;
    for (number, edited) in (1..).zip([&table.replace(",100,", ",101,"), shortened, "notes"]) {
        lab.write("study/study.csv", edited);
        assert_eq!(run(2), table);
        assert_eq!(lab.read(&format!("study/study.edited-{number}.csv")), edited);
    }
    run(3);
    assert_eq!(copies(), 3);
}

#[test]
fn nsga2_beats_as_many_random_boards() {
    let lab = Lab::new();
    let command = "teams evolve --size 6 --algorithm nsga2 --evaluations 4000";
    lab.run(&format!("{command} --population 40 --run run"));
    lab.run(&format!("{command} --population 4000 --run random"));
    assert!(last(&lab, "run", "hypervolume") > 1.2 * last(&lab, "random", "hypervolume"));
    assert!(!lab.read("run/operators.csv").contains("anneal"));
}

#[test]
fn weights_fix_the_shares_of_either_algorithm() {
    let lab = Lab::new();
    for (algorithm, generations) in [("anneal", 1), ("nsga2", 50)] {
        lab.run(&format!(
            "teams evolve --algorithm {algorithm} --generations {generations} --run {algorithm} \
             --operators crossover,place,move --weights place=3,move=0"
        ));
        let rows = lab.rows(&format!("{algorithm}/operators.csv"));
        let [crossover, place, moves] = [0, 1, 2].map(|at| number(&rows[at], "uses"));
        assert!((2.7..3.3).contains(&(place / crossover)) && moves < 1.0, "{rows:?}");
    }
    lab.run("teams evolve --run anneal --more 0 --algorithm anneal --weights 'MOVE=0, place=3.0'");
    assert_has(&lab.fails("teams evolve --run nsga2 --algorithm anneal"), "nsga2, not anneal");
}

#[test]
fn a_search_that_cannot_be_is_refused_with_its_cause() {
    let lab = Lab::new();
    for (flags, cause) in [
        ("--param rate=1", "takes no parameters"),
        ("--algorithm nsga2 --population 1", "2..=10000"),
        ("--algorithm nsga2 --operators place,pacify", "cannot use the operator pacify"),
        ("--weights delete", "write them as delete=2"),
        ("--weights delte=2", "'delte' is not an operator"),
        ("--weights delete=-1", "from 0 to"),
        ("--weights delete=nan", "from 0 to"),
        ("--weights delete=1,delete=2", "two weights"),
        ("--operators move --weights delete=1", "not among the operators"),
        ("--operators move --weights move=0", "at least one operator"),
    ] {
        assert_has(&lab.exits(2, &format!("teams evolve {flags}")).1, cause);
    }
    assert!(!lab.path("runs").exists());
}

#[test]
fn a_population_without_nsga2_gets_a_warning_and_changes_nothing() {
    let lab = Lab::new();
    let warning = lab.exits(0, "teams evolve --population 50 --generations 0").1;
    assert_has(&warning, "--population has no effect here: only nsga2 has a population");
    assert!(!lab.run("inspect runs/teams").contains("--population"));
}

#[test]
fn several_sources_give_the_undominated_union_and_the_sum_of_their_costs() {
    let lab = Lab::new();
    let sources = ["a", "b", "c"];
    for (seed, run) in sources.iter().enumerate() {
        let search = "--size 6 --algorithm nsga2 --evaluations 500";
        lab.run(&format!("teams evolve {search} --seed {seed} --run {run}"));
    }
    let bytes = || sources.map(|run| std::fs::read(lab.path(run).join("experience.bin")).unwrap());
    let before = bytes();
    lab.run("teams evolve --from a --from b --from c --generations 0 --run all");

    let front = |run: &str| -> Vec<_> {
        let point = |row: &Row| (number(row, "attacks"), number(row, "weakest"));
        lab.rows(&format!("{run}/front.csv")).iter().map(point).collect()
    };
    let points = sources.map(front).concat();
    let mut best = points.clone();
    best.retain(|&b| points.iter().all(|&a| a == b || a.0 > b.0 || a.1 < b.1));
    best.sort_by(|a, b| a.partial_cmp(b).unwrap());
    best.dedup();
    assert_eq!(front("all"), best);
    assert!(sources.iter().all(|run| front(run) != best));
    assert_eq!(bytes(), before);
    assert_has(&lab.run("inspect all"), "1,500 evaluations");
}

#[test]
fn a_source_that_does_not_fit_is_named_with_the_cause() {
    let lab = Lab::new();
    let search = "--algorithm nsga2 --generations 1";
    lab.run(&format!("teams evolve {search} --size 4 --teams 2 --pieces rook --run rooks"));
    lab.run(&format!("teams evolve {search} --size 5 --teams 2 --pieces queen --run queens"));
    lab.run(&format!("teams evolve {search} --size 4 --teams 3 --pieces rook --run three"));
    let merge = |flags| format!("teams evolve --from rooks {flags} --generations 0");
    assert_has(&lab.fails(&merge("--from three")), "three: this run is for 4×4 with 3 teams");
    assert_has(&lab.fails(&merge("--from queens")), "queens: this run's front has a queen");
    lab.run(&merge("--from queens --pieces rook,queen"));
}

#[test]
fn a_front_carries_over_to_another_size() {
    let lab = Lab::new();
    lab.run("teams evolve --size 8 --teams 3 --generations 2 --run small");
    lab.run("teams evolve --size 32 --from small --generations 1 --run heir");
    lab.run("teams evolve --size 32 --teams 3 --generations 1 --run fresh");
    assert_has(&lab.run("inspect heir"), "--size 32 --teams 3");
    assert!(last(&lab, "heir", "hypervolume") > last(&lab, "fresh", "hypervolume"));
}

#[test]
fn queens_reach_the_best_known_armies_on_large_boards() {
    let lab = Lab::new();
    for (teams, size, queens) in [(2, 24, 84), (5, 25, 25)] {
        let game = format!("--size {size} --teams {teams} --pieces queen");
        lab.run(&format!("teams evolve {game} --operators pacify --generations 8 --run {size}"));
        let score = lab.run(&format!("teams score {size}/best.txt --csv -"));
        assert_has(&score, &format!("\n0,{},", 10 * queens));
    }
}
