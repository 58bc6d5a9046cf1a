#include "pipelines/kinds/vehicle/wheels/wheels.h"

#include "pipelines/geometry/solid/topology.h"
#include "testdata/models/props.h"
#include "testdata/models/vehicles.h"

#include <gtest/gtest.h>

namespace tests {
namespace {

using namespace testdata;
using pipelines::vehicle::Disc;
using pipelines::vehicle::WheelHint;
using pipelines::vehicle::WheelSet;

pipelines::Mesh tagged(const Model& model) {
    pipelines::Mesh mesh;
    for (std::size_t node = 0; node < model.size(); ++node) {
        const Mesh placed = moved(model[node].mesh, model[node].translation);
        pipelines::append(mesh, placed.vertices, placed.triangles);
        mesh.tags.resize(mesh.triangles.size(), static_cast<std::uint32_t>(node));
    }
    return mesh;
}

WheelSet wheels_in(const Model& model, std::vector<WheelHint> hints = {}) {
    return pipelines::vehicle::find_wheels(tagged(model), {std::move(hints)});
}

Model as_one(const Model& model) { return {{"All", joined(model)}}; }

std::size_t wheel_triangles(const WheelSet& set) {
    return set.wheel_of.size() - std::ranges::count(set.wheel_of, pipelines::vehicle::kNoWheel);
}

void expect_wheels(const WheelSet& set, const std::vector<DVec3>& centers, double radius, double width) {
    ASSERT_EQ(set.wheels.size(), centers.size());
    for (const DVec3 center : centers) {
        const Disc found =
            std::ranges::min(set.wheels, {}, [&](const Disc& disc) { return distance(disc.center, center); });
        EXPECT_LT(distance(found.center, center), 0.01 * radius);
        EXPECT_NEAR(found.radius, radius, 0.01 * radius);
        EXPECT_NEAR(found.width, width, 0.02 * radius);
    }
}

std::vector<DVec3> car_hubs(double height = 0.32) {
    return {{0.75, height, 1.3}, {-0.75, height, 1.3}, {0.75, height, -1.3}, {-0.75, height, -1.3}};
}

Model car_with(const Mesh& wheel) {
    Model car = test_car();
    for (int node = 1; node <= 4; ++node) car[node].mesh = wheel;
    return car;
}

TEST(FindWheels, InOneMeshAtAnyHeadingSizeAndPlaceEvenInsideOut) {
    for (const auto& [heading, size] :
         {std::pair(0.0, 1.0), std::pair(90.0, 100.0), std::pair(37.0, 0.01), std::pair(-135.0, 1.0)}) {
        const auto place = [&, heading = heading, size = size](const Mesh& mesh) {
            return scaled(moved(turned(mesh, {0, 1, 0}, heading), {300, -20, 70}), size);
        };
        const WheelSet set = wheels_in({{"All", flipped(place(joined(test_car())))}});
        expect_wheels(set, place({car_hubs()}).vertices, 0.32 * size, 0.2 * size);
        EXPECT_NEAR(std::abs(dot(set.across, turned({{{1, 0, 0}}}, {0, 1, 0}, heading).vertices[0])), 1, 1e-6);
        EXPECT_EQ(wheel_triangles(set), 4 * tire(1, 1).triangles.size());
    }
}

TEST(FindWheels, WithFewSidesAnyProportionsOrEveryTriangleLoose) {
    for (const int sides : {6, 7, 8, 64})
        expect_wheels(wheels_in(car_with(tire(0.32, 0.2, sides))), car_hubs(), 0.32, 0.2);
    for (const double width : {0.03, 0.32, 0.5})
        expect_wheels(wheels_in(car_with(tire(0.32, width))), car_hubs(), 0.32, width);

    Mesh loose;
    const Mesh whole = tire(0.32, 0.2);
    for (const auto& triangle : whole.triangles) {
        const auto first = static_cast<std::uint32_t>(loose.vertices.size());
        for (const std::uint32_t corner : triangle)
            loose.vertices.push_back(lerp(whole.vertices[corner], whole.vertices[triangle[0]], 0.002) *
                                     (1 - 1e-6 * first));
        loose.triangles.push_back({first, first + 1, first + 2});
    }
    expect_wheels(wheels_in(car_with(loose)), car_hubs(), 0.32, 0.2);
}

TEST(FindWheels, RimsGoWithTheirTyresAndSparesAndLampsAreNotWheels) {
    Model jeep = off_roader();
    jeep.push_back({"", tire(0.4, 0.26), {}, {1.0, 1.1, 0}});
    jeep.push_back({"", tire(0.4, 0.26), {}, {-1.0, 1.1, 0}});
    jeep.push_back({"", turned(tire(0.36, 0.2), {0, 0, 1}, 90), {}, {0, 0.3, 0}});
    jeep.push_back({"", sphere(0.2), {}, {0, 0.22, 1.25}});
    for (const Model& model : {jeep, as_one(jeep)}) {
        const WheelSet set = wheels_in(model);
        expect_wheels(set, {{0.8, 0.4, 1.25}, {-0.8, 0.4, 1.25}, {0.8, 0.4, -1.25}, {-0.8, 0.4, -1.25}}, 0.4, 0.26);
        EXPECT_EQ(wheel_triangles(set), 4 * (jeep[6].mesh.triangles.size() + jeep[7].mesh.triangles.size()));
    }
}

TEST(FindWheels, TwinTyresAreOneWheelAndAPairOnOneAxleIsTwo) {
    const Mesh twins = merged({moved(tire(0.32, 0.15), {-0.09, 0, 0}), moved(tire(0.32, 0.15), {0.09, 0, 0})});
    expect_wheels(wheels_in(as_one(car_with(twins))), car_hubs(), 0.32, 0.33);

    const Mesh axle = turned(lathe({{0, -0.85},
                                    {0.32, -0.85},
                                    {0.32, -0.65},
                                    {0.04, -0.65},
                                    {0.04, 0.65},
                                    {0.32, 0.65},
                                    {0.32, 0.85},
                                    {0, 0.85}}),
                             {0, 0, 1}, 90);
    const WheelSet set = wheels_in({test_car()[0], {"", axle, {}, {0, 0.32, 1.3}}, {"", axle, {}, {0, 0.32, -1.3}}});
    expect_wheels(set, car_hubs(), 0.32, 0.2);
    // All but the 48 triangles of each shaft.
    EXPECT_EQ(wheel_triangles(set), 2 * (axle.triangles.size() - 48));
}

TEST(FindWheels, ARollerIsTwoWheelsAndKeepsNoTriangleOnTheBody) {
    const Mesh drum = turned(moved(cylinder(0.32, 1.6), {0, -0.8, 0}), {0, 0, 1}, 90);
    const WheelSet set = wheels_in({test_car()[0], {"", drum, {}, {0, 0.32, 1.3}}, {"", drum, {}, {0, 0.32, -1.3}}});
    EXPECT_EQ(set.wheels.size(), 4U);
    EXPECT_EQ(wheel_triangles(set), 2 * drum.triangles.size());
}

TEST(FindWheels, SteeredWheelsSavedTurnedLeaveTheAxisAlone) {
    Model car = test_car();
    car[1].mesh = turned(car[1].mesh, {0, 1, 0}, 35);
    car[2].mesh = turned(car[2].mesh, {0, 1, 0}, 27);
    const WheelSet set = wheels_in(car);
    expect_wheels(set, car_hubs(), 0.32, 0.2);
    EXPECT_EQ(std::abs(set.across.x), 1);

    Model bike = test_motorcycle();
    bike[1].mesh = turned(bike[1].mesh, {0, 1, 0}, 30);
    EXPECT_EQ(wheels_in(bike).wheels.size(), 2U);
    EXPECT_EQ(std::abs(wheels_in(bike).across.x), 1);
}

TEST(FindWheels, TricyclesAndManyAxles) {
    Model trike = test_car();
    trike.erase(trike.begin() + 1);
    trike[1].translation.x = 0;
    expect_wheels(wheels_in(trike), {{0, 0.32, 1.3}, {0.75, 0.32, -1.3}, {-0.75, 0.32, -1.3}}, 0.32, 0.2);

    Model lorry = test_car({.wheelbase = 8});
    for (const double z : {-3.3, -2.6, 3.3}) {
        for (const double x : {-0.75, 0.75}) lorry.push_back({"", tire(0.32, 0.2), {}, {x, 0.32, z}});
    }
    EXPECT_EQ(wheels_in(as_one(lorry)).wheels.size(), 10U);
}

TEST(FindWheels, AnAxleThatHangsIsRaisedOnlyIfTheOthersCanDoWithoutIt) {
    for (const double lift : {0.02, 0.07, 0.12, 0.25}) {
        Model lorry = test_car({.wheelbase = 5});
        for (const double x : {-0.75, 0.75}) lorry.push_back({"", tire(0.32, 0.2), {}, {x, 0.32 + lift, -1.7}});
        const WheelSet set = wheels_in(as_one(lorry));
        EXPECT_EQ(set.wheels.size(), lift < 0.05 ? 6U : 4U) << lift;
        EXPECT_EQ(set.raised.size(), lift < 0.05 ? 0U : 2U) << lift;
    }
    Model careless = test_car();
    for (const int front : {1, 2}) careless[front].translation.y += 0.1;
    EXPECT_EQ(wheels_in(careless).wheels.size(), 4U);
}

TEST(FindWheels, WeldedToTheBody) {
    // One slab whose side view holds the lower halves of the wheels, for each side.
    std::vector<Point> flank{{-2, 0.32}};
    for (const double axle : {-1.3, 1.3}) {
        const std::vector<Point> half = arc({axle, 0.32}, 0.32, 180, 360, 10);
        flank.insert(flank.end(), half.begin(), half.end());
    }
    flank.insert(flank.end(), {{2, 0.32}, {2, 1}, {-2, 1}});
    const Mesh side = turned(extrude(flank, 0.2), {0, 1, 0}, -90);
    const WheelSet set = wheels_in(
        {{"", merged({moved(side, {0.75, 0, 0}), moved(side, {-0.75, 0, 0}), box({1.3, 0.9, 4}, {0, 0.85, 0})})}});
    expect_wheels(set, car_hubs(), 0.32, 0.2);
    EXPECT_GE(wheel_triangles(set), 4U * 20);
}

TEST(FindWheels, HintsAdmitSquareWheelsAndBarRoundOnes) {
    using enum WheelHint;
    const Model blocks = car_with(box({0.2, 0.6, 0.6}));
    EXPECT_TRUE(wheels_in(blocks).wheels.empty());
    EXPECT_EQ(wheels_in(blocks, {kNone, kLikely, kLikely, kLikely, kLikely}).wheels.size(), 4U);
    EXPECT_EQ(wheels_in(test_car(), {kNone, kNever}).wheels.size(), 3U);
    EXPECT_EQ(wheels_in(test_car(), {kNone, kCertain, kCertain}).wheels.size(), 2U);
    // A name on the whole vehicle changes nothing.
    expect_wheels(wheels_in(as_one(test_car()), {kLikely}), car_hubs(), 0.32, 0.2);
}

TEST(FindWheels, NoneInFurniture) {
    for (const Model& prop : {barrel(), testdata::ball(), table(), stool(), mug(), crate(), car_with(sphere(0.32))})
        EXPECT_TRUE(wheels_in(prop).wheels.empty()) << prop[0].name;
}

}  // namespace
}  // namespace tests
