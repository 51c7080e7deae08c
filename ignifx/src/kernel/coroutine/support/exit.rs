//! What the step closure returns. Whether the coroutine has finished shows in its cursor, so this
//! can be a type in which `?` and `return Err(…)` work as they are, even inside a macro.

pub trait Exit<R>: 'static {
    type Returned;

    fn finished(value: R) -> Self::Returned;
    fn suspended() -> Self::Returned;
    fn open(returned: Self::Returned) -> Option<R>;
}

/// What a step gives in place of the result. A `return` hidden in a macro fails to be one, and
/// the compiler's message shows this name.
#[expect(non_camel_case_types)]
pub struct IGX_2209_return_outside_the_macro<R>(Option<R>);
use IGX_2209_return_outside_the_macro as Step;

#[diagnostic::on_unimplemented(
    message = "IGX-2229: this coroutine returns `{Self}`, and here it ends with no value",
    label = "it ends here",
    note = "for a `Result`, make `Ok(())` the last line, and write `return Ok(());` to end early"
)]
pub trait NoValue {
    fn given() -> Self;
}

#[diagnostic::do_not_recommend]
impl NoValue for () {
    #[inline(always)]
    fn given() {}
}

/// For `()`.
pub struct Unit;

/// For `Result` and `Option`.
pub struct Fallible;

/// For any other type.
pub struct Plain;

impl Exit<()> for Unit {
    type Returned = ();

    #[inline(always)]
    fn finished((): ()) {}

    #[inline(always)]
    fn suspended() {}

    #[inline(always)]
    fn open((): ()) -> Option<()> {
        Some(())
    }
}

impl<T, E> Exit<Result<T, E>> for Fallible {
    type Returned = Result<Step<T>, E>;

    #[inline(always)]
    fn finished(value: Result<T, E>) -> Self::Returned {
        value.map(Plain::finished)
    }

    #[inline(always)]
    fn suspended() -> Self::Returned {
        Ok(Step(None))
    }

    #[inline(always)]
    fn open(returned: Self::Returned) -> Option<Result<T, E>> {
        returned.map(Plain::open).transpose()
    }
}

impl<T> Exit<Option<T>> for Fallible {
    type Returned = Option<Step<T>>;

    #[inline(always)]
    fn finished(value: Option<T>) -> Self::Returned {
        value.map(Plain::finished)
    }

    #[inline(always)]
    fn suspended() -> Self::Returned {
        Some(Step(None))
    }

    #[inline(always)]
    fn open(returned: Self::Returned) -> Option<Option<T>> {
        Some(returned.and_then(Plain::open))
    }
}

impl<R> Exit<R> for Plain {
    type Returned = Step<R>;

    #[inline(always)]
    fn finished(value: R) -> Step<R> {
        Step(Some(value))
    }

    #[inline(always)]
    fn suspended() -> Step<R> {
        Step(None)
    }

    #[inline(always)]
    fn open(returned: Step<R>) -> Option<R> {
        returned.0
    }
}
