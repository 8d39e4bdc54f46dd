const primes = [_]u32{ 2, 3, 5, 7, 11, 13 };

fn total(values: *const [5]u32, count: u32) u32 {
    var sum: u32 = 0;
    for (0..count) |k| sum +%= values[k];
    return sum;
}

fn run(item: Item) void {
    var own: [5]u32 = undefined;
    for (0..5) |k| own[k] = item.get(@intCast(k));
    item.put(0, primes[item.get(0) % 6]);
    item.put(1, total(&own, item.get(1) % 6));
}
