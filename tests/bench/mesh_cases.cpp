#include "tests/bench/mesh_cases.h"

#include "formats/import/import.h"
#include "formats/import/placed_mesh.h"
#include "physcore/geometry/weld.h"
#include "pipelines/geometry/solid/polygon.h"
#include "tests/support/folders.h"
#include "tests/support/meshes.h"

#include <fmt/core.h>

namespace bench {
namespace {

constexpr const char* kRealLevels[] = {"corpus/levels/nav_test.obj",
                                       "corpus/levels/undulating.obj",
                                       "corpus/levels/dungeon.obj",
                                       "corpus/levels/truck_town.gltf",
                                       "corpus/levels/zdm2.glb",
                                       "games/third-person/Level/Terrain.glb",
                                       "games/third-person/Environment/terrain.glb"};

physcore::MeshGeometry read_level(const std::filesystem::path& path) {
    const formats::Scene scene =
        formats::import_scene(path.string(), {.images = false, .triangulate = pipelines::triangulate_face}).value();
    physcore::MeshGeometry geometry;
    std::vector<physcore::DVec3> positions;
    for (const formats::SceneNode& node : scene.nodes) {
        const formats::PlacedMesh mesh = formats::place_mesh(scene, node);
        const auto first = static_cast<std::uint32_t>(positions.size());
        positions.insert(positions.end(), mesh.positions.begin(), mesh.positions.end());
        for (const auto& [a, b, c] : mesh.triangles) geometry.triangles.push_back({first + a, first + b, first + c});
    }
    physcore::DAabb bounds;
    for (const physcore::DVec3 position : positions) bounds.add(position);
    for (const physcore::DVec3 position : positions) geometry.vertices.push_back(to_float(position - bounds.center()));
    return physcore::weld_exactly(geometry).value();
}

}  // namespace

std::vector<MeshCase> mesh_cases() {
    std::vector<MeshCase> cases{{"scan", tests::make_scan(100'000)},
                                {"scan", tests::make_scan(1'000'000)},
                                {"boxes", tests::make_level(100'000)}};
    for (const char* level : kRealLevels) {
        if (const std::filesystem::path path = tests::shared_path(level); std::filesystem::exists(path)) {
            cases.push_back({(path.parent_path().filename() / path.filename()).string(), read_level(path)});
        } else {
            fmt::print("skipped: {} is not in the shared material\n", level);
        }
    }
    return cases;
}

}  // namespace bench
