#include "physcore/shapes/convex_hull_builder.h"

#include "physcore/geometry/closest_points.h"
#include "physcore/math/aabb.h"
#include "physcore/simd/float4.h"

#include <algorithm>
#include <bit>
#include <limits>

namespace physcore {
namespace {

/// Differences take 20 bits and a sign, so a triple product and its partial sums stay below 2^63.
constexpr double kCells = 1 << 20;

/// Snapping moves a point by under a cell, so one this close to a face may well lie in it.
constexpr double kNoiseCells = 4;

/// A cloud thinner than this share of its length is flat.
constexpr double kFlat = 1e-9;

/// Among points that tie, such as those along an edge, this much favour for the outermost picks a true corner.
constexpr double kCornerBias = 1e-3;

PHYSCORE_INLINE DVec3 as_double(const Vector3<std::int64_t>& v) {
    return {static_cast<double>(v.x), static_cast<double>(v.y), static_cast<double>(v.z)};
}

template <class Score>
std::uint32_t best_point(std::span<const DVec3> points, Score score) {
    std::uint32_t best = 0;
    double best_score = -1;
    for (std::uint32_t index = 0; index < points.size(); ++index) {
        if (const double value = score(points[index]); value > best_score) {
            best_score = value;
            best = index;
        }
    }
    return best;
}

}  // namespace

bool ConvexHullBuilder::wrap(std::span<const DVec3> points, std::size_t max_vertices) {
    if (!start(points)) return false;
    next_outside_.resize(points.size());
    pack_planes(0);
    for (std::uint32_t point = 0; point < points.size(); ++point) assign(point, 0);
    enqueue_facets(0);
    while (!queue_.empty() && vertex_count_ < max_vertices) {
        std::ranges::pop_heap(queue_);
        const std::uint32_t facet = queue_.back().second;
        queue_.pop_back();
        if (!facets_[facet].alive) continue;
        const std::size_t first_new = facets_.size();
        insert(facets_[facet].apex, facet);
        pack_planes(first_new);
        for (const std::uint32_t gone : removed_) {
            for (std::uint32_t point = facets_[gone].first_outside; point != kNone;) {
                const std::uint32_t next = next_outside_[point];
                if (point != facets_[facet].apex) assign(point, first_new);
                point = next;
            }
        }
        enqueue_facets(first_new);
    }
    finish();
    return true;
}

bool ConvexHullBuilder::approximate(std::span<const DVec3> points, std::size_t max_vertices, double tolerance,
                                    std::span<const double> weights) {
    if (!start(points)) return false;
    const auto weighted = [&](std::uint32_t point, const Reach& reach) {
        return weights.empty() ? reach.distance : reach.distance * weights[point];
    };
    const DVec3 middle{kCells / 2, kCells / 2, kCells / 2};
    const auto priority = [&](std::uint32_t point, const Reach& reach) {
        const double outwardness = length_squared(as_double(cells_[point]) - middle) / (kCells * kCells);
        return weighted(point, reach) * (1 + kCornerBias * outwardness);
    };
    // Distances only fall as the hull grows, so a stale one is an upper bound, and is renewed when it comes to the top.
    for (std::uint32_t point = 0; point < points.size(); ++point) {
        queue_.emplace_back(priority(point, reach_of(points, point)), point);
    }
    std::ranges::make_heap(queue_);
    while (!queue_.empty() && vertex_count_ < max_vertices) {
        std::ranges::pop_heap(queue_);
        const std::uint32_t point = queue_.back().second;
        queue_.pop_back();
        const Reach reach = reach_of(points, point);
        if (reach.facet == kNone || weighted(point, reach) <= tolerance) continue;
        if (const double now = priority(point, reach); !queue_.empty() && now < queue_.front().first) {
            queue_.emplace_back(now, point);
            std::ranges::push_heap(queue_);
        } else {
            insert(point, reach.facet);
        }
    }
    finish();
    return true;
}

bool ConvexHullBuilder::start(std::span<const DVec3> points) {
    facets_.clear();
    faces_.clear();
    vertices_.clear();
    queue_.clear();
    axes_ = DMat3::identity();
    extents_ = {};
    if (points.empty()) return false;
    auto [a, b, c, d] = choose_axes(points);
    if (!snap(points)) return false;
    const std::int64_t volume = dot(cross(cells_[b] - cells_[a], cells_[c] - cells_[a]), cells_[d] - cells_[a]);
    if (volume == 0) return false;
    if (volume > 0) std::swap(b, c);
    add_facet(a, b, c, {1, 2, 3});
    add_facet(b, a, d, {0, 3, 2});
    add_facet(c, b, d, {0, 1, 3});
    add_facet(a, c, d, {0, 2, 1});
    vertex_count_ = 4;
    cone_facet_.assign(points.size(), 0);
    return true;
}

/// Finds a large tetrahedron, and lays the axes along its first edge and face.
std::array<std::uint32_t, 4> ConvexHullBuilder::choose_axes(std::span<const DVec3> points) {
    const std::uint32_t a = best_point(points, [&](DVec3 p) { return length_squared(p - points[0]); });
    origin_ = points[a];
    const std::uint32_t b = best_point(points, [&](DVec3 p) { return length_squared(p - origin_); });
    const DVec3 x = normalize(points[b] - origin_, {1, 0, 0});
    const DVec3 middle = (points[a] + points[b]) * 0.5;
    const double span = length_squared(points[b] - origin_);
    const double bias = span > 0 ? kCornerBias / span : 0;
    const auto favour = [&](DVec3 p) { return 1 + bias * length_squared(p - middle); };
    const std::uint32_t c =
        best_point(points, [&](DVec3 p) { return length_squared(cross(x, p - origin_)) * favour(p); });
    const DVec3 side = cross(x, points[c] - origin_);
    const DVec3 z = length_squared(side) > kFlat * kFlat * span ? normalize(side) : perpendicular(x);
    const std::uint32_t d = best_point(points, [&](DVec3 p) { return std::abs(dot(z, p - origin_)) * favour(p); });
    axes_ = {x, cross(z, x), z};
    return {a, b, c, d};
}

bool ConvexHullBuilder::snap(std::span<const DVec3> points) {
    DAabb bounds;
    for (const DVec3& point : points) bounds.add(transpose_times(axes_, point - origin_));
    extents_ = bounds.size();
    if (!(min_component(extents_) > kFlat * max_component(extents_))) return false;
    origin_ += axes_ * bounds.low;
    cells_per_metre_ = {kCells / extents_.x, kCells / extents_.y, kCells / extents_.z};
    cells_.resize(points.size());
    const auto round = [](double value) { return static_cast<std::int64_t>(std::clamp(value + 0.5, 0.0, kCells)); };
    for (std::size_t index = 0; index < points.size(); ++index) {
        const DVec3 cell = multiply(transpose_times(axes_, points[index] - origin_), cells_per_metre_);
        cells_[index] = {round(cell.x), round(cell.y), round(cell.z)};
    }
    return true;
}

inline void ConvexHullBuilder::add_facet(std::uint32_t a, std::uint32_t b, std::uint32_t c,
                                         std::array<std::uint32_t, 3> neighbors) {
    const Cell normal = cross(cells_[b] - cells_[a], cells_[c] - cells_[a]);
    Facet& facet = facets_.emplace_back();
    facet.corners = {a, b, c};
    facet.neighbors = neighbors;
    facet.normal = normal;
    facet.offset = dot(normal, cells_[a]);
    facet.inverse_length = 1 / length(as_double(normal));
}

PHYSCORE_INLINE std::int64_t ConvexHullBuilder::height(const Facet& facet, std::uint32_t point) const {
    return dot(facet.normal, cells_[point]) - facet.offset;
}

bool ConvexHullBuilder::is_clearly_above(const Facet& facet, std::uint32_t point) const {
    return static_cast<double>(height(facet, point)) * facet.inverse_length > kNoiseCells;
}

/// Replaces the facets that `point` sees, which it leaves in `removed_`, by a cone from their horizon.
void ConvexHullBuilder::insert(std::uint32_t point, std::uint32_t seen_facet) {
    const auto first_new = static_cast<std::uint32_t>(facets_.size());
    removed_.assign(1, seen_facet);
    facets_[seen_facet].alive = false;
    for (std::size_t visited = 0; visited < removed_.size(); ++visited) {
        const std::uint32_t gone = removed_[visited];
        for (int edge = 0; edge < 3; ++edge) {
            const std::uint32_t across = facets_[gone].neighbors[edge];
            Facet& other = facets_[across];
            if (!other.alive) continue;
            if (height(other, point) > 0) {
                other.alive = false;
                removed_.push_back(across);
                continue;
            }
            const std::uint32_t from = facets_[gone].corners[edge];
            const std::uint32_t to = facets_[gone].corners[(edge + 1) % 3];
            cone_facet_[from] = static_cast<std::uint32_t>(facets_.size());
            other.neighbors[(other.corners[1] == to ? 1 : 0) + (other.corners[2] == to ? 2 : 0)] = cone_facet_[from];
            add_facet(from, to, point, {across, kNone, kNone});
        }
    }
    for (std::uint32_t facet = first_new; facet < facets_.size(); ++facet) {
        const std::uint32_t next = cone_facet_[facets_[facet].corners[1]];
        facets_[facet].neighbors[1] = next;
        facets_[next].neighbors[2] = facet;
    }
    // A triangulated sphere has 2 V - 4 faces.
    vertex_count_ = (2 * vertex_count_ + (facets_.size() - first_new) - removed_.size()) / 2;
}

void ConvexHullBuilder::pack_planes(std::size_t first_facet) {
    const std::size_t count = facets_.size() - first_facet;
    // Planes come eight at a time, which is all that most points need. The spare ones have nothing above them.
    rough_planes_.resize((count + 7) / 8 * 2);
    for (RoughPlanes& planes : rough_planes_) planes.offset.fill(std::numeric_limits<float>::max());
    for (std::size_t index = 0; index < count; ++index) {
        const Facet& facet = facets_[first_facet + index];
        const Vec3 normal = to_float(as_double(facet.normal) * facet.inverse_length);
        RoughPlanes& planes = rough_planes_[index / 4];
        planes.x[index % 4] = normal.x;
        planes.y[index % 4] = normal.y;
        planes.z[index % 4] = normal.z;
        planes.offset[index % 4] =
            static_cast<float>(static_cast<double>(facet.offset) * facet.inverse_length + (kNoiseCells - 1));
    }
}

/// Puts the point on the list of the first new facet that it is clearly above. The rough planes rule the others out.
PHYSCORE_INLINE void ConvexHullBuilder::assign(std::uint32_t point, std::size_t first_facet) {
    using simd::Float4;
    const Cell& cell = cells_[point];
    const Float4 x = static_cast<float>(cell.x), y = static_cast<float>(cell.y), z = static_cast<float>(cell.z);
    const auto lanes_above = [&](const RoughPlanes& planes) {
        return bits(Float4::load(planes.x.data()) * x + Float4::load(planes.y.data()) * y +
                        Float4::load(planes.z.data()) * z >
                    Float4::load(planes.offset.data()));
    };
    for (std::size_t block = 0; block < rough_planes_.size(); block += 2) {
        unsigned lanes = lanes_above(rough_planes_[block]) | lanes_above(rough_planes_[block + 1]) << 4;
        for (; lanes != 0; lanes &= lanes - 1) {
            Facet& facet = facets_[first_facet + 4 * block + std::countr_zero(lanes)];
            const double above = static_cast<double>(height(facet, point)) * facet.inverse_length;
            if (above <= kNoiseCells) continue;
            next_outside_[point] = facet.first_outside;
            facet.first_outside = point;
            // Arithmetic, since a branch here cannot be predicted.
            facet.apex += (point - facet.apex) * static_cast<std::uint32_t>(above > facet.apex_height);
            facet.apex_height = std::max(facet.apex_height, above);
            return;
        }
    }
}

void ConvexHullBuilder::enqueue_facets(std::size_t first_facet) {
    for (std::size_t index = first_facet; index < facets_.size(); ++index) {
        if (facets_[index].apex == kNone) continue;
        queue_.emplace_back(facets_[index].apex_height, static_cast<std::uint32_t>(index));
        std::ranges::push_heap(queue_);
    }
}

/// The distance from a point to the hull, and a facet that it is clearly above; no facet when it is inside.
ConvexHullBuilder::Reach ConvexHullBuilder::reach_of(std::span<const DVec3> points, std::uint32_t point) const {
    double nearest = std::numeric_limits<double>::infinity();
    std::uint32_t seen = kNone;
    for (std::uint32_t index = 0; index < facets_.size(); ++index) {
        const Facet& facet = facets_[index];
        if (!facet.alive || height(facet, point) <= 0) continue;
        if (is_clearly_above(facet, point)) seen = index;
        const auto& [a, b, c] = facet.corners;
        const DVec3 closest = closest_on_triangle(points[point], {points[a], points[b], points[c]});
        nearest = std::min(nearest, length_squared(points[point] - closest));
    }
    return {seen == kNone ? 0 : std::sqrt(nearest), seen};
}

void ConvexHullBuilder::finish() {
    renumbered_.resize(facets_.size());
    for (std::size_t index = 0; index < facets_.size(); ++index) {
        const Facet& facet = facets_[index];
        if (!facet.alive) continue;
        renumbered_[index] = static_cast<std::uint32_t>(faces_.size());
        const DVec3 on_grid = as_double(facet.normal);
        const DVec3 scaled = multiply(on_grid, cells_per_metre_);
        const double scale = 1 / length(scaled);
        const DVec3 normal = axes_ * (scaled * scale);
        const double offset = dot(normal, origin_) + dot(on_grid, as_double(cells_[facet.corners[0]])) * scale;
        faces_.push_back({facet.corners, facet.neighbors, normal, offset});
        for (const std::uint32_t corner : facet.corners) cone_facet_[corner] = kNone;
    }
    for (Face& face : faces_) {
        for (std::uint32_t& neighbor : face.neighbors) neighbor = renumbered_[neighbor];
    }
    for (std::uint32_t point = 0; point < cone_facet_.size(); ++point) {
        if (cone_facet_[point] != kNone) continue;
        cone_facet_[point] = static_cast<std::uint32_t>(vertices_.size());
        vertices_.push_back(point);
    }
}

}  // namespace physcore
