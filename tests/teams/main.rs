//! Teams as a library, against answers from a separate solver and published tables.

mod evolution;
mod rules;
