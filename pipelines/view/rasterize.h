#pragma once

#include "physcore/math/vec3.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace pipelines {

/// A triangle on a grid of pixels. Each corner is a column, a row, and a depth.
class RasterTriangle {
public:
    RasterTriangle() = default;

    explicit RasterTriangle(const std::array<physcore::Vec3, 3>& corners) : first_(corners[0]) {
        const physcore::Vec3 b = corners[1] - first_, c = corners[2] - first_;
        const float area = b.x * c.y - c.x * b.y;
        if (!std::isnormal(area)) return;
        across_ = physcore::Vec3{b.y - c.y, c.y, -b.y} / area;
        down_ = physcore::Vec3{c.x - b.x, -c.x, b.x} / area;
        rises_ = {0, b.z, c.z};
        if (!is_finite(across_) || !is_finite(down_)) return;
        low_ = min(first_, min(corners[1], corners[2]));
        high_ = max(first_, max(corners[1], corners[2]));
    }

    /// The first of the pixels from `begin` to `end` whose centre is not before `place`.
    [[nodiscard]] static int pixel_at(float place, int begin, int end) {
        return static_cast<int>(std::min<float>(std::max<float>(begin, place + 0.5f), end));
    }

    /// Those of the corners, at a point.
    [[nodiscard]] physcore::Vec3 weights(float x, float y) const {
        return physcore::Vec3{1, 0, 0} + across_ * (x - first_.x) + down_ * (y - first_.y);
    }

    /// Calls `visit(row, begin, end, depth, step)` with the columns of each row whose centres it covers. The depth is
    /// that at the first, and grows by `step` with each.
    template <class Visit>
    void for_each_span(int first_row, int end_row, int width, Visit visit) const {
        // So that no pixel slips between two neighbours.
        constexpr float kOverlap = 1e-5f;
        for (int row = pixel_at(low_.y, first_row, end_row), last = pixel_at(high_.y, first_row, end_row); row < last;
             ++row) {
            const physcore::Vec3 start = weights(first_.x, row + 0.5f);
            float left = low_.x, right = high_.x;
            const auto keep_inside = [&](float weight, float slope) {
                if (slope > 0) left = std::max(left, first_.x - (weight + kOverlap) / slope);
                if (slope < 0) right = std::min(right, first_.x - (weight + kOverlap) / slope);
            };
            keep_inside(start.x, across_.x);
            keep_inside(start.y, across_.y);
            keep_inside(start.z, across_.z);
            const int begin = pixel_at(left, 0, width), end = pixel_at(right, 0, width);
            if (begin < end)
                visit(row, begin, end, first_.z + dot(weights(begin + 0.5f, row + 0.5f), rises_), dot(across_, rises_));
        }
    }

private:
    physcore::Vec3 first_;

    /// How the weights change with a column and with a row.
    physcore::Vec3 across_;
    physcore::Vec3 down_;

    /// Each corner's depth, less the first's.
    physcore::Vec3 rises_;

    /// Both zero for a triangle without area.
    physcore::Vec3 low_;
    physcore::Vec3 high_;
};

}  // namespace pipelines
