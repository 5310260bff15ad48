//! What the rest of a listing says about a statement: which lines and names it has, and how it writes them.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::diagnostic::Code;
use crate::dialect::vocabulary::Dialects;
use crate::listing::Listing;
use crate::syntax::lexer::{self, Token, TokenKind};
use crate::syntax::tree::{Statement, StatementKind};
use crate::syntax::{self, Reading};

pub struct Evidence<'a> {
    listing: &'a Listing,
    pub reading: &'a Reading,
    pub known: Dialects,
    /// The names in the statements that can be read, as they are written.
    names: HashSet<&'a str>,
    /// Those that are given a value, in capitals.
    set_names: HashSet<String>,
    /// How often each word stands in the code.
    word_counts: HashMap<&'a str, usize>,
    /// The code has no small letter but `l`, so each of those is a slip.
    is_in_capitals: bool,
}

impl<'a> Evidence<'a> {
    pub fn gather(listing: &'a Listing, reading: &'a Reading, known: Dialects) -> Self {
        let (mut names, mut set_names, mut word_counts) = (HashSet::new(), HashSet::new(), HashMap::new());
        let mut is_in_capitals = true;
        for code in listing.lines.values().map(|line| line.code()) {
            let tokens = lexer::tokens(code, reading);
            let statements = syntax::statements(code, &tokens, reading);
            let is_readable = |token: &Token| {
                let at = token.span.range().start;
                !statements.iter().any(|it| matches!(it.kind, StatementKind::Bad(..)) && it.span.range().contains(&at))
            };
            for (token, is_set) in lexer::names(&tokens).filter(|(token, _)| is_readable(token)) {
                let name = &code[token.span.range()];
                names.insert(name);
                if is_set {
                    set_names.insert(name.to_ascii_uppercase());
                }
            }
            for word in words(code, &tokens).into_iter().map(|place| &code[place]) {
                *word_counts.entry(word).or_default() += 1;
                is_in_capitals &= !word.contains(|c: char| c.is_lowercase() && c != 'l');
            }
        }
        Self { listing, reading, known, names, set_names, word_counts, is_in_capitals }
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    pub fn sets(&self, name: &str) -> bool {
        self.set_names.contains(&name.to_ascii_uppercase())
    }

    pub fn count_of(&self, word: &str) -> usize {
        self.word_counts.get(word).copied().unwrap_or(0)
    }

    /// The places of the statements that cannot be read, go to no line, or hold a name that is surely a slip.
    pub fn faulty_statements(&self, code: &str) -> Vec<Range<usize>> {
        let tokens = lexer::tokens(code, self.reading);
        let statements = syntax::statements(code, &tokens, self.reading);
        let mut faulty: Vec<Range<usize>> = Vec::new();
        for (index, statement) in statements.iter().enumerate() {
            let mut place = statement.span.range();
            // In `GOTO 5OO` Microsoft's BASICs go to line 5, and pass over the rest.
            let passed_over = statements.get(index + 1).filter(|next| matches!(next.kind, StatementKind::Ignored));
            let touches = passed_over.is_some_and(|next| next.span.range().start == place.end);
            if let Some(next) = passed_over {
                place.end = next.span.range().end;
            }
            let is_misread =
                touches && code[place.clone()].ends_with(|c: char| c.is_ascii_digit() || "OIl".contains(c));
            if is_misread || self.is_faulty(statement) || self.has_false_name(code, &tokens, &place) {
                faulty.push(place);
            }
        }
        faulty
    }

    fn is_faulty(&self, statement: &Statement) -> bool {
        match &statement.kind {
            StatementKind::Bad(fault, _) => fault.code != Code::UNSUPPORTED,
            _ => (syntax::references(&statement.kind).iter())
                .any(|target| target.line != 0 && !self.listing.lines.contains_key(&target.line)),
        }
    }

    /// `PRINT 1O` and `X=l0` can be read, but the names in them are never set.
    fn has_false_name(&self, code: &str, tokens: &[Token], place: &Range<usize>) -> bool {
        let names = tokens.iter().filter(|token| token.kind == TokenKind::Name).map(|token| token.span.range());
        names.filter(|name| place.contains(&name.start)).any(|name| {
            let follows_digit = code[..name.start].ends_with(|c: char| c.is_ascii_digit());
            let name = &code[name];
            let is_like_digits = name.chars().all(|c| c.is_ascii_digit() || "Ol".contains(c));
            !self.sets(name) && (self.is_in_capitals && name.contains('l') || follows_digit && is_like_digits)
        })
    }
}

/// The places of the runs of letters and digits that are outside strings, remarks and DATA.
pub fn words(code: &str, tokens: &[Token]) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    for token in tokens.iter().filter(|token| !matches!(token.kind, TokenKind::Text | TokenKind::Raw)) {
        for at in token.span.range().filter(|&at| code.as_bytes()[at].is_ascii_alphanumeric()) {
            match words.last_mut() {
                Some(word) if word.end == at => word.end += 1,
                _ => words.push(at..at + 1),
            }
        }
    }
    words
}
