//! Reading a long log on every core. Only what depends on the acts before is done in order.

use std::panic::resume_unwind;
use std::sync::mpsc::{Receiver, sync_channel};
use std::sync::{Mutex, PoisonError};
use std::{thread, vec};

use observer_store::{Entry, Position, Reader, StoreError};

use crate::app::project::Result;

/// A thread takes about this much at a time, which stays in its cache from parsing to folding.
const SHARE_BYTES: usize = 64 << 10;
/// Most commands read a few acts or none, and should not start threads for that.
const BYTES_FOR_A_THREAD: u64 = 1 << 20;
/// More would only wait for their turn.
const MAX_THREADS: usize = 8;
const DISK_THREADS: usize = 16;

/// Hands `take` each entry in order up to entry `until`, after `prepare` has made a `T` of it. The last of a frame
/// comes with the position after that frame. What `take` gives back is dropped once the next thread has its turn.
pub(crate) fn read_ahead<T, Spent, E: From<StoreError> + Send>(
    reader: &mut Reader,
    until: u64,
    prepare: impl Fn(Entry) -> T + Sync,
    take: impl FnMut(T, Option<Position>) -> Result<Spent, E> + Send,
) -> Result<(), E> {
    let cores = || thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
    let threads = if reader.bytes_left() > BYTES_FOR_A_THREAD { cores() } else { 1 };
    // `take` is passed from each share to the next. A thread that stops drops it, which stops all the others.
    let (start, first_turn) = sync_channel(1);
    let _ = start.send(take); // It cannot fail, since `first_turn` is still here.
    let queue =
        Mutex::new(Queue { source: Source { reader, until, frame: vec::IntoIter::default() }, turn: first_turn });
    let work = || loop {
        let (pass_on, next_turn) = sync_channel(1);
        let mut queue = queue.lock().unwrap_or_else(PoisonError::into_inner);
        let share = queue.source.next_share();
        let turn = std::mem::replace(&mut queue.turn, next_turn);
        drop(queue);

        let prepared: Vec<_> = share.entries.into_iter().map(|(entry, after)| (prepare(entry), after)).collect();
        let Ok(mut take) = turn.recv() else { return Ok(()) };
        let _spent = prepared.into_iter().map(|(item, after)| take(item, after)).collect::<Result<Vec<_>, _>>()?;
        if let Some(end) = share.end {
            return Ok(end?);
        }
        let _ = pass_on.send(take); // The next thread may have stopped.
    };
    thread::scope(|scope| {
        let others: Vec<_> = (1..threads).map(|_| scope.spawn(work)).collect();
        let mut outcome = work();
        for other in others {
            outcome = outcome.and(other.join().unwrap_or_else(|panic| resume_unwind(panic)));
        }
        outcome
    })
}

/// Runs work that reads many small files through rayon, on enough threads to keep a cold disk busy.
pub(crate) fn on_disk_threads<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    match rayon::ThreadPoolBuilder::new().num_threads(DISK_THREADS).build() {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    }
}

/// What the threads take turns at.
struct Queue<'a, Take> {
    source: Source<'a>,
    /// Where the thread that takes the next share waits for its turn.
    turn: Receiver<Take>,
}

struct Source<'a> {
    reader: &'a mut Reader,
    until: u64,
    /// The rest of the frame that was read last.
    frame: vec::IntoIter<Entry>,
}

/// The entries that one thread takes at a time.
struct Share {
    /// The last of a frame comes with the position after that frame.
    entries: Vec<(Entry, Option<Position>)>,
    /// Why there are no more, if there are none.
    end: Option<Result<(), StoreError>>,
}

impl Source<'_> {
    fn next_share(&mut self) -> Share {
        let mut entries = Vec::new();
        let mut bytes = 0;
        while bytes < SHARE_BYTES {
            let position = Reader::position(self.reader);
            match self.frame.next() {
                Some(entry) if entry.seq <= self.until => {
                    bytes += entry.act.len();
                    let ends_frame = self.frame.len() == 0;
                    entries.push((entry, ends_frame.then_some(position)));
                }
                None if position.head.seq < self.until => match self.reader.next() {
                    Some(Ok(frame)) => self.frame = frame.into_iter(),
                    Some(Err(damage)) => return Share { entries, end: Some(Err(damage)) },
                    None => return Share { entries, end: Some(Ok(())) },
                },
                _ => return Share { entries, end: Some(Ok(())) },
            }
        }
        Share { entries, end: None }
    }
}
