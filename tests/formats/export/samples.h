#pragma once

#include "formats/export/export.h"
#include "formats/import/import.h"
#include "formats/text/json.h"
#include "tests/support/folders.h"

#include <gtest/gtest.h>

#include <filesystem>

namespace tests {

/// A turned sphere, box, capsule and hull in two materials, with an inertia that is not along the axes.
[[nodiscard]] formats::CookedAsset sample_asset();

/// The same, but static, with one mesh of two triangles: a square on the ground, half in each material.
[[nodiscard]] formats::CookedAsset ground_asset();

/// A small .gltf with these members added or replaced. Mesh 0 is a tetrahedron with edges of 1 along the axes.
[[nodiscard]] std::string gltf_with(std::string_view members);

/// The volume inside closed triangles. Negative when they are wound inward.
[[nodiscard]] double volume_of(const std::vector<formats::DVec3>& points,
                               const std::vector<formats::SceneTriangle>& triangles);

/// Of each node that shows art, the corners of its triangles, as placed.
[[nodiscard]] std::vector<formats::DVec3> art_corners(const formats::Scene& scene);

[[nodiscard]] const formats::SceneNode& node_named(const formats::Scene& scene, std::string_view name);

/// Whether a loss holds these words.
[[nodiscard]] bool loses(const formats::Export& result, std::string_view words);

/// Helpers throw on a failure, which fails the test.
class Exports : public testing::Test {
protected:
    Exports();

    /// Makes this file the source of `asset`.
    void use_source(const std::filesystem::path& path);
    void write_source(const std::string& name, std::string_view bytes) { use_source(folder.write(name, bytes)); }

    [[nodiscard]] physcore::Result<formats::Export> try_export(std::string_view target) const;
    [[nodiscard]] formats::Export exported(std::string_view target) const;

    /// Writes the files into `folder`, and reads the main one again.
    [[nodiscard]] formats::Scene imported(const formats::Export& result) const;
    [[nodiscard]] formats::Scene source_scene() const;

    /// The JSON chunk of a GLB.
    [[nodiscard]] static formats::Json json_of(const formats::Export& result);

    TempDir folder;
    formats::CookedAsset asset = sample_asset();
    formats::ExportDef def;
};

}  // namespace tests
