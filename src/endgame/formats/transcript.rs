//! The games in a text as they are written down, before any rule is applied. In a sequence of
//! diagrams, the moves are the differences between them.
//!
//! The positions alone cannot tell where one game ends and the next begins: a game may pass through
//! another problem's start, and a fault looks like a new game. So the prose between the diagrams is
//! weighed too. A *heading* is more prose than stands between the moves of that text.

use std::collections::HashMap;
use std::iter::once;

use itertools::Itertools;

use super::notation::{Item, items};
use super::pgn::{Algebraic, PgnGame, is_foreign};
use super::position::{self, Setup, is_piece_on_square};
use crate::endgame::rules::{BlackOptions, Placement, Surroundings};
use crate::endgame::{Move, Position, Size, Square};
use crate::input::{Fault, Faults, Line, lines, quoted};

/// A heading is near its diagram.
const MOST_PROSE: usize = 50;

/// The names of the problems that start from each position.
pub(super) type Starts = HashMap<Position, Vec<String>>;

/// One game.
#[derive(Debug)]
pub(super) struct Transcript {
    pub line: usize,
    pub name: Option<String>,
    pub start: Position,
    /// White's and Black's in turn.
    pub plies: Vec<Ply>,
    /// Whether it may stop one move before the mate, as diagrams often do.
    pub may_omit_mate: bool,
}

/// A move by one side.
#[derive(Debug)]
pub(super) enum Ply {
    White(Move),
    Black(Square),
    /// Why what stands in its place is no move.
    Unreadable(String),
}

/// The games in `text`, in order. Those without a legal start are left out with a warning.
pub(super) fn read_games(text: &str, starts: &Starts, warnings: &mut Faults) -> Vec<Transcript> {
    let (mut found, mut drawings, mut prose) = (Vec::new(), Vec::<Drawing>::new(), Vec::new());
    for item in items(text) {
        match item {
            Item::Game(game) => found.extend(from_pgn(&game, warnings)),
            Item::Diagram(diagram) if diagram.is_stray() => {}
            Item::Diagram(diagram) => {
                drawings.push(Drawing::new(diagram.read(warnings), &prose, starts));
                prose.clear();
            }
            Item::Prose(Line { text, .. }) | Item::Position(Line { text, .. }, _) => {
                if let Some(drawing) = drawings.last_mut() {
                    drawing.next_line.get_or_insert(text);
                }
                if !is_caption(text) && prose.len() < MOST_PROSE {
                    prose.push(text);
                }
            }
        }
    }
    let games = if is_problem_file(text, &drawings, starts) {
        drawings.chunks(1).collect()
    } else {
        split_into_games(&drawings)
    };
    for game in games {
        found.extend(from_drawings(game, warnings));
    }
    found.sort_by_key(|game| game.line);
    found
}

/// The start of a game, or `None` and a warning.
fn start_of(setup: &Setup, warnings: &mut Faults) -> Option<Position> {
    let unchecked = "a game is not checked: its start";
    warnings.note(setup.position().map_err(|flaws| flaws[0].of(unchecked, setup.line)))
}

fn from_pgn(game: &PgnGame, warnings: &mut Faults) -> Option<Transcript> {
    let setup = game.start();
    let start = start_of(&setup, warnings)?;
    let (size, mut board) = (start.size(), start.placement());
    if let Some(word) = game.moves.iter().find(|word| is_foreign(word, size)) {
        let cause = "has a piece letter that is not English; write K for a king and R for the rook";
        let message = format!("a game is not checked: {} {cause}", quoted(word));
        warnings.push(Fault::at(game.line, message));
        return None;
    }
    let mut plies = Vec::new();
    for (index, word) in game.moves.iter().enumerate() {
        let ply = read_ply(word, size, board, index % 2 == 0)
            .unwrap_or_else(|cause| Ply::Unreadable(format!("{} {cause}", quoted(word))));
        match ply {
            Ply::White(white) => board = board.after(white),
            Ply::Black(to) => board.black_king = to,
            Ply::Unreadable(_) => {}
        }
        plies.push(ply);
    }
    Some(Transcript { line: game.line, name: setup.name, start, plies, may_omit_mate: false })
}

/// The move that `word` stands for, legal or not, or else what is wrong with it.
fn read_ply(
    word: &str,
    size: Size,
    board: Placement,
    is_whites: bool,
) -> Result<Ply, &'static str> {
    match Algebraic::read(word, size) {
        None if matches!(word, "{" | "(") => Err("is never closed"),
        None => Err("is no move of a king (K) or a rook (R) on this board"),
        Some(written) if is_whites => {
            let white = written.by_white(board);
            white.map(Ply::White).ok_or("starts from a square on which White has no such piece")
        }
        Some(written) if written.is_by_black(board) => Ok(Ply::Black(written.to)),
        Some(_) => Err("is no move of the black king, whose turn it is"),
    }
}

/// Whether the diagrams are just the known problems, or others below their count. Two problems may
/// be a turn apart by chance, which makes no game of them.
fn is_problem_file(text: &str, drawings: &[Drawing], starts: &Starts) -> bool {
    let are_known = drawings.len() == starts.len() && drawings.iter().all(|it| it.is_problem);
    let is_counted = lines(text).next().is_some_and(|line| line.text.parse() == Ok(drawings.len()));
    let mut pairs = drawings.iter().tuple_windows();
    are_known || (is_counted && pairs.any(|(a, b)| a.link_to(b, true) == Link::Broken))
}

/// Whether `text` is like `3. Rh8#` or `Move 3`, and so stands inside a game.
fn is_caption(text: &str) -> bool {
    let is_number = |word: &str| word.trim_end_matches(['.', ':', ')']).parse::<u32>().is_ok();
    let Some((first, second)) = Line { number: 0, text }.words().next_tuple() else { return false };
    let is_counter = ["move", "step"].iter().any(|word| first.eq_ignore_ascii_case(word));
    (is_counter && is_number(second))
        || (is_number(first) && is_piece_on_square(second.trim_end_matches(['+', '#'])))
}

/// The game that `drawings` show: after each turn, after each side's move, or after White's.
fn from_drawings(drawings: &[Drawing], warnings: &mut Faults) -> Option<Transcript> {
    let first = &drawings[0];
    let start = start_of(&first.setup, warnings)?;
    let (mut board, mut plies) = (start.placement(), Vec::new());
    for Drawing { setup, .. } in &drawings[1..] {
        let subject = format!("the diagram on line {}", setup.line);
        let next = match setup.placement() {
            Ok((size, next)) if size == start.size() => next,
            Ok(_) => {
                plies.push(Ply::Unreadable(format!("{subject} is not on {}", start.size())));
                break;
            }
            Err(flaws) => {
                plies.push(Ply::Unreadable(format!("{subject} {}", flaws[0].text)));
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
        if next.black_king != board.black_king {
            plies.push(Ply::Black(next.black_king));
        }
        board = next;
    }
    // A start alone is the problem, and no answer to it.
    let may_omit_mate = !plies.is_empty();
    if plies.is_empty() {
        plies.extend(drawings.iter().find_map(Drawing::written_mate).map(Ply::White));
    }
    let name = first.heading.and_then(position::name);
    Some(Transcript { line: first.setup.line, name, start, plies, may_omit_mate })
}

/// One diagram, with what the text round it says.
struct Drawing<'a> {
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

/// The drawings of each game.
fn split_into_games<'d, 'a>(drawings: &'d [Drawing<'a>]) -> Vec<&'d [Drawing<'a>]> {
    let links = links(drawings);
    let layout = Layout::of(drawings, &links);
    let (mut games, mut first, mut has_moved) = (Vec::new(), 0, false);
    for (at, &link) in links.iter().enumerate() {
        let (a, b) = (&drawings[at], &drawings[at + 1]);
        let parts = if has_moved {
            layout.parts(a, link, b)
        } else {
            link != Link::Same && (a.is_given_up() || layout.parts(a, link, b))
        };
        if parts {
            games.push(&drawings[first..=at]);
            (first, has_moved) = (at + 1, false);
        } else if link != Link::Same {
            has_moved = true;
        }
    }
    if !drawings.is_empty() {
        games.push(&drawings[first..]);
    }
    games
}

/// The link from each drawing to the next.
fn links(drawings: &[Drawing]) -> Vec<Link> {
    let (mut links, mut black_to_move) = (Vec::new(), false);
    for (a, b) in drawings.iter().tuple_windows() {
        let link = a.link_to(b, black_to_move);
        if link != Link::Same {
            black_to_move = link == Link::WhiteMove;
        }
        links.push(link);
    }
    links
}

impl Layout {
    fn of(drawings: &[Drawing], links: &[Link]) -> Self {
        let (mut above_moves, mut above_breaks) = (Vec::new(), Vec::new());
        let (mut shows_mates, mut follows_move) = (false, false);
        for (&link, drawing) in links.iter().zip(drawings.iter().skip(1)) {
            let is_move = matches!(link, Link::WhiteMove | Link::BlackMove);
            if is_move {
                above_moves.push(drawing.prose);
                // A mate in 1 has to be shown, so only the longer ones tell.
                shows_mates |= follows_move && drawing.black_options() == Some(BlackOptions::Mated);
            } else if link == Link::Broken {
                above_breaks.push(drawing.prose);
            }
            follows_move = is_move;
        }
        let between_moves = commonest(&above_moves).unwrap_or(0);
        above_breaks.retain(|&prose| prose > between_moves);
        Self { between_moves, between_games: commonest(&above_breaks), shows_mates }
    }

    /// Whether `b` starts a new game after `a`.
    fn parts(&self, a: &Drawing, link: Link, b: &Drawing) -> bool {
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
fn commonest(values: &[usize]) -> Option<usize> {
    let counts = values.iter().copied().counts().into_iter();
    counts.max_by_key(|&(value, count)| (count, std::cmp::Reverse(value))).map(|(value, _)| value)
}

impl<'a> Drawing<'a> {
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
        for (before, word) in once("").chain(line.split_whitespace()).tuple_windows() {
            if (before == "1." || word.contains('#'))
                && let Some(written) =
                    Algebraic::read(word.strip_prefix("1.").unwrap_or(word), position.size())
                && let Some(white) = written.by_white(position.placement())
                && position.moves().contains(&white)
                && mates(position, white)
            {
                return Some(white);
            }
        }
        None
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
