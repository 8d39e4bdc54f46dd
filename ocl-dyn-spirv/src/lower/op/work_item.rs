//! The built-in variables.

use std::fmt::Display;

use spirv::{BuiltIn, Op};

use super::group::BALLOT;
use crate::Result;
use crate::lower::number::{Num, Val};
use crate::lower::writer::Writer;
use crate::read::Id;

pub(in crate::lower) const LOCAL_INDEX: &str =
    "(get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0)";
pub(in crate::lower) const GROUP_SIZE: &str =
    "get_local_size(0) * get_local_size(1) * get_local_size(2)";
const GLOBAL_INDEX: &str = "((get_global_id(2) - get_global_offset(2)) * get_global_size(1) \
    + get_global_id(1) - get_global_offset(1)) * get_global_size(0) \
    + get_global_id(0) - get_global_offset(0)";

/// Work-groups can differ in size only from OpenCL C 2.0 on.
const ENQUEUED_SIZE: &str = "(uint dimension) {
#if __OPENCL_C_VERSION__ >= 200
  return get_enqueued_local_size(dimension);
#else
  return get_local_size(dimension);
#endif
}";

#[derive(Clone, Copy)]
enum Source {
    /// A function of the dimension.
    Dimensions(&'static str),
    Scalar(&'static str),
    SubGroup(&'static str),
    Mask(&'static str),
}

const BUILT_INS: [(BuiltIn, Source); 22] = {
    use {BuiltIn::*, Source::*};
    [
        (GlobalInvocationId, Dimensions("get_global_id")),
        (LocalInvocationId, Dimensions("get_local_id")),
        (WorkgroupId, Dimensions("get_group_id")),
        (GlobalSize, Dimensions("get_global_size")),
        (WorkgroupSize, Dimensions("get_local_size")),
        (EnqueuedWorkgroupSize, Dimensions("spv_enqueued_size")),
        (NumWorkgroups, Dimensions("get_num_groups")),
        (GlobalOffset, Dimensions("get_global_offset")),
        (WorkDim, Scalar("get_work_dim()")),
        (LocalInvocationIndex, Scalar(LOCAL_INDEX)),
        (GlobalLinearId, Scalar(GLOBAL_INDEX)),
        (SubgroupSize, SubGroup("get_sub_group_size()")),
        (SubgroupMaxSize, SubGroup("get_max_sub_group_size()")),
        (NumSubgroups, SubGroup("get_num_sub_groups()")),
        (NumEnqueuedSubgroups, SubGroup("get_enqueued_num_sub_groups()")),
        (SubgroupId, SubGroup("get_sub_group_id()")),
        (SubgroupLocalInvocationId, SubGroup("get_sub_group_local_id()")),
        (SubgroupEqMask, Mask("get_sub_group_eq_mask()")),
        (SubgroupGeMask, Mask("get_sub_group_ge_mask()")),
        (SubgroupGtMask, Mask("get_sub_group_gt_mask()")),
        (SubgroupLeMask, Mask("get_sub_group_le_mask()")),
        (SubgroupLtMask, Mask("get_sub_group_lt_mask()")),
    ]
};

impl Writer<'_> {
    fn source(&mut self, built_in: BuiltIn) -> Result<Source> {
        let found = BUILT_INS.iter().find(|&&(known, _)| known == built_in);
        let (_, source) =
            *found.ok_or_else(|| self.refuse(format!("OpenCL C has no {built_in:?}")))?;
        match source {
            Source::Dimensions(name) if built_in == BuiltIn::EnqueuedWorkgroupSize => {
                self.helper(name.into(), "size_t", ENQUEUED_SIZE);
            }
            Source::SubGroup(_) => self.need_sub_groups()?,
            Source::Mask(_) => self.need_sub_groups().and_then(|()| self.need_extension(BALLOT))?,
            _ => {}
        }
        Ok(source)
    }

    /// A built-in as a `num`. `dimension` picks one lane of a vector.
    pub(super) fn work_item(
        &mut self,
        built_in: BuiltIn,
        num: Num,
        dimension: Option<String>,
    ) -> Result<Val> {
        Ok(match (self.source(built_in)?, dimension) {
            (Source::Dimensions(name), Some(lane)) => {
                num.lane().cast(format_args!("{name}({lane})"))
            }
            (Source::Dimensions(name), None) => {
                num.build(|lane| num.lane().cast(format_args!("{name}({lane})")))
            }
            (Source::Scalar(text) | Source::SubGroup(text) | Source::Mask(text), _) => {
                num.cast(text)
            }
        })
    }

    /// The value of a built-in variable.
    pub fn built_in(&mut self, variable: Id) -> Result<String> {
        let built_in = self.symbols.built_in(variable).ok_or_else(|| self.refuse("no built-in"))?;
        let num = self.num(self.contents(self.def(variable)?)?.1)?;
        Ok(self.work_item(built_in, num, None)?.text)
    }

    /// One dimension of `vector`, if that was loaded from a built-in. It may be beyond the third.
    pub(super) fn built_in_lane(&mut self, vector: Id, lane: impl Display) -> Result<Option<Val>> {
        let load = self.code.def_of(vector, Op::Load);
        let Some(built_in) = load.and_then(|load| self.symbols.built_in(load.arg(0))) else {
            return Ok(None);
        };
        if !matches!(self.source(built_in)?, Source::Dimensions(_)) {
            return Ok(None);
        }
        let num = self.result_num()?;
        self.work_item(built_in, num, Some(lane.to_string())).map(Some)
    }
}
