//! Applesoft as it lay in memory and on disk: each line is the address of the next, its number, its text with one
//! byte for each keyword, and a zero. DOS puts the length of it all in front.

use super::characters::{CHARSET, HIGH_BIT, listed};
use super::memory::LISTING;
use crate::diagnostic::{Code, Fault};
use crate::listing::Detokenised;

/// From 128 on. This is also the order in which Applesoft tries them.
#[rustfmt::skip]
const KEYWORDS: [&str; 107] = [
    "END", "FOR", "NEXT", "DATA", "INPUT", "DEL", "DIM", "READ", "GR", "TEXT", "PR#", "IN#", "CALL", "PLOT", "HLIN",
    "VLIN", "HGR2", "HGR", "HCOLOR=", "HPLOT", "DRAW", "XDRAW", "HTAB", "HOME", "ROT=", "SCALE=", "SHLOAD", "TRACE",
    "NOTRACE", "NORMAL", "INVERSE", "FLASH", "COLOR=", "POP", "VTAB", "HIMEM:", "LOMEM:", "ONERR", "RESUME", "RECALL",
    "STORE", "SPEED=", "LET", "GOTO", "RUN", "IF", "RESTORE", "&", "GOSUB", "RETURN", "REM", "STOP", "ON", "WAIT",
    "LOAD", "SAVE", "DEF", "POKE", "PRINT", "CONT", "LIST", "CLEAR", "GET", "NEW", "TAB(", "TO", "FN", "SPC(", "THEN",
    "AT", "NOT", "STEP", "+", "-", "*", "/", "^", "AND", "OR", ">", "=", "<", "SGN", "INT", "ABS", "USR", "FRE",
    "SCRN(", "PDL", "POS", "SQR", "RND", "LOG", "EXP", "COS", "SIN", "TAN", "ATN", "PEEK", "LEN", "STR$", "VAL", "ASC",
    "CHR$", "LEFT$", "RIGHT$", "MID$",
];
/// The link, the number and the closing zero.
const OVERHEAD: usize = 5;
/// A file on a disk may be padded to the end of its last sector, and have one sector more.
const MOST_PADDING: usize = 512;

/// Which part of a line a byte is in. Only code has tokens.
#[derive(Default)]
struct Context {
    is_quoted: bool,
    is_data: bool,
    is_remark: bool,
}

impl Context {
    fn is_code(&self) -> bool {
        !(self.is_quoted || self.is_data || self.is_remark)
    }

    fn pass_character(&mut self, byte: u8) {
        self.is_quoted ^= byte == b'"';
        self.is_data &= byte != b':' || self.is_quoted;
    }

    fn pass_keyword(&mut self, keyword: &str) {
        self.is_data = keyword == "DATA";
        self.is_remark = keyword == "REM";
    }
}

fn word_at(bytes: &[u8], at: usize) -> Option<u16> {
    Some(u16::from_le_bytes([*bytes.get(at)?, *bytes.get(at + 1)?]))
}

/// The text of the line that `bytes` begin with, if it is whole.
fn first_text(bytes: &[u8]) -> Option<&[u8]> {
    let text = bytes.get(4..)?;
    Some(&text[..text.iter().position(|&byte| byte == 0)?])
}

/// Whether the first line's link fits its length. A listing begins one byte into a page, and nearly always at 2049.
fn begins_listing(bytes: &[u8], has_length: bool) -> bool {
    let Some((link, text)) = word_at(bytes, 0).zip(first_text(bytes)) else { return false };
    let start = usize::from(link).saturating_sub(text.len() + OVERHEAD);
    let has_token = text.iter().any(|byte| !byte.is_ascii());
    start == LISTING.into() || has_token && text.len() < 256 && (has_length && start > 256 || start % 1024 == 1)
}

pub fn read(bytes: &[u8]) -> Option<Result<Detokenised, Fault>> {
    let length = word_at(bytes, 0)?;
    let has_length = (bytes.len() - 2).checked_sub(length.into()).is_some_and(|padding| padding < MOST_PADDING);
    // Commodore's files begin with the address 2049, where DOS has the length.
    let may_be_commodores = length == LISTING;
    if (has_length || !may_be_commodores) && begins_listing(&bytes[2..], has_length) {
        let end = (2 + usize::from(length)).min(bytes.len());
        Some(lines(&bytes[2..end], usize::from(may_be_commodores)))
    } else {
        begins_listing(bytes, false).then(|| lines(bytes, 0))
    }
}

fn lines(mut bytes: &[u8], mut doubts: usize) -> Result<Detokenised, Fault> {
    let mut lines: Vec<(u32, String)> = Vec::new();
    // Applesoft looks only at the upper half of a link, and DOS may leave out the last byte.
    while bytes != [0] && bytes.get(1) != Some(&0) {
        let Some((number, text)) = word_at(bytes, 2).zip(first_text(bytes)) else {
            let place = lines.last().map_or("in its first line".into(), |(number, _)| format!("after line {number}"));
            return Code::BAD_FILE_MODE.err(format!("this Applesoft file is damaged: it is cut short {place}"));
        };
        lines.push((number.into(), format!("{number} {}", spelled(text, &mut doubts))));
        bytes = &bytes[text.len() + OVERHEAD..];
    }
    Ok(Detokenised { lines, doubts })
}

/// Words get a blank on each side, so that none can be read as part of another.
fn spelled(text: &[u8], doubts: &mut usize) -> String {
    let mut line = String::new();
    let mut context = Context::default();
    for (index, &byte) in text.iter().enumerate() {
        match byte.checked_sub(HIGH_BIT).and_then(|token| KEYWORDS.get(usize::from(token))) {
            Some(keyword) if context.is_code() => {
                context.pass_keyword(keyword);
                let is_word = keyword.starts_with(char::is_alphabetic);
                if is_word && line.ends_with(|c: char| c.is_ascii_alphanumeric() || "$%)\":".contains(c)) {
                    line.push(' ');
                }
                line += keyword;
                let is_function = byte > 0xD1;
                let is_followed = text.get(index + 1).is_some_and(|&next| next != b':');
                if keyword.ends_with(char::is_alphanumeric) && !is_function && is_followed && context.is_code() {
                    line.push(' ');
                }
            }
            _ => {
                // Applesoft drops the blanks from code.
                *doubts += usize::from(context.is_code() && (byte == b' ' || !byte.is_ascii()));
                context.pass_character(byte);
                line.push(listed(byte));
            }
        }
    }
    line
}

/// The token that `text` begins with, its keyword, and what follows it.
fn first_token(text: &str) -> Option<(u8, &'static str, &str)> {
    if let Some(rest) = text.strip_prefix('?') {
        return first_token("PRINT").map(|(token, keyword, _)| (token, keyword, rest));
    }
    KEYWORDS.iter().zip(HIGH_BIT..).find_map(|(&keyword, token)| {
        let rest = keyword.chars().try_fold(text, |rest, letter| {
            rest.trim_start_matches(' ').strip_prefix([letter, letter.to_ascii_lowercase()])
        })?;
        (keyword != "AT" || !rest.starts_with(['N', 'O', 'n', 'o'])).then_some((token, keyword, rest))
    })
}

/// The bytes that these lines would be in memory, as far as there is room for them.
pub fn tokenise<'a>(lines: impl Iterator<Item = (u32, &'a str)>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (number, mut code) in lines {
        let mut text = Vec::new();
        let mut context = Context::default();
        while let Some(first) = code.chars().next() {
            if context.is_code() && first == ' ' {
                code = &code[1..];
            } else if context.is_code()
                && let Some((token, keyword, rest)) = first_token(code)
            {
                context.pass_keyword(keyword);
                text.push(token);
                code = rest;
            } else {
                let byte = (CHARSET.encode)(first).unwrap_or(b'?');
                text.push(if context.is_code() { byte.to_ascii_uppercase() } else { byte });
                context.pass_character(byte);
                code = &code[first.len_utf8()..];
            }
        }
        let Ok(link) = u16::try_from(usize::from(LISTING) + bytes.len() + text.len() + OVERHEAD) else { break };
        bytes.extend([&link.to_le_bytes()[..], &(number as u16).to_le_bytes(), &text, &[0]].concat());
    }
    bytes.extend([0, 0]);
    bytes
}
