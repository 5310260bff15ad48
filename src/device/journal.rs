//! What has happened on the screen, in order. A listing that only prints is shown by replaying this.

use super::cell::Style;

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Print(char),
    NewLine,
    /// A control code that means the same to any terminal, such as the bell.
    Control(char),
    /// An escape sequence of the listing's own.
    Sequence(Box<str>),
    /// Rows and columns count from 0.
    MoveTo {
        row: usize,
        column: usize,
    },
    MoveToColumn(usize),
    MoveUp,
    MoveDown,
    Clear,
    ClearRow(usize),
    EraseRestOfRow,
    EraseRestOfScreen,
    Style(Style),
    ShowCursor(bool),
    /// The first and last of the rows that scroll, unless all do.
    Window(Option<(usize, usize)>),
    /// From here on the listing places things, and only the screen itself says what shows.
    Placed,
}
