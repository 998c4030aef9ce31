#include "io/piece_cache.hpp"

#include <utility>

#include "io/lines.hpp"
#include "io/packed_table.hpp"

namespace rosenblatt {
namespace {

template <class T>
using Place = ScratchFile::Place<T>;

Bytes restore_bytes(const ScratchFile& file, Place<char> place, const std::string& name) {
    const auto bytes = std::make_shared<std::vector<char>>(file.read(place));
    return {{bytes->data(), bytes->size()}, bytes, name};
}

std::size_t bytes_in(const Source& piece) {
    if (const Table* table = table_in(piece)) return table->bytes;
    const auto* libsvm = std::get_if<LibsvmData>(&piece);
    return libsvm != nullptr ? libsvm->bytes : std::get<IdxData>(piece).values.bytes().size();
}

/// Of a LIBSVM file's text, only the labels and the line ends are still needed.
struct Skeleton {
    struct Span {
        std::uint32_t start;
        std::uint32_t size;
    };

    explicit Skeleton(const LibsvmData& data) {
        for_each_line(data.file.view, [&](std::string_view line) {
            if (labels.size() == data.labels.size()) return false;
            const std::string_view label = data.labels[labels.size()];
            if (label.data() < line.data() + line.size()) {
                labels.push_back({static_cast<std::uint32_t>(text.size()),
                                  static_cast<std::uint32_t>(label.size())});
                text += label;
            }
            text += '\n';
            return true;
        });
    }

    std::string text;
    std::vector<Span> labels;
};

}  // namespace

class PieceCache::FileShelf final : public Shelf {
public:
    FileShelf(ScratchFile& file, std::vector<Place<char>> blocks)
        : file_(file), blocks_(std::move(blocks)) {}

    [[nodiscard]] const std::vector<Place<char>>& blocks() const { return blocks_; }

    void put(std::size_t block, std::string_view bytes) override {
        blocks_[block] = file_.append(bytes);
    }

    Held get(std::size_t block) override {
        Bytes bytes = restore_bytes(file_, blocks_[block], {});
        return {bytes.view, std::move(bytes.owner)};
    }

private:
    ScratchFile& file_;
    std::vector<Place<char>> blocks_;
};

PieceCache::PieceCache(PieceReader reader, Workers workers)
    : reader_(std::move(reader)), workers_(std::move(workers)) {}

PieceCache::~PieceCache() = default;

void PieceCache::go_through(const PieceVisitor& visit) {
    for (const Stored& stored : stored_) {
        Source piece = stored.restore();
        if (!visit(piece)) return;
        workers_.tell("reading", stored.end, file_.size());
    }
    if (current_ && !visit(*current_)) return;
    while (advance() && visit(current_.value())) {
    }
}

void PieceCache::use_up(const std::function<void(Source&)>& visit) {
    while (advance()) {
    }
    std::uint64_t start = 0;
    for (const Stored& stored : std::exchange(stored_, {})) {
        Source piece = stored.restore();
        visit(piece);
        file_.discard({start, stored.end - start});
        start = stored.end;
        workers_.tell("encoding", stored.end, file_.size());
    }
}

/// Stores the current piece while it reads the next. Returns whether there is one.
bool PieceCache::advance() {
    if (!reader_) return false;
    std::optional<Source> next;
    const auto store_current = [&] {
        auto restore =
            std::visit([this](const auto& piece) { return store(piece); }, current_.value());
        stored_.push_back({std::move(restore), file_.size()});
    };
    const unsigned threads = current_ ? workers_.threads_for_bytes(bytes_in(*current_)) : 1;
    parallel_for(current_ ? 2 : 1, threads, [&](std::size_t task, unsigned /*worker*/) {
        if (task == 0) next = reader_();
        if (task == 1) store_current();
    });
    current_ = std::move(next);
    text_.reset();
    if (!current_) {
        reader_ = nullptr;
    } else if (auto* table = std::get_if<std::unique_ptr<Table>>(&*current_)) {
        text_ = std::move(*table);
        shelf_ = std::make_shared<FileShelf>(file_, std::vector<Place<char>>(text_->blocks()));
        *table = std::make_unique<PackedTable>(*text_, shelf_);
    }
    return current_.has_value();
}

std::function<Source()> PieceCache::store(const std::unique_ptr<Table>& packed) {
    const Table& table = *packed;
    for (std::size_t block = 0; block < table.blocks(); ++block) {
        if (shelf_->blocks()[block].count == 0) table.read_block(block, [](auto...) {});
    }
    outline_ = table;
    return [this, rows = table.rows, first_row = table.first_row, bytes = table.bytes,
            lines = file_.append(table.lines), blocks = file_.append(shelf_->blocks())] {
        TableOutline outline = outline_;
        outline.rows = rows;
        outline.first_row = first_row;
        outline.bytes = bytes;
        outline.lines = file_.read(lines);
        return std::make_unique<PackedTable>(
            std::move(outline), std::make_shared<FileShelf>(file_, file_.read(blocks)));
    };
}

std::function<Source()> PieceCache::store(const LibsvmData& data) {
    struct Run {
        Place<std::uint32_t> indices;
        Place<double> values;
        Place<std::size_t> ends;
        std::size_t first_row;
        std::uint32_t largest_index;
    };
    std::vector<Run> runs;
    runs.reserve(data.pieces.size());
    for (const LibsvmData::Piece& piece : data.pieces) {
        runs.push_back({file_.append(piece.indices.view().first(piece.entries())),
                        file_.append(piece.values.view().first(piece.entries())),
                        file_.append(piece.ends), piece.first_row, piece.largest_index});
    }
    const Skeleton skeleton(data);
    return [this, runs, name = data.file.name, lines_before = data.file.lines_before,
            bytes = data.bytes, text = file_.append(skeleton.text),
            labels = file_.append(skeleton.labels)] {
        LibsvmData restored = {restore_bytes(file_, text, name), bytes};
        restored.file.lines_before = lines_before;
        for (const auto& [start, size] : file_.read(labels))
            restored.labels.push_back(restored.file.view.substr(start, size));
        restored.pieces.resize(runs.size());
        parallel_for(runs.size(), workers_.threads_for_bytes(bytes), [&](std::size_t i, unsigned) {
            const Run& run = runs[i];
            restored.pieces[i] = {file_.read<Buffer>(run.indices), file_.read<Buffer>(run.values),
                                  file_.read(run.ends), run.first_row, run.largest_index};
        });
        return restored;
    };
}

std::function<Source()> PieceCache::store(const IdxData& data) {
    const auto store_array = [&](const IdxArray& array) -> std::function<IdxArray()> {
        return [this, layout = array.with_bytes({{}, {}, array.name()}),
                place = file_.append(array.bytes())] {
            return layout.with_bytes(restore_bytes(file_, place, layout.name()));
        };
    };
    return [values = store_array(data.values),
            labels = data.labels ? store_array(*data.labels) : nullptr] {
        return IdxData{values(), labels ? std::optional(labels()) : std::nullopt};
    };
}

}  // namespace rosenblatt
