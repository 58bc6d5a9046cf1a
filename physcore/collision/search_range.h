#pragma once

#include "physcore/collision/leaf.h"
#include "physcore/collision/queries.h"
#include "physcore/mesh/triangle_mesh.h"

namespace physcore::collision {

/// How far a ray or a sweep still searches, as its callback's answers shorten it.
class SearchRange {
public:
    SearchRange(float max_distance, HitCallback on_hit) : limit_(max_distance), on_hit_(on_hit) {}

    /// Negative once stopped.
    [[nodiscard]] const float& limit() const { return limit_; }
    [[nodiscard]] bool is_open() const { return limit_ >= 0; }

    /// What to tell a mesh whose search began `lead` along the way.
    [[nodiscard]] float limit_after(double lead) const {
        return is_open() ? static_cast<float>(std::max(0.0, limit_ - lead)) : kStopSearching;
    }

    void report(const Hit& hit) {
        if (hit.distance > limit_) return;
        const Search answer = on_hit_(hit);
        if (answer == Search::kClip) limit_ = hit.distance;
        if (answer == Search::kStop) limit_ = kStopSearching;
    }

    /// Visits the leaves of `target` that a box reaches, which starts at `start` and moves along `direction`, both in
    /// the target's frame.
    template <class Visit>
    void for_leaves_along(const ShapeData& target, const DTransform& pose, DVec3 start, Vec3 half_extents,
                          DVec3 direction, Visit visit) {
        target.tree.sweep(start, half_extents, direction, limit_, [&](std::uint32_t child) {
            visit(leaf_of(target, pose, child));
            return is_open();
        });
    }

private:
    float limit_;
    HitCallback on_hit_;
};

/// How far something of `radius` can skip ahead and stay well clear of the bounds. Meshes are searched in float, which
/// a distant start would make coarse.
inline double lead_up_to(const Aabb& bounds, DVec3 start, DVec3 direction, float radius) {
    return std::max(0.0, dot(to_double(bounds.center()) - start, direction) - 2.0 * (bounds.diagonal() + radius));
}

}  // namespace physcore::collision
