//! Barriers and fences.

use spirv::{MemorySemantics, Op, Scope};

use crate::Result;
use crate::lower::writer::Writer;
use crate::read::{Id, Inst};

pub(super) const LOCAL_AND_GLOBAL: &str = "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE";
pub(in crate::lower) const LOCAL_BARRIER: &str = "barrier(CLK_LOCAL_MEM_FENCE);";
pub(super) const DEVICE: &str = "__opencl_c_atomic_scope_device";
pub(super) const ALL_DEVICES: &str = "__opencl_c_atomic_scope_all_devices";
const SEQUENTIAL: &str = "__opencl_c_atomic_order_seq_cst";

/// How an operation is ordered with the accesses around it, from weakest to strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Order {
    Relaxed,
    AcquireRelease,
    Sequential,
}

impl Writer<'_> {
    /// A scope that is not constant counts as the widest.
    pub(super) fn scope(&self, id: Id) -> Scope {
        let known = self.model.constants.int(id).and_then(|bits| Scope::from_u32(bits as u32));
        known.unwrap_or(Scope::CrossDevice)
    }

    /// Semantics that are not constant count as the strongest.
    fn semantics(&self, id: Id) -> MemorySemantics {
        let strongest = MemorySemantics::all() - MemorySemantics::IMAGE_MEMORY;
        let bits = self.model.constants.int(id);
        bits.map_or(strongest, |bits| MemorySemantics::from_bits_retain(bits as u32))
    }

    pub(super) fn order(&self, id: Id) -> Order {
        match self.semantics(id) {
            all if all.contains(MemorySemantics::SEQUENTIALLY_CONSISTENT) => Order::Sequential,
            all if all.bits() & 0xe != 0 => Order::AcquireRelease,
            _ => Order::Relaxed,
        }
    }

    fn fence_flags(&mut self, id: Id) -> Result<String> {
        let semantics = self.semantics(id);
        let local = semantics.contains(MemorySemantics::WORKGROUP_MEMORY);
        let flags = match (local, semantics.contains(MemorySemantics::CROSS_WORKGROUP_MEMORY)) {
            (true, false) => "CLK_LOCAL_MEM_FENCE",
            (false, true) => "CLK_GLOBAL_MEM_FENCE",
            _ => LOCAL_AND_GLOBAL,
        };
        // Only an image that is both read and written needs a fence.
        let images = "__opencl_c_read_write_images";
        if semantics.contains(MemorySemantics::IMAGE_MEMORY) && self.target.has_feature(images) {
            self.need_feature(images)?;
            return Ok(format!("{flags} | CLK_IMAGE_MEM_FENCE"));
        }
        Ok(flags.into())
    }

    /// Whether a known device has a feature. Where OpenCL C 1.2 will do, no more is asked of an
    /// unknown one.
    pub(super) fn surely_has(&self, feature: &str) -> bool {
        self.target.is_known() && self.target.has_feature(feature)
    }

    /// The name of a scope that spans work-groups. On a device that shares no memory with others,
    /// the widest is its own.
    pub(super) fn wide_scope(&mut self, scope: Scope) -> Result<&'static str> {
        if scope == Scope::CrossDevice && self.target.has_feature(ALL_DEVICES) {
            return self.need_feature(ALL_DEVICES).map(|()| "memory_scope_all_svm_devices");
        }
        self.need_feature(DEVICE).map(|()| "memory_scope_device")
    }

    /// A fence with the given scope, or an error if the device has none. `flags` are in C.
    pub(super) fn fence(&mut self, scope: Scope, order: Order, flags: &str) -> Result<()> {
        let is_wide =
            spans_work_groups(scope) && flags.contains("GLOBAL") && order != Order::Relaxed;
        if is_wide && self.target.is_nvidia() {
            // NVIDIA's OpenCL C has no other way to order memory between work-groups.
            let level = if scope == Scope::CrossDevice { "sys" } else { "gl" };
            self.line(format_args!("mem_fence({flags});"));
            self.line(format_args!(r#"__asm__ volatile("membar.{level};" ::: "memory");"#));
        } else if is_wide {
            let scope = self.wide_scope(scope)?;
            // Every device of OpenCL C 2.0 or later has fences that acquire and release.
            let order = match order {
                Order::Sequential => self.need_feature(SEQUENTIAL).map(|()| "seq_cst")?,
                _ => "acq_rel",
            };
            self.line(format_args!(
                "atomic_work_item_fence({flags}, memory_order_{order}, {scope});"
            ));
        } else if flags.contains("IMAGE") {
            let rest = "memory_order_acq_rel, memory_scope_work_group";
            self.line(format_args!("atomic_work_item_fence({flags}, {rest});"));
        } else {
            self.line(format_args!("mem_fence({flags});"));
        }
        Ok(())
    }

    /// The statement `barrier` as the target needs it.
    pub fn waiting(&self, barrier: &str) -> String {
        if self.target.adds_barriers { [barrier; 2].join(" ") } else { barrier.into() }
    }

    pub(super) fn barrier(&mut self, inst: Inst<'_>) -> Result<()> {
        let (flags, order) = match (inst.op, inst.arg(inst.args.len() - 1)) {
            (Op::GroupWaitEvents, _) => (LOCAL_AND_GLOBAL.into(), Order::Relaxed),
            (_, semantics) => (self.fence_flags(semantics)?, self.order(semantics)),
        };
        let memory = self.scope(inst.arg(1));
        // A barrier orders memory among those that wait at it. A wider scope needs fences.
        let (function, is_wider) = match self.scope(inst.arg(0)) {
            scope if inst.op == Op::MemoryBarrier => return self.fence(scope, order, &flags),
            Scope::Workgroup => ("barrier", spans_work_groups(memory) && flags.contains("GLOBAL")),
            Scope::Subgroup => {
                self.need_sub_groups()?;
                ("sub_group_barrier", !matches!(memory, Scope::Subgroup | Scope::Invocation))
            }
            _ => return Err(self.refuse("only a work-group or a sub-group can wait")),
        };
        let needs_fences = is_wider && order != Order::Relaxed;
        // OpenCL C's barriers only acquire and release, whatever compilers write for them.
        if needs_fences {
            self.fence(memory, Order::AcquireRelease, &flags)?;
        }
        self.line(self.waiting(&format!("{function}({flags});")));
        if needs_fences { self.fence(memory, Order::AcquireRelease, &flags) } else { Ok(()) }
    }
}

fn spans_work_groups(scope: Scope) -> bool {
    !matches!(scope, Scope::Workgroup | Scope::Subgroup | Scope::Invocation)
}
