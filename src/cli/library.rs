//! Finds the listing that a name stands for: a file, or else one that is built in.

use std::path::{Path, PathBuf};

use basic::{Diagnostic, Listing, Session};

use super::output::Output;

pub const BUILT_IN: [(&str, &str); 2] =
    [("squares", include_str!("../../programs/squares.bas")), ("eight", include_str!("../../programs/eight.bas"))];

/// The file of that name, which may have been given without its `.bas`.
pub fn file(name: &Path) -> Option<PathBuf> {
    let with_extension = |extension: &str| PathBuf::from(format!("{}.{extension}", name.display()));
    let is_usable = |path: &PathBuf| path.exists() && !path.is_dir();
    [name.to_owned(), with_extension("bas"), with_extension("BAS")].into_iter().find(is_usable)
}

/// The listing, and the folder that it is in. Text that was skipped in the file is reported.
pub fn open(name: &Path, session: &Session, output: &mut Output) -> Result<(Listing, PathBuf), Diagnostic> {
    let file = file(name);
    let wanted = name.to_string_lossy().to_lowercase();
    let built_in = BUILT_IN.iter().find(|(built_in, _)| wanted.strip_suffix(".bas").unwrap_or(&wanted) == *built_in);
    if let (None, Some((name, text))) = (&file, built_in) {
        return Ok((Listing::from_bytes(name, text.as_bytes())?, PathBuf::new()));
    }
    let path = file.unwrap_or_else(|| name.to_owned());
    let listing = session.open(&path)?;
    if let Some(warning) = listing.skipped() {
        output.report(warning);
    }
    // A listing that comes down a pipe, as /dev/stdin, is in no folder of its own.
    let folder = path.parent().filter(|_| path.is_file() && !path.starts_with("/dev") && !path.starts_with("/proc"));
    Ok((listing, folder.unwrap_or(Path::new("")).to_owned()))
}
