//! An analysis as one HTML page that needs no network, with plots that are SVG files too.

pub(crate) mod html;
mod page;
mod recipe;
mod summary;

use crate::harness::compare::{Analysis, Appendix, Comparison};
use crate::harness::plot::{Gallery, Ink, Picture};

/// The arms of a comparison that its plots show. Its tables show all.
pub(crate) const MOST_PLOTTED: usize = Ink::ARMS;

pub(crate) struct Report {
    pub html: String,
    pub pictures: Vec<Picture>,
}

/// All that is shown of one comparison below the tables.
struct Chapter<'a> {
    comparison: &'a Comparison,
    galleries: Vec<Gallery>,
    appendix: Option<Appendix>,
}

impl Report {
    /// `command` is what makes this report.
    pub(crate) fn new(analysis: &Analysis, command: &str) -> Self {
        let mut chapters: Vec<_> = analysis.comparisons.iter().map(chapter).collect();
        for (number, chapter) in (1..).zip(&mut chapters).skip(1) {
            for picture in chapter.galleries.iter_mut().flat_map(|gallery| &mut gallery.pictures) {
                picture.file_name.insert_str(0, &format!("{number}-"));
            }
        }
        let html = page::page(analysis, &chapters, command).into_string();
        let galleries = chapters.into_iter().flat_map(|chapter| chapter.galleries);
        Self { html, pictures: galleries.flat_map(|gallery| gallery.pictures).collect() }
    }
}

fn chapter(comparison: &Comparison) -> Chapter<'_> {
    let mut galleries = comparison.exhibits.galleries(comparison);
    galleries.retain(|gallery| !gallery.pictures.is_empty());
    Chapter { comparison, galleries, appendix: comparison.exhibits.appendix(comparison) }
}
