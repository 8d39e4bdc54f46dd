//! The instructions inside blocks, a family to a module.

mod atomic;
mod barrier;
mod bitcast;
mod call;
mod cast;
mod collective;
mod compare;
mod composite;
mod convert;
mod copy;
mod float;
mod generic;
mod group;
mod image;
mod imported;
mod integer;
mod memory;
mod pointer;
mod printf;
pub(super) mod standard;
mod vector_data;
mod wide;
mod work_item;

use spirv::Op;

pub(super) use self::barrier::LOCAL_BARRIER;
pub(super) use self::collective::{SCRATCH, SCRATCH_DECLARATION};
pub(super) use self::pointer::Hints;
pub(super) use self::work_item::{GROUP_SIZE, LOCAL_INDEX};
use super::writer::Writer;
use crate::Result;
use crate::analysis::mangling::tested_pointer;
use crate::model::{Ty, Type};
use crate::read::Inst;

impl<'a> Writer<'a> {
    /// Writes the statements for `inst`.
    pub fn instruction(&mut self, inst: Inst<'a>) -> Result<()> {
        self.inst = inst;
        if self.code.is_note(inst) {
            return Ok(());
        }
        match &self.tagged_operands(inst)[..] {
            [] => self.effect(inst)?.map_or(Ok(()), |value| self.define(inst, unwrapped(&value))),
            operands => self.for_each_space(inst, operands),
        }
    }

    /// Writes what `inst` does, and returns its result if that is to be declared.
    fn effect(&mut self, inst: Inst<'a>) -> Result<Option<String>> {
        use Op::*;
        match inst.op {
            Nop | Line | NoLine | LoopMerge | SelectionMerge | LifetimeStart | LifetimeStop
            | AssumeTrueKHR => Ok(()),
            // These are written where they are used.
            Undef | SampledImage => Ok(()),
            Load if self.symbols.built_in(inst.arg(0)).is_some() => Ok(()),
            Bitcast if self.pointer_slot(inst.id).is_some() => Ok(()),
            FConvert if self.is_put_off(inst) => Ok(()),

            Variable => self.variable(inst),
            Store => self.store(inst.arg(0), inst.arg(1), inst.args_from(2)),
            CopyMemory | CopyMemorySized => self.copy_memory(inst),
            ControlBarrier | MemoryBarrier | GroupWaitEvents => self.barrier(inst),
            ImageWrite => self.image_write(inst),
            AtomicStore | AtomicFlagClear => self.atomic(inst).map(drop),
            _ => {
                let expression = self.expression(inst)?;
                if self.model.types.of(inst.ty) != Ty::VOID {
                    return Ok(Some(self.relocated(inst, expression)));
                }
                if !expression.is_empty() {
                    self.line(format_args!("{expression};"));
                }
                Ok(())
            }
        }
        .map(|()| None)
    }

    /// The result of `inst`. Statements that it needs first are written on the way.
    fn expression(&mut self, inst: Inst<'a>) -> Result<String> {
        use Op::*;
        if let Some(pointer) = tested_pointer(self.symbols, inst) {
            return self.tested_cast(inst, pointer);
        }
        let is_wide = |id| matches!(self.model.types[self.type_of(id)], Type::Int(65..));
        let value = match inst.op {
            Phi => return self.phi(inst),
            FunctionCall => return self.call(inst),
            ExtInst => return self.standard(inst),
            Load => return self.load(inst),
            CopyObject | CopyLogical | ExpectKHR => return self.copy_object(inst),
            Image => return self.value(self.sampled_image(inst.arg(0))?.0),
            Select => return self.select(inst),
            CompositeExtract => return self.extract(inst),
            CompositeInsert => return self.insert(inst),
            CompositeConstruct | ConstantComposite | SpecConstantComposite => {
                return self.construct(inst);
            }
            IAddCarry | ISubBorrow | UMulExtended | SMulExtended => return self.extended(inst),
            AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain => {
                return self.access_chain(inst);
            }
            PtrCastToGeneric | GenericCastToPtr | ConvertUToPtr => {
                return self.pointer_cast(inst);
            }
            Bitcast if self.frame.offsets.get(inst.id).is_some() => return self.access_chain(inst),
            Bitcast if self.is_pointer(self.type_of(inst.id)) => return self.pointer_cast(inst),
            GroupAsyncCopy => return self.async_copy(inst),

            Bitcast => self.bitcast(inst),
            _ if is_wide(inst.id) || (inst.id != 0 && is_wide(inst.arg(0))) => self.wide(inst),
            SNegate | Not | IAdd | ISub | IMul | UDiv | SDiv | UMod | SRem | SMod | BitwiseOr
            | BitwiseXor | BitwiseAnd | ShiftLeftLogical | ShiftRightLogical
            | ShiftRightArithmetic | LogicalOr | LogicalAnd | LogicalNot | Any | All => {
                self.integer(inst)
            }
            BitCount | BitReverse | BitFieldInsert | BitFieldSExtract | BitFieldUExtract => {
                self.bits(inst)
            }
            FNegate | FAdd | FSub | FMul | FDiv | FRem | FMod | VectorTimesScalar | Dot => {
                self.float(inst)
            }
            op if compare::is_comparison(op) => self.compare(inst),
            ConvertFToU | ConvertFToS | ConvertSToF | ConvertUToF | UConvert | SConvert
            | FConvert | SatConvertSToU | SatConvertUToS | ConvertPtrToU => self.convert(inst),
            VectorShuffle => self.shuffle(inst),
            VectorExtractDynamic | VectorInsertDynamic => self.dynamic_lane(inst),
            PtrEqual | PtrNotEqual | PtrDiff | SizeOf | GenericPtrMemSemantics => {
                self.pointer_query(inst)
            }
            ImageRead | ImageSampleExplicitLod => self.image_read(inst),
            ImageQuerySize | ImageQuerySizeLod | ImageQueryFormat | ImageQueryOrder
            | ImageQueryLevels | ImageQuerySamples => self.image_query(inst),
            op if atomic::function(op).is_some() => self.atomic(inst),
            _ => self.group(inst),
        };
        value.map(|value| value.text)
    }
}

/// `expression` without parentheses around all of it.
fn unwrapped(expression: &str) -> &str {
    let Some(inner) = expression.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) else {
        return expression;
    };
    let depth = inner.bytes().try_fold(0usize, |depth, byte| match byte {
        b'(' => Some(depth + 1),
        b')' => depth.checked_sub(1),
        _ => Some(depth),
    });
    if depth == Some(0) { inner } else { expression }
}
