codes! {
    /// A collider's size, scale, friction or restitution cannot be simulated.
    BAD_COLLIDER = 2601;
    /// A body's mass, damping or gravity scale cannot be simulated.
    BAD_BODY = 2602;
    /// The position or rotation of a body or collider cannot be simulated.
    BAD_POSE = 2603;
    /// A velocity, force, impulse, displacement or the gravity is not finite, or is absurdly large.
    BAD_MOTION = 2604;
    /// The entity lacks the kind of body that a call needs.
    NO_BODY = 2605;
    /// A physics query was given a number that it cannot use.
    BAD_QUERY = 2606;
    /// A mesh collider has no mesh, or its mesh could not be loaded.
    NO_MESH = 2610;
    /// A mesh cannot be collided with: it is empty, has no area, is flat but `convex`, or is too large.
    BAD_MESH = 2611;
    /// A heightfield's heights do not match its samples, or are not finite.
    BAD_HEIGHTFIELD = 2612;
    /// A dynamic body has a solid collider of triangles, which has no volume.
    CONCAVE_BODY = 2613;
    /// A joint's anchor, axis, limits, motor or strength cannot be simulated.
    BAD_JOINT = 2620;
    /// A joint does not have two sides to join.
    JOINT_TO_NOTHING = 2621;
}
