use ocl_dyn::core::OpenclVersion;
use ocl_dyn::prm::Uint2;
use ocl_dyn::{Buffer, ErrorKind, Kernel, Pipe, Program};

use crate::errors::assert_error;
use crate::setup::*;

fn has_pipes() -> bool {
    let device = CONTEXT.devices()[0];
    CONTEXT.effective_version() >= OpenclVersion::V2_0 && device.pipe_max_packet_size().unwrap() > 0
}

#[test]
fn a_pipe_reports_its_sizes_or_is_unsupported() {
    let pipe = Pipe::<Uint2>::new(&CONTEXT, 16);
    if !has_pipes() {
        return assert_error(pipe, ErrorKind::Unsupported, &["clCreatePipe"]);
    }
    let pipe = pipe.unwrap();
    assert_eq!((pipe.packet_size().unwrap(), pipe.max_packets().unwrap()), (8, 16));
    assert_refused(Pipe::<u32>::new(&CONTEXT, 0), "0 packets");
    assert_refused(Pipe::<u32>::new(&CONTEXT, usize::MAX), "packets");
}

#[test]
fn packets_pass_from_a_kernel_on_one_queue_to_a_kernel_on_another() {
    testkit::require!(has_pipes(), "pipes", since "2.0", Pocl | Pocl7 | Rusticl | Nvidia: "has none", Oclgrind: "is OpenCL 1.2");
    let source = "
        __kernel void produce(__write_only pipe uint out) {
            uint square = get_global_id(0) * get_global_id(0);
            write_pipe(out, &square);
        }
        __kernel void consume(__read_only pipe uint in, __global uint* out) {
            read_pipe(in, out + get_global_id(0));
        }";
    let program =
        Program::builder().src(source).cmplr_opt("-cl-std=CL2.0").build(&CONTEXT).unwrap();
    let pipe = Pipe::<u32>::new(&CONTEXT, 64).unwrap();
    let out = Buffer::<u32>::builder().queue(queue()).len(64).build().unwrap();
    let kernel = |name| {
        let mut builder = Kernel::builder();
        builder.program(&program).name(name).queue(queue()).global_work_size(64).arg(&pipe);
        builder
    };
    let (produce, consume) =
        (kernel("produce").build().unwrap(), kernel("consume").arg(&out).build().unwrap());
    assert_refused(consume.set_arg(0, &out), "was given a buffer");
    // SAFETY: `out` has an element for each work-item, and the pipe a packet.
    unsafe { produce.enq().and_then(|()| consume.enq()).unwrap() };

    let mut packets = vec![0; 64];
    out.read(&mut packets).enq().unwrap();
    packets.sort_unstable();
    assert_eq!(packets, (0..64).map(|n| n * n).collect::<Vec<_>>());
}
