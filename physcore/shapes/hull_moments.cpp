#include "physcore/shapes/hull_moments.h"

namespace physcore {

Moments hull_moments(const ConvexHull& hull) {
    // Tetrahedra fan out from a vertex rather than the origin, which may be far away (Blow and Binstock 2004).
    const DVec3 apex = to_double(hull.vertices[0]);
    const auto corner = [&](std::uint16_t index) { return to_double(hull.vertices[index]) - apex; };
    double volume = 0;
    DVec3 first;
    DMat3 second;
    for (std::size_t index = 0; index < hull.planes.size(); ++index) {
        const auto face = hull.face(index);
        for (std::size_t i = 2; i < face.size(); ++i) {
            const DVec3 a = corner(face[0]), b = corner(face[i - 1]), c = corner(face[i]);
            const DVec3 sum = a + b + c;
            const double part = dot(a, cross(b, c)) / 6;
            volume += part;
            first += sum * (part / 4);
            second = second + (outer(a, a) + outer(b, b) + outer(c, c) + outer(sum, sum)) * (part / 20);
        }
    }
    const DVec3 center = first / volume;
    return {volume, apex + center, second - outer(center, center) * volume};
}

}  // namespace physcore
