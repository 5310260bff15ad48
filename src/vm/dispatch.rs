//! Gets from one op to the next, which is most of an interpreter's work.
//!
//! Each op is linked to those that may follow it, and to a function that does it and then calls the next one's
//! function. The compiler turns that call into a jump. Such jumps are slow even so, and so there is a function for each
//! pair of common ops: it does the first, and goes straight on to the second if that is what comes next.

use std::cell::Cell;
use std::hint::cold_path;

use bumpalo::Bump;
use self_cell::self_cell;

use super::Vm;
use super::ops::{self, Cpu, OpKind, Singles, Step};
use super::quick::Rounding;
use crate::bytecode::Program;
use crate::bytecode::op::Op;

/// How many functions may call one another before all return. It bounds the stack where the calls are not made into
/// jumps, as in a build for debugging or for WebAssembly.
const FUEL: u32 = if cfg!(any(debug_assertions, target_family = "wasm")) { 16 } else { 1000 };
/// How many times the fuel may run out before the session has its turn: after about a millisecond.
pub const REFILLS_IN_A_TURN: u32 = 300_000 / FUEL;
/// Added to the address that a function returns if it only ran out of fuel. Otherwise that address needs its action.
const OUT_OF_FUEL: usize = 1 << 31;

type Steps<'a> = &'a [Step<'a>];

self_cell!(
    /// The instructions of a program, with references in place of their addresses.
    pub struct Linked {
        owner: Bump,
        #[not_covariant]
        dependent: Steps,
    }
);

impl Linked {
    pub fn of(program: &Program) -> Self {
        let instructions = &program.instructions;
        let op_at = |address: u32| instructions.get(address as usize).map_or(Op::General, |instruction| instruction.op);
        Self::new(Bump::new(), |arena| {
            let steps = &*arena.alloc_slice_fill_with(instructions.len(), |address| {
                let instruction = instructions[address];
                let handler = handler(instruction.op, op_at(instruction.likely_next()));
                Step {
                    op: instruction.op,
                    address: address as u32,
                    handler,
                    next: Cell::new(None),
                    other: Cell::new(None),
                }
            });
            for (step, instruction) in steps.iter().zip(instructions) {
                step.next.set(steps.get(instruction.next as usize));
                step.other.set(steps.get(instruction.other as usize));
            }
            steps
        })
    }

    /// How many instructions the program had when it was linked.
    pub fn length(&self) -> usize {
        self.with_dependent(|_, steps| steps.len())
    }
}

impl Vm {
    /// Runs ops from `at`, until `refills` are used up. Says whether they stopped at an action that must be done.
    #[inline]
    pub fn run_ops(&mut self, linked: &Linked, program: &Program, next_datum: &mut usize, refills: &mut u32) -> bool {
        linked.with_dependent(|_, steps| match steps.get(self.at) {
            Some(step) if !matches!(step.op, Op::General) => self.run_steps(steps, program, next_datum, refills),
            _ => true,
        })
    }

    fn run_steps<'a>(
        &mut self,
        steps: Steps<'a>,
        program: &Program,
        next_datum: &mut usize,
        refills: &mut u32,
    ) -> bool {
        let memory = &mut self.memory;
        let mut cpu = Cpu {
            doubles: &mut memory.doubles,
            texts: &mut memory.texts,
            arrays: &mut memory.arrays,
            spare_text: &mut memory.spare_text,
            used: &mut memory.used,
            longest_string: memory.longest_string,
            rounding: Rounding::to(self.dialect.numbers.precision),
            frames: std::mem::take(&mut self.stacks.frames),
            belongs_to_next: self.dialect.loops.belongs_to_next,
            random: &mut self.random,
            has_fields: memory.has_fields,
            steps,
            jump_tables: &program.jump_tables,
            views: &program.views,
            data: &self.data,
            next_datum,
        };
        while *refills > 0 {
            let step = &steps[self.at];
            let stop = (step.handler)(&mut cpu, &mut memory.singles, step, FUEL);
            self.at = stop % OUT_OF_FUEL;
            if stop < OUT_OF_FUEL {
                break;
            }
            *refills -= 1;
        }
        self.stacks.frames = cpu.frames;
        *refills > 0
    }
}

fn run<'a, First: OpKind, Second: OpKind, Last: OpKind>(
    cpu: &mut Cpu<'a, '_>,
    singles: &mut Singles,
    mut step: &'a Step<'a>,
    fuel: u32,
) -> usize {
    macro_rules! advance {
        ($kind:ty) => {
            let Some(next) = <$kind>::execute(cpu, singles, step) else {
                cold_path();
                return step.address as usize;
            };
            step = next;
        };
    }
    advance!(First);
    if Second::is(&step.op) {
        advance!(Second);
    }
    // Ending a loop's body here keeps its pairs the same each time round.
    if Last::is(&step.op) {
        advance!(Last);
    }
    if fuel == 1 {
        cold_path();
        return step.address as usize + OUT_OF_FUEL;
    }
    (step.handler)(cpu, singles, step, fuel - 1)
}

/// Stands for the second op where there is no function for the pair.
struct Nothing;

impl OpKind for Nothing {
    fn is(_: &Op) -> bool {
        false
    }

    fn execute<'a>(_: &mut Cpu<'a, '_>, _: &mut Singles, _: &'a Step<'a>) -> Option<&'a Step<'a>> {
        None
    }
}

macro_rules! handlers {
    (
        paired: $($paired:ident)*;
        paired_in_doubles: $($paired_double:ident)*;
        in_doubles: $($double:ident)*;
        alone: $($alone:ident)*
    ) => {
        fn handler(op: Op, next: Op) -> ops::Handler {
            fn before<First: OpKind>(next: Op) -> ops::Handler {
                match next {
                    $(Op::$paired { .. } => run::<First, ops::$paired, ops::Next>,)*
                    _ => run::<First, Nothing, ops::Next>,
                }
            }
            fn in_doubles_before<First: OpKind>(next: Op) -> ops::Handler {
                match next {
                    $(Op::$paired_double { .. } => run::<First, ops::$paired_double, ops::NextDouble>,)*
                    _ => run::<First, Nothing, ops::NextDouble>,
                }
            }
            match op {
                $(Op::$paired_double { .. } => in_doubles_before::<ops::$paired_double>(next),)*
                $(Op::$paired { .. } => before::<ops::$paired>(next),)*
                $(Op::$double { .. } => run::<ops::$double, Nothing, ops::NextDouble>,)*
                $(Op::$alone { .. } => run::<ops::$alone, Nothing, ops::Next>,)*
            }
        }
    };
}

handlers! {
    paired: Move Add Subtract Multiply Divide Abs Load Load2 Store Store2 Less Equal Next
        MultiplyAdd MultiplySubtract DivideFloor AddInteger AddLoad AddStore LoadBranch AddGreater SubtractEqual;
    paired_in_doubles: AddDouble SubtractDouble MultiplyDouble DivideDouble FloorDouble LoadDouble BranchDouble;
    in_doubles: MoveDouble Widen Narrow NarrowInteger ApplyDouble StoreDouble ForDouble NextDouble PowerDouble;
    alone: General Pass Constant MoveInteger Floor Round Bits Not Compare Root Power Apply Draw Load3 Store3 On Gosub Return For
        MoveText Join Mid Left Right Chr Asc Len Find Overwrite LoadText StoreText BranchText BranchViews SwapTexts
        CompareAny Logic Read ReadElement
}
