use half::f16;
use ocl_dyn::prm::*;
use ocl_dyn::{OclPrm, ProQue};
use testkit::Shared;

static PROGRAM: Shared<ProQue> = Shared::new(|| {
    let source = "
        __kernel void integers(uchar3 a, uchar3 b, __global uchar3* out) {
            out[0] = a + b; out[1] = a - b; out[2] = a * b; out[3] = a / b; out[4] = a % b;
            out[5] = a ^ b; out[6] = ~a; out[7] = -a; out[8] = a << (uchar3)11; out[9] = a >> (uchar3)9;
        }
        __kernel void halves(__global const half* in, __global float4* out) {
            *out = vload_half4(0, in);
        }";
    ProQue::builder().src(source).dims(1).build().unwrap()
});

#[test]
fn every_vector_has_the_size_of_the_type_that_it_names() {
    macro_rules! described {
        ($($ty:ty)+) => { [$((<$ty>::DATA_TYPE.unwrap(), size_of::<$ty>())),+] };
    }
    let types =
        described!(Char Char2 Uchar3 Short4 Ushort8 Int16 Uint3 Long2 Ulong16 Float3 Half3 Double8);
    let names = types.map(|(ty, _)| ty.to_string()).join(" ");
    assert_eq!(
        names,
        "char char2 uchar3 short4 ushort8 int16 uint3 long2 ulong16 float3 half3 double8"
    );
    assert_eq!(types.map(|(_, size)| size), [1, 2, 4, 8, 16, 64, 16, 16, 128, 16, 8, 64]);
}

#[test]
fn integer_operators_agree_with_the_device() {
    let (a, b) = (Uchar3::new(250, 3, 128), Uchar3::new(9, 200, 7));
    let host = [a + b, a - b, a * b, a / b, a % b, a ^ b, !a, -a, a << 11, a >> 9];
    let out = PROGRAM.buffer_builder::<Uchar3>().len(host.len()).build().unwrap();
    let kernel = PROGRAM.kernel_builder("integers").arg(a).arg(b).arg(&out).build().unwrap();
    // SAFETY: the kernel writes ten elements.
    unsafe { kernel.enq().unwrap() };
    let mut device = vec![Uchar3::zero(); host.len()];
    out.read(&mut device).enq().unwrap();
    assert_eq!(device, host);
}

#[test]
fn a_buffer_of_halves_is_read_by_a_kernel() {
    let values = [0.5, -2.0, 65504.0, 0.25];
    let halves = values.map(f16::from_f32);
    let input = PROGRAM.buffer_builder().len(4).copy_host_slice(&halves).build().unwrap();
    let out = PROGRAM.create_buffer::<Float4>().unwrap();
    let kernel = PROGRAM.kernel_builder("halves").arg(&input).arg(&out).build().unwrap();
    // SAFETY: the kernel reads four halves and writes one vector.
    unsafe { kernel.enq().unwrap() };
    let mut device = vec![Float4::zero()];
    out.read(&mut device).enq().unwrap();
    assert_eq!(device, [Float4::from(values)]);
}

#[test]
fn a_vector_can_be_a_field_of_a_packed_struct() {
    #[repr(C, packed)]
    struct Packed(u8, Float4);
    let packed = Packed(1, Float4::splat(2.0));
    assert_eq!((size_of::<Packed>(), packed.0, { packed.1 }[3]), (17, 1, 2.0));
}
