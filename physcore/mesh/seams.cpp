#include "physcore/mesh/edge_flags.h"
#include "physcore/mesh/mesh_queries.h"

#include <algorithm>

namespace physcore {
namespace {

constexpr std::size_t kEdgesPerTask = 2048;

/// Surfaces this close are flush. Metres; less for short edges, and more where floats are coarser.
constexpr double kSeamGap = 2e-4;

// These bound the work on a heap of triangles. Giving up leaves the edge active, which is safe.
constexpr int kMaxProbes = 1024;
constexpr int kMaxTrianglesPerProbe = 64;

/// Part of an edge, from 0 at its start to 1 at its end.
struct Stretch {
    double from = 0;
    double to = 1;
};

/// Looks for triangles that lie along one edge.
class SeamSearch {
public:
    SeamSearch(const MeshData& mesh, DVec3 start, DVec3 end, DVec3 apex, double flat_slope)
        : mesh_(mesh),
          start_(start),
          end_(end),
          hinge_(start, end, apex, flat_slope),
          length_(distance(start, end)),
          gap_(std::min(kSeamGap, 0.01 * length_) + 0x1p-22 * max_component(max(abs(start), abs(end)))) {}

    /// Which of `sides` are hidden all along the edge.
    unsigned hidden_sides(unsigned sides) { return length_ > 4 * gap_ ? hidden_along({}, sides) : 0; }

private:
    /// Probes the middle, and then what the triangles found there leave on either hand. Most edges fail at once.
    unsigned hidden_along(Stretch stretch, unsigned sides) {
        if (sides == 0 || (stretch.to - stretch.from) * length_ <= gap_) return sides;
        if (++probes_ > kMaxProbes) return 0;
        const double middle = (stretch.from + stretch.to) / 2;
        const std::array<std::optional<Stretch>, 2> covers = probe(middle, sides);
        Stretch common = stretch;
        for (int index = 0; index < 2; ++index) {
            const unsigned side = index == 0 ? kFrontSide : kBackSide;
            if (!covers[index]) sides &= ~side;
            if ((sides & side) != 0)
                common = {std::max(common.from, covers[index]->from), std::min(common.to, covers[index]->to)};
        }
        return hidden_along({common.to, stretch.to}, hidden_along({stretch.from, common.from}, sides));
    }

    /// How far the triangles at one point hide the front, and the back.
    [[nodiscard]] std::array<std::optional<Stretch>, 2> probe(double at, unsigned wanted_sides) const {
        std::array<std::optional<Stretch>, 2> covers;
        const Vec3 point = to_float(lerp(start_, end_, at));
        int seen = 0;
        overlap_mesh(mesh_, Aabb{point, point}.grown(static_cast<float>(2 * gap_)), [&](const MeshTriangle& triangle) {
            const std::array corners{to_double(triangle.corners[0]), to_double(triangle.corners[1]),
                                     to_double(triangle.corners[2])};
            // The edge's own triangles have been judged already.
            if (std::ranges::count(corners, start_) > 0 && std::ranges::count(corners, end_) > 0)
                return ++seen < kMaxTrianglesPerProbe;
            unsigned sides = 0;
            for (const DVec3& corner : corners) sides |= hinge_.meet(corner, 4 * gap_).sides & wanted_sides;
            const Stretch touched = sides != 0 ? stretch_on(corners) : Stretch{1, 0};
            if (touched.from <= at && at <= touched.to) {
                for (int index = 0; index < 2; ++index) {
                    if ((sides & (index == 0 ? kFrontSide : kBackSide)) == 0) continue;
                    const Stretch before = covers[index].value_or(touched);
                    covers[index] = {std::min(before.from, touched.from), std::max(before.to, touched.to)};
                }
            }
            return ++seen < kMaxTrianglesPerProbe;
        });
        return covers;
    }

    /// The part of the edge that is within the gap of a triangle.
    [[nodiscard]] Stretch stretch_on(const std::array<DVec3, 3>& corners) const {
        Stretch stretch;
        const auto keep_behind = [&](DVec3 point, DVec3 normal) {
            const double first = dot(start_ - point, normal) - gap_;
            const double last = dot(end_ - point, normal) - gap_;
            if (first > 0) stretch.from = std::max(stretch.from, last > 0 ? 2 : first / (first - last));
            if (last > 0 && first <= 0) stretch.to = std::min(stretch.to, first / (first - last));
        };
        const DVec3 normal = normalize(cross(corners[1] - corners[0], corners[2] - corners[0]));
        if (normal == DVec3{}) return {1, 0};
        keep_behind(corners[0], normal);
        keep_behind(corners[0], -normal);
        for (int index = 0; index < 3 && stretch.from <= stretch.to; ++index) {
            keep_behind(corners[index], normalize(cross(corners[(index + 1) % 3] - corners[index], normal)));
        }
        return stretch;
    }

    const MeshData& mesh_;
    DVec3 start_;
    DVec3 end_;
    Hinge hinge_;
    double length_;
    double gap_;
    int probes_ = 0;
};

}  // namespace

void close_seams(const MeshGeometry& geometry, const MeshData& mesh, double flat_slope, Executor* executor,
                 SharedEdges& edges) {
    const std::vector<std::uint32_t>& seams = edges.possible_seams;
    std::vector<std::uint8_t> hidden(seams.size());
    run_tasks(executor, (seams.size() + kEdgesPerTask - 1) / kEdgesPerTask, [&](std::size_t task) {
        for (std::size_t index = task * kEdgesPerTask; index < std::min(seams.size(), (task + 1) * kEdgesPerTask);
             ++index) {
            const std::uint32_t source = seams[index] / 3;
            const std::uint32_t edge = seams[index] % 3;
            const auto corner = [&](std::uint32_t step) {
                return to_double(geometry.vertices[geometry.triangles[source][(edge + step) % 3]]);
            };
            SeamSearch search(mesh, corner(0), corner(1), corner(2), flat_slope);
            hidden[index] =
                static_cast<std::uint8_t>(search.hidden_sides(edges.flags[source] >> edge & kBothSides) << edge);
        }
    });
    for (std::size_t index = 0; index < seams.size(); ++index) edges.flags[seams[index] / 3] &= ~hidden[index];
}

}  // namespace physcore
