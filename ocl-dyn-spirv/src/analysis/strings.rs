//! The string literals of a program.

use spirv::{Op, StorageClass};

use super::Program;
use crate::model::Type;
use crate::read::Id;

/// The text at an offset in a variable, if that is a constant array of bytes.
pub(crate) fn literal(program: Program<'_>, variable: Id, offset: u64) -> Option<Vec<u8>> {
    let (types, constants) = (&program.model.types, &program.model.constants);
    let variable = program.code.def_of(variable, Op::Variable)?;
    let value = program.code.def(variable.arg(1))?;
    let is_text = variable.arg(0) == StorageClass::UniformConstant as u32
        && matches!(types[types.of(value.ty)], Type::Array(part, _) if types[part] == Type::Int(8));
    let ids = match value.op {
        _ if !is_text => return None,
        Op::ConstantNull => &[],
        Op::ConstantComposite | Op::SpecConstantComposite => {
            value.args.get(usize::try_from(offset).ok()?..)?
        }
        _ => return None,
    };
    let bytes = ids.iter().map(|&id| constants.int(id).map(|byte| byte as u8));
    bytes.take_while(|&byte| byte != Some(0)).collect()
}
