//! A thread for each pipe of a solver, so that rooklab never waits on one without a time limit.
//! Each thread ends when its pipe closes.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::Builder;

use itertools::Itertools;

pub(super) const LONGEST_LINE_MIB: u64 = 64;
/// The lines that may wait for a solver to read them.
const UNREAD_LINES: usize = 64;
const LAST_LINES: usize = 10;
const LONGEST_LAST_LINE: u64 = 1000;

pub(super) struct TooLong;

pub(super) fn writer(mut pipe: impl Write + Send + 'static) -> io::Result<SyncSender<Vec<u8>>> {
    let (sender, lines) = sync_channel::<Vec<u8>>(UNREAD_LINES);
    Builder::new().spawn(move || lines.iter().try_for_each(|line| pipe.write_all(&line)))?;
    Ok(sender)
}

/// The lines that are not blank.
pub(super) fn reader(
    pipe: impl Read + Send + 'static,
) -> io::Result<Receiver<Result<Vec<u8>, TooLong>>> {
    let (sender, receiver) = sync_channel(1);
    let longest = LONGEST_LINE_MIB << 20;
    let check =
        move |line: Vec<u8>| if line.len() as u64 > longest { Err(TooLong) } else { Ok(line) };
    Builder::new().spawn(move || {
        let written = lines(pipe, longest + 1).filter(|line| !line.trim_ascii().is_empty());
        written.map(check).try_for_each(|line| sender.send(line))
    })?;
    Ok(receiver)
}

/// Passes all on to standard error as it comes, and in the end gives the last lines.
pub(super) fn echo(pipe: impl Read + Send + 'static) -> io::Result<Receiver<String>> {
    let (sender, receiver) = sync_channel(1);
    Builder::new().spawn(move || {
        let mut last = VecDeque::new();
        for line in lines(pipe, LONGEST_LAST_LINE) {
            let _ = io::stderr().write_all(&line);
            if last.len() == LAST_LINES {
                last.pop_front();
            }
            last.push_back(line);
        }
        sender
            .send(last.iter().map(|line| String::from_utf8_lossy(line.trim_ascii_end())).join("\n"))
    })?;
    Ok(receiver)
}

/// Lines with their ends. One of more than `longest` bytes comes in parts.
fn lines(pipe: impl Read, longest: u64) -> impl Iterator<Item = Vec<u8>> {
    let mut pipe = BufReader::new(pipe);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        let length = pipe.by_ref().take(longest).read_until(b'\n', &mut line).ok()?;
        (length > 0).then_some(line)
    })
}
