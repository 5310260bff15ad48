//! The single edits that may undo a slip.

use std::ops::Range;

use super::evidence::{Evidence, words};
use crate::dialect::keywords::Keyword;
use crate::syntax::hints;
use crate::syntax::lexer::{self, Token, TokenKind};

/// A word that is written the same way more often than this is a habit, and no slip.
const MOST_REPEATS: usize = 2;

/// A place in the line, and what to put there.
type Edit = (Range<usize>, String);

/// The line after each edit that can be made to the statement at `place`.
pub fn of(code: &str, place: Range<usize>, may_guess: bool, evidence: &Evidence<'_>) -> Vec<String> {
    let tokens = lexer::tokens(code, evidence.reading);
    let mut edits: Vec<Edit> = Vec::new();
    for word in words(code, &tokens).into_iter().filter(|word| word.end > place.start && word.start < place.end) {
        let word = word.start.max(place.start)..word.end.min(place.end);
        edits.extend(number(code, word.clone(), &tokens, evidence));
        edits.extend(name(code, word.clone(), evidence));
        edits.extend(look_alike_keywords(code, word.clone(), evidence));
        if may_guess {
            // Anything at all is sound after REM, so that guess needs more: the place of a statement, and a blank.
            let may_be_remark = word.start == place.start && code[word.end..].starts_with(' ');
            let guesses = misspelt_keywords(code, word, evidence).into_iter();
            edits.extend(guesses.filter(|(_, keyword)| may_be_remark || !keyword.eq_ignore_ascii_case("REM")));
        }
    }
    edits.extend(equals_sign(code, place.clone(), &tokens, evidence));
    if place.start == 0 && code.starts_with(". ") {
        edits.push((0..1, String::new()));
    }
    edits.into_iter().map(|(place, text)| format!("{}{text}{}", &code[..place.start], &code[place.end..])).collect()
}

/// `1O0` for 100. A capital I is taken for 1 only in a line's number, as `2I` may be a product that lost its sign.
fn number(code: &str, word: Range<usize>, tokens: &[Token], evidence: &Evidence<'_>) -> Option<Edit> {
    let is_in_word = |token: &&Token| token.span.range().end > word.start && token.span.range().start < word.end;
    let last_keyword = tokens.iter().filter(is_in_word).rfind(|token| matches!(token.kind, TokenKind::Keyword(_)));
    let start = last_keyword.map_or(word.start, |keyword| keyword.span.range().end.min(word.end));
    let previous = tokens.iter().rfind(|token| token.span.range().end <= start).map(|token| token.kind);
    let is_line = matches!(previous, Some(TokenKind::Keyword(Keyword::Goto | Keyword::Gosub | Keyword::Then)));
    let text = &code[start..word.end];
    let letters = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_alike = text.chars().all(|c| c.is_ascii_digit() || "Ool".contains(c) || is_line && c == 'I');
    let may_be_name =
        evidence.sets(letters) && !is_line || text.starts_with(['O', 'o']) && !code[..start].ends_with('.');
    (is_alike && !letters.is_empty() && !may_be_name).then(|| (start..word.end, hints::as_digits(text)))
}

/// `l` for I or 1 in a name that the listing has.
fn name(code: &str, word: Range<usize>, evidence: &Evidence<'_>) -> Vec<Edit> {
    let text = &code[word.clone()];

    let names = ["I", "1"].into_iter().map(|letter| text.replace('l', letter));
    names
        .filter(|name| name != text && name.starts_with(char::is_alphabetic) && evidence.count_of(name) > 0)
        .map(|name| (word.clone(), name))
        .collect()
}

/// `G0T0` and `PRlNT`, anywhere in a word, as a crunched listing has them.
fn look_alike_keywords(code: &str, word: Range<usize>, evidence: &Evidence<'_>) -> Vec<Edit> {
    let as_letters = code[word.clone()].replace('0', "O").replace(['1', 'l'], "I");
    let vocabulary = evidence.reading.dialect.words.get();
    let mut edits = Vec::new();
    for offset in 0..as_letters.len() {
        for found in vocabulary.at_start_of(&as_letters[offset..]) {
            let (start, length) = (word.start + offset, found.spelling.len());
            if !code[start..start + length].eq_ignore_ascii_case(found.spelling) {
                edits.push((start..start + length, as_letters[offset..offset + length].into()));
            }
        }
    }
    edits
}

/// `PRNT` and `RETRUN`: a whole word that is no name, and no keyword of any computer.
fn misspelt_keywords(code: &str, word: Range<usize>, evidence: &Evidence<'_>) -> Vec<Edit> {
    let text = &code[word.clone()];
    let is_known = evidence.known.words_named(text).next().is_some() || evidence.sets(text);
    if is_known || evidence.count_of(text) > MOST_REPEATS || code[word.end..].starts_with('$') {
        return Vec::new();
    }
    let upper = text.to_ascii_uppercase();
    let in_own_case =
        |keyword: &str| if text.contains(char::is_uppercase) { keyword.into() } else { keyword.to_ascii_lowercase() };
    let near = hints::near_keywords(&upper, &evidence.reading.dialect);
    // `SEND` and `TOP` are words in their own right, and a wrong guess would end the run with no message.
    let is_rash = |keyword: &str| matches!(keyword, "END" | "STOP") && keyword[..1] != upper[..1];
    near.into_iter().filter(|keyword| !is_rash(keyword)).map(|keyword| (word.clone(), in_own_case(keyword))).collect()
}

/// `X-5` for `X=5`: the first minus outside brackets, in an assignment that has no `=`.
fn equals_sign(code: &str, place: Range<usize>, tokens: &[Token], evidence: &Evidence<'_>) -> Option<Edit> {
    let statement: Vec<&Token> = tokens.iter().filter(|token| place.contains(&token.span.range().start)).collect();
    let has_head = matches!(statement.first()?.kind, TokenKind::Keyword(Keyword::Let | Keyword::For));
    let name = statement.get(usize::from(has_head)).filter(|token| token.kind == TokenKind::Name)?;
    let name = &code[name.span.range()];
    // A title such as `GAME - PART TWO` that has lost its REM is no assignment.
    let is_variable = has_head || evidence.has_name(name) || name.matches(char::is_alphabetic).count() == 1;
    if !is_variable || statement.iter().any(|token| token.kind == TokenKind::Symbol('=')) {
        return None;
    }
    let mut depth = 0;
    let minus = statement.iter().find(|token| {
        depth += i32::from(token.kind == TokenKind::Symbol('(')) - i32::from(token.kind == TokenKind::Symbol(')'));
        depth == 0 && token.kind == TokenKind::Symbol('-')
    })?;
    Some((minus.span.range(), "=".into()))
}
