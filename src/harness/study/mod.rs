//! A study: the runs that one experiment file asks for.

#[expect(dead_code, reason = "for studies")]
mod manifest;
