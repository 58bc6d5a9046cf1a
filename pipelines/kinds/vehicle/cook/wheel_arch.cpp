#include "pipelines/kinds/vehicle/cook/wheel_arch.h"

#include "physcore/math/quat.h"

#include <algorithm>

namespace pipelines::vehicle {
namespace {

/// In radii: the body is sampled this finely, the rim ends here, and a point is lifted this far off a surface.
constexpr double kArchSpacing = 0.06;
constexpr double kRimRadius = 0.65;
constexpr double kOffSurface = 0.01;

/// The tyre is sampled at this many angles. What shows at under this share of the samples is a strut or a corner, which
/// passes unnoticed.
constexpr int kSpokes = 32;
constexpr double kNoticedShare = 0.06;

/// A player looks from any side, and from these heights over the horizon. Degrees.
constexpr int kCameraHeadings = 8;
constexpr double kCameraHeights[] = {12, 35, 65};

/// The sine and the cosine of so many of `count` parts of a turn.
std::pair<double, double> part_of_turn(int part, int count) {
    const double angle = 2 * physcore::trig::kPi * part / count;
    return {physcore::trig::sin(angle), physcore::trig::cos(angle)};
}

std::vector<DVec3> camera_directions() {
    std::vector<DVec3> directions;
    for (const double degrees : kCameraHeights) {
        const double height = physcore::trig::radians(degrees);
        for (int heading = 0; heading < kCameraHeadings; ++heading) {
            const auto [sine, cosine] = part_of_turn(heading, kCameraHeadings);
            directions.push_back(DVec3{sine, 0, cosine} * physcore::trig::cos(height) +
                                 DVec3{0, physcore::trig::sin(height), 0});
        }
    }
    return directions;
}

DVec3 spoke_of(const Disc& disc, int spoke) {
    const DVec3 ahead = normalize(cross(disc.axis, DVec3{0, 1, 0}));
    const auto [sine, cosine] = part_of_turn(spoke, kSpokes);
    return cross(ahead, disc.axis) * cosine + ahead * sine;
}

/// The depth that enough of `samples` reach to be noticed, with the place of the deepest.
Cut noticed_cut(std::vector<Cut> cuts, int samples) {
    const auto rank = static_cast<std::size_t>(kNoticedShare * samples);
    if (cuts.empty()) return {};
    std::ranges::stable_sort(cuts, std::greater{}, &Cut::depth);
    return {rank < cuts.size() ? cuts[rank].depth : 0, cuts[0].position, cuts[0].tag, cuts[0].depth};
}

/// Halves the longest side until all are short, leaving out what is not near the ball.
void sample_near(const Corners& corners, DVec3 center, double reach, double spacing, std::vector<DVec3>& points) {
    const DVec3 sides{length_squared(corners[1] - corners[0]), length_squared(corners[2] - corners[1]),
                      length_squared(corners[0] - corners[2])};
    const int first = largest_axis(sides);
    const double longest = std::sqrt(sides[first]);
    const DVec3 middle = centroid(corners);
    // No corner is farther from the centroid than two thirds of the longest side.
    if (distance(middle, center) > reach + longest * (2.0 / 3)) return;
    if (longest <= 2 * spacing) return points.push_back(middle);
    const DVec3 half_way = (corners[first] + corners[(first + 1) % 3]) / 2.0;
    sample_near({corners[first], half_way, corners[(first + 2) % 3]}, center, reach, spacing, points);
    sample_near({half_way, corners[(first + 1) % 3], corners[(first + 2) % 3]}, center, reach, spacing, points);
}

}  // namespace

WheelArch::WheelArch(const Mesh& body, const TriangleTree& tree, const Disc& disc, std::span<const Corners> tire,
                     double reach)
    : body_(body), tree_(tree), disc_(disc) {
    const double ball = length(DVec3{disc.radius, disc.width / 2, 0}) + reach;
    tree.for_each_in_box(DAabb{disc.center, disc.center}.grown(ball),
                         [&](std::uint32_t triangle, const Corners& corners) {
                             sample_near(corners, disc.center, ball, kArchSpacing * disc.radius, points_);
                             tags_.resize(points_.size(), body.tags[triangle]);
                         });
    for (const Corners& corners : tire) {
        for (int corner = 0; corner < 3; ++corner) {
            const DVec3 from = corners[corner];
            const DVec3 to = corners[(corner + 1) % 3];
            const int steps = 1 + 2 * std::abs(slice_of(disc.along(to)) - slice_of(disc.along(from)));
            for (int step = 0; step < steps; ++step) {
                const DVec3 point = lerp(from, to, static_cast<double>(step) / steps);
                double& radius = profile_[slice_of(disc.along(point))];
                radius = std::max(radius, disc.from_axis(point));
            }
        }
    }
}

int WheelArch::slice_of(double along) const {
    return static_cast<int>(std::clamp((along / disc_.width + 0.5) * kSlices, 0.0, kSlices - 1.0));
}

Disc WheelArch::moved(const WheelPose& pose) const {
    return {disc_.center + DVec3{0, pose.rise, 0}, rotate(physcore::axis_angle(DVec3{0, 1, 0}, pose.turn), disc_.axis),
            disc_.radius, disc_.width};
}

bool WheelArch::is_in_view(DVec3 point, DVec3 normal) const {
    static const std::vector<DVec3> kCameras = camera_directions();
    return std::ranges::any_of(
        kCameras, [&](DVec3 camera) { return dot(camera, normal) > 0.1 && !tree_.cast_ray(point, camera); });
}

Cut WheelArch::intrusion(const WheelPose& pose) const {
    const Disc wheel = moved(pose);
    Cut worst;
    for (std::size_t index = 0; index < points_.size(); ++index) {
        const double along = wheel.along(points_[index]);
        const double past_side = wheel.width / 2 - std::abs(along);
        if (past_side <= worst.depth) continue;
        const double out = wheel.from_axis(points_[index]);
        const double depth = std::min(past_side, profile_[slice_of(along)] - out);
        if (depth > worst.depth && std::min(out, disc_.from_axis(points_[index])) >= kRimRadius * wheel.radius)
            worst = {depth, points_[index], tags_[index]};
    }
    return worst;
}

/// Follows points of the tread from where they were modelled. One that has passed through the body's skin, and can be
/// seen where it came out, is on the wrong side of it.
Cut WheelArch::poking_out(const WheelPose& pose) const {
    constexpr int kRings[] = {1, 4, 7, 10};
    if (points_.empty()) return {};
    const Disc wheel = moved(pose);
    std::vector<Cut> cuts;
    for (int spoke = 0; spoke < kSpokes; ++spoke) {
        const DVec3 saved_spoke = spoke_of(disc_, spoke);
        const DVec3 moved_spoke = spoke_of(wheel, spoke);
        for (const int slice : kRings) {
            const double along = ((slice + 0.5) / kSlices - 0.5) * disc_.width;
            const DVec3 from = disc_.center + disc_.axis * along + saved_spoke * profile_[slice];
            const DVec3 to = wheel.center + wheel.axis * along + moved_spoke * profile_[slice];
            const double travel = distance(from, to);
            if (profile_[slice] == 0 || travel < kOffSurface * disc_.radius) continue;
            const DVec3 back = (from - to) / travel;
            const std::optional<SurfacePoint> skin = tree_.cast_ray(to, back, travel);
            if (!skin) continue;
            // It stands out by its height over the skin, however slantwise it came through.
            DVec3 normal = normalize(area_vector(corners_of(body_.positions, body_.triangles[skin->triangle])));
            if (dot(normal, back) > 0) normal = -normal;
            // A tyre that was modelled sunk into its arch may also come back out of it, toward its hub.
            if (dot(normal, wheel.center - skin->position) > 0) continue;
            if (is_in_view(to, normal) && is_in_view(skin->position + normal * (kOffSurface * disc_.radius), normal))
                cuts.push_back({dot(to - skin->position, normal), skin->position, body_.tags[skin->triangle]});
        }
    }
    return noticed_cut(std::move(cuts), kSpokes * static_cast<int>(std::size(kRings)));
}

Cut WheelArch::swallowed(const WheelPose& pose, double outward) const {
    const Disc wheel = moved(pose);
    const DVec3 face = wheel.axis * outward;
    const DVec3 hub = wheel.center + face * (wheel.width / 2);
    const double radius = std::ranges::max(profile_);
    std::vector<Cut> cuts;
    for (int spoke = 0; spoke < kSpokes && radius > 0; ++spoke) {
        const DVec3 direction = spoke_of(wheel, spoke);
        // The axle may come through the hub.
        const double start = 0.3 * radius;
        const std::optional<SurfacePoint> seam = tree_.cast_ray(hub + direction * start, direction, radius - start);
        if (seam && is_in_view(seam->position - direction * (kOffSurface * radius), face))
            cuts.push_back({radius - start - seam->distance, seam->position, body_.tags[seam->triangle]});
    }
    return noticed_cut(std::move(cuts), 2 * kSpokes);
}

}  // namespace pipelines::vehicle
