//! The page: findings, tables, pictures, games, and last the way to reproduce it.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Chapter, Gallery, MOST_PLOTTED, Picture, recipe, summary};
use crate::endgame::views::html::replay;
use crate::harness::compare::Comparison;
use crate::harness::compare::text::{findings, tables, wording};
use crate::harness::numbers::counted;
use crate::harness::report::html::head;
use crate::input::printable;

pub(super) fn page(comparison: &Comparison, chapters: &[Chapter], command: &str) -> Markup {
    let title = title(comparison);
    let notes = findings::notes(comparison);
    html! {
        (DOCTYPE)
        html lang="en" {
            (head(&format!("{} · rooklab", printable(&title)), include_str!("page.css")))
            body {
                @if chapters.iter().any(|chapter| chapter.games.is_some()) { (replay::assets()) }
                header {
                    p.brand { "rooklab report" }
                    h1 { (printable(&title)) }
                    ul.findings { (items(&findings::findings(comparison))) }
                }
                main {
                    @for chapter in chapters { (summary::section(chapter.contest)) }
                    @if !notes.is_empty() { ul.notes { (items(&notes)) } }
                    @for each in chapters { (chapter(each, chapters.len() > 1)) }
                    (recipe::section(comparison, command))
                }
                footer { "Made by rooklab " (env!("CARGO_PKG_VERSION")) }
            }
        }
    }
}

fn title(comparison: &Comparison) -> String {
    let labels: Vec<_> = comparison.entrants().map(|entrant| entrant.label.clone()).collect();
    match (&comparison.studies[..], &labels[..]) {
        ([_, ..], _) => {
            wording::listed(&comparison.studies.iter().map(|s| s.name.clone()).collect::<Vec<_>>())
        }
        ([], [only]) => only.clone(),
        ([], [first, other]) => format!("{other} against {first}"),
        ([], _) => counted(labels.len() as u64, "runs"),
    }
}

fn items(sentences: &[String]) -> Markup {
    html! { @for sentence in sentences { li { (printable(sentence)) } } }
}

fn chapter(Chapter { contest, galleries, games }: &Chapter, is_one_of_many: bool) -> Markup {
    html! {
        @if is_one_of_many { p.chapter { (tables::title(contest)) } }
        @if contest.entrants.len() > MOST_PLOTTED {
            p.aside {
                "The plots show the first " (MOST_PLOTTED) " of " (contest.entrants.len()) " runs."
            }
        }
        @for Gallery { heading, introduction, pictures } in galleries {
            section {
                h2 { (heading) }
                p.aside { (introduction) }
                div.gallery { @for each in pictures { (picture(each)) } }
            }
        }
        @if let Some(games) = games { (games) }
    }
}

fn picture(Picture { file_name, svg, caption }: &Picture) -> Markup {
    html! {
        figure.picture {
            (PreEscaped(svg))
            figcaption {
                span { (printable(caption)) }
                a download=(file_name)
                    href={ "data:image/svg+xml;base64," (BASE64_STANDARD.encode(svg)) }
                { "Save SVG" }
            }
        }
    }
}
