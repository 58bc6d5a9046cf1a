#pragma once

#include "formats/import/scene.h"
#include "formats/report/replay.h"
#include "physcore/math/aabb.h"

// What report.html draws for one asset, reduced to a size that a page can hold.

namespace formats {

/// Vertices are compared by their bytes, so it has no padding.
struct ViewVertex {
    physcore::Vec3 position;

    /// Zero where the page is to work one out.
    physcore::Vec3 normal;
    Uv uv{};
    Color color{1, 1, 1, 1};
    float value = 0;

    /// In `ViewArt::bones`, heaviest first.
    std::array<std::uint32_t, 4> bones{};
    std::array<float, 4> weights{1, 0, 0, 0};

    /// In `ViewModel::materials`, or -1. A triangle has that of its first corner.
    std::int32_t material = -1;

    /// Which of a deformation's vertices it follows.
    std::uint32_t source = 0;
};

/// With neither triangles nor lines, each vertex is a point.
struct ViewMesh {
    std::vector<ViewVertex> vertices;
    std::vector<SceneTriangle> triangles;
    std::vector<std::array<std::uint32_t, 2>> lines;
};

/// A node that carries vertices: a mesh's own, or a joint of its skin.
struct ViewBone {
    int node = -1;

    /// Of the node whose mesh it is.
    std::string name;

    /// From the vertices as stored to where they lie at rest. It moves nothing unless a skin was bound in another pose.
    Affine rest;
};

/// All that is drawn, as one mesh about `ViewModel::origin`.
struct ViewArt {
    ViewMesh mesh;
    std::vector<ViewBone> bones;

    /// Before it was simplified.
    std::size_t source_triangles = 0;
};

/// Here and in the next two, `about` is what was given, less what has moved to the fields beside it.
struct ViewPart {
    Part about;
    ViewMesh mesh;

    /// Whether a deformation moves it.
    bool deforms = false;
};

struct ViewLayer {
    Layer about;
    std::vector<ViewPart> parts;
};

/// A track's poses, at the first frame, at each `frame_step` after it, and at the last.
struct ViewTrack {
    std::string name;
    std::size_t first_frame = 0;
    std::size_t last_frame = 0;
    std::size_t frame_step = 1;

    /// The bounds of what it moves, at rest. Each key is the pose of their centre, so that between keys a wheel turns
    /// about its hub.
    physcore::DAabb bounds;
    std::vector<physcore::DTransform> keys;
};

struct ViewReplay {
    Replay about;
    std::size_t last_frame = 0;
    std::vector<ViewTrack> tracks;
    std::vector<ViewPart> scenery;

    /// In `tracks`, or -1: that which moves the asset, and that of each of the art's bones.
    int asset_track = -1;
    std::vector<int> bone_tracks;
};

struct ViewModel {
    physcore::DVec3 origin;

    /// In the asset's frame: all of it, and what the camera frames, which leaves out a vast plain around the detail.
    physcore::DAabb bounds;
    physcore::DAabb focus;

    /// Whether it is a place to walk in, and so is seen from above through the backs of its walls.
    bool is_place = false;

    ViewArt art;
    std::vector<SceneMaterial> materials;

    /// WebP. One that no material uses is empty.
    std::vector<std::string> images;

    std::vector<ViewLayer> layers;
    std::vector<ViewReplay> replays;
    std::vector<Plot> plots;
    std::vector<Sheet> sheets;
};

/// The bytes that formats/report/viewer/src/data/model.ts reads.
[[nodiscard]] std::string pack_model(const ViewModel& model);

}  // namespace formats
