//! The settings behind a report, and the commands that make it again.

use maud::{Markup, html};

use crate::harness::Profile;
use crate::harness::compare::{Analysis, Arm};
use crate::harness::console::shell_word;
use crate::harness::run::text::flags;
use crate::input::printable;

pub(super) fn section(analysis: &Analysis, command: &str) -> Markup {
    let studies = analysis.studies.iter().map(|study| study.command.clone());
    let mut commands: Vec<_> = studies.collect();
    for comparison in &analysis.comparisons {
        let alone = comparison.arms.iter().filter(|arm| !arm.is_cell);
        commands.extend(alone.filter_map(|arm| making(comparison.puzzle, arm)));
    }
    commands.push(command.to_owned());
    html! {
        section {
            h2 { "Settings" }
            dl {
                @for arm in analysis.arms() {
                    dt { (printable(&arm.label)) }
                    dd {
                        @if arm.runs.is_empty() { "Read from a CSV file." } @else {
                            code { (flags(&arm.settings)) }
                        }
                    }
                }
            }
            @for study in &analysis.studies {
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

/// The command that makes an arm's run, from the copies of its inputs.
fn making(puzzle: &Profile, arm: &Arm) -> Option<String> {
    let run = arm.runs.first()?;
    let mut words = vec![puzzle.command.to_owned()];
    for (flag, file) in &run.inputs {
        words.extend(flag.map(str::to_owned));
        words.push(shell_word(file));
    }
    words.push(flags(&arm.settings));
    words.extend(run.source.iter().map(|from| format!("--from {}", shell_word(from))));
    words.push(format!("--seed {} --{} {}", run.seed, puzzle.rounds, arm.round?));
    words.push(format!("--run {}", shell_word(&run.folder)));
    Some(words.join(" "))
}
