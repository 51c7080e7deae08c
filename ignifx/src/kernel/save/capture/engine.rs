//! [`Capture`] for glam's types and for handles.

use std::num::NonZeroU32;

use glam::{
    Affine2, Affine3A, DQuat, DVec2, DVec3, DVec4, Mat2, Mat3, Mat3A, Mat4, Quat, Vec2, Vec3,
    Vec3A, Vec4,
};

use super::record_writer::pack_variant;
use super::scalars::plain;
use super::{Capture, Data, Loader, Saver};
use crate::kernel::handle::Handle;
use crate::{ComponentId, ComponentRef, Entity, EntityRef, Result, Scene};

macro_rules! arrays {
    ($into:ident, $from:ident: $($type:ty = $array:ty),*) => {capture_as! {$(
        $type => $array: |value| value.$into(), |read| Self::$from(&read);
    )*}};
}

arrays!(
    to_array, from_slice:
    Vec2 = [f32; 2], Vec3 = [f32; 3], Vec3A = [f32; 3], Vec4 = [f32; 4], Quat = [f32; 4],
    DVec2 = [f64; 2], DVec3 = [f64; 3], DVec4 = [f64; 4], DQuat = [f64; 4]
);

macro_rules! vectors {
    ($($axis:ty: $two:ident $three:ident $four:ident,)*) => {$(
        arrays!(
            to_array, from_slice:
            glam::$two = [$axis; 2], glam::$three = [$axis; 3], glam::$four = [$axis; 4]
        );
    )*};
}

integer_vectors!(vectors);

arrays!(
    to_cols_array, from_cols_array:
    Mat2 = [f32; 4], Mat3 = [f32; 9], Mat3A = [f32; 9], Mat4 = [f32; 16],
    Affine2 = [f32; 6], Affine3A = [f32; 12]
);

capture_as! {
    // An even generation is that of a free slot, which no handle may name.
    Handle => u64: |it| (u64::from(it.generation.get()) << 32 | u64::from(it.index)), |read| {
        let generation = NonZeroU32::new((read >> 32) as u32).filter(|it| it.get() % 2 == 1);
        generation.map(|generation| Self { index: read as u32, generation })
    };
    EntityRef => Option<Entity>: |it| it.0, |read| Self(read);
}

fn load_handle(data: &Data, loader: &mut Loader) -> Result<Handle> {
    let handle = Handle::load(data, loader)?;
    if !loader.is_detached {
        return Ok(handle);
    }
    // No slot is used billions of times. Counting down from the last keeps a map's keys apart.
    let generation = NonZeroU32::new(u32::MAX - (handle.generation.get() - 1) % (1 << 20));
    Ok(Handle { generation: generation.unwrap_or(NonZeroU32::MAX), ..handle })
}

/// The tag keeps a field whose type has changed from reading one kind of handle as another.
macro_rules! handles {
    ($($type:ident $tag:literal $words:literal,)*) => {plain! {$(
        $type: |it, saver| Ok(Data::tagged($tag, it.0.save(saver)?)), |data, loader| {
            load_handle(data.untag($tag).ok_or_else(|| data.mismatch($words))?, loader).map(Self)
        }, pack: |it, saver| pack_variant($tag, saver, |saver| it.0.__pack(saver));
    )*}};
}

handles! {
    Entity "$entity" "an entity",
    ComponentId "$component" "a component",
    Scene "$scene" "a scene",
}

plain! {
    ComponentRef<T> where [T: ?Sized + 'static]:
        |it, saver| it.0.save(saver), |data, loader| Capture::load(data, loader).map(Self::to),
        pack: |it, saver| it.0.__pack(saver);
}
