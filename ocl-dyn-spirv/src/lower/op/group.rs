//! Operations across a work-group or a sub-group.

use spirv::{GroupOperation, Op, Scope};

use crate::Result;
use crate::lower::number::{Num, Val};
use crate::lower::writer::Writer;
use crate::read::Inst;

const VOTE: &str = "cl_khr_subgroup_non_uniform_vote";
pub(super) const BALLOT: &str = "cl_khr_subgroup_ballot";
const SHUFFLE: &str = "cl_khr_subgroup_shuffle";
const RELATIVE: &str = "cl_khr_subgroup_shuffle_relative";
const ARITHMETIC: &str = "cl_khr_subgroup_non_uniform_arithmetic";
const CLUSTERED: &str = "cl_khr_subgroup_clustered_reduce";

/// The function's name after `work_group_` or `sub_group_`, with `*` for the kind of reduction or
/// scan, and the extension that it needs.
fn function(op: Op) -> Option<(&'static str, Option<&'static str>)> {
    use Op::*;
    Some(match op {
        GroupAll => ("all", None),
        GroupAny => ("any", None),
        GroupBroadcast => ("broadcast", None),
        GroupIAdd | GroupFAdd => ("*_add", None),
        GroupFMin | GroupUMin | GroupSMin => ("*_min", None),
        GroupFMax | GroupUMax | GroupSMax => ("*_max", None),
        GroupIMulKHR | GroupFMulKHR => ("*_mul", Some(ARITHMETIC)),
        GroupBitwiseAndKHR => ("*_and", Some(ARITHMETIC)),
        GroupBitwiseOrKHR => ("*_or", Some(ARITHMETIC)),
        GroupBitwiseXorKHR => ("*_xor", Some(ARITHMETIC)),
        GroupLogicalAndKHR => ("*_logical_and", Some(ARITHMETIC)),
        GroupLogicalOrKHR => ("*_logical_or", Some(ARITHMETIC)),
        GroupLogicalXorKHR => ("*_logical_xor", Some(ARITHMETIC)),
        GroupNonUniformElect => ("elect", Some(VOTE)),
        GroupNonUniformAll => ("non_uniform_all", Some(VOTE)),
        GroupNonUniformAny => ("non_uniform_any", Some(VOTE)),
        GroupNonUniformAllEqual => ("non_uniform_all_equal", Some(VOTE)),
        GroupNonUniformBroadcast => ("non_uniform_broadcast", Some(BALLOT)),
        GroupNonUniformBroadcastFirst => ("broadcast_first", Some(BALLOT)),
        GroupNonUniformBallot => ("ballot", Some(BALLOT)),
        GroupNonUniformInverseBallot => ("inverse_ballot", Some(BALLOT)),
        GroupNonUniformBallotBitExtract => ("ballot_bit_extract", Some(BALLOT)),
        GroupNonUniformBallotBitCount => ("ballot_*", Some(BALLOT)),
        GroupNonUniformBallotFindLSB => ("ballot_find_lsb", Some(BALLOT)),
        GroupNonUniformBallotFindMSB => ("ballot_find_msb", Some(BALLOT)),
        GroupNonUniformShuffle => ("shuffle", Some(SHUFFLE)),
        GroupNonUniformShuffleXor => ("shuffle_xor", Some(SHUFFLE)),
        GroupNonUniformShuffleUp => ("shuffle_up", Some(RELATIVE)),
        GroupNonUniformShuffleDown => ("shuffle_down", Some(RELATIVE)),
        GroupNonUniformRotateKHR => ("rotate", Some("cl_khr_subgroup_rotate")),
        GroupNonUniformIAdd | GroupNonUniformFAdd => ("*_add", Some(ARITHMETIC)),
        GroupNonUniformIMul | GroupNonUniformFMul => ("*_mul", Some(ARITHMETIC)),
        GroupNonUniformSMin | GroupNonUniformUMin | GroupNonUniformFMin => {
            ("*_min", Some(ARITHMETIC))
        }
        GroupNonUniformSMax | GroupNonUniformUMax | GroupNonUniformFMax => {
            ("*_max", Some(ARITHMETIC))
        }
        GroupNonUniformBitwiseAnd => ("*_and", Some(ARITHMETIC)),
        GroupNonUniformBitwiseOr => ("*_or", Some(ARITHMETIC)),
        GroupNonUniformBitwiseXor => ("*_xor", Some(ARITHMETIC)),
        GroupNonUniformLogicalAnd => ("*_logical_and", Some(ARITHMETIC)),
        GroupNonUniformLogicalOr => ("*_logical_or", Some(ARITHMETIC)),
        GroupNonUniformLogicalXor => ("*_logical_xor", Some(ARITHMETIC)),
        _ => return None,
    })
}

impl Writer<'_> {
    /// The whole name of the function for `inst`, and the index of its first argument. A work-group
    /// operation that the device has no function for has no name.
    fn group_function(&mut self, inst: Inst<'_>) -> Result<(Option<String>, usize)> {
        use GroupOperation::*;
        let unknown = || self.refuse("the lowering does not support it");
        let (name, mut extension) = function(inst.op).ok_or_else(unknown)?;
        let has_kind = name.contains('*');
        let kind = match (GroupOperation::from_u32(inst.arg(1)), extension) {
            _ if !has_kind => "",
            (Some(Reduce), Some(BALLOT)) => "bit_count",
            (Some(InclusiveScan), Some(BALLOT)) => "inclusive_scan",
            (Some(ExclusiveScan), Some(BALLOT)) => "exclusive_scan",
            (Some(Reduce), _) => "reduce",
            (Some(InclusiveScan), _) => "scan_inclusive",
            (Some(ExclusiveScan), _) => "scan_exclusive",
            (Some(ClusteredReduce), Some(ARITHMETIC)) => {
                extension = Some(CLUSTERED);
                "clustered_reduce"
            }
            _ => return Err(unknown()),
        };
        let variant = match inst.op {
            Op::GroupNonUniformRotateKHR if inst.args.len() > 3 => "clustered_",
            _ if extension == Some(ARITHMETIC) => "non_uniform_",
            _ => "",
        };
        let (first, feature) =
            (1 + usize::from(has_kind), "__opencl_c_work_group_collective_functions");
        let is_uniform =
            extension.is_none() || (inst.op as u32 >= Op::GroupIMulKHR as u32 && inst.arg(1) < 3);
        let group = match self.scope(inst.arg(0)) {
            Scope::Subgroup => self.need_sub_groups().map(|()| "sub")?,
            Scope::Workgroup if inst.op == Op::GroupBroadcast && self.frame.is_checked => {
                return Ok((None, first));
            }
            Scope::Workgroup if extension.is_none() && self.need_feature(feature).is_ok() => "work",
            Scope::Workgroup if is_uniform => return Ok((None, first)),
            _ => return Err(self.refuse("OpenCL C does not have it for this scope")),
        };
        extension.map_or(Ok(()), |name| self.need_extension(name))?;
        Ok((Some(format!("{group}_group_{variant}{}", name.replace('*', kind))), first))
    }

    pub(super) fn group(&mut self, inst: Inst<'_>) -> Result<Val> {
        use Op::*;
        let (function, first) = self.group_function(inst)?;
        let num = self.result_num()?;
        if let Some(function) = function.as_ref().filter(|_| inst.args.len() <= first) {
            return Ok(num.lane().truth(format_args!("{function}() != 0")));
        }
        let mut rest = std::string::String::new();
        for index in first + 1..inst.args.len() {
            let id = self.operand(index)?;
            let is_limited = self.frame.is_checked && self.scope(inst.arg(0)) == Scope::Subgroup;
            rest.extend((0..id.num.lanes).map(|lane| match is_limited {
                true => format!(", (uint){} % get_sub_group_size()", id.lane(lane)),
                false => format!(", (uint){}", id.lane(lane)),
            }));
        }
        let data = self.widened_operand(first)?;
        let data = self.keep(data.num, data);
        // The functions take scalars of at least 32 bits, and an `int` for a boolean.
        let signed =
            matches!(inst.op, GroupSMin | GroupSMax | GroupNonUniformSMin | GroupNonUniformSMax);
        let function = function.unwrap_or_else(|| {
            let lane = data.num.lane().with_bits(data.num.width().max(32));
            rest = match inst.op {
                GroupBroadcast => format!(
                    ", v0{rest}{}",
                    ", 0".repeat(3 - rest.matches(", (uint)").count().min(3))
                ),
                GroupAny => ", v0".into(),
                GroupAll => ", v0, 0".into(),
                _ => format!(", v0, {}", inst.arg(1)),
            };
            self.collective(inst.op, &if signed { lane.signed() } else { lane.to_string() })
        });
        let call = |lane| {
            let value = data.lane(lane).resize(data.num.width().max(32), signed);
            format!("{function}({}{rest})", value.with_sign(signed || data.num.bits == 1))
        };
        let truth = |call| Num::int(32).truth(format_args!("{call} != 0"));
        Ok(match inst.op {
            GroupNonUniformBallot => num.of(call(0)),
            GroupNonUniformInverseBallot | GroupNonUniformBallotBitExtract => {
                truth(format!("{function}({data}{rest})"))
            }
            GroupNonUniformBallotBitCount
            | GroupNonUniformBallotFindLSB
            | GroupNonUniformBallotFindMSB => num.cast(format_args!("{function}({data})")),
            GroupNonUniformAllEqual => {
                let lanes: Vec<_> =
                    (0..data.num.lanes).map(|lane| truth(call(lane)).text).collect();
                num.wrap(lanes.join(" & "))
            }
            _ if num.float => self.narrow(num, num.widened().build(call).text),
            _ if num.bits == 1 => num.build(|lane| truth(call(lane))),
            // A scan starts from the largest or the smallest `int`.
            _ if signed && num.bits < 32 => num.build(|lane| {
                num.lane().cast(format_args!("convert_{}_sat({})", num.lane().signed(), call(lane)))
            }),
            _ => num.build(|lane| num.lane().cast(call(lane))),
        })
    }
}
