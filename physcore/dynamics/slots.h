#pragma once

#include "physcore/handles.h"

#include <cstdint>
#include <utility>
#include <vector>

namespace physcore::dynamics {

inline constexpr std::uint32_t kNone = 0xffffffffU;

/// Items that keep their index while others come and go.
template <class Item, class Id = Handle<Item>>
class Slots {
public:
    std::uint32_t add(Item item) {
        if (free_.empty()) {
            free_.push_back(capacity());
            items_.emplace_back();
            generations_.push_back(0);
        }
        const std::uint32_t index = free_.back();
        free_.pop_back();
        items_[index] = std::move(item);
        ++generations_[index];
        return index;
    }

    void remove(std::uint32_t index) {
        items_[index] = Item{};
        ++generations_[index];
        free_.push_back(index);
    }

    /// One more than the highest index ever used.
    [[nodiscard]] std::uint32_t capacity() const { return static_cast<std::uint32_t>(items_.size()); }

    [[nodiscard]] bool is_live(std::uint32_t index) const { return generations_[index] % 2 == 1; }
    [[nodiscard]] Id id(std::uint32_t index) const { return {index, generations_[index]}; }
    [[nodiscard]] bool contains(Id handle) const {
        return handle.index < capacity() && is_live(handle.index) && id(handle.index) == handle;
    }

    Item& operator[](std::uint32_t index) { return items_[index]; }
    const Item& operator[](std::uint32_t index) const { return items_[index]; }

private:
    std::vector<Item> items_;

    /// Odd while the slot is in use.
    std::vector<std::uint32_t> generations_;
    std::vector<std::uint32_t> free_;
};

}  // namespace physcore::dynamics
