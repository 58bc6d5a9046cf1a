#pragma once

#include "pipelines/geometry/cutting/crack.h"
#include "pipelines/geometry/cutting/patterns.h"

namespace pipelines::cutting {

/// One island, on its way to becoming a piece.
struct Lump {
    Chunk chunk;
    double volume = 0;

    /// The share of all the leaves that it should yield.
    double worth = 0;

    /// The index of the member that it is part of, and how it is cut.
    std::uint32_t member = 0;
    Layout layout;
};

struct DividerDef {
    std::span<const double> body_weights;

    /// Surfaces this near are one island. Metres.
    double reach = 0;

    /// Of the whole tree.
    int leaves = 1;

    /// The amplitude of cracks, as a share of a piece's size.
    double roughness = 0;

    /// How many cells of a crack's lattice span a leaf.
    double detail = 0;

    std::uint64_t seed = 0;
};

/// Cuts lumps into a wanted number of smaller ones. Of several ways to make each cut it takes the one that leaves the
/// fewest stray islands, and gives slivers to the neighbour that they share the most area with.
class Divider {
public:
    Divider(const DividerDef& def, std::vector<Crack>& cracks) : def_(def), cracks_(cracks), random_(def.seed) {}

    /// Adds about `count` lumps to `out`: more when islands fall apart, and the lump itself when no cut divides it.
    void divide(Lump lump, int count, std::vector<Lump>& out);

private:
    struct Attempt {
        std::vector<Lump> lumps;
        std::vector<int> counts;
        std::vector<Crack> cracks;

        /// 0 for as many even lumps as were planned.
        double flaw = 0;
    };

    [[nodiscard]] Attempt attempt(const Lump& lump, int count, const std::vector<DVec3>& samples, double stray,
                                  const PlannedCut* joint = nullptr);
    [[nodiscard]] Attempt part_at_joint(Lump& lump, int count, const std::vector<DVec3>& samples);
    [[nodiscard]] Roughness roughness_for(const Lump& lump, int count, const Spread& spread) const;
    void add_islands(Chunk chunk, double worth, std::vector<Lump>& lumps) const;
    int merge_slivers(std::vector<Lump>& lumps, double least_volume) const;

    DividerDef def_;
    std::vector<Crack>& cracks_;
    physcore::Random random_;
};

}  // namespace pipelines::cutting
