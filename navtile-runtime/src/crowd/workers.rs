//! Runs one phase of a sub-step over all agents, on several threads if there are enough of both.

use std::sync::{Mutex, PoisonError};

#[cfg(feature = "parallel")]
use rayon::prelude::*;

use super::member::Member;
use super::step::Scratch;

/// A thread takes this many agents at a time.
#[cfg(feature = "parallel")]
const CHUNK: usize = 256;

/// Below this many agents, waking the threads costs more than they save.
#[cfg(feature = "parallel")]
const MIN_PARALLEL: usize = 2048;

/// The scratch memory of each thread. No result depends on it.
#[derive(Default)]
pub struct Workers(Vec<Mutex<Scratch>>);

impl Workers {
    /// The memory for work on the caller's thread.
    pub fn own(&mut self) -> &mut Scratch {
        self.0.resize_with(self.0.len().max(1), Mutex::default);
        self.0[0].get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// Gives each member to `work`, with its slot and its own element of `outputs`.
    #[inline]
    pub fn for_each<T: Send>(
        &mut self,
        members: &mut [Member],
        outputs: &mut [T],
        work: impl Fn(usize, &mut Member, &mut T, &mut Scratch) + Sync,
    ) {
        let run =
            |first: usize, members: &mut [Member], outputs: &mut [T], scratch: &mut Scratch| {
                for (number, (member, output)) in members.iter_mut().zip(outputs).enumerate() {
                    work(first + number, member, output, scratch);
                }
            };
        #[cfg(feature = "parallel")]
        if members.len() >= MIN_PARALLEL && rayon::current_num_threads() > 1 {
            self.0.resize_with(self.0.len().max(rayon::current_num_threads()), Mutex::default);
            let chunks = members.par_chunks_mut(CHUNK).zip(outputs.par_chunks_mut(CHUNK));
            return chunks.enumerate().for_each(|(chunk, (members, outputs))| {
                let scratch = &self.0[rayon::current_thread_index().unwrap_or(0)];
                run(
                    chunk * CHUNK,
                    members,
                    outputs,
                    &mut scratch.lock().unwrap_or_else(PoisonError::into_inner),
                );
            });
        }
        run(0, members, outputs, self.own());
    }
}

impl Clone for Workers {
    fn clone(&self) -> Self {
        Self::default()
    }
}
