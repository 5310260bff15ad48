//! The entries that FILES shows.

use super::Folder;
use crate::diagnostic::{Fault, harmless};
use crate::host::Entry;
use crate::limits;

/// How many columns of the screen there are for each name.
const COLUMNS_FOR_A_NAME: usize = 20;

impl Folder {
    /// The names that fit a pattern, made harmless, and whether each is a folder.
    pub fn entries(&mut self, pattern: &str) -> Result<Vec<(String, bool)>, Fault> {
        let is_folder = pattern.is_empty() || pattern.ends_with([':', '\\']);
        let paths = self.matching(&if is_folder { format!("{pattern}*.*") } else { pattern.into() })?;
        let entry = |path: &String| {
            let name = harmless(path.rsplit('/').next().unwrap_or_default()).replace(['\n', '\t'], "?");
            (name, matches!(self.storage.entry(path), Ok(Entry::Folder)))
        };
        Ok(paths.iter().map(entry).collect())
    }

    /// The rows as GW-BASIC laid them out. A menu reads the names back from the screen, by their columns.
    pub fn dos_directory(&mut self, pattern: &str, columns: usize) -> Result<Vec<String>, Fault> {
        let mut entries = self.entries(pattern)?;
        entries.sort_by_key(|(name, is_folder)| (!is_folder, name.to_ascii_uppercase()));
        let cell = |(name, is_folder): &(String, bool)| {
            let name = name.to_ascii_uppercase();
            let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
            format!("{stem:8}{extension:4}{:5}", if *is_folder { "<DIR>" } else { "" })
        };
        let cells: Vec<String> = entries.iter().map(cell).collect();
        let mut rows = vec![format!("C:\\{}", harmless(&self.current).to_ascii_uppercase().replace('/', "\\"))];
        rows.extend(cells.chunks((columns / COLUMNS_FOR_A_NAME).max(1)).map(|row| row.join(" ")));
        rows.extend([format!(" {} Bytes free", limits::WRITTEN_BYTES - self.bytes), String::new()]);
        Ok(rows)
    }
}
