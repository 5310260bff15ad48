//! A pseudo-terminal with an 80 by 24 screen, to see what a person sees.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use nix::poll::{PollFd, PollFlags, poll};
use nix::sys::termios::{LocalFlags, tcgetattr};
use rexpect::process::{PtyProcess, Signal, WaitStatus};

use super::{BASIC, Folder};

/// Only a test that is failing waits this long.
const PATIENCE: Duration = Duration::from_secs(40);

pub struct Terminal {
    process: PtyProcess,
    line: File,
    parser: vt100::Parser,
    /// Everything that has been sent to the screen.
    pub sent: String,
}

impl Terminal {
    pub fn start(folder: &Folder, args: &[&str]) -> Self {
        Self::start_with(folder, args, &[])
    }

    pub fn start_with(folder: &Folder, args: &[&str], environment: &[(&str, &str)]) -> Self {
        let mut command =
            folder.command("sh", &[&["-c", "stty echo rows 24 cols 80; exec \"$@\"", "sh", BASIC], args].concat());
        command.envs(environment.iter().copied());
        let mut process = PtyProcess::new(command).unwrap();
        process.set_kill_timeout(Some(1000));
        let line = process.get_file_handle().unwrap();
        Self { process, line, parser: super::blank_screen(), sent: String::new() }
    }

    pub fn send(&mut self, keys: &str) {
        self.line.write_all(keys.as_bytes()).unwrap();
    }

    /// Takes in what has been printed, and says whether there was any.
    fn pump(&mut self) -> bool {
        let mut bytes = [0; 1 << 16];
        let is_ready =
            poll(&mut [PollFd::new(self.line.as_fd(), PollFlags::POLLIN)], 20_u8).is_ok_and(|ready| ready > 0);
        let count = if is_ready { self.line.read(&mut bytes).unwrap_or(0) } else { 0 };
        self.parser.process(&bytes[..count]);
        self.sent += &String::from_utf8_lossy(&bytes[..count]);
        count > 0
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.parser.screen()
    }

    pub fn text(&self) -> String {
        self.screen().rows(0, 80).collect::<Vec<_>>().join("\n")
    }

    pub fn wait_until(&mut self, what: &str, is_so: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !is_so(self) {
            assert!(start.elapsed() < PATIENCE, "the screen never showed {what}:\n{}", self.text());
            self.pump();
        }
    }

    /// Waits until nothing has been printed for a while.
    pub fn wait_until_still(&mut self) {
        while (0..8).any(|_| self.pump()) {}
    }

    pub fn wait_for(&mut self, text: &str) {
        self.wait_until(text, |terminal| terminal.text().contains(text));
    }

    /// Sends keys, and waits until what is printed from then on holds `text`.
    pub fn exchange(&mut self, keys: &str, text: &str) {
        let start = self.sent.len();
        self.send(keys);
        self.wait_until(text, |terminal| terminal.sent[start..].contains(text));
    }

    /// Waits until the line editor is ready for a line.
    pub fn wait_for_prompt(&mut self) {
        self.wait_until("the prompt", |terminal| terminal.screen().bracketed_paste());
    }

    /// Types a line at the prompt, and waits for the next prompt.
    pub fn command(&mut self, line: &str) {
        self.wait_for_prompt();
        self.exchange(&format!("{line}\r"), "\x1b[?2004l");
        self.wait_for_prompt();
    }

    pub fn signal(&mut self, signal: Signal) {
        self.process.signal(signal).unwrap();
    }

    /// Waits for the end, checks that the terminal is as it was found, and returns the exit code.
    pub fn finish(&mut self) -> i32 {
        let start = Instant::now();
        let status = loop {
            assert!(start.elapsed() < PATIENCE, "it never ended:\n{}", self.text());
            self.pump();
            match self.process.status() {
                Some(WaitStatus::Exited(_, status)) => break status,
                Some(WaitStatus::StillAlive) => {}
                other => panic!("it ended as {other:?}"),
            }
        };
        while self.pump() {}
        assert!(tcgetattr(&self.line).unwrap().local_flags.contains(LocalFlags::ECHO | LocalFlags::ICANON));
        let screen = self.screen();
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert_eq!((screen.fgcolor(), screen.bgcolor()), (vt100::Color::Default, vt100::Color::Default));
        assert!(!screen.hide_cursor() && !screen.alternate_screen() && !screen.bracketed_paste());
        status
    }
}
