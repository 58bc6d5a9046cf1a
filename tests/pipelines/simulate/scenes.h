#pragma once

#include "formats/text/json.h"
#include "pipelines/simulate/simulate.h"
#include "tests/support/folders.h"

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <string>

namespace tests {

using formats::Json;

/// Runs scenes from files in a folder of its own.
class Simulate : public testing::Test {
protected:
    physcore::Result<pipelines::Simulation> attempt(const std::string& scene, const pipelines::SimulateDef& def = {}) {
        return formats::read_scene_file(folder.write("scenes/test.json", scene))
            .and_then([&](const formats::SceneFile& file) { return pipelines::simulate(file, def); });
    }

    /// The results, read by a strict parser.
    Json run(const std::string& scene) {
        const auto done = attempt(scene);
        if (!done) throw std::runtime_error(done.error().message);
        return Json::parse(done->results);
    }

    TempDir folder;
};

}  // namespace tests
