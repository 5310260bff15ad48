//! Asks the terminal whether it can show real pixels.

use std::time::{Duration, Instant};

use basic::Pixels;

use super::input::{Input, Typed};
use super::output::Output;
use super::system;

/// A picture of one dot for kitty, then the size of a cell, then what the terminal is. Every terminal answers the last.
const QUESTIONS: &str = "\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\\x1b[16t\x1b[c";
const PATIENCE: Duration = Duration::from_millis(400);
/// What a terminal with sixels lists among its features.
const SIXELS: usize = 4;

/// Takes an answer out of what has come, and returns what stands between its start and its end.
fn take(answers: &mut String, start: &str, end: &str) -> Option<String> {
    let (before, rest) = answers.split_once(start)?;
    let (inside, after) = rest.split_once(end)?;
    let inside = inside.to_owned();
    *answers = format!("{before}{after}");
    Some(inside)
}

fn numbers(text: &str) -> Vec<usize> {
    text.split(';').filter_map(|number| number.parse().ok()).collect()
}

/// How it takes pictures, and a cell's width and height in pixels.
pub fn ask(input: &mut Input, output: &mut Output) -> Option<(Pixels, usize, usize)> {
    // These pass no picture on whole, and would take the first question for a title.
    let is_multiplexer = std::env::var("TERM").is_ok_and(|name| name.starts_with("tmux") || name.starts_with("screen"));
    if is_multiplexer || !input.is_in_key_mode() {
        return None;
    }
    output.write_at_once(QUESTIONS);
    output.flush();
    let deadline = Instant::now() + PATIENCE;
    let mut answers = String::new();
    let features = loop {
        if let Some(features) = take(&mut answers, "\x1b[?", "c") {
            break numbers(&features);
        }
        match input.byte(deadline.saturating_duration_since(Instant::now())) {
            Typed::Some(byte) if Instant::now() < deadline => answers.push(byte.into()),
            _ => break Vec::new(),
        }
    };
    let is_kitty = take(&mut answers, "\x1b_Gi=31;", "\x1b\\").is_some_and(|answer| answer == "OK");
    let answered = take(&mut answers, "\x1b[6;", "t").and_then(|size| <[usize; 2]>::try_from(numbers(&size)).ok());
    // What is left was typed meanwhile.
    input.unread(&answers.chars().map(|c| c as u8).collect::<Vec<u8>>());
    let (width, height) = answered.map(|[height, width]| (width, height)).or_else(|| system::size()?.cell)?;
    let has_sixels = features.iter().skip(1).any(|&feature| feature == SIXELS);
    let pixels = if is_kitty { Some(Pixels::Kitty) } else { has_sixels.then_some(Pixels::Sixels) };
    Some((pixels?, width, height))
}
