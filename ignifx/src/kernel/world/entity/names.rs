//! The entities' names, by slot.

use std::ops::Index;
use std::rc::Rc;

use smol_str::SmolStr;

const PAGE: usize = 64;

/// Names seldom change, so snapshots share each page with the world until one on it does.
#[derive(Clone, Default)]
pub(in crate::kernel) struct Names(Vec<Rc<[SmolStr; PAGE]>>);

impl Names {
    #[inline]
    pub fn set(&mut self, index: u32, name: &str) {
        let page = index as usize / PAGE;
        while self.0.len() <= page {
            std::hint::cold_path();
            self.0.push(Rc::new([const { SmolStr::new_inline("") }; PAGE]));
        }
        Rc::make_mut(&mut self.0[page])[index as usize % PAGE] = name.into();
    }
}

impl Index<u32> for Names {
    type Output = SmolStr;

    #[inline]
    fn index(&self, index: u32) -> &SmolStr {
        &self.0[index as usize / PAGE][index as usize % PAGE]
    }
}
