//! Turns each pointer of a kernel into an object and an offset, which is an integer that wraps.
//!
//! A real pointer is made only for an access, between two markers that [`guard`](super::guard) turns
//! into a condition. An instruction that takes a pointer in any other way is refused.

mod access;
mod calls;
mod images;
mod memory;
mod objects;
mod origins;
mod others;
mod pointers;
mod printf;
mod tables;

use std::collections::{BTreeMap, HashMap};

use ocl_dyn_checks::{Action, KernelChecks, Site, Status};
use spirv::{Op, StorageClass};

pub(super) use self::access::{Access, Check};
pub(super) use self::images::Pixels;
use self::objects::Usage;
pub(super) use self::objects::{Object, exposed};
use self::origins::Origins;
pub(super) use self::others::is_collective;
pub(crate) use self::others::may_wait;
use self::pointers::Pointer;
use super::{Checkable, Refusal};
use crate::EntryPoint;
use crate::analysis::Program;
use crate::edit::Editor;
use crate::model::{Ty, Type, mask};
use crate::read::{Flow, Id, Inst, string};

/// A kernel whose pointers are gone.
pub(super) struct Addressed {
    /// Its function. After the kernel's own parameters come `sizes`, and then `regions`.
    pub function: Id,
    /// The parameters with the sizes of the kernel's memory, each after the position of that.
    pub sizes: Vec<(u32, Id)>,
    pub regions: Id,
    pub objects: Vec<Object>,
    /// By the result of the `OpUndef` that starts each. An `OpNop` ends it.
    pub accesses: HashMap<Id, Access>,
    /// The site of each barrier and each unreachable end, by the `OpUndef` before it.
    pub marks: HashMap<Id, usize>,
    /// Whether any access goes through a pointer that may lead anywhere.
    pub has_searches: bool,
    /// How the pixels of each image parameter are used. Those of images that are chosen at run time
    /// are under 0.
    pub pixels: HashMap<Id, Pixels>,
    /// Its description so far: the name, the sites, the objects and the files.
    pub checks: KernelChecks,
}

struct Rewriter<'a, 'e> {
    editor: &'e mut Editor<'a>,
    program: Program<'a>,
    kernel: Addressed,
    origins: Origins,
    pointers: HashMap<Id, Pointer>,
    /// The operands of the phis that stand for each phi of pointers.
    phis: HashMap<Id, Vec<Vec<Id>>>,
    /// The instructions at the function's start.
    head: Vec<u32>,
    /// Whether the editor has those now, and `head` the others.
    is_at_start: bool,
    /// What the head has worked out: an object's pointer to bytes, and its address as a named and as
    /// a generic pointer.
    bases: HashMap<usize, Id>,
    starts: HashMap<(usize, bool), Id>,
    /// How each group of objects is used.
    usages: BTreeMap<usize, Usage>,
    tables: BTreeMap<(StorageClass, access::Mode), [Id; 2]>,
    /// The integer type of an address.
    word: Id,
    boolean: Id,
    inst: Inst<'a>,
    files: HashMap<Id, u32>,
    /// The current file and line.
    line: (u32, u32),
}

/// Adds the new function after the old. `exposed` are the variables whose addresses are in constants.
pub(super) fn rewrite<'a>(
    editor: &mut Editor<'a>,
    function: Inst<'a>,
    entry_point: &EntryPoint,
    exposed: &[Id],
) -> Checkable<Addressed> {
    let program @ Program { code, model, .. } = editor.program;
    let flow = Flow::new(code, function);
    let (origins, objects) = Origins::new(program, function, &flow, exposed);
    let kernel = Addressed {
        function: function.id,
        sizes: Vec::new(),
        regions: editor.new_id(),
        objects,
        accesses: HashMap::new(),
        marks: HashMap::new(),
        pixels: HashMap::new(),
        has_searches: false,
        checks: KernelChecks { name: entry_point.name.clone(), ..KernelChecks::default() },
    };
    let mut rewriter = Rewriter {
        word: editor.declare(Op::TypeInt, 0, &[model.address_bits, 0]),
        boolean: editor.declare(Op::TypeBool, 0, &[]),
        editor,
        program,
        kernel,
        origins,
        pointers: HashMap::new(),
        phis: HashMap::new(),
        head: Vec::new(),
        is_at_start: false,
        bases: HashMap::new(),
        starts: HashMap::new(),
        usages: BTreeMap::new(),
        tables: BTreeMap::new(),
        inst: function,
        files: HashMap::new(),
        line: (0, 0),
    };
    let written = rewriter.function(function, &flow, entry_point);
    written.inspect_err(|_| rewriter.editor.swap(&mut Vec::new())).map(|()| rewriter.kernel)
}

impl<'a> Rewriter<'a, '_> {
    fn function(
        &mut self,
        function: Inst<'a>,
        flow: &Flow<'a>,
        entry: &EntryPoint,
    ) -> Checkable<()> {
        let code = self.program.code;
        self.declare_objects(function, entry)?;
        for inst in std::mem::take(&mut self.origins.constants) {
            self.inst = code.at(inst).map_or(function, Inst::operation);
            self.at_start(|this| this.pointer_result(this.inst))?;
        }
        let mut moves = self.announce_phis(flow);
        for (rank, block) in flow.blocks.iter().enumerate() {
            if rank > 0 {
                self.editor.add(Op::Label, 0, block.label.id, &[]);
            }
            block.body(code).try_for_each(|inst| self.instruction(inst))?;
            std::mem::take(&mut moves[rank]).into_iter().try_for_each(|it| self.pass(it))?;
            self.instruction(block.terminator)?;
        }
        self.inst = function;
        self.settle_usages()?;
        self.settle_pixels()?;
        self.at_start(Self::fill_tables);

        let mut body = Vec::new();
        self.editor.swap(&mut body);
        for inst in [function].into_iter().chain(code.parameters(function)) {
            self.editor.add(inst.op, inst.ty, inst.id, inst.args);
        }
        let long = self.editor.declare(Op::TypeInt, 0, &[64, 0]);
        for &(_, id) in &self.kernel.sizes {
            self.editor.add(Op::FunctionParameter, long, id, &[]);
        }
        let longs = self.editor.pointer_type(StorageClass::CrossWorkgroup, long);
        self.editor.add(Op::FunctionParameter, longs, self.kernel.regions, &[]);
        self.editor.add(Op::Label, 0, flow.blocks[0].label.id, &[]);
        self.editor.append(&self.head);
        self.editor.append(&body);
        self.editor.replace(function.id);
        Ok(())
    }

    fn instruction(&mut self, inst: Inst<'a>) -> Checkable<()> {
        use Op::*;
        self.inst = inst;
        match inst.op {
            _ if self.program.code.is_note(inst) => {}
            Nop | NoLine | LifetimeStart | LifetimeStop | AssumeTrueKHR | SelectionMerge => {}
            Line => self.note_line(inst),
            Variable => self.variable(inst)?,
            Load => self.load(inst)?,
            Store => self.store(inst.arg(0), inst.arg(1), inst.args_from(2))?,
            CopyMemory | CopyMemorySized => self.copy(inst)?,
            GroupAsyncCopy => self.async_copy(inst)?,
            ExtInst => self.standard(inst)?,
            ImageRead | ImageWrite | ImageSampleExplicitLod => self.pixel(inst)?,
            Unreachable => {
                self.mark(Action::Unreachable);
                self.editor.add(Return, 0, 0, &[]);
            }
            _ if self.pointee(inst.id).is_some() => self.pointer_result(inst)?,
            FunctionCall => self.imported(inst)?,
            op if calls::is_atomic(op) => self.atomic(inst)?,
            _ => self.other(inst)?,
        }
        Ok(())
    }

    fn note_line(&mut self, inst: Inst<'_>) {
        let Some(name) = self.program.code.def_of(inst.arg(0), Op::String) else { return };
        let files = &mut self.kernel.checks.files;
        let file = self.files.entry(name.id).or_insert_with(|| {
            let name = string(&name.args[..name.args.len().min(1024)]);
            files.push(name.strip_prefix("./").unwrap_or(&name).into());
            files.len() as u32 - 1
        });
        self.line = (*file, inst.arg(1));
    }

    /// Adds a site at the current line, and returns its place among them.
    fn site(&mut self, action: Action) -> usize {
        let ((file, line), sites) = (self.line, &mut self.kernel.checks.sites);
        let status = Status::Checked;
        sites.push(Site { action, status, object: 0, bytes: 0, align: 1, axis: 0, file, line });
        sites.len() - 1
    }

    /// Marks the next instruction as a site that is no access.
    fn mark(&mut self, action: Action) {
        let (site, marker) = (self.site(action), self.editor.value(Op::Undef, self.boolean, &[]));
        self.kernel.marks.insert(marker, site);
    }

    fn refuse(&self, reason: impl Into<String>) -> Refusal {
        let mut refusal = Refusal::of(self.program.code, self.inst, reason);
        if let (Some(file), 1..) = (self.kernel.checks.files.get(self.line.0 as usize), self.line.1)
        {
            refusal.instruction += &format!(" at {}:{}", file.escape_debug(), self.line.1);
        }
        refusal
    }

    /// Runs `write` with its instructions going to the function's start.
    fn at_start<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        if self.is_at_start {
            return write(self);
        }
        self.editor.swap(&mut self.head);
        self.is_at_start = true;
        let result = write(self);
        self.is_at_start = false;
        self.editor.swap(&mut self.head);
        result
    }

    fn type_of(&self, id: Id) -> Ty {
        self.program.model.type_of(self.program.code, id)
    }

    /// The id of the type of `id`.
    fn type_id(&self, id: Id) -> Id {
        self.program.code.def(id).map_or(0, |inst| inst.ty)
    }

    fn pointee(&self, id: Id) -> Option<Ty> {
        self.program.model.types.pointee(self.type_of(id))
    }

    fn is_handle(&self, ty: Ty) -> bool {
        matches!(self.program.model.types[ty], Type::Image(_) | Type::Sampler)
    }

    /// A constant as wide as an address.
    fn constant(&mut self, value: u64) -> Id {
        let bits = self.program.model.address_bits;
        self.editor.constant(self.word, bits, value & mask(bits))
    }

    /// An instruction whose result is as wide as an address.
    fn compute(&mut self, op: Op, args: &[Id]) -> Id {
        self.editor.value(op, self.word, args)
    }

    /// The scalar integer `id` as wide as an address. `op` says how it is widened.
    fn widened(&mut self, op: Op, id: Id) -> Checkable<Id> {
        match self.program.model.types[self.type_of(id)] {
            Type::Int(bits) if bits == self.program.model.address_bits => Ok(id),
            Type::Int(..=64) | Type::Bool => Ok(self.compute(op, &[id])),
            _ => Err(self.refuse("an index or a count is no integer of up to 64 bits")),
        }
    }
}
