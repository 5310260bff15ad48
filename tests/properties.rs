//! What holds for any listing. The cases are random, from a fixed seed; `PROPTEST_CASES=100000` tries more.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io;
use std::rc::Rc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use basic::{Console, Diagnostic, Ending, Input, InputMode, Key, Listing, Options, Session};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

#[derive(Default)]
struct Recorder {
    screen: RefCell<String>,
    typed: RefCell<VecDeque<u8>>,
    messages: RefCell<Vec<String>>,
    interrupt: AtomicBool,
}

impl Console for Recorder {
    fn write(&self, text: &str) -> io::Result<()> {
        self.screen.borrow_mut().push_str(text);
        Ok(())
    }

    fn read(&self, _: InputMode, _: Option<Duration>) -> Input {
        self.typed.borrow_mut().pop_front().map_or(Input::Ended, Input::Byte)
    }

    fn report(&self, diagnostic: &Diagnostic) {
        self.messages.borrow_mut().push(diagnostic.to_string());
    }

    fn interrupt(&self) -> &AtomicBool {
        &self.interrupt
    }
}

struct Bench {
    session: Session,
    console: Rc<Recorder>,
    _folder: TempDir,
}

impl Bench {
    fn new(listing: Listing, dialect: Option<&str>, statement_limit: Option<u64>) -> Self {
        let typed = RefCell::new(b"1\nYES\n2,\"A\"\n\n-1E99\n\x1b[A\xC3\n".repeat(3).into());
        let (console, folder) = (Rc::new(Recorder { typed, ..Recorder::default() }), TempDir::new().unwrap());
        let mut options = Options::default();
        (options.dialect, options.seed, options.statement_limit) = (dialect.map(Into::into), Some(1), statement_limit);
        let mut session = Session::new(console.clone(), options).unwrap();
        session.load(listing, folder.path());
        Self { session, console, _folder: folder }
    }

    fn run(&mut self) -> (Ending, String) {
        (self.session.run(None), self.console.screen.take())
    }
}

/// Does everything that can be done with a file. Any ending will do but a panic.
fn survives(bytes: &[u8], dialect: Option<&str>) {
    let Ok(listing) = Listing::from_bytes("t.bas", bytes) else { return };
    let first =
        listing.lines(0..=u32::MAX).next().map(|(_, line)| line.trim_start_matches(char::is_numeric).to_owned());
    let mut bench = Bench::new(listing, dialect, Some(500));
    bench.session.check().iter().for_each(|finding| bench.console.report(finding));
    bench.run();
    bench.session.execute(&first.unwrap_or_default());
    bench.session.resume();
    drop(bench.session.mends());
    drop(bench.session.variables());
    drop(bench.session.renumber(100, 0, 5));
}

/// With no statement limit the fast ops run, so the run is cut short by counting its steps.
fn survives_at_full_speed(bytes: &[u8], dialect: Option<&str>) {
    let Ok(listing) = Listing::from_bytes("t.bas", bytes) else { return };
    let Bench { mut session, _folder, .. } = Bench::new(listing, dialect, None);
    session.start(None);
    for _ in 0..3 {
        [Key::Char('1'), Key::Return].into_iter().for_each(|key| session.press(key));
        session.step();
    }
    session.interrupt();
}

fn dialect() -> impl Strategy<Value = Option<&'static str>> {
    proptest::option::of(select(basic::dialects()))
}

fn words(text: &'static str) -> impl Strategy<Value = String> + Clone {
    select(text.split_whitespace().collect::<Vec<_>>()).prop_map(String::from)
}

/// The forms in the language reference, such as `MID$(s$,x[,length])`, with awkward values for their letters.
fn documented_form() -> impl Strategy<Value = String> + Clone {
    let rows =
        include_str!("../docs/language.md").lines().filter(|row| row.starts_with("| `") && !row.contains("SLEEP"));
    let forms: Vec<&str> =
        rows.flat_map(|row| row.split(" | ").next().unwrap().split('`').skip(1).step_by(2)).collect();
    let numbers = words("0 1 1 2 3 -1 .5 255 256 32767 -32768 65535 1E38 1D300 A A% A# A(1) A(1,1) FNA(1)");
    let strings = words(r###""" "A" "R" "O" "I" "##.#" "é€" "\\" "3D.D" A$ A$(1) CHR$(27) STRING$(255,0)"###);
    (select(forms), vec((numbers, strings, words("A B A$ A% A# A(2) A$(1)"), any::<bool>()), 12)).prop_map(
        |(form, values)| {
            let (mut text, mut values, mut is_left_out) = (String::new(), values.into_iter().cycle(), false);
            let is_in_word = |c: char| c.is_lowercase() || c == '$';
            for piece in form.chars().collect::<Vec<_>>().chunk_by(|&a, &b| is_in_word(a) && is_in_word(b)) {
                let (piece, (number, string, variable, coin)) = (String::from_iter(piece), values.next().unwrap());
                match &*piece {
                    "[" | "]" => is_left_out = piece == "[" && coin,
                    _ if is_left_out => {}
                    "n" => text += if coin { "1" } else { "3" },
                    "f" => text += "1",
                    "v" | "…" => text += &variable,
                    "v$" => text += "A$",
                    "a" | "b" | "c" | "z" | "$" => text += &piece,
                    _ if piece.ends_with('$') => text += &string,
                    _ if piece.starts_with(char::is_lowercase) => text += &number,
                    _ => text += &piece,
                }
            }
            text
        },
    )
}

fn rough_listing() -> impl Strategy<Value = String> {
    let scrap = words(": : \\ ( ) , ; = \" ' # [ ] - ↑ “ é 1 3 THEN ELSE");
    let form =
        (words("_ _ _ PRINT_ PRINT_ A=_"), documented_form()).prop_map(|(head, form)| head.replace('_', " ") + &form);
    let line =
        prop_oneof![4 => form.clone(), 1 => vec(prop_oneof![form, scrap], 1..5).prop_map(|parts| parts.join(" "))];
    (vec(line, 1..12), any::<bool>()).prop_map(|(lines, goes_on)| {
        let handler = if goes_on { "0 ON ERROR GOTO 99:OPEN \"R\",1,\"F\"\n99 RESUME NEXT\n" } else { "" };
        lines.iter().zip(1..).map(|(line, number)| format!("{number} {line}\n")).collect::<String>() + handler
    })
}

fn expression() -> impl Strategy<Value = String> {
    let leaf = words("A B C% D# I J 0 1 2 3 7 -1 .5 2.5 300 32767 1E30 1E-30 1# LEN(A$) ASC(A$+\"A\")");
    leaf.prop_recursive(3, 10, 2, |inner| {
        let operator = words("+ + + - - * * / ^ \\ MOD AND OR XOR = < > <= <>");
        let function = words("INT ABS SGN SQR SIN EXP FIX CINT RND - NOT NOT V V W% X# FNF");
        prop_oneof![
            4 => (inner.clone(), operator, inner.clone()).prop_map(|(a, operator, b)| format!("({a} {operator} {b})")),
            3 => (function, inner.clone()).prop_map(|(function, a)| format!("{function}({a})")),
            1 => (inner.clone(), inner).prop_map(|(a, b)| format!("M({a},{b})")),
        ]
    })
}

/// A listing for gw that jumps only forwards, so that it ends. Every error is printed, and passed over.
fn sound_listing() -> impl Strategy<Value = String> {
    let templates = select(vec![
        "A=@",
        "B=@",
        "C%=@",
        "D#=@",
        "V(@)=@",
        "W%(@)=@",
        "X#(@)=@",
        "M(@,@)=@",
        "PRINT @;@",
        "IF @ THEN ~",
        "IF @<@ GOTO ~",
        "IF V(@)=@ THEN ~ ELSE ~",
        "IF A$<B$ THEN B=@ ELSE GOSUB 900",
        "GOTO ~",
        "ON @ GOTO ~,~,~",
        "ON @ GOSUB 900,910",
        "GOSUB 910",
        "RESTORE 920:READ A",
        "FOR I=1 TO 3:A=A+@:NEXT",
        "FOR J=3 TO 0 STEP -1.5:V(J)=@:NEXT J",
        "FOR K%=2 TO 1:PRINT K%:NEXT K%",
        "FOR I=0 TO 2:FOR J=0 TO I:M(I,J)=@:IF @ THEN ~ ELSE NEXT J,I",
        "A$=MID$(A$+\"BASIC\",@,@)",
        "B$=LEFT$(A$,@)+CHR$(65+I)+B$",
        "A$=RIGHT$(B$,@)+A$",
        "S$(@)=A$:B$=S$(@)",
        "MID$(A$,@,@)=B$",
        "MID$(B$,@)=A$",
        "A=INSTR(@,A$,LEFT$(B$,1))",
        "B=INSTR(B$,A$)",
        "T(@,@,@)=@:A=T(1,@,1)",
        "SWAP A,V(@)",
        "S$(1)=A$:SWAP S$(I),S$(J):B$=S$(2)",
        "S$(J)=\"X\":B$=S$(I):S$(I)=S$(J):S$(J)=B$:A$=S$(I)",
        "A$=S$(I):B$=S$(J):S$(I)=B$:S$(J)=A$",
        "A=@:IF LEFT$(S$(I),A)>=RIGHT$(A$,J) THEN ~",
        "A=@:IF MID$(B$,A,1)=S$(J) THEN ~",
        "A=(A$<B$)+(D#>@)",
        "RESTORE 920:READ V(I):RESTORE 920:READ V(J):RESTORE 920:READ C%",
        "RESTORE 920:READ A$:RESTORE 920:READ S$(I):RESTORE 920:READ B$",
        "C%=@/@",
    ]);
    vec((templates, vec((expression(), 1..4_usize), 4)), 1..25).prop_map(|lines| {
        let mut text = String::from("1 ON ERROR GOTO 950:DEF FNF(A)=A*2+B\n");
        for (index, (template, parts)) in lines.iter().enumerate() {
            let line = parts.iter().fold(template.to_string(), |line, (value, hop)| {
                line.replacen('@', value, 1).replacen('~', &(10 + 7 * (index + hop).min(lines.len())).to_string(), 1)
            });
            text += &format!("{} {line}\n", 10 + 7 * index);
        }
        text + &format!("{} PRINT A;B;C%;D#;I;J;A$;B$;V(1);W%(1);X#(1);M(1,1):END\n", 10 + 7 * lines.len())
            + "900 PRINT \"SUB\";\n910 B=B+1:RETURN\n920 DATA 4\n950 PRINT \"E\";ERR;ERL=950:RESUME NEXT\n"
    })
}

/// A listing that every dialect can read: one statement to a line, and little that Minimal BASIC lacks.
fn plain_listing() -> impl Strategy<Value = String> {
    let leaf = words("A B I V(1) V(I) M(1,I) 0 1 2 3 .1 .5 7 300 32767 1E9 1E30 1E-30");
    let value = leaf.prop_recursive(2, 6, 2, |inner| {
        prop_oneof![
            4 => (inner.clone(), words("+ + - - * * / ^"), inner.clone()).prop_map(|(a, sign, b)| format!("({a}{sign}{b})")),
            1 => (words("INT ABS SGN SQR SIN"), inner).prop_map(|(function, a)| format!("{function}({a})")),
        ]
    });
    let templates = select(vec![
        "LET A=@",
        "LET B=@",
        "LET V(2)=@",
        "LET V(ABS(SGN(@))+1)=@",
        "PRINT @;@",
        "IF @<@ THEN ~",
        "IF @=@ THEN ~",
        "GOSUB 9000",
        "READ A",
        "RESTORE|READ V(1)|RESTORE|READ B",
        "LET B=(A>@ AND B<@)",
        "FOR I=1 TO 3|LET M(1,I)=@|LET A=A+@|NEXT I",
        "FOR J=1 TO 2 STEP .1|LET B=B+J|NEXT J|PRINT J",
        "FOR I=3 TO 1 STEP -1|FOR J=1 TO I|IF J>@ THEN ~|LET A=A-J+B|NEXT J|NEXT I",
        "LET V(@)=@",
        "LET A=V(@)+M(@,1)",
        "LET W%(I)=@|LET A=W%(I)+N%(I,1)",
        "LET A=@*B+@|LET B=A-INT(A/7)*7",
        "LET A=RND(@)",
        "LET B=NOT @",
        "GOSUB 9020|LET A=FNA(@)",
        "LET B=FNA(@)",
    ]);
    vec((templates, vec(value, 2)), 1..15).prop_map(|blocks| {
        let mut text = String::from("1 LET I=1\n2 DATA 1,2.5,-3,1E9,.1\n");
        for (index, (template, values)) in blocks.iter().enumerate() {
            let block = values.iter().fold(template.to_string(), |block, value| block.replacen('@', value, 1));
            let block = block.replace('~', &(10 * (index + 3).min(blocks.len() + 1)).to_string());
            text.extend(block.split('|').zip(10 * (index + 1)..).map(|(line, number)| format!("{number} {line}\n")));
        }
        text + &format!("{} PRINT A;B;V(1);V(2);M(1,2)\n", 10 * (blocks.len() + 1))
            + "8999 STOP\n9000 LET B=B+1\n9010 RETURN\n9020 DEF FNA(X)=X+B\n9030 RETURN\n9999 END\n"
    })
}

fn listing(text: &str) -> Listing {
    Listing::from_bytes("t.bas", text.as_bytes()).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1981), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_bytes_cause_a_panic(
        start in select(vec![&b""[..], b"10 ", b"10 PRINT ", b"\xFF\x01\x02\x0A\x00", b"\xFE", b"\xFF\xFE1\x00"]),
        rest in vec(any::<u8>(), 0..200),
        dialect in dialect(),
    ) {
        let bytes = [start, &rest, b"\0\0\0"].concat();
        survives(&bytes, dialect);
        survives_at_full_speed(&bytes, dialect);
    }

    #[test]
    fn no_statements_cause_a_panic(text in rough_listing()) {
        for dialect in basic::dialects().into_iter().map(Some).chain([None]) {
            survives(text.as_bytes(), dialect);
            survives_at_full_speed(text.as_bytes(), dialect);
        }
    }

    #[test]
    fn save_then_load_changes_nothing(lines in vec((0..200_u32, prop_oneof![documented_form(), "\\PC{1,80}", "[ -~\t]{1,80}"]), 1..12)) {
        let (mut typed, folder) = (Listing::default(), TempDir::new().unwrap());
        let is_stored = lines.iter().filter(|(number, text)| typed.enter(&format!("{number} {text}")).is_ok()).count() > 0;
        prop_assume!(is_stored && !typed.to_text().is_empty());
        let path = folder.path().join("t.bas");
        typed.save(&path).unwrap();
        let loaded = Listing::open(&path).map_err(|error| TestCaseError::fail(error.to_string()))?;
        prop_assert_eq!(loaded.to_text(), typed.to_text());
        prop_assert!(loaded.skipped().is_none());
    }

    #[test]
    fn renum_changes_no_output(text in sound_listing(), first in 2..5000_u32, step in 1..100_u32) {
        let mut bench = Bench::new(listing(&text), None, None);
        let before = bench.run();
        prop_assert!(bench.session.renumber(first, 0, step).unwrap().is_empty());
        prop_assert_eq!(bench.session.listing().lines(0..=u32::MAX).next().unwrap().0, first);
        prop_assert_eq!(bench.run(), before);
    }

    /// Counting statements makes the machine do every action in full, with none of the fast ops.
    #[test]
    fn the_fast_ops_change_no_result(text in prop_oneof![sound_listing(), plain_listing()]) {
        for dialect in basic::dialects().into_iter().map(Some).chain([None]) {
            let run = |statement_limit| {
                let mut bench = Bench::new(listing(&text), dialect, statement_limit);
                (bench.run(), bench.console.messages.take())
            };
            prop_assert_eq!(run(None), run(Some(u64::MAX)), "in {:?}", dialect);
        }
    }
}
