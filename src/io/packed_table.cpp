#include "io/packed_table.hpp"

#include <utility>

#include "io/packed_cells.hpp"

namespace rosenblatt {

void PackedTable::read_block(std::size_t block, const RowVisitor& visit) const {
    if (const Shelf::Held held = shelf_->get(block); !held.bytes.empty())
        return unpack_block(*this, block, held.bytes, spelt_, visit);
    if (!shelf_->has_room()) return text_->read_block(block, visit);
    BlockPacker packer(*this, block);
    text_->read_block(block, [&](std::size_t row, std::span<const Cell> cells) {
        packer.add_row(cells);
        visit(row, cells);
    });
    shelf_->put(block, packer.bytes());
}

void PackedTable::spell_out(std::size_t column) const {
    if (!is_spelt_[column]) spelt_.push_back(column);
    is_spelt_[column] = true;
}

void MemoryShelf::put(std::size_t block, std::string_view bytes) {
    if (bytes.size() > most_bytes_) {
        has_room_ = false;
        return;
    }
    std::unique_lock lock(slab_lock_);
    auto slab = slab_.lock();
    if (!slab || slab->size() - slab_used_ < bytes.size()) {
        // A small table takes one slab, and little is wasted at the end of any.
        const std::size_t size = std::max(
            std::min(most_bytes_ * blocks_.size(), std::size_t{1} << 21U), 4 * bytes.size());
        slab_ = slab = std::make_shared<Buffer<char>>(size);
        slab_used_ = 0;
    }
    char* room = slab->data() + std::exchange(slab_used_, slab_used_ + bytes.size());
    lock.unlock();
    blocks_[block] = {{room, bytes.copy(room, bytes.size())}, std::move(slab)};
}

Shelf::Held MemoryShelf::get(std::size_t block) {
    return is_emptying_ ? std::exchange(blocks_[block], {}) : blocks_[block];
}

}  // namespace rosenblatt
