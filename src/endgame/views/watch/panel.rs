//! What stands beside the board: the moves, and what the board's marks mean.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::Widget;

use super::{Look, Player};

pub(super) const WIDTH: u16 = 20;

pub(super) fn render(player: &Player, look: Look, area: Rect, buffer: &mut Buffer) {
    let legend: &[&str] = match look {
        Look::Coloured => &["× denied to Black"],
        Look::Plain => &["K R White, k Black", "× denied to Black", "○ moved from here"],
    };
    let [list, foot] =
        Layout::vertical([Constraint::Fill(1), Constraint::Length(legend.len() as u16)])
            .spacing(1)
            .areas(area);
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
