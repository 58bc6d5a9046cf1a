#include "pipelines/geometry/decomposition/cut.h"

#include "physcore/geometry/disjoint_sets.h"

#include <algorithm>

namespace pipelines::decomposition {
namespace {

constexpr std::uint32_t kNone = UINT32_MAX;

/// A side in more bits than this is foliage or gravel, and stays together.
constexpr std::size_t kMostLumps = 24;

/// Points of one surface from which a way through matter to another is sought.
constexpr std::size_t kJoinProbes = 4;

PHYSCORE_INLINE std::uint32_t add_point(Patch& patch, const DVec3& point) {
    patch.points.push_back(point);
    return static_cast<std::uint32_t>(patch.points.size() - 1);
}

/// Starting from the nearest vertex, `best`, leaves few triangles to look at closely.
DVec3 closest_on_patch(DVec3 point, const Patch& patch, DVec3 best) {
    for (const Triangle& triangle : patch.triangles) {
        const DVec3 &a = patch.points[triangle[0]], &b = patch.points[triangle[1]], &c = patch.points[triangle[2]];
        // No point of a triangle is nearer along the way to a corner than all of its corners are.
        const DVec3 way = a - point;
        const double size = length_squared(way),
                     reach = std::min(size, std::min(dot(b - point, way), dot(c - point, way)));
        if (reach > 0 && reach * reach >= size * length_squared(best - point)) continue;
        const DVec3 nearest = closest_on_triangle(point, {a, b, c});
        if (length_squared(nearest - point) < length_squared(best - point)) best = nearest;
    }
    return best;
}

}  // namespace

std::vector<Patch> Knife::cut(const Patch& patch, const DPlane& plane) {
    const std::span<const Patch> lumps = try_cut(patch, plane);
    return {lumps.begin(), lumps.end()};
}

std::span<const Patch> Knife::try_cut(const Patch& patch, const DPlane& plane) {
    heights_.resize(patch.points.size());
    renumbered_.assign(patch.points.size(), {kNone, kNone});
    for (Patch& side : sides_) {
        side.points.clear();
        side.triangles.clear();
    }
    for (std::size_t point = 0; point < patch.points.size(); ++point) {
        const double height = plane.height(patch.points[point]);
        heights_[point] = std::abs(height) <= snap_ ? 0 : height;
        const auto side = static_cast<std::size_t>(height > 0);
        if (heights_[point] != 0) renumbered_[point][side] = add_point(sides_[side], patch.points[point]);
    }
    if (sides_[0].points.empty() || sides_[1].points.empty()) return {};
    first_crossing_.assign(patch.points.size(), kNone);
    crossings_.clear();
    for (const Triangle& triangle : patch.triangles) {
        const auto& [a, b, c] = triangle;
        if (std::min(heights_[a] * heights_[b], heights_[a] * heights_[c]) <= 0) {
            split_triangle(patch, triangle, plane);
            continue;
        }
        const auto side = static_cast<std::size_t>(heights_[a] > 0);
        Triangle& kept = sides_[side].triangles.emplace_back();
        kept = {renumbered_[a][side], renumbered_[b][side], renumbered_[c][side]};
    }
    lump_count_ = 0;
    for (Patch& side : sides_) separate(side);
    return std::span(lumps_).first(lump_count_);
}

/// Not by `split_polygon`, since neighbours must share the points that the cut adds, or no lump would hold together.
void Knife::split_triangle(const Patch& patch, const Triangle& triangle, const DPlane& plane) {
    const DVec3 heights{heights_[triangle[0]], heights_[triangle[1]], heights_[triangle[2]]};
    const bool below = min_component(heights) < 0;
    const bool above = max_component(heights) > 0;
    if (!below || !above) {
        // A face in the plane goes with the matter behind it.
        const bool up = above || (!below && dot(area_vector(corners_of(patch.points, triangle)), plane.normal) < 0);
        const int side = up ? 1 : 0;
        sides_[side].triangles.push_back({point_on_side(patch, triangle[0], side),
                                          point_on_side(patch, triangle[1], side),
                                          point_on_side(patch, triangle[2], side)});
        return;
    }
    for (int side = 0; side < 2; ++side) {
        std::array<std::uint32_t, 4> polygon{};
        int count = 0;
        for (int corner = 0; corner < 3; ++corner) {
            const int next = (corner + 1) % 3;
            if (side == 0 ? heights[corner] <= 0 : heights[corner] >= 0) {
                polygon[count++] = point_on_side(patch, triangle[corner], side);
            }
            if (heights[corner] * heights[next] < 0)
                polygon[count++] = crossing(patch, triangle[corner], triangle[next], side);
        }
        sides_[side].triangles.push_back({polygon[0], polygon[1], polygon[2]});
        if (count == 4) sides_[side].triangles.push_back({polygon[0], polygon[2], polygon[3]});
    }
}

inline std::uint32_t Knife::point_on_side(const Patch& patch, std::uint32_t point, int side) {
    std::uint32_t& index = renumbered_[point][side];
    if (index == kNone) index = add_point(sides_[side], patch.points[point]);
    return index;
}

std::uint32_t Knife::crossing(const Patch& patch, std::uint32_t from, std::uint32_t to, int side) {
    if (from > to) std::swap(from, to);
    for (std::uint32_t entry = first_crossing_[from]; entry != kNone; entry = crossings_[entry].next) {
        if (crossings_[entry].other_end == to) return crossings_[entry].point[side];
    }
    const DVec3 point = lerp(patch.points[from], patch.points[to], heights_[from] / (heights_[from] - heights_[to]));
    crossings_.push_back({to, first_crossing_[from], {add_point(sides_[0], point), add_point(sides_[1], point)}});
    first_crossing_[from] = static_cast<std::uint32_t>(crossings_.size() - 1);
    return crossings_.back().point[side];
}

Patch& Knife::add_lump() {
    if (lump_count_ == lumps_.size()) lumps_.emplace_back();
    Patch& lump = lumps_[lump_count_++];
    lump.points.clear();
    lump.triangles.clear();
    return lump;
}

void Knife::separate(Patch& side) {
    physcore::DisjointSets sets(side.points.size());
    for (const auto& [a, b, c] : side.triangles) {
        sets.join(a, b);
        sets.join(a, c);
    }
    std::vector<std::uint32_t> lump_of = std::move(sets).names();
    std::uint32_t count = 0;
    for (std::uint32_t point = 0; point < lump_of.size(); ++point)
        lump_of[point] = lump_of[point] == point ? count++ : lump_of[lump_of[point]];
    if (count == 1 || count > kMostLumps) {
        std::swap(add_lump(), side);
        return;
    }

    const std::size_t first = lump_count_;
    for (std::uint32_t surface = 0; surface < count; ++surface) add_lump();
    place_.resize(side.points.size());
    for (std::uint32_t point = 0; point < lump_of.size(); ++point)
        place_[point] = add_point(lumps_[first + lump_of[point]], side.points[point]);
    for (const auto& [a, b, c] : side.triangles)
        lumps_[first + lump_of[a]].triangles.emplace_back() = {place_[a], place_[b], place_[c]};

    for (std::size_t surface = first + 1; surface < lump_count_; ++surface) {
        for (std::size_t lump = surface; lump-- > first;) {
            if (!are_joined(lumps_[surface], lumps_[lump])) continue;
            lumps_[surface].append(lumps_[lump]);
            const auto gone = lumps_.begin() + static_cast<std::ptrdiff_t>(lump);
            std::rotate(gone, gone + 1, lumps_.end());
            --lump_count_;
            --surface;
        }
    }
}

/// The two faces of a wall share no vertex once its rim is cut away, but only matter lies between them.
bool Knife::are_joined(const Patch& a, const Patch& b) {
    const Patch& small = a.points.size() < b.points.size() ? a : b;
    const Patch& large = &small == &a ? b : a;
    const double step = field_.cell_size();
    const auto is_in_matter = [&](DVec3 from, DVec3 to) {
        const int steps = static_cast<int>(distance(from, to) / step) + 2;
        int reached = 1;
        while (reached < steps && field_.rough_distance(lerp(from, to, 1.0 * reached / steps)) < 0.9 * step) ++reached;
        return reached == steps;
    };
    for (std::size_t probe = 0; probe < kJoinProbes; ++probe) {
        // Not from a vertex: those on the cut are joined by the matter on its other side.
        const DVec3 from =
            centroid(corners_of(small.points, small.triangles[probe * small.triangles.size() / kJoinProbes]));
        const DVec3 vertex = *std::ranges::min_element(
            large.points, {}, [&](const DVec3& point) { return length_squared(point - from); });
        if (is_in_matter(from, vertex) || is_in_matter(from, closest_on_patch(from, large, vertex))) return true;
    }
    return false;
}

}  // namespace pipelines::decomposition
