//! Work-group operations through local memory, for devices that have no functions for them.
//!
//! Each helper ends with a barrier, so the next finds the memory free.

use std::fmt::Display;

use spirv::Op;

use super::LOCAL_BARRIER;
use super::work_item::{GROUP_SIZE, LOCAL_INDEX};
use crate::lower::number::Num;
use crate::lower::writer::Writer;
use crate::read::Id;

/// Stands for the local memory of these helpers among a kernel's variables. No module has this id.
pub(in crate::lower) const SCRATCH: Id = 0;
/// Room for 256 values and the sums of their 16 runs.
pub(in crate::lower) const SCRATCH_DECLARATION: &str = "local uint2 v0[272];";

/// Takes a group of any size 256 work-items at a time. `kind` is a `GroupOperation`.
const SCAN: &str = "($T x, local void* memory, uint kind) {
  local $M* cells = memory;
  uint me = $LOCAL_INDEX;
  uint size = $GROUP_SIZE, base = 0;
  $T total = $IDENTITY, before = total;
  do {
    uint count = min(size - base, 256u), place = me - base;
    if (place < count) cells[place] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me * 16 < count) {
      $T a = $IDENTITY;
      for (uint i = me * 16; i < min(me * 16 + 16, count); i++) {
        $T b = cells[i];
        cells[i] = a;
        a = $COMBINE;
      }
      cells[256 + me] = a;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint run = 0; run * 16 < count; run++) {
      $T a = total, b = cells[place % 256];
      if (place / 16 == run) before = $COMBINE;
      b = cells[256 + run];
      total = $COMBINE;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    base += 256;
  } while (base < size);
  $T a = before, b = x;
  return kind == 0 ? total : kind == 1 ? $COMBINE : before;
}";

const BROADCAST: &str = "($T x, local void* memory, uint i, uint j, uint k) {
  local $M* cell = memory;
  if ($LOCAL_INDEX == ((k * get_local_size(1) + j) * get_local_size(0) + i) % ($GROUP_SIZE)) *cell = x;
  barrier(CLK_LOCAL_MEM_FENCE);
  x = *cell;
  barrier(CLK_LOCAL_MEM_FENCE);
  return x;
}";

const ANY: &str = "($T x, local void* memory) {
  local $M* cell = memory;
  if ($LOCAL_INDEX == 0) *cell = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (x) *cell = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  x = *cell;
  barrier(CLK_LOCAL_MEM_FENCE);
  return x;
}";

/// How `op` combines `a` and `b` of the C type `ty`, and the value that changes nothing.
fn operation(op: Op, ty: &str) -> (&'static str, String) {
    use Op::*;
    let limit = |end| format!("{}_{end}", ty.to_uppercase());
    match op {
        GroupIMulKHR | GroupFMulKHR => ("a * b", "1".into()),
        GroupFMin => ("fmin(a, b)", "INFINITY".into()),
        GroupFMax => ("fmax(a, b)", "-INFINITY".into()),
        GroupUMin | GroupSMin => ("min(a, b)", limit("MAX")),
        GroupSMax => ("max(a, b)", limit("MIN")),
        GroupUMax => ("max(a, b)", "0".into()),
        GroupAll | GroupBitwiseAndKHR | GroupLogicalAndKHR => ("a & b", "-1".into()),
        GroupBitwiseOrKHR | GroupLogicalOrKHR => ("a | b", "0".into()),
        GroupBitwiseXorKHR | GroupLogicalXorKHR => ("a ^ b", "0".into()),
        _ => ("a + b", "0".into()),
    }
}

impl Writer<'_> {
    /// The helper that does `op` on values of the C type `ty`. Its second argument is `v0`.
    pub(super) fn collective(&mut self, op: Op, ty: &str) -> String {
        let (combine, identity) = operation(op, ty);
        let text = match op {
            Op::GroupBroadcast => BROADCAST,
            Op::GroupAny => ANY,
            _ => SCAN,
        };
        let words = [
            ("$T", ty),
            ("$M", &self.alias(ty, None)),
            ("$LOCAL_INDEX", LOCAL_INDEX),
            ("$GROUP_SIZE", GROUP_SIZE),
            ("$IDENTITY", &identity),
            ("$COMBINE", combine),
            (LOCAL_BARRIER, &self.waiting(LOCAL_BARRIER)),
        ];
        let text = words.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
        self.frame.kernel_variables.insert(SCRATCH);
        self.helper(format!("spv_{op:?}_{ty}").to_lowercase(), ty, text)
    }

    /// Whether `condition` holds for any work-item of the group.
    pub fn vote(&mut self, condition: impl Display) -> String {
        let any = self.collective(Op::GroupAny, "uint");
        self.keep(Num::int(32), format_args!("{any}({condition}, v0)")).text
    }
}
