//! The referee: it reads games that others have played, and replays them by the rules.

mod games;
mod ruling;
mod transcript;

use std::collections::hash_map::{Entry, HashMap};

use indexmap::IndexMap;
use itertools::Itertools;
use strum::VariantArray;

use self::games::Starts;
use self::ruling::judge;
pub use self::ruling::{Marking, Ruling, Verdict};
use self::transcript::Transcript;
use crate::endgame::{Defender, Error, Game, Origin, Position, Problem, Rules, Tablebase};
use crate::input::{Fault, Faults, without_colours};

/// Checks games, given as PGN or as any text with a sequence of diagrams, against problems.
///
/// ```
/// use rooklab::endgame::{Problem, Referee, Rules, Verdict};
///
/// let mut referee = Referee::new(Rules::default(), Problem::benchmark());
/// let marking = referee.check("[FEN \"5k2/7R/4K3/8/8/8/8/8 w\"] 1. Rc7 Kg8")?;
/// assert_eq!(marking.rulings[2].verdict, Verdict::WrongReply);
/// assert_eq!(marking.rulings[2].detail, "move 1: Black goes to g8; the rules send it to e8");
/// # Ok::<(), rooklab::endgame::Error>(())
/// ```
#[derive(Debug)]
pub struct Referee {
    rules: Rules,
    problems: Vec<Problem>,
    starts: Starts,
    takes_other_starts: bool,
    games: HashMap<Rules, Game>,
}

impl Referee {
    /// A referee with the defender and origin of `rules`. Each game brings its own board.
    #[must_use]
    pub fn new(rules: Rules, problems: Vec<Problem>) -> Self {
        let starts = problems.iter().map(|p| (p.position, p.name.clone())).into_group_map();
        Self { rules, problems, starts, takes_other_starts: false, games: HashMap::new() }
    }

    /// Also checks the games that start from none of the problems, instead of warning of them.
    #[must_use]
    pub fn with_other_starts(self) -> Self {
        Self { takes_other_starts: true, ..self }
    }

    /// Rules on each problem by the games in `text`.
    ///
    /// # Errors
    /// If the rules ask for the perfect defender, and a game is on a board above 16×16.
    pub fn check(&mut self, text: &str) -> Result<Marking, Error> {
        let mut warnings = Faults::default();
        let mut played = IndexMap::<_, Vec<_>>::new();
        for transcript in games::read_games(&without_colours(text), &self.starts, &mut warnings) {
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
        let headings = others.map(|(&start, games)| (start, games[0].name.as_ref())).collect_vec();
        let uses = headings.iter().map(|&(_, heading)| heading).counts();
        let problem = |&(start, heading): &(Position, Option<&String>)| {
            let name = heading.filter(|_| uses[&heading] == 1).cloned();
            Problem::new(name.unwrap_or_else(|| start.to_string()), start)
        };
        headings.iter().map(problem).collect()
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
        let mut fits = |rules: &Rules| {
            games.iter().all(|played| {
                let game = self.game(Rules { size: played.start.size(), ..*rules });
                game.is_ok_and(|game| judge(game, played).verdict != Verdict::WrongReply)
            })
        };
        let origins = Origin::VARIANTS.iter().map(|&origin| own.with_origin(origin));
        let by_origin = origins.filter(&mut fits).collect_vec();
        if !by_origin.is_empty() {
            return by_origin;
        }
        Defender::VARIANTS.iter().map(|&other| own.with_defender(other)).filter(fits).collect()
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
