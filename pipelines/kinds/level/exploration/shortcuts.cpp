#include "pipelines/geometry/solid/topology.h"
#include "pipelines/kinds/level/exploration/reach.h"

#include <unordered_set>

namespace pipelines::level::exploration {

using namespace physcore;

namespace {

/// Reads what the abler character added to the graph, after the first `known` spots and `known_ways` ways.
class ShortcutReader {
public:
    ShortcutReader(const ReachGraph& graph, std::size_t known, std::size_t known_ways)
        : graph_(graph),
          player_(graph.course().player),
          mover_(graph.course()),
          known_(known),
          known_ways_(known_ways) {
        for (std::size_t spot = known; spot < graph.spots.size(); ++spot) {
            const CharacterState& state = graph.spots[spot].state;
            const bool stands = state.footing == Footing::kGround && state.ground.surface_normal.y >= player_.flatness;
            roomy_.push_back(graph.spots[spot].tile != kNone ||
                             (stands && !mover_.overlap(state.foot + kUp * (player_.radius / 2))));
            roots_.push_back(root_of(parent_of(static_cast<std::uint32_t>(spot))));
        }
        crossed_.resize(roomy_.size());
    }

    /// To each area in which the real character could stand.
    void read_new_areas(std::vector<Shortcut>& found) {
        DisjointSets sets = join_walks(roomy_);

        // The walk ends some way into the area, where there is no doubt that it has arrived.
        std::vector<double> areas(roomy_.size());
        std::vector<std::uint32_t> ends(roomy_.size(), kNone);
        for (std::uint32_t k = 0; k < roomy_.size(); ++k) {
            if (!roomy_[k]) continue;
            const std::uint32_t set = sets.find(k);
            if (areas[set] < least_cut_off(player_) / 2) ends[set] = static_cast<std::uint32_t>(known_ + k);
            areas[set] += graph_.spots[known_ + k].area;
        }
        for (std::uint32_t set = 0; set < roomy_.size(); ++set) {
            if (areas[set] < least_cut_off(player_)) continue;

            // It starts in the area before, if that gets a shortcut of its own. The top of a sill does not.
            const auto is_start = [&](std::uint32_t spot) {
                if (!is_roomy(spot)) return false;
                const std::uint32_t other = sets.find(index_of(spot));
                return other != set && areas[other] >= least_cut_off(player_);
            };
            Shortcut shortcut = trace_back({ends[set], graph_.spots[ends[set]].state.foot}, is_start);
            shortcut.area = areas[set];
            found.push_back(std::move(shortcut));
        }
    }

    /// Between two known places that are a long walk apart.
    void read_bridges(Routes& walking, std::vector<Shortcut>& found) {
        std::unordered_set<std::uint64_t> tried;
        for (std::size_t k = known_ways_; k < graph_.ways.size(); ++k) {
            const Way& way = graph_.ways[k];
            if (way.to == kNone) continue;
            const Departure landing = graph_.departure_near(way.to, way.end);
            const Departure from = root_of(way.from);
            const Departure to = root_of(landing);
            if (from.spot == to.spot || !tried.insert(std::uint64_t{from.spot} << 32 | to.spot).second) continue;
            const auto area_at = [&](const Departure& end) { return walking.area_of(walking.region_of(end.spot)); };
            if (std::min(area_at(from), area_at(to)) < least_cut_off(player_)) continue;
            const double limit = 2 * distance(from.foot, to.foot) + long_detour(player_);
            if (walking.is_within(from, to, limit)) continue;

            const auto never = [](std::uint32_t) { return false; };
            Shortcut shortcut = trace_back(way.from, never);
            shortcut.path.push_back({way.end.x, ground_at(landing).y, way.end.z});
            const Shortcut rest = trace_back(landing, never);
            shortcut.path.insert(shortcut.path.end(), rest.path.rbegin(), rest.path.rend());
            shortcut.path.push_back(ground_at(to));
            shortcut.to = to;
            found.push_back(std::move(shortcut));
        }
    }

    /// Into each room whose whole ceiling is too low, unless another shortcut leads through it. It must be level,
    /// large and over the shoulders, which the space under a stair, a table or a raised block is not.
    void read_low_rooms(std::vector<Shortcut>& found) {
        std::vector<bool> low(roomy_.size());
        for (std::size_t k = 0; k < low.size(); ++k) {
            const DVec3 knee = graph_.spots[known_ + k].state.foot + kUp * player_.radius;
            const auto ceiling = graph_.course().collision.ray(knee, kUp, player_.height - player_.radius);
            low[k] =
                ceiling && ceiling->normal.y < -0.999 && player_.radius + ceiling->distance > 0.75 * player_.height;
        }
        struct Room {
            double area = 0;
            std::uint32_t deepest = kNone;
            bool is_crossed = false;
        };
        DisjointSets sets = join_walks(low);
        std::vector<Room> rooms(low.size());
        for (std::uint32_t k = 0; k < low.size(); ++k) {
            if (!low[k]) continue;
            Room& room = rooms[sets.find(k)];
            const auto spot = static_cast<std::uint32_t>(known_ + k);
            room = {room.area + graph_.spots[spot].area, spot, room.is_crossed || crossed_[k]};
        }
        for (const Room& room : rooms) {
            if (room.is_crossed || room.area < 4 * least_cut_off(player_)) continue;
            found.push_back(
                trace_back({room.deepest, graph_.spots[room.deepest].state.foot}, [](std::uint32_t) { return false; }));
            found.back().area = room.area;
        }
    }

private:
    /// The new spots for which `counts` is set, joined where a way leads from one to another.
    [[nodiscard]] DisjointSets join_walks(const std::vector<bool>& counts) const {
        DisjointSets sets(counts.size());
        const auto is_counted = [&](std::uint32_t spot) { return is_new(spot) && counts[index_of(spot)]; };
        for (std::size_t k = known_ways_; k < graph_.ways.size(); ++k) {
            const Way& way = graph_.ways[k];
            if (is_counted(way.from.spot) && is_counted(way.to)) sets.join(index_of(way.from.spot), index_of(way.to));
        }
        return sets;
    }

    [[nodiscard]] bool is_new(std::uint32_t spot) const { return spot != kNone && spot >= known_; }
    [[nodiscard]] std::uint32_t index_of(std::uint32_t spot) const { return static_cast<std::uint32_t>(spot - known_); }
    [[nodiscard]] bool is_roomy(std::uint32_t spot) const { return is_new(spot) && roomy_[index_of(spot)]; }
    [[nodiscard]] const Departure& parent_of(std::uint32_t spot) const {
        return graph_.ways[graph_.spots[spot].way].from;
    }

    /// The known place from which the abler character came there.
    [[nodiscard]] Departure root_of(const Departure& place) const {
        return is_new(place.spot) ? roots_[index_of(place.spot)] : place;
    }

    [[nodiscard]] DVec3 ground_at(const Departure& place) const {
        const Spot& spot = graph_.spots[place.spot];
        return spot.tile == kNone ? ground_of(spot.state) : place.foot;
    }

    /// The walk to `end` from the last place before it that is known, or for which `is_start` holds.
    Shortcut trace_back(const Departure& end, FunctionRef<bool(std::uint32_t)> is_start) {
        Shortcut shortcut{.from = end};
        for (; is_new(shortcut.from.spot) && !is_start(shortcut.from.spot);
             shortcut.from = parent_of(shortcut.from.spot)) {
            const Spot& spot = graph_.spots[shortcut.from.spot];
            crossed_[index_of(shortcut.from.spot)] = true;
            if (spot.tile != kNone) shortcut.path.push_back(shortcut.from.foot);
            shortcut.path.push_back(ground_of(spot.state));
        }
        std::ranges::reverse(shortcut.path);
        shortcut.start = graph_.state_at(shortcut.from, mover_);
        if (is_new(shortcut.from.spot)) shortcut.from.spot = kNone;
        return shortcut;
    }

    const ReachGraph& graph_;
    const PlayerMetrics& player_;
    Mover mover_;
    std::size_t known_;
    std::size_t known_ways_;

    /// For each new spot: whether the real character could stand there, whether a shortcut leads over it, and its root.
    std::vector<bool> roomy_;
    std::vector<bool> crossed_;
    std::vector<Departure> roots_;
};

}  // namespace

std::vector<Shortcut> find_shortcuts(ReachGraph& graph, Routes& walking, const ExplorerDef& abler,
                                     std::span<const Way> blocked) {
    const ReachGraph::Extent known = graph.extent();

    // A sill or a tread that only a jump reaches is walked anew, so that it does not end the way to what lies beyond.
    // Walks from larger areas come to it first.
    const CharacterDef& real = graph.course().level.controller;
    const bool is_jumped = abler.character.step > real.step && real.jump >= abler.character.step;
    const auto is_foothold = [&](std::uint32_t spot) {
        const std::uint32_t region = walking.region_of(spot);
        return is_jumped && !walking.is_home(region) && walking.area_of(region) < largest_trap(graph.course().player);
    };
    for (std::uint32_t spot = 0; spot < known.spots; ++spot) graph.hidden.push_back(is_foothold(spot));
    Explorer explorer(graph, abler);
    for (const bool from_footholds : {false, true}) {
        std::vector<Way> plans(blocked.begin(), blocked.end());
        std::erase_if(plans, [&](const Way& way) { return is_foothold(way.from.spot) != from_footholds; });
        explorer.attempt(plans);
        explorer.spread();
    }
    graph.hidden.clear();

    std::vector<Shortcut> found;
    ShortcutReader reader(graph, known.spots, known.ways);
    reader.read_new_areas(found);
    reader.read_bridges(walking, found);
    if (abler.character.height < graph.course().level.controller.height) reader.read_low_rooms(found);
    graph.truncate(known);
    return found;
}

}  // namespace pipelines::level::exploration
