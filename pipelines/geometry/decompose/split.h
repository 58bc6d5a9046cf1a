#pragma once

#include "physcore/math/random.h"
#include "pipelines/geometry/decompose/cut.h"
#include "pipelines/geometry/decompose/piece.h"

namespace pipelines::decomposition {

struct Split {
    Pieces pieces;

    /// How many of them do not fit, because the limit was reached.
    std::size_t unfinished = 0;
};

/// Cuts the patches, the largest first, until one shape fits each or there are `limit` pieces.
/// With `variation`, cuts are drawn at random from the good ones, so that each call gives another answer.
[[nodiscard]] Split split_until_fit(std::vector<Patch> patches, Fitter& fitter, Knife& knife, std::size_t limit,
                                    physcore::Random* variation = nullptr);

}  // namespace pipelines::decomposition
