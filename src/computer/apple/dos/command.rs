//! Takes a command for DOS apart: a word, a name, and options such as `,A$2000`.

use crate::diagnostic::{Code, Fault, harmless};
use crate::listing::plain_name;

/// Each comes before any that it begins with.
const WORDS: [&str; 28] = [
    "INIT", "LOAD", "SAVE", "RUN", "CHAIN", "DELETE", "LOCK", "UNLOCK", "CLOSE", "READ", "EXEC", "WRITE", "POSITION",
    "OPEN", "APPEND", "RENAME", "CATALOG", "MON", "NOMON", "PR#", "IN#", "MAXFILES", "FP", "INT", "BSAVE", "BLOAD",
    "BRUN", "VERIFY",
];

#[derive(Default)]
pub struct Command {
    /// Empty if the line is.
    pub word: &'static str,
    /// What stands before the first comma.
    pub argument: String,
    /// RENAME's second name.
    pub new_name: String,
    options: Vec<(char, u16)>,
}

/// DOS's SYNTAX ERROR has another number than Applesoft's.
fn wrong<T>(message: String) -> Result<T, Fault> {
    Code::BAD_FILE_NAME.err(harmless(&message))
}

fn option(written: &str) -> Result<(char, u16), Fault> {
    let written = written.replace(' ', "").to_ascii_uppercase();
    let mut characters = written.chars();
    let letter = characters.next().filter(|letter| "ABDLRSV".contains(*letter));
    let digits = characters.as_str();
    let number = digits.strip_prefix('$').map_or_else(|| digits.parse(), |hex| u16::from_str_radix(hex, 16));
    match letter.zip(number.ok()) {
        Some(option) => Ok(option),
        None => wrong(format!("`{written}` is no option of DOS: that is A, B, D, L, R, S or V, and a number")),
    }
}

impl Command {
    pub fn parse(line: &str) -> Result<Self, Fault> {
        if line.trim().is_empty() {
            return Ok(Self::default());
        }
        let after = |word: &str| {
            word.chars()
                .try_fold(line, |rest, letter| rest.trim_start().strip_prefix([letter, letter.to_ascii_lowercase()]))
        };
        let Some((word, rest)) = WORDS.iter().find_map(|&word| Some((word, after(word)?))) else {
            return wrong(format!("`{}` is no command of DOS 3.3", line.trim()));
        };
        let mut parts = rest.split(',').map(str::trim);
        // DOS had no folders, so a slash is only part of a name.
        let mut next_name = || parts.next().filter(|name| !name.is_empty()).map(plain_name).unwrap_or_default();
        let mut command = Self { word, argument: next_name(), ..Self::default() };
        match word {
            // Their options are bare letters.
            "MON" | "NOMON" => return Ok(command),
            "RENAME" => command.new_name = next_name(),
            _ => {}
        }
        command.options = parts.map(option).collect::<Result<_, _>>()?;
        Ok(command)
    }

    pub fn name(&self) -> Result<&str, Fault> {
        if self.argument.is_empty() { wrong(format!("{} needs a file's name", self.word)) } else { Ok(&self.argument) }
    }

    pub fn option(&self, wanted: char) -> Option<u16> {
        self.options.iter().find(|(letter, _)| *letter == wanted).map(|&(_, number)| number)
    }

    pub fn needed_option(&self, wanted: char) -> Result<u16, Fault> {
        self.option(wanted).map_or_else(|| wrong(format!("{} needs the option {wanted}", self.word)), Ok)
    }

    pub fn slot(&self) -> Result<usize, Fault> {
        match self.argument.parse() {
            Ok(slot @ 0..=7) => Ok(slot),
            _ => wrong(format!("{} needs a slot from 0 to 7", self.word)),
        }
    }
}
