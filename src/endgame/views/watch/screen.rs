//! The whole screen: the problem and its result above, the board and its panel, the keys below.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect, Size};
use ratatui::style::Stylize;
use ratatui::text::{Line, Text};
use ratatui::widgets::{Paragraph, Widget, Wrap};

use super::board::{Look, board};
use super::{Player, keys, panel};
use crate::endgame::views::text::{players, result};
use crate::harness::numbers::grouped;
use crate::input::printable;

const GAP: u16 = 2;

pub(crate) struct Screen<'a> {
    pub player: &'a Player<'a>,
    pub look: Look,
}

impl Widget for Screen<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let area = area.inner(Margin::new(1, 0));
        let help = keys::help(area.width);
        let [title, result, middle, status, keys] =
            Layout::vertical([Length(1), Length(2), Fill(1), Length(1), Length(help.len() as u16)])
                .areas(area);
        if self.board_and_panel(middle, buffer).is_none() {
            return wrapped("The window is too small; enlarge it, or press q.")
                .render(area, buffer);
        }
        self.title(title, buffer);
        wrapped(self.result()).render(result, buffer);
        self.status().render(status, buffer);
        Text::from(help).render(keys, buffer);
    }
}

impl Screen<'_> {
    /// The panel gives way if the board needs its room. `None` if even that is too little.
    fn board_and_panel(&self, area: Rect, buffer: &mut Buffer) -> Option<()> {
        let Self { player, look } = *self;
        let within =
            |width| board(player.scene(), &player.scenes, Size::new(width, area.height), look);
        let board =
            within(area.width.saturating_sub(GAP + panel::WIDTH)).or_else(|| within(area.width))?;
        let [left, right] =
            Layout::horizontal([Length(board.width() as u16), Fill(1)]).spacing(GAP).areas(area);
        if right.width >= panel::WIDTH {
            // As tall as the board, unless that would leave the moves no room.
            let height = (board.height() as u16 - 1).max(12).min(area.height);
            panel::render(player, look, Rect { height, ..right }, buffer);
        }
        board.render(left, buffer);
        Some(())
    }

    fn title(&self, area: Rect, buffer: &mut Buffer) {
        let (problems, index) = (self.player.problems, self.player.index());
        let [number, count] = [index + 1, problems.len()].map(|number| grouped(number as u64));
        let place = format!("problem {number} of {count}");
        let name = printable(&problems[index].name).bold();
        let room = area.width.saturating_sub(place.len() as u16 + GAP);
        let [left, right] = Layout::horizontal([Length(room.min(name.width() as u16)), Fill(1)])
            .spacing(GAP)
            .areas(area);
        name.render(left, buffer);
        place.dim().render(right, buffer);
    }

    fn result(&self) -> String {
        self.player.attempt.as_ref().map_or_else(|| "searching…".to_owned(), result)
    }

    fn status(&self) -> Line<'static> {
        let Player { step, paused, attempt, .. } = self.player;
        let state = match attempt {
            Some(attempt) if attempt.solution.turns.is_empty() => "unsolved",
            _ if self.player.is_mate() => "mate",
            _ if *paused => "paused",
            _ => "playing",
        };
        let (turn, notation) = (step.div_ceil(2), self.player.scene().notation());
        let last = match step {
            0 => "start".to_owned(),
            _ if step % 2 == 1 => format!("{turn}. {notation}"),
            _ => format!("{turn}... {notation}"),
        };
        let players = attempt.as_ref().map(players).unwrap_or_default();
        let speed = format!("speed {}×  {players}", self.player.speed());
        Line::from_iter([format!("{state:<9}").bold(), format!("{last:<12}").into(), speed.dim()])
    }
}

fn wrapped<'a>(text: impl Into<Text<'a>>) -> Paragraph<'a> {
    Paragraph::new(text).wrap(Wrap { trim: true })
}
