//! Plays both puzzles in a pseudo-terminal, and checks that the README's pictures are what the screen shows.
//! `BLESS=1 cargo test --test pictures` draws them again.

mod support;

use std::fs;
use std::path::Path;

use support::Folder;
use support::terminal::Terminal;
use vt100::Color;

const CELL: (u16, u16) = (9, 18);
const PALETTE: [&str; 16] = [
    "#111", "#b22", "#2a4", "#a60", "#24b", "#a3a", "#2aa", "#ccc", "#555", "#f55", "#5f5", "#fe5", "#55f", "#f5f",
    "#5ff", "#fff",
];

fn colour(colour: Color, usual: usize) -> &'static str {
    PALETTE[if let Color::Idx(index) = colour { index.into() } else { usual }]
}

/// Box drawing is done with lines, since few fonts join it up.
fn box_path(c: &str, x: f32, y: f32) -> Option<String> {
    let (across, down) = (f32::from(CELL.0) / 2.0, f32::from(CELL.1) / 2.0);
    let ((from_x, from_y), (to_x, to_y)) = match c {
        "─" | "═" => ((-across, 0.0), (across, 0.0)),
        "│" | "║" => ((0.0, -down), (0.0, down)),
        "┌" | "╔" => ((across, 0.0), (0.0, down)),
        "┐" | "╗" => ((-across, 0.0), (0.0, down)),
        "└" | "╚" => ((across, 0.0), (0.0, -down)),
        "┘" | "╝" => ((-across, 0.0), (0.0, -down)),
        _ => return None,
    };
    let (x, y, width) = (x + across, y + down, if "═║╔╗╚╝".contains(c) { 3 } else { 1 });
    Some(format!("d='M{} {}L{x} {y} {} {}' stroke-width='{width}'", x + from_x, y + from_y, x + to_x, y + to_y))
}

fn svg(screen: &vt100::Screen) -> String {
    let (width, height) = (80 * CELL.0, 24 * CELL.1);
    let (mut paper, mut ink) =
        (format!("<rect width='{width}' height='{height}' fill='{}'/>", PALETTE[0]), String::new());
    for (row, column) in (0..24).flat_map(|row| (0..80).map(move |column| (row, column))) {
        let cell = screen.cell(row, column).unwrap();
        let (x, y, fore, back) = (column * CELL.0, row * CELL.1, colour(cell.fgcolor(), 7), colour(cell.bgcolor(), 0));
        if back != PALETTE[0] {
            paper += &format!("<path d='M{x} {y}h{}v{}H{x}' fill='{back}'/>", CELL.0, CELL.1);
        }
        match cell.contents().trim() {
            "" => {}
            c if let Some(path) = box_path(c, x.into(), y.into()) => ink += &format!("<path {path} stroke='{fore}'/>"),
            c => ink += &format!("<text x='{x}' y='{}' fill='{fore}'>{c}</text>", y + 14),
        }
    }
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' viewBox='0 0 {width} {height}'>\n\
         <g shape-rendering='crispEdges'>{paper}</g>\n\
         <g fill='none' font-family='DejaVu Sans Mono, Menlo, Consolas, monospace' font-size='15'>{ink}</g>\n</svg>\n"
    )
}

fn compare(name: &str, terminal: &Terminal) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(name);
    if std::env::var_os("BLESS").is_some() {
        fs::write(&path, svg(terminal.screen())).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == svg(terminal.screen()), "{name} is not this:\n{}", terminal.text());
}

#[test]
fn number_squares() {
    let folder = Folder::new();
    let mut terminal = Terminal::start(&folder, &["squares", "--seed", "1981"]);
    terminal.wait_for("WHICH GAME (1 OR 2)?");
    terminal.exchange("1\r", "(Q TO QUIT)? ");
    compare("squares.svg", &terminal);
}

#[test]
fn eight_puzzle() {
    let folder = Folder::new();
    let mut terminal = Terminal::start(&folder, &["eight", "--seed", "2"]);
    terminal.wait_for("Distance: 0");
    terminal.send("sh");
    terminal.wait_for("Hint: slide");
    terminal.wait_until_still();
    compare("eight.svg", &terminal);
}
