#include "io/recode.hpp"

#include <fmt/core.h>
#include <iconv.h>

#include <cerrno>

#include "rosenblatt/error.hpp"
#include "support/text.hpp"

namespace rosenblatt {
namespace {

class Recoding final : public Stream {
public:
    Recoding(Input text, iconv_t converter, std::string encoding)
        : text_(std::move(text)),
          converter_(converter, &iconv_close),
          encoding_(std::move(encoding)) {}

    std::size_t read(std::span<char> room) override {
        while (true) {
            auto* from = const_cast<char*>(text_.held().data());
            std::size_t left = text_.held().size();
            char* to = room.data();
            std::size_t space = room.size();
            const bool stuck =
                left != 0 && iconv(converter_.get(), &from, &left, &to, &space) == SIZE_MAX;
            const bool is_wrong = stuck && (errno == EILSEQ || text_.has_ended());
            is_full_ = stuck && errno == E2BIG;
            text_.drop(text_.held().size() - left);
            if (space != room.size()) return room.size() - space;
            if (is_wrong) {
                throw InputError(fmt::format("{}, byte {}: this is not {} text", text_.name(),
                                             text_.position() + 1, printable(encoding_)));
            }
            if (text_.has_ended()) return 0;
            text_.read_more(1U << 16U);
        }
    }

    bool is_ready(std::chrono::milliseconds patience) override {
        return is_full_ || text_.is_ready(patience);
    }

private:
    Input text_;
    std::unique_ptr<void, int (*)(iconv_t)> converter_;
    std::string encoding_;
    bool is_full_ = true;
};

}  // namespace

Input to_utf8(Input text, const std::string& encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        throw OptionError(fmt::format(
            "unknown encoding {}; try windows-1252, utf-16, gb18030 or another of `iconv -l`",
            in_quotes(encoding)));
    }
    std::string name = text.name();
    const std::size_t size = text.held().size();
    return {std::make_unique<Recoding>(std::move(text), converter, encoding), std::move(name),
            size};
}

}  // namespace rosenblatt
