#include "physcore/mesh/edge_flags.h"

#include <algorithm>
#include <numeric>

namespace physcore {
namespace {

constexpr std::size_t kVerticesPerTask = 16384;

/// Bounds the work at an edge that a great many triangles share. Leaving some out can only leave an edge active.
constexpr std::size_t kMaxNeighbours = 16;

/// Beside the hidden sides, in the verdict on an edge.
constexpr unsigned kSmooth = 2;

/// One triangle's use of an edge, filed under the edge's lower vertex. Sorts by the higher one.
struct EdgeUse {
    std::uint64_t bits;

    static EdgeUse make(std::uint32_t high_vertex, std::uint32_t edge, bool runs_down) {
        return {std::uint64_t{high_vertex} << 32 | edge << 1 | (runs_down ? 1U : 0U)};
    }
    [[nodiscard]] std::uint32_t high_vertex() const { return static_cast<std::uint32_t>(bits >> 32); }

    /// 3 x triangle + edge.
    [[nodiscard]] std::uint32_t edge() const { return static_cast<std::uint32_t>(bits) >> 1; }
    [[nodiscard]] bool runs_down() const { return (bits & 1) != 0; }
};

void sort_uses(std::span<EdgeUse> uses) {
    if (uses.size() > 16) {
        std::ranges::sort(uses, {}, &EdgeUse::bits);
        return;
    }
    // Most vertices have about six, and an insertion sort without branches on the keys is then far faster.
    for (std::size_t next = 1; next < uses.size(); ++next) {
        std::uint64_t rising = uses[next].bits;
        for (EdgeUse& use : uses.first(next)) {
            const std::uint64_t held = use.bits;
            use.bits = held < rising ? held : rising;
            rising ^= held ^ use.bits;
        }
        uses[next].bits = rising;
    }
}

class EdgeClassifier {
public:
    EdgeClassifier(const MeshGeometry& geometry, double flat_slope)
        : geometry_(geometry),
          flat_slope_(flat_slope),
          starts_(geometry.vertices.size() + 1),
          uses_(std::make_unique_for_overwrite<EdgeUse[]>(3 * geometry.triangles.size())),
          verdicts_(3 * geometry.triangles.size()) {
        for_each_edge([&](std::uint32_t from, std::uint32_t to, std::uint32_t) { ++starts_[std::min(from, to)]; });
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        for_each_edge([&](std::uint32_t from, std::uint32_t to, std::uint32_t edge) {
            uses_[--starts_[std::min(from, to)]] = EdgeUse::make(std::max(from, to), edge, from > to);
        });
    }

    /// Judges the edges filed under one vertex, and says how closed the mesh is there.
    Closure judge_vertex(std::uint32_t vertex, std::vector<Seam>& seams) {
        const std::span uses(uses_.get() + starts_[vertex], uses_.get() + starts_[vertex + 1]);
        sort_uses(uses);
        Closure closure = Closure::kClosedAndOriented;
        for (std::size_t first = 0, end = 0; first < uses.size(); first = end) {
            std::size_t down = 0;
            for (; end < uses.size() && uses[end].high_vertex() == uses[first].high_vertex(); ++end)
                down += uses[end].runs_down();
            if (uses[first].high_vertex() == vertex) continue;
            const std::size_t count = end - first;
            judge_edge(vertex, uses.subspan(first, count));
            list_seams(uses.subspan(first, count), seams);
            if (2 * down != count) closure = std::min(closure, count % 2 == 0 ? Closure::kClosed : Closure::kOpen);
        }
        return closure;
    }

    void collect(SharedEdges& edges) const {
        edges.flags.resize(geometry_.triangles.size());
        for (std::uint32_t triangle = 0; triangle < edges.flags.size(); ++triangle) {
            unsigned flags = 0;
            for (std::uint32_t side = 0; side < 3; ++side)
                flags |= (~verdicts_[3 * triangle + side] & kBothSides) << side;
            edges.flags[triangle] = static_cast<std::uint8_t>(flags);
        }
    }

private:
    template <class Visit>
    void for_each_edge(const Visit& visit) const {
        std::uint32_t edge = 0;
        for (const auto [a, b, c] : geometry_.triangles) {
            visit(a, b, edge++);
            visit(b, c, edge++);
            visit(c, a, edge++);
        }
    }

    [[nodiscard]] DVec3 apex(EdgeUse use) const {
        static constexpr std::array kOpposite{2, 0, 1};
        return to_double(geometry_.vertices[geometry_.triangles[use.edge() / 3][kOpposite[use.edge() % 3]]]);
    }

    /// Takes a neighbour as seen by a triangle that runs up the edge, or with `swap_sides` down it.
    void record(EdgeUse use, Hinge::Neighbour neighbour, bool swap_sides) {
        const unsigned swapped = (neighbour.sides << 3 | neighbour.sides >> 3) & kBothSides;
        verdicts_[use.edge()] |= swapped * swap_sides | neighbour.sides * !swap_sides | kSmooth * neighbour.is_smooth;
    }

    void judge_edge(std::uint32_t low_vertex, std::span<const EdgeUse> uses) {
        if (uses.size() == 1) return;
        const DVec3 low = to_double(geometry_.vertices[low_vertex]);
        const DVec3 high = to_double(geometry_.vertices[uses[0].high_vertex()]);
        // A sliver within rounding of the edge points nowhere in particular.
        const double least_width = 0x1p-22 * (std::abs(low.x) + std::abs(low.y) + std::abs(low.z));
        if (const Hinge first(low, high, apex(uses[0]), flat_slope_);
            uses.size() == 2 && first.is_wider_than(least_width)) {
            // The usual case. The second triangle sees the first as in a mirror.
            const Hinge::Neighbour neighbour = first.meet(apex(uses[1]), least_width);
            record(uses[0], neighbour, uses[0].runs_down());
            record(uses[1], neighbour, !uses[1].runs_down());
            return;
        }
        for (const EdgeUse& use : uses) {
            const Hinge hinge(low, high, apex(use), flat_slope_);
            Hinge::Neighbour all;
            for (const EdgeUse& other : uses.first(std::min(uses.size(), kMaxNeighbours))) {
                if (&other == &use) continue;
                const Hinge::Neighbour neighbour = hinge.meet(apex(other), least_width);
                all.sides |= neighbour.sides;
                all.is_smooth |= neighbour.is_smooth;
            }
            record(use, all, use.runs_down());
        }
    }

    /// Pairs off the uses of one edge that another surface may yet hide.
    void list_seams(std::span<const EdgeUse> uses, std::vector<Seam>& seams) const {
        bool is_second = false;
        for (const EdgeUse& use : uses) {
            const unsigned verdict = verdicts_[use.edge()];
            if ((verdict & kSmooth) != 0 || verdict == kBothSides) continue;
            if (is_second) {
                seams.back()[1] = use.edge();
            } else {
                seams.push_back({use.edge(), use.edge()});
            }
            is_second = !is_second;
        }
    }

    const MeshGeometry& geometry_;
    double flat_slope_;
    std::vector<std::uint32_t> starts_;
    std::unique_ptr<EdgeUse[]> uses_;

    /// A byte for each edge of each triangle, so that tasks never write to the same one.
    std::vector<std::uint8_t> verdicts_;
};

}  // namespace

SharedEdges classify_shared_edges(const MeshGeometry& geometry, double flat_slope, Executor* executor) {
    EdgeClassifier classifier(geometry, flat_slope);
    const std::size_t count = geometry.vertices.size();
    std::vector<Closure> closures((count + kVerticesPerTask - 1) / kVerticesPerTask);
    std::vector<std::vector<Seam>> seams(closures.size());
    run_tasks(executor, closures.size(), [&](std::size_t task) {
        Closure closure = Closure::kClosedAndOriented;
        for (std::size_t vertex = task * kVerticesPerTask; vertex < std::min(count, (task + 1) * kVerticesPerTask);
             ++vertex) {
            closure = std::min(closure, classifier.judge_vertex(static_cast<std::uint32_t>(vertex), seams[task]));
        }
        closures[task] = closure;
    });
    SharedEdges edges{.closure = std::ranges::min(closures)};
    for (const std::vector<Seam>& part : seams)
        edges.possible_seams.insert(edges.possible_seams.end(), part.begin(), part.end());
    classifier.collect(edges);
    return edges;
}

}  // namespace physcore
