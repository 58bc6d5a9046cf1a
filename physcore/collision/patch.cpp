#include "physcore/collision/patch.h"

#include "physcore/shapes/packed_vectors.h"

namespace physcore::collision {
namespace {

/// A point this share of the size above the deepest counts as half as far out. Otherwise far points that do not touch
/// would displace near ones that do, and a faceted hull would rock.
constexpr float kHalfWeightHeight = 3e-4f;

/// A point that widens the patch by less than this share of the size is left out.
constexpr float kLeastGain = 2e-3f;

/// Points whose depths differ by less than this share of the size are equally deep.
constexpr float kLevel = 1e-4f;

/// Chooses up to four of a builder's points, scoring four at a time.
class PointChooser {
public:
    PointChooser(std::span<const PatchPoint> points, Vec3 normal, float size)
        : points_(points), normal_(normal), size_(size) {
        for (std::size_t first = 0; first < points.size(); first += 4) {
            const auto at = [&](std::size_t lane) -> const PatchPoint& {
                return points[first + lane < points.size() ? first + lane : 0];
            };
            blocks_.push_back({Vec3x4::of(at(0).core, at(1).core, at(2).core, at(3).core),
                               {at(0).separation, at(1).separation, at(2).separation, at(3).separation}});
        }
        deepest_ = &outermost_deepest();
        const Vec3x4 up = Vec3x4::all(normal);
        for (Block& block : blocks_) {
            const Vec3x4 offset = block.place - Vec3x4::all(deepest_->core);
            block.place = offset - up * dot(offset, up);
        }
    }

    /// `favour_depth` trades width for points that are nearly as deep as the deepest. The second point always does,
    /// since it is the other end of the edge that a tilted face rests on.
    [[nodiscard]] Patch choose(bool favour_depth) const {
        Patch patch = Patch::single(normal_, *deepest_);
        if (!extend(patch, true, [](const Vec3x4& p) { return dot(p, p); })) return patch;

        const Vec3 b = flat_offset(patch.storage[1]);
        const Vec3x4 line = Vec3x4::all(b);
        const float per_length_squared = 1 / length_squared(b);
        const auto off_line = [&](const Vec3x4& p) {
            const Vec3x4 rest = p - line * min(max(dot(p, line) * per_length_squared, 0.0f), 1.0f);
            return dot(rest, rest);
        };
        if (points_.size() == 2 || !extend(patch, favour_depth, off_line) || points_.size() == 3) return patch;

        const Vec3 c = flat_offset(patch.storage[2]);
        const Vec3 up = normal_ * std::copysign(1.0f, dot(cross(b, c), normal_));
        const auto outward = [&](Vec3 side) { return Vec3x4::all(cross(side, up) * (1 / length(side))); };
        const Vec3x4 out_ab = outward(b), out_bc = outward(c - b), out_ca = outward(-c);
        extend(patch, favour_depth, [&](const Vec3x4& p) {
            const simd::Float4 beyond = max(max(dot(p, out_ab), dot(p - line, out_bc)), max(dot(p, out_ca), 0.0f));
            return beyond * beyond;
        });
        return patch;
    }

private:
    struct Block {
        /// Once the deepest point is known, from there and within the patch's plane.
        Vec3x4 place;
        simd::Float4 separation;
    };

    template <class Score>
    [[nodiscard]] PHYSCORE_INLINE std::pair<int, float> best(Score score) const {
        return largest_lane(blocks_.size(), [&](std::size_t i) { return score(blocks_[static_cast<int>(i)]); });
    }

    /// On level ground rounding decides which point is deepest, and one in the middle would waste a place.
    [[nodiscard]] const PatchPoint& outermost_deepest() const {
        const PatchPoint& deepest = points_[best([](const Block& block) { return -block.separation; }).first];
        const auto outwardness = [&](const Block& block) {
            const Vec3x4 offset = block.place - Vec3x4::all(deepest.core);
            return select(block.separation <= deepest.separation + kLevel * size_, dot(offset, offset), -1.0f);
        };
        return points_[best(outwardness).first];
    }

    [[nodiscard]] PHYSCORE_INLINE Vec3 flat_offset(const PatchPoint& point) const {
        const Vec3 offset = point.core - deepest_->core;
        return offset - normal_ * dot(offset, normal_);
    }

    /// Adds the point that lies farthest outside the patch so far, by a measure of squared distance.
    template <class Outside>
    PHYSCORE_INLINE bool extend(Patch& patch, bool favour_depth, Outside outside) const {
        const auto [index, score] = best([&](const Block& block) {
            const simd::Float4 gain = outside(block.place);
            const simd::Float4 height = block.separation - deepest_->separation + kHalfWeightHeight * size_;
            return select(gain > kLeastGain * kLeastGain * size_ * size_,
                          favour_depth ? gain / (height * height) : gain, 0.0f);
        });
        if (score > 0) patch.add(points_[index]);
        return score > 0;
    }

    std::span<const PatchPoint> points_;
    Vec3 normal_;
    float size_;
    const PatchPoint* deepest_ = nullptr;
    FixedVector<Block, PatchBuilder::kCapacity / 4> blocks_;
};

}  // namespace

Patch PatchBuilder::finish() const {
    if (points_.size() > kMaxManifoldPoints) return reduce();
    Patch patch{normal_};
    for (const PatchPoint& point : points_) patch.add(point);
    return patch;
}

Patch PatchBuilder::reduce() const {
    if (points_.size() < 2) return finish();
    const PointChooser chooser({points_.begin(), points_.end()}, normal_, size_);
    // A flat face is about to land as a whole, so the widest points serve best. A dome rests on its lowest few.
    const Patch wide = chooser.choose(false);
    return wide.count == points_.size() || is_flat(wide) ? wide : chooser.choose(true);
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

void PatchBuilder::make_room() {
    const Patch best = reduce();
    points_.clear();
    for (const PatchPoint& point : best.points()) points_.push_back(point);
}

}  // namespace physcore::collision
