//! The structure of a problem file: titles, counts, names, and positions in any notation.

use std::iter::Peekable;

use super::Collector;
use crate::endgame::formats::notation::{self, Diagram, Item, Named, Setup, is_piece_on_square};
use crate::input::{Fault, Line, quoted, without_colours};

/// More lines of prose in a row than any title has: the file is of another kind.
const LONGEST_TITLE: usize = 100;
/// No line of a title is longer.
const MOST_WORDS: usize = 50;

struct Reader<'a, 'c> {
    found: &'c mut Collector,
    /// The lines of prose since the last position.
    prose: Vec<Line<'a>>,
    /// The latest count, and the problems met before it. Joined files have several counts.
    count: Option<(Line<'a>, usize)>,
}

impl Collector {
    /// Adds the problems of a text. It fails only if they are too many.
    pub(crate) fn add_text(&mut self, text: &str) -> Result<(), Fault> {
        let mut reader = Reader { found: self, prose: Vec::new(), count: None };
        let text = without_colours(text);
        let mut items = notation::items(&text).peekable();
        while let Some(item) = items.next() {
            let line = match item {
                Item::Diagram(first) => {
                    let setup = reader.gather(first, &mut items);
                    reader.diagram(setup, &mut items)
                }
                Item::Position(line, named) => reader.one_line(line, named, &mut items),
                Item::Game(game) => {
                    let Named { name, setup } = game.start();
                    reader.add(name, setup.line, &setup)
                }
                Item::Prose(line) if reader.prose.len() < LONGEST_TITLE => {
                    reader.prose.push(line);
                    line.number
                }
                Item::Prose(_) => break,
            };
            reader.found.check_limit(line)?;
        }
        reader.settle_prose();
        reader.check_count();
        Ok(())
    }
}

/// Whether `name`, on a line above a diagram, is read as that name.
pub(super) fn is_heading(name: &str) -> bool {
    matches!(notation::items(name).next(), Some(Item::Prose(line)) if line.text == name)
}

fn next_diagram<'a>(items: &mut Peekable<impl Iterator<Item = Item<'a>>>) -> Option<Diagram<'a>> {
    items.next_if_map(|item| if let Item::Diagram(next) = item { Ok(next) } else { Err(item) })
}

/// What Stockfish prints below the FEN of its diagram.
fn is_engine_remark(item: &Item) -> bool {
    matches!(item, Item::Prose(line) if matches!(line.words().next(), Some("Key:" | "Checkers:")))
}

/// The methods that take in an item return its line.
impl<'a> Reader<'a, '_> {
    /// A diagram, and the same position without a name below it, as engines print them.
    fn diagram(
        &mut self,
        mut setup: Setup,
        items: &mut Peekable<impl Iterator<Item = Item<'a>>>,
    ) -> usize {
        let caption = items.next_if(|item| {
            matches!(item, Item::Position(_, Named { name: None, setup: other })
                if setup.has_same_pieces(other))
        });
        if let Some(Item::Position(_, caption)) = caption {
            setup.heed(caption.setup);
            while items.next_if(is_engine_remark).is_some() {}
        }
        let Some(heading) = self.prose.pop() else { return self.add(None, setup.line, &setup) };
        if is_setting(heading) {
            let message = format!("{} is taken as a name, and sets nothing", quoted(heading.text));
            self.found.warnings.push(Fault::at(heading.number, message));
        }
        self.add(notation::name(heading.text), heading.number, &setup)
    }

    /// A position on one line, which may be the heading of its own diagram.
    fn one_line(
        &mut self,
        line: Line<'a>,
        Named { name, setup }: Named,
        items: &mut Peekable<impl Iterator<Item = Item<'a>>>,
    ) -> usize {
        match next_diagram(items).map(|first| self.gather(first, items)) {
            Some(mut drawn) if drawn.has_same_pieces(&setup) => {
                drawn.heed(setup);
                self.add(name.or_else(|| notation::name(line.text)), line.number, &drawn)
            }
            Some(drawn) => {
                self.add(name, line.number, &setup);
                self.diagram(drawn, items)
            }
            None => self.add(name, line.number, &setup),
        }
    }

    fn add(&mut self, name: Option<String>, line: usize, setup: &Setup) -> usize {
        self.settle_prose();
        self.found.add(name, line, setup);
        line
    }

    /// In the course's format a diagram runs to the next name, so that a missing name is noticed.
    /// Diagrams of letters often have none.
    fn gather(
        &mut self,
        mut diagram: Diagram<'a>,
        items: &mut Peekable<impl Iterator<Item = Item<'a>>>,
    ) -> Setup {
        while diagram.has_two_letter_piece()
            && let Some(more) = next_diagram(items)
        {
            diagram.append(more);
        }
        diagram.read(&mut self.found.warnings)
    }

    /// Accounts for the prose that is not a name: a count, and a title above it.
    fn settle_prose(&mut self) {
        let prose = std::mem::take(&mut self.prose);
        let count =
            prose.iter().position(|line| line.text.bytes().all(|byte| byte.is_ascii_digit()));
        if let Some(index) = count {
            self.check_count();
            self.count = Some((prose[index], self.found.met));
        }
        for (index, &line) in prose.iter().enumerate() {
            let remark = |words| Fault::at(line.number, format!("{} {words}", quoted(line.text)));
            if let Some(objection) = objection(line) {
                self.found.faults.push(remark(objection));
            } else if self.found.met == 0 && count.is_none() {
                self.found.warnings.push(remark("is taken as a title"));
            } else if count.is_none_or(|count| index > count) {
                let remedy = "has no diagram; if it is a comment, start it with #";
                self.found.faults.push(remark(remedy));
            }
        }
    }

    fn check_count(&mut self) {
        let Some((line, before)) = self.count.take() else { return };
        let found = self.found.met - before;
        if line.text.parse() != Ok(found) {
            let message =
                format!("the count is {}, but the file goes on with {found}", quoted(line.text));
            self.found.warnings.push(Fault::at(line.number, message));
        }
    }
}

/// Why `line` is no title, in words that follow a quotation of it.
fn objection(line: Line) -> Option<&'static str> {
    if is_setting(line) {
        Some("is a setting, and a problem file holds only positions; make it a comment with #")
    } else if words(line.text).nth(1).is_some() && words(line.text).all(is_piece_on_square) {
        Some("is not a whole position; expected three pieces, as in Ke6 Rh7 ka8")
    } else {
        None
    }
}

/// Whether `line` tries to set the rules, the budget or the side to move.
fn is_setting(line: Line) -> bool {
    let text = line.text.to_lowercase();
    let words: Vec<_> = words(&text).collect();
    let is_whole = match words[..] {
        ["perfect" | "scripted", "defender"] | [.., "move" | "turn" | "side", "black"] => true,
        ["size" | "budget", number, ..] => number.starts_with(|c: char| c.is_ascii_digit()),
        _ => false,
    };
    let starts_one = |from: usize| {
        matches!(
            words[from..],
            ["black", "to", "move" | "play", ..]
                | ["defender", "perfect" | "scripted", ..]
                | ["origin", "top" | "bottom", ..]
        )
    };
    is_whole || (0..words.len()).any(starts_one)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(MOST_WORDS)
}
