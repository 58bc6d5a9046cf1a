#include "physcore/collision/polytope_contact.h"

#include "physcore/collision/face_clipping.h"

namespace physcore::collision {
namespace {

/// An axis within about six degrees of a face's normal takes that face's patch, since one point would let it rock.
constexpr float kNearlyFace = 0.995f;

/// Up to this share of the size, an overlap whose deepest point is on the best face needs no search of the edges.
constexpr float kShallow = 0.02f;

/// Up to this share of their inner radii, an overlap of two edges that is the least near them is the least of all.
constexpr float kEdgeDeep = 0.03f;

/// Faces closer to parallel than this may tie.
constexpr float kMayTie = 0.999f;

struct Face {
    Side owner = Side::kA;
    int index = 0;
    float separation = 0;
    int vertex = kUnknownVertex;
    Vec3 normal;

    [[nodiscard]] Features features() const {
        const auto face = static_cast<std::uint16_t>(index);
        return {owner == Side::kA ? Features::Kind::kFaceOfA : Features::Kind::kFaceOfB, face, face};
    }
};

PHYSCORE_INLINE Face face_of(const PolytopePair& pair, Side owner, const FaceAxis& axis) {
    return {
        owner, axis.face, axis.separation, axis.vertex,
        owner == Side::kA ? pair.a.planes[axis.face].normal : pair.b_in_a.rotation * -pair.b.planes[axis.face].normal};
}

/// B's face wins a tie within `bias`: it is the larger shape's, often the ground's.
Face better_face(const PolytopePair& pair, const FaceAxis& of_a, const FaceAxis& of_b, float bias) {
    return of_a.separation > of_b.separation + bias ? face_of(pair, Side::kA, of_a) : face_of(pair, Side::kB, of_b);
}

Features edge_features(int edge_a, int edge_b) {
    return {Features::Kind::kEdges, static_cast<std::uint16_t>(edge_a), static_cast<std::uint16_t>(edge_b)};
}

/// Whether no axis at all can beat the face. That is so when the other's lowest vertex is over the face; or is
/// inside the owner and nearest to this face, since a ball of that depth round it is then inside too.
PHYSCORE_INLINE bool is_best_axis(const Polytope& owner, const FaceAxis& axis, const Vec3& lowest, float tolerance) {
    const Vec3 foot = lowest - owner.planes[axis.face].normal * std::max(axis.separation, 0.0f);
    return owner.height_of(foot) <= std::min(axis.separation, 0.0f) + 0.1f * tolerance;
}

/// `face_a` and `face_b` are those nearest the axis.
Patch patch_along(const PolytopePair& pair, const Axis& axis, int face_a, int face_b, float margin) {
    const float fit_a = dot(pair.a.planes[face_a].normal, axis.normal);
    const float fit_b = dot(pair.b.planes[face_b].normal, pair.b_in_a.unturn(-axis.normal));
    if (std::max(fit_a, fit_b) > kNearlyFace) {
        const Patch patch = fit_a > fit_b + 1e-4f ? clip_to_face(pair, Side::kA, face_a, margin)
                                                  : clip_to_face(pair, Side::kB, face_b, margin);
        const float error = std::abs(patch.separation() - axis.separation);
        if (error <= pair.tolerance() + 0.02f * std::abs(axis.separation)) return patch;
    }
    return Patch::single(axis.normal, {axis.on_a, axis.separation});
}

Patch patch_along(const PolytopePair& pair, const Axis& axis, float margin) {
    return patch_along(pair, axis, pair.a.facing(axis.normal), pair.b.facing(pair.b_in_a.unturn(-axis.normal)), margin);
}

Patch patch_along(const PolytopePair& pair, const EdgeAxis& edges, float margin) {
    const Axis& axis = edges.axis;
    const Vec3 against = pair.b_in_a.unturn(-axis.normal);
    if (!edges.crossing) return patch_along(pair, axis, margin);
    return patch_along(pair, axis, pair.a.facing(axis.normal, pair.a.edges[edges.edge_a]),
                       pair.b.facing(against, pair.b.edges[edges.edge_b]), margin);
}

/// The patch on a face, if that face is provably the best axis or parts the pair.
std::optional<Patch> try_face(const PolytopePair& pair, Side side, int face, float margin) {
    const bool on_a = side == Side::kA;
    const Polytope& owner = on_a ? pair.a : pair.b;
    const Polytope& other = on_a ? pair.b : pair.a;
    if (face >= std::ssize(owner.planes)) return {};
    const Frame frame = on_a ? pair.b_in_a : pair.b_in_a.inverse();
    const FaceAxis axis = face_axis(owner, face, other, frame);
    if (axis.separation > margin) return Patch::apart(face_of(pair, side, axis).normal, axis.separation);
    if (!is_best_axis(owner, axis, frame * other.vertices[axis.vertex], pair.tolerance())) return {};
    if (on_a) {
        const Vec3 against = frame.unturn(-owner.planes[face].normal);
        if (dot(other.planes[other.facing(against, axis.vertex)].normal, against) > kMayTie) return {};
    }
    return clip_to_face(pair, side, face, margin, axis.vertex);
}

/// The same for a pair of edges, which are the closest features if neither shape reaches past its own.
std::optional<Patch> try_edges(const PolytopePair& pair, int edge_a, int edge_b, float margin) {
    if (edge_a >= std::ssize(pair.a.edges) || edge_b >= std::ssize(pair.b.edges)) return {};
    const std::optional<EdgeAxis> edges = edge_axis(pair, edge_a, edge_b);
    if (!edges) return {};
    const Axis& axis = edges->axis;
    const float separation = pair.separation_along(axis.normal);
    if (separation > margin) return Patch::apart(axis.normal, separation);
    if (separation < axis.separation - 0.02f * pair.tolerance() || axis.separation > margin) return {};
    if (-separation > std::min(kShallow * pair.size(), kEdgeDeep * (pair.a.inner_radius + pair.b.inner_radius)))
        return {};
    // Near the end of an edge, the way out past that end may be shorter, as for a box that slides over a seam.
    if (-2 * axis.separation > edges->room) return {};
    return patch_along(pair, *edges, margin);
}

std::optional<Patch> try_features(const PolytopePair& pair, const Features& features, float margin) {
    switch (features.kind) {
        case Features::Kind::kFaceOfA:
            return try_face(pair, Side::kA, features.of_a, margin);
        case Features::Kind::kFaceOfB:
            return try_face(pair, Side::kB, features.of_b, margin);
        case Features::Kind::kEdges:
            return try_edges(pair, features.of_a, features.of_b, margin);
        case Features::Kind::kNone:
            break;
    }
    return {};
}

/// A gap too small to have a reliable direction counts as an overlap.
bool is_clear(const PolytopePair& pair, const Gap& gap) { return gap.distance > 0.02f * pair.tolerance(); }

/// `edges_may_win` is false when the caller knows that no pair of edges beats the faces.
Patch patch_from_faces(const PolytopePair& pair, const FaceAxis& of_a, const FaceAxis& of_b, bool edges_may_win,
                       float margin, Features& features) {
    const float tolerance = pair.tolerance();
    const Face face = better_face(pair, of_a, of_b, tolerance);
    const Patch patch = clip_to_face(pair, face.owner, face.index, margin, face.vertex);
    const bool holds_deepest = patch.separation() <= face.separation + tolerance;
    features = face.features();
    if (holds_deepest && (!edges_may_win || face.separation >= -kShallow * pair.size())) return patch;

    const Gap gap = polytope_gap(pair, face.normal, margin);
    const Axis closest{to_float(gap.normal), static_cast<float>(gap.distance), to_float(gap.closest.a)};
    if (gap.distance > margin) {
        features = {};
        return Patch::apart(closest.normal, closest.separation);
    }
    if (is_clear(pair, gap)) {
        features = edge_features(pair.a.leading_edge(closest.normal),
                                 pair.b.leading_edge(pair.b_in_a.unturn(-closest.normal)));
        return patch_along(pair, closest, margin);
    }
    if (edges_may_win && face.separation < 0) {
        const EdgeAxis edges = best_edges(pair, of_a.face, of_b.face, face.separation);
        if (edges.axis.separation > face.separation + tolerance) {
            features = edge_features(edges.edge_a, edges.edge_b);
            return patch_along(pair, edges.axis, margin);
        }
    }
    if (patch.separation() <= 0.5f * face.separation + tolerance) return patch;

    // The face's outline misses the overlap: they meet just at its rim, or the overlap is deep.
    return Patch::single(face.normal, {to_float(gap.closest.a), face.separation});
}

}  // namespace

Patch polytope_patch(const PolytopePair& pair, float margin, Features& features) {
    if (const std::optional<Patch> patch = try_features(pair, features, margin)) return *patch;
    features = {};
    const Frame a_in_b = pair.b_in_a.inverse();
    const FaceAxis of_b = best_face(pair.b, pair.a, a_in_b, margin);
    if (of_b.separation > margin) return Patch::apart(face_of(pair, Side::kB, of_b).normal, of_b.separation);
    if (pair.b.inner_radius > 0 &&
        is_best_axis(pair.b, of_b, a_in_b * pair.a.vertices[of_b.vertex], pair.tolerance())) {
        features = face_of(pair, Side::kB, of_b).features();
        return clip_to_face(pair, Side::kB, of_b.face, margin, of_b.vertex);
    }
    const FaceAxis of_a = best_face(pair.a, pair.b, pair.b_in_a, margin);
    if (of_a.separation > margin) return Patch::apart(pair.a.planes[of_a.face].normal, of_a.separation);
    return patch_from_faces(pair, of_a, of_b, true, margin, features);
}

Patch box_patch(const PolytopePair& pair, Vec3 half_a, Vec3 half_b, float margin) {
    const BoxAxes axes = box_axes(half_a, half_b, pair.b_in_a, margin);
    const float of_faces = std::max(axes.of_a.separation, axes.of_b.separation);
    if (const float gap = std::max(of_faces, axes.edge_separation); gap > margin) return Patch::apart({}, gap);
    Features unused;
    return patch_from_faces(pair, axes.of_a, axes.of_b, axes.edge_separation > of_faces + pair.tolerance(), margin,
                            unused);
}

std::optional<Axis> polytope_penetration(const PolytopePair& pair) {
    const FaceAxis of_b = best_face(pair.b, pair.a, pair.b_in_a.inverse(), 0);
    if (of_b.separation > 0) return {};
    const FaceAxis of_a = best_face(pair.a, pair.b, pair.b_in_a, 0);
    if (of_a.separation > 0) return {};
    const Face face = better_face(pair, of_a, of_b, 0);
    if (is_clear(pair, polytope_gap(pair, face.normal, pair.tolerance()))) return {};
    const Axis edges = best_edges(pair, of_a.face, of_b.face, face.separation).axis;
    if (edges.separation > 0) return {};
    if (edges.separation > face.separation) return edges;

    // Once parted by a little more than the depth, their closest points are where they were deepest.
    PolytopePair parted = pair;
    parted.b_in_a.position += face.normal * (0.05f * pair.tolerance() - face.separation);
    return Axis{face.normal, face.separation, to_float(polytope_gap(parted, face.normal, kFar).closest.a)};
}

}  // namespace physcore::collision
