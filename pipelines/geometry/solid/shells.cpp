#include "pipelines/geometry/solid/shells.h"

#include "physcore/math/trig.h"
#include "pipelines/geometry/solid/topology.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace pipelines {
namespace {

namespace trig = physcore::trig;

/// Triangles on one edge that are less than this angle apart lie on each other. Radians.
constexpr double kCoincident = 1e-3;

/// Neighbours whose normals have a lower cosine than this are back to back.
constexpr double kOpposed = -0.8;

/// The share of a region's border that must disagree with its neighbours for one of them to be wound wrongly.
constexpr double kDisagreement = 0.45;

DVec3 normal_of(const Surface& surface, std::uint32_t triangle) {
    return normalize(area_vector(surface.corners(triangle)));
}

void note_face(RepairLog& log, RepairKind kind, const Surface& surface, std::uint32_t triangle) {
    const Corners corners = surface.corners(triangle);
    log.note(kind, centroid(corners), surface.faces[triangle].tag, length(area_vector(corners)));
}

bool agrees(std::span<const HalfEdge> edge) { return edge.size() == 2 && edge[0].ascends() != edge[1].ascends(); }

/// Which edges join two triangles of one surface. Where the two disagree, either one was drawn the wrong way round,
/// and then disagreement makes up much of its region's border; or two open parts merely meet along their rims.
std::vector<bool> find_joins(const Surface& surface, const EdgeTable& edges) {
    std::vector<bool> joins(edges.size());
    std::vector<std::uint32_t> border;
    DisjointSets regions(surface.triangles.size());
    for (std::uint32_t edge = 0; edge < edges.size(); ++edge) {
        joins[edge] = agrees(edges[edge]);
        if (joins[edge]) regions.join(edges[edge][0].triangle(), edges[edge][1].triangle());
        if (!joins[edge] && edges[edge].size() <= 2) border.push_back(edge);
    }
    std::vector<double> lead(surface.triangles.size());
    for (const std::uint32_t edge : border) {
        for (const HalfEdge& half : edges[edge]) {
            const double size = distance(surface.positions[half.from], surface.positions[half.to]);
            lead[regions.find(half.triangle())] +=
                size * (edges[edge].size() == 2 ? 1 - kDisagreement : -kDisagreement);
        }
    }
    for (const std::uint32_t edge : border) {
        if (edges[edge].size() != 2) continue;
        const std::uint32_t a = edges[edge][0].triangle(), b = edges[edge][1].triangle();
        // Two that lie on each other and face the same way are flush faces of two parts.
        if (distance(normal_of(surface, a), normal_of(surface, b)) <= kCoincident) continue;
        joins[edge] = lead[regions.find(a)] > 0 || lead[regions.find(b)] > 0 || surface.faces[a].two_sided ||
                      surface.faces[b].two_sided;
    }
    return joins;
}

/// Two-sided triangles are either a card, or the wall where two closed parts touch and each needs its own side.
std::vector<bool> find_walls(const Surface& surface, const EdgeTable& edges) {
    const std::size_t count = surface.triangles.size();
    DisjointSets groups(count);
    std::vector<std::uint32_t> loose, held;
    for (std::size_t edge = 0; edge < edges.size(); ++edge) {
        std::uint32_t first = kNoIndex;
        std::size_t one_sided = 0;
        for (const HalfEdge& half : edges[edge]) {
            if (!surface.faces[half.triangle()].two_sided) {
                ++one_sided;
                continue;
            }
            if (first == kNoIndex) first = half.triangle();
            groups.join(first, half.triangle());
        }
        if (first == kNoIndex) continue;
        if (edges[edge].size() == 1 || one_sided == 1) loose.push_back(first);
        if (one_sided > 1) held.push_back(first);
    }
    std::vector<bool> is_wall(count);
    for (const std::uint32_t triangle : held) is_wall[groups.find(triangle)] = true;
    for (const std::uint32_t triangle : loose) is_wall[groups.find(triangle)] = false;
    for (std::uint32_t triangle = 0; triangle < count; ++triangle) is_wall[triangle] = is_wall[groups.find(triangle)];
    return is_wall;
}

/// Winds each patch (triangles linked by plain edges) one way. Returns each triangle's patch.
std::vector<std::uint32_t> orient_patches(Surface& surface, const EdgeTable& edges) {
    struct Link {
        std::uint32_t triangle = kNoIndex;
        bool disagrees = false;
    };
    const std::size_t count = surface.triangles.size();
    std::vector<Link> links(3 * count);
    const std::vector<bool> joins = find_joins(surface, edges);
    for (std::size_t index = 0; index < edges.size(); ++index) {
        const auto edge = edges[index];
        if (!joins[index]) continue;
        const bool disagrees = edge[0].ascends() == edge[1].ascends();
        links[edge[0].id] = {edge[1].triangle(), disagrees};
        links[edge[1].id] = {edge[0].triangle(), disagrees};
    }

    std::vector<std::uint32_t> patch_of(count, kNoIndex), members;
    std::vector<bool> against_seed(count);
    for (std::uint32_t seed = 0; seed < count; ++seed) {
        if (patch_of[seed] != kNoIndex) continue;
        patch_of[seed] = seed;
        members.assign(1, seed);
        double vote = 0;
        for (std::size_t next = 0; next < members.size(); ++next) {
            const std::uint32_t triangle = members[next];
            const double weight =
                surface.faces[triangle].two_sided ? 0 : length(area_vector(surface.corners(triangle)));
            vote += against_seed[triangle] ? -weight : weight;
            for (const Link& link : std::span(links).subspan(3 * triangle, 3)) {
                if (link.triangle == kNoIndex || patch_of[link.triangle] != kNoIndex) continue;
                patch_of[link.triangle] = seed;
                against_seed[link.triangle] = against_seed[triangle] != link.disagrees;
                members.push_back(link.triangle);
            }
        }
        for (const std::uint32_t triangle : members) {
            if (against_seed[triangle] == (vote >= 0)) surface.turn(triangle);
        }
    }
    return patch_of;
}

/// Gives each half-edge a twin that runs the other way, where there is one.
class EdgePairing {
public:
    EdgePairing(const Surface& surface, std::span<const std::uint32_t> patch_of)
        : surface_(surface), patch_of_(patch_of), twins_(3 * surface.triangles.size(), kNoIndex) {}

    std::vector<std::uint32_t> run(const EdgeTable& edges) && {
        for (std::size_t index = 0; index < edges.size(); ++index) {
            const auto edge = edges[index];
            if (agrees(edge)) link(edge[0].id, edge[1].id);
            if (edge.size() <= 2) continue;
            pair_within_patches({edge.begin(), edge.end()});
            pair_around(edge);
        }
        return std::move(twins_);
    }

private:
    void link(std::uint32_t a, std::uint32_t b) {
        twins_[a] = b;
        twins_[b] = a;
    }

    /// A patch that reaches the edge from both sides closes on itself, whatever passes through it there.
    void pair_within_patches(std::vector<HalfEdge> halves) {
        const auto patch = [&](const HalfEdge& half) { return patch_of_[half.triangle()]; };
        std::ranges::stable_sort(halves, {}, patch);
        for (std::size_t first = 0, end = 0; first < halves.size(); first = end) {
            while (end < halves.size() && patch(halves[end]) == patch(halves[first])) ++end;
            if (end - first == 2 && halves[first].ascends() != halves[first + 1].ascends()) {
                link(halves[first].id, halves[first + 1].id);
            }
        }
    }

    /// Going round the edge, a descending half-edge opens a wedge of matter and an ascending one closes it: they
    /// match as brackets do. Of two that coincide the closing one comes first, so parts that touch stay apart.
    void pair_around(std::span<const HalfEdge> halves) {
        const DVec3 start = surface_.positions[std::min(halves[0].from, halves[0].to)];
        const DVec3 axis = normalize(surface_.positions[std::max(halves[0].from, halves[0].to)] - start);
        const DVec3 u = perpendicular(axis), v = cross(axis, u);
        std::vector<std::tuple<double, std::uint32_t, bool>> wings;
        for (const HalfEdge& half : halves) {
            const DVec3 wing = surface_.corners(half.triangle())[half.opposite_corner()] - start;
            const double angle = trig::atan2(dot(wing, v), dot(wing, u)) - (half.ascends() ? kCoincident : 0);
            wings.emplace_back(angle < 0 ? angle + 2 * trig::kPi : angle, half.id, half.ascends());
        }
        std::ranges::sort(wings);
        std::vector<std::uint32_t> opened;
        for (int lap = 0; lap < 2; ++lap) {
            for (const auto& [angle, id, closes] : wings) {
                if (twins_[id] != kNoIndex) continue;
                if (!closes && lap == 0) opened.push_back(id);
                if (!closes || opened.empty()) continue;
                link(id, opened.back());
                opened.pop_back();
            }
        }
    }

    const Surface& surface_;
    std::span<const std::uint32_t> patch_of_;
    std::vector<std::uint32_t> twins_;
};

std::vector<std::vector<std::uint32_t>> connected_triangles(std::span<const std::uint32_t> twins) {
    const std::size_t count = twins.size() / 3;
    DisjointSets sets(count);
    for (std::uint32_t id = 0; id < twins.size(); ++id) {
        if (twins[id] < id) sets.join(id / 3, twins[id] / 3);
    }
    std::vector<std::vector<std::uint32_t>> groups;
    std::vector<std::uint32_t> group_of(count);
    for (std::uint32_t triangle = 0; triangle < count; ++triangle) {
        if (sets.find(triangle) == triangle) {
            group_of[triangle] = static_cast<std::uint32_t>(groups.size());
            groups.emplace_back();
        }
        groups[group_of[sets.find(triangle)]].push_back(triangle);
    }
    return groups;
}

/// Chains steps (from, to) into loops that visit no vertex twice. As many steps leave each vertex as reach it.
std::vector<Loop> chain_loops(std::vector<std::pair<std::uint32_t, std::uint32_t>> steps, std::size_t vertex_count) {
    if (steps.empty()) return {};
    std::ranges::sort(steps);
    std::vector<std::uint32_t> next_step(vertex_count, kNoIndex), place(vertex_count, kNoIndex);
    for (auto i = static_cast<std::uint32_t>(steps.size()); i-- > 0;) next_step[steps[i].first] = i;

    std::vector<Loop> loops;
    for (const auto& step : steps) {
        Loop path;
        for (std::uint32_t at = step.first; next_step[at] < steps.size() && steps[next_step[at]].first == at;) {
            place[at] = static_cast<std::uint32_t>(path.size());
            path.push_back(at);
            at = steps[next_step[at]++].second;
            if (place[at] == kNoIndex) continue;
            Loop loop(path.begin() + place[at], path.end());
            path.resize(place[at]);
            for (const std::uint32_t vertex : loop) place[vertex] = kNoIndex;
            if (loop.size() >= 3) loops.push_back(std::move(loop));
        }
    }
    return loops;
}

/// Cuts shells out of a surface whose half-edges are paired.
class ShellCutter {
public:
    ShellCutter(const Surface& surface, std::vector<std::uint32_t> twins)
        : surface_(surface),
          twins_(std::move(twins)),
          local_(surface.positions.size(), kNoIndex),
          in_front_(surface.triangles.size()) {}

    std::vector<Shell> run(RepairLog& log) {
        std::vector<Shell> shells;
        for (const auto& triangles : connected_triangles(twins_)) {
            Shell shell = cut(triangles);
            if (shell.rims.empty()) keep_one_side_of_card(shell, triangles, log);
            shells.push_back(std::move(shell));
        }
        return shells;
    }

private:
    Shell cut(std::span<const std::uint32_t> triangles) {
        Shell shell;
        std::vector<std::pair<std::uint32_t, std::uint32_t>> rim_steps;
        for (const std::uint32_t index : triangles) {
            Triangle triangle = surface_.triangles[index];
            for (std::uint32_t& vertex : triangle) {
                if (local_[vertex] == kNoIndex) {
                    local_[vertex] = static_cast<std::uint32_t>(shell.art.positions.size());
                    shell.art.positions.push_back(surface_.positions[vertex]);
                    shell.bounds.add(surface_.positions[vertex]);
                }
                vertex = local_[vertex];
            }
            for (int edge = 0; edge < 3; ++edge) {
                const std::uint32_t twin = twins_[3 * index + edge];
                if (twin == kNoIndex || in_front_[twin / 3] != in_front_[index]) {
                    rim_steps.emplace_back(triangle[(edge + 1) % 3], triangle[edge]);
                }
            }
            shell.art.triangles.push_back(triangle);
            shell.art.faces.push_back(surface_.faces[index]);
            shell.area += length(area_vector(surface_.corners(index)));
        }
        for (const std::uint32_t index : triangles) {
            for (const std::uint32_t vertex : surface_.triangles[index]) local_[vertex] = kNoIndex;
        }
        shell.rims = chain_loops(std::move(rim_steps), shell.art.positions.size());
        return shell;
    }

    /// A card whose back was triangulated differently looks closed. Its front is half of it, ends at a fold all
    /// round, and either has all the vertices or leaves no room behind it.
    void keep_one_side_of_card(Shell& shell, std::span<const std::uint32_t> triangles, RepairLog& log) {
        const double thickness = 2 * std::abs(shell.volume_with({})) / shell.area / shell.bounds.diagonal();
        if (thickness > 0.02) return;
        std::vector<std::uint32_t> front{triangles[0]};
        in_front_[triangles[0]] = true;
        for (std::size_t next = 0; next < front.size(); ++next) {
            const DVec3 normal = normal_of(surface_, front[next]);
            for (const std::uint32_t twin : std::span(twins_).subspan(3 * front[next], 3)) {
                if (twin == kNoIndex || in_front_[twin / 3] || dot(normal, normal_of(surface_, twin / 3)) < kOpposed)
                    continue;
                in_front_[twin / 3] = true;
                front.push_back(twin / 3);
            }
        }
        if (front.size() == triangles.size()) return;
        Shell card = cut(front);
        if (std::abs(card.area / shell.area - 0.5) > 0.05) return;
        if (card.art.positions.size() < shell.art.positions.size() && thickness > 2e-6) return;
        for (const std::uint32_t triangle : triangles) {
            if (!in_front_[triangle]) note_face(log, RepairKind::kDoubled, surface_, triangle);
        }
        for (Face& face : card.art.faces) face = {.tag = face.tag, .two_sided = true, .back_tag = face.tag};
        shell = std::move(card);
    }

    const Surface& surface_;
    std::vector<std::uint32_t> twins_;
    std::vector<std::uint32_t> local_;
    std::vector<bool> in_front_;
};

void note_non_manifold(const Surface& surface, const EdgeTable& edges, RepairLog& log) {
    for (std::size_t edge = 0; edge < edges.size(); ++edge) {
        if (edges[edge].size() <= 2) continue;
        const HalfEdge half = edges[edge][0];
        const DVec3 start = surface.positions[half.from], end = surface.positions[half.to];
        log.note(RepairKind::kNonManifold, lerp(start, end, 0.5), surface.faces[half.triangle()].tag,
                 distance(start, end));
    }
}

}  // namespace

double Shell::volume_with(std::span<const Triangle> lids) const {
    const DVec3 origin = bounds.center();
    double sum = 0;
    for (const auto triangles : {std::span<const Triangle>(art.triangles), lids}) {
        for (const Triangle& triangle : triangles) {
            const Corners corners = corners_of(art.positions, triangle);
            sum += dot(corners[0] - origin, area_vector(corners));
        }
    }
    return sum / 3;
}

std::vector<Shell> split_into_shells(Surface surface, RepairLog& log) {
    EdgeTable edges(surface.triangles, surface.positions.size());
    note_non_manifold(surface, edges, log);
    const std::vector<bool> is_wall = find_walls(surface, edges);
    std::vector<std::uint32_t> patch_of = orient_patches(surface, edges);

    const auto count = static_cast<std::uint32_t>(surface.triangles.size());
    for (std::uint32_t triangle = 0; triangle < count; ++triangle) {
        if (is_wall[triangle]) {
            surface.triangles.push_back(surface.triangles[triangle]);
            surface.faces.push_back(surface.faces[triangle]);
            surface.turn(surface.triangles.size() - 1);
            patch_of.push_back(count + patch_of[triangle]);
        } else if (surface.faces[triangle].two_sided) {
            note_face(log, RepairKind::kDoubled, surface, triangle);
        }
    }
    if (std::ranges::any_of(surface.faces, [](const Face& face) { return face.turned || face.two_sided; })) {
        edges = EdgeTable(surface.triangles, surface.positions.size());
    }
    return ShellCutter(surface, EdgePairing(surface, patch_of).run(edges)).run(log);
}

}  // namespace pipelines
