#include "harness.hpp"

using namespace rosenblatt;

/// The second file is new data.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    fuzz::Input input(bytes, size);
    const fuzz::MemoryFile first(input.first);
    const fuzz::MemoryFile second(input.second);
    fuzz::train_and_use(input, {first.path(), Format::libsvm}, {},
                        {(input.second.empty() ? first : second).path(), Format::libsvm});
    return 0;
}
