#include "formats/import/gltf/reader.h"

namespace formats::importing {
namespace {

/// A texture in a newer image format may have no plain source.
JsonView source_of(JsonView texture) {
    if (texture["source"]) return texture["source"];
    for (const std::string& name : texture["extensions"].keys()) {
        if (const JsonView source = texture.extension(name)["source"]) return source;
    }
    return {};
}

int read_texture(GltfReader& reader, JsonView use) {
    int image = -1;
    if (!use) return image;
    reader.job.optionally("a texture", [&] {
        const JsonView source = source_of(reader.file.entry("textures", use["index"]));
        if (source) image = reader.file.image(source.whole());
    });
    return image;
}

void read_factors(JsonView array, std::span<float> factors) {
    for (std::size_t k = 0; k < factors.size(); ++k) factors[k] = static_cast<float>(array.at(k).number(factors[k]));
}

SceneMaterial read_material(GltfReader& reader, JsonView json) {
    SceneMaterial material{.name = std::string(json["name"].text())};
    const JsonView pbr = json["pbrMetallicRoughness"];
    const JsonView glossy = json.extension("KHR_materials_pbrSpecularGlossiness");
    if (glossy && !pbr) {
        read_factors(glossy["diffuseFactor"], material.base_color);
        material.roughness = static_cast<float>(1 - glossy["glossinessFactor"].number(1));
        material.base_color_image = read_texture(reader, glossy["diffuseTexture"]);
    } else {
        read_factors(pbr["baseColorFactor"], material.base_color);
        material.metallic = static_cast<float>(pbr["metallicFactor"].number(1));
        material.roughness = static_cast<float>(pbr["roughnessFactor"].number(1));
        material.base_color_image = read_texture(reader, pbr["baseColorTexture"]);
        material.metallic_roughness_image = read_texture(reader, pbr["metallicRoughnessTexture"]);
    }
    read_factors(json["emissiveFactor"], material.emissive);
    if (json["alphaMode"].text() == "MASK") material.alpha_mode = AlphaMode::kMask;
    if (json["alphaMode"].text() == "BLEND") material.alpha_mode = AlphaMode::kBlend;
    // Glass that lets light through is drawn as glass that is blended.
    if (const double passed = json.extension("KHR_materials_transmission")["transmissionFactor"].number(0);
        passed > 0 && material.alpha_mode == AlphaMode::kOpaque) {
        material.alpha_mode = AlphaMode::kBlend;
        material.base_color[3] = static_cast<float>(1 - 0.7 * std::min(passed, 1.0));
    }
    material.alpha_cutoff = static_cast<float>(json["alphaCutoff"].number(material.alpha_cutoff));
    material.double_sided = json["doubleSided"].is_true();
    material.normal_image = read_texture(reader, json["normalTexture"]);
    material.occlusion_image = read_texture(reader, json["occlusionTexture"]);
    material.emissive_image = read_texture(reader, json["emissiveTexture"]);
    return material;
}

}  // namespace

void read_materials(GltfReader& reader) {
    for (const JsonView json : reader.file.root()["materials"].items()) {
        reader.job.scene.materials.push_back(read_material(reader, json));
    }
    // An export keeps the images that only extensions use, so they are side files too.
    for (std::size_t k = 0; k < reader.file.root()["images"].size(); ++k) std::ignore = reader.file.image(k);
}

}  // namespace formats::importing
