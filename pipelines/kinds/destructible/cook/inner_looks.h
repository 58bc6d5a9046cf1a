#pragma once

#include "pipelines/kinds/destructible/cook/drawn_art.h"
#include "pipelines/kinds/destructible/cook/steps.h"

namespace pipelines::destructible {

/// How the faces that cutting adds to a part are painted.
struct InnerLook {
    /// As in `formats::PieceMesh`.
    std::int32_t material = formats::kNoArtMaterial;

    /// Of a point of the art. The faces take its colour and its further UV sets.
    VertexLook sample;

    /// UV per metre.
    double density = 1;

    /// Whether the texture repeats over the face. If not, the face is fitted into a square of it with this centre and
    /// side, which holds only the part's own colour: an atlas holds others around it.
    bool tiles = true;
    formats::Uv center{};
    double side = 0;

    /// For a point of a face that lies within `bounds`. `right` and `up` are as seen from its front.
    [[nodiscard]] formats::Uv uv_at(DVec3 point, const DAabb& bounds, DVec3 right, DVec3 up) const;

    /// Whether faces that lie in each other look the same with either.
    [[nodiscard]] bool matches(const InnerLook& other) const {
        return material == other.material && tiles && other.tiles && density == other.density &&
               sample.color == other.sample.color;
    }
};

/// The looks for one body of the solid in one piece. They differ only when glass and its frame are one surface.
struct BodyLooks {
    const InnerLook* opaque = nullptr;
    const InnerLook* clear = nullptr;
};

/// Finds the few materials and colours that make up each body of the solid.
class InnerLooks {
public:
    InnerLooks(const DrawnArt& art, const TracedSolid& traced, const formats::Settings& settings);

    /// By what the piece shows most of. `samples` are of its own part of the body's art, and name triangles of that.
    [[nodiscard]] BodyLooks choose(std::uint32_t body, std::span<const SurfaceSample> samples) const;

    /// Whether the body has main colours that clash, as a crate of wood and iron that is one surface has.
    [[nodiscard]] bool is_mixed(std::uint32_t body) const;

    /// For a face that lies behind a point of the art. It is `usual`, which `choose` gave, unless the art's whole
    /// triangle there clashes with that and has another of the body's main colours.
    [[nodiscard]] const InnerLook& behind(std::uint32_t body, const SurfaceSample& outside,
                                          const InnerLook& usual) const;

    /// Points of the art that look alike.
    struct Swatch {
        std::int32_t art_material = formats::kNoArtMaterial;
        formats::Color color{};
        bool is_clear = false;

        /// Of the body's area.
        double share = 0;
        InnerLook look;
    };

private:
    const DrawnArt& art_;

    /// For each body, the largest first. At least one.
    std::vector<std::vector<Swatch>> swatches_;
};

}  // namespace pipelines::destructible
