#pragma once

#include "formats/scene_file/filters.h"
#include "formats/scene_file/scene_file.h"
#include "formats/scene_file/shapes.h"

namespace formats::scene_file {

/// The scene so far, and what its later parts refer to.
struct Reader {
    SceneFile& scene;
    Filters filters;
    Shapes shapes;
    Names bodies{"body"};
    Names joints{"joint"};
    Names ragdolls{"ragdoll"};
};

[[nodiscard]] SceneFileBody read_body(Reader& reader, const Field& field);

/// Refuses each of these keys that is there.
void refuse_for_destructible(const Field& field, const Words& keys);

/// A body with the key "character", and an action on one.
[[nodiscard]] SceneFileBody read_character(Reader& reader, const Field& field);
[[nodiscard]] action::Any read_character_action(const Field& field, std::string_view verb);

/// Adds its bodies and joints to the scene.
void read_ragdoll(Reader& reader, const Field& field);

/// The keys that an action can change.
[[nodiscard]] Words body_property_keys();
void read_body_properties(Reader& reader, const Field& field, physcore::DVec3 origin, physcore::BodyDef& def);

[[nodiscard]] SceneFileJoint read_joint(Reader& reader, const Field& field);

/// Reads the keys of its type over `kind`. `other_keys` may stand beside them.
void read_joint_properties(const Field& field, const Words& other_keys, physcore::JointKind& kind);

/// From the key "type".
[[nodiscard]] physcore::JointKind read_joint_type(const Field& type);

void read_cloths(Reader& reader, const Field& list, const std::filesystem::path& folder);

/// From the keys "time" and "until".
[[nodiscard]] TickRange read_ticks(const SceneFile& scene, const Field& field);

[[nodiscard]] std::vector<SceneAction> read_actions(Reader& reader, const std::vector<Field>& fields);
[[nodiscard]] std::vector<SceneQuery> read_queries(Reader& reader, const std::vector<Field>& fields);

}  // namespace formats::scene_file
