//! Codes of devices and contexts.

use crate::base::ffi::*;

/// Apple's framework has its own key, which the Khronos registry does not list.
const CGL_SHAREGROUP: isize =
    if cfg!(target_os = "macos") { 0x1000_0000 } else { CL_CGL_SHAREGROUP_KHR as _ };

code_enums! {
    /// The kind of cache in front of global memory.
    pub enum DeviceMemCacheType: u32 {
        None = CL_NONE,
        ReadOnlyCache = CL_READ_ONLY_CACHE,
        ReadWriteCache = CL_READ_WRITE_CACHE,
    }

    /// Where a device keeps local memory.
    pub enum DeviceLocalMemType: u32 {
        None = CL_NONE,
        Local = CL_LOCAL,
        Global = CL_GLOBAL,
    }

    /// A way to divide a device.
    pub enum DevicePartitionProperty: isize {
        Equally = CL_DEVICE_PARTITION_EQUALLY,
        ByCounts = CL_DEVICE_PARTITION_BY_COUNTS,
        ByCountsListEnd = CL_DEVICE_PARTITION_BY_COUNTS_LIST_END,
        ByAffinityDomain = CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN,
    }

    /// A key in the property list of a context.
    pub enum ContextProperty: isize {
        Platform = CL_CONTEXT_PLATFORM,
        InteropUserSync = CL_CONTEXT_INTEROP_USER_SYNC,
        D3d10DeviceKhr = CL_CONTEXT_D3D10_DEVICE_KHR,
        GlContextKhr = CL_GL_CONTEXT_KHR,
        EglDisplayKhr = CL_EGL_DISPLAY_KHR,
        GlxDisplayKhr = CL_GLX_DISPLAY_KHR,
        CglSharegroupKhr = CGL_SHAREGROUP,
        WglHdcKhr = CL_WGL_HDC_KHR,
        AdapterD3d9Khr = CL_CONTEXT_ADAPTER_D3D9_KHR,
        AdapterD3d9exKhr = CL_CONTEXT_ADAPTER_D3D9EX_KHR,
        AdapterDxvaKhr = CL_CONTEXT_ADAPTER_DXVA_KHR,
        D3d11DeviceKhr = CL_CONTEXT_D3D11_DEVICE_KHR,
    }

    /// The context properties that need no extension.
    pub enum ContextInfoOrPropertiesPointerType: isize {
        Platform = CL_CONTEXT_PLATFORM,
        InteropUserSync = CL_CONTEXT_INTEROP_USER_SYNC,
    }
}
