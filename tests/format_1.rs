//! The files in `tests/format-1` were stored by the first release. Every later one must open them whole.

mod support;

use std::fs;
use std::path::Path;

use support::Folder;

fn stored_files() -> Folder {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/format-1")).unwrap().flatten();
    entries.fold(Folder::new(), |folder, entry| {
        folder.with(entry.file_name().to_str().unwrap(), fs::read(entry.path()).unwrap())
    })
}

fn printed(dialect: &str, listing: &str) -> String {
    let run = stored_files().with("t.bas", listing).run(&["--dialect", dialect, "t.bas"], "");
    assert_eq!((run.status, &*run.messages), (0, ""));
    run.screen
}

#[test]
fn a_saved_listing() {
    assert_eq!(stored_files().run(&["saved.bas"], "").screen, "é€ 2 \n");
    assert_eq!(stored_files().run(&["--list", "saved.bas"], "").screen, "10 PRINT \"é€\";\n20   print 1+1\n");
}

#[test]
fn sequential_files() {
    let listing = "10 OPEN \"I\",1,\"PLAIN.DAT\":INPUT#1,A$,B,C$:PRINT A$;B;C$;EOF(1)";
    assert_eq!(printed("gw", listing), "café ╔ 1.5 SECOND-1 \n");
    assert_eq!(printed("gw", "10 OPEN \"I\",1,\"WIDE.DAT\":INPUT#1,A$:PRINT A$;LEN(A$)"), "é€ 2 \n");
    assert_eq!(printed("gw", "10 OPEN \"I\",1,\"A LONG NAME.DATA\":INPUT#1,A$:PRINT A$"), "LONG\n");
}

#[test]
fn sequential_files_that_are_added_to() {
    for (name, first) in [("PLAIN.DAT", "\"café ╔\",1.5\nSECOND\n"), ("WIDE.DAT", "é€\n")] {
        let listing = format!(
            "10 OPEN \"A\",1,\"{name}\":PRINT#1,\"ü\":CLOSE:OPEN \"I\",1,\"{name}\"\n\
             20 WHILE NOT EOF(1):LINE INPUT#1,A$:PRINT A$:WEND"
        );
        assert_eq!(printed("gw", &listing), format!("{first}ü\n"));
    }
}

#[test]
fn a_random_file() {
    let listing = "10 OPEN \"R\",1,\"RECORDS.DAT\",20:FIELD#1,6 AS A$,2 AS I$,4 AS S$,8 AS D$:GET#1,2\n\
                   20 PRINT A$;CVI(I$);CVS(S$);CVD(D$)";
    assert_eq!(printed("gw", listing), "é     -7  1.5  2.25 \n");
}

#[test]
fn virtual_arrays() {
    let listing = "10 OPEN \"VIRTUAL.DAT\" AS FILE 1\n20 DIM #1,A%(2),B(2),C$(1)=8\n30 PRINT A%(1);B(2);C$(1)";
    assert_eq!(printed("dec", listing), "-7  1.5 HELLO\n");
}
