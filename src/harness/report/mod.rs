//! An analysis as one HTML page that needs no network: the answer, the details, pictures, games,
//! and last the settings. Its pictures are SVG files too.

pub(crate) mod folder;
mod ranking;

use base64::prelude::{BASE64_STANDARD, Engine};
use itertools::Itertools;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::harness::compare::document::{Block, Document, Table};
use crate::harness::compare::{Analysis, Appendix, Arm, Comparison, tables, text};
use crate::harness::numbers::{counted, listed};
use crate::harness::plot::{Gallery, Picture};
use crate::harness::run::record::flags;
use crate::input::printable;

const TITLE_END: &str = " · rooklab";

pub(crate) struct Report {
    pub html: String,
    pub pictures: Vec<Picture>,
}

impl Report {
    /// Whether `text` is the start of a report.
    pub(crate) fn begins(text: &str) -> bool {
        title_of(text).is_some_and(|title| title.ends_with(TITLE_END))
    }

    pub(crate) fn new(analysis: &Analysis) -> Self {
        let mut chapters = Vec::new();
        for (index, comparison) in analysis.comparisons.iter().enumerate() {
            let mut chapter = Chapter::of(comparison);
            for Picture { file_name, svg, .. } in chapter.pictures() {
                if index > 0 {
                    file_name.insert_str(0, &format!("{}-", index + 1));
                }
                svg.push_str(&folder::seal(file_name, svg));
            }
            chapters.push(chapter);
        }
        let html = page(analysis, &chapters).into_string();
        let pictures = chapters.iter_mut().flat_map(Chapter::pictures).map(std::mem::take);
        Self { html, pictures: pictures.collect() }
    }
}

/// All that is shown of one comparison besides its answer and tables.
struct Chapter<'a> {
    comparison: &'a Comparison,
    ranking: Option<Picture>,
    galleries: Vec<Gallery>,
    appendix: Option<Appendix>,
}

impl<'a> Chapter<'a> {
    fn of(comparison: &'a Comparison) -> Self {
        let mut galleries = comparison.figures.galleries(comparison);
        galleries.retain(|gallery| !gallery.pictures.is_empty());
        let ranking = (comparison.arms.len() > 1).then(|| ranking::picture(comparison));
        Self { comparison, ranking, galleries, appendix: comparison.figures.appendix(comparison) }
    }

    fn pictures(&mut self) -> impl Iterator<Item = &mut Picture> {
        let plots = self.galleries.iter_mut().flat_map(|gallery| &mut gallery.pictures);
        self.ranking.iter_mut().chain(plots)
    }
}

fn page(analysis: &Analysis, chapters: &[Chapter]) -> Markup {
    let title = title(analysis);
    let studies = listed(analysis.studies.iter().map(|(_, study)| &study.name));
    let assets = chapters.iter().filter_map(|chapter| Some(&chapter.appendix.as_ref()?.assets));
    html! {
        (DOCTYPE)
        html lang="en" {
            (head(&format!("{}{TITLE_END}", printable(&title)), include_str!("page.css")))
            body {
                @for each in assets.unique_by(|assets| &assets.0) { (each) }
                header {
                    p.brand { "rooklab report" @if !studies.is_empty() { " on " (printable(&studies)) } }
                    h1 { (printable(&title)) }
                    @if let Some(moment) = text::moment(&analysis.comparisons) {
                        p.moment { (printable(&moment)) }
                    }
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

/// The leader of the first comparison, and what it is set against.
fn title(analysis: &Analysis) -> String {
    let Comparison { arms, ranking, .. } = &analysis.comparisons[0];
    let leader = &arms[ranking.leader()].label;
    let title = match &ranking.places[1..] {
        [] => leader.clone(),
        [rival] => format!("{leader} against {}", arms[rival.arm].label),
        rivals => format!("{leader} against {}", counted(rivals.len() as u64, "other rows")),
    };
    match analysis.comparisons.len() as u64 - 1 {
        0 => title,
        more => format!("{title}, and {}", counted(more, "more comparisons")),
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

/// Users' text for a `pre`, with its lines and tabs. Every line ends in a line feed.
fn lines(text: &str) -> Markup {
    html! {
        @for line in text.lines() {
            @for (index, cell) in line.split('\t').enumerate() {
                @if index > 0 { "\t" }
                (printable(cell))
            }
            "\n"
        }
    }
}

fn document(Document(blocks): &Document) -> Markup {
    let items = |items: &[String]| html! { @for item in items { li { (printable(item)) } } };
    html! {
        @for block in blocks {
            @match block {
                Block::Heading(text) => h2 { (printable(text)) },
                Block::Lead(lines) => @if !lines.is_empty() { ul.answer { (items(lines)) } },
                Block::List(notes) => ul.notes { (items(notes)) },
                Block::Table(each) => div.frame { (table(each)) },
            }
        }
    }
}

fn table(Table { caption, header, text_columns, rows, key }: &Table) -> Markup {
    html! {
        table.ranking[!key.is_empty()] {
            caption { (printable(caption)) }
            thead { tr {
                @for (column, name) in header.iter().enumerate() {
                    th.text[column < *text_columns] { (name) }
                }
            } }
            tbody {
                @for row in rows {
                    tr {
                        @for (column, (cell, name)) in row.iter().zip(header).enumerate() {
                            td.text[column < *text_columns] data-name=(name) { (printable(cell)) }
                        }
                    }
                }
            }
        }
        @if !key.is_empty() {
            ul.key { @for (name, meaning) in key { li { b { (name) } ": " (meaning) "." } } }
        }
    }
}

/// Content that a screen shows on request, and paper always. It stands beside the `details` and not
/// in it, as only recent browsers let a style sheet open that.
fn folded(summary: &str, content: &Markup) -> Markup {
    html! {
        details { summary { (summary) } }
        div.folded { (content) }
    }
}

/// The head of a page that needs no network. `style` is trusted, and `title` is not.
pub(crate) fn head(title: &str, style: &'static str) -> Markup {
    html! {
        head {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            title { (title) }
            // Without an icon, a browser asks the server for one.
            link rel="icon" href="data:,";
            style { (PreEscaped(style)) }
        }
    }
}

/// The title of a page that begins as ours do.
pub(crate) fn title_of(page: &str) -> Option<&str> {
    let (_, rest) =
        page.strip_prefix(r#"<!DOCTYPE html><html lang="en"><head>"#)?.split_once("<title>")?;
    Some(rest.split_once("</title>")?.0)
}
