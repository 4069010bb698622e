//! From a file's bytes to text with `\n` line ends.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::Fault;

/// Decoded text, with a warning if its encoding had to be guessed.
#[derive(Debug)]
pub(crate) struct Decoded {
    pub text: String,
    pub warning: Option<Fault>,
}

/// Decodes UTF-8 and UTF-16, with or without a byte-order mark, and else Windows-1252.
pub(crate) fn decode(mut bytes: Vec<u8>) -> Result<Decoded, Fault> {
    let (encoding, mark) = Encoding::for_bom(&bytes).unwrap_or_else(|| (guess(&bytes), 0));
    bytes.drain(..mark);
    // Files can be large, so their memory is reused where it can be.
    let text = if encoding == UTF_8 {
        String::from_utf8(bytes).ok()
    } else {
        encoding.decode_without_bom_handling_and_without_replacement(&bytes).map(Cow::into_owned)
    };
    let text = text
        .filter(|text| !text.contains('\0'))
        .ok_or_else(|| Fault::in_file("this is not a text file; save it as plain text (UTF-8)"))?;
    let warning = (encoding == WINDOWS_1252).then(|| {
        Fault::in_file("read as Windows-1252; if accents look wrong, save the file as UTF-8")
    });
    Ok(Decoded { text: with_line_feeds(text), warning })
}

fn with_line_feeds(text: String) -> String {
    if !text.contains('\r') {
        return text;
    }
    let mut bytes = text.into_bytes();
    let mut previous = 0;
    bytes.retain_mut(|byte| {
        let ends_crlf = std::mem::replace(&mut previous, *byte) == b'\r' && *byte == b'\n';
        if *byte == b'\r' {
            *byte = b'\n';
        }
        !ends_crlf
    });
    String::from_utf8(bytes).expect("only ASCII bytes were changed")
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        [1..=0x7f, 0, _, 0, ..] => UTF_16LE,
        [0, 1..=0x7f, 0, _, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notepads_encodings_give_the_same_text() {
        let units = || "TRé1\r\nBK".encode_utf16();
        let little: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = units().flat_map(u16::to_be_bytes).collect();
        for bytes in [
            "\u{feff}TRé1\rBK".as_bytes(),
            &[b"\xff\xfe", &little[..]].concat(),
            &[b"\xfe\xff", &big[..]].concat(),
            &little,
            &big,
        ] {
            let decoded = decode(bytes.to_vec()).unwrap();
            assert_eq!(decoded.text, "TRé1\nBK");
            assert_eq!(decoded.warning, None);
        }
    }

    #[test]
    fn a_guessed_code_page_is_a_warning() {
        let decoded = decode(b"TR\xe91 \x96".to_vec()).unwrap();
        assert_eq!(decoded.text, "TRé1 –");
        assert!(decoded.warning.is_some());
    }

    #[test]
    fn binary_files_are_refused() {
        assert!(decode(b"PK\x03\x04\x14\0\0\0".to_vec()).is_err());
    }
}
