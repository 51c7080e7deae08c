codes! {
    /// The entity, component or scene is destroyed, or `static` was changed after waking.
    DESTROYED = 101;
    /// `destroy_immediate` was called inside a callback or handler.
    IMMEDIATE_DESTROY_IN_CALLBACK = 102;
    /// A component that was required is absent.
    MISSING_COMPONENT = 201;
    /// A second component of a type that allows one per entity.
    DUPLICATE_COMPONENT = 202;
    /// A type id is malformed, or another type has it.
    BAD_TYPE_ID = 203;
    /// The `requires` lists form a cycle.
    REQUIRES_CYCLE = 209;
    /// A layer name is unknown, or a layer number is above 31.
    UNKNOWN_LAYER = 303;
    /// A layer name is declared twice.
    DUPLICATE_LAYER = 304;
    /// More than 24 layers are declared.
    TOO_MANY_LAYERS = 305;
    /// The new parent is the entity itself or lies beneath it.
    PARENT_CYCLE = 306;
    /// The operation is for root entities only.
    NOT_A_ROOT = 309;
    /// The script is already on the call stack.
    BUSY = 2002;
    /// Calls, handlers or lifecycle callbacks nest too deeply.
    NESTED_TOO_DEEPLY = 2003;
    /// The script failed too often in a row and is switched off.
    DISABLED_FOR_FAILING = 2004;
    /// A singleton look-up found several components.
    NOT_SINGLE = 2005;
    /// Game code swapped the world for another while the engine was using it.
    WORLD_SWAPPED = 2006;
    /// A world has run out of watchers.
    TOO_MANY_WATCHERS = 2007;
    /// One component was asked for as both halves of a pair.
    BORROWED_TWICE = 2010;
    /// A component was added to an entity beyond the 67,108,864th.
    TOO_MANY_ENTITIES = 2050;
    /// A state, a game system or the application cannot be destroyed or moved as an entity is.
    PINNED = 2502;
    /// A state, a game system or an application was added to an entity.
    NOT_FOR_ENTITIES = 2503;
    /// A warning: some of a type's state could not be carried over to its new code.
    NOT_CARRIED = 2900;
    /// A type was used that a hot reload has replaced.
    TYPE_REPLACED = 2905;
}
