//! Keeps the old contents of the files that a run deletes or overwrites, in a folder for each run.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::permissions::make_private_folder;
use crate::limits::KEPT_BYTES;

/// Each file takes about this much of a disk, however short it is.
const BLOCK: u64 = 4096;
/// The folders of older runs than these are removed, whatever their size.
const MOST_RUNS: usize = 1000;

#[derive(Default)]
pub struct Kept {
    /// This run's folder, once something is in it.
    pub folder: Option<PathBuf>,
    bytes: u64,
    /// The folders of earlier runs with their sizes, newest first.
    earlier: Vec<(PathBuf, u64)>,
}

fn size_of_folder(folder: &Path) -> u64 {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let size = |entry: fs::DirEntry| match entry.metadata() {
        Ok(about) if about.is_dir() => size_of_folder(&entry.path()),
        about => about.map_or(0, |about| about.len()).max(BLOCK),
    };
    entries.map(size).sum()
}

impl Kept {
    /// Copies a file. If it cannot be kept, the caller must leave it as it is.
    pub fn keep(&mut self, path: &str, mut file: File) -> io::Result<()> {
        let length = file.metadata()?.len();
        let bytes = self.bytes + length.max(BLOCK);
        if bytes > KEPT_BYTES {
            let message =
                format!("its old contents cannot be kept, as the limit for those is {} MiB", KEPT_BYTES >> 20);
            return Err(io::Error::other(message));
        }
        let mut copy = self.own_folder()?.join(path);
        self.make_room(bytes);
        // A name may be deleted, be given to another file by NAME, and be deleted again.
        while copy.exists() {
            copy.as_mut_os_string().push("~");
        }
        make_private_folder(copy.parent().unwrap_or(&copy))?;
        io::copy(&mut file.by_ref().take(length), &mut File::create_new(copy)?)?;
        self.bytes = bytes;
        Ok(())
    }

    fn own_folder(&mut self) -> io::Result<&Path> {
        let folder = match self.folder.take() {
            Some(folder) => folder,
            None => self.start()?,
        };
        Ok(self.folder.insert(folder))
    }

    fn start(&mut self) -> io::Result<PathBuf> {
        // The names sort by age.
        let moment = jiff::Timestamp::now().strftime("%Y-%m-%d-%H%M%S-%3f-").to_string();
        let make_in = |all: &Path| tempfile::Builder::new().prefix(&moment).tempdir_in(all).map(|folder| folder.keep());
        let all = super::state_folder().map(|state| state.join("kept")).filter(|all| make_private_folder(all).is_ok());
        let Some((all, own)) = all.and_then(|all| make_in(&all).ok().map(|own| (all, own))) else {
            // A listing must be able to update its own files where the user has no folder to write in.
            return make_in(&std::env::temp_dir());
        };
        let runs = fs::read_dir(all)?.flatten().map(|entry| entry.path()).filter(|run| *run != own);
        self.earlier = runs.map(|run| (run.clone(), size_of_folder(&run))).collect();
        self.earlier.sort_by(|a, b| b.cmp(a));
        Ok(own)
    }

    fn make_room(&mut self, needed: u64) {
        let mut total = needed + self.earlier.iter().map(|(_, size)| size).sum::<u64>();
        while (total > KEPT_BYTES || self.earlier.len() >= MOST_RUNS)
            && let Some((oldest, size)) = self.earlier.pop()
        {
            // Another run may have removed it first.
            _ = fs::remove_dir_all(oldest);
            total -= size;
        }
    }
}
