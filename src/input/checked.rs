//! Holds unpacked data to what its container says of it, and words the errors.

use std::io::{self, ErrorKind, Read};

use crc32fast::Hasher;

/// A reader whose errors name the format. Once it has failed, it fails alike for ever.
#[derive(Debug)]
pub struct Checked<R> {
    reader: R,
    format: &'static str,
    /// How many bytes must still come, if that is known.
    left: Option<u64>,
    crc: Option<(Hasher, u32)>,
    failure: Option<String>,
}

impl<R: Read> Checked<R> {
    pub fn new(format: &'static str, reader: R) -> Self {
        Self { reader, format, left: None, crc: None, failure: None }
    }

    /// Fails unless exactly `len` bytes come.
    pub fn with_len(self, len: u64) -> Self {
        Self { left: Some(len), ..self }
    }

    /// Fails at the end unless the bytes have this CRC-32.
    pub fn with_crc(self, crc: u32) -> Self {
        Self { crc: Some((Hasher::new(), crc)), ..self }
    }

    fn read_and_check(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.reader.read(buffer)?;
        if let Some(left) = &mut self.left {
            let excess = || io::Error::other("more bytes than it declares");
            *left = left.checked_sub(len as u64).ok_or_else(excess)?;
            if len == 0 && *left > 0 {
                return Err(ErrorKind::UnexpectedEof.into());
            }
        }
        if let Some((hasher, expected)) = &mut self.crc {
            hasher.update(&buffer[..len]);
            if len == 0 && hasher.clone().finalize() != *expected {
                return Err(io::Error::other("bad checksum"));
            }
        }
        Ok(len)
    }
}

impl<R: Read> Read for Checked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(message) = &self.failure {
            return Err(Damage(message.clone()).into());
        }
        if buffer.is_empty() {
            return Ok(0);
        }
        self.read_and_check(buffer).map_err(|error| match error.kind() {
            ErrorKind::Interrupted => error,
            _ => {
                let error = damage(self.format, error);
                self.failure = Some(error.to_string());
                error
            }
        })
    }
}

/// An error that has been worded, and that outer layers pass on as it is.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Damage(String);

impl From<Damage> for io::Error {
    fn from(damage: Damage) -> Self {
        Self::new(ErrorKind::InvalidData, damage)
    }
}

/// Words an error that came from reading data in `format`.
pub fn damage(format: &str, error: io::Error) -> io::Error {
    let is_worded = error.get_ref().is_some_and(|inner| inner.is::<Damage>());
    if is_worded || error.raw_os_error().is_some() {
        return error;
    }
    // Libraries quote the bytes at fault.
    let detail = error.to_string().escape_debug().to_string();
    Damage(match error.kind() {
        ErrorKind::UnexpectedEof => format!("the {format} data is cut off"),
        ErrorKind::Unsupported => format!("cannot read this {format} data: {detail}"),
        _ => format!("the {format} data is damaged: {detail}"),
    })
    .into()
}
