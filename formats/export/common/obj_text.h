#pragma once

#include "physcore/math/transform.h"
#include "physcore/mesh/triangle_mesh.h"

#include <string>
#include <string_view>

namespace formats::exporting {

/// The text of a Wavefront OBJ file, built an object at a time.
class ObjText {
public:
    /// The name must be one word.
    void add(std::string_view name, const physcore::MeshGeometry& mesh, const physcore::DTransform& pose = {});

    [[nodiscard]] std::string take() { return std::move(text_); }

private:
    std::string text_ = "# Written by physcook. Metres.\n";
    std::size_t vertex_count_ = 0;
};

}  // namespace formats::exporting
