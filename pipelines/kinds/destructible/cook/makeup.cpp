#include "pipelines/kinds/destructible/cook/makeup.h"

#include "formats/text/matching.h"
#include "formats/text/quantity.h"
#include "pipelines/core/recognise/substances.h"
#include "pipelines/core/recognise/vocabulary.h"
#include "pipelines/kinds/destructible/kind.h"
#include "pipelines/kinds/destructible/piece_names.h"

#include <fmt/format.h>

#include <set>

namespace pipelines::destructible {
namespace {

using cutting::Breaking;

/// The walls of something hollow, as shares of its diagonal. A crate of 1 m gets boards of 4 cm.
constexpr double kWoodenWall = 0.024;
constexpr double kOtherWall = 0.014;

/// A blended material that hides less than this of what is behind it is glass.
constexpr float kGlassAlpha = 0.9f;

/// A surface is the back of glass when this share of its triangles double those of glass.
constexpr double kBackingShare = 0.75;

constexpr std::string_view kGlazedWords = "window glazed glazing pane skylight storefront shopfront";

/// Words that tell a material, and are not among the substances because they first of all name things.
constexpr std::pair<std::string_view, Substance> kMaterialWords[] = {
    {"plank board beam lumber log", Substance::kWood},
    {"brick masonry plaster stucco cobble cobblestone", Substance::kStone},
    {"pane glazing", Substance::kGlass},
    {"glaze pottery stoneware", Substance::kCeramic}};

/// Things whose row of the vocabulary gives the substance of their neighbours there.
constexpr std::pair<std::string_view, Substance> kThingWords[] = {
    {"door doorframe gate shutter window fence fencing palisade picket", Substance::kWood},
    {"drum", Substance::kMetal}};

struct MadeOf {
    Substance substance = Substance::kWood;

    /// A clause that the name of the substance completes.
    std::string reason;
};

class SubstanceReader {
public:
    explicit SubstanceReader(const CookContext& work) : work_(work), vocabulary_(substance_words(work.settings)) {}

    [[nodiscard]] std::optional<MadeOf> of_material(const std::string& name) const {
        const auto material = std::ranges::find(work_.scene.materials, name, &formats::SceneMaterial::name);
        const bool blends =
            material != work_.scene.materials.end() && material->alpha_mode == formats::AlphaMode::kBlend;
        if (const std::optional<Substance> named = read(name))
            return MadeOf{*named, fmt::format("its material \"{}\" says", name)};
        if (blends && (material->base_color[3] < kGlassAlpha || names_one_of(name, kGlazedWords)))
            return MadeOf{Substance::kGlass, fmt::format("its material \"{}\" is transparent, like", name)};
        return {};
    }

    [[nodiscard]] std::optional<MadeOf> of_node(const std::string& name) const {
        const std::optional<Substance> named = read(name);
        return named ? std::optional(MadeOf{*named, fmt::format("its node \"{}\" says", name)}) : std::nullopt;
    }

    /// `without_glass` is for when the materials show which of it is the glass that a name speaks of.
    [[nodiscard]] std::optional<MadeOf> of_asset(bool without_glass) const {
        const auto& [thing, word, is_exact] = work_.identity.subject;
        const auto counts = [&](Substance substance) { return !without_glass || substance != Substance::kGlass; };
        if (const std::optional<Substance> named = work_.identity.substance; named && counts(*named))
            return MadeOf{*named, "its names say"};
        if (thing == nullptr || !counts(thing->substance)) return {};
        MadeOf usual{thing->substance, fmt::format("{} is usually", formats::with_article(word))};
        for (const auto& [words, substance] : kThingWords) {
            if (names_one_of(word, words)) usual.substance = substance;
        }
        return usual;
    }

private:
    /// With those of a studio's words that stand for a substance.
    static Vocabulary substance_words(const formats::Settings& settings) {
        std::vector<formats::WordRule> rules;
        std::ranges::copy_if(settings.recognise.words, std::back_inserter(rules), [](const formats::WordRule& rule) {
            return static_cast<bool>(Vocabulary::make({}, {&rule, 1}));
        });
        return Vocabulary::make({}, rules).value();
    }

    [[nodiscard]] std::optional<Substance> read(std::string_view name) const {
        if (const std::optional<Substance> named = vocabulary_.read(name).substance) return named;
        for (const auto& [words, substance] : kMaterialWords) {
            if (names_one_of(name, words)) return substance;
        }
        return {};
    }

    const CookContext& work_;
    Vocabulary vocabulary_;
};

Breaking how_it_breaks(Substance substance, const Thing* thing) {
    switch (substance) {
        case Substance::kWood:
            return Breaking::kWood;
        case Substance::kStone:
            return Breaking::kStone;
        case Substance::kGlass:
        case Substance::kIce:
            return Breaking::kGlass;
        // A brick or a figurine has no wall to make shards of.
        case Substance::kCeramic:
            return thing == nullptr || thing->is_hollow || thing->form == Form::kLump ? Breaking::kPottery
                                                                                      : Breaking::kStone;
        default:
            return Breaking::kPlain;
    }
}

std::string_view own_name(const CookContext& work) {
    const std::string_view path = work.asset.source.path;
    return work.group.name.empty() ? path.substr(path.rfind('/') + 1) : work.group.name;
}

bool is_glass(const std::optional<MadeOf>& made) { return made && made->substance == Substance::kGlass; }

/// SketchUp writes each face twice, and gives the side that was not painted a default material.
void spread_glass_to_backs(const Mesh& mesh, std::vector<std::optional<MadeOf>>& materials) {
    using Place = std::array<std::array<double, 3>, 3>;
    const auto place_of = [&](std::size_t triangle) {
        Place place{};
        std::ranges::transform(corners_of(mesh.positions, mesh.triangles[triangle]), place.begin(),
                               [](DVec3 corner) { return std::array{corner.x, corner.y, corner.z}; });
        std::ranges::sort(place);
        return place;
    };
    std::set<Place> glazed;
    for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
        if (is_glass(materials[mesh.tags[t]])) glazed.insert(place_of(t));
    }
    if (glazed.empty()) return;
    std::vector<double> surplus(materials.size());
    for (std::size_t t = 0; t < mesh.triangles.size(); ++t)
        surplus[mesh.tags[t]] += (glazed.contains(place_of(t)) ? 1 : 0) - kBackingShare;
    const std::optional<MadeOf> glass = *std::ranges::find_if(materials, is_glass);
    for (std::size_t tag = 0; tag < materials.size(); ++tag) {
        if (!materials[tag] && surplus[tag] > 0) materials[tag] = glass;
    }
}

void read_stuffs(const CookContext& work, JudgedMakeup& judged) {
    const SubstanceReader reader(work);
    std::vector<std::optional<MadeOf>> materials;
    materials.reserve(work.art.surfaces.size());
    for (const ArtSurface& surface : work.art.surfaces) materials.push_back(reader.of_material(surface.material.name));
    spread_glass_to_backs(work.art.mesh, materials);
    const bool shows_glass = std::ranges::any_of(materials, is_glass);
    const bool names_glass = shows_glass || std::ranges::any_of(work.art.surfaces, [&](const ArtSurface& surface) {
                                 return is_glass(reader.of_node(surface.node_name));
                             });
    const std::optional<MadeOf> whole = reader.of_asset(names_glass);
    for (std::size_t tag = 0; tag < materials.size(); ++tag) {
        const ArtSurface& surface = work.art.surfaces[tag];
        std::optional<MadeOf> made = materials[tag];
        if (!made) made = reader.of_node(surface.node_name);
        if (shows_glass && !materials[tag] && is_glass(made)) made.reset();
        cutting::Stuff& stuff = judged.makeup.stuffs[tag];
        stuff.may_be_pane =
            !made && (names_one_of(own_name(work), kGlazedWords) || names_one_of(surface.node_name, kGlazedWords) ||
                      names_one_of(surface.material.name, kGlazedWords));
        if (!made) made = whole;
        if (!made) continue;
        stuff.breaking = how_it_breaks(made->substance, work.identity.subject.thing);
        judged.reasons.try_emplace(stuff.breaking,
                                   fmt::format("{} {}", made->reason, facts_of(made->substance).name()));
        judged.substances.try_emplace(stuff.breaking, made->substance);
    }
}

bool is_unbreakable(const CookContext& work, const ArtSurface& surface) {
    return std::ranges::any_of(work.settings.fracture.unbreakable, [&](const std::string& glob) {
        for (int node = surface.node; node >= 0; node = work.scene.nodes[node].parent) {
            if (formats::matches_name(glob, work.scene.nodes[node].name)) return true;
        }
        return formats::matches_name(glob, surface.material.name);
    });
}

/// What the leaves of one sort become.
std::string_view outcome_of(const cutting::TreePiece& leaf, cutting::Hollowing hollowing, const JudgedMakeup& judged) {
    using enum cutting::Hollowing;
    const auto known = judged.substances.find(leaf.breaking);
    const auto is_of = [&](Substance substance) {
        return known != judged.substances.end() && known->second == substance;
    };
    if (is_of(Substance::kIce)) return leaf.is_pane ? "Flat ice breaks into radial shards" : "Ice breaks into shards";
    if (leaf.is_pane) return "Flat glass breaks into radial shards";
    if (leaf.breaking == Breaking::kWood) {
        return hollowing == kSides    ? "Wood breaks into boards"
               : hollowing == kStaves ? "Wood breaks into boards, as staves and heads"
                                      : "Wood parts at its joints and breaks into splinters";
    }
    if (hollowing != kNone || leaf.breaking == Breaking::kGlass || leaf.breaking == Breaking::kPottery)
        return leaf.breaking == Breaking::kGlass ? "Glass breaks into shards" : "Its wall breaks into shards";
    if (is_of(Substance::kCeramic)) return "Thick ceramic breaks into chunks";
    return leaf.breaking == Breaking::kStone ? "Stone breaks into chunks"
                                             : "What has no pattern of its own breaks into balanced chunks";
}

}  // namespace

JudgedMakeup judge_makeup(const CookContext& work) {
    using enum formats::FracturePattern;
    const formats::Settings& settings = work.settings;
    const formats::FracturePattern pattern = settings.fracture.pattern;
    JudgedMakeup judged{{.stuffs = std::vector<cutting::Stuff>(work.art.surfaces.size())}};
    cutting::Makeup& makeup = judged.makeup;
    if (pattern == kAuto || pattern == kShards) read_stuffs(work, judged);
    for (std::size_t tag = 0; tag < makeup.stuffs.size(); ++tag) {
        cutting::Stuff& stuff = makeup.stuffs[tag];
        if (pattern == kBoards) stuff = {Breaking::kWood};
        if (pattern == kShards && stuff.breaking != Breaking::kGlass) stuff.breaking = Breaking::kPottery;
        if (is_unbreakable(work, work.art.surfaces[tag])) stuff = {Breaking::kNever};
    }

    const Thing* thing = work.identity.subject.thing;
    const formats::MassModel model = settings.mass.model;
    const bool seems_hollow = model == formats::MassModel::kShell ||
                              (model == formats::MassModel::kAuto && thing != nullptr && thing->is_hollow);
    makeup.is_hollow = pattern == kAuto ? seems_hollow : pattern == kShards || pattern == kBoards;
    const bool has_wood = std::ranges::count(makeup.stuffs, Breaking::kWood, &cutting::Stuff::breaking) > 0;
    makeup.wall =
        settings.mass.thickness_m.value_or((has_wood ? kWoodenWall : kOtherWall) * work.solid->bounds.diagonal());
    return judged;
}

formats::Finding describe_patterns(const JudgedMakeup& judged, const cutting::PieceTree& tree) {
    std::map<std::pair<bool, Breaking>, std::pair<const cutting::TreePiece*, std::size_t>> sorts;
    for (const cutting::TreePiece& piece : tree.pieces) {
        if (piece.is_leaf) ++sorts.try_emplace({!piece.is_pane, piece.breaking}, &piece, 0).first->second.second;
    }
    const bool is_named_whole =
        std::ranges::count(judged.makeup.stuffs, Breaking::kNever, &cutting::Stuff::breaking) > 0;
    std::vector<std::string> sentences;
    for (const auto& [sort, leaves] : sorts) {
        const auto& [leaf, count] = leaves;
        const auto known = judged.reasons.find(leaf->breaking);
        const std::string_view reason = known != judged.reasons.end()        ? std::string_view(known->second)
                                        : leaf->is_pane                      ? "it fills the opening of a window"
                                        : leaf->breaking != Breaking::kNever ? "nothing says what it is made of"
                                        : is_named_whole                     ? "fracture.unbreakable says so"
                                                                             : "it only frames the glass";
        const std::string pieces = formats::count_text(count, "piece");
        if (!judged.makeup.pieces.empty()) {
            sentences.push_back(fmt::format("It keeps the {} that its artist cut, because {}.", pieces, reason));
        } else if (leaf->breaking == Breaking::kNever) {
            sentences.push_back(fmt::format("The rest stays whole ({}), because {}.", pieces, reason));
        } else {
            sentences.push_back(
                fmt::format("{} ({}), because {}.", outcome_of(*leaf, tree.hollowing, judged), pieces, reason));
        }
    }
    if (tree.has_own_walls)
        sentences.push_back(fmt::format("It is given walls about {} thick.", formats::length_text(judged.makeup.wall)));
    return raise({.rule = "fracture.pattern", .message = fmt::format("{}", fmt::join(sentences, " "))});
}

}  // namespace pipelines::destructible
