// Put before each file of `zig/`, with `run` as the body of its kernel. The work-items, their input
// and their output are those of prelude.h.
const std = @import("std");
const In = [*]addrspace(.global) const u32;
const Out = [*]addrspace(.global) u32;

const Item = struct {
    id: u32,
    in: In,
    out: Out,

    fn get(item: Item, k: u32) u32 {
        return item.in[k * 64 + item.id];
    }

    fn put(item: Item, k: u32, value: u32) void {
        item.out[k * 64 + item.id] = value;
    }
};

export fn entry(out: Out, in: In) callconv(.{ .spirv_kernel = .{ .x = 16, .y = 1, .z = 1 } }) void {
    run(.{ .id = @workGroupId(0) * 16 + @workItemId(0), .in = in, .out = out });
}
