#include "formats/scene_file/reader.h"

namespace formats::scene_file {

using namespace physcore;

namespace {

void read_axes(const Field& field, std::array<bool, 3>& axes) {
    if (!field) return;
    const std::string letters = field.is_text() ? field.text() : "?";
    if (letters.find_first_not_of("xyz") != std::string::npos) field.refuse_type(R"(axes, such as "z" or "xy")");
    for (int axis = 0; axis < 3; ++axis) axes[axis] = letters.find("xyz"[axis]) != std::string::npos;
}

Mat3 read_inertia(const Field& field) {
    const std::vector<Field> rows = field.tuple(3, "three moments, or three rows of three");
    if (rows[0].is_list()) return to_float(DMat3{rows[0].vector(), rows[1].vector(), rows[2].vector()});
    const Vec3 moments = to_float(field.vector());
    return {{moments.x, 0, 0}, {0, moments.y, 0}, {0, 0, moments.z}};
}

void scale(MassProperties& mass, float factor) {
    mass.mass *= factor;
    mass.inertia = mass.inertia * factor;
}

void read_mass(const Field& field, DVec3 origin, BodyDef& def) {
    field.forbid_both("density", "mass");
    const float old_density = def.density;
    field["density"].read(def.density, 1e-9);
    if (def.mass) scale(*def.mass, def.density / old_density);
    if (!field["mass"] && !field["center_of_mass"] && !field["inertia"]) return;

    if (!def.mass) def.mass = field.take(compute_mass_properties(def.shape, def.density));
    if (const Field kilograms = field["mass"]) {
        const auto wanted = static_cast<float>(kilograms.number(1e-12, 1e15));
        def.density *= wanted / def.mass->mass;
        scale(*def.mass, wanted / def.mass->mass);
        def.mass->mass = wanted;
    }
    if (const Field center = field["center_of_mass"]) def.mass->center = to_float(center.vector() - origin);
    if (const Field inertia = field["inertia"]) def.mass->inertia = read_inertia(inertia);
}

void start_from_asset(Reader& reader, const Field& path, SceneFileBody& body) {
    const auto& [cooked, def, fracture] = reader.shapes.asset(path);
    body.fracture = fracture;
    if (cooked.vehicle) body.vehicle = std::make_shared<CookedAsset>(cooked);
    body.def = def;
    body.origin = cooked.origin;
    body.def.filter = reader.filters.default_word(cooked.filter.layer);
    if (cooked.mass && cooked.mass->volume > 0)
        body.def.density = static_cast<float>(cooked.mass->mass / cooked.mass->volume);
}

}  // namespace

void refuse_for_destructible(const Field& field, const Words& keys) {
    for (const std::string_view key : keys) {
        if (field[key]) field[key].refuse(R"(a destructible cannot take this; give its body "breakable": false)");
    }
}

Words body_property_keys() {
    return {"shape",    "motion",      "density",         "mass",          "center_of_mass", "inertia",
            "material", "linear_drag", "angular_drag",    "gravity_scale", "lock_position",  "lock_rotation",
            "filter",   "trigger",     "report_contacts", "can_sleep",     "continuous"};
}

void read_body_properties(Reader& reader, const Field& field, DVec3 origin, BodyDef& def) {
    if (field["shape"] || !def.shape) {
        def.shape = reader.shapes.read(field["shape"]);
        def.mass.reset();
        if (def.shape.has_mesh() && def.motion == Motion::kDynamic) def.motion = Motion::kStatic;
    }
    field["motion"].read_choice(def.motion, {"static", "kinematic", "dynamic"});
    read_mass(field, origin, def);
    def.material = read_material(field["material"], def.material);
    field["linear_drag"].read(def.linear_drag);
    field["angular_drag"].read(def.angular_drag);
    field["gravity_scale"].read(def.gravity_scale, -1e3, 1e3);
    read_axes(field["lock_position"], def.locked.linear);
    read_axes(field["lock_rotation"], def.locked.angular);
    if (const Field filter = field["filter"]) def.filter = reader.filters.word(filter);
    field["trigger"].read(def.trigger);
    field["report_contacts"].read(def.report_contacts);
    field["can_sleep"].read(def.can_sleep);
    field["continuous"].read(def.continuous);
}

SceneFileBody read_body(Reader& reader, const Field& field) {
    if (field["character"]) return read_character(reader, field);
    field.allow(joined({"name", "asset", "position", "rotation", "velocity", "angular_velocity", "awake", "present",
                        "breakable", "character", "wheels"},
                       body_property_keys()));
    SceneFileBody body{.name = reader.bodies.add_item(field), .where = field.path()};
    BodyDef& def = body.def;
    def.filter = reader.filters.default_word("default");
    if (field.one_of({"shape", "asset"}) == "asset") start_from_asset(reader, field["asset"], body);
    bool breakable = body.fracture.has_value();
    field["breakable"].read(breakable);
    if (breakable && !body.fracture)
        field["breakable"].refuse("only an asset that was cooked as a destructible can break");
    if (breakable) refuse_for_destructible(field, {"center_of_mass", "inertia", "trigger"});
    if (breakable) def.continuous = true;
    if (!breakable) body.fracture.reset();
    bool wheels = body.vehicle != nullptr;
    field["wheels"].read(wheels);
    if (wheels && !body.vehicle) field["wheels"].refuse("only an asset that was cooked as a vehicle has wheels");
    if (!wheels) body.vehicle.reset();
    def.report_contacts = true;
    read_body_properties(reader, field, body.origin, def);

    def.pose = field.pose() * DTransform{body.origin};
    if (const Field velocity = field["velocity"]) def.linear_velocity = to_float(velocity.vector());
    if (const Field spin = field["angular_velocity"]) def.angular_velocity = spin.spin();
    if (def.motion == Motion::kStatic && (def.linear_velocity != Vec3{} || def.angular_velocity != Vec3{})) {
        field.refuse(R"(a static body cannot have a velocity; set "motion" to "kinematic")");
    }
    field["awake"].read(def.awake);
    field["present"].read(body.present);
    body.tracked = def.motion != Motion::kStatic || breakable;
    return body;
}

}  // namespace formats::scene_file
