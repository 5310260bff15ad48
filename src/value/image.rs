//! PRINT USING with HP's images, such as `3(2D.D,2X),"END"`.

use nom::branch::alt;
use nom::bytes::complete::take_till;
use nom::character::complete::{char, one_of, space0, u8 as count};
use nom::combinator::{all_consuming, fail, opt, verify};
use nom::multi::many0;
use nom::sequence::delimited;
use nom::{IResult, Parser};

use super::Value;
use super::number::Decimal;
use super::using::mismatch;
use crate::diagnostic::{Code, Fault};
use crate::value::charset::Charset;

/// HP allowed two levels of brackets, and repetitions up to the width of its paper.
const MOST_BRACKETS: u8 = 2;
const MOST_REPEATS: u8 = 72;
const MOST_SYMBOLS: usize = 4096;

#[derive(Clone, Copy, PartialEq)]
enum Symbol {
    Literal(char),
    /// A place for part of a value: A, D, S, E or the point.
    Place(char),
    /// The end of one field.
    Comma,
}

fn symbols(input: &str, depth: u8) -> IResult<&str, Vec<Symbol>> {
    let inner = |input| if depth < MOST_BRACKETS { symbols(input, depth + 1) } else { fail().parse(input) };
    let group = delimited(char('('), inner, char(')')).map(|group| [group, vec![Symbol::Comma]].concat());
    let literal = delimited(char('"'), take_till(|c| c == '"'), char('"'));
    let letter = one_of("ADSEX./,adsex").map(|letter| match letter.to_ascii_uppercase() {
        'X' => vec![Symbol::Literal(' ')],
        '/' => vec![Symbol::Comma, Symbol::Literal('\n'), Symbol::Comma],
        ',' => vec![Symbol::Comma],
        place => vec![Symbol::Place(place)],
    });
    let item = alt((group, literal.map(|text: &str| text.chars().map(Symbol::Literal).collect()), letter));
    let repeated = verify((opt(count), item), |(times, item): &(Option<u8>, Vec<Symbol>)| {
        times.is_none_or(|times| times <= MOST_REPEATS && item.len() * usize::from(times) <= MOST_SYMBOLS)
    });
    let repeated = repeated.map(|(times, item)| item.repeat(times.map_or(1, usize::from)));
    many0(delimited(space0, repeated, space0)).map(|items| items.concat()).parse(input)
}

fn places(field: &[Symbol]) -> String {
    field.iter().filter_map(|symbol| if let Symbol::Place(c) = symbol { Some(c) } else { None }).collect()
}

/// What is printed before the first value, then from each value on, and last what ends the line.
pub fn format(image: &str, values: &[Value], charset: &Charset) -> Result<Vec<String>, Fault> {
    let Ok((_, (_, carriage, symbols))) =
        all_consuming((space0, opt(one_of("#+-")), |input| symbols(input, 0))).parse(image)
    else {
        return Code::ILLEGAL_CALL.err(format!("\"{image}\" is not an image for PRINT USING"));
    };
    let fields: Vec<&[Symbol]> = symbols.split(|&symbol| symbol == Symbol::Comma).collect();
    let last_for_value = fields.iter().rposition(|field| !places(field).is_empty());
    if !values.is_empty() && last_for_value.is_none() {
        return Code::ILLEGAL_CALL.err(format!("the image \"{image}\" has no field to print a value in"));
    }
    let (mut pieces, mut piece) = (Vec::new(), String::new());
    let mut values = values.iter().peekable();
    for (index, field) in fields.iter().enumerate().cycle() {
        // After the last value, text is printed only if it is all that the image has left.
        if values.peek().is_none() && !pieces.is_empty() && Some(index) <= last_for_value {
            break;
        }
        let places = places(field);
        let shown = match (values.next_if(|_| !places.is_empty()), places.contains('A')) {
            (None, _) if places.is_empty() => Ok(String::new()),
            (None, _) => break,
            (Some(Value::Text(value)), true) => Ok(format!("{:1$.1$}", charset.string(value), places.len())),
            (Some(&Value::Number(value, _)), false) => number(value, &places).ok_or(value),
            (Some(_), true) => return mismatch(image, "a string", "a number"),
            (Some(_), false) => return mismatch(image, "a number", "a string"),
        };
        if !places.is_empty() {
            pieces.push(std::mem::take(&mut piece));
        }
        match shown {
            Ok(shown) => {
                let mut shown = shown.chars();
                let filled =
                    field.iter().filter_map(|it| if let Symbol::Literal(c) = it { Some(*c) } else { shown.next() });
                piece.extend(filled);
                piece.extend(shown);
            }
            Err(too_wide) => piece = format!("\n{}\n", number(too_wide, "SD.DDDDDE").unwrap_or_default()),
        }
        if index + 1 == fields.len() && values.peek().is_none() {
            break;
        }
    }
    let ending = match carriage {
        None => "\n",
        Some('#') => "",
        Some('+') => "\r",
        Some(_) => "\x1bD",
    };
    pieces.extend([piece, ending.into()]);
    Ok(pieces)
}

/// The number in its places, if it fits them.
fn number(value: f64, places: &str) -> Option<String> {
    let (before, after) = places.split_once('.').unwrap_or((places, ""));
    let (whole, fraction) = (before.matches('D').count(), after.matches('D').count());
    let (decimal, exponent) = match Decimal::new(value, 6) {
        decimal if places.contains('E') => {
            decimal.scaled(whole.saturating_sub(usize::from(value < 0.0 && !places.contains('S'))), fraction)
        }
        decimal => (decimal.rounded(fraction as i32), 0),
    };
    let sign_place = places.find('S');
    let sign = if value < 0.0 { "-" } else { sign_place.map_or("", |_| "+") };
    // Without an S, a minus takes the place of a digit.
    let room = whole.checked_sub(if sign_place.is_none() { sign.len() } else { 0 })?;
    let digits = format!("{:0>1$}", decimal.whole(), room.min(1));
    let point = if places.contains('.') { "." } else { "" };
    let mut shown = format!("{digits}{point}{}", decimal.fraction(fraction));
    let width = places.replace('E', "").len();
    match sign_place.filter(|&at| places[..at].contains('D')) {
        _ if digits.len() > room => return None,
        // A sign after a digit stays in its place. Any other floats up to the number.
        Some(at) => {
            shown = format!("{shown:>0$}", width - 1);
            shown.insert_str(at.min(shown.len()), sign);
        }
        None => shown.insert_str(0, sign),
    }
    let exponent = if places.contains('E') { format!("E{exponent:+03}") } else { String::new() };
    Some(format!("{shown:>width$}{exponent}"))
}
