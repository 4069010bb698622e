use std::time::Duration;

use insta::assert_snapshot;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::style::Color;

use super::{Action, Look, Screen, Viewer};
use crate::endgame::formats::problems::{Problem, ProblemFile};
use crate::endgame::rules::{Game, Position, Rules, Step};
use crate::endgame::runs::Attempt;
use crate::endgame::search::{Outcome, Solution, Turn};

const TR01_MOVES: &str = "Kd6 Kc6 Rh8";
const LARGEST_MOVES: &str = "Rb2 Rb1 Ra1";

/// White's `moves` are given, so that the screens do not change with the search.
fn attempt(problem: &Problem, moves: &str) -> Attempt {
    let rules = Rules::new(problem.position.size());
    let game = Game::new(rules).unwrap();
    let play = |next: &mut Option<Position>, notation: &str| {
        let position = next.take()?;
        let turn = game.successors(position).find_map(|(white, step)| {
            *next = if let Step::Continues(after) = step { Some(after) } else { None };
            let turn = Turn { position, white, reply: next.map(Position::black_king) };
            (turn.notation().trim_end_matches(['+', '#']) == notation).then_some(turn)
        });
        Some(turn.unwrap())
    };
    let turns: Vec<_> = moves.split_whitespace().scan(Some(problem.position), play).collect();
    let outcome = if turns.is_empty() { Outcome::Budget } else { Outcome::Mate };
    Attempt {
        problem: problem.clone(),
        rules,
        player: "astar".into(),
        budget: Some(10_000),
        solution: Solution { outcome, turns, generated: 1234, error: None, tries: Vec::new() },
        optimal_moves: None,
        time: Duration::ZERO,
    }
}

/// A viewer that has the first problem's game.
fn viewer<'a>(problems: &'a [Problem], moves: &str) -> Viewer<'a> {
    let mut viewer = Viewer::new(problems);
    viewer.receive(0, attempt(&problems[0], moves));
    viewer
}

fn screen(viewer: &Viewer, look: Look, width: u16, height: u16) -> TestBackend {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(|frame| frame.render_widget(Screen { viewer, look }, frame.area())).unwrap();
    terminal.backend().clone()
}

/// On 26×26, with the pieces far apart.
fn largest() -> Vec<Problem> {
    let fen = format!("k25/26/2K23{}/24R1/26 w", "/26".repeat(21));
    fen.parse::<ProblemFile>().unwrap().problems
}

#[test]
fn a_mate_in_colour() {
    let problems = Problem::benchmark();
    let mut viewer = viewer(&problems, TR01_MOVES);
    viewer.act(Action::Step(isize::MAX));
    assert_snapshot!(screen(&viewer, Look::Coloured, 80, 24));
}

#[test]
fn a_large_window_has_larger_pieces() {
    let problems = Problem::benchmark();
    assert_snapshot!(screen(&viewer(&problems, TR01_MOVES), Look::Coloured, 90, 31));
}

#[test]
fn a_reply_without_colour() {
    let problems = Problem::benchmark();
    let mut viewer = viewer(&problems, TR01_MOVES);
    viewer.act(Action::Step(2));
    let screen = screen(&viewer, Look::Plain, 80, 24);
    let mut cells = screen.buffer().content().iter();
    assert!(cells.all(|cell| (cell.fg, cell.bg) == (Color::Reset, Color::Reset)));
    assert_snapshot!(screen);
}

#[test]
fn the_largest_board_folds_its_empty_ranks() {
    let problems = largest();
    let mut viewer = viewer(&problems, LARGEST_MOVES);
    viewer.act(Action::Step(1));
    assert_snapshot!(screen(&viewer, Look::Plain, 80, 24));
}

#[test]
fn an_unsolved_problem_says_why() {
    let problems = Problem::benchmark();
    assert_snapshot!(screen(&viewer(&problems, ""), Look::Plain, 60, 16));
}

#[test]
fn a_narrow_window_during_a_search_with_an_awkward_name() {
    let problems = [Problem::new("\x1b[2J<b>\"", Problem::benchmark()[0].position)];
    assert_snapshot!(screen(&Viewer::new(&problems), Look::Plain, 36, 16));
}

#[test]
fn any_window_shows_all_three_pieces_or_asks_for_room() {
    for (problems, moves) in [(Problem::benchmark(), TR01_MOVES), (largest(), LARGEST_MOVES)] {
        let mut viewer = viewer(&problems, moves);
        viewer.act(Action::Step(1));
        for (width, height) in (1..100).step_by(3).flat_map(|w| (0..40).map(move |h| (w, h))) {
            let text = screen(&viewer, Look::Plain, width, height).to_string();
            let words: Vec<_> = text.split([' ', '"', '\n']).collect();
            if text.contains('·') {
                assert!(["K", "R", "k"].iter().all(|piece| words.contains(piece)), "{text}");
            } else {
                assert!(width < 60 || height < 18, "{text}");
                assert!(width < 12 || height == 0 || text.contains("The window"), "{text}");
            }
        }
    }
}

#[test]
fn a_long_list_of_moves_follows_the_game() {
    let problems = Problem::benchmark();
    let mut long = attempt(&problems[0], TR01_MOVES);
    long.solution.turns = long.solution.turns.repeat(20);
    let mut viewer = Viewer::new(&problems);
    viewer.receive(0, long);
    for _ in 1..viewer.scenes.len() {
        viewer.advance();
        let marked = format!("▸{}", viewer.scene().notation());
        assert!(screen(&viewer, Look::Plain, 80, 24).to_string().contains(&marked));
    }
}

#[test]
fn play_stops_at_the_mate_and_starts_again_from_there() {
    let problems = Problem::benchmark();
    let mut viewer = viewer(&problems, TR01_MOVES);
    while viewer.delay().is_some() {
        viewer.advance();
    }
    assert!(viewer.scene().notation().ends_with('#'));
    viewer.act(Action::PlayOrPause);
    assert!(viewer.step == 0 && viewer.delay().is_some());
}

#[test]
fn a_game_that_comes_after_the_viewer_has_moved_on_is_dropped() {
    let problems = Problem::benchmark();
    let mut viewer = Viewer::new(&problems);
    viewer.act(Action::Problem(1));
    viewer.receive(0, attempt(&problems[0], TR01_MOVES));
    assert!(viewer.attempt.is_none());
    assert_eq!(viewer.scene().black_king, problems[1].position.black_king());
}
