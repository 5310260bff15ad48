//! A picture: rows of dots, each an entry of the screen's palette.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub struct Dots {
    pub width: usize,
    pub height: usize,
    pub values: Vec<u8>,
}

impl Dots {
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, height, values: vec![0; width * height] }
    }

    pub fn at(&self, x: usize, y: usize) -> u8 {
        self.values[y * self.width + x]
    }

    pub fn row(&self, y: usize) -> &[u8] {
        &self.values[y * self.width..][..self.width]
    }

    pub fn set(&mut self, x: usize, y: usize, value: u8) {
        self.values[y * self.width + x] = value;
    }

    pub fn clear_rows(&mut self, rows: Range<usize>) {
        self.values[rows.start * self.width..rows.end * self.width].fill(0);
    }

    /// Moves the rows up by `distance`, and clears those that are left.
    pub fn scroll(&mut self, rows: Range<usize>, distance: usize) {
        self.values.copy_within((rows.start + distance) * self.width..rows.end * self.width, rows.start * self.width);
        self.clear_rows(rows.end - distance..rows.end);
    }
}
