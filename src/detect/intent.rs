//! What the author meant, where the chosen machine would plainly spoil it. None of this applies under `--dialect`.

use std::collections::{BTreeMap, HashSet};

use crate::dialect::keywords::{Function, Keyword};
use crate::dialect::layout::Control;
use crate::dialect::vocabulary::Dialects;
use crate::dialect::{Dialect, Rnd};
use crate::syntax::lexer::{self, Token, TokenKind};
use crate::syntax::tree::Name;

/// As many letters as count in the names of any dialect.
const LONGEST_NAME: usize = 40;

#[derive(Default)]
pub struct Intent {
    /// Calls of RND by their argument: none or positive, zero or a variable, a negative constant, another negative.
    sure_draws: usize,
    zero_draws: usize,
    negative_draws: usize,
    reseeds: usize,
    /// Calls of RND whose result is multiplied or compared with a fraction, less those that look like dice.
    fractions: isize,
    /// Whether any call's result is multiplied or compared with a fraction.
    is_scaled: bool,
    draws_with_one: bool,
    /// The variables that RND is given, and those that are set to a constant of 2 or more.
    sides: HashSet<String>,
    counts: HashSet<String>,
    has_lower_case: bool,
    tests_letters: bool,
    has_cls: bool,
    /// `CHR$(26)` clears the screen of the commonest CP/M terminals.
    prints_control_z: bool,
    /// Every name of more than one letter, with its `$` and its `(`.
    names: BTreeMap<String, Sighting>,
}

struct Sighting {
    is_set: bool,
    first_line: Option<u32>,
}

type Entry<'a> = (&'a String, &'a Sighting);

impl Intent {
    pub fn note_names(&mut self, line: Option<u32>, code: &str, tokens: &[Token], known: Dialects) {
        for (token, is_set) in lexer::names(tokens) {
            let (written, after) = (&code[token.span.range()], code[token.span.range().end..].trim_start());
            let Name { stem, .. } = Name::from(written);
            self.has_cls |= stem == "CLS";
            // These tokens were read with few keywords, so CLS and CLOSE look like two names that are both set.
            let is_keyword = || !after.starts_with('=') && known.words_named(written).next().is_some();
            let is_set = is_set && !is_keyword();
            if stem.len() > 1 {
                let marks = [written.ends_with('$').then_some('$'), after.starts_with('(').then_some('(')];
                let key = stem.chars().chain(marks.into_iter().flatten()).collect();
                self.names.entry(key).or_insert(Sighting { is_set, first_line: line }).is_set |= is_set;
            }
        }
    }

    /// Looks at the first of `kinds`, which is written as `text` in a statement that begins with `head`.
    pub fn note_token(&mut self, head: Keyword, text: &str, kinds: &[TokenKind]) {
        match *kinds {
            [TokenKind::Keyword(Keyword::Function(Function::Chr)), _, TokenKind::Number(26.0, _), ..] => {
                self.prints_control_z = true
            }
            [TokenKind::Name, TokenKind::Symbol('='), TokenKind::Number(2.0.., _), ..] if head != Keyword::If => {
                self.counts.insert(text.into());
            }
            [TokenKind::Keyword(Keyword::Function(Function::Asc)), ..] => self.tests_letters = true,
            [kind @ (TokenKind::Text | TokenKind::Raw), ..] => {
                let is_shown = kind == TokenKind::Text && matches!(head, Keyword::Print | Keyword::Input);
                self.has_lower_case |= text.contains(char::is_lowercase);
                self.tests_letters |= !is_shown && text.contains(char::is_alphabetic);
            }
            _ => {}
        }
    }

    /// Counts a call of RND by the tokens around it, and says whether it looks like a throw of dice.
    pub fn note_rnd(&mut self, before: Option<&TokenKind>, after: &[TokenKind], argument: &str) -> bool {
        use TokenKind::{Number, Symbol};
        match after {
            [Symbol('('), Symbol('-'), Number(..), Symbol(')'), ..] => self.negative_draws += 1,
            [Symbol('('), Symbol('-'), ..] => self.reseeds += 1,
            [Symbol('('), Number(0.0, _) | TokenKind::Name, ..] => self.zero_draws += 1,
            _ => self.sure_draws += 1,
        }
        let (inside, rest) = match after {
            [Symbol('('), inside, Symbol(')'), rest @ ..] => (Some(*inside), rest),
            _ => (None, after),
        };
        let is_fraction = before == Some(&Symbol('*'))
            || matches!(rest, [Symbol('*'), ..] | [_, Number(..1.0, _), ..] | [_, Symbol('='), Number(..1.0, _), ..]);
        self.is_scaled |= is_fraction;
        if inside == Some(TokenKind::Name) {
            self.sides.insert(argument.into());
        }
        let Some(Number(sides, _)) = inside else { return inside.is_some() && !is_fraction };
        let is_dice = sides >= 2.0 && !is_fraction;
        self.draws_with_one |= sides == 1.0;
        self.fractions += if is_dice { -1 } else { isize::from(sides > 0.0) };
        is_dice
    }

    pub fn rolls_dice(&self) -> bool {
        // Elsewhere `RND(N)` had a dummy argument, but the machines with CLS had no need of one.
        self.fractions < 0 || self.has_cls && !self.is_scaled && !self.sides.is_disjoint(&self.counts)
    }

    pub fn draws_with_zero(&self) -> bool {
        self.zero_draws > self.sure_draws
    }

    /// The pairs of names that are one name where two letters count.
    fn clashes(&self) -> impl Iterator<Item = (Entry<'_>, Entry<'_>)> {
        ["", "$", "(", "$("].into_iter().flat_map(|marks| {
            let alike = self
                .names
                .iter()
                .filter(move |(name, _)| name.ends_with(marks) && stem(name).len() + marks.len() == name.len());
            alike.clone().zip(alike.skip(1)).filter(|((a, _), (b, _))| a[..2] == b[..2])
        })
    }

    /// Two such names that are both set, and the line of the second. One that only shortens the other does not count.
    pub fn long_names(&self) -> Option<(&str, &str, Option<u32>)> {
        let are_distinct = |((a, first), (b, second)): &(Entry<'_>, Entry<'_>)| {
            first.is_set && second.is_set && !stem(b).starts_with(stem(a))
        };
        self.clashes().find(are_distinct).map(|((a, _), (b, second))| (&**a, &**b, second.first_line))
    }

    pub fn adjust(&self, dialect: &mut Dialect, keeps_case: bool) {
        let random = &mut dialect.random;
        if self.draws_with_zero() {
            random.zero = Rnd::Draws;
        }
        if self.negative_draws > self.sure_draws + self.reseeds {
            random.negative = Rnd::Draws;
        }
        // Where RND throws dice, `RND(11)*2` is an even throw. Only `RND(1)` would be of no use there.
        let may_scale_dice = random.positive == Rnd::Rolls && !self.draws_with_one;
        if self.rolls_dice() {
            random.positive = Rnd::Rolls;
        } else if self.fractions > 0 && self.zero_draws == 0 && !may_scale_dice {
            random.positive = Rnd::Draws;
        }
        // With no names to confuse, long ones do no harm, and lines typed later may use them.
        if self.clashes().next().is_none() || self.long_names().is_some() {
            dialect.grammar.significant_letters = LONGEST_NAME;
        }
        if self.prints_control_z && !self.has_cls && dialect.may_be_for_a_terminal {
            dialect.layout.controls = &[(26, Control::Clear)];
        }
        // A listing that stays clear of subscript 0 loses nothing by having it.
        dialect.lowest_subscript = 0;
        dialect.replies.capitalises = !keeps_case && !self.has_lower_case && self.tests_letters;
    }
}

fn stem(key: &str) -> &str {
    key.trim_end_matches(['$', '('])
}
