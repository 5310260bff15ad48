//! Tells an archive by its first bytes, so that its owner can be told how to unpack it.

use crate::diagnostic::{Code, Fault};

/// Where the mark is, the mark, what the file is, and a command that unpacks it.
const ARCHIVES: [(usize, &[u8], &str, &str); 11] = [
    (0, b"PK\x03\x04", "a zip", "unzip"),
    (0, b"PK\x05\x06", "a zip", "unzip"),
    (0, b"\x1F\x8B\x08", "a gzip", "gunzip"),
    (4, b"1AY&SY", "a bzip2", "bunzip2"),
    (0, b"\xFD7zXZ\0", "an xz", "unxz"),
    (0, b"\x28\xB5\x2F\xFD", "a Zstandard", "unzstd"),
    (0, b"7z\xBC\xAF\x27\x1C", "a 7-Zip", "7z x"),
    (0, b"Rar!\x1A\x07", "a RAR", "unrar x"),
    (257, b"ustar\0", "a tar", "tar xf"),
    (257, b"ustar  \0", "a tar", "tar xf"),
    (0, b"N\xF5F\xE9l\xE5", "a ShrinkIt", "nulib2 -x"),
];

pub fn refuse_archive(bytes: &[u8]) -> Result<(), Fault> {
    let has_mark = |at: usize, mark: &[u8]| bytes.get(at..).is_some_and(|rest| rest.starts_with(mark));
    let marked = ARCHIVES.iter().find(|(at, mark, ..)| has_mark(*at, mark)).map(|&(.., kind, command)| (kind, command));
    let is_lha = matches!(bytes, [_, _, b'-', b'l', b'h' | b'z', _, b'-', ..]) && bytes.contains(&0);
    match marked.or(is_lha.then_some(("an LHA", "lha x"))) {
        Some((kind, command)) => Code::BAD_FILE_MODE
            .err(format!("this is {kind} archive; unpack it with `{command}`, and name a file that was in it")),
        None => Ok(()),
    }
}
