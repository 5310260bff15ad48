//! Reading a sequential file: INPUT#, LINE INPUT# and INPUT$.

use std::borrow::Cow;
use std::collections::VecDeque;

use super::{Channel, Files, Mode};
use crate::diagnostic::{Code, Fault};
use crate::dialect::statements::Takes;
use crate::limits;
use crate::runtime::Runtime;
use crate::value::charset::{Charset, as_unicode};
use crate::value::text::{self, BLANK, COMMA, Char, END_MARK, LINE_FEED, QUOTE, RETURN, Text};
use crate::value::{Type, Value, number};

/// The text of a data file, unless its bytes are the computer's own codes. A closing Ctrl-Z says that they are.
pub fn unicode_in(bytes: &[u8]) -> Option<Cow<'_, str>> {
    as_unicode(bytes).filter(|_| bytes.last() != Some(&(END_MARK as u8)) && !is_unmarked_drawing(bytes))
}

/// Format 1 had no closing Ctrl-Z, and a few pairs of box-drawing codes that it wrote, such as `═╗`, happen to be
/// UTF-8. A letter of an editor's that has such bytes stands beside other letters.
fn is_unmarked_drawing(bytes: &[u8]) -> bool {
    let is_box = |byte: &u8| matches!(byte, 0xB0..0xC0 | 0xC8..0xCE | 0xDB..0xE0);
    let is_in_word = |pair: &[u8]| pair.iter().any(is_box) && pair.iter().any(u8::is_ascii_lowercase);
    bytes.iter().any(is_box)
        && bytes.iter().all(|byte| byte.is_ascii() || is_box(byte))
        && bytes.ends_with(b"\r\n")
        && !bytes.windows(2).any(is_in_word)
}

fn take_until(rest: &mut &[Char], ends: &[Char], most: usize) -> Text {
    let length = rest.iter().take(most).take_while(|code| !ends.contains(code) && **code != END_MARK).count();
    rest.split_off(..length).unwrap_or_default().to_vec()
}

fn skip_blanks(rest: &mut &[Char]) {
    *rest = &rest[rest.iter().take_while(|&&code| code == BLANK).count()..];
}

fn skip_line_end(rest: &mut &[Char]) {
    for end in [RETURN, LINE_FEED] {
        *rest = rest.strip_prefix(&[end]).unwrap_or(rest);
    }
}

/// Takes the next item off the front of a file's text, as INPUT# does.
fn take_item(rest: &mut &[Char], ty: Type, charset: &Charset) -> Option<Value> {
    skip_blanks(rest);
    let first = *rest.first().filter(|&&first| first != END_MARK)?;
    let value = if ty != Type::Text {
        let digits = take_until(rest, &[COMMA, RETURN, LINE_FEED, BLANK], usize::MAX);
        Value::Number(number::read(&charset.string(&digits)).0, ty)
    } else if first == QUOTE {
        let item = take_until(&mut &rest[1..], &[QUOTE], usize::MAX);
        *rest = rest.get(item.len() + 2..).unwrap_or_default();
        Value::Text(item)
    } else {
        let mut item = take_until(rest, &[COMMA, RETURN, LINE_FEED], usize::MAX);
        while item.pop_if(|last| matches!(*last, BLANK | text::TAB)).is_some() {}
        Value::Text(item)
    };
    skip_blanks(rest);
    match rest.strip_prefix(&[COMMA]) {
        Some(after) => *rest = after,
        None => skip_line_end(rest),
    }
    Some(value)
}

/// A line that is longer than a string can be comes in parts.
fn take_line(rest: &mut &[Char], longest: usize) -> Option<Value> {
    rest.first().filter(|&&first| first != END_MARK)?;
    let line = take_until(rest, &[RETURN, LINE_FEED], longest);
    skip_line_end(rest);
    Some(Value::Text(line))
}

impl Files {
    pub(super) fn read_text(&self, path: &str) -> Result<Text, Fault> {
        let lengths =
            self.channels.values().map(|it| if let Mode::Reading { text, .. } = &it.mode { text.len() } else { 0 });
        if lengths.sum::<usize>() as u64 > limits::DATA_FILE_BYTES {
            return Code::DEVICE.err(format!("cannot use \"{path}\": too many large files are open"));
        }
        let bytes = self.folder.read_whole(path, limits::DATA_FILE_BYTES)?;
        Ok(unicode_in(&bytes).map_or_else(|| text::from_bytes(&bytes), |text| self.charset.text(&text)))
    }

    /// Reads from the front of a file's text. There is nothing to return if the file is the keyboard.
    fn read<T>(&mut self, number: usize, take: impl FnOnce(&mut &[Char]) -> Option<T>) -> Result<Option<T>, Fault> {
        match self.channel(number)? {
            Channel { mode: Mode::Terminal, .. } => Ok(None),
            Channel { mode: Mode::Random(_), .. } => self.read_from_record(number, take).map(Some),
            Channel { mode: Mode::Reading { text, at }, name, .. } => {
                let mut rest = &text[*at..];
                let past_end = || Code::INPUT_PAST_END.fault(format!("input past the end of \"{name}\""));
                let taken = take(&mut rest).ok_or_else(past_end)?;
                *at = text.len() - rest.len();
                Ok(Some(taken))
            }
            channel => channel.wrong_mode("reading"),
        }
    }
}

impl Runtime {
    pub fn input_from_file(
        &mut self,
        number: usize,
        types: &[Type],
        takes: Takes,
    ) -> Result<Option<VecDeque<Value>>, Fault> {
        let (charset, longest) = (self.charset(), self.vm.memory.longest_string);
        self.files.read(number, |rest| {
            let take = |&ty| match takes {
                Takes::Items | Takes::Code => take_item(rest, ty, charset),
                Takes::Line => take_line(rest, longest),
                Takes::LineWithEnd => take_line(rest, longest - 2),
            };
            types.iter().map(take).collect()
        })
    }

    /// INPUT$. There is nothing to return if the file is the keyboard.
    pub fn characters_from_file(&mut self, number: usize, count: usize) -> Result<Option<Text>, Fault> {
        self.files.read(number, |rest| rest.split_off(..count).map(Text::from))
    }
}
