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

    static bool begins(std::string_view start) { return start.starts_with("\x1f\x8b"); }
    bool open(unsigned /*threads*/) { return inflateInit2(&stream, MAX_WBITS + 16) == Z_OK; }
    void close() { inflateEnd(&stream); }
    Status step(bool /*is_last*/) {
        const int result = inflate(&stream, Z_NO_FLUSH);
        if (result == Z_STREAM_END) return Status::ended;
        return result == Z_OK || result == Z_BUF_ERROR ? Status::going : Status::damaged;
    }
};

struct Bzip2 {
    static constexpr std::string_view name = "bzip2";
    bz_stream stream{};

    /// "BZh" could begin a line of text, so the mark of the first block must follow.
    static bool begins(std::string_view start) {
        return start.starts_with("BZh") && start.size() > 4 &&
               (start.substr(4).starts_with("1AY&SY") || start[4] == '\x17');
    }
    bool open(unsigned /*threads*/) { return BZ2_bzDecompressInit(&stream, 0, 0) == BZ_OK; }
    void close() { BZ2_bzDecompressEnd(&stream); }
    Status step(bool /*is_last*/) {
        const int result = BZ2_bzDecompress(&stream);
        if (result == BZ_STREAM_END) return Status::ended;
        return result == BZ_OK ? Status::going : Status::damaged;
    }
};

struct Xz {
    static constexpr std::string_view name = "xz";
    lzma_stream stream{};

    static bool begins(std::string_view start) { return start.starts_with("\xfd\x37zXZ\0"sv); }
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
    Status step(bool is_last) {
        const lzma_ret result = lzma_code(&stream, is_last ? LZMA_FINISH : LZMA_RUN);
        if (result == LZMA_MEM_ERROR) throw std::bad_alloc();
        if (result == LZMA_STREAM_END) return Status::ended;
        return result == LZMA_OK || result == LZMA_BUF_ERROR ? Status::going : Status::damaged;
    }
};

/// A file may hold several streams, one after another, with zeros between them.
template <class Codec>
class Unpacking final : public Stream {
public:
    Unpacking(Input packed, unsigned threads) : packed_(std::move(packed)), threads_(threads) {}

    std::size_t read(std::span<char> room) override {
        while (true) {
            if (!codec_)
                packed_.drop(
                    std::min(packed_.held().size(), packed_.held().find_first_not_of('\0')));
            if (packed_.held().empty() && !is_full_ && !packed_.has_ended()) {
                packed_.read_more(1U << 18U);
                continue;
            }
            if (!codec_ && packed_.held().empty()) return 0;
            if (const std::size_t count = step(room); count != 0) return count;
        }
    }

    bool is_ready(std::chrono::milliseconds patience) override {
        return is_full_ || !packed_.held().empty() || packed_.is_ready(patience);
    }

private:
    struct Close {
        void operator()(Codec* codec) const {
            codec->close();
            delete codec;
        }
    };

    std::size_t step(std::span<char> room) {
        if (!codec_) {
            codec_.reset(new Codec());
            if (!codec_->open(threads_)) throw std::bad_alloc();
        }
        auto& stream = codec_->stream;
        const std::size_t offered = std::min(packed_.held().size(), std::size_t{1} << 30U);
        stream.next_in =
            reinterpret_cast<decltype(stream.next_in)>(const_cast<char*>(packed_.held().data()));
        stream.avail_in = static_cast<unsigned>(offered);
        stream.next_out = reinterpret_cast<decltype(stream.next_out)>(room.data());
        stream.avail_out = static_cast<unsigned>(room.size());
        const bool is_last = offered == 0 && packed_.has_ended();
        const Status status = codec_->step(is_last);
        packed_.drop(offered - stream.avail_in);
        const std::size_t count = room.size() - stream.avail_out;
        const bool starved = status == Status::going && is_last && count == 0;
        if (status == Status::damaged || starved) {
            throw InputError(fmt::format("{}: the {} data is {}", packed_.name(), Codec::name,
                                         starved ? "cut short" : "damaged"));
        }
        is_full_ = status == Status::going && count == room.size();
        if (status == Status::ended) codec_.reset();
        return count;
    }

    Input packed_;
    unsigned threads_;
    std::unique_ptr<Codec, Close> codec_;
    /// Whether the codec may have more to give without more input.
    bool is_full_ = false;
};

template <class Codec>
Input unpack(Input packed, unsigned threads) {
    std::string name = packed.name();
    const std::size_t guess = 6 * packed.held().size();
    return {std::make_unique<Unpacking<Codec>>(std::move(packed), threads), std::move(name), guess};
}

}  // namespace

bool is_compressed(std::string_view start) {
    return Gzip::begins(start) || Xz::begins(start) || Bzip2::begins(start);
}

Input decompress(Input input, unsigned threads) {
    input.hold_start(16);
    if (Gzip::begins(input.held())) return unpack<Gzip>(std::move(input), threads);
    if (Xz::begins(input.held())) return unpack<Xz>(std::move(input), threads);
    if (Bzip2::begins(input.held())) return unpack<Bzip2>(std::move(input), threads);
    return input;
}

}  // namespace rosenblatt
