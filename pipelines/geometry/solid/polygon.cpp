#include "pipelines/geometry/solid/polygon.h"

#include "pipelines/geometry/triangle_tree.h"

#include <algorithm>
#include <functional>
#include <queue>
#include <tuple>
#include <utility>

namespace pipelines {
namespace {

/// A corner that turns by less than this is straight. Radians.
constexpr double kStraight = 1e-6;

/// A hole is bridged to the first of this many nearest corners that it can see.
constexpr std::size_t kBridgeTries = 32;

/// Flattens vertices on to z = 0.
class Projection {
public:
    Projection(std::span<const DVec3> positions, DVec3 origin, DVec3 normal)
        : positions_(positions), origin_(origin), u_(perpendicular(normal)), v_(cross(normal, u_)) {}

    DVec3 operator()(std::uint32_t vertex) const {
        return {dot(positions_[vertex] - origin_, u_), dot(positions_[vertex] - origin_, v_), 0};
    }

private:
    std::span<const DVec3> positions_;
    DVec3 origin_;
    DVec3 u_;
    DVec3 v_;
};

/// Positive when `c` is to the left of the line from `a` to `b`.
double turn(DVec3 a, DVec3 b, DVec3 c) { return cross(b - a, c - a).z; }

bool is_convex(DVec3 a, DVec3 b, DVec3 c) { return turn(a, b, c) > kStraight * distance(a, b) * distance(b, c); }

bool sees(const Projection& flat, const Loop& outline, std::size_t corner, DVec3 point) {
    const std::size_t count = outline.size();
    const DVec3 before = flat(outline[(corner + count - 1) % count]), at = flat(outline[corner]);
    const DVec3 after = flat(outline[(corner + 1) % count]);
    const bool left_of_in = turn(before, at, point) > 0, left_of_out = turn(at, after, point) > 0;
    if (turn(before, at, after) > 0 ? !(left_of_in && left_of_out) : !(left_of_in || left_of_out)) return false;
    for (std::size_t i = 0; i < count; ++i) {
        const DVec3 a = flat(outline[i]), b = flat(outline[(i + 1) % count]);
        if (turn(at, point, a) * turn(at, point, b) < 0 && turn(a, b, at) * turn(a, b, point) < 0) return false;
    }
    return true;
}

/// Splices in a hole, which begins at its rightmost corner, by a bridge to the right: no hole is left on that side.
void bridge(const Projection& flat, Loop& outline, Loop hole) {
    const DVec3 start = flat(hole[0]);
    std::vector<std::tuple<bool, double, std::size_t>> candidates;
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const DVec3 corner = flat(outline[i]);
        candidates.emplace_back(corner.x < start.x, length_squared(corner - start), i);
    }
    const auto last = candidates.begin() + static_cast<std::ptrdiff_t>(std::min(kBridgeTries, candidates.size()));
    std::partial_sort(candidates.begin(), last, candidates.end());
    const auto seen = std::find_if(candidates.begin(), last, [&](const auto& candidate) {
        return sees(flat, outline, std::get<2>(candidate), start);
    });
    const std::size_t corner = std::get<2>(seen == last ? candidates[0] : *seen);
    hole.push_back(hole[0]);
    hole.push_back(outline[corner]);
    outline.insert(outline.begin() + static_cast<std::ptrdiff_t>(corner) + 1, hole.begin(), hole.end());
}

/// Ear clipping (Meisters 1975), shortest cut first, which avoids slivers and follows a rim that is not quite flat.
class EarClipper {
public:
    EarClipper(const Projection& flat, const Loop& outline) : outline_(outline) {
        const auto count = static_cast<std::uint32_t>(outline.size());
        for (std::uint32_t i = 0; i < count; ++i) {
            points_.push_back(flat(outline[i]));
            ring_.push_back({(i + count - 1) % count, (i + 1) % count});
        }
        std::vector<Triangle> dots;
        for (std::uint32_t i = 0; i < count; ++i) {
            if (offer(i)) continue;
            blockers_.push_back(i);
            dots.push_back({i, i, i});
        }
        blocker_tree_ = TriangleTree(points_, dots);
    }

    void run(std::vector<Triangle>& triangles) {
        std::uint32_t kept = 0;
        for (std::size_t left = ring_.size(); left > 3 && !ears_.empty();) {
            const auto [cut, corner] = ears_.top();
            ears_.pop();
            const Link link = ring_[corner];
            if (link.clipped || cut != cut_length(corner) || !is_empty_ear(corner)) continue;
            triangles.push_back({outline_[link.before], outline_[corner], outline_[link.after]});
            ring_[corner].clipped = true;
            ring_[link.before].after = link.after;
            ring_[link.after].before = link.before;
            offer(link.before);
            offer(link.after);
            kept = link.after;
            --left;
        }
        for (std::uint32_t at = ring_[kept].after; ring_[at].after != kept; at = ring_[at].after) {
            const Triangle rest{outline_[kept], outline_[at], outline_[ring_[at].after]};
            if (rest[0] != rest[1] && rest[1] != rest[2] && rest[2] != rest[0]) triangles.push_back(rest);
        }
    }

private:
    struct Link {
        std::uint32_t before;
        std::uint32_t after;
        bool clipped = false;
    };
    using Ear = std::pair<double, std::uint32_t>;

    [[nodiscard]] double cut_length(std::uint32_t corner) const {
        return distance(points_[ring_[corner].before], points_[ring_[corner].after]);
    }

    /// Queues a corner if it is convex.
    bool offer(std::uint32_t corner) {
        if (!is_convex(points_[ring_[corner].before], points_[corner], points_[ring_[corner].after])) return false;
        ears_.emplace(cut_length(corner), corner);
        return true;
    }

    [[nodiscard]] bool is_empty_ear(std::uint32_t corner) const {
        const DVec3 a = points_[ring_[corner].before], b = points_[corner], c = points_[ring_[corner].after];
        const double cut = distance(a, c);
        const DAabb box{min(min(a, b), c), max(max(a, b), c)};
        bool empty = is_convex(a, b, c);
        blocker_tree_.for_each_in_box(box.grown(kStraight * cut), [&](std::uint32_t index, const Corners& dot) {
            const DVec3 p = dot[0];
            if (ring_[blockers_[index]].clipped || p == a || p == b || p == c) return;
            if (turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= -kStraight * cut * cut) empty = false;
        });
        return empty;
    }

    const Loop& outline_;
    std::vector<DVec3> points_;
    std::vector<Link> ring_;
    std::priority_queue<Ear, std::vector<Ear>, std::greater<>> ears_;

    /// Only a corner that is not convex can lie in an ear.
    std::vector<std::uint32_t> blockers_;
    TriangleTree blocker_tree_;
};

}  // namespace

bool surrounds(std::span<const DVec3> positions, const Loop& loop, DVec3 normal, DVec3 point) {
    const Projection flat(positions, point, normal);
    bool inside = false;
    DVec3 a = flat(loop.back());
    for (const std::uint32_t vertex : loop) {
        const DVec3 b = flat(vertex);
        if ((a.y > 0) != (b.y > 0) && (turn(a, b, {}) > 0) == (b.y > 0)) inside = !inside;
        a = b;
    }
    return inside;
}

void triangulate_polygon(std::span<const DVec3> positions, Loop outline, std::vector<Loop> holes, DVec3 normal,
                         std::vector<Triangle>& triangles) {
    const Projection flat(positions, positions[outline[0]], normal);
    const auto leftness = [&](std::uint32_t vertex) { return -flat(vertex).x; };
    for (Loop& hole : holes) std::ranges::rotate(hole, std::ranges::min_element(hole, {}, leftness));
    std::ranges::stable_sort(holes, {}, [&](const Loop& hole) { return leftness(hole[0]); });
    for (Loop& hole : holes) bridge(flat, outline, std::move(hole));
    EarClipper(flat, outline).run(triangles);
}

}  // namespace pipelines
