//! The keywords that Applesoft adds to the language, or has its own meaning for.

use std::sync::LazyLock;

use super::memory::{self, HIGHEST_FREE, LOWEST_FREE, ROTATION, SCALE, SLOWNESS};
use super::{Apple, hires, keys, lores, monitor, shapes, text};
use crate::bytecode::Starts;
use crate::dialect::groups::{MICROS, MICROSOFT, STANDARD};
use crate::dialect::keywords::{Command, Gives, HARDWARE, Keyword, MACHINE_CODE, PROMPT};
use crate::dialect::vocabulary::{Group, Vocabulary};
use crate::runtime::computer::{Computer, OwnFunction, OwnStatement, with_own};
use crate::runtime::{Arguments, Halt, Outcome, Runtime};
use crate::value::Value;

pub static WORDS: LazyLock<Vocabulary> = LazyLock::new(|| {
    let own = Group { keywords: &[Keyword::Resume], commands: &[Command::Clear], functions: &[] };
    let vocabulary = Vocabulary::of(&[STANDARD, MICROS, MICROSOFT, own])
        .spelling(&[("TRACE", Keyword::Command(Command::Tron)), ("NOTRACE", Keyword::Command(Command::Troff))])
        .lacking(MACHINE_CODE, &["USR", "CALL"])
        .lacking(HARDWARE, &["STORE", "RECALL", "SHLOAD"])
        .lacking(PROMPT, &["LIST", "DEL", "CONT", "LOAD", "SAVE"]);
    let mut vocabulary = with_own(vocabulary, STATEMENTS, FUNCTIONS);
    for spelling in ["TAB", "SPC", "SCRN", "HSCRN"] {
        vocabulary.entry(spelling).needs_bracket = true;
    }
    // So `ATN` and `A TO` are read as they are meant, and `AT N` is too.
    vocabulary.entry("AT").yields_to = "NO";
    vocabulary
});

/// A sign that follows a word in the manual is part of it, so `COLOR` alone is no keyword.
pub const STATEMENTS: &[OwnStatement<Apple>] = &[
    ("TEXT", "", |apple, runtime, _| {
        monitor::select_text(apple, runtime);
        Ok(())
    }),
    ("HOME", "", |apple, runtime, _| {
        text::home(apple, &mut runtime.screen);
        Ok(())
    }),
    ("HTAB", "column", text::htab),
    ("VTAB", "row", |apple, runtime, given| {
        text::go_to_row(apple, &mut runtime.screen, given.within("row", 1..=text::ROWS)? - 1);
        Ok(())
    }),
    ("NORMAL", "", |apple, _, _| {
        text::set_style(apple, text::NORMAL);
        Ok(())
    }),
    ("INVERSE", "", |apple, _, _| {
        text::set_style(apple, text::INVERSE);
        Ok(())
    }),
    ("FLASH", "", |apple, _, _| {
        text::set_style(apple, text::FLASH);
        Ok(())
    }),
    ("SPEED=", "speed", |apple, _, given| set(apple, SLOWNESS, given.byte("speed")?.wrapping_neg())),
    ("PR#", "slot", |apple, runtime, given| text::choose_output(apple, runtime, given.within("slot", 0..=7)?)),
    ("IN#", "slot", |_, _, given| text::choose_input(given.within("slot", 0..=7)?)),
    ("GET", "variable{,variable}", keys::get),
    ("GR", "", |apple, runtime, _| {
        lores::gr(apple, &mut runtime.screen);
        Ok(())
    }),
    ("COLOR=", "colour", lores::colour),
    ("PLOT", "x,y", lores::plot),
    ("HLIN", "start,end AT y", lores::hlin),
    ("VLIN", "start,end AT x", lores::vlin),
    ("HGR", "", |apple, runtime, _| {
        hires::hgr(apple, &mut runtime.screen, false);
        Ok(())
    }),
    ("HGR2", "", |apple, runtime, _| {
        hires::hgr(apple, &mut runtime.screen, true);
        Ok(())
    }),
    ("HCOLOR=", "colour", hires::colour),
    ("HPLOT", "x,y{TO x,y}", hires::hplot),
    ("HPLOT", "TO x,y{TO x,y}", hires::hplot_on),
    ("DRAW", "shape[AT x,y]", |apple, runtime, given| shapes::draw(apple, runtime, given, hires::plot)),
    ("XDRAW", "shape[AT x,y]", |apple, runtime, given| shapes::draw(apple, runtime, given, hires::turn_over)),
    ("ROT=", "rotation", |apple, _, given| set(apple, ROTATION, given.byte("rotation")?)),
    ("SCALE=", "scale", |apple, _, given| set(apple, SCALE, given.byte("scale")?)),
    ("POKE", "address,byte", |apple, runtime, given| {
        memory::poke(apple, runtime, memory::address(given)?, given.byte("byte")?);
        Ok(())
    }),
    ("WAIT", "address,mask[,flipped]", memory::wait),
    ("CALL", "address{,value}", monitor::call),
    ("HIMEM:", "address", |apple, _, given| set_limit(apple, HIGHEST_FREE, given)),
    ("LOMEM:", "address", |apple, _, given| set_limit(apple, LOWEST_FREE, given)),
    ("POP", "", |_, runtime, _| Ok(runtime.vm.return_from_subroutine(Some(runtime.vm.next))?)),
    ("ONERR", "GOTO line", on_error),
    ("STOP", "", stop),
];

pub const FUNCTIONS: &[OwnFunction<Apple>] = &[
    ("PEEK", "address", Gives::Real, |apple, runtime, given| {
        memory::peek(apple, runtime, memory::address(given)?).map(Value::number)
    }),
    ("POS", "value", Gives::Real, |apple, runtime, _| Ok(Value::number(apple.text.column(&runtime.screen) as f64))),
    ("PDL", "paddle", Gives::Real, keys::paddle),
    ("SCRN", "x,y", Gives::Real, lores::scrn),
    ("HSCRN", "x,y", Gives::Real, |apple, _, given| {
        let point = hires::points(given).next().transpose()?.unwrap_or_default();
        Ok(Value::number(hires::colour_at(apple, point)))
    }),
];

fn set(apple: &mut Apple, address: u16, byte: u8) -> Outcome {
    apple.ram[address] = byte;
    Ok(())
}

/// Variables are not kept in the Apple's memory, so a limit on them is only there to be peeked.
fn set_limit(apple: &mut Apple, pointer: u16, given: &Arguments) -> Outcome {
    apple.ram.set_word(pointer, memory::address(given)?);
    Ok(())
}

/// ONERR passes over the rest of its line.
fn on_error(_: &mut Apple, runtime: &mut Runtime, given: &Arguments) -> Outcome {
    let (vm, program) = (&mut runtime.vm, given.program());
    vm.errors.handler = given.line();
    vm.errors.needs_no_resume = true;
    if program.line_number(vm.at).is_some()
        && let Some(&end) = program.current().statements.last()
    {
        vm.next = (vm.next..end).find(|&address| program.origins[address].starts == Starts::Line).unwrap_or(end);
    }
    Ok(())
}

/// The message always has a new line before it, whether or not the last has ended.
fn stop(apple: &mut Apple, runtime: &mut Runtime, given: &Arguments) -> Outcome {
    apple.dos.stop_redirecting();
    if let Some(line) = given.program().line_number(runtime.vm.at) {
        format!("\rBREAK IN {line}\r").bytes().try_for_each(|code| apple.print(runtime, code.into()))?;
    }
    Err(Halt::Stop)
}
