//! No learner tries a move from the start of a test problem, or stores anything for it.

use std::collections::HashSet;

use crate::lab::{Lab, Row, assert_has};

fn positions(lab: &Lab, run: &str, set: &str) -> HashSet<String> {
    let rows = lab.rows(&format!("{run}/results.csv")).into_iter();
    rows.filter(|row| row["set"] == set).map(|row| row["position"].clone()).collect()
}

fn table(lab: &Lab, run: &str) -> HashSet<String> {
    lab.run(&format!("inspect {run} --csv {run}.csv"));
    lab.rows(&format!("{run}.csv")).into_iter().map(|row| row["position"].clone()).collect()
}

/// The eight mirror images of a position such as `Kc2 Rd4 ka1` on 5×5.
fn images(position: &str) -> Vec<String> {
    let image = |symmetry: u8| {
        let piece = |word: &str| {
            let (file, rank) = (word.as_bytes()[1] - b'a', word.as_bytes()[2] - b'1');
            let file = if symmetry & 1 == 0 { file } else { 4 - file };
            let rank = if symmetry & 2 == 0 { rank } else { 4 - rank };
            let (file, rank) = if symmetry & 4 == 0 { (file, rank) } else { (rank, file) };
            format!("{}{}{}", &word[..1], char::from(b'a' + file), rank + 1)
        };
        position.split(' ').map(piece).collect::<Vec<_>>().join(" ")
    };
    (0..8).map(image).collect()
}

#[test]
fn no_table_holds_a_test_start() {
    let lab = Lab::new();
    for (run, flags) in [("astar", ""), ("policy", "--strategy policy --epoch-cost 20000")] {
        lab.run(&format!(
            "train --size 5 --random 300 --test-random 200 --budget 500 --epochs 2 --run {run} {flags}"
        ));
        let table = table(&lab, run);
        assert!(table.len() > 400 && table.is_disjoint(&positions(&lab, run, "test")), "{run}");
    }
}

#[test]
fn against_the_perfect_defender_mirror_images_are_held_out_too() {
    let lab = Lab::new();
    lab.run("train --size 5 --defender perfect --random 500 --epochs 2 --run a");
    let barred: HashSet<_> =
        positions(&lab, "a", "test").iter().flat_map(|it| images(it)).collect();
    assert!(barred.len() > 200);
    assert!(barred.is_disjoint(&positions(&lab, "a", "train")));
    assert!(barred.is_disjoint(&table(&lab, "a")));

    lab.write("train.txt", "Kc3 Rd4 ka1 on 5×5");
    lab.write("test.txt", "Kc3 Rb4 ke1 on 5×5");
    let command = "train train.txt --test test.txt --epochs 0";
    assert_has(&lab.fails(&format!("{command} --defender perfect")), "mirror image");
    lab.run(command);
}

#[test]
#[cfg(unix)]
fn a_solver_that_learns_is_never_shown_a_test_start() {
    let lab = Lab::new();
    // It tries every move of each start, and notes the replies while it learns.
    let script = r#"while read -r line; do case $line in
        *'"learn":true'*) echo '{"type":"try","of":0}'; read -r tried; echo "$tried" >> tried.txt; echo '{"type":"done","mate":null}';;
        *'"learn":false'*) echo '{"type":"done","mate":null}';;
        *'"save"'*) echo '{"type":"saved","state":null}';;
        esac; done"#;
    lab.write("solver.sh", script);
    lab.run(
        "train --size 4 --random 100 --test-random 70 --epochs 1 --solver 'sh solver.sh' --run a",
    );

    let (tests, mut held_out) = (positions(&lab, "a", "test"), 0);
    for line in lab.read("tried.txt").lines() {
        let reply: serde_json::Value = serde_json::from_str(line).unwrap();
        for result in reply["results"].as_array().unwrap() {
            held_out += usize::from(result["outcome"] == "held-out");
            if result["outcome"] == "continues" {
                let square = |piece: &str| {
                    let [x, y] = [0, 1].map(|axis| result[piece][axis].as_u64().unwrap() as u8);
                    format!("{}{}", char::from(b'a' + x - 1), 5 - y)
                };
                let position =
                    format!("K{} R{} k{}", square("king"), square("rook"), square("black"));
                assert!(!tests.contains(&position), "{position}");
            }
        }
    }
    assert!(held_out > 0);
}

#[test]
fn files_that_overlap_are_refused() {
    let lab = Lab::new();
    lab.write("train.txt", lab.run("problems --count 20"));
    lab.write("test.txt", lab.run("problems --count 3"));
    assert_has(&lab.fails("train train.txt --test test.txt"), "P001");
    assert!(!lab.path("runs").exists());
}

#[test]
fn the_default_test_set_suits_the_board_and_gives_way_to_training() {
    let lab = Lab::new();
    let tests = |run: &str, flags: &str| {
        lab.run(&format!("train --epochs 0 --budget 20 --run {run} {flags}"));
        positions(&lab, run, "test")
    };
    let usual = tests("plain", "");
    assert_eq!(usual.len(), 200);
    assert_eq!(usual, tests("random", "--random 3000"));
    assert_eq!(usual, tests("explicit", "--test-random 200"));
    assert!(tests("none", "--test-random 0").is_empty());

    let all = lab.run("problems --all --size 4 --as-fen");
    let count = all.lines().count();
    assert_eq!(tests("small", "--size 4 --random 5").len(), count / 200);
    lab.write("all.txt", all);
    assert!(tests("all", "all.txt").is_empty());
    assert_eq!(tests("nearly", &format!("--size 4 --random {}", count - 2)).len(), 2);
}

#[test]
fn an_heir_takes_the_problems_of_its_source_and_no_others_that_it_could_learn() {
    let lab = Lab::new();
    lab.run("train --size 5 --random 30 --test-random 50 --epochs 1 --run a");
    lab.run("train --from a --epochs 1 --run b");
    for set in ["train", "test"] {
        assert_eq!(positions(&lab, "a", set), positions(&lab, "b", set));
    }
    lab.run("train --from a --random 400 --test-random 20 --epochs 0 --run fewer");
    assert_has(&lab.fails("train --from a --test-random 80 --run more"), "30 of the 80");
    assert!(!lab.path("more").exists());

    lab.run("train --size 5 --random 30 --test-random 10 --epochs 1 --run c");
    lab.run("train --from a --from c --epochs 0 --run merged");
    assert_eq!(positions(&lab, "merged", "test"), positions(&lab, "c", "test"));
}

#[test]
fn a_policy_has_practised_on_the_smaller_boards_of_all_its_ancestors() {
    let lab = Lab::new();
    let policy = "--strategy policy --epoch-cost 500 --budget 20 --random 2 --epochs 1";
    lab.run(&format!("train {policy} --size 7 --run seven"));
    lab.run(&format!("train {policy} --size 5 --from seven --run five"));
    assert!(positions(&lab, "five", "test").is_empty());
    lab.fails(&format!("train {policy} --size 6 --test-random 5 --from five --run six"));
    lab.run(&format!("train {policy} --size 8 --from five --run eight"));
    assert_eq!(positions(&lab, "eight", "test").len(), 200);
}

#[test]
fn a_stage_takes_the_test_problems_of_its_source() {
    let lab = Lab::new();
    let study = |later: &str| {
        let first = "name = 'a'\ntest = { count = 7, seed = 9 }";
        let settings = "size = 5, epochs = 1, train = { count = 9 }";
        format!(
            "problem = 'endgame'\nsettings = {{ {settings} }}\n[[cases]]\n{first}\n[[cases]]\nname = 'b'\nfrom = 'a'\n{later}"
        )
    };
    lab.write("s.toml", study("test = { count = 7 }"));
    assert_has(&lab.fails("run s.toml --dry-run"), "free to learn");
    lab.write("s.toml", study(""));
    lab.run("run s.toml");
    let rows = lab.rows("runs/s/study.csv");
    let tests = |row: &Row| positions(&lab, &format!("runs/s/{}", row["run"]), "test");
    assert_eq!(tests(&rows[0]).len(), 7);
    assert_eq!(tests(&rows[0]), tests(rows.last().unwrap()));
}

#[test]
fn solve_labels_each_row_by_itself() {
    let lab = Lab::new();
    lab.write("train.txt", lab.run("problems --count 19"));
    lab.write("more.txt", lab.run("problems --count 20"));
    lab.run("train train.txt --epochs 1");
    lab.run("solve more.txt --experience runs/endgame --summary --csv rows.csv");
    let sets: Vec<_> = lab.rows("rows.csv").into_iter().map(|row| row["set"].clone()).collect();
    assert_eq!(sets, [vec!["train"; 19], vec!["test"]].concat());
}
