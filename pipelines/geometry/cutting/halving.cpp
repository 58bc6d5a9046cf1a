#include "pipelines/geometry/cutting/halving.h"

#include "physcore/math/trig.h"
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
constexpr double kLoosestMerge = 1.3;

/// Where a hull stands off the solid.
struct Standoff {
    DVec3 mouth;
    DVec3 bottom;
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
        if (hulls_.size() > def_.max_hulls) return {};
        return std::move(hulls_);
    }

private:
    /// Keeps its hull, or queues its halves. False when it is time to give up.
    bool admit(const Chunk& chunk) {
        const std::optional<Polytope> hull = wrapped(chunk.positions, def_.max_vertices);
        if (!hull) return true;
        const std::optional<Standoff> worst = find_standoff(*hull, /*wants_worst=*/true);
        if (!worst) {
            hulls_.push_back(*hull);
            return true;
        }
        // Merging undoes some cuts.
        if (++cuts_ >= 2 * def_.max_hulls) return false;
        Halves halves = split_flat(chunk, make_crack(worst->bottom, best_normal(chunk, *hull, *worst)), kNoIndex);
        for (Chunk* half : {&halves.below, &halves.above})
            std::ranges::move(split_into_islands(std::move(*half), 0), std::back_inserter(open_));
        return hulls_.size() + open_.size() <= 3 * def_.max_hulls;
    }

    std::optional<Polytope> wrapped(std::span<const DVec3> points, std::size_t max_vertices) {
        if (points.size() < 4 || !builder_.wrap(points, max_vertices)) return std::nullopt;
        Polytope hull;
        hull.assign(builder_, points);
        return hull;
    }

    /// Nothing when all of the hull is in the solid or within the tolerance of it.
    [[nodiscard]] std::optional<Standoff> find_standoff(const Polytope& hull, bool wants_worst) const {
        std::vector<Corners> patches;
        patches.reserve(4 * hull.faces.size());
        for (const Polytope::Face& face : hull.faces) patches.push_back(hull.corners(face));
        std::optional<Standoff> worst;
        double bar = kSampleShare * def_.tolerance;
        // The large patches come first, so that the bar rises early.
        for (std::size_t at = 0; at < patches.size(); ++at) {
            const Corners corners = patches[at];
            const DVec3 middle = centroid(corners);
            const double radius = std::sqrt(farthest_corner_squared(corners, middle));
            // The hull's own vertices lie on the chunk.
            if (at < hull.faces.size() && radius <= 1.5 * bar) continue;
            if (!solid_.tree.is_within(middle, bar) && !solid_.contains(middle)) {
                const SurfacePoint nearest = solid_.tree.closest_point(middle).value_or(SurfacePoint{});
                worst = {middle, nearest.position};
                if (!wants_worst) break;
                bar = 1.1 * nearest.distance;
            }
            if (radius > std::max(spacing_, kPatchRadius * bar))
                std::ranges::copy(bisect(corners), std::back_inserter(patches));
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
        for (std::size_t a = 0; a < hulls_.size(); ++a) {
            for (std::size_t b = hulls_.size(); --b > a;) {
                if (!hulls_[a].bounds.grown(def_.tolerance).overlaps(hulls_[b].bounds)) continue;
                std::vector<DVec3> points = hulls_[a].vertices;
                points.insert(points.end(), hulls_[b].vertices.begin(), hulls_[b].vertices.end());
                std::optional<Polytope> joint = wrapped(points, def_.max_vertices);
                if (!joint || joint->volume() > kLoosestMerge * (hulls_[a].volume() + hulls_[b].volume())) continue;
                if (find_standoff(*joint, /*wants_worst=*/false)) continue;
                hulls_[a] = std::move(*joint);
                hulls_.erase(hulls_.begin() + static_cast<std::ptrdiff_t>(b));
            }
        }
        std::ranges::stable_sort(hulls_, {}, [](const Polytope& hull) { return -hull.volume(); });
    }

    const Solid& solid_;
    HalvingDef def_;
    double spacing_;
    physcore::ConvexHullBuilder builder_;
    std::vector<Chunk> open_;
    std::vector<Polytope> hulls_;
    std::size_t cuts_ = 0;
};

}  // namespace

std::vector<Polytope> cover_by_halving(const Chunk& chunk, const Solid& solid, const HalvingDef& def) {
    return Halver(solid, def).run(chunk);
}

}  // namespace pipelines::cutting
