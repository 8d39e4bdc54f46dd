//! More ways to choose a device and to ask about it.

use std::borrow::Borrow;

use crate::core::{
    DeviceId, DeviceInfo, DeviceInfoResult, OpenclVersion, PlatformId, PlatformInfo,
    PlatformInfoResult,
};
use crate::device::{at_indices, at_wrapping_indices};
use crate::{Context, Device, DeviceSpecifier, DeviceType, Error, Platform, ProQue, Queue, Result};

/// For code written for `ocl`.
impl Platform {
    /// Wraps a handle of [`core`](crate::core).
    pub fn new(id: PlatformId) -> Self {
        id.into()
    }
}

/// For code written for `ocl`.
impl Device {
    /// The device of `platform` at `index`, counting round and round.
    pub fn by_idx_wrap<P: Borrow<Platform>>(platform: P, index: usize) -> Result<Self> {
        let devices = Self::list_select_wrap(platform.borrow(), None, &[index])?;
        // With no device, `first` has the error that says why.
        devices.first().copied().map_or_else(|| Self::first(platform), Ok)
    }

    /// The default [`DeviceSpecifier`].
    pub fn specifier() -> DeviceSpecifier {
        DeviceSpecifier::default()
    }

    /// The devices at `indices`. An index past the end is an error.
    pub fn resolve_idxs(indices: &[usize], devices: &[Self]) -> Result<Vec<Self>> {
        at_indices(indices, devices)
    }

    /// The devices at `indices`, counting round and round. No devices give an empty list.
    pub fn resolve_idxs_wrap(indices: &[usize], devices: &[Self]) -> Vec<Self> {
        at_wrapping_indices(indices, devices)
    }

    /// [`list`](Self::list), then [`resolve_idxs`](Self::resolve_idxs).
    pub fn list_select<P: Borrow<Platform>>(
        platform: P,
        types: Option<DeviceType>,
        indices: &[usize],
    ) -> Result<Vec<Self>> {
        Self::resolve_idxs(indices, &Self::list(platform, types)?)
    }

    /// [`list`](Self::list), then [`resolve_idxs_wrap`](Self::resolve_idxs_wrap).
    pub fn list_select_wrap<P: Borrow<Platform>>(
        platform: P,
        types: Option<DeviceType>,
        indices: &[usize],
    ) -> Result<Vec<Self>> {
        Ok(Self::resolve_idxs_wrap(indices, &Self::list(platform, types)?))
    }

    /// The same as [`max_work_group_size`](Self::max_work_group_size).
    pub fn max_wg_size(&self) -> Result<usize> {
        self.max_work_group_size()
    }
}

/// For code written for `ocl`.
impl DeviceSpecifier {
    /// Becomes [`All`](Self::All).
    pub fn all(self) -> Self {
        Self::All
    }

    /// Becomes [`First`](Self::First).
    pub fn first(self) -> Self {
        Self::First
    }

    /// Becomes [`Single`](Self::Single).
    pub fn single(self, device: Device) -> Self {
        Self::Single(device)
    }

    /// Becomes [`List`](Self::List).
    pub fn list(self, list: Vec<Device>) -> Self {
        Self::List(list)
    }

    /// Becomes [`Indices`](Self::Indices).
    ///
    /// # Safety
    /// Nothing is required: the indices are checked. It is `unsafe` so that callers written for
    /// `ocl` compile without a warning.
    pub unsafe fn indices(self, indices: Vec<usize>) -> Self {
        Self::Indices(indices)
    }

    /// Becomes [`WrappingIndices`](Self::WrappingIndices).
    pub fn wrapping_indices(self, indices: Vec<usize>) -> Self {
        Self::WrappingIndices(indices)
    }

    /// Becomes [`TypeFlags`](Self::TypeFlags).
    pub fn type_flags(self, types: DeviceType) -> Self {
        Self::TypeFlags(types)
    }
}

/// For code written for `ocl`.
impl Context {
    /// Its devices at `indices`, counting round and round.
    pub fn resolve_wrapping_device_idxs(&self, indices: &[usize]) -> Vec<Device> {
        Device::resolve_idxs_wrap(indices, &self.devices())
    }

    /// Its device at `index`, counting round and round.
    pub fn get_device_by_wrapping_index(&self, index: usize) -> Device {
        let devices = self.resolve_wrapping_device_idxs(&[index]);
        devices.first().copied().unwrap_or(DeviceId::null().into())
    }

    /// The version that each of its devices reports.
    pub fn device_versions(&self) -> Result<Vec<OpenclVersion>> {
        Ok(self.as_core().device_versions()?)
    }

    /// Asks its platform one query.
    pub fn platform_info(&self, info: PlatformInfo) -> Result<PlatformInfoResult> {
        Ok(self.platform_id().info(info)?)
    }

    /// Asks its device at `index` one query.
    pub fn device_info(&self, index: usize, info: DeviceInfo) -> Result<DeviceInfoResult> {
        let devices = self.device_ids();
        let device = devices.get(index).ok_or_else(|| {
            let problem = format!("there is no index {index} among {} devices", devices.len());
            Error::invalid("Context::device_info", problem)
        })?;
        Ok(device.info(info)?)
    }
}

/// For code written for `ocl`.
impl Queue {
    /// The version that its device reports.
    pub fn device_version(&self) -> OpenclVersion {
        let device = self.as_core().device_id();
        device.version().unwrap_or_else(|_| device.effective_version())
    }
}

/// For code written for `ocl`.
impl ProQue {
    /// The most work-items in a work-group on its device.
    pub fn max_wg_size(&self) -> Result<usize> {
        self.device().max_work_group_size()
    }
}
