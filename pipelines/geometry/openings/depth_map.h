#pragma once

#include "pipelines/geometry/mesh.h"

#include <limits>
#include <vector>

namespace pipelines {

/// A mesh seen from far away along an axis. Each square cell holds the greatest height of anything that touches it,
/// so no thin rim or wire is missed.
class DepthMap {
public:
    static constexpr double kEmpty = -std::numeric_limits<double>::infinity();

    /// Columns count along `across`, rows along `along`, and heights along their cross product. Both are unit vectors.
    DepthMap(const Mesh& mesh, DVec3 across, DVec3 along, double cell);

    [[nodiscard]] int columns() const { return columns_; }
    [[nodiscard]] int rows() const { return rows_; }
    [[nodiscard]] double cell() const { return cell_; }

    /// Of the whole mesh, as (across, along, height).
    [[nodiscard]] const DAabb& bounds() const { return bounds_; }

    [[nodiscard]] double at(int column, int row) const { return heights_[row * columns_ + column]; }

    /// In the mesh's frame, the point at a height over the middle of a cell.
    [[nodiscard]] DVec3 point(int column, int row, double height) const;

private:
    void draw(const std::array<DVec3, 3>& corners);
    void raise(int column, int row, double height);

    DVec3 across_;
    DVec3 along_;
    double cell_;
    DAabb bounds_;
    int columns_ = 0;
    int rows_ = 0;
    std::vector<double> heights_;
};

}  // namespace pipelines
