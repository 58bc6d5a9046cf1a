#include "physcore/mesh/bsp.h"
#include "physcore/mesh/bsp_fragments.h"

#include <algorithm>

namespace physcore {
namespace {

/// In triangles. A cell with no more is a leaf.
constexpr std::size_t kLargestBspLeaf = 8;

constexpr std::size_t kListingsPerTriangle = 3;

/// Planes are judged on this many fragments, and this many of them lend their own plane.
constexpr std::size_t kSampleSize = 96;
constexpr std::size_t kSurfacePlanes = 3;

/// Empty space is cut off when it is this share of a cell's length.
constexpr double kEmptyShare = 0.3;

/// A patch of this few fragments is nearly flat on most surfaces, so two planes along it fence it in closely.
constexpr std::size_t kPatchSize = 48;

struct Cell {
    BspFragments fragments;

    /// Holds the cell. Only planes along the axes shrink it.
    DAabb box;

    /// How many listings its leaves may hold in all.
    std::size_t budget = 0;
    int depth = 1;
    bool is_fenced = false;
};

Plane plane_through(DVec3 point, DVec3 normal) {
    const Vec3 rounded = to_float(normal);
    return {rounded, static_cast<float>(dot(to_double(rounded), point))};
}

DVec3 unit(int axis) {
    DVec3 direction;
    direction[axis] = 1;
    return direction;
}

class Planner {
public:
    Planner(const MeshGeometry& geometry, const Aabb& bounds) : geometry_(geometry), thickness_(bsp_thickness(bounds)) {
        const std::size_t budget = std::min(kListingsPerTriangle * geometry.triangles.size(), TriangleStore::kCapacity);
        const BspLink root = build({BspFragments(geometry), {to_double(bounds.low), to_double(bounds.high)}, budget});
        if (!root.is_node()) plan_.layout.nodes.push_back({{{1, 0, 0}, bounds.high.x}, {root, BspLink{}}});
    }

    BspPlan take() && { return std::move(plan_); }

private:
    BspLink build(Cell cell) {
        DAabb contents;
        for (const DVec3& point : cell.fragments.points()) contents.add(point);
        const std::vector<Plane> fences = choose_fences(cell, contents);
        const auto first_fence = static_cast<std::uint32_t>(plan_.layout.nodes.size());
        for (const Plane& plane : fences) {
            const auto next = static_cast<std::uint32_t>(plan_.layout.nodes.size() + 1);
            plan_.layout.nodes.push_back({plane, {BspLink{next}, BspLink{}}});
            const double step = 4 * thickness_ - to_double(plane).height(contents.center());
            plan_.witnesses.push_back(to_float(contents.center() + to_double(plane.normal) * step));
        }
        cell.depth += static_cast<int>(fences.size());
        const BspLink inner = divide(cell, contents);
        if (fences.empty()) return inner;
        plan_.layout.nodes[first_fence + fences.size() - 1].children[0] = inner;
        return {first_fence};
    }

    /// Planes that have all of the cell's fragments behind them, and much empty space in front.
    std::vector<Plane> choose_fences(Cell& cell, const DAabb& contents) const {
        std::vector<Plane> fences;
        if (cell.depth + 8 > kMaxBspDepth || cell.is_fenced) return fences;
        const double least_gap = std::max(kEmptyShare * max_component(cell.box.size()), 8 * thickness_);
        for (int axis = 0; axis < 3; ++axis) {
            if (cell.box.high[axis] - contents.high[axis] > least_gap) {
                fences.push_back(plane_through(contents.high, unit(axis)));
                cell.box.high[axis] = contents.high[axis];
            }
            if (contents.low[axis] - cell.box.low[axis] > least_gap) {
                fences.push_back(plane_through(contents.low, -unit(axis)));
                cell.box.low[axis] = contents.low[axis];
            }
        }
        if (cell.fragments.size() <= kPatchSize) cell.is_fenced = fence_patch(cell, fences);
        return fences;
    }

    bool fence_patch(const Cell& cell, std::vector<Plane>& fences) const {
        DVec3 sum;
        for (const std::uint32_t source : cell.fragments.sources()) sum += normal_of(source);
        const DVec3 normal = normalize(sum, unit(0));
        const Plane level = plane_through({}, normal);
        const auto [lowest, highest] = std::ranges::minmax(cell.fragments.points(), {},
                                                           [&](DVec3 point) { return to_double(level).height(point); });
        if (dot(normal, highest - lowest) >= kEmptyShare * dot(abs(normal), cell.box.size())) return false;
        fences.insert(fences.end(), {plane_through(highest, normal), plane_through(lowest, -normal)});
        return true;
    }

    BspLink divide(Cell& cell, const DAabb& contents) {
        const std::size_t count = cell.fragments.size();
        if (count > kLargestBspLeaf && cell.depth <= kMaxBspDepth) {
            for (const Plane& plane : rank_planes(cell.fragments, contents)) {
                std::array<BspFragments, 2> parts = cell.fragments.split(plane, thickness_);
                const bool gains = std::max(parts[0].size(), parts[1].size()) < count;
                if (gains && parts[0].size() + parts[1].size() <= cell.budget)
                    return add_node(cell, plane, std::move(parts));
            }
        }
        BspLayout& layout = plan_.layout;
        layout.order.insert(layout.order.end(), cell.fragments.sources().begin(), cell.fragments.sources().end());
        layout.leaf_sizes.push_back(static_cast<std::uint32_t>(count));
        return {BspLink::kLeaf + static_cast<std::uint32_t>(layout.leaf_sizes.size() - 1)};
    }

    BspLink add_node(Cell& cell, const Plane& plane, std::array<BspFragments, 2> parts) {
        cell.fragments = {};
        const auto index = static_cast<std::uint32_t>(plan_.layout.nodes.size());
        plan_.layout.nodes.push_back({plane});
        const std::size_t total = parts[0].size() + parts[1].size();
        for (int side = 0; side < 2; ++side) {
            DAabb box = cell.box;
            if (const int axis = largest_axis(plane.normal); plane.normal[axis] == 1)
                (side == 0 ? box.high : box.low)[axis] = plane.offset;
            const auto budget = static_cast<std::size_t>(std::uint64_t{cell.budget} * parts[side].size() / total);
            const BspLink child = build({std::move(parts[side]), box, budget, cell.depth + 1, cell.is_fenced});
            plan_.layout.nodes[index].children[side] = child;
        }
        return {index};
    }

    /// Planes along the axes through the median corner, and planes of the surface itself; the most even cut with the
    /// fewest fragments on both sides comes first.
    [[nodiscard]] std::vector<Plane> rank_planes(const BspFragments& fragments, const DAabb& contents) const {
        const std::size_t samples = std::min(kSampleSize, fragments.size());
        const auto sample = [&](std::size_t index, std::size_t count) {
            return (2 * index + 1) * fragments.size() / (2 * count);
        };
        std::vector<std::pair<double, Plane>> ranked;
        const auto consider = [&](DVec3 point, DVec3 normal) {
            const Plane plane = plane_through(point, normal);
            std::array<double, 4> counts{};
            for (std::size_t index = 0; index < samples; ++index)
                ++counts[fragments.sides(sample(index, samples), plane, thickness_)];
            const double larger = std::max(counts[BspFragments::kBehind], counts[BspFragments::kInFront]);
            const double both = counts[BspFragments::kBehind | BspFragments::kInFront];
            // Cutting across the long way keeps cells plump.
            const double length =
                length_squared(multiply(normal, contents.size())) / (length_squared(contents.size()) + 1e-300);
            ranked.emplace_back((larger + 2 * both) * (1 - 0.2 * length), plane);
        };
        std::vector<double> values;
        for (int axis = 0; axis < 3; ++axis) {
            values.clear();
            for (std::size_t index = 0; index < samples; ++index) {
                for (const DVec3& point : fragments.polygon(sample(index, samples))) values.push_back(point[axis]);
            }
            const auto median = values.begin() + std::ssize(values) / 2;
            std::ranges::nth_element(values, median);
            consider(unit(axis) * (*median + 0.0), unit(axis));
        }
        for (std::size_t index = 0; index < kSurfacePlanes; ++index) {
            const std::size_t chosen = sample(index, kSurfacePlanes);
            consider(fragments.polygon(chosen)[0], normalize(normal_of(fragments.sources()[chosen]), unit(0)));
        }
        std::ranges::stable_sort(ranked, {}, &std::pair<double, Plane>::first);
        std::vector<Plane> planes(ranked.size());
        std::ranges::transform(ranked, planes.begin(), &std::pair<double, Plane>::second);
        return planes;
    }

    /// As long as twice the triangle's area.
    [[nodiscard]] DVec3 normal_of(std::uint32_t source) const {
        const auto corner = [&](int index) {
            return to_double(geometry_.vertices[geometry_.triangles[source][index]]);
        };
        return cross(corner(1) - corner(0), corner(2) - corner(0));
    }

    const MeshGeometry& geometry_;
    double thickness_;
    BspPlan plan_;
};

}  // namespace

BspPlan plan_bsp(const MeshGeometry& geometry, const Aabb& bounds) { return Planner(geometry, bounds).take(); }

}  // namespace physcore
