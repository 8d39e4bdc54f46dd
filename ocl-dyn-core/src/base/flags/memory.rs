//! Flags of memory objects and the commands on them.

use crate::base::ffi::*;

flag_sets! {
    /// How memory is allocated, and who may access it. The default is
    /// [`READ_WRITE`](Self::READ_WRITE).
    pub struct MemFlags: u64, default MemFlags::READ_WRITE {
        READ_WRITE = CL_MEM_READ_WRITE as MEM_READ_WRITE, fn read_write;
        WRITE_ONLY = CL_MEM_WRITE_ONLY as MEM_WRITE_ONLY, fn write_only;
        READ_ONLY = CL_MEM_READ_ONLY as MEM_READ_ONLY, fn read_only;
        USE_HOST_PTR = CL_MEM_USE_HOST_PTR as MEM_USE_HOST_PTR, fn use_host_ptr;
        ALLOC_HOST_PTR = CL_MEM_ALLOC_HOST_PTR as MEM_ALLOC_HOST_PTR, fn alloc_host_ptr;
        COPY_HOST_PTR = CL_MEM_COPY_HOST_PTR as MEM_COPY_HOST_PTR, fn copy_host_ptr;
        HOST_WRITE_ONLY = CL_MEM_HOST_WRITE_ONLY as MEM_HOST_WRITE_ONLY, fn host_write_only;
        HOST_READ_ONLY = CL_MEM_HOST_READ_ONLY as MEM_HOST_READ_ONLY, fn host_read_only;
        HOST_NO_ACCESS = CL_MEM_HOST_NO_ACCESS as MEM_HOST_NO_ACCESS, fn host_no_access;
        SVM_FINE_GRAIN_BUFFER = CL_MEM_SVM_FINE_GRAIN_BUFFER as MEM_SVM_FINE_GRAIN_BUFFER;
        SVM_ATOMICS = CL_MEM_SVM_ATOMICS as MEM_SVM_ATOMICS;
        KERNEL_READ_AND_WRITE = CL_MEM_KERNEL_READ_AND_WRITE as MEM_KERNEL_READ_AND_WRITE;
    }

    /// Where memory migrates to, and whether its contents go along.
    pub struct MemMigrationFlags: u64, default MemMigrationFlags::empty() {
        OBJECT_HOST = CL_MIGRATE_MEM_OBJECT_HOST as MIGRATE_MEM_OBJECT_HOST;
        OBJECT_CONTENT_UNDEFINED = CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED as MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    }

    /// What the host will do with mapped memory.
    pub struct MapFlags: u64, default MapFlags::empty() {
        READ = CL_MAP_READ as MAP_READ, fn read;
        WRITE = CL_MAP_WRITE as MAP_WRITE, fn write;
        WRITE_INVALIDATE_REGION = CL_MAP_WRITE_INVALIDATE_REGION as MAP_WRITE_INVALIDATE_REGION, fn write_invalidate_region;
    }
}
