#pragma once

#include "physcore/result.h"
#include "physcore/shapes/mass_properties.h"
#include "physcore/shapes/shape.h"

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace physcore {

/// The parent of the root, and the far side of an anchor.
inline constexpr std::uint32_t kNoPiece = 0xffffffffU;

/// A node of the tree. All lie in the frame of the whole object.
struct FracturePiece {
    /// The root is the first piece, and a parent comes before its children.
    std::uint32_t parent = kNoPiece;

    /// Convex, or a compound of convex shapes. A piece with children may have none, and then collides as they do.
    Shape shape;

    /// A parent's mass must be the sum of its children's.
    MassProperties mass;
};

/// Glue between two leaves, or an anchor between the leaf `a` and the world.
struct FractureBond {
    std::uint32_t a = 0;
    std::uint32_t b = kNoPiece;

    /// m2.
    float area = 0;

    /// The pull that it bears, in newtons. It bears as much in shear, and ten times as much in compression.
    float strength = 0;

    /// Of the shared face. The normal points from `a` to `b`.
    Vec3 center;
    Vec3 normal{0, 1, 0};

    /// The bending moment that it bears, in N m. 0 stands for that of a square face, whose section modulus is w^3 / 6.
    float bending = 0;

    [[nodiscard]] float bending_strength() const { return bending > 0 ? bending : strength * std::sqrt(area) / 6; }
};

namespace fracture {
struct TreeData;
}

/// How an object can break. It never changes and copies share it, so any number of objects can use one.
class FractureTree {
public:
    /// The most levels below the root.
    static constexpr int kMaxDepth = 64;

    /// Fails when an index or a number makes no sense.
    [[nodiscard]] static Result<FractureTree> create(std::vector<FracturePiece> pieces,
                                                     std::vector<FractureBond> bonds);

    [[nodiscard]] std::span<const FracturePiece> pieces() const;
    [[nodiscard]] std::span<const FractureBond> bonds() const;

    /// The pieces without children at or below this one. Empty when there is no such piece.
    [[nodiscard]] std::span<const std::uint32_t> leaves(std::uint32_t piece = 0) const;

    /// For physcore's own use.
    [[nodiscard]] const std::shared_ptr<const fracture::TreeData>& data() const { return data_; }

private:
    explicit FractureTree(std::shared_ptr<const fracture::TreeData> data) : data_(std::move(data)) {}

    std::shared_ptr<const fracture::TreeData> data_;
};

}  // namespace physcore
