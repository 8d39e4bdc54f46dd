fn half(value: u32) ?u32 {
    return if (value % 2 == 0) value / 2 else null;
}

fn third(value: u32) error{ Zero, Rest }!u32 {
    if (value == 0) return error.Zero;
    return if (value % 3 == 0) value / 3 else error.Rest;
}

fn run(item: Item) void {
    item.put(0, half(item.get(0)) orelse 7);
    item.put(1, third(item.get(1)) catch |why| if (why == error.Zero) 1 else 2);
}
