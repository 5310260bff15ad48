//! The switches that choose what shows, and the picture that they make of the memory.

use super::text::{COLUMNS, ROWS};
use super::{Apple, hires, lores};
use crate::device::cell::Rgb;
use crate::device::screen::Screen;

/// A mixed screen has graphics in so many rows, and text in the rest.
pub const MIXED_ROWS: usize = 20;

/// The sixteen colours of lo-res. Hi-res has six of them.
const PALETTE: [Rgb; 16] = [
    [0, 0, 0],
    [221, 0, 51],
    [48, 32, 176],
    [221, 68, 238],
    [0, 119, 34],
    [102, 102, 102],
    [34, 136, 255],
    [170, 187, 255],
    [136, 85, 0],
    [255, 102, 0],
    [170, 170, 170],
    [255, 153, 187],
    [17, 221, 34],
    [238, 238, 34],
    [85, 255, 187],
    [255, 255, 255],
];

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Switches {
    pub is_graphics: bool,
    pub is_mixed: bool,
    pub is_second_page: bool,
    pub is_hires: bool,
}

#[derive(Default)]
pub struct Display {
    pub switches: Switches,
    /// The screen's count of changes when its dots were last made.
    made_at: u64,
}

pub fn new_screen() -> Screen {
    let mut screen = Screen::new(COLUMNS, ROWS);
    screen.look.palette = PALETTE.into();
    screen.look.ink = PALETTE[15];
    // Text is never drawn into the picture.
    screen.look.picture_rows = Some(0);
    set_columns(&mut screen, COLUMNS);
    screen
}

/// Gives the screen two blank pages of text, 40 or 80 columns wide.
pub fn set_columns(screen: &mut Screen, columns: usize) {
    screen.reshape(columns, ROWS, None);
    screen.add_page();
    // Twice the original's 280 dots, so that our letters, which are wider than its were, have a gap between them.
    screen.look.cell_size = (2 * hires::WIDTH / columns, 8);
}

pub fn switch(apple: &mut Apple, screen: &mut Screen, change: impl FnOnce(&mut Switches)) {
    let before = apple.display.switches;
    change(&mut apple.display.switches);
    let after = apple.display.switches;
    if after != before {
        screen.touch();
        // Flipping pages is how a listing moves things without a flicker.
        if after.is_second_page != before.is_second_page {
            screen.activity.erasures += 1;
            screen.activity.shapes_drawn += 1;
        }
    }
}

/// Makes the dots afresh, if anything has changed.
pub fn refresh(apple: &mut Apple, screen: &mut Screen) {
    if std::mem::replace(&mut apple.display.made_at, screen.activity.changes) == screen.activity.changes {
        return;
    }
    let Switches { is_graphics, is_mixed, is_second_page, is_hires } = apple.display.switches;
    let page = usize::from(is_second_page);
    let dots = is_graphics.then(|| if is_hires { hires::dots(&apple.ram, page) } else { lores::dots(screen, page) });
    screen.pages[1 - page].dots = None;
    screen.pages[page].dots = dots;
    screen.visible = page;
    screen.look.picture_rows = Some(if is_mixed { MIXED_ROWS } else { ROWS });
}
