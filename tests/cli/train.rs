use crate::lab::{Lab, assert_has};

#[test]
fn six_epochs_equal_three_and_three() {
    let lab = Lab::new();
    lab.write("train.txt", lab.run("problems --count 40"));
    lab.write("test.txt", lab.run("problems --count 20 --exclude train.txt"));
    lab.run("train train.txt --test test.txt --budget 2000 --run whole --epochs 6 --threads 1");
    lab.run("train train.txt --test test.txt --budget 2000 --run halves --epochs 3 --threads 3");
    lab.run("train --run halves --more 3");

    for log in ["epochs.csv", "results.csv"] {
        assert_eq!(lab.rows(&format!("whole/{log}")), lab.rows(&format!("halves/{log}")));
    }
    assert_eq!(lab.rows("whole/epochs.csv").len(), 14);
    let experience = |run| lab.learnt(run);
    assert!(experience("whole") == experience("halves"));
}

#[test]
fn a_flag_that_contradicts_the_run_points_to_from() {
    let lab = Lab::new();
    lab.run("train --epochs 1");
    let before = lab.read("runs/endgame/results.csv");
    let error = lab.fails("train --budget 500 --more 1");
    assert_has(&error, "--budget 10000, not 500");
    assert_has(&error, "--from runs/endgame");
    assert_eq!(lab.read("runs/endgame/results.csv"), before);
}

#[test]
fn the_default_training_ends_with_the_least_moves_and_positions_possible() {
    let lab = Lab::new();
    assert_has(&lab.run("train"), "13 of 13 mated, 13 optimally: 52 moves, 52 positions generated");
    assert_has(
        &lab.run("solve --summary --experience runs/endgame"),
        "52 moves, 52 positions generated",
    );
    let epochs = lab.read("runs/endgame/epochs.csv");
    let header = "epoch,set,problems,solved,optimal,mean_moves,mean_generated,learning_generated,table_size,time_ms,quality,effort";
    assert_eq!(epochs.lines().next(), Some(header));
    assert_eq!(epochs.lines().count(), 23);
    assert_eq!(lab.read("runs/endgame/inputs/train.txt"), include_str!("../../data/training.txt"));
}

#[test]
fn repeating_a_finished_run_changes_nothing_and_suggests_more() {
    let lab = Lab::new();
    let first = lab.run("train --epochs 2");
    let saved = std::fs::read(lab.path("runs/endgame/experience.bin")).unwrap();
    for again in ["train --epochs 2", "train --epochs 1", "train"] {
        let (results, note) = lab.exits(0, again);
        assert_eq!(results, first);
        assert_has(&note, "--more");
    }
    assert!(std::fs::read(lab.path("runs/endgame/experience.bin")).unwrap() == saved);
}

#[test]
fn more_of_a_run_that_does_not_exist_warns() {
    assert_has(&Lab::new().exits(0, "train --run typo --more 1").1, "there was no run at typo");
}

#[test]
fn an_epochs_rows_are_what_solve_does_with_its_experience() {
    let lab = Lab::new();
    lab.write("test.txt", lab.run("problems --count 30"));
    lab.run("train --test test.txt --epochs 2 --strategy greedy --origin bottom-left");
    lab.run("solve test.txt --experience runs/endgame/experience.bin --csv solved.csv");
    let logged = lab.rows("runs/endgame/results.csv");
    assert_eq!(lab.rows("solved.csv"), logged[logged.len() - 30..]);
}

#[test]
fn measuring_test_problems_teaches_nothing() {
    let lab = Lab::new();
    // No search of a mate in one comes anywhere near the test problems.
    lab.write("train.txt", lab.run("problems --count 5 --mate-in 1"));
    lab.write("test.txt", lab.run("problems --count 30 --mate-in 8"));
    lab.run("train train.txt --epochs 1 --run with --test test.txt");
    lab.run("train train.txt --epochs 1 --run without --test-random 0");
    let experience = |run| lab.learnt(run);
    assert!(experience("with") == experience("without"));
}

#[test]
fn a_new_run_starts_from_the_experience_and_settings_of_another() {
    let lab = Lab::new();
    lab.run("train --run first --epochs 1 --defender perfect");
    lab.run("train --run second --from first --epochs 1 --budget 500");
    let (last, start) = (&lab.rows("first/epochs.csv")[2], &lab.rows("second/epochs.csv")[0]);
    assert_eq!(
        (&last["mean_generated"], &last["table_size"]),
        (&start["mean_generated"], &start["table_size"])
    );
    assert_has(&lab.read("second/run.toml"), r#"defender = "perfect""#);

    lab.run("train --run second --from first --epochs 2");
    assert_has(&lab.fails("train --run first --from second"), "was started with no --from");
    assert_has(&lab.fails("train --run third --from first --defender scripted"), "other rules");
    assert!(!lab.path("third").exists());
}

#[test]
fn a_resumed_run_needs_none_of_its_files_and_refuses_other_problems() {
    let lab = Lab::new();
    lab.write("train.txt", lab.run("problems --count 5 --size 6"));
    lab.run("train train.txt --epochs 1");
    lab.write("train.txt", lab.run("problems --count 5 --size 6 --seed 1"));
    assert_has(&lab.fails("train train.txt --more 1"), "other problems");
    std::fs::remove_file(lab.path("train.txt")).unwrap();
    assert_has(&lab.run("train --more 1"), "5 of 5 mated");
}

#[test]
fn a_time_limit_alone_ends_the_run_on_the_way_of_an_unlimited_one() {
    let lab = Lab::new();
    assert_has(&lab.exits(0, "train --run timed --time-limit 0.3").1, "time limit");
    lab.run("train --run timed --more 1");
    let timed = lab.rows("timed/results.csv");
    lab.run(&format!("train --run counted --epochs {}", timed.last().unwrap()["epoch"]));
    assert_eq!(timed, lab.rows("counted/results.csv"));
}

#[test]
fn boards_without_a_tablebase_leave_the_optimal_columns_empty() {
    let lab = Lab::new();
    lab.write("large.txt", lab.run("problems --count 2 --size 17"));
    lab.run("train large.txt --epochs 1");
    assert_eq!(lab.rows("runs/endgame/epochs.csv")[1]["optimal"], "");
    assert_eq!(lab.rows("runs/endgame/epochs.csv")[1]["quality"], "");
    assert_eq!(lab.rows("runs/endgame/results.csv")[0]["optimal_moves"], "");
    assert_has(&lab.fails("train large.txt --run perfect --defender perfect"), "up to 16×16");
}

#[test]
fn mixed_sizes_and_bad_settings_are_refused_before_a_folder_is_made() {
    let lab = Lab::new();
    lab.write("six.txt", lab.run("problems --count 1 --size 6"));
    lab.write("mixed.txt", lab.read("six.txt") + &lab.run("problems --count 1"));
    assert_has(&lab.fails("train mixed.txt"), "one size of board");
    assert_has(&lab.fails("train --test six.txt"), "6×6");
    assert_has(&lab.exits(2, "train --budget 0").1, "budget must be from 1");
    lab.exits(2, "train --epochs 1 --more 1");
    assert!(!lab.path("runs").exists());
}

#[test]
fn inspect_lists_the_table_as_csv() {
    let lab = Lab::new();
    lab.run("train --epochs 1");
    assert_has(&lab.run("inspect runs/endgame --csv table.csv"), "52 on trained lines");
    let table = lab.rows("table.csv");
    assert_eq!(table.len().to_string(), lab.rows("runs/endgame/epochs.csv")[2]["table_size"]);
    let first = table.iter().find(|row| row["position"] == "Ke6 Rh7 ka8").unwrap();
    assert_eq!((&*first["mate_in"], &*first["at_least"], &*first["trained"]), ("3", "3", "true"));
}
