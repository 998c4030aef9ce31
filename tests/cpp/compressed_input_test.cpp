#include <bzlib.h>
#include <lzma.h>
#include <zlib.h>

#include "rosenblatt/jobs.hpp"
#include "samples.hpp"
#include "text_file.hpp"

namespace rosenblatt::test {
namespace {

constexpr std::size_t ample = 4096;

std::string gzip(std::string text) {
    std::string packed(ample, 0);
    z_stream stream = {};
    deflateInit2(&stream, 9, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
    stream.next_in = reinterpret_cast<Bytef*>(text.data());
    stream.avail_in = static_cast<unsigned>(text.size());
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = ample;
    deflate(&stream, Z_FINISH);
    packed.resize(stream.total_out);
    deflateEnd(&stream);
    return packed;
}

std::string bzip2(std::string text) {
    std::string packed(ample, 0);
    unsigned size = ample;
    BZ2_bzBuffToBuffCompress(packed.data(), &size, text.data(), static_cast<unsigned>(text.size()),
                             1, 0, 0);
    return packed.substr(0, size);
}

std::string xz(std::string text) {
    std::string packed(ample, 0);
    std::size_t size = 0;
    EXPECT_EQ(lzma_easy_buffer_encode(0, LZMA_CHECK_CRC64, nullptr,
                                      reinterpret_cast<std::uint8_t*>(text.data()), text.size(),
                                      reinterpret_cast<std::uint8_t*>(packed.data()), &size, ample),
              LZMA_OK);
    return packed.substr(0, size);
}

/// The bytes of the model that a file gives, or nothing if it is refused.
std::optional<std::string> model_from(const std::string& content) {
    const TextFile file(content);
    std::optional<std::string> model;
    error_of([&] { model = to_bytes(train({file.path()}, {}, {.epochs = 1}).model); });
    return model;
}

TEST(CompressedInput, CutOrChangedAnywhereNeverGivesAnotherModel) {
    std::string table = "x,y\n";
    for (int i = 0; i < 40; ++i) table += std::to_string(i * i) + (i % 3 == 0 ? ",a\n" : ",b\n");
    const std::string expected = model_from(table).value();
    for (const std::string& packed : {gzip(table), bzip2(table), xz(table)}) {
        ASSERT_EQ(model_from(packed), expected);
        for (std::size_t place = 0; place < packed.size(); ++place) {
            EXPECT_FALSE(model_from(packed.substr(0, place))) << "cut at " << place;
            std::string changed = packed;
            changed[place] ^= 0x10;
            // Some bytes, such as gzip's date, have no bearing on the data.
            EXPECT_TRUE(model_from(changed).value_or(expected) == expected) << "changed " << place;
        }
    }
}

}  // namespace
}  // namespace rosenblatt::test
