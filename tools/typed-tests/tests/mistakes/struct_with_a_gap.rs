#[derive(Clone, Copy)]
#[repr(C)]
struct Gap {
    a: u8,
    b: u32,
}

ocl_dyn::typed::device_layout!(Gap, 8, 4, [a = 0, b = 4], []);

fn main() {}
