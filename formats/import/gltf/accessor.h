#pragma once

#include "formats/import/gltf/file.h"

#include <span>
#include <vector>

namespace formats::importing {

/// Rows of equal width.
template <class T>
struct Table {
    std::vector<T> values;
    std::size_t width = 1;

    [[nodiscard]] std::size_t rows() const { return values.size() / width; }
    [[nodiscard]] const T* row(std::size_t index) const { return values.data() + index * width; }
};

/// What an accessor's stored values are divided by: 1 unless they are normalised integers.
[[nodiscard]] double normalizing_divisor(JsonView accessor);

/// The values of an accessor, of any component type, sparse or not, with at least `min_width` in a row.
/// `only`, which is sorted, picks rows; empty means all.
[[nodiscard]] Table<double> read_accessor(Job& job, GltfFile& file, JsonView index, std::size_t min_width,
                                          std::span<const std::uint32_t> only = {});

[[nodiscard]] std::vector<std::uint32_t> read_indices(Job& job, GltfFile& file, JsonView index);

/// From the sixteen numbers of a matrix, column by column.
[[nodiscard]] inline Affine to_affine(const double* m) {
    return {{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}, {m[12], m[13], m[14]}};
}

[[nodiscard]] inline DVec3 row_vector(const double* v) { return {v[0], v[1], v[2]}; }

/// Made a unit quaternion, as rounded digits leave it slightly off.
[[nodiscard]] inline DQuat to_rotation(const double* q) {
    const DQuat rotation{q[0], q[1], q[2], q[3]};
    return is_finite(rotation) ? normalize(rotation) : rotation;
}

}  // namespace formats::importing
