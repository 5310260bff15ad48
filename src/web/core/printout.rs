//! All that has been printed, as plain text. It keeps what scrolls off the screen.

use basic::{Session, Terminal};
use vte::{Params, Parser, Perform};

/// Text that the page has not taken by this length is dropped, since the page keeps less than this.
const LONGEST_TEXT: usize = 1 << 20;

#[derive(Default)]
pub struct Printout {
    stream: Terminal,
    parser: Parser,
    paper: Paper,
}

#[derive(Default)]
struct Paper {
    text: String,
    column: usize,
    has_rung: bool,
}

impl Printout {
    /// Adds what the session has printed since this was last called.
    pub fn follow(&mut self, session: &mut Session) {
        self.parser.advance(&mut self.paper, session.paint(&mut self.stream, false).as_bytes());
        let text = &mut self.paper.text;
        if text.len() > LONGEST_TEXT {
            text.drain(..text.floor_char_boundary(text.len() - LONGEST_TEXT / 2));
        }
    }

    /// The new text, in which a backspace takes away the character before it.
    pub fn take(&mut self) -> String {
        std::mem::take(&mut self.paper.text)
    }

    /// Whether the terminal's bell has rung since this was last asked.
    pub fn take_bell(&mut self) -> bool {
        std::mem::take(&mut self.paper.has_rung)
    }
}

impl Perform for Paper {
    fn print(&mut self, character: char) {
        self.text.push(character);
        self.column += 1;
    }

    fn execute(&mut self, code: u8) {
        match code {
            b'\n' => {
                self.text.push('\n');
                self.column = 0;
            }
            b'\t' => self.move_to((self.column + 1).next_multiple_of(8)),
            0x08 => self.move_to(self.column.saturating_sub(1)),
            0x07 => self.has_rung = true,
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, parameters: &Params, _: &[u8], _: bool, action: char) {
        match action {
            'G' => self.move_to(parameters.iter().flatten().next().map_or(0, |&column| column.max(1) as usize - 1)),
            // Text that is put somewhere else on the screen gets a line of its own.
            'H' | 'B' if self.column > 0 => self.execute(b'\n'),
            _ => {}
        }
    }
}

impl Paper {
    fn move_to(&mut self, column: usize) {
        let filler = if column < self.column { '\x08' } else { ' ' };
        self.text.extend(std::iter::repeat_n(filler, column.abs_diff(self.column)));
        self.column = column;
    }
}
