#include "physcore/shapes/polytope.h"
#include "physcore/world.h"
#include "tests/physcore/collision/models.h"

#include <gtest/gtest.h>

namespace tests {
namespace {

/// Static bodies whose top is the plane y = 0, with a seam across x = 0.
struct Ground {
    std::string name;
    std::vector<CompoundChild> bodies;
};

Shape joined_meshes(const std::vector<std::pair<MeshGeometry, Vec3>>& parts) {
    MeshGeometry whole;
    for (const auto& [part, shift] : parts) {
        const auto first = static_cast<std::uint32_t>(whole.vertices.size());
        for (const Vec3 vertex : part.vertices) whole.vertices.push_back(vertex + shift);
        for (const auto& [a, b, c] : part.triangles) whole.triangles.push_back({first + a, first + b, first + c});
    }
    return mesh_shape(whole);
}

MeshGeometry triangles_of(const ConvexHull& hull) {
    MeshGeometry geometry{.vertices = hull.vertices};
    for (std::size_t index = 0; index < hull.planes.size(); ++index) {
        const auto face = hull.face(index);
        for (std::size_t i = 2; i < face.size(); ++i) geometry.triangles.push_back({face[0], face[i - 1], face[i]});
    }
    return geometry;
}

std::vector<Ground> seamed_grounds() {
    const Vec3 left{-8, 0, 0}, right{8, 0, 0}, down{0, -0.5f, 0};
    const Shape sheet = mesh_shape(flat_grid(8, 2));
    const Shape slab = make_shape(Box{{8, 0.5f, 8}}).value();
    const MeshGeometry closed = triangles_of(*hull_shape(box_hull({8, 0.5f, 8}).vertices).hull());
    MeshGeometry flipped = flat_grid(16, 32);
    for (std::size_t i = 0; i < flipped.triangles.size(); i += 3)
        std::swap(flipped.triangles[i][0], flipped.triangles[i][1]);
    const std::vector<CompoundChild> sheets{{sheet, {left}}, {sheet, {right}}};
    const std::vector<CompoundChild> slabs{{slab, {left + down}}, {slab, {right + down}}};
    return {{"flipped triangles", {{mesh_shape(flipped)}}},
            {"T-junctions", {{joined_meshes({{flat_grid(8, 3), left}, {flat_grid(8, 32), right}})}}},
            {"closed tiles in a mesh", {{joined_meshes({{closed, left + down}, {closed, right + down}})}}},
            {"mesh bodies", sheets},
            {"closed mesh bodies", {{mesh_shape(closed), {left + down}}, {mesh_shape(closed), {right + down}}}},
            {"box bodies", slabs},
            {"mesh children", {{make_shape(sheets).value()}}},
            {"box children", {{make_shape(slabs).value()}}}};
}

struct Ride {
    float fastest_rise = 0;
    DVec3 position;
    Vec3 velocity;
};

/// Sends a body from x = -1.5 along x, over the seam.
/// The whole scene, gravity too, is first moved to `place`; the results are moved back.
Ride ride(const Ground& ground, BodyDef def, float speed, const DTransform& place = {}) {
    const Quat turn = to_float(place.rotation);
    World world = World::create({.gravity = rotate(turn, {0, -9.81f, 0}), .sleep = false}).value();
    for (const CompoundChild& body : ground.bodies) {
        world.add_body({.shape = body.shape, .motion = Motion::kStatic, .pose = place * to_double(body.transform)})
            .value();
    }
    def.pose.position = {-1.5, 0.25, 0.13};
    def.pose = place * def.pose;
    const BodyId body = world.add_body(def).value();
    for (int tick = 0; tick < 20; ++tick) EXPECT_TRUE(world.step());
    const Vec3 spin = def.material.friction > 0 ? Vec3{0, 0, -speed / 0.25f} : Vec3{};
    EXPECT_TRUE(world.set_velocity(body, rotate(turn, {speed, 0, 0}), rotate(turn, spin)));
    Ride result;
    for (int tick = 0; tick < 180 / speed; ++tick) {
        EXPECT_TRUE(world.step());
        result.position = inverse(place) * world.state(body)->pose.position;
        result.velocity = unrotate(turn, world.state(body)->linear_velocity);
        result.fastest_rise = std::max(result.fastest_rise, result.velocity.y);
    }
    return result;
}

std::vector<BodyDef> riders() {
    const SurfaceMaterial slick{.friction = 0};
    const Shape cube = make_shape(Box{{0.25f, 0.25f, 0.25f}}).value();
    const DQuat askew = axis_angle(DVec3{0, 1, 0}, 0.4);
    const Shape pair = make_shape(std::vector<CompoundChild>{{cube, {{0.3f, 0, 0}}}, {cube, {{-0.3f, 0, 0}}}}).value();
    return {
        {.shape = make_shape(Sphere{0.25f}).value()},
        {.shape = make_shape(Capsule{0.25f, 0.4f}).value(), .pose = {{}, axis_angle(DVec3{1, 0, 0}, trig::kPi / 2)}},
        {.shape = make_shape(Capsule{0.25f, 0.4f}).value(),
         .pose = {{}, askew * axis_angle(DVec3{0, 0, 1}, trig::kPi / 2)},
         .material = slick},
        {.shape = cube, .material = slick},
        {.shape = cube, .pose = {{}, askew}, .material = slick},
        {.shape = hull_shape(box_hull({0.4f, 0.25f, 0.3f}).vertices), .pose = {{}, askew}, .material = slick},
        {.shape = pair, .material = slick}};
}

void expect_smooth_rides(const DTransform& place) {
    for (const Ground& ground : seamed_grounds()) {
        int rider = 0;
        for (const BodyDef& def : riders()) {
            for (const float speed : {1.3f, 7.0f, 23.0f}) {
                SCOPED_TRACE(ground.name + ", rider " + std::to_string(rider) + " at " + std::to_string(speed));
                const Ride result = ride(ground, def, speed, place);
                // Rising at 2 cm/s is a hop of 0.02 mm.
                EXPECT_LT(result.fastest_rise, 0.02);
                EXPECT_NEAR(result.velocity.x, speed, 0.005 * speed);
            }
            ++rider;
        }
    }
}

TEST(Seams, NothingHopsOrSnagsOnFlushGround) { expect_smooth_rides({}); }

TEST(Seams, NorWhenTheSceneIsTiltedAndFarAway) {
    expect_smooth_rides({{3000, 50, -2000}, axis_angle(normalize(DVec3{1, 2, 3}), 0.7)});
}

TEST(Seams, ALowKerbIsNotMistakenForOne) {
    const Shape slab = make_shape(Box{{8, 0.5f, 8}}).value();
    const Ground kerb{"", {{slab, {{-8, -0.5f, 0}}}, {slab, {{8, -0.49f, 0}}}}};
    const BodyDef cube{.shape = make_shape(Box{{0.25f, 0.25f, 0.25f}}).value(),
                       .material = {.friction = 0, .restitution = 0}};
    for (const Ground& ground : {kerb, Ground{"", {{make_shape(kerb.bodies).value()}}}}) {
        EXPECT_LT(ride(ground, cube, 0.7f).position.x, -0.2);
    }
}

TEST(Seams, ABoxSlidesOntoARampWithoutCatchingItsFoot) {
    const Shape floor = make_shape(Box{{16, 0.5f, 8}}).value();
    const Shape wedge = hull_shape({{0, 0, -4}, {0, 0, 4}, {8, 0, -4}, {8, 0, 4}, {8, 1, -4}, {8, 1, 4}});
    const BodyDef cube{.shape = make_shape(Box{{0.25f, 0.25f, 0.25f}}).value(),
                       .material = {.friction = 0, .restitution = 0}};
    const Ground apart{"bodies", {{floor, {{0, -0.5f, 0}}}, {wedge}}};
    const Ground mesh{"mesh", {{joined_meshes({{flat_grid(16, 1), {}}, {triangles_of(*wedge.hull()), {}}})}}};
    for (const Ground& ground : {apart, mesh}) {
        for (const float speed : {4.0f, 5.3f, 9.0f}) {
            // Turning up a slope of 1 in 8 costs under 2% of the energy, and the climb of 1.5 m at most 4 m2/s2.
            const Vec3 velocity = ride(ground, cube, speed).velocity;
            EXPECT_GT(length_squared(velocity), 0.95f * speed * speed - 4) << ground.name << " at " << speed;
        }
    }
}

TEST(Resting, RoughHullsSettleOnEveryKindOfGround) {
    Random random(3);
    MeshGeometry scan = flat_grid(2, 50);
    for (Vec3& vertex : scan.vertices) vertex.y = static_cast<float>(random.uniform(-0.004, 0));
    const Shape slab =
        make_shape(std::vector<CompoundChild>{{make_shape(Box{{1000, 1, 1000}}).value(), {{0, -1, 0}}}}).value();
    for (const Shape& ground : {slab, mesh_shape(flat_grid(1000, 1)), mesh_shape(scan)}) {
        for (int round = 0; round < 4; ++round) {
            // A brick whose sides are each several nearly coplanar faces.
            std::vector<Vec3> points;
            for (int i = 0; i < 32; ++i) {
                DVec3 point = random.in_cube(1);
                point[i % 3] = i % 2 == 0 ? 1 : -1;
                points.push_back(
                    to_float(multiply(point, {0.2, round % 2 == 0 ? 0.1 : 0.01, 0.15}) + random.in_cube(0.001)));
            }
            World world = World::create().value();
            world.add_body({.shape = ground, .motion = Motion::kStatic}).value();
            const BodyId body =
                world.add_body({.shape = hull_shape(points), .pose = {{0, 0.4, 0}, random.rotation()}}).value();
            for (int tick = 0; tick < 300 && world.state(body)->awake; ++tick) EXPECT_TRUE(world.step());
            const BodyState state = world.state(body).value();
            EXPECT_FALSE(state.awake) << round;
            const float lowest = world.definition(body)->shape.bounds(to_float(state.pose)).low.y;
            EXPECT_NEAR(lowest, -0.002, 0.004) << round;
        }
    }
}

}  // namespace
}  // namespace tests
