//! Each limit from both sides, with the process held to 2 GiB.

mod support;

use support::{BASIC, Folder, Run, finish};

fn run_capped(folder: &Folder, args: &[&str], typed: &str) -> Run {
    let capped = ["-c", "ulimit -v 2097152; exec \"$@\"", "sh", BASIC, "t.bas"];
    finish(folder.command("sh", &[&capped, args].concat()), typed)
}

/// `listing(limit)` runs to its end, and `listing(limit + 1)` fails with `message`.
fn both_sides(limit: usize, message: &str, args: &[&str], listing: impl Fn(usize) -> String) {
    let run = |size| run_capped(&Folder::new().with("t.bas", listing(size)), args, "");
    let (within, past) = (run(limit), run(limit + 1));
    assert_eq!((within.status, &*within.messages), (0, ""));
    assert!(matches!(past.status, 1 | 2) && past.messages.contains(message), "{}", past.messages);
}

fn numbered(lines: impl Iterator<Item = String>) -> String {
    lines.zip(1..).map(|(line, number)| format!("{number} {line}\n")).collect()
}

#[test]
fn size_of_a_listing() {
    let lines = numbered((0..8300).map(|_| format!("A=A+1:REM {}", "X".repeat(990))));
    both_sides(8 << 20, "8 MiB", &[], |size| format!("{lines}{}", "\n".repeat(size - lines.len())));
}

#[test]
fn sixty_thousand_lines_run() {
    let lines = numbered((0..60_000).map(|at| format!("A=A+1:IF A<0 THEN PRINT \"LINE {at}\":GOTO {}", at + 1)));
    let run = run_capped(&Folder::new().with("t.bas", lines + "60001 PRINT A"), &[], "");
    assert_eq!(run.screen, " 60000 \n");
}

#[test]
fn count_of_arrays() {
    let name = |at: usize| format!("A{at}X");
    let listing = |count: usize| numbered((0..count).map(|at| format!("DIM {}(0)", name(at))));
    both_sides(65_536, "65536", &["--dialect", "gw"], listing);
}

#[test]
fn values_that_open_calls_set_aside() {
    // Each call sets aside its 63 parameters and its result.
    let parameters = (0..63).map(|at| format!("{}{}", ["A", "B", "C", "D", "E", "F", "G"][at / 10], at % 10));
    let parameters = parameters.collect::<Vec<_>>().join(",");
    let listing = |depth: usize| {
        format!(
            "10 DEF FNA({parameters})\n20 N=N+1\n30 IF N<{depth} THEN Z=FNA({parameters})\n40 FNEND\n50 Z=FNA({parameters})"
        )
    };
    both_sides(512, "32768", &["--dialect", "dec"], listing);
}

#[test]
fn line_number() {
    both_sides(999_999, "limit of 999999", &[], |number| format!("{number} END"));
}

#[test]
fn length_of_a_line() {
    both_sides(4096, "limit is 4096", &[], |length| format!("10 A={}{}", "1+".repeat(2040), "1".repeat(length - 4085)));
}

#[test]
fn nesting_of_an_expression() {
    for (open, close) in [("(", ")"), ("ABS(", ")"), ("A(", ")"), ("-", ""), ("NOT ", "")] {
        both_sides(100, "limit is 100", &[], |depth| format!("10 A={}B{}", open.repeat(depth), close.repeat(depth)));
    }
}

#[test]
fn depth_of_gosub() {
    both_sides(100_000, "limit is 100000", &[], |depth| format!("10 IF D<{depth} THEN D=D+1:GOSUB 10"));
}

#[test]
fn depth_of_for() {
    let loops = |depth| numbered((0..depth).map(|at| format!("FOR V{at}=1 TO 1")));
    both_sides(1000, "limit is 1000", &["--dialect", "gw"], loops);
}

#[test]
fn depth_of_fn() {
    both_sides(1000, "limit is 1000", &["--dialect", "dec"], |depth| {
        format!("10 DEF FNA(N)\n20 FNA=1\n30 IF N>1 THEN FNA=FNA(N-1)\n40 FNEND\n50 A=FNA({depth})")
    });
}

#[test]
fn length_of_a_string() {
    let grow = |length| format!("10 FOR I=1 TO {length}:A$=A$+\"X\":NEXT I");
    both_sides(255, "limit is 255", &[], grow);
    both_sides(4095, "limit is 4095", &["--dialect", "dec"], grow);
}

#[test]
fn memory_for_numbers() {
    both_sides(64, "256 MiB", &[], |count| numbered((0..count).map(|at| format!("DIM V{at}(1023,1023)"))));
}

#[test]
fn memory_for_strings() {
    let fill = |count| format!("10 DIM A$({count}):FOR I=0 TO {count}:A$(I)=SPACE$(255):NEXT");
    let run = |count: usize| run_capped(&Folder::new().with("t.bas", fill(count)), &[], "");
    assert_eq!(run(250_000).status, 0);
    assert!(run(260_000).messages.contains("256 MiB"));
}

#[test]
fn a_huge_array_is_refused_before_it_is_made() {
    for bounds in ["1E30", "30000,30000,30000", &["32767"; 40].join(",")] {
        let run = run_capped(&Folder::new().with("t.bas", format!("10 DIM A({bounds})")), &[], "");
        assert!(run.status == 1 && run.messages.contains("256 MiB"), "{}", run.messages);
    }
}

#[test]
fn count_of_variables() {
    // The constant takes a register too.
    both_sides(65_535, "limit is 65536", &["--dialect", "gw"], |count| {
        numbered((0..count).map(|at| format!("V{at}=1")))
    });
}

#[test]
fn length_of_a_reply() {
    let folder = Folder::new().with("t.bas", "10 INPUT A");
    let reply = |length| run_capped(&folder, &[], &format!("{}\n", "0".repeat(length)));
    assert_eq!(reply(16_384).status, 0);
    assert!(reply(16_385).messages.contains("limit is 16384"));
}

#[test]
fn number_of_a_file_and_length_of_a_record() {
    both_sides(255, "1 to 255", &[], |number| format!("10 OPEN \"O\",{number},\"F\""));
    both_sides(32_767, "1 to 32767", &[], |length| format!("10 OPEN \"R\",1,\"F\",{length}"));
}

#[test]
fn size_of_a_data_file() {
    let open =
        |size| run_capped(&Folder::new().with("t.bas", "10 OPEN \"I\",1,\"F\"").with("F", "X".repeat(size)), &[], "");
    assert_eq!(open(32 << 20).status, 0);
    assert!(open((32 << 20) + 1).messages.contains("32 MiB"));
}
