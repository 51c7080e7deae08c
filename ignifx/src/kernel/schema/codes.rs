codes! {
    /// A number is NaN or infinite.
    NOT_FINITE = 601;
    /// A value has the wrong type or shape for its field.
    WRONG_TYPE = 605;
    /// A value has the right type, but is not among those that its field allows.
    OUT_OF_RANGE = 606;
    /// A field is not declared, or has a name that may not be used.
    UNKNOWN_FIELD = 607;
}
