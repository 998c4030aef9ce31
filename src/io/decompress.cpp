#include "io/decompress.hpp"

#define ZLIB_CONST
#include <bzlib.h>
#include <fmt/core.h>
#include <lzma.h>
#include <zlib.h>

#include <algorithm>
#include <cstdint>

#include "rosenblatt/error.hpp"

namespace rosenblatt {
namespace {

using namespace std::string_view_literals;

enum class Status : std::uint8_t { going, ended, damaged };

// Each library has a stream with next_in, avail_in, next_out and avail_out.

struct Gzip {
    static constexpr std::string_view name = "gzip";
    z_stream stream{};

    bool open(unsigned /*threads*/) { return inflateInit2(&stream, MAX_WBITS + 16) == Z_OK; }
    void close() { inflateEnd(&stream); }
    Status step() {
        const int result = inflate(&stream, Z_NO_FLUSH);
        if (result == Z_STREAM_END) return Status::ended;
        return result == Z_OK || result == Z_BUF_ERROR ? Status::going : Status::damaged;
    }
};

struct Bzip2 {
    static constexpr std::string_view name = "bzip2";
    bz_stream stream{};

    bool open(unsigned /*threads*/) { return BZ2_bzDecompressInit(&stream, 0, 0) == BZ_OK; }
    void close() { BZ2_bzDecompressEnd(&stream); }
    Status step() {
        const int result = BZ2_bzDecompress(&stream);
        if (result == BZ_STREAM_END) return Status::ended;
        return result == BZ_OK ? Status::going : Status::damaged;
    }
};

struct Xz {
    static constexpr std::string_view name = "xz";
    lzma_stream stream{};

    bool open([[maybe_unused]] unsigned threads) {
#if LZMA_VERSION >= 50040002
        lzma_mt options{};
        options.threads = threads;
        options.memlimit_threading = std::uint64_t{1} << 29U;
        options.memlimit_stop = UINT64_MAX;
        return lzma_stream_decoder_mt(&stream, &options) == LZMA_OK;
#else
        return lzma_stream_decoder(&stream, UINT64_MAX, 0) == LZMA_OK;
#endif
    }
    void close() { lzma_end(&stream); }
    Status step() {
        const lzma_ret result = lzma_code(&stream, stream.avail_in == 0 ? LZMA_FINISH : LZMA_RUN);
        if (result == LZMA_STREAM_END) return Status::ended;
        return result == LZMA_OK || result == LZMA_BUF_ERROR ? Status::going : Status::damaged;
    }
};

/// Unpacks one stream from the front of `packed`.
template <class Codec>
void unpack_stream(std::string_view& packed, GrowingBytes& out, const std::string& name,
                   unsigned threads) {
    Codec codec;
    if (!codec.open(threads)) throw std::bad_alloc();
    const std::unique_ptr<Codec, void (*)(Codec*)> closer(&codec,
                                                          [](Codec* open) { open->close(); });
    auto& stream = codec.stream;
    for (Status status = Status::going; status != Status::ended;) {
        const std::span<char> room = out.room();
        const std::size_t offered = std::min(packed.size(), std::size_t{1} << 30U);
        stream.next_in =
            reinterpret_cast<decltype(stream.next_in)>(const_cast<char*>(packed.data()));
        stream.avail_in = static_cast<unsigned>(offered);
        stream.next_out = reinterpret_cast<decltype(stream.next_out)>(room.data());
        stream.avail_out = static_cast<unsigned>(room.size());
        status = codec.step();
        packed.remove_prefix(offered - stream.avail_in);
        out.grew_by(room.size() - stream.avail_out);
        const bool starved =
            status == Status::going && offered == 0 && stream.avail_out == room.size();
        if (status == Status::damaged || starved) {
            throw InputError(fmt::format("{}: the {} data is {}", name, Codec::name,
                                         starved ? "cut short" : "damaged"));
        }
    }
}

template <class Codec>
Bytes unpack(const Bytes& bytes, unsigned threads) {
    // Pages that are never written cost nothing, so a generous guess is the cheapest.
    GrowingBytes out(bytes.name, 6 * bytes.view.size());
    for (std::string_view packed = bytes.view; !packed.empty();) {
        unpack_stream<Codec>(packed, out, bytes.name, threads);
        packed.remove_prefix(std::min(packed.size(), packed.find_first_not_of('\0')));
    }
    return std::move(out).finish();
}

}  // namespace

Bytes decompress(Bytes bytes, unsigned threads) {
    const std::string_view start = bytes.view;
    if (start.starts_with("\x1f\x8b")) return unpack<Gzip>(bytes, threads);
    if (start.starts_with("\xfd\x37zXZ\0"sv)) return unpack<Xz>(bytes, threads);
    // "BZh" could begin a line of text, so the mark of the first block must follow.
    if (start.starts_with("BZh") && start.size() > 4 &&
        (start.substr(4).starts_with("1AY&SY") || start[4] == '\x17')) {
        return unpack<Bzip2>(bytes, threads);
    }
    return bytes;
}

}  // namespace rosenblatt
