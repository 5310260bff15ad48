//! Looks in a line for what only one computer's listings have.

/// The rest of the line from the first of the marks that it has, in either case and with any blanks inside.
/// A mark is written without blanks, and `?` in it stands for a digit. One that ends in a digit ends the number.
pub fn find<'a>(code: &'a str, marks: &[&str]) -> Option<&'a str> {
    let begins_with = |text: &[u8], mark: &str| {
        let mut bytes = text.iter().filter(|&&byte| byte != b' ');
        let is_alike = |wanted: u8| {
            bytes
                .next()
                .is_some_and(|byte| byte.eq_ignore_ascii_case(&wanted) || wanted == b'?' && byte.is_ascii_digit())
        };
        mark.bytes().all(is_alike)
            && !(mark.ends_with(|c: char| c.is_ascii_digit() || c == '?')
                && bytes.next().is_some_and(u8::is_ascii_digit))
    };
    let bytes = code.as_bytes();
    let is_mark = |&at: &usize| {
        let first = bytes[at].to_ascii_uppercase();
        marks.iter().any(|mark| mark.as_bytes()[0] == first && begins_with(&bytes[at..], mark))
    };
    code.get((0..bytes.len()).find(is_mark)?..)
}
