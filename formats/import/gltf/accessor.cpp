#include "formats/import/gltf/accessor.h"

#include "formats/import/common/scanning.h"

namespace formats::importing {
namespace {

enum ComponentType : std::size_t {
    kByte = 5120,
    kUnsignedByte = 5121,
    kShort = 5122,
    kUnsignedShort = 5123,
    kInt = 5124,
    kUnsignedInt = 5125,
    kFloat = 5126,
};

/// Calls `use` with a zero of the C++ type.
template <class Use>
void with_component_type(JsonView type, Use use) {
    switch (type.whole()) {
        case kByte:
            return use(std::int8_t{});
        case kUnsignedByte:
            return use(std::uint8_t{});
        case kShort:
            return use(std::int16_t{});
        case kUnsignedShort:
            return use(std::uint16_t{});
        case kInt:
            return use(std::int32_t{});
        case kUnsignedInt:
            return use(std::uint32_t{});
        case kFloat:
            return use(float{});
        default:
            refuse("an accessor has the unknown component type {}", type.whole());
    }
}

std::size_t width_of(std::string_view type) {
    constexpr std::pair<std::string_view, std::size_t> kWidths[] = {
        {"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
    for (const auto& [name, width] : kWidths) {
        if (name == type) return width;
    }
    refuse("an accessor has the type \"{}\", which does not fit its use", type.substr(0, 20));
}

/// Where an array lies and what it holds.
struct ElementLayout {
    /// Has `bufferView` and `byteOffset`.
    JsonView place;
    JsonView component_type;
    std::size_t count = 0;
    std::size_t width = 1;
};

template <class T>
std::vector<T> read_array(GltfFile& file, const ElementLayout& layout, std::span<const std::uint32_t> only = {}) {
    const std::string_view bytes = file.view(layout.place["bufferView"]);
    const std::size_t offset = layout.place["byteOffset"].whole();
    const std::size_t stated_stride = file.entry("bufferViews", layout.place["bufferView"])["byteStride"].whole();
    std::vector<T> values;
    with_component_type(layout.component_type, [&]<class Stored>(Stored) {
        if constexpr (std::is_integral_v<T> && !std::is_integral_v<Stored>) refuse("indices are stored as floats");
        const std::size_t row_bytes = layout.width * sizeof(Stored);
        const std::size_t stride = stated_stride == 0 ? row_bytes : stated_stride;
        if (layout.count == 0) return;
        if (stride < row_bytes) refuse("an accessor's rows overlap: the stride is {} bytes", stride);
        if (offset + row_bytes > bytes.size() || layout.count - 1 > (bytes.size() - offset - row_bytes) / stride) {
            refuse("an accessor of {} elements runs past the end of its buffer view", layout.count);
        }
        const std::size_t rows = only.empty() ? layout.count : only.size();
        values.resize(rows * layout.width);
        T* out = values.data();
        for (std::size_t row = 0; row < rows; ++row) {
            const char* in = bytes.data() + offset + stride * (only.empty() ? row : only[row]);
            for (std::size_t k = 0; k < layout.width; ++k) {
                *out++ = static_cast<T>(+load<Stored>(in + k * sizeof(Stored)));
            }
        }
    });
    return values;
}

template <class T>
void apply_sparse(GltfFile& file, const ElementLayout& layout, std::span<const std::uint32_t> only,
                  std::vector<T>& values) {
    const JsonView sparse = layout.place["sparse"];
    const std::size_t count = sparse["count"].whole();
    const auto rows = read_array<std::uint32_t>(file, {sparse["indices"], sparse["indices"]["componentType"], count});
    const auto changed = read_array<T>(file, {sparse["values"], layout.component_type, count, layout.width});
    for (std::size_t k = 0; k < count; ++k) {
        if (rows[k] >= layout.count) refuse("a sparse accessor changes element {} of {}", rows[k], layout.count);
        const auto picked = std::ranges::lower_bound(only, rows[k]);
        if (!only.empty() && (picked == only.end() || *picked != rows[k])) continue;
        const std::size_t row = only.empty() ? rows[k] : picked - only.begin();
        std::copy_n(&changed[k * layout.width], layout.width, &values[row * layout.width]);
    }
}

template <class T>
Table<T> read_table(Job& job, GltfFile& file, JsonView accessor, std::span<const std::uint32_t> only) {
    file.check_extensions(accessor);
    const ElementLayout layout{accessor, accessor["componentType"], accessor["count"].whole(),
                               width_of(accessor["type"].text())};
    if (!only.empty() && only.back() >= layout.count) refuse("an accessor has fewer elements than there are vertices");
    Table<T> table{.width = layout.width};
    if (accessor["bufferView"]) {
        table.values = read_array<T>(file, layout, only);
    } else {
        const std::size_t rows = only.empty() ? layout.count : only.size();
        check_limit(rows * layout.width * sizeof(T), job.def.limits.file_bytes, "bytes in an accessor");
        table.values.resize(rows * layout.width);
    }
    if (accessor["sparse"]) apply_sparse(file, layout, only, table.values);
    return table;
}

}  // namespace

double normalizing_divisor(JsonView accessor) {
    double divisor = 1;
    if (!accessor["normalized"].is_true()) return divisor;
    with_component_type(accessor["componentType"], [&]<class Stored>(Stored) {
        if constexpr (std::is_integral_v<Stored>) divisor = std::numeric_limits<Stored>::max();
    });
    return divisor;
}

Table<double> read_accessor(Job& job, GltfFile& file, JsonView index, std::size_t min_width,
                            std::span<const std::uint32_t> only) {
    const JsonView accessor = file.entry("accessors", index);
    Table<double> table = read_table<double>(job, file, accessor, only);
    if (table.width < min_width)
        refuse("accessors[{}] has {} components, not {}", index.whole(), table.width, min_width);
    if (const double divisor = normalizing_divisor(accessor); divisor != 1) {
        for (double& value : table.values) value = std::max(value / divisor, -1.0);
    }
    return table;
}

std::vector<std::uint32_t> read_indices(Job& job, GltfFile& file, JsonView index) {
    return read_table<std::uint32_t>(job, file, file.entry("accessors", index), {}).values;
}

}  // namespace formats::importing
