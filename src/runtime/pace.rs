//! Makes what a person sees take the time that it took, and leaves calculation alone.
//!
//! A beat is a look at the keys, or the wiping out of something that showed. The statements between two beats take
//! their old time if the run is going round a loop that moves things, or one that only waits. Anything longer than a
//! frame of a game could be is calculation, and runs by the fast ops until the next beat.

use std::collections::HashSet;
use std::num::NonZeroU32;
use std::time::Duration;

use super::Runtime;
use crate::device::screen::Activity;
use crate::device::speaker::Tone;

/// No game that could be played ran more statements than this between two beats, or without drawing.
const LONGEST_FRAME: u32 = 500;
/// A loop that only waits for a key is no longer than this.
const LONGEST_WAITING_LOOP: u32 = 8;
/// A loop that would have taken longer than this was no pause: it was written for a faster computer, or to time one.
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// A shorter rest than this is put off until more is due.
const SHORTEST_REST: Duration = Duration::from_millis(4);
/// Time that is owed is taken at once when it comes to this much, whatever the screen shows.
const LONGEST_DEBT: Duration = Duration::from_millis(120);
/// A game's rest is put off no further than this for a shape to be drawn again.
const LONGEST_DELAY: Duration = Duration::from_millis(500);
/// A rest that was overslept by up to this much is made up for. A wait at the keyboard is not.
const SLACK: Duration = Duration::from_millis(25);

#[derive(Clone, Copy, Debug, Default)]
pub struct Timing {
    /// Pauses, games and tunes take their time.
    pub is_original: bool,
    /// `--speed`, which then takes the place of the original's.
    pub statements_a_second: Option<NonZeroU32>,
    /// Keys come from a script, and the clock jumps rather than be waited for.
    pub is_scripted: bool,
}

#[derive(Default)]
pub struct Pace {
    pub timing: Timing,
    /// The listing has a SLEEP, so it does not rely on being slow.
    pub keeps_own_time: bool,
    pub resting_until: Option<Duration>,
    /// The moment up to which the time spent so far reaches.
    due: Duration,
    /// Statements since the last beat, until there are too many for a frame.
    since_beat: Option<u32>,
    /// Statements since something moved, until there are too many for a game.
    since_movement: Option<u32>,
    /// The addresses of the beats since the player's last turn. Only one that comes again is in a loop.
    beats: HashSet<usize>,
    /// The NEXTs of a pause have had their time, so they are not counted again.
    free_statements: u32,
    /// The screen at the last beat, and after the last action.
    seen: Activity,
    after_last_action: Activity,
    has_polled: bool,
    was_waiting: bool,
    fullness: Fullness,
}

/// How much shows, which goes down and up again in each frame as shapes are wiped out and drawn.
#[derive(Default)]
struct Fullness {
    at_last_poll: i64,
    most_since_poll: i64,
    awaited: Option<Awaited>,
}

/// A shape that a poll found wiped out.
#[derive(Clone, Copy)]
struct Awaited {
    poll: usize,
    shapes_drawn: u64,
    /// How much will show when it is back, if the last frame tells.
    fullness: Option<i64>,
}

impl Fullness {
    fn of(activity: Activity) -> i64 {
        activity.shapes_drawn.wrapping_sub(activity.erasures) as i64
    }

    /// Says whether a rest that was put off can now be taken.
    fn notice(&mut self, activity: Activity) -> bool {
        let now = Self::of(activity);
        self.most_since_poll = self.most_since_poll.max(now);
        let is_back = |it: &mut Awaited| activity.shapes_drawn != it.shapes_drawn && Some(now) >= it.fullness;
        self.awaited.take_if(is_back).is_some()
    }

    /// Says whether a poll finds less on the screen than the last frame showed at its fullest.
    fn is_shape_missing(&mut self, activity: Activity, poll: usize) -> bool {
        let now = Self::of(activity);
        let most = std::mem::replace(&mut self.most_since_poll, now);
        let rise = most - std::mem::replace(&mut self.at_last_poll, now);
        let fullness = (rise > 0).then(|| most.min(now + rise));
        self.awaited = match self.awaited {
            // A whole frame has gone by without it.
            Some(awaited) if awaited.poll == poll => None,
            None if most > now => Some(Awaited { poll, shapes_drawn: activity.shapes_drawn, fullness }),
            awaited => awaited,
        };
        self.awaited.is_some()
    }
}

impl Pace {
    pub fn new(timing: Timing) -> Self {
        Self { timing, ..Self::default() }
    }

    /// Starts afresh, as after the player's turn in a game that waits for it.
    pub fn forget(&mut self) {
        self.resting_until = None;
        self.since_beat = None;
        self.since_movement = None;
        self.has_polled = false;
        self.fullness.awaited = None;
        self.beats.clear();
    }

    /// A key has come. If the run was only waiting for it, what follows is a new turn.
    pub fn notice_key(&mut self) {
        if self.was_waiting && self.since_movement.is_none() {
            self.forget();
        }
    }

    pub fn counts_statements(&self) -> bool {
        self.since_beat.is_some() || self.timing.statements_a_second.is_some()
    }

    fn follows_original(&self) -> bool {
        self.timing.is_original && self.timing.statements_a_second.is_none() && !self.keeps_own_time
    }
}

impl Runtime {
    /// Lets the time go by, paced or not, as SLEEP does.
    pub fn rest(&mut self, time: Duration) {
        if self.pace.timing.is_scripted {
            self.clock.skip(time);
        } else {
            self.pace.resting_until = Some(self.clock.now() + time);
        }
    }

    /// Takes the time if the run is paced. Otherwise only the sound knows of it.
    pub fn spend(&mut self, time: Duration) {
        if self.pace.timing.is_original {
            self.take_time(time);
        } else {
            self.speaker.skipped = self.speaker.skipped.saturating_add(time);
        }
    }

    fn take_time(&mut self, time: Duration) {
        self.owe(time);
        self.rest_if_owing(SHORTEST_REST);
    }

    fn owe(&mut self, time: Duration) {
        self.pace.due = self.pace.due.max(self.clock.now().saturating_sub(SLACK)) + time;
    }

    fn rest_if_owing(&mut self, least: Duration) {
        if self.pace.due > self.clock.now() + least {
            self.pace.resting_until = Some(self.pace.due);
        }
    }

    /// The moment at which a sound made now is heard.
    pub fn sound_time(&self) -> Duration {
        self.clock.now().max(self.pace.due).saturating_add(self.speaker.skipped)
    }

    /// Queues a note, which plays while the run goes on.
    pub fn play(&mut self, tone: Tone, length: Duration, gap: Duration) {
        self.speaker.queue(self.sound_time(), tone, length, gap);
    }

    /// Spends the time until a moment of the sound.
    pub fn wait_for_sound(&mut self, moment: Duration) {
        if self.pace.timing.is_original {
            self.pace.due = self.pace.due.max(self.clock.now());
        }
        self.spend(moment.saturating_sub(self.sound_time()));
    }

    /// An empty FOR loop is about to turn so many times.
    pub(super) fn pause(&mut self, turns: f64) {
        let time = Duration::try_from_secs_f64(turns / f64::from(self.vm.dialect.pace.empty_turns));
        let is_timed = self.pace.timing.statements_a_second.is_none() && !self.pace.keeps_own_time;
        if let Some(time) = time.ok().filter(|&time| time <= LONGEST_PAUSE && is_timed) {
            self.spend(time);
            self.pace.free_statements = turns as u32;
        }
    }

    pub(super) fn count_statement(&mut self) {
        let pace = &mut self.pace;
        if let Some(rate) = pace.timing.statements_a_second {
            return self.take_time(Duration::from_secs(1) / rate.get());
        }
        if pace.free_statements > 0 {
            pace.free_statements -= 1;
            return;
        }
        let one_more = |count: Option<u32>| Some(count? + 1).filter(|&count| count <= LONGEST_FRAME);
        pace.since_beat = one_more(pace.since_beat);
        pace.since_movement = one_more(pace.since_movement).filter(|_| pace.since_beat.is_some());
    }

    /// Called after each action. A shape that moves must be seen, so the run rests when it has just been drawn, and
    /// not when it has just been wiped out. A game that looks at the keys rests there instead, if its shapes show.
    #[inline]
    pub(super) fn notice_movement(&mut self) {
        if !self.pace.timing.is_original {
            return;
        }
        let before = std::mem::replace(&mut self.pace.after_last_action, self.screen.activity);
        if self.pace.fullness.notice(self.screen.activity) {
            self.rest_if_owing(SHORTEST_REST);
        }
        if before.erasures != self.screen.activity.erasures {
            self.beat(false);
            self.rest_if_owing(if self.pace.has_polled { LONGEST_DELAY } else { LONGEST_DEBT });
        } else if before.shapes_drawn != self.screen.activity.shapes_drawn && !self.pace.has_polled {
            self.rest_if_owing(SHORTEST_REST);
        }
    }

    /// `is_poll` says that the listing is looking at the keys.
    pub fn beat(&mut self, is_poll: bool) {
        let seen = std::mem::replace(&mut self.pace.seen, self.screen.activity);
        let Some(rate) = self.vm.dialect.pace.statements.filter(|_| self.pace.follows_original()) else { return };
        let erases = seen.erasures != self.screen.activity.erasures;
        let draws = seen.shapes_drawn != self.screen.activity.shapes_drawn;
        let is_in_loop = self.vm.stacks.is_in_loop();
        let pace = &mut self.pace;
        let is_again = !pace.beats.insert(self.vm.at);
        // A FOR loop that only adds to the picture is plotting something, though it may look for a key to stop at.
        if is_again && (erases || draws && !is_in_loop) {
            pace.since_movement = Some(0);
        }
        let Some(statements) = pace.since_beat.replace(0) else {
            pace.free_statements = 0;
            return;
        };
        let time = Duration::from_secs(1) * statements / rate;
        let is_endless =
            is_in_loop && self.vm.stacks.turns_from(0.0) * time.as_secs_f64() > LONGEST_PAUSE.as_secs_f64();
        pace.was_waiting = is_poll && !draws && !erases && statements <= LONGEST_WAITING_LOOP && !is_endless;
        if is_again && (pace.was_waiting || pace.since_movement.is_some()) {
            self.owe(time);
        }
        self.pace.has_polled |= is_poll;
        if is_poll {
            let is_shape_missing = self.pace.fullness.is_shape_missing(self.screen.activity, self.vm.at);
            self.rest_if_owing(if is_shape_missing { LONGEST_DELAY } else { SHORTEST_REST });
        }
    }
}
