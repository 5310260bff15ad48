//! Splits a DATA statement or a reply into its items.

pub const OPENING_QUOTES: [char; 4] = ['"', '“', '”', '„'];

#[derive(Clone, Debug, Default)]
pub struct Field {
    pub text: String,
    pub is_quoted: bool,
    /// Something follows the closing quote.
    pub is_malformed: bool,
    /// There is no closing quote.
    pub is_open: bool,
    /// It is in DATA, where an empty item is a zero, and not in a reply.
    pub is_datum: bool,
}

/// For text that begins with a quote: what is inside it, and the rest. A string left open runs to the end.
pub fn quoted(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix(OPENING_QUOTES)?;
    // Curly quotes inside straight ones are part of the string.
    let straight = inside.split_once('"').filter(|_| text.starts_with('"'));
    Some(straight.or_else(|| inside.split_once(['"', '”', '“'])).unwrap_or((inside, "")))
}

/// The length of `text` up to the first of `ends` outside quotes.
pub fn length_until(text: &str, ends: &str) -> usize {
    let mut rest = text;
    while let Some(next) = rest.chars().next().filter(|&next| !ends.contains(next)) {
        rest = quoted(rest).map_or(&rest[next.len_utf8()..], |(_, after)| after);
    }
    text.len() - rest.len()
}

/// An item with no quotes keeps its trailing blanks, which only some dialects read.
pub fn split(text: &str) -> Vec<Field> {
    let mut fields = Vec::new();
    let mut rest = Some(text);
    while let Some(item) = rest.map(str::trim_start) {
        let (inside, after) = quoted(item).map_or((None, item), |(inside, after)| (Some(inside), after));
        let bare = after.split(',').next().unwrap_or_default();
        fields.push(Field {
            text: inside.unwrap_or(bare).into(),
            is_quoted: inside.is_some(),
            is_malformed: inside.is_some() && !bare.trim().is_empty(),
            is_open: inside.is_some_and(|inside| item.chars().count() == inside.chars().count() + 1),
            is_datum: false,
        });
        rest = after.get(bare.len() + 1..);
    }
    fields
}
