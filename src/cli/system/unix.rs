//! Everything that is particular to Unix: the terminal's modes, waiting for input, and signals.

use std::io::{self, IsTerminal};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use filedescriptor::{POLLIN, POLLOUT, poll, pollfd};
use rustix::io::Errno;
use rustix::termios::{self, LocalModes, OptionalActions, SpecialCodeIndex, Termios};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
use signal_hook::{flag, low_level};

use super::{Size, Stream};

/// A pipe that is ready takes this much without blocking.
const SURE_WRITE: usize = 4096;
/// After a signal, output that has been blocked for this long is given up.
const BLOCKED: Duration = Duration::from_millis(250);

/// The terminal delivers single keys, without echo, for as long as this lives.
pub struct KeyMode(Termios);

impl KeyMode {
    /// Nothing, if standard input is no terminal, or the run is in the background.
    pub fn enter() -> Option<Self> {
        let original = termios::tcgetattr(io::stdin()).ok()?;
        if termios::tcgetpgrp(io::stdin()).is_ok_and(|foreground| foreground != rustix::process::getpgrp()) {
            return None;
        }
        let mut keys = original.clone();
        keys.local_modes.remove(LocalModes::ICANON | LocalModes::ECHO);
        keys.special_codes[SpecialCodeIndex::VMIN] = 1;
        keys.special_codes[SpecialCodeIndex::VTIME] = 0;
        termios::tcsetattr(io::stdin(), OptionalActions::Now, &keys).ok()?;
        Some(Self(original))
    }
}

impl Drop for KeyMode {
    fn drop(&mut self) {
        // If this fails the terminal has gone.
        _ = termios::tcsetattr(io::stdin(), OptionalActions::Now, &self.0);
    }
}

pub fn size() -> Option<Size> {
    let size = termios::tcgetwinsize(io::stdout()).ok().filter(|size| size.ws_col > 0 && size.ws_row > 0)?;
    let cell = (usize::from(size.ws_xpixel / size.ws_col), usize::from(size.ws_ypixel / size.ws_row));
    Some(Size {
        columns: size.ws_col.into(),
        rows: size.ws_row.into(),
        cell: Some(cell).filter(|cell| cell.0 * cell.1 > 0),
    })
}

fn is_ready(file: BorrowedFd<'_>, events: i16, patience: Duration) -> bool {
    let mut files = [pollfd { fd: file.as_raw_fd(), events, revents: 0 }];
    // The wait is in whole milliseconds, and must not come to nothing.
    let patience = Duration::from_millis(patience.as_micros().div_ceil(1000) as u64);
    poll(&mut files, Some(patience)).is_ok_and(|ready| ready > 0)
}

/// Reads up to `most` bytes that standard input has within `patience`. `None` means nothing yet, and no bytes the end.
pub fn read(patience: Duration, most: usize) -> Option<Vec<u8>> {
    if !is_ready(io::stdin().as_fd(), POLLIN, patience) {
        return None;
    }
    let mut bytes = vec![0; most];
    match rustix::io::read(io::stdin(), &mut bytes) {
        Err(Errno::INTR | Errno::AGAIN) => return None,
        count => bytes.truncate(count.unwrap_or(0)),
    }
    Some(bytes)
}

/// Writes with no buffer in between. If nothing reads it and a signal has come, the rest is dropped, so that the
/// files and the terminal can still be put right.
pub fn write(stream: Stream, mut bytes: &[u8], signals: &Signals) -> io::Result<()> {
    let (output, messages) = (io::stdout(), io::stderr());
    let file = if stream == Stream::Output { output.as_fd() } else { messages.as_fd() };
    while !bytes.is_empty() {
        if !is_ready(file, POLLOUT, BLOCKED) {
            if signals.last().is_some() && !is_ready(file, POLLOUT, BLOCKED) {
                break;
            }
            continue;
        }
        match rustix::io::write(file, &bytes[..bytes.len().min(SURE_WRITE)]) {
            Ok(count) => bytes = &bytes[count..],
            Err(Errno::INTR | Errno::AGAIN) => {}
            Err(errno) => return Err(errno.into()),
        }
    }
    Ok(())
}

/// Whether whoever started us wants a signal ignored, as `nohup` does. Only Linux says so without `unsafe`;
/// elsewhere a hang-up is taken to be ignored if the output has been sent away from the terminal, as `nohup` sees to.
fn is_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    match status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok()) {
        Some(ignored) => ignored >> (signal - 1) & 1 == 1,
        None => signal == SIGHUP && !io::stdout().is_terminal(),
    }
}

/// Signals only set flags, however many come, so that the files and the terminal are always put right.
#[derive(Default)]
pub struct Signals {
    last: Arc<AtomicUsize>,
    must_quit: Arc<AtomicBool>,
    must_suspend: Arc<AtomicBool>,
    /// No listing is running, so Ctrl-Z needs nothing done first.
    is_idle: Arc<AtomicBool>,
}

impl Signals {
    pub fn catch(&self) -> io::Result<()> {
        self.set_running(false);
        for signal in [SIGINT, SIGTERM, SIGHUP, SIGQUIT] {
            // A shell ignores Ctrl-C for what it starts in the background, but one that is sent on purpose still counts.
            if signal != SIGINT && is_ignored(signal) {
                continue;
            }
            flag::register_usize(signal, self.last.clone(), signal as usize)?;
            if signal != SIGINT {
                flag::register(signal, self.must_quit.clone())?;
            }
        }
        // A file that outgrows the user's limit then fails to be written, and does not end the process.
        flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
        flag::register_conditional_default(SIGTSTP, self.is_idle.clone())?;
        flag::register(SIGTSTP, self.must_suspend.clone())?;
        Ok(())
    }

    pub fn set_running(&self, is_running: bool) {
        self.is_idle.store(!is_running, Ordering::Relaxed);
        self.must_suspend.store(false, Ordering::Relaxed);
    }

    /// The number of the last signal to end the run.
    pub fn last(&self) -> Option<u8> {
        u8::try_from(self.last.load(Ordering::Relaxed)).ok().filter(|&signal| signal > 0)
    }

    /// Forgets a Ctrl-C that has been dealt with.
    pub fn forget_interrupt(&self) {
        if !self.must_quit() {
            self.last.store(0, Ordering::Relaxed);
        }
    }

    /// Whether a signal has asked for more than the end of the run.
    pub fn must_quit(&self) -> bool {
        self.must_quit.load(Ordering::Relaxed)
    }

    pub fn must_suspend(&self) -> bool {
        self.must_suspend.load(Ordering::Relaxed)
    }

    /// Does what Ctrl-Z asked for, and returns after `fg`.
    pub fn suspend(&self) {
        self.must_suspend.store(false, Ordering::Relaxed);
        // If it fails the run simply goes on.
        _ = low_level::emulate_default_handler(SIGTSTP);
    }

    /// Waits for a line at the prompt, where nothing looks at the flags. A signal to quit is acted on at once.
    pub fn while_waiting<T>(&self, wait: impl FnOnce() -> T) -> T {
        let modes = termios::tcgetattr(io::stdin()).ok();
        let is_over = AtomicBool::new(false);
        thread::scope(|scope| {
            let watcher = scope.spawn(|| {
                while !is_over.load(Ordering::Relaxed) {
                    if let Some(signal) = self.last().filter(|_| self.must_quit()) {
                        drop(modes.map(KeyMode));
                        // The line editor had asked the terminal to mark what is pasted.
                        _ = write(Stream::Output, b"\x1b[?2004l\n", self);
                        std::process::exit(128 + i32::from(signal));
                    }
                    thread::park_timeout(Duration::from_millis(200));
                }
            });
            let outcome = wait();
            is_over.store(true, Ordering::Relaxed);
            watcher.thread().unpark();
            outcome
        })
    }
}
