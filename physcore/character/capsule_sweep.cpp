// The part of `Surroundings` that sweeps.

#include "physcore/character/surroundings.h"
#include "physcore/simd/flatten.h"

namespace physcore::character {
namespace {

/// A path that closes on a surface by less than this, for each metre, runs along it.
constexpr double kParallel = 1e-6;

constexpr int kMaxAdvances = 32;

}  // namespace

bool Surroundings::is_shielded(std::uint32_t index, DVec3 base, DVec3 motion) const {
    const ObstacleBlock::Planes& planes = blocks_[region_.first_block + index / ObstacleBlock::kWidth].shield;
    const std::size_t lane = index % ObstacleBlock::kWidth;
    const DVec3 normal{planes[0][lane], planes[1][lane], planes[2][lane]};
    const double lowest =
        dot(normal, base - region_.box.low) + std::min(0.0, normal.y * build.axis) + std::min(0.0, dot(normal, motion));
    return lowest - planes[3][lane] >= build.radius + margin_;
}

bool Surroundings::is_parted_along(DVec3 normal, std::uint32_t index, DVec3 base, DVec3 motion) const {
    const Obstacle& other = obstacle(index);
    const auto height = [&](int corner) { return dot(normal, other.corners[corner] - base); };
    const double lowest = std::min(0.0, normal.y * build.axis) + std::min(0.0, dot(normal, motion)) - build.radius;
    return lowest >= std::max(std::max(height(0), height(1)), height(other.radius > 0 ? 1 : 2)) + other.radius;
}

void Surroundings::set_shield(std::uint32_t index, DVec3 normal) {
    const Obstacle& behind = obstacle(index);
    const auto height = [&](int corner) { return dot(normal, behind.corners[corner] - region_.box.low); };
    const double offset = std::max({height(0), height(1), height(behind.radius > 0 ? 1 : 2)}) + behind.radius;
    ObstacleBlock::Planes& planes = blocks_[region_.first_block + index / ObstacleBlock::kWidth].shield;
    const std::size_t lane = index % ObstacleBlock::kWidth;
    planes[0][lane] = static_cast<float>(normal.x);
    planes[1][lane] = static_cast<float>(normal.y);
    planes[2][lane] = static_cast<float>(normal.z);
    planes[3][lane] = static_cast<float>(offset);
}

/// The gap is a convex function of the distance travelled, so Newton's steps on it never overshoot.
PHYSCORE_FLATTEN PHYSCORE_OUT_OF_LINE std::optional<Touch> Surroundings::advance_to(std::uint32_t index, DVec3 base,
                                                                                    DVec3 direction, double from,
                                                                                    double limit) {
    const Obstacle& obstacle = this->obstacle(index);
    std::optional<Touch> touch;
    double travelled = from;
    for (int advance = 0;; ++advance) {
        const PointPair<double> pair = nearest_points(build, base + direction * travelled, obstacle);
        const double apart = std::sqrt(pair.distance_squared());
        if (apart == 0) return touch;
        const DVec3 normal = (pair.a - pair.b) * (1 / apart);
        const double gap = apart - build.radius - obstacle.radius;
        const double closing = -dot(normal, direction);
        if (closing <= kParallel || gap - closing * (limit - travelled) >= -build.slop) {
            set_shield(index, normal);
            return {};
        }
        if (!touch && (gap <= 1.5 * build.skin || advance == kMaxAdvances))
            touch = make_touch(build, obstacle, travelled, pair.b, normal);
        if (touch) {
            // This is where to stop, but only if going on would enter: it may be passing the seam of a flush wall.
            const DVec3 nearest = pair.a - pair.b + direction * std::min(closing * apart, limit - travelled);
            if (length(nearest) - (apart - gap) < -build.slop / 2 || advance >= kMaxAdvances) return touch;
        }
        travelled += (gap + (touch ? build.slop : -build.skin)) / closing;
    }
}

PHYSCORE_FLATTEN PHYSCORE_OUT_OF_LINE std::optional<Touch> Surroundings::sweep(DVec3 foot, DVec3 direction,
                                                                               double distance) {
    const DVec3 base{foot.x, foot.y + build.radius, foot.z};
    std::optional<Touch> first;
    double limit = distance;
    suspects_.clear();

    // Faces come first. They are cheap, and once one is hit the edges that lie flush with it are out of reach.
    for (const std::uint32_t index : find_obstacles(foot, foot + direction * distance)) {
        const Obstacle& obstacle = this->obstacle(index);
        if (obstacle.body == carrier) continue;
        const double middle = dot(obstacle.normal, base - obstacle.corners[0]) + obstacle.normal.y * build.axis / 2;
        const DVec3 normal = middle < 0 ? -obstacle.normal : obstacle.normal;
        const double gap = std::abs(middle) - std::abs(normal.y) * build.axis / 2 - build.radius;
        if (gap < -build.slop) {
            suspects_.push_back({index, 0});
            continue;
        }
        const double closing = -dot(normal, direction);
        if (closing <= kParallel || gap - closing * limit >= -build.slop) continue;
        const double travelled = std::max(0.0, (gap - build.skin) / closing);
        const DVec3 end = base + direction * travelled + kUp * (normal.y < 0 ? build.axis : 0);
        if (edges_beyond(end, obstacle.corners, obstacle.normal) != 0) {
            suspects_.push_back({index, travelled});
            continue;
        }
        limit = travelled;
        first = make_touch(build, obstacle, limit, end - normal * (gap + build.radius - closing * limit), normal);
    }

    for (const auto [index, from] : suspects_) {
        if (from >= limit && first) continue;

        // Most lie behind the plane of what has been met, as the sides of a floor or the far faces of a crate do.
        const DVec3 motion = direction * limit;
        if ((first && is_parted_along(first->normal, index, base, motion)) || is_shielded(index, base, motion))
            continue;
        if (is_parted_along(wall_normal_, index, base, motion)) {
            set_shield(index, wall_normal_);
            continue;
        }
        if (const std::optional<Touch> touch = advance_to(index, base, direction, from, limit)) {
            limit = touch->distance;
            first = touch;
        }
    }
    if (first && first->normal.y < build.face_limit) wall_normal_ = first->normal;
    return first;
}

}  // namespace physcore::character
