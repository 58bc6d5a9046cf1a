#include "pipelines/kinds/vehicle/recognise.h"

#include "pipelines/core/recognise/clues.h"
#include "pipelines/kinds/vehicle/cook/vehicle_work.h"

#include <fmt/core.h>

namespace pipelines::vehicle {
namespace {

/// The largest wheel's radius over the height and over the length. A double-decker bus has 0.11 and 0.045, an office
/// chair 0.03, and a trolley 0.06. Names count for a third of the way.
constexpr double kLeastWheelByHeight = 0.1;
constexpr double kLeastWheelByLength = 0.03;
constexpr double kNamedAllowance = 0.67;

/// Over the length. A cannon or a barrow has no wheelbase; a bicycle's wheels are large.
constexpr double kLeastWheelbase = 0.3;
constexpr double kLeastInlineWheel = 0.08;
constexpr double kTallestVehicle = 1.25;

/// What is towed and shorter than this is a barrow or a trolley. Metres.
constexpr double kShortestTrailer = 2.2;

constexpr Thing wheeled(std::string_view words, double size, double doubtful) {
    return Thing{words, size}.from(0).up_to(doubtful);
}

constexpr Thing kUsual = wheeled("vehicle", 5, 30);

constexpr Thing kThings[] = {
    Thing{"vehicle veh"}.marker().sorting(),
    Thing{"car"}.marker().folders_only(),
    wheeled("car sedan hatchback coupe suv taxi jeep van minivan pickup pickup-truck racecar convertible limousine "
            "ambulance buggy rover",
            4.4, 15),
    wheeled("truck lorry fire-engine firetruck bus coach camper", 7, 35),
    wheeled("tractor forklift bulldozer excavator harvester wagon cart carriage tank", 4, 25),
    wheeled("trailer semitrailer caravan horsebox chariot oxcart", 5, 35),
    wheeled("motorcycle motorbike bike bicycle scooter moped kart atv quad", 2, 7),
};

bool names_wheels(const Clues& clues) { return clues.count_in_node_names("wheel tire tyre") > 0; }

/// Whether it has wheels and is built like a vehicle, so that it needs no name. Castors under a chair do not make one.
std::optional<KindEvidence> by_build(const Clues& clues, bool may_be_towed) {
    // A creature's legs and eyes can be round too. Some engines want a car rigged, but then its bones say so.
    if (clues.figure.skinned > 0.5 * clues.figure.area && !names_wheels(clues)) return {};
    const Mesh mesh = gather_drawn(clues.scene, clues.nodes, {});
    const DVec3 size = bounds_of(mesh).size();
    if (size.y > kTallestVehicle * length(DVec3{size.x, 0, size.z})) return {};
    const std::vector<WheelHint> hints = wheel_hints(clues.scene, {});
    WheelSet set = find_wheels(mesh, {.hints = hints, .fused = false});
    if (set.wheels.empty()) return {};

    // Across, up and along.
    const auto local = [&](DVec3 point) {
        return DVec3{dot(point, set.across), point.y, dot(point, cross(set.across, DVec3{0, 1, 0}))};
    };
    DAabb whole;
    DAabb body;
    bool named = false;
    for (std::size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
        const bool is_body = set.wheel_of[triangle] == kNoWheel;
        named = named || (!is_body && hints[mesh.tags[triangle]] == WheelHint::kLikely);
        for (const std::uint32_t corner : mesh.triangles[triangle])
            (is_body ? body : whole).add(local(mesh.positions[corner]));
    }
    whole.add(body);
    DAabb stance;
    for (const Disc& wheel : set.wheels) stance.add(local(wheel.center));

    const double radius = std::ranges::max(set.wheels, {}, &Disc::radius).radius / (named ? kNamedAllowance : 1);
    const double wheelbase = stance.size().z;
    const DVec3 extent = whole.size();
    const bool is_in_line = stance.size().x < 0.05 * wheelbase;
    const bool is_bridged = std::min(body.high.z, stance.high.z) - std::max(body.low.z, stance.low.z) > wheelbase / 2;
    const bool is_centred = std::abs(stance.center().x - whole.center().x) < 0.2 * extent.x;
    if (radius < kLeastWheelByHeight * extent.y ||
        radius < (is_in_line ? kLeastInlineWheel : kLeastWheelByLength) * extent.z ||
        wheelbase < kLeastWheelbase * extent.z || extent.y > kTallestVehicle * extent.z || extent.x > 1.5 * extent.z ||
        !is_bridged || !is_centred) {
        const bool has_size = extent.z > kShortestTrailer && radius > kLeastWheelByHeight * extent.y;
        if (!may_be_towed || !has_size || !is_centred) return {};
        const BodyPlan plan = read_body_plan(mesh, set, {});
        if (!plan.is_evident) return {};
        return KindEvidence{KindEvidence::kSure, KindBasis::kShape,
                            fmt::format("it has {} wheels and {}", set.wheels.size(),
                                        plan.purpose == Purpose::kTrailer ? "is built to be towed" : "forks")};
    }
    return KindEvidence{KindEvidence::kSure, KindBasis::kShape,
                        fmt::format("it stands on {} wheels", set.wheels.size())};
}

/// A handcart or a gun carriage is built as a trailer is, so any name outweighs that build.
std::optional<KindEvidence> by_shape(const Clues& clues) {
    const auto is_named = [](const Mention& mention) {
        return mention.source == NameSource::kName && mention.thing->rank >= WordRank::kPlain;
    };
    return by_build(clues, std::ranges::none_of(clues.mentions, is_named));
}

std::optional<KindEvidence> by_structure(const Clues& clues) {
    return names_wheels(clues) ? by_shape(clues) : std::nullopt;
}

bool admits(const Clues& clues, const Mention& mention) {
    if (clues.figure.bounds.empty()) return false;
    if (by_build(clues, /*may_be_towed=*/true)) return true;
    if (clues.rival_of(mention) != nullptr || (clues.figure.skinned > 0.5 * clues.figure.area && !names_wheels(clues)))
        return false;
    // It is plainly meant to drive, so the artist should be told if no wheels are found.
    if (clues.mentions_kind(mention.kind, NameSource::kName) &&
        clues.mentions_kind(mention.kind, NameSource::kFolder, WordRank::kMarker))
        return true;

    Mesh mesh = gather_drawn(clues.scene, clues.nodes, {});
    if (!find_wheels(mesh, {wheel_hints(clues.scene, clues.settings)}).wheels.empty()) return true;
    // The cook then proposes the up axis.
    for (DVec3& position : mesh.positions) position = {position.x, position.z, -position.y};
    return find_wheels(mesh, {.fused = false}).wheels.size() > 2;
}

}  // namespace

Recognition recognition() {
    return {.things = kThings,
            .usual = &kUsual,
            .precedence = 8,
            .settings = {"vehicle.wheels", "vehicle.wheel_positions", "vehicle.hitch"},
            .admits = admits,
            .by_structure = by_structure,
            .by_shape = by_shape};
}

}  // namespace pipelines::vehicle
