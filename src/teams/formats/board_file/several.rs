//! Files that hold several boards, one after another.

use itertools::Itertools;

use super::{declaration, is_title};
use crate::input::{Fault, Faults, Line, ParseError, commonest_width, lines};
use crate::teams::Board;

/// A board's size is judged from this many rows, so that one misprint does not shift the rest.
const SAMPLE: usize = 3;

impl Board {
    /// Reads one board or more, each as [`Board::read`] does. A line such as `teams: 3` holds until
    /// the next such line.
    pub(crate) fn read_all(text: &str, teams: Option<usize>) -> Result<Vec<Self>, ParseError> {
        let ends = last_lines(text);
        let (mut boards, mut faults) = (Vec::new(), Faults::default());
        let (mut lines, mut declared) = (lines(text).peekable(), None);
        for end in ends {
            let own = lines.peeking_take_while(|line| line.number <= end).collect_vec();
            let declares = own.iter().any(|line| declaration(line.text).is_some());
            let inherited = declared.filter(|_| !declares);
            match Self::read(&own.iter().map(|line| line.text).join("\n"), teams.or(inherited)) {
                Ok(board) => {
                    declared = declares.then_some(board.teams().len()).or(declared);
                    boards.push(board);
                }
                Err(error) => {
                    for fault in error.faults() {
                        let line = fault.line.and_then(|number| own.get(number - 1));
                        faults.push(Fault { line: line.map(|line| line.number), ..fault.clone() });
                    }
                }
            }
        }
        faults.check().map(|()| boards)
    }
}

/// The number of the last line of each board. The last board has all the lines that remain.
fn last_lines(text: &str) -> Vec<usize> {
    let has_rows = |line: &Line| declaration(line.text).is_none() && !is_title(*line);
    let (numbers, widths): (Vec<_>, Vec<_>) = lines(text)
        .filter(has_rows)
        .flat_map(|line| {
            line.text
                .split('/')
                .map(move |text| (line.number, Line { text, ..line }.words().count()))
        })
        .unzip();
    let (mut ends, mut next) = (Vec::new(), 0);
    loop {
        let size = commonest_width(&widths[next..widths.len().min(next + SAMPLE)]).max(1);
        // A single row that is left over is a fault of this board, and no board of its own.
        if next + size + 1 >= widths.len() {
            ends.push(usize::MAX);
            return ends;
        }
        let end = numbers[next + size - 1];
        next = numbers.partition_point(|&number| number <= end);
        ends.extend((next < numbers.len()).then_some(end));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boards_of_any_size_and_spelling_may_follow_each_other() {
        let text =
            "First\nRQ --\n-- GP\nteams: 3\n\nSecond one\nRQ . .\n. . .\n. . BN\nRP GP/BP .\n";
        let boards = Board::read_all(text, None).unwrap();
        let games = boards.iter().map(|board| (board.size(), board.teams().len())).collect_vec();
        assert_eq!(games, [(2, 5), (3, 3), (2, 3)]);
    }

    #[test]
    fn a_fault_is_on_its_line_of_the_whole_file() {
        let text = "RQ .\n. GP\n\n# next\nRQ .\n. . .\n. . BN\n\nRP GP/BP XX\n";
        let error = Board::read_all(text, None).unwrap_err();
        assert_eq!(error.faults().iter().map(|fault| fault.line).collect_vec(), [Some(5), Some(9)]);
    }
}
