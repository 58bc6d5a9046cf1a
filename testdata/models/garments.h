#pragma once

#include "testdata/models/model.h"

// Garments at life size, upright about the Y axis. Each has a trait that is hard to simulate.

namespace testdata {

/// 4,800 vertices, 7 mm apart at the waist.
[[nodiscard]] Mesh dense_skirt();

/// Shoulders, a bodice, and 36 pleats that are 5 cm deep.
[[nodiscard]] Mesh pleated_dress();

/// Three tiers that overlap, 4 mm apart.
[[nodiscard]] Mesh tiered_skirt();

/// A tube 11 cm across.
[[nodiscard]] Mesh sleeve();

/// Its cells are from under a millimetre to 5 cm long, and ten times as wide on one side as on the other.
[[nodiscard]] Mesh uneven_skirt();

/// An overskirt about 1 cm outside another, with three waves that are `waves` metres deep at its hem.
[[nodiscard]] Mesh double_skirt(double waves);

}  // namespace testdata
