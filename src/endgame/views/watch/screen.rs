//! The whole screen: the problem and its result above, the board and its panel, the keys below.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect, Size};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Paragraph, Widget, Wrap};

use super::board::{Look, board};
use super::{Player, keys};
use crate::endgame::views::text::{players, result};
use crate::harness::numbers::grouped;
use crate::input::printable;

const GAP: u16 = 2;
const PANEL_WIDTH: u16 = 20;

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
            within(area.width.saturating_sub(GAP + PANEL_WIDTH)).or_else(|| within(area.width))?;
        let [left, right] =
            Layout::horizontal([Length(board.width() as u16), Fill(1)]).spacing(GAP).areas(area);
        if right.width >= PANEL_WIDTH {
            // As tall as the board, unless that would leave the moves no room.
            let height = (board.height() as u16 - 1).max(12).min(area.height);
            panel(player, look, Rect { height, ..right }, buffer);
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

/// What stands beside the board: the moves, and what the board's marks mean.
fn panel(player: &Player, look: Look, area: Rect, buffer: &mut Buffer) {
    let legend: &[&str] = match look {
        Look::Coloured => &["× denied to Black"],
        Look::Plain => &["K R White, k Black", "× denied to Black", "○ moved from here"],
    };
    let [list, foot] =
        Layout::vertical([Fill(1), Length(legend.len() as u16)]).spacing(1).areas(area);
    moves(player, list.height.into()).render(list, buffer);
    legend.iter().copied().collect::<Text>().dim().render(foot, buffer);
}

/// A line for each turn, scrolled to keep the current one in the middle of `height` lines.
fn moves<'a>(player: &'a Player, height: usize) -> Text<'a> {
    let half_move = |step: usize| match player.scenes.get(step) {
        Some(scene) if step == player.step => format!("▸{:<6}", scene.notation()).bold().reversed(),
        Some(scene) => format!(" {:<6}", scene.notation()).into(),
        None => Span::default(),
    };
    let turn = |turn: usize| {
        let number = format!("{:>3}. ", turn + 1).dim();
        Line::from_iter([number, half_move(2 * turn + 1), half_move(2 * turn + 2)])
    };
    let (turns, current) = (player.scenes.len() / 2, player.step.saturating_sub(1) / 2);
    let first = current.saturating_sub(height / 2).min(turns.saturating_sub(height));
    (first..turns).take(height).map(turn).collect()
}
