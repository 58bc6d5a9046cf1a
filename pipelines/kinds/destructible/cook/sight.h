#pragma once

#include "pipelines/kinds/destructible/cook/drawn_art.h"
#include "pipelines/kinds/destructible/cook/steps.h"

namespace pipelines::destructible {

/// Tells which of the faces that the solid and the cuts add to the art would change the look of the intact object.
class Sight {
public:
    Sight(const DrawnArt& art, const TracedSolid& traced);

    /// For a triangle of the solid's surface that caps a hole.
    [[nodiscard]] formats::PieceFace cap_face(std::uint32_t triangle) const { return cap_faces_[triangle]; }

    /// For a cut face or a rim of that body of the solid.
    [[nodiscard]] formats::PieceFace inner_face(std::uint32_t body, const Corners& corners) const;

    /// For a face that backs the art's triangle `source`, on it or a sheet's thickness behind it.
    [[nodiscard]] formats::PieceFace back_face(std::uint32_t source, const Corners& corners, bool is_apart) const;

    /// The triangle that the artist drew on the back of a sheet's, or `kNoIndex`.
    [[nodiscard]] std::uint32_t twin_of(std::uint32_t source) const;

    /// Whether the body is a toon outline: a copy of the art, a little larger and inside out.
    [[nodiscard]] bool is_outline(std::uint32_t body) const { return bodies_[body].is_outline; }

    /// Whether the solid has most of the part's triangles the other way round than the art does.
    [[nodiscard]] bool is_turned(std::uint32_t part) const { return bodies_[part].is_turned; }

private:
    struct Body {
        /// Whether anything in it can be seen at all.
        bool is_open = false;
        bool is_turned = false;
        bool is_outline = false;
    };

    void find_outlines();
    void judge_caps(const SolidPart& part);
    [[nodiscard]] formats::PieceFace judge_cap(std::span<const std::uint32_t> triangles) const;
    [[nodiscard]] bool escapes(DVec3 origin, DVec3 direction) const;
    [[nodiscard]] bool is_seen(const Corners& corners) const;

    const DrawnArt& art_;
    const TracedSolid& traced_;

    /// How far off a surface a ray starts. Metres.
    double step_;
    std::vector<Body> bodies_;

    /// For each triangle of the solid.
    std::vector<formats::PieceFace> cap_faces_;

    /// Over the art's triangles, and then these of the solid. Empty for closed, opaque art.
    std::vector<std::uint32_t> caps_;
    TriangleTree tree_;
};

}  // namespace pipelines::destructible
