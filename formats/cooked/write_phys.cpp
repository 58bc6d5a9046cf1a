#include "formats/cooked/phys_file.h"
#include "physcore/mesh/triangle_mesh.h"

#include <phys_generated.h>

#include <bit>

namespace formats {
namespace {

using flatbuffers::FlatBufferBuilder;
using flatbuffers::Offset;
using physcore::fail;
using physcore::Result;

// Each child is built in a statement of its own: the order in which arguments are evaluated differs between compilers,
// and would change the bytes.

template <class Stored, class Value>
Stored stored(const Value& value) {
    return std::bit_cast<Stored>(value);
}

template <class Stored, class Value>
auto write_structs(FlatBufferBuilder& builder, const std::vector<Value>& values) {
    static_assert(sizeof(Stored) == sizeof(Value) && std::endian::native == std::endian::little);
    return builder.CreateVectorOfStructs(reinterpret_cast<const Stored*>(values.data()), values.size());
}

/// A buffer ends at 2 GiB. This leaves room for all that is not a mesh.
constexpr std::size_t kMaxBytes = (std::size_t{1} << 31) - (std::size_t{1} << 26);

Result<Offset<phys::Mesh>> write_mesh(FlatBufferBuilder& builder, const physcore::TriangleMesh& mesh) {
    const physcore::MeshGeometry geometry = mesh.geometry();
    const physcore::MeshAcceleration acceleration = mesh.acceleration();
    const std::size_t size = 12 * geometry.vertices.size() + 14 * geometry.triangles.size() + acceleration.bytes.size();
    if (builder.GetSize() + size > kMaxBytes) return fail("the cooked file would be larger than 2 GiB");
    const auto vertices = write_structs<phys::Vec3>(builder, geometry.vertices);
    const auto triangles = write_structs<phys::Triangle>(builder, geometry.triangles);
    const auto materials = geometry.materials.empty() ? 0 : builder.CreateVector(geometry.materials);
    const auto block = builder.CreateVector(acceleration.bytes);
    return phys::CreateMesh(builder, vertices, triangles, materials, static_cast<phys::Midphase>(acceleration.midphase),
                            acceleration.version, block);
}

Offset<phys::Hull> write_hull(FlatBufferBuilder& builder, const physcore::ConvexHull& hull) {
    const auto vertices = write_structs<phys::Vec3>(builder, hull.vertices);
    const auto planes = write_structs<phys::Plane>(builder, hull.planes);
    const auto corners = builder.CreateVector(hull.corners);
    const auto face_starts = builder.CreateVector(hull.face_starts);
    return phys::CreateHull(builder, vertices, planes, corners, face_starts);
}

struct Geometry {
    phys::Geometry type;
    Offset<void> table;
};

template <class Table>
Geometry tagged(Offset<Table> table) {
    return {phys::GeometryTraits<Table>::enum_value, table.Union()};
}

Result<Geometry> write_geometry(FlatBufferBuilder& builder, const physcore::Shape& shape) {
    if (!shape) return fail("a shape is empty");
    if (const auto* sphere = shape.sphere()) return tagged(phys::CreateSphere(builder, sphere->radius));
    if (const auto* capsule = shape.capsule())
        return tagged(phys::CreateCapsule(builder, capsule->radius, capsule->half_height));
    if (const auto* box = shape.box()) {
        const auto half_extents = stored<phys::Vec3>(box->half_extents);
        return tagged(phys::CreateBox(builder, &half_extents));
    }
    if (const auto* hull = shape.hull()) return tagged(write_hull(builder, *hull));
    if (const auto* mesh = shape.mesh()) return write_mesh(builder, *mesh).map(tagged<phys::Mesh>);
    return fail("a cooked shape cannot be a compound");
}

Result<Offset<phys::Shape>> write_shape(FlatBufferBuilder& builder, const CookedShape& shape) {
    return write_geometry(builder, shape.shape).map([&](const Geometry& geometry) {
        const auto position = stored<phys::Vec3>(shape.transform.position);
        const auto rotation = stored<phys::Quat>(shape.transform.rotation);
        const auto node = builder.CreateString(shape.node);
        return phys::CreateShape(builder, geometry.type, geometry.table, &position, &rotation, shape.material, node);
    });
}

Offset<phys::Material> write_material(FlatBufferBuilder& builder, const CookedMaterial& material) {
    const physcore::SurfaceMaterial& surface = material.surface;
    return phys::CreateMaterialDirect(builder, material.name.c_str(), surface.friction, surface.restitution,
                                      static_cast<phys::Combine>(surface.friction_combine),
                                      static_cast<phys::Combine>(surface.restitution_combine));
}

Offset<phys::Mass> write_mass(FlatBufferBuilder& builder, const CookedMass& mass) {
    const auto center = stored<phys::DVec3>(mass.center);
    const auto inertia =
        write_structs<phys::DVec3>(builder, std::vector{mass.inertia.x, mass.inertia.y, mass.inertia.z});
    const auto moments = stored<phys::DVec3>(mass.principal_moments);
    const auto axes = stored<phys::DQuat>(mass.principal_axes);
    return phys::CreateMass(builder, mass.mass, mass.volume, &center, inertia, &moments, &axes);
}

Offset<phys::Source> write_source(FlatBufferBuilder& builder, const CookedSource& source) {
    const auto pivot = stored<phys::DVec3>(source.pivot);
    return phys::CreateSourceDirect(builder, source.path.c_str(), source.hash, source.scale,
                                    static_cast<std::uint8_t>(source.up_axis), &source.nodes, &pivot,
                                    source.proxies.empty() ? nullptr : &source.proxies);
}

}  // namespace

Result<std::string> write_phys(const CookedAsset& asset) {
    FlatBufferBuilder builder;
    std::vector<Offset<phys::Shape>> shapes;
    for (const CookedShape& shape : asset.shapes) {
        const auto written = write_shape(builder, shape);
        if (!written) return fail(written.error());
        shapes.push_back(*written);
    }
    Result<Offset<phys::Mesh>> art_mesh = 0;
    if (asset.art_mesh && asset.art_mesh.mesh() != nullptr) art_mesh = write_mesh(builder, *asset.art_mesh.mesh());
    if (!art_mesh) return fail(art_mesh.error());

    std::vector<Offset<phys::Material>> materials;
    materials.reserve(asset.materials.size());
    for (const CookedMaterial& material : asset.materials) materials.push_back(write_material(builder, material));
    const auto shape_list = builder.CreateVector(shapes);
    const auto material_list = builder.CreateVector(materials);
    const auto mass = asset.mass ? write_mass(builder, *asset.mass) : 0;
    const auto source = write_source(builder, asset.source);
    const auto name = builder.CreateString(asset.name);
    const auto kind = builder.CreateString(asset.kind);
    const auto layer = builder.CreateString(asset.filter.layer);
    const auto collide_with = builder.CreateVectorOfStrings(asset.filter.collide_with);
    const auto not_collide_with = builder.CreateVectorOfStrings(asset.filter.not_collide_with);
    const auto low = stored<phys::DVec3>(asset.bounds.low);
    const auto high = stored<phys::DVec3>(asset.bounds.high);
    const auto origin = stored<phys::DVec3>(asset.origin);
    phys::FinishAssetBuffer(
        builder, phys::CreateAsset(builder, kPhysVersion, name, kind, source, &low, &high, &origin,
                                   static_cast<phys::Motion>(asset.motion), asset.continuous, layer, collide_with,
                                   not_collide_with, mass, material_list, shape_list, asset.handmade, *art_mesh));

    std::string bytes(reinterpret_cast<const char*>(builder.GetBufferPointer()), builder.GetSize());
    const auto checksum = std::bit_cast<std::array<char, 8>>(content_hash(bytes));
    return bytes.append(checksum.data(), checksum.size());
}

}  // namespace formats
