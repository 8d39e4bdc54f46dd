//! The braces of a function, and the values that are declared inside them.
//!
//! A value is declared where it is computed. If it turns out to be used after its braces have
//! closed, the declaration moves to the top of the function.

use std::fmt::Display;
use std::ops::Range;

use super::value::name;
use super::writer::Writer;
use crate::Result;
use crate::read::{Id, Inst};

#[derive(Default)]
pub(super) struct Scopes {
    /// The open pairs of braces, each named by where it starts in the function's text.
    open: Vec<usize>,
    /// The values whose declarations move, each with where its type is in the text.
    moved: Vec<(Id, Range<usize>)>,
}

/// Where a value is declared, if that is inside braces.
#[derive(Clone)]
pub(super) struct Local {
    depth: usize,
    scope: usize,
    ty: Range<usize>,
}

impl Scopes {
    pub fn depth(&self) -> usize {
        self.open.len()
    }
}

impl Writer<'_> {
    /// Writes `head` and an opening brace.
    pub fn open(&mut self, head: impl Display) {
        // To end the lives of a block's variables, clang adds a switch whose default is unreachable.
        // It does not do so after a label.
        match self.avoids_dead_ends.then(|| self.temporary()) {
            Some(label) => self.line(format_args!("{head} {{ {label}:;")),
            None => self.line(format_args!("{head} {{")),
        }
        self.frame.scopes.open.push(self.frame.body.len());
    }

    pub fn close(&mut self) {
        self.frame.scopes.open.pop();
        self.line("}");
    }

    /// Declares the result of `inst` as `value`.
    pub fn define(&mut self, inst: Inst<'_>, value: &str) -> Result<()> {
        let ty = self.value_type(inst.id, self.model.types.of(inst.ty))?;
        if let Some(guard) = self.frame.guard.clone() {
            let (name, all) = (self.declare_early(inst.id)?, self.temporary());
            self.line(format_args!("{ty} {all} = {value};"));
            self.line(format_args!("if ({guard}) {name} = {all};"));
            return Ok(());
        }
        if self.frame.is_stepped {
            let name = self.declare_early(inst.id)?;
            self.line(format_args!("{name} = {value};"));
            return Ok(());
        }
        self.indent();
        let (start, open) = (self.frame.body.len(), &self.frame.scopes.open);
        if let Some(&scope) = open.last() {
            let local = Local { depth: open.len(), scope, ty: start..start + ty.len() + 1 };
            self.locals.or_insert(inst.id, Some(local));
        }
        self.frame.body.extend([&ty, " ", &name(inst.id), " = ", value, ";\n"]);
        Ok(())
    }

    /// Declares `id` at the top of the function, and returns its name.
    pub fn declare_early(&mut self, id: Id) -> Result<String> {
        let ty = self.type_of(id);
        let declaration =
            format!("  {} v{id}{};\n", self.value_type(id, ty)?, self.cleared(id, ty)?);
        self.frame.head += &declaration;
        Ok(name(id))
    }

    /// The name of a value that the function has computed.
    pub fn local(&mut self, id: Id) -> String {
        let scopes = &mut self.frame.scopes;
        if let Some(Some(local)) = self.locals.get(id)
            && scopes.open.get(local.depth - 1) != Some(&local.scope)
        {
            scopes.moved.push((id, local.ty.clone()));
            *self.locals.or_insert(id, None) = None;
        }
        name(id)
    }

    /// Takes the function's statements, once all are written.
    pub fn take_body(&mut self) -> Result<String> {
        let (text, mut moved) =
            (std::mem::take(&mut self.frame.body), std::mem::take(&mut self.frame.scopes.moved));
        moved.sort_unstable_by_key(|(_, ty)| ty.start);
        let (mut body, mut done) = (String::with_capacity(text.len()), 0);
        for (id, ty) in moved {
            self.declare_early(id)?;
            body += &text[done..ty.start];
            done = ty.end;
        }
        Ok(body + &text[done..])
    }
}
