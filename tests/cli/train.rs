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
    let experience = |run| rooklab::load_experience(lab.path(run)).unwrap();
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
