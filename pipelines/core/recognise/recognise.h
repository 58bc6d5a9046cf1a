#pragma once

#include "formats/import/scene.h"
#include "physcore/result.h"
#include "pipelines/core/cook/kit.h"
#include "pipelines/core/cook/source_settings.h"
#include "pipelines/core/recognise/vocabulary.h"

namespace pipelines {

/// Decides what an asset is: by its settings, the physics that its file states, its names, and then its shape.
/// `path` has forward slashes and begins with the root's own name. Fails when `recognise.words` is wrong.
[[nodiscard]] physcore::Result<Identity> recognise(Kinds kinds, std::string_view path, const formats::Scene& scene,
                                                   const NodeGroup& group, const SourceSettings& settings);

/// Without a studio's own words. It is made once for each list of kinds, which must last as long as the program.
[[nodiscard]] const Vocabulary& built_in_vocabulary(Kinds kinds);

/// What a file is taken for until it has been read: by its format, or the nearest folder that is named for a kind.
[[nodiscard]] const Kind& kind_by_path(Kinds kinds, std::string_view path);

/// Whether a folder of this name has any say in what its assets are, when it is the root.
[[nodiscard]] bool sorts_assets(const Vocabulary& vocabulary, std::string_view folder);

}  // namespace pipelines
