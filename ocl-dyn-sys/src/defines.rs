//! What the C headers define with the preprocessor and the registry cannot express as a value.

use crate::*;

/// The status of a call to a function that the library lacks, or made with no library.
///
/// It is ours: no driver returns it.
pub const CL_DYN_FUNCTION_MISSING: cl_int = -9900;

/// The ICD table, which [`Dispatch`] matches slot for slot.
pub type cl_icd_dispatch = Dispatch;

/// Marks the table of a driver whose dispatch the loader manages. From `cl_khr_icd` 2.0.
pub const CL_ICD2_TAG_KHR: isize = match isize::BITS {
    32 => 0x434C_3331,
    _ => 0x4F50_454E_434C_3331_i64 as isize,
};

/// Packs a version number.
pub const fn CL_MAKE_VERSION(major: cl_uint, minor: cl_uint, patch: cl_uint) -> cl_version {
    ((major & CL_VERSION_MAJOR_MASK) << (CL_VERSION_MINOR_BITS + CL_VERSION_PATCH_BITS))
        | ((minor & CL_VERSION_MINOR_MASK) << CL_VERSION_PATCH_BITS)
        | (patch & CL_VERSION_PATCH_MASK)
}

/// The major part of a packed version.
pub const fn CL_VERSION_MAJOR(version: cl_version) -> cl_uint {
    version >> (CL_VERSION_MINOR_BITS + CL_VERSION_PATCH_BITS)
}

/// The minor part of a packed version.
pub const fn CL_VERSION_MINOR(version: cl_version) -> cl_uint {
    (version >> CL_VERSION_PATCH_BITS) & CL_VERSION_MINOR_MASK
}

/// The patch part of a packed version.
pub const fn CL_VERSION_PATCH(version: cl_version) -> cl_uint {
    version & CL_VERSION_PATCH_MASK
}
