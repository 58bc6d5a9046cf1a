// Characters that run about on fixed ground, with steps and ground sticking, against Jolt's CharacterVirtual.

#include "physcore/character/character.h"
#include "tests/bench/harness.h"
#include "tests/support/meshes.h"
#include "tests/support_jolt/jolt.h"

#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <fmt/core.h>

namespace {

using namespace physcore;

constexpr int kWalkers = 100;
constexpr int kTicks = 600;
constexpr int kTicksPerHeading = 60;
constexpr float kSeconds = 1 / 60.0f;
constexpr float kSpeed = 5;
const CharacterDef kDef;

struct Route {
    Vec3 start;
    std::array<Vec3, kTicks / kTicksPerHeading> velocities;
};

/// What the walkers did, to show that both engines did the same work.
struct Tally {
    double metres = 0;
    int ticks_on_ground = 0;

    void add(Vec3 from, Vec3 to, bool on_ground) {
        metres += length(Vec3{to.x - from.x, 0, to.z - from.z});
        ticks_on_ground += on_ground ? 1 : 0;
    }
};

/// From places on the ground in the middle third of the mesh. Every other leg turns back, so that none reaches the rim.
std::vector<Route> plan_routes(const World& world, const Aabb& bounds, float drop_height) {
    CharacterController controller = CharacterController::create(kDef).value();
    Random random(1);
    std::vector<Route> routes;
    while (routes.size() < kWalkers) {
        DVec3 above = to_double(bounds.center()) + multiply(random.in_cube(1.0 / 6), to_double(bounds.size()));
        above.y = drop_height;
        const auto hit = world.raycast({.origin = above, .direction = {0, -1, 0}}).value();
        if (!hit || hit->normal.y < 0.8f) continue;
        const Result<CharacterState> start = controller.place(world, hit->position + DVec3{0, 0.1, 0});
        if (!start || start->footing != Footing::kGround) continue;
        Route& route = routes.emplace_back(Route{to_float(start->foot)});
        double heading = 0;
        for (std::size_t leg = 0; leg < route.velocities.size(); ++leg) {
            heading += leg % 2 == 0 ? random.uniform(0, 2 * trig::kPi) : trig::kPi + random.uniform(-0.7, 0.7);
            route.velocities[leg] = to_float(DVec3{trig::cos(heading), 0, trig::sin(heading)}) * kSpeed;
        }
    }
    return routes;
}

/// As in a game, each walker moves once before any moves again.
Tally walk_ours(const World& world, const std::vector<Route>& routes) {
    std::vector<CharacterController> controllers;
    std::vector<CharacterState> states;
    for (const Route& route : routes) {
        controllers.push_back(CharacterController::create(kDef).value());
        states.push_back(controllers.back().place(world, to_double(route.start)).value());
    }
    Tally tally;
    for (int tick = 0; tick < kTicks; ++tick) {
        for (int k = 0; k < kWalkers; ++k) {
            const Vec3 before = to_float(states[k].foot);
            controllers[k].move(world, states[k], {routes[k].velocities[tick / kTicksPerHeading]}, kSeconds).value();
            tally.add(before, to_float(states[k].foot), states[k].footing == Footing::kGround);
        }
    }
    return tally;
}

class JoltGround final : JPH::BroadPhaseLayerInterface {
public:
    explicit JoltGround(const MeshGeometry& geometry) {
        system_.Init(1, 0, 1, 1, *this, against_broad_phase_, pairs_);
        const JPH::BodyCreationSettings body(tests::make_jolt_shape(*tests::jolt_mesh_settings(geometry)),
                                             JPH::RVec3::sZero(), JPH::Quat::sIdentity(), JPH::EMotionType::Static, 0);
        system_.GetBodyInterface().CreateAndAddBody(body, JPH::EActivation::DontActivate);
        system_.OptimizeBroadPhase();
    }

    /// Jolt's defaults, and the update that its own sample makes.
    Tally walk(const std::vector<Route>& routes) {
        JPH::CharacterVirtualSettings settings;
        settings.mShape = new JPH::CapsuleShape(kDef.height / 2 - kDef.radius, kDef.radius);
        settings.mShapeOffset = {0, kDef.height / 2, 0};
        settings.mMaxSlopeAngle = kDef.slope;
        settings.mSupportingVolume = JPH::Plane(JPH::Vec3::sAxisY(), -kDef.radius);
        JPH::CharacterVirtual::ExtendedUpdateSettings update;
        update.mWalkStairsStepUp = {0, kDef.step, 0};
        update.mStickToFloorStepDown = {0, -kDef.step, 0};

        std::vector<JPH::Ref<JPH::CharacterVirtual>> characters;
        characters.reserve(routes.size());
        for (const Route& route : routes)
            characters.emplace_back(
                new JPH::CharacterVirtual(&settings, tests::to_jolt(route.start), JPH::Quat::sIdentity(), &system_));
        const JPH::Vec3 gravity = system_.GetGravity();
        Tally tally;
        for (int tick = 0; tick < kTicks; ++tick) {
            for (int k = 0; k < kWalkers; ++k) {
                JPH::CharacterVirtual& character = *characters[k];
                const auto on_ground = [&] {
                    return character.GetGroundState() == JPH::CharacterBase::EGroundState::OnGround;
                };
                const JPH::Vec3 falling{0, on_ground() ? 0 : character.GetLinearVelocity().GetY(), 0};
                character.SetLinearVelocity(tests::to_jolt(routes[k].velocities[tick / kTicksPerHeading]) + falling +
                                            gravity * kSeconds);
                const Vec3 before = tests::from_jolt(character.GetPosition());
                character.ExtendedUpdate(kSeconds, gravity, update, {}, {}, {}, {}, allocator_);
                tally.add(before, tests::from_jolt(character.GetPosition()), on_ground());
            }
        }
        return tally;
    }

private:
    [[nodiscard]] JPH::uint GetNumBroadPhaseLayers() const override { return 1; }
    [[nodiscard]] JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer /*layer*/) const override {
        return JPH::BroadPhaseLayer(0);
    }

    JPH::ObjectVsBroadPhaseLayerFilter against_broad_phase_;
    JPH::ObjectLayerPairFilter pairs_;
    JPH::PhysicsSystem system_;
    JPH::TempAllocatorImpl allocator_{1 << 20};
};

/// The speed-up, unless our walkers did less.
std::optional<double> measure(const char* name, const MeshGeometry& geometry, float drop_height) {
    World world = World::create().value();
    const Shape mesh = make_shape(TriangleMesh::build(geometry).value()).value();
    world.add_body({.shape = mesh, .motion = Motion::kStatic}).value();
    JoltGround jolt(geometry);
    const std::vector<Route> routes = plan_routes(world, mesh.bounds(), drop_height);

    Tally ours;
    Tally theirs;
    const std::vector<double> seconds =
        bench::race({[&] { ours = walk_ours(world, routes); }, [&] { theirs = jolt.walk(routes); }}, 3);
    constexpr double kMoves = kWalkers * kTicks;
    fmt::print(
        "{}, {} triangles: physcook {:.0f}k moves/s, Jolt {:.0f}k, {:.2f}x; {:.0f} m and {:.0f} m walked, {:.1f}% and "
        "{:.1f}% on the ground\n",
        name, geometry.triangles.size(), kMoves / seconds[0] / 1e3, kMoves / seconds[1] / 1e3, seconds[1] / seconds[0],
        ours.metres, theirs.metres, 100 * ours.ticks_on_ground / kMoves, 100 * theirs.ticks_on_ground / kMoves);
    // Paths part at the first obstacle that the two treat differently, so only the totals can agree.
    if (ours.metres < 0.95 * theirs.metres || ours.ticks_on_ground < 0.95 * theirs.ticks_on_ground) return {};
    return seconds[1] / seconds[0];
}

}  // namespace

int main() {
    tests::start_jolt();
    std::vector<double> speedups;
    for (const std::optional<double> speedup :
         {measure("Terrain of 1 m cells", tests::make_terrain(224, 224, 4), 100),
          measure("Terrain of 20 cm cells", tests::make_terrain(700, 140, 2.5f), 100),
          measure("Rooms and stairs", tests::make_level(100'000), 2)}) {
        if (!speedup) {
            fmt::print(stderr, "our walkers covered less ground than Jolt's\n");
            return 1;
        }
        speedups.push_back(*speedup);
    }
    bench::print_verdict("controller", speedups);
}
