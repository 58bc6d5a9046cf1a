#include "tests/pipelines/simulate/scenes.h"

#include "formats/cooked/phys_file.h"
#include "physcore/mesh/triangle_mesh.h"
#include "testdata/models/demo.h"
#include "tests/support/thread_pool.h"

#include <cmath>
#include <numbers>
#include <set>

namespace tests {
namespace {

using namespace physcore;

constexpr double kG = 9.81;
constexpr double kPi = std::numbers::pi;

const std::string kGround =
    R"({"name": "ground", "shape": {"box": [100, 1, 100]}, "position": [0, -0.5, 0], "motion": "static"})";

/// Each corner's bits are its x, y and z.
const std::string kCubeMesh = R"(
    "vertices": [[-1,-1,-1], [1,-1,-1], [-1,1,-1], [1,1,-1], [-1,-1,1], [1,-1,1], [-1,1,1], [1,1,1]],
    "triangles": [[0,2,3], [0,3,1], [4,5,7], [4,7,6], [0,1,5], [0,5,4], [2,6,7], [2,7,3], [0,4,6], [0,6,2], [1,3,7], [1,7,5]])";

Json named(const Json& list, const std::string& name) {
    for (const Json& item : list) {
        if (item.at("name") == name) return item;
    }
    throw std::runtime_error("nothing is named " + name);
}

DVec3 vector(const Json& json) { return {json.at(0), json.at(1), json.at(2)}; }
DVec3 of(const Json& results, const std::string& body, const char* key = "position") {
    return vector(named(results.at("bodies"), body).at(key));
}
double of_joint(const Json& results, const std::string& joint, const char* key) {
    return named(results.at("joints"), joint).at(key);
}
Json hits(const Json& results, const std::string& query) { return named(results.at("queries"), query).at("hits"); }

std::vector<Json> events(const Json& results, const char* type) {
    std::vector<Json> found;
    for (const Json& event : results.at("events")) {
        if (event.at("type") == type) found.push_back(event);
    }
    return found;
}

#define EXPECT_AT(actual, x, y, z, tolerance)                                                                    \
    do {                                                                                                         \
        const DVec3 found = actual;                                                                              \
        EXPECT_LE(distance(found, DVec3{x, y, z}), tolerance) << found[0] << ' ' << found[1] << ' ' << found[2]; \
    } while (false)

/// The mean time between the first body's upward crossings of 0 along X.
double period(const Json& results) {
    std::vector<double> crossings;
    const Json& frames = results.at("frames");
    for (std::size_t k = 1; k < frames.size(); ++k) {
        const double before = frames[k - 1]["bodies"][0]["position"][0];
        const double after = frames[k]["bodies"][0]["position"][0];
        if (before < 0 && after >= 0) crossings.push_back((k - after / (after - before)) / results["hz"].get<double>());
    }
    return (crossings.at(crossings.size() - 1) - crossings.at(0)) / (crossings.size() - 1);
}

TEST_F(Simulate, ProjectileFollowsItsParabola) {
    const Json results = run(R"({"seconds": 1, "hz": 100, "substeps": 10, "bodies": [
        {"name": "shot", "shape": {"sphere": 0.1}, "velocity": [3, 10, 0], "angular_velocity": [0, 90, 0]},
        {"name": "light", "shape": {"sphere": 0.1}, "position": [0, 0, 5], "gravity_scale": 0.5}]})");
    // Semi-implicit Euler falls g t h / 2 too far, which is 5 mm.
    EXPECT_AT(of(results, "shot"), 3, 10 - kG / 2, 0, 0.006);
    EXPECT_AT(of(results, "light", "velocity"), 0, -kG / 2, 0, 1e-3);
    EXPECT_AT(of(results, "shot", "angular_velocity"), 0, 90, 0, 1e-2);
    EXPECT_NEAR(results["bodies"][0]["rotation"][1], std::sin(kPi / 4), 1e-4);
    EXPECT_EQ(results["frames"].size(), 101);
}

TEST_F(Simulate, ForcesAndImpulsesObeyNewton) {
    const Json results = run(R"({"seconds": 2, "gravity": [0, 0, 0], "shapes": {"ball": {"sphere": 1}}, "bodies": [
        {"name": "pushed", "shape": "ball", "mass": 4},
        {"name": "struck", "shape": "ball", "mass": 5, "position": [0, 10, 0], "rotation": [0, 0, 90]},
        {"name": "twisted", "shape": "ball", "mass": 1, "inertia": [2, 2, 2], "position": [0, 20, 0]},
        {"name": "dense", "shape": {"box": [1, 2, 3]}, "density": 10, "center_of_mass": [0, 1, 0], "position": [0, 30, 0]}],
      "actions": [
        {"do": "force", "body": "pushed", "force": [8, 0, 0], "time": 0.5, "until": 1.5},
        {"do": "impulse", "body": "struck", "impulse": [5, 0, 0], "local_point": [1, 0, 0]},
        {"do": "force", "body": "twisted", "torque": [0, 1, 0], "until": 1},
        {"do": "impulse", "body": "twisted", "angular_impulse": [0, 1, 0], "time": 1},
        {"do": "impulse", "body": "dense", "impulse": [60, 0, 0], "point": [0, 31, 0]}]})");
    EXPECT_AT(of(results, "pushed", "velocity"), 2, 0, 0, 1e-4);
    EXPECT_AT(of(results, "struck", "velocity"), 1, 0, 0, 1e-5);
    EXPECT_AT(of(results, "struck", "angular_velocity"), 0, 0, -5 / (0.4 * 5) * 180 / kPi, 0.01);
    EXPECT_AT(of(results, "twisted", "angular_velocity"), 0, 180 / kPi, 0, 0.01);
    EXPECT_AT(of(results, "dense"), 2, 30, 0, 1e-4);
}

TEST_F(Simulate, DragAndLocksHoldBodiesBack) {
    const Json results = run(R"({"ticks": 60, "gravity": [0, 0, 0], "bodies": [
        {"name": "slowed", "shape": {"sphere": 1}, "velocity": [1, 0, 0], "angular_velocity": [0, 100, 0],
         "linear_drag": 2, "angular_drag": 1},
        {"name": "planar", "shape": {"sphere": 1}, "position": [0, 9, 0], "velocity": [1, 2, 3],
         "angular_velocity": [10, 20, 30], "lock_position": "z", "lock_rotation": "xy"}]})");
    EXPECT_NEAR(of(results, "slowed", "velocity").x, std::pow(1 + 2.0 / 60, -60), 1e-4);
    EXPECT_NEAR(of(results, "slowed", "angular_velocity").y, 100 * std::pow(1 + 1.0 / 60, -60), 1e-2);
    EXPECT_AT(of(results, "planar"), 1, 11, 0, 1e-4);
    EXPECT_AT(of(results, "planar", "angular_velocity"), 0, 0, 30, 1e-3);
}

TEST_F(Simulate, MaterialsDecideSlidingAndBouncing) {
    const Json results = run(R"({"seconds": 2, "bodies": [)" + kGround + R"(,
        {"name": "puck", "shape": {"box": [1, 0.2, 1]}, "position": [0, 0.1, 0], "velocity": [4, 0, 0],
         "material": {"friction": 0.2, "friction_combine": "average"}},
        {"name": "ball", "shape": {"sphere": 0.5}, "position": [0, 1, 5], "velocity": [0, -5, 0], "gravity_scale": 0,
         "material": {"restitution": 0.8, "restitution_combine": "maximum"}}]})");
    EXPECT_NEAR(of(results, "puck").x, 4 * 4 / (2 * 0.4 * kG), 0.03);
    EXPECT_NEAR(of(results, "ball", "velocity").y, 4, 0.02);
}

TEST_F(Simulate, ContactsCarryTheWeightAndSleepEndsThem) {
    const std::string rest = R"("seconds": 3, "output": {"persisting_contacts": true}, "bodies": [)" + kGround +
                             R"(, {"name": "box", "shape": {"box": [1, 1, 1]}, "position": [0, 0.5, 0], "mass": 6}]})";
    const Json awake = run(R"({"sleep": false,)" + rest);
    const std::vector<Json> contacts = events(awake, "contact");
    ASSERT_EQ(contacts.size(), 180);
    EXPECT_EQ(contacts.front()["phase"], "begin");
    EXPECT_EQ((std::set<std::string>{contacts.back()["a"], contacts.back()["b"]}),
              (std::set<std::string>{"box", "ground"}));
    double impulse = 0;
    for (const Json& point : contacts.back()["points"]) impulse += point["normal_impulse"].get<double>();
    EXPECT_NEAR(impulse, 6 * kG / 60, 1e-3);

    const Json asleep = run("{" + rest);
    EXPECT_EQ(named(asleep["bodies"], "box")["awake"], false);
    EXPECT_LT(events(asleep, "contact").size(), 90);
}

TEST_F(Simulate, TriggerReportsEntryAndExit) {
    const Json results = run(R"({"seconds": 4, "gravity": [0, 0, 0], "bodies": [
        {"name": "gate", "shape": {"box": [1, 4, 4]}, "position": [2, 0, 0], "motion": "static", "trigger": true},
        {"name": "ball", "shape": {"sphere": 0.5}, "velocity": [1, 0, 0]}]})");
    const std::vector<Json> passes = events(results, "trigger");
    ASSERT_EQ(passes.size(), 2);
    EXPECT_EQ(passes[0]["trigger"], "gate");
    EXPECT_EQ(passes[0]["visitor"], "ball");
    EXPECT_NEAR(passes[0]["time"], 1, 2.5 / 60);
    EXPECT_NEAR(passes[1]["time"], 3, 2.5 / 60);
}

TEST_F(Simulate, OnlyAContinuousBulletStopsAtAThinWall) {
    const Json results = run(R"({"ticks": 5, "gravity": [0, 0, 0], "bodies": [
        {"shape": {"box": [0.01, 9, 9]}, "position": [5, 0, 0], "motion": "static"},
        {"name": "swept", "shape": {"sphere": 0.05}, "velocity": [200, 0, 0]},
        {"name": "discrete", "shape": {"sphere": 0.05}, "position": [0, 1, 0], "velocity": [200, 0, 0], "continuous": false}]})");
    EXPECT_LT(of(results, "swept").x, 5);
    EXPECT_NEAR(of(results, "discrete").x, 200 * 5 / 60.0, 1e-3);
}

TEST_F(Simulate, PendulumAndSpringKeepTheirPeriods) {
    const Json pendulum = run(R"({"seconds": 10, "sleep": false,
        "bodies": [{"name": "bob", "shape": {"sphere": 0.02}, "position": [0, -2, 0], "velocity": [0.2, 0, 0]}],
        "joints": [{"type": "distance", "b": "bob", "anchor": [0, 0, 0]}]})");
    EXPECT_NEAR(period(pendulum), 2 * kPi * std::sqrt(2 / kG), 0.01);

    const Json spring = run(R"({"seconds": 5, "gravity": [0, 0, 0],
        "bodies": [{"name": "bob", "shape": {"sphere": 0.1}, "mass": 2, "position": [0.3, 0, 0]}],
        "joints": [{"type": "spring", "a": "bob", "anchor_b": [-2, 0, 0], "length": 2, "stiffness": 50}]})");
    EXPECT_NEAR(period(spring), 2 * kPi * std::sqrt(2.0 / 50), 0.01);
}

TEST_F(Simulate, JointsTakeDegrees) {
    const Json results = run(R"({"seconds": 2, "gravity": [0, 0, 0], "shapes": {"ball": {"sphere": 0.2}}, "bodies": [
        {"name": "a", "shape": "ball"}, {"name": "b", "shape": "ball", "position": [2, 0, 0]},
        {"name": "c", "shape": "ball", "position": [4, 0, 0]}, {"name": "d", "shape": "ball", "position": [6, 0, 0]},
        {"name": "e", "shape": "ball", "position": [8, 0, 0]}, {"name": "f", "shape": "ball", "position": [10, 0, 0]}],
      "joints": [
        {"name": "driven", "type": "hinge", "b": "a", "axis": [0, 1, 0], "motor": {"max_torque": 1000, "speed": 45}},
        {"name": "stopped", "type": "hinge", "b": "b", "limit": [-10, 30], "motor": {"max_torque": 5, "speed": 90}},
        {"name": "servo", "type": "hinge", "b": "c", "motor": {"max_torque": 1000, "target": 20}},
        {"name": "cone", "type": "swing_twist", "b": "d", "max_swing": [25, 60], "twist_limit": [-5, 5],
         "motor": {"max_torque": 2, "target": [0, 80, 0]}},
        {"name": "offset", "type": "hinge", "b": "e", "rotation_b": [15, 0, 0]},
        {"name": "winch", "type": "rope", "b": "f", "anchor": [10, 3, 0], "motor": {"max_force": 1e4, "speed": 0}}],
      "actions": [{"do": "change", "joint": "servo", "time": 1, "motor": {"target": -70}},
                  {"do": "change", "joint": "winch", "time": 1, "motor": {"speed": -1}}]})");
    EXPECT_AT(of(results, "a", "angular_velocity"), 0, 45, 0, 0.1);
    EXPECT_NEAR(of_joint(results, "driven", "twist"), 90, 0.5);
    EXPECT_NEAR(of_joint(results, "stopped", "twist"), 30, 0.5);
    EXPECT_NEAR(of_joint(results, "servo", "twist"), -70, 0.5);
    EXPECT_NEAR(of_joint(results, "cone", "swing"), 25, 0.5);
    EXPECT_NEAR(of_joint(results, "offset", "twist"), 15, 0.01);
    EXPECT_NEAR(of_joint(results, "winch", "distance"), 2, 0.02);
}

TEST_F(Simulate, JointsBreakComeAndGo) {
    // Each holds 6 kg, which takes 0.98 N s a tick.
    const Json results = run(R"({"seconds": 1, "shapes": {"ball": {"sphere": 0.2}}, "bodies": [
        {"name": "a", "shape": "ball", "mass": 6}, {"name": "b", "shape": "ball", "mass": 6, "position": [2, 0, 0]},
        {"name": "c", "shape": "ball", "position": [4, 0, 0], "present": false}],
      "joints": [{"name": "weak", "type": "fixed", "b": "a", "break_impulse": 0.8},
                 {"name": "strong", "type": "point", "b": "b", "break_impulse": 1.5},
                 {"name": "late", "type": "fixed", "b": "c", "present": false}],
      "actions": [{"do": "remove", "joint": "weak", "time": 0.5}, {"do": "remove", "joint": "strong", "time": 0.5},
                  {"do": "add", "body": "c", "time": 0.2}, {"do": "add", "joint": "late", "time": 0.2}]})");
    const std::vector<Json> breaks = events(results, "joint_break");
    ASSERT_EQ(breaks.size(), 1);
    EXPECT_EQ(breaks[0]["joint"], "weak");
    EXPECT_NEAR(of(results, "b", "velocity").y, -kG / 2, 0.01);
    EXPECT_AT(of(results, "c"), 4, 0, 0, 0.002);
    EXPECT_EQ(results["joints"].size(), 1);
}

TEST_F(Simulate, ActionsMoveAndChangeBodies) {
    const Json results = run(R"({"seconds": 2, "gravity": [0, 0, 0], "shapes": {"ball": {"sphere": 0.2}}, "bodies": [
        {"name": "lift", "shape": "ball", "motion": "kinematic"},
        {"name": "frozen", "shape": "ball", "position": [5, 0, 0], "motion": "static"},
        {"name": "jumper", "shape": "ball", "position": [10, 0, 0], "gravity_scale": 0, "awake": false, "can_sleep": true},
        {"name": "gone", "shape": "ball", "position": [20, 0, 0]}],
      "actions": [
        {"do": "change", "body": "frozen", "time": 1.5, "motion": "dynamic"},
        {"do": "gravity", "time": 1, "gravity": [0, 0, 2]},
        {"do": "move", "body": "lift", "until": 1, "position": [0, 3, 0], "rotation": {"axis": [0, 2, 0], "angle": 120}},
        {"do": "wake", "body": "jumper", "time": 0.25},
        {"do": "teleport", "body": "jumper", "time": 1, "position": [10, 7, 0]},
        {"do": "velocity", "body": "jumper", "time": 1, "velocity": [1, 0, 0]},
        {"do": "force", "body": "gone", "force": [1, 0, 0], "until": "end"},
        {"do": "remove", "body": "gone", "time": 1}]})");
    EXPECT_AT(of(results["frames"][30], "lift"), 0, 1.5, 0, 1e-4);
    EXPECT_AT(of(results["frames"][30], "lift", "angular_velocity"), 0, 120, 0, 0.05);
    EXPECT_AT(of(results, "lift"), 0, 3, 0, 1e-4);
    EXPECT_NEAR(named(results["bodies"], "lift")["rotation"][1], std::sin(kPi / 3), 1e-4);
    EXPECT_AT(of(results, "frozen", "velocity"), 0, 0, 1, 1e-4);
    EXPECT_EQ(named(results["frames"][14]["bodies"], "jumper")["awake"], false);
    EXPECT_EQ(named(results["frames"][15]["bodies"], "jumper")["awake"], true);
    EXPECT_AT(of(results, "jumper"), 11, 7, 0, 1e-4);
    EXPECT_EQ(results["frames"][59]["bodies"].size(), 4);
    EXPECT_EQ(results["frames"][60]["bodies"].size(), 3);
}

TEST_F(Simulate, FramesBetweenTicksAreInterpolated) {
    for (const int fps : {24, 144}) {
        const Json results =
            run(R"({"seconds": 1, "hz": 50, "gravity": [0, 0, 0], "output": {"fps": )" + std::to_string(fps) +
                R"(}, "bodies": [{"name": "ball", "shape": {"sphere": 1}, "velocity": [3, 0, 0]}]})");
        ASSERT_EQ(results["frames"].size(), fps + 1);
        for (int frame = 0; frame <= fps; ++frame)
            EXPECT_NEAR(of(results["frames"][frame], "ball").x, 3.0 * frame / fps, 1e-5);
    }
}

TEST_F(Simulate, EachFilterActsOnContactsAndQueries) {
    const std::array<std::string, 4> cases[] = {
        {R"({"groups": ["floor", "ghost"], "ignore": [["ghost", "floor"]]})", R"("floor")", R"("default")",
         R"("ghost")"},
        {R"({"layers": ["floor", "ghost"], "ignore": [["ghost", "floor"]]})", R"("floor")", R"("floor")",
         R"({"layer": "ghost"})"},
        {R"({"layers": []})", R"({"system": 7, "subsystem": 1})", R"({"system": 8, "ignored_subsystem": 1})",
         R"({"system": 7, "subsystem": 2, "ignored_subsystem": 1})"},
        {R"({"categories": ["floor", "ghost"]})", R"("floor")", R"({"mask": ["floor"]})",
         R"({"category": "ghost", "mask": ["default", "ghost"]})"},
    };
    for (const auto& [filter, floor, solid, ghost] : cases) {
        SCOPED_TRACE(ghost);
        Json scene = Json::parse(R"({"seconds": 1, "bodies": [)" + kGround + R"(,
            {"name": "solid", "shape": {"sphere": 0.5}, "position": [0, 0.5, 0]},
            {"name": "ghost", "shape": {"sphere": 0.5}, "position": [3, 0.5, 0]}], "queries": [
            {"name": "solid", "type": "ray", "origin": [9, 1, 0], "direction": [0, -1, 0]},
            {"name": "ghost", "type": "ray", "origin": [9, 1, 0], "direction": [0, -1, 0]}]})");
        scene["filter"] = Json::parse(filter);
        scene["bodies"][0]["filter"] = Json::parse(floor);
        scene["bodies"][1]["filter"] = scene["queries"][0]["filter"] = Json::parse(solid);
        scene["bodies"][2]["filter"] = scene["queries"][1]["filter"] = Json::parse(ghost);
        const Json results = run(scene.dump());
        EXPECT_NEAR(of(results, "solid").y, 0.5, 0.002);
        EXPECT_NEAR(of(results, "ghost", "velocity").y, -kG, 1e-3);
        EXPECT_EQ(hits(results, "solid").size(), 1);
        EXPECT_EQ(hits(results, "ghost").size(), 0);
    }
}

TEST_F(Simulate, QueriesMeasureEveryShape) {
    const Json results = run(R"({"ticks": 0, "bodies": [
        {"name": "pill", "shape": {"capsule": {"radius": 0.25, "height": 2}}, "position": [3, 0, 0], "rotation": [0, 0, 90]},
        {"name": "zone", "shape": {"sphere": 0.5}, "position": [1, 0, 0], "trigger": true},
        {"name": "gem", "shape": {"hull": [[-1,-1,-1], [-1,2,-1], [-1,-1,2], [1,0,0]]}, "position": [7, 0, 0]},
        {"name": "pair", "position": [10, 0, 0], "shape": {"compound": [
            {"shape": {"sphere": 0.5}, "position": [0, 5, 0]}, {"shape": {"box": [1, 1, 1]}, "material": {"friction": 0.25}}]}}],
      "queries": [
        {"name": "closest", "type": "ray", "origin": [0, 0, 0], "direction": [5, 0, 0]},
        {"name": "all", "type": "ray", "origin": [0, 0, 0], "direction": [1, 0, 0], "hits": "all", "triggers": true},
        {"name": "any", "type": "ray", "origin": [0, 0, 0], "direction": [1, 0, 0], "hits": "any"},
        {"name": "short", "type": "ray", "origin": [0, 0, 0], "direction": [1, 0, 0], "ignore": "pill", "max_distance": 5.9},
        {"name": "sweep", "type": "sweep", "shape": {"box": [1, 1, 1]}, "direction": [1, 0, 0]},
        {"name": "overlap", "type": "overlap", "shape": {"sphere": 1}, "position": [10, 6.25, 0]}]})");
    EXPECT_EQ(hits(results, "closest").at(0)["body"], "pill");
    EXPECT_AT(vector(hits(results, "closest")[0]["normal"]), -1, 0, 0, 1e-4);
    const Json all = hits(results, "all");
    ASSERT_EQ(all.size(), 4);
    const double distances[] = {0.5, 2, 6, 9.5};
    for (int k = 0; k < 4; ++k) EXPECT_NEAR(all[k]["distance"], distances[k], 1e-3);
    EXPECT_EQ(all[3]["sub_shape"], 1);
    EXPECT_EQ(all[3]["friction"], 0.25);
    EXPECT_EQ(hits(results, "any").size(), 1);
    EXPECT_EQ(hits(results, "short").size(), 0);
    EXPECT_NEAR(hits(results, "sweep").at(0)["distance"], 1.5, 1e-3);
    EXPECT_NEAR(hits(results, "overlap").at(0)["depth"], 0.25, 1e-4);
}

TEST_F(Simulate, ABspSaysWhatIsInside) {
    const Json results = run(R"({"ticks": 0, "bodies": [{"name": "rock", "position": [5, 0, 0], "rotation": [0, 45, 0],
        "shape": {"mesh": {"midphase": "bsp", "materials": [{}, {"friction": 0.125}],
                           "triangle_materials": [0,0,0,0,0,0,1,1,0,0,0,0],)" +
                             kCubeMesh + R"(}}}],
      "queries": [{"name": "in", "type": "inside", "body": "rock", "point": [6.3, 0, 0]},
                  {"name": "out", "type": "inside", "body": "rock", "point": [5.9, 0, 0.9]},
                  {"name": "top", "type": "ray", "origin": [5, 3, 0.5], "direction": [0, -1, 0]}]})");
    EXPECT_EQ(named(results["queries"], "in")["inside"], true);
    EXPECT_EQ(named(results["queries"], "out")["inside"], false);
    EXPECT_EQ(hits(results, "top").at(0)["triangle"], 6);
    EXPECT_EQ(hits(results, "top")[0]["friction"], 0.125);
}

TEST_F(Simulate, CookedAssetsKeepTheirFrameAndMass) {
    // A 1 m cube of 10 kg, whose art stands 1 km from its origin.
    formats::CookedAsset asset{.name = "crate.glb", .origin = {1000, 0, 0}};
    asset.mass = {10, 1, {1000, 0.5, 0}, DMat3::identity() * (10.0 / 6), DVec3{1, 1, 1} * (10.0 / 6)};
    asset.materials.resize(1);
    asset.shapes.push_back({*make_shape(Box{}), {{0, 0.5f, 0}}});
    asset.art_mesh = *make_shape(*TriangleMesh::build({{{-1, 3, -1}, {1, 3, -1}, {0, 3, 1}}, {{0, 1, 2}}}));
    folder.write("out/crate.glb.phys", formats::write_phys(asset).value());

    const Json results = run(R"({"seconds": 2, "bodies": [)" + kGround + R"(,
        {"name": "dropped", "asset": "../out/crate.glb.phys", "position": [-1000, 1, 0]},
        {"name": "pushed", "asset": "..\\out\\crate.glb.phys", "gravity_scale": 0},
        {"name": "denser", "asset": "../out/crate.glb.phys", "position": [0, 0, 5], "gravity_scale": 0, "density": 20},
        {"name": "art", "shape": {"asset_art": "../out/crate.glb.phys"}, "position": [0, 0, 9]}],
      "actions": [{"do": "impulse", "body": "pushed", "impulse": [10, 0, 0]},
                  {"do": "impulse", "body": "denser", "impulse": [10, 0, 0]}],
      "queries": [{"name": "top", "type": "ray", "time": "end", "origin": [0, 5, 0], "direction": [0, -1, 0]},
                  {"name": "art", "type": "ray", "origin": [1000, 5, 9], "direction": [0, -1, 0]}]})");
    EXPECT_NEAR(hits(results, "top").at(0)["distance"], 4, 0.005);
    EXPECT_NEAR(hits(results, "art").at(0)["distance"], 2, 1e-4);
    EXPECT_AT(of(results, "pushed"), 2, 0, 0, 1e-4);
    EXPECT_AT(of(results, "denser"), 1, 0, 5, 1e-4);
}

TEST_F(Simulate, DemoSceneGivesTheSameBytesOnEveryPath) {
    ASSERT_TRUE(testdata::write_demo(folder.path()));
    const std::string text = read_text(folder.path() / "drop.scene.json");
    const pipelines::Simulation first = attempt(text).value();
    const Json results = Json::parse(first.results);
    EXPECT_GE(events(results, "trigger").size(), 2);
    EXPECT_LT(of(results, "top").y, 0.7);

    const Json tracks = Json::parse(first.replays)["replays"].at(0)["tracks"];
    ASSERT_EQ(tracks.size(), 4);
    EXPECT_NEAR(named(tracks, "ball")["poses"].at(240 * 7), of(results, "ball").x, 1e-5);

    const auto threads = make_thread_pool(3);
    EXPECT_EQ(attempt(text, {.executor = threads.get()})->results, first.results);
    for (const std::string option :
         {R"("simd": "baseline")", R"("broad_phase": "sweep_and_prune")", R"("broad_phase": "quadtree")"}) {
        EXPECT_EQ(attempt("{" + option + "," + text.substr(1))->state_hash, first.state_hash) << option;
    }
    EXPECT_NE(attempt(R"({"substeps": 2,)" + text.substr(1))->state_hash, first.state_hash);
}

TEST_F(Simulate, NamesStayText) {
    const Json results = run(R"({"ticks": 1, "bodies": [{"name": "{} \"ü\"\n\\", "shape": {"sphere": 1}}]})");
    EXPECT_EQ(results["frames"][0]["bodies"][0]["name"], "{} \"ü\"\n\\");
}

TEST_F(Simulate, TheManualsExampleDoesWhatItSays) {
    const std::string page = read_text(source_dir() / "docs/simulate.md");
    const std::size_t start = page.find("```json\n") + 8;
    const Json results = run(page.substr(start, page.find("```", start) - start));
    EXPECT_NEAR(hits(results, "door is shut").at(0)["distance"], 1.975, 1e-4);
    EXPECT_GT(std::abs(of_joint(results, "hinge", "twist")), 30);
    EXPECT_EQ(events(results, "trigger").at(0)["visitor"], "ball");
}

}  // namespace
}  // namespace tests
