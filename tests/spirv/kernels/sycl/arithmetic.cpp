KERNEL({
    OUT(0) = IN(0) + IN(1);
    OUT(1) = sycl::popcount(IN(2)) + sycl::clz(IN(3)) + sycl::mul_hi(IN(4), IN(5));
    OUT(2) = bit_cast<uint>(sycl::floor(float(IN(6) % 1000) * 0.25f));
    OUT(3) = item.get_group_linear_id() * 100 + item.get_local_range(0) + item.get_group_range(0);
    uint4 lanes(IN(0), IN(1), IN(2), IN(3));
    lanes = lanes * 3 + uint4(lanes.swizzle<3, 2, 1, 0>());
    OUT(4) = lanes.x() ^ lanes[IN(4) % 4];
})
