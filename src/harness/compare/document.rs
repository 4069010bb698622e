//! Text and tables, and the formats that they are shown in. The report has the one for HTML.

use itertools::Itertools;

use crate::harness::console::table;
use crate::input::printable;

const LINE_WIDTH: usize = 100;
const SHORTEST_LABEL: usize = 12;

/// Any string in it may hold users' text.
pub(crate) struct Document(pub Vec<Block>);

pub(crate) enum Block {
    Heading(String),
    /// The sentences that answer the question.
    Lead(Vec<String>),
    List(Vec<String>),
    Table(Table),
}

#[derive(Default)]
pub(crate) struct Table {
    pub caption: String,
    pub header: Vec<&'static str>,
    /// This many columns at the left hold words, and the rest figures.
    pub text_columns: usize,
    pub rows: Vec<Vec<String>>,
    /// What some of the headings mean.
    pub key: Vec<(&'static str, &'static str)>,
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
            Block::Lead(lines) => lines.iter().map(|line| wrapped(line, "", "")).collect(),
            Block::Table(table) => wrapped(&table.caption, "", "") + &table.to_text(),
        })
    }

    pub(crate) fn to_markdown(&self) -> String {
        self.join(|block| match block {
            Block::Heading(text) => format!("## {}\n", escaped(text)),
            Block::Lead(lines) => lines.iter().map(|line| escaped(line) + "\n").join("\n"),
            Block::List(items) => {
                items.iter().map(|item| format!("- {}\n", escaped(item))).join("")
            }
            Block::Table(table) => table.to_markdown(),
        })
    }

    fn join(&self, format: impl Fn(&Block) -> String) -> String {
        self.0.iter().map(format).filter(|text| !text.is_empty()).join("\n")
    }
}

impl Table {
    /// If a table of two rows is too wide, their labels lose the start that they share, and then
    /// their ends. More labels than two could no longer be told apart.
    fn to_text(&self) -> String {
        let whole = table(&self.header, self.text_columns, self.rows.clone());
        let width = whole.lines().map(|line| line.chars().count()).max().unwrap_or(0);
        let labels = self.rows.iter().map(|row| row[0].chars().collect_vec()).collect_vec();
        let longest = labels.iter().map(Vec::len).max().unwrap_or(0);
        let room = (longest + LINE_WIDTH).saturating_sub(width).max(SHORTEST_LABEL);
        if longest <= room || labels.len() > 2 {
            return whole;
        }
        let shared = (0..longest).take_while(|&at| labels.iter().map(|it| it.get(at)).all_equal());
        let dropped = shared.count().min(longest + 1 - room);
        let mut rows = self.rows.clone();
        for (row, mut label) in rows.iter_mut().zip(labels) {
            if dropped > 0 {
                label.splice(..dropped, ['…']);
            }
            if label.len() > room {
                label.splice(room - 1.., ['…']);
            }
            row[0] = String::from_iter(label);
        }
        table(&self.header, self.text_columns, rows)
    }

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
    let escape = |c| "\\`*_[]<>|&#~$".contains(c).then_some('\\').into_iter().chain([c]);
    printable(text).chars().flat_map(escape).collect()
}
