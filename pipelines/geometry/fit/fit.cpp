#include "pipelines/geometry/fit/fit.h"

#include "pipelines/geometry/fit/facet_tree.h"
#include "pipelines/geometry/fit/placed_shape.h"

#include <queue>
#include <tuple>

// Both searches are branch and bound over triangles. The distance to one convex thing is largest at a triangle's
// corner, so the thing nearest to its centre bounds the distance anywhere on it.

namespace pipelines {
namespace {

/// How far off its face a point is tested for being inside another shape. A share of the diagonal.
constexpr double kProbe = 1e-4;

constexpr int kRoundSegments = 48;

/// Shapes far larger than the art are searched to this share of the distance, or the search would have no end.
constexpr double kRelativePrecision = 2e-3;

/// Building a `FacetTree` of this many triangles takes about as long as one query without it.
constexpr std::size_t kTrianglesPerQuery = 4;

/// Cuts `patch` in three along an edge of `art` that clearly crosses it. Where a shape lies flush with large triangles,
/// this settles in a few steps what halving would chase along every edge.
std::optional<std::array<Corners, 3>> cut_along(const Corners& patch, const Corners& art, double margin) {
    const double radius_squared = farthest_corner_squared(patch, centroid(patch));
    for (int edge = 0; edge < 3; ++edge) {
        const DVec3 along = art[(edge + 1) % 3] - art[edge];
        if (length_squared(along) < radius_squared) continue;
        const DVec3 outward = normalize(cross(along, area_vector(art)));
        const DVec3 beyond{dot(outward, patch[0] - art[edge]), dot(outward, patch[1] - art[edge]),
                           dot(outward, patch[2] - art[edge])};
        if (max_component(beyond) <= margin || min_component(beyond) >= -margin) continue;
        const int lone = (beyond.x > 0) == (beyond.y > 0) ? 2 : (beyond.x > 0) == (beyond.z > 0) ? 1 : 0;
        const int next = (lone + 1) % 3, last = (lone + 2) % 3;
        const auto crossing = [&](int to) {
            return lerp(patch[lone], patch[to], beyond[lone] / (beyond[lone] - beyond[to]));
        };
        return {{{{patch[lone], crossing(next), crossing(last)},
                  {crossing(next), patch[next], patch[last]},
                  {crossing(next), patch[last], crossing(last)}}}};
    }
    return std::nullopt;
}

class MissSearch {
public:
    MissSearch(const Solid& solid, std::span<const PlacedShape> shapes, double precision)
        : solid_(solid), shapes_(shapes), precision_(precision * solid.bounds.diagonal()) {}

    Deviation run() {
        const auto count = static_cast<std::uint32_t>(solid_.surface.triangles.size());
        // A sparse pass first, so that the full one has a high bar to prune against.
        for (const std::uint32_t stride : {count / 200 + 1, 1U}) {
            for (std::uint32_t triangle = 0; triangle < count; triangle += stride) {
                if (solid_.is_cap(triangle)) continue;
                const Corners corners = corners_of(solid_.surface.positions, solid_.surface.triangles[triangle]);
                tag_ = solid_.surface.tags[triangle];
                if (stride == 1 && is_settled(corners, 0)) continue;
                for (const DVec3& corner : corners) visit(corner);
                if (stride == 1) search(corners);
            }
        }
        return worst_;
    }

private:
    [[nodiscard]] bool is_settled(const Corners& corners, double slack) const {
        return std::ranges::all_of(
            corners, [&](DVec3 corner) { return shapes_[nearest_].is_within(corner, worst_.distance + slack); });
    }

    void visit(DVec3 point) {
        double least = shapes_[nearest_].distance_to(point);
        for (std::size_t shape = 0; shape < shapes_.size() && least > 0; ++shape) {
            if (shape == nearest_ || !shapes_[shape].is_within(point, least)) continue;
            least = shapes_[shape].distance_to(point);
            nearest_ = shape;
        }
        if (least > worst_.distance) worst_ = {least, point, tag_};
    }

    void search(const Corners& corners) {
        const double slack = std::max(precision_, kRelativePrecision * worst_.distance);
        if (is_settled(corners, slack)) return;
        const DVec3 center = centroid(corners);
        visit(center);
        if (farthest_corner_squared(corners, center) <= slack * slack || is_settled(corners, slack)) return;
        for (const Corners& half : bisect(corners)) search(half);
    }

    const Solid& solid_;
    std::span<const PlacedShape> shapes_;
    double precision_;
    std::size_t nearest_ = 0;
    std::uint32_t tag_ = 0;
    Deviation worst_;
};

class ExcessSearch {
public:
    ExcessSearch(const Solid& solid, std::span<const PlacedShape> shapes, double precision)
        : solid_(solid), shapes_(shapes), size_(solid.bounds.diagonal()), precision_(precision * size_) {}

    void add(const Polytope& skin, std::size_t shape) {
        for (const Polytope::Face& face : skin.faces) examine({skin.corners(face), face.normal, shape});
    }

    Deviation run() {
        while (!queue_.empty() && queue_.top().bound > worst_.distance + slack()) {
            const Patch patch = queue_.top();
            queue_.pop();
            if (const auto thirds =
                    patch.flush_with ? cut_along(patch.corners, art_at(*patch.flush_with), slack()) : std::nullopt) {
                for (const Corners& third : *thirds) examine({third, patch.normal, patch.shape});
            } else {
                for (const Corners& half : bisect(patch.corners)) examine({half, patch.normal, patch.shape});
            }
        }
        return worst_;
    }

private:
    struct Patch {
        Corners corners;
        DVec3 normal;
        std::size_t shape = 0;
        double bound = 0;
        std::size_t serial = 0;

        /// The triangle of the art that its centre lies on.
        std::optional<std::uint32_t> flush_with;

        bool operator<(const Patch& other) const {
            return std::tie(bound, serial) < std::tie(other.bound, other.serial);
        }
    };

    [[nodiscard]] double slack() const { return std::max(precision_, kRelativePrecision * worst_.distance); }

    [[nodiscard]] Corners art_at(std::uint32_t triangle) const {
        return corners_of(solid_.surface.positions, solid_.surface.triangles[triangle]);
    }

    /// A `FacetTree` answers faster, and is built once the queries so far have cost as much as that takes.
    SurfacePoint nearest_art(DVec3 point) {
        if (++queries_ < solid_.surface.triangles.size() / kTrianglesPerQuery) return *solid_.tree.closest_point(point);
        const DVec3 origin = solid_.bounds.center();
        if (facets_.size() == 0) {
            std::vector<Corners> triangles(solid_.surface.triangles.size());
            for (std::uint32_t index = 0; index < triangles.size(); ++index) {
                const auto [a, b, c] = art_at(index);
                triangles[index] = {a - origin, b - origin, c - origin};
            }
            facets_ = FacetTree(triangles);
        }
        last_nearest_ = facets_.nearest(to_float(point - origin), last_nearest_);
        const DVec3 position = closest_on_triangle(point, art_at(last_nearest_));
        return {position, distance(point, position), last_nearest_};
    }

    void examine(Patch patch) {
        const DVec3 center = centroid(patch.corners);
        const DVec3 probe = patch.normal * (kProbe * size_);
        bool buried = false;
        for (std::size_t other = 0; other < shapes_.size(); ++other) {
            if (other == patch.shape || !shapes_[other].contains(center + probe)) continue;
            buried = true;
            if (std::ranges::all_of(patch.corners,
                                    [&](DVec3 c) { return shapes_[other].is_within(c + probe, kProbe * size_ / 2); }))
                return;
        }

        const SurfacePoint nearest = nearest_art(center);
        const Corners art = art_at(nearest.triangle);
        if (nearest.distance <= kProbe * size_) patch.flush_with = nearest.triangle;
        for (const DVec3& corner : patch.corners) {
            patch.bound = std::max(patch.bound, distance(corner, closest_on_triangle(corner, art)));
        }
        if (patch.bound <= worst_.distance) return;

        const double radius = std::sqrt(farthest_corner_squared(patch.corners, center));
        if (nearest.distance > kProbe * size_ && solid_.contains(center)) {
            patch.bound = std::min(patch.bound, radius - nearest.distance);
        } else if (!buried && nearest.distance > worst_.distance) {
            worst_ = {nearest.distance, center, solid_.surface.tags[nearest.triangle]};
        }
        if (patch.bound <= worst_.distance + slack() || radius <= std::max(slack(), kRelativePrecision * patch.bound))
            return;
        patch.serial = ++serial_;
        queue_.push(patch);
    }

    const Solid& solid_;
    std::span<const PlacedShape> shapes_;
    double size_;
    double precision_;
    std::priority_queue<Patch> queue_;
    std::size_t serial_ = 0;
    std::size_t queries_ = 0;
    FacetTree facets_;
    std::uint32_t last_nearest_ = 0;
    Deviation worst_;
};

}  // namespace

Fit measure_fit(const Solid& solid, std::span<const ConvexShape> shapes, double precision) {
    const std::vector<PlacedShape> placed(shapes.begin(), shapes.end());
    ExcessSearch excess(solid, placed, precision);
    for (std::size_t shape = 0; shape < shapes.size(); ++shape) {
        excess.add(to_polytope(shapes[shape], kRoundSegments), shape);
    }
    return {MissSearch(solid, placed, precision).run(), excess.run()};
}

}  // namespace pipelines
