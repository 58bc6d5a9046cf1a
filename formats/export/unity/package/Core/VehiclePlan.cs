using System.Linq;
using System.Numerics;

namespace Physcook.Core
{
    /// <summary>Where a tyre grips best, and what is left when it slides.</summary>
    public sealed class TirePlan
    {
        public readonly float PeakSlip, PeakGrip, SlidingSlip, SlidingGrip;

        public TirePlan(Json curve, float slipScale, float friction)
        {
            float most = curve.Items.Max(point => point["y"].Float());
            Json last = curve.Items.Last();
            PeakSlip = curve.Items.First(point => point["y"].Float() == most)["x"].Float() / slipScale;
            PeakGrip = most * friction;
            SlidingSlip = last["x"].Float() / slipScale;
            SlidingGrip = last["y"].Float() * friction;
        }
    }

    /// <summary>A WheelCollider, in the frame of a body that faces +Z.</summary>
    public sealed class WheelPlan
    {
        /// <summary>
        /// The wheel rests half way along its travel. Unity's manual and its script reference disagree on which end
        /// is 0, and there both agree.
        /// </summary>
        public const float TargetPosition = 0.5f;

        public readonly string Name;

        /// <summary>Of its art, at ride height.</summary>
        public readonly Placement Saved;
        public readonly int[] Nodes;

        /// <summary>Those that steer and rise with it, but do not spin.</summary>
        public readonly int[] CarriedNodes;

        /// <summary>The upper end of its travel, which is where a WheelCollider stands.</summary>
        public readonly Vector3 Top;
        public readonly float Radius, Mass, Travel, Spring, Damper, ForceHeight;
        public readonly TirePlan Forward, Sideways;
        public readonly WheelControl Control;

        public WheelPlan(Json json, Json vehicle, float allDriveShares)
        {
            Name = json["name"].Text();
            Saved = Handedness.Place(json);
            Nodes = json["nodes"].Ints();
            CarriedNodes = json["carried_nodes"].Ints();
            Radius = json["radius"].Float();
            // Unity takes a wheel for a disc, and this is the disc that has our inertia.
            Mass = 2 * json["inertia"].Float() / (Radius * Radius);
            Travel = json["bump"].Float() + json["droop"].Float();
            Top = Saved.Position + Vector3.UnitY * (Travel * TargetPosition);
            Spring = json["stiffness"].Float();
            Damper = json["damping"].Float();
            ForceHeight = vehicle["force_height"].Float() * (Radius + json["bump"].Float());
            Forward = new TirePlan(vehicle["tire"]["longitudinal"], 1, json["friction"].Float());
            Sideways = new TirePlan(vehicle["tire"]["lateral"], json["cornering"].Float(1), json["friction"].Float());
            // Ours count to the left, and Unity's to the right.
            Control = new WheelControl
            {
                leftLock = -Handedness.Degrees(json["left_lock"].Float()),
                straight = -Handedness.Degrees(json["toe"].Float()),
                rightLock = -Handedness.Degrees(json["right_lock"].Float()),
                driveShare = allDriveShares > 0 ? json["drive_share"].Float() / allDriveShares : 0,
                brakeTorque = json["brake_torque"].Float(),
                handbrakeTorque = json["handbrake_torque"].Float(),
            };
        }
    }

    public sealed class VehiclePlan
    {
        public readonly WheelPlan[] Wheels;
        public readonly AntiRollBar[] AntiRollBars;
        public readonly Drivetrain Drivetrain;

        /// <summary>Square metres.</summary>
        public readonly float DragArea;

        /// <summary>How far a two-wheeler may lean, in degrees. 0 for a vehicle that stands by itself.</summary>
        public readonly float MaxLean;

        /// <summary>Where a trailer is towed from. Null for a vehicle that drives itself.</summary>
        public readonly Vector3? Hitch;

        public VehiclePlan(Json json)
        {
            if (json["hitch"].Exists) Hitch = Handedness.Place(json["hitch"]).Position;
            float shares = json["wheels"].Items.Sum(wheel => wheel["drive_share"].Float());
            Wheels = json["wheels"].Items.Select(wheel => new WheelPlan(wheel, json, shares)).ToArray();
            AntiRollBars = json["anti_roll_bars"].Items.Select(bar => new AntiRollBar
            {
                a = bar["wheel_a"].Int(),
                b = bar["wheel_b"].Int(),
                stiffness = bar["stiffness"].Float(),
            }).ToArray();
            DragArea = json["drag_area"].Float();
            MaxLean = json["balance"].IsTrue ? Handedness.Degrees(json["max_lean"].Float()) : 0;
            Json engine = json["engine"];
            Json gearbox = json["gearbox"];
            float finalDrive = gearbox["final_drive"].Float();
            Drivetrain = new Drivetrain
            {
                speeds = engine["torque"].Items.Select(point => point["x"].Float()).ToArray(),
                torques = engine["torque"].Items.Select(point => point["y"].Float()).ToArray(),
                maxSpeed = engine["max_speed"].Float(),
                ratios = gearbox["ratios"].Floats().Select(ratio => ratio * finalDrive).ToArray(),
                reverseRatio = gearbox["reverse_ratio"].Float() * finalDrive,
                shiftUpSpeed = gearbox["shift_up_speed"].Float(),
                shiftDownSpeed = gearbox["shift_down_speed"].Float(),
                shiftSeconds = gearbox["shift_seconds"].Float(),
            };
        }
    }
}
