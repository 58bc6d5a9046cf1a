#include "formats/export/level/level_data.h"

#include "formats/export/json_sections.h"
#include "formats/text/quantity.h"

#include <fmt/format.h>

#include <map>

namespace formats::exporting {
namespace {

Json level_links_json(const CookedLevel& level) {
    Json links = Json::array();
    for (const LevelLink& link : level.links)
        links.push_back({{"from", json_of(link.from)}, {"to", json_of(link.to)}, {"two_way", link.two_way}});
    return links;
}

Json controller_json(const physcore::CharacterDef& def) {
    // Degrees come back from radians a little off.
    const double slope = std::round(physcore::trig::degrees(def.slope) * 1e4) / 1e4;
    return {{"radius", shortest(def.radius)},
            {"height", shortest(def.height)},
            {"step", shortest(def.step)},
            {"slope", slope},
            {"jump", shortest(def.jump)}};
}

}  // namespace

Json level_settings_json(const CookedLevel& level) {
    Json settings = {{"kind", "level"}, {"controller", controller_json(level.controller)}};
    if (level.spawn) settings["level.spawn"] = json_of(*level.spawn);
    for (const LevelGoal& goal : level.goals) settings["level.goals"].push_back(json_of(goal.position));
    if (!level.links.empty()) settings["level.links"] = level_links_json(level);
    return settings;
}

std::string kill_volume_name(std::size_t index) { return fmt::format("KillZone_{}", index); }

CookedShape as_shape(const KillVolume& volume) { return {volume.shape, volume.transform, 0, volume.node}; }

void add_level_losses(const CookedLevel& level, std::string_view target, Losses& losses) {
    std::vector<std::string> parts;
    if (!level.kill_volumes.empty()) parts.push_back(count_text(level.kill_volumes.size(), "kill volume"));
    if (level.spawn) parts.emplace_back("spawn");
    if (!level.goals.empty()) parts.push_back(count_text(level.goals.size(), "goal"));
    if (!level.links.empty()) parts.push_back(count_text(level.links.size(), "link"));
    if (!parts.empty())
        losses.push_back(fmt::format("{} has no place for the level's {}: the json target has them.", target,
                                     fmt::join(parts, ", ")));
}

Json level_json(const CookedAsset& asset) {
    constexpr const char* kKinds[] = {"art", "proxy", "blocker"};
    const CookedLevel& level = *asset.level;
    Json json = {{"controller", controller_json(level.controller)},
                 {"simplification_error", level.simplification_error},
                 {"goals", Json::array()},
                 {"links", level_links_json(level)},
                 {"kill_volumes", Json::array()}};
    if (level.spawn) json["spawn"] = {{"position", json_of(*level.spawn)}, {"node", level.spawn_node}};
    for (const LevelGoal& goal : level.goals)
        json["goals"].push_back({{"position", json_of(goal.position)}, {"node", goal.node}});
    for (const KillVolume& volume : level.kill_volumes) json["kill_volumes"].push_back(shape_json(as_shape(volume)));
    std::map<const physcore::ShapeData*, std::size_t> firsts;
    for (std::size_t index = 0; index < asset.shapes.size(); ++index) {
        const std::size_t first = firsts.try_emplace(&asset.shapes[index].shape.data(), index).first->second;
        json["shapes"].push_back(
            {{"kind", kKinds[static_cast<int>(level.shape_kinds[index])]}, {"instance_of", first}});
    }
    return json;
}

}  // namespace formats::exporting
