#include "formats/export/robots/flex.h"

#include "formats/export/common/shape_mesh.h"
#include "formats/export/robots/model.h"
#include "formats/text/json.h"

#include <fmt/core.h>

#include <map>

namespace formats::exporting {
namespace {

/// A flex is its triangles grown by this, and must have some thickness. Metres.
constexpr double kFlexRadius = 0.001;

struct FlexText {
    std::string vertices;
    std::string elements;
    std::size_t vertex_count = 0;

    void add(const physcore::MeshGeometry& mesh, const physcore::DTransform& pose) {
        for (const auto& [a, b, c] : mesh.triangles) {
            if (cross(mesh.vertices[b] - mesh.vertices[a], mesh.vertices[c] - mesh.vertices[a]) == physcore::Vec3{})
                continue;
            elements += fmt::format("{}{} {} {}", elements.empty() ? "" : "  ", vertex_count + a, vertex_count + b,
                                    vertex_count + c);
        }
        for (const physcore::Vec3 vertex : mesh.vertices)
            vertices += (vertices.empty() ? "" : "  ") + numbers(z_up(to_float(pose * to_double(vertex))));
        vertex_count += mesh.vertices.size();
    }
};

}  // namespace

void add_level_flexes(pugi::xml_node model, const CookedAsset& asset, const std::string& body) {
    std::map<std::uint32_t, FlexText> flexes;
    for (const CookedShape& shape : asset.shapes) {
        if (shape.shape.mesh() == nullptr) continue;
        for (const MaterialPatch& patch : material_patches(asset, shape))
            flexes[patch.material].add(patch.mesh, body_pose(shape));
    }
    if (flexes.empty()) return;
    const pugi::xml_node deformable = add_element(model, "deformable");
    for (const auto& [material, text] : flexes) {
        if (text.elements.empty()) continue;
        // Group 3 is not drawn: the meshes show the same triangles.
        const pugi::xml_node flex = add_element(deformable, "flex",
                                                {{"name", fmt::format("{}_{}", body, material)},
                                                 {"dim", "2"},
                                                 {"radius", numbers({kFlexRadius})},
                                                 {"group", "3"},
                                                 {"body", body},
                                                 {"vertex", text.vertices},
                                                 {"element", text.elements}});
        // With no affinity, the flexes meet other things but not each other.
        add_element(flex, "contact",
                    {{"conaffinity", "0"},
                     {"selfcollide", "none"},
                     {"internal", "false"},
                     {"friction", numbers({shortest(asset.materials[material].surface.friction)})}});
    }
}

}  // namespace formats::exporting
