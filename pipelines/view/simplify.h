#pragma once

#include "formats/view/model.h"
#include "physcore/function_ref.h"

#include <span>

namespace pipelines {

/// `count` copies of a mesh.
struct TriangleDemand {
    std::size_t triangles = 0;
    std::size_t count = 1;
};

/// The most triangles that any one mesh may keep, for all to stay within `budget`. So only the densest lose any, and
/// plain walls stay as they are. It is never so low that a box would suffer.
[[nodiscard]] std::size_t triangle_cap(std::span<const TriangleDemand> demands, std::size_t budget);

/// Welds equal vertices, collapses edges until about `most` triangles are left, and drops the vertices left unused.
/// Seams between materials and UVs are kept unless they stand in the way. Triangles end up sorted by material.
void simplify(formats::ViewMesh& mesh, std::size_t most);

/// A mesh of `vertex(index)`, split where the triangles' `materials` differ. These may be empty.
[[nodiscard]] formats::ViewMesh make_view_mesh(std::span<const formats::SceneTriangle> triangles,
                                               std::span<const int> materials, std::size_t vertex_count,
                                               physcore::FunctionRef<formats::ViewVertex(std::uint32_t)> vertex);

void append(formats::ViewMesh& mesh, const formats::ViewMesh& more);

}  // namespace pipelines
