//! Fork-join parallelism: on rayon with the feature `parallel`, and otherwise on the calling thread.

pub use backend::{Workers, join, sort_by_key};

/// Whether work can reach other threads at all.
pub const IS_ENABLED: bool = cfg!(feature = "parallel");

#[cfg(feature = "parallel")]
mod backend {
    use std::cell::OnceCell;

    pub use rayon::join;
    use rayon::slice::ParallelSliceMut;
    use rayon::{ThreadPool, ThreadPoolBuilder};

    /// Rayon's global pool, except with `dev`. There each build would have a global pool of its
    /// own, and those never end.
    #[derive(Default)]
    pub struct Workers(OnceCell<Option<ThreadPool>>);

    impl Workers {
        fn own(&self) -> Option<&ThreadPool> {
            let build = || cfg!(feature = "dev").then(|| ThreadPoolBuilder::new().build().ok());
            self.0.get_or_init(|| build().flatten()).as_ref()
        }

        pub fn count(&self) -> usize {
            self.own().map_or_else(rayon::current_num_threads, ThreadPool::current_num_threads)
        }

        /// Runs `work` so that [`join`] and [`sort_by_key`] use these threads.
        pub fn run<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
            match self.own() {
                Some(pool) => pool.install(work),
                None => rayon::scope(|_| work()),
            }
        }
    }

    /// A stable sort.
    pub fn sort_by_key<T: Send>(items: &mut [T], key: impl Fn(&T) -> u32 + Sync) {
        items.par_sort_by_key(key);
    }
}

#[cfg(not(feature = "parallel"))]
mod backend {
    #[derive(Default)]
    pub struct Workers(());

    impl Workers {
        pub fn count(&self) -> usize {
            1
        }

        pub fn run<R>(&self, work: impl FnOnce() -> R) -> R {
            work()
        }
    }

    pub fn join<A, B>(left: impl FnOnce() -> A, right: impl FnOnce() -> B) -> (A, B) {
        (left(), right())
    }

    pub fn sort_by_key<T>(items: &mut [T], key: impl Fn(&T) -> u32) {
        items.sort_by_key(key);
    }
}
