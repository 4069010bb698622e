use crate::lab::{Lab, assert_has};

/// The commands that a help text lists.
fn commands(help: &str) -> Vec<&str> {
    let listed = help
        .lines()
        .skip_while(|&line| line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    names.filter(|&name| !name.is_empty() && name != "help").collect()
}

#[test]
fn every_command_has_an_example_in_its_help() {
    let lab = Lab::new();
    let mut waiting = vec![String::new()];
    let mut seen = 0;
    while let Some(command) = waiting.pop() {
        let help = lab.run(&format!("{command} --help"));
        assert_has(
            help.split_once("\nExample").unwrap_or_default().1,
            &format!("rooklab{command}"),
        );
        waiting.extend(commands(&help).iter().map(|name| format!("{command} {name}")));
        seen += 1;
    }
    assert!(seen > 10);
}

#[test]
fn the_help_states_the_real_defaults() {
    let lab = Lab::new();
    let help = lab.run("train --help").split_whitespace().collect::<Vec<_>>().join(" ");
    for strategy in ["astar", "beam", "policy"] {
        lab.run(&format!(
            "train --strategy {strategy} --test-random 0 --epochs 0 --run {strategy}"
        ));
        let stored: toml::Table = lab.read(&format!("{strategy}/run.toml")).parse().unwrap();
        for (key, value) in stored["settings"].as_table().unwrap() {
            if !["strategy", "epoch-cost", "tablebase"].contains(&key.as_str()) {
                let (_, entry) = help.split_once(&format!("--{key} <")).unwrap();
                let (_, default) = entry.split_once("[default: ").unwrap();
                assert!(default.starts_with(&format!("{value}]").replace('"', "")), "{key}");
            }
        }
    }
}

#[test]
fn completions_know_the_flags_and_their_values() {
    let script = Lab::new().run("completions bash");
    assert_has(&script, "--time-limit");
    assert_has(&script, "breadth-first");
}

#[test]
fn threads_is_offered_where_it_counts_and_accepted_everywhere() {
    let lab = Lab::new();
    for command in ["train", "solve", "run", "report"] {
        assert_has(&lab.run(&format!("{command} --help")), "--threads <N>");
    }
    for command in ["teams evolve", "check", "inspect", "problems", "examples"] {
        assert!(!lab.run(&format!("{command} --help")).contains("--threads"), "{command}");
    }
    assert_eq!(lab.run("--threads 1 teams score"), lab.run("teams score --threads 1"));
    assert_has(&lab.exits(2, "solve --threads 0").1, "--threads");
}
