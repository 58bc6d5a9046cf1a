#pragma once

/// Transcendental functions that give the same bits on every processor, which the C library's do not.
/// Each is good to a few units in the last place of a double.
namespace physcore::trig {

inline constexpr double kPi = 3.14159265358979323846;

constexpr double radians(double angle_degrees) { return angle_degrees * (kPi / 180); }
constexpr double degrees(double angle_radians) { return angle_radians * (180 / kPi); }

/// Full accuracy for angles up to a million radians.
double sin(double angle);
double cos(double angle);

double atan2(double y, double x);

/// The argument is clamped to [-1, 1], so that a rounded dot product is safe.
double acos(double cosine);

double cbrt(double value);

}  // namespace physcore::trig
