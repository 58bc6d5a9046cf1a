#include "physcore/collision/queries.h"
#include "tests/physcore/collision/models.h"
#include "tests/support/meshes.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace tests {
namespace {

using collision::ContactPoint;
using collision::Hit;
using collision::Manifold;

const DQuat kLying = axis_angle(DVec3{0, 0, 1}, trig::kPi / 2);

Shape box_shape(float x, float y, float z) { return make_shape(Box{{x, y, z}}).value(); }

std::span<const ContactPoint> points_of(const Manifold& manifold) {
    return std::span(manifold.points).first(manifold.point_count);
}

/// One manifold straight down, all at one separation, whose points span `footprint`.
void expect_resting(const std::vector<Manifold>& manifolds, int points, float separation, Vec3 footprint,
                    float tolerance) {
    ASSERT_EQ(manifolds.size(), 1U);
    EXPECT_LT(distance(manifolds[0].normal, {0, -1, 0}), 1e-4);
    EXPECT_EQ(manifolds[0].point_count, points);
    Aabb spanned;
    for (const ContactPoint& point : points_of(manifolds[0])) {
        EXPECT_NEAR(point.separation, separation, tolerance);
        spanned.add(point.position);
    }
    EXPECT_LT(distance(spanned.size(), footprint), 1e-3 * length(footprint) + tolerance);
}

TEST(Contacts, RestingShapesGetTheirWholeFootprint) {
    const Shape capsule = make_shape(Capsule{0.5f, 0.25f}).value();
    const Shape slab = make_shape(std::vector<CompoundChild>{{box_shape(4, 1, 4), {{0, -1, 0}}}}).value();
    for (const Shape& floor :
         {slab, mesh_shape(flat_grid(4, 1)), mesh_shape(flat_grid(1, 23)), mesh_shape(flat_grid(1000, 1))}) {
        for (const float gap : {-0.01f, 0.0f, 0.01f}) {
            const DVec3 at{0.01, 0.5 + gap, 0.02};
            expect_resting(contacts_of(box_shape(0.5f, 0.5f, 0.25f), {at}, floor, {}, 0.02f), 4, gap, {1, 0, 0.5f},
                           1e-5f);
            expect_resting(contacts_of(capsule, {at, kLying}, floor, {}, 0.02f), 2, gap, {0.5f, 0, 0}, 1e-5f);
            expect_resting(contacts_of(make_shape(Sphere{}).value(), {at}, floor, {}, 0.02f), 1, gap, {}, 1e-5f);
        }
    }
}

TEST(Contacts, AlignedShapesMeetAtTheirSharedOutline) {
    expect_resting(contacts_of(box_shape(1, 1, 1), {{0, 2, 0}}, box_shape(1, 1, 1), {}, 0.02f), 4, 0, {2, 0, 2}, 1e-6f);
    expect_resting(contacts_of(box_shape(1, 1, 1), {{1.5, 1.99, 0.5}}, box_shape(1, 1, 1), {}, 0.02f), 4, -0.01f,
                   {0.5f, 0, 1.5f}, 1e-6f);

    const Shape capsule = make_shape(Capsule{0.25f, 1}).value();
    expect_resting(contacts_of(capsule, {{0.5, 0.5, 0}, kLying}, capsule, {{}, kLying}, 0.02f), 2, 0, {1.5f, 0, 0},
                   1e-6f);

    const Shape roof =
        hull_shape({{-0.5f, 0, 0}, {0.5f, 0, 0}, {-0.5f, -1, 1}, {0.5f, -1, 1}, {-0.5f, -1, -1}, {0.5f, -1, -1}});
    expect_resting(contacts_of(capsule, {{0, 0.25, 0}, kLying}, roof, {}, 0.02f), 2, 0, {1, 0, 0}, 1e-6f);
}

TEST(Contacts, ACentimetreCubeRestsExactlyOnASlopingTwoKilometreTriangle) {
    const DTransform ground{{}, axis_angle(normalize(DVec3{1, 0, 2}), 0.3)};
    for (const DVec3 spot : {DVec3{700, 0.0049, 100}, DVec3{600, 0.0049, -600}}) {
        auto manifolds = contacts_of(box_shape(0.005f, 0.005f, 0.005f), ground * DTransform{spot},
                                     mesh_shape(flat_grid(1000, 1)), ground, 0.001f);
        for (Manifold& manifold : manifolds) {
            manifold.normal = unrotate(to_float(ground.rotation), manifold.normal);
            for (ContactPoint& point : manifold.points)
                point.position = unrotate(to_float(ground.rotation), point.position);
        }
        expect_resting(manifolds, 4, -1e-4f, {0.01f, 0, 0.01f}, 1e-7f);
    }
}

TEST(Contacts, CoincidentShapesArePartedTheShortestWay) {
    for (const auto& [shape, depth] : {std::pair{box_shape(1, 0.25f, 2), 0.5f},
                                       {make_shape(Sphere{1}).value(), 2.0f},
                                       {make_shape(Capsule{0.5f, 3}).value(), 1.0f}}) {
        const auto manifolds = contacts_of(shape, {}, shape, {}, 0);
        ASSERT_EQ(manifolds.size(), 1U);
        EXPECT_FLOAT_EQ(manifolds[0].points[0].separation, -depth);
        const Piece piece = pieces_of(shape, {})[0];
        EXPECT_NEAR(gap_along(piece, piece, to_double(manifolds[0].normal)), -depth, 1e-6);
    }
}

TEST(Contacts, TheLargestHullsMeetFaceToFace) {
    std::vector<Vec3> rims;
    for (int i = 0; i < 127; ++i) {
        const Vec3 spoke = rotate(axis_angle(Vec3{0, 1, 0}, 2 * trig::kPi * i / 127), {1, 0, 0});
        rims.insert(rims.end(), {spoke + Vec3{0, 0.5f, 0}, spoke - Vec3{0, 0.5f, 0}});
    }
    const Shape drum = hull_shape(rims);
    for (const double height : {1.0, 0.99, 0.2}) {
        const auto manifolds = contacts_of(drum, {{0, height, 0}, axis_angle(DVec3{0, 1, 0}, 0.02)}, drum, {}, 0.01f);
        ASSERT_EQ(manifolds.size(), 1U);
        ASSERT_EQ(manifolds[0].point_count, 4);
        for (const ContactPoint& point : points_of(manifolds[0])) {
            EXPECT_NEAR(point.separation, height - 1, 1e-5);
            EXPECT_NEAR(length(Vec3{point.position.x, 0, point.position.z}), 1, 0.01);
        }
    }
}

TEST(Contacts, AShapePressedThroughATriangleIsPushedBack) {
    const Shape floor = mesh_shape(flat_grid(2, 4));
    for (const Shape& shape : {box_shape(0.3f, 0.002f, 0.3f), make_shape(Sphere{0.01f}).value()}) {
        for (const double side : {1.0, -1.0}) {
            collision::ContactCache cache;
            for (const double height : {0.004, 0.001, -0.001, -0.005, -0.012, -0.003}) {
                std::vector<Manifold> manifolds;
                collision::find_contacts(shape, {{0.1, side * height, 0.2}}, floor, {}, 0.02f, cache, manifolds);
                ASSERT_EQ(manifolds.size(), 1U) << height;
                EXPECT_NEAR(manifolds[0].normal.y, -side, 1e-5) << height;
                EXPECT_NEAR(manifolds[0].points[0].separation, height - shape.inner_radius(), 1e-6);
            }
        }
    }
}

TEST(Contacts, APlateThatCutsIntoRoughGroundIsOnlyPushedUp) {
    Random random(5);
    MeshGeometry scan = flat_grid(1, 25);
    for (Vec3& vertex : scan.vertices) vertex.y = static_cast<float>(random.uniform(-0.004, 0));
    const Shape ground = mesh_shape(scan);
    for (int round = 0; round < 20; ++round) {
        const DTransform pose{{random.uniform(-0.2, 0.2), 0.005, random.uniform(-0.2, 0.2)},
                              axis_angle(random.direction(), 0.15)};
        const auto manifolds = contacts_of(box_shape(0.3f, 0.005f, 0.3f), pose, ground, {}, 0.01f);
        ASSERT_FALSE(manifolds.empty());
        for (const Manifold& manifold : manifolds) EXPECT_LT(manifold.normal.y, -0.9) << round;
    }
}

TEST(Contacts, ACeilingWoundLikeTheFloorStillPushesDown) {
    MeshGeometry storeys = flat_grid(4, 4);
    const MeshGeometry floor = storeys;
    const auto first = static_cast<std::uint32_t>(floor.vertices.size());
    for (const Vec3 vertex : floor.vertices) storeys.vertices.push_back(vertex + Vec3{0, 0.2f, 0});
    for (const auto& [a, b, c] : floor.triangles) storeys.triangles.push_back({first + a, first + b, first + c});
    const auto manifolds =
        contacts_of(box_shape(0.2f, 0.105f, 0.2f), {{0.3, 0.099, 0.2}}, mesh_shape(storeys), {}, 0.01f);
    ASSERT_EQ(manifolds.size(), 2U);
    EXPECT_NEAR(manifolds[0].normal.y, -1, 1e-5);
    EXPECT_NEAR(manifolds[1].normal.y, 1, 1e-5);
    EXPECT_NEAR(manifolds[1].points[0].separation, -0.004, 1e-6);
}

TEST(Contacts, NameTheSubShapeTriangleAndMaterial) {
    MeshGeometry geometry = flat_grid(0.5f, 1);
    geometry.materials = {0, 7};
    const SurfaceMaterial ice{.friction = 0.02f}, turf{.friction = 0.9f};
    const Shape tile = mesh_shape(geometry, {ice});
    std::vector<CompoundChild> tiles;
    for (int row = 0; row < 50; ++row) {
        for (int column = 0; column < 50; ++column)
            tiles.push_back({tile, {to_float(DVec3{1.0 * column, 0, 1.0 * row})}, turf});
    }
    const Shape level = make_shape(tiles).value();
    const Shape ball = make_shape(Sphere{0.1f}).value();
    for (const std::uint32_t triangle : {0U, 1U}) {
        const double shift = triangle == 0 ? -0.2 : 0.2;
        const DVec3 spot{31 + shift, 0.1, 17 + shift};
        const auto manifolds = contacts_of(level, {}, ball, {spot}, 0.01f);
        ASSERT_EQ(manifolds.size(), 1U);
        EXPECT_EQ(manifolds[0].sub_shape_a, 17U * 50 + 31);
        EXPECT_EQ(manifolds[0].triangle, triangle);
        EXPECT_EQ(*manifolds[0].material_a, triangle == 0 ? ice : turf);
        EXPECT_EQ(manifolds[0].material_b, nullptr);

        // The callback stops the search at the first hit.
        EXPECT_FALSE(collision::raycast(spot, {0, -1, 0}, 1, level, {}, [&](const Hit& hit) {
            EXPECT_EQ(hit.sub_shape, manifolds[0].sub_shape_a);
            EXPECT_EQ(hit.triangle, triangle);
            EXPECT_EQ(hit.material, manifolds[0].material_a);
            return collision::Search::kStop;
        }));
    }
}

TEST(Queries, StopWhenToldAndClipToNearerHits) {
    std::vector<CompoundChild> walls(20);
    for (int i = 0; i < 20; ++i) {
        walls[i] = {i % 2 == 0 ? box_shape(1, 0.1f, 1) : mesh_shape(flat_grid(1, 3)), {{0, -1.0f * i, 0}}};
    }
    const Shape stack = make_shape(walls).value();
    const Shape pole = make_shape(Capsule{0.1f, 30}).value();
    int calls = 0;
    const auto stop = [&](const Hit&) {
        ++calls;
        return collision::Search::kStop;
    };
    EXPECT_FALSE(collision::overlap(pole, {}, stack, {}, stop));
    EXPECT_FALSE(collision::sweep(pole, {{0, 40, 0}}, {0, -1, 0}, 100, stack, {}, stop));
    EXPECT_EQ(calls, 2);

    float nearest = 1e9f;
    EXPECT_TRUE(collision::raycast({0.1, -1e5, 0.2}, {0, 1, 0}, 1e6f, stack, {}, [&](const Hit& hit) {
        EXPECT_LE(hit.distance, nearest);
        nearest = hit.distance;
        return collision::Search::kClip;
    }));
    EXPECT_EQ(nearest, 1e5f - 19);
}

TEST(Queries, NoSmallShapeSlipsThroughASharedEdgeOrVertex) {
    const Shape ground = mesh_shape(flat_grid(1000, 4));
    for (const Shape& shape : {make_shape(Sphere{1e-4f}).value(), box_shape(1, 1, 1e-4f)}) {
        for (const DVec3 start : {DVec3{500, 9, 500}, DVec3{123, 9, 500}, DVec3{250, 9, 250}}) {
            EXPECT_FALSE(collision::sweep(shape, {start}, {0, -1, 0}, 20, ground, {},
                                          [](const Hit&) { return collision::Search::kStop; }));
        }
    }
}

TEST(Queries, ATouchingShapeIsStoppedOnlyByMovingIn) {
    const Shape tiles =
        make_shape(std::vector<CompoundChild>{{box_shape(2, 1, 4), {{-2, -1, 0}}}, {box_shape(2, 1, 4), {{2, -1, 0}}}})
            .value();
    const DTransform tilt{{10, 20, 30}, axis_angle(normalize(DVec3{1, 2, 3}), 0.7)};
    MeshGeometry blocks;
    add_box(blocks, {{-4, -1, -4}, {0, 0, 4}});
    add_box(blocks, {{0, -1, -4}, {4, 0, 4}});
    for (const Shape& floor : {tiles, mesh_shape(flat_grid(4, 8)), mesh_shape(blocks)}) {
        for (const Shape& shape :
             {box_shape(0.5f, 0.5f, 0.5f), make_shape(Sphere{}).value(), make_shape(Capsule{}).value()}) {
            for (const DTransform& place : {DTransform{}, tilt}) {
                const auto is_free = [&](Vec3 direction) {
                    return collision::sweep(shape, place * DTransform{{-1.3, 0.5, 0.1}},
                                            rotate(to_float(place.rotation), normalize(direction)), 3, floor, place,
                                            [](const Hit&) { return collision::Search::kStop; });
                };
                EXPECT_TRUE(is_free({1, 0, 0.3f}));
                EXPECT_TRUE(is_free({1, 0.1f, 0}));
                EXPECT_FALSE(is_free({1, -0.01f, 0}));
            }
        }
    }
}

}  // namespace
}  // namespace tests
