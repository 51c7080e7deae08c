//! A closure in a variable is written out again at each use. Those are types of their own, so this
//! gives them one signature.

use std::marker::PhantomData;

pub struct Signature<Parameters, R>(PhantomData<fn() -> (Parameters, R)>);

impl<Parameters, R> Signature<Parameters, R> {
    pub const NEW: Self = Self(PhantomData);
}

macro_rules! signatures {
    ($(($($parameter:ident)*))*) => {$(
        impl<$($parameter,)* R> Signature<($($parameter,)*), R> {
            pub fn link<Closure>(&self, _: &Closure)
            where
                Closure: FnMut($($parameter),*) -> R, // IGX-2216: give the closure `move`
            {
            }
        }
    )*};
}

signatures!(() (A) (A B) (A B C) (A B C D) (A B C D E) (A B C D E F));
