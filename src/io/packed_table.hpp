#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "io/table.hpp"

namespace rosenblatt {

/// Holds a table's packed blocks. Threads may use different blocks at once.
class Shelf {
public:
    /// Empty for a block that isn't held.
    struct Held {
        std::string_view bytes = {};
        std::shared_ptr<const void> owner = {};
    };

    virtual ~Shelf() = default;

    /// Whether it is worth offering another block.
    [[nodiscard]] virtual bool has_room() const { return true; }
    virtual void put(std::size_t block, std::string_view bytes) = 0;
    virtual Held get(std::size_t block) = 0;
};

/// A table of text that is parsed only once: a block is packed as it is first read, and later
/// readings unpack it.
class PackedTable final : public Table {
public:
    /// The text must outlive it.
    PackedTable(const Table& text, std::shared_ptr<Shelf> shelf)
        : Table(TableOutline(text)), text_(&text), shelf_(std::move(shelf)) {}
    /// For a shelf that holds all the blocks.
    PackedTable(TableOutline outline, std::shared_ptr<Shelf> shelf)
        : Table(std::move(outline)), shelf_(std::move(shelf)) {}

    void read_block(std::size_t block, const RowVisitor& visit) const override;
    void spell_out(std::size_t column) const override;

private:
    const Table* text_ = nullptr;
    std::shared_ptr<Shelf> shelf_;
    mutable std::vector<std::size_t> spelt_;
    mutable std::vector<bool> is_spelt_ = std::vector<bool>(names.size());
};

/// A shelf in memory, which is full once it is offered a block of more than so many bytes a row.
class MemoryShelf final : public Shelf {
public:
    MemoryShelf(const TableOutline& table, std::size_t most_bytes_a_row)
        : blocks_(table.blocks()), most_bytes_(most_bytes_a_row * Table::block_rows) {}

    [[nodiscard]] bool has_room() const override { return has_room_; }
    void put(std::size_t block, std::string_view bytes) override;
    Held get(std::size_t block) override;

    /// From now on it takes no block, and frees each as it is read.
    void start_emptying() {
        has_room_ = false;
        is_emptying_ = true;
    }

private:
    std::vector<Held> blocks_;
    std::size_t most_bytes_;
    std::atomic<bool> has_room_ = true;
    bool is_emptying_ = false;

    /// Blocks share slabs, which get huge pages and go back to the system when they are freed.
    std::mutex slab_lock_;
    std::weak_ptr<Buffer<char>> slab_;
    std::size_t slab_used_ = 0;
};

}  // namespace rosenblatt
