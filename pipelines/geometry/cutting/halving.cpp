#include "pipelines/geometry/cutting/halving.h"

#include "physcore/math/trig.h"
#include "pipelines/geometry/cutting/hull_clipping.h"
#include "pipelines/geometry/cutting/islands.h"
#include "pipelines/geometry/cutting/split.h"

#include <optional>

namespace pipelines::cutting {
namespace {

/// Cuts are compared on about this many points of the chunk, by hulls of this many vertices.
constexpr std::size_t kJudgedPoints = 250;
constexpr std::size_t kJudgedVertices = 24;

/// The planes that are tried, fanned about the line from a hollow's mouth to its bottom.
constexpr int kFannedPlanes = 6;

/// A hull is sampled in patches with a radius of this many tolerances, but of at least a share of the solid's diagonal.
/// A sample must be well within the tolerance, since the gap may widen between them.
constexpr double kPatchRadius = 2;
constexpr double kFinestSampling = 0.005;
constexpr double kSampleShare = 0.9;

/// Two hulls are not worth trying as one if that has this many times their volume.
constexpr double kLoosestMerge = 1.5;

/// Shares of the tolerance: how far the art may stick out of a shaved hull, and the gap that shaving aims for.
constexpr double kMostShaved = 0.7;
constexpr double kShavedTo = 0.7;
constexpr int kMostShavings = 5;

/// Where a hull stands off the solid.
struct Standoff {
    DVec3 mouth;
    DVec3 bottom;

    /// The normal of the hull at the mouth.
    DVec3 outward;
};

class Halver {
public:
    Halver(const Solid& solid, const HalvingDef& def)
        : solid_(solid),
          def_(def),
          spacing_(std::max(kPatchRadius * def.tolerance, kFinestSampling * solid.bounds.diagonal())) {}

    std::vector<Polytope> run(const Chunk& chunk) {
        if (!admit(chunk)) return {};
        while (!open_.empty()) {
            const Chunk next = std::move(open_.back());
            open_.pop_back();
            if (!admit(next)) return {};
        }
        merge();
        if (covers_.size() > def_.max_hulls) return {};
        std::vector<Polytope> hulls(covers_.size());
        std::ranges::transform(covers_, hulls.begin(), &Covered::shaved);
        std::ranges::stable_sort(hulls, {}, [](const Polytope& hull) { return -hull.volume(); });
        return hulls;
    }

private:
    struct Covered {
        /// The hull of some of the chunk, and what is left of it within the tolerance.
        Polytope whole;
        Polytope shaved;
    };

    /// Keeps its hull, or queues its halves. False when it is time to give up.
    bool admit(const Chunk& chunk) {
        const std::optional<Polytope> hull = wrapped(chunk.positions, def_.max_vertices);
        if (!hull) return true;
        const std::optional<Standoff> worst = find_standoff(*hull);
        if (std::optional<Polytope> shaved = shave(*hull, worst)) {
            covers_.push_back({*hull, std::move(*shaved)});
            return true;
        }
        // Merging undoes some cuts.
        if (!worst || ++cuts_ >= 3 * def_.max_hulls) return false;
        Halves halves = split_flat(chunk, make_crack(worst->bottom, best_normal(chunk, *hull, *worst)), kNoIndex);
        for (Chunk* half : {&halves.below, &halves.above})
            std::ranges::move(split_into_islands(std::move(*half), 0), std::back_inserter(open_));
        return covers_.size() + open_.size() <= 3 * def_.max_hulls;
    }

    /// Moves in the faces that stand off a little too far, which lets a little of the art stick out. Nothing when that
    /// is not enough.
    [[nodiscard]] std::optional<Polytope> shave(const Polytope& whole, std::optional<Standoff> worst) const {
        std::optional<Polytope> hull = whole;
        const double most = kMostShaved * def_.tolerance;
        for (int round = 0; worst; ++round) {
            const double depth = distance(worst->mouth, worst->bottom) - kShavedTo * def_.tolerance;
            if (round == kMostShavings || depth > most) return std::nullopt;
            hull = clipped(*hull, {worst->outward, dot(worst->outward, worst->mouth) - depth});
            if (!hull ||
                !std::ranges::all_of(whole.vertices, [&](DVec3 vertex) { return hull->is_within(vertex, most); }))
                return std::nullopt;
            worst = find_standoff(*hull);
        }
        return hull;
    }

    std::optional<Polytope> wrapped(std::span<const DVec3> points, std::size_t max_vertices) {
        if (points.size() < 4 || !builder_.wrap(points, max_vertices)) return std::nullopt;
        Polytope hull;
        hull.assign(builder_, points);
        return hull;
    }

    /// Nothing when all of the hull is in the solid or within the tolerance of it.
    [[nodiscard]] std::optional<Standoff> find_standoff(const Polytope& hull) const {
        std::vector<std::pair<Corners, DVec3>> patches;
        patches.reserve(4 * hull.faces.size());
        for (const Polytope::Face& face : hull.faces) patches.emplace_back(hull.corners(face), face.normal);
        std::optional<Standoff> worst;
        double bar = kSampleShare * def_.tolerance;
        // The large patches come first, so that the bar rises early.
        for (std::size_t at = 0; at < patches.size(); ++at) {
            const auto [corners, outward] = patches[at];
            const DVec3 middle = centroid(corners);
            const double radius = std::sqrt(farthest_corner_squared(corners, middle));
            // The hull's own vertices lie on the chunk.
            if (at < hull.faces.size() && radius <= 1.5 * bar) continue;
            if (!solid_.tree.is_within(middle, bar) && !solid_.contains(middle)) {
                const SurfacePoint nearest = solid_.tree.closest_point(middle).value_or(SurfacePoint{});
                worst = {middle, nearest.position, outward};
                bar = 1.1 * nearest.distance;
            }
            if (radius <= std::max(spacing_, kPatchRadius * bar)) continue;
            for (const Corners& half : bisect(corners)) patches.emplace_back(half, outward);
        }
        return worst;
    }

    /// Of the plane through the hollow's bottom that leaves the smallest hulls.
    DVec3 best_normal(const Chunk& chunk, const Polytope& hull, const Standoff& hollow) {
        std::vector<DVec3> points = hull.vertices, side;
        for (std::size_t at = 0; at < chunk.positions.size(); at += 1 + chunk.positions.size() / kJudgedPoints)
            points.push_back(chunk.positions[at]);
        // Points this near the plane stand in for the outline of the cut.
        const double band = 0.04 * hull.bounds.diagonal();
        const auto volume_below = [&](DVec3 normal) {
            side.clear();
            for (const DVec3& point : points) {
                const double height = dot(point - hollow.bottom, normal);
                if (height < band) side.push_back(point - normal * std::max(height, 0.0));
            }
            const std::optional<Polytope> half = wrapped(side, kJudgedVertices);
            return half ? half->volume() : hull.volume();
        };
        const DVec3 depth = normalize(hollow.bottom - hollow.mouth, DVec3{0, 1, 0}), across = perpendicular(depth);
        DVec3 best = across;
        double least = DAabb::kHuge;
        for (int plane = 0; plane < kFannedPlanes; ++plane) {
            const double angle = physcore::trig::kPi * plane / kFannedPlanes;
            const DVec3 normal =
                across * physcore::trig::cos(angle) + cross(depth, across) * physcore::trig::sin(angle);
            if (const double volume = volume_below(normal) + volume_below(-normal); volume < least) {
                least = volume;
                best = normal;
            }
        }
        return best;
    }

    void merge() {
        for (std::size_t a = 0; a < covers_.size(); ++a) {
            for (std::size_t b = covers_.size(); --b > a;) {
                const Polytope &one = covers_[a].whole, &other = covers_[b].whole;
                if (!one.bounds.grown(def_.tolerance).overlaps(other.bounds)) continue;
                std::vector<DVec3> points = one.vertices;
                points.insert(points.end(), other.vertices.begin(), other.vertices.end());
                std::optional<Polytope> joint = wrapped(points, def_.max_vertices);
                if (!joint || joint->volume() > kLoosestMerge * (one.volume() + other.volume())) continue;
                std::optional<Polytope> shaved = shave(*joint, find_standoff(*joint));
                if (!shaved) continue;
                covers_[a] = {std::move(*joint), std::move(*shaved)};
                covers_.erase(covers_.begin() + static_cast<std::ptrdiff_t>(b));
            }
        }
    }

    const Solid& solid_;
    HalvingDef def_;
    double spacing_;
    physcore::ConvexHullBuilder builder_;
    std::vector<Chunk> open_;
    std::vector<Covered> covers_;
    std::size_t cuts_ = 0;
};

}  // namespace

std::vector<Polytope> cover_by_halving(const Chunk& chunk, const Solid& solid, const HalvingDef& def) {
    return Halver(solid, def).run(chunk);
}

}  // namespace pipelines::cutting
