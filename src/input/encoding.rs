//! From a file's bytes to text with `\n` line ends.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::UTF_8;

use super::Fault;

/// The detector takes its prior from a top-level domain. Without a Western one it reads a file
/// whose only accent is that of `naïve` or `Così` as Baltic.
const REGION: &[u8] = b"us";

/// Decoded text, with a warning if its encoding had to be guessed.
#[derive(Debug)]
pub(crate) struct Decoded {
    pub text: String,
    pub warning: Option<Fault>,
}

/// Decodes as a browser does: by the byte-order mark, or else by `chardetng`'s guess.
pub(crate) fn decode(bytes: Vec<u8>) -> Result<Decoded, Fault> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes, true);
    let (text, encoding, malformed) =
        detector.guess(Some(REGION), Utf8Detection::Allow).decode(&bytes);
    let text = match text {
        _ if text.contains('\r') => text.replace("\r\n", "\n").replace('\r', "\n"),
        // Files can be large, so the usual one is not copied.
        Cow::Borrowed(all) if all.len() == bytes.len() => String::from_utf8(bytes).expect("UTF-8"),
        _ => text.into_owned(),
    };
    if let Some((before, _)) = text.split_once('\0') {
        let message = "there is a NUL character on this line; remove it, \
                       or if this is not a text file, save it as plain text (UTF-8)";
        return Err(Fault::at(before.matches('\n').count() + 1, message));
    } else if malformed {
        return Err(Fault::in_file("this is not a text file; save it as plain text (UTF-8)"));
    }
    // Only the Unicode encodings, which are certain, have UTF-8 as their output encoding.
    let warning = (encoding.output_encoding() != UTF_8).then(|| {
        let name = encoding.name().replace("windows", "Windows");
        Fault::in_file(format!("read as {name}; if accents look wrong, save the file as UTF-8"))
    });
    Ok(Decoded { text, warning })
}

/// A program's output without the codes that colour it. One that is cut short ends with its line.
pub(crate) fn without_colours(text: &str) -> Cow<'_, str> {
    let stripped = || itertools::join(text.split('\n').map(anstream::adapter::strip_str), "\n");
    if text.contains('\x1b') { stripped().into() } else { text.into() }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    #[test]
    fn notepads_encodings_give_the_same_text() {
        let units = || "\u{feff}TRé1\r\nBK".encode_utf16();
        for bytes in [
            "TRé1\nBK".into(),
            "\u{feff}TRé1\rBK".into(),
            units().flat_map(u16::to_le_bytes).collect(),
            units().flat_map(u16::to_be_bytes).collect(),
        ] {
            let decoded = decode(bytes).unwrap();
            assert_eq!(decoded.text, "TRé1\nBK");
            assert_eq!(decoded.warning, None);
        }
    }

    #[test]
    fn one_short_name_is_enough_to_read_a_code_page_with_a_warning() {
        let western = "TRé1,Übung 1,Niño,São João,Øvelse,“box” mate,naïve,Così,£5,Œuvre,8×8,– – WK";
        let names = western.split(',').map(|name| (WINDOWS_1252, "Windows-1252", name)).chain([
            (WINDOWS_1251, "Windows-1251", "Задача первая"),
            (SHIFT_JIS, "Shift_JIS", "問題その一"),
        ]);
        for (encoding, label, name) in names {
            let text = format!("1\n{name}\nBK -- -- --\n");
            let decoded = decode(encoding.encode(&text).0.into()).unwrap();
            assert_eq!(decoded.text, text);
            assert!(decoded.warning.unwrap().message.starts_with(&format!("read as {label};")));
        }
    }

    #[test]
    fn a_stray_nul_is_reported_with_its_line() {
        assert_eq!(decode(b"1\r\nTR01\rBK\0 --".to_vec()).unwrap_err().line, Some(3));
    }

    #[test]
    fn binary_files_are_refused() {
        assert!(decode(b"PK\x03\x04\x14\0\0\0".to_vec()).is_err());
    }
}
