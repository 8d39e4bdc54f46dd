//! Checks that instructions are whole and in place, and that ids lead where they should.

use std::ops::Range;

use spirv::{Decoration, Op};

use super::code::{Code, Id, Inst};
use super::grammar::visit_ids;
use crate::{Error, Result};

/// Where the reader is in the module.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Globals,
    Parameters,
    Block,
    BetweenBlocks,
    BetweenFunctions,
}

pub(super) fn check(code: &Code) -> Result<()> {
    let globals_end = code.globals().last().map_or(0, |inst| inst.end);
    let mut place = Place::Globals;
    let mut function = 0..0;
    for inst in code.instructions() {
        place = advance(place, inst)?;
        let computes = inst.op == Op::ExtInst && code.is_from_set(inst, "OpenCL.std\0");
        inst.ensure(!computes || place == Place::Block, "is out of place")?;
        if inst.op == Op::Function {
            function = inst.at..code.body(inst).last().map_or(inst.end, |last| last.end);
        }
        check_ids(code, inst, globals_end, &function)?;
    }
    match place {
        Place::Globals | Place::BetweenFunctions => Ok(()),
        _ => Err(code.invalid_end("the module ends inside a function")),
    }
}

fn advance(place: Place, inst: Inst<'_>) -> Result<Place> {
    use Place::*;
    Ok(match (inst.op, place) {
        (Op::Line | Op::NoLine | Op::Nop | Op::ExtInst | Op::ExtInstWithForwardRefsKHR, _) => place,
        (Op::Function, Globals | BetweenFunctions) => Parameters,
        (Op::FunctionParameter, Parameters) => Parameters,
        (Op::Label, Parameters | BetweenBlocks) => Block,
        (Op::FunctionEnd, Parameters | BetweenBlocks) => BetweenFunctions,
        (Op::Label | Op::FunctionEnd, Block) => {
            return Err(inst.invalid("follows a block that has no terminator"));
        }
        (Op::Function | Op::FunctionParameter | Op::Label | Op::FunctionEnd, _) => {
            return Err(inst.invalid("is out of place"));
        }
        (Op::Variable | Op::UntypedVariableKHR | Op::Undef, Globals | Block) => place,
        (op, Globals) if is_declaration(op) => Globals,
        // Extensions add declarations of their own.
        (op, Globals) if op as u32 >= FIRST_EXTENSION_OPCODE => Globals,
        (op, Block) if is_terminator(op) => BetweenBlocks,
        (op, Block) if !is_declaration(op) => Block,
        _ => return Err(inst.invalid("is out of place")),
    })
}

const FIRST_EXTENSION_OPCODE: u32 = 4096;

pub(super) fn is_terminator(op: Op) -> bool {
    use Op::*;
    matches!(op, Branch | BranchConditional | Switch | Return | ReturnValue | Unreachable)
}

fn is_declaration(op: Op) -> bool {
    use Op::*;
    op.is_type()
        || op.is_constant()
        || op.is_annotation()
        || op.is_debug()
        || matches!(op, Capability | Extension | ExtInstImport | MemoryModel | EntryPoint)
        || matches!(op, ExecutionMode | ExecutionModeId | ConstantPipeStorage)
}

fn check_ids(code: &Code, inst: Inst<'_>, globals_end: usize, scope: &Range<usize>) -> Result<()> {
    let def = |id| code.def(id).ok_or_else(|| undefined(inst, id));
    if inst.end - inst.at - inst.args.len() == 3 {
        let ty = def(inst.ty)?;
        inst.ensure(ty.op.is_type() && ty.at < inst.at, "has a result type that is no type")?;
    }
    visit_ids(code, inst, &mut |index| {
        let target = def(inst.args[index])?;
        if inst.op.is_annotation() || inst.op.is_debug() {
            return Ok(());
        }
        let visible =
            target.at < globals_end || target.op == Op::Function || scope.contains(&target.at);
        inst.ensure(visible, "uses an id of another function")?;
        // Only variables, functions and announced pointers can be named before they are declared.
        let is_early = inst.id != 0 && inst.at <= target.at && inst.at < globals_end;
        let may_be_early = matches!(target.op, Op::Variable | Op::Function) || inst.op.is_type();
        inst.ensure(!is_early || may_be_early, "uses an id before its definition")?;
        let fits = match expected(inst, index) {
            Expected::Op(op) => target.op == op,
            Expected::Value => target.ty != 0 && target.op != Op::Function,
            Expected::Any => true,
        };
        if fits {
            return Ok(());
        }
        Err(inst.invalid(format_args!("cannot use %{}, which is an {}", target.id, target.name())))
    })
}

/// Drivers ignore a decoration of an id that is never defined, and so compute something else.
fn undefined(inst: Inst<'_>, id: Id) -> Error {
    let cause = match (inst.op, Decoration::from_u32(inst.arg(1))) {
        (Op::Decorate, Some(Decoration::SaturatedConversion | Decoration::FPRoundingMode)) => {
            "; llvm-spirv has lost a conversion's saturation or rounding, so compile with -O0"
        }
        _ => "",
    };
    inst.invalid(format_args!("uses %{id}, which is never defined{cause}"))
}

enum Expected {
    Op(Op),
    Value,
    Any,
}

/// What the id at `index` of `inst.args` must be.
fn expected(inst: Inst<'_>, index: usize) -> Expected {
    match (inst.op, index) {
        (Op::Branch | Op::LoopMerge | Op::SelectionMerge, _)
        | (Op::BranchConditional | Op::Switch, 1..) => Expected::Op(Op::Label),
        (Op::Phi, _) if index % 2 == 1 => Expected::Op(Op::Label),
        (Op::FunctionCall | Op::ExecutionMode | Op::ExecutionModeId, 0) | (Op::EntryPoint, 1) => {
            Expected::Op(Op::Function)
        }
        (Op::EntryPoint, _) => Expected::Op(Op::Variable),
        (Op::Function, _) => Expected::Op(Op::TypeFunction),
        (Op::ExtInst, 0) => Expected::Op(Op::ExtInstImport),
        // Device-side enqueue takes functions, and Intel's alias lists have no type.
        (op, _) if (Op::EnqueueKernel as u32..Op::RetainEvent as u32).contains(&(op as u32)) => {
            Expected::Any
        }
        (Op::GetKernelLocalSizeForSubgroupCount | Op::GetKernelMaxNumSubgroups, _)
        | (Op::Load, 1..)
        | (Op::Store | Op::CopyMemory, 2..)
        | (Op::CopyMemorySized, 3..) => Expected::Any,
        (op, _) if op.is_type() || op as u32 >= FIRST_EXTENSION_OPCODE => Expected::Any,
        _ => Expected::Value,
    }
}
