// A body for a garment that comes without one: a few capsules, as wide as the garment lets them be.

#include "physcore/math/trig.h"
#include "pipelines/geometry/solid/topology.h"
#include "pipelines/geometry/triangle_tree.h"
#include "pipelines/kinds/cloth/checks/checks.h"

#include <algorithm>

namespace pipelines::cloth {
namespace {

/// Places on the cloth from which its inside is looked for.
constexpr std::size_t kFormSeeds = 120;

/// A point is inside when this many of a ring of rays meet cloth. The rest may leave by the front of an open coat.
constexpr int kRingRays = 12;
constexpr int kLeastRingHits = 10;

/// Shares of the diagonal: the least radius of the trunk, and of a limb. A hem or the pocket for a rod is narrower.
constexpr double kLeastTrunk = 0.04;
constexpr double kLeastLimb = 0.015;

/// A body is nowhere wider than in this top share of its garment. Below that, a skirt flares and is left to fall.
constexpr double kFittedTop = 0.25;

constexpr std::size_t kMostFormBalls = 36;
constexpr std::size_t kMostFormCapsules = 8;

/// A capsule must add this share of the first one's volume.
constexpr double kLeastFormGain = 0.015;

struct FormBall {
    DVec3 center;
    double radius = 0;
};

struct FormCapsule {
    DVec3 from;
    DVec3 to;
    double radius = 0;

    [[nodiscard]] bool contains(DVec3 point) const {
        return distance(point, physcore::closest_on_segment(point, from, to)) < radius;
    }
};

/// A cut across a tube of cloth.
struct Section {
    DVec3 center;
    double mean_radius = 0;

    /// Half of the longest way across.
    DVec3 widest;
};

class FormFitter {
public:
    explicit FormFitter(const physcore::ClothModel& model) : model_(model) {
        mesh_.triangles = model.triangles;
        for (const physcore::ClothParticle& particle : model.particles)
            mesh_.positions.push_back(to_double(particle.position));
        DisjointSets joined(mesh_.positions.size());
        for (const auto& [a, b, c] : mesh_.triangles) {
            joined.join(a, b);
            joined.join(a, c);
        }
        for (const Triangle& triangle : mesh_.triangles) mesh_.tags.push_back(joined.find(triangle[0]));
        tree_ = TriangleTree(mesh_);
        bounds_ = bounds_of(mesh_);
    }

    std::vector<FormCapsule> fit() {
        const std::size_t step = std::max<std::size_t>(1, mesh_.triangles.size() / kFormSeeds);
        for (std::size_t triangle = 0; triangle < mesh_.triangles.size(); triangle += step) {
            const Corners corners = corners_of(mesh_.positions, mesh_.triangles[triangle]);
            for (const double side : {1.0, -1.0})
                look_inside(centroid(corners), normalize(area_vector(corners)) * side);
        }
        std::ranges::stable_sort(balls_, std::greater{}, &FormBall::radius);
        if (balls_.empty() || balls_[0].radius < kLeastTrunk * bounds_.diagonal()) return {};
        const auto is_fitted = [&](const FormBall& ball) {
            return ball.center.y > bounds_.high.y - kFittedTop * bounds_.size().y &&
                   ball.radius >= kLeastTrunk * bounds_.diagonal();
        };
        const auto chest = std::ranges::find_if(balls_, is_fitted);
        widest_ = (chest == balls_.end() ? balls_[0] : *chest).radius;
        for (const FormBall& flank : flanks_) {
            if (flank.radius <= widest_) balls_.push_back(flank);
        }
        return choose(join_balls());
    }

private:
    /// The radius of a ball that leaves the nearest particles their own.
    [[nodiscard]] double room_at(DVec3 point) const {
        const SurfacePoint nearest = *tree_.closest_point(point);
        float radius = 0;
        for (const std::uint32_t corner : mesh_.triangles[nearest.triangle])
            radius = std::max(radius, model_.particles[corner].radius);
        return nearest.distance - radius;
    }

    [[nodiscard]] std::optional<Section> section_at(DVec3 point, DVec3 one, DVec3 other) const {
        std::array<std::optional<SurfacePoint>, kRingRays> hits;
        int misses = 0;
        for (int ray = 0; ray < kRingRays; ++ray) {
            const double angle = 2 * physcore::trig::kPi * ray / kRingRays;
            hits[ray] = tree_.cast_ray(point, one * physcore::trig::cos(angle) + other * physcore::trig::sin(angle));
            if (!hits[ray] && ++misses > kRingRays - kLeastRingHits) return {};
        }
        // The gap between two sheets is no tube.
        const auto is_surrounded_by = [&](const std::optional<SurfacePoint>& one_hit) {
            const auto is_on_it = [&](const auto& hit) {
                return hit && mesh_.tags[hit->triangle] == mesh_.tags[one_hit->triangle];
            };
            return one_hit && std::ranges::count_if(hits, is_on_it) >= kLeastRingHits;
        };
        if (std::ranges::none_of(hits, is_surrounded_by)) return {};
        Section section;
        double chords = 0;
        for (int ray = 0; ray < kRingRays / 2; ++ray) {
            const auto& near = hits[ray];
            const auto& far = hits[ray + kRingRays / 2];
            if (!near || !far) continue;
            const DVec3 half = (near->position - far->position) / 2.0;
            section.center += far->position + half - point;
            section.mean_radius += length(half);
            if (length(half) > length(section.widest)) section.widest = half;
            chords += 1;
        }
        // The middles of the chords through a point of a circle lie, on the whole, halfway to its centre.
        section.center = point + section.center * (2 / chords);
        section.mean_radius /= chords;
        return section;
    }

    void look_inside(DVec3 start, DVec3 way) {
        const double least = kLeastLimb * bounds_.diagonal();
        const auto wall = tree_.cast_ray(start + way * (1e-3 * least), way);
        if (!wall || wall->distance < 2 * least) return;
        const DVec3 middle = lerp(start, wall->position, 0.5);
        const DVec3 one = perpendicular(way);
        const DVec3 other = cross(way, one);
        std::optional<Section> best;
        for (const DVec3 across : {one, other, normalize(one + other), normalize(one - other)}) {
            const std::optional<Section> section = section_at(middle, way, across);
            if (section && (!best || section->mean_radius < best->mean_radius)) best = section;
        }
        // A centre that can be seen from the middle is inside too.
        if (!best || distance(best->center, middle) > room_at(middle) + room_at(best->center)) return;
        const FormBall ball{best->center, room_at(best->center)};
        if (ball.radius < least) return;
        balls_.push_back(ball);
        // A chest is wider than it is deep.
        const double spare = std::min(length(best->widest) - ball.radius, ball.radius);
        if (spare < 0.3 * ball.radius) return;
        for (const double side : {0.8, -0.8}) {
            const DVec3 center = ball.center + normalize(best->widest) * (side * spare);
            if (const double room = room_at(center); room > 0.6 * ball.radius) flanks_.push_back({center, room});
        }
    }

    /// The balls, thinned out, and a capsule between any two that have room for one.
    [[nodiscard]] std::vector<FormCapsule> join_balls() const {
        std::vector<FormBall> kept;
        for (double apart = 0.4; kept.empty() || kept.size() > kMostFormBalls; apart *= 1.25) {
            kept.clear();
            for (const FormBall& ball : balls_) {
                const auto is_beside = [&](const FormBall& other) {
                    return distance(ball.center, other.center) < apart * std::min(ball.radius, widest_);
                };
                if (std::ranges::none_of(kept, is_beside)) kept.push_back(ball);
            }
        }
        std::vector<FormCapsule> capsules;
        for (auto a = kept.begin(); a != kept.end(); ++a) {
            for (auto b = a; b != kept.end(); ++b) {
                FormCapsule capsule{a->center, b->center, std::min({a->radius, b->radius, widest_})};
                const double least = 0.8 * capsule.radius;
                const int steps = static_cast<int>(distance(a->center, b->center) / capsule.radius) + 2;
                for (int step = 1; step < steps && capsule.radius > least; ++step)
                    capsule.radius = std::min(capsule.radius, room_at(lerp(a->center, b->center, 1.0 * step / steps)));
                if (capsule.radius > least) capsules.push_back(capsule);
            }
        }
        return capsules;
    }

    /// Each time, the one that adds most to those before it, by points on a lattice through it.
    [[nodiscard]] std::vector<FormCapsule> choose(const std::vector<FormCapsule>& capsules) const {
        struct Candidate {
            FormCapsule capsule;
            std::vector<DVec3> bare;
            double volume_each = 0;

            [[nodiscard]] double gain() const { return volume_each * static_cast<double>(bare.size()); }
        };
        std::vector<Candidate> candidates;
        for (const FormCapsule& capsule : capsules) {
            Candidate& candidate = candidates.emplace_back(Candidate{capsule});
            const double r = capsule.radius;
            for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0}) {
                for (const DVec3 way : {DVec3{1, 0, 0}, DVec3{0, 1, 0}, DVec3{0, 0, 1}}) {
                    for (const double side : {0.6, -0.6})
                        candidate.bare.push_back(lerp(capsule.from, capsule.to, share) + way * (side * r));
                }
            }
            candidate.volume_each = r * r * (distance(capsule.from, capsule.to) + 4 * r / 3);
        }
        std::vector<FormCapsule> form;
        const double least = kLeastFormGain * std::ranges::max_element(candidates, {}, &Candidate::gain)->gain();
        while (form.size() < kMostFormCapsules) {
            const Candidate& best = *std::ranges::max_element(candidates, {}, &Candidate::gain);
            if (best.gain() < least) break;
            const FormCapsule chosen = best.capsule;
            for (Candidate& candidate : candidates) {
                const std::size_t before = candidate.bare.size();
                std::erase_if(candidate.bare, [&](DVec3 point) { return chosen.contains(point); });
                // One that is mostly inside the others would add only a bulge.
                if (candidate.bare.size() < before && candidate.bare.size() < 8) candidate.bare.clear();
            }
            form.push_back(clear_of_cloth(chosen));
        }
        return form;
    }

    /// Its room was only sampled along its axis.
    [[nodiscard]] FormCapsule clear_of_cloth(FormCapsule capsule) const {
        for (const Triangle& triangle : mesh_.triangles) {
            const Corners corners = corners_of(mesh_.positions, triangle);
            const auto nearest = physcore::closest_to_triangle(capsule.from, capsule.to, corners,
                                                               normalize(area_vector(corners), {0, 1, 0}));
            float radius = 0;
            for (const std::uint32_t corner : triangle) radius = std::max(radius, model_.particles[corner].radius);
            capsule.radius = std::min(capsule.radius, std::sqrt(nearest.distance_squared()) - radius);
        }
        return capsule;
    }

    const physcore::ClothModel& model_;

    /// Its tags tell its connected pieces apart.
    Mesh mesh_;
    TriangleTree tree_;
    DAabb bounds_;

    /// On the centre lines of its tubes, and to the sides of those.
    std::vector<FormBall> balls_;
    std::vector<FormBall> flanks_;
    double widest_ = 0;
};

}  // namespace

StandIn fit_stand_in(const formats::CookedCloth& cloth) {
    if (!cloth.colliders.empty() || !has_pins(cloth) || cloth.model.triangles.empty()) return {};
    StandIn form;
    for (const auto& [from, to, radius] : FormFitter(cloth.model).fit()) {
        if (radius <= 0) continue;
        physcore::ClothCollider collider{physcore::Sphere{static_cast<float>(radius)}, {to_float(lerp(from, to, 0.5))}};
        if (from != to) {
            collider.shape = physcore::Capsule{static_cast<float>(radius), static_cast<float>(distance(from, to) / 2)};
            collider.pose.rotation = to_float(rotation_between(DVec3{0, 1, 0}, normalize(to - from)));
        }
        form.push_back(collider);
    }
    return form;
}

}  // namespace pipelines::cloth
