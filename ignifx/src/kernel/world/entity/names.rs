//! The entities' names, by slot.

use std::ops::Index;
use std::rc::Rc;

use smol_str::SmolStr;

use crate::Result;
use crate::capture::{Copier, Items};
use crate::kernel::world::storage::cell::prefetch;

const PAGE: usize = 64;

/// Names seldom change, so snapshots share each page with the world until one on it does.
#[derive(Clone, Default, PartialEq)]
pub(in crate::kernel) struct Names(Vec<Page>);

type Page = Rc<[SmolStr; PAGE]>;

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

    /// Fetches what [`set`](Self::set) reads: the page's count of owners, and the old name.
    #[inline]
    pub fn prefetch(&self, index: u32) {
        if let Some(page) = self.0.get(index as usize / PAGE) {
            prefetch(Rc::as_ptr(page).wrapping_byte_sub(size_of::<[usize; 2]>()));
            prefetch(&page[index as usize % PAGE]);
        }
    }

    pub fn truncate(&mut self, slots: usize) {
        self.0.truncate(slots.div_ceil(PAGE));
    }

    pub fn copy(&self, copier: &mut Copier) -> Result<Self> {
        copier.pages::<Self>(self.0.iter()).map(Self)
    }
}

impl Items for Names {
    type Ref<'a> = &'a Page;
    type Owned = Page;

    const PAGE: usize = 64;

    fn borrow(page: &Page) -> &Page {
        page
    }

    fn copy(page: &Page, copier: &mut Copier) -> Result<Page> {
        // One that is only carried along is no new page.
        if copier.is_sharing() {
            copier.count(|| size_of_val(&**page));
        }
        Ok(page.clone())
    }

    fn matches(page: &Page, copy: &Page) -> bool {
        Rc::ptr_eq(page, copy) || page == copy
    }
}

impl Index<u32> for Names {
    type Output = SmolStr;

    #[inline]
    fn index(&self, index: u32) -> &SmolStr {
        &self.0[index as usize / PAGE][index as usize % PAGE]
    }
}
