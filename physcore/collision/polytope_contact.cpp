#include "physcore/collision/polytope_contact.h"

#include "physcore/collision/face_clipping.h"

namespace physcore::collision {
namespace {

/// An axis within about six degrees of a face's normal takes that face's patch, since one point would let it rock.
constexpr float kNearlyFace = 0.995f;

/// Up to this share of the size, an overlap whose deepest point is on the best face needs no search of the edges.
constexpr float kShallow = 0.02f;

struct Face {
    Side owner = Side::kA;
    int index = 0;
    float separation = 0;
    Vec3 normal;
};

/// B's face wins a tie within `bias`: it is the larger shape's, often the ground's.
Face better_face(const PolytopePair& pair, FaceAxis of_a, FaceAxis of_b, float bias) {
    if (of_a.separation > of_b.separation + bias) {
        return {Side::kA, of_a.face, of_a.separation, pair.a.planes[of_a.face].normal};
    }
    return {Side::kB, of_b.face, of_b.separation, pair.b_in_a.rotation * -pair.b.planes[of_b.face].normal};
}

Patch patch_along(const PolytopePair& pair, const Axis& axis, float margin) {
    const Vec3 against = pair.b_in_a.unturn(-axis.normal);
    const int face_a = pair.a.facing(axis.normal);
    const int face_b = pair.b.facing(against);
    const float fit_a = dot(pair.a.planes[face_a].normal, axis.normal);
    const float fit_b = dot(pair.b.planes[face_b].normal, against);
    if (std::max(fit_a, fit_b) > kNearlyFace) {
        const Patch patch = fit_a > fit_b + 1e-4f ? clip_to_face(pair, Side::kA, face_a, margin)
                                                  : clip_to_face(pair, Side::kB, face_b, margin);
        const float error = std::abs(patch.separation() - axis.separation);
        if (error <= pair.tolerance() + 0.02f * std::abs(axis.separation)) return patch;
    }
    return Patch::single(axis.normal, {axis.on_a, axis.separation});
}

/// A gap too small to have a reliable direction counts as an overlap.
bool is_clear(const PolytopePair& pair, const Gap& gap) { return gap.distance > 0.02f * pair.tolerance(); }

/// `edges_may_win` is false when the caller knows that no pair of edges beats the faces.
Patch patch_from_faces(const PolytopePair& pair, FaceAxis of_a, FaceAxis of_b, bool edges_may_win, float margin) {
    const float tolerance = pair.tolerance();
    const Face face = better_face(pair, of_a, of_b, tolerance);
    const Patch patch = clip_to_face(pair, face.owner, face.index, margin);
    const bool holds_deepest = patch.separation() <= face.separation + tolerance;
    if (holds_deepest && (!edges_may_win || face.separation >= -kShallow * pair.size())) return patch;

    const Gap gap = polytope_gap(pair, face.normal, margin);
    if (gap.distance > margin) return {to_float(gap.normal)};
    if (is_clear(pair, gap)) {
        return patch_along(pair, {to_float(gap.normal), static_cast<float>(gap.distance), to_float(gap.closest.a)},
                           margin);
    }
    if (edges_may_win && face.separation < 0) {
        const Axis edges = best_edges(pair, of_a.face, of_b.face, face.separation);
        if (edges.separation > face.separation + tolerance) return patch_along(pair, edges, margin);
    }
    if (patch.separation() <= 0.5f * face.separation + tolerance) return patch;

    // The face's outline misses the overlap: they meet just at its rim, or the overlap is deep.
    return Patch::single(face.normal, {to_float(gap.closest.a), face.separation});
}

}  // namespace

Patch polytope_patch(const PolytopePair& pair, float margin) {
    const FaceAxis of_b = best_face(pair.b, pair.a, pair.b_in_a.inverse(), margin);
    if (of_b.separation > margin) return {pair.b_in_a.rotation * -pair.b.planes[of_b.face].normal};
    const FaceAxis of_a = best_face(pair.a, pair.b, pair.b_in_a, margin);
    if (of_a.separation > margin) return {pair.a.planes[of_a.face].normal};
    return patch_from_faces(pair, of_a, of_b, true, margin);
}

Patch box_patch(const PolytopePair& pair, Vec3 half_a, Vec3 half_b, float margin) {
    const BoxAxes axes = box_axes(half_a, half_b, pair.b_in_a, margin);
    const float of_faces = std::max(axes.of_a.separation, axes.of_b.separation);
    if (std::max(of_faces, axes.edge_separation) > margin) return {};
    return patch_from_faces(pair, axes.of_a, axes.of_b, axes.edge_separation > of_faces + pair.tolerance(), margin);
}

std::optional<Axis> polytope_penetration(const PolytopePair& pair) {
    const FaceAxis of_b = best_face(pair.b, pair.a, pair.b_in_a.inverse(), 0);
    if (of_b.separation > 0) return {};
    const FaceAxis of_a = best_face(pair.a, pair.b, pair.b_in_a, 0);
    if (of_a.separation > 0) return {};
    const Face face = better_face(pair, of_a, of_b, 0);
    if (is_clear(pair, polytope_gap(pair, face.normal, pair.tolerance()))) return {};
    const Axis edges = best_edges(pair, of_a.face, of_b.face, face.separation);
    if (edges.separation > 0) return {};
    if (edges.separation > face.separation) return edges;

    // Once parted by a little more than the depth, their closest points are where they were deepest.
    PolytopePair parted = pair;
    parted.b_in_a.position += face.normal * (0.05f * pair.tolerance() - face.separation);
    return Axis{face.normal, face.separation, to_float(polytope_gap(parted, face.normal, kFar).closest.a)};
}

}  // namespace physcore::collision
