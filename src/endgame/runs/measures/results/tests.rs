use std::fmt::Write;

use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::harness::cells::guard;

const HEADER: &str = "problem,outcome,moves,generated";

fn read(text: &str) -> Result<Results, Vec<Fault>> {
    Ok(Results::read(text.as_bytes(), (None, None))?.into_values().next().unwrap_or_default())
}

#[track_caller]
fn refusal(text: &str) -> String {
    read(text).unwrap_err()[0].to_string()
}

#[test]
fn a_fault_names_its_line_and_value() {
    let text = format!("My results\n\n{HEADER}\r\nA,mate,2,9\r\n\r\n\n# a note, or two\nB,won,2,9");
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
    let row = (name, select(positions), prop::option::of(1..99_u32), 1..=2_000_000_u32).prop_map(
        |(name, position, moves, generated)| {
            let generated = Some(generated);
            let score = Score { moves, generated, charged: generated, ..Score::default() };
            (Identity { name: name.into(), position: Some(position) }, score)
        },
    );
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
