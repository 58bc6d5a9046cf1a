#pragma once

#include "formats/import/pose.h"

namespace formats {

/// Where the nodes were when the skins were bound, which need not be the saved pose. A node that no skin lists keeps
/// its saved place in its parent. Where skins disagree, the one with most joints counts.
[[nodiscard]] ScenePose bind_pose(const Scene& scene);

}  // namespace formats
