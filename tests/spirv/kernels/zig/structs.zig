const Pair = struct {
    small: u8,
    large: u64,

    fn add(pair: *Pair, value: u32) void {
        pair.small +%= @truncate(value);
        pair.large +%= value;
    }
};

fn run(item: Item) void {
    var pairs = [2]Pair{ .{ .small = 1, .large = 2 }, .{ .small = 3, .large = 4 } };
    pairs[item.get(0) % 2].add(item.get(1));
    pairs[1].add(item.get(2));
    item.put(0, pairs[0].small);
    item.put(1, @truncate(pairs[1].large >> 1));
}
