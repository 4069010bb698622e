//! Values as stored bytes. No other file knows of bincode, which is unmaintained and may have to
//! be replaced.

use bincode::config::{self, Config};
use bincode::error::DecodeError;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Appends `value` to `bytes`.
pub(crate) fn encode(value: &impl Serialize, bytes: &mut Vec<u8>) {
    bincode::serde::encode_into_std_write(value, bytes, config::legacy())
        .expect("stored types are plain data, and memory takes every write");
}

/// Takes a value off the start of `bytes`.
pub(crate) fn decode<T: DeserializeOwned>(bytes: &mut &[u8]) -> Result<T, String> {
    // Bincode allocates what a length claims, up to a limit that has to be a constant.
    const SMALL: usize = 1 << 24;
    const LARGE: usize = 1 << 28;
    let (value, length) = match bytes.len() {
        ..SMALL => within(bytes, config::legacy().with_limit::<SMALL>()),
        SMALL..LARGE => within(bytes, config::legacy().with_limit::<LARGE>()),
        _ => within(bytes, config::legacy().with_limit::<{ u32::MAX as usize }>()),
    }?;
    *bytes = &bytes[length..];
    Ok(value)
}

/// The value that takes up all of `bytes`.
pub(crate) fn decode_all<T: DeserializeOwned>(mut bytes: &[u8]) -> Result<T, String> {
    let value = decode(&mut bytes)?;
    if bytes.is_empty() { Ok(value) } else { Err("it has stray bytes".to_owned()) }
}

fn within<T: DeserializeOwned>(bytes: &[u8], config: impl Config) -> Result<(T, usize), String> {
    bincode::serde::decode_from_slice(bytes, config).map_err(|error| match error {
        DecodeError::OtherString(cause) => cause,
        _ => "its contents cannot be decoded".to_owned(),
    })
}
