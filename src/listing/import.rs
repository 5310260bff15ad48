//! From the bytes of a file to its numbered lines.

use std::collections::HashSet;

use super::archives::refuse_archive;
use super::folds::{Folding, Seam};
use super::saving::DIALECT_MARK;
use super::surroundings::{is_chatter, is_code, misread_number, number_of_row, start_of_listing};
use super::{Listing, encoding, split_number};
use crate::diagnostic::{Code, Diagnostic, Fault, counted};
use crate::dialect::vocabulary::Dialects;
use crate::limits;
use crate::value::charset::NamedEncoding;

/// The lines of a tokenised file, as one computer would have listed them.
pub struct Detokenised {
    /// Each line's number, and its text with that number.
    pub lines: Vec<(u32, String)>,
    /// How many things in it that computer would not have saved. Several computers begin their files alike.
    pub doubts: usize,
}

/// Gives nothing for a file that is not in its form at all, and a fault for one that is and is damaged.
pub type TokenReader = fn(&[u8]) -> Option<Result<Detokenised, Fault>>;

pub struct Importer {
    pub known: Dialects,
    /// Each reader, with the name of its dialect.
    pub readers: Vec<(&'static str, TokenReader)>,
    pub encoding: Option<NamedEncoding>,
}

impl Importer {
    pub fn import(&self, name: &str, bytes: &[u8]) -> Result<Listing, Diagnostic> {
        let mut listing = Listing { name: name.into(), ..Listing::default() };
        self.fill(&mut listing, bytes).map_err(|fault| Diagnostic::from(fault).in_file(name))?;
        Ok(listing)
    }

    fn fill(&self, listing: &mut Listing, bytes: &[u8]) -> Result<(), Fault> {
        refuse_archive(bytes)?;
        if bytes.len() > limits::LISTING_BYTES {
            let limit = limits::LISTING_BYTES >> 20;
            return Code::OUT_OF_MEMORY.err(format!("the file is too large: the limit for a listing is {limit} MiB"));
        }
        let readings = self.readers.iter().filter_map(|&(dialect, read)| Some((dialect, read(bytes)?)));
        let lines = match readings.min_by_key(|(_, read)| read.as_ref().map_or(usize::MAX, |read| read.doubts)) {
            Some((dialect, read)) => {
                listing.dialect = Some(dialect);
                let lines = read?.lines;
                listing.skipped = warn_of_disorder(&lines).map(|warning| warning.in_file(&listing.name));
                lines
            }
            None => listing.numbered_lines(&encoding::decode(bytes, self.encoding)?, self.known)?,
        };
        for (number, text) in lines {
            if listing.lines.contains_key(&number) {
                listing.repeated.push(number);
            }
            listing.store(number, &text)?;
        }
        listing.repeated.sort_unstable();
        Ok(())
    }
}

impl Listing {
    fn numbered_lines(&mut self, text: &str, known: Dialects) -> Result<Vec<(u32, String)>, Fault> {
        let mut rows: &[&str] = &text.lines().collect::<Vec<_>>();
        while let Some(row) = rows.first().filter(|row| row.starts_with("#!")) {
            match row.strip_prefix(DIALECT_MARK).and_then(|name| known.named(name.trim())) {
                Some(dialect) => self.dialect = Some(dialect.name),
                None => self.extras.shebang += &format!("{row}\n"),
            }
            rows = &rows[1..];
        }
        // CBM prg Studio's comments, and petcat's. In other files a row that begins with `;` is the rest of a PRINT.
        let is_from_petcat = text.trim_start().starts_with(';') || text.contains("\"{");
        let is_comment = |row: &str| row.starts_with("!-") || is_from_petcat && row.starts_with(';');
        let first = start_of_listing(rows, known)?;
        let last = rows.iter().rposition(|row| number_of_row(row).is_some()).unwrap_or(first);
        let folding = Folding::of(&rows[first..=last]);
        let mut skipped: Vec<(Option<u32>, String)> = rows[..first].iter().map(|&row| (None, row.into())).collect();
        let well_written: HashSet<u32> = rows
            .iter()
            .filter(|row| misread_number(row).is_none())
            .filter_map(|row| Some(split_number(row)?.0))
            .collect();
        let mut lines: Vec<(u32, String)> = Vec::new();
        // The last row that was part of a line, and whether a RUN has been shown since.
        let (mut end, mut is_output) = (first, false);
        for (index, &row) in rows.iter().enumerate().skip(first) {
            // A misread line that has been typed in again is only a note.
            let is_retyped = misread_number(row).is_some_and(|number| well_written.contains(&number));
            let number = number_of_row(row).filter(|_| !is_retyped);
            if let Some((previous, line)) = lines.last_mut().filter(|_| end + 1 == index && !is_comment(row))
                && let seam = (Seam { line, above: rows[end], row, folding, known })
                && is_folded(&seam, *previous, &rows[index + 1..], index > last)
            {
                *line += &seam.rest_of_line();
            } else if let Some((number, _)) = number.filter(|(_, text)| !is_output || is_code(text, known)) {
                lines.push((number, row.into()));
            } else {
                is_output |= is_chatter(row) && row.to_ascii_uppercase().contains("RUN");
                skipped.push((lines.last().map(|(number, _)| *number), row.into()));
                continue;
            }
            end = index;
            is_output = false;
        }
        let mut with_text = skipped.iter().map(|(_, row)| row.trim()).filter(|row| !row.is_empty() && !is_comment(row));
        self.skipped = with_text.next().map(|row| {
            let start: String = row.chars().take(40).collect();
            let message =
                format!("skipped {} outside the listing, from `{start}`", counted(1 + with_text.count(), "line"));
            Diagnostic::warning(message).in_file(&self.name)
        });
        self.extras.below = rows.len() - end - 1;
        self.extras.skipped = skipped;
        Ok(lines)
    }
}

/// A computer ran a tokenised file from top to bottom, whatever the numbers were.
fn warn_of_disorder(lines: &[(u32, String)]) -> Option<Diagnostic> {
    let [(above, _), (below, _)] = lines.array_windows().find(|[above, below]| above.0 > below.0)?;
    Some(Diagnostic::warning(format!(
        "line {above} stands before line {below} in the file; the lines run here in the order of their numbers, so \
         one of the two may need another"
    )))
}

/// Whether the seam's row is the rest of the line numbered `previous`. `below` is the rest of the file.
fn is_folded(seam: &Seam<'_>, previous: u32, below: &[&str], is_after_listing: bool) -> bool {
    let next = || below.iter().find_map(|row| number_of_row(row)).map(|(number, _)| number);
    match number_of_row(seam.row) {
        _ if seam.row.is_empty() || seam.line.len() > 4 * limits::LINE_LENGTH => false,
        None => seam.joins_text(is_after_listing),
        Some((number, rest)) => seam
            .joins_digits(rest, || number <= previous || next().is_some_and(|next| next > previous && next <= number)),
    }
}
