//! CALL: the routines of the ROM that listings use. Any other address is machine code, which cannot be run.

use super::display::{self, MIXED_ROWS};
use super::{Apple, hires, keys, lores, memory, text};
use crate::diagnostic::Fault;
use crate::dialect::keywords::MACHINE_CODE;
use crate::runtime::{Arguments, Halt, Outcome, Runtime};
use crate::value::text::RETURN;

pub fn select_text(apple: &mut Apple, runtime: &mut Runtime) {
    display::switch(apple, &mut runtime.screen, |switches| {
        switches.is_graphics = false;
        switches.is_second_page = false;
    });
    text::reset_window(apple, &mut runtime.screen, 0);
}

pub fn call(apple: &mut Apple, runtime: &mut Runtime, given: &Arguments) -> Outcome {
    let address = memory::address(given)?;
    let screen = &mut runtime.screen;
    // The manuals give them as negative numbers.
    match address as i16 {
        -3288 => {} // Mends the stack after ONERR, which here leaves it whole.
        -3116 | -3112 => hires::hgr(apple, screen, true),
        -3106 | -3102 => hires::hgr(apple, screen, false),
        -3086 => hires::clear(apple, screen),
        -3082 => hires::fill(apple, screen),
        -1998 => lores::clear(apple, screen, text::ROWS),
        -1994 => lores::clear(apple, screen, MIXED_ROWS),
        -1233 | -1223 => select_text(apple, runtime),
        -1216 => lores::gr(apple, screen),
        -1059 | -1052 | -198 => text::ring_bell(runtime),
        -1036 => {
            screen.place();
            text::advance(apple, runtime);
        }
        -1008 => text::move_left(apple, screen),
        -998 => text::move_up(apple, screen),
        -990 => text::go_to_row(apple, screen, apple.text.row(screen)),
        -958 => text::erase_rest_of_window(apple, screen),
        -936 => text::home(apple, screen),
        -926 | -626 => text::new_line(apple, runtime),
        -922 => text::move_down(apple, screen),
        -912 => {
            screen.place();
            screen.scroll();
        }
        -868 => screen.erase_rest_of_row(),
        -756 | -741 => _ = keys::next_code(apple, runtime)?,
        -678 => while keys::next_code(apple, runtime)? != RETURN {},
        -384 => text::set_style(apple, text::INVERSE),
        -380 => text::set_style(apple, text::NORMAL),
        -375 => {} // IN#0.
        -365 => text::choose_output(apple, runtime, 0)?,
        // DOS's way back to the prompt, and its way to connect itself again.
        976 => return Err(Halt::End),
        1002 => {}
        _ => {
            let written = given.whole("address").unwrap_or(0.0);
            return Err(Fault::unsupported(&format!("CALL {written}"), MACHINE_CODE).into());
        }
    }
    Ok(())
}
