//! Contexts under failure, and their callbacks.

use std::ffi::{CStr, c_char, c_void};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use fake_driver::Config;
use ocl_dyn::core::{self, DeviceType};
use ocl_dyn::{Context, ffi};
use testkit::on_fake;

const PATIENCE: Duration = Duration::from_secs(60);

#[test]
fn whichever_call_fails_nothing_leaks() {
    on_fake(Config::new(), |fake| {
        let build = || -> ocl_dyn::Result<_> {
            let by_type = core::Context::from_type(&Default::default(), DeviceType::GPU, None)?;
            Ok((by_type, Context::builder().on_error(|_| ()).build()?))
        };
        build().unwrap();
        let mut errors = 0;
        for nth in 1.. {
            fake.fail_nth(nth, ffi::CL_OUT_OF_HOST_MEMORY);
            errors += usize::from(build().is_err());
            let failed = fake.heal();
            fake.assert_clean();
            if failed.is_empty() {
                break;
            }
        }
        assert!(errors >= 3, "listing platforms, listing devices and creating can each fail");
    });
}

#[test]
fn the_error_callback_may_panic_and_make_calls() {
    on_fake(Config::new(), |fake| {
        let (sender, receiver) = mpsc::channel();
        let hear = move |message: &str| {
            assert_ne!(message, "first", "this panic is expected");
            sender.send((message.to_owned(), Context::builder().build().is_ok())).unwrap();
        };
        let context = Context::builder().on_error(hear).build().unwrap();
        fake.report_context_error("first");
        fake.report_context_error("second");
        assert_eq!(receiver.recv_timeout(PATIENCE).unwrap(), ("second".to_owned(), true));
        drop(context);
        assert_eq!(receiver.recv_timeout(PATIENCE), Err(mpsc::RecvTimeoutError::Disconnected));
        fake.assert_clean();
    });
}

#[test]
fn a_callback_in_the_style_of_c_gets_the_message_and_its_data() {
    static HEARD: Mutex<Option<mpsc::Sender<(String, usize)>>> = Mutex::new(None);
    extern "C" fn hear(message: *const c_char, _: *const c_void, _: usize, data: *mut c_void) {
        // SAFETY: the library passes a C string.
        let message = unsafe { CStr::from_ptr(message) }.to_string_lossy().into_owned();
        HEARD.lock().unwrap().take().unwrap().send((message, data.addr())).unwrap();
    }
    on_fake(Config::new(), |fake| {
        let (sender, receiver) = mpsc::channel();
        *HEARD.lock().unwrap() = Some(sender);
        let data = std::ptr::without_provenance_mut(42);
        let _context = Context::new(None, None, Some(hear), Some(data)).unwrap();
        fake.report_context_error("overheated");
        assert_eq!(receiver.recv_timeout(PATIENCE).unwrap(), ("overheated".to_owned(), 42));
    });
}
