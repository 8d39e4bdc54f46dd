//! Contexts.

use std::ffi::c_char;

use super::prelude::*;

pub(crate) struct Context {
    pub devices: Vec<Handle>,
    pub on_error: Option<(extern "system" fn(*const c_char, usize, usize, usize), usize)>,
    pub default_device_queue: Handle,
}

pub(super) fn platform_property(properties: &[isize]) -> Handle {
    Handle(property(properties, CL_CONTEXT_PLATFORM).unwrap_or(0) as usize)
}

fn create(
    d: &mut Driver,
    properties: &[isize],
    devices: Vec<Handle>,
    notify: NotifyError,
    data: usize,
) -> Result<Handle> {
    let first = *devices.first().ok_or(CL_INVALID_VALUE)?;
    let platform = match platform_property(properties) {
        Handle::NULL => d.get(first, Kind::Device)?.platform,
        named => d.platform_index(named)?,
    };
    for device in &devices {
        ensure(d.get(*device, Kind::Device)?.platform == platform, CL_INVALID_DEVICE)?;
    }
    let answers = answers![
        CL_CONTEXT_DEVICES => devices,
        CL_CONTEXT_NUM_DEVICES => devices.len() as u32,
        CL_CONTEXT_PROPERTIES => properties,
    ];
    let on_error = notify.map(|notify| (notify, data));
    let context =
        Context { devices: devices.clone(), on_error, default_device_queue: Handle::NULL };
    Ok(d.create(Kind::Context, &devices, answers, Body::Context(context)))
}

api! {
    create fn clCreateContext(
        d, properties: In<isize>, count: u32, devices: In<Handle>, notify: NotifyError, data: usize,
    ) {
        create(d, &properties.terminated(2), devices.list(count), notify, data)
    }

    create fn clCreateContextFromType(d, properties: In<isize>, kind: u64, notify: NotifyError, data: usize) {
        let properties = properties.terminated(2);
        let devices = d.devices_of_type(platform_property(&properties), kind)?;
        create(d, &properties, devices, notify, data)
    }

    query[query] fn clGetContextInfo(d, context: Handle, query: u32) {
        d.info(context, Kind::Context, query, Vec::new())
    }
}
