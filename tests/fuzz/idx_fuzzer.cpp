#include "harness.hpp"

using namespace rosenblatt;

/// The second file holds the labels.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    static const Model of_other_data = load(fuzz::saved("pixels-averaged.model"));
    fuzz::Input input(bytes, size);
    const fuzz::MemoryFile values(input.first);
    const fuzz::MemoryFile labels(input.second);
    const DataFile file = {values.path(), Format::idx, input.second.empty() ? "" : labels.path()};
    fuzz::train_and_use(input, file, {}, file);
    fuzz::use(of_other_data, file);
    return 0;
}
