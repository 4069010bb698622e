//! Values as bytes. No other module knows of bincode.

use bincode::config::{self, Config};
use bincode::error::DecodeError;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Appends `value` to `bytes`.
pub(crate) fn encode(value: &impl Serialize, bytes: &mut Vec<u8>) {
    bincode::serde::encode_into_std_write(value, bytes, config::legacy())
        .expect("stored types are plain data, and memory takes every write");
}

/// The value at the start of `bytes`, and the number of bytes that it takes.
pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<(T, usize), String> {
    // Bincode allocates what a length claims, up to a limit that has to be a constant.
    const SMALL: usize = 1 << 24;
    const LARGE: usize = 1 << 28;
    match bytes.len() {
        ..SMALL => within(bytes, config::legacy().with_limit::<SMALL>()),
        SMALL..LARGE => within(bytes, config::legacy().with_limit::<LARGE>()),
        _ => within(bytes, config::legacy().with_limit::<{ u32::MAX as usize }>()),
    }
}

fn within<T: DeserializeOwned>(bytes: &[u8], config: impl Config) -> Result<(T, usize), String> {
    bincode::serde::decode_from_slice(bytes, config).map_err(|error| match error {
        DecodeError::OtherString(cause) => cause,
        _ => "its contents cannot be decoded".to_owned(),
    })
}
