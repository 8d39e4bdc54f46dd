//! The table of device queries.

/// Hands the device table's rows, after `$head`, to the macro `$then`.
#[doc(hidden)]
#[macro_export]
macro_rules! device_info_rows {
    ($then:ident { $($head:tt)* }) => { $then! { $($head)*
        /// Whether it is a CPU, a GPU, an accelerator or a custom device.
        Type(DeviceType) = CL_DEVICE_TYPE, fn device_type;
        /// The device's name.
        Name(String) = CL_DEVICE_NAME, fn name;
        /// Who made the device.
        Vendor(String) = CL_DEVICE_VENDOR, fn vendor;
        /// The vendor's PCI or Khronos number.
        VendorId(u32) = CL_DEVICE_VENDOR_ID, fn vendor_id;
        /// The driver's own version, in the vendor's format.
        DriverVersion(String) = CL_DRIVER_VERSION, fn driver_version;
        /// `FULL_PROFILE` or `EMBEDDED_PROFILE`.
        Profile(String) = CL_DEVICE_PROFILE, fn profile;
        /// The OpenCL version that the device reports.
        Version(OpenclVersion) = CL_DEVICE_VERSION, fn version;
        /// The OpenCL version, with its patch number.
        NumericVersion(NumericVersion) = CL_DEVICE_NUMERIC_VERSION, fn numeric_version,
            since V3_0 or "cl_khr_extended_versioning";
        /// The platform that the device belongs to.
        Platform(PlatformId) = CL_DEVICE_PLATFORM;
        /// Its extensions, separated by spaces.
        Extensions(String) = CL_DEVICE_EXTENSIONS, with |_, query| optional_text(query);
        /// Its extensions, each with its version.
        ExtensionsWithVersion(Vec<NameVersion>) = CL_DEVICE_EXTENSIONS_WITH_VERSION,
            fn extensions_with_version, since V3_0 or "cl_khr_extended_versioning";
        /// The newest conformance suite that it has passed.
        LatestConformanceVersionPassed(String) = CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED,
            fn latest_conformance_version_passed, since V3_0, with |_, query| optional_text(query);
        /// Whether it can run commands now.
        Available(bool) = CL_DEVICE_AVAILABLE, fn is_available;
        /// Identifies the device across processes, APIs and restarts.
        Uuid([u8; 16]) = CL_DEVICE_UUID, fn uuid, since V3_1 or "cl_khr_device_uuid";
        /// Identifies the build of the driver.
        DriverUuid([u8; 16]) = CL_DRIVER_UUID, fn driver_uuid, since V3_1 or "cl_khr_device_uuid";
        /// Whether it has a locally unique identifier.
        LuidValid(bool) = CL_DEVICE_LUID_VALID, fn luid_valid, since V3_1 or "cl_khr_device_uuid";
        /// Its locally unique identifier, if that is valid.
        Luid([u8; 8]) = CL_DEVICE_LUID, fn luid, since V3_1 or "cl_khr_device_uuid";
        /// Its node within the adapter that the local identifier names.
        NodeMask(u32) = CL_DEVICE_NODE_MASK, fn node_mask, since V3_1 or "cl_khr_device_uuid";
        /// How many compute units it has. A work-group runs on one.
        MaxComputeUnits(u32) = CL_DEVICE_MAX_COMPUTE_UNITS, fn max_compute_units;
        /// Its highest clock rate, in MHz.
        MaxClockFrequency(u32) = CL_DEVICE_MAX_CLOCK_FREQUENCY, fn max_clock_frequency;
        /// How many dimensions a launch may have.
        MaxWorkItemDimensions(u32) = CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS,
            fn max_work_item_dimensions;
        /// The most work-items in a work-group.
        MaxWorkGroupSize(usize) = CL_DEVICE_MAX_WORK_GROUP_SIZE, fn max_work_group_size;
        /// The most work-items along each dimension of a work-group.
        MaxWorkItemSizes(Vec<usize>) = CL_DEVICE_MAX_WORK_ITEM_SIZES, fn max_work_item_sizes,
            with |_, query| work_item_sizes(query);
        /// Work-groups run best at a multiple of this size.
        PreferredWorkGroupSizeMultiple(usize) = CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
            fn preferred_work_group_size_multiple, since V3_0;
        /// Whether the local size need not divide the global size.
        NonUniformWorkGroupSupport(bool) = CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT,
            fn non_uniform_work_group_support, since V3_0;
        /// Whether kernels have work-group broadcast, scan and reduce.
        WorkGroupCollectiveFunctionsSupport(bool) = CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT,
            fn work_group_collective_functions_support, since V3_0;
        /// The most sub-groups in a work-group, or 0 without sub-groups.
        MaxNumSubGroups(u32) = CL_DEVICE_MAX_NUM_SUB_GROUPS, fn max_num_sub_groups, since V2_1;
        /// Whether sub-groups make progress independently.
        SubGroupIndependentForwardProgress(bool) = CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS,
            fn sub_group_independent_forward_progress, since V2_1;
        /// The best number of queues for `char` vectors.
        PreferredVectorWidthChar(u32) = CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR,
            fn preferred_vector_width_char;
        /// The best number of queues for `short` vectors.
        PreferredVectorWidthShort(u32) = CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT,
            fn preferred_vector_width_short;
        /// The best number of queues for `int` vectors.
        PreferredVectorWidthInt(u32) = CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT,
            fn preferred_vector_width_int;
        /// The best number of queues for `long` vectors.
        PreferredVectorWidthLong(u32) = CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG,
            fn preferred_vector_width_long;
        /// The best number of queues for `float` vectors.
        PreferredVectorWidthFloat(u32) = CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT,
            fn preferred_vector_width_float;
        /// The best number of queues for `double` vectors, or 0 without that type.
        PreferredVectorWidthDouble(u32) = CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE,
            fn preferred_vector_width_double;
        /// The best number of queues for `half` vectors, or 0 without that type.
        PreferredVectorWidthHalf(u32) = CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF,
            fn preferred_vector_width_half, since V1_1;
        /// The queues of the hardware's `char` vectors.
        NativeVectorWidthChar(u32) = CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR,
            fn native_vector_width_char, since V1_1;
        /// The queues of the hardware's `short` vectors.
        NativeVectorWidthShort(u32) = CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT,
            fn native_vector_width_short, since V1_1;
        /// The queues of the hardware's `int` vectors.
        NativeVectorWidthInt(u32) = CL_DEVICE_NATIVE_VECTOR_WIDTH_INT, fn native_vector_width_int,
            since V1_1;
        /// The queues of the hardware's `long` vectors.
        NativeVectorWidthLong(u32) = CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG,
            fn native_vector_width_long, since V1_1;
        /// The queues of the hardware's `float` vectors.
        NativeVectorWidthFloat(u32) = CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT,
            fn native_vector_width_float, since V1_1;
        /// The queues of the hardware's `double` vectors, or 0 without that type.
        NativeVectorWidthDouble(u32) = CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE,
            fn native_vector_width_double, since V1_1;
        /// The queues of the hardware's `half` vectors, or 0 without that type.
        NativeVectorWidthHalf(u32) = CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF,
            fn native_vector_width_half, since V1_1;
        /// What its `float` arithmetic offers.
        SingleFpConfig(DeviceFpConfig) = CL_DEVICE_SINGLE_FP_CONFIG, fn single_fp_config;
        /// What its `double` arithmetic offers: nothing without that type.
        DoubleFpConfig(DeviceFpConfig) = CL_DEVICE_DOUBLE_FP_CONFIG, fn double_fp_config,
            with |device, query| fp_config(device, query, "cl_khr_fp64");
        /// What its `half` arithmetic offers: nothing without that type.
        HalfFpConfig(DeviceFpConfig) = CL_DEVICE_HALF_FP_CONFIG, fn half_fp_config,
            with |device, query| fp_config(device, query, "cl_khr_fp16");
        /// The inputs that its integer dot products take.
        IntegerDotProductCapabilities(DotProductCapabilities) = CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES,
            fn integer_dot_product_capabilities, since V3_1 or "cl_khr_integer_dot_product";
        /// Which dot products of 8-bit vectors are accelerated.
        IntegerDotProductAccelerationProperties8bit(DotProductAcceleration) = CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT,
            fn integer_dot_product_acceleration_properties_8bit,
            since V3_1 or "cl_khr_integer_dot_product";
        /// Which dot products of four packed 8-bit values are accelerated.
        IntegerDotProductAccelerationProperties4x8bitPacked(DotProductAcceleration) = CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED,
            fn integer_dot_product_acceleration_properties_4x8bit_packed,
            since V3_1 or "cl_khr_integer_dot_product";
        /// The orders and scopes of its atomic operations.
        AtomicMemoryCapabilities(DeviceAtomicCapabilities) = CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES,
            fn atomic_memory_capabilities, since V3_0;
        /// The orders and scopes of its fences.
        AtomicFenceCapabilities(DeviceAtomicCapabilities) = CL_DEVICE_ATOMIC_FENCE_CAPABILITIES,
            fn atomic_fence_capabilities, since V3_0;
        /// The best alignment of atomics in fine-grained SVM, in bytes; 0 for their own size.
        PreferredPlatformAtomicAlignment(u32) = CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT,
            fn preferred_platform_atomic_alignment, since V2_0;
        /// The best alignment of atomics in global memory, in bytes; 0 for their own size.
        PreferredGlobalAtomicAlignment(u32) = CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT,
            fn preferred_global_atomic_alignment, since V2_0;
        /// The best alignment of atomics in local memory, in bytes; 0 for their own size.
        PreferredLocalAtomicAlignment(u32) = CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT,
            fn preferred_local_atomic_alignment, since V2_0;
        /// The width of its pointers: 32 or 64.
        AddressBits(u32) = CL_DEVICE_ADDRESS_BITS, fn address_bits;
        /// Whether it is little-endian.
        EndianLittle(bool) = CL_DEVICE_ENDIAN_LITTLE, fn endian_little;
        /// Its global memory, in bytes.
        GlobalMemSize(u64) = CL_DEVICE_GLOBAL_MEM_SIZE, fn global_mem_size;
        /// The largest single allocation, in bytes.
        MaxMemAllocSize(u64) = CL_DEVICE_MAX_MEM_ALLOC_SIZE, fn max_mem_alloc_size;
        /// The alignment of a sub-buffer's origin, in bits.
        MemBaseAddrAlign(u32) = CL_DEVICE_MEM_BASE_ADDR_ALIGN, fn mem_base_addr_align;
        /// The smallest alignment that suits every type, in bytes.
        MinDataTypeAlignSize(u32) = CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, fn min_data_type_align_size;
        /// How global memory is cached.
        GlobalMemCacheType(DeviceMemCacheType) = CL_DEVICE_GLOBAL_MEM_CACHE_TYPE,
            fn global_mem_cache_type;
        /// A line of that cache, in bytes.
        GlobalMemCachelineSize(u32) = CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE,
            fn global_mem_cacheline_size;
        /// The cache of global memory, in bytes.
        GlobalMemCacheSize(u64) = CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, fn global_mem_cache_size;
        /// Whether local memory is dedicated or a part of global memory.
        LocalMemType(DeviceLocalMemType) = CL_DEVICE_LOCAL_MEM_TYPE, fn local_mem_type;
        /// The local memory of a work-group, in bytes.
        LocalMemSize(u64) = CL_DEVICE_LOCAL_MEM_SIZE, fn local_mem_size;
        /// The largest `constant` buffer, in bytes.
        MaxConstantBufferSize(u64) = CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE,
            fn max_constant_buffer_size;
        /// The most `constant` parameters of a kernel.
        MaxConstantArgs(u32) = CL_DEVICE_MAX_CONSTANT_ARGS, fn max_constant_args;
        /// The most bytes of a kernel's arguments together.
        MaxParameterSize(usize) = CL_DEVICE_MAX_PARAMETER_SIZE, fn max_parameter_size;
        /// The largest program-scope variable in bytes, or 0 without those.
        MaxGlobalVariableSize(usize) = CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE,
            fn max_global_variable_size, since V2_0;
        /// The bytes of program-scope variables that it handles well.
        GlobalVariablePreferredTotalSize(usize) = CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE,
            fn global_variable_preferred_total_size, since V2_0;
        /// Whether its memory corrects errors.
        ErrorCorrectionSupport(bool) = CL_DEVICE_ERROR_CORRECTION_SUPPORT,
            fn error_correction_support;
        /// Whether it shares memory with the host.
        HostUnifiedMemory(bool) = CL_DEVICE_HOST_UNIFIED_MEMORY, fn host_unified_memory, since V1_1;
        /// The kinds of shared virtual memory that it has.
        SvmCapabilities(DeviceSvmCapabilities) = CL_DEVICE_SVM_CAPABILITIES, fn svm_capabilities,
            since V2_0;
        /// Whether kernels have the generic address space.
        GenericAddressSpaceSupport(bool) = CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT,
            fn generic_address_space_support, since V3_0;
        /// Whether it has images.
        ImageSupport(bool) = CL_DEVICE_IMAGE_SUPPORT, fn image_support;
        /// The most `read_only` images of a kernel.
        MaxReadImageArgs(u32) = CL_DEVICE_MAX_READ_IMAGE_ARGS, fn max_read_image_args;
        /// The most `write_only` images of a kernel.
        MaxWriteImageArgs(u32) = CL_DEVICE_MAX_WRITE_IMAGE_ARGS, fn max_write_image_args;
        /// The most `read_write` images of a kernel.
        MaxReadWriteImageArgs(u32) = CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS,
            fn max_read_write_image_args, since V2_0;
        /// The greatest width of a 2D image, in pixels.
        Image2dMaxWidth(usize) = CL_DEVICE_IMAGE2D_MAX_WIDTH, fn image2d_max_width;
        /// The greatest height of a 2D image, in pixels.
        Image2dMaxHeight(usize) = CL_DEVICE_IMAGE2D_MAX_HEIGHT, fn image2d_max_height;
        /// The greatest width of a 3D image, in pixels.
        Image3dMaxWidth(usize) = CL_DEVICE_IMAGE3D_MAX_WIDTH, fn image3d_max_width;
        /// The greatest height of a 3D image, in pixels.
        Image3dMaxHeight(usize) = CL_DEVICE_IMAGE3D_MAX_HEIGHT, fn image3d_max_height;
        /// The greatest depth of a 3D image, in pixels.
        Image3dMaxDepth(usize) = CL_DEVICE_IMAGE3D_MAX_DEPTH, fn image3d_max_depth;
        /// The most pixels of a 1D image made from a buffer.
        ImageMaxBufferSize(usize) = CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, fn image_max_buffer_size,
            since V1_2;
        /// The most images in an image array.
        ImageMaxArraySize(usize) = CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, fn image_max_array_size,
            since V1_2;
        /// The alignment of the rows of a 2D image made from a buffer, in pixels.
        ImagePitchAlignment(u32) = CL_DEVICE_IMAGE_PITCH_ALIGNMENT, fn image_pitch_alignment,
            since V2_0 or "cl_khr_image2d_from_buffer";
        /// The alignment of the host memory under such an image, in pixels.
        ImageBaseAddressAlignment(u32) = CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT,
            fn image_base_address_alignment, since V2_0 or "cl_khr_image2d_from_buffer";
        /// The most samplers of a kernel.
        MaxSamplers(u32) = CL_DEVICE_MAX_SAMPLERS, fn max_samplers;
        /// Whether it has pipes.
        PipeSupport(bool) = CL_DEVICE_PIPE_SUPPORT, fn pipe_support, since V3_0;
        /// The most pipes of a kernel.
        MaxPipeArgs(u32) = CL_DEVICE_MAX_PIPE_ARGS, fn max_pipe_args, since V2_0;
        /// The most reservations that a work-item may hold on a pipe.
        PipeMaxActiveReservations(u32) = CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS,
            fn pipe_max_active_reservations, since V2_0;
        /// The largest packet of a pipe, in bytes.
        PipeMaxPacketSize(u32) = CL_DEVICE_PIPE_MAX_PACKET_SIZE, fn pipe_max_packet_size,
            since V2_0;
        /// The properties that a queue on the host may have.
        QueueProperties(CommandQueueProperties) = CL_DEVICE_QUEUE_PROPERTIES, fn queue_properties;
        /// The properties that a queue on the device may have.
        QueueOnDeviceProperties(CommandQueueProperties) = CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES,
            fn queue_on_device_properties, since V2_0;
        /// The best size of a queue on the device, in bytes.
        QueueOnDevicePreferredSize(u32) = CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE,
            fn queue_on_device_preferred_size, since V2_0;
        /// The largest queue on the device, in bytes.
        QueueOnDeviceMaxSize(u32) = CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, fn queue_on_device_max_size,
            since V2_0;
        /// The most queues on the device in one context.
        MaxOnDeviceQueues(u32) = CL_DEVICE_MAX_ON_DEVICE_QUEUES, fn max_on_device_queues,
            since V2_0;
        /// The most events that a queue on the device may have in use.
        MaxOnDeviceEvents(u32) = CL_DEVICE_MAX_ON_DEVICE_EVENTS, fn max_on_device_events,
            since V2_0;
        /// What kernels may do with queues on the device.
        DeviceEnqueueCapabilities(DeviceEnqueueCapabilities) = CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES,
            fn device_enqueue_capabilities, since V3_0,
            with |device, query| enqueue_capabilities(device, query);
        /// The kinds of kernel that it runs.
        ExecutionCapabilities(DeviceExecCapabilities) = CL_DEVICE_EXECUTION_CAPABILITIES,
            fn execution_capabilities;
        /// The resolution of its timer, in nanoseconds.
        ProfilingTimerResolution(usize) = CL_DEVICE_PROFILING_TIMER_RESOLUTION,
            fn profiling_timer_resolution;
        /// The most bytes that one launch can print.
        PrintfBufferSize(usize) = CL_DEVICE_PRINTF_BUFFER_SIZE, fn printf_buffer_size, since V1_2;
        /// Whether it prefers the user to synchronise with graphics APIs.
        PreferredInteropUserSync(bool) = CL_DEVICE_PREFERRED_INTEROP_USER_SYNC,
            fn preferred_interop_user_sync, since V1_2;
        /// Whether it can compile source.
        CompilerAvailable(bool) = CL_DEVICE_COMPILER_AVAILABLE, fn compiler_available;
        /// Whether it can link programs.
        LinkerAvailable(bool) = CL_DEVICE_LINKER_AVAILABLE, fn linker_available, since V1_2;
        /// The newest fully backwards-compatible OpenCL C that it compiles, as text.
        OpenclCVersion(String) = CL_DEVICE_OPENCL_C_VERSION, fn opencl_c_version, since V1_1;
        /// The versions of OpenCL C that it compiles.
        OpenclCAllVersions(Vec<NameVersion>) = CL_DEVICE_OPENCL_C_ALL_VERSIONS,
            fn opencl_c_all_versions, since V3_0;
        /// The optional features of OpenCL C that it has.
        OpenclCFeatures(Vec<NameVersion>) = CL_DEVICE_OPENCL_C_FEATURES, fn opencl_c_features,
            since V3_0;
        /// The intermediate languages that it takes, such as `SPIR-V_1.2`, separated by spaces.
        IlVersion(String) = CL_DEVICE_IL_VERSION, fn il_version, since V2_1 or "cl_khr_il_program",
            with |_, query| optional_text(query);
        /// The intermediate languages that it takes.
        IlsWithVersion(Vec<NameVersion>) = CL_DEVICE_ILS_WITH_VERSION, fn ils_with_version,
            since V3_0 or "cl_khr_extended_versioning";
        /// The extended instruction sets that a SPIR-V module may import.
        SpirvExtendedInstructionSets(Vec<String>) = CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS,
            fn spirv_extended_instruction_sets, since V3_1 or "cl_khr_spirv_queries",
            with |_, query| string_pointers(query);
        /// The extensions that a SPIR-V module may use.
        SpirvExtensions(Vec<String>) = CL_DEVICE_SPIRV_EXTENSIONS, fn spirv_extensions,
            since V3_1 or "cl_khr_spirv_queries", with |_, query| string_pointers(query);
        /// The capabilities that a SPIR-V module may declare, by number.
        SpirvCapabilities(Vec<u32>) = CL_DEVICE_SPIRV_CAPABILITIES, fn spirv_capabilities,
            since V3_1 or "cl_khr_spirv_queries";
        /// Its built-in kernels, separated by semicolons.
        BuiltInKernels(String) = CL_DEVICE_BUILT_IN_KERNELS, fn built_in_kernels, since V1_2,
            with |_, query| optional_text(query);
        /// Its built-in kernels, each with its version.
        BuiltInKernelsWithVersion(Vec<NameVersion>) = CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION,
            fn built_in_kernels_with_version, since V3_0 or "cl_khr_extended_versioning";
        /// The device that this one is a part of.
        ParentDevice(Option<DeviceId>) = CL_DEVICE_PARENT_DEVICE, since V1_2;
        /// The most sub-devices that it can be split into.
        PartitionMaxSubDevices(u32) = CL_DEVICE_PARTITION_MAX_SUB_DEVICES,
            fn partition_max_sub_devices, since V1_2;
        /// The standard ways to split it. A vendor's own are in `info_raw`.
        PartitionProperties(Vec<DevicePartitionProperty>) = CL_DEVICE_PARTITION_PROPERTIES,
            fn partition_properties, since V1_2, with |_, query| partition_schemes(query);
        /// The affinity domains that it can be split along.
        PartitionAffinityDomain(DeviceAffinityDomain) = CL_DEVICE_PARTITION_AFFINITY_DOMAIN,
            fn partition_affinity_domain, since V1_2;
        /// The way that this sub-device was split off; nothing for a whole device.
        PartitionType(Vec<DevicePartitionProperty>) = CL_DEVICE_PARTITION_TYPE, fn partition_type,
            since V1_2, with |_, query| partition_scheme(query);
        /// The driver's count of references: 1 for a whole device.
        ReferenceCount(u32) = CL_DEVICE_REFERENCE_COUNT, fn reference_count, since V1_2;
    }};
}
