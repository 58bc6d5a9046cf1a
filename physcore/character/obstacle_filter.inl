// Tests a moving capsule against eight obstacles at once. A kernel: see simd/float8.h.

template <std::size_t kRows>
PHYSCORE_INLINE Vec3x8 load_vectors(const std::array<ObstacleBlock::Row, kRows>& rows) {
    return {Float8::load(rows[0].data()), Float8::load(rows[1].data()), Float8::load(rows[2].data())};
}

/// The capsule against eight planes.
struct Heights {
    /// Of its centre, where the path starts and ends.
    Float8 start;
    Float8 end;

    /// How far its axis reaches above and below that.
    Float8 spread;

    PHYSCORE_INLINE Heights(const ObstacleBlock::Planes& planes, const CapsulePath& path) {
        const Vec3x8 normal = load_vectors(planes);
        start = dot(normal, Vec3x8{path.center.x, path.center.y, path.center.z}) - Float8::load(planes[3].data());
        end = start + dot(normal, Vec3x8{path.motion.x, path.motion.y, path.motion.z});
        spread = abs(normal.y) * path.half_axis;
    }
};

inline std::size_t filter(std::span<const ObstacleBlock> blocks, const CapsulePath& path, std::uint32_t* found) {
    const Vec3x8 start{path.center.x, path.center.y, path.center.z};
    const Vec3x8 end = start + Vec3x8{path.motion.x, path.motion.y, path.motion.z};
    Vec3x8 low = min(start, end);
    Vec3x8 high = max(start, end);
    low.y -= path.half_axis;
    high.y += path.half_axis;

    std::size_t count = 0;
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        const ObstacleBlock& block = blocks[index];

        // By the distance between the boxes, which leaves out the ground under the rim of the round foot.
        const Vec3x8 gap = max(max(load_vectors(block.low) - high, low - load_vectors(block.high)), {0.0f, 0.0f, 0.0f});
        const Float8 apart_squared = dot(gap, gap);
        const Mask8 is_near = apart_squared <= path.reach * path.reach;
        if (bits(is_near) == 0) continue;

        const Heights face(block.face, path);
        const Mask8 keeps_off_face =
            max(min(face.start, face.end), -max(face.start, face.end)) >= face.spread + path.outer;

        // A sweep stops at a face that it heads into, even if it would then pass the edge. So only a capsule that
        // begins beside the face is let by for keeping its distance.
        const Heights shield(block.shield, path);
        const Mask8 is_beside = abs(face.start) <= face.spread + path.inner;
        const Mask8 keeps_distance =
            (apart_squared >= path.outer * path.outer) | (min(shield.start, shield.end) >= shield.spread + path.outer);

        unsigned lanes = bits(and_not(is_near, keeps_off_face | (is_beside & keeps_distance)));
        for (; lanes != 0; lanes &= lanes - 1)
            found[count++] = static_cast<std::uint32_t>(ObstacleBlock::kWidth * index + std::countr_zero(lanes));
    }
    return count;
}
