//! The table of functions that the fake driver has.

use crate::config::Version;

/// Hands the table to the macro `$then`.
///
/// The first group is exported: each row has the ICD slot, the major and minor version that
/// brought the function, and the extension under which it can also be looked up. The second group
/// can only be looked up.
#[macro_export]
macro_rules! with_functions {
    ($then:ident) => {
        $then! {
            {
                clGetPlatformIDs (0, 1, 0)
                clGetPlatformInfo (1, 1, 0)
                clGetDeviceIDs (2, 1, 0)
                clGetDeviceInfo (3, 1, 0)
                clCreateContext (4, 1, 0)
                clCreateContextFromType (5, 1, 0)
                clRetainContext (6, 1, 0)
                clReleaseContext (7, 1, 0)
                clGetContextInfo (8, 1, 0)
                clCreateCommandQueue (9, 1, 0)
                clRetainCommandQueue (10, 1, 0)
                clReleaseCommandQueue (11, 1, 0)
                clGetCommandQueueInfo (12, 1, 0)
                clSetCommandQueueProperty (13, 1, 0)
                clCreateBuffer (14, 1, 0)
                clCreateImage2D (15, 1, 0)
                clCreateImage3D (16, 1, 0)
                clRetainMemObject (17, 1, 0)
                clReleaseMemObject (18, 1, 0)
                clGetSupportedImageFormats (19, 1, 0)
                clGetMemObjectInfo (20, 1, 0)
                clGetImageInfo (21, 1, 0)
                clCreateSampler (22, 1, 0)
                clRetainSampler (23, 1, 0)
                clReleaseSampler (24, 1, 0)
                clGetSamplerInfo (25, 1, 0)
                clCreateProgramWithSource (26, 1, 0)
                clCreateProgramWithBinary (27, 1, 0)
                clRetainProgram (28, 1, 0)
                clReleaseProgram (29, 1, 0)
                clBuildProgram (30, 1, 0)
                clUnloadCompiler (31, 1, 0)
                clGetProgramInfo (32, 1, 0)
                clGetProgramBuildInfo (33, 1, 0)
                clCreateKernel (34, 1, 0)
                clCreateKernelsInProgram (35, 1, 0)
                clRetainKernel (36, 1, 0)
                clReleaseKernel (37, 1, 0)
                clSetKernelArg (38, 1, 0)
                clGetKernelInfo (39, 1, 0)
                clGetKernelWorkGroupInfo (40, 1, 0)
                clWaitForEvents (41, 1, 0)
                clGetEventInfo (42, 1, 0)
                clRetainEvent (43, 1, 0)
                clReleaseEvent (44, 1, 0)
                clGetEventProfilingInfo (45, 1, 0)
                clFlush (46, 1, 0)
                clFinish (47, 1, 0)
                clEnqueueReadBuffer (48, 1, 0)
                clEnqueueWriteBuffer (49, 1, 0)
                clEnqueueCopyBuffer (50, 1, 0)
                clEnqueueReadImage (51, 1, 0)
                clEnqueueWriteImage (52, 1, 0)
                clEnqueueCopyImage (53, 1, 0)
                clEnqueueCopyImageToBuffer (54, 1, 0)
                clEnqueueCopyBufferToImage (55, 1, 0)
                clEnqueueMapBuffer (56, 1, 0)
                clEnqueueMapImage (57, 1, 0)
                clEnqueueUnmapMemObject (58, 1, 0)
                clEnqueueNDRangeKernel (59, 1, 0)
                clEnqueueTask (60, 1, 0)
                clEnqueueNativeKernel (61, 1, 0)
                clEnqueueMarker (62, 1, 0)
                clEnqueueWaitForEvents (63, 1, 0)
                clEnqueueBarrier (64, 1, 0)
                clGetExtensionFunctionAddress (65, 1, 0)
                clCreateFromGLBuffer (66, 1, 0)
                clCreateFromGLTexture2D (67, 1, 0)
                clCreateFromGLTexture3D (68, 1, 0)
                clCreateFromGLRenderbuffer (69, 1, 0)
                clGetGLObjectInfo (70, 1, 0)
                clGetGLTextureInfo (71, 1, 0)
                clEnqueueAcquireGLObjects (72, 1, 0)
                clEnqueueReleaseGLObjects (73, 1, 0)
                clGetGLContextInfoKHR (74, 1, 0, "cl_khr_gl_sharing")
                clSetEventCallback (81, 1, 1)
                clCreateSubBuffer (82, 1, 1)
                clSetMemObjectDestructorCallback (83, 1, 1)
                clCreateUserEvent (84, 1, 1)
                clSetUserEventStatus (85, 1, 1)
                clEnqueueReadBufferRect (86, 1, 1)
                clEnqueueWriteBufferRect (87, 1, 1)
                clEnqueueCopyBufferRect (88, 1, 1)
                clCreateEventFromGLsyncKHR (92, 1, 1, "cl_khr_gl_event")
                clCreateSubDevices (93, 1, 2)
                clRetainDevice (94, 1, 2)
                clReleaseDevice (95, 1, 2)
                clCreateImage (96, 1, 2)
                clCreateProgramWithBuiltInKernels (97, 1, 2)
                clCompileProgram (98, 1, 2)
                clLinkProgram (99, 1, 2)
                clUnloadPlatformCompiler (100, 1, 2)
                clGetKernelArgInfo (101, 1, 2)
                clEnqueueFillBuffer (102, 1, 2)
                clEnqueueFillImage (103, 1, 2)
                clEnqueueMigrateMemObjects (104, 1, 2)
                clEnqueueMarkerWithWaitList (105, 1, 2)
                clEnqueueBarrierWithWaitList (106, 1, 2)
                clGetExtensionFunctionAddressForPlatform (107, 1, 2)
                clCreateFromGLTexture (108, 1, 2)
                clCreateCommandQueueWithProperties (123, 2, 0)
                clCreatePipe (124, 2, 0)
                clGetPipeInfo (125, 2, 0)
                clSVMAlloc (126, 2, 0)
                clSVMFree (127, 2, 0)
                clEnqueueSVMFree (128, 2, 0)
                clEnqueueSVMMemcpy (129, 2, 0)
                clEnqueueSVMMemFill (130, 2, 0)
                clEnqueueSVMMap (131, 2, 0)
                clEnqueueSVMUnmap (132, 2, 0)
                clCreateSamplerWithProperties (133, 2, 0)
                clSetKernelArgSVMPointer (134, 2, 0)
                clSetKernelExecInfo (135, 2, 0)
                clCloneKernel (137, 2, 1)
                clCreateProgramWithIL (138, 2, 1)
                clEnqueueSVMMigrateMem (139, 2, 1)
                clGetDeviceAndHostTimer (140, 2, 1)
                clGetHostTimer (141, 2, 1)
                clGetKernelSubGroupInfo (142, 2, 1)
                clSetDefaultDeviceCommandQueue (143, 2, 1)
                clSetProgramReleaseCallback (144, 2, 2)
                clSetProgramSpecializationConstant (145, 2, 2)
                clCreateBufferWithProperties (146, 3, 0)
                clCreateImageWithProperties (147, 3, 0)
                clSetContextDestructorCallback (148, 3, 0)
                clGetKernelSuggestedLocalWorkSize (149, 3, 1)
            }
            {
                clIcdGetPlatformIDsKHR "cl_khr_icd"
                clCreateProgramWithILKHR "cl_khr_il_program"
                clCreateCommandQueueWithPropertiesKHR "cl_khr_create_command_queue"
                clGetKernelSubGroupInfoKHR "cl_khr_subgroups"
                clCreateFromD3D11BufferKHR "cl_khr_d3d11_sharing"
                clCreateFromD3D11Texture2DKHR "cl_khr_d3d11_sharing"
                clCreateFromD3D11Texture3DKHR "cl_khr_d3d11_sharing"
                clEnqueueAcquireD3D11ObjectsKHR "cl_khr_d3d11_sharing"
                clEnqueueReleaseD3D11ObjectsKHR "cl_khr_d3d11_sharing"
                clCreateFromD3D11BufferNV "cl_nv_d3d11_sharing"
                clCreateFromD3D11Texture2DNV "cl_nv_d3d11_sharing"
                clCreateFromD3D11Texture3DNV "cl_nv_d3d11_sharing"
                clEnqueueAcquireD3D11ObjectsNV "cl_nv_d3d11_sharing"
                clEnqueueReleaseD3D11ObjectsNV "cl_nv_d3d11_sharing"
                clHostMemAllocINTEL "cl_intel_unified_shared_memory"
                clDeviceMemAllocINTEL "cl_intel_unified_shared_memory"
                clSharedMemAllocINTEL "cl_intel_unified_shared_memory"
                clMemFreeINTEL "cl_intel_unified_shared_memory"
                clMemBlockingFreeINTEL "cl_intel_unified_shared_memory"
                clGetMemAllocInfoINTEL "cl_intel_unified_shared_memory"
                clSetKernelArgMemPointerINTEL "cl_intel_unified_shared_memory"
                clEnqueueMemFillINTEL "cl_intel_unified_shared_memory"
                clEnqueueMemcpyINTEL "cl_intel_unified_shared_memory"
                clEnqueueMemAdviseINTEL "cl_intel_unified_shared_memory"
                clEnqueueMigrateMemINTEL "cl_intel_unified_shared_memory"
                clEnqueueMemsetINTEL "cl_intel_unified_shared_memory"
                clGetKernelSuggestedLocalWorkSizeKHR "cl_khr_suggested_local_work_size"
                clCreateCommandBufferKHR "cl_khr_command_buffer"
                clFinalizeCommandBufferKHR "cl_khr_command_buffer"
                clRetainCommandBufferKHR "cl_khr_command_buffer"
                clReleaseCommandBufferKHR "cl_khr_command_buffer"
                clEnqueueCommandBufferKHR "cl_khr_command_buffer"
                clCommandBarrierWithWaitListKHR "cl_khr_command_buffer"
                clCommandCopyBufferKHR "cl_khr_command_buffer"
                clCommandCopyBufferRectKHR "cl_khr_command_buffer"
                clCommandCopyBufferToImageKHR "cl_khr_command_buffer"
                clCommandCopyImageKHR "cl_khr_command_buffer"
                clCommandCopyImageToBufferKHR "cl_khr_command_buffer"
                clCommandFillBufferKHR "cl_khr_command_buffer"
                clCommandFillImageKHR "cl_khr_command_buffer"
                clCommandNDRangeKernelKHR "cl_khr_command_buffer"
                clGetCommandBufferInfoKHR "cl_khr_command_buffer"
                clCommandSVMMemcpyKHR "cl_khr_command_buffer"
                clCommandSVMMemFillKHR "cl_khr_command_buffer"
            }
        }
    };
}

/// The address of a function.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Address(pub(crate) *const ());

// SAFETY: it points to code, which never changes.
unsafe impl Sync for Address {}

pub(crate) struct Row {
    pub function: Function,
    pub name: &'static str,
    pub slot: Option<usize>,
    pub since: Version,
    pub extension: Option<&'static str>,
}

macro_rules! tables {
    (
        { $($name:ident ($slot:literal, $major:literal, $minor:literal $(, $also:literal)?))* }
        { $($looked_up:ident $extension:literal)* }
    ) => {
        /// A function, as an index into [`ADDRESSES`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(missing_docs, non_camel_case_types)]
        pub enum Function { $($name,)* $($looked_up,)* }

        /// The entry points of this copy of the driver.
        pub static ADDRESSES: [Address; ROWS.len()] = [
            $(Address(crate::api::$name as *const ()),)*
            $(Address(crate::api::$looked_up as *const ()),)*
        ];

        pub(crate) const ROWS: &[Row] = &[
            $(Row {
                function: Function::$name,
                name: stringify!($name),
                slot: Some($slot),
                since: ($major, $minor),
                extension: [$($also)?].first().copied(),
            },)*
            $(Row {
                function: Function::$looked_up,
                name: stringify!($looked_up),
                slot: None,
                since: (1, 0),
                extension: Some($extension),
            },)*
        ];
    };
}

with_functions!(tables);

impl Function {
    /// Panics on an unknown name, so that a misspelt one cannot make a test pass.
    #[track_caller]
    pub(crate) fn named(name: &str) -> Self {
        match ROWS.iter().find(|row| row.name == name) {
            Some(row) => row.function,
            None => panic!("the fake driver has no function {name}"),
        }
    }

    pub(crate) fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    pub(crate) fn address(self) -> usize {
        ADDRESSES[self as usize].0 as usize
    }
}
