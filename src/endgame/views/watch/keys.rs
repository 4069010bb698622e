//! What each key does, and the lines that say so.

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::style::Stylize;
use ratatui::text::Line;

use super::player::Action;

const HELP: [(&str, &str); 6] = [
    ("space", "play/pause"),
    ("←→", "step"),
    ("home end", "jump"),
    ("↑↓", "problem"),
    ("+-", "speed"),
    ("q", "quit"),
];
const BETWEEN_KEYS: &str = "  ";

/// What a key asks for.
#[derive(Debug, Clone, Copy)]
pub(crate) enum KeyCommand {
    Act(Action),
    Quit,
    /// Ctrl-C, which a terminal in raw mode sends as a key and not as a signal.
    Interrupt,
}

impl KeyCommand {
    pub(crate) fn of(key: KeyEvent) -> Option<Self> {
        if key.modifiers.contains(KeyModifiers::CONTROL) {
            return key.code.is_char('c').then_some(Self::Interrupt);
        }
        Some(Self::Act(match key.code {
            KeyCode::Char(' ') => Action::PlayOrPause,
            KeyCode::Left | KeyCode::Char('h') => Action::Step(-1),
            KeyCode::Right | KeyCode::Char('l') => Action::Step(1),
            KeyCode::Home | KeyCode::Char('g') => Action::Step(isize::MIN),
            KeyCode::End | KeyCode::Char('G') => Action::Step(isize::MAX),
            KeyCode::Up | KeyCode::Char('k' | 'p') => Action::Problem(-1),
            KeyCode::Down | KeyCode::Char('j' | 'n') => Action::Problem(1),
            KeyCode::PageUp => Action::Problem(-10),
            KeyCode::PageDown => Action::Problem(10),
            KeyCode::Char('-' | '_') => Action::Speed(-1),
            KeyCode::Char('+' | '=') => Action::Speed(1),
            KeyCode::Esc | KeyCode::Char('q' | 'Q') => return Some(Self::Quit),
            _ => return None,
        }))
    }
}

/// The keys, on as many lines as `width` calls for.
pub(super) fn help(width: u16) -> Vec<Line<'static>> {
    let mut lines: Vec<Line> = Vec::new();
    for (keys, effect) in HELP {
        let entry = Line::from_iter([keys.bold(), " ".into(), effect.dim()]);
        match lines.last_mut() {
            Some(line) if line.width() + BETWEEN_KEYS.len() + entry.width() <= width.into() => {
                line.push_span(BETWEEN_KEYS);
                line.extend(entry);
            }
            _ => lines.push(entry),
        }
    }
    lines
}
