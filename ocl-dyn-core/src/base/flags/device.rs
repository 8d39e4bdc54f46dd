//! Flags that describe devices.

use crate::base::ffi::*;

flag_sets! {
    /// Kinds of device. The default is [`ALL`](Self::ALL).
    pub struct DeviceType: u64, default DeviceType::ALL {
        DEFAULT = CL_DEVICE_TYPE_DEFAULT as DEVICE_TYPE_DEFAULT, fn system_default;
        CPU = CL_DEVICE_TYPE_CPU as DEVICE_TYPE_CPU, fn cpu;
        GPU = CL_DEVICE_TYPE_GPU as DEVICE_TYPE_GPU, fn gpu;
        ACCELERATOR = CL_DEVICE_TYPE_ACCELERATOR as DEVICE_TYPE_ACCELERATOR, fn accelerator;
        CUSTOM = CL_DEVICE_TYPE_CUSTOM as DEVICE_TYPE_CUSTOM, fn custom;
        ALL = CL_DEVICE_TYPE_ALL as DEVICE_TYPE_ALL;
    }

    /// What a device's floating-point arithmetic offers.
    pub struct DeviceFpConfig: u64, default DeviceFpConfig::empty() {
        DENORM = CL_FP_DENORM as FP_DENORM;
        INF_NAN = CL_FP_INF_NAN as FP_INF_NAN;
        ROUND_TO_NEAREST = CL_FP_ROUND_TO_NEAREST as FP_ROUND_TO_NEAREST;
        ROUND_TO_ZERO = CL_FP_ROUND_TO_ZERO as FP_ROUND_TO_ZERO;
        ROUND_TO_INF = CL_FP_ROUND_TO_INF as FP_ROUND_TO_INF;
        FMA = CL_FP_FMA as FP_FMA;
        SOFT_FLOAT = CL_FP_SOFT_FLOAT as FP_SOFT_FLOAT;
        CORRECTLY_ROUNDED_DIVIDE_SQRT = CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT as FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    }

    /// The kinds of kernel that a device runs.
    pub struct DeviceExecCapabilities: u64, default DeviceExecCapabilities::empty() {
        KERNEL = CL_EXEC_KERNEL as EXEC_KERNEL;
        NATIVE_KERNEL = CL_EXEC_NATIVE_KERNEL as EXEC_NATIVE_KERNEL;
    }

    /// Levels of the memory hierarchy along which a device can be divided.
    pub struct DeviceAffinityDomain: u64, default DeviceAffinityDomain::empty() {
        NUMA = CL_DEVICE_AFFINITY_DOMAIN_NUMA as DEVICE_AFFINITY_DOMAIN_NUMA;
        L4_CACHE = CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE as DEVICE_AFFINITY_DOMAIN_L4_CACHE;
        L3_CACHE = CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE as DEVICE_AFFINITY_DOMAIN_L3_CACHE;
        L2_CACHE = CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE as DEVICE_AFFINITY_DOMAIN_L2_CACHE;
        L1_CACHE = CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE as DEVICE_AFFINITY_DOMAIN_L1_CACHE;
        NEXT_PARTITIONABLE = CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE as DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE;
    }

    /// The kinds of shared virtual memory that a device has.
    pub struct DeviceSvmCapabilities: u64, default DeviceSvmCapabilities::empty() {
        COARSE_GRAIN_BUFFER = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER;
        FINE_GRAIN_BUFFER = CL_DEVICE_SVM_FINE_GRAIN_BUFFER;
        FINE_GRAIN_SYSTEM = CL_DEVICE_SVM_FINE_GRAIN_SYSTEM;
        ATOMICS = CL_DEVICE_SVM_ATOMICS;
    }

    /// The memory orders and scopes of atomic operations and fences.
    pub struct DeviceAtomicCapabilities: u64, default DeviceAtomicCapabilities::empty() {
        ORDER_RELAXED = CL_DEVICE_ATOMIC_ORDER_RELAXED;
        ORDER_ACQ_REL = CL_DEVICE_ATOMIC_ORDER_ACQ_REL;
        ORDER_SEQ_CST = CL_DEVICE_ATOMIC_ORDER_SEQ_CST;
        SCOPE_WORK_ITEM = CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM;
        SCOPE_WORK_GROUP = CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP;
        SCOPE_DEVICE = CL_DEVICE_ATOMIC_SCOPE_DEVICE;
        SCOPE_ALL_DEVICES = CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES;
    }

    /// A device's support for kernels that enqueue kernels.
    pub struct DeviceEnqueueCapabilities: u64, default DeviceEnqueueCapabilities::empty() {
        SUPPORTED = CL_DEVICE_QUEUE_SUPPORTED;
        REPLACEABLE_DEFAULT = CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT;
    }

    /// Properties of a queue. The default is in-order, without profiling.
    pub struct CommandQueueProperties: u64, default CommandQueueProperties::empty() {
        OUT_OF_ORDER_EXEC_MODE_ENABLE = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE as QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, fn out_of_order;
        PROFILING_ENABLE = CL_QUEUE_PROFILING_ENABLE as QUEUE_PROFILING_ENABLE, fn profiling;
        ON_DEVICE = CL_QUEUE_ON_DEVICE as QUEUE_ON_DEVICE;
        ON_DEVICE_DEFAULT = CL_QUEUE_ON_DEVICE_DEFAULT as QUEUE_ON_DEVICE_DEFAULT;
    }
}
