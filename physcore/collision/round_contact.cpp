#include "physcore/collision/round_contact.h"

#include <optional>

namespace physcore::collision {
namespace {

/// A normal this close to a face's (about 8 degrees) lets a capsule lie on that face.
constexpr double kNearlyFaceOn = 0.99;

/// A capsule lies along an edge or another capsule when the squared sine of their angle is below this.
constexpr double kNearlyParallel = 0.04;
constexpr double kBesideCosine = 0.97;

/// A normal within this angle of a face's is that face's. Radians.
constexpr float kOnFace = 1e-3f;

double noise_of(const Round& round) { return 1e-6 * round.radius; }

Patch point_patch(const Round& round, DVec3 core, DVec3 normal, double separation) {
    return Patch::single(to_float(normal), {to_float(core - round.center), static_cast<float>(separation)});
}

/// A stretch of the centre line, which runs from -1 to 1.
struct Stretch {
    double low = -1;
    double high = 1;

    /// Keeps what has `start + slope * t <= 0`.
    void cut(double start, double slope) {
        if (slope > 0) high = std::min(high, -start / slope);
        if (slope < 0) low = std::max(low, -start / slope);
        if (slope == 0 && start > 0) high = -2;
    }
};

template <class Separation>
Patch stretch_patch(const Round& round, Stretch stretch, Vec3 normal, float margin, Separation separation_at) {
    Patch patch{normal};
    if (stretch.low > stretch.high) return patch;
    const auto add = [&](double t) {
        const auto separation = static_cast<float>(separation_at(round.center + round.half_axis * t));
        if (separation <= margin) patch.add({to_float(round.half_axis * t), separation});
    };
    add(stretch.low);
    if (!round.is_sphere() && stretch.high - stretch.low > 1e-3) add(stretch.high);
    return patch;
}

/// Adds the ends of the stretch that lies along something to the closest point, which they replace if as deep.
Patch join(const Round& round, const Patch& closest, Patch ends) {
    if (ends.count == 0) return closest;
    ends.normal = closest.normal;
    if (ends.separation() <= closest.separation() + 1e-5f * round.radius) return ends;
    Patch patch = closest;
    for (const PatchPoint& end : ends.points()) {
        const float apart = length_squared(end.core - closest.storage[0].core);
        if (apart > 1e-3 * length_squared(round.half_axis)) patch.add(end);
    }
    return patch;
}

PHYSCORE_INLINE bool lies_along(const Round& round, const DVec3& line) {
    const double sizes = length_squared(line) * length_squared(round.half_axis);
    return length_squared(cross(line, round.half_axis)) < kNearlyParallel * sizes;
}

Patch with_ends_along(const Round& round, const Patch& closest, DVec3 tail, DVec3 head, double radii, float margin) {
    const DVec3 along = head - tail;
    if (!lies_along(round, along)) return closest;
    Stretch stretch;
    stretch.cut(dot(tail - round.center, along), -dot(round.half_axis, along));
    stretch.cut(dot(round.center - head, along), dot(round.half_axis, along));
    const double least = closest.separation();
    return join(round, closest, stretch_patch(round, stretch, closest.normal, margin, [&](DVec3 point) {
                    const DVec3 across = closest_on_segment(point, tail, head) - point;
                    const double gap = length(across);
                    // An end that has swung out to the side does not bear along this normal.
                    return dot(across, to_double(closest.normal)) < kBesideCosine * gap ? kFar
                                                                                        : std::max(least, gap - radii);
                }));
}

/// A capsule needs two points to lie still on a face or along an edge. `face` is the one nearest the normal.
Patch with_ends(const Round& round, const Patch& closest, const Polytope& polytope, int face, float margin) {
    if (round.is_sphere()) return closest;
    if (dot(polytope.planes[face].normal, -closest.normal) > kNearlyFaceOn) {
        const Patch ends = round_face_patch(round, polytope, face, margin);
        // An end below the closest point is over another part of the polytope's outline, not over the face.
        if (ends.count > 0 && ends.separation() >= closest.separation() - 1e-3f * round.radius) {
            return join(round, closest, ends);
        }
    }
    if (std::abs(dot(to_double(closest.normal), round.half_axis)) > 0.2 * length(round.half_axis)) return closest;

    const DVec3 touch = round.center + to_double(closest.on_b(closest.storage[0], static_cast<float>(round.radius)));
    DVec3 tail = to_double(polytope.vertices[polytope.face(face).back()]);
    for (const std::uint16_t vertex : polytope.face(face)) {
        const DVec3 head = to_double(polytope.vertices[vertex]);
        if (lies_along(round, head - tail) &&
            length_squared(closest_on_segment(touch, tail, head) - touch) < 1e-6 * round.radius * round.radius) {
            const Patch patch = with_ends_along(round, closest, tail, head, round.radius, margin);
            if (patch.count > 1) return patch;
        }
        tail = head;
    }
    return closest;
}

Patch with_ends(const Round& round, const Patch& closest, const Polytope& polytope, float margin) {
    if (closest.count == 0 || round.is_sphere()) return closest;
    return with_ends(round, closest, polytope, polytope.facing(-closest.normal), margin);
}

/// The shortest way out when the centre line itself is inside: across a face, or across an edge and the line.
/// `inside` is a point of the line that is in the polytope.
Patch deep_patch(const Round& round, const Polytope& polytope, DVec3 inside) {
    Patch best = point_patch(round, round.center, {}, -kFar);
    const auto offer = [&](DVec3 outward, double offset, auto core) {
        const double separation =
            dot(outward, round.center) - std::abs(dot(outward, round.half_axis)) - offset - round.radius;
        if (separation > best.separation() + noise_of(round)) best = point_patch(round, core(), -outward, separation);
    };
    for (const Plane& plane : polytope.planes) {
        const DVec3 outward = to_double(plane.normal);
        offer(outward, plane.offset, [&] {
            const double rise = dot(outward, round.half_axis);
            return std::abs(rise) <= 10 * noise_of(round) ? inside : rise > 0 ? round.from() : round.to();
        });
    }
    for (const PolytopeEdge& edge : polytope.edges) {
        const double side = dot(round.half_axis, to_double(polytope.planes[edge.left].normal));
        if (side * dot(round.half_axis, to_double(polytope.planes[edge.right].normal)) >= 0) continue;
        const DVec3 tail = to_double(polytope.vertices[edge.tail]), head = to_double(polytope.vertices[edge.head]);
        const DVec3 outward = normalize(cross(head - tail, round.half_axis * side));
        if (outward == DVec3{}) continue;
        offer(outward, polytope.reach(to_float(outward)),
              [&] { return closest_between_segments(round.from(), round.to(), tail, head).a; });
    }
    return best;
}

Patch patch_from_gap(const Round& round, const Polytope& polytope, const Gap& gap, float margin) {
    if (gap.distance - round.radius > margin)
        return Patch::apart(to_float(gap.normal), static_cast<float>(gap.distance - round.radius));
    if (gap.distance <= noise_of(round)) return deep_patch(round, polytope, gap.closest.a);
    return point_patch(round, gap.closest.a, gap.normal, gap.distance - round.radius);
}

Gap core_gap(const Round& round, const Polytope& polytope, double enough) {
    if (const auto& v = polytope.vertices; v.size() == 3) {
        const std::array corners{to_double(v[0]), to_double(v[1]), to_double(v[2])};
        const DVec3 normal = to_double(polytope.planes[0].normal);
        return gap_between(closest_to_triangle(round.from(), round.to(), corners, normal), noise_of(round));
    }
    const auto support = [&](DVec3 toward) {
        return PointPair<double>{dot(toward, round.half_axis) > 0 ? round.to() : round.from(),
                                 to_double(polytope.vertices[polytope.support(to_float(-toward))])};
    };
    return find_gap(support, to_double(polytope.center) - round.center, enough);
}

Patch closest_to_capsule(const Round& round, const Capsule& other, float margin) {
    const DVec3 end{0, other.half_height, 0};
    const double radii = round.radius + other.radius;
    const auto closest = closest_between_segments(round.from(), round.to(), -end, end);
    if (closest.distance_squared() > (radii + margin) * (radii + margin))
        return Patch::apart({}, static_cast<float>(std::sqrt(closest.distance_squared()) - radii));
    Gap gap = gap_between(closest, noise_of(round));
    if (gap.distance == 0) {
        const DVec3 line = normalize(round.half_axis, {0, 1, 0});
        gap.normal = normalize(cross(line, DVec3{0, 1, 0}), perpendicular(line));
    }
    return point_patch(round, closest.a, gap.normal, gap.distance - radii);
}

/// The patch, if the lower end of the centre line is over the face or the face parts the pair.
std::optional<Patch> try_round_on_face(const Round& round, const Polytope& polytope, int face, float margin) {
    if (face >= std::ssize(polytope.planes)) return {};
    const Plane& plane = polytope.planes[face];
    const DVec3 normal = to_double(plane.normal);
    const DVec3 end = round.center - round.half_axis * std::copysign(1.0, dot(normal, round.half_axis));
    const double height = dot(normal, end) - plane.offset;
    if (height - round.radius > margin) return Patch::apart(-plane.normal, static_cast<float>(height - round.radius));
    const double rounding = 1e-6 * (polytope.radius + std::abs(plane.offset));
    if (height <= noise_of(round) || polytope.height_of(to_float(end - normal * (height + rounding))) > 0) return {};
    return with_ends(round, point_patch(round, end, -normal, height - round.radius), polytope, face, margin);
}

/// The same for an edge, which is closest if the polytope does not reach past it.
std::optional<Patch> try_round_on_edge(const Round& round, const Polytope& polytope, int index, float margin) {
    if (index >= std::ssize(polytope.edges)) return {};
    const PolytopeEdge& edge = polytope.edges[index];
    const DVec3 tail = to_double(polytope.vertices[edge.tail]), head = to_double(polytope.vertices[edge.head]);
    const Gap gap = gap_between(closest_between_segments(round.from(), round.to(), tail, head), noise_of(round));
    if (gap.distance == 0) return {};
    const double past = polytope.reach(to_float(-gap.normal)) + dot(gap.normal, gap.closest.b);
    const auto separation = static_cast<float>(gap.distance - round.radius - past);
    if (separation > margin) return Patch::apart(to_float(gap.normal), separation);
    if (past > 1e-5 * std::min<double>(round.radius, polytope.radius)) return {};
    return with_ends(round, patch_from_gap(round, polytope, gap, margin), polytope, margin);
}

}  // namespace

Patch closest_patch(const Round& round, const Polytope& polytope, float margin) {
    return patch_from_gap(round, polytope, core_gap(round, polytope, round.radius + margin), margin);
}

Patch closest_patch(const Round& round, const ShapeData& convex, float margin) {
    if (convex.is_round()) return closest_to_capsule(round, convex.capsule, margin);
    if (convex.type != ShapeType::kBox || !round.is_sphere()) return closest_patch(round, convex.polytope(), margin);
    const DVec3 half = to_double(convex.box.half_extents);
    const Gap gap = gap_between({round.center, max(-half, min(round.center, half))}, noise_of(round));
    return patch_from_gap(round, convex.polytope(), gap, margin);
}

Patch round_patch(const Round& round, const Polytope& polytope, float margin) {
    return with_ends(round, closest_patch(round, polytope, margin), polytope, margin);
}

Patch round_patch(const Round& round, const Capsule& other, float margin) {
    const Patch closest = closest_to_capsule(round, other, margin);
    if (closest.count == 0) return closest;
    const DVec3 end{0, other.half_height, 0};
    return with_ends_along(round, closest, -end, end, round.radius + other.radius, margin);
}

Patch round_patch(const Round& round, const ShapeData& convex, float margin, Features& features) {
    const Polytope& polytope = convex.polytope();
    if (features.kind != Features::Kind::kNone) {
        const std::optional<Patch> patch = features.kind == Features::Kind::kEdges
                                               ? try_round_on_edge(round, polytope, features.of_b, margin)
                                               : try_round_on_face(round, polytope, features.of_b, margin);
        if (patch) return *patch;
    }
    features = {};
    const Patch closest = closest_patch(round, convex, margin);
    if (closest.count == 0) return closest;
    const Vec3 outward = -closest.normal;
    const int face = polytope.facing(outward);
    const bool on_face = length_squared(polytope.planes[face].normal - outward) < kOnFace * kOnFace;
    features.kind = on_face ? Features::Kind::kFaceOfB : Features::Kind::kEdges;
    features.of_b = static_cast<std::uint16_t>(on_face ? face : polytope.leading_edge(outward));
    return with_ends(round, closest, polytope, face, margin);
}

Patch round_face_patch(const Round& round, const Polytope& polytope, int face, float margin) {
    const Plane& plane = polytope.planes[face];
    const DVec3 normal = to_double(plane.normal);
    Stretch stretch;
    DVec3 tail = to_double(polytope.vertices[polytope.face(face).back()]);
    for (const std::uint16_t vertex : polytope.face(face)) {
        const DVec3 head = to_double(polytope.vertices[vertex]);
        const DVec3 outward = cross(head - tail, normal);
        stretch.cut(dot(outward, round.center - head), dot(outward, round.half_axis));
        tail = head;
    }
    return stretch_patch(round, stretch, -plane.normal, margin,
                         [&](DVec3 point) { return dot(normal, point) - plane.offset - round.radius; });
}

}  // namespace physcore::collision
