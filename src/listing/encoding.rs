//! From the bytes of a text file, with any padding, to text with plain line ends.

use crate::diagnostic::{Code, Fault};
use crate::value::charset::{CODE_PAGE_437, NamedEncoding};

const END_MARK: char = '\x1a';

pub fn decode(bytes: &[u8], encoding: Option<NamedEncoding>) -> Result<String, Fault> {
    let text = match encoding {
        Some(encoding) => encoding.read(bytes),
        None => CODE_PAGE_437.read(bytes),
    };
    // Paper tape has NULs before, between and after its lines, so they do not make a file binary.
    let text = before_end_mark(&text).replace('\0', "");
    let text = text.replace("\r\n", "\n").replace("\n\r", "\n").replace('\r', "\n");
    let numbered = text.lines().filter(|line| super::split_number(line).is_some()).map(str::len).sum::<usize>();
    let controls = text.bytes().filter(|byte| matches!(byte, 1..=6 | 14..=26 | 28..=31)).count();
    if controls > text.chars().count() / 50 && numbered < text.len() / 2 {
        return Code::BAD_FILE_MODE.err("this is a binary file, not a listing");
    }
    Ok(text)
}

/// CP/M and DOS end a file with Ctrl-Z, and leave whatever was on the disk after it. Inside a string it is an arrow.
fn before_end_mark(text: &str) -> &str {
    let mut is_quoted = false;
    for (at, c) in text.char_indices() {
        let string_goes_on = || text[at..].chars().take(255).find(|c| "\"\r\n".contains(*c)) == Some('"');
        match c {
            '"' => is_quoted = !is_quoted,
            '\r' | '\n' => is_quoted = false,
            END_MARK if !(is_quoted && string_goes_on()) => return &text[..at],
            _ => {}
        }
    }
    text
}
