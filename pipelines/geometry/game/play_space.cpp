#include "pipelines/geometry/game/play_space.h"

#include "physcore/math/trig.h"
#include "pipelines/geometry/openings/mesh_openings.h"

#include <algorithm>
#include <optional>

namespace pipelines::game {
namespace {

// Shares of the size.

/// Air matters where a ball of this radius can roll in from outside, and only this far from the art. The ball is about
/// a fist beside a chair, so slats, spokes and keyholes are filled. A vehicle's is too large for its windows.
constexpr double kHandRadius = 0.04;
constexpr double kVehicleHandRadius = 0.07;
constexpr double kSkin = 0.025;

/// The largest radius of a sample of air.
constexpr double kAirRadius = 0.045;

/// Of the size cubed. An arrow's hull is mostly air, but hardly any: so air is weighed against this much more space.
constexpr double kSlenderVolume = 0.016;

/// A top has at least this share of the size squared, within a band of heights, and the highest is this far up.
constexpr double kLeastTopArea = 0.025;
constexpr double kTopBand = 0.012;
constexpr double kLeastTopHeight = 0.1;

/// A top that is raised by less counts as being at its height.
constexpr double kSlightRise = 0.003;

/// Left around a probe, for what the sketch and the finishing of shapes may add.
constexpr double kProbeMargin = 0.01;

/// Nothing is put down on a thing that is smaller. Metres.
constexpr double kLeastFurniture = 0.35;

/// What it costs to bury a whole top, and to raise all tops by no more than trim. The second is too little to pay for a
/// shape, but puts the cuts in the right places.
constexpr double kTopWeight = 0.6;
constexpr double kRaisedTopWeight = 0.025;

/// Little is put down on a bonnet.
constexpr double kVehicleTopShare = 0.25;

/// Art with less air than this in its hull is one lump.
constexpr double kLumpAir = 0.015;

constexpr int kAirSamples = 2500;
constexpr int kTopColumns = 500;

/// Where a ball can go, coming from outside and staying above the floor.
class Reach {
public:
    Reach(const Sketch& sketch, double radius) : cell_(0.7 * radius), grasp_(radius + kSkin * sketch.size) {
        const DAabb box = sketch.hull.bounds.grown(radius + cell_);
        for (int axis = 0; axis < 3; ++axis) counts_[axis] = static_cast<int>(box.size()[axis] / cell_) + 2;
        origin_ = box.center() - position_of({counts_.x - 1, 0, counts_.z - 1}) / 2.0;
        origin_.y = sketch.floor() + radius;
        states_.resize(static_cast<std::size_t>(counts_.x) * counts_.y * counts_.z);
        std::vector<Index> front;
        const auto visit = [&](Index node) {
            if (!is_in_grid(node) || states_[slot(node)] != State::kUnseen) return;
            const bool is_free = !sketch.tree.is_within(position_of(node), radius);
            states_[slot(node)] = is_free ? State::kReached : State::kBlocked;
            if (is_free) front.push_back(node);
        };
        for (visit({0, 0, 0}); !front.empty();) {
            const Index node = front.back();
            front.pop_back();
            for (const Index step : {Index{1, 0, 0}, Index{0, 1, 0}, Index{0, 0, 1}}) {
                visit(node + step);
                visit(node - step);
            }
        }
    }

    /// For a point that is `kSkin` from the art. No wall can then lie between it and a ball that is so near.
    [[nodiscard]] bool touches(DVec3 point) const {
        const auto node_at = [&](double offset) {
            const DVec3 place = (point - origin_ + DVec3{offset, offset, offset}) / cell_;
            return Index{static_cast<int>(place.x), static_cast<int>(place.y), static_cast<int>(place.z)};
        };
        const Index low = max(node_at(-grasp_), Index{});
        const Index high = min(node_at(1.000001 * grasp_), counts_ - Index{1, 1, 1});
        for (int z = low.z; z <= high.z; ++z) {
            for (int y = low.y; y <= high.y; ++y) {
                for (Index node{low.x, y, z}; node.x <= high.x; ++node.x) {
                    if (states_[slot(node)] == State::kReached &&
                        length_squared(position_of(node) - point) < grasp_ * grasp_)
                        return true;
                }
            }
        }
        return false;
    }

private:
    using Index = physcore::Vector3<int>;
    enum class State : std::uint8_t { kUnseen, kReached, kBlocked };

    [[nodiscard]] DVec3 position_of(Index node) const {
        return origin_ + DVec3{node.x * cell_, node.y * cell_, node.z * cell_};
    }
    [[nodiscard]] bool is_in_grid(Index node) const {
        return min_component(node) >= 0 && min_component(counts_ - node) > 0;
    }
    [[nodiscard]] std::size_t slot(Index node) const {
        return (static_cast<std::size_t>(node.z) * counts_.y + node.y) * counts_.x + node.x;
    }

    double cell_;
    double grasp_;
    DVec3 origin_;
    Index counts_;
    std::vector<State> states_;
};

/// The points of a sequence that fills a box evenly and lines up with no plane (Roberts 2018).
DVec3 spread_point(const DAabb& box, int index) {
    constexpr DVec3 kSteps{0.8191725133961644, 0.6710436067037892, 0.5497004779019702};
    DVec3 point;
    for (int axis = 0; axis < 3; ++axis) {
        const double turns = 0.5 + index * kSteps[axis];
        point[axis] = box.low[axis] + (turns - std::floor(turns)) * box.size()[axis];
    }
    return point;
}

/// Air that is walled in on most sides, as in a pipe, a ring or a helmet, is seldom missed.
double openness_at(const Sketch& sketch, DVec3 point) {
    int open = 0;
    for (int side = 0; side < 6 && open < 3; ++side) {
        DVec3 direction;
        direction[side / 2] = side % 2 * 2 - 1;
        open += sketch.tree.cast_ray(point, direction) ? 0 : 1;
    }
    return open >= 3 ? 1 : 0.1 * open;
}

std::vector<AirSample> sample_air(const Sketch& sketch, const Reach& reach) {
    const Polytope hull = sketch.wrap(sketch.mesh.positions);
    std::vector<AirSample> air;
    int inside = 0;
    for (int index = 0; index < 40 * kAirSamples && inside < kAirSamples; ++index) {
        const DVec3 point = spread_point(sketch.hull.bounds, index);
        if (!hull.contains(point)) continue;
        ++inside;
        if (!reach.touches(point)) continue;
        const auto nearest = sketch.tree.closest_point(point, (kSkin + 2 * kAirRadius) * sketch.size);
        const double depth = nearest ? nearest->distance / sketch.size - kSkin : 2 * kAirRadius;
        if (depth <= 0) continue;
        // The farther from the art, the more plainly it is wrong to hit something there.
        const double weight = openness_at(sketch, point) * depth / kAirRadius;
        if (weight > 0) air.push_back({point, depth / 2 * sketch.size, weight});
    }
    const double share = hull.volume() / (hull.volume() + kSlenderVolume * sketch.size * sketch.size * sketch.size);
    for (AirSample& sample : air) sample.weight *= share / inside;
    return air;
}

/// Whether a rim runs all round a place, as round a barrel's lid or a crate's panel.
bool is_sunken(const Sketch& sketch, DVec3 place) {
    namespace trig = physcore::trig;
    constexpr int kWays = 8;
    const DVec3 eye = place + DVec3{0, kTopBand * sketch.size, 0};
    for (int way = 0; way < kWays; ++way) {
        const double angle = (way + 0.25) * 2 * trig::kPi / kWays;
        if (!sketch.tree.cast_ray(eye, {trig::cos(angle), 0, trig::sin(angle)})) return false;
    }
    return true;
}

/// The level places with room above them, under a grid of columns. Sets the area that each stands for. `reach` is
/// absent for convex art, of which all that is seen from above can be reached.
std::vector<DVec3> level_places(const Sketch& sketch, const std::optional<Reach>& reach, double& area) {
    const DAabb& bounds = sketch.hull.bounds;
    const double headroom = 2 * kHandRadius * sketch.size;
    area = bounds.size().x * bounds.size().z / kTopColumns;
    std::vector<DVec3> places;
    for (int column = 0; column < kTopColumns; ++column) {
        DVec3 from = spread_point(bounds, column);
        from.y = bounds.high.y + 2 * headroom;
        for (int layer = 0; layer < (reach ? 64 : 1); ++layer) {
            const auto hit = sketch.tree.cast_ray(from, {0, -1, 0});
            if (!hit) break;
            from = hit->position - DVec3{0, 1e-4 * sketch.size, 0};
            const DVec3 normal =
                normalize(area_vector(corners_of(sketch.mesh.positions, sketch.mesh.triangles[hit->triangle])));
            const DVec3 above = hit->position + DVec3{0, headroom / 2, 0};
            if (std::abs(normal.y) <= 0.96 || hit->distance <= headroom) continue;
            if (!reach || (!sketch.tree.is_within(above, kSkin * sketch.size) && reach->touches(above) &&
                           !is_sunken(sketch, hit->position)))
                places.push_back(hit->position);
        }
    }
    return places;
}

std::vector<Top> find_tops(const Sketch& sketch, const std::optional<Reach>& reach) {
    double area = 0;
    std::vector<DVec3> places = level_places(sketch, reach, area);
    std::ranges::stable_sort(places, {}, &DVec3::y);
    std::vector<Top> tops;
    while (!places.empty()) {
        auto fullest = std::ranges::subrange(places.begin(), places.begin());
        for (auto low = places.begin(); low != places.end(); ++low) {
            const auto high = std::ranges::upper_bound(places, low->y + 2 * kTopBand * sketch.size, {}, &DVec3::y);
            if (high - low > std::ssize(fullest)) fullest = {low, high};
        }
        const double covered = area * static_cast<double>(fullest.size());
        if (covered < kLeastTopArea * sketch.size * sketch.size) break;
        tops.push_back({fullest[std::ssize(fullest) / 2].y, {fullest.begin(), fullest.end()}, covered});
        places.erase(fullest.begin(), fullest.end());
    }
    const auto is_raised = [&](const Top& top) { return top.height > sketch.floor() + kLeastTopHeight * sketch.size; };
    return std::ranges::any_of(tops, is_raised) ? tops : std::vector<Top>{};
}

void add_balls(const Sketch& sketch, const GameFitDef& def, std::size_t index, PlaySpace& space) {
    const Opening& opening = space.openings[index];
    const bool is_passage = opening.kind == OpeningKind::kPassage;
    const double margin = kProbeMargin * sketch.size;
    const double travel = is_passage ? opening.travel : opening.required_travel + margin;
    const auto steps_for = [&](double way) { return std::clamp(static_cast<int>(1.5 * way / opening.radius), 0, 40); };
    const int steps = steps_for(travel) + 1;
    const int rows = is_passage ? steps_for(2 * opening.half_height) + 1 : 0;
    for (int step = 0; step <= steps; ++step) {
        for (int row = 0; row <= rows; ++row) {
            DVec3 center = opening.start + opening.direction * (travel * step / steps);
            if (is_passage) center.y += opening.half_height * (2.0 * row / rows - 1);
            // A passage's probe is slimmed for fine collision's tolerance, but the walker itself has to get through.
            const double free = sketch.tree.closest_point(center)->distance - margin;
            const double wanted = (is_passage ? def.walker.walker_radius : opening.radius) + margin;
            space.balls.push_back({center, opening.radius, std::max(opening.radius, std::min(wanted, free)), index});
        }
    }
}

}  // namespace

std::vector<Opening> openings_worth_keeping(const Sketch& sketch, const GameFitDef& def) {
    using enum GameHint;
    if (def.hint == kVehicleBody || sketch.is_convex) return {};
    // A pocket in rubble or a socket in a brick is no container: one holds a fair share of the whole.
    const double share = def.hint == kContainer ? 0.02 : def.hint == kLump || def.hint == kBlock ? 0.15 : 0.06;
    OpeningsDef wanted = def.walker;
    wanted.clearance = 0;
    return find_openings(sketch.mesh, sketch.tree, wanted, share * sketch.hull.volume());
}

PlaySpace find_play_space(const Sketch& sketch, const GameFitDef& def) {
    using enum GameHint;
    std::optional<Reach> reach;
    PlaySpace space{.openings = openings_worth_keeping(sketch, def)};
    if (!sketch.is_convex) {
        reach.emplace(sketch, (def.hint == kVehicleBody ? kVehicleHandRadius : kHandRadius) * sketch.size);
        space.air = sample_air(sketch, *reach);
    }
    for (std::size_t index = 0; index < space.openings.size(); ++index) add_balls(sketch, def, index, space);

    double all_air = 0;
    for (const AirSample& sample : space.air) all_air += sample.weight;
    const bool may_have_tops = def.hint != kLump && def.hint != kHandheld && sketch.size >= kLeastFurniture;
    if (may_have_tops || def.hint == kFurniture) space.tops = find_tops(sketch, reach);
    // A candle or a pumpkin has a top too, but its wick or its stalk is not worth a shape.
    space.keeps_tops = !space.tops.empty() && (all_air >= kLumpAir || def.hint == kFurniture);
    if (!space.keeps_tops) return space;
    const double raised = kRaisedTopWeight / static_cast<double>(space.tops.size());
    for (const Top& top : space.tops) {
        const double share = (def.hint == kVehicleBody ? kVehicleTopShare : 1) / static_cast<double>(top.points.size());
        for (const DVec3 point : top.points) {
            space.air.push_back({point + DVec3{0, kTrimHeight * sketch.size, 0}, 0, share * kTopWeight});
            space.air.push_back({point + DVec3{0, kSlightRise * sketch.size, 0}, 0, share * raised});
        }
    }
    return space;
}

}  // namespace pipelines::game
