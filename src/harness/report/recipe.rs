//! The settings behind a report, and the commands that make it again.

use maud::{Markup, html};

use crate::harness::compare::{Comparison, Entrant};
use crate::harness::run::Kind;
use crate::harness::run::text::{flags, shell_word};
use crate::input::printable;

pub(super) fn section(comparison: &Comparison, command: &str) -> Markup {
    let studies = comparison.studies.iter().map(|study| study.command.clone());
    let mut commands: Vec<_> = studies.collect();
    for contest in &comparison.contests {
        let alone = contest.entrants.iter().filter(|entrant| !entrant.is_cell);
        commands.extend(alone.filter_map(|entrant| making(contest.kind(), entrant)));
    }
    commands.push(command.to_owned());
    html! {
        section {
            h2 { "Settings" }
            dl {
                @for entrant in comparison.entrants() {
                    dt { (printable(&entrant.label)) }
                    dd {
                        @if entrant.runs.is_empty() { "Read from a CSV file." } @else {
                            code { (flags(&entrant.settings)) }
                        }
                    }
                }
            }
            @for study in &comparison.studies {
                details {
                    summary { "The experiment file of " (printable(&study.name)) }
                    (code(study.experiment.replace('\t', "    ").lines()))
                }
            }
            h2 { "To reproduce" }
            (code(commands.iter().map(String::as_str)))
        }
    }
}

fn code<'a>(lines: impl Iterator<Item = &'a str>) -> Markup {
    html! { pre { @for line in lines { (printable(line)) "\n" } } }
}

/// The command that makes an entrant's run, from the copies of its inputs.
fn making(kind: Kind, entrant: &Entrant) -> Option<String> {
    let run = entrant.runs.first()?;
    let mut words = vec![kind.command().to_owned()];
    for (flag, file) in &run.inputs {
        words.extend(flag.map(str::to_owned));
        words.push(shell_word(file));
    }
    words.push(flags(&entrant.settings));
    words.extend(run.source.iter().map(|from| format!("--from {}", shell_word(from.as_ref()))));
    words.push(format!("--seed {} --{} {}", run.seed, kind.rounds(), entrant.round?));
    words.push(format!("--run {}", shell_word(&run.folder)));
    Some(words.join(" "))
}
