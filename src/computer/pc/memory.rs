//! The parts of the PC's memory and ports that listings use: the screen, the keyboard, the timer and the speaker.

use std::time::Duration;

use super::modes::{Graphics, ROWS};
use super::music::TICKS_A_SECOND;
use super::text::glyph;
use super::{Pc, colours, keys};
use crate::device::cell::Cell;
use crate::device::font::Glyph;
use crate::device::screen::Screen;
use crate::device::speaker::Tone;
use crate::diagnostic::Code;
use crate::runtime::computer::{read_absent_port, write_absent_port};
use crate::runtime::{Arguments, Outcome, Runtime};

/// Where we take BASIC's own segment to be, and the variables in it that listings set.
const BASIC: u32 = 0x1_0000;
const GRAPHICS_INK: u32 = BASIC + 78;
const WAITING_KEY: u32 = BASIC + 106;
/// The BIOS keeps its variables below this.
const FREE_MEMORY: u32 = 0x600;
const EQUIPMENT: u32 = 0x410;
const SHIFT_KEYS: u32 = 0x417;
const KEY_HEAD: u32 = 0x41A;
const KEY_TAIL: u32 = 0x41C;
const TICKS: u32 = 0x46C;
const PLANES: u32 = 0xA_0000;
const MONOCHROME: u32 = 0xB_0000;
const COLOUR: u32 = 0xB_8000;
const ROM: u32 = 0xC_0000;
const FONT: u32 = 0xF_FA6E;
const MODEL: u32 = 0xF_FFFE;
/// The CGA deals its rows out to two banks of this size, and the PCjr to two or four.
const BANK: usize = 0x2000;
/// What the BIOS calls SCREEN 1 to 9.
const BIOS_MODES: [u8; 9] = [4, 6, 8, 4, 9, 10, 13, 14, 16];
const TIMER_HERTZ: f64 = 1_193_182.0;
/// The first byte of a file that BSAVE wrote.
const BSAVED: u8 = 0xFD;

#[derive(Default)]
pub struct Board {
    /// Nothing for BASIC's own.
    segment: Option<u16>,
    /// The EGA's planes that are not written, and the one that is read.
    masked_planes: u8,
    read_plane: u8,
    /// The register that was last chosen at ports 3C4 and 3CE.
    registers: [u8; 2],
    speaker_port: u8,
    speaker_divisor: u16,
    retrace: u8,
}

impl Board {
    pub fn address(&self, offset: u16) -> u32 {
        (self.segment.map_or(BASIC, |segment| u32::from(segment) * 16) + u32::from(offset)) % (1 << 20)
    }
}

pub fn set_segment(pc: &mut Pc, _: &mut Runtime, given: &Arguments) -> Outcome {
    pc.board.segment = given.has("segment").then(|| given.address("segment")).transpose()?;
    Ok(())
}

fn place(address: u32) -> String {
    match address {
        BASIC..0x2_0000 => format!("address {} of BASIC's own segment", address - BASIC),
        _ => format!("address &H{address:X}"),
    }
}

/// What a byte of the video memory stands for.
enum Video {
    Cell {
        page: usize,
        row: usize,
        column: usize,
        is_colours: bool,
    },
    Dots {
        mode: &'static Graphics,
        x: usize,
        y: usize,
    },
    /// It does not show in this mode.
    Spare,
}

fn video(pc: &Pc, screen: &Screen, address: u32) -> Video {
    let offset = (address % 0x8000) as usize;
    let dots = |mode: &'static Graphics, byte: usize, y: usize| {
        if y < mode.height { Video::Dots { mode, x: byte * 8 / mode.bits_per_dot(), y } } else { Video::Spare }
    };
    match pc.display.graphics {
        None if address >= MONOCHROME => {
            let page_size = if screen.columns == 40 { 2048 } else { 4096 };
            let (page, cell) = (offset / page_size, offset % page_size / 2);
            let (row, column) = (cell / screen.columns, cell % screen.columns);
            if row < ROWS && offset < 0x4000 {
                Video::Cell { page, row, column, is_colours: offset % 2 == 1 }
            } else {
                Video::Spare
            }
        }
        Some(mode) if mode.is_planar() && address < MONOCHROME => {
            let offset = (address - PLANES) as usize;
            dots(mode, offset % (mode.width / 8), offset / (mode.width / 8))
        }
        Some(mode) if !mode.is_planar() && address >= COLOUR => {
            let row_length = mode.width * mode.bits_per_dot() / 8;
            let (banks, bank, within) = (row_length / 40, offset / BANK, offset % BANK);
            if bank < banks {
                dots(mode, within % row_length, within / row_length * banks + bank)
            } else {
                Video::Spare
            }
        }
        _ => Video::Spare,
    }
}

pub fn peek(pc: &mut Pc, runtime: &mut Runtime, address: u32) -> Outcome<u8> {
    let has_key = address == KEY_TAIL && !runtime.pace.timing.is_scripted && runtime.look_for_key()?;
    let screen = &runtime.screen;
    let set = runtime.bytes.get(address);
    Ok(match address {
        PLANES..ROM => peek_video(pc, screen, address).or(set).unwrap_or(0),
        // A colour screen of 80 columns and a disk, then a printer.
        EQUIPMENT => set.unwrap_or(0x2D),
        0x411 => 0x40,
        SHIFT_KEYS | 0x418 | WAITING_KEY => set.unwrap_or(0),
        KEY_HEAD => 0x1E,
        KEY_TAIL if has_key => 0x20,
        KEY_TAIL => 0x1E,
        0x41B | 0x41D | 0x44B => 0,
        0x449 => match pc.display.graphics.map(|mode| mode.number) {
            None => screen.columns as u8 / 40 * 2 - 1,
            Some(number) => BIOS_MODES[number - 1],
        },
        0x44A => screen.columns as u8,
        0x450 => screen.cursor.column as u8,
        0x451 => screen.cursor.row as u8,
        0x462 => screen.visible as u8,
        0x463 => 0xD4,
        0x464 => 0x03,
        0x484 => ROWS as u8 - 1,
        TICKS..0x470 => {
            runtime.notice_clock();
            ((runtime.clock.seconds_since_midnight() * TICKS_A_SECOND) as u32).to_le_bytes()[(address - TICKS) as usize]
        }
        GRAPHICS_INK => pc.display.attribute,
        FONT..0xF_FE6E => {
            let letter = Glyph::of(glyph((address - FONT) / 8, runtime.charset()), screen.look.shapes);
            (0..8).fold(0, |bits, x| bits << 1 | u8::from(letter.is_lit(x, (address - FONT) as usize % 8, (8, 8))))
        }
        // The first PC.
        MODEL => 0xFF,
        _ => set.unwrap_or_else(|| {
            runtime.warn_of_address(|| place(address));
            0
        }),
    })
}

fn peek_video(pc: &Pc, screen: &Screen, address: u32) -> Option<u8> {
    match video(pc, screen, address) {
        Video::Cell { page, row, column, is_colours } => {
            let cell = screen.pages.get(page)?.cells[row][column];
            Some(if is_colours { colours::attribute_of(cell.style) } else { cell.code })
        }
        Video::Dots { mode, x, y } => {
            let bits = mode.bits_per_dot();
            let dots = &screen.page().dots.as_ref()?.row(y)[x..x + 8 / bits];
            let part = |dot: u8| if mode.is_planar() { dot >> pc.board.read_plane & 1 } else { dot };
            Some(dots.iter().fold(0, |byte, &dot| byte << bits | part(dot)))
        }
        Video::Spare => None,
    }
}

pub fn poke(pc: &mut Pc, runtime: &mut Runtime, address: u32, byte: u8) {
    match address {
        PLANES..ROM => poke_video(pc, runtime, address, byte),
        KEY_HEAD | KEY_TAIL | WAITING_KEY => runtime.keyboard.waiting.clear(),
        GRAPHICS_INK if let Some(mode) = pc.display.graphics => {
            colours::set_graphics_ink(pc, &mut runtime.screen, byte % mode.colours)
        }
        EQUIPMENT | SHIFT_KEYS | 0x418 => {}
        ..FREE_MEMORY | ROM.. => runtime.warn_of_address(|| place(address)),
        _ => {}
    }
    runtime.bytes.set(address, byte);
}

fn poke_video(pc: &Pc, runtime: &mut Runtime, address: u32, byte: u8) {
    let shown = glyph(byte.into(), runtime.charset());
    let screen = &mut runtime.screen;
    match video(pc, screen, address) {
        Video::Cell { page, row, column, is_colours } if pc.display.open_page(screen, page).is_ok() => {
            let active = std::mem::replace(&mut screen.active, page);
            let old = screen.cell(row, column);
            let cell = if is_colours {
                Cell { style: colours::style_of(byte), ..old }
            } else {
                Cell { glyph: shown, code: byte, ..old }
            };
            screen.poke(row, column, cell);
            screen.active = active;
        }
        Video::Dots { mode, x, y } => {
            let bits = mode.bits_per_dot();
            screen.place();
            for index in 0..8 / bits {
                let part = byte << (index * bits) >> (8 - bits);
                let old = screen.page().dots.as_ref().map_or(0, |dots| dots.at(x + index, y));
                let kept = pc.board.masked_planes;
                screen.set_dot(x + index, y, if mode.is_planar() { old & kept | (part * 15) & !kept } else { part });
            }
        }
        Video::Cell { .. } | Video::Spare => {}
    }
}

pub fn read_port(pc: &mut Pc, runtime: &mut Runtime, port: u16) -> Outcome<u8> {
    Ok(match port {
        // The scan code of the key that is down. With none, it is that of a key that has been let go.
        0x60 => runtime.held_key()?.and_then(keys::scan_code).unwrap_or(0x80 + 28),
        0x61 => pc.board.speaker_port,
        // No button of a joystick is down.
        0x201 => 0xF0,
        // A listing that waits for the beam to go back sees it do so at every other look.
        0x3DA | 0x3BA => {
            pc.board.retrace ^= 0x09;
            pc.board.retrace
        }
        _ => read_absent_port(runtime, port),
    })
}

pub fn write_port(pc: &mut Pc, runtime: &mut Runtime, port: u16, byte: u8) {
    let board = &mut pc.board;
    match port {
        0x43 => {}
        0x42 | 0x61 => {
            if port == 0x61 {
                board.speaker_port = byte;
            } else {
                // The divisor comes a byte at a time, the low one first.
                board.speaker_divisor = board.speaker_divisor >> 8 | u16::from(byte) << 8;
            }
            let is_on = board.speaker_port & 3 == 3 && board.speaker_divisor > 0;
            let tone =
                if is_on { Tone::square(TIMER_HERTZ / f64::from(board.speaker_divisor)) } else { Tone::default() };
            runtime.speaker.set(runtime.sound_time(), 0, tone);
        }
        0x3C4 => board.registers[0] = byte,
        0x3CE => board.registers[1] = byte,
        0x3C5 if board.registers[0] == 2 => board.masked_planes = !byte & 15,
        0x3CF if board.registers[1] == 4 => board.read_plane = byte % 4,
        0x3D9 if pc.display.graphics.is_some_and(|mode| mode.number == 1) => {
            runtime.screen.look.palette[0] = colours::standard(usize::from(byte % 16));
            colours::choose_set(&mut runtime.screen, byte & 32 != 0, byte & 16 != 0);
            runtime.screen.touch();
        }
        0x3D9 if pc.display.graphics.is_none() => {
            runtime.screen.look.border = Some(byte % 16).filter(|&border| border > 0)
        }
        _ => write_absent_port(runtime, port, byte),
    }
}

/// Nothing changes a port while the run waits, so this takes one sweep of the beam and goes on.
pub fn wait(pc: &mut Pc, runtime: &mut Runtime, given: &Arguments) -> Outcome {
    read_port(pc, runtime, given.address("port")?)?;
    runtime.spend(Duration::from_secs(1) / 120);
    Ok(())
}

/// After its first byte, such a file has the segment, the offset and the length of what follows.
pub fn bload(pc: &mut Pc, runtime: &mut Runtime, given: &Arguments) -> Outcome {
    let name = runtime.charset().string(given.text("name$"));
    let (_, file) = runtime.files.folder.read_listing(&name)?;
    let [BSAVED, a, b, c, d, e, f, ref bytes @ ..] = file[..] else {
        return Code::BAD_FILE_MODE.err(format!("\"{name}\" is not a file that BSAVE wrote"));
    };
    let [segment, offset, length] = [[a, b], [c, d], [e, f]].map(u16::from_le_bytes);
    let start = if given.has("offset") {
        pc.board.address(given.address("offset")?)
    } else {
        u32::from(segment) * 16 + u32::from(offset)
    };
    for (address, &byte) in (start..).zip(bytes.iter().take(length.into())) {
        poke(pc, runtime, address, byte);
    }
    Ok(())
}

pub fn bsave(pc: &mut Pc, runtime: &mut Runtime, given: &Arguments) -> Outcome {
    let mut name = runtime.charset().string(given.text("name$"));
    if !name.contains('.') {
        name += ".BAS";
    }
    let (offset, length) = (given.address("offset")?, given.address("length")?);
    let mut file = vec![BSAVED];
    file.extend([(pc.board.address(0) / 16) as u16, offset, length].into_iter().flat_map(u16::to_le_bytes));
    for address in (pc.board.address(offset)..).take(length.into()) {
        file.push(if address == KEY_TAIL { 0 } else { peek(pc, runtime, address)? });
    }
    file.push(0x1A);
    Ok(runtime.files.folder.save(&name, &file)?)
}
