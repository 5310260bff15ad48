//! Does the actions that reach beyond the virtual machine: PRINT, INPUT, files and the functions.
//! It never waits. An action that cannot finish halts, and is done again when what it wants has come.

mod arguments;
mod calendar;
mod carriage;
mod commands;
pub mod computer;
pub mod files;
mod functions;
mod input;
mod keys;
mod pace;
mod perform;
mod print;
mod reply;
mod stepping;
mod string_functions;
pub mod teletype;

use std::time::Duration;

pub use arguments::Arguments;
pub use pace::{Pace, Timing};
pub use stepping::Watch;

use crate::bytecode::LetterTypes;
use crate::device::clock::Clock;
use crate::device::keyboard::Keyboard;
use crate::device::memory::Memory;
use crate::device::screen::Screen;
use crate::device::speaker::Speaker;
use crate::diagnostic::{Code, Diagnostic, Fault};
use crate::dialect::statements::Loading;
use crate::value::charset::Charset;
use crate::vm::Vm;

/// Why a run does not go straight on to its next action.
#[derive(Debug)]
pub enum Halt {
    /// END, or the last line.
    End,
    /// The end of a line typed at the prompt.
    Done,
    Stop,
    Fault(Box<Fault>),
    /// At the limit of statements, or at a line that the user has asked to stop at.
    Break,
    InputEnded,
    /// The action is to be done again.
    Unfinished(Want),
    /// The session is to load another listing.
    Load(Box<Load>),
    /// The action is done, and the session is to go on in the version of the program that has these types.
    Retype(Box<LetterTypes>),
}

/// What an unfinished action needs. It goes on without a key or a line when its patience has run out.
#[derive(Clone, Copy, Debug)]
pub enum Want {
    AnotherTurn,
    Key { patience: Option<Duration> },
    Line { patience: Option<Duration> },
}

#[derive(Debug)]
pub struct Load {
    pub name: String,
    pub line: Option<u32>,
    pub loading: Loading,
}

impl From<Fault> for Halt {
    #[cold]
    fn from(fault: Fault) -> Self {
        Self::Fault(Box::new(fault))
    }
}

pub type Outcome<T = ()> = Result<T, Halt>;

/// A run and the computer that it is on.
pub struct Machine {
    pub runtime: Runtime,
    pub computer: Box<dyn computer::Computer>,
}

/// All that a computer's own statements may work with.
pub struct Runtime {
    pub vm: Vm,
    pub screen: Screen,
    pub keyboard: Keyboard,
    pub speaker: Speaker,
    pub clock: Clock,
    /// What PEEK and POKE reach, where the computer has nothing else.
    pub bytes: Memory,
    pub files: files::Files,
    pub pace: Pace,
    pub watch: Watch,
    pub reader: input::Reader,
    polls: keys::Polls,
    /// Messages for the user, oldest first.
    pub reports: Vec<Diagnostic>,
    /// The topics that this run has warned of.
    warned: Vec<&'static str>,
}

impl Runtime {
    pub fn new(vm: Vm, clock: Clock, files: files::Files, pace: Pace, watch: Watch) -> Self {
        Self {
            vm,
            screen: teletype::screen(),
            keyboard: Keyboard::default(),
            speaker: Speaker::default(),
            clock,
            bytes: Memory::default(),
            files,
            pace,
            watch,
            reader: input::Reader::default(),
            polls: keys::Polls::default(),
            reports: Vec::new(),
            warned: Vec::new(),
        }
    }

    pub fn charset(&self) -> &'static Charset {
        self.vm.dialect.charset
    }

    /// Forgets whatever an action had left half done.
    pub fn abandon_action(&mut self) {
        self.reader.abandon();
        self.polls = keys::Polls::default();
        self.vm.matrices.abandon();
        self.pace.forget();
        self.watch.is_retry = false;
    }

    pub fn forget_warnings(&mut self) {
        self.warned.clear();
    }

    /// Warns, unless this run has warned on that topic already.
    pub fn warn_once(&mut self, topic: &'static str, message: impl FnOnce() -> String) {
        if !self.warned.contains(&topic) {
            self.warned.push(topic);
            self.vm.warn(Code::UNSUPPORTED.fault(message()));
        }
    }

    /// Warns that the run relies on a part of the original machine that we do not have.
    pub fn warn_of_address(&mut self, place: impl FnOnce() -> String) {
        self.warn_once("address", || {
            format!("{} is not modelled: it holds only what the listing puts there, so the run may go wrong", place())
        });
    }

    /// A byte of plain memory. One that the listing has not set held something on the original that we do not have.
    pub fn peek_plain(&mut self, address: u32) -> u8 {
        self.bytes.get(address).unwrap_or_else(|| {
            self.warn_of_address(|| format!("address {address}"));
            0
        })
    }
}
