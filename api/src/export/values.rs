//! The JSON values of a file, read one at a time, each with the line on which it starts.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use serde_json::Value;

use super::read::{Damage, damage};
use crate::json;

/// These bound the memory that one line can take, and are many times what the largest battles write.
const LARGEST_VALUE: usize = 16 << 20;
const MOST_VALUES: usize = 2_000_000;

pub(super) struct Values<R> {
    text: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    line: usize,
}

impl<R: Read> Values<R> {
    /// UTF-8, or UTF-16 with a byte-order mark, which is what Windows PowerShell's `>` writes.
    pub(super) fn new(file: R) -> Self {
        let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
        Self { text: BufReader::with_capacity(64 << 10, text), line: 1 }
    }

    /// Says whether anything follows.
    fn skip_blanks(&mut self) -> io::Result<bool> {
        loop {
            let ahead = self.text.fill_buf()?;
            let (blanks, is_more) = (ahead.len() - ahead.trim_ascii_start().len(), !ahead.is_empty());
            self.line += ahead[..blanks].iter().filter(|&&byte| byte == b'\n').count();
            self.text.consume(blanks);
            if blanks == 0 {
                return Ok(is_more);
            }
        }
    }

    fn read_value(&mut self) -> Result<(usize, Value), Damage> {
        let start = self.line;
        let mut text = Counting { text: &mut self.text, line: &mut self.line }.take(LARGEST_VALUE as u64);
        let read = json::value(&mut serde_json::Deserializer::from_reader(&mut text), MOST_VALUES);
        read.map(|value| (start, value)).map_err(|error| {
            // Its own position counts from the start of this value.
            let cause = error.to_string();
            let cause = cause.rsplit_once(" at line ").map_or(cause.as_str(), |(cause, _)| cause);
            let cause = match cause {
                _ if error.is_io() => format!("the file cannot be read ({cause})"),
                _ if text.limit() == 0 => format!("a line has at most {} MiB", LARGEST_VALUE >> 20),
                _ if error.is_eof() => "the file is cut off in the middle of a line".to_owned(),
                "invalid unicode code point" => "this is not UTF-8 text; save the file as UTF-8".to_owned(),
                _ => format!("this is not JSON ({cause})"),
            };
            damage(start, cause)
        })
    }
}

impl<R: Read> Iterator for Values<R> {
    type Item = Result<(usize, Value), Damage>;

    fn next(&mut self) -> Option<Self::Item> {
        match self.skip_blanks() {
            Ok(is_more) => is_more.then(|| self.read_value()),
            Err(error) => Some(Err(damage(self.line, format!("the file cannot be read ({error})")))),
        }
    }
}

/// Counts the lines that are read through it.
struct Counting<'a, R> {
    text: &'a mut R,
    line: &'a mut usize,
}

impl<R: Read> Read for Counting<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.text.read(buffer)?;
        *self.line += buffer[..length].iter().filter(|&&byte| byte == b'\n').count();
        Ok(length)
    }
}
