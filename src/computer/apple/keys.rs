//! The keyboard, which holds one key until the listing lets it go, and the paddles, which the arrow keys turn.

use std::time::Duration;

use super::characters::HIGH_BIT;
use super::{Apple, dos};
use crate::device::keyboard::Key;
use crate::diagnostic::Code;
use crate::runtime::{Arguments, Outcome, Runtime, teletype};
use crate::value::text::{self, Char};
use crate::value::{Type, Value};

/// A key takes the place of the one that is held only after this long, so that keys typed ahead are all seen.
const LEAST_HOLD: Duration = Duration::from_millis(40);
const PADDLE_STEP: u8 = 16;
/// The keys that stand for the paddles' buttons.
const BUTTONS: [Key; 2] = [Key::Char(' '), Key::Char('\t')];

pub struct Keys {
    /// The key that has been pressed and not yet let go, and when it came.
    latch: Option<(Key, Duration)>,
    last_code: u8,
    paddles: [u8; 2],
    /// The listing has read a paddle, so the arrow keys are no longer keys to it.
    has_paddles: bool,
    /// How many variables the GET that is waiting has filled.
    pub variables_filled: usize,
}

impl Default for Keys {
    fn default() -> Self {
        Self { latch: None, last_code: 0, paddles: [127; 2], has_paddles: false, variables_filled: 0 }
    }
}

/// The keyboard has only capitals.
pub fn code(runtime: &Runtime, key: Key) -> Option<Char> {
    match key {
        Key::Left => Some(8),
        Key::Down => Some(10),
        Key::Up => Some(11),
        Key::Right => Some(21),
        Key::Delete => Some(127),
        _ => teletype::key_codes(runtime, key).first().copied().map(text::capital),
    }
}

impl Keys {
    pub fn note_code(&mut self, code: Char) {
        self.last_code = code as u8 & !HIGH_BIT;
    }

    /// Makes the key that is held the next that GET or INPUT takes.
    pub fn give_back(&mut self, runtime: &mut Runtime) {
        if let Some((key, _)) = self.latch.take() {
            runtime.keyboard.waiting.push_front(key);
        }
    }

    pub fn let_go(&mut self) {
        self.latch = None;
    }

    /// Says whether the key is one that turns a paddle.
    fn turn_paddle(&mut self, key: Key) -> bool {
        let [across, along] = &mut self.paddles;
        match key {
            Key::Left => *across = across.saturating_sub(PADDLE_STEP),
            Key::Right => *across = across.saturating_add(PADDLE_STEP),
            Key::Up => *along = along.saturating_sub(PADDLE_STEP),
            Key::Down => *along = along.saturating_add(PADDLE_STEP),
            _ => return false,
        }
        true
    }

    /// Takes in a key, if one has been pressed. A script's next key comes only when the last has been let go.
    fn look(&mut self, runtime: &mut Runtime) -> Outcome {
        let now = runtime.clock.now();
        if self.latch.is_some_and(|(_, since)| runtime.pace.timing.is_scripted || now < since + LEAST_HOLD) {
            runtime.beat(true);
            return Ok(());
        }
        let mut next = runtime.poll_key()?;
        while next.is_some_and(|key| self.has_paddles && self.turn_paddle(key)) {
            // Repeats of an arrow that is held must not pile up behind it.
            next = runtime.keyboard.waiting.pop_front_if(|key| Some(*key) == next && !runtime.pace.timing.is_scripted);
        }
        if let Some(key) = next {
            runtime.keyboard.hold(key, now);
            if let Some(code) = code(runtime, key) {
                self.note_code(code);
                self.latch = Some((key, now));
            }
        }
        Ok(())
    }

    /// The last key, with its top bit set until it is let go.
    pub fn peek(&mut self, runtime: &mut Runtime) -> Outcome<u8> {
        self.look(runtime)?;
        Ok(self.last_code | if self.latch.is_some() { HIGH_BIT } else { 0 })
    }

    /// Under a script, a listing that reads only paddles has no other way to get on to the next key.
    fn look_at_paddles(&mut self, runtime: &mut Runtime) -> Outcome {
        if runtime.pace.timing.is_scripted {
            runtime.notice_clock();
            self.latch.take_if(|(key, _)| runtime.keyboard.held(runtime.clock.now()) != Some(*key));
        }
        self.look(runtime)
    }

    pub fn button(&mut self, runtime: &mut Runtime, number: usize) -> Outcome<u8> {
        self.look_at_paddles(runtime)?;
        let held = runtime.keyboard.held(runtime.clock.now());
        Ok(if held.is_some() && held == BUTTONS.get(number).copied() { HIGH_BIT } else { 0 })
    }
}

/// PDL. A paddle that is not plugged in reads as turned all the way.
pub fn paddle(apple: &mut Apple, runtime: &mut Runtime, given: &Arguments) -> Outcome<Value> {
    let number = usize::from(given.byte("paddle")? % 4);
    apple.keys.has_paddles = true;
    apple.keys.look_at_paddles(runtime)?;
    Ok(Value::number(apple.keys.paddles.get(number).copied().unwrap_or(u8::MAX)))
}

/// Halts until there is a key, unless DOS is reading a file.
pub fn next_code(apple: &mut Apple, runtime: &mut Runtime) -> Outcome<Char> {
    if let Some(code) = dos::read_character(apple, runtime)? {
        return Ok(code);
    }
    apple.keys.give_back(runtime);
    loop {
        runtime.wait_for_key()?;
        if let Some(code) = runtime.keyboard.waiting.pop_front().and_then(|key| code(runtime, key)) {
            apple.keys.note_code(code);
            return Ok(code);
        }
    }
}

pub fn get(apple: &mut Apple, runtime: &mut Runtime, given: &Arguments) -> Outcome {
    for slot in given.variables().skip(apple.keys.variables_filled) {
        let code = next_code(apple, runtime)?;
        let filled = std::mem::take(&mut apple.keys.variables_filled);
        let value = match runtime.charset().character(code) {
            _ if runtime.vm.memory.type_at(slot) == Type::Text => Value::Text(vec![code]),
            digit @ '0'..='9' => Value::number(digit as u8 - b'0'),
            '+' | '-' | '.' | 'E' | ' ' | ',' | ':' => Value::number(0),
            _ => return Code::SYNTAX.err("GET of a number needs a digit, and another key was pressed"),
        };
        runtime.vm.store(slot, value)?;
        apple.keys.variables_filled = filled + 1;
    }
    apple.keys.variables_filled = 0;
    Ok(())
}
