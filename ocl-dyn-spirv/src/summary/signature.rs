//! From an entry point's function to its parameters.

use spirv::{
    AccessQualifier, Decoration, FunctionParameterAttribute as Attribute, Op, StorageClass,
};

use super::{Access, AddressSpace, Parameter, ParameterKind, ValueType};
use crate::Result;
use crate::model::{Model, Ty, Type};
use crate::read::{Code, Id, Inst};

/// The parameters of an `OpEntryPoint`. What is read is taken from `words_left`.
pub(super) fn parameters(
    code: &Code,
    model: &Model,
    entry: Inst<'_>,
    words_left: &mut usize,
) -> Result<Vec<Parameter>> {
    let mut spend = |words: usize| {
        let rest = words_left.checked_sub(words);
        *words_left = rest.ok_or_else(|| entry.invalid("repeats one function too often"))?;
        Ok(())
    };
    let function = code.def(entry.arg(1)).ok_or_else(|| entry.invalid("has no function"))?;
    entry.ensure(model.types.of(function.ty) == Ty::VOID, "names a function with a result")?;
    let first_block = code.body(function).find(|inst| inst.op == Op::Label);
    let first_block = first_block.ok_or_else(|| entry.invalid("names a function with no body"))?;
    spend(first_block.at - function.at)?;
    let own: Vec<_> = code.parameters(function).collect();
    let wrapped = wrapped(code, first_block, &own);
    spend(wrapped.map_or(0, |(_, words)| words))?;
    let mut twins = wrapped.into_iter().flat_map(|(function, _)| code.parameters(function));
    own.iter()
        .map(|&inst| {
            let ids = [inst.id, twins.next().map_or(inst.id, |twin| twin.id)];
            let name = ids.iter().find_map(|&id| model.decorations.name(code, id));
            spend(name.as_ref().map_or(0, |name| name.len() / 4))?;
            let read_only = ids.iter().any(|&id| {
                model.decorations.has_attribute(id, Attribute::NoWrite)
                    || model.decorations.has(id, Decoration::NonWritable)
            });
            let (type_name, kind) = classify(code, model, inst, read_only)
                .ok_or_else(|| inst.invalid("has a type that a kernel cannot take"))?;
            Ok(Parameter { name, type_name, kind })
        })
        .collect()
}

/// The function that `kernel` only forwards its parameters to.
pub(crate) fn forwarded_to(code: &Code, kernel: Inst<'_>) -> Option<Id> {
    let block = code.body(kernel).find(|inst| inst.op == Op::Label)?;
    Some(wrapped(code, block, &Vec::from_iter(code.parameters(kernel)))?.0.id)
}

/// The function that a kernel only forwards its parameters to, and the length of its head.
/// `llvm-spirv` writes every kernel so, and leaves the names on the inner function.
fn wrapped<'a>(code: &'a Code, block: Inst<'_>, own: &[Inst<'_>]) -> Option<(Inst<'a>, usize)> {
    let mut rest = code.starting_at(block.end);
    let (call, end) = (rest.next()?, rest.next()?);
    let forwards = call.op == Op::FunctionCall
        && end.op == Op::Return
        && call.args_from(1).iter().eq(own.iter().map(|parameter| &parameter.id));
    let function = code.def(call.arg(0)).filter(|_| forwards)?;
    let head = code.body(function).take_while(|inst| inst.op != Op::Label).last();
    Some((function, head.map_or(0, |last| last.end - function.at)))
}

fn classify(
    code: &Code,
    model: &Model,
    inst: Inst<'_>,
    read_only: bool,
) -> Option<(String, ParameterKind)> {
    let types = &model.types;
    let name = |ty| match (ValueType::new(types, ty), &types[ty]) {
        (Some(plain), _) => plain.to_string(),
        (_, Type::Struct { .. }) => "struct".into(),
        (_, Type::Array(..)) => "array".into(),
        (_, Type::Pointer(..)) => "void*".into(),
        _ => "void".into(),
    };
    let value = |ty| {
        let size = usize::try_from(types.layout(ty)?.size).ok()?;
        Some((name(ty), ParameterKind::Value { ty: ValueType::new(types, ty), size }))
    };
    let access = |qualifier| match qualifier {
        AccessQualifier::ReadOnly => Access::ReadOnly,
        AccessQualifier::WriteOnly => Access::WriteOnly,
        AccessQualifier::ReadWrite => Access::ReadWrite,
    };
    let ty = types.of(inst.ty);
    let pointer = |class: StorageClass, pointee| {
        let space = match class {
            StorageClass::Function => return value(pointee),
            StorageClass::UniformConstant => AddressSpace::Constant,
            StorageClass::Workgroup => AddressSpace::Local,
            StorageClass::CrossWorkgroup
            | StorageClass::DeviceOnlyINTEL
            | StorageClass::HostOnlyINTEL => AddressSpace::Global,
            _ => return None,
        };
        let read_only = read_only || space == AddressSpace::Constant;
        let type_name = name(pointee) + "*";
        let pointee = ValueType::new(types, pointee);
        Some((type_name, ParameterKind::Pointer { space, pointee, read_only }))
    };
    let first_operand = code.def(inst.ty)?.arg(0);
    match types[ty] {
        Type::Pointer(class, pointee) => pointer(class, pointee),
        _ if types.is_untyped(ty) => pointer(StorageClass::from_u32(first_operand)?, Ty::VOID),
        Type::Image(image) => Some((image.name(), ParameterKind::Image(access(image.access)))),
        Type::Sampler => Some(("sampler_t".into(), ParameterKind::Sampler)),
        Type::Other(Op::TypeQueue) => Some(("queue_t".into(), ParameterKind::Queue)),
        Type::Other(Op::TypePipe) => {
            let qualifier = AccessQualifier::from_u32(first_operand)?;
            Some(("pipe".into(), ParameterKind::Pipe(access(qualifier))))
        }
        Type::Event => None,
        _ => value(ty),
    }
}
