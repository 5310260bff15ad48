//! The one screen. It owns the cursor, the cells, their colours and the dots; front ends only show it.

use std::collections::{BTreeSet, VecDeque};

use super::cell::{Cell, Colour, Rgb, Style, TERMINAL_COLOURS};
use super::dots::Dots;
use super::escapes::Escapes;
use super::font::{Glyph, OwnShapes};
use super::journal::Event;

/// How many rows that have scrolled away are kept until a front end takes them.
const HISTORY: usize = 2000;

/// From 0. The column may be just past the row, which is then full.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Position {
    pub row: usize,
    pub column: usize,
}

/// The part that text flows and scrolls in. Its last row is `bottom`, and its last column is before `right`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Window {
    pub top: usize,
    pub bottom: usize,
    pub left: usize,
    pub right: usize,
}

#[derive(Clone)]
pub struct Page {
    pub cells: Vec<Vec<Cell>>,
    pub dots: Option<Dots>,
}

/// How the cells and dots appear.
#[derive(Clone)]
pub struct Look {
    pub palette: Vec<Rgb>,
    /// What plain ink and paper are, where there is no terminal to say.
    pub ink: Rgb,
    pub paper: Rgb,
    pub border: Option<u8>,
    /// A cell's width and height in dots.
    pub cell_size: (usize, usize),
    pub shapes: OwnShapes,
    /// So many rows from the top show the picture in place of their text. With none, text is drawn into the picture.
    pub picture_rows: Option<usize>,
    /// Only every other cell shows, twice as wide.
    pub is_wide: bool,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            palette: TERMINAL_COLOURS.into(),
            ink: [200, 200, 200],
            paper: [0, 0, 0],
            border: None,
            cell_size: (8, 16),
            shapes: |_| None,
            picture_rows: None,
            is_wide: false,
        }
    }
}

/// Counts that only grow, by which others tell what has been done since they last looked.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Activity {
    /// Anything that shows has changed.
    pub changes: u64,
    /// Something that showed was wiped out or replaced, as when a shape moves. Digits that change do not count.
    pub erasures: u64,
    /// Dots, and characters other than blanks and digits.
    pub shapes_drawn: u64,
}

/// What a stopped run puts back when it goes on.
pub struct Snapshot {
    page: Page,
    cursor: Position,
    is_cursor_shown: bool,
    style: Style,
    modes: BTreeSet<u16>,
    has_layout: bool,
}

pub struct Screen {
    pub columns: usize,
    pub rows: usize,
    pub pages: Vec<Page>,
    /// The page that is written on, and the one that shows.
    pub active: usize,
    pub visible: usize,
    pub cursor: Position,
    pub is_cursor_shown: bool,
    pub window: Window,
    /// Printing past this column starts a new line; 0 for none. It need not be the screen's width.
    pub margin: usize,
    /// How far the column that printing has counted to is ahead of the cursor's.
    overrun: isize,
    pub style: Style,
    pub look: Look,
    pub activity: Activity,
    /// The colour that each dot last covered. Putting that back wipes a shape out, while any other paints over it.
    covered: Vec<u8>,
    /// The listing has placed something since a front end last showed the screen as a stream.
    pub is_placed: bool,
    /// What it shows depends on where things were put, by statements or by the listing's own escape codes.
    pub has_layout: bool,
    /// It has been cleared in this run, so the listing can tell which row a thing is on.
    pub was_cleared: bool,
    /// xterm's private modes that the listing has left other than it found them, such as 1000 for the mouse.
    pub modes: BTreeSet<u16>,
    pub(super) escapes: Escapes,
    pub journal: Vec<Event>,
    pub scrolled_away: VecDeque<Vec<Cell>>,
}

impl Screen {
    pub fn new(columns: usize, rows: usize) -> Self {
        let mut screen = Self {
            columns,
            rows,
            pages: Vec::new(),
            active: 0,
            visible: 0,
            cursor: Position::default(),
            is_cursor_shown: true,
            window: Window { top: 0, bottom: 0, left: 0, right: 0 },
            margin: 0,
            overrun: 0,
            style: Style::default(),
            look: Look::default(),
            activity: Activity::default(),
            covered: Vec::new(),
            is_placed: false,
            has_layout: false,
            was_cleared: false,
            modes: BTreeSet::new(),
            escapes: Escapes::default(),
            journal: Vec::new(),
            scrolled_away: VecDeque::new(),
        };
        screen.reshape(columns, rows, None);
        screen
    }

    /// Starts afresh with one blank page of this size.
    pub fn reshape(&mut self, columns: usize, rows: usize, dots: Option<Dots>) {
        self.columns = columns;
        self.rows = rows;
        self.pages = vec![Page { cells: vec![vec![Cell::blank(self.style); columns]; rows], dots }];
        self.active = 0;
        self.visible = 0;
        self.window = Window { top: 0, bottom: rows - 1, left: 0, right: columns };
        self.set_cursor(0, 0);
        self.activity.changes += 1;
    }

    pub fn add_page(&mut self) {
        let dots = self.pages[0].dots.as_ref().map(|dots| Dots::new(dots.width, dots.height));
        self.pages.push(Page { cells: vec![vec![Cell::blank(Style::default()); self.columns]; self.rows], dots });
    }

    pub fn page(&self) -> &Page {
        &self.pages[self.active]
    }

    pub fn shown_page(&self) -> &Page {
        &self.pages[self.visible]
    }

    pub fn cell(&self, row: usize, column: usize) -> Cell {
        self.page().cells[row][column]
    }

    /// Notes that what shows can no longer be told as a stream.
    pub fn place(&mut self) {
        self.has_layout = true;
        if !std::mem::replace(&mut self.is_placed, true) {
            self.journal.push(Event::Placed);
        }
    }

    /// Makes what is printed from now on a stream again, until the listing places something.
    pub fn start_stream(&mut self) {
        self.is_placed = false;
        self.has_layout = false;
        self.was_cleared = false;
        self.is_cursor_shown = true;
        self.modes.clear();
        if self.shown_page().dots.is_some() {
            self.place();
        }
    }

    pub fn snapshot(&self) -> Snapshot {
        let Self { cursor, is_cursor_shown, style, has_layout, .. } = *self;
        Snapshot { page: self.page().clone(), cursor, is_cursor_shown, style, modes: self.modes.clone(), has_layout }
    }

    /// Undoes what has been printed since the snapshot. What has been drawn or placed since then stays.
    pub fn restore(&mut self, snapshot: Snapshot) {
        let is_same_shape = snapshot.page.cells.len() == self.rows && snapshot.page.cells[0].len() == self.columns;
        if snapshot.has_layout && is_same_shape && self.page().dots.is_none() && snapshot.page.dots.is_none() {
            self.pages[self.active] = snapshot.page;
            self.set_cursor(snapshot.cursor.row, snapshot.cursor.column);
            self.style = snapshot.style;
        }
        self.is_cursor_shown = snapshot.is_cursor_shown;
        self.modes = snapshot.modes;
        self.has_layout = snapshot.has_layout;
        self.is_placed = false;
        self.retell();
    }

    /// Tells the journal again of all that a terminal needs, after it has been put right for something else.
    pub fn retell(&mut self) {
        if self.style != Style::default() {
            self.set_style(self.style);
        }
        if !self.is_cursor_shown {
            self.show_cursor(false);
        }
        let switch = |&mode: &u16| format!("\x1b[?{mode}{}", if Self::turns_on(mode) { 'h' } else { 'l' });
        self.journal.extend(self.modes.iter().map(|mode| Event::Sequence(switch(mode).into())));
        if self.has_layout {
            self.touch();
        }
    }

    /// Notes a change that was made straight to the pages or the look.
    pub fn touch(&mut self) {
        self.place();
        self.activity.changes += 1;
    }

    /// The column that PRINT has counted to, which goes on past the screen's edge if the margin does.
    pub fn printed_column(&self) -> usize {
        self.cursor.column.saturating_add_signed(self.overrun)
    }

    pub fn is_at_margin(&self) -> bool {
        self.margin > 0 && self.printed_column() >= self.margin
    }

    /// Puts a cell anywhere, and leaves the cursor alone.
    pub fn poke(&mut self, row: usize, column: usize, cell: Cell) {
        self.place();
        self.write(row, column, cell);
    }

    /// As `poke`, for a change that the journal has told of already.
    #[inline]
    pub fn write(&mut self, row: usize, column: usize, cell: Cell) {
        let page = &mut self.pages[self.active];
        let old = std::mem::replace(&mut page.cells[row][column], cell);
        self.activity.changes += u64::from(old != cell);
        if (old.glyph, old.code) != (cell.glyph, cell.code) {
            let is_shape = |cell: Cell| !matches!(cell.glyph, ' ' | '.' | '0'..='9') || cell.style.is_reversed;
            self.activity.erasures += u64::from(is_shape(old));
            self.activity.shapes_drawn += u64::from(is_shape(cell));
        }
        if page.dots.is_some() && self.look.picture_rows.is_none() {
            self.draw_cell(row, column, old.glyph == ' ' && cell.glyph == ' ');
        }
    }

    /// Draws a cell into the picture. A blank over a blank is how a listing wipes out the dots there.
    #[inline(never)]
    fn draw_cell(&mut self, row: usize, column: usize, is_wiping: bool) {
        let cell = self.cell(row, column);
        let Some(dots) = &mut self.pages[self.active].dots else { return };
        let (size, glyph) = (self.look.cell_size, Glyph::of(cell.glyph, self.look.shapes));
        let ink = if let Colour::Palette(ink) = cell.style.ink { ink } else { 1 };
        for (x, y) in (0..size.1).flat_map(|y| (0..size.0).map(move |x| (x, y))) {
            let value = if glyph.is_lit(x, y, size) { ink } else { 0 };
            let (x, y) = (column * size.0 + x, row * size.1 + y);
            self.activity.changes += u64::from(dots.at(x, y) != value);
            self.activity.erasures += u64::from(dots.at(x, y) != 0 && is_wiping);
            dots.set(x, y, value);
        }
    }

    /// Prints a character at the cursor. A full row is left only when the next character comes.
    pub fn print(&mut self, glyph: char, code: u8) {
        if self.is_at_margin() {
            self.new_line();
        } else if self.cursor.column >= self.window.right {
            let counted = self.printed_column();
            self.next_row();
            self.set_cursor(self.cursor.row, self.window.left);
            self.count_on_from(counted);
        }
        self.write(self.cursor.row, self.cursor.column, Cell { glyph, code, style: self.style });
        self.journal.push(Event::Print(glyph));
        self.cursor.column += 1;
    }

    /// Moves right over a cell without changing it. The row must not be full.
    pub fn pass_over(&mut self) {
        self.journal.push(Event::Print(self.cell(self.cursor.row, self.cursor.column).glyph));
        self.cursor.column += 1;
    }

    /// Takes back the character before the cursor, even from the row above.
    pub fn rub_out(&mut self) {
        let counted = self.printed_column();
        if self.cursor.column <= self.window.left && self.cursor.row > 0 {
            self.cursor = Position { row: self.cursor.row - 1, column: self.window.right };
            self.journal.push(Event::MoveUp);
        }
        let Some(column) = self.cursor.column.checked_sub(1) else { return };
        self.write(self.cursor.row, column, Cell::blank(self.style));
        self.journal.extend([Event::MoveToColumn(column), Event::Print(' '), Event::MoveToColumn(column)]);
        self.cursor.column = column;
        self.count_on_from(counted.checked_sub(1).unwrap_or(column));
    }

    pub fn new_line(&mut self) {
        self.journal.push(Event::NewLine);
        self.next_row();
        self.set_cursor(self.cursor.row, self.window.left);
    }

    /// Goes down a row, or scrolls the window if the cursor is at its foot or below it.
    pub fn next_row(&mut self) {
        if self.cursor.row < self.window.bottom {
            self.cursor.row += 1;
        } else {
            self.scroll();
            self.cursor.row = self.window.bottom;
        }
    }

    pub fn scroll(&mut self) {
        let Window { top, bottom, left, right } = self.window;
        let blank = Cell::blank(self.style);
        let page = &mut self.pages[self.active];
        if (left, right) == (0, self.columns) {
            if top == 0 && self.has_layout && page.dots.is_none() && self.scrolled_away.len() < HISTORY {
                self.scrolled_away.push_back(page.cells[0].clone());
            }
            page.cells[top..=bottom].rotate_left(1);
        } else {
            for row in top..bottom {
                let (upper, lower) = page.cells.split_at_mut(row + 1);
                upper[row][left..right].copy_from_slice(&lower[0][left..right]);
            }
        }
        page.cells[bottom][left..right].fill(blank);
        if let Some(dots) = page.dots.as_mut().filter(|_| self.look.picture_rows.is_none()) {
            let height = self.look.cell_size.1;
            dots.scroll(top * height..(bottom + 1) * height, height);
        }
        self.activity.changes += 1;
    }

    /// Moves the cursor without a word to the journal.
    pub fn set_cursor(&mut self, row: usize, column: usize) {
        self.cursor = Position { row: row.min(self.rows - 1), column: column.min(self.columns) };
        self.count_on_from(column);
    }

    /// Makes this the column that PRINT has counted to, wherever the cursor is.
    pub fn count_on_from(&mut self, column: usize) {
        self.overrun = column as isize - self.cursor.column as isize;
    }

    pub fn move_to(&mut self, row: usize, column: usize) {
        self.place();
        self.journal.push(Event::MoveTo { row, column });
        self.set_cursor(row, column);
    }

    /// A move within the row, which a stream can tell as well.
    pub fn move_to_column(&mut self, column: usize) {
        self.journal.push(Event::MoveToColumn(column));
        self.set_cursor(self.cursor.row, column);
    }

    /// Goes down a row, in the same column.
    pub fn move_down(&mut self) {
        self.journal.push(Event::MoveDown);
        self.next_row();
    }

    /// Does what a terminal does with a control code. Only a carriage return is counted in the printed column, as
    /// the BASICs for teletypes knew of no other.
    pub fn control(&mut self, code: char) {
        self.journal.push(Event::Control(code));
        let counted = self.printed_column();
        match code {
            '\r' => return self.set_cursor(self.cursor.row, 0),
            '\n' => {
                self.next_row();
                self.cursor.column = 0;
            }
            '\t' => self.cursor.column = (self.cursor.column + 1).next_multiple_of(8).min(self.columns),
            '\x08' => self.cursor.column = self.cursor.column.saturating_sub(1),
            _ => {}
        }
        self.count_on_from(counted);
    }

    pub fn set_style(&mut self, style: Style) {
        self.style = style;
        self.journal.push(Event::Style(style));
    }

    pub fn show_cursor(&mut self, is_shown: bool) {
        self.is_cursor_shown = is_shown;
        self.journal.push(Event::ShowCursor(is_shown));
    }

    /// Blanks part of a row without a word to the journal.
    pub fn wipe(&mut self, row: usize, columns: std::ops::Range<usize>) {
        for column in columns.start..columns.end.min(self.columns) {
            self.write(row, column, Cell::blank(self.style));
        }
    }

    pub fn erase_rest_of_row(&mut self) {
        self.journal.push(Event::EraseRestOfRow);
        self.wipe(self.cursor.row, self.cursor.column..self.window.right);
    }

    pub fn erase_rest_of_window(&mut self) {
        self.journal.push(Event::EraseRestOfScreen);
        self.wipe(self.cursor.row, self.cursor.column..self.window.right);
        for row in self.cursor.row + 1..=self.window.bottom {
            self.wipe(row, self.window.left..self.window.right);
        }
    }

    /// Clears the whole page and homes the cursor. A stream can tell that too.
    pub fn clear(&mut self) {
        for row in 0..self.rows {
            self.wipe(row, 0..self.columns);
        }
        self.was_cleared = true;
        self.journal.extend([Event::Clear, Event::MoveTo { row: 0, column: 0 }]);
        self.set_cursor(0, 0);
    }

    pub fn clear_window(&mut self) {
        let Window { top, bottom, left, right } = self.window;
        self.place();
        for row in top..=bottom {
            self.wipe(row, left..right);
            self.journal.push(Event::ClearRow(row));
        }
        self.move_to(top, left);
    }

    /// Sets a dot of the active page, which must have that dot.
    #[inline]
    pub fn set_dot(&mut self, x: usize, y: usize, value: u8) {
        let Some(dots) = &mut self.pages[self.active].dots else { return };
        let old = dots.at(x, y);
        if old != value {
            dots.set(x, y, value);
            self.activity.changes += 1;
            self.covered.resize(dots.values.len(), 0);
            let covered = &mut self.covered[y * dots.width + x];
            let is_wiped = old != 0 && (value == 0 || value == *covered);
            *covered = if is_wiped { value } else { old };
            self.activity.shapes_drawn += u64::from(!is_wiped);
            self.activity.erasures += u64::from(is_wiped);
        }
    }

    /// The cells that show, row by row. Where a picture takes the place of text, they are blank.
    pub fn shown_rows(&self) -> impl Iterator<Item = Vec<Cell>> {
        let page = self.shown_page();
        let hidden = self.look.picture_rows.filter(|_| page.dots.is_some()).unwrap_or(0);
        page.cells.iter().enumerate().map(move |(row, cells)| {
            let cells = cells.iter().step_by(if self.look.is_wide { 2 } else { 1 });
            cells.map(|&cell| if row < hidden { Cell::blank(Style::default()) } else { cell }).collect()
        })
    }

    /// The text that shows, without blanks at the ends of its rows.
    pub fn text(&self) -> String {
        let rows = self.shown_rows().map(|cells| cells.iter().map(|cell| cell.glyph).collect::<String>());
        rows.map(|row| format!("{}\n", row.trim_end_matches(' '))).collect()
    }
}
