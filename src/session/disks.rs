//! Reads disk images, and gives a listing that came from one the files that are on it.

#[cfg(feature = "native")]
use std::path::Path;
use std::rc::Rc;

use super::Session;
use crate::computer;
use crate::diagnostic::Diagnostic;
use crate::host::{OverDisk, Storage};
use crate::listing::{Disk, DiskFile, Listing};

impl Disk {
    /// Reads an image. Gives nothing if the bytes are no image at all. Messages call it `name`.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Option<Result<Self, Diagnostic>> {
        Self::read(name, bytes, &computer::disk_readers())
    }

    /// As [`Disk::from_bytes`], for an ordinary file.
    #[cfg(feature = "native")]
    pub fn open(path: &Path) -> Option<Result<Self, Diagnostic>> {
        let bytes = path.is_file().then(|| crate::host::native::read(path, crate::limits::LISTING_BYTES))?.ok()?;
        Self::from_bytes(&path.to_string_lossy(), &bytes)
    }
}

impl Session {
    /// Reads a listing on a disk. Once it is loaded it can read the disk's files, and what it writes goes to its folder.
    pub fn read_from(&self, disk: &Disk, name: &str) -> Result<Listing, Diagnostic> {
        let mut listing = self.read(&format!("{}:{name}", disk.name), disk.contents(name)?)?;
        listing.disk = Some(Rc::new(disk.clone()));
        Ok(listing)
    }
}

/// The storage, with the files of the listing's disk if it came from one.
pub(super) fn with_disk_of(listing: &Listing, storage: Box<dyn Storage>) -> Box<dyn Storage> {
    let Some(disk) = &listing.disk else { return storage };
    let named = |file: &DiskFile| (file.name.clone(), file.contents.clone().map_err(|fault| fault.message));
    // Of two files with one name, a drive finds the first.
    Box::new(OverDisk::new(storage, &disk.name, disk.files.iter().rev().map(named).collect()))
}
