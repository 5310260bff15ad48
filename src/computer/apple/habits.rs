//! What gives an Applesoft listing away, besides its keywords.

use crate::dialect::marks;

/// The keyboard, the speaker, the switches of the screen, the monitor's routines, and commands for DOS.
#[rustfmt::skip]
const MARKS: &[&str] = &[
    "PEEK(-16384)", "PEEK(-16368)", "POKE-16368,", "PEEK(-16336)", "POKE-16336,", "POKE-1630?,", "POKE-1629?,",
    "PEEK(-1628?)", "WAIT-16384,", "POKE49168,0", "POKE4923?,", "CALL-???", "CALL-????", "CALL6????",
    "CHR$(4)\"", "CHR$(4);\"OPEN", "CHR$(4);\"RUN", "CHR$(4);\"BLOAD", "CHR$(4);\"CATALOG", "CHR$(4);\"PR#",
    "D$;\"OPEN", "D$\"OPEN", "D$;\"RUN", "D$\"RUN",
];

/// LIST put a blank on each side of every keyword, so a function after a sign or a keyword has two before it.
const AS_LISTED: &[&str] =
    &["  INT (", "  RND (", "  CHR$ (", "  LEN (", "  MID$ (", "  LEFT$ (", "  PEEK (", "  TAB( "];

pub fn mark(code: &str) -> Option<&str> {
    let as_listed = || code.contains("  ").then(|| AS_LISTED.iter().find_map(|listed| code.find(listed)))?;
    marks::find(code, MARKS).or_else(|| Some(code[as_listed()?..].trim_start()))
}
