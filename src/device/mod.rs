//! The screen, the keyboard, the speaker, memory and the clock, as plain state. They know nothing of BASIC.

pub mod cell;
pub mod clock;
pub mod dots;
mod escapes;
pub mod font;
pub mod journal;
pub mod key_reader;
pub mod keyboard;
pub mod memory;
pub mod screen;
pub mod speaker;
