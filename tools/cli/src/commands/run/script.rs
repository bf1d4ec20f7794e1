//! Cuts a stream into requests. A bad line never affects the next.

use std::io::{self, BufRead, Read};

use anyhow::{Context, Result, anyhow};

use super::request::Request;

/// Four times what the largest obstacle takes at full precision. Parsing takes up to 32 times it.
const MAX_LINE_MIB: u64 = 2;

pub struct Script<R> {
    reader: R,
    line: Vec<u8>,
    line_number: u64,
}

impl<R: BufRead> Script<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, line: Vec::new(), line_number: 0 }
    }

    /// The line last read, counted from 1 with blank ones included.
    pub fn line_number(&self) -> u64 {
        self.line_number
    }

    /// The next line that is not blank. The outer error is the stream's, the inner the line's.
    pub fn next_request(&mut self) -> io::Result<Option<Result<Request>>> {
        let limit = MAX_LINE_MIB << 20;
        loop {
            self.line.clear();
            let length = self.reader.by_ref().take(limit + 1).read_until(b'\n', &mut self.line)?;
            if length == 0 {
                return Ok(None);
            }
            self.line_number += 1;
            if length as u64 > limit && !self.line.ends_with(b"\n") {
                self.reader.skip_until(b'\n')?;
                return Ok(Some(Err(anyhow!("the line is longer than {MAX_LINE_MIB} MiB"))));
            }
            // Scripts that were joined end to end have a byte order mark on later lines too.
            let text = str::from_utf8(&self.line)
                .map(|text| text.trim_start_matches('\u{feff}').trim_end())
                .context("the line is not UTF-8");
            if !matches!(text, Ok("")) {
                return Ok(Some(text.and_then(Request::parse)));
            }
        }
    }
}
