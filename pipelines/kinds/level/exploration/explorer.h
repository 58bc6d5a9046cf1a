#pragma once

#include "pipelines/kinds/level/exploration/reach_graph.h"

namespace pipelines::level::exploration {

/// The exploration gives up on a level with more spots than this: 32 hectares of nothing but detail, for the default
/// size.
inline constexpr std::size_t kMaxSpots = 2'000'000;

struct ExplorerDef {
    physcore::CharacterDef character;

    /// Whether a move that ends in a fall leads anywhere. It is noted either way.
    bool falls = true;

    /// It stops spreading once the graph has this many.
    std::size_t max_spots = kMaxSpots;
};

/// Spreads a graph by walking from each new spot to the cells around it.
class Explorer {
public:
    /// It leaves alone the spots that are already there.
    Explorer(ReachGraph& graph, const ExplorerDef& def)
        : graph_(graph),
          def_(def),
          done_(graph.spots.size()),
          movers_(std::make_shared<MoverPool>(graph.course(), def.character)) {}

    [[nodiscard]] ReachGraph& graph() const { return graph_; }

    /// Makes the moves, on many threads, and adds them to the graph in their order.
    void attempt(std::span<const Way> plans);

    /// Adds a move that has been made. For `apart`, see `ReachGraph::arrive`.
    void note(Way way, const Trip& trip, bool apart = false);

    /// Until no spot is new. False when it ran into its limit.
    bool spread() { return spread_by(def_.max_spots - std::min(def_.max_spots, graph_.spots.size())); }

    /// The same, but it pauses once it has added this many.
    bool spread_by(std::size_t count);

    /// Until `start_at`, no fall leads anywhere.
    void forbid_falls() { def_.falls = false; }

    /// Makes the spot of `state` the graph's first start. The graph may hold the search for that start, of which
    /// `walked` is all that its first spot led to. That is kept if the start leads back to that spot, and so to all of
    /// it; the rest is forgotten.
    void start_at(const CharacterState& state, const ReachGraph::Extent& walked);

private:
    void plan_from_cell(std::uint32_t spot, std::vector<Way>& plans) const;
    void plan_from_tile(std::uint32_t spot, std::vector<Way>& plans) const;
    void note_way_back(const Way& way, const Trip& trip);

    ReachGraph& graph_;
    ExplorerDef def_;
    std::size_t done_;
    std::shared_ptr<MoverPool> movers_;

    /// For each spot, a bit for each side to which it need not walk.
    std::vector<std::uint8_t> settled_sides_;
};

}  // namespace pipelines::level::exploration
