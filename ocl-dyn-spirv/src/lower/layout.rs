//! Structs, arrays and pointers in memory, with the module's layout on every target.
//!
//! Targets differ in how they align 64-bit numbers and wide vectors. So the source states each such
//! alignment, and has the driver's compiler assert every size and offset.

use spirv::{Decoration, Op};

use super::writer::Writer;
use crate::Result;
use crate::analysis::spaces::MEMORY;
use crate::model::{Ty, Type};

impl Writer<'_> {
    /// Declares `ty`. An array is a struct around the member `e`, so that it can be assigned. A
    /// pointer is a union around `p`, since some devices have short local pointers.
    pub fn record(&mut self, ty: Ty) -> Result<String> {
        let (model, layout, name) = (self.model, self.layout(ty)?, format!("spv_t{}", ty.0));
        let mut facts = vec![
            format!("sizeof({name}) == {}", layout.size),
            format!("__alignof__({name}) == {}", layout.align),
        ];
        let (keyword, members) = match model.types[ty] {
            Type::Pointer(class, _) => {
                let space = self.space(self.spaces.resolve(class, MEMORY))?;
                ("union", format!(" {space} void* p; {} bits;", self.size_type()))
            }
            Type::Array(element, length) => {
                ("struct", format!(" {} e[{length}];", self.member_type(element)?))
            }
            Type::Struct { ref members, packed } => {
                let mut text =
                    String::from(if self.target.cautious { " struct {} none;" } else { "" });
                let mut end = 0;
                for (index, &member) in members.iter().enumerate() {
                    let own = self.layout(member)?;
                    let attribute = if packed { String::new() } else { aligned(own.align) };
                    text += &format!(" {} m{index}{attribute};", self.member_type(member)?);
                    let offset = model.types.offset(ty, index as i64).unwrap_or(0) as u64;
                    if index > 0 {
                        facts.push(format!("__builtin_offsetof({name}, m{index}) == {offset}"));
                    }
                    end = offset + own.size;
                }
                if self.target.cautious && end < layout.size {
                    text += &format!(" uchar padding[{}];", layout.size - end);
                }
                ("struct", text)
            }
            _ => return Err(self.refuse("a type has no members")),
        };
        let attribute = match model.types[ty] {
            Type::Struct { packed: true, .. } => " __attribute__((packed))".into(),
            Type::Struct { .. } => String::new(),
            _ => aligned(layout.align),
        };
        Ok(self.declare(name, |name| {
            let head = format!("typedef {keyword} __attribute__((may_alias)){attribute}");
            let checks = facts.iter().map(|fact| format!("\n_Static_assert({fact}, \"layout\");"));
            format!("{head} {{{members} }} {name};") + &checks.collect::<String>()
        }))
    }

    /// Refuses offsets and strides other than OpenCL's, which no driver would follow.
    pub fn check_explicit_layouts(&mut self) -> Result<()> {
        let types = &self.model.types;
        for inst in self.code.globals() {
            let ty = types.of(inst.arg(0));
            let (stated, ours) = match (inst.op, &types[ty]) {
                (Op::MemberDecorate, _) if inst.arg(2) == Decoration::Offset as u32 => {
                    (inst.arg(3), types.offset(ty, inst.arg(1).into()))
                }
                (Op::Decorate, Type::Array(part, _) | Type::Pointer(_, part))
                    if inst.arg(1) == Decoration::ArrayStride as u32 =>
                {
                    (inst.arg(2), types.layout(*part).map(|layout| layout.size as i64))
                }
                _ => continue,
            };
            if let Some(ours) = ours.filter(|&ours| ours != i64::from(stated)) {
                self.inst = inst;
                return Err(
                    self.refuse(format!("it asks for {stated} bytes, and OpenCL has {ours}"))
                );
            }
        }
        Ok(())
    }
}

fn aligned(bytes: u64) -> String {
    if bytes > 4 { format!(" __attribute__((aligned({bytes})))") } else { String::new() }
}
