//! Writing a program's text, with each included file in the place of its directive.

use std::collections::BTreeSet;
use std::fmt::{Display, Write};
use std::path::Path;

use xxhash_rust::xxh3::Xxh3;

use super::branches::{Branches, Reached};
use super::file::Directive;
use super::macros::{Macros, Meaning, UNSEEN};
use super::search::{Found, Name, Search};
use super::text::Origin;
use super::{MAX_BYTES, MAX_DEPTH, MAX_INCLUDES, Resolved, Sources, computed, lexer, too_large};
use crate::{Error, Result};

pub(super) fn run(sources: &Sources) -> Result<Resolved> {
    let mut search = Search::new(sources);
    let pieces: Vec<_> = sources.pieces.iter().map(|piece| search.piece(piece)).collect();
    let mut written = Writer::new(&mut search, BTreeSet::new()).program(sources, &pieces)?;
    // Only now is it known which definitions needed a marker.
    if !written.marked.is_empty() {
        let marked = written.marked;
        written = Writer::new(&mut search, marked).program(sources, &pieces)?;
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
        folders: search.folders,
        is_predictable: !is_unfollowed && !is_unpredictable,
    })
}

struct Writer<'a> {
    search: &'a mut Search,
    macros: Macros,
    branches: Branches,
    /// The macros whose definitions set a marker.
    marked: BTreeSet<String>,
    text: String,
    /// How many directives have been replaced or added to.
    edits: usize,
    includes: usize,
    depth: usize,
    /// The names that were not found, and are left for the compiler to find or report.
    absent: Vec<Name>,
    /// Whether the compiler may be sent to a file whose name is not known.
    is_unfollowed: bool,
    is_unpredictable: bool,
}

/// A file while it is written.
struct Visit<'a> {
    file: &'a Found,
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
    fn new(search: &'a mut Search, marked: BTreeSet<String>) -> Self {
        Self {
            search,
            macros: Macros::default(),
            branches: Branches::default(),
            marked,
            text: String::new(),
            edits: 0,
            includes: 0,
            depth: 0,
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
        pieces.iter().try_for_each(|piece| self.file(piece))?;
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

    fn file(&mut self, file: &Found) -> Result<()> {
        let (name, text, outline) = (file.source.name(), file.source.text(), &*file.outline);
        if let Some(guard) = outline.guards().find(|it| self.macros.is_defined(it) == Some(true)) {
            let problem = format!("{name} was left out, since {guard} seemed to be defined");
            self.line(format_args!("#ifndef {guard}\n#error {}\n#endif", quoted(&problem)));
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
            Visit { file, label: quoted(name), shift: 0, inner_guards: BTreeSet::new() };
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
        let may_ask = matches!(name, "if" | "elif") && directive.operand.contains("__has_");
        let answered =
            may_ask.then(|| self.search.answer_has_include(visit.file, &directive.operand));
        let answered = answered.flatten();
        let operand = answered.as_ref().unwrap_or(&directive.operand);
        let is_reached = self.branches.reached() != Reached::Never;

        match (name, &visit.file.outline.once) {
            ("include" | "include_next", _) => self.include(visit, directive)?,
            (_, Some(once)) if directive.is_pragma_once() => {
                self.define(once, Some(""));
                self.line(format_args!("#define {once}"));
            }
            _ if answered.is_some() => self.line(format_args!("#{name} {operand}")),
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
        if self.marked.contains(name) {
            self.line(computed::mark(name, definition));
        }
    }

    fn include(&mut self, visit: &mut Visit<'_>, directive: &Directive) -> Result<()> {
        if self.branches.reached() == Reached::Never {
            self.line("#error \"this file was left out, since its branch seemed to be skipped\"");
            return Ok(());
        }
        if let Some((name, _)) = Name::parse(&directive.operand) {
            if !self.include_file(visit, directive, &name)? {
                self.absent.push(name);
            }
            return Ok(());
        }
        let here = Path::new(visit.file.source.name()).file_name().unwrap_or_default();
        let names = computed::names(&directive.operand, &here.to_string_lossy(), &self.macros);
        self.is_unfollowed |= names.is_empty();
        let mut keyword = "if";
        for (name, choices) in &names {
            if choices.is_empty() {
                self.is_unfollowed |= !self.include_file(visit, directive, name)?;
                return Ok(());
            }
            self.marked.extend(choices.iter().map(|choice| choice.0.clone()));
            self.line(format_args!("#{keyword} {}", computed::condition(choices)));
            // An empty condition is one that is not known.
            match std::mem::replace(&mut keyword, "elif") {
                "if" => self.branches.open("if", "", self.edits, &mut self.macros),
                _ => self.branches.divide("elif", "", &mut self.macros),
            }
            self.resume(visit, directive.lines.start);
            self.is_unfollowed |= !self.include_file(visit, directive, name)?;
        }
        if names.is_empty() {
            self.copy(visit, directive);
        } else {
            self.line("#else");
            self.resume(visit, directive.lines.start);
            self.line(format_args!("#error {}", quoted(&unknown_name(directive))));
            self.line("#endif");
            self.branches.close(&mut self.macros);
        }
        Ok(())
    }

    /// Writes the file `name` and gives `true`, or else leaves the directive to the compiler.
    fn include_file(
        &mut self,
        visit: &mut Visit<'_>,
        directive: &Directive,
        name: &Name,
    ) -> Result<bool> {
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
            Some(_) if self.depth == MAX_DEPTH => {
                let problem = format!("includes are nested deeper than the limit of {MAX_DEPTH}");
                Err(Error::invalid(visit.place(directive), problem))
            }
            _ => Ok(found),
        });
        match found {
            Ok(Some(file)) => {
                (self.depth, self.edits) = (self.depth + 1, self.edits + 1);
                self.file(&file)?;
                self.depth -= 1;
                visit.inner_guards.extend(file.outline.guards().cloned());
            }
            Ok(None) => {
                self.copy(visit, directive);
                return Ok(false);
            }
            Err(error) if self.branches.reached() == Reached::Surely => return Err(error),
            Err(error) => self.line(format_args!("#error {}", quoted(&error.to_string()))),
        }
        Ok(true)
    }
}

fn unknown_name(directive: &Directive) -> String {
    format!("{} does not expand to the name of a file", directive.operand)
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
