#include "formats/settings/table.h"
#include "formats/text/quantity.h"
#include "pipelines/core/cook/cook_context.h"
#include "pipelines/core/cook/mass_metrics.h"
#include "pipelines/geometry/cutting/fracture.h"
#include "pipelines/kinds/destructible/cook/makeup.h"
#include "pipelines/kinds/destructible/kind.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace pipelines::destructible {
namespace {

using physcore::Result;

/// The solid is found again, since the first one's tags name only a node and a material.
Result<TracedSolid> trace_solid(const CookContext& work) {
    if (std::optional<TracedSolid> matched = match_solid(work.art.mesh, *work.solid)) return std::move(*matched);
    Mesh numbered = work.art.mesh;
    std::iota(numbered.tags.begin(), numbered.tags.end(), 0U);
    Result<Solid> solid =
        build_solid(std::move(numbered), {.sheet_thickness = work.solid->sheet_thickness, .wrap_clutter = false});
    if (!solid) return physcore::fail(solid.error());
    TracedSolid traced{std::move(*solid)};
    traced.sources = traced.solid.surface.tags;
    for (std::uint32_t& tag : traced.solid.surface.tags) tag = work.art.mesh.tags[tag];
    return traced;
}

std::vector<DVec3> anchored_sides(const CookContext& work) {
    if (!work.settings.stated.contains("fracture.anchors") && work.asset.motion == physcore::Motion::kStatic)
        return {{0, -1, 0}};
    constexpr std::string_view kSides[] = {"left", "right", "bottom", "top", "back", "front"};
    std::vector<DVec3> sides;
    for (const std::string& word : work.settings.fracture.anchors) {
        const auto side = static_cast<int>(std::ranges::find(kSides, word) - std::begin(kSides));
        sides.emplace_back()[side / 2] = side % 2 == 0 ? -1 : 1;
    }
    return sides;
}

/// Whether the whole was weighed as a solid of a given density, and not as the thing that it is.
bool is_weighed_by_density(const CookContext& work) {
    const formats::Settings& settings = work.settings;
    if (settings.mass.kg || settings.mass.model == formats::MassModel::kShell ||
        (work.authored.mass && !settings.stated.contains("mass.density")))
        return false;
    return settings.mass.model == formats::MassModel::kSolid || settings.mass.thickness_m ||
           std::ranges::any_of(work.art.surfaces, &ArtSurface::is_density_stated);
}

FractureDef fracture_def(const CookContext& work, const cutting::Makeup& makeup) {
    using enum cutting::Pattern;
    const formats::Settings& settings = work.settings;
    using Asked = formats::FracturePattern;
    const Asked pattern = settings.fracture.pattern;
    FractureDef def{.cuts = {.levels = settings.fracture.levels,
                             .pattern = pattern == Asked::kVoronoi     ? kVoronoi
                                        : pattern == Asked::kSplinters ? kSplinters
                                        : pattern == Asked::kRadial    ? kRadial
                                                                       : kBalanced,
                             .seed = static_cast<std::uint64_t>(settings.fracture.seed),
                             .grain = settings.fracture.grain,
                             .roughness = settings.fracture.roughness,
                             .max_triangles = triangle_budget(work)},
                    .hulls = {work.tolerance(), settings.fracture.max_hulls, settings.collision.max_vertices},
                    .mass = mass_def(work),
                    .anchors = anchored_sides(work)};
    if (settings.fracture.center) def.cuts.center = *settings.fracture.center - work.asset.origin;
    def.cuts.makeup = makeup;
    def.cuts.spares_frames = pattern == Asked::kAuto && settings.fracture.unbreakable.empty();
    def.cuts.varies_roughness = !settings.stated.contains("fracture.roughness");
    def.cuts.adds_for_panes = !settings.stated.contains("fracture.levels");
    def.weighs_walls = is_weighed_by_density(work);
    return def;
}

/// The intact object must weigh and turn as its pieces do.
void weigh_as_walls(CookContext& work, formats::CookedMass& mass, const MassProperties& walls) {
    if (is_weighed_by_density(work)) work.report.mass_reason = "Its walls are weighed at their density.";
    mass = {walls.mass,          walls.volume, walls.center + work.asset.origin, walls.inertia, walls.principal_moments,
            walls.principal_axes};
    for (const formats::Metric& metric : mass_metrics(mass))
        std::ranges::find(work.report.metrics, metric.name, &formats::Metric::name)->value = metric.value;
}

/// Empty when the settings make sense together.
std::string fault_in_cut_settings(const formats::Settings& settings) {
    if (const Result<int> leaves = cutting::count_leaves(settings.fracture.levels); !leaves)
        return fmt::format("fracture.levels: {}.", leaves.error().message);
    if (settings.fracture.grain == DVec3{}) return "fracture.grain must be a direction, not [0, 0, 0].";
    return {};
}

/// A setting of another pattern would be passed over in silence.
void note_unused_cut_settings(const formats::Settings& settings, const cutting::PieceTree& tree, Findings& findings) {
    const auto note = [&](std::string_view key, std::string_view pattern, bool is_used) {
        if (is_used || chosen_word(settings, "fracture.pattern") == pattern) return;
        findings.push_back(
            raise({.rule = "import.ignored",
                   .message = fmt::format("{} was not used, because fracture.pattern is not {}.", key, pattern),
                   .setting = fmt::format(R"({{"fracture.pattern":"{}"}})", pattern)}));
    };
    const bool has_wood = std::ranges::count(tree.pieces, cutting::Breaking::kWood, &cutting::TreePiece::breaking) > 0;
    if (settings.fracture.grain) note("fracture.grain", "splinters", has_wood);
    if (settings.fracture.center)
        note("fracture.center", "radial", std::ranges::any_of(tree.pieces, &cutting::TreePiece::is_pane));
}

/// Shards that fit their frame exactly wedge in it, and would throw back what broke them.
void give_clearance(physcore::ConvexHull& shard) {
    constexpr float kScale = 0.97f;
    physcore::Vec3 middle;
    for (const physcore::Vec3 vertex : shard.vertices) middle += vertex / static_cast<float>(shard.vertices.size());
    for (physcore::Vec3& vertex : shard.vertices) vertex = lerp(middle, vertex, kScale);
    for (physcore::Plane& plane : shard.planes)
        plane.offset += (1 - kScale) * (dot(plane.normal, middle) - plane.offset);
}

Result<formats::CookedPiece> cook_piece(CookContext& work, const Fracture& cut, std::size_t index) {
    const MassProperties& body = cut.masses[index];
    formats::CookedPiece piece{.parent = cut.tree.pieces[index].parent,
                               .mass = {body.mass, body.volume, body.center + work.asset.origin, body.inertia,
                                        body.principal_moments, body.principal_axes}};
    for (const ConvexShape& hull : cut.hulls[index]) {
        physcore::ConvexHull geometry = std::get<physcore::ConvexHull>(hull.geometry);
        if (cut.tree.pieces[index].is_pane) give_clearance(geometry);
        const Result<physcore::Shape> shape = physcore::make_shape(std::move(geometry));
        if (!shape) return physcore::fail(shape.error());
        const ArtSurface& surface = work.art.surfaces[hull.tag];
        piece.shapes.push_back({*shape, hull.transform, work.material_index(surface.material), surface.node_name});
    }
    return piece;
}

/// As for a whole prop: smaller bodies are within the solver's tolerances of having no size. Metres.
constexpr double kShortestPiece = 0.01;

/// A piece this many times as long as it is wide spins about its length too fast to simulate.
constexpr double kNeedleAspect = 100;

/// The sides of the box with the same mass and inertia, the shortest first.
std::array<double, 3> equivalent_box(const MassProperties& body) {
    const DVec3 moments = body.principal_moments;
    std::array<double, 3> sides{};
    for (int axis = 0; axis < 3; ++axis)
        sides[axis] = std::sqrt(std::max(0.0, 6 * (moments.x + moments.y + moments.z - 2 * moments[axis]) / body.mass));
    std::ranges::sort(sides);
    return sides;
}

void check_leaves(const CookContext& work, const Fracture& fracture, Findings& findings) {
    std::size_t crumbs = 0, needles = 0, smallest = 0, thinnest = 0;
    double least_length = kShortestPiece, most_aspect = kNeedleAspect;
    for (std::size_t index = 1; index < fracture.masses.size(); ++index) {
        if (!fracture.tree.pieces[index].is_leaf) continue;
        const auto [thickness, width, length] = equivalent_box(fracture.masses[index]);
        crumbs += length < kShortestPiece ? 1 : 0;
        needles += length > kNeedleAspect * width ? 1 : 0;
        if (length < least_length) std::tie(least_length, smallest) = std::pair(length, index);
        if (length > most_aspect * width)
            std::tie(most_aspect, thinnest) = std::pair(length / std::max(width, 1e-12), index);
    }
    const auto note = [&](formats::Finding finding, std::size_t piece) {
        finding.rule = "fracture.sliver";
        finding.node = work.art.surfaces[fracture.hulls[piece][0].tag].node_name;
        finding.position = fracture.masses[piece].center + work.asset.origin;
        findings.push_back(raise(std::move(finding)));
    };
    if (crumbs > 0) {
        note({.message = fmt::format("It has {} too small to simulate well; the smallest is {} long.",
                                     formats::count_text(crumbs, "piece"), formats::length_text(least_length)),
              .measured = least_length,
              .limit = kShortestPiece,
              .unit = "m"},
             smallest);
    }
    if (needles > 0) {
        note({.message = fmt::format("It has {} too thin to simulate well; one is {} times as long as it is wide.",
                                     formats::count_text(needles, "piece"), formats::number_text(most_aspect)),
              .measured = most_aspect,
              .limit = kNeedleAspect,
              .fix = "Thicken the part, give its node the role visual, or cut it shorter with more fracture.levels."},
             thinnest);
    }
}

void note_specks(const CookContext& work, const Solid& solid, const Fracture& fracture, Findings& findings) {
    const auto& riders = fracture.tree.riders;
    const auto first = std::ranges::find(riders, true, &cutting::Rider::is_speck);
    if (first == riders.end()) return;
    const auto count = static_cast<std::size_t>(std::ranges::count(riders, true, &cutting::Rider::is_speck));
    findings.push_back(raise(
        {.rule = "fracture.sliver",
         .message =
             fmt::format("It has {} too small to be a piece, which will move with the nearest one and not collide.",
                         formats::count_text(count, "loose part")),
         .node = work.art.surfaces[solid.surface.tags[first->chunk.facets[0].origin.source]].node_name,
         .position = first->chunk.bounds().center() + work.asset.origin,
         .fix = "Nothing, if that is meant. Else move the part against the rest, or delete it."},
        formats::Severity::kInfo));
}

void check_budget(const CookContext& work, const cutting::PieceTree& tree, Findings& findings) {
    const std::size_t budget = triangle_budget(work);
    const bool over = tree.added_triangles > budget;
    if (!over && !tree.flattened) return;
    const bool broken_promise = over && work.settings.stated.contains("fracture.max_triangles");
    findings.push_back(raise(
        {.rule = "fracture.budget",
         .message = over ? fmt::format("Even flat cuts add {}.", formats::count_text(tree.added_triangles, "triangle"))
                         : "The cuts are flat, because rough ones would add too many triangles.",
         .measured = tree.added_triangles,
         .limit = budget,
         .unit = "triangles"},
        broken_promise ? formats::Severity::kWarning : formats::Severity::kInfo));
}

Findings describe_cuts(const CookContext& work, const Solid& solid, const Fracture& fracture) {
    Findings findings;
    check_leaves(work, fracture, findings);
    note_specks(work, solid, fracture, findings);
    check_budget(work, fracture.tree, findings);
    return findings;
}

}  // namespace

Result<> cook_fracture(CookContext& work) {
    if (std::string fault = fault_in_cut_settings(work.settings); !fault.empty()) {
        return work.refuse("fracture", {raise({.rule = "import.settings", .message = std::move(fault)})});
    }
    Result<TracedSolid> traced = trace_solid(work);
    if (!traced) return physcore::fail(traced.error());
    JudgedMakeup judged = judge_makeup(work);
    const bool is_chosen = work.settings.fracture.pattern == formats::FracturePattern::kAuto;
    if (std::optional<ArtistsPieces> own = is_chosen ? find_artists_pieces(work, *traced) : std::nullopt) {
        *traced = std::move(own->traced);
        judged.makeup.pieces = std::move(own->pieces);
        judged.reasons[cutting::Breaking::kNever] = std::move(own->reason);
    }
    formats::CookedMass& mass = *work.asset.mass;
    const Result<Fracture> cut = fracture(traced->solid, {mass.volume, mass.mass, mass.center - work.asset.origin},
                                          fracture_def(work, judged.makeup), work.executor);
    if (!cut) return physcore::fail(cut.error());
    if (cut->tree.has_own_walls) weigh_as_walls(work, mass, cut->masses[0]);

    formats::CookedFracture cooked{.interior_material = work.settings.fracture.interior_material};
    for (const formats::SceneMaterial& material : work.scene.materials) cooked.art_materials.push_back(material.name);
    std::vector<formats::PieceMesh> meshes = make_render_pieces(work, *traced, cut->tree);
    std::int64_t leaves = 0, triangles = 0, shapes = 0;
    for (std::size_t index = 0; index < meshes.size(); ++index) {
        Result<formats::CookedPiece> piece = cook_piece(work, *cut, index);
        if (!piece) return physcore::fail(piece.error());
        if (cut->tree.pieces[index].is_leaf) {
            ++leaves;
            triangles += std::ssize(meshes[index].triangles);
            shapes += std::ssize(piece->shapes);
        }
        piece->mesh = std::move(meshes[index]);
        cooked.pieces.push_back(std::move(*piece));
    }
    for (const cutting::Bond& bond : cut->bonds) {
        cooked.bonds.push_back(
            {bond.a, bond.b, static_cast<float>(bond.area), 0, to_float(bond.center), to_float(bond.normal)});
    }
    std::vector<bool> is_pane(cut->tree.pieces.size());
    for (std::size_t index = 0; index < is_pane.size(); ++index) is_pane[index] = cut->tree.pieces[index].is_pane;
    if (Result<> done = set_bond_strengths(work.asset, cooked, work.settings, is_pane); !done) return done;

    Findings findings = describe_cuts(work, traced->solid, *cut);
    note_unused_cut_settings(work.settings, cut->tree, findings);
    if (is_chosen) findings.push_back(describe_patterns(judged, cut->tree));
    work.report.add_check("fracture", std::move(findings));
    work.report.metrics.insert(work.report.metrics.end(), {{"pieces", leaves},
                                                           {"bonds", static_cast<std::int64_t>(cooked.bonds.size())},
                                                           {"piece_triangles", triangles},
                                                           {"piece_shapes", shapes}});
    work.asset.fracture = std::make_shared<formats::CookedFracture>(std::move(cooked));
    return {};
}

}  // namespace pipelines::destructible
