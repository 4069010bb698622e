//! Text as people save it: its encodings, its lines and cells, and the faults found in it.

mod encoding;
mod fault;
mod tokens;
mod whole;

pub(crate) use encoding::{decode, without_colours};
pub use fault::{Fault, ParseError};
pub(crate) use fault::{
    Faults, is_plain_name, missing_value_warning, printable, quoted, suggestion,
};
pub(crate) use tokens::{
    Line, Token, commonest_width, is_dash, is_space, lines, raw_lines, starts_comment,
};
pub(crate) use whole::{NotWhole, whole};
