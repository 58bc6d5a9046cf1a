using System;
using System.Linq;
using Physcook.Core;
using UnityEngine;

namespace Physcook
{
    /// <summary>Drives WheelColliders with physcook's engine, gears, steering and brakes. Set the four controls.</summary>
    public sealed class Vehicle : MonoBehaviour
    {
        [Serializable]
        public sealed class Wheel
        {
            public WheelCollider collider;
            public WheelControl control;
            public Transform[] art;

            /// <summary>What steers and rises with it but does not spin, such as a brake caliper.</summary>
            public Transform[] carriedArt;

            /// <summary>Its place from the root, as the art was saved.</summary>
            public Vector3 savedPosition;
            public Quaternion savedRotation;

            [NonSerialized] internal Attachment[] attachments, carried;
        }

        const float AirDensity = 1.2f;

        /// <summary>How quickly a two-wheeler takes up its lean. Radians a second.</summary>
        const float LeanRate = 10;

        [Tooltip("A negative throttle reverses.")]
        [Range(-1, 1)] public float throttle;
        [Tooltip("From full left to full right.")]
        [Range(-1, 1)] public float steering;
        [Range(0, 1)] public float brake;
        [Range(0, 1)] public float handbrake;

        public Wheel[] wheels;
        public AntiRollBar[] antiRollBars;
        public Drivetrain drivetrain;

        [Tooltip("The drag coefficient times the frontal area, in square metres.")]
        public float dragArea;

        [Tooltip("How far a two-wheeler leans, in degrees. With 0, nothing holds it upright.")]
        public float maxLean;

        [Tooltip("Where a trailer is towed from. None for a vehicle that drives itself.")]
        public Transform hitch;

        Rigidbody body;

        /// <summary>Joins a trailer to what tows it, as the two stand now. Destroy the joint to let it go.</summary>
        public Joint HitchTo(Rigidbody tower)
        {
            if (hitch == null) throw new InvalidOperationException("It is not a trailer.");
            ConfigurableJoint ball = gameObject.AddComponent<ConfigurableJoint>();
            ball.anchor = hitch.localPosition;
            ball.connectedBody = tower;
            ball.xMotion = ball.yMotion = ball.zMotion = ConfigurableJointMotion.Locked;
            return ball;
        }

        void Awake()
        {
            body = GetComponent<Rigidbody>();
            foreach (Wheel wheel in wheels)
            {
                Vector3 center = transform.TransformPoint(wheel.savedPosition);
                Quaternion turn = transform.rotation * wheel.savedRotation;
                wheel.attachments = wheel.art.Select(node => new Attachment(node, center, turn)).ToArray();
                wheel.carried = wheel.carriedArt.Select(node => new Attachment(node, center, turn)).ToArray();
            }
        }

        // Without shorter steps, stiff tyres jitter at low speed.
        void Start() => wheels[0].collider.ConfigureVehicleSubsteps(5, 12, 8);

        void FixedUpdate()
        {
            Vector3 velocity = body.GetPointVelocity(body.worldCenterOfMass);
            float speed = Vector3.Dot(velocity, transform.forward);

            // The gearbox goes by the road's speed, so that wheelspin does not make it change up.
            float wheelSpeed = 0;
            foreach (Wheel wheel in wheels) wheelSpeed += wheel.control.driveShare * speed / wheel.collider.radius;
            float torque = drivetrain.Step(throttle, wheelSpeed, Time.fixedDeltaTime);
            foreach (Wheel wheel in wheels)
            {
                wheel.collider.steerAngle = hitch == null ? wheel.control.SteerAngle(steering) : TrailingAngle(wheel, speed);
                wheel.collider.motorTorque = torque * wheel.control.driveShare;
                wheel.collider.brakeTorque = brake * wheel.control.brakeTorque + handbrake * wheel.control.handbrakeTorque;
            }
            foreach (AntiRollBar bar in antiRollBars) ResistRoll(wheels[bar.a], wheels[bar.b], bar.stiffness);
            body.AddForce(velocity * (-0.5f * AirDensity * dragArea * velocity.magnitude), ForceMode.Force);
            if (maxLean > 0) Balance(speed);
        }

        void LateUpdate()
        {
            foreach (Wheel wheel in wheels)
            {
                wheel.collider.GetWorldPose(out Vector3 center, out Quaternion turn);
                Quaternion steered = Quaternion.AngleAxis(wheel.collider.steerAngle, transform.up) * transform.rotation;
                // A fork may be the wheel's parent and a caliper its child, and moving a node moves those below it.
                foreach (Attachment node in wheel.carried) node.MoveNode(center, steered);
                foreach (Attachment node in wheel.attachments) node.MoveNode(center, turn);
                foreach (Attachment node in wheel.carried) node.MoveNode(center, steered);
            }
        }

        /// <summary>A trailer's front wheels aim at the centre of the turn that it is making, as far as their lock allows.</summary>
        float TrailingAngle(Wheel wheel, float ahead)
        {
            float wheelbase = wheel.savedPosition.z - wheels[wheels.Length - 1].savedPosition.z;
            float aside = Vector3.Dot(body.angularVelocity, transform.up) * wheelbase * Math.Sign(ahead);
            float angle = Mathf.Atan2(aside, Math.Max(Math.Abs(ahead), 1)) / Mathf.Deg2Rad;
            return Mathf.Clamp(angle, wheel.control.leftLock, wheel.control.rightLock);
        }

        /// <summary>How far a wheel is above its ride height.</summary>
        float Rise(Wheel wheel)
        {
            wheel.collider.GetWorldPose(out Vector3 center, out _);
            return Vector3.Dot(center - transform.TransformPoint(wheel.savedPosition), transform.up);
        }

        void ResistRoll(Wheel a, Wheel b, float stiffness)
        {
            if (!a.collider.isGrounded || !b.collider.isGrounded) return;
            Vector3 push = transform.up * (stiffness * (Rise(a) - Rise(b)));
            body.AddForceAtPosition(push, a.collider.transform.position, ForceMode.Force);
            body.AddForceAtPosition(-push, b.collider.transform.position, ForceMode.Force);
        }

        /// <summary>Leans until weight and the turn's pull balance. A positive turn about forward leans to the left.</summary>
        void Balance(float speed)
        {
            float limit = maxLean * Mathf.Deg2Rad;
            float wanted = Mathf.Clamp(-Mathf.Atan2(speed * body.angularVelocity.y, Physics.gravity.magnitude), -limit, limit);
            float lean = Mathf.Atan2(transform.right.y, transform.up.y);
            float rate = Vector3.Dot(body.angularVelocity, transform.forward);

            // It tips about the ground, where its inertia is greater than about its own centre.
            float height = body.centerOfMass.y - (wheels[0].savedPosition.y - wheels[0].collider.radius);
            float inertia = body.mass * height * height;
            body.AddTorque(transform.forward * (inertia * LeanRate * (LeanRate * (wanted - lean) - rate / 2)), ForceMode.Force);
        }
    }
}
