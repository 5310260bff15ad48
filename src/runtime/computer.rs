//! What a computer adds to the language. Each method's own body is what a plain terminal does.

use super::{Arguments, Outcome, Runtime, teletype};
use crate::device::keyboard::Key;
use crate::device::screen::Screen;
use crate::diagnostic::illegal;
use crate::dialect::keywords::Gives;
use crate::dialect::vocabulary::{Callee, FunctionForm, Statement, Vocabulary};
use crate::value::Value;
use crate::value::text::{BLANK, Char, Text};
use crate::vm::within;

/// Ports are kept with the plain memory, beyond any address.
pub const PORTS: u32 = 1 << 24;

pub trait Computer {
    /// Prints a character, or does what a control code means.
    fn print(&mut self, runtime: &mut Runtime, code: Char) -> Outcome;

    /// What a PRINT with no semicolon ends with.
    fn end_line(&mut self, runtime: &mut Runtime) -> Outcome {
        runtime.screen.abandon_sequence();
        runtime.screen.new_line();
        Ok(())
    }

    /// One column of a TAB, an SPC or a comma, or the gap after a number.
    fn skip(&mut self, runtime: &mut Runtime) -> Outcome {
        self.print(runtime, BLANK)
    }

    /// A comma in PRINT, which has so many columns to go.
    fn skip_to_zone(&mut self, runtime: &mut Runtime, count: usize) -> Outcome {
        (0..count).try_for_each(|_| self.skip(runtime))
    }

    /// The column that TAB and the zones count from.
    fn column(&self, screen: &Screen) -> usize {
        screen.printed_column()
    }

    /// Whether an item that would not fit on the cursor's row may start another.
    fn may_start_line(&self, screen: &Screen) -> bool {
        !screen.is_in_sequence()
    }

    /// Called with a file's number before each item of a PRINT#, and with none after it. A computer that opens its
    /// files as terminals knows by this where to send what it is given to print.
    fn direct_output(&mut self, _: &mut Runtime, _file: Option<usize>) -> Outcome {
        Ok(())
    }

    /// `PRINT@`.
    fn move_to_cell(&mut self, runtime: &mut Runtime, cell: f64) -> Outcome {
        let screen = &mut runtime.screen;
        let cell = within(cell, 0..=screen.rows * screen.columns - 1, "position after @")?;
        screen.move_to(cell / screen.columns, cell % screen.columns);
        Ok(())
    }

    /// Takes keys off the keyboard that the listing is not to read, or puts others in their place.
    fn intercept_keys(&mut self, _: &mut Runtime) {}

    /// What the listing reads for a key; nothing, if the computer had no such key.
    fn key_codes(&self, runtime: &Runtime, key: Key) -> Text {
        teletype::key_codes(runtime, key)
    }

    /// A line that INPUT is to take in place of a typed one. No question is then shown.
    fn supply_reply(&mut self, _: &mut Runtime) -> Outcome<Option<Text>> {
        Ok(None)
    }

    /// Called when the question has been printed, and a line is about to be typed.
    fn begin_reply(&mut self, _: &mut Runtime) {}

    /// Ends the line on which a reply was typed, and returns the reply as the listing gets it.
    fn end_reply(&mut self, runtime: &mut Runtime, typed: Text) -> Outcome<Text> {
        runtime.screen.new_line();
        Ok(typed)
    }

    fn peek(&mut self, runtime: &mut Runtime, address: u16) -> Outcome<u8> {
        Ok(runtime.peek_plain(address.into()))
    }

    fn poke(&mut self, runtime: &mut Runtime, address: u16, byte: u8) -> Outcome {
        // The top quarter of the addresses is where such machines had their video boards.
        if address >= 0xC000 {
            runtime.warn_of_address(|| format!("address {address}"));
        }
        runtime.bytes.set(address.into(), byte);
        Ok(())
    }

    fn read_port(&mut self, runtime: &mut Runtime, port: u16) -> Outcome<u8> {
        Ok(read_absent_port(runtime, port))
    }

    fn write_port(&mut self, runtime: &mut Runtime, port: u16, byte: u8) -> Outcome {
        write_absent_port(runtime, port, byte);
        Ok(())
    }

    /// Does the row of its table of statements.
    fn statement(&mut self, _index: usize, _: &mut Runtime, _: &Arguments) -> Outcome {
        illegal("this statement belongs to another computer than the stopped run is on")
    }

    /// Does the row of its table of functions.
    fn function(&mut self, _index: usize, _: &mut Runtime, _: &Arguments) -> Outcome<Value> {
        illegal("this function belongs to another computer than the stopped run is on")
    }

    /// Whether an event calls for a subroutine. It is asked only while `Watch::has_traps` is set.
    fn is_event_due(&mut self, _: &mut Runtime) -> bool {
        false
    }

    /// The subroutine for that event, which is called before the statement that is about to run.
    fn take_event(&mut self, _: &mut Runtime) -> Option<usize> {
        None
    }

    /// Forgets what RUN and CLEAR make it forget.
    fn clear(&mut self, _: &mut Runtime) {}

    /// Brings the screen up to date before a front end looks at it. `is_still` says that the run waits or has stopped.
    fn refresh(&mut self, _: &mut Runtime, _is_still: bool) {}
}

pub fn read_absent_port(runtime: &mut Runtime, port: u16) -> u8 {
    runtime.warn_of_address(|| format!("port {port}"));
    runtime.bytes.get(PORTS + u32::from(port)).unwrap_or(0)
}

pub fn write_absent_port(runtime: &mut Runtime, port: u16, byte: u8) {
    runtime.warn_of_address(|| format!("port {port}"));
    runtime.bytes.set(PORTS + u32::from(port), byte);
}

/// A row of a computer's table: the word, the [pattern](crate::dialect::pattern) of what follows it, and what it does.
pub type OwnStatement<C> = (&'static str, &'static str, fn(&mut C, &mut Runtime, &Arguments) -> Outcome);

/// As `OwnStatement`, with a signature and the type of the result.
pub type OwnFunction<C> = (&'static str, &'static str, Gives, fn(&mut C, &mut Runtime, &Arguments) -> Outcome<Value>);

/// Adds a computer's tables to a vocabulary. Its forms are tried before the language's own.
pub fn with_own<C>(
    mut vocabulary: Vocabulary,
    statements: &[OwnStatement<C>],
    functions: &[OwnFunction<C>],
) -> Vocabulary {
    for (index, &(spelling, pattern, _)) in statements.iter().enumerate() {
        vocabulary.add_statement(spelling, pattern, Statement::Own(index));
        vocabulary.entry(spelling).statements.sort_by_key(|form| matches!(form.statement, Statement::Command(_)));
    }
    for (index, &(spelling, signature, gives, _)) in functions.iter().enumerate() {
        vocabulary.entry(spelling).functions.insert(0, FunctionForm { callee: Callee::Own(index), signature, gives });
    }
    vocabulary
}
