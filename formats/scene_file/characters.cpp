#include "formats/scene_file/reader.h"

namespace formats::scene_file {

using namespace physcore;

SceneFileBody read_character(Reader& reader, const Field& field) {
    field.allow({"name", "character", "position", "filter", "present"});
    const Field size = field["character"];
    size.allow({"radius", "height", "step", "slope", "jump", "mass", "strength"});
    CharacterDef def;
    size["radius"].read(def.radius);
    size["height"].read(def.height);
    size["step"].read(def.step);
    if (size["slope"]) def.slope = size["slope"].angle(0, 85);
    size["jump"].read(def.jump);
    size["mass"].read(def.mass);
    size["strength"].read(def.strength);
    def.filter.word = field["filter"] ? reader.filters.word(field["filter"]) : reader.filters.default_word("default");
    size.take(CharacterController::create(def));

    // The scene speaks of its foot.
    SceneFileBody body{.name = reader.bodies.add_item(field),
                       .where = field.path(),
                       .origin = {0, def.height / 2.0, 0},
                       .tracked = true,
                       .character = def};
    body.def = {.shape = size.take(make_shape(Capsule{def.radius, def.height / 2 - def.radius})),
                .motion = Motion::kKinematic,
                .pose = field.pose() * DTransform{body.origin}};
    field["present"].read(body.present);
    return body;
}

action::Any read_character_action(const Field& field, std::string_view verb) {
    const Words common{"do", "time", "body"};
    if (verb == "walk") {
        field.allow(joined(common, {"velocity", "until"}));
        const DVec3 velocity = field["velocity"].vector();
        if (velocity.y != 0)
            field["velocity"].refuse(R"(a character walks along the ground, so y must be 0; use "jump" to leave it)");
        return action::Walk{to_float(velocity)};
    }
    if (verb == "jump") {
        field.allow(joined(common, {"until"}));
        return action::Jump{};
    }
    if (verb == "teleport") {
        field.allow(joined(common, {"position"}));
        return action::Teleport{{field["position"].vector()}};
    }
    if (verb != "add" && verb != "remove")
        field["do"].refuse_type(R"("walk", "jump", "teleport", "add" or "remove" for a character)");
    field.allow(common);
    return verb == "add" ? action::Any(action::AddBody{}) : action::RemoveBody{};
}

}  // namespace formats::scene_file
