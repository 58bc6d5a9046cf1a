#include "formats/export/cloth/cloth_export.h"

#include "formats/cooked/cloth.h"
#include "formats/export/common/names.h"
#include "formats/export/common/obj_text.h"
#include "formats/export/robots/model.h"
#include "formats/text/quantity.h"

#include <fmt/format.h>
#include <pugixml.hpp>

namespace formats::exporting {

Export write_cloth_obj(const CookedAsset& asset, const ExportDef& def) {
    ObjText text;
    text.add("cloth", {rest_positions(asset.cloth->model), asset.cloth->model.triangles}, {asset.origin});
    return {{{def.file_name, text.take()}}};
}

Export write_cloth_mjcf(const CookedAsset& asset, const ExportDef& def) {
    const physcore::ClothModel& model = asset.cloth->model;
    std::vector<std::string> points;
    std::vector<std::size_t> pins;
    double mass = 0;
    float radius = model.particles[0].radius;
    for (const physcore::ClothParticle& particle : model.particles) {
        if (particle.weight == 1) pins.push_back(points.size());
        points.push_back(numbers(z_up(to_double(particle.position))));
        mass += particle.mass;
        radius = std::min(radius, particle.radius);
    }
    std::vector<std::uint32_t> corners;
    for (const auto& triangle : model.triangles) corners.insert(corners.end(), triangle.begin(), triangle.end());

    pugi::xml_document document;
    const std::string name = body_name(asset);
    const pugi::xml_node root = add_element(document, "mujoco", {{"model", name}});
    // MuJoCo's default solver factors the whole cloth in every step.
    add_element(root, "option", {{"solver", "CG"}, {"tolerance", "1e-6"}});
    const pugi::xml_node body =
        add_element(add_element(root, "worldbody"), "body", {{"name", name}, {"pos", numbers(z_up(asset.origin))}});
    const pugi::xml_node flex = add_element(body, "flexcomp",
                                            {{"name", name + "_cloth"},
                                             {"type", "direct"},
                                             {"dim", "2"},
                                             {"mass", fmt::format("{:.6g}", mass)},
                                             {"radius", fmt::format("{}", radius)},
                                             {"point", fmt::format("{}", fmt::join(points, " "))},
                                             {"element", fmt::format("{}", fmt::join(corners, " "))}});
    add_element(flex, "edge", {{"equality", "true"}});
    add_element(flex, "contact", {{"selfcollide", "none"}, {"friction", fmt::format("{}", model.friction)}});
    if (!pins.empty()) add_element(flex, "pin", {{"id", fmt::format("{}", fmt::join(pins, " "))}});
    return {
        {{def.file_name, xml_text(document)}},
        {"The cloth is a MuJoCo flex with its pins, whose edges do not stretch and whose mass is shared evenly. Its "
         "stiffnesses, tethers, animation weights, self-collision and colliders are only in the json export."}};
}

physcore::Result<Export> write_without_cloth(const CookedAsset& asset, const ExportDef& def, ExportWriter* write) {
    CookedAsset rigid = asset;
    rigid.cloth = nullptr;
    rigid.motion = physcore::Motion::kStatic;
    return write(rigid, def).map([&](Export made) {
        const physcore::ClothModel& model = asset.cloth->model;
        made.losses.insert(
            made.losses.begin(),
            fmt::format("This format has no place for cloth: its {}, {}, pins and weights are only in "
                        "the json export.",
                        count_text(model.particles.size(), "particle"), count_text(model.springs.size(), "spring")));
        return made;
    });
}

}  // namespace formats::exporting
