//! The check that no launch has one image as both its input and its output.

use super::KernelGuard;
use crate::base::Result;
use crate::base::by_range::overlap;
use crate::compute::{KernelParam, KernelParamKind};

impl KernelGuard<'_> {
    /// The positions of the parameters that are `wanted`.
    fn positions(&self, wanted: fn(&KernelParam) -> bool) -> impl Iterator<Item = u32> {
        (0..self.arg_count() as u32).filter(move |&index| self.param(index).is_some_and(wanted))
    }

    /// Whether the parameter `index` is an image that is only read while another is only written,
    /// or the other way round.
    pub(super) fn may_share_image(&self, index: u32) -> bool {
        let other = match self.param(index).filter(|_| self.slots.compares) {
            Some(param) if is_read_only_image(param) => is_write_only_image,
            Some(param) if is_write_only_image(param) => is_read_only_image,
            _ => return false,
        };
        self.positions(other).next().is_some()
    }

    /// A `read_only` and a `write_only` image that have pixels in common.
    pub(super) fn shared_image(&self) -> Option<(u32, u32)> {
        let view = |index: u32| self.slots.list[index as usize].stored.view();
        let written =
            |read| self.positions(is_write_only_image).map(move |written| (read, written));
        self.positions(is_read_only_image).flat_map(written).find(|&(read, written)| {
            let views = view(read).zip(view(written));
            views.is_some_and(|(a, b)| a.shares_allocation(b) && overlap(a.range(), b.range()))
        })
    }

    /// Refuses a launch that would read an image while it writes it, which gives arbitrary pixels.
    pub(super) fn check_images(&self) -> Result<()> {
        let Some((read, written)) = self.shared_image().filter(|_| self.slots.compares) else {
            return Ok(());
        };
        let problem = format!(
            "has the same pixels as its `read_only` argument {read}; write to another image"
        );
        Err(self.invalid(written, problem))
    }
}

fn is_read_only_image(param: &KernelParam) -> bool {
    param.kind == KernelParamKind::Image { read_only: true }
}

fn is_write_only_image(param: &KernelParam) -> bool {
    matches!(param.kind, KernelParamKind::Image { .. }) && param.qualifiers == "write_only"
}
