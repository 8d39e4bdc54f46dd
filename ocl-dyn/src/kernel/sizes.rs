//! The work sizes of a launch.

use crate::core::NdRange;
use crate::{Error, Result, SpatialDims};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct WorkSizes {
    pub(super) offset: SpatialDims,
    pub(super) global: SpatialDims,
    pub(super) local: SpatialDims,
}

impl WorkSizes {
    #[inline]
    pub(super) fn range(&self, kernel: &str) -> Result<NdRange> {
        let Some(global) = self.global.padded(1) else {
            let problem = "it has no `global_work_size`; give one to the builder or to the command";
            return Err(Error::invalid(format_args!("the kernel `{kernel}`"), problem));
        };
        let (local, offset) = (self.local.padded(1), self.offset.padded(0));
        Ok(NdRange::new(
            &global[..self.global.dim_count() as usize],
            local.as_ref().map(|it| &it[..self.local.dim_count() as usize]),
            offset.as_ref().map(|it| &it[..self.offset.dim_count() as usize]),
        )?)
    }
}
