//! VT100 codes for the screen's events and colours.

use std::fmt::Write;

use crate::device::cell::{Colour, Rgb, Style, TERMINAL_COLOURS};
use crate::device::journal::Event;

/// The levels of red, green and blue in the cube of xterm's 256 colours.
const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];

pub fn rgb_of_terminal_colour(index: u8) -> Rgb {
    match usize::from(index) {
        basic @ 0..16 => TERMINAL_COLOURS[basic],
        cube @ 16..232 => [(cube - 16) / 36, (cube - 16) / 6 % 6, (cube - 16) % 6].map(|level| LEVELS[level]),
        _ => [8 + 10 * (index - 232); 3],
    }
}

pub fn distance(a: Rgb, b: Rgb) -> u32 {
    a.into_iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
}

/// One of the terminal's own sixteen if it is that, so that the user's theme holds.
pub fn terminal_colour(rgb: Rgb) -> Colour {
    match TERMINAL_COLOURS.iter().position(|&own| own == rgb) {
        Some(index) => Colour::Terminal(index as u8),
        None => Colour::Exact(rgb),
    }
}

/// The style with no reference to a palette left in it.
pub fn resolved(style: Style, palette: &[Rgb]) -> Style {
    let resolve = |colour| match colour {
        Colour::Palette(index) => terminal_colour(palette.get(usize::from(index)).copied().unwrap_or_default()),
        other => other,
    };
    Style { ink: resolve(style.ink), paper: resolve(style.paper), ..style }
}

/// `base` is 30 for ink and 40 for paper.
fn write_colour(out: &mut String, colour: Colour, base: u8, has_all_colours: bool) {
    _ = match colour {
        Colour::Plain | Colour::Palette(_) => Ok(()),
        Colour::Terminal(index @ 0..8) => write!(out, ";{}", base + index),
        Colour::Terminal(index @ 8..16) => write!(out, ";{}", base + 60 + index - 8),
        Colour::Terminal(index) => write!(out, ";{};5;{index}", base + 8),
        Colour::Exact([red, green, blue]) if has_all_colours => write!(out, ";{};2;{red};{green};{blue}", base + 8),
        Colour::Exact(rgb) => {
            let nearest = (16..=255).min_by_key(|&index| distance(rgb_of_terminal_colour(index), rgb)).unwrap_or(16);
            write!(out, ";{};5;{nearest}", base + 8)
        }
    };
}

pub fn write_style(out: &mut String, style: Style, has_all_colours: bool) {
    out.push_str("\x1b[0");
    for (is_set, code) in
        [(style.is_bold, ";1"), (style.is_underlined, ";4"), (style.blinks, ";5"), (style.is_reversed, ";7")]
    {
        if is_set {
            out.push_str(code);
        }
    }
    write_colour(out, style.ink, 30, has_all_colours);
    write_colour(out, style.paper, 40, has_all_colours);
    out.push('m');
}

pub fn write_move(out: &mut String, row: usize, column: usize) {
    _ = if (row, column) == (0, 0) { write!(out, "\x1b[H") } else { write!(out, "\x1b[{};{}H", row + 1, column + 1) };
}

pub fn write_event(out: &mut String, event: &Event, palette: &[Rgb], has_all_colours: bool) {
    match *event {
        Event::Print(c) | Event::Control(c) => out.push(c),
        Event::NewLine => out.push('\n'),
        Event::Sequence(ref sequence) => out.push_str(sequence),
        Event::MoveTo { row, column } => write_move(out, row, column),
        Event::MoveToColumn(0) => out.push('\r'),
        Event::MoveToColumn(column) => _ = write!(out, "\x1b[{}G", column + 1),
        Event::MoveUp => out.push_str("\x1b[A"),
        Event::MoveDown => out.push_str("\x1bD"),
        Event::Clear => out.push_str("\x1b[2J"),
        Event::ClearRow(row) => _ = write!(out, "\x1b[{}H\x1b[2K", row + 1),
        Event::EraseRestOfRow => out.push_str("\x1b[K"),
        Event::EraseRestOfScreen => out.push_str("\x1b[J"),
        Event::Style(style) => write_style(out, resolved(style, palette), has_all_colours),
        Event::ShowCursor(is_shown) => out.push_str(if is_shown { "\x1b[?25h" } else { "\x1b[?25l" }),
        Event::Window(Some((top, bottom))) => _ = write!(out, "\x1b[{};{}r", top + 1, bottom + 1),
        Event::Window(None) => out.push_str("\x1b[r"),
        Event::Placed => {}
    }
}
