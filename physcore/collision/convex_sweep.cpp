#include "physcore/collision/convex_sweep.h"

#include "physcore/collision/convex_contact.h"

namespace physcore::collision {
namespace {

constexpr int kMaxSteps = 40;

/// A path within this angle of a surface runs along it. Radians.
constexpr double kAlong = 1e-6;

/// The sine of the least angle to a face at which a corner's landing on it is found directly.
constexpr double kSteep = 0.1;

constexpr double kUnlimited = std::numeric_limits<double>::infinity();

/// Whether a point in a triangle's plane is more than `margin` inside each edge. `front` is its unit normal.
bool lies_well_within(const std::array<DVec3, 3>& corners, DVec3 front, DVec3 point, double margin) {
    for (int edge = 0; edge < 3; ++edge) {
        const DVec3 along = corners[(edge + 1) % 3] - corners[edge];
        const double inward = dot(cross(along, point - corners[edge]), front);
        if (inward <= 0 || inward * inward <= margin * margin * length_squared(along)) return false;
    }
    return true;
}

}  // namespace

ConvexSweep::ConvexSweep(const ShapeData& shape, const DFrame& start, DVec3 direction, const ShapeData& target)
    : shape_(shape),
      start_(start),
      direction_(direction),
      round_(place_round(shape, start)),
      precision_(1e-5 * (target.is_convex() ? std::min(shape.size(), target.size()) : shape.size())),
      graze_(2 * precision_ + 2e-7 * (shape.bounding_radius + target.bounding_radius)) {}

DVec3 ConvexSweep::support(DVec3 direction) const {
    if (shape_.is_round()) return dot(direction, round_.half_axis) > 0 ? round_.to() : round_.from();
    const Polytope& polytope = shape_.polytope();
    return start_ * to_double(polytope.vertices[polytope.support(to_float(start_.unturn(direction)))]);
}

template <class GapAt>
std::optional<Impact> ConvexSweep::advance(GapAt gap_at, double radii, double from, double limit) const {
    Impact impact{from, {}, -direction_};
    for (int step = 0; step < kMaxSteps; ++step) {
        const Gap gap = gap_at(direction_ * impact.distance, -impact.normal);
        const double room = gap.distance - radii;
        if (impact.distance == 0 && (gap.distance == 0 || room < -graze_)) return Impact{.at_start = true};
        impact.position = gap.closest.b - gap.normal * (radii - round_.radius);
        // Only rounding can close the gap altogether, and the last normal then stands.
        if (gap.distance == 0) break;
        const double closing = dot(gap.normal, direction_);
        if (closing <= kAlong && room >= -graze_) return {};
        impact.normal = -gap.normal;
        if (room <= precision_) break;
        // Aiming a little short leaves a gap, whose direction is the normal.
        impact.distance += (room - 0.25 * precision_) / closing;
        if (impact.distance > limit) return {};
    }
    return impact;
}

bool ConvexSweep::skims(const Polytope& polytope, double limit) const {
    return std::ranges::any_of(polytope.planes, [&](const Plane& plane) {
        const DVec3 normal = to_double(plane.normal);
        const double descent = -dot(normal, direction_);
        if (std::abs(descent) > 1e-3) return false;
        return lowest(normal) - plane.offset - (descent > kAlong ? descent * limit : 0) >= -graze_;
    });
}

bool ConvexSweep::skims(const std::array<DVec3, 3>& corners) const {
    // Far less than the shape's thickness, or it could pass between two triangles by skimming both.
    const double allowed = std::min(graze_, 0.01 * shape_.inner_radius);
    for (int edge = 0; edge < 3; ++edge) {
        const DVec3 tail = corners[edge];
        DVec3 outward = normalize(cross(corners[(edge + 1) % 3] - tail, direction_));
        if (dot(outward, corners[(edge + 2) % 3] - tail) > 0) outward = -outward;
        if (outward != DVec3{} && lowest(outward) - dot(outward, tail) >= -allowed) return true;
    }
    return false;
}

bool ConvexSweep::heads_for(const MeshTriangle& triangle) const {
    const DVec3 center = start_ * to_double(shape_.center());
    const auto side = [&](int tail, int head) {
        return dot(cross(to_double(triangle.corners[tail]) - center, to_double(triangle.corners[head]) - center),
                   direction_) > 0;
    };
    const bool first = side(0, 1);
    return side(1, 2) == first && side(2, 0) == first;
}

std::optional<Impact> ConvexSweep::land_on_face(const Polytope& polytope) const {
    // The likeliest face is the one by which the shape's centre would enter.
    const DVec3 center = start_ * to_double(shape_.center());
    const Plane* face = nullptr;
    double latest = 0;
    for (const Plane& plane : polytope.planes) {
        const double descent = -dot(to_double(plane.normal), direction_);
        const double height = dot(to_double(plane.normal), center) - plane.offset;
        if (descent < kSteep || height <= latest * descent) continue;
        latest = height / descent;
        face = &plane;
    }
    if (face == nullptr) return {};
    const DVec3 normal = to_double(face->normal);
    const DVec3 corner = support(-normal);
    const double clearance = dot(normal, corner) - face->offset;
    if (clearance <= precision_) return {};
    const double descent = -dot(normal, direction_);
    const DVec3 landing = corner + direction_ * (clearance / descent);
    const auto is_within = [&](const Plane& plane) {
        return &plane == face || dot(to_double(plane.normal), landing) - plane.offset < -graze_;
    };
    if (!std::ranges::all_of(polytope.planes, is_within)) return {};
    return Impact{(clearance - 0.25 * precision_) / descent, landing, normal};
}

std::optional<Impact> ConvexSweep::against(const ShapeData& convex, double limit) const {
    if (!shape_.is_round() && !convex.is_round()) {
        if (const auto landing = land_on_face(convex.polytope()))
            return landing->distance > limit ? std::nullopt : landing;
    }
    const DVec3 end{0, convex.capsule.half_height, 0};
    const double radii = round_.radius + convex.capsule.radius;
    if (shape_.is_round() && convex.is_round()) {
        const auto gap_at = [&](DVec3 shift, DVec3) {
            return gap_between(closest_between_segments(round_.from() + shift, round_.to() + shift, -end, end),
                               1e-9 * radii);
        };
        return advance(gap_at, radii, 0, limit);
    }
    const auto target_support = [&](DVec3 direction) {
        if (convex.is_round()) return direction.y > 0 ? end : -end;
        return to_double(convex.polytope().vertices[convex.polytope().support(to_float(direction))]);
    };
    const auto gap_at = [&](DVec3 shift, DVec3 guess) {
        return find_gap(
            [&](DVec3 toward) { return PointPair<double>{support(toward) + shift, target_support(-toward)}; }, guess,
            kUnlimited);
    };
    const std::optional<Impact> impact = advance(gap_at, radii, 0, limit);
    if (impact && !convex.is_round() && skims(convex.polytope(), limit)) return {};
    return impact;
}

std::optional<Impact> ConvexSweep::against(const MeshTriangle& triangle, double limit) {
    const std::array corners{to_double(triangle.corners[0]), to_double(triangle.corners[1]),
                             to_double(triangle.corners[2])};
    const auto heights = [&](DVec3 axis) {
        return DVec3{dot(corners[0], axis), dot(corners[1], axis), dot(corners[2], axis)};
    };

    // Once something is hit, most triangles near it lie behind the plane that the shape stopped at.
    if (last_normal_ != DVec3{} &&
        last_lowest_ + dot(last_normal_, direction_) * limit > max_component(heights(last_normal_)) + precision_) {
        return {};
    }

    DVec3 normal = normalize(cross(corners[1] - corners[0], corners[2] - corners[0]));
    if (normal == DVec3{}) return {};
    const DVec3 front = normal;
    if (dot(normal, start_ * to_double(shape_.center()) - corners[0]) < 0) normal = -normal;
    const DVec3 nearest = support(-normal);
    const double clearance = dot(normal, nearest) - round_.radius - dot(normal, corners[0]);
    const double descent = -dot(normal, direction_);
    double from = 0;
    if (clearance >= -graze_) {
        // Sliding along the plane hits nothing in it, so flush triangles do not snag.
        if (descent <= kAlong || (descent < 1e-3 && clearance - descent * limit >= -graze_)) return {};
        from = std::max(0.0, (clearance - 0.25 * precision_) / descent);
        if (from > limit) return {};
    }
    if (!shape_.is_round() && clearance > precision_ && descent > kSteep) {
        const DVec3 landing = nearest + direction_ * (clearance / descent);
        if (lies_well_within(corners, front, landing, graze_)) {
            last_normal_ = normal;
            last_lowest_ = dot(normal, nearest);
            return Impact{from, landing, normal};
        }
    }

    if (!shape_.is_round() && skims(corners)) return {};

    const auto round_gap = [&](DVec3 shift, DVec3) {
        return gap_between(closest_to_triangle(round_.from() + shift, round_.to() + shift, corners, front),
                           1e-9 * round_.radius);
    };
    const auto polytope_gap = [&](DVec3 shift, DVec3 guess) {
        const auto pair = [&](DVec3 toward) {
            return PointPair<double>{support(toward) + shift, corners[largest_axis(heights(-toward))]};
        };
        return find_gap(pair, guess, kUnlimited);
    };
    const std::optional<Impact> impact =
        shape_.is_round() ? advance(round_gap, round_.radius, from, limit) : advance(polytope_gap, 0, from, limit);
    // A round shape that only skims has a normal nearly square to its path.
    if (!impact || (shape_.is_round() && dot(impact->normal, direction_) > -0.3 && skims(corners))) return {};
    if (!impact->at_start && dot(impact->normal, direction_) < 0) {
        last_normal_ = impact->normal;
        last_lowest_ = lowest(last_normal_);
    }
    return impact;
}

}  // namespace physcore::collision
