//! Contexts on a real driver.

use std::ptr;
use std::sync::mpsc;
use std::time::Duration;

use ocl_dyn::core::{self, ContextInfo, ContextProperties, ContextPropertyValue, DeviceInfo};
use ocl_dyn::ffi::Function;
use ocl_dyn::{Context, Device, ErrorKind, Platform, ffi};
use testkit::require;

use crate::{assert_error, device};

const PATIENCE: Duration = Duration::from_secs(60);

#[test]
fn the_driver_agrees_about_devices_and_platform() {
    let context = Context::builder().devices([device(), device()]).build().unwrap();
    assert_eq!(context.devices(), [device()]);
    assert_eq!(context.num_devices().unwrap(), 1);
    let listed = context.info(ContextInfo::Devices).unwrap();
    assert!(matches!(listed, core::ContextInfoResult::Devices(it) if it == [*device()]));
    let platform = context.info(ContextInfo::Properties).unwrap().platform();
    assert_eq!(platform, Some(*Platform::default()));
    assert_eq!(context.get_device_by_wrapping_index(7), device());
    assert_error(context.device_info(1, DeviceInfo::Name), ErrorKind::InvalidInput, &["index 1"]);
}

#[test]
fn the_driver_can_pick_the_devices_of_a_type() {
    let of_type = |types| core::Context::from_type(&ContextProperties::new(), types, None);
    assert!(of_type(core::DeviceType::ALL).unwrap().device_ids().contains(&device()));
    assert_error(of_type(core::DeviceType::CUSTOM), ErrorKind::Unavailable, &["CUSTOM"]);
}

#[test]
fn all_handles_of_one_context_share_one_reference() {
    let context = Context::builder().build().unwrap();
    let before = context.reference_count().unwrap();
    // SAFETY: the context is live.
    let others = (context.clone(), unsafe { Context::retain_raw(context.as_ptr()) }.unwrap());
    assert!(others.0 == context && others.1 == context);
    assert_eq!(context.reference_count().unwrap(), before);
    assert_ne!(Context::builder().build().unwrap(), context);
}

#[test]
fn a_context_made_in_c_is_shared_and_given_back() {
    let (handle, mut status) = (device().as_ptr(), 0);
    // SAFETY: there is one valid device, and nothing else is given.
    let raw = unsafe {
        ffi::clCreateContext(ptr::null(), 1, &handle, None, ptr::null_mut(), &mut status)
    };
    assert_eq!(status, 0);
    // SAFETY: the context is live.
    let shared = unsafe { Context::retain_raw(raw) }.unwrap();
    assert_eq!((shared.devices(), shared.reference_count().unwrap()), (vec![device()], 2));
    drop(shared);
    // SAFETY: the reference from `clCreateContext` is still ours, and we give it up.
    let owned = unsafe { core::Context::from_raw_create_ptr(raw) }.unwrap();
    assert_eq!(owned.reference_count().unwrap(), 1);
    // SAFETY: null is allowed.
    assert_error(
        unsafe { Context::retain_raw(ptr::null_mut()) },
        ErrorKind::InvalidInput,
        &["null"],
    );
}

#[test]
fn no_devices_and_bad_indices_are_errors() {
    let none: Vec<Device> = Vec::new();
    assert_error(Context::builder().devices(none).build(), ErrorKind::InvalidInput, &["empty"]);
    let past = ocl_dyn::builders::DeviceSpecifier::Indices(vec![99]);
    assert_error(Context::builder().devices(past).build(), ErrorKind::InvalidInput, &["index 99"]);
}

#[test]
fn safe_code_cannot_hand_the_driver_a_graphics_handle() {
    let wild = ContextPropertyValue::GlContextKhr(ptr::without_provenance_mut(8));
    let words = ["GlContextKhr", "unsafe"];
    assert_error(
        Context::builder().property(wild.clone()).build(),
        ErrorKind::InvalidInput,
        &words,
    );
    // SAFETY: null means no OpenGL context, and is replaced before use.
    let replaced =
        unsafe { ContextProperties::new().gl_context(ptr::null_mut()) }.property_value(wild);
    assert_error(Context::builder().properties(replaced).build(), ErrorKind::InvalidInput, &words);
}

#[test]
fn what_a_slot_holds_does_not_keep_the_context_alive() {
    type Slot = std::sync::OnceLock<(core::Context, mpsc::Sender<()>)>;
    let context = Context::builder().build().unwrap();
    let (sender, receiver) = mpsc::channel();
    context.slot::<Slot>().set((context.detached(), sender)).unwrap();
    assert_eq!(context.clone().slot::<Slot>().get().unwrap().0, *context);
    drop(context);
    assert_eq!(receiver.try_recv(), Err(mpsc::TryRecvError::Disconnected));
}

#[test]
fn the_error_callback_hears_the_driver_on_our_thread() {
    let (sender, receiver) = mpsc::channel();
    let hear = move |message: &str| {
        let _ = sender.send((message.to_owned(), std::thread::current().id()));
    };
    let context = Context::builder().on_error(hear).build().unwrap();
    // SAFETY: the context is live, and a size of 0 is refused.
    let buffer = unsafe { ffi::clCreateBuffer(context.as_ptr(), 0, 0, ptr::null_mut(), &mut 0) };
    assert!(buffer.is_null());
    // The closure is dropped after the messages that were sent before.
    drop(context);
    let heard = receiver.recv_timeout(PATIENCE);
    require!(heard.is_ok(), "a message for a refused call",
        Pocl | Pocl7 | Intel | Rusticl | Nvidia: "only returns the status");
    let (message, thread) = heard.unwrap();
    assert!(message.contains("clCreateBuffer"), "{message}");
    assert_ne!(thread, std::thread::current().id());
}

#[test]
fn destructor_callbacks_run_last_first_after_the_last_handle() {
    let context = Context::builder().build().unwrap();
    require!(context.supports(Function::clSetContextDestructorCallback), "destructor callbacks",
        since "3.0", Oclgrind: "is OpenCL 1.2");
    let (sender, receiver) = mpsc::channel();
    for order in 0..2 {
        let sender = sender.clone();
        context.on_destroy(move || sender.send(order).unwrap()).unwrap();
        context.on_destroy(|| panic!("this panic is expected")).unwrap();
    }
    let clone = context.clone();
    drop(context);
    assert!(receiver.try_recv().is_err());
    drop(clone);
    assert_eq!([(); 2].map(|()| receiver.recv_timeout(PATIENCE).unwrap()), [1, 0]);
}
