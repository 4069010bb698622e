//! `teams score`, `teams apply` and `teams tree`.

use std::fs::File;

use crate::lab::{Lab, assert_has};

const EXAMPLE: &str = include_str!("../../data/example-board.txt");
const EXAMPLE_SCORE: &str = "attacks,weakest,board_value\n18,10,62.75\n";

#[test]
fn score_shows_the_example_with_each_of_its_attacks() {
    let lab = Lab::new();
    let text = lab.run("teams score --csv score.csv");
    assert_has(&text, "18 attacks, weakest team 10, board value 62.75");
    assert_has(&text, "(3, 5) Blue queen     (3, 7) Red queen      yes");
    assert_eq!(text.lines().filter(|line| line.starts_with('(')).count(), 18);
    assert_eq!(lab.read("score.csv"), EXAMPLE_SCORE);
}

#[test]
fn colour_is_off_in_a_pipe_unless_forced_and_no_color_wins() {
    let lab = Lab::new();
    let is_coloured = |variables: &[&str]| {
        let mut command = lab.command("teams score");
        command
            .envs(variables.iter().map(|name| (name, "1")))
            .output()
            .unwrap()
            .stdout
            .contains(&0x1b)
    };
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn a_board_saved_by_notepad_scores_the_same() {
    let lab = Lab::new();
    let typed = format!("\u{feff}Homework 2\n{}", EXAMPLE.to_lowercase().replace("--", "–"));
    let text = typed.replace('\n', "\r\n");
    lab.write("board.txt", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(lab.run("teams score board.txt --csv -"), EXAMPLE_SCORE);
}

#[test]
fn a_bad_board_is_refused_by_file_and_line_and_nothing_is_written() {
    let lab = Lab::new();
    lab.write("board.txt", EXAMPLE.replace("BQ", "BK"));
    assert_has(&lab.fails("teams score board.txt --csv out.csv"), "board.txt:5: row 5 has 'BK'");
    assert_has(&lab.fails("teams evolve board.txt"), "board.txt:5:");
    assert!(!lab.path("out.csv").exists() && !lab.path("runs").exists());
}

#[test]
fn an_output_never_replaces_the_board() {
    let lab = Lab::new();
    lab.write("board.txt", EXAMPLE);
    lab.fails("teams score board.txt --csv board.txt");
    lab.fails("teams tree board.txt --csv board.txt");
    assert_eq!(lab.read("board.txt"), EXAMPLE);
}

#[test]
fn the_picture_has_an_arrow_for_each_attack_and_a_shape_for_each_team() {
    let lab = Lab::new();
    lab.run("teams score --out board.svg");
    let svg = lab.read("board.svg");
    assert!(svg.starts_with(r#"<svg xmlns="http://www.w3.org/2000/svg""#));
    let paths = svg.split("<path d=").skip(1).map(|path| path.split_once('>').unwrap().0);
    let (badges, arrows): (Vec<_>, Vec<_>) =
        paths.filter(|path| !path.contains("evenodd")).partition(|path| path.contains("fill"));
    assert_eq!(arrows.len(), 18);
    let shapes = badges.iter().map(|badge| badge.split_once(" fill").unwrap().0);
    assert_eq!(shapes.collect::<std::collections::HashSet<_>>().len(), 5);
}

#[test]
fn apply_prints_a_board_that_keeps_its_teams_through_a_pipe() {
    let lab = Lab::new();
    lab.write("board.txt", "RQ GN --\n-- -- --\n-- -- GP\n");
    lab.write("child.txt", lab.run("teams apply board.txt --teams 2 --op h1 --op v2 --op d3,3"));
    assert_eq!(lab.read("child.txt"), "teams: 2\n-- -- --\nGP -- --\n-- RQ --\n");

    let child = File::open(lab.path("child.txt")).unwrap();
    let output = lab.command("teams score - --csv -").stdin(child).output().unwrap();
    assert_eq!(output.stdout, b"attacks,weakest,board_value\n1,1,11\n");
}

#[test]
fn apply_names_the_operation_that_does_not_fit() {
    let lab = Lab::new();
    assert_has(&lab.fails("teams apply --op h3 --op d1,1"), "operation 2, d1,1: there is no piece");
    assert_has(&lab.exits(2, "teams apply --op x3").1, "write h3 or v6");
}

#[test]
fn each_path_of_the_tree_leads_to_its_score() {
    let lab = Lab::new();
    let text = lab.run("teams tree --depth 3 --csv tree.csv");
    assert_has(&text, "Level 2: 664 nodes, 298 distinct boards\nThat is 26² − 12: ");
    assert_has(&text, "Level 3: 16,664 nodes, 1,976 distinct boards");
    assert_has(&text, "Fewest attacks: 7 attacks, weakest team 0");
    assert_has(&text, "Strongest weakest team: 9 attacks, weakest team 10");
    assert!(
        lab.read("tree.csv")
            .starts_with("level,nodes,distinct,attacks,weakest,path\n1,26,26,14,5,")
    );

    let rows = lab.rows("tree.csv");
    assert_eq!(rows.len(), 8);
    for row in rows {
        lab.write("board.txt", lab.run(&format!("teams apply --op '{}'", row["path"])));
        let score = format!("\n{},{},", row["attacks"], row["weakest"]);
        assert_has(&lab.run("teams score board.txt --csv -"), &score);
    }
}

#[test]
fn a_tree_too_large_is_refused_with_the_depth_that_fits() {
    let error = Lab::new().fails("teams tree --depth 9 --memory 1");
    assert_has(&error, "may not fit in 1 MiB; depth 3 would");
}

#[test]
fn a_random_board_has_its_pieces_and_every_team() {
    let lab = Lab::new();
    let random =
        |seed| lab.run(&format!("teams random --size 4 --teams 4 --count 4 --seed {seed}"));
    for seed in 0..10 {
        let board: rooklab::teams::Board = random(seed).parse().unwrap();
        assert_eq!((board.size(), board.teams().len(), board.pieces().count()), (4, 4, 4));
        assert!(board.weakest_value().points() > 0.0);
    }
    assert!(random(1) == random(1) && random(1) != random(2));
    for flags in ["--count 4", "--count 65", "--size 2"] {
        assert_has(&lab.exits(2, &format!("teams random {flags}")).1, "5 teams need at least 5");
    }
}

#[test]
fn several_boards_get_a_row_each() {
    let lab = Lab::new();
    lab.write("=two.txt", format!("{EXAMPLE}\nteams: 2\nRQ GN\n-- --\n"));
    lab.write("one.txt", EXAMPLE);
    assert_eq!(
        lab.run("teams score one.txt =two.txt --csv -"),
        "attacks,weakest,board_value,board\n18,10,62.75,one.txt#1\n\
         18,10,62.75,'=two.txt#1\n1,3.25,13.25,'=two.txt#2\n"
    );
    assert_eq!(lab.run("teams score =two.txt").lines().count(), 4);
    assert_has(&lab.fails("teams score =two.txt --out two.svg"), "draws one board");
}

#[test]
fn a_front_is_scored_in_its_own_game() {
    let lab = Lab::new();
    lab.run("teams evolve --size 5 --teams 3 --algorithm nsga2 --generations 3 --run run");
    let front = lab.read("run/front.csv");
    lab.write(
        "excel.csv",
        front.replace(',', ";").replace(".25", ",25").replace(".5", ",5").replace(".75", ",75"),
    );
    let scores = |file| {
        lab.rows(file).into_iter().map(|row| (row["attacks"].clone(), row["weakest"].clone()))
    };
    for file in ["run/front.csv", "excel.csv"] {
        lab.run(&format!("teams score {file} --csv scores.csv"));
        assert!(scores("scores.csv").eq(scores("run/front.csv")));
    }

    lab.write("front.csv", "attacks,weakest,board\n0,0,RQ ./. .\n1,1,RQ GK/. .\n");
    assert_has(&lab.fails("teams score front.csv"), "front.csv:3: row 1 has 'GK'");
}

#[test]
fn the_boards_that_commands_print_are_read_back() {
    let lab = Lab::new();
    lab.write("board.txt", lab.run("teams random --size 11 --teams 3 --count 20"));
    let scored = lab.run("teams score board.txt");
    let coloured =
        lab.command("teams score board.txt").env("CLICOLOR_FORCE", "1").output().unwrap();
    assert!(coloured.stdout.contains(&0x1b));
    for printed in [scored.as_bytes(), &coloured.stdout] {
        lab.write("printed.txt", printed);
        assert_eq!(lab.run("teams score printed.txt"), scored);
    }

    lab.write("tree.txt", lab.run("teams tree --depth 1"));
    lab.run("teams score tree.txt --csv tree.csv");
    let attacks: Vec<_> = lab.rows("tree.csv").iter().map(|row| row["attacks"].clone()).collect();
    assert_eq!(attacks, ["14", "15"]);

    lab.write("evolved.txt", lab.run("teams evolve --size 5 --teams 2 --generations 1"));
    assert_eq!(lab.run("teams score evolved.txt"), lab.run("teams score runs/teams/best.txt"));
}
