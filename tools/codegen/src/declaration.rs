//! C declarations, rewritten as Rust.

/// A parameter, field or typedef: a name with its Rust type.
pub struct Declaration {
    pub name: String,
    pub ty: String,
}

impl Declaration {
    /// Parses text such as `const char** strings` or `void (CL_CALLBACK* notify)(void*)`.
    pub fn parse(text: &str) -> Self {
        if let Some((_, callback)) = text.split_once("(CL_CALLBACK*") {
            return Self::callback(callback);
        }
        let (text, length) = match text.split_once('[') {
            Some((text, length)) => (text, Some(length.trim_end_matches(']'))),
            None => (text, None),
        };
        let text = text.trim();
        let (ty, name) = text.split_at(text.rfind([' ', '*']).map_or(0, |at| at + 1));
        let ty = match length {
            None => rust_type(ty, name.ends_with("_ret")),
            Some("") => rust_type(&format!("{ty}*"), false),
            Some(length) => format!("[{}; {length}]", rust_type(ty, false)),
        };
        let name = if name == "type" { "type_" } else { name };
        Self { name: name.to_owned(), ty }
    }

    fn callback(text: &str) -> Self {
        let (name, parameters) = text.split_once(')').unwrap_or((text, ""));
        let types: Vec<_> = parameters
            .trim_matches(['(', ')', ' '])
            .split(',')
            .map(|parameter| Self::parse(parameter).ty)
            .collect();
        Self {
            name: name.trim().to_owned(),
            ty: format!("Option<unsafe extern \"system\" fn({})>", types.join(", ")),
        }
    }
}

/// `const T**` is an array that the callee only reads, unless it is an `output`.
fn rust_type(c: &str, output: bool) -> String {
    let depth = c.matches('*').count();
    let c = c.trim_matches(['*', ' ']);
    let (constant, base) = c.strip_prefix("const ").map_or((false, c), |base| (true, base));
    (0..depth).fold(base_type(base.trim()).to_owned(), |ty, level| {
        let constant = constant && !(output && level > 0);
        format!("*{} {ty}", if constant { "const" } else { "mut" })
    })
}

fn base_type(c: &str) -> &str {
    match c {
        "void" => "c_void",
        "char" => "c_char",
        "unsigned char" => "c_uchar",
        "int" => "c_int",
        "unsigned int" | "UINT" | "D3DFORMAT" | "DXGI_FORMAT" | "VASurfaceID" => "c_uint",
        "size_t" => "usize",
        "intptr_t" => "isize",
        "float" => "f32",
        "double" => "f64",
        "int8_t" => "i8",
        "int16_t" => "i16",
        "int32_t" => "i32",
        "int64_t" => "i64",
        "uint8_t" => "u8",
        "uint16_t" => "u16",
        "uint32_t" => "u32",
        "uint64_t" => "u64",
        "HANDLE" => "*mut c_void",
        // Handles, and objects of other APIs, are only ever passed by pointer.
        "VAImageFormat" => "c_void",
        _ if ["struct ", "ID3D", "IDirect3D"].iter().any(|p| c.starts_with(p)) => "c_void",
        _ => c,
    }
}
