#include "physcore/fracture/tree_data.h"

#include <algorithm>
#include <limits>

namespace physcore::fracture {
namespace {

/// Negative inside. Off an edge or a corner it is less than the true distance.
float signed_gap(const Aabb& box, Vec3 point) { return max_component(max(box.low - point, point - box.high)); }

float signed_gap(const Shape& shape, Vec3 point) {
    if (const Sphere* sphere = shape.sphere()) return length(point) - sphere->radius;
    if (const Capsule* capsule = shape.capsule()) {
        point.y -= std::clamp(point.y, -capsule->half_height, capsule->half_height);
        return length(point) - capsule->radius;
    }
    float gap = signed_gap(shape.bounds(), point);
    if (const ConvexHull* hull = shape.hull()) {
        for (const Plane& plane : hull->planes) gap = std::max(gap, dot(plane.normal, point) - plane.offset);
    }
    if (shape.children().empty()) return gap;
    float least = std::numeric_limits<float>::infinity();
    for (const CompoundChild& child : shape.children())
        least = std::min(least, signed_gap(child.shape, inverse(child.transform) * point));
    return std::max(gap, least);
}

struct LeafSearch {
    const TreeData& tree;
    Vec3 point;
    std::uint32_t leaf = kNoPiece;
    float gap = std::numeric_limits<float>::infinity();

    void visit(std::span<const std::uint32_t> pieces) {
        // The likeliest first, which rules out most of the others.
        const auto box_gap = [&](std::uint32_t piece) { return signed_gap(tree.nodes[piece].bounds, point); };
        const std::uint32_t first = std::ranges::min(pieces, {}, box_gap);
        enter(first);
        for (const std::uint32_t piece : pieces) {
            if (piece != first && box_gap(piece) < gap) enter(piece);
        }
    }

    void enter(std::uint32_t piece) {
        if (!tree.nodes[piece].children.empty()) return visit(tree.nodes[piece].children);
        const float own = signed_gap(tree.pieces[piece].shape, point);
        if (leaf != kNoPiece && !(own < gap)) return;
        leaf = piece;
        gap = own;
    }
};

}  // namespace

std::uint32_t TreeData::nearest_leaf(std::span<const std::uint32_t> among, Vec3 point) const {
    LeafSearch search{*this, point};
    search.visit(among);
    return search.leaf;
}

}  // namespace physcore::fracture
