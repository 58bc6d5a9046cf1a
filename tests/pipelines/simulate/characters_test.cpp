#include "tests/pipelines/simulate/scenes.h"

namespace tests {
namespace {

std::string yard_with(const std::string& character, const std::string& actions) {
    return R"({"seconds": 3, "bodies": [{"name": "hero", )" + character + R"(},
        {"shape": {"box": [40, 1, 40]}, "position": [0, -0.5, 0], "motion": "static"},
        {"shape": {"box": [8, 0.3, 8]}, "position": [5, 0.15, 0], "motion": "static"},
        {"name": "gate", "shape": {"box": [0.1, 3, 3]}, "position": [3, 1.5, 0], "motion": "static", "trigger": true}],
        "actions": [)" +
           actions + "]}";
}

TEST_F(Simulate, ACharacterWalksStepsJumpsAndSetsOffTriggers) {
    const std::string walk = R"({"do": "walk", "body": "hero", "velocity": [2, 0, 0], "until": 2})";
    const Json tall = run(yard_with(R"("character": {})", walk + R"(, {"do": "jump", "body": "hero", "time": 2.5})"));
    EXPECT_NEAR(tall["bodies"][0]["position"][0].get<double>(), 4, 1e-3);
    EXPECT_NEAR(tall["bodies"][0]["position"][1].get<double>(), 0.3 + std::sqrt(2 * 9.81) / 2 - 9.81 / 8, 1e-3);
    EXPECT_EQ(tall["bodies"][0]["footing"], "air");
    EXPECT_EQ(tall["events"].at(0)["visitor"], "hero");

    const Json timid = run(yard_with(R"("character": {"step": 0.2})", walk));
    EXPECT_NEAR(timid["bodies"][0]["position"][0].get<double>(), 0.7, 1e-3);
    EXPECT_EQ(timid["bodies"][0]["footing"], "ground");

    const Json moved = run(yard_with(
        R"("character": {}, "present": false)",
        R"({"do": "add", "body": "hero", "time": 1}, {"do": "teleport", "body": "hero", "position": [6, 0, 0.5], "time": 2})"));
    EXPECT_NEAR(moved["bodies"][0]["position"][1].get<double>(), 0.3, 1e-3);
}

TEST_F(Simulate, WhatACharacterCannotDoIsRefused) {
    const std::array<std::string, 3> cases[] = {
        {R"("character": {"height": 0.4})", "", "bodies[0].character: the height must be at least twice the radius"},
        {R"("character": {}, "mass": 3)", "", "mass"},
        {R"("character": {})", R"({"do": "force", "body": "hero", "force": [1, 0, 0]})", "for a character"},
        {R"("character": {})", R"({"do": "walk", "body": "hero", "velocity": [1, 1, 0]})", "y must be 0"},
        {R"("character": {})", R"({"do": "walk", "body": "gate", "velocity": [1, 0, 0]})", "is not a character"}};
    for (const auto& [character, actions, words] : cases) {
        const auto done = attempt(yard_with(character, actions));
        ASSERT_FALSE(done) << words;
        EXPECT_NE(done.error().message.find(words), std::string::npos) << done.error().message;
    }
}

}  // namespace
}  // namespace tests
