fn run(item: Item) void {
    const a = item.get(0);
    const b = item.get(1);
    item.put(0, a +% b *% 3);
    item.put(1, a / (b | 1) +% a % (b | 1));
    item.put(2, @bitCast(@as(i32, @bitCast(a)) >> @as(u5, @truncate(b))));
    item.put(3, @truncate((@as(u64, a) * b) >> 32));
    item.put(4, @as(u8, @truncate(a)) +% @as(u8, @truncate(b)));
    item.put(5, @min(a, b) ^ @max(a, 77));
    item.put(6, @addWithOverflow(a, b)[1]);
    item.put(7, @as(u12, @truncate(a)) *% 5);
}
