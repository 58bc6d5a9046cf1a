#pragma once

#include "pipelines/geometry/cutting/members.h"

#include <optional>

namespace pipelines::cutting {

inline constexpr int kMostLeaves = 10'000;

struct CutDef {
    /// Children per level, each at least 1. Their product is at most `kMostLeaves`.
    std::vector<int> levels{4, 4};

    Pattern pattern = Pattern::kBalanced;
    std::uint64_t seed = 0;

    /// For splinters; the solid's longest axis if absent.
    std::optional<DVec3> grain;

    /// For the radial pattern; the solid's middle if absent.
    std::optional<DVec3> center;

    /// How far a crack strays from its plane, as a share of the size of the pieces that it parts. From 0 to 0.25.
    double roughness = 0.05;

    /// The most that cutting may add. Rough cracks are coarsened to keep within it, in the end to flat ones.
    std::size_t max_triangles = 100'000;

    /// Where it says more, it overrules `pattern`.
    Makeup makeup;

    /// As in `MemberDef`.
    bool spares_frames = true;
    bool varies_roughness = true;

    /// Whether the first level may have more children, so that every pane gets enough shards.
    bool adds_for_panes = false;
};

struct TreePiece {
    /// -1 for the root, which comes first. A parent comes before its children.
    int parent = -1;
    bool is_leaf = true;

    /// Without riders.
    Chunk chunk;

    /// Of a leaf: its chunk's triangles, tagged with their facets.
    Mesh mesh;

    /// Of a leaf: indices into `PieceTree::riders`.
    std::vector<std::uint32_t> riders;

    /// Those of the member that it is part of. A root of several members has no group.
    std::uint32_t group = kNoIndex;
    Breaking breaking = Breaking::kPlain;
    bool is_pane = false;
};

struct PieceTree {
    std::vector<TreePiece> pieces;
    std::vector<Crack> cracks;
    std::vector<Rider> riders;

    /// Over `max_triangles` only when even flat cuts are.
    std::size_t added_triangles = 0;

    /// Whether the budget made cracks flat that were to be rough.
    bool flattened = false;

    /// As in `Members`.
    std::vector<Solid> groups;
    Hollowing hollowing = Hollowing::kNone;

    /// Whether walls were given to what was modelled solid or as a skin, so that the volume is not the solid's.
    bool has_own_walls = false;
};

/// The product of the levels. Fails when that or one of them is out of range.
[[nodiscard]] physcore::Result<int> count_leaves(std::span<const int> levels);

/// Fails only when `def` is out of range.
[[nodiscard]] physcore::Result<PieceTree> grow_tree(const Solid& solid, const CutDef& def = {});

/// Finds the leaf that something which is not cut belongs to.
class LeafFinder {
public:
    explicit LeafFinder(const PieceTree& tree);

    /// The index in `PieceTree::pieces` of the leaf that comes nearest to the points, of which there must be some.
    [[nodiscard]] std::uint32_t nearest(std::span<const DVec3> points) const;

private:
    std::vector<std::uint32_t> leaf_of_;
    TriangleTree triangles_;
};

/// Where two leaves lie against each other, or a leaf against the world.
struct Bond {
    /// In `PieceTree::pieces`. `b` is the greater, or -1 for the world.
    int a = 0;
    int b = -1;

    /// Above 0. A rough face counts as flat.
    double area = 0;
    DVec3 center;

    /// A unit vector from `a` to `b`.
    DVec3 normal;
};

/// One for each pair of leaves that share a crack or touch, in order; then one for each leaf that reaches a side of the
/// whole that a unit vector of `anchors` points to.
[[nodiscard]] std::vector<Bond> find_bonds(const PieceTree& tree, std::span<const DVec3> anchors = {});

}  // namespace pipelines::cutting
