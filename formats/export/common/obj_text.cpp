#include "formats/export/common/obj_text.h"

#include <fmt/core.h>

#include <iterator>

namespace formats::exporting {

void ObjText::add(std::string_view name, const physcore::MeshGeometry& mesh, const physcore::DTransform& pose) {
    const auto out = std::back_inserter(text_);
    fmt::format_to(out, "o {}\n", name);
    for (const physcore::Vec3 vertex : mesh.vertices) {
        const physcore::DVec3 point = pose * to_double(vertex);
        fmt::format_to(out, "v {:.9g} {:.9g} {:.9g}\n", point.x, point.y, point.z);
    }
    const std::size_t first = vertex_count_ + 1;
    for (const auto& [a, b, c] : mesh.triangles) fmt::format_to(out, "f {} {} {}\n", first + a, first + b, first + c);
    vertex_count_ += mesh.vertices.size();
}

}  // namespace formats::exporting
