//! The queries of a memory object.

use std::ffi::c_void;

use super::Mem;
use crate::base::{MemFlags, MemObjectType};
use crate::device::Context;
use crate::device::info::{Answer, info_table};

info_table! {
    /// What can be asked about a buffer, image or pipe.
    MemInfo => MemInfoResult;
    Mem::mem_info() = |mem| clGetMemObjectInfo(mem.raw()), gate mem.context();

    /// Whether it is a buffer, a pipe, or which type of image.
    Type(MemObjectType) = CL_MEM_TYPE;
    /// Its flags.
    Flags(MemFlags) = CL_MEM_FLAGS, with |mem, query| {
        // The library may have given it its contents in another way than was asked for.
        let copies = MemFlags::COPY_HOST_PTR;
        Ok((<MemFlags as Answer>::read(query)? - copies) | (mem.mem_flags() & copies))
    };
    /// Its size in bytes as the driver has it, which may be rounded up.
    Size(usize) = CL_MEM_SIZE;
    /// The host memory that it uses in place, and for a sub-buffer its offset in its parent.
    HostPtr(Option<(*mut c_void, Option<usize>)>) = CL_MEM_HOST_PTR, with |mem, query| {
        let offset = mem.parent().map(|_| mem.view().range().start);
        Ok(Some(<*mut c_void as Answer>::read(query)?).filter(|it| !it.is_null()).map(|it| (it, offset)))
    };
    /// How many times it is mapped.
    MapCount(u32) = CL_MEM_MAP_COUNT, fn map_count;
    /// The driver's count of references. An object and its clones together hold one.
    ReferenceCount(u32) = CL_MEM_REFERENCE_COUNT, fn reference_count;
    /// Its context.
    Context(Context) = CL_MEM_CONTEXT, with |mem, _| Ok(mem.context().clone());
    /// Its [parent](Mem::parent).
    AssociatedMemobject(Option<Mem>) = CL_MEM_ASSOCIATED_MEMOBJECT,
        with |mem, _| Ok(mem.parent().cloned());
    /// A sub-buffer's offset in its parent, in bytes.
    Offset(usize) = CL_MEM_OFFSET, since V1_1;
    /// Whether its host memory is shared virtual memory.
    UsesSvmPointer(bool) = CL_MEM_USES_SVM_POINTER, since V2_0;
    /// The list of properties that it was made with.
    Properties(Vec<u64>) = CL_MEM_PROPERTIES, since V3_0;
}
