#include "physcore/collision/face_clipping.h"

#include "physcore/geometry/plane.h"

namespace physcore::collision {
namespace {

using Polygon = FixedVector<Vec3, 2 * kMaxHullVertices + 2>;

/// Keeps what has `dot(outward, point) <= limit`.
void cut(const Polygon& polygon, Vec3 outward, float limit, Polygon& kept) {
    kept.clear();
    const auto beyond = [=](Vec3 point) { return dot(outward, point) - limit; };
    clip_polygon(polygon, beyond, [&](Vec3 point) {
        if (!kept.full()) kept.push_back(point);
    });
}

/// Works along the reference polytope's axes but about A's origin, so that points on A stay exact however large B is.
class Clipper {
public:
    Clipper(const PolytopePair& pair, Side owner, int face, float margin)
        : pair_(pair),
          on_a_(owner == Side::kA),
          reference_(on_a_ ? pair.a : pair.b),
          incident_(on_a_ ? pair.b : pair.a),
          incident_frame_(on_a_ ? pair.b_in_a : Frame{transpose(pair.b_in_a.rotation), {}}),
          reference_origin_(on_a_ ? Vec3{} : pair.b_in_a.unturn(pair.b_in_a.position)),
          face_(face),
          normal_(reference_.planes[face].normal),
          margin_(margin) {}

    Patch run() {
        builder_.start(on_a_ ? normal_ : pair_.b_in_a.rotation * -normal_, pair_.size());
        const Vec3 toward = incident_frame_.unturn(-normal_);
        const auto facing = [&](int face) { return dot(incident_.planes[face].normal, toward); };
        const int lowest = incident_.support(toward);
        const int main = std::ranges::max(incident_.faces_around(lowest), {}, facing);
        add_face(main);
        add_level_edges(lowest, main, toward);
        if (!incident_.faceted || facing(main) <= Polytope::kFacetCosine) return builder_.finish();

        // On a nearly flat side made of several faces, any of them may be what touches.
        bool several = false;
        for (int face = 0; face < std::ssize(incident_.planes); ++face) {
            if (face == main || facing(face) <= Polytope::kFacetCosine) continue;
            add_face(face);
            several = true;
        }
        return several ? builder_.reduce() : builder_.finish();
    }

private:
    /// The edge that a hull rests on, or comes down on next, need not lie on its flattest face. Without a point there
    /// it would sink in at that end, be lifted out for nothing, and rock for ever.
    void add_level_edges(int lowest, int main, Vec3 toward) {
        constexpr float kLevelSine = 0.2f;
        const Vec3 start = incident_.vertices[lowest];
        const auto on_main = incident_.face(main);
        for (const int face : incident_.faces_around(lowest)) {
            if (face == main) continue;
            const auto corners = incident_.face(face);
            const auto after = std::ranges::find(corners, lowest) + 1;
            const std::uint16_t next = after != corners.end() ? *after : corners.front();
            const Vec3 edge = incident_.vertices[next] - start;
            const float rise = dot(edge, toward);
            if (rise * rise > kLevelSine * kLevelSine * length_squared(edge)) continue;
            if (std::ranges::find(on_main, next) != on_main.end()) continue;
            Polygon first, second;
            const Vec3 known = incident_frame_ * start;
            first.push_back(known);
            first.push_back(incident_frame_ * incident_.vertices[next]);
            const float offset = reference_.planes[face_].offset + dot(normal_, reference_origin_);
            for (const Vec3 corner : cut_to_outline(&first, &second)) {
                const float separation = dot(normal_, corner) - offset;
                if (separation > margin_ || corner == known) continue;
                builder_.add({on_a_ ? corner - normal_ * separation : pair_.b_in_a.rotation * corner, separation});
            }
        }
    }

    void add_face(int face) {
        Polygon first, second;
        for (const std::uint16_t vertex : incident_.face(face))
            first.push_back(incident_frame_ * incident_.vertices[vertex]);
        const float offset = reference_.planes[face_].offset + dot(normal_, reference_origin_);
        for (const Vec3 corner : cut_to_outline(&first, &second)) {
            const float separation = dot(normal_, corner) - offset;
            if (separation > margin_) continue;
            builder_.add({on_a_ ? corner - normal_ * separation : pair_.b_in_a.rotation * corner, separation});
        }
    }

    const Polygon& cut_to_outline(Polygon* polygon, Polygon* spare) const {
        // A little slack keeps the corners of equal, aligned faces whole.
        const float slack = 1e-4f * pair_.size();
        Vec3 tail = reference_.vertices[reference_.face(face_).back()];
        for (const std::uint16_t vertex : reference_.face(face_)) {
            const Vec3 head = reference_.vertices[vertex];
            const Vec3 outward = cross(head - tail, normal_);
            const float limit = dot(outward, head + reference_origin_) + slack * max_component(abs(outward));
            tail = head;
            float farthest = -kFar;
            for (const Vec3 corner : *polygon) farthest = std::max(farthest, dot(outward, corner));
            if (farthest <= limit) continue;
            cut(*polygon, outward, limit, *spare);
            std::swap(polygon, spare);
            if (polygon->empty()) break;
        }
        return *polygon;
    }

    const PolytopePair& pair_;
    bool on_a_;
    const Polytope& reference_;
    const Polytope& incident_;
    Frame incident_frame_;
    Vec3 reference_origin_;
    int face_;
    Vec3 normal_;
    float margin_;
    PatchBuilder builder_;
};

}  // namespace

Patch clip_to_face(const PolytopePair& pair, Side owner, int face, float margin) {
    return Clipper(pair, owner, face, margin).run();
}

}  // namespace physcore::collision
