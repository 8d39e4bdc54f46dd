template <memory_order order>
using cell = atomic_ref<uint, order, memory_scope::device>;

KERNEL({
    cell<memory_order::relaxed>(out[0]) += IN(0);
    cell<memory_order::relaxed>(out[1]).fetch_max(IN(1));
    cell<memory_order::relaxed>(out[2]) ^= IN(2);
    OUT(1) = cell<memory_order::relaxed>(const_cast<uint &>(IN(3))).load();
})
