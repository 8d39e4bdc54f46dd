//! What platforms and devices say of themselves, by version and extension.

use opencl_sys::*;

use crate::answer::{Answer, Answers};
use crate::config::{Device, Platform, Version};

/// What sub-buffer offsets must be a multiple of, and what all memory is aligned to.
pub(crate) const ALIGNMENT: usize = 128;
pub(crate) const WORK_GROUP_SIZE: usize = 256;
pub(crate) const COMPUTE_UNITS: u32 = 4;

/// Names with versions, such as extensions.
pub(crate) struct Names(Vec<(String, u32)>);

impl Names {
    /// Reads `name`, or `name` then `separator` then a version, for each word.
    fn parse(words: &str, separator: char) -> Self {
        let mut names: Vec<(String, u32)> = Vec::new();
        for word in words.split_whitespace() {
            let usual = if word == "cl_khr_command_buffer" { "0.9.8" } else { "1.0.0" };
            let (name, version) = word.split_once(separator).unwrap_or((word, usual));
            let parts = version.split('.').map(|part| part.parse::<u32>().unwrap_or(0));
            let version = parts.zip([22, 12, 0]).map(|(part, shift)| part << shift).sum();
            names.push((name.to_owned(), version));
        }
        names.sort();
        names.dedup();
        Self(names)
    }

    pub fn extensions<'a>(
        platform: &Platform,
        devices: impl IntoIterator<Item = &'a Device>,
    ) -> Self {
        let own: Vec<_> = devices.into_iter().map(|device| device.extensions.as_str()).collect();
        Self::parse(&format!("cl_khr_icd {} {}", platform.extensions, own.join(" ")), '@')
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|entry| entry.0 == name)
    }

    fn text(&self) -> String {
        self.0.iter().map(|entry| entry.0.as_str()).collect::<Vec<_>>().join(" ")
    }
}

impl Answer for Names {
    fn encode(&self) -> Vec<u8> {
        let entry = |(name, version): &(String, u32)| {
            let mut entry = [version.encode(), name.encode()].concat();
            entry.resize(size_of::<cl_name_version>(), 0);
            entry
        };
        self.0.iter().flat_map(entry).collect()
    }
}

fn text((major, minor): Version) -> String {
    format!("OpenCL {major}.{minor} fake")
}

fn numeric((major, minor): Version) -> u32 {
    major << 22 | minor << 12
}

fn those_that_apply<const N: usize>(groups: [(bool, Answers); N]) -> Answers {
    groups.into_iter().filter(|group| group.0).flat_map(|group| group.1).collect()
}

pub(crate) fn of_platform(platform: &Platform) -> Answers {
    let (version, extensions) = (platform.version, Names::extensions(platform, []));
    those_that_apply([
        (true, platform.answers.clone()),
        (
            true,
            answers![
                CL_PLATFORM_PROFILE => "FULL_PROFILE",
                CL_PLATFORM_VERSION => text(version),
                CL_PLATFORM_NAME => platform.name,
                CL_PLATFORM_VENDOR => platform.vendor,
                CL_PLATFORM_EXTENSIONS => extensions.text(),
                CL_PLATFORM_ICD_SUFFIX_KHR => "FAKE",
            ],
        ),
        (version >= (2, 1), answers![CL_PLATFORM_HOST_TIMER_RESOLUTION => 1u64]),
        (
            version >= (3, 0),
            answers![
                CL_PLATFORM_NUMERIC_VERSION => numeric(version),
                CL_PLATFORM_EXTENSIONS_WITH_VERSION => extensions,
            ],
        ),
    ])
}

pub(crate) fn of_device(platform: &Platform, device: &Device, memory: usize) -> Answers {
    let version = device.version.unwrap_or(platform.version);
    let language = version.min((1, 2));
    let extensions = Names::extensions(platform, [device]);
    let float = |extension| if extensions.has(extension) { 0x3f_u64 } else { 0 };
    let pipes = u32::from(device.pipes);
    let queues = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;
    those_that_apply([
        (true, device.answers.clone()),
        (
            true,
            answers![
                CL_DEVICE_TYPE => device.kind,
                CL_DEVICE_NAME => device.name,
                CL_DEVICE_VENDOR => platform.vendor,
                CL_DEVICE_VENDOR_ID => 0xfa4e_u32,
                CL_DEVICE_PROFILE => "FULL_PROFILE",
                CL_DEVICE_VERSION => text(version),
                CL_DRIVER_VERSION => "1.0",
                CL_DEVICE_EXTENSIONS => extensions.text(),
                CL_DEVICE_MAX_COMPUTE_UNITS => COMPUTE_UNITS,
                CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS => 3u32,
                CL_DEVICE_MAX_WORK_GROUP_SIZE => WORK_GROUP_SIZE,
                CL_DEVICE_MAX_WORK_ITEM_SIZES => [WORK_GROUP_SIZE; 3],
                CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR | CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT
                    | CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT | CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG
                    | CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT
                    | CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE => 1u32,
                CL_DEVICE_MAX_CLOCK_FREQUENCY => 1000u32,
                CL_DEVICE_ADDRESS_BITS => usize::BITS,
                CL_DEVICE_GLOBAL_MEM_SIZE | CL_DEVICE_MAX_MEM_ALLOC_SIZE => memory as u64,
                CL_DEVICE_IMAGE_SUPPORT => device.images,
                CL_DEVICE_IMAGE2D_MAX_WIDTH | CL_DEVICE_IMAGE2D_MAX_HEIGHT => 16384usize,
                CL_DEVICE_IMAGE3D_MAX_WIDTH | CL_DEVICE_IMAGE3D_MAX_HEIGHT
                    | CL_DEVICE_IMAGE3D_MAX_DEPTH => 2048usize,
                CL_DEVICE_MAX_READ_IMAGE_ARGS | CL_DEVICE_MAX_WRITE_IMAGE_ARGS | CL_DEVICE_MAX_SAMPLERS
                    | CL_DEVICE_MAX_CONSTANT_ARGS | CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE => 128u32,
                CL_DEVICE_MAX_PARAMETER_SIZE => 1024usize,
                CL_DEVICE_MEM_BASE_ADDR_ALIGN => ALIGNMENT as u32 * 8,
                CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE => ALIGNMENT as u32,
                CL_DEVICE_SINGLE_FP_CONFIG => 0x3f_u64,
                CL_DEVICE_DOUBLE_FP_CONFIG => float("cl_khr_fp64"),
                CL_DEVICE_HALF_FP_CONFIG => float("cl_khr_fp16"),
                CL_DEVICE_GLOBAL_MEM_CACHE_TYPE => CL_READ_WRITE_CACHE,
                CL_DEVICE_GLOBAL_MEM_CACHE_SIZE | CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE
                    | CL_DEVICE_LOCAL_MEM_SIZE => 65536u64,
                CL_DEVICE_LOCAL_MEM_TYPE => CL_LOCAL,
                CL_DEVICE_ERROR_CORRECTION_SUPPORT => false,
                CL_DEVICE_PROFILING_TIMER_RESOLUTION => 1usize,
                CL_DEVICE_ENDIAN_LITTLE => cfg!(target_endian = "little"),
                CL_DEVICE_AVAILABLE | CL_DEVICE_COMPILER_AVAILABLE => true,
                CL_DEVICE_EXECUTION_CAPABILITIES => CL_EXEC_KERNEL | CL_EXEC_NATIVE_KERNEL,
                CL_DEVICE_QUEUE_ON_HOST_PROPERTIES => queues,
            ],
        ),
        (
            version >= (1, 1),
            answers![
                CL_DEVICE_OPENCL_C_VERSION => format!("OpenCL C {}.{} fake", language.0, language.1),
                CL_DEVICE_HOST_UNIFIED_MEMORY => device.kind == CL_DEVICE_TYPE_CPU,
                CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF | CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR
                    | CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT | CL_DEVICE_NATIVE_VECTOR_WIDTH_INT
                    | CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG | CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT
                    | CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE | CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF => 1u32,
            ],
        ),
        (
            version >= (1, 2),
            answers![
                CL_DEVICE_LINKER_AVAILABLE | CL_DEVICE_PREFERRED_INTEROP_USER_SYNC => true,
                CL_DEVICE_BUILT_IN_KERNELS => "built_in",
                CL_DEVICE_IMAGE_MAX_BUFFER_SIZE | CL_DEVICE_PRINTF_BUFFER_SIZE => 1usize << 20,
                CL_DEVICE_IMAGE_MAX_ARRAY_SIZE => 2048usize,
                CL_DEVICE_PARENT_DEVICE | CL_DEVICE_PARTITION_TYPE => 0usize,
                CL_DEVICE_PARTITION_MAX_SUB_DEVICES => COMPUTE_UNITS,
                CL_DEVICE_PARTITION_PROPERTIES =>
                    [CL_DEVICE_PARTITION_EQUALLY, CL_DEVICE_PARTITION_BY_COUNTS],
                CL_DEVICE_PARTITION_AFFINITY_DOMAIN => 0u64,
            ],
        ),
        (
            version >= (2, 0),
            answers![
                CL_DEVICE_SVM_CAPABILITIES => device.svm,
                CL_DEVICE_IMAGE_PITCH_ALIGNMENT | CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT => 1u32,
                CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS => 64u32,
                CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE
                    | CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE => 65536usize,
                CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES => queues * u64::from(pipes),
                CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE | CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE
                    | CL_DEVICE_MAX_ON_DEVICE_EVENTS | CL_DEVICE_PIPE_MAX_PACKET_SIZE => 262144 * pipes,
                CL_DEVICE_MAX_ON_DEVICE_QUEUES | CL_DEVICE_MAX_PIPE_ARGS
                    | CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS => 16 * pipes,
                CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT
                    | CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT
                    | CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT => 0u32,
            ],
        ),
        (
            version >= (2, 1) || extensions.has("cl_khr_il_program"),
            answers![
                CL_DEVICE_IL_VERSION => device.il,
            ],
        ),
        (
            version >= (2, 1),
            answers![
                CL_DEVICE_MAX_NUM_SUB_GROUPS => 8u32,
                CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS => true,
            ],
        ),
        (
            version >= (3, 0),
            answers![
                CL_DEVICE_NUMERIC_VERSION => numeric(version),
                CL_DEVICE_EXTENSIONS_WITH_VERSION => extensions,
                CL_DEVICE_ILS_WITH_VERSION => Names::parse(&device.il, '_'),
                CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION => Names::parse("built_in", '@'),
                CL_DEVICE_OPENCL_C_ALL_VERSIONS =>
                    Names([(1, 0), (1, 1), (1, 2), (3, 0)].map(|v| ("OpenCL C".into(), numeric(v))).into()),
                CL_DEVICE_OPENCL_C_FEATURES => Names::parse("__opencl_c_int64@3.0.0", '@'),
                CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES | CL_DEVICE_ATOMIC_FENCE_CAPABILITIES => 0x13_u64,
                CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT
                    | CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT => false,
                CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE => 32usize,
                CL_DEVICE_PIPE_SUPPORT | CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT => device.pipes,
                CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES => 3 * u64::from(pipes),
                CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED => "v0000-01-01-00",
            ],
        ),
        (
            version >= (3, 1) || extensions.has("cl_khr_device_uuid"),
            answers![
                CL_DEVICE_UUID | CL_DRIVER_UUID => *b"fake-opencl-uuid",
                CL_DEVICE_LUID_VALID => false,
                CL_DEVICE_LUID => [0u8; 8],
                CL_DEVICE_NODE_MASK => 0u32,
            ],
        ),
        (
            version >= (3, 1),
            answers![
                CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES => 0u64,
                CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT => [0u32; 6],
                CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED => [0u32; 6],
                CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS => [c"OpenCL.std".as_ptr() as usize],
                CL_DEVICE_SPIRV_EXTENSIONS => [0usize; 0],
                // Addresses, Linkage, Kernel, Vector16, Float16Buffer, Int64, Int16 and Int8.
                CL_DEVICE_SPIRV_CAPABILITIES => [4u32, 5, 6, 7, 8, 11, 22, 39],
            ],
        ),
        (
            extensions.has("cl_intel_unified_shared_memory"),
            answers![
                CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL | CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL
                    | CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL
                    | CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL => 1u64,
                CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL => 0u64,
            ],
        ),
        (
            extensions.has("cl_khr_command_buffer"),
            answers![
                CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR
                    | CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR => 0u64,
                CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR => queues,
            ],
        ),
    ])
}
