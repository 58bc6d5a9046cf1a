// Vehicles through the executable: for each rule a planted defect, whose clean twin is the test car.

#include "formats/cooked/vehicle.h"

#include "formats/cooked/phys_file.h"
#include "formats/text/json.h"
#include "testdata/models/character.h"
#include "testdata/models/vehicles.h"
#include "tests/cli/studio.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <sstream>

namespace tests {
namespace {

using testdata::Model;
using testdata::test_car;

class SlowVehicles : public Studio {
protected:
    /// With these settings in its sidecar.
    formats::AssetReport drive(const Model& model, const std::string& settings = "", int status = 0) const {
        put("one.glb.physcook.json", R"({"export.targets": [])" + (settings.empty() ? "" : "," + settings) + "}");
        return run_one(model, "", status);
    }

    [[nodiscard]] formats::CookedAsset cooked() const {
        return formats::load_phys((folder_.path() / "out/assets/one.glb.phys").string()).value();
    }
    [[nodiscard]] formats::Json json_in(const std::string& file) const { return formats::Json::parse(text_of(file)); }

    static std::int64_t whole(const formats::AssetReport& asset, const char* name) {
        return metric<std::int64_t>(asset, name);
    }

    static void expect_every_run(const formats::AssetReport& asset) {
        EXPECT_EQ(whole(asset, "runs_completed"), whole(asset, "runs")) << asset.source;
        EXPECT_LT(metric(asset, "slope_creep_m"), 1e-3) << asset.source;
    }
};

using CorpusVehicles = SlowVehicles;

Model turned_model(Model model, double degrees) {
    for (testdata::Node& node : model) {
        node.mesh = turned(node.mesh, {0, 1, 0}, degrees);
        node.translation = testdata::turned({{node.translation}}, {0, 1, 0}, degrees).vertices[0];
    }
    return model;
}

/// With a thin plate outside the wheels of each side, this far from them.
Model skirted_car(double gap) {
    Model car = test_car();
    for (const double side : {-1.0, 1.0})
        car[0].mesh = testdata::merged({car[0].mesh, testdata::box({0.005, 0.7, 4}, {side * (0.85 + gap), 0.55, 0})});
    car[0].mesh = testdata::merged({car[0].mesh, testdata::box({1.72 + 2 * gap, 0.02, 4}, {0, 0.9, 0})});
    return car;
}

TEST_F(SlowVehicles, ThePlainCarIsRecognisedMeasuredAndClean) {
    const formats::AssetReport car = drive(
        test_car(),
        R"("vehicle.target": {"zero_to_100_s": 12, "top_speed_kmh": 150, "braking_100_m": 45, "lateral_g": 0.85})");
    EXPECT_EQ(car.kind, "vehicle");
    EXPECT_EQ(alarms(car), "");
    EXPECT_FALSE(find(car, "vehicle.wheel-clips"));
    expect_every_run(car);
    EXPECT_EQ(whole(car, "wheels"), 4);
    EXPECT_NEAR(metric(car, "wheelbase_m"), 2.6, 1e-3);
    EXPECT_NEAR(metric(car, "track_m"), 1.5, 1e-3);
    EXPECT_NEAR(metric(car, "mass_kg"), 1300, 400);
    const double ideal = std::pow(metric(car, "braking_from_m_s"), 2) / (2 * 9.81);
    EXPECT_NEAR(metric(car, "braking_distance_m"), ideal, 0.05 * ideal);
    EXPECT_NEAR(metric(car, "lateral_g"), 1, 0.1);

    const formats::CookedAsset asset = cooked();
    const double speed = metric(car, "top_speed_m_s");
    const double resisting =
        (0.6 * asset.vehicle->def.drag_area * speed * speed + 0.012 * asset.mass->mass * 9.81) * speed / 1000;
    EXPECT_NEAR(resisting, metric(car, "power_kw"), 0.05 * resisting);
    for (const formats::CookedShape& part : asset.shapes) EXPECT_GT(part.shape.bounds(part.transform).low.y, 0.2);

    const formats::AssetReport fine = drive(test_car(), R"("sim.hz": 120)");
    for (const char* name : {"top_speed_m_s", "zero_to_100_s", "braking_distance_m", "lateral_g"})
        EXPECT_NEAR(metric(fine, name), metric(car, name), 0.05 * metric(car, name)) << name;
}

TEST_F(SlowVehicles, ATyreThatStaysHiddenInItsArchIsOnlyANote) {
    for (const Model& car : {test_car({.side_gap = 0.02}), test_car({.wings = 0.65})}) {
        const formats::AssetReport asset = drive(car);
        EXPECT_EQ(alarms(asset), "");
        EXPECT_TRUE(find(asset, "vehicle.wheel-clips"));
    }
}

TEST_F(SlowVehicles, ALockOrATravelThatIsSetIsJudgedByWhatIsSeenToo) {
    const formats::AssetReport asset =
        drive(test_car({.side_gap = 0.02}), R"("vehicle.steer": 20, "vehicle.bump_m": 0.25)");
    EXPECT_EQ(alarms(asset), "");
    EXPECT_TRUE(find(asset, "vehicle.wheel-clips"));
}

TEST_F(SlowVehicles, LockIsCutUntilATyreStaysBehindItsSkirt) {
    const formats::AssetReport asset = drive(skirted_car(0.05));
    EXPECT_EQ(alarms(asset), "");
    expect_every_run(asset);
    // The tyre's shoulder reaches `r sin(a) + w / 2 (cos(a) - 1)` outward, which is 7 cm at 14 degrees and 16 at 32.
    EXPECT_LT(cooked().vehicle->def.wheels[0].steer, physcore::trig::radians(20));
    EXPECT_EQ(alarms(drive(skirted_car(0.25))), "");
    EXPECT_NEAR(cooked().vehicle->def.wheels[0].steer, physcore::trig::radians(32), 1e-6);
}

TEST_F(SlowVehicles, EachPlantedDefectRaisesItsRuleAndNoOther) {
    Model askew = test_car();
    askew[3].mesh = turned(askew[3].mesh, {0, 1, 0}, 2);
    // A thin plate just over the tyres, through which they rise.
    Model mudguards = test_car();
    mudguards[0].mesh =
        testdata::merged({testdata::box({0.8, 0.9, 4}, {0, 0.67, 0}),
                          testdata::box({1.8, 0.01, 4}, {0, 2 * testdata::TestCarDef{}.wheel_radius + 0.01, 0})});
    const std::tuple<const char*, Model, const char*, int> cases[] = {
        {"vehicle.no-wheels", {test_car()[0]}, R"("kind": "vehicle")", 1},
        {"vehicle.unsettled", test_car(), R"("vehicle.damping_ratio": 0.01, "vehicle.ride_hz": 1.5)", 0},
        {"vehicle.bottoms-out", test_car(), R"("vehicle.ride_hz": 1, "vehicle.bump_m": 0.04)", 0},
        {"vehicle.bottoms-out", test_car({.floor = 0}), "", 1},
        {"vehicle.rollover", test_car(), R"("mass.center": [0, 1, 0], "vehicle.ride_hz": 2.5)", 1},
        {"vehicle.pulls", test_car(), R"("mass.center": [0.15, 0.35, 0])", 0},
        {"vehicle.pulls", askew, "", 0},
        {"vehicle.wheel-clips", skirted_car(0.05), R"("vehicle.steer": 32)", 0},
        {"vehicle.wheel-clips", test_car({.wheel_width = 0.04, .side_gap = 0.005}), R"("vehicle.steer": 32)", 0},
        {"vehicle.creeps", testdata::test_trailer(), R"("vehicle.handbrake_torque": 5)", 0},
        {"vehicle.rollover", testdata::test_semi_trailer(), R"("mass.center": [0, 2.4, -1], "vehicle.ride_hz": 3)", 1},
        {"vehicle.wheel-clips", mudguards, "", 0},
        {"vehicle.wheel-clips", test_car(), R"("vehicle.bump_m": 0.4)", 0},
        {"vehicle.creeps", test_car(), R"("vehicle.handbrake_torque": 300)", 0},
        {"vehicle.target", test_car(), R"("vehicle.target.zero_to_100_s": 4)", 0},
        {"vehicle.stuck", test_car(), R"("vehicle.power_kw": 0.05)", 0},
    };
    for (const auto& [rule, model, settings, status] : cases) {
        const formats::AssetReport asset = drive(model, settings, status);
        // Springs with no dampers also run out of travel.
        EXPECT_TRUE(alarms(asset) == rule || alarms(asset) == "vehicle.unsettled vehicle.bottoms-out")
            << rule << " with " << settings << ": " << alarms(asset);
        EXPECT_TRUE(find(asset, rule)) << rule;
    }
}

TEST_F(SlowVehicles, TheSettingsReachTheCookedVehicle) {
    const formats::AssetReport report =
        drive(test_car(),
              R"("mass.kg": 1000, "mass.center": [0, 0.35, 0], "nodes": {"Wheel_R*": {"vehicle.tire_friction": 0.7}},
        "vehicle": {"tire_friction": 0.6, "ride_hz": 2, "drive": "front", "steer": [25, -5], "gears": [3, 2, 1], "final_drive": 4, "cast": "ray",
                    "torque_curve": [[1000, 100], [5000, 150]], "brake_torque": 4000, "brake_split": [3, 1], "slip_lat": [[6, 1]], "forward": "-z"})");
    const physcore::VehicleDef def = cooked().vehicle->def;
    EXPECT_EQ(def.forward, (physcore::Vec3{0, 0, -1}));
    EXPECT_FLOAT_EQ(def.wheels[0].friction, 0.7f);
    EXPECT_FLOAT_EQ(def.wheels[3].friction, 0.6f);
    EXPECT_NEAR(def.wheels[0].stiffness, 250 * std::pow(4 * physcore::trig::kPi, 2), 10);
    EXPECT_FLOAT_EQ(def.wheels[0].drive_share, 0.5f);
    EXPECT_NEAR(def.wheels[2].steer, physcore::trig::radians(-5), 1e-6);
    EXPECT_NEAR(def.wheels[0].brake_torque, 1500, 0.1);
    EXPECT_EQ(def.gearbox.ratios, (std::vector<float>{3, 2, 1}));
    EXPECT_NEAR(def.tire.lateral.at(1).x, physcore::trig::radians(6), 1e-6);
    // It is geared out at 5,000 rpm, less the slip of clutch and tyres.
    const double geared = 5000 * physcore::trig::kPi / 30 / 4 * 0.32;
    EXPECT_NEAR(metric(report, "top_speed_m_s"), 0.975 * geared, 0.025 * geared);
    EXPECT_NEAR(metric(report, "lateral_g"), 0.62, 0.08);
}

TEST_F(SlowVehicles, SettingsThatCannotHoldAreRefusedByName) {
    const std::pair<const char*, const char*> cases[] = {
        {R"("vehicle.torque_split": [1, 1, 1])", "2 axles"},
        {R"("vehicle.gears": [1, 2])", "must fall"},
        {R"("vehicle.wheels": ["Tyre*"])", "Tyre*"},
        {R"("vehicle.forward": "+x")", "axles"},
        {R"("vehicle.hitch": [0, 1, 0])", "ahead of its wheels"},
        {R"("vehicle.slip_long": [[0.1, 2]])", "slip curve"},
        {R"("vehicle.route.level": "x.glb")", "waypoints"},
        {R"("vehicle.wheel_positions": [[0, 0, 0], [0, 0, 1]])", "wheel_radius_m"}};
    for (const auto& [settings, words] : cases) {
        const formats::AssetReport asset = drive(test_car(), settings, 1);
        ASSERT_TRUE(find(asset, "import.settings")) << settings;
        EXPECT_NE(find(asset, "import.settings")->message.find(words), std::string::npos)
            << find(asset, "import.settings")->message;
    }
}

TEST_F(SlowVehicles, OtherLayoutsDriveUntuned) {
    Model trike = test_car({.side_gap = 0.5});
    trike.erase(trike.begin() + 1);
    trike[1].translation = {0, 0.32, 2.4};
    Model lorry = test_car(
        {.wheel_radius = 0.5, .track = 2, .wheelbase = 7, .floor = 0.5, .wings = 1.3, .side_gap = 0.4, .roof = 3.2});
    for (const double x : {-1.0, 1.0}) lorry.push_back({"", testdata::tire(0.5, 0.2), {}, {x, 0.5, -2.3}});
    Model far = turned_model(test_car(), 140);
    Model toy = test_car();
    Model leaning = testdata::test_motorcycle();
    for (testdata::Node& node : far) node.translation += {900, 30, -400};
    for (testdata::Node& node : toy)
        node = {node.name, scaled(node.mesh, 0.08), node.material, node.translation * 0.08};
    for (testdata::Node& node : leaning)
        node = {node.name, turned(moved(node.mesh, node.translation), {0, 0, 1}, 10), node.material};
    const std::tuple<const char*, Model, int> cases[] = {{"trike.glb", trike, 3},
                                                         {"lorry.glb", lorry, 6},
                                                         {"far.glb", far, 4},
                                                         {"toy.glb", toy, 4},
                                                         {"bike.glb", testdata::test_motorcycle(), 2},
                                                         {"leaning.glb", leaning, 2},
                                                         {"jeep.glb", testdata::off_roader(), 4}};
    for (const auto& [name, model, wheels] : cases) put(name, model);
    const formats::Report report = run("--set export.targets=[]");
    for (const auto& [name, model, wheels] : cases) {
        const formats::AssetReport& asset = *std::ranges::find(report.assets, name, &formats::AssetReport::source);
        ASSERT_EQ(asset.kind, "vehicle") << name;
        EXPECT_EQ(whole(asset, "wheels"), wheels) << name;
        EXPECT_EQ(alarms(asset), asset.source == "far.glb" ? "mesh.far-from-origin" : "") << name;
        expect_every_run(asset);
    }
    const auto& turned_car = *std::ranges::find(report.assets, "far.glb", &formats::AssetReport::source);
    EXPECT_LT(distance(metric<physcore::DVec3>(turned_car, "forward"),
                       testdata::turned({{{0, 0, 1}}}, {0, 1, 0}, 140).vertices[0]),
              1e-3);
}

TEST_F(SlowVehicles, ARaisedAxleBearsNothingAndGetsANote) {
    Model lorry = test_car({.wheelbase = 5});
    for (const double x : {-0.75, 0.75}) lorry.push_back({"", testdata::tire(0.32, 0.2), {}, {x, 0.42, -1.7}});
    const formats::AssetReport asset = drive(lorry);
    EXPECT_EQ(alarms(asset), "");
    EXPECT_EQ(whole(asset, "wheels"), 4);
    ASSERT_TRUE(find(asset, "vehicle.raised-axle"));
    EXPECT_NEAR(*find(asset, "vehicle.raised-axle")->measured, 0.1, 0.005);

    for (const int wheel : {5, 6}) lorry[wheel].translation.y = 0.32;
    ASSERT_FALSE(find(drive(lorry), "vehicle.raised-axle"));
    EXPECT_EQ(cooked().vehicle->wheels.size(), 6U);
}

TEST_F(SlowVehicles, CalipersAndMudguardsSteerAndRiseButDoNotSpin) {
    // Nodes 5 and 6 are on the front left wheel, and the rest of these spin with it.
    Model car = testdata::open_wheeler();
    const formats::AssetReport report = drive(car);
    EXPECT_EQ(alarms(report), "");
    const formats::CookedAsset asset = cooked();
    const formats::CookedWheel& wheel = asset.vehicle->wheels[0];
    ASSERT_EQ(wheel.carried_nodes.size(), 2U);
    EXPECT_EQ(wheel.carried_nodes[0] - wheel.nodes[0], 4U);
    EXPECT_EQ(wheel.carried_nodes[1] - wheel.nodes[0], 5U);
    EXPECT_EQ(wheel.nodes.size(), car.size() - 6);

    physcore::World world = physcore::World::create().value();
    physcore::Vehicle vehicle = add_vehicle(world, asset).value();
    for (int tick = 0; tick < 20; ++tick)
        ASSERT_TRUE(vehicle.drive(world, {.throttle = 1, .steer = 1}) && world.step());
    const physcore::WheelState& state = vehicle.wheels()[0];
    ASSERT_NE(state.angle, 0);
    const physcore::DVec3 hub{0.75, 0.32, 1.3};
    EXPECT_LT(distance(carried_motion(asset, vehicle, 0) * (hub + physcore::DVec3{0, 0, 1}),
                       hub + physcore::DVec3{std::sin(state.steer), state.travel, std::cos(state.steer)}),
              1e-3);

    for (const char* target : {"gltf", "usd", "mjcf", "urdf", "unity", "json"})
        ASSERT_EQ(physcook(fmt::format("export out/assets/one.glb.phys --to {0} -o exports/car.{0}", target)).status, 0)
            << target;
    EXPECT_EQ(json_in("exports/car.json")["vehicle"]["wheels"][0]["carried_nodes"], formats::Json(wheel.carried_nodes));
    EXPECT_NE(text_of("exports/car.mjcf").find("Wheel_FL_carrier"), std::string::npos);
    ASSERT_EQ(physcook("export out/assets/one.glb.phys --to godot-scene -o exports/car.tscn").status, 0);
    EXPECT_NE(text_of("exports/car.tscn").find("carried_nodes"), std::string::npos);

    // A mudguard that is bolted to the body stays with it.
    car[0].mesh = testdata::merged({car[0].mesh, testdata::box({0.5, 0.04, 0.2}, {0.4, 0.7, 1.3})});
    drive(car);
    EXPECT_EQ(cooked().vehicle->wheels[0].carried_nodes.size(), 1U);

    drive({{"", joined(car)}}, R"("kind": "vehicle")");
    ASSERT_EQ(physcook("export out/assets/one.glb.phys --to godot-scene -o exports/one.tscn").status, 0);
    EXPECT_NE(text_of("exports/one.tscn").find("front_left_caliper"), std::string::npos);
    EXPECT_EQ(text_of("exports/one.tscn").find("front_right_caliper"), std::string::npos);
}

TEST_F(SlowVehicles, ALowCarIsTriedOnAKerbThatItClears) {
    for (const double floor : {0.05, 0.08, 0.22}) {
        const formats::AssetReport asset = drive(test_car({.floor = floor}));
        EXPECT_EQ(alarms(asset), "") << floor;
        expect_every_run(asset);
        EXPECT_EQ(find(asset, "vehicle.bottoms-out") != nullptr, floor < 0.1);
        EXPECT_NEAR(metric(asset, "kerb_height_m"), floor < 0.1 ? 0.6 * floor : 0.3 * 0.32, 0.002);
    }
}

TEST_F(SlowVehicles, AForkliftFacesItsForksAndSteersBehind) {
    const formats::AssetReport asset = drive(turned_model(testdata::test_forklift(), 180));
    ASSERT_EQ(asset.kind, "vehicle");
    EXPECT_EQ(alarms(asset), "");
    expect_every_run(asset);
    const physcore::VehicleDef def = cooked().vehicle->def;
    EXPECT_EQ(def.forward, (physcore::Vec3{0, 0, -1}));
    EXPECT_EQ(def.wheels[0].steer, 0);
    EXPECT_LT(def.wheels[2].steer, -0.5);
    EXPECT_LT(metric(asset, "top_speed_m_s"), 8);
}

TEST_F(SlowVehicles, TrailersAreToldByShapeOrNameAndTowedThroughEveryRun) {
    using physcore::DVec3;
    Model tipped = testdata::test_cart(1);
    tipped[0].mesh = moved(turned(moved(tipped[0].mesh, {0, -0.55, 0}), {1, 0, 0}, 12), {0, 0.55, 0});
    Model toy = testdata::test_trailer();
    for (testdata::Node& node : toy) node = {node.name, scaled(node.mesh, 0.2), node.material, node.translation * 0.2};
    const std::tuple<const char*, Model, int, DVec3> cases[] = {
        {"a.glb", turned_model(testdata::test_trailer(), 180), 2, {0, 0.45, -2.7}},
        {"b.glb", {{"", joined(turned_model(testdata::test_semi_trailer(), 90))}}, 6, {5, 1.2, 0}},
        {"c.glb", testdata::test_cart(2), 4, {0, 0.85, 3.7}},
        {"d.glb", tipped, 2, {0, 0.07, 3.68}},
        {"toy_trailer.glb", toy, 2, {0, 0.09, 0.54}},
        {"trailer.glb", test_car(), 4, {0, 0.22, 1.66}}};
    for (const auto& [name, model, wheels, hitch] : cases) put(name, model);
    const formats::Report report = run("--set export.targets=[]");
    for (const auto& [name, model, wheels, hitch] : cases) {
        SCOPED_TRACE(name);
        const formats::AssetReport& asset = *std::ranges::find(report.assets, name, &formats::AssetReport::source);
        ASSERT_EQ(asset.kind, "vehicle");
        EXPECT_EQ(whole(asset, "wheels"), wheels);
        EXPECT_EQ(alarms(asset), "");
        expect_every_run(asset);
        const formats::CookedAsset loaded =
            formats::load_phys((folder_.path() / "out" / asset.cooked).string()).value();
        const formats::CookedVehicle& trailer = *loaded.vehicle;
        ASSERT_TRUE(trailer.hitch);
        EXPECT_LT(distance(loaded.origin + to_double(*trailer.hitch), hitch), 0.015 * length(hitch));
        for (const physcore::WheelDef& wheel : trailer.def.wheels) EXPECT_EQ(wheel.drive_share, 0);
        // It follows its tug, which corners at 0.6 g, and does not swing out.
        EXPECT_NEAR(metric(asset, "lateral_g"), 0.6, 0.06);
        // Only axles that are far apart need to steer, and they leave the hitch nothing to bear.
        EXPECT_EQ(trailer.def.wheels[0].steer != 0, wheels == 4);
        EXPECT_EQ(metric(asset, "hitch_load_kg") > 0.07 * loaded.mass->mass, wheels != 4);
    }
}

TEST_F(SlowVehicles, ATowBarAGunOrAGolfCartMakesNoTrailerButTheSettingDoes) {
    Model towing = test_car();
    towing.push_back({"Hitch", testdata::box({0.05, 0.05, 0.4}, {0, 0.4, -2.1})});
    Model armed = test_car();
    armed.push_back({"", testdata::box({0.1, 0.1, 3}, {0, 1.3, 2})});
    Model cannon = testdata::test_cart(1);
    cannon[0].mesh =
        testdata::merged({testdata::box({1.6, 0.1, 0.1}, {0, 0.55, 0}), testdata::box({0.3, 0.3, 2}, {0, 0.8, 0.3}),
                          testdata::box({0.2, 0.15, 2.2}, {0, 0.5, -1.1})});
    put("a.glb", towing);
    put("b.glb", armed);
    put("golf_cart.glb", test_car());
    put("x.glb", cannon);
    Model short_nosed = test_car();
    short_nosed[0].mesh = testdata::box({0.8, 0.6, 2.7}, {0, 0.6, 0});
    put("z_cart.glb", short_nosed);
    put("y.glb", test_car());
    put("y.glb.physcook.json", R"({"vehicle.hitch": [0, 0.5, -3]})");
    ASSERT_EQ(physcook("cook art -o out --set export.targets=[]").status, 0);
    const formats::Report all = report();
    for (const int index : {0, 1, 2}) {
        ASSERT_EQ(all.assets.at(index).kind, "vehicle") << index;
        EXPECT_EQ(find(all.assets[index], "vehicle.layout")->message.find("trailer"), std::string::npos) << index;
    }
    EXPECT_NE(all.assets.at(3).kind, "vehicle");
    EXPECT_EQ(metric<physcore::DVec3>(all.assets.at(4), "hitch_m"), (physcore::DVec3{0, 0.5, -3}));
    EXPECT_EQ(metric<physcore::DVec3>(all.assets.at(4), "forward"), (physcore::DVec3{0, 0, -1}));
    EXPECT_NEAR(metric<physcore::DVec3>(all.assets.at(5), "hitch_m").z, 1.3 + 0.32, 0.01);
}

TEST_F(SlowVehicles, AShadowOnTheRoadIsLeftOutUnlessItIsCalledSolid) {
    Model car = test_car();
    car.push_back({"Plane", testdata::box({2.6, 0.002, 5}, {0, 0.002, 0})});
    const formats::AssetReport asset = drive(car);
    EXPECT_EQ(alarms(asset), "");
    ASSERT_TRUE(find(asset, "import.ignored"));
    EXPECT_EQ(find(asset, "import.ignored")->node, "Plane");
    expect_every_run(asset);

    put("one.glb.physcook.json", R"({"nodes": {"Plane": {"role": "solid"}}})");
    ASSERT_EQ(physcook("cook art -o out").status, 0);
    EXPECT_FALSE(find(report().assets.at(0), "import.ignored"));
}

TEST_F(SlowVehicles, TheFrontIsToldByBonesNamesAndByHandlebars) {
    testdata::Character rigged;
    for (const testdata::Node& node : turned_model(test_car(), 180)) {
        const int bone = rigged.add_bone(node.name, rigged.bones.empty() ? "" : "Body", node.translation);
        rigged.parts.push_back({{"", moved(node.mesh, node.translation)}});
        rigged.parts.back().weights.assign(node.mesh.vertices.size(), {{{bone, 1}, {bone, 0}}});
    }
    put("rigged.glb", to_glb(rigged));
    Model bike = testdata::test_motorcycle();
    bike.push_back({"", testdata::box({0.4, 0.5, 0.5}, {0, 1.1, -0.6})});
    put("east.glb", Model{{"", joined(turned_model(bike, 90))}});
    bike.back().mesh = testdata::box({0.4, 0.5, 0.5}, {0, 1.1, 0.6});
    put("west.glb", Model{{"", joined(turned_model(bike, -90))}});
    ASSERT_EQ(physcook("cook art -o out").status, 0);
    const physcore::DVec3 fronts[] = {{1, 0, 0}, {0, 0, -1}, {-1, 0, 0}};
    for (std::size_t index = 0; index < std::size(fronts); ++index)
        EXPECT_EQ(metric<physcore::DVec3>(report().assets.at(index), "forward"), fronts[index]) << index;
}

TEST_F(SlowVehicles, WheelsCanBeGivenByPlaceAndAChairIsNoVehicle) {
    expect_every_run(drive({test_car()[0]}, R"("kind": "vehicle", "vehicle.wheel_radius_m": 0.32,
        "vehicle.wheel_positions": [[0.75, 0.32, 1.3], [-0.75, 0.32, 1.3], [0.75, 0.32, -1.3], [-0.75, 0.32, -1.3]])"));
    EXPECT_EQ(drive(testdata::office_chair(), R"("body.motion": "static")").kind, "prop");
}

TEST_F(SlowVehicles, ARouteFindsStepsGapsAndWallsAndPassesFlushJoins) {
    const auto along = [&](double step, double gap, int status) {
        // An L: 30 m along Z, then along X.
        put("levels/road.glb", Model{{"South", testdata::box({12, 1, 25}, {0, -0.5, 2.5})},
                                     {"North", testdata::box({60, 1, 25}, {24, step - 0.5, 27.5 + gap})}});
        put("car.glb", test_car());
        put("car.glb.physcook.json",
            R"({"export.targets": [], "vehicle.route": {"level": "levels/road.glb", "waypoints": [[0, 0, 0], [0, 0, 30], [40, 0, 30]]}})");
        EXPECT_EQ(physcook("cook art/car.glb --root art -o out").status, 0);
        EXPECT_EQ(physcook("validate out").status, status);
        return report().assets.at(0);
    };
    const formats::AssetReport flush = along(0, 0, 0);
    EXPECT_EQ(alarms(flush), "");
    EXPECT_NEAR(metric(flush, "route_driven_m"), 70, 1e-6);
    for (const auto& [step, gap] : {std::pair(0.04, 0.0), std::pair(0.0, 0.04)}) {
        const formats::AssetReport asset = along(step, gap, 0);
        ASSERT_EQ(alarms(asset), "vehicle.seam");
        EXPECT_NEAR(find(asset, "vehicle.seam")->position->z, 15, 0.05);
        EXPECT_NEAR(*find(asset, "vehicle.seam")->measured, 0.04, 0.007);
    }
    EXPECT_EQ(alarms(along(1, 0, 1)), "vehicle.stuck");
}

TEST_F(SlowVehicles, ItDrivesInASceneAndExportsItsWheels) {
    Model car = test_car();
    for (const int front : {1, 2}) car[front].mesh = turned(car[front].mesh, {0, 1, 0}, 20);
    drive(car, R"("mass.kg": 1200)");
    folder_.write("scene.json", R"({"seconds": 6, "output": {"fps": 1}, "bodies": [
        {"name": "road", "shape": {"box": [200, 1, 200]}, "position": [0, -0.5, 0], "motion": "static", "material": {"friction": 0.5}},
        {"name": "gate", "shape": {"box": [9, 3, 1]}, "position": [0, 1, 6], "motion": "static", "trigger": true},
        {"name": "car", "asset": "out/assets/one.glb.phys", "velocity": [0, 0, 12]}],
        "actions": [{"do": "drive", "body": "car", "brake": 1, "until": 3}, {"do": "drive", "body": "car", "time": 4, "throttle": -1, "steer": 1}]})");
    ASSERT_EQ(physcook("simulate scene.json -o sim").status, 0);
    const formats::Json results = json_in("sim/simulation.json");
    const formats::Json& stopped = results["frames"][4]["bodies"][0];
    const double ideal = 12 * 12 / (2 * 0.5 * 9.81);
    EXPECT_NEAR(stopped["position"][2], ideal, 0.05 * ideal);
    double load = 0;
    for (const formats::Json& wheel : stopped["vehicle"]["wheels"]) load += wheel["load"].get<double>();
    EXPECT_NEAR(load, 1200 * 9.81, 120);
    EXPECT_EQ(results["bodies"][2]["vehicle"]["gear"], -1);
    EXPECT_EQ(
        std::ranges::count_if(results["events"], [](const formats::Json& event) { return event["type"] == "trigger"; }),
        2);

    // Standing straight, the wheel's art is turned back by what it was saved with.
    const formats::CookedAsset asset = cooked();
    physcore::World world = physcore::World::create().value();
    const physcore::DTransform motion = wheel_motion(asset, add_vehicle(world, asset).value(), 0);
    EXPECT_LT(distance(rotate(motion.rotation, testdata::turned({{{1, 0, 0}}}, {0, 1, 0}, 20).vertices[0]), {1, 0, 0}),
              1e-3);
    EXPECT_LT(distance(motion * physcore::DVec3{0.75, 0.32, 1.3}, {0.75, 0.32, 1.3}), 1e-3);

    for (const char* target : {"gltf", "godot", "unreal", "usd", "mjcf", "urdf", "obj", "json"})
        ASSERT_EQ(physcook(fmt::format("export out/assets/one.glb.phys --to {0} -o exports/car.{0}", target)).status, 0)
            << target;
    const formats::Json wheel = json_in("exports/car.json")["vehicle"]["wheels"][1];
    EXPECT_EQ(wheel["name"], "Wheel_FR");
    EXPECT_NEAR(wheel["radius"], 0.32, 1e-3);
    EXPECT_NEAR(wheel["center"][0], -0.75, 1e-3);
    EXPECT_NE(text_of("exports/car.obj").find("o wheel_3"), std::string::npos);
    EXPECT_NE(text_of("exports/car.mjcf").find("Wheel_RR_suspension"), std::string::npos);
}

TEST_F(CorpusVehicles, AllEightGetTheirWheelsAndCompleteTheRunsWithOnlyTheirScale) {
    const std::filesystem::path corpus = shared_path("corpus");
    if (!std::filesystem::exists(corpus)) GTEST_SKIP() << "no corpus";
    // Out of their folder, so that content alone must show what they are.
    std::filesystem::create_directories(folder_.path() / "art");
    std::filesystem::copy(corpus / "vehicles", folder_.path() / "art", std::filesystem::copy_options::recursive);
    std::istringstream scales(read_text(corpus / "scales.tsv"));
    for (std::string path, scale, rest; scales >> path >> scale && std::getline(scales, rest);) {
        if (path.starts_with("vehicles/")) put(path.substr(9) + ".physcook.json", R"({"import.scale": )" + scale + "}");
    }
    const formats::Json facts = formats::Json::parse(read_text(corpus / "facts.json"));
    const std::map<std::string, int> counts{{"motorcycle.glb", 2}, {"rover.glb", 6}, {"siege_ram.fbx", 6}};
    const formats::Report all = run();
    ASSERT_EQ(all.assets.size(), 8U);
    for (const formats::AssetReport& asset : all.assets) {
        ASSERT_EQ(asset.kind, "vehicle") << asset.source;
        EXPECT_EQ(whole(asset, "wheels"), counts.contains(asset.source) ? counts.at(asset.source) : 4) << asset.source;
        expect_every_run(asset);
        EXPECT_EQ(alarms(asset).find("vehicle."), std::string::npos) << asset.source << ": " << alarms(asset);
        const formats::Json& names = facts.at("vehicles/" + asset.source)["wheel_nodes"];
        const formats::CookedAsset loaded =
            formats::load_phys((folder_.path() / "out" / asset.cooked).string()).value();
        for (const formats::CookedWheel& wheel : loaded.vehicle->wheels)
            EXPECT_TRUE(wheel.nodes.empty() || std::ranges::count(names, formats::Json(wheel.name)) == 1) << wheel.name;
    }
}

}  // namespace
}  // namespace tests
