//! OpenCL's codes, the queries about each object, and their answers.

pub use crate::buffer::{BufferCmdDataShape, BufferCmdKind, WriteSrc};
pub use crate::device::DeviceSpecifier;
pub use of_core::*;

pub(crate) mod of_core {
    pub use ocl_dyn_core::{
        AddressingMode, ArgVal, BufferCreateType, Cbool, ChannelType, ClGlObjectType,
        CommandExecutionStatus, CommandQueueInfo, CommandQueueInfoResult, CommandType, ContextInfo,
        ContextInfoOrPropertiesPointerType, ContextInfoResult, ContextProperty,
        ContextPropertyValue, DeviceInfo, DeviceInfoResult, DeviceLocalMemType, DeviceMemCacheType,
        DevicePartitionProperty, EventInfo, EventInfoResult, FilterMode, GlTextureTarget,
        ImageChannelDataType, ImageChannelOrder, ImageColor, ImageInfo, ImageInfoResult,
        KernelArgAccessQualifier, KernelArgAddressQualifier, KernelArgInfo, KernelArgInfoResult,
        KernelInfo, KernelInfoResult, KernelWorkGroupInfo, KernelWorkGroupInfoResult, MemInfo,
        MemInfoResult, MemObjectType, PipeInfo, PipeInfoResult, PlatformInfo, PlatformInfoResult,
        Polling, ProfilingInfo, ProfilingInfoResult, ProgramBuildInfo, ProgramBuildInfoResult,
        ProgramBuildStatus, ProgramInfo, ProgramInfoResult, SamplerInfo, SamplerInfoResult, Status,
    };
}
