//! What PEEK and POKE reach: the variables of Applesoft and the monitor, the pages of the screen, and the switches.

use std::ops::{Index, IndexMut, Range};
use std::time::Duration;

use super::characters::HIGH_BIT;
use super::{Apple, display, hires, text, tokens};
use crate::bytecode::Program;
use crate::device::speaker::Tone;
use crate::diagnostic::illegal;
use crate::runtime::{Arguments, Halt, Outcome, Runtime, Want};
use crate::value::number::in_message;

pub const PLOTTED_COLOUR: u16 = 28;
pub const WINDOW_LEFT: u16 = 32;
pub const WINDOW_WIDTH: u16 = 33;
pub const WINDOW_TOP: u16 = 34;
pub const WINDOW_BOTTOM: u16 = 35;
const CURSOR_COLUMN: u16 = 36;
const CURSOR_ROW: u16 = 37;
/// This and the next give the address of the cursor's row.
const ROW_ADDRESS: u16 = 40;
const ROW_ADDRESS_HIGH: u16 = 41;
pub const LORES_COLOUR: u16 = 48;
pub const INVERSE_MASK: u16 = 50;
/// These two count while the monitor waits for a key, so listings seed RND with them.
const COUNTER: u16 = 78;
const COUNTER_HIGH: u16 = 79;
const LISTING_START: u16 = 103;
pub const LOWEST_FREE: u16 = 105;
pub const HIGHEST_FREE: u16 = 115;
const LISTING_END: u16 = 175;
const CATCHES_ERRORS: u16 = 216;
const ERROR_LINE: u16 = 218;
const ERROR_LINE_HIGH: u16 = 219;
const ERROR_NUMBER: u16 = 222;
pub const LAST_X: u16 = 224;
pub const LAST_Y: u16 = 226;
pub const HIRES_COLOUR: u16 = 228;
pub const HIRES_PAGE: u16 = 230;
pub const SCALE: u16 = 231;
pub const SHAPE_TABLE: u16 = 232;
pub const COLLISIONS: u16 = 234;
/// 256 less the SPEED.
pub const SLOWNESS: u16 = 241;
pub const FLASH_BIT: u16 = 243;
pub const ROTATION: u16 = 249;

const TEXT_PAGES: Range<u16> = 0x400..0xC00;
/// The card with 80 columns keeps the cursor's column here.
const CARD_COLUMN: u16 = 1403;
pub const LISTING: u16 = 0x801;
const DOS: u16 = 0x9600;
/// DOS leaves here the length and the address of the file that BLOAD last read.
pub const LOADED_LENGTH: u16 = 0xAA60;
pub const LOADED_ADDRESS: u16 = 0xAA72;
const KEYBOARD: u16 = 0xC000;
const STROBE: u16 = 0xC010;
const SPEAKER: u16 = 0xC030;
const SCREEN_SWITCHES: u16 = 0xC050;
const BUTTONS: u16 = 0xC061;
/// The byte of the ROM by which listings tell the models apart, and what the Plus has there.
const MODEL: (u16, u8) = (0xFBB3, 0xEA);

/// The part of the first page that has a meaning here, or that Applesoft and DOS leave free for a listing.
#[rustfmt::skip]
const KNOWN: [Range<u16>; 10] =
    [0..13, 24..38, 48..52, 103..107, 115..117, 175..177, 206..208, 214..217, 224..244, 249..256];

const CLICK: Duration = Duration::from_millis(1);
const BETWEEN_CLICKS: Duration = Duration::from_millis(3);
const WAITING_REST: Duration = Duration::from_millis(5);

/// All but the text pages, which are the screen's cells.
pub struct Ram {
    bytes: Vec<u8>,
    pub has_listing: bool,
}

impl Default for Ram {
    fn default() -> Self {
        let mut ram = Self { bytes: vec![0; 1 << 16], has_listing: false };
        ram[WINDOW_WIDTH] = text::COLUMNS as u8;
        ram[WINDOW_BOTTOM] = text::ROWS as u8;
        ram[INVERSE_MASK] = text::NORMAL.0;
        ram[SLOWNESS] = 1;
        // A jump, by which a listing for several computers can tell that it is on this one.
        ram[0] = 0x4C;
        ram.set_word(LISTING_START, LISTING);
        ram.set_word(HIGHEST_FREE, DOS);
        ram
    }
}

impl Index<u16> for Ram {
    type Output = u8;

    fn index(&self, address: u16) -> &u8 {
        &self.bytes[usize::from(address)]
    }
}

impl IndexMut<u16> for Ram {
    fn index_mut(&mut self, address: u16) -> &mut u8 {
        &mut self.bytes[usize::from(address)]
    }
}

impl Ram {
    pub fn word(&self, address: u16) -> u16 {
        u16::from_le_bytes([self[address], self[address.wrapping_add(1)]])
    }

    pub fn set_word(&mut self, address: u16, word: u16) {
        [self[address], self[address + 1]] = word.to_le_bytes();
    }

    /// Puts the listing where Applesoft kept it, as some keep a shape table or other data in a string or a remark.
    /// A long one stops short of the hi-res pages, so that it never spoils a picture.
    pub fn take_in(&mut self, program: &Program) {
        if std::mem::replace(&mut self.has_listing, true) {
            return;
        }
        let bytes = tokens::tokenise(program.lines.iter().filter_map(|line| Some((line.number?, line.code()))));
        let end = (usize::from(LISTING) + bytes.len()).min(DOS.into()) as u16;
        self.set_word(LISTING_END, end);
        self.set_word(LOWEST_FREE, end);
        // A listing that has moved itself up has done so to make room for something else.
        if self.word(LISTING_START) == LISTING {
            (LISTING..hires::PAGE_BYTES).zip(bytes).for_each(|(address, byte)| self[address] = byte);
        }
    }
}

/// An address, which may count down from the top of memory.
pub fn address(given: &Arguments) -> Outcome<u16> {
    match given.whole("address").unwrap_or(0.0) {
        address if address.abs() < 65536.0 => Ok(address as i32 as u16),
        address => illegal(format!("the address must be from -65535 to 65535, not {}", in_message(address))),
    }
}

/// The page, row and column of an address in the text pages. Eight bytes of every 128 do not show.
fn text_cell(address: u16) -> Option<(usize, usize, usize)> {
    let offset = usize::from(address.checked_sub(TEXT_PAGES.start).filter(|_| address < TEXT_PAGES.end)?);
    let (row, column) = (offset % 128 / text::COLUMNS * 8 + offset % 1024 / 128, offset % 128 % text::COLUMNS);
    (row < text::ROWS).then_some((offset / 1024, row, column))
}

fn is_modelled(address: u16) -> bool {
    let is_loaded_file = [LOADED_LENGTH, LOADED_ADDRESS].contains(&(address & !1));
    (256..DOS).contains(&address) || is_loaded_file || KNOWN.iter().any(|known| known.contains(&address))
}

fn warn_unless_modelled(runtime: &mut Runtime, address: u16) {
    if !is_modelled(address) {
        runtime.warn_of_address(|| format!("address {address}"));
    }
}

/// Any use of a switch throws it, whether PEEK or POKE. Says whether the address is one.
fn throw_switch(apple: &mut Apple, runtime: &mut Runtime, address: u16) -> bool {
    let is_on = address % 2 == 1;
    match address {
        STROBE => apple.keys.let_go(),
        SPEAKER..0xC040 => {
            runtime.play(Tone::square(500.0), CLICK, BETWEEN_CLICKS);
            runtime.spend(CLICK + BETWEEN_CLICKS);
        }
        SCREEN_SWITCHES..0xC058 => {
            display::switch(apple, &mut runtime.screen, |switches| match (address - SCREEN_SWITCHES) / 2 {
                0 => switches.is_graphics = !is_on,
                1 => switches.is_mixed = is_on,
                2 => switches.is_second_page = is_on,
                _ => switches.is_hires = is_on,
            })
        }
        _ => return false,
    }
    true
}

pub fn peek(apple: &mut Apple, runtime: &mut Runtime, address: u16) -> Outcome<u8> {
    let (screen, errors) = (&runtime.screen, &runtime.vm.errors);
    let (row, left) = (screen.cursor.row as u16, u16::from(apple.ram[WINDOW_LEFT]));
    let row_address = TEXT_PAGES.start + row % 8 * 128 + row / 8 * 40 + left;
    Ok(match address {
        CURSOR_COLUMN | CARD_COLUMN => apple.text.column(screen) as u8,
        CURSOR_ROW => apple.text.row(screen) as u8,
        ROW_ADDRESS | ROW_ADDRESS_HIGH => row_address.to_le_bytes()[usize::from(address - ROW_ADDRESS)],
        COUNTER | COUNTER_HIGH => (runtime.vm.random.draw() * 256.0) as u8,
        CATCHES_ERRORS => u8::from(errors.handler.is_some()) * HIGH_BIT,
        ERROR_LINE | ERROR_LINE_HIGH => errors.line.to_le_bytes()[usize::from(address - ERROR_LINE)],
        ERROR_NUMBER => errors.number as u8,
        KEYBOARD..STROBE => apple.keys.peek(runtime)?,
        BUTTONS..0xC064 => apple.keys.button(runtime, usize::from(address - BUTTONS))?,
        _ if address == MODEL.0 => MODEL.1,
        _ if let Some((0, row, column)) = text_cell(address) => text::peek(screen, 0, row, column),
        _ if throw_switch(apple, runtime, address) => 0,
        _ => {
            warn_unless_modelled(runtime, address);
            apple.ram[address]
        }
    })
}

pub fn poke(apple: &mut Apple, runtime: &mut Runtime, address: u16, byte: u8) {
    let screen = &mut runtime.screen;
    match address {
        WINDOW_LEFT..=WINDOW_BOTTOM => {
            apple.ram[address] = byte;
            text::update_window(apple, screen);
        }
        CURSOR_COLUMN | CARD_COLUMN => text::go_to_column(apple, screen, byte.into()),
        CURSOR_ROW => {
            apple.text.poked_row = Some(byte);
            screen.place();
        }
        COUNTER | COUNTER_HIGH => {}
        CATCHES_ERRORS if byte < HIGH_BIT => runtime.vm.errors.handler = None,
        ERROR_NUMBER => runtime.vm.errors.number = byte.into(),
        _ if let Some((page, row, column)) = text_cell(address) => {
            apple.ram[address] = byte;
            // The second page is where listings lie, and a POKE there is seldom meant to show.
            if page == 0 {
                screen.place();
            }
            text::poke(screen, page, row, column, byte);
        }
        _ if throw_switch(apple, runtime, address) => {}
        _ => {
            warn_unless_modelled(runtime, address);
            hires::store(apple, &mut runtime.screen, address, byte);
        }
    }
}

/// WAIT. Only the keyboard and the buttons ever change by themselves.
pub fn wait(apple: &mut Apple, runtime: &mut Runtime, given: &Arguments) -> Outcome {
    let (mask, flipped) = (given.byte("mask")?, given.byte("flipped")?);
    if (peek(apple, runtime, address(given)?)? ^ flipped) & mask != 0 {
        return Ok(());
    }
    runtime.rest(WAITING_REST);
    Err(Halt::Unfinished(Want::AnotherTurn))
}
