//! Worker threads.

use std::cell::OnceCell;
use std::sync::mpsc::{Receiver, SendError, Sender, TryRecvError, channel};
use std::task::Poll;
use std::thread::{Builder, JoinHandle};

/// As much as a main thread has, so that game code fits wherever it runs.
const STACK_SIZE: usize = 8 << 20;

/// `None` where there are no threads to be had.
pub fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Option<JoinHandle<()>> {
    Builder::new().name(name.into()).stack_size(STACK_SIZE).spawn(work).ok()
}

type Work = Box<dyn FnOnce() + Send>;

/// A thread that does what it is given in order. It starts with the first task, and a drop waits for
/// the last. Where there are no threads, a task is done at once.
#[derive(Default)]
pub struct Worker(OnceCell<Option<(Sender<Work>, JoinHandle<()>)>>);

impl Worker {
    pub fn start<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Task<T> {
        let (reply, outcome) = channel();
        let work: Work = Box::new(move || _ = reply.send(work()));
        let thread = self.0.get_or_init(|| {
            let (sender, queue) = channel::<Work>();
            Some(sender).zip(spawn("ignifx saves", || queue.into_iter().for_each(|work| work())))
        });
        match thread {
            Some((queue, _)) => queue.send(work).unwrap_or_else(|SendError(work)| work()),
            None => work(),
        }
        Task(outcome)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        if let Some((queue, thread)) = self.0.take().flatten() {
            drop(queue);
            _ = thread.join();
        }
    }
}

/// The outcome of a [`Worker`]'s task, to be taken once. It is `None` if the thread has panicked.
pub struct Task<T>(Receiver<T>);

impl<T> Task<T> {
    pub fn poll(&self, waits: bool) -> Poll<Option<T>> {
        match self.0.try_recv() {
            Err(TryRecvError::Empty) if waits => Poll::Ready(self.0.recv().ok()),
            Err(TryRecvError::Empty) => Poll::Pending,
            outcome => Poll::Ready(outcome.ok()),
        }
    }
}
