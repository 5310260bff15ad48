//! The classic prompt: stores numbered lines, obeys the commands that work on the listing, and runs anything else.

use basic::{Diagnostic, Ending, Listing, Session};
use std::fs::OpenOptions;
use std::io::Write;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::editor::{Editor, Typed};
use super::flags::Flags;
use super::runner::Runner;
use super::{help, library};

const COMMANDS: [&str; 23] = [
    "RUN", "LIST", "NEW", "LOAD", "SAVE", "MERGE", "DELETE", "RENUM", "EDIT", "AUTO", "CONT", "HELP", "SYSTEM", "BYE",
    "EXIT", "QUIT", "LLIST", "CHECK", "FIND", "VARS", "BREAK", "UNBREAK", "STEP",
];
const USUAL_STEP: u32 = 10;

type Obeyed = Result<(), Diagnostic>;

struct Prompt<'a> {
    session: &'a mut Session,
    runner: &'a mut Runner,
    editor: Editor,
    flags: &'a Flags,
    /// The file that the listing came from, or else the first that it was saved to.
    loaded: Option<PathBuf>,
    /// Every file that it has been saved to.
    saved: Vec<PathBuf>,
    has_unsaved_edits: bool,
    /// The command that has just been refused for the sake of those edits. Given again, it is obeyed.
    warned: Option<String>,
    /// What the next line is to begin as, after EDIT.
    draft: String,
    is_leaving: bool,
}

pub fn run(session: &mut Session, runner: &mut Runner, flags: &Flags, loaded: Option<PathBuf>) {
    let editor = Editor::new();
    let mut prompt = Prompt {
        session,
        runner,
        editor,
        flags,
        loaded,
        has_unsaved_edits: !flags.edits.is_empty(),
        saved: Vec::new(),
        warned: None,
        draft: String::new(),
        is_leaving: false,
    };
    if prompt.editor.is_terminal() {
        prompt.say(&format!("basic {}. HELP lists the commands, and BYE leaves.\nOk\n", env!("CARGO_PKG_VERSION")));
    }
    while !prompt.is_leaving && !prompt.runner.signals.must_quit() {
        let draft = std::mem::take(&mut prompt.draft);
        match prompt.read(&draft) {
            // A paste arrives as one piece.
            Typed::Line(lines) => {
                lines.lines().filter(|line| !line.trim().is_empty()).for_each(|line| prompt.take(line))
            }
            Typed::Interrupted => {}
            Typed::Ended => prompt.is_leaving = prompt.may_discard("Ctrl-D") || !prompt.editor.is_terminal(),
        }
    }
}

/// The command that a line begins with and what follows it, unless the line is a statement such as `NEWS=1`.
fn command(line: &str) -> Option<(&'static str, &str)> {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let command =
        COMMANDS.into_iter().find(|command| command.eq_ignore_ascii_case(&line[..line.len() - rest.len()]))?;
    let has_argument = rest.starts_with([' ', '"']) && !rest.trim().starts_with(['=', '(']);
    (has_argument || !rest.contains('=')).then_some((command, rest.trim()))
}

fn number(text: &str) -> Result<Option<u32>, Diagnostic> {
    let parsed = Some(text.trim()).filter(|text| !text.is_empty()).map(str::parse).transpose();
    parsed.map_err(|_| Diagnostic::error(format!("`{}` is not a line number", text.trim())))
}

/// Up to `N` numbers with commas between, any of which may be left out.
fn numbers<const N: usize>(text: &str) -> Result<[Option<u32>; N], Diagnostic> {
    let mut numbers = [None; N];
    for (slot, part) in numbers.iter_mut().zip(text.splitn(N, ',')) {
        *slot = number(part)?;
    }
    Ok(numbers)
}

/// `10`, `10-50`, `10-`, `-50` or nothing.
fn range(text: &str) -> Result<RangeInclusive<u32>, Diagnostic> {
    let (first, last) = text.split_once(['-', ',']).unwrap_or((text, text));
    Ok(number(first)?.unwrap_or(0)..=number(last)?.unwrap_or(u32::MAX))
}

/// A file's name, in quotes or not, and the letter after it, as in `"GAME",R`.
fn file_name(text: &str) -> Result<(PathBuf, &str), Diagnostic> {
    let (name, option) = match text.strip_prefix('"') {
        Some(inside) => inside.split_once('"').unwrap_or((inside, "")),
        None => text.rsplit_once(',').filter(|(_, letter)| letter.trim().len() == 1).unwrap_or((text, "")),
    };
    if name.is_empty() {
        return Err(Diagnostic::error("this needs the name of a file, as in SAVE \"mine.bas\""));
    }
    let in_home = name.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    Ok((in_home.unwrap_or_else(|| name.into()), option.trim_matches([',', ' '])))
}

impl Prompt<'_> {
    fn say(&mut self, text: &str) {
        self.runner.output.show(text);
    }

    fn report(&mut self, diagnostic: &Diagnostic) {
        self.runner.output.report(diagnostic);
    }

    fn read(&mut self, start: &str) -> Typed {
        self.is_leaving |= self.runner.output.failure().is_some();
        // A Ctrl-C that came too late for the last command is not meant for the next.
        if self.editor.is_terminal() {
            self.runner.signals.forget_interrupt();
        }
        if self.is_leaving { Typed::Interrupted } else { self.editor.read(self.runner, start) }
    }

    fn take(&mut self, line: &str) {
        let is_numbered = line.trim_start().starts_with(|c: char| c.is_ascii_digit());
        let warned = self.warned.clone();
        let outcome = match command(line.trim()) {
            _ if is_numbered => self.edit(|listing| listing.enter(line)),
            Some((command, arguments)) => self.obey(command, arguments),
            None => {
                self.running(|session| session.start_line(line));
                Ok(())
            }
        };
        if self.warned == warned {
            self.warned = None;
        }
        if let Err(error) = outcome {
            self.report(&error);
        }
        if !is_numbered && !self.is_leaving && self.draft.is_empty() {
            self.say("Ok\n");
        }
    }

    fn running(&mut self, start: impl FnOnce(&mut Session)) {
        start(self.session);
        self.is_leaving |= self.runner.finish(self.session) == Ending::OutputClosed;
        self.runner.signals.forget_interrupt();
        self.runner.end_line();
        self.session.line_ended();
    }

    /// Changes the listing. A change that fails costs neither the edits nor the place that CONT goes on from.
    fn edit(&mut self, change: impl FnOnce(&mut Listing) -> Obeyed) -> Obeyed {
        self.session.edit(change)?;
        self.has_unsaved_edits = true;
        Ok(())
    }

    /// Whether the listing may be thrown away: it is saved, or the user has been warned and insists.
    fn may_discard(&mut self, command: &str) -> bool {
        let is_empty = self.session.listing().lines(0..=u32::MAX).next().is_none();
        let warning = "there are unsaved edits; SAVE them, or do that again to lose them";
        !self.has_unsaved_edits || is_empty || self.is_insisted_on(command, warning)
    }

    /// Whether the command has just been refused with this warning. If not, it is now.
    fn is_insisted_on(&mut self, command: &str, warning: &str) -> bool {
        let is_again = self.warned.take().as_deref() == Some(command);
        if !is_again {
            self.report(&Diagnostic::warning(warning));
            self.warned = Some(command.into());
        }
        is_again
    }

    fn replace(&mut self, listing: Listing, folder: &Path) {
        self.session.load(listing, self.flags.dir.as_deref().unwrap_or(folder));
        self.has_unsaved_edits = false;
        self.loaded = None;
        self.saved.clear();
    }

    fn save(&mut self, arguments: &str) -> Obeyed {
        let name = match &self.loaded {
            Some(loaded) if arguments.is_empty() => loaded.clone(),
            _ => file_name(arguments)?.0,
        };
        let is_loaded = |file: &PathBuf| {
            let loaded = self.loaded.as_ref().and_then(|loaded| loaded.canonicalize().ok());
            loaded.is_some() && loaded == file.canonicalize().ok()
        };
        // After LOAD GAME has opened GAME.BAS, SAVE GAME means that file too.
        let path = library::file(&name).filter(is_loaded).unwrap_or(name);
        let is_another_file = path.metadata().is_ok_and(|about| about.is_file() && !about.permissions().readonly())
            && !is_loaded(&path)
            && !self.saved.contains(&path);
        let warning = format!(
            "{} is there already, and is not the file that was loaded; do that again to replace it",
            path.display()
        );
        if is_another_file && !self.is_insisted_on(&format!("SAVE {}", path.display()), &warning) {
            return Ok(());
        }
        self.session.listing().save(&path)?;
        self.has_unsaved_edits = false;
        self.saved.push(path.clone());
        self.loaded.get_or_insert(path);
        Ok(())
    }

    fn obey(&mut self, command: &str, arguments: &str) -> Obeyed {
        match command {
            "NEW" | "CONT" | "STEP" | "CHECK" | "VARS" | "SYSTEM" | "BYE" | "EXIT" | "QUIT"
                if !arguments.is_empty() =>
            {
                return Err(Diagnostic::error(format!("{command} takes nothing after it")));
            }
            "RUN" if !arguments.starts_with(|c: char| c == '"' || c.is_alphabetic()) => {
                let from = number(arguments)?;
                self.running(|session| session.start(from));
            }
            "RUN" | "LOAD" => {
                let (name, option) = file_name(arguments)?;
                let (listing, folder) = library::open(&name, self.session, &mut self.runner.output)?;
                if self.may_discard(command) {
                    self.replace(listing, &folder);
                    self.loaded = library::file(&name);
                    if command == "RUN" || option.eq_ignore_ascii_case("R") {
                        self.running(|session| session.start(None));
                    }
                }
            }
            "CONT" => self.running(|session| session.start_resuming(false)),
            "STEP" => self.running(|session| session.start_resuming(true)),
            "BREAK" | "UNBREAK" => self.set_stop(number(arguments)?, command == "BREAK")?,
            "LIST" | "LLIST" => self.list(range(arguments)?, command == "LLIST")?,
            "FIND" => self.find(arguments)?,
            "CHECK" => self.session.check().iter().for_each(|finding| self.report(finding)),
            "VARS" => self.say(&self.session.variables().iter().map(|row| format!("{row}\n")).collect::<String>()),
            "NEW" if self.may_discard(command) => self.replace(Listing::default(), Path::new("")),
            "NEW" => {}
            "SAVE" => self.save(arguments)?,
            "MERGE" => {
                let (other, _) = library::open(&file_name(arguments)?.0, self.session, &mut self.runner.output)?;
                self.edit(|listing| {
                    listing.merge(other);
                    Ok(())
                })?;
            }
            "DELETE" if !arguments.contains(|c: char| c.is_ascii_digit()) => {
                return Err(Diagnostic::error("DELETE needs a line or a range, as in DELETE 10-50"));
            }
            "DELETE" => self.edit(|listing| match listing.delete(range(arguments)?) {
                0 => Err(Diagnostic::error(format!("there is no line {arguments} to delete"))),
                _ => Ok(()),
            })?,
            "RENUM" => {
                let [first, from, step] = numbers(arguments)?;
                let dangling = self.session.renumber(
                    first.unwrap_or(USUAL_STEP),
                    from.unwrap_or(0),
                    step.unwrap_or(USUAL_STEP),
                )?;
                dangling.iter().for_each(|warning| self.report(warning));
                self.has_unsaved_edits = true;
            }
            "EDIT" => {
                self.draft_line(number(arguments)?.ok_or_else(|| Diagnostic::error("EDIT needs a line number"))?)?
            }
            "AUTO" => {
                numbers(arguments).and_then(|[first, step]| self.auto(first, step.unwrap_or(USUAL_STEP).max(1)))?
            }
            "HELP" if arguments.is_empty() => self.say(&help::contents()),
            "HELP" => self.say(&help::on(arguments).ok_or_else(|| {
                Diagnostic::error(format!("there is no help on `{arguments}`; HELP lists the keywords"))
            })?),
            _ => self.is_leaving = self.may_discard("BYE"),
        }
        Ok(())
    }

    fn list(&mut self, range: RangeInclusive<u32>, is_for_printer: bool) -> Obeyed {
        let text: String = self.session.listing().lines(range).flat_map(|(_, line)| [line, "\n"]).collect();
        let Some(printer) = self.flags.printer.as_ref().filter(|_| is_for_printer) else {
            self.say(&text);
            return Ok(());
        };
        let file = OpenOptions::new().create(true).append(true).open(printer);
        file.and_then(|mut file| file.write_all(text.as_bytes()))
            .map_err(|error| Diagnostic::error(format!("cannot write to {}: {error}", printer.display())))
    }

    /// Lists the lines that hold the text, in capitals or not. Quotes around it keep its blanks.
    fn find(&mut self, text: &str) -> Obeyed {
        let wanted = text.strip_prefix('"').and_then(|inside| inside.strip_suffix('"')).unwrap_or(text).to_uppercase();
        if wanted.is_empty() {
            return Err(Diagnostic::error("FIND needs some text, as in FIND GOSUB 500"));
        }
        let lines =
            self.session.listing().lines(0..=u32::MAX).filter(|(_, line)| line.to_uppercase().contains(&wanted));
        let found: String = lines.flat_map(|(_, line)| [line, "\n"]).collect();
        self.say(if found.is_empty() { "No line holds that.\n" } else { &found });
        Ok(())
    }

    /// BREAK adds a line to stop at, or lists them. UNBREAK takes one away, or all.
    fn set_stop(&mut self, line: Option<u32>, is_wanted: bool) -> Obeyed {
        match (line, is_wanted) {
            (Some(line), true) if self.line(line).is_none() => {
                return Err(Diagnostic::error(format!("there is no line {line}")));
            }
            (Some(line), true) => _ = self.session.stops().insert(line),
            (Some(line), false) if !self.session.stops().remove(&line) => {
                return Err(Diagnostic::error(format!("there is no BREAK at line {line}")));
            }
            (Some(_), false) => {}
            (None, true) => {
                let stops: String = self.session.stops().iter().map(|line| format!("BREAK {line}\n")).collect();
                self.say(&stops);
            }
            (None, false) => self.session.stops().clear(),
        }
        Ok(())
    }

    fn line(&self, number: u32) -> Option<String> {
        self.session.listing().lines(number..=number).next().map(|(_, line)| line.into())
    }

    fn draft_line(&mut self, number: u32) -> Obeyed {
        let line = self.line(number).ok_or_else(|| Diagnostic::error(format!("there is no line {number}")))?;
        if self.editor.is_terminal() {
            self.draft = line
        } else {
            self.say(&(line + "\n"))
        }
        Ok(())
    }

    /// Offers one number after another until a line is left empty. A line that exists is offered as it stands.
    fn auto(&mut self, first: Option<u32>, step: u32) -> Obeyed {
        let last = self.session.listing().lines(0..=u32::MAX).next_back().map_or(0, |(number, _)| number);
        let mut next = first.unwrap_or(last.saturating_add(step));
        while let offer = self.line(next).filter(|_| self.editor.is_terminal()).unwrap_or(format!("{next} "))
            && let Typed::Line(line) = self.read(&offer)
            && line.contains(|c: char| !c.is_ascii_digit() && !c.is_whitespace())
        {
            line.lines().try_for_each(|line| self.edit(|listing| listing.enter(line)))?;
            next = next.saturating_add(step);
        }
        Ok(())
    }
}
