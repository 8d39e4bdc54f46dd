//! The bindings of the kernels in `kernels/`.

/// Kernels of several files, with a shared header.
#[forbid(unsafe_code)]
pub mod everyday {
    ocl_dyn::include_kernels!("everyday");
}

/// Kernels that take images.
pub mod images {
    ocl_dyn::include_kernels!("images");
}

/// A module with specialization constants.
pub mod tuned {
    ocl_dyn::include_kernels!("tuned");
}

/// A kernel that cannot be checked, beside one that can.
pub mod unchecked {
    ocl_dyn::include_kernels!("unchecked");
}
