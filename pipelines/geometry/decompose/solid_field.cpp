#include "pipelines/geometry/decompose/solid_field.h"

#include <algorithm>

namespace pipelines::decomposition {
namespace {

constexpr double kCellOfTolerance = 0.7;

/// Cells along the diagonal. At most 3 million nodes.
constexpr double kFewestCells = 60;
constexpr double kMostCells = 240;

/// The search resolves a distance to this share of itself, and looks at no triangle smaller than this share.
constexpr double kSharpness = 0.08;
constexpr double kSmallestRadius = 0.3;

}  // namespace

SolidField::SolidField(const Solid& solid, std::span<const Patch> patches, double tolerance) : solid_(solid) {
    Patch whole;
    for (const Patch& patch : patches) whole.append(patch);
    tree_ = TriangleTree(whole.points, whole.triangles);
    const double size = solid.bounds.diagonal();
    cell_ = std::clamp(kCellOfTolerance * tolerance, size / kMostCells, size / kFewestCells);
    per_cell_ = 1 / cell_;
    // Odd fractions keep the nodes off the faces and edges of art that was drawn on a grid.
    origin_ = solid.bounds.low - DVec3{1.4142136, 1.3183099, 1.5772157} * cell_;
    for (int axis = 0; axis < 3; ++axis) counts_[axis] = static_cast<int>(solid.bounds.size()[axis] * per_cell_) + 5;
    nodes_.resize(slot({0, 0, counts_.z}));
    inside_.resize(nodes_.size());
    mark_inside();
}

std::size_t SolidField::slot(Index index) const {
    return (static_cast<std::size_t>(index.z) * counts_.y + index.y) * counts_.x + index.x;
}

DVec3 SolidField::position(Index index) const {
    return origin_ + DVec3{1.0 * index.x, 1.0 * index.y, 1.0 * index.z} * cell_;
}

inline SolidField::Index SolidField::index_near(DVec3 point) const {
    const DVec3 cells = (point - origin_) * per_cell_;
    const auto round = [](double value, int count) { return std::clamp(static_cast<int>(value + 0.5), 0, count - 1); };
    return {round(cells.x, counts_.x), round(cells.y, counts_.y), round(cells.z, counts_.z)};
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
    const DVec3 point = position(index);
    const SurfacePoint surface = *tree_.closest_point(point);
    nodes_[slot(index)] = inside_[slot(index)] != 0 ? Node{to_float(point), static_cast<float>(surface.distance)}
                                                    : Node{to_float(surface.position), 0};
}

const SolidField::Node& SolidField::node_at(DVec3 point) {
    const Index index = index_near(point);
    const Node& node = nodes_[slot(index)];
    if (node.depth < 0) fill(index);
    return node;
}

Standoff SolidField::exact(DVec3 point) const {
    const SurfacePoint surface = *tree_.closest_point(point);
    // With no surface between the point and its node, they are on the same side.
    const Index index = index_near(point);
    const bool inside =
        surface.distance > distance(point, position(index)) ? inside_[slot(index)] != 0 : solid_.contains(point);
    return {point, surface.position, inside ? 0 : surface.distance};
}

void SolidField::search(const Corners& triangle, Search& state) {
    const DVec3 center = (triangle[0] + triangle[1] + triangle[2]) * (1.0 / 3);
    const Node& node = node_at(center);
    DVec3 nearest = node.nearest();
    double reach = state.bar + node.depth;
    if (farthest_corner_squared(triangle, nearest) <= reach * reach) return;

    const double known = std::max(state.floor, state.worst.distance);
    if (const double rough = distance(center, nearest); rough > known + node.depth) {
        const Standoff here = rough - 2 * cell_ > state.ceiling ? Standoff{center, nearest, rough} : exact(center);
        nearest = here.distance > 0 ? here.nearest : center;
        if (here.distance > known) {
            state.worst = here;
            state.bar = here.distance * (1 + kSharpness);
        }
        if (here.distance > state.ceiling || farthest_corner_squared(triangle, nearest) <= state.bar * state.bar)
            return;
    }
    reach = kSmallestRadius * state.bar;
    if (farthest_corner_squared(triangle, center) <= reach * reach) return;
    for (const Corners& half : bisect(triangle)) {
        if (state.worst.distance <= state.ceiling) search(half, state);
    }
}

Standoff SolidField::farthest(const Corners& triangle, double floor, double ceiling) {
    Search state{{}, floor, floor, ceiling};
    search(triangle, state);
    return state.worst;
}

Standoff SolidField::farthest(const Polytope& polytope, double floor, double ceiling) {
    Search state{{}, floor, floor, ceiling};
    for (const Polytope::Face& face : polytope.faces) {
        if (state.worst.distance <= ceiling) search(polytope.corners(face), state);
    }
    return state.worst;
}

std::vector<DVec3> SolidField::interior_points(double spacing) const {
    const int stride = std::max(1, static_cast<int>(spacing * per_cell_));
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
