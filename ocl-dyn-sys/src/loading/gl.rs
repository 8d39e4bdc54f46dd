//! The handles of the current OpenGL context, from whichever library has made it.

use std::env::consts::OS;
use std::ffi::{CStr, c_void};

use super::module::Module;

/// An OpenGL context, as the library that made it knows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GlHandles {
    /// An `EGLContext` and its `EGLDisplay`.
    Egl(*mut c_void, *mut c_void),
    /// A `GLXContext` and its X11 `Display`.
    Glx(*mut c_void, *mut c_void),
    /// An `HGLRC` and its `HDC`.
    Wgl(*mut c_void, *mut c_void),
    /// The share group of a CGL context.
    Cgl(*mut c_void),
}

/// The OpenGL context that is current on this thread, if there is one. OpenGL's libraries are opened
/// at run time.
pub fn current_gl_context() -> Option<GlHandles> {
    let egl = |library| {
        let (context, display) = pair(library, c"eglGetCurrentContext", c"eglGetCurrentDisplay")?;
        Some(GlHandles::Egl(context, display))
    };
    let glx = |library| {
        let (context, display) = pair(library, c"glXGetCurrentContext", c"glXGetCurrentDisplay")?;
        Some(GlHandles::Glx(context, display))
    };
    match OS {
        "windows" => pair("opengl32.dll", c"wglGetCurrentContext", c"wglGetCurrentDC")
            .map(|(context, device)| GlHandles::Wgl(context, device))
            .or_else(|| egl("libEGL.dll")),
        "macos" => cgl(),
        "android" => egl("libEGL.so"),
        _ => egl("libEGL.so.1").or_else(|| glx("libGLX.so.0")).or_else(|| glx("libGL.so.1")),
    }
}

/// The answers of two functions that take nothing and give a handle, if the first is not null.
fn pair(library: &str, context: &CStr, display: &CStr) -> Option<(*mut c_void, *mut c_void)> {
    let module = Module::open(library.as_ref()).ok()?;
    // SAFETY: both functions have this signature, and may be called at any time.
    let ask =
        |name| unsafe { module.function::<unsafe extern "system" fn() -> _>(name).map(|it| it()) };
    Some((ask(context).filter(|it: &*mut c_void| !it.is_null())?, ask(display)?))
}

fn cgl() -> Option<GlHandles> {
    let module =
        Module::open("/System/Library/Frameworks/OpenGL.framework/OpenGL".as_ref()).ok()?;
    // SAFETY: the functions have these signatures, and the second gets a live context.
    unsafe {
        let current: unsafe extern "C" fn() -> *mut c_void =
            module.function(c"CGLGetCurrentContext")?;
        let group: unsafe extern "C" fn(*mut c_void) -> _ = module.function(c"CGLGetShareGroup")?;
        Some(current()).filter(|it| !it.is_null()).map(|context| GlHandles::Cgl(group(context)))
    }
}
