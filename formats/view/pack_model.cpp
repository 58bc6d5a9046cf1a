#include "formats/view/pack_mesh.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace formats {
namespace {

using physcore::DAabb;
using physcore::DTransform;

/// A moving thing's place is rounded to this share of its size, and its quaternion to this.
constexpr double kTrackShare = 1.0 / 8192;
constexpr double kRotationStep = 1.0 / 8192;
constexpr double kDeformationShare = 1.0 / 2048;

/// Of the range of a plotted quantity.
constexpr double kSeriesShare = 1.0 / 4096;

template <class T>
Json triple(physcore::Vector3<T> v) {
    return {v.x, v.y, v.z};
}

Json box_json(const DAabb& box) { return box.empty() ? box_json({{}, {}}) : Json{triple(box.low), triple(box.high)}; }

Json scale_json(const ValueScale& scale) {
    return {{"label", scale.label}, {"unit", scale.unit}, {"low", shortest(scale.low)}, {"high", shortest(scale.high)}};
}

template <class T, class Convert>
Json list_of(const std::vector<T>& items, Convert convert) {
    Json list = Json::array();
    for (const T& item : items) list.push_back(convert(item));
    return list;
}

Json material_json(const SceneMaterial& material) {
    constexpr std::string_view kAlphaModes[] = {"opaque", "mask", "blend"};
    return {{"color", material.base_color},      {"metallic", material.metallic},
            {"roughness", material.roughness},   {"alpha", kAlphaModes[static_cast<int>(material.alpha_mode)]},
            {"cutoff", material.alpha_cutoff},   {"twoSided", material.double_sided},
            {"image", material.base_color_image}};
}

Json bone_json(const ViewBone& bone) {
    Json json = {{"name", bone.name}};
    const auto& [linear, translation] = bone.rest;
    if (bone.rest != Affine{})
        json["rest"] = {triple(linear.x), triple(linear.y), triple(linear.z), triple(translation)};
    return json;
}

class ModelPacker {
public:
    std::string pack(const ViewModel& model) {
        Json json = {{"origin", triple(model.origin)},
                     {"bounds", box_json(model.bounds)},
                     {"focus", box_json(model.focus)},
                     {"isPlace", model.is_place},
                     {"sourceTriangles", model.art.source_triangles}};
        json["art"] = pack_mesh(model.art.mesh, {}, false, packer_);
        json["bones"] = list_of(model.art.bones, bone_json);
        json["materials"] = list_of(model.materials, material_json);
        json["layers"] = list_of(model.layers, [&](const ViewLayer& layer) { return layer_json(layer); });
        json["replays"] = list_of(model.replays, [&](const ViewReplay& replay) { return replay_json(replay); });
        json["plots"] = list_of(model.plots, [&](const Plot& plot) { return plot_json(plot); });
        json["sheets"] = list_of(model.sheets, [](const Sheet& sheet) {
            return Json{{"title", sheet.title}, {"columns", sheet.columns}, {"rows", sheet.rows}};
        });
        json["images"] = list_of(model.images, [&](const std::string& image) { return packer_.add_bytes(image); });
        return packer_.finish(json);
    }

private:
    Json parts_json(const std::vector<ViewPart>& parts, const ValueScale& scale) {
        constexpr std::string_view kPaints[] = {"collision", "scenery", "accent", "fault", "category", "values", "art"};
        return list_of(parts, [&](const ViewPart& part) {
            const auto& [position, turn] = part.about.pose;
            return Json{{"name", part.about.name},
                        {"paint", kPaints[static_cast<int>(part.about.paint)]},
                        {"category", part.about.category},
                        {"position", triple(position)},
                        {"rotation", {turn.x, turn.y, turn.z, turn.w}},
                        {"track", part.about.track},
                        {"explode", triple(part.about.explode)},
                        {"mesh", pack_mesh(part.mesh, scale, part.deforms, packer_)}};
        });
    }

    Json layer_json(const ViewLayer& layer) {
        const Layer& about = layer.about;
        return {{"id", about.id},
                {"title", about.title},
                {"group", about.group},
                {"visible", about.visible},
                {"replacesArt", about.replaces_art},
                {"scale", scale_json(about.scale)},
                {"categories", about.categories},
                {"parts", parts_json(layer.parts, about.scale)}};
    }

    Json track_json(const ViewTrack& track) {
        std::vector<double> positions;
        std::vector<double> rotations;
        DQuat before;
        for (const DTransform& key : track.keys) {
            // Of a rotation's two quaternions, the nearer to the last.
            const double sign = dot(key.rotation, before) < 0 ? -1 : 1;
            before = {sign * key.rotation.x, sign * key.rotation.y, sign * key.rotation.z, sign * key.rotation.w};
            positions.insert(positions.end(), {key.position.x, key.position.y, key.position.z});
            rotations.insert(rotations.end(), {before.x, before.y, before.z, before.w});
        }
        const double size = track.bounds.diagonal() > 0 ? track.bounds.diagonal() : 1;
        return {{"name", track.name},
                {"first", track.first_frame},
                {"last", track.last_frame},
                {"frameStep", track.frame_step},
                {"bounds", box_json(track.bounds)},
                {"positions", packer_.add_numbers(positions, 3, kTrackShare * size)},
                {"rotations", packer_.add_numbers(rotations, 4, kRotationStep)}};
    }

    Json deformation_json(const ReplayDeformation& deformation) {
        physcore::Aabb bounds;
        for (const physcore::Vec3 position : deformation.positions.front()) bounds.add(position);
        std::vector<double> numbers;
        for (const std::vector<physcore::Vec3>& sample : deformation.positions) {
            for (const auto& [x, y, z] : sample) numbers.insert(numbers.end(), {x, y, z});
        }
        const std::size_t vertices = deformation.positions.front().size();
        const double size = bounds.diagonal() > 0 ? bounds.diagonal() : 1;
        Json json = {{"name", deformation.name},
                     {"frameStep", deformation.frame_step},
                     {"vertices", vertices},
                     {"scale", scale_json(deformation.scale)},
                     {"positions", packer_.add_numbers(numbers, 3, kDeformationShare * size, vertices)}};
        numbers.clear();
        for (const std::vector<float>& sample : deformation.values)
            numbers.insert(numbers.end(), sample.begin(), sample.end());
        // In motion the eye tells fewer colours apart.
        if (!numbers.empty())
            json["values"] = packer_.add_numbers(numbers, 1, 4 * value_step(deformation.scale), vertices);
        return json;
    }

    /// Small whole numbers, such as gears, stay exact, since the step is a power of two.
    Json plotted(const std::vector<double>& numbers, double share) {
        double largest = 0;
        for (const double number : numbers)
            largest = std::isfinite(number) ? std::max(largest, std::abs(number)) : largest;
        return packer_.add_numbers(numbers, 1, largest > 0 ? std::ldexp(share, std::ilogb(largest)) : 1);
    }

    Json replay_json(const ViewReplay& replay) {
        const Replay& about = replay.about;
        Json json = {{"id", about.id},
                     {"title", about.title},
                     {"hertz", about.hertz},
                     {"last", replay.last_frame},
                     {"layers", about.layers},
                     {"follow", about.follow},
                     {"assetTrack", replay.asset_track},
                     {"boneTracks", replay.bone_tracks}};
        json["tracks"] = list_of(replay.tracks, [&](const ViewTrack& track) { return track_json(track); });
        json["deformations"] =
            list_of(about.deformations, [&](const ReplayDeformation& d) { return deformation_json(d); });
        json["scenery"] = parts_json(replay.scenery, {});
        json["markers"] = list_of(about.markers, [](const ReplayMarker& marker) {
            return Json{{"label", marker.label}, {"frame", marker.frame}, {"position", triple(marker.position)}};
        });
        json["series"] = list_of(about.series, [&](const ReplaySeries& series) {
            return Json{{"name", series.name},
                        {"unit", series.unit},
                        {"plot", series.plot},
                        {"values", plotted({series.values.begin(), series.values.end()}, kSeriesShare)}};
        });
        return json;
    }

    Json plot_json(const Plot& plot) {
        const auto axis_json = [&](const PlotCurve& curve, int axis) {
            std::vector<double> numbers;
            numbers.reserve(curve.points.size());
            for (const auto& point : curve.points) numbers.push_back(point[axis]);
            // On a logarithmic axis the smallest numbers matter as much as the largest.
            return plotted(numbers, axis == 0 && plot.logarithmic_x ? 0x1p-40 : kSeriesShare);
        };
        return {{"title", plot.title},
                {"xLabel", plot.x_label},
                {"yLabel", plot.y_label},
                {"logarithmicX", plot.logarithmic_x},
                {"equalAxes", plot.equal_axes},
                {"curves", list_of(plot.curves, [&](const PlotCurve& curve) {
                     return Json{{"name", curve.name}, {"x", axis_json(curve, 0)}, {"y", axis_json(curve, 1)}};
                 })}};
    }

    Packer packer_;
};

}  // namespace

std::string pack_model(const ViewModel& model) { return ModelPacker().pack(model); }

}  // namespace formats
