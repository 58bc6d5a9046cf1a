#include "pipelines/kinds/cloth/sheet/remesh.h"

#include "physcore/math/trig.h"
#include "pipelines/geometry/solid/topology.h"
#include "pipelines/kinds/cloth/sheet/sheet.h"

namespace pipelines::cloth {
namespace {

// Shares of the spacing.
constexpr double kShortEdge = 0.8;
constexpr double kLongEdge = 1.4;

/// An edge under this goes even at the cost of a long one, or of a corner of the border.
constexpr double kTinyEdge = 0.4;

/// An edge of a proxy under this goes whatever its surface does, as in a pleat that is narrower than a cell.
constexpr double kIronedEdge = 0.6;

constexpr int kRemeshRounds = 4;
constexpr int kIroningRounds = 8;

/// Where edges were closed by force, a vertex is smoothed while a triangle leans by over 50 degrees from the others.
constexpr double kCrumpled = 0.64;

/// No step turns a triangle by more than 35 degrees, or pleats would be worn down to spikes.
constexpr double kGentle = 0.82;

/// The border has a corner where it turns by more than 35 degrees.
constexpr double kCornerCosine = 0.82;

class Remesher {
public:
    /// `start` has the source's surface, and tags that index its triangles.
    Remesher(const Mesh& source, Mesh start, double spacing)
        : source_(source),
          source_fans_(fans_of(source)),
          spacing_(spacing),
          mesh_(std::move(start)),
          fans_(fans_of(mesh_)),
          homes_(mesh_.positions.size()) {
        for (std::size_t triangle = 0; triangle < mesh_.triangles.size(); ++triangle) {
            for (const std::uint32_t corner : mesh_.triangles[triangle]) homes_[corner] = mesh_.tags[triangle];
        }
    }

    EvenSheet make_even() {
        for (int round = 0; round < kRemeshRounds; ++round) {
            if (round > 0) split_long_edges();
            while (collapse_edges_under(kShortEdge)) flip_edges();
            flip_edges();
            relax();
        }
        flip_edges();
        iron(kIronedEdge);
        mesh_.tags.assign(mesh_.triangles.size(), kNoIndex);
        return finish();
    }

    EvenSheet drop_short_edges() {
        longest_ = TriangleTree::kNoLimit;
        while (collapse_edges_under(kTinyEdge)) continue;
        drop_flat_triangles();
        iron(0.9 * kTinyEdge);
        mesh_.tags = source_.tags;
        return finish();
    }

private:
    [[nodiscard]] EvenSheet finish() const {
        std::vector<std::uint32_t> living;
        std::vector<std::uint32_t> renumbered(mesh_.triangles.size());
        for (std::uint32_t triangle = 0; triangle < mesh_.triangles.size(); ++triangle) {
            renumbered[triangle] = static_cast<std::uint32_t>(living.size());
            if (mesh_.triangles[triangle][0] != kNoIndex) living.push_back(triangle);
        }
        EvenSheet sheet{submesh(mesh_, living), match_triangles()};
        for (std::uint32_t& triangle : sheet.near_triangles) triangle = renumbered[triangle];
        return sheet;
    }

    struct Edge {
        double size;
        std::uint32_t a;
        std::uint32_t b;
        auto operator<=>(const Edge&) const = default;
    };

    /// A neighbour, and how many triangles the edge to it has. Any but two makes it a border.
    struct Spoke {
        std::uint32_t to;
        int triangles;
    };

    [[nodiscard]] DVec3 at(std::uint32_t vertex) const { return mesh_.positions[vertex]; }
    [[nodiscard]] DVec3 area_of(const Triangle& t) const { return area_vector(corners_of(mesh_.positions, t)); }
    [[nodiscard]] bool has(std::uint32_t triangle, std::uint32_t vertex) const {
        return std::ranges::count(mesh_.triangles[triangle], vertex) > 0;
    }

    [[nodiscard]] std::vector<Spoke> spokes_of(std::uint32_t vertex) const {
        std::vector<Spoke> spokes;
        spokes.reserve(8);
        for (const std::uint32_t triangle : fans_[vertex]) {
            for (const std::uint32_t corner : mesh_.triangles[triangle]) {
                if (corner == vertex) continue;
                const auto known = std::ranges::find(spokes, corner, &Spoke::to);
                ++(known == spokes.end() ? spokes.emplace_back(Spoke{corner, 0}) : *known).triangles;
            }
        }
        return spokes;
    }

    [[nodiscard]] std::vector<Edge> edges_between(double low, double high) const {
        std::vector<Edge> edges;
        for (std::uint32_t a = 0; a < fans_.size(); ++a) {
            if (fans_[a].empty()) continue;
            for (const Spoke& spoke : spokes_of(a)) {
                const double size = distance(at(a), at(spoke.to)) / spacing_;
                if (a < spoke.to && size >= low && size < high) edges.push_back({size, a, spoke.to});
            }
        }
        std::ranges::sort(edges);
        return edges;
    }

    void set_triangle(std::uint32_t triangle, const Triangle& corners) {
        if (triangle == mesh_.triangles.size()) mesh_.triangles.push_back({kNoIndex});
        if (mesh_.triangles[triangle][0] != kNoIndex) {
            for (const std::uint32_t corner : mesh_.triangles[triangle]) std::erase(fans_[corner], triangle);
        }
        mesh_.triangles[triangle] = corners;
        if (corners[0] == kNoIndex) return;
        for (const std::uint32_t corner : corners) fans_[corner].push_back(triangle);
    }

    static Triangle with(Triangle triangle, std::uint32_t old_corner, std::uint32_t new_corner) {
        std::ranges::replace(triangle, old_corner, new_corner);
        return triangle;
    }

    /// Whether moving a vertex would turn one of its triangles past this cosine, those with `except` aside.
    [[nodiscard]] bool would_fold(std::uint32_t vertex, DVec3 to, std::uint32_t except, double cosine) const {
        return std::ranges::any_of(fans_[vertex], [&](std::uint32_t triangle) {
            if (has(triangle, except)) return false;
            const Triangle& t = mesh_.triangles[triangle];
            Corners corners = corners_of(mesh_.positions, t);
            corners[std::ranges::find(t, vertex) - t.begin()] = to;
            return dot(normalize(area_of(t)), normalize(area_vector(corners))) < cosine;
        });
    }

    void split_long_edges() {
        for (const auto& [size, a, b] : edges_between(kLongEdge, TriangleTree::kNoLimit)) {
            const auto middle = static_cast<std::uint32_t>(mesh_.positions.size());
            const SurfacePoint on_source = walk_to_nearest(source_, source_fans_, (at(a) + at(b)) / 2.0, homes_[a]);
            mesh_.positions.push_back(on_source.position);
            homes_.push_back(on_source.triangle);
            fans_.emplace_back();
            for (const std::uint32_t triangle : std::vector(fans_[a])) {
                if (!has(triangle, b)) continue;
                const Triangle whole = mesh_.triangles[triangle];
                set_triangle(triangle, with(whole, b, middle));
                set_triangle(static_cast<std::uint32_t>(mesh_.triangles.size()), with(whole, a, middle));
            }
        }
    }

    /// How much a merge may cost: nothing; a long edge or a corner of the border; or the shape of the surface too.
    enum class Need : std::uint8_t { kShort, kTiny, kForced };

    [[nodiscard]] bool may_merge(std::uint32_t gone, std::uint32_t kept, Need need) const {
        const bool tiny = need != Need::kShort;
        const std::vector<Spoke> spokes = spokes_of(gone);
        const auto edge = std::ranges::find(spokes, kept, &Spoke::to);
        if (edge == spokes.end() || fans_[gone].size() + fans_[kept].size() <= 2U * edge->triangles) return false;
        std::vector<DVec3> borders;
        for (const Spoke& spoke : spokes) {
            if (need != Need::kForced && distance(at(spoke.to), at(kept)) > (tiny ? 1.3 : 1) * longest_ * spacing_)
                return false;
            if (spoke.triangles != 2) borders.push_back(normalize(at(spoke.to) - at(gone)));
        }
        if (!borders.empty() && (edge->triangles == 2 || borders.size() != 2)) return false;
        if (!borders.empty() && !tiny && -dot(borders[0], borders[1]) < kCornerCosine) return false;
        // Any other neighbour in common would pinch the surface, and a lone triangle's corner would be left loose.
        int common = 0;
        for (const Spoke& spoke : spokes_of(kept)) {
            if (std::ranges::find(spokes, spoke.to, &Spoke::to) == spokes.end()) continue;
            if (++common > edge->triangles || fans_[spoke.to].size() == 1) return false;
        }
        return need == Need::kForced || !would_fold(gone, at(kept), kept, tiny ? 0 : kGentle);
    }

    bool collapse_edges_under(double shortest) {
        bool any = false;
        for (auto [size, gone, kept] : edges_between(0, shortest)) {
            if (fans_[gone].empty() || fans_[kept].empty()) continue;
            // A corner goes only if the other end cannot.
            if (!may_merge(gone, kept, Need::kShort)) {
                std::swap(gone, kept);
                if (!may_merge(gone, kept, Need::kShort)) {
                    if (size >= kTinyEdge) continue;
                    if (fans_[gone].size() < fans_[kept].size()) std::swap(gone, kept);
                    if (!may_merge(gone, kept, Need::kTiny)) std::swap(gone, kept);
                    if (!may_merge(gone, kept, Need::kTiny)) continue;
                }
            }
            merge(gone, kept);
            any = true;
        }
        return any;
    }

    void merge(std::uint32_t gone, std::uint32_t kept) {
        for (const std::uint32_t triangle : std::vector(fans_[gone]))
            set_triangle(triangle,
                         has(triangle, kept) ? Triangle{kNoIndex} : with(mesh_.triangles[triangle], gone, kept));
    }

    /// Closes the short edges that gentle steps have left, which would stretch most, and smooths what that crumples.
    /// The sheet then leaves the source, and runs through the middle of its pleats.
    void iron(double shortest) {
        std::vector<bool> is_loose(fans_.size());
        for (int round = 0; round < kIroningRounds; ++round) {
            bool any = false;
            for (auto [size, gone, kept] : edges_between(0, shortest)) {
                if (fans_[gone].empty() || fans_[kept].empty()) continue;
                if (distance(at(gone), at(kept)) >= shortest * spacing_) continue;
                if (is_corner(gone) || !may_merge(gone, kept, Need::kForced)) std::swap(gone, kept);
                if (!may_merge(gone, kept, Need::kForced)) continue;
                if (!is_corner(kept) && border_of(gone).empty() == border_of(kept).empty())
                    mesh_.positions[kept] = lerp(at(gone), at(kept), 0.5);
                merge(gone, kept);
                is_loose[kept] = any = true;
                for (const Spoke& spoke : spokes_of(kept)) is_loose[spoke.to] = true;
            }
            if (round + 1 == kIroningRounds) break;
            for (std::uint32_t vertex = 0; vertex < fans_.size(); ++vertex) {
                if (is_loose[vertex] && !fans_[vertex].empty() && smooth_if_crumpled(vertex, shortest)) any = true;
            }
            if (!any) break;
            if (std::isfinite(longest_)) flip_edges();
        }
        // What cannot be closed, as around a cuff or across a strap, is opened.
        for (int round = 0; round < kIroningRounds; ++round) {
            const std::vector<Edge> edges = edges_between(0, 0.9 * shortest);
            if (edges.empty()) break;
            for (const auto& [size, a, b] : edges) {
                const DVec3 apart =
                    normalize(at(b) - at(a)) * (std::max(shortest * spacing_ - distance(at(a), at(b)), 0.0) / 2);
                mesh_.positions[a] -= apart;
                mesh_.positions[b] += apart;
            }
        }
    }

    /// Its neighbours along the border, if it is on one.
    [[nodiscard]] std::vector<Spoke> border_of(std::uint32_t vertex) const {
        std::vector<Spoke> spokes = spokes_of(vertex);
        std::erase_if(spokes, [](const Spoke& spoke) { return spoke.triangles == 2; });
        return spokes;
    }

    /// Whether the border turns there within the cloth, and not only with its folds.
    [[nodiscard]] bool is_corner(std::uint32_t vertex) const {
        return fans_[vertex].size() <= 2 && angle_at(vertex) < 2.2;
    }

    [[nodiscard]] double angle_at(std::uint32_t vertex) const {
        double angle = 0;
        for (const std::uint32_t triangle : fans_[vertex]) {
            Triangle t = mesh_.triangles[triangle];
            std::ranges::rotate(t, std::ranges::find(t, vertex));
            angle += physcore::trig::atan2(2 * length(area_of(t)), dot(at(t[1]) - at(vertex), at(t[2]) - at(vertex)));
        }
        return angle;
    }

    bool smooth_if_crumpled(std::uint32_t vertex, double shortest) {
        DVec3 facing;
        for (const std::uint32_t triangle : fans_[vertex]) facing += area_of(mesh_.triangles[triangle]);
        const auto is_crumpled = [&](std::uint32_t triangle) {
            const Triangle& t = mesh_.triangles[triangle];
            return dot(normalize(area_of(t)), normalize(facing)) < kCrumpled ||
                   least_height(corners_of(mesh_.positions, t)) < 0.5 * kTinyEdge * spacing_;
        };
        if (std::ranges::none_of(fans_[vertex], is_crumpled) || is_corner(vertex)) return false;
        std::vector<Spoke> around = border_of(vertex);
        if (around.empty()) around = spokes_of(vertex);
        DVec3 pull;
        for (const Spoke& spoke : around) pull += at(spoke.to) - at(vertex);
        const DVec3 smoothed = at(vertex) + pull * (0.5 / static_cast<double>(around.size()));
        // A narrow tube is as crumpled as a pleat, and would shrink to a thread.
        const auto is_crowded = [&](const Spoke& spoke) {
            return distance(smoothed, at(spoke.to)) < std::min(shortest * spacing_, distance(at(vertex), at(spoke.to)));
        };
        if (std::ranges::any_of(around, is_crowded)) return false;
        mesh_.positions[vertex] = smoothed;
        return true;
    }

    /// Merges the blunt corner of each with the nearer of the other two. The one that is on a border stays.
    void drop_flat_triangles() {
        for (std::size_t index = 0; index < mesh_.triangles.size(); ++index) {
            Triangle t = mesh_.triangles[index];
            if (t[0] == kNoIndex || least_height(corners_of(mesh_.positions, t)) >= kFlatShare * kTinyEdge * spacing_)
                continue;
            const auto opposite = [&](int k) { return distance(at(t[(k + 1) % 3]), at(t[(k + 2) % 3])); };
            std::ranges::rotate(t, t.begin() + std::ranges::max({0, 1, 2}, {}, opposite));
            const std::uint32_t nearer = opposite(2) < opposite(1) ? t[1] : t[2];
            if (distance(at(t[0]), at(nearer)) >= spacing_) continue;
            if (may_merge(t[0], nearer, Need::kTiny)) {
                merge(t[0], nearer);
            } else if (may_merge(nearer, t[0], Need::kTiny)) {
                merge(nearer, t[0]);
            }
        }
    }

    /// Toward Delaunay's triangulation.
    void flip_edges() {
        for (std::uint32_t first = 0; first < mesh_.triangles.size(); ++first) {
            for (int side = 0; side < 3 && mesh_.triangles[first][0] != kNoIndex; ++side) flip_edge(first, side);
        }
    }

    void flip_edge(std::uint32_t first, int side) {
        const Triangle one = mesh_.triangles[first];
        const std::uint32_t a = one[side], b = one[(side + 1) % 3], c = one[(side + 2) % 3];
        const auto is_across = [&](std::uint32_t triangle) { return triangle != first && has(triangle, b); };
        if (std::ranges::count_if(fans_[a], is_across) != 1) return;
        const std::uint32_t second = *std::ranges::find_if(fans_[a], is_across);
        const Triangle other = mesh_.triangles[second];
        const std::uint32_t d = other[0] + other[1] + other[2] - a - b;
        const auto cosine_at = [&](std::uint32_t apex) {
            return dot(normalize(at(a) - at(apex)), normalize(at(b) - at(apex)));
        };
        if (cosine_at(c) + cosine_at(d) > -0.01) return;
        if (std::ranges::any_of(fans_[c], [&](std::uint32_t triangle) { return has(triangle, d); })) return;
        const Triangle left{a, d, c};
        const Triangle right{d, b, c};
        const DVec3 facing = normalize(area_of(one) + area_of({b, a, d}));
        if (std::min(dot(normalize(area_of(left)), facing), dot(normalize(area_of(right)), facing)) < kGentle) return;
        const double fold = dot(normalize(area_of(one)), normalize(area_of({b, a, d})));
        if (fold < kGentle && std::min(cosine_at(c), cosine_at(d)) > -kGentle) return;
        set_triangle(first, left);
        set_triangle(second, right);
    }

    void relax() {
        for (std::uint32_t vertex = 0; vertex < fans_.size(); ++vertex) {
            if (fans_[vertex].empty()) continue;
            const std::vector<Spoke> spokes = spokes_of(vertex);
            if (std::ranges::any_of(spokes, [](const Spoke& spoke) { return spoke.triangles != 2; })) continue;
            DVec3 pull;
            for (const Spoke& spoke : spokes) pull += (at(spoke.to) - at(vertex)) / static_cast<double>(spokes.size());
            DVec3 normal;
            for (const std::uint32_t triangle : fans_[vertex]) normal += area_of(mesh_.triangles[triangle]);
            normal = normalize(normal);
            const SurfacePoint on_source =
                walk_to_nearest(source_, source_fans_, at(vertex) + pull - normal * dot(pull, normal), homes_[vertex]);
            if (would_fold(vertex, on_source.position, kNoIndex, kGentle)) continue;
            mesh_.positions[vertex] = on_source.position;
            homes_[vertex] = on_source.triangle;
        }
    }

    /// Spreads over the source from the triangles on which the new vertices lie.
    [[nodiscard]] std::vector<std::uint32_t> match_triangles() const {
        std::vector<std::uint32_t> matches(source_.triangles.size(), kNoIndex);
        std::vector<std::uint32_t> reached;
        const auto reach = [&](std::uint32_t triangle, std::uint32_t match) {
            if (matches[triangle] != kNoIndex) return;
            matches[triangle] = match;
            reached.push_back(triangle);
        };
        for (std::uint32_t vertex = 0; vertex < fans_.size(); ++vertex) {
            if (!fans_[vertex].empty()) reach(homes_[vertex], fans_[vertex][0]);
        }
        for (std::size_t next = 0; next < reached.size(); ++next) {
            const std::uint32_t from = reached[next];
            for (const std::uint32_t corner : source_.triangles[from]) {
                for (const std::uint32_t triangle : source_fans_[corner]) reach(triangle, matches[from]);
            }
        }
        return matches;
    }

    const Mesh& source_;
    Fans source_fans_;
    double spacing_;
    double longest_ = kLongEdge;

    /// A triangle that is gone begins with `kNoIndex`, and a vertex that is gone has an empty fan.
    Mesh mesh_;
    Fans fans_;

    /// The source's triangle under each vertex.
    std::vector<std::uint32_t> homes_;
};

}  // namespace

double least_height(const Corners& corners) {
    const auto& [a, b, c] = corners;
    return 2 * length(area_vector(corners)) / std::max({distance(a, b), distance(b, c), distance(c, a), 1e-300});
}

EvenSheet remesh_evenly(const Mesh& source, double spacing) {
    return Remesher(source, tessellate(source, kLongEdge * spacing).mesh, spacing).make_even();
}

EvenSheet drop_short_edges(const Mesh& source, double shortest) {
    return Remesher(source, tessellate(source, TriangleTree::kNoLimit).mesh, shortest / kTinyEdge).drop_short_edges();
}

}  // namespace pipelines::cloth
