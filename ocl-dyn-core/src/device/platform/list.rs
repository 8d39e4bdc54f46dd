//! Listing platforms and their devices.

use std::ffi::c_void;
use std::ptr;

use parking_lot::Mutex;

use super::{PlatformId, default_device_type};
use crate::base::error::check;
use crate::base::ffi::{self, cl_int};
use crate::base::{DeviceType, Error, Result};
use crate::device::DeviceId;
use crate::device::gate::max_version;

/// Loaders and drivers set themselves up in their first listing, not all of them thread-safely.
static DISCOVERY: Mutex<()> = Mutex::new(());

/// More handles than any real listing has.
const MOST_HANDLES: u32 = 1 << 16;

/// Calls `list` once to count and once to fetch. The status `none` means an empty list.
///
/// `list` gets a count of 0 with a null array, or an array of that count, and a valid place for
/// the number available. Null entries are dropped.
pub(crate) fn list_handles(
    call: &'static str,
    none: Option<cl_int>,
    list: impl Fn(u32, *mut *mut c_void, *mut u32) -> cl_int,
) -> Result<Vec<*mut c_void>> {
    let mut count = 0;
    match list(0, ptr::null_mut(), &mut count) {
        status if Some(status) == none => return Ok(Vec::new()),
        status => check(call, status)?,
    }
    if count > MOST_HANDLES {
        return Err(Error::bad_answer(call, format_args!("the driver counts {count} handles")));
    }
    let mut handles = vec![ptr::null_mut(); count as usize];
    if count != 0 {
        check(call, list(count, handles.as_mut_ptr(), &mut count))?;
    }
    handles.retain(|handle| !handle.is_null());
    Ok(handles)
}

impl PlatformId {
    /// Every platform, in the loader's order.
    ///
    /// A library with no driver gives an empty list. No library is an error.
    pub fn list() -> Result<Vec<Self>> {
        max_version()?;
        let _discovery = DISCOVERY.lock();
        let none = Some(ffi::CL_PLATFORM_NOT_FOUND_KHR);
        // SAFETY: `list_handles` passes an array of `count` entries, or none.
        let handles = list_handles("clGetPlatformIDs", none, |count, array, available| unsafe {
            ffi::clGetPlatformIDs(count, array, available)
        })?;
        // SAFETY: the library gave these handles as platforms.
        Ok(handles.into_iter().map(|raw| unsafe { Self::from_raw(raw) }).collect())
    }

    /// This platform's devices of the given types, which may be none.
    ///
    /// `None` stands for [`default_device_type`].
    pub fn device_ids(&self, types: Option<DeviceType>) -> Result<Vec<DeviceId>> {
        let platform = self.live()?;
        let types = types.map_or_else(default_device_type, Ok)?;
        // Before 1.2 the bit for custom devices is an invalid type.
        let has_no_custom = self.effective_version() < crate::base::OpenclVersion::V1_2
            || crate::device::quirks::driver::refuses_custom_type(self.driver());
        let types = if types != DeviceType::ALL && has_no_custom {
            types - DeviceType::CUSTOM
        } else {
            types
        };
        if types.is_empty() {
            return Ok(Vec::new());
        }
        let discovery = DISCOVERY.lock();
        let none = Some(ffi::CL_DEVICE_NOT_FOUND);
        // SAFETY: the platform is valid, and `list_handles` passes `count` entries or none.
        let handles = list_handles("clGetDeviceIDs", none, |count, array, available| unsafe {
            ffi::clGetDeviceIDs(platform, types.bits(), count, array, available)
        })?;
        drop(discovery);
        // SAFETY: the platform gave these handles as its root devices, which are never freed.
        let devices = handles.into_iter().map(|raw| unsafe { DeviceId::adopt(raw, *self) });
        devices.map(|device| device.learn().map(|()| device)).collect()
    }
}
