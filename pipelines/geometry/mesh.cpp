#include "pipelines/geometry/mesh.h"

namespace pipelines {

DAabb bounds_of(const Mesh& mesh) {
    DAabb bounds;
    for (const Triangle& triangle : mesh.triangles) {
        for (const std::uint32_t corner : triangle) bounds.add(mesh.positions[corner]);
    }
    return bounds;
}

}  // namespace pipelines
