//! Text and tables, apart from the format that they are shown in.

use std::fmt::Write;

use crate::harness::console::table::table;
use crate::input::printable;

const LINE_WIDTH: usize = 100;

/// Any string in it may hold users' text.
pub(crate) struct Document(pub Vec<Block>);

pub(crate) enum Block {
    Heading(String),
    List(Vec<String>),
    Table(Table),
}

pub(crate) struct Table {
    pub caption: String,
    pub header: Vec<&'static str>,
    /// This many columns at the left hold words, and the rest figures.
    pub text_columns: usize,
    pub rows: Vec<Vec<String>>,
}

impl Document {
    pub(crate) fn to_text(&self) -> String {
        let wrapped = |text: &str, first, rest| {
            let options = textwrap::Options::new(LINE_WIDTH).break_words(false);
            let options = options.word_splitter(textwrap::WordSplitter::NoHyphenation);
            textwrap::fill(&printable(text), options.initial_indent(first).subsequent_indent(rest))
                + "\n"
        };
        self.join(|block| match block {
            Block::Heading(text) => {
                let text = printable(text);
                format!("{text}\n{}\n", "=".repeat(text.chars().count().min(LINE_WIDTH)))
            }
            Block::List(items) => items.iter().map(|item| wrapped(item, "- ", "  ")).collect(),
            Block::Table(Table { caption, header, text_columns, rows }) => {
                wrapped(caption, "", "") + &table(header, *text_columns, rows.iter().cloned())
            }
        })
    }

    pub(crate) fn to_markdown(&self) -> String {
        self.join(|block| match block {
            Block::Heading(text) => format!("## {}\n", escaped(text)),
            Block::List(items) => items.iter().fold(String::new(), |mut list, item| {
                let _ = writeln!(list, "- {}", escaped(item));
                list
            }),
            Block::Table(table) => table.to_markdown(),
        })
    }

    fn join(&self, format: impl Fn(&Block) -> String) -> String {
        self.0.iter().map(format).collect::<Vec<_>>().join("\n")
    }
}

impl Table {
    fn to_markdown(&self) -> String {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let rule = |column| if column < self.text_columns { ":--" } else { "--:" }.to_owned();
        let mut text = format!("**{}**\n\n", escaped(&self.caption));
        text += &line(self.header.iter().map(|name| escaped(name)).collect());
        text += &line((0..self.header.len()).map(rule).collect());
        text.extend(self.rows.iter().map(|row| line(row.iter().map(|c| escaped(c)).collect())));
        text
    }
}

/// Text that Markdown shows as it is.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for c in printable(text).chars() {
        escaped.extend("\\`*_[]<>|&#~$".contains(c).then_some('\\'));
        escaped.push(c);
    }
    escaped
}
