const Shape = union(enum) { square: u32, strip: [2]u16, none };

fn area(shape: Shape) u32 {
    return switch (shape) {
        .square => |side| side *% side,
        .strip => |sides| @as(u32, sides[0]) * sides[1],
        .none => 0,
    };
}

fn run(item: Item) void {
    const a = item.get(1);
    item.put(0, area(switch (item.get(0) % 3) {
        0 => .{ .square = a },
        1 => .{ .strip = .{ @truncate(a), @truncate(a >> 16) } },
        else => .none,
    }));
}
