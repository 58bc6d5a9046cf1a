#pragma once

#include "physcore/math/transform.h"

#include <array>
#include <cstdint>
#include <string>
#include <vector>

// What cooking and scenarios give the report to show, in terms that are the same for every kind of asset.

namespace formats {

/// What a part is, which the report turns into a colour that suits its theme.
enum class Paint : std::uint8_t {
    kCollision,  ///< See-through, with its edges drawn.
    kScenery,    ///< Plain and solid, such as a test's floor.
    kAccent,     ///< What to look at: a projectile, a probe, a walker.
    kFault,
    kCategory,  ///< The colour numbered `Part::category`.
    kValues,    ///< A heat map of `Part::values` on its layer's scale.
    kArt,       ///< The art's materials, by `Part::materials`.
};

/// Some triangles, lines or points to draw.
struct Part {
    /// Shown when it is pointed at.
    std::string name;
    Paint paint = Paint::kCollision;
    int category = 0;

    /// From its vertices to the asset's frame, at rest.
    physcore::DTransform pose;
    std::vector<physcore::Vec3> positions;

    /// With neither, each position is a point.
    std::vector<std::array<std::uint32_t, 3>> triangles;
    std::vector<std::array<std::uint32_t, 2>> lines;

    /// Each is empty, or holds a value per position.
    std::vector<physcore::Vec3> normals;
    std::vector<std::array<float, 2>> uvs;
    std::vector<float> values;

    /// Empty, or one per triangle: in the materials of the preview's scene, or -1 for a plain one.
    std::vector<int> materials;

    /// The track or the deformation of this name moves it in a replay, and it is hidden in frames where that has no
    /// pose. With no name, it moves with the asset if it is in a layer, and stays if it is scenery.
    std::string track;

    /// How far the explode slider moves it at its end. Metres.
    physcore::Vec3 explode;

    /// For the art's paint: empty, or red, green, blue and alpha for each position.
    std::vector<std::array<float, 4>> colors;
};

/// The range of a heat map.
struct ValueScale {
    std::string label;
    std::string unit;
    float low = 0;
    float high = 1;
};

/// Parts that are shown or hidden together.
struct Layer {
    std::string id;
    std::string title;

    /// Layers of one group are the steps of a slider with that title, such as the levels of a tree.
    std::string group;

    /// Whether it is shown at first.
    bool visible = false;

    /// Whether it stands in for the art, which is then hidden.
    bool replaces_art = false;

    ValueScale scale;

    /// The names of its categories, for a legend.
    std::vector<std::string> categories;
    std::vector<Part> parts;
};

struct PlotCurve {
    std::string name;
    std::vector<std::array<float, 2>> points;
};

/// One quantity against another. What varies with time is a series of a replay instead.
struct Plot {
    std::string title;

    /// With their units: "Impulse (N s)".
    std::string x_label;
    std::string y_label;
    bool logarithmic_x = false;

    /// For a path seen from above.
    bool equal_axes = false;
    std::vector<PlotCurve> curves;
};

/// A table of text, such as a vehicle's figures or a map of bones.
struct Sheet {
    std::string title;
    std::vector<std::string> columns;
    std::vector<std::vector<std::string>> rows;
};

struct Visuals {
    std::vector<Layer> layers;
    std::vector<Plot> plots;
    std::vector<Sheet> sheets;
};

}  // namespace formats
