#include "formats/cooked/codec.h"
#include "formats/cooked/fracture.h"

#include <fracture_generated.h>

#include <algorithm>

namespace formats::cooked {
namespace {

Result<Offset<phys::PieceMesh>> write_piece_mesh(FlatBufferBuilder& builder, const PieceMesh& mesh) {
    if (mesh.triangles.empty()) return Offset<phys::PieceMesh>();
    return check_room(builder, (64 + 8 * mesh.more_uvs.size()) * mesh.positions.size() + 17 * mesh.triangles.size())
        .map([&] {
            const auto positions = write_structs<phys::Vec3>(builder, mesh.positions);
            const auto normals = mesh.normals.empty() ? 0 : write_structs<phys::Vec3>(builder, mesh.normals);
            const auto uvs = mesh.uvs.empty() ? 0 : write_structs<phys::PieceUv>(builder, mesh.uvs);
            const auto colors = mesh.colors.empty() ? 0 : write_structs<phys::PieceColor>(builder, mesh.colors);
            const auto triangles = write_structs<phys::Triangle>(builder, mesh.triangles);
            const auto materials = builder.CreateVector(mesh.materials);
            std::vector<std::array<float, 2>> sets;
            for (const auto& set : mesh.more_uvs) sets.insert(sets.end(), set.begin(), set.end());
            const auto more_uvs = sets.empty() ? 0 : write_structs<phys::PieceUv>(builder, sets);
            const auto tangents = mesh.tangents.empty() ? 0 : write_structs<phys::PieceTangent>(builder, mesh.tangents);
            const auto faces = mesh.faces.empty()
                                   ? 0
                                   : builder.CreateVectorScalarCast<std::uint8_t>(mesh.faces.data(), mesh.faces.size());
            return phys::CreatePieceMesh(builder, positions, normals, uvs, colors, triangles, materials, more_uvs,
                                         tangents, faces);
        });
}

Result<PieceMesh> read_piece_mesh(const phys::PieceMesh& stored, std::size_t material_count) {
    PieceMesh mesh{read_vector<physcore::Vec3>(stored.positions()),
                   read_vector<physcore::Vec3>(stored.normals()),
                   read_vector<std::array<float, 2>>(stored.uvs()),
                   read_vector<std::array<float, 4>>(stored.colors()),
                   read_vector<std::array<std::uint32_t, 3>>(stored.triangles()),
                   read_vector<std::int32_t>(stored.materials())};
    mesh.tangents = read_vector<std::array<float, 4>>(stored.tangents());
    mesh.faces = read_vector<PieceFace>(stored.faces());
    const auto sets = read_vector<std::array<float, 2>>(stored.more_uvs());
    const std::size_t count = mesh.positions.size();
    const auto fits = [&](const auto& values) { return values.empty() || values.size() == count; };
    if (!fits(mesh.normals) || !fits(mesh.uvs) || !fits(mesh.colors) || !fits(mesh.tangents) ||
        mesh.materials.size() != mesh.triangles.size() ||
        (!mesh.faces.empty() && mesh.faces.size() != mesh.triangles.size()) ||
        (!sets.empty() && (mesh.uvs.empty() || sets.size() % count != 0))) {
        return fail("the lists of a piece's mesh differ in length");
    }
    for (std::span rest(sets); !rest.empty(); rest = rest.subspan(count))
        mesh.more_uvs.emplace_back(rest.begin(), rest.first(count).end());
    if (std::ranges::any_of(mesh.faces, [](PieceFace face) { return face > PieceFace::kClosing; }))
        return fail("a piece's triangle is of no known kind");

    const auto finite_vector = [](physcore::Vec3 v) { return is_finite(v); };
    const auto finite_array = [](const auto& v) {
        return std::ranges::all_of(v, [](float x) { return std::isfinite(x); });
    };
    if (!std::ranges::all_of(mesh.positions, finite_vector) || !std::ranges::all_of(mesh.normals, finite_vector) ||
        !std::ranges::all_of(mesh.uvs, finite_array) || !std::ranges::all_of(mesh.colors, finite_array) ||
        !std::ranges::all_of(sets, finite_array) || !std::ranges::all_of(mesh.tangents, finite_array)) {
        return fail("a piece's mesh has a number that is not finite");
    }
    const auto lacks_vertex = [&](const auto& triangle) { return std::ranges::max(triangle) >= count; };
    const auto lacks_material = [&](std::int64_t material) {
        return material < kInteriorMaterial || material >= static_cast<std::int64_t>(material_count);
    };
    if (std::ranges::any_of(mesh.triangles, lacks_vertex) || std::ranges::any_of(mesh.materials, lacks_material))
        return fail("a piece's triangle names a vertex or a material that is not there");
    return mesh;
}

Result<CookedPiece> read_piece(const phys::Piece& stored, const CookedAsset& asset, std::size_t art_material_count) {
    auto shapes = read_shapes(*stored.shapes(), asset.materials);
    if (!shapes) return fail(shapes.error());
    const auto mass = read_mass(*stored.mass());
    if (!mass) return fail(mass.error());
    auto mesh = stored.mesh() != nullptr ? read_piece_mesh(*stored.mesh(), art_material_count) : PieceMesh{};
    if (!mesh) return fail(mesh.error());
    return CookedPiece{stored.parent(), std::move(*shapes), *mass, std::move(*mesh)};
}

}  // namespace

Result<Offset<phys::Fracture>> write_fracture(FlatBufferBuilder& builder, const CookedFracture& fracture) {
    std::vector<Offset<phys::Piece>> pieces;
    for (const CookedPiece& piece : fracture.pieces) {
        const auto shapes = write_shapes(builder, piece.shapes);
        if (!shapes) return fail(shapes.error());
        const auto mesh = write_piece_mesh(builder, piece.mesh);
        if (!mesh) return fail(mesh.error());
        const auto mass = write_mass(builder, piece.mass);
        pieces.push_back(phys::CreatePiece(builder, piece.parent, *shapes, mass, *mesh));
    }
    return check_room(builder, sizeof(CookedBond) * fracture.bonds.size()).map([&] {
        const auto piece_list = builder.CreateVector(pieces);
        const auto bonds = write_structs<phys::Bond>(builder, fracture.bonds);
        const auto art_materials = builder.CreateVectorOfStrings(fracture.art_materials);
        const auto interior = builder.CreateString(fracture.interior_material);
        return phys::CreateFracture(builder, piece_list, bonds, art_materials, interior);
    });
}

Result<> read_fracture(const phys::Fracture& stored, CookedAsset& asset) {
    auto fracture = std::make_shared<CookedFracture>();
    for (std::uint32_t k = 0; stored.art_materials() != nullptr && k < stored.art_materials()->size(); ++k)
        fracture->art_materials.push_back(stored.art_materials()->Get(k)->str());
    fracture->interior_material = GetString(stored.interior_material());
    fracture->bonds = read_vector<CookedBond>(stored.bonds());
    for (const phys::Piece* piece : *stored.pieces()) {
        Result<CookedPiece> read = read_piece(*piece, asset, fracture->art_materials.size());
        if (!read) return fail(read.error());
        fracture->pieces.push_back(std::move(*read));
    }
    if (asset.shapes.empty() || !asset.mass) return fail("a destructible has no shapes or no mass of its own");
    asset.fracture = std::move(fracture);

    // The runtime checks the tree, the masses and the bonds.
    return make_fracture_tree(asset).map([](const physcore::FractureTree& /*tree*/) {});
}

}  // namespace formats::cooked
