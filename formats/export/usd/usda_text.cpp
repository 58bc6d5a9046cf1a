#include "formats/export/usd/usda_text.h"

#include "formats/text/encoding.h"

namespace formats::exporting {

std::string usd_string(std::string_view text) {
    std::string quoted = "\"";
    for (const char letter : to_valid_utf8(text)) {
        if (letter == '"' || letter == '\\') quoted += '\\';
        // In octal, since a hexadecimal escape would run on into the letters after it.
        const auto code = static_cast<unsigned char>(letter);
        quoted += code < ' ' ? fmt::format("\\{:03o}", code) : std::string(1, letter);
    }
    return quoted + '"';
}

// Adding zero turns -0 into 0.
std::string usd_value(physcore::Vec3 v) { return fmt::format("({}, {}, {})", v.x + 0.0f, v.y + 0.0f, v.z + 0.0f); }
std::string usd_value(DVec3 v) { return fmt::format("({}, {}, {})", v.x + 0.0, v.y + 0.0, v.z + 0.0); }
std::string usd_value(DQuat q) { return fmt::format("({}, {}, {}, {})", q.w + 0.0, q.x + 0.0, q.y + 0.0, q.z + 0.0); }

std::string usd_value(const Affine& transform) {
    const auto row = [](DVec3 v, int last) {
        return fmt::format("({}, {}, {}, {})", v.x + 0.0, v.y + 0.0, v.z + 0.0, last);
    };
    const DMat3& m = transform.linear;
    return fmt::format("({}, {}, {}, {})", row(m.x, 0), row(m.y, 0), row(m.z, 0), row(transform.translation, 1));
}

void UsdaText::open(const PrimDef& prim) {
    const bool is_renamed = !prim.source_name.empty() && prim.source_name != prim.name;
    const bool has_metadata = is_renamed || !prim.schemas.empty();
    line("def {} \"{}\"{}", prim.type, prim.name, has_metadata ? " (" : "");
    if (!prim.schemas.empty()) line("    prepend apiSchemas = {}", usd_array(prim.schemas, usd_string));
    if (is_renamed) line("    displayName = {}", usd_string(prim.source_name));
    if (has_metadata) line(")");
    line("{{");
    path_.push_back(prim.name);
}

void UsdaText::close() {
    path_.pop_back();
    line("}}");
}

std::string UsdaText::path() const {
    std::string text;
    for (const std::string& name : path_) text += '/' + name;
    return text;
}

void UsdaText::triangles(std::span<const physcore::Vec3> points, std::span<const std::array<std::uint32_t, 3>> faces) {
    physcore::Aabb bounds;
    for (const physcore::Vec3 point : points) bounds.add(point);
    extent(bounds);
    line("uniform token subdivisionScheme = \"none\"");
    line("point3f[] points = {}", usd_array(points, [](physcore::Vec3 point) { return usd_value(point); }));
    line("int[] faceVertexCounts = {}", usd_array(faces, [](const auto&) { return "3"; }));
    line("int[] faceVertexIndices = {}",
         usd_array(faces, [](const auto& face) { return fmt::format("{}, {}, {}", face[0], face[1], face[2]); }));
}

void UsdaText::extent(const physcore::Aabb& bounds) {
    line("float3[] extent = [{}, {}]", usd_value(bounds.low), usd_value(bounds.high));
}

}  // namespace formats::exporting
