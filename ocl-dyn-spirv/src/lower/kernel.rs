//! The kernels, which declare local memory and call the entry points' functions.

use spirv::{ExecutionMode, Op, StorageClass};

use super::function::Frame;
use super::names;
use super::number::Num;
use super::op::{SCRATCH, SCRATCH_DECLARATION};
use super::writer::Writer;
use crate::Result;
use crate::model::{ExecutionModes, Type};
use crate::read::{Id, Inst, string};

impl<'a> Writer<'a> {
    /// Writes every kernel, and returns the function of each, and its name in the module and in the
    /// source.
    pub fn kernels(&mut self) -> Result<Vec<(Id, String, String)>> {
        let code = self.code;
        self.check_modes()?;
        let modes = ExecutionModes::new(code, self.model);
        let mut kernels = Vec::new();
        for entry in code.globals().filter(|inst| inst.op == Op::EntryPoint) {
            let own = string(entry.args_from(2));
            let name = match names::is_free(&own) {
                true => own.clone(),
                false => format!("spv_kernel{}", kernels.len()),
            };
            self.kernel(entry, &name, &modes)?;
            kernels.push((entry.arg(1), own, name));
        }
        Ok(kernels)
    }

    /// Refuses the execution modes that change results and that OpenCL C cannot ask for.
    fn check_modes(&mut self) -> Result<()> {
        use ExecutionMode::*;
        for inst in self.code.globals().filter(|inst| inst.op == Op::ExecutionMode) {
            self.inst = inst;
            if let Some(
                mode @ (Initializer
                | Finalizer
                | DenormFlushToZero
                | RoundingModeRTZ
                | RoundingModeRTPINTEL
                | RoundingModeRTNINTEL
                | FloatingPointModeALTINTEL),
            ) = ExecutionMode::from_u32(inst.arg(1))
            {
                return Err(self.refuse(format!("OpenCL C has no {mode:?} mode")));
            }
        }
        Ok(())
    }

    fn kernel(&mut self, entry: Inst<'a>, name: &str, modes: &ExecutionModes) -> Result<()> {
        self.inst = entry;
        self.frame = Frame { start: usize::MAX, ..Frame::default() };
        let mut attributes = String::new();
        for (mode, attribute) in [
            (ExecutionMode::LocalSize, "reqd_work_group_size"),
            (ExecutionMode::LocalSizeHint, "work_group_size_hint"),
        ] {
            if let Some([x, y, z]) = modes.get(entry.arg(1), mode) {
                attributes += &format!("__attribute__(({attribute}({x}, {y}, {z}))) ");
            }
        }
        if let Some([size, ..]) = modes.get(entry.arg(1), ExecutionMode::SubgroupSize) {
            self.need_extension("cl_intel_required_subgroup_size")?;
            attributes += &format!("__attribute__((intel_reqd_sub_group_size({size}))) ");
        }

        let function = self.symbols.resolve(entry.arg(1));
        let written = self.written.get(&function).ok_or_else(|| self.refuse("it is imported"))?;
        let (own, variables) = (written.parameters.clone(), written.kernel_variables.clone());
        let (mut parameters, mut arguments) = (Vec::new(), Vec::new());
        for (index, &id) in own.iter().enumerate() {
            let (ty, argument) = self.kernel_parameter(id, format!("a{index}"))?;
            parameters.push(format!("{ty} a{index}"));
            arguments.push((id, argument));
        }
        for id in variables {
            if id == SCRATCH {
                self.line(SCRATCH_DECLARATION);
                arguments.push((id, "v0".into()));
            } else {
                arguments.push((id, self.kernel_variable(id)?));
            }
        }
        if let Some(guarded) = self.guarded.get(&function) {
            let last = self.checked_call(function, guarded, &arguments)?;
            parameters.extend(last.iter().map(|&it| it.into()));
        } else {
            let values: Vec<_> = arguments.into_iter().map(|(_, value)| value).collect();
            self.line(format_args!("spv_f{function}({});", values.join(", ")));
        }
        // A driver's headers may have a macro of any name.
        let (parameters, body) = (parameters.join(", "), std::mem::take(&mut self.frame.body));
        self.file.functions += &format!(
            "\n#undef {name}\nkernel {attributes}void {name}({parameters}) {{\n{body}}}\n"
        );
        self.check_size(0)
    }

    /// The type of the kernel's parameter `name`, and the argument that the function gets for it.
    fn kernel_parameter(&mut self, id: Id, name: String) -> Result<(String, String)> {
        let ty = self.type_of(id);
        if let Some(handle) = self.handle_type(ty)? {
            return Ok((handle, name));
        }
        let (ty, take) = match self.model.types[ty] {
            Type::Pointer(StorageClass::Function, pointee) => (pointee, "&"),
            // A driver may align local memory by the parameter's type, and the kernel may cast it.
            Type::Pointer(StorageClass::Workgroup, pointee) => {
                let natural = self.model.types.layout(pointee).map_or(1, |layout| layout.align);
                let align = natural.max(self.declared_alignment(id).unwrap_or(1));
                let unit = Num::aligned_to(align.max(16));
                let argument = format!("({}){name}", self.value_type(id, ty)?);
                return Ok((format!("local {unit}*{}", self.restrict(id)), argument));
            }
            Type::Pointer(class, pointee) => {
                let (space, pointee) = (self.space(class)?, self.member_type(pointee)?);
                return Ok((format!("{space} {pointee}*{}", self.restrict(id)), name));
            }
            Type::Bool => return Ok(("uchar".into(), format!("{name} != 0"))),
            Type::Other(_) => return self.member_type(ty).map(|ty| (ty, name)),
            _ => (ty, ""),
        };
        if take.is_empty() && !self.is_aggregate(ty) {
            return Ok((self.member_type(ty)?, name));
        }
        // A copy can be aligned and indexed on every driver, which a parameter cannot.
        let (layout, copy) = (self.layout(ty)?, self.temporary());
        let declaration = self.declaration(id, ty, &copy)?;
        let copy = self.object(id, ty, copy);
        // A kernel may not take pointers inside a struct, and rusticl misreads a packed one.
        let given = match layout.has_pointer || self.target.cautious {
            true => self.bytes_type(layout.size, layout.align),
            false => self.member_type(ty)?,
        };
        if self.target.cautious && layout.align == 1 && layout.size <= 4096 {
            self.line(format_args!("{declaration};"));
            for index in 0..layout.size {
                self.line(format_args!("((private uchar*)&{copy})[{index}] = {name}.e[{index}];"));
            }
        } else {
            self.line(format_args!("{declaration}; *(private {given}*)&{copy} = {name};"));
        }
        Ok((given, format!("{take}{copy}")))
    }
}
