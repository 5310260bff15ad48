//! The 8-puzzle, played with the mouse and the keys.

mod support;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use support::puzzle::Board;
use support::terminal::Terminal;
use support::{Folder, shown};

const WIN: &str = "You Made It!";

fn solved(width: usize, height: usize) -> Board {
    Board { width, tiles: (1..(width * height) as u8).chain([0]).collect() }
}

fn shortest(board: &Board) -> Vec<u8> {
    let goal = solved(board.width, board.tiles.len() / board.width).tiles;
    board.search(&goal, &goal[..goal.len() - 1], &[]).unwrap()
}

fn shuffled(width: usize, height: usize, seed: u64) -> Board {
    let (mut board, mut dice) = (solved(width, height), Xoshiro256PlusPlus::seed_from_u64(seed));
    for _ in 0..2000 {
        board.slide(board.tiles[*board.beside(board.gap()).choose(&mut dice).unwrap()]);
    }
    board
}

fn number_after(label: &str, screen: &str) -> usize {
    let (_, rest) = screen.split_once(label).unwrap_or_else(|| panic!("no {label} on this screen:\n{screen}"));
    rest.split_whitespace().next().unwrap().parse().unwrap()
}

/// Presses A on this board, through a pipe and with no pauses, and returns the count of moves.
fn moves_to_solve(board: &Board) -> usize {
    let count = board.tiles.len();
    let size = format!("60 W={}:H={}", board.width, count / board.width);
    let tiles = board
        .tiles
        .iter()
        .enumerate()
        .map(|(at, &tile)| format!("B({at})={}:", (usize::from(tile) + count - 1) % count));
    let layout = format!("85 {}GAP={}", tiles.collect::<String>(), board.gap());
    let run = Folder::new().run(&["eight", "-e", &size, "-e", &layout, "-e", "810 PAUSE!=0"], "a");
    let screen = shown(&run.screen);
    assert!(screen.contains(WIN), "{board:?}\n{screen}\n{}", run.messages);
    number_after("Moves:", &screen)
}

struct Game {
    terminal: Terminal,
    size: (usize, usize),
    _folder: Folder,
}

impl Game {
    fn start(width: usize, height: usize) -> Self {
        let folder = Folder::new();
        let mut terminal =
            Terminal::start(&folder, &["eight", "--seed", "1", "-e", &format!("60 W={width}:H={height}")]);
        terminal.wait_for("Distance: 0");
        assert_ne!(terminal.screen().mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        Self { terminal, size: (width, height), _folder: folder }
    }

    /// The row and column of some text.
    fn find(&self, text: &str) -> (usize, usize) {
        let screen = self.terminal.text();
        let place = |(row, line): (usize, &str)| Some((row, line[..line.find(text)?].chars().count()));
        screen.lines().enumerate().find_map(place).unwrap_or_else(|| panic!("no {text} on this screen:\n{screen}"))
    }

    /// The middle of a square.
    fn middle(&self, square: usize) -> (usize, usize) {
        let ((top, left), (bottom, right), (width, height)) = (self.find("╔"), self.find("╝"), self.size);
        let (tall, wide) = ((bottom - top - 1) / height, (right - left - 3) / width);
        (top + 1 + square / width * tall + tall / 2, left + 2 + square % width * wide + wide / 2)
    }

    /// The listing numbers its tiles from 0, so each is one less on the screen than here.
    fn board(&self) -> Board {
        let tile = |square| {
            let (row, column) = self.middle(square);
            let digits: String =
                self.terminal.text().lines().nth(row).unwrap().chars().skip(column - 2).take(4).collect();
            digits.trim().parse().map_or(0, |tile: u8| tile + 1)
        };
        Board { width: self.size.0, tiles: (0..self.size.0 * self.size.1).map(tile).collect() }
    }

    /// Sends keys, and waits until the screen has changed and the cursor is back in its corner.
    fn press(&mut self, keys: &str) {
        let before = self.terminal.text();
        self.terminal.send(keys);
        self.terminal.wait_until("a change", |terminal| terminal.text() != before);
        self.terminal.wait_until_still();
    }

    fn click(&mut self, place: (usize, usize)) {
        self.press(&click_at(place));
    }

    fn click_tile(&mut self, tile: u8) {
        self.click(self.middle(self.board().square_of(tile)));
    }

    fn shown(&self, label: &str) -> usize {
        number_after(label, &self.terminal.text())
    }

    fn shuffle(&mut self) {
        self.click(self.find("Shuffle"));
        assert!(self.shown("Distance:") > 0 && self.shown("Moves:") == 0 && !self.terminal.text().contains(WIN));
    }
}

fn click_at((row, column): (usize, usize)) -> String {
    format!("\x1b[<0;{0};{1}M\x1b[<0;{0};{1}m", column + 1, row + 1)
}

fn play(width: usize, height: usize) {
    let (mut game, goal) = (Game::start(width, height), solved(width, height));
    assert_eq!(game.board(), goal);

    // Neither a far tile nor the margin moves anything, so the next click is the first move.
    game.terminal.send(&(click_at(game.middle(0)) + &click_at((0, 0))));
    game.terminal.wait_until_still();

    let (near, mut expected) = (goal.tiles[goal.gap() - width], goal.clone());
    game.click_tile(near);
    expected.slide(near);
    assert_eq!((game.board(), game.shown("Moves:"), game.shown("Distance:")), (expected, 1, 1));

    game.shuffle();
    let mut board = game.board();
    let plan = shortest(&board);
    assert!(plan.len() <= 11);
    game.click(game.find("Hint"));
    let hinted = game.shown("Hint: slide tile") as u8 + 1;
    let (row, column) = game.middle(board.square_of(hinted));
    let paper = game.terminal.screen().cell(row as u16, column as u16).unwrap().bgcolor();
    assert_eq!(paper, vt100::Color::Idx(1), "the hinted tile is red");
    board.slide(hinted);
    if width * height <= 9 {
        assert_eq!(shortest(&board).len(), plan.len() - 1, "the hint is the best move");
    }

    plan.iter().for_each(|&tile| game.click_tile(tile));
    assert!(game.terminal.text().contains(WIN));
    assert_eq!((game.board(), game.shown("Moves:")), (goal.clone(), plan.len()));

    game.shuffle();
    game.click(game.find("Solve"));
    game.terminal.wait_for(WIN);
    assert_eq!(game.board(), goal);

    let (row, column) = game.find("Quit");
    game.terminal.send(&format!("\x1b[<0;{};{}M", column + 1, row + 1));
    assert_eq!(game.terminal.finish(), 0);
}

#[test]
fn three_by_three_is_won_by_clicks_and_by_the_solver() {
    play(3, 3);
}

#[test]
fn four_by_two_is_won_by_clicks_and_by_the_solver() {
    play(4, 2);
}

#[test]
fn four_by_four_is_won_by_clicks_and_by_the_solver() {
    play(4, 4);
}

#[test]
fn arrows_slide_tiles_and_ctrl_c_puts_the_terminal_right() {
    let (mut game, mut expected) = (Game::start(3, 3), solved(3, 3));
    for (arrow, tile) in [("\x1b[B", 6), ("\x1b[C", 5), ("\x1b[A", 8), ("\x1b[D", 6)] {
        game.press(arrow);
        expected.slide(tile);
        assert_eq!(game.board(), expected);
    }
    game.terminal.send("\x03");
    assert_eq!(game.terminal.finish(), 130);
}

#[test]
fn a_key_stops_the_solver() {
    let mut game = Game::start(5, 5);
    (0..3).for_each(|_| game.shuffle());
    game.terminal.send("a");
    game.terminal.wait_for("Solving");
    game.terminal.send(" ");
    game.terminal.wait_for("Stopped");
    assert!(game.shown("Distance:") > 0);
}

#[test]
fn piped_keys_play_it() {
    let run = Folder::new().run(&["eight"], "\x1b[B\x1b[Aq");
    let screen = shown(&run.screen);
    assert!(screen.contains(WIN) && number_after("Moves:", &screen) == 2, "{screen}");
    assert_eq!(run.status, 0);
}

#[test]
fn keys_typed_ahead_do_not_stop_the_solver() {
    let run = Folder::new().run(&["eight", "--seed", "1"], "sa\nq");
    assert!(shown(&run.screen).contains(WIN) && run.status == 0, "{}", shown(&run.screen));
}

#[test]
fn the_solver_is_as_short_as_a_breadth_first_search() {
    for (width, height, seeds) in [(3, 3, 0..8), (2, 2, 1..3), (2, 4, 0..2), (3, 2, 0..2)] {
        for board in seeds.map(|seed| shuffled(width, height, seed)).filter(|board| *board != solved(width, height)) {
            assert_eq!(moves_to_solve(&board), shortest(&board).len(), "{board:?}");
        }
    }
}

#[test]
fn the_two_hardest_boards_take_31_moves() {
    for tiles in [[8, 6, 7, 2, 5, 4, 3, 0, 1], [6, 4, 7, 8, 5, 0, 3, 2, 1]] {
        let board = Board { width: 3, tiles: tiles.into() };
        assert_eq!((moves_to_solve(&board), shortest(&board).len()), (31, 31));
    }
}

#[test]
fn the_solver_finishes_every_larger_board() {
    for (width, height) in [(4, 4), (5, 5), (2, 5), (5, 2), (3, 4), (4, 3), (3, 5), (5, 3), (4, 5), (5, 4)] {
        assert!((0..3).all(|seed| moves_to_solve(&shuffled(width, height, seed)) > 0));
    }
}
