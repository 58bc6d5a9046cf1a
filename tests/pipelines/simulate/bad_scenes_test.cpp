#include "tests/pipelines/simulate/scenes.h"

namespace tests {
namespace {

const std::string kBall = R"({"name": "ball", "shape": {"sphere": 1}})";

std::string with_ball(const std::string& rest) { return R"({"bodies": [)" + kBall + "], " + rest + "}"; }
std::string with_body(const std::string& keys) { return R"({"bodies": [{)" + keys + "}]}"; }
std::string with_shape(const std::string& shape) { return with_body(R"("shape": )" + shape); }
std::string with_item(const char* list, const std::string& keys) {
    return with_ball('"' + std::string(list) + "\": [{" + keys + "}]");
}

TEST_F(Simulate, FaultsNameTheirPlaceAndCause) {
    folder.write("scenes/crate.glb", "glTF and more bytes than a header holds");
    const std::pair<std::string, std::string> cases[] = {
        {"", "not valid JSON"},
        {"[]", "must be an object, not []"},
        {"{}", "bodies: is missing"},
        {with_ball(R"("gravty": [0, 0, 0])"), R"(unknown key "gravty"; did you mean "gravity"?)"},
        {with_ball(R"("gravity": [0, -1e9, 0])"), "gravity: gravity must be at most"},
        {with_ball(R"("hz": 0)"), "hz: must be from 1 to 100000, not 0"},
        {with_ball(R"("ticks": 1.5)"), "ticks: must be a whole number"},
        {with_ball(R"("seconds": 1e9)"), "seconds: that is"},
        {with_ball(R"("seconds": 1, "ticks": 1)"), "not both"},
        {with_ball(R"("broad_phase": "quad")"), R"(did you mean "quadtree"?)"},
        {with_ball(R"("output": {"fps": 1e6})"), "output.fps: 5,000,000 frames"},
        {with_ball(R"("filter": {"groups": ["wall"], "ignore": [["wall", "wal"]]})"),
         R"(filter.ignore[0][1]: no group, layer or category is named "wal"; did you mean "wall"?)"},
        {with_ball(R"("shapes": {"a": {"compound": [{"shape": "a"}]}})"),
         R"(shapes.a.compound[0].shape: no shape is named "a")"},
        {R"({"bodies": [)" + kBall + "," + kBall + "]}", R"(bodies[1].name: another body is named "ball")"},
        {with_body(R"("shap": {"sphere": 1})"), R"(bodies[0]: unknown key "shap"; did you mean "shape"?)"},
        {with_body(R"("shape": {"sphere": 1}, "position": [1, 2])"),
         "bodies[0].position: must be [x, y, z], not [1,2]"},
        {with_body(R"("shape": {"sphere": 1}, "position": [1e12, 0, 0])"), "bodies[0]: the position must be"},
        {with_body(R"("shape": {"sphere": 1}, "rotation": [0, 1, 0, 90])"), "rotation: must be a quaternion"},
        {with_body(R"("shape": {"sphere": 1}, "mass": 0)"), "bodies[0].mass: must be from"},
        {with_body(R"("shape": {"sphere": 1}, "inertia": [1, -1, 1])"), "bodies[0]: the inertia must be"},
        {with_body(R"("shape": {"sphere": 1}, "filter": "wall")"), R"(the scene has no "filter")"},
        {with_body(R"("shape": {"sphere": 1}, "motion": "static", "velocity": [1, 0, 0])"), "kinematic"},
        {with_body(R"("asset": "none.phys")"), "scenes/none.phys: cannot be read"},
        {with_body(R"("asset": "crate.glb")"), "name the .phys file"},
        {with_shape(R"({"sphere": -1})"), "bodies[0].shape.sphere: must be from"},
        {with_shape(R"({"sphere": 1, "box": [1, 1, 1]})"), "not both"},
        {with_shape(R"({"capsule": {"radius": 1, "height": 1}})"), "at least twice the radius"},
        {with_shape(R"({"hull": [[0,0,0], [1,0,0], [0,1,0], [1,1,0]]})"), "bodies[0].shape.hull: "},
        {with_shape(R"({"mesh": {"vertices": [[0,0,0]], "triangles": [[0,0,1]]}})"),
         "mesh.triangles[0][2]: must be a whole number from 0 to 0"},
        {with_item("joints", R"("type": "hinge", "b": "bal")"),
         R"(joints[0].b: no body is named "bal"; did you mean "ball"?)"},
        {with_item("joints", R"("type": "hinge")"), "must name two bodies"},
        {with_item("joints", R"("type": "hinge", "b": "ball", "axis": [0, 0, 0])"), "axis: must be a direction"},
        {with_item("joints", R"("type": "hinge", "b": "ball", "limit": [20, 10])"), "limit[1]: must be from 20 to 180"},
        {with_item("joints", R"("type": "hinge", "b": "ball", "motor": {"speed": 1})"), "motor.max_torque: is missing"},
        {with_item("joints", R"("type": "rope", "b": "ball")"), "joints[0].anchor: is missing"},
        {with_item("actions", R"("do": "wake", "body": "ball", "time": 6)"),
         "actions[0].time: is after the scene's end, at 5 s"},
        {with_item("actions", R"("do": "force", "body": "ball", "force": [1, 0, 0], "time": 2, "until": 1)"),
         "until: must be at least a tick"},
        {with_item("actions", R"("do": "add", "body": "ball")"), "is in the world already"},
        {with_item("actions", R"("do": "move", "body": "ball", "time": 1, "position": [0, 0, 0])"),
         "actions[0]: at 1 s, only a kinematic body"},
        {with_item("actions", R"("do": "wake", "body": "ball", "time": 2}, {"do": "remove", "body": "ball")"),
         R"(actions[0]: at 2 s, "ball" has been removed)"},
        {with_item("queries", R"("type": "ray", "origin": [0, 0, 0])"), "queries[0].direction: is missing"},
        {with_item("queries", R"("type": "inside", "body": "ball", "point": [0, 0, 0])"),
         R"(queries[0]: "inside" is for a mesh)"},
    };
    for (const auto& [scene, expected] : cases) {
        const auto done = attempt(scene);
        ASSERT_FALSE(done) << scene;
        EXPECT_NE(done.error().message.find("scenes/test.json: "), std::string::npos) << done.error();
        EXPECT_NE(done.error().message.find(expected), std::string::npos) << done.error() << "\nlacks " << expected;
    }
}

TEST_F(Simulate, LimitsAreKept) {
    const auto error = [&](const std::string& scene, const pipelines::SimulateDef& def = {}) {
        const auto done = attempt(scene, def);
        return done ? "" : done.error().message;
    };
    Json crowd = {{"ticks", 1'000'000}, {"bodies", std::vector<int>(1001)}};
    EXPECT_NE(error(crowd.dump()).find("is over the limit"), std::string::npos);
    crowd["bodies"] = std::vector<int>(100'001);
    EXPECT_NE(error(crowd.dump()).find("the limit is 100,000"), std::string::npos);
    const Json heap = {{"bodies", std::vector<Json>(1001, Json::parse(R"({"shape": {"sphere": 1}})"))}};
    EXPECT_NE(error(heap.dump()).find("start at the place of bodies[1000]"), std::string::npos);

    // Each level holds a hundred of the one before.
    Json nested = Json::parse(with_ball(R"("shapes": {"0": {"sphere": 1}})"));
    for (int level = 1; level < 9; ++level) {
        const Json child = {{"shape", std::to_string(level - 1)}};
        nested["shapes"][std::to_string(level)]["compound"] = std::vector<Json>(100, child);
    }
    EXPECT_NE(error(nested.dump()).find("1,000,000 children"), std::string::npos);
    EXPECT_NE(error(with_ball(R"("seconds": 1)"), {.max_result_bytes = 1000}).find("the results pass"),
              std::string::npos);
}

/// Puts each of some awkward values in each place of the manual's example.
TEST_F(Simulate, AnyValueAnywhereGivesResultsOrAnError) {
    const std::string page = read_text(source_dir() / "docs/simulate.md");
    const std::size_t start = page.find("```json\n") + 8;
    Json scene = formats::parse_json(page.substr(start, page.find("```", start) - start)).value();
    scene.erase("seconds");
    scene.erase("actions");
    scene["ticks"] = 2;
    const Json leaves = scene.flatten();
    int refused = 0;
    for (const auto& leaf : leaves.items()) {
        for (const Json& value : Json::parse(R"([null, "", [], {}, 0, -1, 1e-300, 9e6, 1e18, 1e300])")) {
            Json changed = scene;
            changed[Json::json_pointer(leaf.key())] = value;
            const auto done = attempt(changed.dump());
            refused += done ? 0 : 1;
            EXPECT_TRUE(!done || Json::accept(done->results)) << leaf.key() << " = " << value;
        }
    }
    EXPECT_GT(refused, leaves.size());
    EXPECT_LT(refused, 9 * leaves.size());
}

}  // namespace
}  // namespace tests
