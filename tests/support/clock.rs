//! A clock that moves only when the test moves it.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use basic::Time;

#[derive(Clone, Default)]
pub struct HandClock(pub Rc<Cell<Duration>>);

impl Time for HandClock {
    fn elapsed(&self) -> Duration {
        self.0.get()
    }

    fn local_time(&self) -> Duration {
        self.0.get()
    }
}
