#include "formats/cooked/phys_file.h"
#include "physcore/mesh/triangle_mesh.h"

#include <phys_generated.h>

#include <cstring>
#include <filesystem>
#include <fstream>

namespace formats {
namespace {

using namespace physcore;
using flatbuffers::GetString;

constexpr std::size_t kChecksumBytes = 8;

/// By bytes, since the verifier does not check how the elements of a vector are aligned.
template <class Value, class Stored>
Value loaded(const Stored* stored) {
    static_assert(sizeof(Value) == sizeof(Stored));
    Value value;
    std::memcpy(static_cast<void*>(&value), static_cast<const void*>(stored), sizeof(Value));
    return value;
}

template <class Value, class Stored>
std::vector<Value> read_vector(const flatbuffers::Vector<Stored>* stored) {
    static_assert(sizeof(Value) == sizeof(std::remove_pointer_t<Stored>));
    std::vector<Value> values(stored != nullptr ? stored->size() : 0);
    if (!values.empty()) std::memcpy(static_cast<void*>(values.data()), stored->Data(), values.size() * sizeof(Value));
    return values;
}

std::vector<std::string> read_strings(const flatbuffers::Vector<flatbuffers::Offset<flatbuffers::String>>* stored) {
    std::vector<std::string> strings;
    for (std::uint32_t k = 0; stored != nullptr && k < stored->size(); ++k) strings.push_back(stored->Get(k)->str());
    return strings;
}

template <class Enum>
bool is_known(Enum value) {
    return value <= Enum::MAX;
}

Result<Shape> read_mesh(const phys::Mesh& mesh, const std::vector<CookedMaterial>& materials) {
    if (!is_known(mesh.midphase())) return fail("a mesh has an unknown mid phase");
    const MeshGeometry geometry{read_vector<Vec3>(mesh.vertices()),
                                read_vector<std::array<std::uint32_t, 3>>(mesh.triangles()),
                                read_vector<std::uint16_t>(mesh.materials())};
    for (const std::uint16_t material : geometry.materials) {
        if (material >= materials.size()) return fail("a triangle names a material that the asset lacks");
    }
    const MeshAcceleration acceleration{static_cast<Midphase>(mesh.midphase()), mesh.acceleration_version(),
                                        read_vector<std::uint8_t>(mesh.acceleration())};
    return TriangleMesh::restore(geometry, acceleration).and_then([&](const TriangleMesh& restored) {
        return make_mesh_shape(restored, materials);
    });
}

Result<Shape> read_geometry(const phys::Shape& shape, const std::vector<CookedMaterial>& materials) {
    if (const auto* sphere = shape.geometry_as_Sphere()) return make_shape(Sphere{sphere->radius()});
    if (const auto* box = shape.geometry_as_Box()) return make_shape(Box{loaded<Vec3>(box->half_extents())});
    if (const auto* capsule = shape.geometry_as_Capsule())
        return make_shape(Capsule{capsule->radius(), capsule->half_height()});
    if (const auto* hull = shape.geometry_as_Hull()) {
        return make_shape(ConvexHull{read_vector<Vec3>(hull->vertices()), read_vector<Plane>(hull->planes()),
                                     read_vector<std::uint16_t>(hull->corners()),
                                     read_vector<std::uint16_t>(hull->face_starts())});
    }
    if (const auto* mesh = shape.geometry_as_Mesh()) return read_mesh(*mesh, materials);
    return fail("a shape is of an unknown type");
}

template <class T>
bool is_rotation(Quaternion<T> q) {
    return std::abs(dot(q, q) - 1) < T(1e-3);
}

Result<> read_materials(const phys::Asset& stored, CookedAsset& asset) {
    for (const phys::Material* material : *stored.materials()) {
        if (!is_known(material->friction_combine()) || !is_known(material->restitution_combine())) {
            return fail("a material has an unknown combine rule");
        }
        const SurfaceMaterial surface{material->friction(), material->restitution(),
                                      static_cast<Combine>(material->friction_combine()),
                                      static_cast<Combine>(material->restitution_combine())};
        if (auto sound = check_material(surface); !sound) return sound;
        asset.materials.push_back({GetString(material->name()), surface});
    }
    return {};
}

Result<> read_shapes(const phys::Asset& stored, CookedAsset& asset) {
    for (const phys::Shape* shape : *stored.shapes()) {
        const Transform transform{loaded<Vec3>(shape->position()), loaded<Quat>(shape->rotation())};
        if (!is_finite(transform.position) || !is_rotation(transform.rotation)) return fail("a shape has a bad pose");
        if (shape->material() >= asset.materials.size()) return fail("a shape names a material that the asset lacks");
        const Result<Shape> geometry = read_geometry(*shape, asset.materials);
        if (!geometry) return fail(geometry.error());
        asset.shapes.push_back({*geometry, transform, shape->material(), GetString(shape->node())});
    }
    if (asset.shapes.empty()) return fail("it has no shapes");
    if (stored.art_mesh() == nullptr) return {};
    return read_mesh(*stored.art_mesh(), asset.materials).map([&](const Shape& mesh) { asset.art_mesh = mesh; });
}

Result<> read_mass(const phys::Asset& stored, CookedAsset& asset) {
    const phys::Mass* mass = stored.mass();
    if (mass == nullptr) return asset.motion == Motion::kDynamic ? fail("a dynamic asset has no mass") : Result<>{};
    const std::vector<DVec3> columns = read_vector<DVec3>(mass->inertia());
    if (columns.size() != 3) return fail("its inertia does not have three columns");
    const CookedMass& read = asset.mass.emplace(CookedMass{
        mass->mass(), mass->volume(), loaded<DVec3>(mass->center()), DMat3{columns[0], columns[1], columns[2]},
        loaded<DVec3>(mass->principal_moments()), loaded<DQuat>(mass->principal_axes())});
    const bool sound = read.mass > 0 && std::isfinite(read.mass + read.volume) && is_finite(read.center) &&
                       is_finite(read.inertia) && is_finite(read.principal_moments) &&
                       min_component(read.principal_moments) > 0 && is_rotation(read.principal_axes);
    return sound ? Result<>{} : fail("its mass properties are not physical");
}

Result<CookedAsset> read_asset(const phys::Asset& stored) {
    const phys::Source& source = *stored.source();
    CookedAsset asset{.name = GetString(stored.name()),
                      .kind = GetString(stored.kind()),
                      .source = {GetString(source.path()), source.hash(), source.scale(), source.up_axis(),
                                 read_vector<std::uint32_t>(source.nodes()), loaded<DVec3>(source.pivot()),
                                 read_vector<std::uint32_t>(source.proxies())},
                      .bounds = {loaded<DVec3>(stored.bounds_low()), loaded<DVec3>(stored.bounds_high())},
                      .origin = loaded<DVec3>(stored.origin()),
                      .motion = static_cast<Motion>(stored.motion()),
                      .continuous = stored.continuous(),
                      .filter = {GetString(stored.layer()), read_strings(stored.collide_with()),
                                 read_strings(stored.not_collide_with())},
                      .handmade = stored.handmade()};
    if (!is_known(stored.motion())) return fail("it has an unknown kind of motion");
    if (!is_finite(asset.bounds.low + asset.bounds.high + asset.origin + asset.source.pivot) ||
        !(source.scale() > 0 && std::isfinite(source.scale())) || source.up_axis() > 2) {
        return fail("its frame is not valid");
    }
    for (const auto read : {read_materials, read_shapes, read_mass}) {
        if (auto done = read(stored, asset); !done) return fail(done.error());
    }
    return asset;
}

}  // namespace

Result<CookedAsset> read_phys(std::string_view bytes) {
    if (bytes.starts_with("version https://git-lfs")) return fail("this is a Git LFS pointer: run `git lfs pull`");
    if (bytes.size() < 8 || bytes.substr(4, 4) != phys::AssetIdentifier()) return fail("this is not a .phys file");
    if (bytes.size() < 16 + kChecksumBytes) return fail("the file is cut short");
    if (bytes.size() >= FLATBUFFERS_MAX_BUFFER_SIZE) return fail("the file is larger than 2 GiB");
    const std::string_view body = bytes.substr(0, bytes.size() - kChecksumBytes);
    std::uint64_t checksum = 0;
    std::memcpy(&checksum, bytes.data() + body.size(), kChecksumBytes);
    if (checksum != content_hash(body)) return fail("the checksum is wrong, so the file is damaged or cut short");

    std::vector<std::uint64_t> aligned;
    const void* start = body.data();
    if (reinterpret_cast<std::uintptr_t>(start) % alignof(std::uint64_t) != 0) {
        aligned.resize(body.size() / 8 + 1);
        start = std::memcpy(aligned.data(), body.data(), body.size());
    }
    // Every table takes at least four bytes, so a sound file never has more than this.
    const auto max_tables = static_cast<flatbuffers::uoffset_t>(body.size() / 4);
    flatbuffers::Verifier verifier(static_cast<const std::uint8_t*>(start), body.size(), 16, max_tables);
    if (!phys::VerifyAssetBuffer(verifier)) return fail("the file is damaged: its tables are not sound");
    const phys::Asset& stored = *phys::GetAsset(start);
    if (stored.version() == 0 || stored.version() > kPhysVersion) {
        return fail("the file has format version " + std::to_string(stored.version()) +
                    ", and this release reads 1 to " + std::to_string(kPhysVersion) +
                    ": update physcook, or cook the asset again");
    }
    return read_asset(stored).map_error(
        [](const Error& error) { return Error{"the file is damaged: " + error.message}; });
}

Result<CookedAsset> load_phys(const std::string& path) {
    const std::filesystem::path file(std::u8string(path.begin(), path.end()));
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(file, error);
    if (error) return fail(path + ": cannot be read: " + error.message());
    if (size >= FLATBUFFERS_MAX_BUFFER_SIZE) return fail(path + ": the file is larger than 2 GiB");
    std::string bytes(size, '\0');
    if (!std::ifstream(file, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size))) {
        return fail(path + ": cannot be read");
    }
    return read_phys(bytes).map_error([&](const Error& cause) { return Error{path + ": " + cause.message}; });
}

}  // namespace formats
