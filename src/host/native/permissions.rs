//! What is particular to Unix about a file's mode.

use std::fs::File;
use std::io;

/// A file that a listing changes must not stay something that a shell would run.
#[cfg(unix)]
pub fn forbid_running(file: &File) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    const MAY_BE_RUN: u32 = 0o6111;
    let mode = file.metadata()?.permissions().mode();
    if mode & MAY_BE_RUN == 0 {
        return Ok(());
    }
    // A disk with no modes of its own, such as a camera's card, shows every file as one to run and refuses a change.
    let shows_no_modes = mode & 0o111 == 0o111 && mode & 0o222 == 0o222;
    file.set_permissions(std::fs::Permissions::from_mode(mode & !MAY_BE_RUN))
        .or_else(|error| if shows_no_modes { Ok(()) } else { Err(error) })
}

#[cfg(not(unix))]
pub fn forbid_running(_: &File) -> io::Result<()> {
    Ok(())
}

/// Makes a folder, and those above it, for the user's eyes only.
pub fn make_private_folder(path: &std::path::Path) -> io::Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}
