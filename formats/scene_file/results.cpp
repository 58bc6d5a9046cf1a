#include "formats/scene_file/results.h"

#include "formats/cooked/vehicle.h"
#include "formats/text/json.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace formats {

using namespace physcore;

namespace {

/// One JSON object on one line. A scene can write a million, so they go straight to text.
class Record {
public:
    Record& raw(const char* key, std::string_view json) {
        fmt::format_to(std::back_inserter(text_), "{}\"{}\":{}", text_.empty() ? "" : ",", key, json);
        return *this;
    }

    template <class Number>
    Record& value(const char* key, Number number) {
        return raw(key, fmt::format("{}", number));
    }

    template <class T>
    Record& value(const char* key, Vector3<T> v) {
        return raw(key, fmt::format("[{},{},{}]", v.x, v.y, v.z));
    }

    Record& rotation(Quat q) { return raw("rotation", fmt::format("[{},{},{},{}]", q.x, q.y, q.z, q.w)); }
    Record& angle(const char* key, float radians) { return value(key, static_cast<float>(trig::degrees(radians))); }
    Record& text(const char* key, std::string_view words) { return raw(key, compact_json(words)); }

    template <class Items, class Describe>
    Record& list(const char* key, const Items& items, Describe describe) {
        std::string joined;
        for (const auto& item : items) joined += (joined.empty() ? "" : ",") + describe(item);
        return raw(key, '[' + joined + ']');
    }

    Record& part(const char* sub_shape_key, const char* triangle_key, ShapePart touched) {
        value(sub_shape_key, touched.sub_shape);
        return touched.triangle == kNoTriangle ? *this : value(triangle_key, touched.triangle);
    }

    [[nodiscard]] std::string done() const { return '{' + text_ + '}'; }

private:
    std::string text_;
};

const char* phase_name(Phase phase) {
    return phase == Phase::kBegin ? "begin" : phase == Phase::kEnd ? "end" : "persist";
}

Record at_tick(const SceneFile& scene, std::int64_t tick) {
    return Record().value("tick", tick).value("time", static_cast<double>(tick) / scene.world.hertz);
}

std::string describe(const CookedVehicle& cooked, const SceneState::Driving& vehicle) {
    const auto describe_wheel = [&](const SceneState::Wheel& wheel) {
        return Record()
            .text("name", cooked.wheels[wheel.index].name)
            .value("position", wheel.pose.position)
            .rotation(to_float(wheel.pose.rotation))
            .value("travel", wheel.state.travel)
            .angle("steer", wheel.state.steer)
            .angle("spin", wheel.state.spin)
            .value("load", wheel.state.load)
            .value("slip_ratio", wheel.state.longitudinal_slip)
            .angle("slip_angle", static_cast<float>(trig::atan2(wheel.state.lateral_slip, 1)))
            .done();
    };
    return Record()
        .value("speed", vehicle.speed)
        .value("rpm", static_cast<float>(vehicle.engine_speed * 30 / trig::kPi))
        .value("gear", vehicle.gear)
        .list("wheels", vehicle.wheels, describe_wheel)
        .done();
}

std::string describe(const SceneFile& scene, const SceneState::Body& body) {
    Record record;
    const std::string& name = scene.bodies[body.index].name;
    record.text("name", body.broken_off ? fmt::format("{}#{}", name, body.pieces.front()) : name);
    if (!body.pieces.empty())
        record.list("pieces", body.pieces, [](std::uint32_t piece) { return std::to_string(piece); });
    constexpr const char* kFootings[] = {"air", "ground", "steep"};
    if (body.footing) record.text("footing", kFootings[static_cast<int>(*body.footing)]);
    if (body.vehicle) record.raw("vehicle", describe(*scene.bodies[body.index].vehicle->vehicle, *body.vehicle));
    return record.value("position", body.state.pose.position)
        .rotation(to_float(body.state.pose.rotation))
        .value("velocity", body.state.linear_velocity)
        .value("angular_velocity", to_float(to_double(body.state.angular_velocity) * trig::degrees(1)))
        .value("awake", body.state.awake)
        .done();
}

std::string describe(const SceneFile& scene, const SceneState::Joint& joint) {
    return Record()
        .text("name", scene.joints[joint.index].name)
        .value("distance", joint.state.distance)
        .rotation(joint.state.rotation)
        .angle("twist", joint.state.twist)
        .angle("swing", joint.state.swing)
        .value("impulse", joint.state.impulse)
        .value("angular_impulse", joint.state.angular_impulse)
        .done();
}

std::string describe(const SceneFile& scene, const SceneState::Cloth& cloth) {
    // To the micron, at half the text of a whole double.
    const auto triple = [](const auto& v) { return fmt::format("[{:.6f},{:.6f},{:.6f}]", v.x, v.y, v.z); };
    Record record;
    record.text("name", cloth.name)
        .value("max_stretch", static_cast<float>(cloth.max_stretch))
        .list("positions", cloth.positions, triple);
    if (cloth.velocities.empty()) return record.done();
    return record.list("velocities", cloth.velocities, triple)
        .list("ignored_bodies", cloth.ignored_bodies,
              [&](std::size_t body) { return compact_json(scene.bodies[body].name); })
        .done();
}

std::string describe_point(const ContactEventPoint& point) {
    return Record()
        .value("position", point.position)
        .value("normal", point.normal)
        .value("separation", point.separation)
        .value("approach_speed", point.approach_speed)
        .value("normal_impulse", point.normal_impulse)
        .value("friction_impulse", point.friction_impulse)
        .part("sub_shape_a", "triangle_a", point.part_a)
        .part("sub_shape_b", "triangle_b", point.part_b)
        .done();
}

}  // namespace

void SceneResults::List::add(const std::string& item) {
    text += count++ == 0 ? "\n    " : ",\n    ";
    text += item;
}

void SceneResults::List::write(const char* key, std::string& out) const {
    out += fmt::format(",\n  \"{}\": [", key);
    out += text;
    out += count == 0 ? "]" : "\n  ]";
}

void SceneResults::add_frame(double time, const SceneState& state) {
    const auto item = [&](const auto& thing) { return describe(scene_, thing); };
    Record record;
    record.value("time", time).list("bodies", state.bodies, item).list("joints", state.joints, item);
    if (!state.cloths.empty()) record.list("cloths", state.cloths, item);
    frames_.add(record.done());
}

void SceneResults::add_contact(std::int64_t tick, std::array<std::size_t, 2> bodies, const ContactEvent& event) {
    events_.add(at_tick(scene_, tick)
                    .text("type", "contact")
                    .text("phase", phase_name(event.phase))
                    .text("a", scene_.bodies[bodies[0]].name)
                    .text("b", scene_.bodies[bodies[1]].name)
                    .list("points", event.points, describe_point)
                    .done());
}

void SceneResults::add_trigger(std::int64_t tick, Phase phase, std::size_t trigger, std::size_t visitor) {
    events_.add(at_tick(scene_, tick)
                    .text("type", "trigger")
                    .text("phase", phase_name(phase))
                    .text("trigger", scene_.bodies[trigger].name)
                    .text("visitor", scene_.bodies[visitor].name)
                    .done());
}

void SceneResults::add_break(std::int64_t tick, std::size_t joint, const JointBreakEvent& event) {
    events_.add(at_tick(scene_, tick)
                    .text("type", "joint_break")
                    .text("joint", scene_.joints[joint].name)
                    .value("impulse", event.impulse)
                    .value("angular_impulse", event.angular_impulse)
                    .done());
}

void SceneResults::add_fracture(std::int64_t tick, std::size_t body, const BreakEvent& event) {
    events_.add(at_tick(scene_, tick)
                    .text("type", "fracture")
                    .text("body", scene_.bodies[body].name)
                    .value("position", event.position)
                    .value("impulse", event.impulse)
                    .value("fragments", event.fragments.size())
                    .done());
}

void SceneResults::add_hits(std::int64_t tick, const SceneQuery& query, std::span<const SceneHit> hits) {
    const auto item = [&](const SceneHit& found) {
        return Record()
            .text("body", scene_.bodies[found.body].name)
            .value("distance", found.hit.distance)
            .value("depth", found.hit.depth)
            .value("position", found.hit.position)
            .value("normal", found.hit.normal)
            .part("sub_shape", "triangle", found.hit.part)
            .value("friction", found.hit.material.friction)
            .value("restitution", found.hit.material.restitution)
            .done();
    };
    answers_.add(at_tick(scene_, tick).text("name", query.name).list("hits", hits, item).done());
}

void SceneResults::add_inside(std::int64_t tick, const SceneQuery& query, bool inside) {
    answers_.add(at_tick(scene_, tick).text("name", query.name).value("inside", inside).done());
}

std::string SceneResults::finish(const SceneState& last, std::uint64_t state_hash) const {
    List bodies;
    List joints;
    for (const SceneState::Body& body : last.bodies) bodies.add(describe(scene_, body));
    for (const SceneState::Joint& joint : last.joints) joints.add(describe(scene_, joint));

    std::string text =
        fmt::format("{{\n  \"schema\": 1,\n  \"hz\": {},\n  \"ticks\": {},\n  \"state_hash\": \"{:016x}\"",
                    scene_.world.hertz, scene_.ticks, state_hash);
    bodies.write("bodies", text);
    joints.write("joints", text);
    List cloths;
    for (const SceneState::Cloth& cloth : last.cloths) cloths.add(describe(scene_, cloth));
    if (cloths.count > 0) cloths.write("cloths", text);
    answers_.write("queries", text);
    events_.write("events", text);
    frames_.write("frames", text);
    text += "\n}\n";
    return text;
}

}  // namespace formats
