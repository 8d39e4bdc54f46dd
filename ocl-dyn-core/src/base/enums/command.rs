//! Codes of commands and their arguments.

use crate::base::ffi::*;

code_enums! {
    /// The kind of command that an event belongs to.
    #[non_exhaustive]
    pub enum CommandType: u32 {
        NdrangeKernel = CL_COMMAND_NDRANGE_KERNEL,
        Task = CL_COMMAND_TASK,
        NativeKernel = CL_COMMAND_NATIVE_KERNEL,
        ReadBuffer = CL_COMMAND_READ_BUFFER,
        WriteBuffer = CL_COMMAND_WRITE_BUFFER,
        CopyBuffer = CL_COMMAND_COPY_BUFFER,
        ReadImage = CL_COMMAND_READ_IMAGE,
        WriteImage = CL_COMMAND_WRITE_IMAGE,
        CopyImage = CL_COMMAND_COPY_IMAGE,
        CopyImageToBuffer = CL_COMMAND_COPY_IMAGE_TO_BUFFER,
        CopyBufferToImage = CL_COMMAND_COPY_BUFFER_TO_IMAGE,
        MapBuffer = CL_COMMAND_MAP_BUFFER,
        MapImage = CL_COMMAND_MAP_IMAGE,
        UnmapMemObject = CL_COMMAND_UNMAP_MEM_OBJECT,
        Marker = CL_COMMAND_MARKER,
        AcquireGlObjects = CL_COMMAND_ACQUIRE_GL_OBJECTS,
        ReleaseGlObjects = CL_COMMAND_RELEASE_GL_OBJECTS,
        AcquireD3d11ObjectsKhr = CL_COMMAND_ACQUIRE_D3D11_OBJECTS_KHR,
        ReleaseD3d11ObjectsKhr = CL_COMMAND_RELEASE_D3D11_OBJECTS_KHR,
        ReadBufferRect = CL_COMMAND_READ_BUFFER_RECT,
        WriteBufferRect = CL_COMMAND_WRITE_BUFFER_RECT,
        CopyBufferRect = CL_COMMAND_COPY_BUFFER_RECT,
        User = CL_COMMAND_USER,
        Barrier = CL_COMMAND_BARRIER,
        MigrateMemObjects = CL_COMMAND_MIGRATE_MEM_OBJECTS,
        FillBuffer = CL_COMMAND_FILL_BUFFER,
        FillImage = CL_COMMAND_FILL_IMAGE,
        SvmFree = CL_COMMAND_SVM_FREE,
        SvmMemcpy = CL_COMMAND_SVM_MEMCPY,
        SvmMemfill = CL_COMMAND_SVM_MEMFILL,
        SvmMap = CL_COMMAND_SVM_MAP,
        SvmUnmap = CL_COMMAND_SVM_UNMAP,
        SvmMigrateMem = CL_COMMAND_SVM_MIGRATE_MEM,
        CommandBufferKhr = CL_COMMAND_COMMAND_BUFFER_KHR,
        MemfillIntel = CL_COMMAND_MEMFILL_INTEL,
        MemcpyIntel = CL_COMMAND_MEMCPY_INTEL,
        MigratememIntel = CL_COMMAND_MIGRATEMEM_INTEL,
        MemadviseIntel = CL_COMMAND_MEMADVISE_INTEL,
    }

    /// How far a command has come. A failed command has a negative code instead.
    pub enum CommandExecutionStatus: i32 {
        Complete = CL_COMPLETE,
        Running = CL_RUNNING,
        Submitted = CL_SUBMITTED,
        Queued = CL_QUEUED,
    }

    /// Whether a call waits for its command.
    pub enum Polling: u32 {
        Blocking = CL_BLOCKING,
        NonBlocking = CL_NON_BLOCKING,
    }

    /// A `cl_bool`.
    pub enum Cbool: u32 {
        False = CL_FALSE,
        True = CL_TRUE,
    }

    /// How a sub-buffer is described.
    #[non_exhaustive]
    pub enum BufferCreateType: u32 {
        Region = CL_BUFFER_CREATE_TYPE_REGION,
    }
}
