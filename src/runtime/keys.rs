//! Single keys: looking for one, waiting for one, and knowing when no more will come.

use std::time::Duration;

use super::{Halt, Machine, Outcome, Runtime, Want};
use crate::device::keyboard::Key;
use crate::value::text::Text;

/// A look that comes sooner than this after an empty one waits this long, so that a waiting loop leaves the processor
/// idle. It is about as often as the old machines could ask.
const POLL_PERIOD: Duration = Duration::from_millis(1);
/// Once input has ended, a listing that asks for keys this often or this long, and changes nothing on the screen, is
/// only waiting. The count is low enough that a listing which counts its tries in an integer does not overflow first.
const MOST_VAIN_POLLS: u32 = 20_000;
const LONGEST_VAIN_WAIT: Duration = Duration::from_secs(1);
/// Under a script, each look at a clock or at the keys that are down moves time on by this much.
pub const SCRIPTED_TICK: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct Polls {
    /// The front end has been asked for a key, so an empty keyboard now means that there is none.
    has_asked: bool,
    last_empty: Option<Duration>,
    vain: Option<VainPolls>,
    /// The keys that INPUT$ has so far.
    gathered: Text,
}

/// Since input ended and the listing last did anything else.
struct VainPolls {
    count: u32,
    since: Duration,
    changes: u64,
}

impl Runtime {
    /// Makes sure that the keyboard has a key if one has been pressed. Says whether it has.
    pub fn look_for_key(&mut self) -> Outcome<bool> {
        let has_asked = std::mem::take(&mut self.polls.has_asked);
        if !has_asked {
            self.beat(true);
        }
        if !self.keyboard.waiting.is_empty() {
            self.polls.last_empty = None;
            self.pace.notice_key();
            return Ok(true);
        }
        let now = self.clock.now();
        if self.keyboard.has_ended {
            return if self.is_hopeless(now) { Err(Halt::InputEnded) } else { Ok(false) };
        }
        if has_asked {
            self.polls.last_empty = Some(now);
            return Ok(false);
        }
        self.polls.has_asked = true;
        let is_spinning = self.polls.last_empty.is_some_and(|last| now < last + POLL_PERIOD);
        let patience = if is_spinning && !self.is_calculating() { POLL_PERIOD } else { Duration::ZERO };
        Err(Halt::Unfinished(Want::Key { patience: Some(patience) }))
    }

    /// A FOR loop of very many turns is no wait, though it may look for a key to stop at.
    fn is_calculating(&self) -> bool {
        self.vm.stacks.is_in_loop() && self.vm.stacks.turns_from(0.0) > f64::from(MOST_VAIN_POLLS)
    }

    fn is_hopeless(&mut self, now: Duration) -> bool {
        let changes = self.screen.activity.changes;
        self.polls.vain.take_if(|vain| vain.changes != changes);
        let vain = self.polls.vain.get_or_insert(VainPolls { count: 0, since: now, changes });
        vain.count = vain.count.saturating_add(1);
        // A FOR loop will end by itself.
        let is_too_often = vain.count > MOST_VAIN_POLLS && !self.vm.stacks.is_in_loop();
        self.pace.timing.is_scripted || is_too_often || now > vain.since + LONGEST_VAIN_WAIT
    }

    /// The next key, if one has been pressed.
    pub fn poll_key(&mut self) -> Outcome<Option<Key>> {
        self.look_for_key()?;
        Ok(self.keyboard.waiting.pop_front())
    }

    /// Halts until the keyboard has a key.
    pub fn wait_for_key(&mut self) -> Outcome {
        self.pace.forget();
        match self.keyboard.waiting.front() {
            Some(_) => Ok(()),
            None if self.keyboard.has_ended => Err(Halt::InputEnded),
            None => Err(Halt::Unfinished(Want::Key { patience: None })),
        }
    }

    /// The key that is down, for a listing that reads the keyboard's wiring or a joystick.
    pub fn held_key(&mut self) -> Outcome<Option<Key>> {
        if self.pace.timing.is_scripted {
            self.clock.skip(SCRIPTED_TICK);
            if let Some(key) = self.keyboard.held(self.clock.now()) {
                return Ok(Some(key));
            }
        }
        // Repeats of a key that is held must not pile up behind it.
        if let Some(key) = self.poll_key()? {
            while self.keyboard.waiting.pop_front_if(|next| *next == key).is_some() {}
            self.keyboard.hold(key, self.clock.now().max(self.pace.resting_until.unwrap_or_default()));
        }
        Ok(self.keyboard.held(self.clock.now()))
    }

    /// Notes that the listing has read a clock.
    pub fn notice_clock(&mut self) {
        self.vm.random.has_seen_clock = true;
        // A loop that watches the clock as well as the keys may end by itself.
        self.polls.vain = None;
        if self.pace.timing.is_scripted {
            self.clock.skip(SCRIPTED_TICK);
        }
    }
}

impl Machine {
    pub(super) fn inkey(&mut self) -> Outcome<Text> {
        if !self.runtime.look_for_key()? {
            return Ok(Text::new());
        }
        Ok(self.next_key().map(|key| self.computer.key_codes(&self.runtime, key)).unwrap_or_default())
    }

    pub(super) fn next_key(&mut self) -> Option<Key> {
        self.computer.intercept_keys(&mut self.runtime);
        self.runtime.keyboard.waiting.pop_front()
    }

    /// INPUT$ from the keyboard.
    pub(super) fn keys(&mut self, count: usize) -> Outcome<Text> {
        while self.runtime.polls.gathered.len() < count {
            self.runtime.wait_for_key()?;
            let codes = self.next_key().map(|key| self.computer.key_codes(&self.runtime, key));
            self.runtime.polls.gathered.extend(codes.unwrap_or_default().first());
        }
        Ok(std::mem::take(&mut self.runtime.polls.gathered))
    }
}
