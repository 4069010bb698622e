//! The rows of `results.csv`, of `solve --csv` and of `check --csv`, read back.

use std::collections::{BTreeMap, BTreeSet};
use std::io::BufRead;
use std::rc::Rc;

use strum::VariantNames;

use super::lines::Referee;
use crate::endgame::formats::problems::Problem;
use crate::endgame::rules::{Defender, Origin, Position, Size};
use crate::endgame::runs::Set;
use crate::endgame::runs::problems::size_in;
use crate::endgame::search::Outcome;
use crate::harness::Error;
use crate::harness::compare::Focus;
use crate::harness::files::Text;
use crate::harness::sheet::{self, Layout, Row, unguard};
use crate::input::Fault;

const LAYOUT: Layout = Layout {
    required: &["problem", "outcome", "moves", "generated"],
    optional: &[
        "epoch",
        "set",
        "optimal_moves",
        "position",
        "size",
        "defender",
        "origin",
        "budget",
        "seed",
        "time_us",
        "line",
    ],
    remedy: "name a run, a study's folder, or a CSV from `rooklab solve --csv` or `check --csv`",
};
const MARKS: Layout = Layout {
    required: &["file", "problem", "verdict", "moves"],
    optional: &["optimal_moves"],
    remedy: "name a CSV from `rooklab check --csv`",
};

/// How one search ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Score {
    /// The length of its mate, if it found one.
    pub moves: Option<u32>,
    pub optimal_moves: Option<u32>,
    /// The shortest mate if that is known, or else the shortest that any run has found.
    pub best_moves: u32,
    /// An answer key has no count.
    pub generated: Option<u32>,
    pub budget: Option<u32>,
    /// Whether an outside solver broke down.
    pub is_error: bool,
    pub is_timeout: bool,
    /// Whether its line is not the mate that it claims.
    pub is_refuted: bool,
    /// What it generated, or for a failure a budget, if that is known.
    pub charged: Option<u32>,
}

/// What tells a problem from the others.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Identity {
    pub name: Box<str>,
    pub position: Option<Position>,
}

/// The epoch and the set of a row, as far as its file records them.
pub(super) type Part = (Option<u32>, Option<Set>);

type BySeed = BTreeMap<Option<u64>, Results>;

/// The rows of one part and seed.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Results {
    pub(super) part: Part,
    /// Runs with the same problems share them.
    pub(super) problems: Rc<Vec<Identity>>,
    pub scores: Vec<Score>,
    pub defender: Option<Defender>,
    pub origin: Option<Origin>,
    pub sizes: BTreeSet<Size>,
    /// The time of all its searches, if the file gives any.
    pub time_us: Option<u64>,
    /// Whether `check` has replayed its games.
    pub is_checked: bool,
}

/// The parts that a file has rows of.
pub(super) fn parts(source: impl BufRead) -> Result<BTreeSet<Part>, Vec<Fault>> {
    let mut parts = BTreeSet::<Part>::new();
    sheet::read(source, &LAYOUT, |row| {
        let (epoch, set) = part(row)?;
        let (other_epoch, other_set) = parts.first().copied().unwrap_or((epoch, set));
        if epoch.is_some() != other_epoch.is_some() || set.is_some() != other_set.is_some() {
            return Err(
                row.fault("some rows have an epoch and a set and some not; fill them in".into())
            );
        }
        parts.insert((epoch, set));
        Ok(())
    })?;
    Ok(parts)
}

/// The part of a CSV that counts. Where it has just one epoch or set, that counts whatever the focus.
fn choose(parts: &BTreeSet<Part>, focus: Focus) -> Result<Part, String> {
    let sets: BTreeSet<_> = parts.iter().map(|&(_, set)| set).collect();
    let epochs: BTreeSet<_> = parts.iter().map(|&(epoch, _)| epoch).collect();
    let set = focus.set.filter(|_| sets.len() > 1).or(sets.last().copied().flatten());
    let epoch = focus.round.filter(|_| epochs.len() > 1);
    let fits = |part: &&Part| part.1 == set && (epoch.is_none() || part.0 == epoch);
    parts.iter().rfind(fits).copied().ok_or_else(|| match epoch {
        Some(epoch) => format!("it has no rows for epoch {epoch}"),
        None => "it has a header but no rows".to_owned(),
    })
}

impl Score {
    /// What it is charged, or failing that what it generated.
    pub(crate) fn effort(self) -> Option<u32> {
        self.charged.or(self.generated)
    }
}

impl Results {
    /// The rows of a CSV that count, by their seed. If it has both sets and none was asked for, they
    /// are its test rows, and its training rows follow.
    pub(super) fn of_csv(text: &Text, focus: Focus) -> Result<[BySeed; 2], Error> {
        let located = |faults| Error::Faults { file: text.name.clone(), faults };
        let read = |part| {
            Self::read(text.content.as_bytes(), part, Some(Referee::default())).map_err(located)
        };
        let parts = parts(text.content.as_bytes()).map_err(located)?;
        let part =
            choose(&parts, focus).map_err(|cause| Error::unfit(text.name.as_ref(), cause))?;
        let training = (part.0, Some(Set::Train));
        let has_both = focus.set.is_none() && part != training && parts.contains(&training);
        Ok([read(part)?, if has_both { read(training)? } else { BySeed::new() }])
    }

    /// Those of one marked `file` in a CSV of `check`.
    pub(super) fn of_marks(text: &Text, file: &str) -> Result<Self, Error> {
        let (mut problems, mut scores) = (Vec::new(), Vec::new());
        let read = sheet::read(text.content.as_bytes(), &MARKS, |row| {
            if unguard(row.text("file")) == file {
                scores.push(mark(row)?);
                problems
                    .push(Identity { name: unguard(row.text("problem")).into(), position: None });
            }
            Ok(())
        });
        read.map_err(|faults| Error::Faults { file: text.name.clone(), faults })?;
        Ok(Self { problems: problems.into(), scores, is_checked: true, ..Self::default() })
    }

    /// The rows of a part, by their seed if the file has a column for that. Only a log that is as
    /// rooklab wrote it needs no `referee`.
    pub(super) fn read(
        source: impl BufRead,
        wanted: Part,
        mut referee: Option<Referee>,
    ) -> Result<BySeed, Vec<Fault>> {
        let mut seeds = BTreeMap::<_, Self>::new();
        sheet::read(source, &LAYOUT, |row| {
            if part(row)? != wanted {
                return Ok(());
            }
            let seed = row.number("seed")?;
            let first = seeds.keys().next().copied().unwrap_or(seed);
            if first.is_some() != seed.is_some() {
                return Err(row.fault("some rows have a seed and some not; fill them in".into()));
            }
            seeds
                .entry(seed)
                .or_insert_with(|| Self { part: wanted, ..Self::default() })
                .add(row, referee.as_mut())
        })?;
        Ok(seeds)
    }

    pub(super) fn has_positions(&self) -> bool {
        self.problems.iter().all(|problem| problem.position.is_some())
    }

    /// Whether the two are known to have played by other rules.
    pub(super) fn clashes_with(&self, other: &Self) -> bool {
        let have_sizes = !self.sizes.is_empty() && !other.sizes.is_empty();
        self.defender.zip(other.defender).is_some_and(|(a, b)| a != b)
            || self.origin.zip(other.origin).is_some_and(|(a, b)| a != b)
            || (have_sizes && self.sizes.is_disjoint(&other.sizes))
    }

    /// Its rules in words.
    pub(super) fn rules(&self) -> String {
        let sizes = self.sizes.iter().map(ToString::to_string);
        let defender = self.defender.map(|defender| format!("{defender} defender"));
        let origin = self.origin.map(|origin| format!("origin {origin}"));
        let known: Vec<_> = sizes.chain(defender).chain(origin).collect();
        if known.is_empty() { "rules not recorded".to_owned() } else { known.join(", ") }
    }

    fn add(&mut self, row: &Row, referee: Option<&mut Referee>) -> Result<(), Fault> {
        if self.scores.len() == Problem::MOST {
            let most = Problem::MOST;
            return Err(row.fault(format!("more than {most} problems in one epoch; split them")));
        }
        agree(row, "defender", &mut self.defender)?;
        agree(row, "origin", &mut self.origin)?;
        let size = size_in(row)?;
        let budget = row.number("budget")?;
        let position = position(row, size.unwrap_or(Size::STANDARD))?;
        let mut score = score(row, budget)?;
        if let Some((referee, claim)) = referee.zip(position.zip(score.moves)) {
            score.is_refuted = referee.refutes(row, claim, (self.defender, self.origin))?;
        }
        self.scores.push(score);
        Rc::make_mut(&mut self.problems)
            .push(Identity { name: unguard(row.text("problem")).into(), position });
        self.sizes.extend(size);
        // The time decides nothing, so one that a spreadsheet has mangled is no reason to refuse.
        if let Ok(Some(time)) = row.number::<u32>("time_us") {
            *self.time_us.get_or_insert(0) += u64::from(time);
        }
        Ok(())
    }
}

fn part(row: &Row) -> Result<Part, Fault> {
    Ok((row.number("epoch")?, row.word("set", Set::VARIANTS)?))
}

/// Notes a rule, which all rows must agree on.
fn agree<T>(row: &Row, column: &str, known: &mut Option<T>) -> Result<(), Fault>
where
    T: Copy + PartialEq + std::str::FromStr + std::fmt::Display + VariantNames,
{
    let Some(rule) = row.word(column, T::VARIANTS)? else { return Ok(()) };
    match *known.get_or_insert(rule) {
        above if above == rule => Ok(()),
        above => Err(row.bad(column, &format!("rows above have {above}, so split the file"))),
    }
}

/// What the row claims. Whether that can be true is checked once the shortest mate is known.
fn score(row: &Row, budget: Option<u32>) -> Result<Score, Fault> {
    let ending = row.word("outcome", Outcome::VARIANTS)?;
    let ending = ending.ok_or_else(|| row.bad("outcome", "expected mate, or why there is none"))?;
    let generated = row.number("generated")?;
    let optimal_moves = row.number("optimal_moves")?.filter(|&moves| moves > 0);
    let moves = row.number("moves")?.filter(|&moves| moves > 0);
    let charged = match (ending, moves) {
        (Outcome::Mate, None) => return Err(row.bad("moves", "this mate needs at least 1")),
        (Outcome::Mate, Some(_)) => generated,
        (_, Some(_)) => return Err(row.bad("moves", "a search that found no mate has none")),
        (Outcome::Budget, None) => budget.or(generated),
        (Outcome::Exhausted | Outcome::Error | Outcome::Timeout, None) => budget,
    };
    let (is_error, is_timeout) = (ending == Outcome::Error, ending == Outcome::Timeout);
    Ok(Score {
        moves,
        optimal_moves,
        generated,
        budget,
        is_error,
        is_timeout,
        is_refuted: false,
        charged,
        best_moves: 0,
    })
}

/// What the referee has ruled. Only a mate has moves.
fn mark(row: &Row) -> Result<Score, Fault> {
    let moves = row.number("moves")?.filter(|&moves| moves > 0);
    if moves.is_some() != row.text("verdict").eq_ignore_ascii_case("mate") {
        return Err(row.bad("verdict", "give a mate its number of moves, and other verdicts none"));
    }
    let optimal_moves = row.number("optimal_moves")?.filter(|&moves| moves > 0);
    Ok(Score { moves, optimal_moves, ..Score::default() })
}

fn position(row: &Row, size: Size) -> Result<Option<Position>, Fault> {
    let read = |text| Position::parse(text, size).map_err(|cause| row.bad("position", &cause));
    row.value("position").map(read).transpose()
}

#[cfg(test)]
mod tests {
    use std::fmt::Write;

    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;
    use crate::harness::sheet::guard;

    const HEADER: &str = "problem,outcome,moves,generated";

    fn read(text: &str) -> Result<Results, Vec<Fault>> {
        Ok(Results::read(text.as_bytes(), (None, None), None)?
            .into_values()
            .next()
            .unwrap_or_default())
    }

    #[track_caller]
    fn refusal(text: &str) -> String {
        read(text).unwrap_err()[0].to_string()
    }

    #[test]
    fn a_fault_names_its_line_and_value() {
        let text =
            format!("My results\n\n{HEADER}\r\nA,mate,2,9\r\n\r\n\n# a note, or two\nB,won,2,9");
        assert!(refusal(&text).starts_with("line 8: outcome is 'won'; expected mate or budget or"));
    }

    #[test]
    fn rows_that_contradict_themselves_or_each_other_are_refused() {
        for (columns, rows, cause) in [
            ("", "A,mate,,9", "this mate needs at least 1"),
            ("", "A,budget,3,9", "found no mate has none"),
            (",seed", "A,mate,1,5,0\nA,mate,1,5,", "some rows have a seed"),
            ("", "A,mate,1", "cut short"),
            ("", "A,mate,1,1,500", "put quotes round"),
            (",position", "A,mate,2,9,Ka1 Rc3 kb2", "the kings touch"),
            (",position", "A,mate,2,9,Ka1 Rc3 kb12", "expected squares of 8×8"),
            (",defender", "A,mate,2,9,perfect\nB,mate,2,9,scripted", "rows above have perfect"),
            (",Moves", "A,mate,2,9,2", "two columns are called moves"),
        ] {
            let refusal = refusal(&format!("{HEADER}{columns}\n{rows}\n"));
            assert!(refusal.contains(cause), "{refusal}");
        }
    }

    #[test]
    fn a_failure_is_charged_its_budget_where_that_is_known() {
        let charged = |text: &str| read(text).unwrap().scores[0].charged;
        assert_eq!(charged(&format!("{HEADER},budget\nA,exhausted,NA,9,50")), Some(50));
        assert_eq!(charged(&format!("{HEADER}\nA,budget,,50")), Some(50));
        assert_eq!(charged(&format!("{HEADER}\nA,exhausted,,9")), None);
    }

    fn rows() -> impl Strategy<Value = Vec<(Identity, Score)>> {
        let positions: Vec<_> = Position::all(Size::STANDARD).step_by(997).collect();
        let name = "[-=+@'#\"a-zé]([ ,;|'\"a-z0-9]{0,6}[a-z0-9])?";
        let row = (name, select(positions), prop::option::of(1..99_u32), 1..=2_000_000_u32)
            .prop_map(|(name, position, moves, generated)| {
                let generated = Some(generated);
                let score = Score { moves, generated, charged: generated, ..Score::default() };
                (Identity { name: name.into(), position: Some(position) }, score)
            });
        prop::collection::vec(row, 1..8)
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn a_trip_through_a_spreadsheet_changes_nothing(
            rows in rows(),
            order in Just([0, 1, 2, 3, 4, 5]).prop_shuffle(),
            (delimiter, decimals) in select(&[(b',', ".0"), (b';', ",00"), (b'\t', "")]),
            title in select(&["", "sep=;\n", "Results, week 3\n\n"]),
        ) {
            let mut writer = csv::WriterBuilder::new()
                .delimiter(delimiter)
                .terminator(csv::Terminator::CRLF)
                .from_writer(title.as_bytes().to_vec());
            let mut write = |cells: [&str; 6]| writer.write_record(order.map(|at| cells[at])).unwrap();
            write(["Problem", "OUTCOME", " moves ", "generated", "position", "remark"]);
            for (Identity { name, position }, score) in &rows {
                let outcome = if score.moves.is_some() { "Mate" } else { "budget" };
                let moves = score.moves.map_or_else(String::new, |moves| format!("{moves}{decimals}"));
                let generated = format!("{}{decimals}", score.generated.unwrap());
                write([&guard(name), outcome, &moves, &generated, &position.unwrap().to_string(), "#"]);
                write([""; 6]);
            }
            let results = read(str::from_utf8(&writer.into_inner().unwrap()).unwrap()).unwrap();
            prop_assert_eq!((results.problems.to_vec(), results.scores), rows.into_iter().unzip());
        }

        #[test]
        fn any_cells_give_sound_scores_or_a_fault_with_its_line(
            rows in prop::collection::vec(
                ("mate|budget|\\PC{0,4}", "[0-9.,' e-]{0,6}", "[0-9]{1,11}", "([KRké][a-z~][0-9]{1,3} ){3}"),
                1..4,
            ),
        ) {
            let mut text = "problem;outcome;moves;generated;position\n".to_owned();
            for (outcome, moves, generated, position) in &rows {
                writeln!(text, "A;{outcome};{moves};{generated};{position}").unwrap();
            }
            match read(&text) {
                Ok(results) => prop_assert!(results.scores.iter().all(|score| score.moves != Some(0))),
                Err(faults) => prop_assert!(faults.iter().all(|fault| fault.line > Some(1))),
            }
        }
    }
}
