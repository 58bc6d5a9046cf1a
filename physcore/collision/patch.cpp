#include "physcore/collision/patch.h"

namespace physcore::collision {
namespace {

/// A point this share of the size above the deepest counts as half as far out. Otherwise far points that do not touch
/// would displace near ones that do, and a faceted hull would rock.
constexpr float kHalfWeightHeight = 3e-4f;

/// A point that widens the patch by less than this share of the size is left out.
constexpr float kLeastGain = 2e-3f;

/// Points whose depths differ by less than this share of the size are equally deep.
constexpr float kLevel = 1e-4f;

/// On level ground rounding decides which point is deepest, and one in the middle would waste a place.
const PatchPoint& outermost_deepest(std::span<const PatchPoint> points, float level) {
    const PatchPoint& deepest = *std::ranges::min_element(points, {}, &PatchPoint::separation);
    return *std::ranges::max_element(points, {}, [&](const PatchPoint& point) {
        return point.separation <= deepest.separation + level ? length_squared(point.core - deepest.core) : -1;
    });
}

}  // namespace

Patch PatchBuilder::finish() const {
    if (points_.size() > kMaxManifoldPoints) return reduce();
    Patch patch{normal_};
    for (const PatchPoint& point : points_) patch.add(point);
    return patch;
}

Patch PatchBuilder::reduce() const {
    if (points_.empty()) return {normal_};
    // A flat face is about to land as a whole, so the widest points serve best. A dome rests on its lowest few.
    const Patch wide = choose(false);
    return wide.count == points_.size() || is_flat(wide) ? wide : choose(true);
}

bool PatchBuilder::is_flat(const Patch& patch) const {
    if (patch.count < 3) return false;
    const PatchPoint& first = patch.storage[0];
    const auto lifted = [&](const PatchPoint& point) {
        const Vec3 offset = point.core - first.core;
        return offset + normal_ * (point.separation - first.separation - dot(offset, normal_));
    };
    const Vec3 across = normalize(cross(lifted(patch.storage[1]), lifted(patch.storage[2])));
    return std::ranges::all_of(points_, [&](const PatchPoint& point) {
        return std::abs(dot(lifted(point), across)) <= kHalfWeightHeight * size_;
    });
}

Patch PatchBuilder::choose(bool favour_depth) const {
    const PatchPoint& deepest = outermost_deepest({points_.begin(), points_.end()}, kLevel * size_);
    Patch patch = Patch::single(normal_, deepest);

    // Adds the point that lies farthest outside the patch so far, by a measure of squared distance.
    const auto extend = [&](auto outside) {
        const PatchPoint* best = nullptr;
        float best_score = 0;
        for (const PatchPoint& point : points_) {
            const float gain = outside(point.core - deepest.core);
            if (gain <= kLeastGain * kLeastGain * size_ * size_) continue;
            const float height = kHalfWeightHeight * size_ + (point.separation - deepest.separation);
            const float score = favour_depth ? gain / (height * height) : gain;
            if (score <= best_score) continue;
            best = &point;
            best_score = score;
        }
        if (best != nullptr) patch.add(*best);
        return best != nullptr;
    };
    const auto flatten = [&](Vec3 v) { return v - normal_ * dot(v, normal_); };

    if (!extend([&](Vec3 p) { return length_squared(flatten(p)); })) return patch;
    const Vec3 b = flatten(patch.storage[1].core - deepest.core);
    const Vec3 b_over_length = b / length_squared(b);
    const auto off_line = [&](Vec3 p) {
        return length_squared(flatten(p) - b * std::clamp(dot(p, b_over_length), 0.0f, 1.0f));
    };
    if (!extend(off_line)) return patch;

    const Vec3 c = flatten(patch.storage[2].core - deepest.core);
    const Vec3 up = dot(cross(b, c), normal_) < 0 ? -normal_ : normal_;
    const Vec3 out_ab = normalize(cross(b, up)), out_bc = normalize(cross(c - b, up)), out_ca = normalize(cross(up, c));
    extend([&](Vec3 p) {
        const float beyond = std::max({0.0f, dot(p, out_ab), dot(p - b, out_bc), dot(p, out_ca)});
        return beyond * beyond;
    });
    return patch;
}

void PatchBuilder::make_room() {
    const Patch best = reduce();
    points_.clear();
    for (const PatchPoint& point : best.points()) points_.push_back(point);
}

}  // namespace physcore::collision
