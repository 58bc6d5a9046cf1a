#include "physcore/collision/convex_contact.h"

#include "physcore/collision/polytope_contact.h"

namespace physcore::collision {
namespace {

/// Turns a patch that lies along B's axes into A's frame.
PHYSCORE_INLINE Patch along_axes_of_a(Patch patch, const DFrame& b_in_a) {
    const Mat3 turn = to_float(b_in_a.rotation);
    patch.normal = turn * patch.normal;
    for (PatchPoint& point : patch.points()) point.core = turn * point.core;
    return patch;
}

std::optional<Axis> deepest_of(const Patch& patch, float radius) {
    if (patch.count == 0) return {};
    const PatchPoint& deepest = patch.storage[0];
    return Axis{patch.normal, deepest.separation, deepest.core + patch.normal * radius};
}

}  // namespace

Patch convex_patch(const ShapeData& a, const ShapeData& b, const DFrame& b_in_a, float margin, PairMemory& memory) {
    if (b.is_round()) return along_axes_of_a(round_patch(place_round(a, b_in_a.inverse()), b.capsule, margin), b_in_a);
    const Frame frame = narrow(b_in_a);
    if (a.type == ShapeType::kBox && b.type == ShapeType::kBox) {
        return box_patch({a.polytope(), b.polytope(), frame}, a.box.half_extents, b.box.half_extents, margin);
    }
    if (memory.features.kind == Features::Kind::kNone) {
        // Most pairs that were apart in the last tick still are, along the same axis.
        const Vec3 axis = memory.known ? memory.hint : normalize(frame * b.center() - a.center(), {1, 0, 0});
        const float gap = dot(frame.position, axis) - b.reach(frame.unturn(-axis)) - a.reach(axis);
        if (gap > margin) return Patch::apart(axis, gap);
    }

    const Patch patch =
        a.is_round()
            ? along_axes_of_a(round_patch(place_round(a, b_in_a.inverse()), b, margin, memory.features), b_in_a)
            : polytope_patch({a.polytope(), b.polytope(), frame}, margin, memory.features);
    memory.hint = patch.normal;
    memory.known = true;
    return patch;
}

std::optional<Axis> penetration(const ShapeData& a, const ShapeData& b, const DFrame& b_in_a) {
    if (!a.is_round()) return polytope_penetration({a.polytope(), b.polytope(), narrow(b_in_a)});
    return deepest_of(along_axes_of_a(closest_patch(place_round(a, b_in_a.inverse()), b, 0), b_in_a), a.capsule.radius);
}

std::optional<Axis> penetration(const ShapeData& a, const Polytope& b) {
    if (a.is_round()) return deepest_of(closest_patch(place_round(a), b, 0), a.capsule.radius);
    return polytope_penetration({a.polytope(), b, {}});
}

}  // namespace physcore::collision
