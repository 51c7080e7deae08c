//! The wait that a coroutine is suspended at: one of as many types as it has yields.
//!
//! They form a tree of enums, which takes the room of the largest. The body reaches each through
//! its [`Yield`](super::Yield), and the tree's own type is given only after the body. If it were known there,
//! every use would have the compiler go through the types of all the yields.

use std::any::{Any, type_name};
use std::marker::PhantomData;

use super::held::{Capturability, Facts};
use crate::Result;
use crate::capture::{Copier, Data, Loader, Saver};
use crate::coroutine::waits::Suspended;

/// A tree whose leaves are the waits, numbered from 0 in the order of their yields.
pub trait Waits: Sized + 'static {
    const COUNT: u32;

    fn number(&self) -> u32;
    /// Adds those of each leaf.
    fn list_facts(all: &mut Vec<Facts>);
    fn current(&self) -> &dyn AnyWait;
    fn current_mut(&mut self) -> &mut dyn AnyWait;
    fn copy(&self, copier: &mut Copier) -> Result<Self>;
    fn matches(&self, copy: &Self) -> bool;
    /// `number` is less than `COUNT`.
    fn make(number: u32, source: Source) -> Result<Self>;
}

/// Where a wait comes from.
pub enum Source<'a, 'l> {
    /// An `Option` that holds it.
    Begun(&'a mut dyn Any),
    Saved(&'a Data, &'a mut Loader<'l>),
}

/// A tree that has a `W` at the end of `Path`.
pub trait Leaf<Path, W> {
    fn new(wait: W) -> Self;
    fn get(&mut self) -> Option<&mut W>;
}

/// A step of a path, followed by the rest of it. A path ends in `()`.
pub struct Branch<const INDEX: usize, Rest = ()>(PhantomData<Rest>);

/// The wait of one yield. `C` is its [`Capturability`].
pub struct Pending<W, C>(W, PhantomData<C>);

impl<W, C> Leaf<(), W> for Pending<W, C> {
    #[inline(always)]
    fn new(wait: W) -> Self {
        Self(wait, PhantomData)
    }

    #[inline(always)]
    fn get(&mut self) -> Option<&mut W> {
        Some(&mut self.0)
    }
}

impl<W: Suspended, C: Capturability<W>> Waits for Pending<W, C> {
    const COUNT: u32 = 1;

    #[inline(always)]
    fn number(&self) -> u32 {
        0
    }

    fn list_facts(all: &mut Vec<Facts>) {
        all.push(Facts {
            type_name: type_name::<W>(),
            is_captured: C::IS_CAPTURED,
            is_spare: false,
            is_kept: true,
            needs_restore: W::needs_restore(),
            reader: C::reader(),
        });
    }

    fn current(&self) -> &dyn AnyWait {
        self
    }

    #[inline]
    fn current_mut(&mut self) -> &mut dyn AnyWait {
        self
    }

    #[inline]
    fn copy(&self, copier: &mut Copier) -> Result<Self> {
        C::copy(&self.0, copier).map(Self::new)
    }

    #[inline]
    fn matches(&self, copy: &Self) -> bool {
        C::matches(&self.0, &copy.0)
    }

    #[inline]
    fn make(_: u32, source: Source) -> Result<Self> {
        let wait = match source {
            Source::Begun(wait) => {
                wait.downcast_mut().and_then(Option::take).unwrap_or_else(|| super::stuck())
            }
            Source::Saved(data, loader) => C::load(data, loader)?,
        };
        Ok(Self::new(wait))
    }
}

/// A `Pending` with its types erased.
pub trait AnyWait {
    fn wait(&self) -> &dyn Suspended;
    fn wait_mut(&mut self) -> &mut dyn Suspended;
    fn as_any(&mut self) -> &mut dyn Any;
    fn pack(&self, saver: &mut Saver) -> Result;
}

impl<W: Suspended, C: Capturability<W>> AnyWait for Pending<W, C> {
    fn wait(&self) -> &dyn Suspended {
        &self.0
    }

    #[inline]
    fn wait_mut(&mut self) -> &mut dyn Suspended {
        &mut self.0
    }

    #[inline]
    fn as_any(&mut self) -> &mut dyn Any {
        &mut self.0
    }

    fn pack(&self, saver: &mut Saver) -> Result {
        C::pack(&self.0, saver)
    }
}

/// A branch with no leaves.
pub enum NoWait {}

impl Waits for NoWait {
    const COUNT: u32 = 0;

    #[inline(always)]
    fn number(&self) -> u32 {
        super::stuck()
    }

    fn list_facts(_: &mut Vec<Facts>) {}

    fn current(&self) -> &dyn AnyWait {
        super::stuck()
    }

    fn current_mut(&mut self) -> &mut dyn AnyWait {
        super::stuck()
    }

    fn copy(&self, _: &mut Copier) -> Result<Self> {
        super::stuck()
    }

    fn matches(&self, _: &Self) -> bool {
        super::stuck()
    }

    fn make(_: u32, _: Source) -> Result<Self> {
        super::stuck()
    }
}

/// A tree of tuples, which is how the macro spells the tree of enums.
pub trait Shape {
    type Waits;
}

impl<W, C> Shape for Pending<W, C> {
    type Waits = Self;
}

/// Gives the tree its type.
pub fn link_waits<S: Shape>(_: &Option<S::Waits>, _: S) {}

macro_rules! one_of {
    ($($branch:ident $index:literal)*) => {
        pub enum OneOf<$($branch = NoWait),*> {
            $($branch($branch)),*
        }

        impl<$($branch: Waits),*> OneOf<$($branch),*> {
            /// The number of the first leaf of each branch.
            const FIRST: [u32; 8] = {
                let (mut first, mut count) = ([0; 8], 0);
                $(first[$index] = count; count += $branch::COUNT;)*
                let _ = count;
                first
            };
        }

        impl<$($branch: Waits),*> Waits for OneOf<$($branch),*> {
            const COUNT: u32 = 0 $(+ $branch::COUNT)*;

            #[inline(always)]
            fn number(&self) -> u32 {
                match self {
                    $(Self::$branch(it) => Self::FIRST[$index] + it.number()),*
                }
            }

            fn list_facts(all: &mut Vec<Facts>) {
                $($branch::list_facts(all);)*
            }

            fn current(&self) -> &dyn AnyWait {
                match self {
                    $(Self::$branch(it) => it.current()),*
                }
            }

            #[inline]
            fn current_mut(&mut self) -> &mut dyn AnyWait {
                match self {
                    $(Self::$branch(it) => it.current_mut()),*
                }
            }

            #[inline]
            fn copy(&self, copier: &mut Copier) -> Result<Self> {
                match self {
                    $(Self::$branch(it) => Ok(Self::$branch(it.copy(copier)?))),*
                }
            }

            #[inline]
            fn matches(&self, copy: &Self) -> bool {
                match (self, copy) {
                    $((Self::$branch(it), Self::$branch(copy)) => it.matches(copy),)*
                    _ => false,
                }
            }

            fn make(number: u32, source: Source) -> Result<Self> {
                $(if number - Self::FIRST[$index] < $branch::COUNT {
                    return $branch::make(number - Self::FIRST[$index], source).map(Self::$branch);
                })*
                super::stuck()
            }
        }

        one_of!(@each [$($branch)*] [] $($branch $index)*);
    };
    (@each [$($all:ident)*] [$($earlier:ident)*] $($branch:ident $index:literal $($rest:tt)*)?) => {
        impl<$($earlier: Shape),*> Shape for ($($earlier,)*) {
            type Waits = OneOf<$($earlier::Waits),*>;
        }

        one_of!(@leaf [$($all)*] [$($earlier)*] $($branch $index $($rest)*)?);
    };
    (@leaf $all:tt $earlier:tt) => {};
    (@leaf [$($all:ident)*] [$($earlier:ident)*] $branch:ident $index:literal $($rest:tt)*) => {
        impl<Rest, W, $($all),*> Leaf<Branch<$index, Rest>, W> for OneOf<$($all),*>
        where
            $branch: Leaf<Rest, W>,
        {
            #[inline(always)]
            fn new(wait: W) -> Self {
                Self::$branch($branch::new(wait))
            }

            #[inline(always)]
            fn get(&mut self) -> Option<&mut W> {
                if let Self::$branch(it) = self { it.get() } else { None }
            }
        }

        one_of!(@each [$($all)*] [$($earlier)* $branch] $($rest)*);
    };
}

one_of!(A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7);
