//! Runs every file under `tests/cases`. A new test is a new file:
//!
//! ```text
//! What the case shows.
//! --- origin        where the expected screen came from: `recorded from` an original, or `this interpreter`
//! --- args            the command's arguments; `t.bas` if left out
//! --- t.bas         a file to make, and there may be several
//! --- replies       standard input
//! --- screen        standard output, without trailing blanks; ␛ is Escape
//! --- messages      standard error
//! --- status        the exit code, unless it is 0
//! ```
//!
//! `BLESS=1 cargo test --test cases` rewrites the last three from what the command does. It refuses to change the
//! screen or the status of a case that was recorded.

mod support;

use std::fs;
use std::path::{Path, PathBuf};

use support::Folder;

fn cases(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { cases(&path) } else { vec![path] }).collect()
}

/// The case with the results that it really gives.
fn outcome(case: &str) -> String {
    let given = ["\n--- screen\n", "\n--- messages\n", "\n--- status\n"].iter().find_map(|mark| case.find(mark));
    let mut text = case[..given.map_or(case.len(), |at| at + 1)].to_owned();
    let (mut folder, mut args, mut replies) = (Folder::new(), "t.bas".to_owned(), String::new());
    for section in text.strip_suffix('\n').unwrap().split("\n--- ").skip(1) {
        let (name, body) = section.split_once('\n').unwrap_or((section, ""));
        match name {
            "origin" => {}
            "args" => args = body.into(),
            "replies" => replies = body.replace('␛', "\x1b") + "\n",
            _ => folder = folder.with(name, format!("{body}\n")),
        }
    }
    let run = folder.run(&args.split_whitespace().collect::<Vec<_>>(), &replies);
    let status = if run.status == 0 { String::new() } else { run.status.to_string() };
    for (name, body) in [("screen", run.screen), ("messages", run.messages), ("status", status)] {
        if !body.is_empty() {
            text += &format!("--- {name}\n");
            let body = body.replace('\x1b', "␛").replace('\x07', "␇").replace('\r', "␍");
            text.extend(body.lines().flat_map(|line| [line.trim_end(), "\n"]));
        }
    }
    text
}

/// The case without its messages, which are always our own.
fn what_an_original_shows(case: &str) -> Vec<&str> {
    case.split("\n--- ").filter(|section| !section.starts_with("messages\n")).map(str::trim_end).collect()
}

fn may_be_rewritten(case: &str, actual: &str) -> bool {
    !case.contains("\n--- origin\nrecorded from") || what_an_original_shows(case) == what_an_original_shows(actual)
}

fn all_cases() -> Vec<PathBuf> {
    cases(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases"))
}

#[test]
fn every_case_says_where_its_screen_came_from() {
    let is_silent = |path: &PathBuf| !fs::read_to_string(path).unwrap().contains("\n--- origin\n");
    assert_eq!(all_cases().into_iter().filter(is_silent).collect::<Vec<_>>(), [] as [PathBuf; 0]);
}

#[test]
fn every_case_gives_its_results() {
    let paths = all_cases();
    assert!(!paths.is_empty());
    let mut failures = Vec::new();
    for path in paths {
        let case = fs::read_to_string(&path).unwrap();
        match outcome(&case) {
            actual if actual == case => {}
            actual if std::env::var_os("BLESS").is_some() && may_be_rewritten(&case, &actual) => {
                fs::write(path, actual).unwrap()
            }
            actual => failures.push(format!("{} gives:\n{actual}", path.display())),
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
