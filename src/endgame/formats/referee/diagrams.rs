//! Games as sequences of diagrams: the moves are the differences between them.

use itertools::Itertools;

use super::Starts;
use super::boundaries::{Frame, games};
use super::transcript::{self, Ply, Transcript};
use crate::endgame::formats::notation::{self, Row, diagram};
use crate::input::{Faults, Line};

/// A heading is near its diagram.
const MOST_PROSE: usize = 50;

/// Collects the diagrams of a text, with the prose that stands between them.
pub(super) struct Diagrams<'a> {
    starts: &'a Starts,
    frames: Vec<Frame<'a>>,
    /// The lines since the last diagram, but for the captions of moves.
    prose: Vec<&'a str>,
    /// Rows that do not yet make a diagram.
    pending: Vec<Row<'a>>,
    /// The latest rows, with no line between them.
    block: Vec<Row<'a>>,
}

impl<'a> Diagrams<'a> {
    pub(super) const fn new(starts: &'a Starts) -> Self {
        Self {
            starts,
            frames: Vec::new(),
            prose: Vec::new(),
            pending: Vec::new(),
            block: Vec::new(),
        }
    }

    pub(super) fn add_row(&mut self, row: Row<'a>) {
        if self.block.last().is_some_and(|last| last.line + 1 < row.line) {
            self.end_block();
        }
        self.block.push(row);
    }

    pub(super) fn add_prose(&mut self, text: &'a str) {
        self.end_block();
        self.end_diagram();
        if let Some(frame) = self.frames.last_mut() {
            frame.next_line.get_or_insert(text);
        }
        if !is_caption(text) && self.prose.len() < MOST_PROSE {
            self.prose.push(text);
        }
    }

    pub(super) fn into_games(mut self, warnings: &mut Faults) -> Vec<Transcript> {
        self.end_block();
        self.end_diagram();
        games(&self.frames).into_iter().filter_map(|frames| transcribe(frames, warnings)).collect()
    }

    /// Empty lines and frames may stand inside a diagram, and need not stand between two.
    fn end_block(&mut self) {
        if self.block.is_empty() {
            return;
        }
        let mut block = std::mem::take(&mut self.block);
        let side = diagram::side(&block);
        // A rule of spaced dashes, or a heading between such dashes, can pass for a row.
        let even = block.iter().filter(|row| row.width() == side).count();
        if even >= side && even.is_multiple_of(side) {
            block.retain(|row| row.width() == side);
        }
        if self.pending.len() + block.len() > side || diagram::side(&self.pending) != side {
            self.end_diagram();
        }
        self.pending.append(&mut block);
        if self.pending.len() >= side {
            self.end_diagram();
        }
    }

    fn end_diagram(&mut self) {
        let rows = std::mem::take(&mut self.pending);
        let side = diagram::side(&rows);
        if rows.len() < 2 || (rows.len() != side && !rows.iter().any(Row::has_piece)) {
            return;
        }
        for rows in rows.chunks(if rows.len().is_multiple_of(side) { side } else { rows.len() }) {
            let prose = std::mem::take(&mut self.prose);
            self.frames.push(Frame::new(diagram::read(rows), &prose, self.starts));
        }
    }
}

/// Whether `text` is like `3. Rh8#` or `Move 3`, and so stands inside a game.
fn is_caption(text: &str) -> bool {
    let is_number = |word: &str| word.trim_end_matches(['.', ':', ')']).parse::<u32>().is_ok();
    let Some((first, second)) = Line { number: 0, text }.words().next_tuple() else { return false };
    let is_counter = ["move", "step"].iter().any(|word| first.eq_ignore_ascii_case(word));
    (is_counter && is_number(second))
        || (is_number(first) && notation::is_piece_on_square(second.trim_end_matches(['+', '#'])))
}

/// The game that `frames` show: after each turn, or after each side's move.
fn transcribe(frames: &[Frame], warnings: &mut Faults) -> Option<Transcript> {
    let first = &frames[0];
    let start = transcript::start(&first.setup, warnings)?;
    let (mut board, mut plies) = (start.placement(), Vec::new());
    for Frame { setup, .. } in &frames[1..] {
        let subject = format!("the diagram on line {}", setup.line);
        let next = match setup.placement() {
            Ok((size, next)) if size == start.size() => next,
            unfit => {
                let flaw = unfit.err().map(|flaws| flaws[0].text.clone());
                let flaw = flaw.unwrap_or_else(|| format!("is not on {}", start.size()));
                plies.push(Ply::Unreadable(format!("{subject} {flaw}")));
                break;
            }
        };
        match (next.white_king != board.white_king, next.rook != board.rook) {
            (true, true) => plies.push(Ply::Unreadable(format!(
                "in {subject} White's king and rook have both moved; is a move left out?"
            ))),
            (false, false) => {}
            _ => plies.push(Ply::White(board.move_to(next))),
        }
        plies.extend((next.black_king != board.black_king).then_some(Ply::Black(next.black_king)));
        board = next;
    }
    let may_omit_mate = !(plies.is_empty() && first.is_given_up());
    let name = first.heading.and_then(notation::name);
    Some(Transcript { line: first.setup.line, name, start, plies, may_omit_mate })
}
