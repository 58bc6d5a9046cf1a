#include "pipelines/view/fit_layer.h"

#include "formats/preview/parts.h"
#include "pipelines/geometry/fit/placed_shape.h"
#include "pipelines/geometry/solid/convexity.h"
#include "pipelines/view/simplify.h"

#include <algorithm>
#include <deque>
#include <map>

namespace pipelines {

using formats::Part;

namespace {

/// Edges are halved until they are this short, as a share of the asset's size; and on, down to the second share, where
/// the gap at their middle is off by the third, a share of the scale.
constexpr double kLongestEdge = 1.0 / 12;
constexpr double kShortestEdge = 1.0 / 70;
constexpr double kGapTolerance = 0.1;

constexpr std::size_t kMostArtTriangles = 4000;

/// For each of the two surfaces.
constexpr std::size_t kMostSamples = 8000;

/// Adds vertices to a surface until its values follow `gap`.
class GapSampler {
public:
    GapSampler(Part& part, double size, double reach, physcore::FunctionRef<double(DVec3)> gap)
        : part_(part), size_(size), reach_(reach), gap_(gap) {}

    using Test = physcore::FunctionRef<bool(const Triangle&)>;

    /// Leaves out the triangles that `is_hidden`. One that has no gap at its corners and `lies_in_one_convex` has none
    /// anywhere, and stays whole.
    void refine(Test is_hidden, Test lies_in_one_convex) {
        for (const physcore::Vec3 position : part_.positions) part_.values.push_back(sample(position));
        // Breadth first, so that running out of samples leaves the surface evenly coarse.
        std::deque<Triangle> open(part_.triangles.begin(), part_.triangles.end());
        part_.triangles.clear();
        for (; !open.empty(); open.pop_front()) {
            Triangle triangle = open.front();
            const auto edge = [&](int from) {
                return distance(part_.positions[triangle[from]], part_.positions[triangle[(from + 1) % 3]]);
            };
            const int longest = edge(0) >= std::max(edge(1), edge(2)) ? 0 : edge(1) >= edge(2) ? 1 : 2;
            std::rotate(triangle.begin(), triangle.begin() + longest, triangle.end());
            const auto has_no_gap = [&](std::uint32_t corner) { return part_.values[corner] == 0; };
            const bool is_settled = std::ranges::all_of(triangle, has_no_gap) && lies_in_one_convex(triangle);
            if (const auto middle = is_settled ? std::nullopt : split(triangle[0], triangle[1])) {
                open.push_back({triangle[0], *middle, triangle[2]});
                open.push_back({*middle, triangle[1], triangle[2]});
            } else if (!is_hidden(triangle)) {
                part_.triangles.push_back(triangle);
            }
        }
    }

private:
    [[nodiscard]] float sample(physcore::Vec3 position) const { return static_cast<float>(gap_(to_double(position))); }

    std::optional<std::uint32_t> split(std::uint32_t a, std::uint32_t b) {
        const double share = distance(part_.positions[a], part_.positions[b]) / size_;
        if (share < kShortestEdge) return {};
        const auto [entry, is_new] = middles_.try_emplace(std::minmax(a, b));
        if (!is_new || middles_.size() > kMostSamples) return entry->second;
        const physcore::Vec3 middle = (part_.positions[a] + part_.positions[b]) * 0.5f;
        const float value = sample(middle);
        if (share > kLongestEdge ||
            std::abs(value - (part_.values[a] + part_.values[b]) / 2) > kGapTolerance * reach_) {
            entry->second = static_cast<std::uint32_t>(part_.positions.size());
            part_.positions.push_back(middle);
            part_.values.push_back(value);
        }
        return entry->second;
    }

    Part& part_;
    double size_;
    double reach_;
    physcore::FunctionRef<double(DVec3)> gap_;
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::optional<std::uint32_t>> middles_;
};

Part surface_of_shapes(std::span<const ConvexShape> shapes) {
    Part part{.name = "Collision outside the art"};
    for (const ConvexShape& convex : shapes) {
        const auto shape =
            std::visit([](const auto& geometry) { return physcore::make_shape(geometry); }, convex.geometry);
        if (!shape) continue;
        const Part one = formats::shape_part(*shape, {}, formats::Paint::kValues);
        const auto first = static_cast<std::uint32_t>(part.positions.size());
        for (const physcore::Vec3 position : one.positions) part.positions.push_back(convex.transform * position);
        for (const auto& [a, b, c] : one.triangles) part.triangles.push_back({first + a, first + b, first + c});
    }
    return part;
}

Part surface_of_art(const Solid& solid) {
    const Mesh& surface = solid.surface;
    formats::ViewMesh mesh = make_view_mesh(surface.triangles, {}, surface.positions.size(), [&](std::uint32_t index) {
        return formats::ViewVertex{to_float(surface.positions[index])};
    });
    simplify(mesh, kMostArtTriangles);
    Part part{.name = "Art outside the collision", .triangles = mesh.triangles};
    for (const formats::ViewVertex& vertex : mesh.vertices) part.positions.push_back(vertex.position);
    return part;
}

}  // namespace

formats::Layer fit_layer(const Solid& solid, std::span<const ConvexShape> shapes, DVec3 origin, double reach) {
    const double size = solid.bounds.diagonal();
    const std::vector<PlacedShape> placed(shapes.begin(), shapes.end());

    Part collision = surface_of_shapes(shapes);
    const auto excess = [&](DVec3 point) {
        const double gap = solid.tree.closest_point(point)->distance;
        return gap < 0.02 * reach || solid.contains(point) ? 0.0 : gap;
    };
    const bool is_convex = is_plainly_convex(solid);
    GapSampler(collision, size, reach, excess)
        .refine([](const Triangle&) { return false; }, [&](const Triangle&) { return is_convex; });

    Part art = surface_of_art(solid);
    const auto miss = [&](DVec3 point) {
        double gap = 2 * size;
        const auto holds = [&](const PlacedShape& shape) {
            return shape.bounds().contains(point) && shape.contains(point);
        };
        if (std::ranges::any_of(placed, holds)) return 0.0;
        for (const PlacedShape& shape : placed) {
            if (shape.bounds().grown(gap).contains(point)) gap = std::min(gap, shape.distance_to(point));
        }
        // Rounding leaves art that is flush with a shape a hair outside it.
        return gap < 1e-3 * reach ? 0.0 : -gap;
    };
    const auto is_covered = [&](const Triangle& triangle) {
        return std::ranges::all_of(triangle, [&](std::uint32_t corner) { return art.values[corner] == 0; });
    };
    const auto is_in_one_shape = [&](const Triangle& triangle) {
        return std::ranges::any_of(placed, [&](const PlacedShape& shape) {
            return std::ranges::all_of(triangle, [&](std::uint32_t corner) {
                return shape.is_within(to_double(art.positions[corner]), 1e-3 * reach);
            });
        });
    };
    GapSampler(art, size, reach, miss).refine(is_covered, is_in_one_shape);

    const auto end = static_cast<float>(reach);
    formats::Layer layer{.id = "fit",
                         .title = "Fit",
                         .replaces_art = true,
                         .scale = {"Gap between art and collision", "m", -end, end},
                         .categories = {"Art sticks out", "Collision in the air"}};
    for (Part* part : {&collision, &art}) {
        part->paint = formats::Paint::kValues;
        part->pose = {origin};
        if (!part->triangles.empty()) layer.parts.push_back(std::move(*part));
    }
    return layer;
}

}  // namespace pipelines
