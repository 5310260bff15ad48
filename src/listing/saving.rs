//! The text that SAVE writes: the lines, and what else of the file must not be lost.

use super::Listing;
use super::surroundings::is_misread_number;

/// The row that says which dialect a saved listing is in, where detection would take it for another.
pub const DIALECT_MARK: &str = "#! dialect: ";

/// What a file held besides its numbered lines.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    pub shebang: String,
    /// Each skipped row, with the number of the line above it. The first line has none above it.
    pub skipped: Vec<(Option<u32>, String)>,
    /// How many of those rows are below the last line.
    pub below: usize,
}

impl Listing {
    /// The whole listing as plain text, with the notes that stood around it in its file.
    pub fn to_text_with_notes(&self) -> String {
        self.saved_text(true, self.dialect)
    }

    /// The file that the listing came from keeps all of its notes. Any file keeps a line whose number was misread,
    /// until that has been typed in again.
    pub(crate) fn saved_text(&self, is_own_file: bool, dialect: Option<&str>) -> String {
        let mut text = if is_own_file { self.extras.shebang.clone() } else { String::new() };
        if let Some(dialect) = dialect {
            text += &format!("{DIALECT_MARK}{dialect}\n");
        }
        let (among, below) = self.extras.skipped.split_at(self.extras.skipped.len() - self.extras.below);
        let mut among = among.iter().peekable();
        let add_rows = |text: &mut String, rows: Vec<&String>, is_last: bool| {
            let is_kept = |row: &&String| if is_misread_number(row) { !self.has_code_of(row) } else { is_own_file };
            let rows: Vec<&str> = rows.into_iter().filter(is_kept).map(String::as_str).collect();
            let block = rows.join("\n");
            let block = block.trim_matches('\n');
            if block.is_empty() {
                return;
            }
            // A blank row keeps a note from being taken for part of the listing, however that is edited.
            let follows_line = text.lines().next_back().is_some_and(|last| !last.starts_with("#!"));
            *text += &format!("{}{block}\n{}", if follows_line { "\n" } else { "" }, if is_last { "" } else { "\n" });
        };
        for (&number, line) in &self.lines {
            let above = std::iter::from_fn(|| among.next_if(|(after, _)| *after < Some(number)));
            add_rows(&mut text, above.map(|(_, row)| row).collect(), false);
            text += line.text();
            text.push('\n');
        }
        add_rows(&mut text, among.chain(below).map(|(_, row)| row).collect(), true);
        text
    }

    fn has_code_of(&self, row: &str) -> bool {
        let code = row.trim().split_once(' ').map_or("", |(_, code)| code.trim_start());
        self.lines.values().any(|line| line.code() == code)
    }
}
