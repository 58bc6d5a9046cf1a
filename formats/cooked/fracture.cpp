#include "formats/cooked/fracture.h"

namespace formats {

std::vector<std::uint32_t> leaf_pieces(const CookedFracture& fracture) {
    std::vector<bool> is_parent(fracture.pieces.size());
    for (const CookedPiece& piece : fracture.pieces) {
        if (piece.parent >= 0 && piece.parent < std::ssize(is_parent)) is_parent[piece.parent] = true;
    }
    std::vector<std::uint32_t> leaves;
    for (std::uint32_t piece = 0; piece < is_parent.size(); ++piece) {
        if (!is_parent[piece]) leaves.push_back(piece);
    }
    return leaves;
}

}  // namespace formats
