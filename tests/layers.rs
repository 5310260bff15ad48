//! The folders of `src` are layers: no two import each other, directly or through others.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

fn source_of(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| source_of(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|extension| extension == "rs") => fs::read_to_string(path).unwrap(),
        Err(_) => String::new(),
    }
}

/// The names that follow `prefix` in the code, outside comments.
fn names_after(prefix: &str, path: &Path) -> BTreeSet<String> {
    let source = source_of(path);
    let code = source.lines().filter(|line| !line.trim_start().starts_with("//"));
    let name = |rest: &str| rest.chars().take_while(|&c| c.is_alphanumeric() || c == '_').collect::<String>();
    code.flat_map(|line| line.split(prefix).skip(1).map(name)).collect()
}

fn parts(folder: &str, prefix: &str) -> BTreeMap<String, BTreeSet<String>> {
    let paths = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let paths = paths.map(|entry| entry.unwrap().path());
    paths.map(|path| (path.file_stem().unwrap().to_str().unwrap().into(), names_after(prefix, &path))).collect()
}

#[test]
fn no_parts_import_each_other() {
    let mut parts = parts("src", "crate::");
    assert!(parts["session"].contains("compile"));
    // Take away the parts that need none of the others, until none is left.
    while let Some(lowest) =
        parts.keys().find(|&part| parts[part].iter().all(|used| used == part || !parts.contains_key(used))).cloned()
    {
        parts.remove(&lowest);
    }
    assert!(parts.is_empty(), "there is a circle among these: {parts:#?}");
}

#[test]
fn no_computer_knows_another() {
    let computers = parts("src/computer", "computer::");
    for (computer, used) in &computers {
        assert!(used.iter().all(|name| name == computer || !computers.contains_key(name)), "{computer}: {used:?}");
    }
}
