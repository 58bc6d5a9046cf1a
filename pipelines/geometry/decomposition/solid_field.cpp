#include "pipelines/geometry/decomposition/solid_field.h"

#include "physcore/math/random.h"

#include <meshoptimizer.h>

#include <bit>

namespace pipelines::decomposition {

namespace {

/// Smaller parts keep their faces, whose planes are the best cuts.
constexpr std::size_t kFewTriangles = 200;

/// The simplifier's error is an average, and can lose a whole wire or spike. Art this many times as far off is put
/// back.
constexpr double kLostFactor = 4;

std::vector<Triangle> simplify(const Patch& patch, const DAabb& bounds, double error) {
    std::vector<physcore::Vec3> points;
    points.reserve(patch.points.size());
    for (const DVec3& point : patch.points) points.push_back(to_float((point - bounds.low) / bounds.diagonal()));
    std::vector<std::uint32_t> indices;
    indices.reserve(3 * patch.triangles.size());
    for (const Triangle& triangle : patch.triangles) indices.insert(indices.end(), triangle.begin(), triangle.end());
    indices.resize(meshopt_simplify(indices.data(), indices.data(), indices.size(), &points[0].x, points.size(),
                                    sizeof(physcore::Vec3), kFewTriangles / 2 * 3,
                                    static_cast<float>(error / max_component(bounds.size())), 0, nullptr));
    std::vector<Triangle> kept;
    for (std::size_t first = 0; first < indices.size(); first += 3) {
        kept.push_back({indices[first], indices[first + 1], indices[first + 2]});
    }

    const TriangleTree tree(patch.points, kept);
    std::vector<bool> lost(patch.points.size());
    for (std::size_t point = 0; point < lost.size(); ++point) {
        lost[point] = !tree.is_within(patch.points[point], kLostFactor * error);
    }
    for (const Triangle& triangle : patch.triangles) {
        if (lost[triangle[0]] || lost[triangle[1]] || lost[triangle[2]]) kept.push_back(triangle);
    }
    return kept;
}

void drop_unused_points(Patch& patch) {
    std::vector<std::uint32_t> renumbered(patch.points.size(), UINT32_MAX);
    std::vector<DVec3> used;
    for (Triangle& triangle : patch.triangles) {
        for (std::uint32_t& corner : triangle) {
            if (renumbered[corner] == UINT32_MAX) {
                renumbered[corner] = static_cast<std::uint32_t>(used.size());
                used.push_back(patch.points[corner]);
            }
            corner = renumbered[corner];
        }
    }
    patch.points = std::move(used);
}

constexpr double kCellOfTolerance = 0.7;

/// Cells along the diagonal. At most 3 million nodes.
constexpr double kFewestCells = 60;
constexpr double kMostCells = 240;

/// The search resolves a distance to this share of itself, and looks at no triangle smaller than this share.
constexpr double kSharpness = 0.08;
constexpr float kSmallestRadius = 0.3f;

/// Depths inside the solid are known up to this many cells.
constexpr double kDeepestCells = 3;

constexpr std::size_t kMemos = 1 << 14;

/// The same for any order of the corners.
std::uint64_t hash_of(const Corners& triangle, double floor, double ceiling) {
    const auto mix = [](const DVec3& v) {
        const auto bits = [](double value) { return std::bit_cast<std::uint64_t>(value); };
        const auto fold = [](std::uint64_t value) { return (value ^ value >> 32) * 0x9e3779b97f4a7c15U; };
        return physcore::Random(fold(fold(bits(v.x)) + bits(v.y)) + bits(v.z)).next();
    };
    return mix(triangle[0]) + mix(triangle[1]) + mix(triangle[2]) + 3 * mix({floor, ceiling, 0});
}

PHYSCORE_INLINE physcore::simd::Float4 lanes_from(const physcore::Vec3& v) { return {v.x, v.y, v.z, 0}; }

}  // namespace

void Patch::append(const Patch& other) {
    const auto shift = static_cast<std::uint32_t>(points.size());
    points.insert(points.end(), other.points.begin(), other.points.end());
    for (const auto& [a, b, c] : other.triangles) triangles.push_back({a + shift, b + shift, c + shift});
}

Patch simplify_patch(Patch patch, const DAabb& bounds, double error) {
    if (patch.triangles.size() > kFewTriangles) patch.triangles = simplify(patch, bounds, error);
    drop_unused_points(patch);
    return patch;
}

std::vector<Patch> simplify_parts(const Solid& solid, double error) {
    std::vector<Patch> patches(solid.parts.size());
    for (const SolidPart& part : solid.parts) {
        Patch patch;
        const auto& positions = solid.surface.positions;
        patch.points.assign(positions.begin() + part.first_vertex, positions.begin() + part.end_vertex);
        for (std::uint32_t index = part.first_triangle; index < part.end_triangle; ++index) {
            const auto& [a, b, c] = solid.surface.triangles[index];
            patch.triangles.push_back({a - part.first_vertex, b - part.first_vertex, c - part.first_vertex});
        }
        patches[part.body].append(simplify_patch(std::move(patch), part.bounds, error));
    }
    std::erase_if(patches, [](const Patch& patch) { return patch.triangles.empty(); });
    return patches;
}

SolidField::SolidField(const Solid& solid, std::span<const Patch> patches, double tolerance) : solid_(solid) {
    memos_.resize(kMemos);
    queue_.resize(64);
    const double size = solid.bounds.diagonal();
    cell_ = std::clamp(kCellOfTolerance * tolerance, size / kMostCells, size / kFewestCells);
    per_cell_ = 1 / cell_;
    // Odd fractions keep the nodes off the faces and edges of art that was drawn on a grid.
    origin_ = solid.bounds.low - DVec3{1.4142136, 1.3183099, 1.5772157} * cell_;
    for (int axis = 0; axis < 3; ++axis) counts_[axis] = static_cast<int>(solid.bounds.size()[axis] * per_cell_) + 5;
    lane_per_cell_ = static_cast<float>(per_cell_);
    const DVec3 last{counts_.x - 1.0, counts_.y - 1.0, counts_.z - 1.0};
    last_index_ = lanes_from(to_float(last));

    std::vector<Corners> triangles;
    for (const Patch& patch : patches) {
        for (const Triangle& triangle : patch.triangles) {
            const auto [a, b, c] = corners_of(patch.points, triangle);
            triangles.push_back({a - origin_, b - origin_, c - origin_});
        }
    }
    tree_ = FacetTree(triangles);
    nodes_.resize(slot({0, 0, counts_.z}));
    inside_.resize(nodes_.size());
    mark_inside();
}

DVec3 SolidField::position(Index index) const {
    return origin_ + DVec3{1.0 * index.x, 1.0 * index.y, 1.0 * index.z} * cell_;
}

/// Counts the surfaces that each row of nodes enters and leaves.
void SolidField::mark_inside() {
    std::vector<std::int16_t> steps(nodes_.size());
    for (std::uint32_t triangle = 0; triangle < solid_.surface.triangles.size(); ++triangle) {
        if (solid_.parts[solid_.part_of[triangle]].kind == PartKind::kSheet) continue;
        const auto [a, b, c] = corners_of(solid_.surface.positions, solid_.surface.triangles[triangle]);
        const Index low = index_near(min(a, min(b, c)));
        const Index high = index_near(max(a, max(b, c)));
        for (int z = low.z; z <= high.z; ++z) {
            for (int y = low.y; y <= high.y; ++y) {
                const DVec3 row = position({0, y, z});
                // Neighbours compute a shared edge's value with opposite signs, so just one of them is crossed.
                const DVec3 weights{cross(b - row, c - row).x, cross(c - row, a - row).x, cross(a - row, b - row).x};
                const int step = max_component(weights) < 0 ? 1 : min_component(weights) >= 0 ? -1 : 0;
                const double sum = weights.x + weights.y + weights.z;
                if (step == 0 || sum == 0) continue;
                const double x = dot(weights, {a.x, b.x, c.x}) / sum;
                std::int16_t& count = steps[slot({index_near({x + cell_ / 2, 0, 0}).x, y, z})];
                count = static_cast<std::int16_t>(count + step);
            }
        }
    }
    for (std::size_t row = 0; row < steps.size(); row += counts_.x) {
        int winding = 0;
        for (std::size_t node = row; node < row + counts_.x; ++node) {
            winding += steps[node];
            inside_[node] = winding != 0 ? 1 : 0;
        }
    }
}

void SolidField::fill(Index index) {
    const physcore::Vec3 point = to_local(position(index));
    const bool inside = inside_[slot(index)] != 0;
    // Nodes are asked about in runs, so the last answer bounds the search tightly.
    last_found_ =
        tree_.nearest(point, last_found_, inside ? static_cast<float>(kDeepestCells * cell_) : physcore::Aabb::kHuge);
    const physcore::Vec3 nearest = tree_.closest_point(last_found_, point);
    if (!inside) {
        nodes_[slot(index)] = {nearest, last_found_};
        return;
    }
    const double cells = std::min(distance(point, nearest) * per_cell_, kDeepestCells);
    nodes_[slot(index)] = {point, tree_.size() + static_cast<std::uint32_t>(4 * cells)};
}

Standoff SolidField::standoff(const DVec3& point) { return standoff(point, node_near(lanes_from(to_local(point)))); }

Standoff SolidField::standoff(const DVec3& point, const Node& near) {
    work_ += 8;
    const Index low = min(index_near(point - DVec3{cell_, cell_, cell_} / 2.0), counts_ - Index{2, 2, 2});
    int inside = 0;
    for (int row = 0; row < 4; ++row) {
        const std::size_t first = slot(low + Index{0, row & 1, row >> 1});
        inside += inside_[first] + inside_[first + 1];
    }
    if (inside == 8) return {point, point, 0};
    const physcore::Vec3 place = to_local(point);
    last_found_ = tree_.nearest(place, is_inside(near) ? last_found_ : near.source);
    const physcore::Vec3 nearest = tree_.closest_point(last_found_, place);
    if (inside > 0 && solid_.contains(point)) return {point, point, 0};
    return {point, origin_ + to_double(nearest), distance(place, nearest)};
}

/// Branch and bound: the distance to one triangle of the art, or to one point, is largest at a corner. It goes breadth
/// first, so that no test waits for the outcome of the last.
Standoff SolidField::search(const Corners& triangle, float floor, float ceiling) {
    using physcore::Vec3x4;
    Standoff worst;
    float known = floor;
    float bar = floor;
    const auto quarter_cell = static_cast<float>(cell_ / 4);
    const auto exceeds = [](Float4 squared, float reach) { return bits(squared > reach * reach); };
    queue_[0] = {lanes_from(to_local(triangle[0])), lanes_from(to_local(triangle[1])),
                 lanes_from(to_local(triangle[2]))};
    for (std::size_t front = 0, back = 1; front < back; ++front) {
        ++work_;
        const auto [a, b, c] = queue_[front];
        const Float4 middle = (a + b + c) * (1.0f / 3);
        const Node& near = node_near(middle);

        // The corners, and the centre in the last lane.
        Vec3x4 points{a, b, c};
        Float4 spare = middle;
        transpose(points.x, points.y, points.z, spare);
        const auto squared_from = [&](const physcore::Vec3& point) {
            const Vec3x4 offset = points - Vec3x4::all(point);
            return dot(offset, offset);
        };
        const auto [x, y, z, unused] = physcore::lanes_of(middle);
        const physcore::Vec3 center{x, y, z};

        // Any triangle gives a bound, so a node inside needs no branch.
        const std::uint32_t facet = std::min(near.source, tree_.size() - 1);
        const float depth = static_cast<float>(near.source - std::min(near.source, tree_.size())) * quarter_cell;
        const Float4 to_facet = tree_.facet(facet).distance_squared(points), to_point = squared_from(near.point);
        bool open = (exceeds(to_facet, bar) != 0) & (exceeds(to_point, bar + depth) != 0);
        if ((exceeds(to_facet, known) & exceeds(to_point, known + depth) & (open ? 8U : 0U)) != 0) {
            const Standoff here = standoff(origin_ + to_double(center), near);
            if (here.distance > ceiling) return here;
            if (here.distance > known) {
                worst = here;
                known = static_cast<float>(here.distance);
                bar = static_cast<float>(here.distance * (1 + kSharpness));
            }
            open = exceeds(here.distance > 0 ? tree_.facet(last_found_).distance_squared(points) : squared_from(center),
                           bar) != 0;
        }
        const Float4 spread = squared_from(center);
        open &= exceeds(spread, kSmallestRadius * bar) != 0;

        // The longest edge is the one opposite the corner that is nearest the centre.
        const std::array<float, 4> radii = physcore::lanes_of(spread);
        const std::array corners{a, b, c, a, b};
        const int nearer = static_cast<int>(radii[1] < radii[0]);
        const int apex = nearer + (2 - nearer) * static_cast<int>(radii[2] < std::min(radii[0], radii[1]));
        const Float4 start = corners[apex + 1], end = corners[apex + 2], half = (start + end) * 0.5f;
        if (back + 2 > queue_.size()) queue_.resize(2 * queue_.size());
        queue_[back] = {start, half, corners[apex]};
        queue_[back + 1] = {half, end, corners[apex]};
        back += 2 * static_cast<std::size_t>(open);
    }
    return worst;
}

Standoff SolidField::farthest(const Corners& triangle, double floor, double ceiling) {
    const std::uint64_t key = hash_of(triangle, floor, ceiling);
    Memo& memo = memos_[key % kMemos];
    if (memo.key != key) memo = {key, search(triangle, static_cast<float>(floor), static_cast<float>(ceiling))};
    return memo.answer;
}

double SolidField::rough_standoff(const Polytope& polytope, double enough) {
    double most = 0;
    for (const Polytope::Face& face : polytope.faces) {
        const Corners corners = polytope.corners(face);
        most = std::max({most, rough_distance((corners[0] + corners[1] + corners[2]) * (1.0 / 3)),
                         rough_distance((corners[0] + corners[1]) * 0.5)});
        if (most > enough) break;
    }
    return most;
}

bool SolidField::is_near(const Polytope& polytope, double reach) {
    const auto is_vertex_near = [&](DVec3 vertex) {
        return rough_distance(vertex) <= reach || standoff(vertex).distance <= reach;
    };
    const auto is_face_near = [&](const Polytope::Face& face) {
        return farthest(polytope.corners(face), reach, reach).distance == 0;
    };
    return std::ranges::all_of(polytope.vertices, is_vertex_near) && std::ranges::all_of(polytope.faces, is_face_near);
}

std::vector<DVec3> SolidField::interior_points(int stride) const {
    std::vector<DVec3> points;
    for (int z = 0; z < counts_.z; z += stride) {
        for (int y = 0; y < counts_.y; y += stride) {
            for (int x = 0; x < counts_.x; x += stride) {
                if (inside_[slot({x, y, z})] != 0) points.push_back(position({x, y, z}));
            }
        }
    }
    return points;
}

}  // namespace pipelines::decomposition
