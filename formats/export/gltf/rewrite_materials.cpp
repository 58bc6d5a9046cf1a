#include "formats/export/gltf/art_file.h"

namespace formats::exporting {
namespace {

/// For each image, its texture.
using Textures = std::vector<std::optional<std::size_t>>;

std::size_t add_image(Glb& glb, const SceneImage& image) {
    const std::size_t view = glb.add_view(image.bytes);
    return glb.add("images", {{"name", image.name}, {"mimeType", image.mime_type}, {"bufferView", view}});
}

std::optional<std::size_t> add_texture(const SceneImage& image, ArtFile& file) {
    Glb& glb = file.glb;
    Json texture;
    if (image.mime_type == "image/webp") {
        constexpr const char* kWebp = "EXT_texture_webp";
        glb.use_extension(kWebp);
        glb.use_extension(kWebp, "extensionsRequired");
        texture["extensions"][kWebp]["source"] = add_image(glb, image);
    } else if (const auto portable = portable_image(image, file.losses)) {
        texture["source"] = add_image(glb, *portable);
    } else {
        return std::nullopt;
    }
    return glb.add("textures", std::move(texture));
}

Json factors(std::span<const float> values) {
    Json array;
    for (const float value : values) array.push_back(shortest(value));
    return array;
}

Json pbr_material_json(const SceneMaterial& material, const Textures& textures) {
    const auto attach = [&](Json& holder, const char* slot, int image) {
        if (image < 0 || image >= std::ssize(textures)) return;
        if (const std::optional<std::size_t>& texture = textures[image]) holder[slot]["index"] = *texture;
    };
    Json surface = {{"baseColorFactor", factors(material.base_color)},
                    {"metallicFactor", shortest(material.metallic)},
                    {"roughnessFactor", shortest(material.roughness)}};
    attach(surface, "baseColorTexture", material.base_color_image);
    attach(surface, "metallicRoughnessTexture", material.metallic_roughness_image);
    Json json = {{"name", material.name}, {"pbrMetallicRoughness", std::move(surface)}};
    attach(json, "normalTexture", material.normal_image);
    attach(json, "occlusionTexture", material.occlusion_image);
    attach(json, "emissiveTexture", material.emissive_image);
    if (material.emissive != SceneMaterial{}.emissive) json["emissiveFactor"] = factors(material.emissive);
    if (material.alpha_mode == AlphaMode::kBlend) json["alphaMode"] = "BLEND";
    if (material.alpha_mode == AlphaMode::kMask) {
        json.update({{"alphaMode", "MASK"}, {"alphaCutoff", shortest(material.alpha_cutoff)}});
    }
    if (material.double_sided) json["doubleSided"] = true;
    return json;
}

}  // namespace

Json plain_material_json(const SceneMaterial& material) { return pbr_material_json(material, {}); }

void add_materials(const Scene& scene, ArtFile& file) {
    Textures textures;
    for (const SceneImage& image : scene.images) textures.push_back(add_texture(image, file));
    for (const SceneMaterial& material : scene.materials)
        file.glb.add("materials", pbr_material_json(material, textures));
}

}  // namespace formats::exporting
