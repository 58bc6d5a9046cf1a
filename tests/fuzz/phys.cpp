// Loads a .phys, then queries and simulates whatever was accepted.

#include "formats/cooked/cloth.h"
#include "formats/cooked/fracture.h"
#include "formats/cooked/phys_file.h"
#include "formats/cooked/ragdoll.h"
#include "formats/cooked/vehicle.h"
#include "physcore/fracture/fracture_system.h"
#include "physcore/ragdoll/ragdoll.h"
#include "physcore/world.h"
#include "tests/fuzz/fuzz.h"

#include <cstring>

namespace tests {
namespace {

using namespace physcore;
using formats::CookedAsset;

/// With the checksum made right, so that damage reaches the checks behind it.
std::string resealed(std::string_view damaged) {
    std::string bytes(damaged);
    if (bytes.size() < 8) return bytes;
    const std::uint64_t checksum = formats::content_hash(damaged.substr(0, bytes.size() - 8));
    std::memcpy(&bytes[bytes.size() - 8], &checksum, 8);
    return bytes;
}

void query(const World& world) {
    static const Shape kProbe = make_shape(Capsule{0.2f, 0.3f}).value();
    for (const Vec3 direction : {Vec3{0, -1, 0}, Vec3{0.6f, 0, 0.8f}}) {
        const DVec3 start = DVec3{0.05, 0.3, 0.05} - DVec3{direction.x, direction.y, direction.z} * 3.0;
        std::ignore = world.raycast({.origin = start, .direction = direction});
        std::ignore = world.sweep(kProbe, {.start = {start}, .direction = direction, .max_distance = 10});
    }
    std::ignore = world.overlap(kProbe, {});
}

void shake(const formats::CookedCloth& cooked) {
    auto cloth = Cloth::create(cooked.model);
    if (!cloth) return;
    const std::vector<Transform> bones = formats::rest_pose(cooked);
    std::ignore = cloth->set_targets(formats::cloth_targets(cooked, bones));
    std::ignore = cloth->set_colliders(formats::cloth_colliders(cooked, bones));
    std::ignore = cloth->step(1.0f / 60);
    for (const formats::ClothMesh& mesh : cooked.meshes) std::ignore = drawn_positions(mesh, cloth->positions());
}

void drop(const CookedAsset& asset) {
    World world = World::create().value();
    static const Shape kFloor = make_shape(Box{{5, 0.5f, 5}}).value();
    std::ignore = world.add_body({.shape = kFloor, .motion = Motion::kStatic, .pose = {{0, -0.5, 0}}});
    if (asset.art_mesh) std::ignore = world.add_body({.shape = asset.art_mesh, .motion = Motion::kStatic});

    FractureSystem breaking;
    if (asset.vehicle) {
        if (auto vehicle = add_vehicle(world, asset)) std::ignore = vehicle->drive(world, {.throttle = 1, .steer = 1});
    } else if (asset.ragdoll) {
        std::ignore = Ragdoll::create(world, asset.ragdoll->def);
    } else if (asset.fracture) {
        std::ignore = make_fracture_tree(asset)
                          .and_then([&](const FractureTree& tree) { return breaking.add(world, tree); })
                          .and_then([&](DestructibleId object) { return breaking.shatter(world, object); });
    } else if (const auto body = make_body(asset)) {
        std::ignore = world.add_body(*body);
    }
    query(world);
    for (int tick = 0; tick < 2; ++tick) {
        std::ignore = world.step();
        std::ignore = breaking.update(world);
    }
}

}  // namespace

void fuzz(std::string_view bytes) {
    const auto asset = formats::read_phys(resealed(bytes));
    if (!asset) return;
    const auto again = write_phys(*asset);
    require(again && formats::read_phys(*again), "what was loaded can be saved and loaded");
    if (asset->cloth) shake(*asset->cloth);
    drop(*asset);
}

}  // namespace tests
