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

#[test]
fn lines_keep_their_numbers_and_lose_their_comments() {
    let text = "\u{feff}# title\r\n\r\n Problem #3 # hard\rC#\t#easy\n";
    let found: Vec<_> = lines(text).map(|line| (line.number, line.text)).collect();
    assert_eq!(found, [(3, "Problem #3"), (4, "C#")]);
}

#[test]
fn every_spelling_of_an_empty_square_is_one_cell() {
    let line = lines("--\t.\u{a0}..  — –– wk --- ...").next().unwrap();
    let cells: Vec<_> = line.words().map(Token::of).collect();
    assert_eq!(cells[..5], [Token::Empty; 5]);
    assert_eq!(cells[5..], [Token::Letters(*b"WK"), Token::Other, Token::Other]);
}

#[test]
fn every_clear_spelling_is_read() {
    for text in ["10000", " 10000.0", "10000,000", "10\u{a0}000", "10'000", "10,000.00"] {
        assert_eq!(whole(text, None), Ok(10_000), "{text}");
    }
    assert_eq!(whole("10,000", Some('.')), Ok(10_000));
    assert_eq!(whole("10.000", Some(',')), Ok(10_000));
    assert_eq!(whole("1.000.000", None), Ok(1_000_000));
    for text in ["1e5", "1e+05", "1E+05", "0.1e6", "100e3", "1.000000000000000000e+05"] {
        assert_eq!(whole(text, Some('.')), Ok(100_000), "{text}");
    }
    assert_eq!(whole("1.25e6", Some('.')), Ok(1_250_000));
    assert_eq!(whole("1.8446744073709551615e19", Some('.')), Ok(u64::MAX));
    assert_eq!(whole("9007199254740993.0", Some('.')), Ok((1 << 53) + 1));
    assert_eq!(whole("0.000", Some('.')), Ok(0));
}

#[test]
fn a_doubtful_spelling_is_refused() {
    assert_eq!(whole("10.000", Some('.')), Err(NotWhole::Ambiguous));
    assert_eq!(whole("10,000", None), Err(NotWhole::Ambiguous));
    assert_eq!(whole("1.234", Some('.')), Err(NotWhole::Ambiguous));
    for text in ["1,23E+04", "1.23457E+18", "1.23457e+06"] {
        assert_eq!(whole(text, None), Err(NotWhole::Rounded), "{text}");
    }
    for text in
        ["3.5", "-1", "1,00,000", "12 34", "2e19", "1.5e0", "1e-1", "-1e2", "e5", "ten", "."]
    {
        assert_eq!(whole(text, Some('.')), Err(NotWhole::Other), "{text}");
    }
}
