#pragma once

#include "pipelines/geometry/solid/solid.h"

#include <array>
#include <tuple>
#include <vector>

namespace pipelines {

/// Gathers the cases of each kind of repair into one entry, which points at the largest.
class RepairLog {
public:
    /// `size` only ranks the cases of one kind.
    void note(RepairKind kind, DVec3 position, std::uint32_t tag, double size) {
        Entry& entry = entries_[static_cast<std::size_t>(kind)];
        const Repair& old = entry.repair;
        const bool leads =
            old.count == 0 || std::tie(size, position.x, position.y, position.z, tag) >
                                  std::tie(entry.size, old.position.x, old.position.y, old.position.z, old.tag);
        if (leads) entry = {{kind, old.count, position, tag}, size};
        ++entry.repair.count;
    }

    [[nodiscard]] std::vector<Repair> repairs() const {
        std::vector<Repair> made;
        for (const Entry& entry : entries_) {
            if (entry.repair.count > 0) made.push_back(entry.repair);
        }
        return made;
    }

private:
    struct Entry {
        Repair repair;
        double size = 0;
    };

    std::array<Entry, static_cast<std::size_t>(RepairKind::kOverlapping) + 1> entries_;
};

}  // namespace pipelines
