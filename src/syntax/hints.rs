//! Guesses at what a faulty statement was meant to say. A guess is offered only where there is just one.

use super::lexer;
use crate::diagnostic::Span;
use crate::dialect::Dialect;
use crate::dialect::teletypes::ECMA55;
use crate::dialect::vocabulary::{Dialects, Word};
use crate::value::fields;

/// A hint for the fault at `span`, from the words of the statement that holds it.
pub fn for_slip(code: &str, span: Span, dialect: &Dialect, known: Dialects) -> Option<String> {
    let at = span.range().start;
    let (statement, words) = (statement_at(code, at), words_around(code, at));
    let mut strangers = words.iter().filter(|word| dialect.words.get().named(word).is_none());
    (words.iter().find_map(|word| letter_in_number(word)))
        .or_else(|| split_keyword(statement, dialect))
        .or_else(|| strangers.clone().find_map(|word| from_other_dialect(word, dialect, known)))
        .or_else(|| strangers.find_map(|word| misspelt(word, dialect)).map(|meant| format!("did you mean {meant}?")))
        .or_else(|| surplus_bracket(statement).filter(|_| code.get(span.range()) == Some(")")))
}

/// The digits that letters were scanned for.
pub fn as_digits(word: &str) -> String {
    word.replace(['O', 'o'], "0").replace(['I', 'l', 'L'], "1")
}

/// A hint for a line that was typed as `2O PRINT`, and so was stored as line 2.
pub fn for_line_number(line: &str) -> Option<String> {
    let (number, rest) = line.split_once(' ')?;
    letter_in_number(&number.to_ascii_uppercase()).filter(|_| rest.trim_start().starts_with(char::is_alphabetic))
}

/// The line from the start of the statement that holds the place `at`.
fn statement_at(code: &str, at: usize) -> &str {
    let mut statement = code;
    while let length = fields::length_until(statement, ":\\")
        && code.len() - statement.len() + length < at.min(code.len())
    {
        statement = &statement[length + 1..];
    }
    statement.trim_start()
}

/// The first word of the statement, and those that touch the place `at`, in capitals.
fn words_around(code: &str, at: usize) -> Vec<String> {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || c == '$';
    let Some((before, after)) = code.split_at_checked(at) else { return Vec::new() };
    let touching = format!("{}{after}", &before[before.trim_end_matches(is_in_word).len()..]);
    let previous = before.trim_end_matches(is_in_word).trim_end().rsplit(|c| !is_in_word(c)).next();
    let first_word = |text: &str| text.split(|c| !is_in_word(c)).next().unwrap_or_default().to_ascii_uppercase();
    [&touching, statement_at(code, at), previous.unwrap_or_default()].map(first_word).into()
}

fn letter_in_number(word: &str) -> Option<String> {
    let mended = as_digits(word);
    let letter = word.chars().find(|c| c.is_alphabetic())?;
    let is_number = word.starts_with(|c: char| c.is_ascii_digit()) && mended.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| format!("`{word}` has the letter {letter} in it; did you mean {mended}?"))
}

/// A scanner's `G OTO`.
fn split_keyword(statement: &str, dialect: &Dialect) -> Option<String> {
    let (first, rest) = statement.split_once(' ').filter(|(first, _)| !first.eq_ignore_ascii_case("GO"))?;
    let joined = format!("{first}{}", lexer::word(rest));
    let vocabulary = dialect.words.get();
    let word = vocabulary.named(&joined).filter(|word| word.starts_statement() && vocabulary.named(first).is_none())?;
    Some(format!("did you mean {}, with no blank in it?", word.spelling))
}

fn surplus_bracket(statement: &str) -> Option<String> {
    let statement = &statement[..fields::length_until(statement, ":\\")];
    let count = |bracket: char| statement.split('"').step_by(2).flat_map(|code| code.matches(bracket)).count();
    let (opening, closing) = (count('('), count(')'));
    (closing > opening).then(|| format!("this statement has {opening} of `(` and {closing} of `)`"))
}

fn from_other_dialect(word: &str, dialect: &Dialect, known: Dialects) -> Option<String> {
    let owners = known.owners(word).join(", ");
    (!owners.is_empty()).then(|| format!("{word} belongs to {owners}, and this listing is read as {}", dialect.name))
}

/// The one keyword that a word is a letter away from, or is with its digits read as letters.
pub fn misspelt(word: &str, dialect: &Dialect) -> Option<&'static str> {
    let vocabulary = dialect.words.get();
    if let Some(found) = vocabulary.named(&word.replace('0', "O").replace('1', "I")) {
        return Some(found.spelling);
    }
    match near_keywords(word, dialect)[..] {
        [only] => Some(only),
        _ => None,
    }
}

/// The keywords that a word in capitals is a letter away from.
pub fn near_keywords(word: &str, dialect: &Dialect) -> Vec<&'static str> {
    // Any short word is near to some short keyword, so only the commonest of those are offered.
    let is_likely = |known: &&Word| {
        let is_standard = ECMA55.words.get().named(known.spelling).is_some();
        !known.is_other_spelling && known.spelling.len() > if is_standard || known.spelling == "RUN" { 2 } else { 3 }
    };
    let is_near = |known: &&Word| {
        word.len() > 2
            && word.len().abs_diff(known.spelling.len()) <= 1
            && strsim::osa_distance(word, known.spelling) == 1
    };
    // `GOTO5` and `LETB` are a letter away from a keyword too, but that letter is not surplus.
    let is_crunched = |known: &Word| {
        let last = &known.spelling[known.spelling.len() - 1..];
        known.functions.is_empty() && word.starts_with(known.spelling) && !word.ends_with(last)
    };
    let near = dialect.words.get().words().filter(is_near).filter(is_likely);
    near.filter(|known| !is_crunched(known)).map(|known| known.spelling).collect()
}
