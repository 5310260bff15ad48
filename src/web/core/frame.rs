//! The screen in the form that a canvas takes.

use basic::Picture;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(getter_with_clone)]
pub struct Frame {
    pub width: usize,
    pub height: usize,
    /// Red, green, blue and opacity for each dot.
    pub dots: Vec<u8>,
    pub border: Vec<u8>,
    pub columns: usize,
    pub rows: usize,
    /// The column and the row, or nothing if the cursor does not show.
    pub cursor: Vec<usize>,
    pub text: String,
}

impl Frame {
    pub fn new(picture: &Picture, text: String) -> Self {
        let mut colours = [[0, 0, 0, u8::MAX]; 256];
        for (colour, rgb) in colours.iter_mut().zip(&picture.palette) {
            colour[..3].copy_from_slice(rgb);
        }
        let dots: Vec<[u8; 4]> = picture.dots.iter().map(|&dot| colours[usize::from(dot)]).collect();
        Self {
            width: picture.width,
            height: picture.height,
            dots: dots.into_flattened(),
            border: picture.border.into(),
            columns: picture.cells.0,
            rows: picture.cells.1,
            cursor: picture.cursor.map(|(column, row)| vec![column, row]).unwrap_or_default(),
            text,
        }
    }
}
