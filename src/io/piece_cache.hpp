#pragma once

#include "io/scratch_file.hpp"
#include "io/source.hpp"

namespace rosenblatt {

/// Lets a file's pieces be gone through again and again, though the file is read and parsed only
/// once. It keeps them in a temporary file, in binary form.
class PieceCache {
public:
    PieceCache(PieceReader reader, Workers workers);
    ~PieceCache();

    /// Goes through the pieces in order, as long as `visit` returns true. It must not change them.
    void go_through(const PieceVisitor& visit);
    /// Goes through them all for the last time, so that `visit` may use the pieces up. Their room
    /// on the disk is freed on the way.
    void use_up(const std::function<void(Source&)>& visit);

private:
    class FileShelf;

    struct Stored {
        std::function<Source()> restore;
        /// The size of the file once the piece was in it.
        std::uint64_t end;
    };

    bool advance();
    std::function<Source()> store(const std::unique_ptr<Table>& packed);
    std::function<Source()> store(const LibsvmData& data);
    std::function<Source()> store(const IdxData& data);

    PieceReader reader_;
    Workers workers_;
    ScratchFile file_;
    std::vector<Stored> stored_;

    /// The piece that follows those. If it is a table, it is packed as it is read.
    std::optional<Source> current_;
    /// What a current table packs, and where to.
    std::unique_ptr<Table> text_;
    std::shared_ptr<FileShelf> shelf_;
    /// Of the latest piece of a table, and so with the notes of the whole file.
    TableOutline outline_;
};

}  // namespace rosenblatt
