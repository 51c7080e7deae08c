//! Delivering values to handlers: now, when a busy script returns, or next frame.

use std::any::{Any, TypeId};
use std::rc::Rc;

use smallvec::SmallVec;

use super::table::{Channel, Listener};
use crate::kernel::error::panics::Contained;
use crate::kernel::world::storage::RowFlags;
use crate::kernel::world::{Deferred, Failure, FailureSource, Status, World};
use crate::{ComponentId, Connection, Subject};

/// A value on its way to one handler.
pub(in crate::kernel) struct Delivery {
    pub(super) listener: Rc<Listener>,
    pub(super) value: Contained<Rc<dyn Any>>,
}

/// An emitted value, which moves to the heap only if some delivery has to wait.
trait Payload {
    fn get(&self) -> &dyn Any;
    fn share(&mut self) -> Rc<dyn Any>;
}

struct Lazy<T> {
    inline: Option<T>,
    shared: Option<Rc<dyn Any>>,
}

impl<T: 'static> Payload for Lazy<T> {
    fn get(&self) -> &dyn Any {
        match &self.inline {
            Some(value) => value,
            None => self.shared.as_deref().expect("the value has moved to the heap"),
        }
    }

    fn share(&mut self) -> Rc<dyn Any> {
        let to_heap = || Rc::new(self.inline.take().expect("the value is still inline")) as _;
        self.shared.get_or_insert_with(to_heap).clone()
    }
}

impl World {
    /// Sends an event to the subscribers of its type, now, in the order they subscribed. A script
    /// that is on the call stack gets it as soon as it returns.
    pub fn emit<E: 'static>(&mut self, event: E) {
        self.emit_about_all(&[], event);
    }

    /// As [`emit`](Self::emit), but first to those who asked for events
    /// [`about`](crate::Source::about) `subject`.
    #[inline]
    pub fn emit_about<E: 'static>(&mut self, subject: impl Into<Subject>, event: E) {
        self.emit_about_all(&[subject.into()], event);
    }

    #[inline]
    pub(in crate::kernel::world) fn emit_about_all<E: 'static>(
        &mut self,
        subjects: &[Subject],
        event: E,
    ) {
        if self.has_subscribers() {
            let audiences = subjects.iter().copied().map(Some).chain([None]);
            let channels: SmallVec<[Channel; 3]> =
                audiences.map(|about| Channel::Event(TypeId::of::<E>(), about)).collect();
            self.emit_on(&channels, event);
        }
    }

    pub(super) fn emit_on<T: 'static>(&mut self, channels: &[Channel], value: T) {
        self.emit_payload(channels, &mut Lazy { inline: Some(value), shared: None });
    }

    fn emit_payload(&mut self, channels: &[Channel], payload: &mut dyn Payload) {
        let last = self.signals.table.get_mut().newest;
        for &channel in channels {
            let mut after = Connection::default();
            while let Some(listener) = self.signals.table.get_mut().next(channel, after, last) {
                after = listener.id;
                if listener.once {
                    self.remove_listener(listener.id);
                }
                let busy = listener.script.filter(|&script| self.is_busy(script));
                if !listener.deferred && busy.is_none() {
                    self.deliver(&listener, payload.get());
                    continue;
                }
                let deferred = listener.deferred;
                let delivery = Delivery { listener, value: Contained::new(payload.share()) };
                if deferred {
                    self.deferred.push_back(Deferred::Delivery(delivery));
                } else if let Some(script) = busy {
                    self.update_row_flags(script, |flags| flags | RowFlags::QUEUED_CALLS);
                    self.signals.queued_calls.entry(script).or_default().push(delivery);
                }
            }
        }
    }

    /// Serves a delivery that had to wait, unless it was cancelled or its owner is gone.
    pub(in crate::kernel::world) fn deliver_late(&mut self, delivery: &Delivery) {
        let listener = &delivery.listener;
        if !listener.is_cancelled.get() && !listener.owner.is_some_and(|owner| self.is_gone(owner))
        {
            self.deliver(listener, &**delivery.value);
        }
    }

    fn takes_deliveries(&self, script: ComponentId) -> bool {
        let stage = Status::ATTACHED | Status::DESTROYED | Status::DISABLED_BY_FAILURE;
        self.status(script) & stage == Status::ATTACHED && !self.is_barred_by_mode(script)
    }

    fn deliver(&mut self, listener: &Listener, value: &dyn Any) {
        let handle = |world: &mut World| (listener.handler)(world, value);
        self.nested(|world| match listener.script {
            Some(script) if !world.takes_deliveries(script) => {}
            Some(script) => {
                let result = world.guard_as(script, handle);
                world.record_result(script, (listener.name, Some(listener.id)), result);
                world.after_return(script);
            }
            None => {
                if let Err(error) = world.catch_panics(handle) {
                    let failure = Failure::new(FailureSource::Handler, listener.name, error);
                    world.report(match listener.owner {
                        Some(Subject::Entity(owner)) => failure.on(owner),
                        Some(Subject::Component(owner)) => failure.by(owner),
                        None => failure,
                    });
                }
            }
        });
    }
}
