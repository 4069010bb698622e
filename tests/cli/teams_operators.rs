//! A user's own operator, through the program that `examples/lab.rs` makes.

use crate::lab::{Lab, assert_has, example};

const FILES: [&str; 4] = ["generations.csv", "improvements.csv", "front.csv", "operators.csv"];

#[test]
fn its_name_stands_in_help_and_errors() {
    let lab = Lab::running(example("lab"));
    assert_has(&lab.run("teams evolve --help"), "swap");
    assert_has(&lab.exits(2, "teams evolve --operators swop").1, "similar value exists: 'swap'");
    assert_has(&lab.exits(2, "teams evolve --weights swop=1").1, "pacify, swap");
}

#[test]
fn it_is_counted_and_resumes_exactly_with_either_algorithm() {
    for flags in ["--operators swap,anneal --weights swap=8", "--algorithm nsga2 --weights swap=8"]
    {
        let lab = Lab::running(example("lab"));
        lab.run(&format!("teams evolve {flags} --generations 3 --run whole"));
        lab.run(&format!("teams evolve {flags} --generations 1 --run parts"));
        lab.run(&format!("teams evolve {flags} --more 1 --run parts"));
        let messages = lab.exits(0, "teams evolve --more 1 --run parts").1;
        assert!(!messages.contains("warning"), "{messages}");
        for file in FILES {
            assert_eq!(lab.rows(&format!("whole/{file}")), lab.rows(&format!("parts/{file}")));
        }
        let operators = lab.rows("whole/operators.csv");
        let spent = || operators.iter().map(|row| row["evaluations"].parse::<u64>().unwrap());
        let total = &lab.rows("whole/generations.csv")[3]["evaluations"];
        assert_eq!(spent().sum::<u64>().to_string(), *total);
        assert_eq!(operators.last().unwrap()["operator"], "swap");
        assert!(spent().next_back() > Some(100));
    }
}

#[test]
fn swapping_alone_keeps_the_values_and_loses_attacks() {
    let lab = Lab::running(example("lab"));
    lab.run("teams evolve --operators swap --algorithm nsga2 --generations 5 --run run");
    let [best] = &lab.rows("run/front.csv")[..] else { panic!("one value has one point") };
    assert_eq!(best["weakest"], "10");
    assert!(best["attacks"].parse::<u32>().unwrap() < 18);
    assert_eq!(lab.rows("run/improvements.csv")[1]["operator"], "swap");
}

#[test]
fn it_is_studied_and_a_program_that_lacks_it_can_only_look() {
    let (own, plain) = (Lab::running(example("lab")), Lab::new());
    let study = "problem = 'teams'\nseeds = 2\n[settings]\nalgorithm = 'nsga2'\ngenerations = 2\n\
                 [[cases]]\nname = 'ours'\n[[cases]]\nname = 'mine'\nweights = { swap = 3 }";
    own.write("study.toml", study);
    let run_study = format!("run study.toml --out {}", plain.path("study").display());
    own.run(&run_study);
    assert_has(&own.exits(0, &run_study).1, "0 finished now, 4 before");
    let run = plain.path("run");
    own.run(&format!("teams evolve --operators swap --generations 0 --run {}", run.display()));

    for command in ["teams evolve --run run --more 1", "teams evolve --from run"] {
        assert_has(&plain.fails(command), "lacks the run's operator 'swap'");
    }
    plain.run("teams evolve --from run --operators move --generations 0");
    assert_has(&plain.run("inspect run"), "--operators swap");
    assert_has(&plain.run("compare study"), "mine");
    plain.run("report study --out page.html");
    assert_has(&plain.read("page.html"), "swap");
}
