//! Barriers and fences.

use spirv::{MemorySemantics, Op, Scope};

use crate::Result;
use crate::lower::writer::Writer;
use crate::read::{Id, Inst};

const LOCAL_AND_GLOBAL: &str = "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE";

impl Writer<'_> {
    /// `None` unless `id` is a constant.
    pub(super) fn scope(&self, id: Id) -> Option<Scope> {
        Scope::from_u32(self.model.constants.int(id)? as u32)
    }

    /// Semantics that are not constant count as the strongest.
    fn semantics(&self, id: Id) -> MemorySemantics {
        let strongest = MemorySemantics::all() - MemorySemantics::IMAGE_MEMORY;
        let bits = self.model.constants.int(id);
        bits.map_or(strongest, |bits| MemorySemantics::from_bits_retain(bits as u32))
    }

    /// Whether the semantics `id` are more than relaxed.
    pub(super) fn is_ordered(&self, id: Id) -> bool {
        self.semantics(id).bits() & 0x1e != 0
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

    fn spans_work_groups(&self, scope: Id) -> bool {
        !matches!(self.scope(scope), Some(Scope::Workgroup | Scope::Subgroup | Scope::Invocation))
    }

    /// Whether a known device has a feature. Where OpenCL C 1.2 will do, no more is asked of an
    /// unknown one.
    pub(super) fn surely_has(&self, feature: &str) -> bool {
        self.target.is_known() && self.target.has_feature(feature)
    }

    /// A fence with the given scope. `flags` are in C.
    pub(super) fn fence(&mut self, scope: Id, flags: &str) -> Result<()> {
        let (device, all) =
            ("__opencl_c_atomic_scope_device", "__opencl_c_atomic_scope_all_devices");
        let is_wide = self.spans_work_groups(scope) && flags.contains("GLOBAL");
        let has_order = self.surely_has("__opencl_c_atomic_order_seq_cst");
        let (feature, scope) = match self.scope(scope) {
            Some(Scope::CrossDevice) if self.surely_has(all) => (all, "all_svm_devices"),
            _ => (device, "device"),
        };
        if is_wide && has_order && self.surely_has(feature) {
            self.need_feature(feature)?;
            let rest = format!("memory_order_seq_cst, memory_scope_{scope}");
            self.line(format_args!("atomic_work_item_fence({flags}, {rest});"));
        } else if flags.contains("IMAGE") {
            let rest = "memory_order_acq_rel, memory_scope_work_group";
            self.line(format_args!("atomic_work_item_fence({flags}, {rest});"));
        } else {
            self.line(format_args!("mem_fence({flags});"));
            if is_wide && self.target.is_nvidia() {
                // NVIDIA's OpenCL C has no other way to order memory between work-groups.
                self.line(r#"__asm__ volatile("membar.gl;" ::: "memory");"#);
            }
        }
        Ok(())
    }

    /// The fence on each side of an ordered atomic operation.
    pub(super) fn atomic_fence(&mut self, scope: Id) -> Result<()> {
        self.fence(scope, LOCAL_AND_GLOBAL)
    }

    pub(super) fn barrier(&mut self, inst: Inst<'_>) -> Result<()> {
        let flags = match inst.op {
            Op::GroupWaitEvents => LOCAL_AND_GLOBAL.into(),
            _ => self.fence_flags(inst.arg(inst.args.len() - 1))?,
        };
        let function = match self.scope(inst.arg(0)) {
            _ if inst.op == Op::MemoryBarrier => return self.fence(inst.arg(0), &flags),
            Some(Scope::Workgroup) => "barrier",
            Some(Scope::Subgroup) => self.need_sub_groups().map(|()| "sub_group_barrier")?,
            _ => return Err(self.refuse("only a work-group or a sub-group can wait")),
        };
        let needs_fences = inst.op == Op::ControlBarrier
            && self.spans_work_groups(inst.arg(1))
            && self.is_ordered(inst.arg(2))
            && flags.contains("GLOBAL");
        if needs_fences {
            self.fence(inst.arg(1), &flags)?;
        }
        self.line(format_args!("{function}({flags});"));
        if needs_fences { self.fence(inst.arg(1), &flags) } else { Ok(()) }
    }
}
