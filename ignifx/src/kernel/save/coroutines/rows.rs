//! The `running` coroutines of a save: a row of a few bytes for each, and all bodies packed.
//! `docs/save-files.md` gives the form.

use std::ops::Range;

use crate::Result;
use crate::capture::{Data, RowReader, RowWriter, Unpacker, impossible};
use crate::kernel::handle::ComponentId;

pub(in crate::kernel) const RUNNING: &str = "running";

pub(in crate::kernel) struct CoroutineRow {
    pub number: u64,
    pub script: Option<ComponentId>,
    pub flags: u8,
    /// Both by kind of clock: scaled, then real.
    pub clocks: [f64; 2],
    pub alarms: [Option<f64>; 2],
    /// The place of what its body is called.
    pub name: usize,
    /// The words of the rest of its body.
    pub body: Range<usize>,
}

#[derive(Default)]
pub(in crate::kernel) struct CoroutineWriter {
    rows: RowWriter,
    number: u64,
    script: u64,
}

impl CoroutineWriter {
    /// Its body is the next after that of the last one.
    #[inline]
    pub fn push(&mut self, row: &CoroutineRow) {
        let Self { rows, number, script } = self;
        rows.step(number, row.number);
        rows.handle(script, row.script.map(|it| it.0));
        rows.number(row.flags.into());
        rows.number(row.name as u64);
        rows.number(row.body.len() as u64);
        let [scaled, real] = row.clocks.map(|it| (it.to_bits() != 0).then_some(it));
        let times = [scaled, real, row.alarms[0], row.alarms[1]];
        rows.number(times.iter().rfold(0, |bits, it| bits << 1 | u64::from(it.is_some())));
        times.into_iter().flatten().for_each(|time| rows.f64(time));
    }

    pub fn finish(self, names: Vec<Data>, bodies: Vec<u8>) -> Data {
        Data::Record(Vec::new()).with([
            ("names", Data::List(names)),
            ("rows", Data::Bytes(self.rows.0)),
            ("bodies", Data::Bytes(bodies)),
        ])
    }
}

/// Reads what a [`CoroutineWriter`] wrote.
pub(in crate::kernel) struct CoroutineReader<'a> {
    pub names: &'a [Data],
    pub bodies: Unpacker<'a>,
    rows: RowReader<'a>,
    number: u64,
    script: u64,
    words: usize,
}

impl<'a> CoroutineReader<'a> {
    pub fn new(data: &'a Data) -> Result<Self> {
        Ok(Self {
            names: data.get("names").unwrap_or(&Data::Null).items()?,
            bodies: Unpacker::new(data.bytes_at("bodies")?)?,
            rows: RowReader(data.bytes_at("rows")?),
            number: 0,
            script: 0,
            words: 0,
        })
    }

    #[inline]
    pub fn next_row(&mut self) -> Result<Option<CoroutineRow>> {
        if self.rows.0.is_empty() {
            return Ok(None);
        }
        self.read().map(Some).ok_or_else(|| impossible("coroutines that cannot be read"))
    }

    #[inline]
    fn read(&mut self) -> Option<CoroutineRow> {
        let rows = &mut self.rows;
        let (number, script) = (rows.step(&mut self.number)?, rows.handle(&mut self.script)?);
        let (flags, name) = (rows.number()?, rows.number().filter(|&it| it < self.names.len())?);
        let body = self.bodies.next_range(&mut self.words, rows.number()?)?;
        let (present, mut times) = (rows.number::<u8>()?, [None; 4]);
        for (_, time) in times.iter_mut().enumerate().filter(|(bit, _)| present >> bit & 1 == 1) {
            *time = Some(rows.f64()?);
        }
        let (clocks, alarms) =
            ([times[0], times[1]].map(|it| it.unwrap_or(0.0)), [times[2], times[3]]);
        let script = script.map(ComponentId);
        Some(CoroutineRow { number, script, flags, clocks, alarms, name, body })
    }
}
