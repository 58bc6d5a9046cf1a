#include "physcore/collision/queries.h"
#include "tests/physcore/collision/models.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace tests {
namespace {

using collision::Hit;
using collision::Manifold;

/// Two shapes near each other, from 1 cm to 2 km in size, and often 3 km from the origin.
struct Scatter {
    Scatter(Kind kind_a, Kind kind_b, int seed)
        : random(seed * 100 + static_cast<int>(kind_a) * 10 + static_cast<int>(kind_b)) {
        size = std::array{1.0, 0.0078125, 1.0, 1024.0}[seed % 4];
        a = random_shape(kind_a, random, size);
        b = random_shape(kind_b, random, size);
        const DVec3 place = seed % 3 == 0 ? DVec3{3000, -100, 2000} : DVec3{};
        pose_a = random_pose(random, size / 2);
        pose_b = random_pose(random, size / 2);
        pose_a.position += place;
        pose_b.position += place;
        // A hull's merged faces may stand 3e-4 of its diagonal off their vertices; all else is only rounded.
        tolerance = size * (a.hull() || b.hull() ? 1e-3 : 3e-5);
    }

    /// Backs A off along a new direction, which it returns.
    Vec3 aim() {
        const Vec3 direction = to_float(rotate(random_pose(random, 1).rotation, DVec3{1, 0, 0}));
        pose_a.position -= to_double(direction) * (size * random.below(4));
        return direction;
    }

    Random random;
    double size;
    double tolerance;
    Shape a, b;
    DTransform pose_a, pose_b;
};

struct AllHits {
    collision::Search operator()(const Hit& hit) const {
        hits.push_back(hit);
        return collision::Search::kContinue;
    }

    [[nodiscard]] const Hit* of(const Piece& query, const Piece& target) const {
        const auto matches = [&](const Hit& hit) {
            return hit.query_sub_shape == query.sub_shape && hit.sub_shape == target.sub_shape &&
                   hit.triangle == std::min(query.triangle, target.triangle);
        };
        EXPECT_LE(std::ranges::count_if(hits, matches), 1);
        const auto found = std::ranges::find_if(hits, matches);
        return found == hits.end() ? nullptr : &*found;
    }

    mutable std::vector<Hit> hits;
};

void expect_overlap(const Hit& hit, const Piece& query, const Piece& target, double tolerance) {
    EXPECT_EQ(hit.distance, 0);
    EXPECT_NEAR(length(hit.normal), 1, 1e-5);
    EXPECT_NEAR(-hit.depth, separation(query, target), tolerance);
    EXPECT_NEAR(-hit.depth, gap_along(target, query, to_double(hit.normal)), tolerance);
    EXPECT_NEAR(separation(target, hit.position), 0, tolerance);
}

/// The gap is convex along the path, so a touch with a normal against the motion is the first.
void expect_sweep(const Hit* hit, const Piece& query, const Piece& target, Vec3 direction, double reach,
                  double tolerance) {
    if (hit == nullptr) {
        EXPECT_GT(separation(swept(query, to_double(direction) * reach), target), -tolerance);
    } else if (hit->depth > 0) {
        expect_overlap(*hit, query, target, tolerance);
    } else {
        const Piece arrived = moved(query, to_double(direction) * double{hit->distance});
        EXPECT_LE(hit->distance, reach);
        EXPECT_LE(dot(hit->normal, direction), 1e-6);
        EXPECT_NEAR(gap_along(target, arrived, to_double(hit->normal)), 0, tolerance);
        EXPECT_NEAR(separation(target, hit->position), 0, tolerance);
        EXPECT_NEAR(separation(arrived, hit->position), 0, tolerance);
    }
}

constexpr int kRounds = 120;

class ShapePair : public testing::TestWithParam<std::tuple<Kind, Kind>> {
protected:
    template <class Check>
    void for_scenes(Check check) {
        const auto [kind_a, kind_b] = GetParam();
        for (int seed = 0; seed < kRounds && !HasFailure(); ++seed) {
            SCOPED_TRACE("seed " + std::to_string(seed));
            Scatter scene(kind_a, kind_b, seed);
            check(scene);
        }
    }

    template <class Check>
    static void for_pieces(const Scatter& scene, Check check) {
        for (const Piece& a : pieces_of(scene.a, scene.pose_a)) {
            for (const Piece& b : pieces_of(scene.b, scene.pose_b)) {
                if (a.triangle == kNoTriangle || b.triangle == kNoTriangle) check(a, b);
            }
        }
    }
};

TEST_P(ShapePair, OverlapsMatchBruteForce) {
    for_scenes([](Scatter& scene) {
        const AllHits found;
        EXPECT_TRUE(collision::overlap(scene.a, scene.pose_a, scene.b, scene.pose_b, found));
        EXPECT_TRUE(found.hits.empty() || !scene.a.has_mesh() || !scene.b.has_mesh());
        for_pieces(scene, [&](const Piece& a, const Piece& b) {
            if (const Hit* hit = found.of(a, b)) {
                expect_overlap(*hit, a, b, scene.tolerance);
            } else {
                EXPECT_GT(separation(a, b), -scene.tolerance);
            }
        });
    });
}

TEST_P(ShapePair, SweepsMatchBruteForce) {
    for_scenes([](Scatter& scene) {
        const Vec3 direction = scene.aim();
        const auto reach = static_cast<float>(3 * scene.size);
        const AllHits found;
        EXPECT_TRUE(collision::sweep(scene.a, scene.pose_a, direction, reach, scene.b, scene.pose_b, found));
        for_pieces(scene, [&](const Piece& a, const Piece& b) {
            expect_sweep(found.of(a, b), a, b, direction, reach, scene.tolerance);
        });
        if (found.hits.empty()) return;

        float closest = -1;
        collision::sweep(scene.a, scene.pose_a, direction, reach, scene.b, scene.pose_b, [&](const Hit& hit) {
            closest = hit.distance;
            return collision::Search::kClip;
        });
        EXPECT_NEAR(closest, std::ranges::min(found.hits, {}, &Hit::distance).distance, scene.tolerance);
    });
}

void expect_manifold(const Manifold& manifold, const Scatter& scene, const Piece& a, const Piece& b, double margin) {
    const double truth = separation(a, b);
    const DVec3 normal = to_double(manifold.normal);
    // Faces are preferred, by a small bias, and up to six degrees off the best axis.
    const double slack = 2e-3 * scene.size + 0.03 * std::abs(truth);
    EXPECT_NEAR(length(normal), 1, 1e-5);
    EXPECT_GT(gap_along(a, b, normal), truth - 0.2 * scene.size);
    double deepest = 1e300;
    for (const auto& point : std::span(manifold.points).first(manifold.point_count)) {
        deepest = std::min<double>(deepest, point.separation);
        EXPECT_LE(point.separation, margin + scene.tolerance);
        const DVec3 midway = scene.pose_a.position + to_double(point.position);
        // A capsule that lies along an edge gets a point at each end, and both take one normal. An end counts while its
        // own normal has a cosine of 0.97 to that one, so its point can be a chord of that angle round the capsule from
        // the true one: r sqrt(2 - 2 * 0.97). A sphere has one point and its own normal.
        const bool has_capsule = scene.a.type() == ShapeType::kCapsule || scene.b.type() == ShapeType::kCapsule;
        const double chord = has_capsule ? std::max(a.radius, b.radius) * std::sqrt(2 - 2 * 0.97) : 0;
        const double off = std::abs(point.separation) / 2 + 0.02 * scene.size + chord;
        EXPECT_LT(separation(a, midway), off + std::max(0.0, -truth));
        EXPECT_LT(separation(b, midway), off + std::max(0.0, -truth));
    }
    // A shallow patch on a face is not searched for a still shallower pair of edges, and a deep one may miss the
    // deepest spot.
    EXPECT_GT(deepest, std::min(truth, truth < slack ? -0.02 * scene.size : truth) - slack);
    EXPECT_LT(deepest, (truth < -0.1 * scene.size ? truth / 2 : truth) + slack);
}

TEST_P(ShapePair, ContactsMatchBruteForce) {
    for_scenes([](Scatter& scene) {
        const auto margin = static_cast<float>(0.1 * scene.size);
        // Half the scenes are brought to a near touch, as in a simulation.
        if (scene.random.below(2) == 0) {
            const Vec3 direction = scene.aim();
            float reach = 0;
            collision::sweep(scene.a, scene.pose_a, direction, 100 * margin, scene.b, scene.pose_b,
                             [&](const Hit& hit) {
                                 reach = hit.distance;
                                 return collision::Search::kClip;
                             });
            scene.pose_a.position += to_double(direction) * (reach + scene.random.uniform(-0.5, 0.3) * margin);
        }
        const std::vector<Manifold> manifolds = contacts_of(scene.a, scene.pose_a, scene.b, scene.pose_b, margin);
        double truth = 1e300;
        for_pieces(scene, [&](const Piece& a, const Piece& b) { truth = std::min(truth, separation(a, b)); });
        if (truth > margin + scene.tolerance) EXPECT_TRUE(manifolds.empty());

        const bool convex = scene.a.type() <= ShapeType::kHull && scene.b.type() <= ShapeType::kHull;
        if (truth < (convex ? margin : 0) - scene.tolerance) ASSERT_FALSE(manifolds.empty()) << truth;
        if (!convex || manifolds.empty()) return;
        ASSERT_EQ(manifolds.size(), 1U);
        for_pieces(scene, [&](const Piece& a, const Piece& b) { expect_manifold(manifolds[0], scene, a, b, margin); });
    });
}

/// Moves A along `direction` until it is `gap` short of touching B.
void bring_near(Scatter& scene, Vec3 direction, double gap) {
    scene.pose_a.position = scene.pose_b.position - to_double(direction) * (4 * scene.size);
    double reach = 4 * scene.size;
    collision::sweep(scene.a, scene.pose_a, direction, static_cast<float>(reach), scene.b, scene.pose_b,
                     [&](const Hit& hit) {
                         reach = hit.distance;
                         return collision::Search::kClip;
                     });
    scene.pose_a.position += to_double(direction) * (reach - gap);
}

TEST(Contacts, MatchBruteForceWhileAShapeRollsOverAnother) {
    int touches = 0;
    for (const Kind kind_a : {Kind::kSphere, Kind::kCapsule, Kind::kBox, Kind::kHull, Kind::kSliver}) {
        for (int seed = 0; seed < 24 && !HasFailure(); ++seed) {
            SCOPED_TRACE(name_of(kind_a) + " " + std::to_string(seed));
            Scatter scene(kind_a, std::array{Kind::kBox, Kind::kHull, Kind::kSliver}[seed / 8], seed);
            const auto margin = static_cast<float>(0.02 * scene.size);
            const Vec3 direction = scene.aim();
            const DQuat turn = axis_angle(scene.random.direction(), 0.06);
            collision::ContactCache cache;
            for (int step = 0; step < 12; ++step) {
                scene.pose_a.rotation = normalize(turn * scene.pose_a.rotation);
                bring_near(scene, direction, scene.random.uniform(-1, 2) * margin);
                std::vector<Manifold> manifolds;
                const float clearance =
                    collision::find_contacts(scene.a, scene.pose_a, scene.b, scene.pose_b, margin, cache, manifolds);
                const Piece a = pieces_of(scene.a, scene.pose_a)[0], b = pieces_of(scene.b, scene.pose_b)[0];
                const double truth = separation(a, b);
                EXPECT_LE(clearance, std::max(truth, 0.0) + scene.tolerance);
                if (std::abs(truth - margin) > scene.tolerance) ASSERT_EQ(manifolds.size(), truth < margin ? 1U : 0U);
                if (manifolds.empty()) continue;
                expect_manifold(manifolds[0], scene, a, b, margin);
                ++touches;
            }
        }
    }
    EXPECT_GT(touches, 800);
}

TEST(Contacts, MatchBruteForceNearALoneTriangle) {
    int touches = 0;
    for (int seed = 0; seed < 3 * kRounds && !HasFailure(); ++seed) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        Scatter scene(seed % 5 < 2 ? Kind::kBox : Kind::kHull, Kind::kSphere, seed);
        const Vec3 first = to_float(scene.random.in_cube(scene.size / 2)),
                   second = to_float(scene.random.in_cube(scene.size / 2));
        scene.b = mesh_shape({.vertices = {first, second, -first - second}, .triangles = {{0, 1, 2}}});
        const auto margin = static_cast<float>(0.02 * scene.size);
        const Vec3 direction = scene.aim();
        bring_near(scene, direction, scene.random.uniform(-0.3, 2) * margin);
        const std::vector<Manifold> manifolds = contacts_of(scene.a, scene.pose_a, scene.b, scene.pose_b, margin);
        const Piece a = pieces_of(scene.a, scene.pose_a)[0], b = pieces_of(scene.b, scene.pose_b)[0];
        const double truth = separation(a, b);
        if (std::abs(truth - margin) > scene.tolerance) ASSERT_EQ(manifolds.size(), truth < margin ? 1U : 0U);
        if (manifolds.empty()) continue;
        expect_manifold(manifolds[0], scene, a, b, margin);
        ++touches;
    }
    EXPECT_GT(touches, 150);
}

constexpr std::array kKinds{Kind::kSphere, Kind::kCapsule,  Kind::kBox, Kind::kHull,
                            Kind::kSliver, Kind::kCompound, Kind::kMesh};

INSTANTIATE_TEST_SUITE_P(All, ShapePair, testing::Combine(testing::ValuesIn(kKinds), testing::ValuesIn(kKinds)),
                         [](const auto& test) {
                             return name_of(std::get<0>(test.param)) + name_of(std::get<1>(test.param));
                         });

TEST(Raycast, MatchesBruteForceOnEveryShape) {
    int hits = 0;
    for (const Kind kind : kKinds) {
        for (int seed = 0; seed < 3 * kRounds && !HasFailure(); ++seed) {
            SCOPED_TRACE(name_of(kind) + " " + std::to_string(seed));
            Scatter scene(Kind::kSphere, kind, seed);
            const Vec3 direction = scene.aim();
            const auto reach = static_cast<float>(3 * scene.size);
            const AllHits found;
            collision::raycast(scene.pose_a.position, direction, reach, scene.b, scene.pose_b, found);
            const Piece point{.points = {scene.pose_a.position}};
            for (const Piece& target : pieces_of(scene.b, scene.pose_b)) {
                const Hit* hit = found.of(point, target);
                hits += hit != nullptr ? 1 : 0;
                if (hit != nullptr && hit->distance == 0) {
                    EXPECT_LT(separation(point, target), scene.tolerance);
                } else {
                    expect_sweep(hit, point, target, direction, reach, scene.tolerance);
                }
            }
        }
    }
    EXPECT_GT(hits, 200);
}

}  // namespace
}  // namespace tests
