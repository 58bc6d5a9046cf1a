// Collision, extremes, repeatability and misuse of the cloth solver.

#include "formats/cooked/cloth.h"
#include "physcore/math/random.h"
#include "pipelines/geometry/triangle_tree.h"
#include "pipelines/kinds/cloth/cloth_measures.h"
#include "tests/pipelines/kinds/cloth/swatch.h"
#include "tests/support/constants.h"

#include <limits>

namespace tests {
namespace {

using namespace physcore;

const ClothCollider kClothFloor{Box{{10, 1, 10}}, {{0, -1.4f, 0}}};

/// Below the middle of a level swatch a metre square.
std::vector<ClothCollider> things_to_drape_over() {
    const Quat askew = normalize(Quat{0.3f, 0.2f, 0.4f, 0.8f});
    return {{Sphere{0.15f}, {{0.52f, -0.2f, 0.47f}}},
            {Box{{0.1f, 0.1f, 0.1f}}, {{0.52f, -0.2f, 0.47f}, askew}},
            {Capsule{0.02f, 0.4f}, {{0.52f, -0.1f, 0.47f}, normalize(Quat{0.7f, 0.1f, 0.1f, 0.7f})}}};
}

/// The deepest of 231 points on each triangle.
float sampled_depth(const ClothModel& model, std::span<const Vec3> positions, const ClothCollider& collider) {
    float deepest = 0;
    const Transform to_local = inverse(collider.pose);
    const auto depth_at = [&](Vec3 p) {
        if (const auto* sphere = std::get_if<Sphere>(&collider.shape)) return sphere->radius - length(p);
        if (const auto* box = std::get_if<Box>(&collider.shape)) return min_component(box->half_extents - abs(p));
        const auto& [radius, half] = std::get<Capsule>(collider.shape);
        return radius - distance(p, Vec3{0, std::clamp(p.y, -half, half), 0});
    };
    for (const auto& triangle : model.triangles) {
        const Vec3 a = to_local * positions[triangle[0]];
        const Vec3 u = (to_local * positions[triangle[1]] - a) / 20.0f;
        const Vec3 v = (to_local * positions[triangle[2]] - a) / 20.0f;
        for (int i = 0; i <= 20; ++i) {
            for (int j = 0; i + j <= 20; ++j)
                deepest = std::max(deepest, depth_at(a + u * static_cast<float>(i) + v * static_cast<float>(j)));
        }
    }
    return deepest;
}

TEST(ClothRuntime, NothingComesUpBetweenTheParticlesOfACoarseSheet) {
    const ClothModel model = swatch(9, 9, {1, 0, 0}, {0, 0, 1});
    for (const ClothCollider& thing : things_to_drape_over()) {
        Cloth cloth = *Cloth::create(model);
        ASSERT_TRUE(cloth.set_colliders(std::vector{thing, kClothFloor}));
        for (int look = 0; look < 10; ++look) {
            run_for(cloth, 0.1);
            ASSERT_LT(sampled_depth(model, cloth.positions(), thing), 0.001) << thing.shape.index();
        }
        EXPECT_GT(cloth.positions()[40].y, -0.15) << "it fell past shape " << thing.shape.index();
    }
}

TEST(ClothRuntime, PenetrationIsMeasuredOnTheSurfaceAsSamplingFindsIt) {
    const ClothModel model = swatch(4, 4, {1, 0, 0}, {0, 0, 1});
    formats::ClothMesh drawn{.triangles = model.triangles};
    for (std::uint32_t index = 0; index < 16; ++index) drawn.bindings.push_back({{index, index, index}});
    const std::vector<Vec3> positions = formats::rest_positions(model);
    for (ClothCollider thing : things_to_drape_over()) {
        thing.pose.position.y = -0.005f;
        const double sampled = sampled_depth(model, positions, thing);
        const double measured = pipelines::cloth::measure_penetration(model, {&drawn, 1}, positions, {&thing, 1}).value;
        EXPECT_GT(sampled, 0.01);
        // Samples are 17 mm apart, so the deepest point is within 12 mm of one.
        EXPECT_GT(measured, sampled - 3e-4);
        EXPECT_LT(measured, sampled + 0.012);
    }
}

TEST(ClothRuntime, AFastColliderCarriesClothWithIt) {
    Cloth cloth = *Cloth::create(swatch(12, 12, {0.6, 0, 0}, {0, -0.6, 0}), {{}, 0});
    // It moves by more than its own width in a tick.
    for (int tick = 0; tick <= 6; ++tick) {
        const ClothCollider fist{Sphere{0.06f}, {{0.3f, -0.3f, -0.2f + 0.15f * static_cast<float>(tick)}}};
        ASSERT_TRUE(cloth.set_colliders({&fist, 1}));
        run_for(cloth, 1.0 / 60);
    }
    EXPECT_GT(cloth.positions()[6 * 12 + 6].z, 0.7);
}

TEST(ClothRuntime, ClothSlipsOutFromBetweenCollidersThatClose) {
    // The ball meets the patch at 15 degrees to the table, where friction alone would hold it, and sinks in 3 cm.
    const ClothModel model = swatch(3, 3, {0.02, 0, 0}, {0, 0, 0.02});
    const ClothCollider table{Box{{2, 1, 2}}, {{0, -1.005f, 0}}};
    Cloth cloth = *Cloth::create(model);
    ClothCollider ball{Sphere{0.2f}};
    for (int tick = 0; tick <= 60; ++tick) {
        ball.pose.position = {-0.05f, 0.225f - 0.001f * static_cast<float>(tick), 0};
        ASSERT_TRUE(cloth.set_colliders(std::vector{table, ball}));
        run_for(cloth, 1.0 / 60);
    }
    EXPECT_LT(sampled_depth(model, cloth.positions(), ball), 0.001);
    EXPECT_LT(sampled_depth(model, cloth.positions(), table), 0.001);
}

TEST(ClothRuntime, SelfCollisionKeepsAFallingSheetOutOfItself) {
    const auto crossings = [](bool self_collision) {
        ClothModel model = swatch(9, 41, {0.3, 0.05, 0}, {0, 1.5, 0.05});
        model.self_collision = self_collision;
        Cloth cloth = *Cloth::create(model, {.air_density = 0});
        EXPECT_TRUE(cloth.set_colliders({&kClothFloor, 1}));
        run_for(cloth, 3);
        return pipelines::cloth::crossing_triangles(cloth.positions(), model.triangles).size();
    };
    EXPECT_GT(crossings(false), 50U);
    EXPECT_EQ(crossings(true), 0U);
}

TEST(ClothRuntime, ALayerThatLiesCloseOnAnotherStaysOnIt) {
    // 2 mm above a level sheet that is pinned all over, and half a cell aside, so that no two balls meet.
    ClothModel model = swatch(9, 9, {0.4, 0, 0}, {0, 0, 0.4}, 9);
    ClothModel upper = swatch(5, 5, {0.2, 0, 0}, {0, 0, 0.2});
    for (ClothParticle& particle : upper.particles) particle.position += Vec3{0.125f, 0.002f, 0.125f};
    model.particles.insert(model.particles.end(), upper.particles.begin(), upper.particles.end());
    for (const auto& [a, b, c] : upper.triangles) model.triangles.push_back({a + 81, b + 81, c + 81});
    for (const ClothSpring& s : upper.springs)
        model.springs.push_back({s.a + 81, s.b + 81, s.length, s.compliance, s.type});
    for (const bool self_collision : {false, true}) {
        model.self_collision = self_collision;
        Cloth cloth = *Cloth::create(model);
        run_for(cloth, 0.5);
        for (const Vec3 position : cloth.positions().subspan(81)) EXPECT_EQ(position.y > 0, self_collision);
    }
}

TEST(ClothRuntime, NoStiffnessMakesANan) {
    for (const float compliance : {0.0f, 1e-30f, 1e-6f, 1.0f, 1e15f}) {
        for (const bool crushed : {false, true}) {
            ClothModel model = swatch(7, 7, {1, 0, 0}, {0, 0, 1}, 1, {0.2, 1, 1, 1});
            ASSERT_FALSE(model.hinges.empty());
            for (ClothSpring& spring : model.springs) spring.compliance = compliance;
            for (ClothHinge& hinge : model.hinges) hinge.compliance = compliance;
            model.self_collision = true;
            Cloth cloth = *Cloth::create(model);
            if (crushed) ASSERT_TRUE(cloth.reset(std::vector<Vec3>(49, {0.52f, -0.2f, 0.47f})));
            ASSERT_TRUE(cloth.set_colliders(things_to_drape_over()));
            ASSERT_TRUE(cloth.set_wind({30, 0, 5}));
            run_for(cloth, 1);
            Random random(3);
            std::vector<Vec3> torn(49);
            for (Vec3& target : torn) target = to_float(random.in_cube(100));
            ASSERT_TRUE(cloth.set_targets(torn));
            for (const float seconds : {1e-6f, 1.0f, 1e-3f}) ASSERT_TRUE(cloth.step(seconds));
            for (const auto values : {cloth.positions(), cloth.velocities()})
                EXPECT_TRUE(std::ranges::all_of(values, [](Vec3 v) { return is_finite(v); })) << compliance;
        }
    }
}

TEST(ClothRuntime, ZeroComplianceHangsStill) {
    ClothModel model = swatch(12, 12, {1, 0, 0}, {0, -0.7, 0.7}, 1, {0.2, 1, 1, 1});
    for (ClothSpring& spring : model.springs) spring.compliance = 0;
    for (ClothHinge& hinge : model.hinges) hinge.compliance = 0;
    Cloth cloth = *Cloth::create(model);
    run_for(cloth, 8);
    EXPECT_LT(pipelines::cloth::measure_stretch(model, cloth.positions()).value, 1e-3);
    EXPECT_LT(pipelines::cloth::measure_speed(model, cloth.velocities()).value, 0.01);
}

TEST(ClothRuntime, StiffSheetsComeToRest) {
    for (const double bend : {3e-3, 0.1, 1e6}) {
        for (const double skew : {0.0, 0.1}) {
            const ClothModel model = swatch(13, 13, {0.2, 0, 0}, {skew, 0, 0.18}, 2, {0.9, 2e4, 5000, bend});
            Cloth cloth = *Cloth::create(model);
            run_for(cloth, 6);
            // What the scenarios count as rest.
            EXPECT_LT(pipelines::cloth::measure_speed(model, cloth.velocities()).value, 0.02) << bend << " " << skew;
        }
    }
}

TEST(ClothRuntime, EverySimdWidthGivesTheSameBits) {
    const auto draped = [](SimdLevel simd) {
        ClothModel model = swatch(15, 15, {1, 0, 0}, {0, 0, 1}, 1, {0.9, 2e4, 500, 0.01});
        model.self_collision = true;
        Cloth cloth = *Cloth::create(model, {.simd = simd});
        EXPECT_TRUE(cloth.set_colliders(things_to_drape_over()));
        EXPECT_TRUE(cloth.set_wind({3, 0, -4}));
        run_for(cloth, 1.5);
        return std::vector(cloth.positions().begin(), cloth.positions().end());
    };
    EXPECT_EQ(draped(SimdLevel::kBest), draped(SimdLevel::kBaseline));
}

TEST(ClothRuntime, ShiftingTheOriginLeavesTheMotionAlone) {
    const ClothModel model = swatch(6, 6, {1, 0, 0}, {0, 0, 1}, 1);
    Cloth still = *Cloth::create(model);
    Cloth shifted = *Cloth::create(model);
    for (Cloth* cloth : {&still, &shifted}) run_for(*cloth, 0.2);
    ASSERT_TRUE(shifted.shift({100, 0, 0}));
    for (Cloth* cloth : {&still, &shifted}) run_for(*cloth, 0.3);
    EXPECT_LT(distance(mean_of(shifted.positions()) - DVec3{100, 0, 0}, mean_of(still.positions())), 1e-3);
}

TEST(ClothRuntime, MisuseIsRefusedAndChangesNothing) {
    const ClothModel sound = swatch(3, 3, {1, 0, 0}, {0, 0, 1}, 1);
    const std::pair<void (*)(ClothModel&), const char*> faults[] = {
        {[](ClothModel& m) { m.particles.clear(); }, "particles"},
        {[](ClothModel& m) { m.particles[4].mass = 0; }, "particle 4"},
        {[](ClothModel& m) { m.springs[2].b = 9; }, "spring 2"},
        {[](ClothModel& m) { m.springs[1].compliance = kNan; }, "spring 1"},
        {[](ClothModel& m) { m.triangles[0][1] = m.triangles[0][0]; }, "triangle 0"},
        {[](ClothModel& m) { m.tethers = {{8, 7, 1}}; }, "tether 0"}};
    for (const auto& [spoil, words] : faults) {
        ClothModel model = sound;
        spoil(model);
        const Result<Cloth> refused = Cloth::create(model);
        ASSERT_FALSE(refused) << words;
        EXPECT_NE(refused.error().message.find(words), std::string::npos) << refused.error();
    }
    Cloth cloth = *Cloth::create(sound);
    Cloth twin = *Cloth::create(sound);
    EXPECT_FALSE(cloth.step(0));
    EXPECT_FALSE(cloth.step(kNan));
    EXPECT_FALSE(cloth.set_targets(std::vector<Vec3>(8)));
    EXPECT_FALSE(cloth.reset(std::vector<Vec3>(9, {kNan, 0, 0})));
    EXPECT_FALSE(cloth.add_force(9, {}));
    EXPECT_FALSE(cloth.set_wind({kNan, 0, 0}));
    EXPECT_FALSE(cloth.set_colliders(std::vector<ClothCollider>{{Sphere{-1}}}));
    for (Cloth* each : {&cloth, &twin}) run_for(*each, 0.2);
    EXPECT_TRUE(std::ranges::equal(cloth.positions(), twin.positions()));
}

}  // namespace
}  // namespace tests
