//! The page: the answer, pictures, games, the details, and last the settings.

use base64::prelude::{BASE64_STANDARD, Engine};
use itertools::Itertools;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::html::{document, folded, head, lines};
use crate::harness::compare::text::{self, tables, wording};
use crate::harness::compare::{Analysis, Appendix, Arm, Comparison};
use crate::harness::numbers::counted;
use crate::harness::plot::{Gallery, Picture};
use crate::harness::run::text::flags;
use crate::input::printable;

pub(super) const TITLE_END: &str = " · rooklab";

/// All that is shown of one comparison besides its answer and tables.
pub(super) struct Chapter<'a> {
    pub comparison: &'a Comparison,
    pub ranking: Option<Picture>,
    pub galleries: Vec<Gallery>,
    pub appendix: Option<Appendix>,
}

pub(super) fn page(analysis: &Analysis, chapters: &[Chapter]) -> Markup {
    let title = title(analysis);
    let assets = chapters.iter().filter_map(|chapter| Some(&chapter.appendix.as_ref()?.assets));
    html! {
        (DOCTYPE)
        html lang="en" {
            (head(&format!("{}{TITLE_END}", printable(&title)), include_str!("page.css")))
            body {
                @for each in assets.unique_by(|assets| &assets.0) { (each) }
                header {
                    p.brand { "rooklab report" }
                    h1 { (printable(&title)) }
                    (document(&text::summary(analysis)))
                }
                main {
                    (folded("The comparison in full", &document(&text::details(analysis))))
                    @for each in chapters { (chapter(each, chapters.len() > 1)) }
                    (settings(analysis))
                }
                footer { "Made by rooklab " (env!("CARGO_PKG_VERSION")) }
            }
        }
    }
}

fn title(analysis: &Analysis) -> String {
    let labels: Vec<_> = analysis.arms().map(|arm| arm.label.clone()).collect();
    match (&analysis.studies[..], &labels[..]) {
        ([_, ..], _) => wording::listed(analysis.studies.iter().map(|(_, study)| &study.name)),
        ([], [only]) => only.clone(),
        ([], [first, other]) => format!("{other} against {first}"),
        ([], _) => counted(labels.len() as u64, "rows compared"),
    }
}

fn settings(analysis: &Analysis) -> Markup {
    html! {
        section {
            h2 { "Settings" }
            dl {
                @for arm in analysis.arms() {
                    dt { (printable(&arm.label)) }
                    (settings_of(arm))
                }
            }
            @for (_, study) in &analysis.studies {
                @let summary = format!("The experiment file of {}", printable(&study.name));
                (folded(&summary, &html! { pre { (lines(&study.experiment)) } }))
            }
        }
    }
}

fn settings_of(arm: &Arm) -> Markup {
    let seeds = if arm.seeds.len() == 1 { "Seed" } else { "Seeds" };
    let sources = arm.runs.iter().flat_map(|run| &run.sources).unique().join(", ");
    html! {
        @if arm.runs.is_empty() {
            dd { "Read from a CSV file." }
        } @else {
            dd { code { (printable(&flags(&arm.settings))) } }
        }
        @if !arm.seeds.is_empty() { dd { (seeds) ": " (arm.seeds.iter().join(", ")) } }
        @if !sources.is_empty() { dd { "Started from: " (printable(&sources)) } }
    }
}

fn chapter(chapter: &Chapter, is_one_of_many: bool) -> Markup {
    let Chapter { comparison, ranking, galleries, appendix } = chapter;
    let (plotted, all) = (comparison.plotted().len(), comparison.arms.len());
    html! {
        @if is_one_of_many { p.chapter { (tables::title(comparison)) } }
        @if let Some(ranking) = ranking { div.wide { (picture(ranking)) } }
        @if plotted < all {
            p.aside {
                "The plots show " (plotted) " of the " (all) " rows: the baseline and the best. "
                "Choose others with --only."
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
