//! What a running listing needs from the outside world. It knows nothing of BASIC.

use std::io;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::Diagnostic;

/// How a terminal should deliver what is typed. A pipe delivers both alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputMode {
    /// After Return, with the terminal's own echo and editing.
    Lines,
    /// Each key at once, without echo.
    Keys,
}

/// The outcome of one read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// The next byte.
    Byte(u8),
    /// Nothing came in time, or the wait was interrupted.
    Nothing,
    /// Nothing will ever come.
    Ended,
}

/// A screen and a keyboard.
pub trait Console {
    /// Shows text, which may hold VT100 codes. An error ends the run.
    fn write(&self, text: &str) -> io::Result<()>;

    /// Waits for one byte, for no longer than `patience` if there is one.
    fn read(&self, mode: InputMode, patience: Option<Duration>) -> Input;

    /// Shows an error or a warning, apart from the listing's own output.
    fn report(&self, diagnostic: &Diagnostic);

    /// A flag that stops the run when it is set. The run clears it as it stops.
    fn interrupt(&self) -> &AtomicBool;

    /// Whether typed lines appear by themselves. If not, the interpreter echoes them.
    fn echoes(&self) -> bool {
        false
    }
}
