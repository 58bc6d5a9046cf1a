#include "physcore/shapes/polytope.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <tuple>

namespace physcore {

PolytopeTables::PolytopeTables(ConvexHull hull, Vec3 center) : hull_(std::move(hull)) {
    link_faces();
    pack();
    view_.vertices = hull_.vertices;
    view_.planes = hull_.planes;
    view_.edges = edges_;
    view_.corners = hull_.corners.data();
    view_.face_starts = hull_.face_starts.data();
    view_.fans = fans_.data();
    view_.fan_starts = fan_starts_.data();
    view_.fan_edges = fan_edges_.data();
    view_.packed_vertices = packed_vertices_;
    view_.packed_normals = packed_normals_;
    view_.packed_offsets = packed_offsets_.data();
    view_.center = center;
    for (const Vec3 vertex : hull_.vertices) view_.radius = std::max(view_.radius, distance(vertex, center));
    view_.inner_radius = std::max(0.0f, -view_.height_of(center));
    view_.faceted = std::ranges::any_of(edges_, [&](const PolytopeEdge& edge) {
        return dot(hull_.planes[edge.left].normal, hull_.planes[edge.right].normal) > Polytope::kFacetCosine;
    });
}

void PolytopeTables::link_faces() {
    // Tail, head and face.
    using HalfEdge = std::array<std::uint16_t, 3>;
    std::vector<HalfEdge> halves;
    for (std::size_t face = 0; face < hull_.planes.size(); ++face) {
        std::uint16_t tail = hull_.face(face).back();
        for (const std::uint16_t head : hull_.face(face)) {
            halves.push_back({tail, head, static_cast<std::uint16_t>(face)});
            tail = head;
        }
    }
    std::ranges::sort(halves);

    fan_starts_.assign(hull_.vertices.size() + 1, 0);
    fan_edges_.resize(halves.size());
    for (const auto& [tail, head, face] : halves) {
        fans_.push_back(face);
        ++fan_starts_[tail + 1];
        if (tail > head) continue;
        const auto twin = std::ranges::lower_bound(halves, HalfEdge{head, tail, 0});
        fan_edges_[fans_.size() - 1] = fan_edges_[twin - halves.begin()] = static_cast<std::uint16_t>(edges_.size());
        edges_.push_back({tail, head, face, (*twin)[2]});
    }
    std::partial_sum(fan_starts_.begin(), fan_starts_.end(), fan_starts_.begin());
}

void PolytopeTables::pack() {
    const auto block_of = [](const auto& items, std::size_t first) {
        const auto at = [&](std::size_t i) { return items[i < items.size() ? i : 0]; };
        return std::tuple{at(first), at(first + 1), at(first + 2), at(first + 3)};
    };
    for (std::size_t i = 0; i < hull_.vertices.size(); i += 4) {
        packed_vertices_.push_back(std::apply(Vec3x4::of, block_of(hull_.vertices, i)));
    }
    for (std::size_t i = 0; i < hull_.planes.size(); i += 4) {
        const auto [a, b, c, d] = block_of(hull_.planes, i);
        packed_normals_.push_back(Vec3x4::of(a.normal, b.normal, c.normal, d.normal));
        packed_offsets_.emplace_back(a.offset, b.offset, c.offset, d.offset);
    }
}

ConvexHull box_hull(Vec3 half_extents) {
    ConvexHull hull;
    for (int i = 0; i < 8; ++i) {
        const auto side = [&](int axis) { return (i >> axis & 1) != 0 ? half_extents[axis] : -half_extents[axis]; };
        hull.vertices.push_back({side(0), side(1), side(2)});
    }
    for (int face = 0; face < 6; ++face) {
        Vec3 normal;
        normal[face / 2] = face % 2 == 0 ? -1.0f : 1.0f;
        hull.planes.push_back({normal, half_extents[face / 2]});
    }
    hull.corners = {0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4, 2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6};
    hull.face_starts = {0, 4, 8, 12, 16, 20, 24};
    return hull;
}

}  // namespace physcore
