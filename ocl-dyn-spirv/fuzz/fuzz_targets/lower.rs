//! Any module that the reader takes is refused, or gives a source of bounded size.
#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use ocl_dyn_spirv::{Lowering, Module, Scalar, Target};

fuzz_target!(|bytes: &[u8]| {
    let Ok(module) = Module::parse(bytes) else { return };
    // The generator's word in the header means nothing, so it chooses the settings.
    let settings = module.words()[2];
    let mut lowering = Lowering::new(&module).checked(settings & 16 == 0);
    if settings & 1 != 0 {
        lowering = lowering
            .target(Target::new([(1, 2)], ["cl_khr_3d_image_writes"]).cautious(settings & 8 != 0));
    }
    if settings & 2 != 0 {
        lowering = lowering.link(&module);
    }
    for constant in module.spec_constants().iter().filter(|_| settings & 4 != 0) {
        let value = settings >> 3;
        lowering = match constant.scalar {
            Scalar::Bool => lowering.spec_constant(constant.id, value != 0),
            Scalar::Int(64) => lowering.spec_constant(constant.id, u64::from(value)),
            Scalar::Int(32) => lowering.spec_constant(constant.id, value),
            _ => lowering,
        };
    }
    if let Ok(lowered) = lowering.lower() {
        assert!(lowered.source().is_ascii());
        assert!(settings & 16 == 0 || lowered.source().len() < (5 << 20) + 130 * bytes.len());
    }
});

// Few changes to bytes get past the reader, so most changes are to one opcode or one operand.
fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mut state = u64::from(seed);
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % limit
    };
    let words = data[..size].as_chunks_mut::<4>().0;
    if words.len() < 6 || below(8) == 0 {
        return fuzzer_mutate(data, size, max_size);
    }
    let at = 2 + below(words.len() - 2);
    let word = u32::from_le_bytes(words[at]);
    words[at] = match below(4) {
        0 => words[(at + below(64)).saturating_sub(32).min(words.len() - 1)],
        1 => (word & !0xffff | below(370) as u32).to_le_bytes(),
        2 => (below(130) as u32).to_le_bytes(),
        _ => word.wrapping_add(below(9) as u32).wrapping_sub(4).to_le_bytes(),
    };
    size
});
