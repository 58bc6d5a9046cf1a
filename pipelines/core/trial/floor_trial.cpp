#include "pipelines/core/trial/floor_trial.h"

#include "physcore/mesh/triangle_mesh.h"
#include "pipelines/geometry/reach.h"

#include <algorithm>

namespace pipelines {

using namespace physcore;

namespace {

/// At rest means that for this long no point moves by more than this share of the body's size.
constexpr double kRestSeconds = 0.5;
constexpr double kRestMovement = 0.002;

/// Torque over load and radius, about that of a wheel on earth or carpet.
constexpr double kRollingResistance = 0.04;

/// A larger body is ticked more slowly, by the root of its size. It then moves as one of this size would, and costs
/// no more to simulate. Metres.
constexpr double kLargestAtFullRate = 10;

/// A grid, so that bodies meet its seams. Its cells widen far from the middle, until nothing rolls off.
Result<Shape> make_floor(double loose_size) {
    constexpr float kLines[] = {-16, -4, -1, 0, 1, 4, 16};
    constexpr std::uint32_t kCells = std::size(kLines) - 1;
    const auto cell = static_cast<float>(std::min(8 * std::max(loose_size, 0.5), 1e5));
    MeshGeometry grid;
    for (std::uint32_t row = 0; row <= kCells; ++row) {
        for (std::uint32_t column = 0; column <= kCells; ++column) {
            grid.vertices.push_back(Vec3{kLines[column], 0, kLines[row]} * cell);
            if (row == kCells || column == kCells) continue;
            const std::uint32_t corner = row * (kCells + 1) + column;
            grid.triangles.push_back({corner, corner + kCells + 1, corner + 1});
            grid.triangles.push_back({corner + 1, corner + kCells + 1, corner + kCells + 2});
        }
    }
    return TriangleMesh::build(grid).and_then([](const TriangleMesh& mesh) { return make_shape(mesh); });
}

TestRigDef rig_for(const LooseBody& loose, double hertz, const std::string& id, const std::string& title) {
    const double slowed = trial_hertz(hertz, loose.size);
    TestRigDef rig{id, title, static_cast<float>(slowed)};
    rig.restitution_threshold *= static_cast<float>(hertz / slowed);
    return rig;
}

}  // namespace

double trial_hertz(double hertz, double size) {
    return std::max(hertz / std::sqrt(std::max(size / kLargestAtFullRate, 1.0)), 1.0);
}

Result<LooseBody> LooseBody::make(const formats::CookedAsset& asset) {
    return formats::make_body(asset).map([&](const BodyDef& body) {
        const double size = body.shape.bounds().diagonal();
        return LooseBody{body, {-asset.origin}, size, std::sqrt(std::max(size, 1.0)), asset.kind};
    });
}

void LooseBody::place_over_floor(DQuat rotation, double gap) {
    const DVec3 center = rotate(rotation, to_double(body.mass->center));
    body.pose = {{-center.x, reach_below(body.shape, rotation) + gap, -center.z}, rotation};
}

BodyId LooseBody::add_to(TestRig& rig) const {
    const BodyId id = rig.add_body(body);
    Recorder& recorder = rig.recorder();
    recorder.track(track, id, asset_frame).moves_asset = true;
    recorder.measure("height", "m", [&rig, id] { return rig.state_of(id).center_of_mass.y; });
    recorder.measure("speed", "m/s", [&rig, id] { return length(rig.state_of(id).linear_velocity); });
    recorder.measure("spin", "rad/s", [&rig, id] { return length(rig.state_of(id).angular_velocity); });
    return id;
}

FloorTrial::FloorTrial(const LooseBody& loose, double rate, const std::string& id, const std::string& title)
    : TestRig(rig_for(loose, rate, id, title)), loose_(loose) {
    BodyDef floor{.shape = take(make_floor(loose.size)), .material = kNeutralSurface};
    floor.report_contacts = true;
    add_scenery(floor);
    body_ = loose.add_to(*this);
}

bool FloorTrial::settle(double limit, double free_seconds) {
    while (seconds() < limit && !is_under_floor()) {
        const bool is_free = seconds() < free_seconds;
        if (!step()) break;
        if (is_free) continue;
        resist_rolling();
        if (is_at_rest()) return true;
    }
    return false;
}

void FloorTrial::resist_rolling() {
    double load = 0;
    for (const ContactEvent& contact : world().events().contacts) {
        for (const ContactEventPoint& point : contact.points) load += point.normal_impulse;
    }
    const BodyState now = state();
    const DQuat rotation = now.pose.rotation;
    const DVec3 momentum =
        rotate(rotation, to_double(loose_.body.mass->inertia) * unrotate(rotation, to_double(now.angular_velocity)));
    const double most = kRollingResistance * load * std::abs(now.center_of_mass.y);
    const auto capped = [&](DVec3 impulse) { return normalize(impulse) * std::min(most, length(impulse)); };
    // Braking alone would let a rod whose centre of mass is a hair off its axis creep for ever, so the floor also
    // learns the steady torque that holds it.
    holding_ = capped(holding_ - momentum * 0.25);
    require(world().apply_torque(body_, to_float(capped(holding_ - momentum) * hertz())));
}

bool FloorTrial::is_at_rest() {
    const std::vector<DTransform>& poses = replay().tracks[0].poses;
    const auto window = static_cast<std::size_t>(std::ceil(kRestSeconds * loose_.slowness * hertz()));
    if (poses.size() <= window) return false;
    const DVec3 center = to_double(loose_.body.mass->center) - loose_.asset_frame.position;
    return std::all_of(poses.end() - static_cast<std::ptrdiff_t>(window) - 1, poses.end(), [&](const DTransform& pose) {
        // The vector part of a turn is the sine of half its angle, and no point is much over half the size away.
        const double turned = length((conjugate(pose.rotation) * poses.back().rotation).xyz()) * loose_.size;
        return distance(pose * center, poses.back() * center) + turned < kRestMovement * loose_.size;
    });
}

}  // namespace pipelines
