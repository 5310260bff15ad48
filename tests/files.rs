//! A listing reaches only its own folder, and no file of the user's is lost.

mod support;

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use support::Folder;

#[test]
fn no_statement_reaches_outside_the_folder() {
    let folder = Folder::new().with("secret.bas", "10 PRINT \"SECRET\"\n").with("game/own", "MINE");
    symlink("../secret.bas", folder.path().join("game/link")).unwrap();
    symlink(folder.path(), folder.path().join("game/door")).unwrap();
    let absolute = folder.path().join("secret.bas");
    let names = ["../secret.bas", "..\\secret.bas", "C:..\\secret.bas", "door/secret.bas", absolute.to_str().unwrap()];
    let opening =
        ["OPEN \"I\",1,F$", "OPEN \"O\",1,F$", "OPEN \"A\",1,F$", "OPEN \"R\",1,F$", "RUN F$", "CHAIN F$", "MERGE F$"];
    let others = ["KILL F$", "NAME F$ AS \"X\"", "NAME \"own\" AS F$+\"2\"", "MKDIR F$+\"2\"", "FILES F$"];
    let through_link = opening.map(|statement| ("link", statement));
    let attempts = names.iter().flat_map(|name| opening.iter().chain(&others).map(|statement| (*name, *statement)));
    for (name, statement) in attempts.chain(through_link).chain([("..", "CHDIR F$"), ("door", "CHDIR F$")]) {
        fs::write(folder.path().join("game/t.bas"), format!("10 F$=\"{name}\":{statement}")).unwrap();
        let run = folder.run(&["game/t.bas"], "");
        assert!(
            run.status == 1 && run.messages.contains("outside the listing's folder"),
            "{name} {statement}: {run:?}"
        );
    }
    assert_eq!(folder.read("secret.bas"), "10 PRINT \"SECRET\"\n");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn dos_names_work_inside_it() {
    let listing = "10 OPEN \"I\",1,\"B:DATA\\SCORES.TXT\":INPUT#1,A$:PRINT A$\n20 RUN \"A:\\NEXT\"";
    let folder = Folder::new()
        .with("game/t.bas", listing)
        .with("game/data/Scores.txt", "TOP\n")
        .with("game/next.bas", "10 PRINT 2");
    assert_eq!(folder.run(&["game/t.bas"], "").screen, "TOP\n 2 \n");
}

#[test]
fn dir_gives_a_listing_another_folder() {
    let folder = Folder::new().with("game/t.bas", "10 OPEN \"O\",1,\"OUT\":PRINT#1,\"é\";1").with("work/other", "");
    assert_eq!(folder.run(&["game/t.bas", "--dir", "work"], "").status, 0);
    assert_eq!(fs::read(folder.path().join("work/OUT")).unwrap(), b"\x82 1 \r\n");
    assert_eq!(folder.run(&["game/t.bas", "--dir", "nowhere"], "").status, 2);
}

#[test]
fn what_was_written_is_kept_when_a_run_fails() {
    let folder = Folder::new().with("t.bas", "10 OPEN \"O\",1,\"OUT\":PRINT#1,\"KEPT\":GOTO 99");
    assert_eq!(folder.run(&["t.bas"], "").status, 1);
    assert_eq!(folder.read("OUT"), "KEPT\r\n");
}

#[test]
fn load_and_save_at_the_prompt_are_not_confined() {
    let folder = Folder::new().with("game/t.bas", "10 END\n").with("other/u.bas", "20 stop\n");
    folder.run(&["-i", "game/t.bas"], "LOAD other/u.bas\nSAVE game/../copy.bas\n");
    assert_eq!(folder.read("copy.bas"), "20 stop\n");
}

#[test]
fn save_replaces_a_file_whole_and_keeps_its_mode_and_links() {
    let folder = Folder::new().with("t.bas", "10 END\n").with("locked.bas", "10 STOP\n");
    let path = |name: &str| folder.path().join(name);
    fs::set_permissions(path("t.bas"), fs::Permissions::from_mode(0o750)).unwrap();
    fs::set_permissions(path("locked.bas"), fs::Permissions::from_mode(0o444)).unwrap();
    fs::hard_link(path("t.bas"), path("old")).unwrap();
    symlink("t.bas", path("link.bas")).unwrap();
    let run = folder.run(&[], "20 NEW TEXT\nSAVE locked.bas\nSAVE link.bas\nSAVE link.bas\n");
    assert!(run.messages.contains("read-only"));
    assert_eq!(
        [folder.read("t.bas"), folder.read("old"), folder.read("locked.bas")],
        ["20 NEW TEXT\n", "10 END\n", "10 STOP\n"]
    );
    assert_eq!(fs::metadata(path("t.bas")).unwrap().permissions().mode() & 0o777, 0o750);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 4);
}
