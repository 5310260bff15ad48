//! The TRS-80's tokenised files and cassettes, to text.

use std::borrow::Cow;

use crate::diagnostic::{Code, Fault};
use crate::listing::Detokenised;
use crate::syntax::{self, Reading};
use crate::value::charset::{CODE_PAGE_437, Charset};

/// The keywords, from 0x80 up.
const KEYWORDS: &str = "END FOR RESET SET CLS CMD RANDOM NEXT DATA INPUT DIM READ LET GOTO RUN IF RESTORE GOSUB RETURN \
    REM STOP ELSE TRON TROFF DEFSTR DEFINT DEFSNG DEFDBL LINE EDIT ERROR RESUME OUT ON OPEN FIELD GET PUT CLOSE LOAD \
    MERGE NAME KILL LSET RSET SAVE SYSTEM LPRINT DEF POKE PRINT CONT LIST LLIST DELETE AUTO CLEAR CLOAD CSAVE NEW TAB( \
    TO FN USING VARPTR USR ERL ERR STRING$ INSTR POINT TIME$ MEM INKEY$ THEN NOT STEP + - * / [ AND OR > = < SGN INT \
    ABS FRE INP POS SQR RND LOG EXP COS SIN TAN ATN PEEK CVI CVS CVD EOF LOC LOF MKI$ MKS$ MKD$ CINT CSNG CDBL FIX LEN \
    STR$ VAL ASC CHR$ LEFT$ RIGHT$ MID$ '";
const APOSTROPHE: u8 = 0xFB;

/// Unicode's pictures of the control codes start here.
const CONTROL_PICTURES: u32 = 0x2400;

/// Strings were often packed with line feeds and cursor moves, which a line of text cannot hold. It has their
/// pictures instead, such as `␊`.
pub const CHARSET: Charset = Charset { expand: pictures_to_codes, ..CODE_PAGE_437 };

fn pictures_to_codes(written: &str) -> Cow<'_, str> {
    let code_of = |c: char| u32::from(c).checked_sub(CONTROL_PICTURES).filter(|&code| code < 32);
    written.chars().map(|c| code_of(c).and_then(char::from_u32).unwrap_or(c)).collect()
}

fn character(byte: u8) -> char {
    let picture = char::from_u32(CONTROL_PICTURES + u32::from(byte)).filter(|_| byte < 32);
    picture.unwrap_or_else(|| CHARSET.character(byte.into()))
}

pub fn read_disk_file(file: &[u8]) -> Option<Result<Detokenised, Fault>> {
    let program = Program::of(file.strip_prefix(&[0xFF])?);
    // The links tell a listing from text that begins with the mark of UTF-16.
    let may_be_text = file.get(1) == Some(&0xFE) && (program.wrong_links() > 0 || program.lines.len() < 2);
    (!may_be_text).then(|| program.listed())
}

/// A tape has a leader and a byte to fall in step with, which differ at the Model III's higher speed. Three bytes
/// then mark a listing, and one is its name.
pub fn read_cassette(file: &[u8]) -> Option<Result<Detokenised, Fault>> {
    let (filler, sync) = if file.first() == Some(&0x55) { (0x55, 0x7F) } else { (0, 0xA5) };
    let leader = file.iter().take_while(|&&byte| byte == filler).count();
    Some(match file[leader..].strip_prefix(&[sync])? {
        [0xD3, 0xD3, 0xD3, _name, bytes @ ..] => match Program::of(bytes) {
            program if program.has_end || program.cut_line.is_some() => program.listed(),
            _ => Code::BAD_FILE_MODE.err("this cassette is cut short: its listing has no end"),
        },
        _ if leader < 8 => return None,
        [0x55, ..] => Code::BAD_FILE_MODE.err("this cassette holds machine code for SYSTEM, not a listing"),
        _ => Code::BAD_FILE_MODE.err("this cassette does not begin with a listing"),
    })
}

struct Line<'a> {
    /// The address that the next line had.
    link: u16,
    number: u16,
    tokens: &'a [u8],
}

#[derive(Default)]
struct Program<'a> {
    lines: Vec<Line<'a>>,
    cut_line: Option<u16>,
    has_end: bool,
}

impl<'a> Program<'a> {
    /// Each line is its link, its number, its tokens and a zero. A link of zero ends the listing.
    fn of(mut rest: &'a [u8]) -> Self {
        let mut program = Self::default();
        while let [link_low, link_high, low, high, after @ ..] = rest
            && !rest.starts_with(&[0, 0])
        {
            let (link, number) = (u16::from_le_bytes([*link_low, *link_high]), u16::from_le_bytes([*low, *high]));
            let Some(length) = after.iter().position(|&byte| byte == 0) else {
                program.cut_line = Some(number);
                break;
            };
            program.lines.push(Line { link, number, tokens: &after[..length] });
            rest = &after[length + 1..];
        }
        program.has_end = rest.starts_with(&[0, 0]);
        program
    }

    /// The computer worked the links out again as it loaded, so a file may have wrong ones and still be good.
    fn wrong_links(&self) -> usize {
        let is_wrong =
            |pair: &&[Line]| usize::from(pair[1].link.wrapping_sub(pair[0].link)) != pair[1].tokens.len() + 5;
        self.lines.windows(2).filter(is_wrong).count()
    }

    fn listed(&self) -> Result<Detokenised, Fault> {
        let keywords: Vec<&str> = KEYWORDS.split(' ').collect();
        let mut strays = 0;
        let listed = |line: &Line| (line.number.into(), line.text(&keywords, &mut strays));
        let lines: Vec<(u32, String)> = self.lines.iter().map(listed).collect();
        let out_of_order = self.lines.windows(2).filter(|pair| pair[0].number >= pair[1].number).count();
        if lines.is_empty() || out_of_order > lines.len() / 4 || strays > lines.len() / 4 {
            return Code::BAD_FILE_MODE.err("this file is damaged, or is not a listing that a TRS-80 saved");
        }
        if let Some(number) = self.cut_line {
            return Code::BAD_FILE_MODE.err(format!("this tokenised file is cut short in line {number}"));
        }
        let doubts = strays + syntax::count_bad_statements(&lines, &Reading::new(super::DIALECT, false));
        Ok(Detokenised { lines, doubts })
    }
}

impl Line<'_> {
    /// Adds to `strays` the bytes that mean nothing where they stand.
    fn text(&self, keywords: &[&str], strays: &mut usize) -> String {
        let mut text = format!("{} ", self.number);
        let (mut is_quoted, mut is_remark, mut is_data) = (false, false, false);
        let mut rest = self.tokens;
        while let Some(&byte) = rest.split_off_first() {
            is_quoted ^= byte == b'"' && !is_remark;
            is_data &= is_quoted || byte != b':';
            match byte {
                // A long line could be broken over several rows.
                b'\t' | b'\n' | b'\r' if !is_quoted => text.push(' '),
                _ if is_quoted || is_remark || is_data || (0x20..0x80).contains(&byte) => text.push(character(byte)),
                0x80.. if let Some(&keyword) = keywords.get(usize::from(byte - 0x80)) => {
                    let is_apostrophe = keyword == "REM" && rest.first() == Some(&APOSTROPHE);
                    let keyword = if is_apostrophe { "'" } else { keyword };
                    rest = &rest[usize::from(is_apostrophe)..];
                    // These two are stored after a colon that LIST hides.
                    if matches!(keyword, "'" | "ELSE") && text.ends_with(':') {
                        text.pop();
                    }
                    text += keyword;
                    is_remark = matches!(keyword, "REM" | "'");
                    is_data = keyword == "DATA";
                }
                _ => {
                    *strays += 1;
                    text += &format!("{{{byte:02X}}}");
                }
            }
        }
        text
    }
}
