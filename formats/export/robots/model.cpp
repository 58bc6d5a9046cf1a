#include "formats/export/robots/model.h"

#include "formats/export/common/names.h"
#include "formats/export/common/shape_mesh.h"
#include "formats/text/json.h"

#include <fmt/core.h>

#include <sstream>

namespace formats::exporting {

std::string body_name(const CookedAsset& asset) {
    const std::string name = short_name(asset);
    return name == "world" ? "world_body" : name;
}

physcore::MeshGeometry z_up_mesh(const physcore::Shape& shape) {
    physcore::MeshGeometry mesh = shape_mesh(shape);
    for (physcore::Vec3& vertex : mesh.vertices) vertex = z_up(vertex);
    return mesh;
}

std::string numbers(std::initializer_list<double> values) {
    std::string text;
    // Adding zero turns -0 into 0.
    for (const double value : values) text += fmt::format("{}{}", text.empty() ? "" : " ", value + 0.0);
    return text;
}

std::string numbers(physcore::DVec3 v) { return numbers({v.x, v.y, v.z}); }
std::string numbers(physcore::Vec3 v) { return numbers({shortest(v.x), shortest(v.y), shortest(v.z)}); }

pugi::xml_node add_element(pugi::xml_node parent, const char* name,
                           std::initializer_list<std::pair<const char*, std::string>> attributes) {
    pugi::xml_node element = parent.append_child(name);
    for (const auto& [key, value] : attributes) element.append_attribute(key) = value.c_str();
    return element;
}

std::string xml_text(const pugi::xml_document& document) {
    std::ostringstream stream;
    document.save(stream, "  ", pugi::format_default, pugi::encoding_utf8);
    return std::move(stream).str();
}

}  // namespace formats::exporting
