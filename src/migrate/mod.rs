//! Formats 1 to 3 of `experience.bin`, and how they become format 4. Only opening a run calls this,
//! and nothing else knows that there were other formats.
//!
//! The order of each struct's fields and of each enum's variants is a format, so none may change. For
//! the same reason it uses none of the program's types, and writes all defaults as they were then.

mod endgame;
mod record;
mod teams;

use self::record::{Puzzle, Record};
use crate::codec::encode;

/// What follows the header in a file of that `format`, as format 4 has it.
pub(crate) fn upgrade(format: u32, mut payload: &[u8]) -> Result<Vec<u8>, String> {
    if format == 0 {
        return Err("there is no format version 0".to_owned());
    }
    let mut record = Record::read(format, &mut payload)?;
    let job = match record.puzzle {
        Puzzle::Endgame => endgame::upgrade(&mut record, payload)?,
        Puzzle::Teams => teams::upgrade(&mut record, payload)?,
    };
    let mut upgraded = Vec::new();
    encode(&record.upgraded(&job), &mut upgraded);
    upgraded.extend(job.state);
    Ok(upgraded)
}
