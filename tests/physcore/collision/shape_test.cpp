#include "physcore/shapes/mass_properties.h"
#include "tests/physcore/collision/models.h"
#include "tests/support/constants.h"

#include <gtest/gtest.h>

#include <limits>

namespace tests {
namespace {

std::string refusal(const Result<Shape>& shape) { return shape ? "accepted" : shape.error().message; }

TEST(Shape, RefusesBadSizes) {
    for (const float bad : {0.0f, -1.0f, kNan, kInfinity, 1e-20f, 1e20f}) {
        EXPECT_FALSE(make_shape(Sphere{bad})) << bad;
        EXPECT_FALSE(make_shape(Capsule{bad, 1})) << bad;
        EXPECT_FALSE(make_shape(Box{{1, 1, bad}})) << bad;
    }
    EXPECT_FALSE(make_shape(Capsule{1, -1}));
    EXPECT_FALSE(make_shape(Capsule{1, kNan}));
    EXPECT_TRUE(make_shape(Capsule{1, 0}));
    EXPECT_FALSE(make_shape(ConvexHull{}));
}

TEST(Shape, NamesTheBadChildOrMaterial) {
    const Shape ball = make_shape(Sphere{}).value();
    const auto with = [&](const CompoundChild& child) {
        return refusal(make_shape(std::vector<CompoundChild>{{ball}, child}));
    };
    EXPECT_FALSE(make_shape(std::vector<CompoundChild>{}));
    EXPECT_EQ(with({}), "child 1: the shape is empty");
    EXPECT_EQ(with({ball, {{kNan, 0, 0}}}), "child 1: the position must be finite and within 1e7 m");
    EXPECT_EQ(with({ball, {{}, {0, 0, 0, 0}}}), "child 1: the rotation must be a unit quaternion");
    EXPECT_EQ(with({ball, {}, SurfaceMaterial{.friction = -1}}), "child 1: the friction must be finite and at least 0");
    EXPECT_EQ(refusal(make_shape(TriangleMesh::build(flat_grid(1, 1)).value(), {{.restitution = 2}})),
              "material 0: the restitution must be from 0 to 1");
}

TEST(Shape, FlattensNestedCompounds) {
    const Shape ball = make_shape(Sphere{}).value();
    const SurfaceMaterial ice{.friction = 0.02f}, rubber{.friction = 1};
    const Shape inner = make_shape(std::vector<CompoundChild>{{ball, {{1, 0, 0}}, ice}, {ball}}).value();
    const Transform place{{0, 5, 0}, axis_angle(Vec3{0, 0, 1}, trig::kPi / 2)};
    const Shape outer = make_shape(std::vector<CompoundChild>{{inner, place, rubber}, {ball}}).value();
    ASSERT_EQ(outer.children().size(), 3U);
    EXPECT_LT(distance(outer.children()[0].transform.position, {0, 6, 0}), 1e-6);
    EXPECT_EQ(outer.children()[0].material, ice);
    EXPECT_EQ(outer.children()[1].material, rubber);
    EXPECT_EQ(outer.children()[2].material, std::nullopt);
}

TEST(Shape, BoundsAndRadiiHoldEveryPoint) {
    Random random(1);
    for (int round = 0; round < 140; ++round) {
        const Shape shape = random_shape(static_cast<Kind>(round % 7), random, 1);
        const DTransform pose = random_pose(random, 3);
        Aabb truth;
        for (const Piece& piece : pieces_of(shape, pose)) {
            for (const DVec3 point : piece.points) {
                truth.add(Aabb{to_float(point), to_float(point)}.grown(static_cast<float>(piece.radius)));
                EXPECT_LE(distance(point, pose.position) + piece.radius, shape.bounding_radius() + 1e-5);
            }
        }
        EXPECT_TRUE(shape.bounds(to_float(pose)).grown(1e-5f).contains(truth));
        if (shape.type() <= ShapeType::kHull) EXPECT_TRUE(truth.grown(1e-5f).contains(shape.bounds(to_float(pose))));
    }
    EXPECT_EQ(make_shape(Box{{1, 0.25f, 3}})->inner_radius(), 0.25f);
}

void expect_mass(const Result<Shape>& shape, double mass, Vec3 center, const DMat3& inertia) {
    const MassProperties found = compute_mass_properties(shape.value(), 500).value();
    EXPECT_NEAR(found.mass, mass, 1e-6 * mass);
    EXPECT_LT(distance(found.center, center), 1e-6);
    for (int column = 0; column < 3; ++column) {
        EXPECT_LT(distance(to_double(found.inertia[column]), inertia[column]), 2e-6 * inertia.x.x);
    }
}

TEST(Shape, ASpeckOfAMeshHasBoundsThatAreNotEmpty) {
    for (const Vec3 place : {Vec3{3e-43f, 3e-43f, 3e-43f}, Vec3{3, 4, 0}, Vec3{700, 100, 0}}) {
        const MeshGeometry speck{{place, place, place}, {{0, 1, 2}}};
        const Shape shape = make_shape(TriangleMesh::build(speck).value()).value();
        EXPECT_FALSE(shape.bounds({}).empty()) << place.x;

        // Turned onto an axis, where the box and the ball meet.
        const Quat turn = axis_angle(Vec3{0, 0, 1}, -std::atan2(place.y, place.x));
        EXPECT_FALSE(shape.bounds({{}, turn}).empty()) << place.x;
    }
}

TEST(ShapeMass, MatchesClosedForms) {
    const double ball = 500 * 4 * trig::kPi * 8 / 3;
    expect_mass(make_shape(Sphere{2}), ball, {}, DMat3::identity() * (0.4 * ball * 4));

    // Radius 2, with a tube 6 long.
    const double tube = 500 * trig::kPi * 4 * 6;
    const double across = tube * (3 * 4 + 36) / 12 + ball * (0.4 * 4 + 36.0 / 4 + 3.0 * 6 * 2 / 8);
    expect_mass(make_shape(Capsule{2, 3}), ball + tube, {}, DMat3::diagonal({across, tube * 2 + ball * 1.6, across}));

    const DMat3 brick = DMat3::diagonal({16 + 36, 4 + 36, 4 + 16}) * (24000.0 / 12);
    expect_mass(make_shape(Box{{1, 2, 3}}), 24000, {}, brick);

    // The same brick in two halves, one of them turned, 3 km out.
    const Quat quarter = axis_angle(Vec3{0, 0, 1}, trig::kPi / 2);
    const std::vector<CompoundChild> halves{{make_shape(Box{{1, 2, 1.5f}}).value(), {{3000, 0, -1.5f}}},
                                            {make_shape(Box{{2, 1, 1.5f}}).value(), {{3000, 0, 1.5f}, quarter}}};
    expect_mass(make_shape(halves), 24000, {3000, 0, 0}, brick);

    const double corner = 500.0 / 6;
    expect_mass(hull_shape({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}), corner, {0.25f, 0.25f, 0.25f},
                DMat3{{6, 1, 1}, {1, 6, 1}, {1, 1, 6}} * (corner / 80));
}

TEST(ShapeMass, RefusesMeshesAndBadDensities) {
    EXPECT_FALSE(compute_mass_properties(mesh_shape(flat_grid(1, 1)), 500));
    EXPECT_FALSE(compute_mass_properties({}, 500));
    for (const float bad : {0.0f, -1.0f, kNan, kInfinity, 3e38f}) {
        EXPECT_FALSE(compute_mass_properties(make_shape(Sphere{10}).value(), bad)) << bad;
    }
}

}  // namespace
}  // namespace tests
