#include "harness.hpp"

using namespace rosenblatt;

/// The second file is new data. The format is left to be told from the content.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    fuzz::Input input(bytes, size);
    const fuzz::MemoryFile first(input.first);
    const fuzz::MemoryFile second(input.second);
    DataFile file = {first.path()};
    DataOptions data;
    if (input.chooses()) file.header = input.chooses();
    if (input.chooses()) file.delimiter = input.chooses() ? ' ' : ',';
    if (input.chooses()) file.decimal_mark = ',';
    if (input.chooses()) file.encoding = "windows-1252";
    if (input.chooses()) data.label = "1";
    if (input.chooses()) data.text = {"2"};
    if (input.chooses()) data.categorical = {"1"};
    if (input.chooses()) data.weight = "3";
    if (input.chooses()) data.day_first = true;

    DataFile new_data = file;
    if (!input.second.empty()) new_data.path = second.path();
    fuzz::train_and_use(input, file, data, new_data);
    return 0;
}
