fn run(item: Item) void {
    var sum: u32 = 0;
    var i: u32 = 0;
    outer: while (i < item.get(0) % 9) : (i += 1) {
        if (item.get(i) % 3 == 0) continue;
        var j: u32 = 0;
        while (j < 4) : (j += 1) {
            if (item.get(j + i) % 11 == 0) break :outer;
            sum = sum *% 3 +% item.get(j);
        }
    }
    item.put(0, sum);
    item.put(1, switch (item.get(1) % 7) {
        0, 2 => 10,
        3 => sum,
        else => i,
    });
}
