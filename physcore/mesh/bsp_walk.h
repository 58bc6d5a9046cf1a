#pragma once

#include "physcore/mesh/mesh_cast.h"

namespace physcore {

/// Goes through the leaves of a BSP that a cast may touch, from near to far.
class BspWalk {
public:
    BspWalk(const MeshData& mesh, const MeshCast& cast);

    [[nodiscard]] std::optional<std::uint32_t> next_leaf(float limit);

private:
    /// The part of the path that may touch a cell.
    struct Visit {
        std::uint32_t link;
        float enter;
        float leave;
    };

    const BspNode* nodes_;
    const MeshCast& cast_;
    float thickness_;
    int size_ = 0;
    std::array<Visit, kMaxBspDepth + 1> stack_;
};

}  // namespace physcore
