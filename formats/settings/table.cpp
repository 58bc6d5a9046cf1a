#include "formats/settings/table.h"

#include "formats/export/export.h"

#include <fmt/format.h>

#include <algorithm>

namespace formats {
namespace {

template <class Access>
SettingField field_of(Access) {
    using T = std::remove_reference_t<std::invoke_result_t<Access, Settings&>>;
    if constexpr (std::is_enum_v<T>) {
        return ChoiceField{[](const Settings& s) { return static_cast<std::size_t>(Access{}(s)); },
                           [](Settings& s, std::size_t index) { Access{}(s) = static_cast<T>(index); }};
    } else {
        return Field<T>{[](Settings& s) -> T& { return Access{}(s); }};
    }
}

// The key and the member are one text, so they cannot differ.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define SETTING(key) #key, field_of([](auto& s) -> auto& { return s.key; })

SettingSpec choice(std::string_view key, SettingField field, std::vector<std::string_view> choices,
                   std::string_view meaning) {
    return {.key = key, .field = field, .meaning = meaning, .choices = std::move(choices)};
}

/// JSON, for the values that defaults have: a table or a list of more than numbers and words is empty.
template <class T>
std::string default_json(const T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
        return fmt::format("{}", value);
    } else if constexpr (std::is_same_v<T, std::string>) {
        return fmt::format("\"{}\"", value);
    } else if constexpr (std::is_same_v<T, std::vector<int>> || std::is_same_v<T, std::vector<std::string>>) {
        std::vector<std::string> items(value.size());
        std::ranges::transform(value, items.begin(), default_json<typename T::value_type>);
        return fmt::format("[{}]", fmt::join(items, ", "));
    } else if constexpr (std::is_same_v<T, std::vector<MaterialRule>> || std::is_same_v<T, std::vector<BoneRule>> ||
                         std::is_same_v<T, std::vector<WordRule>>) {
        return "{}";
    } else {
        return requires { value.has_value(); } ? "null" : "[]";
    }
}

/// As a user would type it: 1000000, and 1e15 where the zeros are too many to count.
std::string bound_text(double bound) {
    std::string text = fmt::format("{:.10g}", bound);
    const std::size_t mark = text.find('e');
    if (mark == std::string::npos) return text;
    return fmt::format("{}e{}", text.substr(0, mark), std::stoi(text.substr(mark + 1)));
}

std::vector<std::string_view> with_auto(std::vector<std::string_view> words) {
    words.insert(words.begin(), "auto");
    return words;
}

std::vector<SettingSpec> make_table() {
    const std::vector<std::string_view> kinds{"prop",         "scenery",   "trigger", "visual", "level",
                                              "destructible", "character", "vehicle", "cloth"};
    return {
        {SETTING(include), "Globs of the files to cook. Empty means every model file."},
        {SETTING(exclude), "Globs of files to leave out."},
        choice(SETTING(kind), with_auto(kinds),
               "What the asset is. `auto` goes by the physics that the file states, its names, and its shape."),
        choice(SETTING(recognise.kinds), kinds,
               "The kinds that `auto` may choose, where it would otherwise choose `prop`. Empty means all."),
        {SETTING(recognise.words),
         "A studio's own words. Each stands for a kind, for a word that is already known, or for `nothing`."},
        choice(SETTING(split), {"none", "nodes"},
               "`nodes` makes an asset of each top-level node, about its own pivot."),
        choice(SETTING(role), {"auto", "solid", "visual", "collider", "kill"},
               "For a node: `solid` is drawn and collides, `visual` is only drawn, `collider` is hand-made collision, "
               "`kill` is a volume that is neither. `auto` goes by the file."),
        {SETTING(import.scale), "Applied after the file's own unit.", 1e-9, 1e9},
        choice(SETTING(import.up), {"y", "z", "x"}, "The up axis of formats that state none."),
        {SETTING(import.side_file_root),
         "Buffers, materials and textures are read only from below this folder, given from the root."},
        {SETTING(clips),
         "Globs of the files that hold a character's animation, from its folder or one above it. Empty means those "
         "nearby that fit its skeleton."},
        choice(SETTING(body.motion), {"auto", "dynamic", "kinematic", "static"},
               "`auto` is what the file states, else `dynamic` for a prop. Only dynamic bodies are dropped and thrown. "
               "Characters, vehicles and cloth ignore a project-wide `static`."),
        {SETTING(body.layer), "The name of the collision layer, for the engine."},
        {SETTING(body.continuous),
         "Whether the body is swept between ticks. Unset, it is for props thin enough to need it."},
        {SETTING(material.friction), "Coulomb's coefficient.", 0, 10},
        {SETTING(material.restitution), "The share of its speed that a bounce keeps.", 0, 1},
        {SETTING(materials), "Density, friction and restitution by the names of the art's materials."},
        {SETTING(mass.density), "In kg/m3.", 1e-3, 1e6},
        {SETTING(mass.kg), "The whole mass. Unset, it follows from the density.", 1e-9, 1e15},
        {SETTING(mass.center), "The centre of mass, in metres in the asset's frame."},
        choice(SETTING(mass.model), {"auto", "solid", "shell"},
               "`auto` weighs it as the thing that it is, unless a density, mass or material is set. `shell` puts the "
               "mass in the surface, as in a crate or a drum."),
        {SETTING(mass.thickness_m),
         "Of a shell's wall, and of sheets such as leaves. Unset, it follows the asset's size.", 1e-6, 1e3},
        choice(SETTING(collision.mode),
               {"auto", "primitives", "hull", "decompose", "mesh", "box", "sphere", "capsule", "ramp", "none"},
               "`auto` is hand-made collision if there is any, else the cheapest compound that fits."),
        choice(SETTING(collision.detail), {"game", "fine"},
               "`game` keeps what a player can touch or use, and fills the rest. `fine` follows the art to within "
               "`collision.tolerance`, as it does whenever a tolerance is set."),
        {SETTING(collision.tolerance),
         "How far collision may be from the art, as a share of the bounding-box diagonal.", 1e-4, 1},
        {SETTING(collision.tolerance_m), "The same in metres. Of the two, the one set later counts.", 1e-6, 1e4},
        {SETTING(collision.max_hulls), "The most shapes in a compound.", 1, 1024},
        {SETTING(collision.max_vertices), "The most vertices in a hull.", 4, 255},
        choice(SETTING(collision.midphase), {"bvh", "bsp"}, "The tree over a triangle mesh."),
        {SETTING(collision.keep_mesh), "Also store the art's triangles in the `.phys`, for exact rays."},

        // The character controller.
        {SETTING(controller.radius), "Of the capsule that walks levels and doorways, in metres.", 0.01, 100},
        {SETTING(controller.height), "From foot to crown, in metres. At least twice the radius.", 0.02, 200},
        {SETTING(controller.step), "The highest ledge that it walks onto, in metres. Less than its height.", 0, 100},
        {SETTING(controller.slope), "The steepest ground that it stands on, in degrees.", 0, 85},
        {SETTING(controller.jump), "How far a jump lifts it, in metres. 0 turns jumping off.", 0, 100},

        // Levels.
        {SETTING(level.spawn),
         "Where the player's foot starts. Unset, it is at a node named so, else on the largest walkable area."},
        {SETTING(level.goals), "Foot positions that must be reachable. Unset, they are at nodes named so."},
        {SETTING(level.links), "Ladders and teleports. Each works both ways, unless its `two_way` is false."},
        {SETTING(level.simplify_m),
         "How far a level's collision may stray from the art to save triangles, in metres. 0 keeps them all.", 0, 100},
        {SETTING(level.kill_y),
         "The height below which the game ends a fall, in metres. A fall that passes it is a death, and no leak.", -1e6,
         1e6},

        // The level sweep.
        {SETTING(level.run_speed),
         "How fast the sweep's character runs, in m/s. With controller.jump, it sets how wide a gap can be jumped.",
         0.1, 100},
        {SETTING(level.max_fall_m),
         "The longest drop that is still a way down, in metres. A longer fall is a leak, whatever it lands on.", 0.1,
         1e6},
        {SETTING(level.max_findings),
         "Past this many findings of the sweep, the smallest are summed up in one for each rule.", 12, 100000},

        // Cutting a destructible.
        {SETTING(fracture.levels),
         "Children per level of the tree. Their product is about the number of pieces, and at most 10,000.", 1, 1e4},
        choice(SETTING(fracture.pattern), {"auto", "balanced", "voronoi", "splinters", "radial", "shards", "boards"},
               "Chunks of equal volume, cells, splinters along a grain, wedges about a point, thin shards, or boards. "
               "With `auto` it follows what the thing is made of."),
        {SETTING(fracture.seed), "Another seed gives other cuts.", 0, 1e9},
        {SETTING(fracture.grain), "The direction of splinters. Unset, it is the longest axis."},
        {SETTING(fracture.center),
         "Where radial cracks meet, in metres in the asset's frame. Unset, it is the middle of the solid."},
        {SETTING(fracture.roughness),
         "How far a cut face strays from its plane, as a share of a piece's size. 0 is flat.", 0, 0.25},
        {SETTING(fracture.max_triangles),
         "The most triangles that cutting may add to the art. Rough faces are coarsened to keep within it. Unless it "
         "is set, 16 pieces add at most 3,000, or as many as the art has.",
         0, 1e7},
        {SETTING(fracture.max_hulls), "The most hulls of a leaf. A piece that has children may have twice as many.", 1,
         256},
        {SETTING(fracture.interior_material),
         "The name of a material for cut faces. Unless it is set or the source has one of that name, they look like "
         "the art."},
        {SETTING(fracture.uv_scale),
         "Texture repeats per metre on cut faces. Unless it is set, the art's own textures keep their scale.", 1e-6,
         1e6},
        choice(SETTING(fracture.anchors), {"bottom", "top", "left", "right", "back", "front"},
               "The sides that are fixed to the world: -Y, +Y, -X, +X, -Z, +Z. Unset, a static body's bottom is."),
        {SETTING(fracture.unbreakable), "Globs of the nodes or materials that stay whole, such as a window's frame."},

        // Breaking a destructible.
        {SETTING(fracture.break_speed),
         "The speed, in m/s, at which hitting a wall knocks a typical piece off. It sets the bonds' strength.", 1e-3,
         1e6},
        {SETTING(fracture.strength),
         "The pull that bonds bear, in pascals. Unset, it follows from `fracture.break_speed`, and is raised wherever "
         "the object could not stand.",
         1e-3, 1e15},

        // Ragdolls.
        choice(
            SETTING(ragdoll.type), {"auto", "humanoid", "creature"},
            "A `humanoid` gets a person's joints, and a `creature` limits from its clips. `auto` goes by structure."),
        {SETTING(ragdoll.forward),
         "The way that a humanoid faces in its bind pose. Unset, its feet, knees and clips tell."},
        {SETTING(ragdoll.max_bodies),
         "The most bodies that are chosen. Unless this is set, a humanoid gets at most 20, and any other creature 24.",
         1, 128},
        {SETTING(ragdoll.density), "Of a character, in kg/m3, unless `mass.density` or `mass.kg` is set.", 1e-3, 1e6},
        {SETTING(ragdoll.max_mass_ratio),
         "How many times heavier a body may be than one that it is joined to. Unless this is set, a trunk with many "
         "limbs may be 10 times as heavy as each.",
         1, 1e6},
        {SETTING(ragdoll.joint_friction),
         "Each joint's friction, as a share of the torque that holds its limb out level.", 0, 10},
        {SETTING(ragdoll.drag), "Each body's linear and angular drag, in 1/s.", 0, 100},
        {SETTING(ragdoll.bones), "Bodies, shapes, masses and limits by the names of bones."},

        // Vehicles.
        choice(SETTING(vehicle.forward), {"auto", "+z", "-z", "+x", "-x"},
               "Which way a vehicle faces, in the asset's frame."),
        {SETTING(vehicle.wheels),
         "Globs of the nodes that hold the road wheels, whatever their shape. Empty finds them by geometry."},
        {SETTING(vehicle.not_wheels), "Globs of nodes that are never road wheels."},
        {SETTING(vehicle.wheel_positions),
         "The centres of all wheels, for art in which none can be found. It needs `vehicle.wheel_radius_m`."},
        {SETTING(vehicle.hitch),
         "Where a trailer is towed from, in metres in the asset's frame. Setting it makes one."},
        {SETTING(vehicle.wheel_radius_m), "Unset, it is measured. It can be given for one wheel's node.", 0.001, 100},
        {SETTING(vehicle.wheel_width_m), "Likewise.", 0.0001, 100},
        {SETTING(vehicle.wheel_mass_kg), "Gives a wheel its inertia, and is part of the whole mass. Likewise.", 1e-6,
         1e6},
        {SETTING(vehicle.tire_friction), "Times the friction of the surface, it gives the grip. Likewise.", 0.01, 10},
        {SETTING(vehicle.toe), "How far a wheel points to the left when steering straight, in degrees. Likewise.", -45,
         45},
        {SETTING(vehicle.slip_long),
         "A tyre's share of its grip by slip ratio, as `[ratio, share]` points. Empty peaks at 0.1.", 0, 100},
        {SETTING(vehicle.slip_lat), "The same by slip angle, as `[degrees, share]` points. Empty peaks at 8 degrees.",
         0, 90},
        {SETTING(vehicle.cornering),
         "For each axle from the front, a factor on its slip angle. Empty makes the rear stiffer.", 0.1, 10},
        {SETTING(vehicle.rolling_resistance), "As a share of the load.", 0, 1},
        choice(SETTING(vehicle.cast), {"sweep", "ray"},
               "How a wheel finds the ground. A `ray` is cheaper; a `sweep` rolls over kerbs and slots."),
        {SETTING(vehicle.ride_hz),
         "The frequency of the springs. Unset, it follows the size and the room in the wheel arches.", 0.05, 30},
        {SETTING(vehicle.damping_ratio), "Of the springs: 1 is critical.", 0, 10},
        {SETTING(vehicle.bump_m), "How far a wheel can rise from where it is modelled.", 0.0001, 100},
        {SETTING(vehicle.droop_m), "How far it can drop.", 0, 100},
        {SETTING(vehicle.anti_roll),
         "For each axle, its bar's stiffness as a share of a spring's. Empty is 0.4 in front and 0.3 behind.", 0, 100},
        {SETTING(vehicle.force_height), "Where tyre forces act: 0 at the ground, 1 at the hard point, for less roll.",
         0, 1},
        {SETTING(vehicle.steer),
         "For each axle, its angle at full lock, in degrees; negative steers the other way. One number is the front's.",
         -70, 70},
        {SETTING(vehicle.ackermann), "0 keeps steered wheels parallel, and 1 aims all at one centre.", 0, 1},
        choice(SETTING(vehicle.drive), {"auto", "all", "front", "rear"},
               "The driven axles. `auto` is all, or the rear of a two-wheeler."),
        {SETTING(vehicle.torque_split), "For each axle, its share of the drive, in place of `vehicle.drive`.", 0, 1000},
        {SETTING(vehicle.power_kw), "The engine's peak power. Unset, it follows the mass.", 1e-7, 1e6},
        {SETTING(vehicle.torque_curve), "`[rpm, N m]` points, in place of `vehicle.power_kw`.", 0, 1e7},
        {SETTING(vehicle.idle_rpm), "Unset, it is 15% of the most.", 1, 100000},
        {SETTING(vehicle.max_rpm), "Unset, it is 6,500, or the end of `vehicle.torque_curve`.", 10, 1e6},
        {SETTING(vehicle.engine_inertia), "In kg m2.", 1e-12, 1e6},
        {SETTING(vehicle.engine_braking),
         "The drag of the engine at its most rpm with no throttle, as a share of its peak torque.", 0, 1},
        {SETTING(vehicle.clutch_strength), "In N m for each rad/s of slip.", 1e-12, 1e9},
        {SETTING(vehicle.gears), "The forward ratios, falling. Empty gives five, from the grip and the top speed.",
         0.001, 10000},
        {SETTING(vehicle.reverse_gear), "Its ratio, as a positive number. Unset, it is the first gear's.", 0.001,
         10000},
        {SETTING(vehicle.final_drive), "Multiplies every ratio. Unset, the last gear suits the top speed.", 0.001,
         10000},
        {SETTING(vehicle.shift_s), "How long a change of gear takes.", 0, 10},
        {SETTING(vehicle.shift_up_rpm), "Unset, it is a little past peak power.", 1, 1e6},
        {SETTING(vehicle.shift_down_rpm), "Unset, it is half of that.", 1, 1e6},
        {SETTING(vehicle.brake_torque), "Of all wheels together, in N m. Unset, it is enough to reach the grip.", 0,
         1e10},
        {SETTING(vehicle.brake_split), "For each axle, its share of that. Empty follows the loads under braking.", 0,
         1000},
        {SETTING(vehicle.handbrake_torque), "Of the rear wheels together, in N m. Unset, it locks them.", 0, 1e10},
        {SETTING(vehicle.anti_lock), "Whether the brakes ease off to keep a wheel turning."},
        {SETTING(vehicle.traction_control), "Whether a driven wheel that spins is braked."},
        {SETTING(vehicle.drag_area_m2), "The drag coefficient times the frontal area. Unset, it follows the outline.",
         0, 1e6},
        {SETTING(vehicle.balance),
         "Whether a controller holds it up and leans it. Unset, it does for wheels in one line."},
        {SETTING(vehicle.max_lean), "Of a balanced vehicle, in degrees. Unset, it is less if the body would scrape.", 0,
         70},
        {SETTING(vehicle.test_slope), "On which it must stay parked, in degrees.", 0, 60},
        {SETTING(vehicle.target.zero_to_100_s), "The longest it may take from rest to 100 km/h.", 0.01, 10000},
        {SETTING(vehicle.target.top_speed_kmh), "The least top speed.", 0.01, 10000},
        {SETTING(vehicle.target.braking_100_m), "The longest stop from 100 km/h.", 0.01, 100000},
        {SETTING(vehicle.target.lateral_g), "The least cornering on the skid pad.", 0.01, 100},
        {SETTING(vehicle.route.level), "A level to drive through: its source or its `.phys`, given from the root."},
        {SETTING(vehicle.route.waypoints), "Points on its road, to be driven in order."},
        {SETTING(vehicle.route.speed_kmh), "The most speed on that drive.", 0.1, 1000},

        // Cloth.
        {SETTING(cloth.parts), "Globs of the nodes or materials that are cloth. Each becomes an asset of its own."},
        {SETTING(cloth.detect),
         "Whether a character's node or material that is named as a cape, cloak, skirt or scarf does too."},
        {SETTING(cloth.rigid),
         "Globs of the nodes or materials in a cloth that stay rigid, beside those told by their shape."},
        choice(SETTING(cloth.preset), {"silk", "cotton", "denim", "leather"},
               "The fabric, which gives the density and the three stiffnesses that are not set."),
        {SETTING(cloth.density), "In kg/m2. Unset, it is the preset's.", 1e-3, 1e3},
        {SETTING(cloth.stretch), "Tension per unit of strain, in N/m.", 1e-3, 1e30},
        {SETTING(cloth.shear), "Shear force per radian, in N/m.", 0, 1e30},
        {SETTING(cloth.bend), "Flexural rigidity, in N m.", 0, 1e30},
        {SETTING(cloth.damping), "A spring's damping over its stiffness, in seconds.", 0, 100},
        {SETTING(cloth.drag), "The rate at which motion dies away, per second.", 0, 1000},
        {SETTING(cloth.margin_m), "How far the drawn surface stays from colliders.", 0, 1},
        {SETTING(cloth.tethers), "Whether tethers to the pins bound the stretch."},
        {SETTING(cloth.self_collision), "Whether the cloth collides with itself."},
        {SETTING(cloth.substep_hz), "Substeps a second. Unset, it follows the cloth's size and fineness.", 60, 1e5},
        choice(SETTING(cloth.proxy), {"auto", "always", "never"},
               "Whether an even sheet is simulated in place of the mesh. `auto` makes one for a mesh that is too "
               "dense, too coarse or full of slivers."),
        {SETTING(cloth.max_particles), "A mesh with more vertices gets a proxy.", 16, 1e6},
        choice(SETTING(cloth.pins), {"auto", "top", "colors", "skin", "bones", "region", "none"},
               "What holds the cloth. `auto` takes the bones or the region if set, else painted colours, else skin "
               "weights, else `top`: its rod, its top edge, or where a garment rests."),
        choice(SETTING(cloth.pin_channel), {"red", "green", "blue", "alpha"},
               "The channel of the vertex colours that holds the weights: 1 is pinned, 0 free."),
        {SETTING(cloth.pin_bones), "Globs of the bones whose skin weights hold the cloth."},
        {SETTING(cloth.pin_region),
         "Two opposite corners of a box in which the cloth is pinned, and two more for each further box."},
        {SETTING(cloth.fade_m),
         "Weights fade to 0 this far from the pins, along the cloth. Unset, a tenth of the way to its far end.", 0,
         1e4},
        {SETTING(cloth.wind_speed), "Of the wind in the scenario, in m/s.", 0, 100},
        {SETTING(cloth.clips), "Globs of the character's clips to try. Empty means all."},

        {SETTING(sim.hz), "Ticks a second in the scenarios.", 10, 1000},
        {SETTING(sim.throw_speed), "At which a prop is thrown at a thin wall, in m/s.", 0.1, 1000},
        choice(SETTING(validate.engines), {"godot"},
               "The engines in which the checks are repeated on the exported asset. Godot is the program that "
               "PHYSCOOK_GODOT names, else the one on the PATH."),
        choice("export.targets", field_of([](auto& s) -> auto& { return s.exports.targets; }), export_target_names(),
               "What `run` writes beside each `.phys`."),
        {SETTING(limits.import_s), "Seconds allowed for reading a file.", 1e-3, 1e6},
        {SETTING(limits.asset_s), "Seconds allowed for each later stage of an asset.", 1e-3, 1e6},
        {SETTING(limits.memory_mb), "Memory allowed to a worker process, in MiB.", 64, 1e7},
    };
}

}  // namespace

std::span<const SettingSpec> setting_table() {
    static const std::vector<SettingSpec> kTable = make_table();
    return kTable;
}

const SettingSpec* find_setting(std::string_view key) {
    const auto table = setting_table();
    const auto found = std::ranges::find(table, key, &SettingSpec::key);
    return found == table.end() ? nullptr : &*found;
}

std::string default_value(const SettingSpec& spec) {
    Settings defaults;
    const auto text = [&]<class F>(F field) {
        if constexpr (std::is_same_v<F, ChoiceField>) {
            return default_json(std::string(spec.choices[field.get(defaults)]));
        } else {
            return default_json(field(defaults));
        }
    };
    return std::visit(text, spec.field);
}

std::string_view chosen_word(const Settings& settings, std::string_view key) {
    const SettingSpec& spec = *find_setting(key);
    return spec.choices[std::get<ChoiceField>(spec.field).get(settings)];
}

std::string accepted_values(const SettingSpec& spec) {
    const auto is = [&]<class T>(const T&) { return std::holds_alternative<Field<T>>(spec.field); };
    const std::string words = fmt::format("{}", fmt::join(spec.choices, ", "));
    const std::string range = fmt::format("from {} to {}", bound_text(spec.low), bound_text(spec.high));
    if (is(bool{}) || is(std::optional<bool>{})) return "true or false";
    if (is(int{})) return "a whole number " + range;
    if (std::holds_alternative<ChoiceField>(spec.field) || is(std::string{}))
        return words.empty() ? "text" : "one of " + words;
    if (is(std::vector<std::string>{})) return words.empty() ? "a list of globs" : "a list from " + words;
    if (is(std::optional<physcore::DVec3>{})) return "three numbers, [x, y, z]";
    if (is(std::vector<physcore::DVec3>{})) return "a list of positions, [[x, y, z], ...]";
    if (is(std::vector<LinkSetting>{})) return R"(a list of {"from": [x, y, z], "to": [x, y, z]})";
    if (is(std::vector<BoneRule>{})) return "a table from bone-name globs to values";
    if (is(std::vector<double>{})) return "a number " + range + ", or a list of them";
    if (is(std::vector<std::array<double, 2>>{})) return "points that rise in x, [[x, y], ...], with numbers " + range;
    if (is(std::vector<int>{})) return "a list of whole numbers " + range;
    if (is(std::vector<WordRule>{})) return "a table from words to kinds or other words";
    if (is(std::vector<MaterialRule>{})) return "a table from name globs to presets or values";
    return "a number " + range;
}

std::span<const MaterialPreset> material_presets() {
    static constexpr MaterialPreset kPresets[] = {
        {"wood", 600, 0.5, 0.2},     {"stone", 2600, 0.7, 0.1},     {"concrete", 2400, 0.8, 0.1},
        {"metal", 7850, 0.4, 0.2},   {"aluminium", 2700, 0.4, 0.2}, {"glass", 2500, 0.4, 0.2},
        {"ceramic", 2300, 0.5, 0.2}, {"plastic", 1000, 0.4, 0.3},   {"rubber", 1100, 1.0, 0.7},
        {"ice", 917, 0.03, 0.05},    {"cardboard", 150, 0.6, 0.05}, {"fabric", 200, 0.8, 0.0},
    };
    return kPresets;
}

}  // namespace formats
