//! Finds runs of actions on strings that one op can do in place, where the actions would copy each string.

use super::lower::single;
use super::op::{Cut, Op, R, View};
use super::{Action, Element, Program, Register, Starts};
use crate::dialect::keywords::Function;
use crate::value::Type;

/// Two elements, two cuts and a test.
const LONGEST_RUN: usize = 5;

/// The array and the subscript, if it is an element of a list.
fn in_list(element: &Element) -> Option<(u16, R)> {
    let [subscript] = *element.subscripts else { return None };
    Some((element.array, single(subscript)?))
}

/// If the actions from `at` only fetch and cut two strings and then test them: the address of that test, and the two.
/// The registers that they would fill are temporary ones, as no statement begins among them.
pub fn views_for_test(program: &Program, at: usize) -> Option<(usize, [View; 2])> {
    let mut made: Vec<(Register, View)> = Vec::new();
    let take = |made: &mut Vec<(Register, View)>, wanted: Register| {
        let found = made.iter().position(|(register, _)| *register == wanted);
        found.map_or(View { element: None, register: wanted.index, cut: Cut::Whole }, |index| made.remove(index).1)
    };
    for (address, action) in program.actions.iter().enumerate().skip(at).take(LONGEST_RUN) {
        if address > at && program.origins[address].starts != Starts::Nothing {
            return None;
        }
        match *action {
            Action::Load { to, ref element } if to.ty == Type::Text => {
                made.push((to, View { element: Some(in_list(element)?), register: 0, cut: Cut::Whole }));
            }
            Action::Function { function, to, ref arguments } => {
                let (from, cut) = cut(function, arguments)?;
                let whole = Some(take(&mut made, from)).filter(|view| view.cut == Cut::Whole)?;
                made.push((to, View { cut, ..whole }));
            }
            Action::Branch { a, b, .. } if a.ty == Type::Text && address > at && a != b => {
                let views = [take(&mut made, a), take(&mut made, b)];
                return made.is_empty().then_some((address, views));
            }
            _ => return None,
        }
    }
    None
}

fn cut(function: Function, arguments: &[Register]) -> Option<(Register, Cut)> {
    Some(match (function, arguments) {
        (Function::Left, &[from, length]) => (from, Cut::Left(single(length)?)),
        (Function::Right, &[from, length]) => (from, Cut::Right(single(length)?)),
        (Function::Mid, &[from, first, length]) => (from, Cut::Mid(single(first)?, single(length)?)),
        _ => return None,
    })
}

/// The op for the four actions of `SWAP W$(I),W$(J)`, or of `T$=W$(I):W$(I)=W$(J):W$(J)=T$`.
pub fn swap(program: &Program, at: usize) -> Option<Op> {
    let [
        Action::Load { to: held, element: first },
        Action::Load { to: moved, element: second },
        Action::Store { element: into_first, from: stored_first },
        Action::Store { element: into_second, from: stored_second },
        ..,
    ] = &program.actions[at..]
    else {
        return None;
    };
    let ((array, i), (other_array, j)) = (in_list(first)?, in_list(second)?);
    let crosses = (in_list(into_first)?, in_list(into_second)?) == ((array, i), (array, j))
        && (stored_first, stored_second) == (moved, held);
    let is_swap = crosses && held.ty == Type::Text && held != moved && array == other_array;
    // A value that is stored by the statement that fetched it was in a temporary register.
    let is_same_statement = |offset: usize| program.origins[at + offset].starts == Starts::Nothing;
    let held = (!(1..4).all(is_same_statement)).then_some(held.index);
    (is_swap && is_same_statement(2)).then_some(Op::SwapTexts { array, i, j, held })
}
