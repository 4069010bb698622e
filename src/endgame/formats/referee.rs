//! The referee: it replays the games that others have played, each up to its first fault, and says
//! what it has found.

use std::collections::hash_map::{Entry, HashMap};

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Serialize;
use strum::VariantArray;

use super::problems::Problem;
use super::transcript::{Ply, Starts, Transcript, read_games};
use crate::endgame::{
    Defender, Error, Game, Move, Origin, Piece, Position, Rules, Square, Step, Tablebase,
};
use crate::input::{Fault, Faults, without_colours};

/// How a game stands up to the rules.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, strum::Display, Serialize)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Verdict {
    /// Every move is right, and Black is mated.
    Mate,
    /// Every move is right, but the game stops before the mate.
    Unfinished,
    /// A move of either side breaks the rules of chess, or cannot be read.
    IllegalMove,
    /// Black makes a legal move that is not its defender's choice.
    WrongReply,
    /// White leaves Black without a move, and not in check.
    Stalemate,
    /// White lets Black take the rook.
    RookLost,
    /// No game starts from the problem.
    Missing,
}

/// The referee's word on one problem.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Ruling {
    /// The problem, or the start of a game from another.
    pub problem: Problem,
    /// A mate, or the kind of the first fault.
    pub verdict: Verdict,
    /// The white moves of the mate.
    pub moves: Option<u32>,
    /// Those of the shortest mate, on boards that have a tablebase.
    pub optimal_moves: Option<u32>,
    /// The white move, from 1, at which or at whose reply the game goes wrong or breaks off.
    pub fault_at: Option<u32>,
    /// The fault in words, or how far the mate is from the shortest.
    pub detail: String,
    /// The line of the text on which the game starts.
    pub line: Option<usize>,
    /// After a wrong reply, the other rules under which all replies of this game are right.
    pub fits: Vec<Rules>,
}

/// The referee's word on one text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Marking {
    /// One for each problem in order, and then one for each other start.
    pub rulings: Vec<Ruling>,
    /// The number of games that start from these.
    pub games: usize,
    /// After a wrong reply, the other rules under which the replies of all games are right.
    pub fits: Vec<Rules>,
    /// The games that were not checked, and why.
    pub warnings: Vec<Fault>,
}

impl Ruling {
    fn missing(problem: Problem, optimal_moves: Option<u32>) -> Self {
        Self {
            detail: format!("no game starts from {}", problem.position),
            problem,
            verdict: Verdict::Missing,
            moves: None,
            optimal_moves,
            fault_at: None,
            line: None,
            fits: Vec::new(),
        }
    }
}

/// Checks games, given as PGN or as any text with a sequence of diagrams, against problems.
#[derive(Debug)]
pub(crate) struct Referee {
    rules: Rules,
    problems: Vec<Problem>,
    starts: Starts,
    takes_other_starts: bool,
    games: HashMap<Rules, Game>,
}

impl Referee {
    /// A referee with the defender and origin of `rules`. Each game brings its own board.
    pub(crate) fn new(rules: Rules, problems: Vec<Problem>) -> Self {
        let starts = problems.iter().map(|p| (p.position, p.name.clone())).into_group_map();
        Self { rules, problems, starts, takes_other_starts: false, games: HashMap::new() }
    }

    /// Also checks the games that start from none of the problems, instead of warning of them.
    pub(crate) fn with_other_starts(self) -> Self {
        Self { takes_other_starts: true, ..self }
    }

    /// Rules on each problem by the games in `text`.
    ///
    /// # Errors
    /// If the rules ask for the perfect defender, and a game is on a board above 16×16.
    pub(crate) fn check(&mut self, text: &str) -> Result<Marking, Error> {
        let mut warnings = Faults::default();
        let mut played = IndexMap::<_, Vec<_>>::new();
        for transcript in read_games(&without_colours(text), &self.starts, &mut warnings) {
            let Transcript { start, line, .. } = transcript;
            if self.takes_other_starts || self.starts.contains_key(&start) {
                played.entry(start).or_default().push(transcript);
            } else {
                let message = format!("a game from {start:?} is not checked: no problem starts so");
                warnings.push(Fault::at(line, message));
            }
        }
        let problems = self.problems.iter().cloned().chain(self.other_starts(&played));
        let mut rulings = Vec::new();
        for problem in problems.collect_vec() {
            let games = played.get(&problem.position).map_or(&[][..], Vec::as_slice);
            rulings.push(self.rule(problem, games)?);
        }
        let mut fits = Vec::new();
        if rulings.iter().any(|ruling| ruling.verdict == Verdict::WrongReply) {
            fits = self.fitting(&played.values().filter_map(|games| counted(games)).collect_vec());
        }
        let games = played.values().map(Vec::len).sum();
        Ok(Marking { rulings, games, fits, warnings: warnings.into_vec() })
    }

    /// A problem for each start that is not known. Its heading names it, unless that is shared.
    fn other_starts(&self, played: &IndexMap<Position, Vec<Transcript>>) -> Vec<Problem> {
        let others = played.iter().filter(|(start, _)| !self.starts.contains_key(start));
        let uses = others.clone().map(|(_, games)| &games[0].name).counts();
        let mut problems = Vec::new();
        for (&start, games) in others {
            let name = match &games[0].name {
                heading @ Some(name) if uses[heading] == 1 => name.clone(),
                _ => start.to_string(),
            };
            problems.push(Problem::new(name, start));
        }
        problems
    }

    fn rule(&mut self, problem: Problem, games: &[Transcript]) -> Result<Ruling, Error> {
        let rules = Rules { size: problem.position.size(), ..self.rules };
        let optimal = Tablebase::shared(rules).and_then(|exact| exact.mate_in(problem.position));
        let Some(game) = counted(games) else { return Ok(Ruling::missing(problem, optimal)) };
        let mut ruling = judge(self.game(rules)?, game).ruling(problem, optimal, game.line);
        if ruling.verdict == Verdict::WrongReply {
            ruling.fits = self.fitting(&[game]);
        }
        if let count @ 2.. = games.iter().filter(|game| !game.plies.is_empty()).count() {
            ruling.detail = format!("{} (the last of {count} games)", ruling.detail);
        }
        Ok(ruling)
    }

    /// The other origins under which all replies in `games` are right, or else the other defender.
    fn fitting(&mut self, games: &[&Transcript]) -> Vec<Rules> {
        let own = self.rules;
        let mut fitting =
            Origin::VARIANTS.iter().map(|&other| own.with_origin(other)).collect_vec();
        fitting.retain(|&rules| self.fits(rules, games));
        if fitting.is_empty() {
            fitting.extend(Defender::VARIANTS.iter().map(|&other| own.with_defender(other)));
            fitting.retain(|&rules| self.fits(rules, games));
        }
        fitting
    }

    fn fits(&mut self, rules: Rules, games: &[&Transcript]) -> bool {
        games.iter().all(|played| {
            let game = self.game(Rules { size: played.start.size(), ..rules });
            game.is_ok_and(|game| judge(game, played).verdict != Verdict::WrongReply)
        })
    }

    fn game(&mut self, rules: Rules) -> Result<&Game, Error> {
        Ok(match self.games.entry(rules) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => slot.insert(Game::new(rules)?),
        })
    }
}

/// Of several games from one start the last counts. A start that is only echoed is no game.
fn counted(games: &[Transcript]) -> Option<&Transcript> {
    games.iter().max_by_key(|game| !game.plies.is_empty())
}

/// Where the replay of a game has ended, and why.
struct Judgement {
    verdict: Verdict,
    /// The number of the white move.
    at: u32,
    /// The fault, or what is to be added about a mate.
    words: String,
}

impl Judgement {
    fn ruling(self, problem: Problem, shortest: Option<u32>, line: usize) -> Ruling {
        let Self { verdict, at, words } = self;
        let ruling = Ruling { verdict, line: Some(line), ..Ruling::missing(problem, shortest) };
        if verdict != Verdict::Mate {
            return Ruling { fault_at: Some(at), detail: format!("move {at}: {words}"), ..ruling };
        }
        let detail = match shortest.map(|shortest| at.saturating_sub(shortest)) {
            Some(0) => format!("the shortest{words}"),
            Some(excess) => format!("{excess} more than the shortest{words}"),
            None => format!("the shortest is not known on this board{words}"),
        };
        Ruling { moves: Some(at), detail, ..ruling }
    }
}

/// The most likely reason why a piece goes further than it can.
const HINT: &str = "is a move left out?";

fn judge(game: &Game, transcript: &Transcript) -> Judgement {
    let (mut position, mut at) = (transcript.start, 1);
    for turn in transcript.plies.chunks(2) {
        let (verdict, words) = match play(game, position, turn) {
            Ok(Some(next)) => {
                (position, at) = (next, at + 1);
                continue;
            }
            Ok(None) if transcript.plies.len() < 2 * at as usize => (Verdict::Mate, String::new()),
            Ok(None) => (Verdict::IllegalMove, "Black is mated, but the game goes on".into()),
            Err(fault) => fault,
        };
        return Judgement { verdict, at, words };
    }
    let mating = game.successors(position).find(|&(_, step)| step == Step::Mate);
    let (verdict, words) = match mating.map(|(white, _)| white.name(position.size())) {
        Some(last) if transcript.may_omit_mate => {
            (Verdict::Mate, format!("; the final {last}# is not drawn"))
        }
        _ => (Verdict::Unfinished, format!("the game stops at {position}, and Black is not mated")),
    };
    Judgement { verdict, at, words }
}

/// The position after White's move and Black's reply, or `None` if the move mates.
fn play(
    game: &Game,
    before: Position,
    turn: &[Ply],
) -> Result<Option<Position>, (Verdict, String)> {
    let white = match &turn[0] {
        Ply::White(white) => *white,
        Ply::Black(_) => {
            return Err((Verdict::IllegalMove, format!("White does not move; {HINT}")));
        }
        Ply::Unreadable(cause) => return Err((Verdict::IllegalMove, cause.clone())),
    };
    let played = white.name(before.size());
    let next = match game.play(before, white) {
        None => return Err((Verdict::IllegalMove, why_illegal(before, white))),
        Some(Step::Mate) => return Ok(None),
        Some(Step::Stalemate) => {
            let cause = format!("after {played} Black cannot move but is not in check: stalemate");
            return Err((Verdict::Stalemate, cause));
        }
        Some(Step::RookLost) => {
            return Err((Verdict::RookLost, format!("after {played} Black takes the rook")));
        }
        Some(Step::Continues(next)) => next,
    };
    let name = |square: Square| square.name(before.size());
    let (from, right) = (before.black_king(), name(next.black_king()));
    let (verdict, fault) = match turn.get(1) {
        Some(&Ply::Black(to)) if to == next.black_king() => return Ok(Some(next)),
        Some(&Ply::Black(to)) if before.safe_squares_after(white).any(|safe| safe == to) => {
            (Verdict::WrongReply, format!("Black goes to {}", name(to)))
        }
        Some(&Ply::Black(to)) if from.distance(to) > 1 => {
            let cause = format!("the black king goes from {} to {}; {HINT}", name(from), name(to));
            return Err((Verdict::IllegalMove, cause));
        }
        Some(&Ply::Black(to)) if to != from => {
            (Verdict::IllegalMove, format!("Black goes to {}, into check", name(to)))
        }
        Some(Ply::Black(_) | Ply::White(_)) => (Verdict::IllegalMove, "Black does not move".into()),
        Some(Ply::Unreadable(cause)) => return Err((Verdict::IllegalMove, cause.clone())),
        None => (Verdict::Unfinished, format!("the game stops, but {played} does not mate Black")),
    };
    Err((verdict, format!("{fault}; the rules send it to {right}")))
}

fn why_illegal(position: Position, Move { piece, to }: Move) -> String {
    let from = position.square_of(piece);
    let name = |square: Square| square.name(position.size());
    let (subject, other) = match piece {
        Piece::King => ("the white king", position.rook()),
        Piece::Rook => ("the rook", position.white_king()),
    };
    let cause = match piece {
        _ if to == from => return format!("{subject} stays on {}, which is no move", name(to)),
        _ if to == other || to == position.black_king() => "onto another piece".to_owned(),
        Piece::King if from.distance(to) > 1 => format!("more than one step; {HINT}"),
        Piece::King => "next to the black king".to_owned(),
        Piece::Rook if from.x() != to.x() && from.y() != to.y() => {
            format!("along no row or column; {HINT}")
        }
        // Black is not in check, so the white king is always the first in the rook's way.
        Piece::Rook => format!("over the white king on {}", name(other)),
    };
    format!("{subject} goes from {} to {}, {cause}", name(from), name(to))
}
