#pragma once

#include "formats/cooked/asset.h"
#include "physcore/fracture/fracture_tree.h"

#include <array>
#include <cstdint>
#include <string>
#include <vector>

// What a destructible has beyond a prop. Every piece lies where it does in the whole object.

namespace formats {

/// Stand for the material of a triangle that the source gave none, and for `CookedFracture::interior_material`.
inline constexpr std::int32_t kNoArtMaterial = -1;
inline constexpr std::int32_t kInteriorMaterial = -2;

/// What a triangle of a piece is, and so when it is drawn.
enum class PieceFace : std::uint8_t {
    kArt,
    kTurnedArt,  ///< Is drawn with its corners in the other order, as the source has it: a toon outline.
    kInner,      ///< Was added, and does not change the look of the intact object: most cut faces.
    kInSight,    ///< Was added, and would change it: a cut face in glass. Is drawn once the object has broken.
    kClosing,    ///< Only closes the mesh, and is never drawn, since other art stands in its place.
};

/// A piece's surface, which is closed. `drawn_mesh` gives what to draw of it.
struct PieceMesh {
    /// From `CookedAsset::origin`.
    std::vector<physcore::Vec3> positions;

    /// Each is empty, or holds a value per position. UVs start at the image's top left corner, as in glTF. Colours
    /// are red, green, blue and alpha.
    std::vector<physcore::Vec3> normals;
    std::vector<std::array<float, 2>> uvs;
    std::vector<std::array<float, 4>> colors;

    std::vector<std::array<std::uint32_t, 3>> triangles;

    /// One per triangle: an index into `CookedFracture::art_materials`, or one of the two constants above.
    std::vector<std::int32_t> materials;

    /// The UV sets after the first, each with a value per position.
    std::vector<std::vector<std::array<float, 2>>> more_uvs;

    /// Empty, or one per position, as in glTF: a unit vector, and the sign of the bitangent.
    std::vector<std::array<float, 4>> tangents;

    /// One per triangle, or empty when all are always drawn.
    std::vector<PieceFace> faces;
};

enum class PieceLook : std::uint8_t {
    kIntact,  ///< The pieces together look as the source does.
    kBroken,  ///< For a game that draws the source's own art until the first break.
};

/// The same vertices, with the triangles to draw.
[[nodiscard]] PieceMesh drawn_mesh(const PieceMesh& mesh, PieceLook look);

/// A node of the fracture tree.
struct CookedPiece {
    /// -1 for the root, which is the first piece. A parent comes before its children.
    std::int32_t parent = -1;

    /// Convex. At least one, but for the root, which collides as `CookedAsset::shapes` when it has none.
    std::vector<CookedShape> shapes;

    /// That of a parent is the sum of its children's.
    CookedMass mass;

    /// Every leaf has one. A piece without is drawn as its children.
    PieceMesh mesh;
};

/// Glue between two leaves of the tree, or an anchor between a leaf and the world.
struct CookedBond {
    /// In `CookedFracture::pieces`. `b` is -1 for an anchor.
    std::int32_t a = 0;
    std::int32_t b = -1;

    /// Of the shared face, in m2. Above 0.
    float area = 0;

    /// The pull that it bears, in newtons. Above 0.
    float strength = 0;

    /// The face's centre, from `CookedAsset::origin`, and its unit normal from `a` to `b`.
    physcore::Vec3 center;
    physcore::Vec3 normal{0, 1, 0};

    /// The bending moment that it bears, in N m. 0 stands for that of a square face of its area and strength.
    float bending = 0;
};

struct CookedFracture {
    std::vector<CookedPiece> pieces;
    std::vector<CookedBond> bonds;

    /// The names of all the source's materials, in its order.
    std::vector<std::string> art_materials;

    /// The name of `kInteriorMaterial`. Exports use the source's material of that name, if it has one.
    std::string interior_material = "interior";
};

/// `bond.bending`, or what 0 stands for.
[[nodiscard]] float bending_strength(const CookedBond& bond);

/// The pieces that have no children, in order.
[[nodiscard]] std::vector<std::uint32_t> leaf_pieces(const CookedFracture& fracture);

/// For `FractureSystem::add`, along with the body that `make_body` gives. Pieces and bonds keep their indices.
[[nodiscard]] physcore::Result<physcore::FractureTree> make_fracture_tree(const CookedAsset& asset);

}  // namespace formats
