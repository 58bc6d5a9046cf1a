#pragma once

#include "testdata/models/character.h"
#include "testdata/models/model.h"

namespace testdata {

/// Upright in XY and facing +Z, with the middle of its top edge at the origin. Its vertices go row by row from -X and
/// the top, and its cells are cut along either diagonal at random.
[[nodiscard]] Mesh cloth_sheet(int columns, int rows, double width = 1, double height = 1);

/// The same sheet as a closed slab.
[[nodiscard]] Mesh thick_cloth_sheet(int columns, int rows, double thickness);

/// An open cone, 0.6 m long, with its waist at the origin.
[[nodiscard]] Mesh skirt();

/// Two pleated panels on rings, and their rod.
[[nodiscard]] Model curtains();

/// `person()` with a part called Cape. It is skinned to the chest at the top, and to a bone "cape" lower down.
[[nodiscard]] Character caped_person();

}  // namespace testdata
