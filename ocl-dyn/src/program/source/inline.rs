//! Writing a program's text, with each included file in the place of its directive.

use std::collections::BTreeSet;
use std::fmt::{Display, Write};
use std::path::Path;
use std::rc::Rc;

use xxhash_rust::xxh3::Xxh3;

use super::asking::{Answers, Site, hides_has_include};
use super::branches::{Branches, Reached};
use super::file::{Directive, Outline};
use super::macros::{Macros, Meaning, UNSEEN};
use super::search::{Found, Name, Search};
use super::text::Origin;
use super::{MAX_BYTES, MAX_DEPTH, MAX_INCLUDES, Resolved, Sources, computed, lexer, too_large};
use crate::{Error, Result};

pub(super) fn run(sources: &Sources, answers: &Answers) -> Result<Resolved> {
    let mut search = Search::new(sources);
    let pieces: Vec<_> = sources.pieces.iter().map(|piece| search.piece(piece)).collect();
    let mut written =
        Writer::new(&mut search, answers, BTreeSet::new()).program(sources, &pieces)?;
    // Only now is it known which definitions needed a marker.
    if !written.marked.is_empty() {
        let marked = written.marked;
        written = Writer::new(&mut search, answers, marked).program(sources, &pieces)?;
    }
    let Writer { mut text, edits, absent, mut is_unfollowed, is_unpredictable, .. } = written;
    if let ([only], 0) = (&sources.pieces[..], edits)
        && matches!(only.origin, Origin::Unnamed)
    {
        text = only.text().into();
    }

    // The hash shows a change of these files to our cache, and to a driver's, which may look at
    // nothing but the text.
    let system_files = search.system_files(&absent).unwrap_or_else(|_| {
        is_unfollowed = true;
        Vec::new()
    });
    if !system_files.is_empty() {
        let mut hash = Xxh3::new();
        system_files.iter().for_each(|file| hash.update(file.source.text().as_bytes()));
        let _ = write!(text, "\n\n// system headers {:x}\n", hash.digest128());
    }
    Ok(Resolved {
        text,
        needs_files: is_unfollowed || !system_files.is_empty(),
        files: search.paths(),
        folders: search.folders,
        is_predictable: !is_unfollowed && !is_unpredictable,
    })
}

struct Writer<'a> {
    search: &'a mut Search,
    answers: &'a Answers,
    macros: Macros,
    branches: Branches,
    /// The macros whose definitions set a marker.
    marked: BTreeSet<String>,
    text: String,
    /// How many directives have been replaced or added to.
    edits: usize,
    includes: usize,
    /// The included files that are being written, the outermost first.
    open: Vec<Rc<Outline>>,
    /// The names that were not found, and are left for the compiler to find or report.
    absent: Vec<Name>,
    /// Whether the compiler may be sent to a file whose name is not known.
    is_unfollowed: bool,
    is_unpredictable: bool,
}

/// A file while it is written.
struct Visit<'a> {
    file: &'a Found,
    site: Site,
    /// Its name in a `#line`.
    label: String,
    /// What its own `#line` directives add to the number of a line.
    shift: usize,
    /// The guards of the files that it has included.
    inner_guards: BTreeSet<String>,
}

impl Visit<'_> {
    fn place(&self, directive: &Directive) -> String {
        format!("{}:{}", self.file.source.name(), directive.lines.start)
    }
}

impl<'a> Writer<'a> {
    fn new(search: &'a mut Search, answers: &'a Answers, marked: BTreeSet<String>) -> Self {
        Self {
            search,
            answers,
            macros: Macros::default(),
            branches: Branches::default(),
            marked,
            text: String::new(),
            edits: 0,
            includes: 0,
            open: Vec::new(),
            absent: Vec::new(),
            is_unfollowed: false,
            is_unpredictable: false,
        }
    }

    fn program(mut self, sources: &Sources, pieces: &[Found]) -> Result<Self> {
        self.macros.set("__OPENCL_VERSION__", vec![Meaning::Unknown]);
        for (name, definition) in &sources.macros {
            self.define(name, definition.as_deref());
        }
        for (index, piece) in pieces.iter().enumerate() {
            self.file(piece, Site::default().inner(index))?;
        }
        Ok(self)
    }

    fn line(&mut self, line: impl Display) {
        self.edits += 1;
        let _ = writeln!(self.text, "{line}");
    }

    /// Says that line `number` of the file comes next.
    fn resume(&mut self, visit: &Visit<'_>, number: usize) {
        let _ = writeln!(self.text, "#line {} {}", number.wrapping_add(visit.shift), visit.label);
    }

    fn file(&mut self, file: &Found, site: Site) -> Result<()> {
        let (name, text, outline) = (file.source.name(), file.source.text(), &*file.outline);
        if self.answers.get(site).is_some() {
            outline.guards().for_each(|guard| self.macros.set(guard, UNSEEN.into()));
        } else if let Some(guard) =
            outline.guards().find(|it| self.macros.is_defined(it) == Some(true))
        {
            self.line(format_args!("#ifndef {guard}\n{}\n#endif", site.ask_if_reached()));
            return Ok(());
        }
        if self.text.len() + text.len() > MAX_BYTES {
            return Err(too_large(name));
        }
        for guard in outline.guards() {
            if self.macros.definitions(guard).next().is_none() {
                self.macros.assume(guard, false);
            }
        }
        self.is_unpredictable |= outline.is_unpredictable;
        if let Some(once) = &outline.once {
            self.branches.open("ifndef", once, self.edits, &mut self.macros);
            self.line(format_args!("#ifndef {once}"));
        }
        let guard_depth = self.branches.depth() + 1;
        let mut visit =
            Visit { file, site, label: quoted(name), shift: 0, inner_guards: BTreeSet::new() };
        self.resume(&visit, 1);
        let mut copied = 0;
        for directive in &outline.directives {
            if let ("endif", Some(guard)) = (&*directive.name, &outline.guard)
                && self.branches.depth() == guard_depth
            {
                self.macros.end_guarded_file(guard, &visit.inner_guards);
            }
            self.text += &text[copied..directive.range.start];
            self.directive(&mut visit, directive)?;
            copied = directive.range.end;
            if self.text.len() > MAX_BYTES {
                return Err(too_large(visit.place(directive)));
            }
        }
        // The second newline ends the line even when the text ends in a backslash.
        self.text.extend([&text[copied..], "\n\n"]);
        if let Some(once) = &outline.once {
            visit.inner_guards.extend(outline.guard.clone());
            self.macros.end_guarded_file(once, &visit.inner_guards);
            self.branches.close(&mut self.macros);
            self.line("#endif");
        }
        Ok(())
    }

    fn directive(&mut self, visit: &mut Visit<'_>, directive: &Directive) -> Result<()> {
        let (name, mut edits) = (directive.name.as_str(), self.edits);
        let site = visit.site.inner(directive.range.start);
        let is_condition = matches!(name, "if" | "elif");
        let told = self.answers.get(site).filter(|_| is_condition);
        let operand = told.unwrap_or(&directive.operand);
        let must_ask = is_condition && told.is_none() && hides_has_include(operand, &self.macros);
        let answered = match is_condition && !must_ask {
            true => self.search.answer_has_include(visit.file, operand),
            false => None,
        };
        let operand = answered.as_deref().unwrap_or(operand);
        let is_reached = self.branches.reached() != Reached::Never;

        match (name, &visit.file.outline.once) {
            ("include" | "include_next", _) => self.include(visit, directive, site)?,
            (_, Some(once)) if directive.is_pragma_once() => {
                self.define(once, Some(""));
                self.line(format_args!("#define {once}"));
            }
            _ if must_ask => {
                self.line(format_args!("#{name} 1\n{}", site.ask_for_expansion(operand)));
            }
            _ if operand != directive.operand => self.line(format_args!("#{name} {operand}")),
            _ => self.copy(visit, directive),
        }
        let (word, rest) = lexer::split_word(operand);
        match name {
            "if" | "ifdef" | "ifndef" => self.branches.open(name, operand, edits, &mut self.macros),
            "elif" | "elifdef" | "elifndef" | "else" | "endif" => {
                // The compiler does not read a `#line` in a branch that it skips.
                edits = self.branches.edits_at_start().unwrap_or(edits);
                match name {
                    "endif" => self.branches.close(&mut self.macros),
                    _ => self.branches.divide(name, operand, &mut self.macros),
                }
            }
            "define" | "undef" if !is_reached => {
                self.mark(word, (name == "define").then_some(rest))
            }
            _ if !is_reached => {}
            "define" => self.define(word, Some(rest)),
            "undef" => self.define(word, None),
            "pragma" if word == "pop_macro" => {
                let name = rest.split('"').nth(1).unwrap_or_default();
                self.define(name, None);
                self.macros.set(name, UNSEEN.into());
            }
            "line" if self.branches.reached() == Reached::Surely => {
                if let Ok(number) = word.parse::<usize>() {
                    visit.shift = number.wrapping_sub(directive.lines.end);
                }
                if !rest.trim().is_empty() {
                    visit.label = rest.trim().into();
                }
            }
            "import" | "embed" => self.is_unfollowed = true,
            _ => {}
        }
        self.is_unfollowed |= asks_for_file(operand);
        if self.edits != edits {
            self.resume(visit, directive.lines.end);
        }
        Ok(())
    }

    fn copy(&mut self, visit: &Visit<'_>, directive: &Directive) {
        let text = visit.file.source.text();
        self.text += &text[directive.range.clone()];
        if directive.range.end == text.len() {
            self.text += "\n\n";
        }
    }

    fn define(&mut self, name: &str, definition: Option<&str>) {
        let meaning = definition.map_or(Meaning::Undefined, |text| Meaning::Defined(text.into()));
        self.macros.set(name, vec![meaning]);
        self.mark(name, definition);
    }

    fn mark(&mut self, name: &str, definition: Option<&str>) {
        if self.marked.contains(name) {
            self.line(computed::mark(name, definition));
        }
    }

    fn include(&mut self, visit: &mut Visit<'_>, directive: &Directive, site: Site) -> Result<()> {
        let (told, spelled) = (self.answers.get(site), Name::parse(&directive.operand));
        let is_skipped = self.branches.reached() == Reached::Never;
        match (told, is_skipped, &spelled) {
            (None, true, Some(_)) => self.line(site.ask_if_reached()),
            (None, true, None) => self.line(site.ask_for_expansion(&directive.operand)),
            (None, false, None) => self.include_computed(visit, directive, site)?,
            _ => {
                if is_skipped {
                    self.branches.open_anyway(self.edits, &mut self.macros);
                }
                match spelled.or_else(|| Name::parse(told?)) {
                    Some((name, _)) => self.include_file(visit, directive, &name, site)?,
                    // The compiler says what is wrong with it.
                    None => self.copy(visit, directive),
                }
                if is_skipped {
                    self.branches.close(&mut self.macros);
                }
            }
        }
        Ok(())
    }

    /// Writes each file that a macro may name, under the condition that it does.
    fn include_computed(
        &mut self,
        visit: &mut Visit<'_>,
        directive: &Directive,
        site: Site,
    ) -> Result<()> {
        let here = Path::new(visit.file.source.name()).file_name().unwrap_or_default();
        let names = computed::names(&directive.operand, &here.to_string_lossy(), &self.macros);
        let conditions: Vec<_> = names.iter().map(|it| computed::condition(&it.1)).collect();
        let any = conditions.iter().fold("0".to_owned(), |any, it| format!("{any} || {it}"));
        let question = site.ask_for_expansion(&directive.operand);
        self.line(format_args!("#if !({any})\n{question}\n#endif"));
        for (index, ((name, choices), condition)) in names.iter().zip(conditions).enumerate() {
            self.marked.extend(choices.iter().map(|choice| choice.0.clone()));
            // The last branch is taken if no other is. An empty condition is one that is not known.
            let test = if index + 1 == names.len() { "1" } else { "" };
            if index == 0 {
                self.line(format_args!("#if {condition}"));
                self.branches.open("if", test, self.edits, &mut self.macros);
            } else {
                self.line(format_args!("#elif {condition}"));
                self.branches.divide("elif", test, &mut self.macros);
            }
            self.resume(visit, directive.lines.start);
            self.include_file(visit, directive, name, site)?;
        }
        if !names.is_empty() {
            self.line("#endif");
            self.branches.close(&mut self.macros);
        }
        Ok(())
    }

    /// Writes the file `name`, or leaves the directive to the compiler if there is none.
    fn include_file(
        &mut self,
        visit: &mut Visit<'_>,
        directive: &Directive,
        name: &Name,
        site: Site,
    ) -> Result<()> {
        self.includes += 1;
        if self.includes > MAX_INCLUDES {
            let problem = format!("there are more includes than the limit of {MAX_INCLUDES}");
            return Err(Error::invalid(visit.place(directive), problem));
        }
        let found = self.search.find(visit.file, name, directive.name == "include_next");
        let found = found.and_then(|found| match found.as_ref().map(|it| (it, it.outline.flaw)) {
            Some((file, Some((line, flaw)))) => {
                Err(Error::invalid(format_args!("{}:{line}", file.source.name()), flaw))
            }
            Some(_) if self.open.len() == MAX_DEPTH => {
                let problem = format!("includes are nested deeper than the limit of {MAX_DEPTH}");
                Err(Error::invalid(visit.place(directive), problem))
            }
            _ => Ok(found),
        });
        match found {
            Ok(Some(file)) => {
                let site = site.inner(file.source.name());
                // Only the compiler knows where a file stops including itself.
                let repeats = self.open.iter().filter(|it| Rc::ptr_eq(it, &file.outline)).count();
                let is_doubtful = repeats > 1 && self.branches.reached() == Reached::Maybe;
                if is_doubtful && self.answers.get(site).is_none() {
                    self.line(site.ask_if_reached());
                    return Ok(());
                }
                self.edits += 1;
                self.open.push(file.outline.clone());
                self.file(&file, site)?;
                self.open.pop();
                visit.inner_guards.extend(file.outline.guards().cloned());
            }
            Ok(None) => {
                self.copy(visit, directive);
                self.absent.push(name.clone());
            }
            Err(error) if self.branches.reached() == Reached::Surely => return Err(error),
            Err(error) => self.line(format_args!("#error {}", quoted(&error.to_string()))),
        }
        Ok(())
    }
}

/// Whether a directive's `operand` has the compiler look for a file. `defined(__has_include)` does
/// not.
fn asks_for_file(operand: &str) -> bool {
    let is_call = |after: &str| lexer::split_word(after).1.trim_start().starts_with('(');
    ["__has_include", "__has_embed"].iter().any(|test| operand.split(test).skip(1).any(is_call))
}

/// `text` as a string literal. Intel's compiler ends the name of a `#line` at `\"`, and `??/` is a
/// trigraph.
fn quoted(text: &str) -> String {
    let text = text.replace('\\', "\\\\").replace('"', "\\042").replace('?', "\\?");
    format!("\"{}\"", text.replace(char::is_control, " "))
}
