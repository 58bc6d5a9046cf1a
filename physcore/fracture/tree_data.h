#pragma once

#include "physcore/fracture/fracture_tree.h"

namespace physcore::fracture {

struct TreeNode {
    std::vector<std::uint32_t> children;
    int depth = 0;

    /// Its leaves are these of `TreeData::leaves`.
    std::uint32_t first_leaf = 0;
    std::uint32_t leaf_count = 0;

    /// Of its leaves' shapes.
    Aabb bounds;

    /// Of a leaf, with its anchors.
    std::vector<std::uint32_t> bonds;
};

struct TreeData {
    std::vector<FracturePiece> pieces;
    std::vector<FractureBond> bonds;

    /// One for each piece.
    std::vector<TreeNode> nodes;

    /// Depth first, so that those of each piece are in a row.
    std::vector<std::uint32_t> leaves;

    /// A crack is all the bonds between two siblings. For each bond its crack, or `kNoPiece` for an anchor; and for
    /// each crack, how many times farther a blow reaches it than it does one between leaves.
    std::vector<std::uint32_t> cracks;
    std::vector<float> crack_reaches;

    /// The means over the leaves of the diagonal, and of the area of all their bonds.
    float leaf_size = 0;
    float leaf_bond_area = 0;

    [[nodiscard]] std::span<const std::uint32_t> leaves_of(std::uint32_t piece) const {
        return std::span(leaves).subspan(nodes[piece].first_leaf, nodes[piece].leaf_count);
    }

    /// Of those at or below these pieces, of which there must be one.
    [[nodiscard]] std::uint32_t nearest_leaf(std::span<const std::uint32_t> among, Vec3 point) const;
};

}  // namespace physcore::fracture
