//! Constants: their Rust types and values. C gives them no type, so it is inferred from the
//! group in which the registry lists them.

use crate::declaration::Declaration;

pub struct Constant {
    pub name: String,
    pub ty: String,
    pub value: String,
    /// The C type whose values it names, where that is known.
    pub group: Option<String>,
    /// The version or extension that brings it.
    pub origin: String,
}

/// Types that a constant's name settles, by prefix. The first match wins.
const BY_NAME: &[(&str, &str)] = &[
    ("CL_CHAR_BIT", "cl_uint"),
    ("CL_CHAR_", "cl_char"),
    ("CL_SCHAR_", "cl_char"),
    ("CL_UCHAR_", "cl_uchar"),
    ("CL_SHRT_", "cl_short"),
    ("CL_USHRT_", "cl_ushort"),
    ("CL_INT_M", "cl_int"),
    ("CL_LONG_", "cl_long"),
    ("CL_ULONG_", "cl_ulong"),
    ("CL_FLT_", "cl_int"),
    ("CL_HALF_FLOAT", "cl_channel_type"),
    ("CL_HALF_", "cl_int"),
    ("CL_DBL_", "cl_int"),
    ("CL_NAME_VERSION_MAX_NAME_SIZE", "usize"),
    ("CL_QUEUE_FAMILY_MAX_NAME_SIZE", "usize"),
    ("CL_UUID_SIZE", "usize"),
    ("CL_LUID_SIZE", "usize"),
    ("CL_IMPORT_MEMORY_WHOLE_ALLOCATION", "usize"),
    ("CL_LAYER_PROPERTIES_LIST_END", "cl_layer_properties"),
    ("CL_PROPERTIES_LIST_END", "cl_device_partition_property_ext"),
    ("CL_PARTITION_BY_NAMES_LIST_END_INTEL", "cl_device_partition_property"),
    ("CL_PARTITION_BY_", "cl_device_partition_property_ext"),
    ("CL_SVM_TYPE_MACRO_", "cl_svm_capabilities_khr"),
    ("CL_GL_CONTEXT_KHR", "cl_context_properties"),
    ("CL_EGL_DISPLAY_KHR", "cl_context_properties"),
    ("CL_GLX_DISPLAY_KHR", "cl_context_properties"),
    ("CL_WGL_HDC_KHR", "cl_context_properties"),
    ("CL_CGL_SHAREGROUP_KHR", "cl_context_properties"),
];

/// C expressions with no literal spelling in Rust: the expression, its type and its value.
const EXPRESSIONS: &[(&str, &str, &str)] = &[
    ("(CL_INFINITY - CL_INFINITY)", "f32", "f32::NAN"),
    ("((cl_float) 1e50)", "f32", "f32::INFINITY"),
    ("((cl_double) 1e500)", "f64", "f64::INFINITY"),
    ("CL_HUGE_VALF", "f32", "CL_HUGE_VALF"),
    ("CL_FLT_MAX", "f32", "CL_FLT_MAX"),
    ("SIZE_MAX", "usize", "usize::MAX"),
    ("((cl_device_partition_property_ext)0 - 1)", "cl_device_partition_property_ext", "!0"),
];

/// Where the registry lists a constant.
#[derive(Default)]
pub struct Listing<'a> {
    /// The name of its `enums` block.
    pub block: &'a str,
    /// The comment on the first `require` block that has it.
    pub comment: &'a str,
    pub origin: &'a str,
    pub is_bit: bool,
}

impl Constant {
    pub fn new(name: &str, value: &str, listing: &Listing, aliases: &[Declaration]) -> Self {
        let group = group(listing, aliases);
        let named = BY_NAME.iter().find(|(prefix, _)| name.starts_with(prefix));
        let (ty, value) = if let Some((_, ty, value)) = EXPRESSIONS.iter().find(|e| e.0 == value) {
            (*ty, (*value).to_owned())
        } else if value.contains('.') {
            value.strip_suffix('f').map_or(("f64", value.to_owned()), |v| ("f32", v.to_owned()))
        } else {
            let ty = match (named, group) {
                (Some((_, ty)), _) => ty,
                (_, Some("status" | "execution_status")) => "cl_int",
                (_, Some(group)) if listing.is_bit || !is_property_list(group) => group,
                _ if listing.is_bit => "cl_bitfield",
                _ => "cl_uint",
            };
            (ty, integer(value))
        };
        Self {
            name: name.to_owned(),
            ty: ty.to_owned(),
            value,
            group: group.map(str::to_owned),
            origin: listing.origin.to_owned(),
        }
    }
}

/// The keys of property lists double as query names, so they are `cl_uint`.
fn is_property_list(group: &str) -> bool {
    group.contains("_propert") && group != "cl_command_queue_properties"
}

fn group<'a>(listing: &Listing<'a>, aliases: &[Declaration]) -> Option<&'a str> {
    if listing.block.starts_with("ErrorCodes") {
        return Some("status");
    }
    if listing.block == "clCommandExecutionStatus" {
        return Some("execution_status");
    }
    let commented = listing.comment.split(' ').find(|word| word.starts_with("cl_"));
    let candidates = match listing.is_bit {
        true => [Some(listing.block), commented],
        false => [commented, Some(listing.block)],
    };
    candidates
        .into_iter()
        .flatten()
        .find(|name| *name != "cl_uint" && aliases.iter().any(|alias| alias.name == *name))
}

/// Drops casts, literal suffixes and the outer parentheses.
fn integer(c: &str) -> String {
    let mut text = c.trim_start_matches('+');
    if let Some(inner) = text.strip_prefix('(').and_then(|text| text.strip_suffix(')')) {
        text = inner;
    }
    if let Some((_, value)) = text.strip_prefix("(cl_").and_then(|text| text.split_once(')')) {
        text = value.trim();
    }
    if text.contains("CL_") { text.to_owned() } else { text.replace(['U', 'L'], "") }
}
