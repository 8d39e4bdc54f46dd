//! Checks that operands have the types their instructions need.
//!
//! The rules are those whose breach means damage. Compilers bend others, such as integer
//! arithmetic on booleans, and drivers take their modules.

use spirv::Op;

use super::code::{Code, Id, Inst};
use crate::Result;
use crate::model::{Model, Ty, Type};

pub(crate) fn check(code: &Code, model: &Model) -> Result<()> {
    let mut rules = Rules { code, model, returns: Ty::VOID };
    for inst in code.instructions() {
        if inst.op == Op::Function {
            rules.returns = model.types.of(inst.ty);
        }
        inst.ensure(
            rules.fits(inst.operation()).unwrap_or(false),
            "has an operand of the wrong type",
        )?;
    }
    Ok(())
}

struct Rules<'a> {
    code: &'a Code,
    model: &'a Model,
    /// The current function's return type.
    returns: Ty,
}

impl Rules<'_> {
    fn type_of(&self, id: Id) -> Ty {
        self.model.type_of(self.code, id)
    }

    /// Whether `types` are the parameters of the `OpTypeFunction` that `function` has.
    fn matches(&self, function: Inst<'_>, types: impl Iterator<Item = Ty>) -> Option<bool> {
        let signature = self.code.def(function.arg(1))?;
        Some(signature.args.iter().map(|&id| self.model.types.of(id)).eq(types))
    }

    fn fits(&self, inst: Inst<'_>) -> Option<bool> {
        use Op::*;
        let types = &self.model.types;
        let result = types.of(inst.ty);
        let arg = |index| self.type_of(inst.arg(index));
        let all = |ids: &[Id], ty| ids.iter().all(|&id| self.type_of(id) == ty);
        let is_int = |ty| matches!(types[types.lane(ty)], Type::Int(_) | Type::Bool);
        let is_float = |ty| matches!(types[types.lane(ty)], Type::Float(_));
        let is_bool = |ty| types[types.lane(ty)] == Type::Bool;
        let same_lanes = types.lanes(result) == types.lanes(arg(0));
        let holds = |pointer, value| Some(types.stores(types.pointee(pointer)?, value));
        let compares = is_bool(result) && same_lanes && all(inst.args, arg(0));
        Some(match inst.op {
            SNegate | Not | IAdd | ISub | IMul | UDiv | SDiv | UMod | SRem | SMod | BitwiseOr
            | BitwiseXor | BitwiseAnd => is_int(result) && all(inst.args, result),
            FNegate | FAdd | FSub | FMul | FDiv | FRem | FMod => {
                is_float(result) && all(inst.args, result)
            }
            ShiftLeftLogical | ShiftRightLogical | ShiftRightArithmetic => {
                is_int(result) && arg(0) == result && is_int(arg(1))
            }
            IEqual | INotEqual | UGreaterThan | SGreaterThan | UGreaterThanEqual
            | SGreaterThanEqual | ULessThan | SLessThan | ULessThanEqual | SLessThanEqual => {
                compares && !is_float(arg(0))
            }
            FOrdEqual
            | FUnordEqual
            | FOrdNotEqual
            | FUnordNotEqual
            | FOrdLessThan
            | FUnordLessThan
            | FOrdGreaterThan
            | FUnordGreaterThan
            | FOrdLessThanEqual
            | FUnordLessThanEqual
            | FOrdGreaterThanEqual
            | FUnordGreaterThanEqual
            | IsNan
            | IsInf
            | IsFinite
            | IsNormal
            | SignBitSet
            | LessOrGreater
            | Ordered
            | Unordered => compares && is_float(arg(0)),
            LogicalEqual | LogicalNotEqual | LogicalOr | LogicalAnd | LogicalNot => {
                compares && arg(0) == result
            }
            UConvert | SConvert | SatConvertSToU | SatConvertUToS => {
                same_lanes && is_int(result) && is_int(arg(0))
            }
            ConvertFToU | ConvertFToS => same_lanes && is_int(result) && is_float(arg(0)),
            ConvertSToF | ConvertUToF => same_lanes && is_float(result) && is_int(arg(0)),
            FConvert => same_lanes && is_float(result) && is_float(arg(0)),
            Select => is_bool(arg(0)) && all(inst.args_from(1), result),
            CopyObject => arg(0) == result,
            Phi => inst.args.iter().step_by(2).all(|&id| self.type_of(id) == result),
            Load => types.is_untyped(arg(0)) || holds(arg(0), result)?,
            Store => types.is_untyped(arg(0)) || holds(arg(0), arg(1))?,
            Variable => {
                types.pointee(result).is_some()
                    && self.code.def(inst.ty)?.arg(0) == inst.arg(0)
                    && (inst.args.len() == 1 || holds(result, arg(1))?)
            }
            AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain => {
                let skip =
                    1 + usize::from(matches!(inst.op, PtrAccessChain | InBoundsPtrAccessChain));
                let mut ty = types.pointee(arg(0))?;
                for &index in inst.args_from(skip) {
                    ty = types.member(ty, self.model.constants.int(index))?;
                }
                types.pointee(result).is_some()
                    && inst.args_from(1).iter().all(|&index| is_int(self.type_of(index)))
            }
            CompositeExtract => types.stores(types.nested(arg(0), inst.args_from(1))?, result),
            CompositeInsert => {
                arg(1) == result && types.stores(types.nested(result, inst.args_from(2))?, arg(0))
            }
            CompositeConstruct if types.lanes(result) > 1 => {
                let parts = || inst.args.iter().map(|&id| self.type_of(id));
                parts().all(|part| types.lane(part) == types.lane(result))
                    && Some(parts().map(|part| u64::from(types.lanes(part))).sum())
                        == types.count(result)
            }
            VectorExtractDynamic => types.lane(arg(0)) == result && is_int(arg(1)),
            VectorInsertDynamic => {
                arg(0) == result && arg(1) == types.lane(result) && is_int(arg(2))
            }
            VectorShuffle => {
                let lanes = types.lanes(arg(0)).saturating_add(types.lanes(arg(1)));
                [arg(0), arg(1)].iter().all(|&ty| types.lane(ty) == types.lane(result))
                    && inst.args_from(2).len() == types.lanes(result) as usize
                    && inst.args_from(2).iter().all(|&lane| lane < lanes || lane == u32::MAX)
            }
            ConstantComposite | SpecConstantComposite | CompositeConstruct => {
                // An extension continues the longest composites in further instructions.
                let is_whole = inst.args.len() > 65_000
                    || types.count(result).is_none_or(|count| count == inst.args.len() as u64);
                let mut parts = (0..).zip(inst.args);
                is_whole
                    && parts.all(|(index, &part)| {
                        let member = types.member(result, Some(index));
                        member.is_some_and(|member| types.stores(member, self.type_of(part)))
                    })
            }
            ConstantTrue | ConstantFalse | SpecConstantTrue | SpecConstantFalse => {
                types[result] == Type::Bool
            }
            Constant | SpecConstant => {
                matches!(self.code.def(inst.ty)?.op, TypeInt | TypeFloat)
            }
            BranchConditional => types[arg(0)] == Type::Bool,
            Switch => is_int(arg(0)) && types.lanes(arg(0)) == 1,
            Return => self.returns == Ty::VOID,
            ReturnValue => arg(0) == self.returns,
            Function => {
                let parameters = self.code.parameters(inst).map(|param| types.of(param.ty));
                self.matches(inst, std::iter::once(result).chain(parameters))?
            }
            FunctionCall => {
                let arguments = inst.args_from(1).iter().map(|&id| self.type_of(id));
                self.matches(self.code.def(inst.arg(0))?, std::iter::once(result).chain(arguments))?
            }
            _ => true,
        })
    }
}
