//! The one clock. Pace, sound and the listing's own timers all read it.

use std::time::Duration;

use jiff::SignedDuration;
use jiff::civil::DateTime;

use crate::host::Time;

pub struct Clock {
    source: Box<dyn Time>,
    /// Time that was passed over rather than waited for.
    skipped: Duration,
    /// How far the listing has set its calendar from the real one.
    offset: SignedDuration,
}

impl Clock {
    pub fn new(source: Box<dyn Time>) -> Self {
        Self { source, skipped: Duration::ZERO, offset: SignedDuration::ZERO }
    }

    /// The time since some start.
    pub fn now(&self) -> Duration {
        self.source.elapsed().saturating_add(self.skipped)
    }

    pub fn skip(&mut self, time: Duration) {
        self.skipped = self.skipped.saturating_add(time);
    }

    pub fn calendar(&self) -> DateTime {
        let since_1970 = self.source.local_time().saturating_add(self.skipped);
        DateTime::constant(1970, 1, 1, 0, 0, 0, 0).saturating_add(since_1970).saturating_add(self.offset)
    }

    /// Sets the listing's own calendar. The system's is not touched.
    pub fn set_calendar(&mut self, wanted: DateTime) {
        self.offset += wanted.duration_since(self.calendar());
    }

    pub fn seconds_since_midnight(&self) -> f64 {
        self.calendar().time().duration_since(jiff::civil::Time::midnight()).as_secs_f64()
    }
}
