//! The memory that a kernel can reach: its pointer parameters, and the variables that it names.

use std::collections::HashSet;

use spirv::{Decoration, Op, StorageClass};

use super::Rewriter;
use crate::EntryPoint;
use crate::analysis::Program;
use crate::checked::{Checkable, Intrinsic};
use crate::model::{Model, Ty, Type};
use crate::read::{Id, Inst, ids};

/// No access needs more alignment than this, unless it is `vloada_half` or an asynchronous copy.
pub(super) const MOST_ALIGNMENT: u64 = 16;

pub(in crate::checked) struct Object {
    /// The parameter or the variable.
    pub id: Id,
    /// One of the four classes of OpenCL C, or `Input` for a built-in variable.
    pub class: StorageClass,
    pub param: Option<u32>,
    /// Its size, unless each launch gives that.
    pub bytes: Option<u64>,
    /// The value that holds its size.
    pub(super) size: Id,
    pub(super) align: u64,
    pub is_constant: bool,
    pub usage: Usage,
}

#[derive(Clone, Copy, Default)]
pub(in crate::checked) struct Usage {
    pub is_written: bool,
    /// Whether its address becomes a number, or is kept in memory.
    pub(super) is_exposed: bool,
    /// The alignment that accesses rely on.
    pub align: u64,
}

impl Usage {
    pub(super) fn add(&mut self, other: Self) {
        self.is_written |= other.is_written;
        self.is_exposed |= other.is_exposed;
        self.align = self.align.max(other.align);
    }
}

/// The class of a pointer type, with those that are one space in OpenCL C taken as one.
pub(super) fn class_of(model: &Model, ty: Ty) -> Option<StorageClass> {
    use StorageClass::*;
    match model.types[ty] {
        Type::Pointer(Private, _) => Some(Function),
        Type::Pointer(DeviceOnlyALTERA | HostOnlyALTERA, _) => Some(CrossWorkgroup),
        Type::Pointer(class, _) => Some(class),
        _ => None,
    }
}

/// The variables whose addresses are in the first values of variables, in composites or in numbers.
pub(in crate::checked) fn exposed(Program { code, model, symbols }: Program<'_>) -> Vec<Id> {
    let (mut held, mut variables) = (HashSet::new(), Vec::new());
    let constants = code.globals().filter(|inst| inst.ty != 0 && inst.op != Op::ExtInst);
    for inst in constants.collect::<Vec<_>>().into_iter().rev() {
        let is_pointer = model.types.pointee(model.types.of(inst.ty)).is_some();
        if inst.op == Op::Variable || !is_pointer || held.contains(&inst.id) {
            held.extend(ids(code, inst));
        }
        variables.extend((inst.op == Op::Variable).then_some(inst.id));
    }
    variables.into_iter().filter(|id| held.contains(id)).map(|id| symbols.resolve(id)).collect()
}

impl Object {
    /// The object that a parameter at the position `param`, or else a variable, leads to.
    pub(super) fn new(program: Program<'_>, inst: Inst<'_>, param: Option<u32>) -> Option<Self> {
        let (model, ty) = (program.model, program.model.types.of(inst.ty));
        let (mut class, pointee) = (class_of(model, ty)?, model.types.pointee(ty)?);
        if program.symbols.built_in(inst.id).is_some() {
            class = StorageClass::Input;
        }
        let layout = model.types.layout(pointee);
        let is_sized = param.is_none() || class == StorageClass::Function;
        let declared = model.decorations.literal(inst.id, Decoration::Alignment).unwrap_or(1);
        let own = layout.map_or(1, |it| it.align).max(1 << declared.max(1).trailing_zeros());
        Some(Self {
            id: inst.id,
            class,
            param,
            bytes: is_sized.then(|| layout.map_or(0, |layout| layout.size)),
            size: 0,
            align: if is_sized { own.min(MOST_ALIGNMENT) } else { MOST_ALIGNMENT },
            is_constant: class == StorageClass::UniformConstant
                || (param.is_none()
                    && class == StorageClass::CrossWorkgroup
                    && model.decorations.has(inst.id, Decoration::Constant)),
            usage: Usage::default(),
        })
    }
}

/// The name that the source gave a variable. Clang puts the function's name before a static one's,
/// and its optimiser puts suffixes after a private one's.
fn source_name(name: &str, class: StorageClass) -> Option<&str> {
    let mut parts = name.split('.').filter(|part| part.parse::<u64>().is_err() && !part.is_empty());
    if class == StorageClass::Function { parts.next() } else { parts.next_back() }
}

impl<'a> Rewriter<'a, '_> {
    /// Gives each object its size and its name, and declares and clears the private variables.
    pub(super) fn declare_objects(
        &mut self,
        function: Inst<'a>,
        entry: &EntryPoint,
    ) -> Checkable<()> {
        let Program { code, model, .. } = self.program;
        for parameter in code.parameters(function) {
            self.inst = parameter;
            match model.types[self.type_of(parameter.id)] {
                Type::Image(image) if image.depth || image.multisampled => {
                    return Err(self.refuse("depth and multisampled images are not checked"));
                }
                Type::Other(_) => return Err(self.refuse("pipes and queues are not checked")),
                _ => {}
            }
        }
        for index in 0..self.kernel.objects.len() {
            let Object { id, class, param, bytes, .. } = self.kernel.objects[index];
            self.inst = code.def(id).unwrap_or(function);
            self.kernel.objects[index].size = match (bytes, param) {
                (None, Some(param)) => {
                    let size = self.editor.new_id();
                    self.kernel.sizes.push((param, size));
                    self.at_start(|this| this.compute(Op::UConvert, &[size]))
                }
                _ if bytes >= Some(1 << 31) => return Err(self.refuse("it has 2 GiB or more")),
                _ => self.constant(bytes.unwrap_or(0)),
            };
            let whole = self.pointee(id).unwrap_or(Ty::VOID);
            if class == StorageClass::Function && param.is_none() {
                self.declare_private(function, whole)?;
            }
            let parts = std::iter::successors(Some(whole), |&ty| match model.types[ty] {
                Type::Array(part, _) => Some(part),
                _ => None,
            });
            let element = parts.take(256).last().and_then(|ty| model.types.layout(ty));
            let own = model.decorations.name(code, id);
            let name = match param {
                Some(at) => parameter_name(entry, at),
                None => own.as_deref().and_then(|it| source_name(it, class)).map_or_else(
                    || format!("variable_{id}"),
                    |name| name.chars().take(200).collect(),
                ),
            };
            let element = element.map_or(1, |layout| layout.size);
            self.kernel.checks.objects.push(ocl_dyn_checks::Object { name, element });
        }
        // Images come after the memory, and have no other use than their names.
        for (parameter, at) in code.parameters(function).zip(0..) {
            if self.is_handle(self.type_of(parameter.id)) {
                let objects = &mut self.kernel.checks.objects;
                self.origins.images.insert(parameter.id, objects.len());
                objects
                    .push(ocl_dyn_checks::Object { name: parameter_name(entry, at), element: 1 });
            }
        }
        // The last stands for all memory that the host declares beside the arguments.
        let name = "indirect_memory".into();
        self.kernel.checks.objects.push(ocl_dyn_checks::Object { name, element: 1 });
        Ok(())
    }

    /// Moves the current variable to the function's start, where it is cleared.
    fn declare_private(&mut self, function: Inst<'_>, contents: Ty) -> Checkable<()> {
        let variable = self.inst;
        let is_own = variable.at > function.at;
        if self.is_handle(contents) && (is_own || variable.args.len() < 2) {
            return Err(self.refuse("it holds an image or a sampler, and its address is used"));
        }
        self.at_start(|this| {
            if is_own {
                this.editor.add(Op::Variable, variable.ty, variable.id, &variable.args[..1]);
            }
            if is_own || variable.args.len() < 2 {
                Intrinsic::Clear.call(this.editor, None, &[variable.id]);
            }
        });
        Ok(())
    }

    /// Gives a variable its first value, each time that its declaration is passed.
    pub(super) fn variable(&mut self, inst: Inst<'a>) -> Checkable<()> {
        if inst.arg(0) != StorageClass::Function as u32 {
            return Err(self.refuse("a variable in a function is not private"));
        }
        inst.args.get(1).map_or(Ok(()), |&value| self.store(inst.id, value, &[]))
    }

    /// Hands what was done through pointers to several objects on to each of those.
    pub(super) fn settle_usages(&mut self) -> Checkable<()> {
        for (group, usage) in std::mem::take(&mut self.usages) {
            for &index in &self.origins.groups[group] {
                let object = &mut self.kernel.objects[index];
                object.usage.add(usage);
                if usage.is_written && object.is_constant {
                    return Err(
                        self.refuse("a pointer that is written through may lead to a constant")
                    );
                }
            }
        }
        Ok(())
    }
}

fn parameter_name(entry: &EntryPoint, at: u32) -> String {
    let name = entry.parameters.get(at as usize).and_then(|parameter| parameter.name.clone());
    name.unwrap_or_else(|| format!("argument_{at}"))
}
