codes! {
    /// A script that has not opted in started a coroutine in edit mode.
    COROUTINE_IN_EDIT_MODE = 111;
    /// A wait was given a duration that is not a number.
    BAD_DURATION = 2220;
    /// A promise's resolver was dropped without settling it.
    PROMISE_ABANDONED = 2221;
    /// A coroutine waited for its own end, or for coroutines that wait for it.
    WAITS_FOR_ITSELF = 2222;
    /// `first_of` was given an empty list.
    NOTHING_TO_WAIT_FOR = 2223;
    /// A coroutine waited for a signal or an event that can no longer come.
    WAIT_CANNOT_END = 2224;
    /// A coroutine yielded that of another script, which is missing, destroyed or busy.
    NO_SCRIPT_TO_RUN_ON = 2225;
}
