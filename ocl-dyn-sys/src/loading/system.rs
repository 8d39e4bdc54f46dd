//! Where each operating system keeps OpenCL.

pub(super) struct System {
    /// Tried in order. They need not be files: macOS keeps system libraries in a cache.
    pub libraries: &'static [&'static str],
    /// The folder of `.icd` files.
    pub vendors: Option<&'static str>,
    pub remedy: &'static str,
}

macro_rules! android_libraries {
    ($lib:literal) => {
        &[
            "libOpenCL.so",
            "libOpenCL-pixel.so",
            "libGLES_mali.so",
            "libPVROCL.so",
            concat!("/vendor/", $lib, "/libOpenCL.so"),
            concat!("/system/vendor/", $lib, "/libOpenCL.so"),
            concat!("/system/", $lib, "/libOpenCL.so"),
            concat!("/vendor/", $lib, "/egl/libGLES_mali.so"),
            concat!("/vendor/", $lib, "/libPVROCL.so"),
        ]
    };
}

impl System {
    pub const CURRENT: Self = Self::named(std::env::consts::OS);

    const fn named(os: &str) -> Self {
        match os.as_bytes() {
            b"windows" => Self {
                libraries: &["OpenCL.dll"],
                vendors: None,
                remedy: "install the driver of your GPU, which brings OpenCL.dll",
            },
            b"macos" => Self {
                libraries: &[
                    "/System/Library/Frameworks/OpenCL.framework/OpenCL",
                    "libOpenCL.1.dylib",
                    "libOpenCL.dylib",
                ],
                vendors: Some("/etc/OpenCL/vendors"),
                remedy: "name an OpenCL library in OCL_DYN_LIBRARY",
            },
            b"android" => Self {
                libraries: match usize::BITS {
                    64 => android_libraries!("lib64"),
                    _ => android_libraries!("lib"),
                },
                vendors: Some("/system/vendor/Khronos/OpenCL/vendors"),
                remedy: "from Android 12 on, the manifest must have \
                    <uses-native-library android:name=\"libOpenCL.so\" android:required=\"false\"/>",
            },
            _ => Self {
                libraries: &["libOpenCL.so.1", "libOpenCL.so", "libOpenCL.so.2"],
                vendors: Some("/etc/OpenCL/vendors"),
                remedy: "install your GPU's OpenCL driver, or one for the CPU such as \
                    pocl-opencl-icd, or name a library in OCL_DYN_LIBRARY",
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::System;

    #[test]
    fn android_tries_bare_names_before_vendor_paths_and_mentions_the_manifest() {
        let android = System::named("android");
        let is_path: Vec<_> = android.libraries.iter().map(|name| name.contains('/')).collect();
        assert!(is_path.is_sorted() && is_path.contains(&true) && is_path.contains(&false));
        assert!(android.remedy.contains("uses-native-library"));
    }
}
