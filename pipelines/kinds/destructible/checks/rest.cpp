// Leaves a destructible alone, and draws its pieces and the loads on its bonds.

#include "formats/preview/parts.h"
#include "formats/text/quantity.h"
#include "pipelines/kinds/destructible/checks/checks.h"
#include "pipelines/kinds/destructible/fracture_trial.h"
#include "pipelines/kinds/destructible/kind.h"

#include <fmt/core.h>

#include <algorithm>

namespace pipelines::destructible {

using namespace physcore;
using formats::Layer;
using formats::Paint;
using formats::Part;

namespace {

/// At the slider's end each piece is twice as far from the middle, and siblings stay a little closer together.
constexpr double kTopSpread = 1;
constexpr double kInnerSpread = 0.7;

std::vector<Vec3> explode_shifts(const formats::CookedFracture& fracture) {
    std::vector<Vec3> shifts(fracture.pieces.size());
    for (std::size_t index = 1; index < shifts.size(); ++index) {
        const formats::CookedPiece& piece = fracture.pieces[index];
        const DVec3 away = piece.mass.center - fracture.pieces[piece.parent].mass.center;
        shifts[index] = shifts[piece.parent] + to_float(away * (piece.parent == 0 ? kTopSpread : kInnerSpread));
    }
    return shifts;
}

/// An attribute is kept only if every mesh has it.
void append_mesh(Part& part, const formats::CookedFracture& fracture, std::uint32_t leaf) {
    const formats::PieceMesh mesh = drawn_mesh(fracture.pieces[leaf].mesh, formats::PieceLook::kIntact);
    const auto named = std::ranges::find(fracture.art_materials, fracture.interior_material);
    const int interior =
        named == fracture.art_materials.end() ? -1 : static_cast<int>(named - fracture.art_materials.begin());
    const auto first = static_cast<std::uint32_t>(part.positions.size());
    part.positions.insert(part.positions.end(), mesh.positions.begin(), mesh.positions.end());
    part.normals.insert(part.normals.end(), mesh.normals.begin(), mesh.normals.end());
    part.uvs.insert(part.uvs.end(), mesh.uvs.begin(), mesh.uvs.end());
    if (part.normals.size() != part.positions.size()) part.normals.clear();
    if (part.uvs.size() != part.positions.size()) part.uvs.clear();
    for (const auto& [a, b, c] : mesh.triangles) part.triangles.push_back({first + a, first + b, first + c});
    for (const std::int32_t material : mesh.materials)
        part.materials.push_back(material == formats::kInteriorMaterial ? interior : material);
}

std::string piece_label(const formats::CookedFracture& fracture, std::uint32_t piece) {
    return fmt::format("Piece {}, {}", piece, formats::mass_text(fracture.pieces[piece].mass.mass));
}

std::vector<Layer> level_layers(const formats::CookedAsset& asset, const FractureTree& tree,
                                const std::vector<Vec3>& shifts) {
    const formats::CookedFracture& fracture = *asset.fracture;
    std::vector<int> depths(fracture.pieces.size());
    for (std::size_t index = 1; index < depths.size(); ++index)
        depths[index] = depths[fracture.pieces[index].parent] + 1;
    const int deepest = std::max(std::ranges::max(depths), 1);

    std::vector<Layer> layers;
    for (int level = 1; level <= deepest; ++level) {
        Layer& layer = layers.emplace_back(Layer{.id = level == deepest ? "pieces" : fmt::format("pieces-{}", level),
                                                 .group = "Fracture level",
                                                 .visible = level == deepest,
                                                 .replaces_art = true});
        for (std::uint32_t piece = 0; piece < depths.size(); ++piece) {
            const bool is_leaf = tree.leaves(piece).front() == piece;
            if (depths[piece] > level || (depths[piece] < level && !is_leaf)) continue;
            Part& part = layer.parts.emplace_back(Part{.name = piece_label(fracture, piece),
                                                       .paint = Paint::kArt,
                                                       .pose = {asset.origin},
                                                       .track = piece_track(piece),
                                                       .explode = shifts[piece]});
            for (const std::uint32_t leaf : tree.leaves(piece)) append_mesh(part, fracture, leaf);
        }
        layer.title = fmt::format("Level {}: {}", level, formats::count_text(layer.parts.size(), "piece"));
    }
    return layers;
}

Layer piece_collision_layer(const formats::CookedAsset& asset, const FractureTree& tree,
                            const std::vector<Vec3>& shifts) {
    Layer layer{.id = "piece-collision", .title = "Collision of the pieces"};
    for (const std::uint32_t leaf : tree.leaves()) {
        Part part =
            formats::shape_part(tree.pieces()[leaf].shape, {asset.origin}, Paint::kCollision, piece_track(leaf));
        part.name = piece_label(*asset.fracture, leaf);
        part.category = static_cast<int>(layer.parts.size());
        part.explode = shifts[leaf];
        layer.parts.push_back(std::move(part));
    }
    return layer;
}

/// Each bond runs from one centre of mass through its face to the other.
Layer bond_layer(const formats::CookedAsset& asset, const FractureTree& tree, std::span<const float> strains) {
    Part part{.name = "Bonds", .paint = Paint::kValues, .pose = {asset.origin}};
    for (std::size_t index = 0; index < tree.bonds().size(); ++index) {
        const FractureBond& bond = tree.bonds()[index];
        for (const std::uint32_t leaf : {bond.a, bond.b}) {
            if (leaf == kNoPiece) continue;
            const auto first = static_cast<std::uint32_t>(part.positions.size());
            part.positions.insert(part.positions.end(), {bond.center, tree.pieces()[leaf].mass.center});
            part.values.insert(part.values.end(), 2, 100 * strains[index]);
            part.lines.push_back({first, first + 1});
        }
    }
    return {.id = "bonds",
            .title = "Bonds",
            .replaces_art = true,
            .scale = {"Load at rest, of the strength", "%", 0, 100},
            .parts = {std::move(part)}};
}

/// One layer for each level of the tree, the last of which is "pieces"; the leaves' collision; and the bonds.
std::vector<Layer> piece_layers(const formats::CookedAsset& asset, const FractureTree& tree,
                                std::span<const float> strains) {
    const std::vector<Vec3> shifts = explode_shifts(*asset.fracture);
    std::vector<Layer> layers = level_layers(asset, tree, shifts);
    layers.push_back(piece_collision_layer(asset, tree, shifts));
    if (!tree.bonds().empty()) layers.push_back(bond_layer(asset, tree, strains));
    return layers;
}

}  // namespace

Result<ScenarioResult> rest_destructible(const formats::CookedAsset& asset, const ValidateDef& def) {
    const Result<RestingObject> object = RestingObject::make(asset, def.settings.sim.hz);
    if (!object) return fail(object.error());
    FractureTrial trial(*object, def.executor, "rest", "Left alone");
    trial.run_for(kRestingSeconds * object->slowness);
    const Result<formats::Replay> replay = trial.finish();
    if (!replay) return fail(replay.error());

    const std::span<const float> strains = trial.peak_strains();
    const auto worst = static_cast<std::size_t>(std::ranges::max_element(strains) - strains.begin());
    const double strain = strains.empty() ? 0 : strains[worst];
    ScenarioResult result{.metrics = {{"rest_strain", strain}},
                          .replays = {*replay},
                          .visuals = {piece_layers(asset, object->tree, strains)}};
    const std::size_t pieces = trial.fragments().size();
    if (pieces == 1 && !trial.first_break() && strain <= 1) return result;

    // Where it starts, on the object as authored.
    DVec3 position = asset.mass->center;
    if (strain > 1) position = asset.origin + to_double(object->tree.bonds()[worst].center);
    if (trial.first_break()) position = asset.origin + inverse(object->body.pose) * trial.first_break()->position;
    const std::string outcome = pieces > 1            ? "breaks it into " + formats::count_text(pieces, "piece")
                                : trial.first_break() ? "tears it from its anchors"
                                                      : "cracks it";
    result.findings.push_back(raise({.rule = "fracture.collapses",
                                     .message = fmt::format("With nothing touching it, its own weight of {} {}.",
                                                            formats::mass_text(object->mass()), outcome),
                                     .position = position,
                                     .measured = pieces > 1 ? static_cast<double>(pieces) : strain,
                                     .limit = 1,
                                     .unit = pieces > 1 ? "pieces" : "",
                                     .setting = def.settings.fracture.strength ? R"({"fracture.strength": null})" : "",
                                     .replay = "rest"}));
    return result;
}

}  // namespace pipelines::destructible
