#pragma once

#include "physcore/fracture/tree_data.h"

namespace physcore::fracture {

/// What has happened to one object's bonds.
struct Damage {
    std::shared_ptr<const TreeData> tree;

    /// One for each bond.
    std::vector<bool> broken;

    /// The object's mass over the tree's.
    float mass_scale = 1;
    float blow_seconds = 0;

    /// The impulse that breaks all the bonds that a leaf still has. 0 when it has none. N s.
    [[nodiscard]] float impulse_to_free(std::uint32_t leaf) const;
};

/// Leaves that hold together, directly or through the world.
struct Cluster {
    /// In the order of `TreeData::leaves`.
    std::vector<std::uint32_t> leaves;

    /// The fewest pieces that have a shape and hold just those leaves.
    std::vector<std::uint32_t> cover;

    /// Those that were whole when it was made.
    std::vector<std::uint32_t> bonds;
    bool anchored = false;
    MassProperties mass;
};

/// Groups leaves, which must be in the tree's order, by the bonds that are whole. What is anchored comes first, and
/// then the heavier before the lighter.
[[nodiscard]] std::vector<Cluster> find_clusters(const Damage& damage, std::span<const std::uint32_t> leaves);

[[nodiscard]] Result<Shape> cluster_shape(const TreeData& tree, const Cluster& cluster);

}  // namespace physcore::fracture
