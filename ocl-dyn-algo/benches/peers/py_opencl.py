"""Times PyOpenCL, with its memory pool, for the lengths in the arguments."""

import statistics
import sys
import time

import numpy
import pyopencl
from pyopencl import algorithm, array, scan, tools

everything = [device for platform in pyopencl.get_platforms() for device in platform.get_devices()]
gpus = [device for device in everything if device.type & pyopencl.device_type.GPU]
context = pyopencl.Context((gpus + everything)[:1])
queue = pyopencl.CommandQueue(context)
pooled = {"allocator": tools.MemoryPool(tools.ImmediateAllocator(queue))}


def sorter(*names):
    declared = ", ".join(f"uint* {name}" for name in names)
    return algorithm.RadixSort(queue.context, declared, "keys[i]", list(names))


def median_microseconds(work):
    samples = []
    while len(samples) < 6 or (len(samples) < 200 and sum(samples[1:]) < 0.15):
        start = time.perf_counter()
        work()
        queue.finish()
        samples.append(time.perf_counter() - start)
    return statistics.median(samples[1:]) * 1e6


exclusive_sum = scan.ExclusiveScanKernel(queue.context, numpy.uint32, "a + b", "0")
sort, sort_pairs = sorter("keys"), sorter("keys", "values")
for length in map(int, sys.argv[1:]):
    words = numpy.random.default_rng(0).integers(2**32, size=length, dtype=numpy.uint32)
    keys, other = (array.to_device(queue, words, **pooled) for _ in range(2))
    cases = {
        "sum": lambda: array.sum(keys).get(),
        "scan": lambda: exclusive_sum(keys, other, **pooled),
        "filter": lambda: algorithm.copy_if(keys, "ary[i] % 2 == 1")[1].get(),
        "sort": lambda: sort(keys, key_bits=32, **pooled),
        "sort-pairs": lambda: sort_pairs(keys, other, key_bits=32, **pooled),
    }
    for name, work in cases.items():
        print(f"pyopencl {name} {length} {median_microseconds(work):.1f}", flush=True)
