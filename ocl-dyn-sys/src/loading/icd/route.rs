//! Sends each call to the driver that owns its first object.

use std::ffi::CStr;
use std::mem::transmute;
use std::ptr;
use std::sync::OnceLock;

use super::driver::{Driver, Platform, is_tagged};
use crate::calls::{self, Resolver};
use crate::dispatch::Address;
use crate::failure::fail;
use crate::loading::{Library, Source};
use crate::*;

static PLATFORMS: OnceLock<Vec<Platform>> = OnceLock::new();

fn platforms() -> &'static [Platform] {
    PLATFORMS.get().map_or(&[], Vec::as_slice)
}

/// Makes one library of the drivers, if there are any. Only one such library can exist.
pub fn join(drivers: Vec<Driver>) -> Option<Library> {
    let (mut names, mut all) = (Vec::new(), Vec::<Platform>::new());
    for mut driver in drivers {
        // Several `.icd` files may name one driver.
        driver.platforms.retain(|new| all.iter().all(|known| known.id != new.id));
        if !driver.platforms.is_empty() {
            names.push(driver.name);
            all.append(&mut driver.platforms);
        }
    }
    if all.is_empty() || PLATFORMS.set(all).is_err() {
        return None;
    }
    for platform in platforms() {
        if let Some(set_data) = platform.set_data {
            // SAFETY: the platform is the driver's, and the table lives as long as the process.
            unsafe { set_data(platform.id, ptr::from_ref(&platform.table).cast_mut().cast()) };
        }
    }
    Some(Library::new(names.join(", "), Source::Drivers, table()))
}

fn table() -> Dispatch {
    let stubs = calls::stubs::<Owner>();
    let anywhere = |function| platforms().iter().any(|platform| platform.table.has(function));
    Dispatch {
        clGetPlatformIDs: Some(get_platform_ids),
        clCreateContext: Some(create_context),
        clCreateContextFromType: Some(create_context_from_type),
        clWaitForEvents: Some(wait_for_events),
        clUnloadCompiler: Some(unload_compiler),
        clGetExtensionFunctionAddress: Some(get_extension_function_address),
        ..Dispatch::collect(|function| match function.is_symbol() && anywhere(function) {
            true => stubs.address(function),
            false => Address::default(),
        })
    }
}

struct Owner;

impl Resolver for Owner {
    unsafe fn resolve(function: Function, first: *const Address) -> Result<Address, cl_int> {
        // SAFETY: every function that `table` leaves to a stub takes a handle first.
        unsafe {
            let object = match (first.read(), function.receiver()) {
                (object, _) if !object.is_null() => object,
                (_, "cl_platform_id") => default_platform(),
                (_, receiver) => return Err(invalid(receiver)),
            };
            route(function, object)
        }
    }
}

fn default_platform() -> cl_platform_id {
    platforms().first().map_or(ptr::null_mut(), |platform| platform.id)
}

/// The status for a null handle of this type.
fn invalid(handle: &str) -> cl_int {
    match handle {
        "cl_device_id" => CL_INVALID_DEVICE,
        "cl_context" => CL_INVALID_CONTEXT,
        "cl_command_queue" => CL_INVALID_COMMAND_QUEUE,
        "cl_mem" => CL_INVALID_MEM_OBJECT,
        "cl_sampler" => CL_INVALID_SAMPLER,
        "cl_program" => CL_INVALID_PROGRAM,
        "cl_kernel" => CL_INVALID_KERNEL,
        "cl_event" => CL_INVALID_EVENT,
        _ => CL_INVALID_VALUE,
    }
}

/// The address of `function` in the driver that owns `object`.
///
/// # Safety
///
/// `object` is a live object of one of the drivers.
unsafe fn route(function: Function, object: *mut c_void) -> Result<Address, cl_int> {
    // SAFETY: an ICD object begins with its table, and a tagged one goes on with what `join` set.
    let address = unsafe {
        let key = object.cast::<*const Address>().read();
        if is_tagged(key, Function::clGetPlatformIDs) {
            let table = object.cast::<*const Dispatch>().add(1).read().as_ref();
            table.map_or(ptr::null_mut(), |table| table.address(function))
        } else if let Some(platform) = platforms().iter().find(|platform| platform.key == key) {
            platform.table.address(function)
        } else {
            // A driver with several tables. The caller vouches that its version has the slot.
            key.add(function as usize).read()
        }
    };
    if address.is_null() { Err(CL_DYN_FUNCTION_MISSING) } else { Ok(address) }
}

/// The platform that `properties` names, which must be one of ours, if it names any.
///
/// # Safety
///
/// `properties` is null or a property list.
unsafe fn named_platform(
    properties: *const cl_context_properties,
) -> Result<Option<cl_platform_id>, cl_int> {
    // SAFETY: the caller vouches for the list.
    match unsafe { extensions::named_platform(properties) } {
        id if id.is_null() => Ok(None),
        id if platforms().iter().any(|platform| platform.id == id) => Ok(Some(id)),
        _ => Err(CL_INVALID_PLATFORM),
    }
}

/// The first of a list of handles, or `invalid` if that is null.
///
/// # Safety
///
/// `list` is null or has `count` elements.
unsafe fn first_of(
    count: cl_uint,
    list: *const *mut c_void,
    invalid: cl_int,
) -> Result<*mut c_void, cl_int> {
    if count == 0 || list.is_null() {
        return Err(CL_INVALID_VALUE);
    }
    // SAFETY: the list has an element.
    Some(unsafe { list.read() }).filter(|first| !first.is_null()).ok_or(invalid)
}

unsafe extern "system" fn get_platform_ids(
    room: cl_uint,
    ids: *mut cl_platform_id,
    count: *mut cl_uint,
) -> cl_int {
    if if ids.is_null() { count.is_null() } else { room == 0 } {
        return CL_INVALID_VALUE;
    }
    let room = if ids.is_null() { 0 } else { room as usize };
    // SAFETY: the caller gives room for that many, and a count that is null or writable.
    unsafe {
        for (index, platform) in platforms().iter().take(room).enumerate() {
            ids.add(index).write(platform.id);
        }
        info::answer(count, platforms().len() as cl_uint);
    }
    CL_SUCCESS
}

type Notify = Option<unsafe extern "system" fn(*const c_char, *const c_void, usize, *mut c_void)>;

unsafe extern "system" fn create_context(
    properties: *const cl_context_properties,
    count: cl_uint,
    devices: *const cl_device_id,
    notify: Notify,
    data: *mut c_void,
    status: *mut cl_int,
) -> cl_context {
    // SAFETY: the caller makes a valid call, and `route` answers with this function.
    unsafe {
        let device =
            named_platform(properties).and_then(|_| first_of(count, devices, CL_INVALID_DEVICE));
        match device.and_then(|device| route(Function::clCreateContext, device)) {
            Ok(create) => transmute::<Address, clCreateContext_fn>(create)(
                properties, count, devices, notify, data, status,
            ),
            Err(error) => fail(error, status),
        }
    }
}

unsafe extern "system" fn create_context_from_type(
    properties: *const cl_context_properties,
    kind: cl_device_type,
    notify: Notify,
    data: *mut c_void,
    status: *mut cl_int,
) -> cl_context {
    // SAFETY: the caller makes a valid call, and `route` answers with this function.
    unsafe {
        let platform = named_platform(properties).map(|id| id.unwrap_or_else(default_platform));
        match platform.and_then(|platform| route(Function::clCreateContextFromType, platform)) {
            Ok(create) => transmute::<Address, clCreateContextFromType_fn>(create)(
                properties, kind, notify, data, status,
            ),
            Err(error) => fail(error, status),
        }
    }
}

unsafe extern "system" fn wait_for_events(count: cl_uint, events: *const cl_event) -> cl_int {
    // SAFETY: the caller makes a valid call, and `route` answers with this function.
    unsafe {
        let event = first_of(count, events, CL_INVALID_EVENT);
        match event.and_then(|event| route(Function::clWaitForEvents, event)) {
            Ok(wait) => transmute::<Address, clWaitForEvents_fn>(wait)(count, events),
            Err(error) => error,
        }
    }
}

/// It names no driver, so the extension makes it do nothing.
extern "system" fn unload_compiler() -> cl_int {
    CL_SUCCESS
}

/// Asks the only platform, or the one whose vendor suffix ends the name.
unsafe extern "system" fn get_extension_function_address(name: *const c_char) -> *mut c_void {
    if name.is_null() {
        return ptr::null_mut();
    }
    // SAFETY: the caller gives a C string.
    let text = unsafe { CStr::from_ptr(name) }.to_bytes();
    let owns = |platform: &&Platform| {
        platforms().len() == 1
            || (!platform.suffix.is_empty() && text.ends_with(platform.suffix.as_bytes()))
    };
    // SAFETY: as above.
    platforms()
        .iter()
        .find(owns)
        .map_or(ptr::null_mut(), |platform| unsafe { (platform.lookup)(name) })
}
