#include "formats/cooked/fracture.h"
#include "formats/export/json_sections.h"

namespace formats::exporting {
namespace {

/// All the components of all the values, in one list.
template <class Values, class Components>
Json flat_floats(const Values& values, Components components_of) {
    std::vector<double> flat;
    for (const auto& value : values) {
        for (const float component : components_of(value)) flat.push_back(shortest(component));
    }
    return flat;
}

Json piece_mesh_json(const PieceMesh& mesh) {
    const auto xyz = [](physcore::Vec3 v) { return std::array{v.x, v.y, v.z}; };
    std::vector<std::uint32_t> corners;
    for (const auto& triangle : mesh.triangles) corners.insert(corners.end(), triangle.begin(), triangle.end());
    return {{"vertices", flat_floats(mesh.positions, xyz)},
            {"normals", flat_floats(mesh.normals, xyz)},
            {"uvs", flat_floats(mesh.uvs, std::identity{})},
            {"colors", flat_floats(mesh.colors, std::identity{})},
            {"triangles", corners},
            {"triangle_materials", mesh.materials}};
}

}  // namespace

Json fracture_json(const CookedAsset& asset) {
    const CookedFracture& fracture = *asset.fracture;
    Json json = {{"art_materials", fracture.art_materials},
                 {"interior_material", fracture.interior_material},
                 {"pieces", Json::array()},
                 {"bonds", Json::array()}};
    for (const CookedPiece& piece : fracture.pieces) {
        Json entry = {
            {"parent", piece.parent}, {"mass", mass_json(piece.mass, asset.origin)}, {"shapes", Json::array()}};
        for (const CookedShape& shape : piece.shapes) entry["shapes"].push_back(shape_json(shape));
        if (!piece.mesh.triangles.empty()) entry["mesh"] = piece_mesh_json(piece.mesh);
        json["pieces"].push_back(std::move(entry));
    }
    for (const CookedBond& bond : fracture.bonds) {
        json["bonds"].push_back({{"a", bond.a},
                                 {"b", bond.b},
                                 {"area", shortest(bond.area)},
                                 {"strength", shortest(bond.strength)},
                                 {"bending", shortest(bending_strength(bond))},
                                 {"center", json_of(bond.center)},
                                 {"normal", json_of(bond.normal)}});
    }
    return json;
}

}  // namespace formats::exporting
