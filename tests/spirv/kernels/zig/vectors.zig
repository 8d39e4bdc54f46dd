fn run(item: Item) void {
    const a = @Vector(4, u32){ item.get(0), item.get(1), item.get(2), item.get(3) };
    const b = a *% @as(@Vector(4, u32), @splat(3)) +% a;
    item.put(0, b[0] ^ b[3]);
    item.put(1, @reduce(.Max, b));
}
