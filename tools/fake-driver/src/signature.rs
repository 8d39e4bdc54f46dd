//! Finds the kernels in simple OpenCL C, or in SPIR-V. There is no preprocessor.

use opencl_sys::*;

use crate::answer::Answers;
use crate::objects::Kind;

const SPIRV_MAGIC: u32 = 0x0723_0203;

#[derive(Clone)]
pub(crate) struct Signature {
    pub name: String,
    pub params: Vec<Param>,
}

#[derive(Clone, Default)]
pub(crate) struct Param {
    /// The kind of object that it takes, if it is known to take one.
    pub takes: Option<Kind>,
    pub answers: Answers,
}

pub(crate) fn is_spirv(code: &[u8]) -> bool {
    code.starts_with(&SPIRV_MAGIC.to_ne_bytes()) && code.len() >= 20 && code.len().is_multiple_of(4)
}

pub(crate) fn kernels(code: &[u8]) -> Vec<Signature> {
    if is_spirv(code) { of_spirv(code) } else { of_source(&String::from_utf8_lossy(code)) }
}

fn of_spirv(code: &[u8]) -> Vec<Signature> {
    const ENTRY_POINT: u32 = 15;
    const FUNCTION: u32 = 54;
    const FUNCTION_PARAMETER: u32 = 55;

    let words: Vec<_> = code.as_chunks().0.iter().map(|word| u32::from_ne_bytes(*word)).collect();
    let (mut rest, mut function) = (&words[5..], 0);
    let mut kernels: Vec<(u32, Signature)> = Vec::new();
    while let Some((instruction, after)) =
        rest.first().and_then(|first| rest.split_at_checked((*first as usize >> 16).max(1)))
    {
        match (instruction[0] & 0xffff, &instruction[1..]) {
            (ENTRY_POINT, [_, id, name @ ..]) => {
                let name =
                    name.iter().flat_map(|word| word.to_le_bytes()).take_while(|byte| *byte != 0);
                kernels.push((
                    *id,
                    Signature { name: name.map(char::from).collect(), params: Vec::new() },
                ));
            }
            (FUNCTION, [_, id, ..]) => function = *id,
            (FUNCTION_PARAMETER, _) => {
                for (_, kernel) in kernels.iter_mut().filter(|kernel| kernel.0 == function) {
                    kernel.params.push(Param::default());
                }
            }
            _ => {}
        }
        rest = after;
    }
    kernels.into_iter().map(|kernel| kernel.1).collect()
}

/// Words and single marks, without comments, attributes and the `__` of qualifiers.
fn tokens(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut attribute_depth = None;
    while let Some(first) = text.chars().next() {
        let comment =
            [("//", "\n"), ("/*", "*/")].into_iter().find(|marks| text.starts_with(marks.0));
        if let Some((_, end)) = comment {
            text = text.split_once(end).map_or("", |parts| parts.1);
            continue;
        }
        let word = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
        let token;
        (token, text) = text.split_at(word.max(first.len_utf8()));
        attribute_depth = match (attribute_depth, token) {
            (None, "__attribute__") => Some(0),
            (Some(1), ")") => None,
            (Some(depth), "(") => Some(depth + 1),
            (Some(depth), ")") => Some(depth - 1),
            (None, _) if !first.is_whitespace() => {
                tokens.push(token.strip_prefix("__").unwrap_or(token));
                None
            }
            (depth, _) => depth,
        };
    }
    tokens
}

fn of_source(text: &str) -> Vec<Signature> {
    let tokens = tokens(text);
    let kernel = |start| {
        let ["kernel", "void", name, "(", rest @ ..] = &tokens[start..] else { return None };
        let end = rest.iter().position(|token| *token == ")")?;
        let params = rest[..end].split(|token| *token == ",").filter(|param| param.len() > 1);
        let signature = Signature { name: name.to_string(), params: params.map(param).collect() };
        (rest.get(end + 1) == Some(&"{")).then_some(signature)
    };
    (0..tokens.len()).filter_map(kernel).collect()
}

fn param(tokens: &[&str]) -> Param {
    let (name, tokens) = tokens.split_last().expect("a type and a name");
    let (mut address, mut access) = (CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_ACCESS_NONE);
    let (mut qualifiers, mut ty) = (0, String::new());
    for token in tokens {
        match *token {
            "global" => address = CL_KERNEL_ARG_ADDRESS_GLOBAL,
            "local" => address = CL_KERNEL_ARG_ADDRESS_LOCAL,
            "constant" => {
                (address, qualifiers) =
                    (CL_KERNEL_ARG_ADDRESS_CONSTANT, qualifiers | CL_KERNEL_ARG_TYPE_CONST)
            }
            "read_only" => access = CL_KERNEL_ARG_ACCESS_READ_ONLY,
            "write_only" => access = CL_KERNEL_ARG_ACCESS_WRITE_ONLY,
            "read_write" => access = CL_KERNEL_ARG_ACCESS_READ_WRITE,
            "const" if tokens.contains(&"*") && !ty.ends_with('*') => {
                qualifiers |= CL_KERNEL_ARG_TYPE_CONST
            }
            "restrict" => qualifiers |= CL_KERNEL_ARG_TYPE_RESTRICT,
            "volatile" => qualifiers |= CL_KERNEL_ARG_TYPE_VOLATILE,
            "pipe" => qualifiers |= CL_KERNEL_ARG_TYPE_PIPE,
            "const" | "private" => {}
            "unsigned" => ty.push('u'),
            "struct" => ty.push_str("struct "),
            word => ty.push_str(word),
        }
    }
    if ty.starts_with("image") && ty.ends_with("_t") || qualifiers & CL_KERNEL_ARG_TYPE_PIPE != 0 {
        address = CL_KERNEL_ARG_ADDRESS_GLOBAL;
        if access == CL_KERNEL_ARG_ACCESS_NONE {
            access = CL_KERNEL_ARG_ACCESS_READ_ONLY;
        }
    }
    let takes = match (ty.as_str(), address) {
        ("sampler_t", _) => Some(Kind::Sampler),
        ("queue_t", _) => Some(Kind::Queue),
        (_, CL_KERNEL_ARG_ADDRESS_GLOBAL | CL_KERNEL_ARG_ADDRESS_CONSTANT) => Some(Kind::Memory),
        _ => None,
    };
    let answers = answers![
        CL_KERNEL_ARG_ADDRESS_QUALIFIER => address,
        CL_KERNEL_ARG_ACCESS_QUALIFIER => access,
        CL_KERNEL_ARG_TYPE_QUALIFIER => u64::from(qualifiers),
        CL_KERNEL_ARG_TYPE_NAME => ty,
        CL_KERNEL_ARG_NAME => name,
    ];
    Param { takes, answers }
}
