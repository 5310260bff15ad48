//! Knows the statements of some computers that we do not run, so that their listings are not blamed for slips.

use super::tree::StatementKind;
use super::{Reading, parse};

/// Each computer, and how the statements that only it has begin, with their blanks left out.
const COMPUTERS: &[(&str, &[&str])] = &[
    (
        "the TI-99/4A",
        &[
            "CALLCLEAR",
            "CALLHCHAR(",
            "CALLVCHAR(",
            "CALLGCHAR(",
            "CALLCHAR(",
            "CALLSOUND(",
            "CALLKEY(",
            "CALLSCREEN(",
            "CALLCOLOR(",
            "CALLJOYST(",
            "CALLSPRITE(",
            "DISPLAYAT(",
            "ACCEPTAT(",
        ],
    ),
    ("the TRS-80 Color Computer", &["PMODE", "PCLS", "PCLEAR", "HSCREEN", "CLOADM", "AUDIOON"]),
    ("a Sinclair computer", &["PRINTAT", "UNPLOT", "RANDOMIZEUSR", "RANDUSR", "BORDER", "PAPER", "INK", "BRIGHT"]),
    ("the BBC Micro", &["DEFPROC", "ENDPROC", "VDU", "GCOL", "*FX", "ENVELOPE", "COLOUR"]),
    ("an Atari computer", &["GRAPHICS", "SETCOLOR", "DRAWTO", "POSITION", "XIO"]),
];

/// These are plain English too, and count only with a number after them.
const EVERYDAY_WORDS: [&str; 7] = ["BORDER", "PAPER", "INK", "BRIGHT", "COLOUR", "GRAPHICS", "POSITION"];

/// A sentence that names the computer that these lines were written for, if their statements show one.
pub fn computer<'a>(lines: impl Iterator<Item = (u32, &'a str)>, reading: &Reading) -> Option<String> {
    let mut sightings: Vec<(&str, u32, &str)> = Vec::new();
    for (number, code) in lines {
        for statement in parse(code, reading) {
            let text = &code[statement.span.range()];
            let is_bad = matches!(statement.kind, StatementKind::Bad(..));
            if let Some(owner) = owner(text, is_bad) {
                sightings.push((owner, number, text));
            }
        }
    }
    let count = |owner: &str| sightings.iter().filter(|(other, ..)| *other == owner).count();
    let (owner, number, text) = sightings.iter().rev().max_by_key(|(owner, ..)| count(owner))?;
    let quote: String = text.chars().take(24).collect();
    Some(format!(
        "`{quote}` in line {number} shows that this listing is for {owner}, whose BASIC is not one that runs here"
    ))
}

fn owner(statement: &str, is_bad: bool) -> Option<&'static str> {
    let upper = statement.to_ascii_uppercase();
    // `PRINT AT 5,3` can be read, as three items.
    let places_text = upper.strip_prefix("PRINT AT ").is_some_and(|rest| rest.contains(',') && rest.contains(';'));
    if !is_bad && !places_text {
        return None;
    }
    let crunched = upper.split('"').next().unwrap_or_default().replace(' ', "");
    let shows_it = |start: &&str| {
        let Some(rest) = crunched.strip_prefix(start) else { return false };
        if EVERYDAY_WORDS.contains(start) {
            return rest.starts_with(|c: char| c.is_ascii_digit()) && !rest.contains('=');
        }
        // A longer word is a name, with a slip of its own.
        let is_prose = rest.bytes().take(3).filter(u8::is_ascii_alphabetic).count() == 3;
        start.ends_with('(') || start.ends_with("PROC") || !is_prose && !rest.contains('=')
    };
    COMPUTERS.iter().find(|(_, starts)| starts.iter().any(shows_it)).map(|(name, _)| *name)
}
