#include "harness.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "jobs/streaming.hpp"

namespace rosenblatt::fuzz {

MemoryFile::MemoryFile(std::string_view content) : descriptor_(memfd_create("input", 0)) {
    require(write(descriptor_, content.data(), content.size()) == std::ssize(content),
            "the input is written");
}

MemoryFile::~MemoryFile() { close(descriptor_); }

std::string MemoryFile::path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

Input::Input(const std::uint8_t* bytes, std::size_t size) {
    if (size < 2) return;
    choices_ = bytes[0] + 256U * bytes[1];
    const std::string_view files(reinterpret_cast<const char*>(bytes) + 2, size - 2);
    constexpr std::string_view divider = "\n%%\n";
    first = files.substr(0, files.find(divider));
    if (first.size() < files.size()) second = files.substr(first.size() + divider.size());
}

bool Input::chooses() {
    const bool chosen = choices_ % 2 == 1;
    choices_ /= 2;
    return chosen;
}

void require(bool holds, const char* what) {
    if (holds) return;
    std::fprintf(stderr, "expected that %s\n", what);
    std::abort();
}

std::string saved(std::string_view name) { return SAVED_MODELS "/" + std::string(name); }

void save_and_load(const Model& model) {
    const std::string bytes = to_bytes(model);
    require(to_bytes(from_bytes(bytes)) == bytes, "a model loads as it was saved");
}

void use(const Model& model, const DataFile& file) {
    const Wanted wanted = {.scores = true,
                           .probabilities = model.temperature.has_value(),
                           .explanations = std::holds_alternative<LinearModel>(model.predictor)};
    attempt([&] {
        const Predictions found = predict(model, file, {}, wanted, 1);
        const auto is_class = [&](Label label) {
            return label >= 0 && label < std::ssize(model.classes.names);
        };
        require(std::all_of(found.labels.begin(), found.labels.end(), is_class),
                "each prediction is a class");
        for (const auto* numbers : {&found.scores, &found.probabilities}) {
            for (const double number : *numbers) require(!std::isnan(number), "no result is NaN");
        }
    });
    attempt([&] { evaluate(model, file, {}, {}, 1); });
}

void train_and_use(Input& input, const DataFile& file, DataOptions data, const DataFile& new_data) {
    // One holds the values as float32, and the other as float64.
    const Algorithm algorithm = input.chooses() ? Algorithm::pocket : Algorithm::averaged;
    if (input.chooses()) data.scale = Scale::none;
    if (input.chooses()) data.positive = "1";
    if (input.chooses()) data.features = {"2", "1"};
    const bool streams = input.chooses();
    std::optional<Model> model;
    attempt([&] {
        const Options options = {.algorithm = algorithm, .epochs = 1, .threads = 1};
        // Tiny pieces put a cut at every kind of place.
        model = streams ? train_streaming(file, data, options, {}, {}, {40, 1, 100}).model
                        : train(file, data, options).model;
    });
    if (!model) return;
    save_and_load(*model);
    use(*model, new_data);
}

}  // namespace rosenblatt::fuzz

// The address sanitizer can't see where a mapped file ends within its last page, so the linker
// sends the library's calls through these.

namespace {

std::size_t rest_of_page(std::size_t size) {
    const auto page = static_cast<std::size_t>(getpagesize());
    return (page - size % page) % page;
}

}  // namespace

extern "C" {

void __asan_poison_memory_region(const volatile void* start, std::size_t size);
void __asan_unpoison_memory_region(const volatile void* start, std::size_t size);
decltype(mmap) __real_mmap;
decltype(munmap) __real_munmap;

void* __wrap_mmap(void* hint, std::size_t size, int access, int flags, int file, off_t offset) {
    void* start = __real_mmap(hint, size, access, flags, file, offset);
    if (start != MAP_FAILED)
        __asan_poison_memory_region(static_cast<char*>(start) + size, rest_of_page(size));
    return start;
}

int __wrap_munmap(void* start, std::size_t size) {
    __asan_unpoison_memory_region(static_cast<char*>(start) + size, rest_of_page(size));
    return __real_munmap(start, size);
}
}
