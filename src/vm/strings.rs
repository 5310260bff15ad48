//! The statements that change part of a string, or turn one into codes and back.

use super::Vm;
use super::memory::Slot;
use crate::bytecode::{Place, Register};
use crate::diagnostic::{Code, Fault, illegal};
use crate::value::number::in_message;
use crate::value::text::{Char, Text, padded};
use crate::value::{Type, Value};

impl Vm {
    pub fn check_length(&self, length: usize) -> Result<(), Fault> {
        match self.memory.longest_string {
            limit if length > limit => {
                Code::STRING_TOO_LONG.err(format!("string too long: {length} characters, where the limit is {limit}"))
            }
            _ => Ok(()),
        }
    }

    /// How many characters an HP slice skips, and its length if it has an end.
    fn extent(&self, first: Register, last: Option<Register>) -> Result<(usize, Option<usize>), Fault> {
        let longest = self.memory.longest_string;
        let skipped = self.within(first, 1..=longest, "first position")? - 1;
        let end = last.map(|last| self.within(last, skipped..=longest, "last position")).transpose()?;
        Ok((skipped, end.map(|end| end - skipped)))
    }

    pub fn slice(
        &mut self,
        to: Register,
        from: Register,
        first: Register,
        last: Option<Register>,
    ) -> Result<(), Fault> {
        let (skipped, length) = self.extent(first, last)?;
        let rest = self.memory.text(from).get(skipped..).unwrap_or_default();
        self.set(to, Value::Text(padded(rest, length.unwrap_or(rest.len()))))
    }

    pub fn splice(
        &mut self,
        to: Register,
        from: Register,
        first: Register,
        last: Option<Register>,
    ) -> Result<(), Fault> {
        let (skipped, length) = self.extent(first, last)?;
        let (old, new) = (self.memory.text(to), self.memory.text(from));
        let tail = length.and_then(|length| old.get(skipped + length..)).unwrap_or_default();
        self.set(to, Value::Text([&padded(old, skipped), &padded(new, length.unwrap_or(new.len())), tail].concat()))
    }

    /// What `MID$(slot, first, length) = from` makes of a string.
    pub fn overwritten(
        &self,
        slot: Slot,
        from: Register,
        first: Register,
        length: Option<Register>,
    ) -> Result<Text, Fault> {
        let mut text = self.memory.text_at(slot);
        let skipped = self.within(first, 1..=text.len(), "position")? - 1;
        let longest = self.memory.longest_string;
        let length = length.map_or(Ok(longest), |length| self.within(length, 0..=longest, "length"))?;
        let source = self.memory.text(from);
        // Microsoft copied in place from the left, so a string that is put into itself repeats its start.
        let is_itself = slot == Slot::Register(from);
        for index in 0..length.min(source.len()).min(text.len() - skipped) {
            text[skipped + index] = if is_itself { text[index] } else { source[index] };
        }
        Ok(text)
    }

    /// What LSET or RSET makes of a string.
    pub fn justified(&self, slot: Slot, from: Register, is_to_right: bool) -> Text {
        let (width, new) = (self.memory.text_at(slot).len(), self.memory.text(from));
        let mut text = padded(new, width);
        if is_to_right {
            text.rotate_right(width.saturating_sub(new.len()));
        }
        text
    }

    /// How many elements of a list can hold codes: all but the first, which holds their count.
    fn room_for_codes(&mut self, array: u16) -> Result<usize, Fault> {
        self.memory.make_if_needed(array, 1, true)?;
        match &self.memory.arrays[usize::from(array)] {
            list if list.bounds.len() == 1 && list.lowest == 0 => Ok(list.bounds[0]),
            _ => Code::SUBSCRIPT.err(format!("CHANGE needs {} to be a list that starts at 0", self.memory.name(array))),
        }
    }

    pub fn unpack(&mut self, array: u16, from: Register) -> Result<(), Fault> {
        let (room, text) = (self.room_for_codes(array)?, self.memory.text(from).to_vec());
        if text.len() > room {
            return Code::SUBSCRIPT.err(format!(
                "the string has {} characters, but {} ends at {room}",
                text.len(),
                self.memory.name(array)
            ));
        }
        let mut codes = [text.len() as Char].into_iter().chain(text).enumerate();
        codes.try_for_each(|(index, code)| {
            self.store(Slot::Element(array, index), Value::Number(code.into(), Type::Single))
        })
    }

    pub fn pack(&mut self, to: &Place, array: u16) -> Result<(), Fault> {
        let (room, slot) = (self.room_for_codes(array)?, self.slot(to)?);
        let item = |index: usize, most: usize| match self.memory.number_at(Slot::Element(array, index)) {
            value if (0.0..most as f64 + 1.0).contains(&value) => Ok(value as Char),
            value => illegal(format!(
                "{}({index}) is {}, outside its range of 0 to {most}",
                self.memory.name(array),
                in_message(value)
            )),
        };
        let text = (1..=item(0, room)? as usize).map(|index| item(index, 255)).collect::<Result<_, _>>()?;
        self.store(slot, Value::Text(text))
    }
}
