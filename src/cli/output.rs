//! Standard output with a buffer, and messages on standard error.

use std::io::{self, IsTerminal};
use std::num::NonZeroU32;
use std::rc::Rc;
use std::thread;
use std::time::{Duration, Instant};

use basic::Diagnostic;

use super::system::{self, Signals, Stream};

const BUFFER_BYTES: usize = 1 << 16;
/// Output waits at most this long, so that a person sees it as it happens, and a frame arrives in one piece.
pub const FLUSH_PERIOD: Duration = Duration::from_millis(15);
/// The longest wait between looks at Ctrl-C.
pub const LONGEST_WAIT: Duration = Duration::from_millis(50);
/// A start bit, eight bits and a stop bit.
const BITS_PER_CHARACTER: u32 = 10;

pub struct Output {
    buffer: String,
    flushed: Instant,
    failure: Option<io::ErrorKind>,
    /// The time that a character takes under `--baud`.
    character_time: Option<Duration>,
    signals: Rc<Signals>,
    pub is_terminal: bool,
}

impl Output {
    pub fn new(baud: Option<NonZeroU32>, signals: Rc<Signals>) -> Self {
        Self {
            buffer: String::new(),
            flushed: Instant::now(),
            failure: None,
            character_time: baud.map(|baud| Duration::from_secs(1) * BITS_PER_CHARACTER / baud.get()),
            signals,
            is_terminal: io::stdout().is_terminal(),
        }
    }

    /// A failure is kept, for `failure` to tell.
    pub fn write(&mut self, text: &str) {
        match self.character_time {
            Some(period) => self.write_slowly(text, period),
            None => self.write_at_once(text),
        }
    }

    /// As `write`, whatever the baud.
    pub fn write_at_once(&mut self, text: &str) {
        self.buffer.push_str(text);
        if self.buffer.len() >= BUFFER_BYTES || self.flushed.elapsed() >= FLUSH_PERIOD {
            self.flush();
        }
    }

    /// Text for a person to read, such as a listing. A terminal gets no control codes from it.
    pub fn show(&mut self, text: &str) {
        if self.is_terminal { self.write(&basic::harmless(text)) } else { self.write(text) }
    }

    fn write_slowly(&mut self, text: &str, period: Duration) {
        let mut due = Instant::now();
        for c in text.chars() {
            // Ctrl-C drops the rest, as it did on a slow terminal.
            if self.signals.last().is_some() || self.failure.is_some() {
                break;
            }
            self.buffer.push(c);
            due += period;
            while let Some(wait) = due.checked_duration_since(Instant::now())
                && self.signals.last().is_none()
            {
                self.flush();
                thread::sleep(wait.min(LONGEST_WAIT));
            }
        }
        self.flush();
    }

    pub fn flush(&mut self) {
        if self.failure.is_none() {
            self.failure =
                system::write(Stream::Output, self.buffer.as_bytes(), &self.signals).err().map(|error| error.kind());
        }
        self.buffer.clear();
        self.flushed = Instant::now();
    }

    pub fn failure(&self) -> Option<io::Error> {
        self.failure.map(io::Error::from)
    }

    pub fn report(&mut self, diagnostic: &Diagnostic) {
        let has_colour =
            io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        self.tell(&(diagnostic.render(has_colour) + "\n"));
    }

    /// Writes to standard error, after all that has gone to standard output.
    pub fn tell(&mut self, text: &str) {
        self.flush();
        // There is nowhere left to report a failure to report.
        _ = system::write(Stream::Messages, text.as_bytes(), &self.signals);
    }
}
