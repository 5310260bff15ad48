//! The functions that take strings apart and make them.

use super::Runtime;
use crate::bytecode::Register;
use crate::diagnostic::{Fault, illegal};
use crate::value::Type;
use crate::value::text::{self, Char, Text};

impl Runtime {
    pub(super) fn length(&self, length: Register) -> Result<usize, Fault> {
        if self.vm.dialect.forgives_ranges && self.vm.whole(length) < 0.0 {
            return Ok(0);
        }
        self.vm.within(length, 0..=self.vm.memory.longest_string, "length")
    }

    /// How many characters come before a position.
    fn skipped(&self, position: Register) -> Result<usize, Fault> {
        if self.vm.dialect.forgives_ranges && self.vm.whole(position) < 1.0 {
            return Ok(0);
        }
        Ok(self.vm.within(position, 1..=self.vm.memory.longest_string, "position")? - 1)
    }

    pub(super) fn character_code(&self, code: Register) -> Result<Char, Fault> {
        if self.vm.dialect.forgives_ranges {
            return Ok(self.vm.whole(code).rem_euclid(256.0) as Char);
        }
        Ok(self.vm.within(code, 0..=255, "character's code")? as Char)
    }

    pub(super) fn left(&self, string: Register, length: Register) -> Result<Text, Fault> {
        Ok(self.vm.memory.text(string).iter().copied().take(self.length(length)?).collect())
    }

    pub(super) fn right(&self, string: Register, length: Register) -> Result<Text, Fault> {
        let text = self.vm.memory.text(string);
        Ok(text[text.len().saturating_sub(self.length(length)?)..].into())
    }

    pub(super) fn middle(&self, string: Register, position: Register, length: Option<Register>) -> Result<Text, Fault> {
        let rest = self.vm.memory.text(string).get(self.skipped(position)?..).unwrap_or_default();
        let length = length.map_or(Ok(rest.len()), |length| self.length(length))?;
        Ok(rest.iter().copied().take(length).collect())
    }

    /// SEG$, whose ends may lie outside the string.
    pub(super) fn segment(&self, string: Register, first: Register, last: Register) -> Text {
        let skipped = (self.vm.whole(first) as usize).saturating_sub(1);
        self.vm.memory.text(string).iter().copied().take(self.vm.whole(last) as usize).skip(skipped).collect()
    }

    /// STRING$.
    pub(super) fn repeated(&self, length: Register, what: Register) -> Result<Text, Fault> {
        let code = match what.ty {
            Type::Text => match self.vm.memory.text(what).first() {
                Some(&first) => first,
                None => return illegal("STRING$ cannot repeat an empty string"),
            },
            _ => self.character_code(what)?,
        };
        Ok(vec![code; self.length(length)?])
    }

    /// INSTR.
    pub(super) fn find(&self, arguments: &[Register]) -> Result<usize, Fault> {
        let (position, strings) = arguments.split_at(arguments.len() - 2);
        let skipped = position.first().map_or(Ok(0), |&position| self.skipped(position))?;
        Ok(text::find(self.vm.memory.text(strings[0]), self.vm.memory.text(strings[1]), skipped))
    }

    /// DEC's CVT$$, whose code is a sum of things to do.
    pub(super) fn tidied(&self, string: Register, code: Register) -> Result<Text, Fault> {
        const DROP_BLANKS: usize = 2;
        const DROP_LINE_ENDS: usize = 4;
        const TRIM_START: usize = 8;
        const SQUEEZE_BLANKS: usize = 16;
        const CAPITALS: usize = 32;
        const ROUND_BRACKETS: usize = 64;
        const TRIM_END: usize = 128;
        let code = self.vm.within(code, 0..=511, "code")?;
        let asks = |task: usize| code & task != 0;
        let mut text = self.charset().string(self.vm.memory.text(string));
        text.retain(|c| {
            !(asks(DROP_BLANKS) && " \t".contains(c) || asks(DROP_LINE_ENDS) && "\0\n\x0c\r\x1b\x7f".contains(c))
        });
        while asks(SQUEEZE_BLANKS) && (text.contains('\t') || text.contains("  ")) {
            text = text.replace('\t', " ").replace("  ", " ");
        }
        let text = if asks(TRIM_START) { text.trim_start_matches([' ', '\t']) } else { &text };
        let text = if asks(TRIM_END) { text.trim_end_matches([' ', '\t']) } else { text };
        let text = if asks(ROUND_BRACKETS) { text.replace('[', "(").replace(']', ")") } else { text.into() };
        Ok(self.charset().text(&if asks(CAPITALS) { text.to_ascii_uppercase() } else { text }))
    }
}
