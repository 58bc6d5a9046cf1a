#include "tests/pipelines/simulate/scenes.h"

namespace tests {
namespace {

const std::string kSquareGrid = R"("grid": {"size": [1, 1], "particles": [9, 9]})";

TEST_F(Simulate, ANetOfSpringsBearsItsWeightAndAForce) {
    const Json end = run(R"({"seconds": 8, "output": {"fps": 0}, "cloths": [{"name": "rope", "position": [0, 5, 0],
        "net": {"points": [[0, 0, 0], [0, -1, 0], [0, -2, 0]], "mass": [1, 1, 2], "stiffness": 1000,
                "springs": [[0, 1], {"ends": [1, 2], "stiffness": 200, "length": 0.5}]},
        "pins": [0], "forces": [{"particle": 2, "force": [0, -10, 0], "until": "end"}]}]})")["cloths"][0];
    const double first = 4 - (3 * 9.81 + 10) / 1000;
    EXPECT_EQ(end["name"], "rope");
    EXPECT_NEAR(end["positions"][1][1].get<double>(), first, 1e-3);
    EXPECT_NEAR(end["positions"][2][1].get<double>(), first - 0.5 - (2 * 9.81 + 10) / 200, 1e-3);
}

TEST_F(Simulate, AGridLiesOnABodyAndNamesThoseThatItCannotMeet) {
    const Json end = run(R"({"seconds": 2, "output": {"fps": 0}, "bodies": [
        {"shape": {"box": [0.7, 1, 0.7]}, "position": [0, 0.5, 0], "motion": "static"},
        {"name": "rock", "shape": {"hull": [[5, 0, 0], [6, 0, 0], [5, 1, 0], [5, 0, 1]]}, "motion": "static"}],
        "cloths": [{)" + kSquareGrid +
                         R"(, "position": [0, 1.1, 0.5], "rotation": [90, 0, 0], "margin": 0.01}]})")["cloths"][0];
    EXPECT_NEAR(end["positions"][40][1].get<double>(), 1.01, 0.01);
    EXPECT_LT(end["positions"][0][1].get<double>(), 0.95);
    EXPECT_EQ(end["ignored_bodies"], Json::array({"rock"}));
}

TEST_F(Simulate, ABodyCarriesAClothsPinsAndTheWindBlowsItOut) {
    const auto flown = [&](const char* simd) {
        return run(R"({"seconds": 3, "output": {"fps": 0}, "simd": ")" + std::string(simd) + R"(",
            "bodies": [{"name": "bar", "shape": {"box": [1, 0.02, 0.02]}, "position": [0, 0.1, 0], "motion": "kinematic"}],
            "actions": [{"do": "move", "body": "bar", "position": [2, 0.1, 0], "until": 1}],
            "cloths": [{)" +
                   kSquareGrid + R"(, "pins": "top", "body": "bar", "wind": [0, 0, 8]}]})");
    };
    const Json best = flown("best");
    EXPECT_NEAR(best["cloths"][0]["positions"][4][0].get<double>(), 2, 1e-4);
    EXPECT_GT(best["cloths"][0]["positions"][76][2].get<double>(), 0.8);
    EXPECT_EQ(best["state_hash"], flown("baseline")["state_hash"]);
}

TEST_F(Simulate, AClothsFaultsNameTheirPlace) {
    const std::pair<std::string, std::string> cases[] = {
        {kSquareGrid + R"(, "pins": [81])", "cloths[0].pins[0]"},
        {kSquareGrid + R"(, "wnd": [1, 0, 0])", R"(did you mean "wind"?)"},
        {kSquareGrid + R"(, "wind": [1e4, 0, 0])", "cloths[0]: the wind must be at most"},
        {kSquareGrid + R"(, "body": "nobody")", "cloths[0].body"},
        {R"("grid": {"size": [1, 1], "particles": [1000, 1000]}, "substep_hz": 1e5)", "over the limit"},
        {R"("net": {"points": [[0, 0, 0]], "mass": 1, "springs": [[0, 0]]})", "joins a point to itself"},
        {R"("asset": "none.phys")", "none.phys"}};
    for (const auto& [keys, words] : cases) {
        const auto refused = attempt(R"({"cloths": [{)" + keys + "}]}");
        ASSERT_FALSE(refused) << keys;
        EXPECT_NE(refused.error().message.find(words), std::string::npos) << refused.error();
    }
}

}  // namespace
}  // namespace tests
