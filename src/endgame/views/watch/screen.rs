//! The whole screen: the problem and its result above, the board and its panel, the keys below.
//! The board's squares are as large as there is room for.

use std::cmp::Reverse;

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect, Size};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Paragraph, Widget, Wrap};

use super::{HELP, Viewer};
use crate::endgame::rules::Square;
use crate::endgame::views::scene::Scene;
use crate::endgame::views::text::{players, result};
use crate::harness::numbers::grouped;
use crate::input::printable;

const GAP: u16 = 2;
const PANEL_WIDTH: u16 = 20;
const BETWEEN_KEYS: &str = "  ";
/// The columns for a rank's number.
const MARGIN: u16 = 3;
/// The sizes of a square in characters, from the largest.
const SCALES: [Size; 4] = [Size::new(7, 3), Size::new(5, 2), Size::new(3, 1), Size::new(2, 1)];

/// The backgrounds of a light square and of a dark one, from the 256 colours.
const EMPTY: [u8; 2] = [109, 66];
const MOVED: [u8; 2] = [179, 136];
const DENIED: [u8; 2] = [138, 95];
const CHECK: [u8; 2] = [167, 167];
const WHITE: Color = Color::Indexed(231);
const BLACK: Color = Color::Indexed(16);

/// Whether the screen may have colours. Without them, characters alone say everything.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Look {
    Coloured,
    Plain,
}

pub(crate) struct Screen<'a> {
    pub viewer: &'a Viewer<'a>,
    pub look: Look,
}

impl Widget for Screen<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let area = area.inner(Margin::new(1, 0));
        let help = help(area.width);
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
        let Self { viewer, look } = *self;
        let within =
            |width| board(viewer.scene(), &viewer.scenes, Size::new(width, area.height), look);
        let board =
            within(area.width.saturating_sub(GAP + PANEL_WIDTH)).or_else(|| within(area.width))?;
        let [left, right] =
            Layout::horizontal([Length(board.width() as u16), Fill(1)]).spacing(GAP).areas(area);
        if right.width >= PANEL_WIDTH {
            // As tall as the board, unless that would leave the moves no room.
            let height = (board.height() as u16 - 1).max(12).min(area.height);
            panel(viewer, look, Rect { height, ..right }, buffer);
        }
        board.render(left, buffer);
        Some(())
    }

    fn title(&self, area: Rect, buffer: &mut Buffer) {
        let (problems, index) = (self.viewer.problems, self.viewer.index());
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
        self.viewer.attempt.as_ref().map_or_else(|| "searching…".to_owned(), result)
    }

    fn status(&self) -> Line<'static> {
        let Viewer { step, paused, attempt, .. } = self.viewer;
        let state = match attempt {
            Some(attempt) if attempt.solution.turns.is_empty() => "unsolved",
            _ if self.viewer.is_mate() => "mate",
            _ if *paused => "paused",
            _ => "playing",
        };
        let (turn, notation) = (step.div_ceil(2), self.viewer.scene().notation());
        let last = match step {
            0 => "start".to_owned(),
            _ if step % 2 == 1 => format!("{turn}. {notation}"),
            _ => format!("{turn}... {notation}"),
        };
        let players = attempt.as_ref().map(players).unwrap_or_default();
        let speed = format!("speed {}×  {players}", self.viewer.speed());
        Line::from_iter([format!("{state:<9}").bold(), format!("{last:<12}").into(), speed.dim()])
    }
}

fn wrapped<'a>(text: impl Into<Text<'a>>) -> Paragraph<'a> {
    Paragraph::new(text).wrap(Wrap { trim: true })
}

/// What stands beside the board: the moves, and what the board's marks mean.
fn panel(viewer: &Viewer, look: Look, area: Rect, buffer: &mut Buffer) {
    let legend: &[&str] = match look {
        Look::Coloured => &["× denied to Black"],
        Look::Plain => &["K R White, k Black", "× denied to Black", "○ moved from here"],
    };
    let [list, foot] =
        Layout::vertical([Fill(1), Length(legend.len() as u16)]).spacing(1).areas(area);
    moves(viewer, list.height.into()).render(list, buffer);
    legend.iter().copied().collect::<Text>().dim().render(foot, buffer);
}

/// A line for each turn, scrolled to keep the current one in the middle of `height` lines.
fn moves<'a>(viewer: &'a Viewer, height: usize) -> Text<'a> {
    let half_move = |step: usize| match viewer.scenes.get(step) {
        Some(scene) if step == viewer.step => format!("▸{:<6}", scene.notation()).bold().reversed(),
        Some(scene) => format!(" {:<6}", scene.notation()).into(),
        None => Span::default(),
    };
    let turn = |turn: usize| {
        let number = format!("{:>3}. ", turn + 1).dim();
        Line::from_iter([number, half_move(2 * turn + 1), half_move(2 * turn + 2)])
    };
    let (turns, current) = (viewer.scenes.len() / 2, viewer.step.saturating_sub(1) / 2);
    let first = current.saturating_sub(height / 2).min(turns.saturating_sub(height));
    (first..turns).take(height).map(turn).collect()
}

/// The keys, on as many lines as `width` calls for.
fn help(width: u16) -> Vec<Line<'static>> {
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

/// The current `scene` of `game` at the largest scale that fits `room`, if any does.
fn board(scene: &Scene, game: &[Scene], room: Size, look: Look) -> Option<Text<'static>> {
    let side = u16::from(scene.size.get());
    let is_narrow_enough = |scale: &Size| MARGIN + side * scale.width <= room.width;
    let scale = SCALES
        .into_iter()
        .filter(is_narrow_enough)
        .find(|scale| scale.height == 1 || side * scale.height < room.height)?;
    let rows = folded_ranks(scene, game, room.height.checked_sub(1)?.into())?;

    let painter = Painter { scene, scale, look };
    let mut text = Text::default();
    for row in rows {
        match row {
            Some(y) => text.extend((0..scale.height).map(|line| painter.rank(y, line))),
            None => text.push_line(format!("   {}", "┄".repeat((side * scale.width).into())).dim()),
        }
    }
    let files = ('a'..).take(side.into()).map(|file| painter.centred(&file.to_string()));
    text.push_line(format!("   {}", files.collect::<String>()).dim());
    Some(text)
}

struct Painter<'a> {
    scene: &'a Scene,
    scale: Size,
    look: Look,
}

impl Painter<'_> {
    /// One of the lines that the squares of row `y` take.
    fn rank(&self, y: u8, line: u16) -> Line<'static> {
        let side = self.scene.size.get();
        let number = self.on_middle(line, &(side + 1 - y).to_string()).to_owned();
        let squares = (1..=side).filter_map(|x| Square::new(x, y)).map(|square| match self.look {
            Look::Coloured => self.coloured(square, line),
            Look::Plain => self.plain(square, line),
        });
        [format!("{number:>2} ").dim()].into_iter().chain(squares).collect()
    }

    fn plain(&self, square: Square, line: u16) -> Span<'static> {
        let content = Content::of(square, self.scene);
        let span = Span::from(self.centred(self.on_middle(line, content.symbol())));
        match content {
            Content::Nothing => span.dim(),
            Content::BlackKing if self.scene.in_check => span.bold().reversed(),
            _ => span.bold(),
        }
    }

    fn coloured(&self, square: Square, line: u16) -> Span<'static> {
        let content = Content::of(square, self.scene);
        let ground = self.background(square);
        let is_white = matches!(content, Content::WhiteKing | Content::Rook);
        let (ink, contrast) = if is_white { (WHITE, BLACK) } else { (BLACK, WHITE) };
        let (text, style) = match (content, content.drawing(self.scale.height)) {
            (_, Some(drawing)) => (drawing[usize::from(line)], Style::new().fg(ink).bg(ground)),
            (Content::Nothing | Content::Vacated, _) => ("", Style::new().bg(ground)),
            (Content::Denied, _) => {
                (self.on_middle(line, content.symbol()), Style::new().fg(ink).bg(ground))
            }
            // A letter is easily missed on a large board, so its whole square takes its colour.
            _ => (content.symbol(), Style::new().fg(contrast).bg(ink).bold()),
        };
        Span::styled(self.centred(text), style)
    }

    fn background(&self, square: Square) -> Color {
        let Scene { size, black_king, denied, in_check, last, .. } = self.scene;
        let shades = match last {
            _ if *in_check && square == *black_king => CHECK,
            Some(last) if square == last.from || square == last.to => MOVED,
            _ if denied.contains(&square) => DENIED,
            _ => EMPTY,
        };
        Color::Indexed(shades[usize::from((square.x() + square.y() + size.get()) % 2)])
    }

    fn on_middle<'t>(&self, line: u16, text: &'t str) -> &'t str {
        if line == (self.scale.height - 1) / 2 { text } else { "" }
    }

    fn centred(&self, text: &str) -> String {
        format!("{text:^0$}", self.scale.width.into())
    }
}

/// What stands on a square, as one character or as a drawing of several lines.
#[derive(Debug, Clone, Copy)]
enum Content {
    WhiteKing,
    Rook,
    BlackKing,
    Denied,
    /// The last move started here.
    Vacated,
    Nothing,
}

impl Content {
    fn of(square: Square, scene: &Scene) -> Self {
        match square {
            _ if square == scene.white_king => Self::WhiteKing,
            _ if square == scene.rook => Self::Rook,
            _ if square == scene.black_king => Self::BlackKing,
            _ if scene.denied.contains(&square) => Self::Denied,
            _ if scene.last.as_ref().is_some_and(|last| last.from == square) => Self::Vacated,
            _ => Self::Nothing,
        }
    }

    fn symbol(self) -> &'static str {
        match self {
            Self::WhiteKing => "K",
            Self::Rook => "R",
            Self::BlackKing => "k",
            Self::Denied => "×",
            Self::Vacated => "○",
            Self::Nothing => "·",
        }
    }

    /// A piece in `height` lines, each to be centred.
    fn drawing(self, height: u16) -> Option<&'static [&'static str]> {
        match (self, height) {
            (Self::WhiteKing | Self::BlackKing, 3) => Some(&["╺╋╸", "▜███▛", "▗███▖"]),
            (Self::WhiteKing | Self::BlackKing, 2) => Some(&["╺╋╸", "▟█▙"]),
            (Self::Rook, 3) => Some(&["█▄█▄█", "███", "▟███▙"]),
            (Self::Rook, 2) => Some(&["█▄█", "▟█▙"]),
            _ => None,
        }
    }
}

/// The rows to draw for `scene` in at most `height` lines: a `y`, or `None` for a fold.
///
/// The ranks furthest from all that happens in `game` go first, so that the folds stay where they
/// are from move to move. There is no answer if what the scene shows does not fit.
fn folded_ranks(scene: &Scene, game: &[Scene], height: usize) -> Option<Vec<Option<u8>>> {
    let all = 1..=scene.size.get();
    let mut spare: Vec<_> = all.clone().filter(|&y| used(scene).all(|used| used != y)).collect();
    spare.sort_by_cached_key(|&y| {
        Reverse(game.iter().flat_map(used).map(|used| used.abs_diff(y)).min())
    });
    let rows = |hidden: &[u8]| {
        // Folding one rank by itself would save nothing.
        let folds =
            |y: u8| hidden.contains(&y) && (hidden.contains(&(y - 1)) || hidden.contains(&(y + 1)));
        let mut rows: Vec<_> = all.clone().map(|y| (!folds(y)).then_some(y)).collect();
        rows.dedup();
        rows
    };
    (0..=spare.len()).map(|count| rows(&spare[..count])).find(|rows| rows.len() <= height)
}

/// The `y` of every piece and mark.
fn used(scene: &Scene) -> impl Iterator<Item = u8> {
    let pieces = [scene.white_king, scene.rook, scene.black_king];
    let vacated = scene.last.as_ref().map(|last| last.from);
    pieces.into_iter().chain(vacated).chain(scene.denied.iter().copied()).map(Square::y)
}
