//! Holds unpacked data to what its container says of it, and words the errors.

use std::io::{self, BufRead, ErrorKind, Read};

use crc32fast::Hasher;

use crate::error::{ReadError, copy_io_error};

/// A reader whose errors name the format. After an error, every later read gives that error again,
/// so a caller that reads on to find damage still finds it.
#[derive(Debug)]
pub struct Checked<R> {
    reader: R,
    format: &'static str,
    /// How many bytes must still come, if that is known.
    left: Option<u64>,
    crc: Option<(Hasher, u32)>,
    failure: Option<io::Error>,
}

impl<R> Checked<R> {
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

    /// Takes account of the next bytes, or of the end if there are none.
    fn check(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let len = bytes.len();
        if let Some(left) = &mut self.left {
            let excess = || io::Error::other("more bytes than it declares");
            *left = left.checked_sub(len as u64).ok_or_else(excess)?;
            if len == 0 && *left > 0 {
                return Err(ErrorKind::UnexpectedEof.into());
            }
        }
        if let Some((hasher, expected)) = &mut self.crc {
            hasher.update(bytes);
            if len == 0 && hasher.clone().finalize() != *expected {
                return Err(io::Error::other("bad checksum"));
            }
        }
        Ok(len)
    }
}

impl Checked<()> {
    /// Checks all that `reader` holds where it lies, without copying it.
    pub fn check_in_place(mut self, mut reader: impl BufRead) -> io::Result<()> {
        loop {
            match self.check(reader.fill_buf()?).map_err(|error| damage(self.format, error))? {
                0 => return Ok(()),
                len => reader.consume(len),
            }
        }
    }
}

impl<R: Read> Read for Checked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(error) = &self.failure {
            return Err(copy_io_error(error));
        }
        if buffer.is_empty() {
            return Ok(0);
        }
        let checked = self.reader.read(buffer).and_then(|len| self.check(&buffer[..len]));
        checked.map_err(|error| match error.kind() {
            ErrorKind::Interrupted => error,
            _ => {
                let error = damage(self.format, error);
                self.failure = Some(copy_io_error(&error));
                error
            }
        })
    }
}

/// Words an error that came from reading data in `format`, and marks it as the file's fault unless
/// it is the machine's.
pub fn damage(format: &str, error: io::Error) -> io::Error {
    if ReadError::inside(&error).is_some() || error.raw_os_error().is_some() {
        return error;
    }
    // Libraries quote the bytes at fault.
    let detail = error.to_string().escape_debug().to_string();
    let worded = match error.kind() {
        // The zstd crate gives every error the same kind, so only its text tells this one apart.
        kind if kind == ErrorKind::OutOfMemory || detail.starts_with("Allocation error") => {
            return ErrorKind::OutOfMemory.into();
        }
        ErrorKind::Unsupported => {
            ReadError::Unsupported(format!("cannot read this {format} data: {detail}"))
        }
        ErrorKind::UnexpectedEof => ReadError::BadFile(format!("the {format} data is cut off")),
        _ => ReadError::BadFile(format!("the {format} data is damaged: {detail}")),
    };
    worded.into()
}
