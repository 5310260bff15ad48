//! The computer of the dialects that had only a teletype or a plain terminal.

use super::computer::Computer;
use super::{Outcome, Runtime};
use crate::device::journal::Event;
use crate::device::keyboard::Key;
use crate::device::screen::Screen;
use crate::dialect::layout::Control;
use crate::value::text::{self, BACKSPACE, Char, ESCAPE, RETURN, Text};

pub struct Teletype;

/// A VT100's.
pub fn screen() -> Screen {
    Screen::new(80, 24)
}

impl Teletype {
    pub fn switch_on(runtime: &mut Runtime) -> Box<dyn Computer> {
        runtime.screen = screen();
        Box::new(Self)
    }
}

impl Computer for Teletype {
    fn print(&mut self, runtime: &mut Runtime, code: Char) -> Outcome {
        if prints_as_terminal(runtime, code) {
            return Ok(());
        }
        let glyph = runtime.charset().character(code);
        let screen = &mut runtime.screen;
        if code == ESCAPE {
            screen.send(glyph);
        } else if glyph.is_ascii_control() {
            screen.control(glyph);
        } else if runtime.vm.dialect.layout.breaks_at_blanks {
            print_breaking_at_blanks(screen, glyph, code);
        } else {
            screen.print(visible(glyph), code as u8);
        }
        Ok(())
    }
}

/// Some terminals take the eight-bit control codes for escape sequences.
pub fn visible(glyph: char) -> char {
    if glyph.is_control() { char::REPLACEMENT_CHARACTER } else { glyph }
}

/// Such a line may hold one more character than its margin.
fn print_breaking_at_blanks(screen: &mut Screen, glyph: char, code: Char) {
    let margin = screen.margin;
    screen.margin += usize::from(margin > 0);
    screen.print(visible(glyph), code as u8);
    screen.margin = margin;
    if glyph == ' ' && margin > 0 && screen.printed_column() > margin * 3 / 4 {
        screen.new_line();
    }
}

/// Takes the rest of an escape sequence, and the control codes that the dialect lists. Says whether it has.
pub fn prints_as_terminal(runtime: &mut Runtime, code: Char) -> bool {
    if runtime.screen.is_in_sequence() {
        runtime.screen.send(runtime.vm.dialect.charset.character(code));
        if runtime.screen.take_refusal() {
            runtime.warn_once("escape", || {
                "an escape sequence was held back: a listing may move the cursor, set colours and ask for the mouse, \
                 and no more"
                    .into()
            });
        }
        return true;
    }
    let controls = runtime.vm.dialect.layout.controls;
    let Some((_, control)) = controls.iter().find(|(listed, _)| Char::from(*listed) == code) else { return false };
    let screen = &mut runtime.screen;
    match control {
        Control::NewLine => screen.new_line(),
        Control::Down => screen.move_down(),
        Control::StartOfRow => screen.control('\r'),
        Control::Home => {
            screen.has_layout = true;
            screen.journal.push(Event::MoveTo { row: 0, column: 0 });
            screen.set_cursor(0, 0);
        }
        Control::Clear => screen.clear(),
        Control::EraseRestOfRow => screen.erase_rest_of_row(),
        Control::EraseRestOfScreen => screen.erase_rest_of_window(),
    }
    true
}

/// For a computer that has its own meaning for an Escape: holds one back until the next character shows whether it
/// begins a sequence for a VT100.
#[derive(Default)]
pub struct HeldEscape(bool);

impl HeldEscape {
    pub fn hold(&mut self) {
        self.0 = true;
    }

    /// Says whether an Escape was held that begins no sequence, and must now have the computer's own meaning.
    pub fn release(&mut self, screen: &mut Screen, next: Option<Char>, introducers: &[u8]) -> bool {
        let is_held = std::mem::take(&mut self.0);
        let begins_sequence = is_held && introducers.iter().any(|&introducer| Some(introducer.into()) == next);
        if begins_sequence {
            screen.send('\x1b');
        }
        is_held && !begins_sequence
    }

    pub fn is_held(&self) -> bool {
        self.0
    }
}

/// The keys that every keyboard has.
pub fn key_codes(runtime: &Runtime, key: Key) -> Text {
    let code = match key {
        Key::Char(c) => runtime.charset().code(c),
        Key::Code(code) => code.into(),
        Key::Return => RETURN,
        Key::Backspace => BACKSPACE,
        Key::Escape => ESCAPE,
        _ => return Text::new(),
    };
    vec![if runtime.vm.dialect.replies.capitalises { text::capital(code) } else { code }]
}
