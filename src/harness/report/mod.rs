//! A comparison as one HTML page that needs no network, with plots that are SVG files too.

pub(crate) mod html;
mod page;
pub(crate) mod plot;
mod recipe;
mod summary;

use maud::Markup;

use self::plot::{Ink, Plot};
use crate::endgame::runs::measures::Illustrations;
use crate::endgame::views::report::{self as endgame, games};
use crate::harness::compare::{Comparison, Contest, Evidence};
use crate::teams::views::report as teams;

/// The entrants of a contest that its plots show. Its tables show all.
pub(crate) const MOST_PLOTTED: usize = Ink::ENTRANTS;

pub(crate) struct Report {
    pub html: String,
    pub pictures: Vec<Picture>,
}

/// A plot or a board.
pub(crate) struct Picture {
    /// Distinct within a report, and free of users' text.
    pub file_name: String,
    pub svg: String,
    caption: String,
}

/// Pictures under a heading.
pub(crate) struct Gallery {
    pub heading: &'static str,
    pub introduction: String,
    pub pictures: Vec<Picture>,
}

/// All that is shown of one contest below the tables.
struct Chapter<'a> {
    contest: &'a Contest,
    galleries: Vec<Gallery>,
    games: Option<Markup>,
}

impl Report {
    /// `illustrations` has an item for each contest. `command` is what makes this report.
    pub(crate) fn new(
        comparison: &Comparison,
        illustrations: &[Illustrations],
        command: &str,
    ) -> Self {
        let mut chapters: Vec<_> =
            comparison.contests.iter().zip(illustrations).map(chapter).collect();
        for (number, chapter) in (1..).zip(&mut chapters).skip(1) {
            for picture in chapter.galleries.iter_mut().flat_map(|gallery| &mut gallery.pictures) {
                picture.file_name.insert_str(0, &format!("{number}-"));
            }
        }
        let html = page::page(comparison, &chapters, command).into_string();
        let galleries = chapters.into_iter().flat_map(|chapter| chapter.galleries);
        Self { html, pictures: galleries.flat_map(|gallery| gallery.pictures).collect() }
    }
}

fn chapter<'a>((contest, illustrations): (&'a Contest, &Illustrations)) -> Chapter<'a> {
    let entrants = &contest.entrants[..contest.entrants.len().min(MOST_PLOTTED)];
    let mut galleries = match &contest.evidence {
        Evidence::Endgame(evidence) => endgame::galleries(entrants, evidence, illustrations),
        Evidence::Teams(runs) => teams::galleries(entrants, runs),
    };
    galleries.retain(|gallery| !gallery.pictures.is_empty());
    Chapter { contest, galleries, games: illustrations.games.as_ref().map(games::section) }
}

impl Picture {
    /// There is none of a plot without data.
    pub(crate) fn of(name: &str, plot: &Plot, caption: impl Into<String>) -> Option<Self> {
        plot.has_data().then(|| Self::new(name, plot.to_svg(), caption))
    }

    pub(crate) fn new(name: &str, svg: String, caption: impl Into<String>) -> Self {
        Self { file_name: format!("{name}.svg"), svg, caption: caption.into() }
    }
}
