#pragma once

#include "pipelines/kinds/level/exploration/mover.h"
#include "pipelines/kinds/level/exploration/plain_tiles.h"

namespace pipelines::level::exploration {

/// A place that the character has reached: one storey of a cell, or a plain tile.
struct Spot {
    /// As it first arrived.
    CharacterState state;

    /// The way by which it did, or `kNone` at a start.
    std::uint32_t way = kNone;
    std::uint32_t tile = kNone;

    /// Seen from above. 0 where the character hangs over an edge, or another spot has counted that ground.
    double area = 0;
};

/// Where a move begins: at a cell's spot as it is, or anywhere on a tile's.
struct Departure {
    std::uint32_t spot = kNone;
    DVec3 foot;
};

/// A move that was really made, or a smooth one the other way round.
struct Way {
    Departure from;
    Move move;

    /// The length of edge that it stands for. Metres.
    float span = 0;

    /// Off a brink of a plain tile, so that `span` is exact and no other way stands for the same edge.
    bool is_off_brink = false;

    /// By one of the level's links, and not on foot.
    bool is_link = false;

    // What came of it.

    /// `kNone` when the character did not survive.
    std::uint32_t to = kNone;
    DVec3 end;
    Ending ending = Ending::kStands;
    bool fell = false;

    /// In `ReachGraph::touches`, or `kNone`. There is a brink only for a fall.
    std::uint32_t brink = kNone;
    std::uint32_t blocker = kNone;
    std::uint32_t bump = kNone;
};

/// The little of a way that a search of the whole graph needs.
struct Arc {
    std::uint32_t from = kNone;
    std::uint32_t to = kNone;
    bool is_jump = false;
    bool is_blocked = false;
    bool fell = false;
};

/// One move from a known state, which can be made again with the same result.
struct Leg {
    CharacterState start;
    Move move;
};

/// Everywhere that the character has been, and how it got there.
class ReachGraph {
public:
    ReachGraph(const Course& course, PlainTiles& tiles) : course_(course), tiles_(tiles) {}

    std::deque<Spot> spots;

    /// Changed only by the members below, which keep `arcs` in step.
    std::deque<Way> ways;
    std::vector<Arc> arcs;

    std::vector<Touch> touches;

    /// The spots at which the exploration was begun.
    std::vector<std::uint32_t> starts;

    /// Cells' spots that are set here are not found by `spot_at`, so a character that comes there makes another.
    std::vector<bool> hidden;

    /// How many moves have been made on it, those since forgotten included.
    std::size_t move_count = 0;

    [[nodiscard]] const Course& course() const { return course_; }
    [[nodiscard]] PlainTiles& tiles() const { return tiles_; }

    /// The spot that has this point of the ground, or `kNone`.
    [[nodiscard]] std::uint32_t spot_at(DVec3 ground) const;

    /// The spot of a character that came by `way`, which is added if there is none yet. With `apart`, it is added
    /// anyway, and keeps this very state.
    std::uint32_t arrive(const CharacterState& state, std::uint32_t way, bool apart = false);

    void add_way(const Way& way) {
        ways.push_back(way);
        arcs.push_back({way.from.spot, way.to, way.move.jump, way.blocker != kNone, way.fell});
    }

    void set_end(std::size_t way, std::uint32_t spot) { ways[way].to = arcs[way].to = spot; }

    /// `Spot::area`, from a list that is quicker to go through.
    [[nodiscard]] double area_of(std::uint32_t spot) const { return storeys_[spot].area; }

    /// How much of each it has.
    struct Extent {
        std::size_t spots = 0;
        std::size_t ways = 0;
        std::size_t touches = 0;
        std::size_t starts = 0;
    };
    [[nodiscard]] Extent extent() const { return {spots.size(), ways.size(), touches.size(), starts.size()}; }

    /// Forgets all that was added since it had that extent.
    void truncate(const Extent& kept);

    /// The ground that a spot stands for.
    [[nodiscard]] DAabb box_of(std::uint32_t spot) const;

    /// Where on a spot to start from, to be as near as may be to `point`.
    [[nodiscard]] Departure departure_near(std::uint32_t spot, DVec3 point) const;

    [[nodiscard]] CharacterState state_at(const Departure& departure, Mover& mover) const;

    /// The last few metres of the way from the spawn to a departure, and then `move`.
    [[nodiscard]] std::vector<Leg> walk_to(const Departure& departure, const Move& move) const;

    [[nodiscard]] double area() const;

private:
    [[nodiscard]] std::uint32_t cell_spot_at(DVec3 ground, double play, const std::vector<bool>& left_out) const;

    const Course& course_;
    PlainTiles& tiles_;

    struct Storey {
        /// Of the ground.
        double height = 0;
        double area = 0;

        /// The spot before it in its cell.
        std::uint32_t earlier = kNone;
    };

    /// One for each spot, and the latest spot of each cell.
    std::vector<Storey> storeys_;
    SquareMap by_cell_;
    std::vector<std::uint32_t> by_tile_;
};

}  // namespace pipelines::level::exploration
