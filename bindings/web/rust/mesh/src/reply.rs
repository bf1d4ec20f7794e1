//! Hands numbers to JavaScript in one buffer, which it reads before its next call. So a result
//! costs no allocation here, and no call back.

use std::cell::RefCell;

use navtile::{DVec3, TileCoord};

/// Where a reply starts in the module's memory, in `f64`s. No reply starts at 0, which stands for none.
pub type Address = usize;

pub struct Reply(Vec<f64>);

thread_local! {
    static REPLY: RefCell<Reply> = const { RefCell::new(Reply(Vec::new())) };
}

#[inline]
pub fn reply(write: impl FnOnce(&mut Reply)) -> Address {
    REPLY.with_borrow_mut(|reply| {
        reply.0.clear();
        write(reply);
        reply.0.as_ptr().addr() / size_of::<f64>()
    })
}

impl Reply {
    #[inline]
    pub fn numbers<const N: usize>(&mut self, numbers: [f64; N]) {
        self.0.extend_from_slice(&numbers);
    }

    #[inline]
    pub fn point(&mut self, point: DVec3) {
        self.numbers(point.to_array());
    }

    /// Adds a list: its length, and then what `write` adds.
    #[inline]
    pub fn list(&mut self, write: impl FnOnce(&mut Self)) {
        let start = self.0.len();
        self.0.push(0.0);
        write(self);
        self.0[start] = (self.0.len() - start - 1) as f64;
    }

    pub fn points(&mut self, points: impl IntoIterator<Item = DVec3>) {
        self.list(|out| points.into_iter().for_each(|point| out.point(point)));
    }

    pub fn tiles(&mut self, coords: &[TileCoord]) {
        self.list(|out| coords.iter().for_each(|it| out.numbers([it.x.into(), it.z.into()])));
    }
}
