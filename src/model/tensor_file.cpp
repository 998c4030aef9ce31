#include "model/tensor_file.hpp"

#include <fmt/core.h>
#include <lzma.h>

#include <algorithm>
#include <bit>
#include <nlohmann/json.hpp>

namespace rosenblatt {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::size_t length_size = sizeof(std::uint64_t);
/// Keys are sorted, so this is how every header begins.
constexpr std::string_view header_start = R"({"__metadata__":{"checksum":")";
constexpr std::string_view blank_checksum = "0000000000000000";
constexpr std::size_t checksum_place = length_size + header_start.size();

std::string checksum_of(const std::vector<std::string_view>& parts) {
    std::uint64_t sum = 0;
    for (const std::string_view part : parts) {
        sum = lzma_crc64(reinterpret_cast<const std::uint8_t*>(part.data()), part.size(), sum);
    }
    return fmt::format("{:016x}", sum);
}

/// A plain conversion would take any number, and is undefined for one such as 1e30.
std::size_t size_in(const nlohmann::json& number) {
    return number.get_ref<const nlohmann::json::number_unsigned_t&>();
}

}  // namespace

TensorFile TensorFile::parse(std::string_view bytes) {
    const std::size_t checksum_end = checksum_place + blank_checksum.size();
    if (bytes.size() < checksum_end || !bytes.substr(length_size).starts_with(header_start)) {
        throw InputError("this is not a Rosenblatt model");
    }
    std::uint64_t length = 0;
    std::memcpy(&length, bytes.data(), length_size);
    if (length > bytes.size() - length_size ||
        bytes.substr(checksum_place, blank_checksum.size()) !=
            checksum_of(
                {bytes.substr(0, checksum_place), blank_checksum, bytes.substr(checksum_end)})) {
        throw InputError("the model is damaged or cut short: its checksum doesn't match");
    }
    const auto header = nlohmann::json::parse(bytes.substr(length_size, length));
    const std::string_view data = bytes.substr(length_size + length);
    TensorFile file;
    for (const auto& [name, entry] : header.items()) {
        if (name == "__metadata__") {
            entry.get_to(file.metadata);
            continue;
        }
        const auto [start, end] = std::pair(size_in(entry.at("data_offsets").at(0)),
                                            size_in(entry.at("data_offsets").at(1)));
        if (start > end || end > data.size()) throw InputError("a tensor lies outside the file");
        Tensor& tensor = file.tensors[name];
        tensor = {entry.at("dtype"), {}, data.substr(start, end - start)};
        for (const auto& extent : entry.at("shape")) tensor.shape.push_back(size_in(extent));
    }
    return file;
}

void TensorFile::write(const std::function<void(std::string_view)>& write) const {
    nlohmann::json header = {{"__metadata__", metadata}};
    header["__metadata__"]["checksum"] = blank_checksum;
    std::vector<std::string_view> parts;
    std::size_t offset = 0;
    // The widest types go first, so that every tensor is aligned.
    for (const std::string_view bits : {"64", "32", "8"}) {
        for (const auto& [name, tensor] : tensors) {
            if (!tensor.type.ends_with(bits)) continue;
            header[name] = {{"dtype", tensor.type},
                            {"shape", tensor.shape},
                            {"data_offsets", {offset, offset + tensor.bytes.size()}}};
            offset += tensor.bytes.size();
            parts.push_back(tensor.bytes);
        }
    }
    std::string front = std::string(length_size, ' ') + header.dump();
    front.resize(divide_up(front.size(), length_size) * length_size, ' ');
    seal(front, parts);
    write(front);
    for (const std::string_view part : parts) write(part);
}

void TensorFile::seal(std::string& front, std::vector<std::string_view> data) {
    const std::uint64_t length = front.size() - length_size;
    std::memcpy(front.data(), &length, length_size);
    front.replace(checksum_place, blank_checksum.size(), blank_checksum);
    data.insert(data.begin(), front);
    front.replace(checksum_place, blank_checksum.size(), checksum_of(data));
}

}  // namespace rosenblatt
