//! The keys that have been pressed and not yet read.

use std::collections::VecDeque;
use std::time::Duration;

/// A terminal never says when a key is let go, so one counts as held for this long after it last came.
/// That is longer than the gap between the repeats of a key that is held.
const HOLD: Duration = Duration::from_millis(150);

/// A key, or a click. Each computer has its own codes for these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Key {
    /// A letter, a sign, or a control code other than those below.
    Char(char),
    /// A code of the computer's own character set.
    Code(u8),
    /// Return, or Enter.
    Return,
    /// Rubs out the last character.
    Backspace,
    /// Escape.
    Escape,
    /// Shift with Tab.
    BackTab,
    /// The up arrow.
    Up,
    /// The down arrow.
    Down,
    /// The left arrow.
    Left,
    /// The right arrow.
    Right,
    /// Home.
    Home,
    /// End.
    End,
    /// Page Up.
    PageUp,
    /// Page Down.
    PageDown,
    /// Insert.
    Insert,
    /// Delete.
    Delete,
    /// A function key, from 1.
    Function(u8),
    /// A click of the mouse.
    Click {
        /// From 1.
        row: u8,
        /// From 1.
        column: u8,
    },
}

#[derive(Default)]
pub struct Keyboard {
    pub waiting: VecDeque<Key>,
    /// No more will ever come.
    pub has_ended: bool,
    /// The key that is down, and until when.
    held: Option<(Key, Duration)>,
}

impl Keyboard {
    pub fn hold(&mut self, key: Key, now: Duration) {
        self.held = Some((key, now + HOLD));
    }

    pub fn held(&self, now: Duration) -> Option<Key> {
        self.held.filter(|&(_, until)| now < until).map(|(key, _)| key)
    }
}
