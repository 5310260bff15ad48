//! A folder through which the files of a disk image show. The image never changes.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};

use super::{Entry, Storage};

/// A file of the image is copied to the folder when it is first changed, and that copy is used from then on.
pub struct OverDisk {
    folder: Box<dyn Storage>,
    /// The image's own name in the folder.
    image: String,
    /// The files on the image that the listing has not deleted. A damaged one has the reason.
    files: BTreeMap<String, Result<Vec<u8>, String>>,
}

impl OverDisk {
    pub fn new(folder: Box<dyn Storage>, image: &str, files: BTreeMap<String, Result<Vec<u8>, String>>) -> Self {
        let image = image.rsplit(['/', '\\']).next().unwrap_or(image).into();
        Self { folder, image, files }
    }

    /// The contents of a file that is on the image, and has no copy in the folder.
    fn only_on_disk(&self, path: &str) -> io::Result<Option<&[u8]>> {
        match self.files.get(path).filter(|_| !matches!(self.folder.entry(path), Ok(Entry::File { .. }))) {
            Some(Ok(bytes)) => Ok(Some(bytes)),
            Some(Err(damage)) => Err(io::Error::other(damage.clone())),
            None => Ok(None),
        }
    }

    fn refuse_image(&self, path: &str) -> io::Result<()> {
        if path.rsplit('/').next().is_some_and(|name| name.eq_ignore_ascii_case(&self.image)) {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it is the disk image, which is never changed"));
        }
        Ok(())
    }

    /// The folder, with its own copy of a file that is about to change.
    fn folder_for_changing(&mut self, path: &str) -> io::Result<&mut dyn Storage> {
        self.refuse_image(path)?;
        if let Some(bytes) = self.only_on_disk(path)?.map(<[u8]>::to_vec) {
            self.folder.create(path)?;
            self.folder.write(path, 0, &bytes)?;
        }
        Ok(&mut *self.folder)
    }
}

impl Storage for OverDisk {
    fn entry(&self, path: &str) -> io::Result<Entry> {
        match self.only_on_disk(path)? {
            Some(bytes) => Ok(Entry::File { length: bytes.len() as u64 }),
            None => self.folder.entry(path),
        }
    }

    fn names(&self, folder: &str) -> io::Result<Vec<String>> {
        let mut names = self.folder.names(folder)?;
        if folder.is_empty() {
            names.retain(|name| *name != self.image && !self.files.contains_key(name));
            names.extend(self.files.keys().cloned());
        }
        Ok(names)
    }

    fn read(&self, path: &str, offset: u64, length: u64) -> io::Result<Vec<u8>> {
        let Some(bytes) = self.only_on_disk(path)? else { return self.folder.read(path, offset, length) };
        let within = |position: u64| position.min(bytes.len() as u64) as usize;
        Ok(bytes[within(offset)..within(offset.saturating_add(length))].into())
    }

    fn create(&mut self, path: &str) -> io::Result<()> {
        self.folder_for_changing(path)?.create(path)
    }

    fn write(&mut self, path: &str, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.folder_for_changing(path)?.write(path, offset, bytes)
    }

    fn append(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        self.folder_for_changing(path)?.append(path, bytes)
    }

    fn truncate(&mut self, path: &str, length: u64) -> io::Result<()> {
        self.folder_for_changing(path)?.truncate(path, length)
    }

    fn replace(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        self.folder_for_changing(path)?.replace(path, bytes)
    }

    fn remove(&mut self, path: &str) -> io::Result<()> {
        self.refuse_image(path)?;
        let is_in_folder = matches!(self.folder.entry(path), Ok(Entry::File { .. }));
        if is_in_folder || !self.files.contains_key(path) {
            self.folder.remove(path)?;
        }
        self.files.remove(path);
        Ok(())
    }

    fn rename(&mut self, from: &str, to: &str) -> io::Result<()> {
        self.refuse_image(to)?;
        self.folder_for_changing(from)?.rename(from, to)?;
        self.files.remove(from);
        Ok(())
    }

    fn make_folder(&mut self, path: &str) -> io::Result<()> {
        self.folder.make_folder(path)
    }

    fn remove_folder(&mut self, path: &str) -> io::Result<()> {
        self.folder.remove_folder(path)
    }

    fn names_above(&self) -> Vec<String> {
        self.folder.names_above()
    }

    fn end_run(&mut self) -> Option<String> {
        self.folder.end_run()
    }
}
