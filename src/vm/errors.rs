//! ON ERROR and RESUME: the errors that a listing catches for itself.

use super::Vm;
use crate::bytecode::{Action, Label, Program, Starts};
use crate::diagnostic::{Code, Fault};
use crate::dialect::statements::Resume;

#[derive(Default)]
pub struct Errors {
    pub handler: Option<usize>,
    /// The handler may simply go on, and catches the next error all the same.
    pub needs_no_resume: bool,
    /// The error being handled, and the address to resume from.
    caught: Option<(Fault, usize)>,
    /// What ERR and ERL give.
    pub number: u16,
    pub line: u32,
}

impl Errors {
    pub fn would_be_caught(&self) -> bool {
        self.handler.is_some() && (self.caught.is_none() || self.needs_no_resume)
    }
}

impl Vm {
    /// Sends an error to the listing's handler if there is one, and otherwise gives it back.
    pub fn catch(&mut self, program: &Program, fault: Fault) -> Result<(), Fault> {
        // An error inside a function of one line belongs to the statement that called it.
        let is_in_one_liner = |at: usize| {
            let statement = &program.actions[program.statement_start(at)..=at];
            statement.len() > 2 && statement.iter().any(|action| matches!(action, Action::Define { .. }))
        };
        let must_be_reported = fault.code == Code::UNSUPPORTED || program.line_number(self.at).is_none();
        while is_in_one_liner(self.at) && self.unwind_call().is_some() {
            self.at = self.next - 1;
        }
        let Some(handler) = self.errors.handler.filter(|_| self.errors.would_be_caught() && !must_be_reported) else {
            return Err(fault);
        };
        self.errors.number = self.dialect.error_numbers.of(fault.code);
        self.errors.line = program.line_number(self.at).unwrap_or(u16::MAX.into());
        self.errors.caught = Some((fault, self.at));
        self.next = handler;
        Ok(())
    }

    pub fn on_error(&mut self, handler: Option<usize>) -> Result<(), Fault> {
        self.errors.handler = handler;
        // A handler that switches itself off hands back the error that it was given.
        let Some((fault, at)) = self.errors.caught.take_if(|_| handler.is_none()) else { return Ok(()) };
        self.at = at;
        Err(fault)
    }

    pub fn resume(&mut self, program: &Program, place: Resume<Label>) -> Result<(), Fault> {
        let Some((_, at)) = self.errors.caught else {
            self.errors.handler = None;
            return Code::RESUME_WITHOUT_ERROR.err("RESUME without an error to resume from");
        };
        let starts_statement = |&address: &usize| program.origins[address].starts != Starts::Nothing;
        self.next = program.relocated(match place {
            Resume::Again => program.statement_start(at),
            Resume::Next => (at + 1..program.origins.len()).find(starts_statement).unwrap_or(at),
            Resume::At(label) => program.address(label)?,
        });
        self.errors.caught = None;
        if !self.errors.needs_no_resume {
            self.errors.number = 0;
        }
        Ok(())
    }

    /// Fails if the run has passed its last line inside a handler.
    pub fn finish(&self) -> Result<(), Fault> {
        match &self.errors.caught {
            Some((fault, _)) if !self.errors.needs_no_resume => {
                Code::NO_RESUME.err(format!("the listing ends without RESUME, after this error: {}", fault.message))
            }
            _ => Ok(()),
        }
    }
}
