#pragma once

#include "pipelines/kinds/level/exploration/course.h"

#include <array>
#include <vector>

namespace pipelines::level::exploration {

/// A number for each square of the plan, which is `kNone` until it is set. A square has `1 << level` cells a side.
/// Neighbours lie together in memory, since a walk asks for one after another.
class SquareMap {
public:
    /// Of the square that holds the cell.
    [[nodiscard]] std::uint32_t find(Cell cell, int level = 0) const {
        const std::uint32_t page = slots_[slot_of(page_key(cell, level))].page;
        return page == kNone ? kNone : pages_[page][place_of(cell, level)];
    }

    /// The same, to be changed before the next call.
    [[nodiscard]] std::uint32_t& at(Cell cell, int level = 0) {
        if (2 * pages_.size() >= slots_.size()) grow();
        const std::uint64_t key = page_key(cell, level);
        Slot& slot = slots_[slot_of(key)];
        if (slot.page == kNone) {
            slot = {key, static_cast<std::uint32_t>(pages_.size())};
            pages_.emplace_back().fill(kNone);
        }
        return pages_[slot.page][place_of(cell, level)];
    }

private:
    /// A page has `1 << kPageBits` squares a side.
    static constexpr int kPageBits = 3;

    struct Slot {
        std::uint64_t key = 0;
        std::uint32_t page = kNone;
    };

    static std::uint64_t page_key(Cell cell, int level) {
        return Cell{cell.x >> kPageBits, cell.z >> kPageBits}.key(level);
    }

    static std::size_t place_of(Cell cell, int level) {
        constexpr std::int64_t kMask = (1 << kPageBits) - 1;
        return static_cast<std::size_t>((cell.x >> level & kMask) << kPageBits | (cell.z >> level & kMask));
    }

    /// The one that holds the key, or else the free one in which it belongs.
    [[nodiscard]] std::size_t slot_of(std::uint64_t key) const {
        for (std::size_t at = key * 0x9e3779b97f4a7c15U >> 40;; ++at) {
            at &= slots_.size() - 1;
            if (slots_[at].page == kNone || slots_[at].key == key) return at;
        }
    }

    void grow() {
        for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
            if (slot.page != kNone) slots_[slot_of(slot.key)] = slot;
        }
    }

    std::vector<Slot> slots_ = std::vector<Slot>(16);
    std::vector<std::array<std::uint32_t, 1 << 2 * kPageBits>> pages_;
};

}  // namespace pipelines::level::exploration
