// How the pieces of a destructible are drawn.

#include "formats/cooked/fracture.h"
#include "formats/cooked/phys_file.h"
#include "formats/import/import.h"
#include "formats/view/image.h"
#include "physcore/math/random.h"
#include "tests/cli/studio.h"
#include "tests/pipelines/geometry/solid/art.h"

#include <fmt/format.h>

#include <functional>

namespace tests {
namespace {

using formats::PieceFace;
using formats::PieceMesh;
using formats::Uv;
using physcore::DVec3;
using pipelines::Corners;

/// The materials of `Drawing::gltf`.
enum Finish : std::uint8_t { kPalette, kPlain, kGlass, kTwoSided, kSpare };

using Unwrap = std::function<Uv(DVec3 point, DVec3 normal)>;

Unwrap at_uv(float u, float v) {
    return [=](DVec3, DVec3) { return Uv{u, v}; };
}

/// Each face of a box is laid flat, at `density` UV per metre from `start`.
Unwrap box_unwrap(double density, Uv start = {}) {
    return [=](DVec3 point, DVec3 normal) {
        const int axis = largest_axis(abs(normal));
        return Uv{start[0] + static_cast<float>(density * point[(axis + 1) % 3]),
                  start[1] + static_cast<float>(density * point[(axis + 2) % 3])};
    };
}

/// Flat-shaded parts on one node, each with two UV sets, tangents and a colour.
struct Drawing {
    struct Part {
        pipelines::Mesh mesh;
        Finish finish = kPlain;
        Unwrap unwrap = at_uv(0, 0);
        formats::Color color{1, 1, 1, 1};
    };
    std::vector<Part> parts;
    double scale_x = 1;
    std::string spare_name = "spare";

    static Uv second_uv(DVec3 point) { return {static_cast<float>(point.y), static_cast<float>(point.z)}; }
    static DVec3 tangent_of(DVec3 normal) { return normalize(cross(normal, DVec3{1, 2, 3})); }

    [[nodiscard]] std::string gltf(std::vector<float>& numbers) const {
        std::vector<std::string> primitives, accessors;
        for (const Part& part : parts) {
            const auto add = [&](const char* type, const auto& value) {
                accessors.push_back(
                    fmt::format(R"({{"bufferView":0,"byteOffset":{},"componentType":5126,"count":{},"type":"{}"}})",
                                4 * numbers.size(), 3 * part.mesh.triangles.size(), type));
                for (const auto& triangle : part.mesh.triangles) {
                    const Corners corners = pipelines::corners_of(part.mesh.positions, triangle);
                    for (const DVec3 corner : corners) {
                        for (const double number : value(corner, normalize(pipelines::area_vector(corners))))
                            numbers.push_back(static_cast<float>(number));
                    }
                }
                return accessors.size() - 1;
            };
            const std::size_t first = add("VEC3", [](DVec3 p, DVec3) { return std::array{p.x, p.y, p.z}; });
            add("VEC3", [](DVec3, DVec3 n) { return std::array{n.x, n.y, n.z}; });
            add("VEC2", part.unwrap);
            add("VEC2", [](DVec3 p, DVec3) { return second_uv(p); });
            add("VEC4",
                [](DVec3, DVec3 n) { return std::array{tangent_of(n).x, tangent_of(n).y, tangent_of(n).z, 1.0}; });
            add("VEC4", [&](DVec3, DVec3) { return part.color; });
            primitives.push_back(fmt::format(
                R"({{"material":{},"attributes":{{"POSITION":{},"NORMAL":{},"TEXCOORD_0":{},"TEXCOORD_1":{},"TANGENT":{},"COLOR_0":{}}}}})",
                int{part.finish}, first, first + 1, first + 2, first + 3, first + 4, first + 5));
        }
        return fmt::format(R"({{"asset":{{"version":"2.0"}},"scenes":[{{"nodes":[0]}}],
            "nodes":[{{"name":"Body","mesh":0,"scale":[{0},1,1]}}],"meshes":[{{"primitives":[{1}]}}],"accessors":[{2}],
            "bufferViews":[{{"buffer":0,"byteLength":{3}}}],"buffers":[{{"uri":"thing.bin","byteLength":{3}}}],
            "images":[{{"uri":"palette.webp"}}],"textures":[{{"source":0}}],"materials":[
            {{"name":"a","pbrMetallicRoughness":{{"baseColorTexture":{{"index":0}}}}}},{{"name":"b"}},
            {{"name":"c","alphaMode":"BLEND","pbrMetallicRoughness":{{"baseColorFactor":[1,1,1,0.3]}}}},
            {{"name":"d","doubleSided":true}},{{"name":"{4}"}}]}})",
                           scale_x, fmt::join(primitives, ","), fmt::join(accessors, ","), 4 * numbers.size(),
                           spare_name);
    }
};

/// A triangle as an engine gets it.
struct Shown {
    Corners corners;
    std::int32_t material = 0;
};

/// What an eye meets along a ray, up to the first opaque face: the distance and the material of each. By brute force.
std::vector<std::pair<double, std::int32_t>> layers_along(std::span<const Shown> faces, DVec3 eye, DVec3 direction) {
    std::vector<std::pair<double, std::int32_t>> layers;
    for (const auto& [corners, material] : faces) {
        const DVec3 normal = pipelines::area_vector(corners);
        const double facing = dot(normal, direction);
        if (facing == 0 || (facing > 0 && material != kTwoSided)) continue;
        const double along = dot(corners[0] - eye, normal) / facing;
        const DVec3 point = eye + direction * along;
        const auto is_inside = [&](int i) {
            return dot(cross(corners[i] - point, corners[(i + 1) % 3] - point), normal) > 0;
        };
        if (is_inside(0) && is_inside(1) && is_inside(2)) layers.emplace_back(along, material);
    }
    std::ranges::sort(layers);
    const auto opaque = std::ranges::find_if(layers, [](const auto& layer) { return layer.second != kGlass; });
    if (opaque != layers.end()) layers.erase(opaque + 1, layers.end());
    return layers;
}

class PieceLooks : public Studio {
protected:
    /// The leaves' meshes.
    std::vector<PieceMesh> cook(const Drawing& drawing, const std::string& options = "") {
        // Four by four colours, no two alike.
        formats::Image palette{64, 64};
        for (int pixel = 0; pixel < 64 * 64; ++pixel) {
            palette.pixels.push_back({static_cast<std::uint8_t>(pixel % 64 / 16 * 80),
                                      static_cast<std::uint8_t>(pixel / 1024 * 80), 0, 255});
        }
        put("palette.webp", formats::encode_webp(palette, 100));
        std::vector<float> numbers;
        put("thing.gltf", drawing.gltf(numbers));
        put("thing.bin", std::string_view(reinterpret_cast<const char*>(numbers.data()), 4 * numbers.size()));
        const Outcome outcome =
            physcook("cook art -o out --no-cache --set kind=destructible --set fracture.pattern=balanced " + options);
        EXPECT_EQ(outcome.status, 0) << outcome.text;
        const formats::CookedAsset asset =
            formats::load_phys((folder_.path() / "out/assets/thing.gltf.phys").string()).value();
        EXPECT_EQ(asset.origin, DVec3{});
        std::vector<PieceMesh> meshes;
        for (const std::uint32_t leaf : leaf_pieces(*asset.fracture))
            meshes.push_back(asset.fracture->pieces[leaf].mesh);
        return meshes;
    }

    [[nodiscard]] formats::Scene exported() const {
        const Outcome outcome = physcook("export out/assets/thing.gltf.phys --to gltf -o pieces.glb");
        EXPECT_EQ(outcome.status, 0) << outcome.text;
        return formats::import_scene((folder_.path() / "pieces.glb").string()).value();
    }

    /// From all round and from above, where players are.
    void expect_intact_as_drawn(const Drawing& drawing) {
        cook(drawing);
        std::vector<Shown> source, pieces;
        physcore::DAabb bounds;
        for (const Drawing::Part& part : drawing.parts) {
            bounds.add(bounds_of(part.mesh));
            for (const auto& triangle : part.mesh.triangles)
                source.push_back({pipelines::corners_of(part.mesh.positions, triangle), part.finish});
        }
        const formats::Scene scene = exported();
        for (const formats::SceneNode& node : scene.nodes) {
            if (node.mesh < 0 || !is_art(node.role)) continue;
            const formats::SceneMesh& mesh = scene.meshes[node.mesh];
            for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
                // An export renumbers the materials.
                const char initial = scene.materials.at(mesh.triangle_materials[t]).name.at(0);
                Shown& face = pieces.emplace_back(Shown{pipelines::corners_of(mesh.positions, mesh.triangles[t]),
                                                        std::min<int>(initial - 'a', kSpare)});
                for (DVec3& corner : face.corners) corner = node.world * corner;
            }
        }
        physcore::Random random(1);
        int hits = 0;
        for (int ray = 0; ray < 400; ++ray) {
            DVec3 direction = random.direction();
            direction.y = -std::abs(direction.y);
            const DVec3 aim = random.in_cube(0.5), size = bounds.size();
            const DVec3 eye =
                bounds.center() + DVec3{aim.x * size.x, aim.y * size.y, aim.z * size.z} - direction * 10.0;
            const auto wanted = layers_along(source, eye, direction), seen = layers_along(pieces, eye, direction);
            ASSERT_EQ(seen.size(), wanted.size()) << "ray " << ray;
            hits += wanted.empty() ? 0 : 1;
            for (std::size_t layer = 0; layer < seen.size(); ++layer) {
                ASSERT_EQ(seen[layer].second, wanted[layer].second) << "ray " << ray;
                ASSERT_NEAR(seen[layer].first, wanted[layer].first, 1e-3) << "ray " << ray;
            }
        }
        EXPECT_GT(hits, 100);
    }
};

Corners piece_corners(const PieceMesh& mesh, std::size_t t) {
    const auto [a, b, c] = mesh.triangles[t];
    return {to_double(mesh.positions[a]), to_double(mesh.positions[b]), to_double(mesh.positions[c])};
}

void for_each_added(std::span<const PieceMesh> meshes,
                    const std::function<void(const PieceMesh&, std::size_t)>& visit) {
    int count = 0;
    for (const PieceMesh& mesh : meshes) {
        for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
            if (mesh.faces[t] == PieceFace::kArt || length(pipelines::area_vector(piece_corners(mesh, t))) < 1e-5)
                continue;
            ++count;
            visit(mesh, t);
        }
    }
    EXPECT_GT(count, 10);
}

/// UV per metre.
double uv_density(const PieceMesh& mesh, std::size_t t) {
    Corners uvs;
    for (int i = 0; i < 3; ++i) uvs[i] = {mesh.uvs[mesh.triangles[t][i]][0], mesh.uvs[mesh.triangles[t][i]][1], 0};
    return std::sqrt(length(pipelines::area_vector(uvs)) / length(pipelines::area_vector(piece_corners(mesh, t))));
}

pipelines::Mesh unit_block(int missing = 0) { return art::box({0, 0, 0}, {1, 1, 1}, missing); }

/// The bits of `art::box`.
constexpr int kWithoutBottom = 4, kWithoutTop = 8;

TEST_F(PieceLooks, CutFacesStayInTheirPartsColourOfAPaletteAndDoNotFlicker) {
    const pipelines::Mesh rod = art::box({-0.1, 0.3, 0.3}, {1.1, 0.7, 0.7});
    const auto meshes =
        cook({{{unit_block(), kPalette, at_uv(0.1f, 0.1f)}, {rod, kPalette, at_uv(0.6f, 0.9f), {1, 0.5, 0.25, 1}}}},
             "--set fracture.roughness=0");
    int of_rod = 0;
    for_each_added(meshes, [&](const PieceMesh& mesh, std::size_t t) {
        ASSERT_EQ(mesh.materials[t], kPalette);
        const auto is_rod = [&](std::size_t triangle) { return mesh.uvs[mesh.triangles[triangle][0]][0] > 0.5; };
        for (const std::uint32_t vertex : mesh.triangles[t]) {
            ASSERT_NEAR(mesh.uvs[vertex][0], is_rod(t) ? 0.6 : 0.1, 1e-3);
            ASSERT_NEAR(mesh.uvs[vertex][1], is_rod(t) ? 0.9 : 0.1, 1e-3);
            ASSERT_NEAR(mesh.colors[vertex][2], is_rod(t) ? 0.25 : 1, 1e-6);
        }
        if (!is_rod(t)) return;
        ++of_rod;
        const DVec3 middle = pipelines::centroid(piece_corners(mesh, t));
        EXPECT_TRUE(bounds_of(rod).grown(1e-3).contains(middle));
        for (std::size_t other = 0; other < mesh.triangles.size(); ++other) {
            const Corners corners = piece_corners(mesh, other);
            if (is_rod(other) ||
                dot(normalize(pipelines::area_vector(corners)), to_double(mesh.normals[mesh.triangles[t][0]])) < 0.999)
                continue;
            ASSERT_GT(distance(physcore::closest_on_triangle(middle, corners), middle), 2e-5);
        }
    });
    EXPECT_GT(of_rod, 0);
}

TEST_F(PieceLooks, ACutFaceHasTheColourOfTheOutsideNextToIt) {
    // One surface, whose top and bottom have a colour of their own.
    const Unwrap two_tone = [](DVec3, DVec3 normal) { return Uv{std::abs(normal.y) > 0.5 ? 0.9f : 0.1f, 0.1f}; };
    std::array<int, 2> counts{};
    for_each_added(cook({{{unit_block(), kPalette, two_tone}}}), [&](const PieceMesh& mesh, std::size_t t) {
        const DVec3 out = abs(pipelines::centroid(piece_corners(mesh, t)) - DVec3{0.5, 0.5, 0.5});
        const double lead = out.y - std::max(out.x, out.z);
        if (std::abs(lead) < 0.01) return;
        ++counts[lead > 0 ? 1 : 0];
        ASSERT_NEAR(mesh.uvs[mesh.triangles[t][0]][0], lead > 0 ? 0.9 : 0.1, 1e-3);
    });
    EXPECT_GT(std::ranges::min(counts), 10);
}

TEST_F(PieceLooks, AnUnwrapLendsAnAreaOfItsOwnAndATilingTextureItsDensity) {
    // Each face fills most of one colour.
    double densest = 0;
    for_each_added(cook({{{unit_block(), kPalette, box_unwrap(0.2, {0.275f, 0.525f})}}}),
                   [&](const PieceMesh& mesh, std::size_t t) {
                       densest = std::max(densest, uv_density(mesh, t));
                       for (const std::uint32_t vertex : mesh.triangles[t]) {
                           ASSERT_NEAR(mesh.uvs[vertex][0], 0.375, 0.1);
                           ASSERT_NEAR(mesh.uvs[vertex][1], 0.625, 0.1);
                       }
                   });
    EXPECT_NEAR(densest, 0.2, 0.01);

    const Drawing tiled{{{unit_block(), kPalette, box_unwrap(3)}}};
    for (const auto& [options, density] : {std::pair("", 3), std::pair(" --set fracture.uv_scale=7", 7)}) {
        for_each_added(cook(tiled, fmt::format("--set fracture.roughness=0{}", options)),
                       [wanted = density](const PieceMesh& mesh, std::size_t t) {
                           ASSERT_EQ(mesh.materials[t], kPalette);
                           ASSERT_NEAR(uv_density(mesh, t), wanted, 0.01);
                       });
    }
}

TEST_F(PieceLooks, AMaterialNamedInteriorLinesAllButGlass) {
    const Drawing drawing{{{unit_block()}, {art::box({1, 0, 0}, {2, 1, 1}), kGlass}}, 1, "interior"};
    for_each_added(cook({{drawing.parts[0]}, 1, "interior"}), [](const PieceMesh& mesh, std::size_t t) {
        ASSERT_EQ(mesh.materials[t], formats::kInteriorMaterial);
    });
    for_each_added(cook({{drawing.parts[1]}, 1, "interior"}), [](const PieceMesh& mesh, std::size_t t) {
        ASSERT_EQ(mesh.materials[t], kGlass);
        ASSERT_EQ(mesh.faces[t], PieceFace::kInSight);
    });
}

TEST_F(PieceLooks, UvSetsAndTangentsReachTheExportAndAMirrorTurnsTheSign) {
    for (const double mirror : {1.0, -1.0}) {
        const auto meshes = cook({{{unit_block(), kPalette, box_unwrap(3)}}, mirror});
        for_each_added(meshes, [](const PieceMesh& mesh, std::size_t t) {
            const auto [a, b, c] = mesh.triangles[t];
            const auto [x, y, z, sign] = mesh.tangents[a];
            const physcore::Vec3 tangent{x, y, z};
            ASSERT_NEAR(length(tangent), 1, 1e-5);
            ASSERT_NEAR(dot(tangent, mesh.normals[a]), 0, 1e-5);
            // The directions in which U rises and V falls.
            const auto step = [&, from = a](std::uint32_t to, int axis) {
                return mesh.uvs[to][axis] - mesh.uvs[from][axis];
            };
            const physcore::Vec3 one = mesh.positions[b] - mesh.positions[a],
                                 other = mesh.positions[c] - mesh.positions[a];
            const float area = step(b, 0) * step(c, 1) - step(c, 0) * step(b, 1);
            ASSERT_GT(dot(normalize((one * step(c, 1) - other * step(b, 1)) / area), tangent), 0.7);
            ASSERT_GT(
                dot(normalize((one * step(c, 0) - other * step(b, 0)) / area), cross(mesh.normals[a], tangent) * sign),
                0.5);
        });
        const formats::Scene scene = exported();
        int on_top = 0;
        for (const formats::SceneNode& node : scene.nodes) {
            if (node.mesh < 0 || !is_art(node.role)) continue;
            const formats::SceneMesh& mesh = scene.meshes[node.mesh];
            ASSERT_EQ(mesh.uv_sets.size(), 2U);
            ASSERT_EQ(mesh.tangents.size(), mesh.positions.size());
            for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
                const DVec3 point = node.world * mesh.positions[vertex], along = Drawing::tangent_of({0, 1, 0});
                if (point.y < 1 - 1e-5 || mesh.normals[vertex].y < 1 - 1e-6) continue;
                ++on_top;
                ASSERT_NEAR(mesh.uv_sets[1][vertex][1], point.z, 1e-5);
                ASSERT_NEAR(mesh.tangents[vertex][0], mirror * along.x, 1e-5);
                ASSERT_NEAR(mesh.tangents[vertex][2], along.z, 1e-5);
                ASSERT_EQ(mesh.tangents[vertex][3], mirror);
            }
        }
        EXPECT_GT(on_top, 4);
    }
}

TEST_F(PieceLooks, IntactGlassShowsNoCracks) {
    expect_intact_as_drawn({{{unit_block(), kGlass}, {art::box({0.3, 0.3, 0.3}, {0.7, 0.7, 1.2})}}});
    expect_intact_as_drawn({{{art::quad({0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}), kGlass}}});
}

TEST_F(PieceLooks, AnIntactSheetBuriesNoDecalAndGainsNoBack) {
    for (const Finish finish : {kPlain, kTwoSided}) {
        expect_intact_as_drawn(
            {{{art::quad({0, 0, 0}, {2, 0, 0}, {2, 2, 0}, {0, 2, 0}), finish},
              {art::quad({0.6, 0.6, 0.002}, {1.4, 0.6, 0.002}, {1.4, 1.4, 0.002}, {0.6, 1.4, 0.002}), kSpare}}});
    }
}

TEST_F(PieceLooks, ACapStaysUnlessItCoversWhatWasMeantToBeSeen) {
    expect_intact_as_drawn({{{unit_block(kWithoutTop), kTwoSided}}});
    // A panel in the opening, flush with it and set back.
    for (const double y : {1.0, 0.98})
        expect_intact_as_drawn(
            {{{unit_block(kWithoutTop)},
              {art::quad({0, y, 0.001}, {0, y, 0.999}, {0.999, y, 0.999}, {0.999, y, 0.001}), kSpare}}});

    double bottom = 0;
    for_each_added(cook({{{unit_block(kWithoutBottom), kTwoSided}}}), [&](const PieceMesh& mesh, std::size_t t) {
        ASSERT_EQ(mesh.faces[t], PieceFace::kInner);
        if (pipelines::centroid(piece_corners(mesh, t)).y < 1e-6)
            bottom += length(pipelines::area_vector(piece_corners(mesh, t)));
    });
    EXPECT_NEAR(bottom, 1, 1e-3);
}

TEST_F(PieceLooks, AToonOutlineStaysInsideOut) {
    expect_intact_as_drawn(
        {{{unit_block()}, {art::inside_out(art::box({-0.03, -0.03, -0.03}, {1.03, 1.03, 1.03})), kSpare}}});
}

TEST_F(PieceLooks, DetailFollowsTheSourceUnlessABudgetIsStated) {
    const auto added = [&](const pipelines::Mesh& source, const std::string& options = "") {
        std::size_t count = 0;
        for (const PieceMesh& mesh : cook({{{source}}}, options)) count += mesh.triangles.size();
        EXPECT_FALSE(find(report().assets.at(0), "fracture.budget"));
        return static_cast<double>(count - source.triangles.size());
    };
    // From two thirds of the budget to all of it.
    const auto expect_spent = [](double count, double budget) { EXPECT_NEAR(count, budget * 5 / 6, budget / 6); };
    expect_spent(added(unit_block()), 3000);
    expect_spent(added(unit_block(), "--set fracture.levels=[8,8]"), 12000);
    expect_spent(added(unit_block(), "--set fracture.max_triangles=8000"), 8000);
    const pipelines::Mesh dense = art::capsule(0.5, 0.2, 96);
    ASSERT_GT(dense.triangles.size(), 6000U);
    expect_spent(added(dense), static_cast<double>(dense.triangles.size()));
}

}  // namespace
}  // namespace tests
