//! Printing in the text window, as the monitor did it.

use std::time::Duration;

use super::characters::{HIGH_BIT, byte_of, cell_of};
use super::memory::{FLASH_BIT, INVERSE_MASK, SLOWNESS, WINDOW_BOTTOM, WINDOW_LEFT, WINDOW_TOP, WINDOW_WIDTH};
use super::{Apple, display};
use crate::device::cell::Cell;
use crate::device::journal::Event;
use crate::device::screen::{Screen, Window};
use crate::diagnostic::Fault;
use crate::dialect::keywords::HARDWARE;
use crate::dialect::layout::Zones;
use crate::runtime::files::Destination;
use crate::runtime::teletype::visible;
use crate::runtime::{Arguments, Outcome, Runtime};
use crate::value::text::{BACKSPACE, BELL, BLANK, Char, LINE_FEED, RETURN};

pub const COLUMNS: usize = 40;
pub const ROWS: usize = 24;
const CARD_COLUMNS: usize = 80;
const BELL_TIME: Duration = Duration::from_millis(110);

/// What the byte of a printed character is masked with, and what is added to it.
pub const NORMAL: (u8, u8) = (0xFF, 0);
pub const INVERSE: (u8, u8) = (0x3F, 0);
pub const FLASH: (u8, u8) = (0x7F, 0x40);

/// The monitor works out where a row begins only when the cursor changes row. Until then a POKE to the window's left
/// edge or to the cursor's row has no effect.
#[derive(Default)]
pub struct Printing {
    left: usize,
    pub poked_row: Option<u8>,
    /// PR#3 has switched on the card with 80 columns.
    has_card: bool,
    /// PR#1 has sent what is printed to the printer.
    goes_to_printer: bool,
}

impl Printing {
    /// From the window's left edge.
    pub fn column(&self, screen: &Screen) -> usize {
        cursor_column(screen).saturating_sub(self.left)
    }

    pub fn row(&self, screen: &Screen) -> usize {
        self.poked_row.map_or(screen.cursor.row, usize::from)
    }
}

/// From the screen's left edge. A POKE can put it past the right one, where the screen's own cursor cannot go.
fn cursor_column(screen: &Screen) -> usize {
    screen.printed_column().max(screen.cursor.column)
}

/// Where a column of the text page is. The card's own memory has the columns between.
pub fn screen_column(screen: &Screen, column: usize) -> usize {
    (column + 1) * screen.columns / COLUMNS - 1
}

pub fn peek(screen: &Screen, page: usize, row: usize, column: usize) -> u8 {
    byte_of(screen.pages[page].cells[row][screen_column(screen, column)])
}

pub fn poke(screen: &mut Screen, page: usize, row: usize, column: usize, byte: u8) {
    screen.active = page;
    screen.write(row, screen_column(screen, column), cell_of(byte));
    screen.active = 0;
}

/// Gives the screen the window that the memory describes, as far as it lies on the screen.
pub fn update_window(apple: &Apple, screen: &mut Screen) {
    let edge = |address: u16| usize::from(apple.ram[address]);
    let left = edge(WINDOW_LEFT).min(screen.columns - 1);
    let top = edge(WINDOW_TOP).min(ROWS - 1);
    let right = (left + edge(WINDOW_WIDTH).max(1)).min(screen.columns);
    let window = Window { top, bottom: edge(WINDOW_BOTTOM).clamp(top + 1, ROWS) - 1, left, right };
    if std::mem::replace(&mut screen.window, window) != window {
        screen.place();
    }
}

/// TEXT and GR give the window the whole width, and put the cursor on the last row.
pub fn reset_window(apple: &mut Apple, screen: &mut Screen, top: usize) {
    apple.ram[WINDOW_LEFT] = 0;
    apple.ram[WINDOW_WIDTH] = screen.columns as u8;
    apple.ram[WINDOW_TOP] = top as u8;
    apple.ram[WINDOW_BOTTOM] = ROWS as u8;
    update_window(apple, screen);
    go_to_row(apple, screen, ROWS - 1);
}

fn begin_row(apple: &mut Apple, screen: &Screen) {
    apple.text.left = screen.window.left;
    apple.text.poked_row = None;
}

pub fn go_to_row(apple: &mut Apple, screen: &mut Screen, row: usize) {
    let column = apple.text.column(screen);
    begin_row(apple, screen);
    screen.move_to(row.min(ROWS - 1), apple.text.left + column);
}

pub fn go_to_column(apple: &Apple, screen: &mut Screen, column: usize) {
    screen.move_to_column(apple.text.left + column);
}

/// A stream gets blanks if there is nothing to pass over, so that it stays plain text.
pub fn move_right(apple: &Apple, runtime: &mut Runtime, count: usize) {
    if apple.text.goes_to_printer {
        return runtime.files.printer_sheet.put(&vec![BLANK; count]);
    }
    let screen = &mut runtime.screen;
    if cursor_column(screen) + count < screen.columns {
        (0..count).for_each(|_| screen.pass_over());
    } else {
        go_to_column(apple, screen, apple.text.column(screen) + count);
    }
}

/// Below the window the cursor keeps its row, and the window scrolls all the same.
fn step_down(apple: &mut Apple, screen: &mut Screen, column: usize) {
    let row = apple.text.row(screen);
    let scrolls = row >= screen.window.bottom;
    if scrolls {
        screen.scroll();
    }
    begin_row(apple, screen);
    screen.set_cursor(row + usize::from(!scrolls), apple.text.left + column);
}

pub fn new_line(apple: &mut Apple, runtime: &mut Runtime) {
    runtime.screen.journal.push(Event::NewLine);
    step_down(apple, &mut runtime.screen, 0);
}

pub fn move_down(apple: &mut Apple, screen: &mut Screen) {
    screen.journal.push(Event::MoveDown);
    step_down(apple, screen, apple.text.column(screen));
}

pub fn move_up(apple: &mut Apple, screen: &mut Screen) {
    let row = apple.text.row(screen);
    if row > screen.window.top {
        go_to_row(apple, screen, row - 1);
    }
}

pub fn move_left(apple: &mut Apple, screen: &mut Screen) {
    match apple.text.column(screen).checked_sub(1) {
        Some(column) => go_to_column(apple, screen, column),
        None => {
            go_to_column(apple, screen, usize::from(apple.ram[WINDOW_WIDTH].saturating_sub(1)));
            move_up(apple, screen);
        }
    }
}

/// Moves on by one column, to the next row if this one is full.
pub fn advance(apple: &mut Apple, runtime: &mut Runtime) {
    let screen = &mut runtime.screen;
    screen.set_cursor(screen.cursor.row, cursor_column(screen) + 1);
    if apple.text.column(screen) >= apple.ram[WINDOW_WIDTH].into() {
        new_line(apple, runtime);
    }
}

pub fn home(apple: &mut Apple, screen: &mut Screen) {
    begin_row(apple, screen);
    if screen.window == (Window { top: 0, bottom: ROWS - 1, left: 0, right: screen.columns }) {
        screen.clear();
    } else {
        screen.clear_window();
    }
}

/// A stream is told only if there is something to erase.
pub fn erase_rest_of_row(runtime: &mut Runtime) {
    let screen = &mut runtime.screen;
    if screen.page().cells[screen.cursor.row][screen.cursor.column..].iter().any(Cell::shows) {
        screen.erase_rest_of_row();
    }
}

pub fn erase_rest_of_window(apple: &mut Apple, screen: &mut Screen) {
    if let Some(row) = apple.text.poked_row {
        go_to_row(apple, screen, row.into());
    }
    screen.erase_rest_of_window();
}

pub fn htab(apple: &mut Apple, runtime: &mut Runtime, given: &Arguments) -> Outcome {
    let column = usize::from(given.byte("column")?.wrapping_sub(1));
    for _ in 0..column / runtime.screen.columns {
        new_line(apple, runtime);
    }
    let screen = &mut runtime.screen;
    match (column % screen.columns).checked_sub(apple.text.column(screen)) {
        Some(count) if !apple.text.goes_to_printer => move_right(apple, runtime, count),
        _ => go_to_column(apple, screen, column % screen.columns),
    }
    Ok(())
}

pub fn set_style(apple: &mut Apple, (mask, flash_bit): (u8, u8)) {
    apple.ram[INVERSE_MASK] = mask;
    apple.ram[FLASH_BIT] = flash_bit;
}

pub fn ring_bell(runtime: &mut Runtime) {
    runtime.screen.control('\x07');
    runtime.spend(BELL_TIME);
}

pub fn print(apple: &mut Apple, runtime: &mut Runtime, code: Char) -> Outcome {
    let code = if code < 256 { code % 128 } else { code };
    if apple.text.goes_to_printer {
        let sheet = &mut runtime.files.printer_sheet;
        if code == RETURN {
            sheet.end_line()
        } else {
            sheet.put(&[code])
        }
        return Ok(runtime.files.send_to_printer()?);
    }
    match code {
        BELL => ring_bell(runtime),
        BACKSPACE => move_left(apple, &mut runtime.screen),
        LINE_FEED => move_down(apple, &mut runtime.screen),
        RETURN => new_line(apple, runtime),
        0..BLANK if apple.text.has_card => control_card(apple, runtime, code),
        0..BLANK => {}
        _ => put(apple, runtime, code),
    }
    // SPEED= counts turns of the monitor's delay loop.
    let turns = u64::from(apple.ram[SLOWNESS].wrapping_sub(1)) + 1;
    if turns > 1 {
        runtime.spend(Duration::from_micros((26 + 27 * turns + 5 * turns * turns) / 2));
    }
    Ok(())
}

fn put(apple: &mut Apple, runtime: &mut Runtime, code: Char) {
    let ascii = u8::try_from(code).unwrap_or(b'?');
    let mut cell = cell_of((ascii | HIGH_BIT | apple.ram[FLASH_BIT]) & apple.ram[INVERSE_MASK]);
    // The original showed small letters as signs when they were inverse; later models showed the letters.
    if ascii.is_ascii_lowercase() && apple.ram[INVERSE_MASK] < HIGH_BIT || code > 255 {
        cell.glyph = visible(runtime.charset().character(code));
    }
    let screen = &mut runtime.screen;
    if screen.style != cell.style {
        screen.set_style(cell.style);
    }
    // `--width` has given a stream another margin than the screen's.
    if screen.margin != screen.columns && !screen.has_layout {
        return screen.print(cell.glyph, cell.code);
    }
    if screen.cursor.column < screen.columns {
        screen.write(screen.cursor.row, screen.cursor.column, cell);
    }
    screen.journal.push(Event::Print(cell.glyph));
    advance(apple, runtime);
}

/// The control codes that the card with 80 columns adds.
fn control_card(apple: &mut Apple, runtime: &mut Runtime, code: Char) {
    let screen = &mut runtime.screen;
    match code {
        11 => erase_rest_of_window(apple, screen),
        12 => home(apple, screen),
        14 => set_style(apple, NORMAL),
        15 => set_style(apple, INVERSE),
        17 => set_columns(apple, runtime, COLUMNS),
        18 => set_columns(apple, runtime, CARD_COLUMNS),
        21 => {
            apple.text.has_card = false;
            set_columns(apple, runtime, COLUMNS);
        }
        25 => {
            begin_row(apple, screen);
            screen.move_to(screen.window.top, screen.window.left);
        }
        26 => {
            screen.place();
            screen.wipe(screen.cursor.row, screen.window.left..screen.window.right);
        }
        28 => move_right(apple, runtime, 1),
        29 => screen.erase_rest_of_row(),
        31 => move_up(apple, screen),
        _ => {}
    }
}

fn set_columns(apple: &mut Apple, runtime: &mut Runtime, columns: usize) {
    let screen = &mut runtime.screen;
    if screen.columns != columns {
        display::set_columns(screen, columns);
        screen.margin = columns;
        runtime.vm.dialect.layout.zones = Zones::Before(columns - 16);
        reset_window(apple, screen, 0);
        home(apple, screen);
    }
}

/// PR#. Without `--printer`, what is meant for the printer shows on the screen.
pub fn choose_output(apple: &mut Apple, runtime: &mut Runtime, slot: usize) -> Outcome {
    apple.text.goes_to_printer = false;
    match slot {
        0 => {
            apple.text.has_card = false;
            set_columns(apple, runtime, COLUMNS);
        }
        1 => apple.text.goes_to_printer = matches!(runtime.files.printer_destination(), Destination::Sheet(_)),
        3 => {
            apple.text.has_card = true;
            set_columns(apple, runtime, CARD_COLUMNS);
        }
        _ => return Err(Fault::unsupported(&format!("the card in slot {slot}"), HARDWARE).into()),
    }
    Ok(())
}

/// IN#. The card with 80 columns reads the same keyboard.
pub fn choose_input(slot: usize) -> Outcome {
    match slot {
        0 | 3 => Ok(()),
        _ => Err(Fault::unsupported(&format!("the card in slot {slot}"), HARDWARE).into()),
    }
}
