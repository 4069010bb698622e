//! An analysis as one HTML page that needs no network, with plots that are SVG files too.

pub(crate) mod html;
mod page;
mod ranking;

use std::path::Path;

use self::page::Chapter;
use crate::harness::compare::{Analysis, Comparison, Selection};
use crate::harness::plot::{Gallery, Picture};

pub(crate) struct Report {
    pub html: String,
    pub pictures: Vec<Picture>,
}

impl Report {
    /// Whether `text` is the start of a report.
    pub(crate) fn begins(text: &str) -> bool {
        html::title_of(text).is_some_and(|title| title.ends_with(page::TITLE_END))
    }

    pub(crate) fn new(analysis: &Analysis, _: &Selection, _: &Path) -> Self {
        let mut chapters: Vec<_> = analysis.comparisons.iter().map(chapter).collect();
        for (number, chapter) in (1..).zip(&mut chapters).skip(1) {
            let pictures = chapter.galleries.iter_mut().flat_map(|gallery| &mut gallery.pictures);
            for picture in pictures.chain(&mut chapter.ranking) {
                picture.file_name.insert_str(0, &format!("{number}-"));
            }
        }
        let html = page::page(analysis, &chapters).into_string();
        let pictures = |Chapter { ranking, galleries, .. }| {
            ranking
                .into_iter()
                .chain(galleries.into_iter().flat_map(|gallery: Gallery| gallery.pictures))
        };
        Self { html, pictures: chapters.into_iter().flat_map(pictures).collect() }
    }
}

fn chapter(comparison: &Comparison) -> Chapter<'_> {
    let mut galleries = comparison.figures.galleries(comparison);
    galleries.retain(|gallery| !gallery.pictures.is_empty());
    let ranking = (comparison.arms.len() > 1).then(|| ranking::picture(comparison));
    Chapter { comparison, ranking, galleries, appendix: comparison.figures.appendix(comparison) }
}
