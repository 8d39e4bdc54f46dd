// Times CUB for the lengths in the arguments. Its scratch memory and outputs exist beforehand.
#include <cub/cub.cuh>

#include "timing.hpp"

struct IsOdd {
    __device__ bool operator()(unsigned word) const { return word % 2 == 1; }
};

int main(int count, char** arguments)
{
    for (int at = 1; at < count; at++) {
        int len = std::atoi(arguments[at]);
        size_t bytes = sizeof(unsigned) * len, room = 3 * bytes + (16 << 20);
        unsigned *keys, *output, *values, *moved, *scratch, answer;
        for (unsigned** memory : {&keys, &output, &values, &moved, &scratch})
            cudaMalloc(memory, memory == &scratch ? room : bytes);
        cudaMemcpy(keys, random_words(len).data(), bytes, cudaMemcpyHostToDevice);

        // `result` is where the answer lies, for an algorithm that gives one to the host.
        auto time = [&](const char* name, unsigned* result, auto work) {
            report("cub", name, len, cudaDeviceSynchronize, [&] {
                if (work() || (result ? cudaMemcpy(&answer, result, 4, cudaMemcpyDeviceToHost) : cudaDeviceSynchronize()))
                    std::abort();
            });
        };
        time("sum", output, [&] { return cub::DeviceReduce::Sum(scratch, room, keys, output, len); });
        time("scan", nullptr, [&] { return cub::DeviceScan::ExclusiveSum(scratch, room, keys, output, len); });
        time("filter", moved, [&] { return cub::DeviceSelect::If(scratch, room, keys, output, moved, len, IsOdd()); });
        time("sort", nullptr, [&] { return cub::DeviceRadixSort::SortKeys(scratch, room, keys, output, len); });
        time("sort-pairs", nullptr, [&] {
            return cub::DeviceRadixSort::SortPairs(scratch, room, keys, output, values, moved, len);
        });
        for (unsigned* memory : {keys, output, values, moved, scratch})
            cudaFree(memory);
    }
}
