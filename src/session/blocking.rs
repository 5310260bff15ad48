//! Runs a session to its end on a [`Console`], and does the waiting for it.

use std::rc::Rc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use super::{Console, Ending, Input, InputMode, Options, Session, Status};
use crate::device::key_reader::KeyReader;
use crate::device::keyboard::Key;
use crate::diagnostic::Diagnostic;
use crate::host::native::{self, PrinterFile, SystemTime};
use crate::listing::Listing;
use crate::render::terminal::Terminal;

/// How long the rest of an escape sequence may take to arrive.
const SEQUENCE_PATIENCE: Duration = Duration::from_millis(30);
/// The longest sleep between two looks for an interruption.
const LONGEST_NAP: Duration = Duration::from_millis(50);

pub struct Attached {
    console: Rc<dyn Console>,
    keys: KeyReader,
    stream: Terminal,
}

impl Session {
    /// A session with an empty listing, whose files are in the current folder. Fails if there is no such dialect.
    pub fn new(console: Rc<dyn Console>, options: Options) -> Result<Self, Diagnostic> {
        let mut session = Self::without_console(options)?;
        session.console = Some(Attached { console, keys: KeyReader::default(), stream: Terminal::pipe() });
        Ok(session)
    }

    /// As [`Session::new`], for a caller that takes each [`step`](Session::step) itself.
    pub fn without_console(options: Options) -> Result<Self, Diagnostic> {
        let printer = options.printer.clone().map(|path| Box::new(PrinterFile(path)) as Box<dyn std::io::Write>);
        let mut session = Self::on_host(Box::new(SystemTime::new()), native::entropy(), printer, options)?;
        session.load(Listing::default(), "".as_ref());
        Ok(session)
    }

    /// Clears the variables, and runs the listing from its start or from a line.
    pub fn run(&mut self, from: Option<u32>) -> Ending {
        self.start(from);
        self.run_to_end()
    }

    /// Runs a line that has no number, with the variables as they are.
    pub fn execute(&mut self, typed: &str) -> Ending {
        self.start_line(typed);
        self.run_to_end()
    }

    /// Goes on after Ctrl-C or STOP, or tries again the statement that failed.
    pub fn resume(&mut self) -> Ending {
        self.start_resuming(false);
        // A console keeps its own screen and modes.
        self.machine.runtime.screen.journal.clear();
        self.run_to_end()
    }

    fn run_to_end(&mut self) -> Ending {
        let Some(mut attached) = self.console.take() else {
            self.machine.runtime.reports.push(Diagnostic::error("this session has no console, so it must be stepped"));
            return Ending::Failed;
        };
        self.set_terminal_echo(attached.console.echoes());
        let ending = loop {
            let is_interrupted = attached.console.interrupt().swap(false, Ordering::Relaxed);
            let mut status = if is_interrupted { Status::Ended(self.interrupt()) } else { self.step() };
            let text = self.paint(&mut attached.stream, false);
            if let Some(Err(error)) = (!text.is_empty()).then(|| attached.console.write(&text)) {
                status = Status::Ended(self.fail_output(&error));
            }
            for report in self.take_reports() {
                attached.console.report(&report);
            }
            match status {
                Status::Running if self.traps_keys() && attached.console.echoes() => {
                    _ = attached.give_key(self, InputMode::Keys, Some(Duration::ZERO));
                }
                Status::Running => {}
                Status::Resting(time) => native::sleep(time.min(LONGEST_NAP)),
                Status::WantsKey { patience } => _ = attached.give_key(self, InputMode::Keys, patience),
                Status::WantsLine { patience } => {
                    let keys = std::iter::from_fn(|| attached.give_key(self, InputMode::Lines, patience));
                    keys.take(crate::limits::REPLY_BYTES).find(|&key| key == Key::Return);
                }
                Status::Ended(ending) => break ending,
            }
        };
        self.console = Some(attached);
        ending
    }
}

impl Attached {
    /// Presses the next key, if one comes in time, and returns it.
    fn give_key(&mut self, session: &mut Session, mode: InputMode, patience: Option<Duration>) -> Option<Key> {
        let key = loop {
            if let Some(key) = self.keys.next(false) {
                break key;
            }
            match self.console.read(mode, if self.keys.is_empty() { patience } else { Some(SEQUENCE_PATIENCE) }) {
                Input::Byte(byte) => self.keys.push(&[byte]),
                Input::Ended if self.keys.is_empty() => {
                    session.end_input();
                    return None;
                }
                Input::Ended | Input::Nothing => break self.keys.next(true)?,
            }
        };
        session.press(key);
        Some(key)
    }
}
