use std::fs::File;

use pty_process::blocking::Command;
use rustix::process::Signal;
use vt100::Color;

use crate::lab::{Lab, assert_has};
use crate::terminal::Terminal;

const UP: &str = "\x1b[A";
const DOWN: &str = "\x1b[B";
const RIGHT: &str = "\x1b[C";
const LEFT: &str = "\x1b[D";
const HOME: &str = "\x1b[H";
const END: &str = "\x1b[F";
const PAGE_UP: &str = "\x1b[5~";
const PAGE_DOWN: &str = "\x1b[6~";

/// TR01, whose shortest mate has three white moves.
const CORNER: &str = "k7/7R/4K3/8/8/8/8/8 w - -";

/// Starts `command`, and waits for the first game.
fn watch(command: impl Into<Command>) -> Terminal {
    let mut terminal = Terminal::open(command);
    terminal.shows("defender").shows("q quit");
    assert!(terminal.screen().alternate_screen());
    terminal
}

fn has_colour(terminal: &Terminal) -> bool {
    let screen = terminal.screen();
    let mut cells = (0..24).flat_map(|row| (0..80).filter_map(move |x| screen.cell(row, x)));
    cells.any(|cell| (cell.fgcolor(), cell.bgcolor()) != (Color::Default, Color::Default))
}

#[test]
fn the_game_plays_by_itself_to_the_mate_that_solve_finds() {
    let lab = Lab::new();
    lab.run("solve --problem TR03 --csv row.csv");
    let generated = &lab.rows("row.csv")[0]["generated"];
    watch(lab.command("watch --problem TR03"))
        .shows(&format!("mate in 2 white moves (the shortest), {generated} positions generated"))
        .press("++++")
        .shows("speed 8×")
        .shows("mate 2. R");
}

#[test]
fn an_outside_solver_plays_and_its_messages_stay_off_the_screen() {
    let lab = Lab::new();
    lab.write("solver.sh", format!("echo chatter >&2\n{}", crate::solvers::SCRIPT));
    let mut terminal = watch(lab.command("watch --problem TR03 --solver 'sh solver.sh'"));
    terminal.shows("mate in 2 white moves");
    assert!(!terminal.screen().contents().contains("chatter"));
    Terminal::open(lab.command("watch --solver ./absent")).shows("cannot be started");
}

#[test]
fn keys_step_pause_and_move_between_problems() {
    let lab = Lab::new();
    let mut terminal = watch(lab.command("watch --strategy breadth-first --budget 100000"));
    for (keys, expected) in [
        (END, "mate 3. R"),
        (LEFT, "paused 2... K"),
        (HOME, "paused start"),
        (RIGHT, "paused 1. "),
        ("-", "speed 0.5×"),
        (PAGE_DOWN, "TR11 problem 11 of 13"),
        (PAGE_DOWN, "TR13 problem 13 of 13"),
        (UP, "TR12 problem 12 of 13"),
        (PAGE_UP, "TR02 problem 2 of 13 mate in 4"),
        (DOWN, "TR03 problem 3 of 13 mate in 2"),
        ("", "paused start speed 0.5×"),
        (" ", "playing"),
    ] {
        terminal.press(keys).shows(expected);
    }
}

#[test]
fn every_way_out_restores_the_terminal() {
    let lab = Lab::new();
    for (keys, code) in [("q", 0), ("\x1b", 0), ("\x03", 130)] {
        watch(lab.command("watch")).press(keys).exits_restored(code);
    }
    for signal in [Signal::INT, Signal::TERM, Signal::HUP, Signal::QUIT] {
        watch(lab.command("watch")).signal(signal).exits_restored(128 + signal.as_raw());
    }
}

#[test]
fn closing_the_terminal_ends_it_without_a_panic() {
    let lab = Lab::new();
    let errors = File::create(lab.path("errors")).unwrap();
    let status = watch(Command::from(lab.command("watch")).stderr(errors)).close();
    assert!(status.code().is_some(), "{status}");
    assert!(!lab.read("errors").contains("panicked"));
}

#[test]
fn only_the_problem_on_the_board_is_searched_to_the_end() {
    let lab = Lab::new();
    let far = format!("KR24{0}/13k12{0} w\n", "/26".repeat(12));
    lab.write("problems.txt", far.repeat(500) + CORNER);
    let command = lab.command("watch problems.txt --strategy breadth-first --budget 10000000");
    let mut terminal = Terminal::open(command);
    terminal.shows("problem 1 of 501").press(&"n".repeat(500)).shows("501 of 501 mate in 3");
    terminal.press(UP).shows("problem 500 of 501").press("q").exits_restored(0);
}

#[test]
fn the_screen_follows_the_size_of_the_window() {
    let lab = Lab::new();
    let mut terminal = watch(lab.command("watch"));
    terminal.press(END).shows("mate 3.");
    terminal.resize(15, 10).shows("too small");
    terminal.resize(120, 40).shows("█▄█▄█");
}

#[test]
fn problems_may_come_from_standard_input_and_their_names_stay_text() {
    let lab = Lab::new();
    lab.write("problems.txt", format!("{CORNER} id \"\u{9b}2J=1+1\";"));
    let problems = File::open(lab.path("problems.txt")).unwrap();
    let mut terminal = watch(Command::from(lab.command("watch -")).stdin(problems));
    terminal.shows(r"\u{9b}2J=1+1 problem 1 of 1").press("q").exits_restored(0);
}

#[test]
fn colour_follows_no_color() {
    let lab = Lab::new();
    assert!(has_colour(&watch(lab.command("watch"))));
    assert!(!has_colour(&watch(Command::from(lab.command("watch")).env("NO_COLOR", "1"))));
}

#[test]
fn an_error_stays_on_the_ordinary_screen() {
    let lab = Lab::new();
    Terminal::open(lab.command("watch --problem TR99"))
        .shows("no problem 'TR99'")
        .exits_restored(1);
}

#[test]
fn without_a_terminal_it_says_what_to_use_instead() {
    let (output, error) = Lab::new().exits(1, "watch");
    assert_eq!(output, "");
    assert_has(&error, "rooklab solve --out games.html");
}
