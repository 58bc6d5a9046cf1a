#pragma once

#include "formats/export/assembly/assembly.h"
#include "formats/export/common/source_art.h"
#include "formats/export/usd/usda_text.h"

namespace formats::exporting {

/// Writes the art's nodes, meshes and materials into the prim that is open, whose frame is the asset's moved to
/// `origin`. Textures are added to `result` as side files.
void write_usd_art(UsdaText& text, const SourceArt& art, DVec3 origin, Export& result);

/// The art of an assembly that `fit_to_source` has passed, written a body at a time.
class UsdAssemblyArt {
public:
    /// Writes the materials into the prim that is open.
    UsdAssemblyArt(UsdaText& text, const SourceArt& art, const Assembly& assembly, Export& result);

    /// Into the prim that is open, whose frame is that body's; for -1, the asset's.
    void write(int body) const;

private:
    UsdaText& text_;
    const SourceArt& art_;
    const Assembly& assembly_;
    std::vector<int> claims_;
    std::vector<std::string> materials_;
};

/// Writes the materials that are marked as used into the prim that is open. Returns the path of each.
[[nodiscard]] std::vector<std::string> write_usd_looks(UsdaText& text, const Scene& scene,
                                                       const std::vector<bool>& used, Export& result);

}  // namespace formats::exporting
