// Times Boost.Compute for the lengths in the arguments. Its outputs exist beforehand.
#define CL_TARGET_OPENCL_VERSION 120
#include <boost/compute.hpp>

#include "timing.hpp"

using namespace boost::compute;

int main(int count, char** arguments)
{
    BOOST_COMPUTE_FUNCTION(bool, is_odd, (unsigned word), { return word % 2 == 1; });
    for (int at = 1; at < count; at++) {
        size_t len = std::atol(arguments[at]);
        vector<unsigned> input(random_words(len)), work_area(len), values(len);
        auto wait = [] { system::finish(); };
        auto shuffle = [&] { copy(input.begin(), input.end(), work_area.begin()), wait(); };
        auto time = [&](const char* name, auto prepare, auto work) {
            report("boost", name, len, prepare, [&] { work(), wait(); });
        };
        unsigned sum;
        time("sum", wait, [&] { reduce(input.begin(), input.end(), &sum); });
        time("scan", wait, [&] { exclusive_scan(input.begin(), input.end(), work_area.begin()); });
        time("filter", wait, [&] { copy_if(input.begin(), input.end(), work_area.begin(), is_odd); });
        time("sort", shuffle, [&] { sort(work_area.begin(), work_area.end()); });
        time("sort-pairs", shuffle, [&] { sort_by_key(work_area.begin(), work_area.end(), values.begin()); });
    }
}
