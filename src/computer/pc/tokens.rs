//! GW-BASIC's and CP/M MBASIC's tokenised and protected files, to text.

use crate::diagnostic::{Code, Fault};
use crate::listing::Detokenised;
use crate::syntax::{self, Reading};
use crate::value::charset::CODE_PAGE_437;
use crate::value::number::{self, Notation};
use crate::value::text;
use crate::value::{Type, mbf};

/// CP/M and DOS end a file with this.
const END_MARK: u8 = 0x1A;

/// The keywords of each page of tokens, from 0x81 up. A dot is an unused code.
const PLAIN: &str = "END FOR NEXT DATA INPUT DIM READ LET GOTO RUN IF RESTORE GOSUB RETURN REM STOP PRINT CLEAR LIST \
    NEW ON WAIT DEF POKE CONT . . OUT LPRINT LLIST . WIDTH ELSE TRON TROFF SWAP ERASE EDIT ERROR RESUME DELETE AUTO \
    RENUM DEFSTR DEFINT DEFSNG DEFDBL LINE WHILE WEND CALL . . . WRITE OPTION RANDOMIZE OPEN CLOSE LOAD MERGE SAVE \
    COLOR CLS MOTOR BSAVE BLOAD SOUND BEEP PSET PRESET SCREEN KEY LOCATE . TO THEN TAB( STEP USR FN SPC( NOT ERL ERR \
    STRING$ USING INSTR ' VARPTR CSRLIN POINT OFF INKEY$ . . . . . . . > = < + - * / ^ AND OR XOR EQV IMP MOD \\";
const AFTER_FD: &str = "CVI CVS CVD MKI$ MKS$ MKD$ . . . . EXTERR";
const AFTER_FE: &str = "FILES FIELD SYSTEM NAME LSET RSET KILL PUT GET RESET COMMON CHAIN DATE$ TIME$ PAINT COM CIRCLE \
    DRAW PLAY TIMER ERDEV IOCTL CHDIR MKDIR RMDIR SHELL ENVIRON VIEW WINDOW PMAP PALETTE LCOPY CALLS . . NOISE PCOPY \
    TERM LOCK UNLOCK";
const AFTER_FF: &str = "LEFT$ RIGHT$ MID$ SGN INT ABS SQR RND SIN LOG EXP COS TAN ATN FRE INP POS LEN STR$ VAL ASC \
    CHR$ PEEK SPACE$ OCT$ HEX$ LPOS CINT CSNG CDBL FIX PEN STICK STRIG EOF LOC LOF";

/// MBASIC has the same layout, with fewer keywords and other codes for most of them.
const MBASIC_PLAIN: &str = "END FOR NEXT DATA INPUT DIM READ LET GOTO RUN IF RESTORE GOSUB RETURN REM STOP PRINT CLEAR \
    LIST NEW ON NULL WAIT DEF POKE CONT . . OUT LPRINT LLIST . WIDTH ELSE TRON TROFF SWAP ERASE EDIT ERROR RESUME \
    DELETE AUTO RENUM DEFSTR DEFINT DEFSNG DEFDBL LINE . . WHILE WEND CALL WRITE COMMON CHAIN OPTION RANDOMIZE . \
    SYSTEM . OPEN FIELD GET PUT CLOSE LOAD MERGE FILES NAME KILL LSET RSET SAVE RESET . TO THEN TAB( STEP USR FN SPC( \
    NOT ERL ERR STRING$ USING INSTR ' VARPTR INKEY$ . . . . . . . . . . . . . . . . . > = < + - * / ^ AND OR XOR EQV \
    IMP MOD \\";
const MBASIC_AFTER_FF: &str = "LEFT$ RIGHT$ MID$ SGN INT ABS SQR RND SIN LOG EXP COS TAN ATN FRE INP POS LEN STR$ VAL \
    ASC CHR$ PEEK SPACE$ OCT$ HEX$ LPOS CINT CSNG CDBL FIX . . . . . . . . . . . CVI CVS CVD . EOF LOC LOF MKI$ MKS$ \
    MKD$";

/// How one BASIC saved its listings.
struct Form {
    /// The keywords of the plain page, and of those after FD, FE and FF. An empty one is not there.
    pages: [&'static str; 4],
    /// For the cipher of `SAVE "F",P`, which Paul Kocher published in 1994.
    keys: ([u8; 13], [u8; 11]),
}

const GW_BASIC: Form = Form {
    pages: [PLAIN, AFTER_FD, AFTER_FE, AFTER_FF],
    keys: (
        [0xA9, 0x84, 0x8D, 0xCD, 0x75, 0x83, 0x43, 0x63, 0x24, 0x83, 0x19, 0xF7, 0x9A],
        [0x1E, 0x1D, 0xC4, 0x77, 0x26, 0x97, 0xE0, 0x74, 0x59, 0x88, 0x7C],
    ),
};

const MBASIC: Form = Form {
    pages: [MBASIC_PLAIN, "", "", MBASIC_AFTER_FF],
    keys: (
        [0xCE, 0xA8, 0x0C, 0x1B, 0x77, 0xA8, 0xB6, 0x09, 0x4A, 0xA9, 0x31, 0xF8, 0xD4],
        [0x00, 0xEE, 0xD1, 0x54, 0xAB, 0x41, 0x2D, 0x57, 0x14, 0xF8, 0x65],
    ),
};

pub fn read_gw_basic(file: &[u8]) -> Option<Result<Detokenised, Fault>> {
    match file {
        [0xFC | 0xFD, 0 | 1, ..] => {
            Some(Code::BAD_FILE_MODE.err("this is a binary QuickBASIC or BSAVE file, not a listing"))
        }
        _ => GW_BASIC.read(file),
    }
}

pub fn read_mbasic(file: &[u8]) -> Option<Result<Detokenised, Fault>> {
    MBASIC.read(file)
}

impl Form {
    fn read(&self, file: &[u8]) -> Option<Result<Detokenised, Fault>> {
        let bytes = match file {
            // These are the marks of UTF-16 too, but the first line of a tokenised file soon stops looking like text.
            [0xFF, 0xFE, ..] if !has_early_tokens(file) => return None,
            [0xFE, 0xFF, ..] => return None,
            [0xFF, plain @ ..] => plain.to_vec(),
            [0xFE, protected @ ..] => {
                protected.iter().enumerate().map(|(at, &byte)| self.unprotect(at, byte)).collect()
            }
            _ => return None,
        };
        Some(self.lines(&bytes).map(|lines| {
            let doubts = syntax::count_bad_statements(&lines, &Reading::new(super::DIALECT, true));
            Detokenised { lines, doubts }
        }))
    }

    fn unprotect(&self, index: usize, byte: u8) -> u8 {
        let (long, short) = (index % 13, index % 11);
        (byte.wrapping_sub(11 - short as u8) ^ self.keys.0[long] ^ self.keys.1[short]).wrapping_add(13 - long as u8)
    }

    /// Each line is the address of the next, its number, its tokens and a zero. An address of zero ends the file.
    fn lines(&self, mut rest: &[u8]) -> Result<Vec<(u32, String)>, Fault> {
        let pages = self.pages.map(|page| page.split_whitespace().collect::<Vec<_>>());
        let mut lines = Vec::new();
        let mut cut_line = None;
        while let [link_low, link_high, low, high, tokens @ ..] = rest
            && [*link_low, *link_high] != [0, 0]
        {
            let number = u16::from_le_bytes([*low, *high]);
            rest = tokens;
            let Some(code) = line(&mut rest, &pages) else {
                cut_line = (*link_low != END_MARK).then_some(number);
                break;
            };
            lines.push((number.into(), format!("{number} {}", CODE_PAGE_437.string(&text::from_bytes(&code)))));
        }
        if lines.is_empty() || lines.windows(2).filter(|pair| pair[0].0 >= pair[1].0).count() > lines.len() / 4 {
            return Code::BAD_FILE_MODE.err("this is a binary file, not a listing that BASIC saved");
        }
        match cut_line {
            Some(number) => Code::BAD_FILE_MODE.err(format!("this tokenised file is cut short in line {number}")),
            None => Ok(lines),
        }
    }
}

fn has_early_tokens(file: &[u8]) -> bool {
    let has_tokens = file.iter().skip(5).take(32).any(|&byte| byte > 0x80);
    has_tokens && file.iter().skip(3).step_by(2).take(16).filter(|&&byte| byte == 0).count() < 8
}

fn line(rest: &mut &[u8], pages: &[Vec<&str>; 4]) -> Option<Vec<u8>> {
    let mut out: Vec<u8> = Vec::new();
    let (mut is_quoted, mut is_remark, mut is_data, mut needs_gap) = (false, false, false, false);
    loop {
        let byte = *rest.split_off_first()?;
        is_quoted ^= byte == b'"';
        is_data &= is_quoted || byte != b':';
        let mut take = |count: usize| rest.split_off(..count);
        let mut word = || take(2).map(|bytes| u16::from_le_bytes([bytes[0], bytes[1]]));
        let token = match byte {
            0 => return Some(out),
            b'\n' | b'\r' | 0x1A if is_quoted || is_remark || is_data || byte != 0x1A => " ".into(),
            _ if is_quoted || is_remark || is_data || byte == b'\t' || (0x20..0x80).contains(&byte) => {
                if std::mem::take(&mut needs_gap) && byte.is_ascii_alphanumeric() && !is_remark {
                    out.push(b' ');
                }
                out.push(byte);
                continue;
            }
            0x0B => format!("&O{:o}", word()?),
            0x0C => format!("&H{:X}", word()?),
            0x0D | 0x0E => word()?.to_string(),
            0x0F => take(1)?[0].to_string(),
            0x11..=0x1B => (byte - 0x11).to_string(),
            0x1C => (word()? as i16).to_string(),
            0x1D => real(take(4)?, Type::Single),
            0x1F => real(take(8)?, Type::Double),
            _ => {
                let page = Some(usize::from(byte.saturating_sub(0xFC))).filter(|&page| !pages[page].is_empty());
                let (page, code) = match page {
                    Some(page @ 1..) => (page, take(1)?[0]),
                    _ => (0, byte),
                };
                let keyword = pages[page].get(usize::from(code.wrapping_sub(0x81))).filter(|&&word| word != ".");
                keyword.map_or_else(|| format!("{{{code:02X}}}"), |&word| word.into())
            }
        };
        // Three keywords are stored with a companion that LIST hides.
        let next = rest.first().and_then(|code| pages[0].get(usize::from(code.wrapping_sub(0x81))));
        let token = match token.as_str() {
            "REM" if next == Some(&"'") => rest.split_off_first().map(|_| "'")?,
            "WHILE" if next == Some(&"+") => rest.split_off_first().map(|_| "WHILE")?,
            token => token,
        };
        if matches!(token, "'" | "ELSE") {
            out.pop_if(|last| *last == b':');
        }
        let is_word = token.starts_with(char::is_alphabetic);
        let follows_word = needs_gap || is_word && out.last().is_some_and(u8::is_ascii_alphanumeric);
        if follows_word
            && token.starts_with(|c: char| c.is_alphanumeric() || c == '.' || c == '&')
            && !out.ends_with(b"FN")
        {
            out.push(b' ');
        }
        out.extend(token.bytes());
        needs_gap = is_word && token.ends_with(char::is_alphabetic) && !matches!(token, "FN" | "USR");
        is_remark |= matches!(token, "REM" | "'");
        is_data |= token == "DATA";
    }
}

/// A constant, with the suffix that it needs to keep its type when it is read again.
fn real(bytes: &[u8], ty: Type) -> String {
    let shown = number::show(mbf::decode(bytes), ty, Notation::Gw);
    let suffix = match ty {
        Type::Double if !shown.contains('D') => "#",
        Type::Single if !shown.contains(['.', 'E']) => "!",
        _ => "",
    };
    format!("{}{suffix}", shown.trim_start())
}
