//! The same terms for every agent: the cost of an epoch, parameters, and what counts as unseen.

use crate::lab::{Lab, assert_has, example};

const SMALL: &str = "train --random 20 --test-random 20 --size 5 --budget 100";

fn costs(lab: &Lab, run: &str) -> Vec<u64> {
    let rows = lab.rows(&format!("{run}/epochs.csv")).into_iter();
    let learnt = rows.filter(|row| row["set"] == "train" && row["epoch"] != "0");
    learnt.map(|row| row["learning_generated"].parse().unwrap()).collect()
}

fn logs(lab: &Lab, run: &str) -> [Vec<crate::lab::Row>; 2] {
    ["epochs", "results"].map(|log| lab.rows(&format!("{run}/{log}.csv")))
}

#[test]
fn every_agent_spends_nearly_all_of_an_epochs_cost_and_resumes_exactly() {
    let lab = Lab::running(example("lab"));
    let solver = format!("--solver '{}'", example("solver").display());
    let agents = [
        "",
        "--learner model",
        "--strategy ida-star",
        "--strategy policy",
        "--strategy policy --learner model",
        "--strategy q-learning",
        &solver,
    ];
    for (number, agent) in agents.into_iter().enumerate() {
        for cost in [7, 4321] {
            let run = format!("{number}-{cost}");
            let train = format!("{SMALL} {agent} --epoch-cost {cost}");
            lab.run(&format!("{train} --epochs 2 --threads 1 --run {run}"));
            let costs = costs(&lab, &run);
            let is_near = |&spent: &u64| spent <= cost && 100 * spent >= 95 * cost;
            assert!(costs.len() == 2 && costs.iter().all(is_near), "{train}: {costs:?}");
        }
        let parts = format!("{SMALL} {agent} --epoch-cost 4321 --threads 3 --run {number}-parts");
        lab.run(&format!("{parts} --epochs 1"));
        lab.run(&format!("{parts} --epochs 2"));
        let [whole, parts] = ["4321", "parts"].map(|run| logs(&lab, &format!("{number}-{run}")));
        assert_eq!(whole, parts, "{agent}");
    }
}

#[test]
fn an_epoch_ends_when_there_is_nothing_left_to_pay_for() {
    let lab = Lab::new();
    lab.run(
        "train --random 5 --test-random 0 --size 4 --learner table --epoch-cost 1000000000 --epochs 2 --run run",
    );
    assert!(matches!(costs(&lab, "run")[..], [1..1_000_000, 0]));
    assert_has(&lab.exits(2, "train --epoch-cost 9999999999999").1, "epoch-cost must be from 1");
}

#[test]
fn q_learning_mates_unseen_problems_and_is_studied_like_the_others() {
    let (lab, plain) = (Lab::running(example("lab")), Lab::new());
    let run = plain.path("run").display().to_string();
    lab.run(&format!(
        "train --strategy q-learning --random 5 --test-random 200 --size 5 --epochs 10 --run '{run}'"
    ));
    assert_eq!(costs(&plain, "run"), [100_000; 10]);
    let last = plain.rows("run/epochs.csv").pop().unwrap();
    assert!(last["solved"].parse::<u32>().unwrap() >= 190, "{last:?}");

    lab.run(&format!("solve '{run}/inputs/test.txt' --experience '{run}' --csv solved.csv"));
    assert!(plain.rows("run/results.csv").ends_with(&lab.rows("solved.csv")));
    let foreign = lab.fails(&format!("train --from '{run}' --strategy astar"));
    assert_has(&foreign, "of the agent 'q-learning'");
    assert_has(&plain.fails("train --run run --more 1"), "lacks the run's strategy 'q-learning'");
    assert_has(&plain.run("inspect run"), "agent's state");
    assert_has(&plain.fails("inspect run --csv table.csv"), "built-in agent");

    lab.write(
        "study.toml",
        "problem = 'endgame'\n\
         settings = { epochs = 1, epoch-cost = 500, size = 4, train = { count = 5 } }\n\
         grid = { strategy = ['astar', 'q-learning'] }",
    );
    lab.run("run study.toml --out study");
    assert_has(&lab.run("compare study"), "q-learning");
}

#[test]
fn parameters_change_a_run_and_belong_to_its_settings() {
    let lab = Lab::new();
    let policy = format!("{SMALL} --strategy policy --practice 300 --epochs 1");
    for (run, param) in
        [("plain", ""), ("same", "--param rate=0.002"), ("fast", "--param rate=0.1")]
    {
        lab.run(&format!("{policy} {param} --run {run}"));
    }
    let experience = |run| lab.learnt(run);
    assert!(experience("plain") == experience("same") && experience("plain") != experience("fast"));
    assert_has(&lab.run("inspect fast"), "rate=0.1");
    assert_has(&lab.fails("train --run fast --param rate=0.2"), "rate=0.1, not 0.2");
    lab.run("train --from fast --strategy astar --random 2 --size 5 --epochs 0 --run other");

    for wrong in ["rat=1", "rate=fast", "rate=0", "tries=1", "tries=2.5"] {
        assert_has(&lab.exits(2, &format!("{policy} --param {wrong}")).1, "rate, tries");
    }
    assert_has(&lab.exits(2, "solve --param rate=1").1, "takes no parameters");
}

#[test]
#[cfg(unix)]
fn parameters_reach_an_outside_solver() {
    let lab = Lab::new();
    lab.write(
        "solver.sh",
        "read -r start; echo \"$start\" > start.json; read -r _; echo '{\"type\":\"done\"}'",
    );
    lab.run("solve --problem TR01 --solver 'sh solver.sh' --param depth=3 --param 'name=a b'");
    assert_has(&lab.read("start.json"), r#""params":{"depth":3,"name":"a b"}"#);
}

#[test]
fn a_setting_that_the_agent_ignores_gets_a_warning() {
    let lab = Lab::new();
    for (number, (agent, setting)) in [
        ("--strategy greedy", "--beam-width"),
        ("--strategy policy", "--weight"),
        ("--strategy beam", "--practice"),
        ("--strategy policy --epoch-cost 9", "--practice"),
        ("--learner model", "--table-limit"),
    ]
    .into_iter()
    .enumerate()
    {
        let train = format!("train --budget 5 --epochs 0 {agent}");
        assert_has(&lab.exits(0, &format!("{train} {setting} 3 --run {number}")).1, setting);
        assert!(!lab.exits(0, &format!("{train} --run quiet-{number}")).1.contains("warning"));
    }
    assert_has(&lab.exits(0, "solve --strategy greedy --weight 2").1, "--weight has no effect");
    assert_eq!(lab.exits(0, "solve --strategy beam --beam-width 2").1, "");
}

#[test]
fn solve_says_which_problems_a_run_was_free_to_learn() {
    let lab = Lab::new();
    lab.run("train --random 10 --test-random 100 --size 5 --budget 100 --epochs 1 --run fewer");
    lab.run("train --random 10 --test-random 150 --size 5 --epochs 0 --run more");
    assert_eq!(lab.exits(0, "solve fewer/inputs/test.txt --experience fewer").1, "");
    let note = lab.exits(0, "solve more/inputs/test.txt --experience fewer").1;
    // One of the other 50 is a training problem, and is labelled so.
    assert_has(&note, "did not hold out 49 of these 150 problems");
}

#[test]
fn the_log_of_epochs_has_the_quality_and_effort_of_a_comparison() {
    let lab = Lab::new();
    lab.run("train --strategy beam --beam-width 1 --defender perfect --epochs 1 --run a");
    let last = lab.rows("a/epochs.csv").pop().unwrap();
    assert!(last["solved"] != last["problems"] && last["effort"] != last["mean_generated"]);
    lab.run("compare a --csv compared.csv");
    let compared = lab.rows("compared.csv");
    for measure in ["quality", "effort"] {
        let row = compared.iter().find(|row| row["run"] == "a" && row["measure"] == measure);
        let [logged, value] = [&last[measure], &row.unwrap()["value"]].map(|it| it.parse::<f64>());
        assert!((logged.unwrap() - value.unwrap()).abs() < 1e-5, "{measure}");
    }
}

#[test]
fn a_merged_run_plays_no_trained_problem_in_more_moves_than_its_source() {
    let lab = Lab::new();
    for (run, seed, flags) in
        [("a", 1, ""), ("b", 2, "--strategy greedy"), ("c", 3, "--epoch-cost 900")]
    {
        lab.write(
            &format!("{run}.txt"),
            lab.run(&format!("problems --count 40 --size 6 --seed {seed}")),
        );
        lab.run(&format!("train {run}.txt --budget 150 --epochs 1 {flags} --run {run}"));
    }
    let stored = std::fs::read(lab.path("b/experience.bin")).unwrap();
    lab.run("train a.txt --from a --from b --from c --epochs 0 --run merged");
    assert_eq!(std::fs::read(lab.path("b/experience.bin")).unwrap(), stored);

    let by_position = lab.table("merged").into_iter().map(|row| (row["position"].clone(), row));
    let merged: std::collections::HashMap<_, _> = by_position.collect();
    for run in ["a", "b", "c"] {
        let moves = |experience| {
            lab.run(&format!("solve {run}.txt --experience {experience} --csv solved.csv"));
            let rows = lab.rows("solved.csv").into_iter();
            rows.map(|row| row["moves"].parse().unwrap_or(u32::MAX)).collect::<Vec<_>>()
        };
        assert!(
            moves("merged").iter().zip(moves(run)).all(|(&merged, own)| merged <= own),
            "{run}"
        );
        for known in lab.table(run) {
            let pair = |column: &str| {
                [&merged[&known["position"]], &known]
                    .map(|row| row[column].parse().unwrap_or(u32::MAX))
            };
            let ([least, own_least], [mate, own_mate]) = (pair("at_least"), pair("mate_in"));
            assert!(least >= own_least && mate <= own_mate);
        }
    }

    lab.run("train a.txt --defender perfect --budget 20 --epochs 1 --run perfect");
    let refusal = lab.fails("train a.txt --from a --from perfect --run misfit");
    assert_has(&refusal, "perfect: the experience was made under other rules");
    assert!(!lab.path("misfit").exists());
}
