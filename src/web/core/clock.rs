//! The browser's clocks.

use std::time::Duration;

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Milliseconds since the worker started.
    #[wasm_bindgen(js_namespace = performance)]
    pub fn now() -> f64;

    #[wasm_bindgen(js_namespace = Date, js_name = now)]
    fn milliseconds_since_1970() -> f64;
}

#[derive(Default)]
pub struct BrowserTime {
    /// How far the local time is behind Greenwich's.
    pub minutes_behind: f64,
}

fn duration(milliseconds: f64) -> Duration {
    Duration::from_micros((milliseconds * 1000.0) as u64)
}

impl basic::Time for BrowserTime {
    fn elapsed(&self) -> Duration {
        duration(now())
    }

    fn local_time(&self) -> Duration {
        duration(milliseconds_since_1970() - self.minutes_behind * 60_000.0)
    }
}
