#pragma once

#include "pipelines/geometry/decompose/cut.h"
#include "pipelines/geometry/decompose/piece.h"

namespace pipelines::decomposition {

/// Joins pairs of pieces that one shape fits, those that waste the least space first, until none is left or there are
/// only `enough`. Pairs among the first `settled` pieces are known not to fit, and are not tried.
void merge_pairs(Pieces& pieces, Fitter& fitter, std::size_t enough = 1, std::size_t settled = 0);

/// Tries to share out one piece's art among its neighbours, and removes it if they can take it all.
bool dissolve(Pieces& pieces, std::size_t index, Fitter& fitter, Knife& knife);

/// Tries that on every piece, the smallest first, until there are only `enough`.
void dissolve_all(Pieces& pieces, Fitter& fitter, Knife& knife, std::size_t enough = 1);

/// The pieces whose bounds come within `reach` of `bounds`, the nearest first, and at most `most`.
[[nodiscard]] std::vector<std::size_t> pieces_near(const Pieces& pieces, const DAabb& bounds, double reach,
                                                   std::size_t most);

}  // namespace pipelines::decomposition
