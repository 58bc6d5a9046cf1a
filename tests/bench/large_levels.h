#pragma once

#include <filesystem>

/// Levels that are too large to keep as files. Both can be walked all over, and throw if they cannot be written.
namespace bench {

/// Rooms of 12 m that doorways join, built from a kit of floor tiles, walls, pillars and furniture. Each piece's mesh
/// is in the file once. From 100 up, there are exactly `instances` nodes.
void write_instanced_level(const std::filesystem::path& glb, int instances);

/// Rolling terrain with 25 cm cells and a house every 30 m, of about that many triangles.
void write_terrain_level(const std::filesystem::path& glb, int triangles);

}  // namespace bench
