#pragma once

#include "formats/import/scene.h"

#include <span>
#include <vector>

namespace formats::importing {

/// Adds a face of three or more corners, whose positions are in the mesh already, and its triangles.
void add_polygon(SceneMesh& mesh, std::span<const std::uint32_t> corners, int material);

/// Adds the triangles of a strip, less those with a repeated corner, which only join strips.
void add_strip(SceneMesh& mesh, std::span<const std::uint32_t> corners, int material);

/// Extends each attribute that some vertices have to all of them, with a neutral value.
void pad_attributes(SceneMesh& mesh);

struct VertexWeight {
    std::uint32_t vertex = 0;
    std::uint32_t joint = 0;
    float weight = 0;
};

/// Fills `SceneMesh::weights` from weights in any order. Those that are not positive are dropped.
void set_weights(SceneMesh& mesh, std::vector<VertexWeight> weights);

/// Moves positions and normals into another frame, and rewinds the faces if that mirrors them.
void transform_mesh(SceneMesh& mesh, const Affine& transform);

}  // namespace formats::importing
