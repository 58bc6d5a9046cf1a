#include "formats/cooked/fracture.h"

namespace formats {

using namespace physcore;

namespace {

/// Empty when there are no shapes.
Result<Shape> join_shapes(const CookedAsset& asset, const std::vector<CookedShape>& shapes) {
    if (shapes.empty()) return Shape{};
    std::vector<CompoundChild> children;
    for (const CookedShape& part : shapes) {
        if (part.material >= asset.materials.size()) return fail("a shape names a material that the asset lacks");
        children.push_back({part.shape, part.transform});
        // A lone material is left to the body, where the caller can change it.
        if (asset.materials.size() > 1) children.back().material = asset.materials[part.material].surface;
    }
    const bool single = children.size() == 1 && children[0].transform == Transform{} && !children[0].material;
    return single ? children[0].shape : make_shape(std::move(children));
}

}  // namespace

PieceMesh drawn_mesh(const PieceMesh& mesh, PieceLook look) {
    PieceMesh drawn = mesh;
    if (mesh.faces.empty()) return drawn;
    drawn.triangles.clear();
    drawn.materials.clear();
    drawn.faces.clear();
    for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
        const PieceFace face = mesh.faces[t];
        if (face == PieceFace::kClosing || (face == PieceFace::kInSight && look == PieceLook::kIntact)) continue;
        const auto [a, b, c] = mesh.triangles[t];
        const bool turns = face == PieceFace::kTurnedArt;
        drawn.triangles.push_back({a, turns ? c : b, turns ? b : c});
        drawn.materials.push_back(mesh.materials[t]);
        drawn.faces.push_back(turns ? PieceFace::kArt : face);
    }
    return drawn;
}

float bending_strength(const CookedBond& bond) {
    return FractureBond{.area = bond.area, .strength = bond.strength, .bending = bond.bending}.bending_strength();
}

std::vector<std::uint32_t> leaf_pieces(const CookedFracture& fracture) {
    std::vector<bool> is_parent(fracture.pieces.size());
    for (const CookedPiece& piece : fracture.pieces) {
        if (piece.parent >= 0 && piece.parent < std::ssize(is_parent)) is_parent[piece.parent] = true;
    }
    std::vector<std::uint32_t> leaves;
    for (std::uint32_t piece = 0; piece < is_parent.size(); ++piece) {
        if (!is_parent[piece]) leaves.push_back(piece);
    }
    return leaves;
}

Result<FractureTree> make_fracture_tree(const CookedAsset& asset) {
    if (!asset.fracture) return fail("the asset was not cooked as a destructible");
    std::vector<FracturePiece> pieces;
    for (const CookedPiece& piece : asset.fracture->pieces) {
        const bool borrows = pieces.empty() && piece.shapes.empty();
        Result<Shape> shape = join_shapes(asset, borrows ? asset.shapes : piece.shapes);
        if (!shape) return fail(shape.error());
        // Triangles cannot move, so the whole then collides as its children.
        if (borrows && *shape && shape->has_mesh()) shape = Shape{};
        const CookedMass& mass = piece.mass;
        pieces.push_back(
            {static_cast<std::uint32_t>(piece.parent),
             *shape,
             {static_cast<float>(mass.mass), to_float(mass.center - asset.origin), to_float(mass.inertia)}});
    }
    std::vector<FractureBond> bonds;
    bonds.reserve(asset.fracture->bonds.size());
    for (const CookedBond& bond : asset.fracture->bonds) {
        bonds.push_back({static_cast<std::uint32_t>(bond.a), static_cast<std::uint32_t>(bond.b), bond.area,
                         bond.strength, bond.center, bond.normal, bond.bending});
    }
    return FractureTree::create(std::move(pieces), std::move(bonds));
}

}  // namespace formats
