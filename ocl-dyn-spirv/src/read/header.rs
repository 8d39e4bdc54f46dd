//! The header, and telling OpenCL SPIR-V from its look-alikes.

use spirv::{AddressingModel, Capability, ExecutionModel, MAGIC_NUMBER, MemoryModel, Op};

use super::code::{Code, HEADER_WORDS};
use crate::{Error, InputKind, MAX_MODULE_SIZE, Result};

/// The id bound that every consumer must take. Drivers allocate from the bound, so a larger one
/// needs a module large enough to use it.
const UNIVERSAL_BOUND: usize = 0x3f_ffff;

/// The input as native words, with a plausible header.
pub(super) fn words(bytes: &[u8]) -> Result<Vec<u32>> {
    if bytes.len() > MAX_MODULE_SIZE {
        return Err(Error::TooLarge { size: bytes.len() });
    }
    let decode = match bytes.first_chunk() {
        Some(&magic) if u32::from_le_bytes(magic) == MAGIC_NUMBER => u32::from_le_bytes,
        Some(&magic) if u32::from_be_bytes(magic) == MAGIC_NUMBER => u32::from_be_bytes,
        _ => return Err(Error::WrongInput(identify(bytes))),
    };
    let (chunks, rest) = bytes.as_chunks();
    if !rest.is_empty() {
        let reason = format!("the length, {} bytes, is not a multiple of 4", bytes.len());
        return Err(Error::at_word(chunks.len(), reason));
    }
    let words: Vec<u32> = chunks.iter().map(|&chunk| decode(chunk)).collect();
    let Some(&[_, version, _, bound, schema]) = words.first_chunk::<HEADER_WORDS>() else {
        return Err(Error::at_word(words.len(), "the module ends inside its header"));
    };
    if version & 0xffff_00ff != 0x0001_0000 {
        return Err(Error::at_word(1, format!("{version:#010x} is not a SPIR-V 1.x version")));
    }
    if bound as usize > UNIVERSAL_BOUND.max(words.len()) {
        return Err(Error::at_word(3, format!("the id bound, {bound}, is too large")));
    }
    if schema != 0 {
        return Err(Error::at_word(4, "the header's reserved word is not 0"));
    }
    Ok(words)
}

fn identify(bytes: &[u8]) -> InputKind {
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(1 << 16)]);
    let mentions = |words: &[&str]| !text.contains('\0') && words.iter().any(|w| text.contains(w));
    match bytes {
        [] => InputKind::Empty,
        [b'B', b'C', 0xc0, 0xde, ..] | [0xde, 0xc0, 0x17, 0x0b, ..] => InputKind::LlvmBitcode,
        _ if mentions(&["OpCapability", "OpMemoryModel", "; SPIR-V"]) => InputKind::Assembly,
        _ if mentions(&["; ModuleID", "target triple", "spir_kernel"]) => InputKind::LlvmText,
        _ if mentions(&["kernel", "#pragma OPENCL", "#include"]) => InputKind::OpenclC,
        _ => InputKind::Unknown,
    }
}

/// Checks that the module is meant for OpenCL.
pub(super) fn check_environment(code: &Code) -> Result<()> {
    let declares = |capability: Capability| {
        code.globals().any(|inst| inst.op == Op::Capability && inst.arg(0) == capability as u32)
    };
    let is_shader = code
        .globals()
        .any(|inst| inst.op == Op::EntryPoint && inst.arg(0) != ExecutionModel::Kernel as u32);
    if is_shader || (declares(Capability::Shader) && !declares(Capability::Kernel)) {
        return Err(Error::WrongInput(InputKind::Shader));
    }
    let mut models = code.globals().filter(|inst| inst.op == Op::MemoryModel);
    let (Some(model), None) = (models.next(), models.next()) else {
        return Err(code.invalid_end("a module needs exactly one OpMemoryModel"));
    };
    match AddressingModel::from_u32(model.arg(0)) {
        Some(AddressingModel::Physical32 | AddressingModel::Physical64) => {}
        Some(AddressingModel::Logical) => {
            return Err(Error::WrongInput(InputKind::LogicalAddressing));
        }
        _ => return Err(model.invalid("has an addressing model that OpenCL lacks")),
    }
    model.ensure(model.arg(1) == MemoryModel::OpenCL as u32, "is not the OpenCL memory model")?;
    // A module with Linkage and no Kernel capability is still no OpenCL module.
    model.ensure(declares(Capability::Kernel), "needs the Kernel capability")
}
