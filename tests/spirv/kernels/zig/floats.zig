fn run(item: Item) void {
    const a: f32 = @floatFromInt(item.get(0) % 255);
    const b: f32 = @floatFromInt(item.get(1) % 255);
    item.put(0, @bitCast(a * b - 0.5));
    item.put(1, @bitCast(@floor(a * 0.25) + @abs(a - b)));
    item.put(2, @intFromFloat(@max(a, b) * 1.5));
}
