//! Turns the bytes that a terminal or a pipe sends into keys.

use std::collections::VecDeque;

use super::keyboard::Key;

/// No key or report of a click takes more bytes than this.
const LONGEST_KEY: usize = 32;

/// Bytes from a terminal, on their way to being keys.
#[derive(Default)]
pub struct KeyReader {
    bytes: VecDeque<u8>,
    /// The last key was a carriage return, so a line feed now is part of it.
    follows_return: bool,
}

/// How many bytes were read, and the key, if they stand for one.
type Read = (usize, Option<Key>);

impl KeyReader {
    /// Adds what has come.
    pub fn push(&mut self, bytes: &[u8]) {
        self.bytes.extend(bytes);
    }

    /// Whether no bytes are left over.
    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    /// The next key, if all of it has come. With `is_all`, no more is about to come, so an Escape stands alone.
    pub fn next(&mut self, is_all: bool) -> Option<Key> {
        loop {
            let bytes: Vec<u8> = self.bytes.iter().copied().take(LONGEST_KEY).collect();
            let first = *bytes.first()?;
            let alone = if first == 0x1B { Key::Escape } else { Key::Code(first) };
            let is_all = is_all || bytes.len() == LONGEST_KEY;
            let (length, key) = read(&bytes).or(is_all.then_some((1, Some(alone))))?;
            self.bytes.drain(..length);
            let is_second_half = std::mem::replace(&mut self.follows_return, first == b'\r') && first == b'\n';
            if key.is_some() && !is_second_half {
                return key;
            }
        }
    }
}

/// Nothing, if the bytes are only the start of a key.
fn read(bytes: &[u8]) -> Option<Read> {
    let key = match *bytes {
        [b'\r' | b'\n', ..] => Key::Return,
        [0x08 | 0x7F, ..] => Key::Backspace,
        [0x1B] => return None,
        [0x1B, b'[' | b'O', ref rest @ ..] => return sequence(rest).map(|(length, key)| (length + 2, key)),
        [0x1B, ..] => Key::Escape,
        _ => {
            let chunk = bytes.utf8_chunks().next()?;
            return match chunk.valid().chars().next() {
                Some(c) => Some((c.len_utf8(), Some(Key::Char(c)))),
                None if str::from_utf8(bytes).is_err_and(|error| error.error_len().is_none()) => None,
                None => Some((1, Some(Key::Code(bytes[0])))),
            };
        }
    };
    Some((1, Some(key)))
}

fn sequence(bytes: &[u8]) -> Option<Read> {
    let length = bytes.iter().position(|byte| !(b'0'..=b'?').contains(byte))?;
    let parameters = String::from_utf8_lossy(&bytes[..length]);
    let numbers: Vec<u16> = parameters.trim_start_matches('<').split(';').filter_map(|it| it.parse().ok()).collect();
    let key = match (bytes[length], &numbers[..]) {
        // xterm's older report of a click: three bytes, each 32 too high.
        (b'M', []) => {
            let &[button, column, row] = bytes.get(length + 1..)?.first_chunk()?;
            let click = Key::Click { row: row.saturating_sub(32), column: column.saturating_sub(32) };
            return Some((length + 4, Some(click).filter(|_| button == 32)));
        }
        (b'M', &[0, column, row]) => Key::Click { row: row.min(255) as u8, column: column.min(255) as u8 },
        (b'A', _) => Key::Up,
        (b'B', _) => Key::Down,
        (b'C', _) => Key::Right,
        (b'D', _) => Key::Left,
        (b'H', _) | (b'~', [1 | 7, ..]) => Key::Home,
        (b'F', _) | (b'~', [4 | 8, ..]) => Key::End,
        (b'Z', _) => Key::BackTab,
        (b'~', [2, ..]) => Key::Insert,
        (b'~', [3, ..]) => Key::Delete,
        (b'~', [5, ..]) => Key::PageUp,
        (b'~', [6, ..]) => Key::PageDown,
        (last @ b'P'..=b'S', _) => Key::Function(last - b'P' + 1),
        (b'~', &[number @ 11..=15, ..]) => Key::Function(number as u8 - 10),
        (b'~', &[number @ 17..=21, ..]) => Key::Function(number as u8 - 11),
        _ => return Some((length + 1, None)),
    };
    Some((length + 1, Some(key)))
}
