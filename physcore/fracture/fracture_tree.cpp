#include "physcore/dynamics/checks.h"
#include "physcore/fracture/tree_data.h"

#include <algorithm>
#include <map>

namespace physcore {

using fracture::TreeData;
using fracture::TreeNode;

namespace {

/// How far a parent's mass may be from the sum of its children's, as a share.
constexpr double kMassTolerance = 1e-3;

auto refuse_item(const char* kind, std::size_t index, const std::string& cause) {
    return fail(std::string(kind) + ' ' + std::to_string(index) + ": " + cause);
}

Result<> link_pieces(TreeData& tree) {
    if (tree.pieces.empty() || tree.pieces[0].parent != kNoPiece) return fail("the first piece must be the root");
    if (tree.pieces.size() >= kNoPiece || tree.bonds.size() >= kNoPiece) return fail("the tree is too large");
    tree.nodes.resize(tree.pieces.size());
    for (std::uint32_t index = 1; index < tree.pieces.size(); ++index) {
        const std::uint32_t parent = tree.pieces[index].parent;
        if (parent >= index) return refuse_item("piece", index, "its parent must come before it");
        tree.nodes[parent].children.push_back(index);
        tree.nodes[index].depth = tree.nodes[parent].depth + 1;
        if (tree.nodes[index].depth > FractureTree::kMaxDepth) return refuse_item("piece", index, "it lies too deep");
    }
    return {};
}

Result<> check_piece(const TreeData& tree, std::uint32_t index) {
    const FracturePiece& piece = tree.pieces[index];
    const std::vector<std::uint32_t>& children = tree.nodes[index].children;
    if (piece.shape ? piece.shape.has_mesh() : children.empty()) return fail("it needs a shape that is not a mesh");
    if (Result<> sound = dynamics::check_mass(piece.mass); !sound) return sound;
    double sum = 0;
    for (const std::uint32_t child : children) sum += tree.pieces[child].mass.mass;
    if (children.empty() || std::abs(sum - piece.mass.mass) <= kMassTolerance * piece.mass.mass) return {};
    return fail("its mass is not the sum of its children's");
}

Result<> check_bond(const TreeData& tree, const FractureBond& bond) {
    const auto is_leaf = [&](std::uint32_t piece) {
        return piece < tree.nodes.size() && tree.nodes[piece].children.empty();
    };
    if (!is_leaf(bond.a) || (bond.b != kNoPiece && !is_leaf(bond.b)) || bond.a == bond.b)
        return fail("it must join two leaves, or a leaf and the world");
    return dynamics::all_of({dynamics::check_range("the area", bond.area, 1e-30, 1e30),
                             dynamics::check_range("the strength", bond.strength, 1e-30, 1e30),
                             dynamics::check_range("the bending strength", bond.bending, 0, 1e30),
                             dynamics::check_length("the centre", bond.center, kMaxShapeSize),
                             dynamics::check_range("the normal's length", length(bond.normal), 0.99, 1.01)});
}

void list_leaves(TreeData& tree, std::uint32_t piece) {
    TreeNode& node = tree.nodes[piece];
    node.first_leaf = static_cast<std::uint32_t>(tree.leaves.size());
    if (node.children.empty()) {
        tree.leaves.push_back(piece);
        node.bounds = tree.pieces[piece].shape.bounds();
    }
    for (const std::uint32_t child : node.children) {
        list_leaves(tree, child);
        node.bounds.add(tree.nodes[child].bounds);
    }
    node.leaf_count = static_cast<std::uint32_t>(tree.leaves.size()) - node.first_leaf;
}

/// The two children of one piece that a bond lies between.
std::pair<std::uint32_t, std::uint32_t> siblings_across(const TreeData& tree, const FractureBond& bond) {
    std::uint32_t a = bond.a;
    std::uint32_t b = bond.b;
    while (tree.pieces[a].parent != tree.pieces[b].parent) {
        std::uint32_t& deeper = tree.nodes[a].depth > tree.nodes[b].depth ? a : b;
        deeper = tree.pieces[deeper].parent;
    }
    return {std::min(a, b), std::max(a, b)};
}

void list_bonds(TreeData& tree) {
    double diagonals = 0;
    for (const std::uint32_t leaf : tree.leaves) diagonals += tree.nodes[leaf].bounds.diagonal();
    const auto leaf_count = static_cast<double>(tree.leaves.size());
    tree.leaf_size = static_cast<float>(diagonals / leaf_count);

    double area = 0;
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> cracks;
    for (std::uint32_t index = 0; index < tree.bonds.size(); ++index) {
        const FractureBond& bond = tree.bonds[index];
        tree.nodes[bond.a].bonds.push_back(index);
        area += bond.area;
        tree.cracks.push_back(kNoPiece);
        if (bond.b == kNoPiece) continue;
        tree.nodes[bond.b].bonds.push_back(index);
        area += bond.area;

        const auto [a, b] = siblings_across(tree, bond);
        const auto [entry, is_new] = cracks.try_emplace({a, b}, cracks.size());
        tree.cracks.back() = entry->second;
        if (!is_new) continue;
        // A larger flaw is weaker by the root of its size (Griffith 1921).
        const float size = std::min(tree.nodes[a].bounds.diagonal(), tree.nodes[b].bounds.diagonal());
        tree.crack_reaches.push_back(std::sqrt(std::max(size / tree.leaf_size, 1.0f)));
    }
    tree.leaf_bond_area = static_cast<float>(area / leaf_count);
}

}  // namespace

Result<FractureTree> FractureTree::create(std::vector<FracturePiece> pieces, std::vector<FractureBond> bonds) {
    auto tree = std::make_shared<TreeData>(TreeData{std::move(pieces), std::move(bonds)});
    if (Result<> linked = link_pieces(*tree); !linked) return fail(linked.error());
    for (std::uint32_t index = 0; index < tree->pieces.size(); ++index) {
        if (Result<> sound = check_piece(*tree, index); !sound)
            return refuse_item("piece", index, sound.error().message);
    }
    for (std::size_t index = 0; index < tree->bonds.size(); ++index) {
        if (Result<> sound = check_bond(*tree, tree->bonds[index]); !sound)
            return refuse_item("bond", index, sound.error().message);
    }
    list_leaves(*tree, 0);
    list_bonds(*tree);
    return FractureTree(std::move(tree));
}

std::span<const FracturePiece> FractureTree::pieces() const { return data_->pieces; }
std::span<const FractureBond> FractureTree::bonds() const { return data_->bonds; }

std::span<const std::uint32_t> FractureTree::leaves(std::uint32_t piece) const {
    return piece < data_->nodes.size() ? data_->leaves_of(piece) : std::span<const std::uint32_t>();
}

}  // namespace physcore
