#include "formats/import/common/triangulate.h"

#include <algorithm>

namespace formats::importing {
namespace {

/// Corners tested for one polygon, about a second's work. Only a huge one that crosses itself gets there.
constexpr std::int64_t kWorkLimit = 400'000'000;

/// Splits along the first diagonal unless that folds the quad, and the other does less so.
void split_quad(std::span<const DVec3> positions, std::span<const std::uint32_t> corners,
                std::vector<SceneTriangle>& triangles) {
    const auto agreement = [&](int first) {
        const DVec3 a = positions[corners[first]];
        const DVec3 diagonal = positions[corners[first + 2]] - a;
        return dot(cross(positions[corners[first + 1]] - a, diagonal),
                   cross(diagonal, positions[corners[(first + 3) % 4]] - a));
    };
    const double along_first = agreement(0);
    const int first = along_first <= 0 && agreement(1) > along_first ? 1 : 0;
    triangles.push_back({corners[first], corners[first + 1], corners[first + 2]});
    triangles.push_back({corners[first], corners[first + 2], corners[(first + 3) % 4]});
}

/// A corner in the polygon's plane, in a ring of those not yet clipped.
struct Corner {
    double x = 0;
    double y = 0;
    std::uint32_t previous = 0;
    std::uint32_t next = 0;
    bool clipped = false;
};

/// Positive when a, b, c turn anticlockwise.
double turn(const Corner& a, const Corner& b, const Corner& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

bool coincide(const Corner& a, const Corner& b) { return a.x == b.x && a.y == b.y; }

/// Seen along the axis nearest its normal, from the side where it winds anticlockwise.
std::vector<Corner> project(std::span<const DVec3> positions, std::span<const std::uint32_t> corners) {
    const auto count = static_cast<std::uint32_t>(corners.size());
    const DVec3 origin = positions[corners[0]];
    DVec3 normal;
    for (std::uint32_t k = 1; k + 1 < count; ++k) {
        normal += cross(positions[corners[k]] - origin, positions[corners[k + 1]] - origin);
    }
    const int axis = largest_axis(abs(normal));
    const double side = normal[axis] < 0 ? -1 : 1;
    std::vector<Corner> ring(count);
    for (std::uint32_t k = 0; k < count; ++k) {
        const DVec3 p = positions[corners[k]] - origin;
        ring[k] = {p[(axis + 1) % 3], side * p[(axis + 2) % 3], (k + count - 1) % count, (k + 1) % count};
    }
    return ring;
}

class EarClipper {
public:
    explicit EarClipper(std::vector<Corner> ring) : ring_(std::move(ring)) {
        for (std::uint32_t k = 0; k < ring_.size(); ++k) {
            if (turn_at(k) <= 0) reflex_.push_back(k);
        }
    }

    /// Removes one of the `left` corners, and gives it between its neighbours.
    SceneTriangle clip(std::size_t left) {
        const std::uint32_t tip = find_tip(left);
        Corner& corner = ring_[tip];
        corner.clipped = true;
        ring_[corner.previous].next = corner.next;
        ring_[corner.next].previous = corner.previous;
        // Skipping a corner avoids a fan of slivers.
        cursor_ = ring_[corner.next].next;
        return {corner.previous, tip, corner.next};
    }

private:
    [[nodiscard]] double turn_at(std::uint32_t k) const {
        return turn(ring_[ring_[k].previous], ring_[k], ring_[ring_[k].next]);
    }

    bool is_ear(std::uint32_t tip) {
        ++work_;

        const Corner& a = ring_[ring_[tip].previous];
        const Corner& b = ring_[tip];
        const Corner& c = ring_[ring_[tip].next];
        // A corner on the new edge, as the inner corners of a stair are, must block it even when rounded to the far
        // side.
        const double on_edge = -1e-6 * ((c.x - a.x) * (c.x - a.x) + (c.y - a.y) * (c.y - a.y));
        // Likewise, a tip that is flat but for rounding is no ear.
        if (!(turn_at(tip) > -on_edge)) return false;
        return std::ranges::none_of(reflex_, [&](std::uint32_t k) {
            ++work_;
            const Corner& p = ring_[k];
            return !p.clipped && turn(c, a, p) >= on_edge && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 &&
                   !coincide(p, a) && !coincide(p, b) && !coincide(p, c);
        });
    }

    /// An ear, or else the corner whose loss changes the area least.
    std::uint32_t find_tip(std::size_t left) {
        std::uint32_t flattest = cursor_;
        for (std::uint32_t k = cursor_; left > 0 && work_ < kWorkLimit; --left, k = ring_[k].next) {
            if (coincide(ring_[k], ring_[ring_[k].next]) || is_ear(k)) return k;
            if (std::abs(turn_at(k)) < std::abs(turn_at(flattest))) flattest = k;
        }
        return flattest;
    }

    std::vector<Corner> ring_;

    /// Only these can lie inside an ear.
    std::vector<std::uint32_t> reflex_;
    std::uint32_t cursor_ = 1;
    std::int64_t work_ = 0;
};

}  // namespace

void triangulate(std::span<const DVec3> positions, std::span<const std::uint32_t> corners,
                 std::vector<SceneTriangle>& triangles) {
    if (corners.size() == 3) {
        triangles.push_back({corners[0], corners[1], corners[2]});
    } else if (corners.size() == 4) {
        split_quad(positions, corners, triangles);
    } else {
        EarClipper clipper(project(positions, corners));
        for (std::size_t left = corners.size(); left >= 3; --left) {
            const SceneTriangle ear = clipper.clip(left);
            triangles.push_back({corners[ear[0]], corners[ear[1]], corners[ear[2]]});
        }
    }
}

}  // namespace formats::importing
