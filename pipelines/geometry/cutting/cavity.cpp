#include "pipelines/geometry/cutting/cavity.h"

#include "physcore/math/trig.h"
#include "pipelines/geometry/fit/polytope.h"
#include "pipelines/geometry/mesh_parts.h"

#include <algorithm>

namespace pipelines::cutting {
namespace {

/// A cavity takes at least this share of the box that has the matter's spread.
constexpr double kLeastRoom = 0.15;

/// How far a simplified profile may cut into the wall, and how much it may thicken it. Shares of the wall.
constexpr double kMostThinning = 0.25;
constexpr double kMostThickening = 0.6;

/// The profile is measured at so many heights for each thickness of the wall.
constexpr int kLevelsPerWall = 2;

/// A finer survey of the surface than this share of the diagonal takes too long.
constexpr double kFinestSurvey = 0.008;

struct SurveyedSurface {
    std::vector<DVec3> exposed;
    std::vector<DVec3> buried;
};

void survey(const Solid& solid, const Corners& corners, DVec3 aside, double spacing, SurveyedSurface& surface) {
    const DVec3 middle = centroid(corners);
    if (farthest_corner_squared(corners, middle) > spacing * spacing) {
        for (const Corners& half : bisect(corners)) survey(solid, half, aside, spacing, surface);
    } else if (solid.contains(middle + aside)) {
        surface.buried.push_back(middle);
    } else {
        surface.exposed.insert(surface.exposed.end(), {middle, corners[0], corners[1], corners[2]});
    }
}

std::vector<DVec3> in_frame(std::vector<DVec3> points, const Cavity& cavity) {
    for (DVec3& point : points) point = transpose_times(cavity.axes, point - cavity.origin);
    return points;
}

/// The deviation of the matter along each of the axes.
DVec3 deviations_along(const Spread& matter, const DMat3& axes) {
    DVec3 deviations;
    for (int axis = 0; axis < 3; ++axis)
        deviations[axis] = length(multiply(transpose_times(matter.axes, axes[axis]), matter.deviations));
    return deviations;
}

/// Swells a box of the matter's proportions until it meets the surface, and then pushes out each side by itself.
double fit_box_cavity(std::span<const DVec3> points, DVec3 proportions, double wall, Cavity& cavity) {
    double scale = DAabb::kHuge;
    for (const DVec3& point : points) {
        const DVec3 room = abs(point) - DVec3{wall, wall, wall};
        scale = std::min(scale, std::max({room.x / proportions.x, room.y / proportions.y, room.z / proportions.z}));
    }
    if (!(scale > 0)) return 0;
    DAabb& box = cavity.box = {proportions * -scale, proportions * scale};
    for (int axis = 0; axis < 3; ++axis) {
        const DAabb shaft = box.grown(wall / 2);
        double low = -DAabb::kHuge, high = DAabb::kHuge;
        for (DVec3 point : points) {
            const double along = std::exchange(point[axis], 0);
            if (!shaft.contains(point)) continue;
            if (along < 0) low = std::max(low, along);
            if (along > 0) high = std::min(high, along);
        }
        if (low > -DAabb::kHuge) box.low[axis] = std::min(box.low[axis], low + wall);
        if (high < DAabb::kHuge) box.high[axis] = std::max(box.high[axis], high - wall);
    }
    return box.size().x * box.size().y * box.size().z;
}

double lathe_radius(DVec3 point, double aspect) { return length(DVec3{point.x, point.y / aspect, 0}); }

/// The few rings between which straight walls follow the profile.
std::vector<Cavity::Ring> simplify_profile(std::span<const Cavity::Ring> profile, double wall) {
    const auto follows = [&](std::size_t first, std::size_t last) {
        for (std::size_t at = first + 1; at < last; ++at) {
            const double share = static_cast<double>(at - first) / static_cast<double>(last - first);
            const double over =
                profile[first].radius + share * (profile[last].radius - profile[first].radius) - profile[at].radius;
            if (over > kMostThinning * wall || over < -kMostThickening * wall) return false;
        }
        return true;
    };
    std::vector<Cavity::Ring> rings{profile.front()};
    for (std::size_t first = 0; first + 1 < profile.size();) {
        std::size_t last = profile.size() - 1;
        while (!follows(first, last)) --last;
        rings.push_back(profile[first = last]);
    }
    return rings;
}

/// At each height, the widest ring that keeps a wall's thickness from every point.
double fit_turned_cavity(const Solid& solid, std::span<const DVec3> points, double wall, Cavity& cavity) {
    DAabb bounds;
    for (const DVec3& point : points) bounds.add(point);
    const double step = wall / kLevelsPerWall;
    const auto count = static_cast<int>(bounds.size().z / step) + 1;
    std::vector<Cavity::Ring> profile(count);
    for (int level = 0; level < count; ++level) profile[level] = {bounds.low.z + level * step, DAabb::kHuge};
    for (const DVec3& point : points) {
        const int nearest = static_cast<int>((point.z - bounds.low.z) / step);
        const double radius = lathe_radius(point, cavity.aspect);
        for (int level = std::max(nearest - kLevelsPerWall, 0); level <= nearest + kLevelsPerWall && level < count;
             ++level) {
            const double rise = profile[level].height - point.z;
            if (std::abs(rise) >= wall) continue;
            const double clearance = std::sqrt(wall * wall - rise * rise) / std::min(cavity.aspect, 1.0);
            profile[level].radius = std::min(profile[level].radius, radius - clearance);
        }
    }

    double best = 0;
    const auto is_open = [&](const Cavity::Ring& ring) { return ring.radius > wall && ring.radius < DAabb::kHuge / 2; };
    for (auto end = profile.begin(); end != profile.end();) {
        const auto first = std::find_if(end, profile.end(), is_open);
        end = std::find_if_not(first, profile.end(), is_open);
        if (end - first < 4 || !solid.contains(cavity.place({0, 0, first[1].height}))) continue;
        double volume = 0, widest = 0;
        for (const Cavity::Ring& ring : std::span(first, end)) {
            volume += physcore::trig::kPi * ring.radius * ring.radius * cavity.aspect * step;
            widest = std::max(widest, ring.radius);
        }
        if (volume <= best) continue;
        best = volume;
        cavity.rings = simplify_profile({first + 1, end - 1}, wall);
        cavity.box = {{-widest, -widest * cavity.aspect, first->height},
                      {widest, widest * cavity.aspect, end[-1].height}};
    }
    return best;
}

bool crosses_cavity(const Cavity& cavity, DVec3 point, double margin) {
    if (!cavity.box.grown(margin).contains(point)) return false;
    if (cavity.rings.empty()) return true;
    const auto above = std::clamp(std::ranges::lower_bound(cavity.rings, point.z, {}, &Cavity::Ring::height),
                                  cavity.rings.begin() + 1, cavity.rings.end() - 1);
    return lathe_radius(point, cavity.aspect) < std::max(above->radius, above[-1].radius) + margin;
}

}  // namespace

std::optional<Cavity> find_cavity(const Solid& solid, const Spread& matter, double wall) {
    if (!solid.contains(matter.center)) return std::nullopt;
    const double diagonal = solid.bounds.diagonal(), spacing = std::max(wall, kFinestSurvey * diagonal);
    SurveyedSurface surface;
    for (const Triangle& triangle : solid.surface.triangles) {
        const Corners corners = corners_of(solid.surface.positions, triangle);
        survey(solid, corners, normalize(area_vector(corners)) * (1e-4 * diagonal), spacing, surface);
    }
    if (surface.exposed.empty()) return std::nullopt;

    const DMat3 walls = to_matrix(wall_frame(solid.surface));
    const DVec3 extents = matter.extents();
    double most = kLeastRoom * extents.x * extents.y * extents.z;
    std::optional<Cavity> best;
    const auto offer = [&](const Cavity& cavity, double volume) {
        if (volume <= most) return;
        best = cavity;
        // Those that come later must be clearly better, so that a shape as tall as it is wide stays upright.
        most = 1.05 * volume;
    };
    Cavity box{matter.center, walls};
    const double boxed = fit_box_cavity(in_frame(surface.exposed, box), deviations_along(matter, walls), wall, box);
    offer(box, boxed);
    // A round wall that is thinner than the survey's spacing could break out between its points.
    for (const int axis : {1, 0, 2}) {
        Cavity turned{matter.center, {walls[(axis + 1) % 3], walls[(axis + 2) % 3], walls[axis]}};
        const DVec3 deviations = deviations_along(matter, turned.axes);
        turned.aspect = deviations.y / deviations.x;
        const double volume = fit_turned_cavity(solid, in_frame(surface.exposed, turned), spacing, turned);
        offer(turned, volume);
    }
    if (!best) return best;
    best->is_crossed = std::ranges::any_of(in_frame(surface.buried, *best),
                                           [&](DVec3 point) { return crosses_cavity(*best, point, wall / 2); });
    return best;
}

}  // namespace pipelines::cutting
