#include "formats/import/common/mesh_building.h"
#include "formats/import/common/scanning.h"
#include "formats/import/readers.h"
#include "formats/text/encoding.h"

namespace formats::importing {
namespace {

struct ScalarType {
    std::string_view name;
    std::string_view sized_name;
    std::size_t bytes;

    /// The value of a colour at full strength.
    double full;
    double (*load)(const char*, std::endian);
};

template <class T>
constexpr ScalarType scalar_type(std::string_view name, std::string_view sized_name, double full) {
    return {name, sized_name, sizeof(T), full,
            [](const char* bytes, std::endian order) { return static_cast<double>(load<T>(bytes, order)); }};
}

constexpr ScalarType kTypes[] = {
    scalar_type<std::int8_t>("char", "int8", 127),      scalar_type<std::uint8_t>("uchar", "uint8", 255),
    scalar_type<std::int16_t>("short", "int16", 32767), scalar_type<std::uint16_t>("ushort", "uint16", 65535),
    scalar_type<std::int32_t>("int", "int32", 255),     scalar_type<std::uint32_t>("uint", "uint32", 255),
    scalar_type<std::int64_t>("long", "int64", 255),    scalar_type<std::uint64_t>("ulong", "uint64", 255),
    scalar_type<float>("float", "float32", 1),          scalar_type<double>("double", "float64", 1)};

struct Property {
    std::string name;
    const ScalarType* type = nullptr;

    /// Null unless it is a list.
    const ScalarType* count_type = nullptr;
};

struct Element {
    std::string name;
    std::uint64_t count = 0;
    std::vector<Property> properties;

    /// The first property with one of the names, or -1.
    [[nodiscard]] int find(std::initializer_list<std::string_view> names) const {
        const auto found = std::ranges::find_first_of(properties, names, {}, &Property::name);
        return found == properties.end() ? -1 : static_cast<int>(found - properties.begin());
    }
};

struct Header {
    /// Absent for text.
    std::optional<std::endian> order;
    std::vector<Element> elements;
    std::string texture;
};

const ScalarType* find_type(std::string_view name, const Lines& lines) {
    for (const ScalarType& type : kTypes) {
        if (name == type.name || name == type.sized_name) return &type;
    }
    lines.refuse_line(fmt::format("\"{}\" is not a PLY type", name.substr(0, 40)));
}

Property read_property(std::string_view line, const Lines& lines) {
    Property property;
    std::string_view word = take_word(line);
    if (word == "list") {
        property.count_type = find_type(take_word(line), lines);
        word = take_word(line);
    }
    property.type = find_type(word, lines);
    property.name = take_word(line);
    return property;
}

Element read_element(std::string_view line, const Lines& lines) {
    Element element{std::string(take_word(line))};
    const double count = lines.take_number(line);
    if (!(count >= 0 && count < 1e18)) lines.refuse_line("the count is out of range");
    element.count = static_cast<std::uint64_t>(count);
    return element;
}

Header read_header(Lines& lines) {
    std::string_view first;
    while (first.empty() && !lines.done()) first = trim(lines.next());
    if (to_lower(first) != "ply") refuse("it is not PLY: it does not start with \"ply\"");
    Header header;
    while (!lines.done()) {
        std::string_view original = lines.next();
        const std::string lower = to_lower(original);
        std::string_view line = lower;
        const std::string_view key = take_word(line);
        if (key == "end_header") return header;
        if (key == "format") {
            const std::string_view format = take_word(line);
            if (format != "ascii")
                header.order = format == "binary_big_endian" ? std::endian::big : std::endian::little;
        } else if (key == "element") {
            header.elements.push_back(read_element(line, lines));
        } else if (key == "property" && !header.elements.empty()) {
            header.elements.back().properties.push_back(read_property(line, lines));
        } else if (key == "comment" && take_word(line) == "texturefile") {
            header.texture = trim(original.substr(original.size() - line.size()));
        }
    }
    refuse("the file is cut short: its header has no \"end_header\"");
}

/// The rows after the header, in text or binary.
class Rows {
public:
    Rows(Lines lines, std::optional<std::endian> order) : lines_(lines), bytes_(lines.rest()), order_(order) {}

    /// Calls `use` after each row.
    template <class Use>
    void read(const Element& element, Use use) {
        if (element.properties.empty()) return;
        element_ = &element;
        starts_.resize(element.properties.size() + 1);
        for (row_ = 0; row_ < element.count; ++row_) {
            read_row();
            use();
        }
    }

    /// A property of the current row. Empty for -1.
    [[nodiscard]] std::span<const double> list(int property) const {
        if (property < 0) return {};
        return std::span(values_).subspan(starts_[property], starts_[property + 1] - starts_[property]);
    }
    [[nodiscard]] double value(int property) const { return list(property).empty() ? 0 : list(property)[0]; }

private:
    [[noreturn]] void refuse_cut() const {
        refuse("the file is cut short: it holds {} of {} \"{}\" elements", row_, element_->count, element_->name);
    }

    void read_row() {
        for (line_ = {}; !order_ && (line_.empty() || line_.starts_with("comment")); line_ = trim(lines_.next())) {
            if (lines_.done()) refuse_cut();
        }
        values_.clear();
        for (std::size_t k = 0; k < element_->properties.size(); ++k) {
            const Property& property = element_->properties[k];
            const double count = property.count_type != nullptr ? take(*property.count_type) : 1;
            if (!(count >= 0 && count <= UINT32_MAX)) refuse("a list in \"{}\" has {} entries", element_->name, count);
            for (auto left = static_cast<std::uint32_t>(count); left > 0; --left)
                values_.push_back(take(*property.type));
            starts_[k + 1] = values_.size();
        }
    }

    double take(const ScalarType& type) {
        if (!order_) return lines_.take_number(line_);
        if (bytes_.size() < type.bytes) refuse_cut();
        const double value = type.load(&bytes_.front(), *order_);
        bytes_.remove_prefix(type.bytes);
        return value;
    }

    Lines lines_;
    std::string_view line_;
    std::string_view bytes_;
    std::optional<std::endian> order_;
    const Element* element_ = nullptr;
    std::uint64_t row_ = 0;
    std::vector<double> values_;
    std::vector<std::size_t> starts_;
};

void read_vertices(const Element& element, Rows& rows, SceneMesh& mesh) {
    const int position[] = {element.find({"x"}), element.find({"y"}), element.find({"z"})};
    const int normal[] = {element.find({"nx"}), element.find({"ny"}), element.find({"nz"})};
    const int uv[] = {element.find({"s", "u", "texture_u", "texture_s"}),
                      element.find({"t", "v", "texture_v", "texture_t"})};
    const int color[] = {element.find({"red", "r", "diffuse_red"}), element.find({"green", "g", "diffuse_green"}),
                         element.find({"blue", "b", "diffuse_blue"}), element.find({"alpha", "a", "diffuse_alpha"})};
    if (position[0] < 0 || position[1] < 0) refuse("its vertices have no x and y");
    if (uv[0] >= 0) mesh.uv_sets.resize(1);
    const auto single = [&](int property) { return static_cast<float>(rows.value(property)); };
    const auto channel = [&](int k) {
        return color[k] < 0 ? 1 : static_cast<float>(rows.value(color[k]) / element.properties[color[k]].type->full);
    };
    rows.read(element, [&] {
        mesh.positions.push_back({rows.value(position[0]), rows.value(position[1]), rows.value(position[2])});
        if (normal[0] >= 0) mesh.normals.push_back({single(normal[0]), single(normal[1]), single(normal[2])});
        if (uv[0] >= 0) mesh.uv_sets[0].push_back({single(uv[0]), 1 - single(uv[1])});
        if (color[0] >= 0) mesh.colors.push_back({channel(0), channel(1), channel(2), channel(3)});
    });
}

/// Kept apart until all is read, since faces may come before vertices.
struct Faces {
    std::vector<std::uint32_t> sizes;
    std::vector<std::uint32_t> corners;

    /// For every corner, or else ignored.
    std::vector<Uv> uvs;
    bool are_strips = false;
};

Faces read_faces(const Element& element, Rows& rows) {
    const int indices = element.find({"vertex_indices", "vertex_index"});
    const int uvs = element.find({"texcoord"});
    Faces faces{.are_strips = element.name == "tristrips"};
    rows.read(element, [&] {
        faces.sizes.push_back(0);
        for (const double index : rows.list(indices)) {
            if (faces.are_strips && index == -1) {
                faces.sizes.push_back(0);
                continue;
            }
            if (!(index >= 0 && index < UINT32_MAX)) refuse("a face names vertex {}, which does not exist", index);
            faces.corners.push_back(static_cast<std::uint32_t>(index));
            ++faces.sizes.back();
        }
        const std::span<const double> uv = rows.list(uvs);
        for (std::size_t k = 0; k + 1 < uv.size(); k += 2) {
            faces.uvs.push_back({static_cast<float>(uv[k]), static_cast<float>(1 - uv[k + 1])});
        }
    });
    return faces;
}

/// Gives each corner its UV, on a copy of the vertex where two corners disagree.
void apply_corner_uvs(Faces& faces, SceneMesh& mesh) {
    mesh.uv_sets.assign(1, std::vector<Uv>(mesh.positions.size()));
    std::vector<Uv>& uvs = mesh.uv_sets[0];
    std::vector<bool> taken(mesh.positions.size());
    for (std::size_t k = 0; k < faces.corners.size(); ++k) {
        const std::uint32_t vertex = faces.corners[k];
        if (!taken[vertex]) uvs[vertex] = faces.uvs[k];
        taken[vertex] = true;
        if (uvs[vertex] == faces.uvs[k]) continue;
        faces.corners[k] = static_cast<std::uint32_t>(mesh.positions.size());
        mesh.positions.push_back(mesh.positions[vertex]);
        if (!mesh.normals.empty()) mesh.normals.push_back(mesh.normals[vertex]);
        if (!mesh.colors.empty()) mesh.colors.push_back(mesh.colors[vertex]);
        uvs.push_back(faces.uvs[k]);
    }
}

void add_faces(Faces& faces, int material, SceneMesh& mesh) {
    for (const std::uint32_t corner : faces.corners) {
        if (corner < mesh.positions.size()) continue;
        refuse("a face names vertex {}, but the file has only {}", corner, mesh.positions.size());
    }
    if (!faces.uvs.empty() && faces.uvs.size() == faces.corners.size()) apply_corner_uvs(faces, mesh);
    const std::uint32_t* first = faces.corners.data();
    for (const std::uint32_t size : faces.sizes) {
        if (size >= 3) (faces.are_strips ? add_strip : add_polygon)(mesh, {first, size}, material);
        first += size;
    }
}

}  // namespace

void read_ply(Job& job, std::string bytes) {
    const std::string text = plain_text(std::move(bytes));
    Lines lines(text);
    const Header header = read_header(lines);
    Rows rows(lines, header.order);
    SceneMesh mesh{.name = job.files.stem()};
    std::vector<Faces> face_lists;
    for (const Element& element : header.elements) {
        if (element.name == "vertex" && mesh.positions.empty()) {
            job.expect_vertices(element.count);
            read_vertices(element, rows, mesh);
        } else if (element.name == "face" || element.name == "tristrips") {
            job.expect_triangles(element.count);
            face_lists.push_back(read_faces(element, rows));
        } else {
            rows.read(element, [] {});
        }
    }
    if (!header.texture.empty())
        job.scene.materials.push_back({.base_color_image = job.add_image_file(header.texture)});
    for (Faces& faces : face_lists) add_faces(faces, header.texture.empty() ? -1 : 0, mesh);
    job.add_object(std::move(mesh));
}

}  // namespace formats::importing
