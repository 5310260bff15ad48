//! What a front end gives to the devices and takes from them between two steps.

use super::Session;
use crate::device::keyboard::Key;
use crate::diagnostic::Diagnostic;
use crate::render::picture::{Lettering, Picture};
use crate::render::terminal::Terminal;

impl Session {
    /// Adds a key to those that wait to be read.
    pub fn press(&mut self, key: Key) {
        self.machine.runtime.keyboard.waiting.push_back(key);
    }

    /// Says that a key is still down, for a listing that looks at which keys are. A terminal cannot know that.
    pub fn hold(&mut self, key: Key) {
        let runtime = &mut self.machine.runtime;
        runtime.keyboard.hold(key, runtime.clock.now());
    }

    /// Says that no more keys will come in this run.
    pub fn end_input(&mut self) {
        self.machine.runtime.keyboard.has_ended = true;
    }

    /// Whether the listing wants keys as they are pressed, though it does not ask for them.
    pub fn traps_keys(&self) -> bool {
        self.machine.runtime.watch.has_traps
    }

    /// Whether the listing has asked to be told of clicks, by any of xterm's modes for that.
    pub fn wants_clicks(&self) -> bool {
        [9, 1000, 1002, 1003].iter().any(|mode| self.machine.runtime.screen.modes.contains(mode))
    }

    /// Prints text on the screen between two runs, for a front end that has nowhere else to show it.
    pub fn print_lines(&mut self, text: &str) {
        // Only a control code can make printing on the screen fail, and none is left.
        _ = self.machine.print_lines(&crate::harmless(text));
    }

    /// The errors, warnings and notes since this was last called. They follow all that the screen shows.
    pub fn take_reports(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.machine.runtime.reports)
    }

    /// The codes that bring a terminal up to date. `is_waiting` says that nothing will change until a key comes.
    pub fn paint(&mut self, terminal: &mut Terminal, is_waiting: bool) -> String {
        terminal.paint(&mut self.machine.runtime.screen, is_waiting)
    }

    /// Makes the next painting put the screen back, after the terminal has been used for something else.
    pub fn repaint(&mut self) {
        let screen = &mut self.machine.runtime.screen;
        screen.is_placed = false;
        screen.retell();
    }

    /// Whether the screen shows anything that real pixels would show better than characters.
    pub fn has_picture(&self) -> bool {
        Terminal::has_picture(&self.machine.runtime.screen)
    }

    /// A count that changes whenever the screen does.
    pub fn screen_changes(&self) -> u64 {
        self.machine.runtime.screen.activity.changes
    }

    /// The rows of the screen, each with a line feed after it.
    pub fn screen_text(&self) -> String {
        self.machine.runtime.screen.text()
    }

    /// The screen as dots. `is_blink_dark` leaves out the characters that blink.
    pub fn picture(&self, is_blink_dark: bool) -> Picture {
        Picture::of(&self.machine.runtime.screen, if is_blink_dark { Lettering::Blinking } else { Lettering::Drawn })
    }

    /// Whether the listing has made any sound.
    pub fn has_sounded(&self) -> bool {
        self.machine.runtime.speaker.has_sounded
    }

    /// The next samples of sound, from -1 to 1, up to a second at a time. Long silences are cut short.
    pub fn take_sound(&mut self) -> Vec<f32> {
        let runtime = &mut self.machine.runtime;
        let now = runtime.clock.now().saturating_add(runtime.speaker.skipped);
        self.mixer.mix(&mut runtime.speaker, now)
    }

    /// Keeps the tones from now on for [`Session::take_sound`], which must then be called.
    pub fn start_making_sound(&mut self) {
        self.mixer = Default::default();
        self.machine.runtime.speaker.has_listener = true;
    }

    /// Says that [`Session::take_sound`] will not be called again.
    pub fn stop_making_sound(&mut self) {
        let speaker = &mut self.machine.runtime.speaker;
        speaker.has_listener = false;
        speaker.changes.clear();
    }

    /// Says whether the terminal shows typed lines by itself, so that it must not be sent them.
    pub fn set_terminal_echo(&mut self, echoes: bool) {
        self.machine.runtime.reader.terminal_echoes = echoes;
    }

    /// Makes pauses, games and tunes take their old time from now on, or not.
    pub fn keep_pace(&mut self, keeps_pace: bool) {
        self.options.keeps_pace = keeps_pace;
        self.machine.runtime.pace.timing = self.options.timing();
        self.machine.runtime.pace.forget();
    }

    /// Tells the session that the caller has moved the cursor to the start of a new line.
    pub fn line_ended(&mut self) {
        let screen = &mut self.machine.runtime.screen;
        screen.abandon_sequence();
        if screen.cursor.column > 0 {
            screen.next_row();
        }
        screen.set_cursor(screen.cursor.row, screen.window.left);
    }
}
