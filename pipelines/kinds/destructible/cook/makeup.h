#pragma once

#include "pipelines/core/recognise/substances.h"
#include "pipelines/geometry/cutting/tree.h"
#include "pipelines/kinds/destructible/cook/steps.h"

#include <map>

namespace pipelines::destructible {

/// What an asset is taken to be made of.
struct JudgedMakeup {
    cutting::Makeup makeup;

    /// For each way of breaking, the first evidence of it, as a clause that can follow "because".
    std::map<cutting::Breaking, std::string> reasons;

    /// What each of those reasons names.
    std::map<cutting::Breaking, Substance> substances;
};

/// From the settings, the names of the asset, its nodes and its materials, and how transparent those are.
[[nodiscard]] JudgedMakeup judge_makeup(const CookContext& work);

/// Art that is cut already.
struct ArtistsPieces {
    TracedSolid traced;

    /// For each part of the solid.
    std::vector<std::uint32_t> pieces;

    /// A clause, as in `JudgedMakeup`.
    std::string reason;
};

/// Nothing for an ordinary model, however many parts it has. `whole` is the solid of all the art.
[[nodiscard]] std::optional<ArtistsPieces> find_artists_pieces(const CookContext& work, const TracedSolid& whole);

/// Says which patterns were chosen, and why.
[[nodiscard]] formats::Finding describe_patterns(const JudgedMakeup& judged, const cutting::PieceTree& tree);

}  // namespace pipelines::destructible
