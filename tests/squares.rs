//! NUMBER SQUARES, played from what the screen shows.

mod support;

use std::io::{Read, Write};
use std::process::{Child, Stdio};

use support::puzzle::Board;
use support::terminal::Terminal;
use support::{BASIC, Folder, shown};

const IN_ORDER: [u8; 16] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 0];
/// Magic squares other than the listing's own. Every board can reach just one of the two.
const MAGIC: [[u8; 16]; 2] =
    [[12, 2, 1, 15, 7, 9, 10, 4, 11, 5, 6, 8, 0, 14, 13, 3], [2, 12, 1, 15, 9, 7, 10, 4, 5, 11, 6, 8, 14, 0, 13, 3]];
const ARTICLE_EDIT: [&str; 4] = ["-e", "0480 INPUT \"DEGREE OF DIFFICULTY (10-500);\"Q9 ", "-e", "0485 FOR Q=1 TO Q9"];

trait Seat {
    /// Types a reply, and returns the screen at the next question.
    fn reply(&mut self, text: &str) -> String;
}

struct Pipes {
    child: Child,
    output: String,
}

impl Pipes {
    fn start(folder: &Folder, args: &[&str]) -> Self {
        let mut command = folder.command(BASIC, &[&["squares"], args].concat());
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut pipes = Self { child, output: String::new() };
        pipes.next_question();
        pipes
    }

    fn next_question(&mut self) -> String {
        let start = self.output.len();
        while !self.output[start..].ends_with("? ") {
            let mut bytes = [0; 4096];
            let count = self.child.stdout.as_mut().unwrap().read(&mut bytes).unwrap();
            assert!(count > 0, "the game ended:\n{}", shown(&self.output));
            self.output += str::from_utf8(&bytes[..count]).unwrap();
        }
        shown(&self.output)
    }
}

impl Seat for Pipes {
    fn reply(&mut self, text: &str) -> String {
        writeln!(self.child.stdin.as_mut().unwrap(), "{text}").unwrap();
        self.next_question()
    }
}

impl Drop for Pipes {
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        self.child.wait().unwrap();
    }
}

impl Seat for Terminal {
    fn reply(&mut self, text: &str) -> String {
        self.exchange(&format!("{text}\r"), "? ");
        self.text()
    }
}

fn board(screen: &str) -> Board {
    let rows = screen.lines().filter_map(|row| row.trim().strip_prefix('|')?.strip_suffix('|'));
    let tiles: Vec<u8> = rows.flat_map(|row| row.split('|')).map(|cell| cell.trim().parse().unwrap_or(0)).collect();
    assert_eq!(tiles.len(), 16, "no board on this screen:\n{screen}");
    Board { width: 4, tiles }
}

/// Plays from this screen to the win.
fn win(seat: &mut impl Seat, mut screen: String) {
    let start = board(&screen);
    let goals = if screen.contains("TOTAL 30") { &MAGIC[..] } else { &[IN_ORDER] };
    let plan = goals.iter().find_map(|goal| start.plan(goal)).expect("the board can be solved");
    assert!(!plan.is_empty(), "the game starts solved");
    for (made, piece) in plan.iter().enumerate() {
        assert!(screen.contains(&format!("MOVES: {made}\n")), "{screen}");
        screen = seat.reply(&piece.to_string());
        if screen.contains("YOU WIN") {
            assert!(screen.contains(&format!("YOU WIN IN {} MOVE", made + 1)), "{screen}");
            assert!(screen.contains("ANOTHER GAME") && !screen.contains("WHICH PIECE"), "{screen}");
            let tiles = board(&screen).tiles;
            let line = |first: usize, step: usize| (0..4).map(|at| tiles[first + at * step]).sum::<u8>();
            let is_magic = (0..4).all(|at| line(4 * at, 1) == 30 && line(at, 4) == 30);
            return assert!(if goals.len() == 2 { is_magic } else { tiles == IN_ORDER }, "{screen}");
        }
    }
    panic!("the board is solved, but there is no win:\n{screen}");
}

fn win_both_games(seat: &mut impl Seat, difficulty: Option<&str>) {
    for game in ["1", "2"] {
        let mut screen = seat.reply(game);
        if let Some(difficulty) = difficulty {
            assert!(screen.contains("DEGREE OF DIFFICULTY (10-500);?"), "{screen}");
            screen = seat.reply(difficulty);
        }
        win(seat, screen);
        assert!(seat.reply("Y").contains("WHICH GAME"));
    }
}

#[test]
fn both_games_are_won_as_listed() {
    win_both_games(&mut Pipes::start(&Folder::new(), &["--seed", "1"]), None);
}

#[test]
fn both_games_are_won_with_fifty_moves_of_scrambling() {
    win_both_games(&mut Pipes::start(&Folder::new(), &["--seed", "2", "-e", "480 FOR Q=1 TO 50"]), None);
}

#[test]
fn both_games_are_won_with_the_articles_edit() {
    win_both_games(&mut Pipes::start(&Folder::new(), &[&["--seed", "3"][..], &ARTICLE_EDIT].concat()), Some("30"));
}

#[test]
fn both_games_are_won_in_a_terminal() {
    let folder = Folder::new();
    let mut terminal = Terminal::start(&folder, &["squares", "--seed", "4"]);
    terminal.wait_for("WHICH GAME (1 OR 2)?");
    win_both_games(&mut terminal, None);
    terminal.reply("1");
    terminal.exchange("q\r", "THANKS FOR PLAYING.");
    assert_eq!(terminal.finish(), 0);
}

#[test]
fn it_plays_in_every_dialect_whose_language_it_fits() {
    for dialect in ["altair", "swtpc", "gw", "trs80", "dec"] {
        let folder = Folder::new();
        let mut game = Pipes::start(&folder, &["--seed", "5", "--dialect", dialect]);
        let screen = game.reply("1");
        win(&mut game, screen);
    }
}

#[test]
fn line_480_sets_how_far_the_board_is_scrambled() {
    let misplaced = |moves: u32| {
        let edit = format!("480 FOR Q=1 TO {moves}");
        let screen = Pipes::start(&Folder::new(), &["--seed", "6", "-e", &edit]).reply("1");
        board(&screen).tiles.iter().zip(IN_ORDER).filter(|&(&tile, home)| tile != home).count()
    };
    assert!(misplaced(3) <= 4 && misplaced(200) > 10);
}

#[test]
fn no_game_starts_solved() {
    for seed in 1..=20 {
        let screen = Pipes::start(&Folder::new(), &["--seed", &seed.to_string(), "-e", "480 FOR Q=1 TO 2"]).reply("1");
        assert_ne!(board(&screen).tiles, IN_ORDER);
    }
}

#[test]
fn quit_quits_as_q_does() {
    for reply in ["Q", "QUIT", "quit"] {
        assert_eq!(Folder::new().run(&["squares"], &format!("1\n{reply}\n")).status, 0, "{reply}");
    }
}

#[test]
fn a_refused_move_says_why_and_changes_nothing() {
    let folder = Folder::new();
    let mut game = Pipes::start(&folder, &["--seed", "7"]);
    let start = board(&game.reply("1"));
    let far = (0..16).find(|&square| start.tiles[square] > 0 && !start.beside(start.gap()).contains(&square)).unwrap();
    let far = start.tiles[far].to_string();
    let refusals = [("0", "1 TO 15"), ("16", "1 TO 15"), ("2.5", "NOT THE NUMBER"), ("TEN", "NOT THE NUMBER")];
    for (reply, why) in
        refusals.into_iter().chain([("", "NOT THE NUMBER"), ("1 2", "NOT THE NUMBER"), (&far, "NOT BESIDE")])
    {
        let screen = game.reply(reply);
        assert!(screen.contains(why) && screen.contains("MOVES: 0\n"), "{screen}");
        assert_eq!(board(&screen), start);
    }
    let screen = game.reply(&start.tiles[start.beside(start.gap())[0]].to_string());
    assert!(screen.contains("MOVES: 1\n") && !screen.contains("NOT"), "{screen}");
}
