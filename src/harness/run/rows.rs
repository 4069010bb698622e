//! A log's rows as the run wrote them, whatever git or a spreadsheet has made of their line ends.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

/// Reads a file with each line ending in LF, and without a byte-order mark. No cell of a log holds
/// a CR, so this is all of the file that counts.
pub(super) struct PlainRows<R = BufReader<File>> {
    file: R,
    line: VecDeque<u8>,
}

impl PlainRows {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        Ok(Self { file: BufReader::new(File::open(path)?), line: VecDeque::new() })
    }
}

impl<R: BufRead> BufRead for PlainRows<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.line.is_empty() {
            let mut raw = Vec::new();
            if self.file.read_until(b'\n', &mut raw)? > 0 {
                let line = raw.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&raw);
                let end = line.iter().rposition(|byte| !b"\r\n".contains(byte));
                let line = line[..end.map_or(0, |last| last + 1)].iter().chain(b"\n");
                self.line.extend(line.map(|&byte| if byte == b'\r' { b'\n' } else { byte }));
            }
        }
        self.line.fill_buf()
    }

    fn consume(&mut self, bytes: usize) {
        self.line.consume(bytes);
    }
}

impl<R: BufRead> Read for PlainRows<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.line.read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_line_ends_read_alike() {
        for saved in ["a,b\n1,2\n", "a,b\r\n1,2\r\n", "a,b\r1,2\r", "\u{feff}a,b\r\r\n1,2"] {
            let rows = PlainRows { file: saved.as_bytes(), line: VecDeque::new() };
            assert_eq!(io::read_to_string(rows).unwrap(), "a,b\n1,2\n");
        }
    }
}
