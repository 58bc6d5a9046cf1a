#include "physcore/collision/face_clipping.h"

#include "physcore/geometry/plane.h"

namespace physcore::collision {
namespace {

using Polygon = FixedVector<Vec3, 2 * kMaxHullVertices + 2>;

/// Keeps what has `dot(outward, point) <= limit`.
PHYSCORE_INLINE void cut(const Polygon& polygon, Vec3 outward, float limit, Polygon& kept) {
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

    Patch run(int lowest) {
        builder_.start(on_a_ ? normal_ : pair_.b_in_a.rotation * -normal_, pair_.size());
        const Vec3 toward = incident_frame_.unturn(-normal_);
        if (lowest == kUnknownVertex) lowest = incident_.support(toward);
        const int main = incident_.facing(toward, lowest);
        add_face(main);
        add_level_edges(lowest, main, toward);
        if (!incident_.faceted || dot(incident_.planes[main].normal, toward) <= Polytope::kFacetCosine)
            return builder_.finish();

        // On a nearly flat side made of several faces, any of them may be what touches.
        bool several = false;
        const Vec3x4 along = Vec3x4::all(toward);
        for (int block = 0; block < std::ssize(incident_.packed_normals); ++block) {
            unsigned lanes = bits(dot(incident_.packed_normals[block], along) > Polytope::kFacetCosine);
            for (; lanes != 0; lanes &= lanes - 1) {
                const int face = 4 * block + std::countr_zero(lanes);
                if (face == main || face >= std::ssize(incident_.planes)) continue;
                add_face(face);
                several = true;
            }
        }
        return several ? builder_.reduce() : builder_.finish();
    }

private:
    /// The ends of four edges, each shortened to the part that is within the margin. `low` marks those that have one.
    struct LowEdges {
        Vec3x4 from;
        Vec3x4 to;
        simd::Mask4 low;
    };
    using LowPart = FixedVector<LowEdges, kMaxHullVertices / 4 + 1>;

    void add_face(int face) {
        Polygon first, second;
        for (const std::uint16_t vertex : incident_.face(face))
            first.push_back(incident_frame_ * incident_.vertices[vertex]);
        add_polygon(first, second, nullptr);
    }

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
            const Vec3 known = incident_frame_ * start;
            Polygon first, second;
            first.push_back(known);
            first.push_back(incident_frame_ * incident_.vertices[next]);
            add_polygon(first, second, &known);
        }
    }

    /// `second` is working space. A corner at `known` is there already.
    void add_polygon(Polygon& first, Polygon& second, const Vec3* known) {
        const float offset = reference_.planes[face_].offset + dot(normal_, reference_origin_);
        LowPart low_part;
        find_low_part(first, offset, low_part);
        if (low_part.empty()) return;
        for (const Vec3& corner : cut_to_outline(low_part, &first, &second)) {
            const float separation = dot(normal_, corner) - offset;
            if (separation > margin_ || (known != nullptr && corner == *known)) continue;
            builder_.add({on_a_ ? corner - normal_ * separation : pair_.b_in_a.rotation * corner, separation});
        }
    }

    PHYSCORE_INLINE void find_low_part(const Polygon& polygon, float offset, LowPart& low_part) const {
        const Vec3x4 up = Vec3x4::all(normal_);
        for (int first = 0; first < polygon.size(); first += 4) {
            const auto at = [&](int lane) -> const Vec3& {
                return polygon[first + lane < polygon.size() ? first + lane : 0];
            };
            const Vec3x4 from = Vec3x4::of(at(0), at(1), at(2), at(3));
            const Vec3x4 to = Vec3x4::of(at(1), at(2), at(3), at(4));
            const simd::Float4 from_above = dot(up, from) - offset - margin_;
            const simd::Float4 to_above = dot(up, to) - offset - margin_;
            const simd::Mask4 low = min(from_above, to_above) <= 0.0f;
            if (bits(low) == 0) continue;
            const simd::Float4 share = from_above / (from_above - to_above);
            low_part.push_back({from + (to - from) * select(from_above > 0.0f, share, 0.0f),
                                from + (to - from) * select(to_above > 0.0f, share, 1.0f), low});
        }
    }

    /// Leaves out the cuts that would only take off what is beyond the margin, which in most contacts is all of them.
    PHYSCORE_INLINE const Polygon& cut_to_outline(const LowPart& low_part, Polygon* polygon, Polygon* spare) const {
        // A little slack keeps the corners of equal, aligned faces whole.
        const float slack = 1e-4f * pair_.size();
        Vec3 tail = reference_.vertices[reference_.face(face_).back()];
        for (const std::uint16_t vertex : reference_.face(face_)) {
            const Vec3 head = reference_.vertices[vertex];
            const Vec3 outward = cross(head - tail, normal_);
            const float scale = std::max(std::max(std::abs(outward.x), std::abs(outward.y)), std::abs(outward.z));
            const float limit = dot(outward, head + reference_origin_) + slack * scale;
            tail = head;
            const Vec3x4 out = Vec3x4::all(outward);
            unsigned beyond = 0;
            for (const LowEdges& ends : low_part)
                beyond |= bits(ends.low & (max(dot(out, ends.from), dot(out, ends.to)) > limit));
            if (beyond == 0) continue;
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

Patch clip_to_face(const PolytopePair& pair, Side owner, int face, float margin, int lowest) {
    return Clipper(pair, owner, face, margin).run(lowest);
}

}  // namespace physcore::collision
