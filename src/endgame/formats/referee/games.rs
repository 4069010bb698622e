//! Finds the games in a text. In a sequence of diagrams, the moves are the differences between them.
//!
//! The positions alone cannot tell where one game ends and the next begins: a game may pass through
//! another problem's start, and a fault looks like a new game. So the prose between the diagrams is
//! weighed too. A *heading* is more prose than stands between the moves of that text.

use std::collections::HashMap;
use std::iter::once;

use itertools::Itertools;

use super::transcript::{self, Ply, Transcript};
use crate::endgame::formats::notation::{self, Item, Setup};
use crate::endgame::rules::{BlackOptions, Placement, Surroundings};
use crate::endgame::{Move, Position, Size};
use crate::input::{Faults, Line, lines};

/// A heading is near its diagram.
const MOST_PROSE: usize = 50;

/// The names of the problems that start from each position.
pub(super) type Starts = HashMap<Position, Vec<String>>;

/// The games in `text`, in order. Those without a legal start are left out with a warning.
pub(super) fn read_games(text: &str, starts: &Starts, warnings: &mut Faults) -> Vec<Transcript> {
    let (mut found, mut snapshots, mut prose) = (Vec::new(), Vec::<Snapshot>::new(), Vec::new());
    for item in notation::items(text) {
        match item {
            Item::Game(game) => found.extend(transcript::from_pgn(&game, warnings)),
            Item::Diagram(diagram) if diagram.is_stray() => {}
            Item::Diagram(diagram) => {
                snapshots.push(Snapshot::new(diagram.read(warnings), &prose, starts));
                prose.clear();
            }
            Item::Prose(Line { text, .. }) | Item::Position(Line { text, .. }, _) => {
                if let Some(snapshot) = snapshots.last_mut() {
                    snapshot.next_line.get_or_insert(text);
                }
                prose.extend((!is_caption(text) && prose.len() < MOST_PROSE).then_some(text));
            }
        }
    }
    let games = if is_problem_file(text, &snapshots, starts) {
        snapshots.chunks(1).collect()
    } else {
        games(&snapshots)
    };
    found.extend(games.into_iter().filter_map(|snapshots| transcribe(snapshots, warnings)));
    found.sort_by_key(|game| game.line);
    found
}

/// Whether the diagrams are just the known problems, or others below their count. Two problems may
/// be a turn apart by chance, which makes no game of them.
fn is_problem_file(text: &str, snapshots: &[Snapshot], starts: &Starts) -> bool {
    let are_known = snapshots.len() == starts.len() && snapshots.iter().all(|it| it.is_problem);
    let is_counted =
        lines(text).next().is_some_and(|line| line.text.parse() == Ok(snapshots.len()));
    let mut pairs = snapshots.iter().tuple_windows();
    are_known || (is_counted && pairs.any(|(a, b)| a.link_to(b, true) == Link::Broken))
}

/// Whether `text` is like `3. Rh8#` or `Move 3`, and so stands inside a game.
fn is_caption(text: &str) -> bool {
    let is_number = |word: &str| word.trim_end_matches(['.', ':', ')']).parse::<u32>().is_ok();
    let Some((first, second)) = Line { number: 0, text }.words().next_tuple() else { return false };
    let is_counter = ["move", "step"].iter().any(|word| first.eq_ignore_ascii_case(word));
    (is_counter && is_number(second))
        || (is_number(first) && notation::is_piece_on_square(second.trim_end_matches(['+', '#'])))
}

/// The game that `snapshots` show: after each turn, after each side's move, or after White's.
fn transcribe(snapshots: &[Snapshot], warnings: &mut Faults) -> Option<Transcript> {
    let first = &snapshots[0];
    let start = transcript::start(&first.setup, warnings)?;
    let (mut board, mut plies) = (start.placement(), Vec::new());
    for Snapshot { setup, .. } in &snapshots[1..] {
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
        // A reply that was not drawn when it was made shows together with White's next move.
        if matches!(plies.last(), Some(Ply::White(_))) && next.black_king != board.black_king {
            plies.push(Ply::Black(next.black_king));
            board.black_king = next.black_king;
        }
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
    // A start alone is the problem, and no answer to it.
    let may_omit_mate = !plies.is_empty();
    if plies.is_empty() {
        plies.extend(snapshots.iter().find_map(Snapshot::written_mate).map(Ply::White));
    }
    let name = first.heading.and_then(notation::name);
    Some(Transcript { line: first.setup.line, name, start, plies, may_omit_mate })
}

/// One diagram, with what the text round it says.
struct Snapshot<'a> {
    setup: Setup,
    /// The line above it, if that could be a name.
    heading: Option<&'a str>,
    next_line: Option<&'a str>,
    board: Option<(Size, Placement)>,
    /// Set if a game can start here.
    position: Option<Position>,
    /// The lines of prose above it.
    prose: usize,
    is_problem: bool,
    /// Whether the prose names the problem that starts here.
    is_named: bool,
}

/// How a diagram follows from the one before by the rules of chess.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Link {
    Same,
    WhiteMove,
    /// Black's move, after White's or together with it.
    BlackMove,
    Broken,
}

/// How a text sets its games out.
struct Layout {
    /// The usual lines of prose between two moves.
    between_moves: usize,
    /// The usual lines between two games, if these are more.
    between_games: Option<usize>,
    shows_mates: bool,
}

/// The snapshots of each game.
fn games<'f, 'a>(snapshots: &'f [Snapshot<'a>]) -> Vec<&'f [Snapshot<'a>]> {
    let link = |last: &mut Link, (a, b): (&Snapshot, &Snapshot)| {
        let link = a.link_to(b, *last == Link::WhiteMove);
        *last = if link == Link::Same { *last } else { link };
        Some(link)
    };
    let links = snapshots.iter().tuple_windows().scan(Link::Broken, link).collect_vec();
    let layout = Layout::of(snapshots, &links);
    let mut links = links.into_iter();
    let mut has_moved = false;
    let same_game = |a: &Snapshot, b: &Snapshot| {
        let link = links.next().unwrap_or(Link::Broken);
        let parts = if has_moved {
            layout.parts(a, link, b)
        } else {
            link != Link::Same && (a.is_given_up() || layout.parts(a, link, b))
        };
        has_moved = !parts && (has_moved || link != Link::Same);
        !parts
    };
    snapshots.chunk_by(same_game).collect()
}

impl Layout {
    fn of(snapshots: &[Snapshot], links: &[Link]) -> Self {
        let linked = || links.iter().zip(snapshots.iter().skip(1));
        let is_move = |link| matches!(link, Link::WhiteMove | Link::BlackMove);
        let moves = linked().filter(|(link, _)| is_move(**link));
        let between_moves = commonest(moves.map(|(_, snapshot)| snapshot.prose)).unwrap_or(0);
        let breaks = linked().filter(|(link, _)| **link == Link::Broken);
        let headings =
            breaks.map(|(_, snapshot)| snapshot.prose).filter(|&prose| prose > between_moves);
        // A mate in 1 has to be shown, so only the longer ones tell.
        let shows_mates = linked().tuple_windows().any(|((before, _), (link, snapshot))| {
            is_move(*before)
                && is_move(*link)
                && snapshot.black_options() == Some(BlackOptions::Mated)
        });
        Self { between_moves, between_games: commonest(headings), shows_mates }
    }

    /// Whether `b` starts a new game after `a`.
    fn parts(&self, a: &Snapshot, link: Link, b: &Snapshot) -> bool {
        let has_heading = b.prose > self.between_moves;
        let could_end = || a.is_final() || (a.has_mate_in_one() && !self.shows_mates);
        if b.is_named || b.position.is_none() {
            return b.is_named || (link == Link::Broken && has_heading && !a.is_near(b));
        }
        match link {
            Link::WhiteMove if b.is_final() => false,
            _ if link != Link::Same && a.written_mate().is_some() => true,
            Link::Same => has_heading && !b.is_final() && could_end(),
            Link::WhiteMove | Link::BlackMove => self.between_games == Some(b.prose) && could_end(),
            Link::Broken => {
                let is_elsewhere = b.is_problem || !a.is_near(b);
                match (has_heading, self.between_games) {
                    (true, _) => is_elsewhere || a.is_final() || !self.shows_mates,
                    (false, Some(_)) => is_elsewhere && could_end(),
                    (false, None) => is_elsewhere || a.is_final(),
                }
            }
        }
    }
}

/// Among equals, the least.
fn commonest(values: impl Iterator<Item = usize>) -> Option<usize> {
    let counts = values.counts().into_iter();
    counts.max_by_key(|&(value, count)| (count, std::cmp::Reverse(value))).map(|(value, _)| value)
}

impl<'a> Snapshot<'a> {
    /// The longest line that is taken for a name.
    const LONGEST_HEADING: usize = 60;

    fn new(setup: Setup, prose: &[&'a str], starts: &Starts) -> Self {
        let position = setup.position().ok();
        let names = position.and_then(|position| starts.get(&position));
        let is_mentioned = |name: &String| prose.iter().any(|line| line.contains(name));
        let is_name = |line: &&str| line.len() <= Self::LONGEST_HEADING && !line.contains(':');
        Self {
            heading: prose.last().copied().filter(is_name),
            next_line: None,
            board: setup.placement().ok(),
            position,
            prose: prose.len(),
            is_problem: names.is_some(),
            is_named: names.is_some_and(|names| names.iter().any(is_mentioned)),
            setup,
        }
    }

    /// Whether the line below says, in the words of `solve`, that the search failed.
    fn is_given_up(&self) -> bool {
        self.next_line.is_some_and(|line| line.contains(": unsolved") || line.contains(": error"))
    }

    /// The mate in 1 that the line below gives, as `1. Rh8` or as `Rh8#`.
    fn written_mate(&self) -> Option<Move> {
        let (position, line) = self.position.zip(self.next_line)?;
        let words = once("").chain(line.split_whitespace()).tuple_windows();
        let written = words.filter(|&(before, word)| before == "1." || word.contains('#'));
        let mut moves = written.filter_map(|(_, word)| transcript::white_move(word, position));
        moves.find(|&white| position.moves().contains(&white) && mates(position, white))
    }

    /// Both boards, if they can be read and are of one size.
    fn boards(&self, next: &Self) -> Option<(Placement, Placement)> {
        let ((size, a), (next_size, b)) = self.board.zip(next.board)?;
        (size == next_size).then_some((a, b))
    }

    fn link_to(&self, next: &Self, black_to_move: bool) -> Link {
        let Some(((a, b), (size, _))) = self.boards(next).zip(self.board) else {
            return Link::Broken;
        };
        let before_reply = Placement { black_king: a.black_king, ..b };
        let white = a.move_to(b);
        let is_legal = |position: Position| position.moves().any(|legal| legal == white);
        let white_moves = a.after(white) == before_reply && self.position.is_some_and(is_legal);
        let after_reply = Position::new(size, a.white_king, a.rook, b.black_king).ok();
        let answers = black_to_move && !self.is_final() && a.after(white) == before_reply;
        match a.black_king.distance(b.black_king) {
            1 if answers && after_reply.is_some_and(is_legal) => Link::WhiteMove,
            0 if a == b => Link::Same,
            0 if white_moves => Link::WhiteMove,
            1 if white_moves || (black_to_move && a == before_reply) => Link::BlackMove,
            _ => Link::Broken,
        }
    }

    /// Whether `next` could be a faulty sequel. One that cannot be read could be anything.
    fn is_near(&self, next: &Self) -> bool {
        let Some((a, b)) = self.boards(next) else {
            return (self.board.is_none() || next.board.is_none()) && !self.is_final();
        };
        let kings_are_near =
            a.white_king.distance(b.white_king) <= 2 && a.black_king.distance(b.black_king) <= 2;
        a.white_king == b.white_king
            || a.rook == b.rook
            || (kings_are_near && !self.has_mate_in_one())
    }

    fn black_options(&self) -> Option<BlackOptions> {
        self.board.map(|(size, board)| Surroundings::of(board).options(size))
    }

    /// Mate, stalemate, or the rook gone.
    fn is_final(&self) -> bool {
        self.board.is_some_and(|(_, board)| board.rook == board.black_king)
            || matches!(self.black_options(), Some(BlackOptions::Mated | BlackOptions::Stalemated))
    }

    fn has_mate_in_one(&self) -> bool {
        self.position.is_some_and(|position| position.moves().any(|white| mates(position, white)))
    }
}

fn mates(position: Position, white: Move) -> bool {
    Surroundings::of(position.placement().after(white)).options(position.size())
        == BlackOptions::Mated
}
