//! Files that are only in memory, for a web page or a test.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind};
use std::rc::Rc;

use super::{Entry, Storage};

/// A listing's folder, held in memory. Its clones are the same folder.
#[derive(Clone, Default)]
pub struct MemoryFiles(Rc<RefCell<Contents>>);

#[derive(Default)]
struct Contents {
    files: BTreeMap<String, Vec<u8>>,
    folders: BTreeSet<String>,
    changed: BTreeSet<String>,
}

fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

impl MemoryFiles {
    /// Puts a file there, and the folders that its path has, with `/` between them.
    pub fn insert(&self, path: &str, bytes: Vec<u8>) {
        let mut contents = self.0.borrow_mut();
        contents.folders.extend(path.match_indices('/').map(|(end, _)| path[..end].to_owned()));
        contents.files.insert(path.into(), bytes);
    }

    /// The contents of a file.
    pub fn get(&self, path: &str) -> Option<Vec<u8>> {
        self.0.borrow().files.get(path).cloned()
    }

    /// The paths of all the files.
    pub fn paths(&self) -> Vec<String> {
        self.0.borrow().files.keys().cloned().collect()
    }

    /// The paths of the files that a listing has made, changed or deleted since this was last asked.
    pub fn take_changed(&self) -> Vec<String> {
        std::mem::take(&mut self.0.borrow_mut().changed).into_iter().collect()
    }

    fn change(&self, path: &str, change: impl FnOnce(&mut Vec<u8>)) -> io::Result<()> {
        let mut contents = self.0.borrow_mut();
        change(contents.files.get_mut(path).ok_or(ErrorKind::NotFound)?);
        contents.changed.insert(path.into());
        Ok(())
    }
}

impl Storage for MemoryFiles {
    fn entry(&self, path: &str) -> io::Result<Entry> {
        let contents = self.0.borrow();
        match contents.files.get(path) {
            Some(bytes) => Ok(Entry::File { length: bytes.len() as u64 }),
            None if path.is_empty() || contents.folders.contains(path) => Ok(Entry::Folder),
            None => Err(ErrorKind::NotFound.into()),
        }
    }

    fn names(&self, folder: &str) -> io::Result<Vec<String>> {
        self.entry(folder)?;
        let contents = self.0.borrow();
        let inside = contents.files.keys().chain(&contents.folders).filter(|path| parent(path) == folder);
        Ok(inside.map(|path| path[folder.len()..].trim_start_matches('/').into()).collect())
    }

    fn read(&self, path: &str, offset: u64, length: u64) -> io::Result<Vec<u8>> {
        let contents = self.0.borrow();
        let bytes = contents.files.get(path).ok_or(ErrorKind::NotFound)?;
        let within = |position: u64| position.min(bytes.len() as u64) as usize;
        Ok(bytes[within(offset)..within(offset.saturating_add(length))].into())
    }

    fn create(&mut self, path: &str) -> io::Result<()> {
        self.entry(parent(path))?;
        self.0.borrow_mut().files.entry(path.into()).or_default();
        self.change(path, |_| {})
    }

    fn write(&mut self, path: &str, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.change(path, |file| {
            let range = offset as usize..offset as usize + bytes.len();
            file.resize(file.len().max(range.end), 0);
            file[range].copy_from_slice(bytes);
        })
    }

    fn append(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        self.change(path, |file| file.extend(bytes))
    }

    fn truncate(&mut self, path: &str, length: u64) -> io::Result<()> {
        self.change(path, |file| file.truncate(length as usize))
    }

    fn replace(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        self.change(path, |file| *file = bytes.into())
    }

    fn remove(&mut self, path: &str) -> io::Result<()> {
        self.change(path, |_| {})?;
        self.0.borrow_mut().files.remove(path);
        Ok(())
    }

    fn rename(&mut self, from: &str, to: &str) -> io::Result<()> {
        let bytes = self.get(from).ok_or(ErrorKind::IsADirectory)?;
        self.create(to)?;
        self.replace(to, &bytes)?;
        self.remove(from)
    }

    fn make_folder(&mut self, path: &str) -> io::Result<()> {
        self.entry(parent(path))?;
        if self.entry(path).is_ok() {
            return Err(ErrorKind::AlreadyExists.into());
        }
        self.0.borrow_mut().folders.insert(path.into());
        Ok(())
    }

    fn remove_folder(&mut self, path: &str) -> io::Result<()> {
        if !self.names(path)?.is_empty() {
            return Err(ErrorKind::DirectoryNotEmpty.into());
        }
        self.0.borrow_mut().folders.remove(path);
        Ok(())
    }
}
