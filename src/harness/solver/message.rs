//! From a line that a solver wrote to its message.

use serde::de::DeserializeOwned;
use serde_json::error::Category;

use super::Failure;
use crate::input::{printable, quoted};

/// The errors of `serde_json` repeat the bad value, however long it is.
const LONGEST_CAUSE: usize = 200;

/// Unknown fields are ignored.
pub(crate) fn read<T: DeserializeOwned>(line: &[u8]) -> Result<T, Failure> {
    // The standard output of .NET begins with a byte order mark.
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
    let wrote = |what: &str| {
        Failure::fault(format!("wrote {}, {what}", quoted(&String::from_utf8_lossy(line))))
    };
    if !line.starts_with(b"{") {
        return Err(wrote("which is not a JSON object; its own messages belong on standard error"));
    }
    serde_json::from_slice(line).map_err(|error| {
        let cause: String = error.to_string().chars().take(LONGEST_CAUSE).collect();
        match error.classify() {
            Category::Data => wrote(&format!("which is no message for now: {}", printable(&cause))),
            _ => wrote(&format!("which is not one JSON object on one line: {cause}")),
        }
    })
}
