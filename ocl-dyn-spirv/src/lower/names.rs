//! The names that mean something in OpenCL C.

use super::op::standard;

const KEYWORDS: &str = "asm auto break case const constant continue default defined do else enum \
    extern false for generic global goto if inline kernel local main memcpy memmove memset pipe \
    private read_only read_write register restrict return signed sizeof static struct switch true \
    typedef typeof union unsigned vec_step void volatile while write_only complex imaginary \
    cl_mem_fence_flags clk_event_t clk_profiling_info event_t intptr_t kernel_enqueue_flags_t \
    ndrange_t ptrdiff_t queue_t reserve_id_t sampler_t size_t uintptr_t dev_image_t dev_sampler_t \
    aligned reqd_work_group_size work_group_size_hint intel_reqd_sub_group_size";

const SCALARS: &str = "bool char uchar short ushort int uint long ulong half float double quad";

/// The built-in functions that no other rule here covers.
const FUNCTIONS: &str = "all any async_work_group_copy async_work_group_strided_copy barrier \
    bit_reverse bitfield_extract_signed bitfield_extract_unsigned bitfield_insert capture_event_profiling_info \
    commit_read_pipe commit_write_pipe create_user_event dot dot_acc_sat enqueue_kernel enqueue_marker \
    is_valid_event is_valid_reserve_id isequal isfinite isgreater isgreaterequal isinf isless \
    islessequal islessgreater isnan isnormal isnotequal isordered isunordered mem_fence ndrange_1D \
    ndrange_2D ndrange_3D read_mem_fence read_pipe release_event reserve_read_pipe \
    reserve_write_pipe retain_event set_user_event_status signbit to_global to_local to_private \
    wait_group_events write_mem_fence write_pipe";

const QUERIES: &str = "default_queue enqueued_local_size enqueued_num_sub_groups fence global_id \
    global_linear_id global_offset global_size group_id local_id local_linear_id local_size \
    max_sub_group_size num_groups num_sub_groups pipe_max_packets pipe_num_packets work_dim";

const ATOMICS: &str = "add sub xchg inc dec cmpxchg min max and or xor init load store exchange \
    compare_exchange_strong compare_exchange_weak flag flag_clear flag_test_and_set \
    work_item_fence intptr_t uintptr_t size_t ptrdiff_t";

/// Families with many members, and the vendors' own.
const FAMILIES: &str =
    "get_image_ get_kernel_ get_sub_group_ sub_group_ work_group_ amd_ arm_ intel_";

fn lists(list: &str, name: &str) -> bool {
    list.split(' ').any(|word| word == name)
}

fn without_digits(name: &str) -> &str {
    name.trim_end_matches(|c: char| c.is_ascii_digit())
}

fn is_identifier(name: &str) -> bool {
    // Some drivers make a file name from a kernel's.
    (1..=200).contains(&name.len())
        && !name.starts_with(|c: char| c.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// Whether `name` is that of a built-in function.
pub(super) fn is_built_in(name: &str) -> bool {
    let after = |prefix| name.strip_prefix(prefix);
    let is_type = |name: &str| lists(SCALARS, without_digits(name));
    let is_atomic = |rest: &str| {
        let rest = rest.trim_end_matches("_explicit").trim_start_matches("fetch_");
        lists(ATOMICS, rest) || is_type(rest)
    };
    let unrounded = ["_rte", "_rtz", "_rtp", "_rtn", "_sat"]
        .iter()
        .fold(name, |name, suffix| name.strip_suffix(suffix).unwrap_or(name));
    is_identifier(name)
        && (lists(FUNCTIONS, name)
            || standard::has_function(name)
            || FAMILIES.split(' ').any(|prefix| name.starts_with(prefix))
            || after("get_").is_some_and(|rest| lists(QUERIES, rest))
            || after("atomic_").or(after("atom_")).is_some_and(is_atomic)
            || after("read_image").or(after("write_image")).is_some_and(|it| lists("f i ui h", it))
            || unrounded.strip_prefix("convert_").or(after("as_")).is_some_and(is_type)
            || lists(
                "vload vstore vload_half vstore_half vloada_half vstorea_half",
                without_digits(unrounded),
            ))
}

/// Whether a kernel can have this name.
pub(super) fn is_free(name: &str) -> bool {
    let is_typedef = name.strip_suffix("_t").is_some_and(|stem| {
        lists("int uint", without_digits(stem))
            || ["image1d", "image2d", "image3d"].iter().any(|prefix| stem.starts_with(prefix))
    });
    let is_reserved = matches!(name.as_bytes(), [b'_'] | [b'_', b'_' | b'A'..=b'Z', ..])
        || ["spv_", "_cl_", "_pocl_", "memory_order", "memory_scope"]
            .iter()
            .any(|prefix| name.starts_with(prefix));
    is_identifier(name)
        && !(is_typedef || is_reserved || is_built_in(name))
        && !(lists(KEYWORDS, name) || lists(SCALARS, without_digits(name)))
}
