#include "physcore/mesh/edge_flags.h"
#include "physcore/mesh/edge_probes.h"
#include "physcore/simd/target.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace physcore {
namespace {

constexpr std::size_t kSeamsPerTask = 512;

/// Surfaces this close are flush. Metres; less for short edges, and more where floats are coarser.
constexpr double kSeamGap = 2e-4;

/// Bounds the work on one edge. Giving up leaves it active, which is safe.
constexpr int kMaxProbes = 1024;

constexpr std::array kSides{kFrontSide, kBackSide};

/// Part of an edge, from 0 at its start to 1 at its end.
struct Stretch {
    double from = 0;
    double to = 1;
};

constexpr Stretch kNowhere{1, 0};

/// A triangle that may lie along edges.
class Cover {
public:
    explicit Cover(const std::array<Vec3, 3>& corners)
        : corners_{to_double(corners[0]), to_double(corners[1]), to_double(corners[2])} {
        const std::array edges{corners_[1] - corners_[0], corners_[2] - corners_[1], corners_[0] - corners_[2]};
        const DVec3 normal = cross(edges[2], edges[0]);
        normal_ = Direction(normal);
#pragma GCC unroll 3
        for (int index = 0; index < 3; ++index) outward_[index] = Direction(cross(edges[index], normal));
    }

    [[nodiscard]] const std::array<DVec3, 3>& corners() const { return corners_; }

    /// The part of an edge that is within `gap` of it.
    [[nodiscard]] Stretch stretch_of(DVec3 start, DVec3 end, double gap) const {
        if (normal_.size == 0) return kNowhere;
        Stretch stretch;
        const auto keep_behind = [&](double first, double last) {
            if (first > 0) stretch.from = std::max(stretch.from, last > 0 ? 2 : first / (first - last));
            if (last > 0 && first <= 0) stretch.to = std::min(stretch.to, first / (first - last));
        };
        const double start_height = dot(start - corners_[0], normal_.vector);
        const double end_height = dot(end - corners_[0], normal_.vector);
        const double height = gap * normal_.size;
        keep_behind(start_height - height, end_height - height);
        keep_behind(-start_height - height, -end_height - height);
#pragma GCC unroll 3
        for (int index = 0; index < 3; ++index) {
            const Direction& outward = outward_[index];
            keep_behind(dot(start - corners_[index], outward.vector) - gap * outward.size,
                        dot(end - corners_[index], outward.vector) - gap * outward.size);
        }
        return stretch;
    }

private:
    /// Keeping the length spares the divisions that would make it 1.
    struct Direction {
        DVec3 vector;
        double size = 0;

        Direction() = default;
        explicit Direction(DVec3 along) : vector(along), size(length(along)) {}
    };

    std::array<DVec3, 3> corners_;
    Direction normal_;
    std::array<Direction, 3> outward_;
};

/// The search along one edge of one triangle. It probes the middle, and then what the triangles found there leave on
/// either hand.
class SeamSearch {
public:
    SeamSearch(std::uint32_t edge, const std::array<Vec3, 3>& corners, unsigned sides, double gap, double flat_slope)
        : start_(to_double(corners[0])),
          end_(to_double(corners[1])),
          hinge_(start_, end_, to_double(corners[2]), flat_slope),
          gap_(gap),
          edge_(edge),
          sides_(sides) {}

    [[nodiscard]] std::uint32_t edge() const { return edge_; }

    /// Those that have been hidden at every probe so far.
    [[nodiscard]] unsigned sides() const { return sides_; }

    [[nodiscard]] EdgeProbe probe() const {
        return {to_float(lerp(start_, end_, middle())), static_cast<float>(2 * gap_), to_float(start_), to_float(end_)};
    }

    /// Whether no further triangle at this probe can change anything.
    [[nodiscard]] bool is_settled() const { return (sides_ & ~settled_) == 0; }

    /// Takes a triangle that the probe has found.
    void meet(const Cover& cover) {
        unsigned sides = 0;
#pragma GCC unroll 3
        for (const DVec3& corner : cover.corners()) sides |= hinge_.meet(corner, 4 * gap_).sides;
        sides &= sides_ & ~settled_;
        if (sides == 0) return;
        const Stretch touched = cover.stretch_of(start_, end_, gap_);
        if (!(touched.from <= middle() && middle() <= touched.to)) return;
        for (int index = 0; index < 2; ++index) {
            if ((sides & kSides[index]) == 0) continue;
            Stretch& hidden = hidden_[index];
            hidden = {std::min(hidden.from, touched.from), std::max(hidden.to, touched.to)};
            if (hidden.from <= stretch_.from && hidden.to >= stretch_.to) settled_ |= kSides[index];
        }
    }

    /// Ends a probe, and says whether another is needed.
    bool advance() {
        Stretch common = stretch_;
        for (int index = 0; index < 2; ++index) {
            if (hidden_[index].from > hidden_[index].to) sides_ &= ~kSides[index];
            if ((sides_ & kSides[index]) != 0)
                common = {std::max(common.from, hidden_[index].from), std::min(common.to, hidden_[index].to)};
        }
        if (sides_ == 0) return false;
        for (const Stretch rest : {Stretch{common.to, stretch_.to}, Stretch{stretch_.from, common.from}}) {
            if (rest.to > rest.from && (rest.to - rest.from) * distance(start_, end_) > gap_) waiting_.push_back(rest);
        }
        if (waiting_.empty()) return false;
        stretch_ = waiting_.back();
        waiting_.pop_back();
        hidden_ = {kNowhere, kNowhere};
        settled_ = 0;
        if (++probe_count_ > kMaxProbes) sides_ = 0;
        return sides_ != 0;
    }

private:
    [[nodiscard]] double middle() const { return (stretch_.from + stretch_.to) / 2; }

    DVec3 start_;
    DVec3 end_;
    Hinge hinge_;
    double gap_;
    std::uint32_t edge_;
    unsigned sides_;
    int probe_count_ = 1;

    /// The sides that are known to be hidden all along the stretch that is being probed.
    unsigned settled_ = 0;
    Stretch stretch_;

    /// How far the triangles at this probe hide the front, and the back.
    std::array<Stretch, 2> hidden_{kNowhere, kNowhere};
    std::vector<Stretch> waiting_;
};

/// Searches along seams that lie near each other, a probe of each at a time.
class SeamBatch {
public:
    SeamBatch(const MeshGeometry& geometry, const MeshData& mesh, const EdgeFlags& flags, double flat_slope)
        : geometry_(geometry), mesh_(mesh), flags_(flags), flat_slope_(flat_slope) {}

    /// Sets the hidden sides of the seams' edges, a byte for each edge of each triangle.
    void search(std::span<const Seam> seams, std::span<std::uint8_t> hidden) {
        probe_middles(seams);
        std::vector<std::uint32_t> open(searches_.size());
        std::iota(open.begin(), open.end(), 0U);
        for (;;) {
            std::erase_if(open, [&](std::uint32_t index) { return !searches_[index].advance(); });
            if (open.empty()) break;
            probes_.clear();
            for (const std::uint32_t index : open) probes_.push_back(searches_[index].probe());
            run([&](std::uint32_t probe) { return std::span(&searches_[open[probe]], 1); });
        }
        for (const SeamSearch& search : searches_) hidden[search.edge()] = static_cast<std::uint8_t>(search.sides());
    }

private:
    /// One probe serves both triangles of a seam, and where it finds nothing no search is begun.
    void probe_middles(std::span<const Seam> seams) {
        struct Probed {
            Seam seam;
            double gap;
            std::uint32_t first_search = 0;
            std::uint32_t search_count = 0;
        };
        std::vector<Probed> probed;
        probed.reserve(seams.size());
        probes_.reserve(seams.size());
        searches_.reserve(2 * seams.size());
        for (const Seam& seam : seams) PHYSCORE_PREFETCH(&geometry_.triangles[seam[0] / 3]);
        for (const Seam& seam : seams) {
            const Vec3 start = corner(seam[0], 0);
            const Vec3 end = corner(seam[0], 1);
            const double length = distance(to_double(start), to_double(end));
            const double gap = std::min(kSeamGap, 0.01 * length) + 0x1p-22 * max_component(max(abs(start), abs(end)));
            if (length <= 4 * gap) continue;
            probes_.push_back({(start + end) * 0.5f, static_cast<float>(2 * gap), start, end});
            probed.push_back({seam, gap});
        }
        run([&](std::uint32_t probe) {
            Probed& entry = probed[probe];
            if (entry.search_count == 0) {
                entry.first_search = static_cast<std::uint32_t>(searches_.size());
                entry.search_count = entry.seam[0] == entry.seam[1] ? 1 : 2;
                for (const std::uint32_t edge : std::span(entry.seam).first(entry.search_count)) {
                    searches_.emplace_back(edge, std::array{corner(edge, 0), corner(edge, 1), corner(edge, 2)},
                                           flags_[edge / 3] >> edge % 3 & kBothSides, entry.gap, flat_slope_);
                }
            }
            return std::span(searches_).subspan(entry.first_search, entry.search_count);
        });
    }

    /// Shows the triangles that each probe finds to `searches_of(probe)`.
    template <class SearchesOf>
    void run(const SearchesOf& searches_of) {
        run_probes(mesh_, probes_, [&](PacketView packet, std::span<const ProbeHit> hits) {
            std::array<std::optional<Cover>, Packet::kCapacity> covers;
            for (const ProbeHit& hit : hits) {
                const std::span<SeamSearch> searches = searches_of(hit.probe);
                for (unsigned lanes = hit.lanes; lanes != 0; lanes &= lanes - 1) {
                    const int lane = std::countr_zero(lanes);
                    for (SeamSearch& search : searches) {
                        if (search.is_settled()) continue;
                        if (!covers[lane])
                            covers[lane].emplace(StoredTriangle{packet, static_cast<std::size_t>(lane)}.corners());
                        search.meet(*covers[lane]);
                    }
                }
            }
        });
    }

    /// Counted from the edge's start.
    [[nodiscard]] Vec3 corner(std::uint32_t edge, std::uint32_t step) const {
        return geometry_.vertices[geometry_.triangles[edge / 3][(edge + step) % 3]];
    }

    const MeshGeometry& geometry_;
    const MeshData& mesh_;
    const EdgeFlags& flags_;
    double flat_slope_;
    std::vector<EdgeProbe> probes_;
    std::vector<SeamSearch> searches_;
};

/// Roughly in the order of the tree's leaves, so that a run of seams lies in one part of the mesh.
std::vector<Seam> sort_by_place(std::span<const Seam> seams, const MeshData& mesh) {
    constexpr std::uint32_t kTrianglesPerPlace = 64;
    std::vector<std::uint32_t> places(mesh.triangle_count);
    std::uint32_t rank = 0;
    const auto number = [&](const auto& self, const BvhNode& node) -> void {
        for (const std::uint32_t child : node.children) {
            if (child >= Packet::kMark) {
                const PacketView packet = mesh.triangles[Packet{child}];
                for (std::size_t index = 0; index < packet.size(); ++index)
                    places[StoredTriangle{packet, index}.source()] = rank++ / kTrianglesPerPlace;
            } else if (child != 0) {
                self(self, mesh.bvh[child]);
            }
        }
    };
    number(number, mesh.bvh[0]);

    std::vector<std::uint32_t> ends(rank / kTrianglesPerPlace + 1);
    for (const Seam& seam : seams) ++ends[places[seam[0] / 3]];
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    std::vector<Seam> sorted(seams.size());
    for (const Seam& seam : seams) sorted[--ends[places[seam[0] / 3]]] = seam;
    return sorted;
}

}  // namespace

void close_seams(const MeshGeometry& geometry, const MeshData& mesh, double flat_slope, Executor* executor,
                 SharedEdges& edges) {
    if (edges.possible_seams.empty()) return;
    const std::vector<Seam> seams = sort_by_place(edges.possible_seams, mesh);
    std::vector<std::uint8_t> hidden(3 * edges.flags.size());
    run_tasks(executor, (seams.size() + kSeamsPerTask - 1) / kSeamsPerTask, [&](std::size_t task) {
        const std::span rest = std::span(seams).subspan(task * kSeamsPerTask);
        SeamBatch(geometry, mesh, edges.flags, flat_slope)
            .search(rest.first(std::min(rest.size(), kSeamsPerTask)), hidden);
    });
    for (std::size_t triangle = 0; triangle < edges.flags.size(); ++triangle)
        edges.flags[triangle] &=
            ~(hidden[3 * triangle] | hidden[3 * triangle + 1] << 1 | hidden[3 * triangle + 2] << 2);
}

}  // namespace physcore
