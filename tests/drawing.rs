//! Pictures, scripted keys, sound and pace.

mod support;

use basic::{Ending, Listing, MemoryFiles, Options, Pixels, Session, Status, Terminal, Time};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use support::clock::HandClock;
use support::{Folder, run_listing};

struct Played {
    session: Session,
    ending: Ending,
    seconds: f64,
}

/// Runs a listing at its old pace with no key pressed, and shows the session to `at_rest` whenever it rests.
fn play(dialect: &str, text: &str, mut at_rest: impl FnMut(&mut Session)) -> Played {
    let mut options = Options::default();
    options.dialect = Some(dialect.into());
    options.seed = Some(1);
    options.keeps_pace = true;
    let clock = HandClock::default();
    let mut session = Session::with_time(Box::new(clock.clone()), 0, options).unwrap();
    session.load_with_files(Listing::from_bytes("t", text.as_bytes()).unwrap(), MemoryFiles::default());
    session.start(None);
    for _ in 0..100_000 {
        match session.step() {
            Status::Ended(ending) => return Played { session, ending, seconds: clock.elapsed().as_secs_f64() },
            Status::Resting(time) => {
                at_rest(&mut session);
                clock.0.set(clock.elapsed() + time);
            }
            _ => {}
        }
    }
    panic!("it does not end:\n{text}");
}

fn seconds(dialect: &str, text: &str) -> f64 {
    let played = play(dialect, text, |_| {});
    assert_eq!(played.ending, Ending::Finished, "{text}");
    played.seconds
}

/// What a terminal with no pixels shows when the listing has ended.
fn in_blocks(dialect: &str, text: &str, columns: u16, rows: u16) -> Vec<String> {
    let codes = play(dialect, text, |_| {}).session.paint(&mut Terminal::new(columns.into(), rows.into(), true), true);
    let mut parser = vt100::Parser::new(rows.try_into().unwrap(), columns.try_into().unwrap(), 0);
    parser.process(codes.as_bytes());
    parser.screen().rows(0, columns).map(|row| row.trim_end().to_owned()).collect()
}

#[test]
fn an_empty_loop_takes_its_old_time() {
    assert_eq!(seconds("trs80", "10 FOR I=1 TO 1000:NEXT:PRINT"), 2.0);
    assert_eq!(seconds("gw", "10 FOR I=1 TO 1600:NEXT:PRINT"), 2.0);
}

#[test]
fn a_tune_takes_its_time() {
    // The run goes on when the last note begins.
    for (manner, goes_on_at) in [("MF", "2"), ("MB", "0")] {
        let played = play("gw", &format!("10 PLAY \"{manner} T120 L4 CDEFG\":PRINT TIMER"), |_| {});
        assert_eq!(played.session.screen_text().trim(), goes_on_at);
        assert!((played.seconds - 2.5).abs() < 0.1, "{}", played.seconds);
    }
}

#[test]
fn calculating_and_plotting_take_no_time() {
    assert_eq!(seconds("gw", "10 FOR I=1 TO 5000:S=S+SQR(I):NEXT:PRINT S"), 0.0);
    assert_eq!(seconds("gw", "10 SCREEN 1:FOR X=0 TO 319:PSET(X,100+50*SIN(X/9)):NEXT"), 0.0);
    let in_layers = "10 SCREEN 9:FOR C=1 TO 3:FOR Y=0 TO 99:LINE(0,Y)-(99,Y),C:NEXT Y,C";
    assert_eq!(seconds("gw", in_layers), 0.0);
}

#[test]
fn a_shape_that_moves_takes_its_old_time() {
    let ball = "10 FOR X=1 TO 100:RESET(X-1,9):SET(X,9):K$=INKEY$:NEXT";
    assert!((seconds("trs80", ball) - 400.0 / 167.0).abs() < 0.2);
    let on_colour = "10 SCREEN 1:LINE(0,0)-(319,199),1,BF:FOR X=1 TO 130:PSET(X-1,9),1:PSET(X,9),2:K$=INKEY$:NEXT";
    assert!((seconds("gw", on_colour) - 2.0).abs() < 0.2);
    let redrawn = "10 SCREEN 1:FOR X=1 TO 130:CLS:PSET(X,9):K$=INKEY$:NEXT";
    assert!((seconds("gw", redrawn) - 2.0).abs() < 0.2);
}

#[test]
fn a_game_rests_while_its_shape_shows() {
    for frame in ["SET(X,9):K$=INKEY$:RESET(X,9)", "SET(X,9):RESET(X,9):K$=INKEY$", "K$=INKEY$:RESET(X-1,9):SET(X,9)"] {
        let mut shows = Vec::new();
        play("trs80", &format!("10 FOR X=1 TO 60:{frame}:NEXT"), |it| shows.push(!it.screen_text().trim().is_empty()));
        assert!(shows.len() > 50 && shows[2..50].iter().all(|&it| it), "{frame}: {shows:?}");
    }
}

#[test]
fn a_game_that_wipes_its_shape_only_now_and_then_shows_it_too() {
    let text = "10 FOR Y=20 TO 1 STEP -1:FOR X=1 TO 5:K$=INKEY$:LOCATE Y,X:PRINT \" A\";:NEXT:CLS:NEXT";
    let mut shows = Vec::new();
    play("gw", text, |session| shows.push(session.screen_text().contains('A')));
    assert!(shows.len() > 80 && shows[2..80].iter().all(|&it| it), "{shows:?}");
}

#[test]
fn a_terminal_needs_no_sextants_for_a_trs80() {
    let rows = in_blocks("trs80", "10 PRINT@3,\"HI\";:SET(0,0):SET(2,3):SET(127,47)", 80, 24);
    assert_eq!(rows[..2], ["▘  HI", " ▖"]);
    assert_eq!(rows[23].trim_start(), "▗");
}

#[test]
fn text_over_blocks_stays_in_line_and_in_place() {
    let rows = in_blocks("gw", "10 SCREEN 1:LOCATE 21,5:PRINT \"A LONG LINE\":LOCATE 22,5:PRINT \"END\"", 80, 24);
    assert_eq!(rows[19..21], ["        A LONG LINE", "        END"]);
}

#[test]
fn a_small_terminal_says_what_it_needs() {
    let rows = in_blocks("gw", "10 LOCATE 25,70:PRINT \"LOW\";:LOCATE 1,1:PRINT \"TOP\"", 60, 10);
    assert_eq!((&*rows[0], rows[9].trim()), ("TOP", "This screen needs a terminal of 72x25."));
}

#[test]
fn a_small_terminal_shows_what_moves() {
    let mut terminal = Terminal::new(40, 10, true);
    let mut parser = vt100::Parser::new(10.try_into().unwrap(), 40.try_into().unwrap(), 0);
    let text = "10 PRINT \"TOP\":FOR X=1 TO 9:LOCATE 20,X:PRINT \" BALL\":FOR I=1 TO 99:NEXT:NEXT";
    play("gw", text, |session| parser.process(session.paint(&mut terminal, false).as_bytes()));
    assert!(parser.screen().rows(0, 40).any(|row| row.contains("BALL")));
}

#[test]
fn sixels_are_sent_only_for_what_changed() {
    let mut terminal = Terminal::new(80, 25, true);
    terminal.set_pixels(Pixels::Sixels, 10, 20);
    let mut pictures = Vec::new();
    let text = "10 SCREEN 1:FOR I=1 TO 99:NEXT:PSET(9,1):FOR I=1 TO 99:NEXT:PRINT";
    play("gw", text, |session| pictures.push(session.paint(&mut terminal, false).matches("\x1bP").count()));
    assert_eq!(pictures, [24, 1]);
}

#[test]
fn screenshots_show_where_the_keys_ran_out() {
    let listing = "10 CLS:INPUT N$:LOCATE 25,1:PRINT N$;\n20 K$=INKEY$:LOCATE 3,2:PRINT K$:GOTO 20\n";
    let folder = Folder::new().with("t.bas", listing).with("keys", "ANN\nXY");
    let run = folder.run(&["--keys", "keys", "--screenshot", "s.txt", "--screenshot", "s.png", "t.bas"], "");
    assert_eq!(run.status, 3);
    assert_eq!(folder.read("s.txt"), format!("? ANN\n\n Y\n{}ANN\n", "\n".repeat(21)));
    assert!(std::fs::read(folder.path().join("s.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn a_loop_that_only_waits_for_a_key_ends_with_the_input() {
    assert_eq!(run_listing("20 LOCATE ,,1:IF INKEY$=\"\" THEN 20\n", &[]).status, 3);
}

#[test]
fn a_recording_has_the_pitch_and_length_of_the_sound() {
    let folder = Folder::new().with("t.bas", "10 SOUND 440,18.2\n");
    assert_eq!(folder.run(&["--sound", "s.wav", "t.bas"], "").status, 0);
    let samples: Vec<i16> = hound::WavReader::open(folder.path().join("s.wav")).unwrap().samples().flatten().collect();
    assert!(samples.len().abs_diff(basic::SAMPLES_A_SECOND as usize) < 500, "{}", samples.len());
    let waves = samples.windows(2).filter(|pair| pair[0] < 0 && pair[1] >= 0).count();
    assert!(waves.abs_diff(440) <= 2, "{waves}");
}

/// `BLESS=1 cargo test --test drawing` draws it again.
#[test]
fn the_picture_in_the_readme_is_what_its_listing_draws() {
    let played = play("gw", include_str!("../programs/sunset.bas"), |_| {});
    assert_eq!((played.ending, played.seconds), (Ending::Finished, 0.0));
    let (path, drawn) =
        (concat!(env!("CARGO_MANIFEST_DIR"), "/docs/sunset.png"), played.session.picture(false).to_png());
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(path, &drawn).unwrap();
    }
    let dots = |file: Vec<u8>| {
        let mut reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
        let mut dots = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut dots).unwrap();
        dots
    };
    // SIN may differ in its last bit from one system to another, and so a few dots may.
    let (kept, drawn) = (dots(std::fs::read(path).unwrap()), dots(drawn));
    assert!(kept.len() == drawn.len() && kept.iter().zip(&drawn).filter(|(a, b)| a != b).count() < 500);
}

/// Each `@` is a number.
const DRAWINGS: [&str; 22] = [
    "PSET(@,@),@",
    "PRESET STEP(@,@)",
    "LINE(@,@)-(@,@),@,,@",
    "LINE-STEP(@,@),@,BF",
    "LINE(@,@)-(@,@),,B",
    "CIRCLE(@,@),@",
    "CIRCLE(@,@),@,1,@,@,@",
    "PAINT(@,@),@,@",
    "PAINT(@,@),CHR$(@)+CHR$(0)+CHR$(0),@,CHR$(@)",
    "A=@:B=@:DRAW \"S255 TA=B; U=A; M+=A;,=B; P1,2\"",
    "D$=\"R9 P1,1 XD$;\":DRAW D$",
    "GET(@,@)-(@,@),S%",
    "S%(0)=@:S%(1)=@:PUT(@,@),S%,PRESET",
    "VIEW(@,@)-(@,@),@,@",
    "VIEW SCREEN(@,@)-(@,@)",
    "WINDOW(@,@)-(@,@)",
    "A=POINT(@,@)+PMAP(@,@)+POINT(@)",
    "COLOR @,@:PALETTE @,@",
    "SCREEN ,,@,@:PCOPY @,@",
    "DEF SEG=&HB800:POKE @,@:A=PEEK(@):DEF SEG=&HA000:POKE @,@",
    "LOCATE @,@:PRINT \"TEXT\":CLS @",
    "WIDTH 40:WIDTH 80",
];
const NUMBERS: [&str; 20] = [
    "0", "0", "1", "1", "2", "3", "-1", ".5", "6.28", "40", "100", "159", "199", "255", "639", "32767", "-32768",
    "65535", "1E-30", "1E38",
];

fn drawing() -> impl Strategy<Value = String> {
    (select(&DRAWINGS[..]), prop::collection::vec(select(&NUMBERS[..]), 6)).prop_map(|(form, numbers)| {
        numbers.iter().fold(form.to_owned(), |statement, number| statement.replacen('@', number, 1))
    })
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(1981), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_drawing_ends_and_can_be_shown(
        mode in 1..=9,
        drawings in prop::collection::vec(drawing(), 1..25),
        size in (1..100_usize, 1..40_usize),
    ) {
        let text = format!("1 DIM S%(9000):SCREEN {mode}:ON ERROR GOTO 99\n")
            + &(2..).zip(&drawings).map(|(number, code)| format!("{number} {code}\n")).collect::<String>()
            + "98 END\n99 IF ERR=2 THEN ON ERROR GOTO 0 ELSE RESUME NEXT\n";
        let Played { mut session, ending, .. } = play("gw", &text, |_| {});
        prop_assert_eq!(ending, Ending::Finished, "{:?}", session.take_reports());
        prop_assert!(!session.paint(&mut Terminal::new(size.0, size.1, false), true).is_empty());
    }
}
