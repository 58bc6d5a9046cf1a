#pragma once

#include "physcore/math/aabb.h"
#include "physcore/simd/float4.h"

namespace physcore {

/// `Aabb::overlaps` against many boxes, without the six branches that cannot be predicted.
class BoxProbe {
public:
    explicit BoxProbe(const Aabb& box)
        : high_(box.high.x, box.high.y, box.high.z, Aabb::kHuge), low_(-Aabb::kHuge, box.low.x, box.low.y, box.low.z) {}

    [[nodiscard]] bool overlaps(const Aabb& box) const {
        // The first four of its six floats, and the last four.
        const char* bytes = reinterpret_cast<const char*>(&box);
        return bits((simd::Float4::load(bytes) <= high_) & (simd::Float4::load(bytes + 2 * sizeof(float)) >= low_)) ==
               15;
    }

private:
    simd::Float4 high_;
    simd::Float4 low_;
};

}  // namespace physcore
