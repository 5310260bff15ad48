//! The command's flags and exit codes.

mod support;

use std::io::Read;
use std::process::Stdio;
use std::time::{Duration, Instant};

use support::{BASIC, Folder, finish, run_listing};

#[test]
fn help_shows_examples_and_version_shows_the_version() {
    let folder = Folder::new();
    assert!(folder.run(&["--help"], "").screen.contains("basic squares -e '480 FOR Q=1 TO 50'"));
    assert_eq!(folder.run(&["--version"], "").screen, concat!("basic ", env!("CARGO_PKG_VERSION"), "\n"));
}

#[test]
fn bad_usage_exits_with_2() {
    let usages: [&[&str]; 6] = [
        &["--what"],
        &["--dialect", "qbasic"],
        &["--baud", "0"],
        &["--check"],
        &["squares", "eight"],
        &["-e", "PRINT"],
    ];
    for args in usages {
        let run = Folder::new().run(args, "");
        assert!(run.status == 2 && run.messages.starts_with("error"), "{args:?}");
    }
}

#[test]
fn the_built_in_listings_are_those_in_programs_and_are_clean() {
    for (name, text) in
        [("squares", include_str!("../programs/squares.bas")), ("eight", include_str!("../programs/eight.bas"))]
    {
        assert_eq!(Folder::new().run(&["--list", name], "").screen, text);
        assert!(Folder::new().run(&["--check", name], "").messages.starts_with("note"));
    }
}

#[test]
fn a_file_outranks_a_built_in_listing() {
    assert_eq!(Folder::new().with("squares", "10 PRINT \"MINE\"").run(&["squares"], "").screen, "MINE\n");
}

#[test]
fn lines_given_with_e_last_for_one_run() {
    let folder = Folder::new().with("t.bas", "10 PRINT 1\n20 PRINT 2\n");
    assert_eq!(folder.run(&["t.bas", "-e", "10", "-e", "20 PRINT 3", "-e", "30 PRINT 4"], "").screen, " 3 \n 4 \n");
    assert_eq!(folder.read("t.bas"), "10 PRINT 1\n20 PRINT 2\n");
}

#[test]
fn dice_are_fresh_unless_seeded() {
    let draws = |args| run_listing("10 PRINT RND(1);RND(1);RND(1)", args).screen;
    assert_ne!(draws(&[]), draws(&[]));
    assert_eq!(draws(&["--seed", "1"]), " .811612  .747105  .100151 \n");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = Folder::new();
    let mut command = folder.command(BASIC, &["-e", "10 PRINT \"AGAIN\":GOTO 10"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let folder = Folder::new();
    let run = finish(folder.command("sh", &["-c", "\"$0\" -e '10 PRINT 1' >/dev/full", BASIC]), "");
    assert!(run.status == 1 && run.messages.contains("cannot write the output"), "{run:?}");
}

/// A busy machine only makes a run longer, so this has no upper bound.
#[test]
fn baud_and_speed_slow_a_run_without_changing_it() {
    let listing = "10 FOR I=1 TO 10:PRINT \"12345\":NEXT";
    for pace in [["--baud", "2400"], ["--speed", "80"]] {
        let start = Instant::now();
        assert_eq!(run_listing(listing, &pace).screen, "12345\n".repeat(10));
        assert!(start.elapsed() > Duration::from_millis(200), "{pace:?}");
    }
}

#[test]
fn the_printer_is_a_file_that_grows() {
    let folder = Folder::new().with("t.bas", "10 LPRINT \"PAPER\":PRINT \"SCREEN\"");
    (0..2).for_each(|_| assert_eq!(folder.run(&["t.bas", "--printer", "out"], "").screen, "SCREEN\n"));
    assert_eq!(folder.read("out"), "PAPER\nPAPER\n");
}

#[test]
fn fix_copies_a_sound_listing_byte_for_byte() {
    let listing = "20 END\r\n\r\n10  print 1 \r\n\r\n";
    assert_eq!(Folder::new().with("t.bas", listing).run(&["--fix", "t.bas"], "").screen, listing);
}
