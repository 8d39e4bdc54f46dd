// What the peers in C++ share. They print the lines that the Rust benchmark does.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

inline std::vector<unsigned> random_words(size_t len)
{
    std::vector<unsigned> words(len);
    std::generate(words.begin(), words.end(), std::mt19937());
    return words;
}

// Prints the median microseconds of `work`, which waits for the device. The first call is not counted.
template <class Prepare, class Work>
void report(const char* peer, const char* name, size_t len, Prepare prepare, Work work)
{
    using Clock = std::chrono::steady_clock;
    std::vector<double> samples;
    for (double spent = 0; samples.size() < 6 || (samples.size() < 200 && spent < 150e3);) {
        prepare();
        auto start = Clock::now();
        work();
        samples.push_back((Clock::now() - start) / std::chrono::duration<double, std::micro>(1));
        spent += samples.size() > 1 ? samples.back() : 0;
    }
    std::sort(samples.begin() + 1, samples.end());
    std::printf("%s %s %zu %.1f\n", peer, name, len, samples[(samples.size() + 1) / 2]);
}
