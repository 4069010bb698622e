//! The page: findings, tables, pictures, games, and last the way to reproduce it.

use base64::prelude::{BASE64_STANDARD, Engine};
use itertools::Itertools;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::recipe::Script;
use super::{Chapter, settings, summary};
use crate::harness::plot::{Gallery, Picture};

use crate::harness::compare::Analysis;
use crate::harness::compare::text::{findings, notes, tables, wording};
use crate::harness::numbers::counted;
use crate::harness::report::html::head;
use crate::input::printable;

pub(super) fn page(analysis: &Analysis, chapters: &[Chapter], script: &Script) -> Markup {
    let title = title(analysis);
    let notes = notes::notes(analysis);
    let assets = chapters.iter().filter_map(|chapter| Some(&chapter.appendix.as_ref()?.assets));
    html! {
        (DOCTYPE)
        html lang="en" {
            (head(&format!("{} · rooklab", printable(&title)), include_str!("page.css")))
            body {
                @for each in assets.unique_by(|assets| &assets.0) { (each) }
                header {
                    p.brand { "rooklab report" }
                    h1 { (printable(&title)) }
                    div.answer {
                        ul.findings { (items(&findings::findings(analysis))) }
                        @for each in chapters.iter().flat_map(|chapter| &chapter.ranking) {
                            (picture(each))
                        }
                    }
                }
                main {
                    @for chapter in chapters { (summary::section(chapter.comparison)) }
                    @if !notes.is_empty() { ul.notes { (items(&notes)) } }
                    @for each in chapters { (chapter(each, chapters.len() > 1)) }
                    (settings::section(analysis))
                    (script.section())
                }
                footer { "Made by rooklab " (env!("CARGO_PKG_VERSION")) }
            }
        }
    }
}

fn title(analysis: &Analysis) -> String {
    let labels: Vec<_> = analysis.arms().map(|arm| arm.label.clone()).collect();
    match (&analysis.studies[..], &labels[..]) {
        ([_, ..], _) => wording::listed(
            &analysis.studies.iter().map(|(_, study)| study.name.clone()).collect::<Vec<_>>(),
        ),
        ([], [only]) => only.clone(),
        ([], [first, other]) => format!("{other} against {first}"),
        ([], _) => counted(labels.len() as u64, "runs"),
    }
}

fn items(sentences: &[String]) -> Markup {
    html! { @for sentence in sentences { li { (printable(sentence)) } } }
}

fn chapter(chapter: &Chapter, is_one_of_many: bool) -> Markup {
    let Chapter { comparison, galleries, appendix, .. } = chapter;
    let (plotted, all) = (comparison.plotted().len(), comparison.arms.len());
    html! {
        @if is_one_of_many { p.chapter { (tables::title(comparison)) } }
        @if plotted < all {
            p.aside {
                "The plots show " (plotted) " of the " (all) " rows: the baseline and the best. "
                "--only chooses others."
            }
        }
        @for Gallery { heading, introduction, pictures } in galleries {
            section {
                h2 { (heading) }
                p.aside { (printable(introduction)) }
                div.gallery { @for each in pictures { (picture(each)) } }
            }
        }
        @if let Some(appendix) = appendix { (appendix.section) }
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
