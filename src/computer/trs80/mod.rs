//! The TRS-80 Model I, with Level II and Disk BASIC.

mod keys;
mod screen;
mod tokens;

use std::sync::LazyLock;

use super::Model;
use crate::device::keyboard::Key;
use crate::device::screen::Screen;
use crate::dialect::groups::{DISK, MICROS, MICROSOFT, PORTS, STANDARD};
use crate::dialect::keywords::{Command, Function, Gives, Keyword, MACHINE_CODE, OPERATING_SYSTEM, PROMPT};
use crate::dialect::layout::{Layout, Tabs};
use crate::dialect::teletypes::{ALTAIR, ALWAYS_DRAWS};
use crate::dialect::vocabulary::{Group, Vocabulary, Words};
use crate::dialect::{Dialect, ErrorNumbers, Grammar, Habits, Pace, Random, Replies, Rnd, StopMessage, marks};
use crate::runtime::computer::{Computer, OwnFunction, OwnStatement, read_absent_port, with_own, write_absent_port};
use crate::runtime::teletype::HeldEscape;
use crate::runtime::{Arguments, Outcome, Runtime};
use crate::value::Value;
use crate::value::text::{Char, Text};
use crate::value::using::UsingRules;
use crate::vm::within;

pub const MODEL: Model = Model {
    dialect: &DIALECT,
    switch_on,
    token_readers: &[tokens::read_disk_file, tokens::read_cassette],
    disk_readers: &[],
};

const KEYBOARD: u16 = 0x3800;
const VIDEO: u16 = 0x3C00;
/// Level II keeps its own variables from here up to `PROGRAM`.
const WORK_AREA: u16 = 0x4000;
const PROGRAM: u16 = 0x42E9;
const CURSOR_LOW: u16 = 0x4020;
const CURSOR_HIGH: u16 = 0x4021;
const PRINTER_STATUS: u16 = 0x37E8;
/// Setting these changes nothing that a listing can see here: Break, the cursor's shape, the printer's page, the
/// address for USR, the last key, and the flag that a fault in READ needed.
const HARMLESS: [u16; 12] = [16396, 16397, 16409, 16412, 16419, 16424, 16425, 16427, 16526, 16527, 16537, 16553];
const CASSETTE_PORT: u16 = 255;

const STATEMENTS: &[OwnStatement<Trs80>] = &[
    ("CLS", "[unused]", |_, runtime, _| screen::clear(runtime)),
    ("SET", "(x,y)", |_, runtime, given| screen::set(runtime, given, true)),
    ("RESET", "(x,y)", |_, runtime, given| screen::set(runtime, given, false)),
    // It only gives the address of machine code; it is the call that cannot be made.
    ("DEF", "USR[digit]=address", |_, _, _| Ok(())),
];

const FUNCTIONS: &[OwnFunction<Trs80>] =
    &[("POINT", "x,y", Gives::Real, |_, runtime, given| screen::point(runtime, given))];

static WORDS: LazyLock<Vocabulary> = LazyLock::new(|| {
    let own =
        Group { keywords: &[], commands: &[Command::SetTime], functions: &[Function::Mem, Function::DateAndTime] };
    let vocabulary = Vocabulary::of(&[STANDARD, MICROS, MICROSOFT, PORTS, DISK, own])
        .spelling(&[("RANDOM", Keyword::Command(Command::Randomize))])
        .lacking(MACHINE_CODE, &["USR", "VARPTR"])
        .lacking(OPERATING_SYSTEM, &["CMD"])
        .lacking(PROMPT, &["LIST", "LLIST", "SAVE", "DELETE"]);
    with_own(vocabulary, STATEMENTS, FUNCTIONS)
});

const DIALECT: Dialect = Dialect {
    name: "trs80",
    words: Words(&WORDS),
    charset: &tokens::CHARSET,
    habits: Habits { mark, hint, ..Habits::NONE },
    pace: Pace { empty_turns: 500, statements: Some(167) },
    using: UsingRules { has_ampersand: false, string_marks: "%", repeats_on_new_line: false },
    grammar: Grammar {
        may_be_spaced: true,
        suffixes: "%!#",
        comment_marks: "'",
        has_radix_numbers: true,
        has_print_at: true,
        other_power_sign: Some("["),
        then_is_optional: true,
        ..ALTAIR.grammar
    },
    random: Random { positive: Rnd::Rolls, ..ALWAYS_DRAWS },
    layout: Layout { width: screen::COLUMNS, zone_width: 16, tabs: Tabs::AroundLine, ..ALTAIR.layout },
    replies: Replies { redo: Some("?REDO"), ..ALTAIR.replies },
    stop_message: Some(StopMessage { has_empty_line_above: false, words: "BREAK IN ", digits: 1 }),
    trace_brackets: ('<', '>'),
    error_numbers: ErrorNumbers::Doubled,
    ..ALTAIR
};

/// The row of the keyboard with the arrows, and the start of the screen.
fn mark(code: &str) -> Option<&str> {
    marks::find(code, &["PEEK(14400)", "POKE15360", "PEEK(15360"])
}

/// A remark may name this computer. A listing that has CLS might be a PC's, but hardly if it names this one, makes
/// room for strings, draws with RND(0), or has a line that GW-BASIC would refuse for want of a blank.
fn hint(lines: &[&str]) -> Option<usize> {
    let line_with = |wanted: &[&str]| lines.iter().position(|code| marks::find(code, wanted).is_some());
    if line_with(&["CLS"]).is_none() {
        return lines.iter().position(|code| code.starts_with("REM") && code.contains("TRS-80"));
    }
    line_with(&["TRS-80", "TRS80", "CLEAR??", "CLEAR???", "CLEAR????", "RND(0)"])
        .or_else(|| lines.iter().position(is_crunched))
}

/// As in `IFA$=""THEN160`.
fn is_crunched(code: &&str) -> bool {
    let mut after_thens = code.split("THEN").skip(1);
    code.contains("IF") && after_thens.any(|rest| rest.starts_with(|next: char| next.is_ascii_digit()))
}

#[derive(Default)]
struct Trs80 {
    escape: HeldEscape,
    /// CHR$(23) has made printing skip every other cell. The port can hide those cells without that.
    prints_wide: bool,
}

fn switch_on(runtime: &mut Runtime) -> Box<dyn Computer> {
    runtime.screen = screen::new();
    Box::new(Trs80::default())
}

impl Computer for Trs80 {
    fn print(&mut self, runtime: &mut Runtime, code: Char) -> Outcome {
        self.prints_wide &= runtime.screen.look.is_wide;
        screen::print(self, runtime, code);
        Ok(())
    }

    fn end_line(&mut self, runtime: &mut Runtime) -> Outcome {
        self.refresh(runtime, true);
        screen::new_line(&mut runtime.screen);
        Ok(())
    }

    fn column(&self, screen: &Screen) -> usize {
        screen.printed_column() / if self.prints_wide && screen.look.is_wide { 2 } else { 1 }
    }

    fn move_to_cell(&mut self, runtime: &mut Runtime, cell: f64) -> Outcome {
        self.refresh(runtime, true);
        let cell = within(cell, 0..=screen::CELLS - 1, "position after @")?;
        runtime.screen.move_to(cell / screen::COLUMNS, cell % screen::COLUMNS);
        Ok(())
    }

    fn key_codes(&self, runtime: &Runtime, key: Key) -> Text {
        keys::codes(runtime, key)
    }

    fn end_reply(&mut self, runtime: &mut Runtime, typed: Text) -> Outcome<Text> {
        self.end_line(runtime)?;
        Ok(typed)
    }

    fn peek(&mut self, runtime: &mut Runtime, address: u16) -> Outcome<u8> {
        let cursor = runtime.screen.cursor;
        let [cursor_low, cursor_high] = (VIDEO + (cursor.row * screen::COLUMNS + cursor.column) as u16).to_le_bytes();
        Ok(match address {
            KEYBOARD..VIDEO => keys::matrix(runtime.held_key()?, address as u8),
            VIDEO..WORK_AREA => screen::peek(&runtime.screen, usize::from(address - VIDEO)),
            CURSOR_LOW => cursor_low,
            CURSOR_HIGH => cursor_high,
            // The printer is ready.
            PRINTER_STATUS => 63,
            _ if HARMLESS.contains(&address) => runtime.bytes.get(address.into()).unwrap_or(0),
            _ => runtime.peek_plain(address.into()),
        })
    }

    fn poke(&mut self, runtime: &mut Runtime, address: u16, byte: u8) -> Outcome {
        match address {
            VIDEO..WORK_AREA => screen::poke(&mut runtime.screen, usize::from(address - VIDEO), byte),
            CURSOR_LOW | CURSOR_HIGH => {
                let mut bytes = [self.peek(runtime, CURSOR_LOW)?, self.peek(runtime, CURSOR_HIGH)?];
                bytes[usize::from(address - CURSOR_LOW)] = byte;
                self.move_to_cell(runtime, (usize::from(u16::from_le_bytes(bytes)) % screen::CELLS) as f64)?;
            }
            _ => {
                if address < PROGRAM && !HARMLESS.contains(&address) {
                    runtime.warn_of_address(|| format!("address {address}"));
                }
                runtime.bytes.set(address.into(), byte);
            }
        }
        Ok(())
    }

    fn read_port(&mut self, runtime: &mut Runtime, port: u16) -> Outcome<u8> {
        match port {
            CASSETTE_PORT => Ok(if runtime.screen.look.is_wide { 63 } else { 127 }),
            _ => Ok(read_absent_port(runtime, port)),
        }
    }

    fn write_port(&mut self, runtime: &mut Runtime, port: u16, byte: u8) -> Outcome {
        match port {
            CASSETTE_PORT => screen::set_wide(&mut runtime.screen, byte & 8 != 0),
            _ => write_absent_port(runtime, port, byte),
        }
        Ok(())
    }

    fn statement(&mut self, index: usize, runtime: &mut Runtime, given: &Arguments) -> Outcome {
        self.refresh(runtime, true);
        STATEMENTS[index].2(self, runtime, given)
    }

    fn function(&mut self, index: usize, runtime: &mut Runtime, given: &Arguments) -> Outcome<Value> {
        FUNCTIONS[index].3(self, runtime, given)
    }

    fn refresh(&mut self, runtime: &mut Runtime, is_still: bool) {
        if is_still {
            screen::release_escape(self, &mut runtime.screen, None);
        }
    }
}
