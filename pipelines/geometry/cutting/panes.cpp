#include "pipelines/geometry/cutting/panes.h"

#include "pipelines/geometry/cutting/chains.h"
#include "pipelines/geometry/solid/caps.h"

#include <algorithm>
#include <map>

namespace pipelines::cutting {
namespace {

/// So much of a pane's area lies parallel, within the cosine.
constexpr double kParallelShare = 0.75;
constexpr double kParallel = 0.97;

/// The most that a pane is thick, over the side of a square of its area; and the same where only its shape says so.
constexpr double kThickestPane = 0.2;
constexpr double kThickestGuess = 0.09;

/// Smaller glass is a trimming. A share of the diagonal.
constexpr double kLeastPaneSide = 0.04;

/// A connected, flat stretch of what may be glass.
struct Glazing {
    std::vector<std::uint32_t> triangles;
    std::uint32_t part = 0;
    DVec3 center;
    DVec3 normal;

    /// Of the square that has the area of one face.
    double side = 0;
    double depth = 0;

    /// In the direction of its own edges. Empty unless it has exactly one.
    Loop rim;
};

Corners surface_corners(const Solid& solid, std::uint32_t triangle) {
    return corners_of(solid.surface.positions, solid.surface.triangles[triangle]);
}

Loop only_rim(const Solid& solid, std::span<const std::uint32_t> triangles) {
    Chain border;
    for (const std::uint32_t index : triangles) {
        const Triangle& triangle = solid.surface.triangles[index];
        for (int corner = 0; corner < 3; ++corner) border.push_back({triangle[corner], triangle[(corner + 1) % 3]});
    }
    cancel_opposites(border);
    std::ranges::sort(border);
    Loop rim;
    for (auto edge = border.begin(); edge != border.end() && rim.size() <= border.size();) {
        rim.push_back(edge->from);
        if (edge->to == rim.front()) break;
        edge = std::ranges::lower_bound(border, edge->to, {}, &Edge::from);
    }
    return rim.size() == border.size() ? rim : Loop{};
}

/// Nothing unless it is flat.
std::optional<Glazing> measure_glazing(const Solid& solid, std::vector<std::uint32_t> triangles) {
    const auto area_of = [&](std::uint32_t triangle) { return area_vector(surface_corners(solid, triangle)); };
    const std::uint32_t largest =
        std::ranges::max(triangles, {}, [&](std::uint32_t triangle) { return length_squared(area_of(triangle)); });
    Glazing glazing{.part = solid.part_of[largest], .normal = normalize(area_of(largest))};
    double total = 0, front = 0, back = 0, low = DAabb::kHuge, high = -DAabb::kHuge;
    for (const std::uint32_t triangle : triangles) {
        const Corners corners = surface_corners(solid, triangle);
        const double area = length(area_vector(corners)), facing = dot(area_vector(corners), glazing.normal);
        total += area;
        glazing.center += centroid(corners) * area;
        if (std::abs(facing) > kParallel * area) (facing > 0 ? front : back) += area;
        for (const DVec3& corner : corners) {
            low = std::min(low, dot(corner, glazing.normal));
            high = std::max(high, dot(corner, glazing.normal));
        }
    }
    glazing.center = glazing.center / total;
    glazing.side = std::sqrt(front);
    glazing.depth = high - low;
    if (front + back < kParallelShare * total || glazing.depth > kThickestPane * glazing.side ||
        glazing.side < kLeastPaneSide * solid.bounds.diagonal())
        return std::nullopt;
    glazing.rim = only_rim(solid, triangles);
    glazing.triangles = std::move(triangles);
    return glazing;
}

std::vector<Glazing> find_glazings(const Solid& solid, physcore::FunctionRef<bool(std::uint32_t)> is_wanted) {
    DisjointSets sets(solid.surface.positions.size());
    std::vector<std::uint32_t> wanted;
    for (std::uint32_t triangle = 0; triangle < solid.surface.triangles.size(); ++triangle) {
        if (!is_wanted(solid.surface.tags[triangle])) continue;
        wanted.push_back(triangle);
        for (const std::uint32_t corner : solid.surface.triangles[triangle])
            sets.join(solid.surface.triangles[triangle][0], corner);
    }
    std::map<std::uint32_t, std::vector<std::uint32_t>> patches;
    for (const std::uint32_t triangle : wanted)
        patches[sets.find(solid.surface.triangles[triangle][0])].push_back(triangle);
    std::vector<Glazing> glazings;
    for (auto& [vertex, triangles] : patches) {
        if (auto glazing = measure_glazing(solid, std::move(triangles))) glazings.push_back(std::move(*glazing));
    }
    return glazings;
}

/// Whether a ray meets a part that is not among `passed`.
bool meets_other_part(const Solid& solid, DVec3 point, DVec3 direction, const std::vector<bool>& passed) {
    while (const std::optional<SurfacePoint> hit = solid.tree.cast_ray(point, direction)) {
        if (!passed[solid.part_of[hit->triangle]]) return true;
        point = hit->position + direction * (1e-6 * solid.bounds.diagonal());
    }
    return false;
}

/// Keeps those that are thin and upright, with other art all round them and little before or behind.
void keep_those_in_openings(const Solid& solid, std::vector<Glazing>& glazings) {
    const auto is_framed = [&](const Glazing& glazing) {
        if (glazing.depth > kThickestGuess * glazing.side || std::abs(glazing.normal.y) > 0.5) return false;
        std::vector<bool> own(solid.parts.size());
        own[glazing.part] = true;
        const DVec3 level = normalize(cross(glazing.normal, DVec3{0, 1, 0})), up = cross(level, glazing.normal);
        return std::ranges::all_of(std::array{level, -level, up, -up}, [&](DVec3 direction) {
            return meets_other_part(solid, glazing.center, direction, own);
        });
    };
    std::erase_if(glazings, [&](const Glazing& glazing) { return !is_framed(glazing); });
    std::vector<bool> framed(solid.parts.size());
    for (const Glazing& glazing : glazings) framed[glazing.part] = true;
    std::erase_if(glazings, [&](const Glazing& glazing) {
        double clear = 0, all = 0;
        for (const std::uint32_t triangle : glazing.triangles) {
            const Corners corners = surface_corners(solid, triangle);
            const double area = length(area_vector(corners));
            for (const DVec3& corner : corners) {
                const DVec3 point = lerp(centroid(corners), corner, 0.3);
                all += area;
                if (!meets_other_part(solid, point, glazing.normal, framed) &&
                    !meets_other_part(solid, point, -glazing.normal, framed))
                    clear += area;
            }
        }
        return clear < 0.4 * all;
    });
}

bool are_front_and_back(const Solid& solid, const Glazing& a, const Glazing& b) {
    const bool are_sheets =
        solid.parts[a.part].kind == PartKind::kSheet && solid.parts[b.part].kind == PartKind::kSheet;
    const double gap = dot(a.center - b.center, a.normal);
    return !a.rim.empty() && !b.rim.empty() && (a.part == b.part || are_sheets) &&
           dot(a.normal, b.normal) < -kParallel && gap > (are_sheets ? solid.sheet_thickness : 0) &&
           distance(a.center, b.center) < std::min(kThickestPane * a.side, 2 * gap) &&
           std::abs(a.side - b.side) < 0.1 * a.side;
}

}  // namespace

std::vector<Pane> find_panes(const Solid& solid, std::span<const Stuff> stuffs) {
    if (stuffs.empty()) return {};
    std::vector<Glazing> glazings =
        find_glazings(solid, [&](std::uint32_t tag) { return stuffs[tag].breaking == Breaking::kGlass; });
    if (glazings.empty()) {
        glazings = find_glazings(solid, [&](std::uint32_t tag) { return stuffs[tag].may_be_pane; });
        keep_those_in_openings(solid, glazings);
    }
    std::vector<Pane> panes;
    for (auto front = glazings.begin(); front != glazings.end(); ++front) {
        if (front->triangles.empty()) continue;
        const SolidPart& part = solid.parts[front->part];
        const auto back = std::find_if(front + 1, glazings.end(), [&](const Glazing& other) {
            return !other.triangles.empty() && are_front_and_back(solid, *front, other);
        });
        Pane pane{front->triangles};
        if (back != glazings.end()) {
            std::ranges::copy(std::exchange(back->triangles, {}), std::back_inserter(pane.triangles));
            pane.edge = join_rims(solid.surface.positions, front->rim, back->rim).triangles;
            for (Triangle& triangle : pane.edge) triangle = reversed(triangle);
        } else if (part.kind == PartKind::kSheet) {
            pane.is_sheet = true;
        } else if (part.kind == PartKind::kCavity || pane.triangles.size() < part.end_triangle - part.first_triangle) {
            // It is painted on something solid.
            continue;
        }
        panes.push_back(std::move(pane));
    }
    return panes;
}

}  // namespace pipelines::cutting
