//! Text as a contest program expects it: UTF-8 with no byte-order mark, and LF for CRLF.

use std::io::{self, BufRead, Write};

use memchr::memchr;

use super::{Bytes, Reader, Source, Spool};

impl Source<'static, '_> {
    /// The same content, decoded if it has a byte-order mark, and with LF for each CRLF. Every
    /// other byte stays, and content that needs no change is not copied.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or a temporary file fails.
    pub fn into_plain_text(self) -> io::Result<Bytes<'static>> {
        let text = self.decoded().spooled()?;
        if has_carriage_return(&text)? { without_crlf(&text) } else { Ok(text) }
    }
}

fn has_carriage_return(text: &Bytes<'_>) -> io::Result<bool> {
    let mut reader = Reader::new(text.clone());
    loop {
        let piece = reader.fill_buf()?;
        let (len, has_one) = (piece.len(), memchr(b'\r', piece).is_some());
        if len == 0 || has_one {
            // The reader has released all but the pages that it read last.
            text.release(0..text.len() - usize::from(!text.is_empty()));
            return Ok(has_one);
        }
        reader.consume(len);
    }
}

fn without_crlf(text: &Bytes<'_>) -> io::Result<Bytes<'static>> {
    let (mut reader, mut spool, mut offset) = (Reader::new(text.clone()), Spool::default(), 0);
    while let piece @ [_, ..] = reader.fill_buf()? {
        let mut kept_from = 0;
        for at in memchr::memchr_iter(b'\r', piece) {
            if text.get(offset + at + 1) == Some(&b'\n') {
                spool.write_all(&piece[kept_from..at])?;
                kept_from = at + 1;
            }
        }
        spool.write_all(&piece[kept_from..])?;
        let len = piece.len();
        offset += len;
        reader.consume(len);
    }
    spool.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain(text: &[u8]) -> Vec<u8> {
        Source::Bytes(text.to_vec().into()).into_plain_text().unwrap().to_vec()
    }

    #[test]
    fn only_a_mark_and_crlf_are_changed() {
        assert_eq!(plain(b"\xef\xbb\xbfa \r\n\xff\r\r\n\0\r"), b"a \n\xff\r\n\0\r");
        assert_eq!(plain(b"\xff\xfe1\0\r\0\n\0"), b"1\n");
        assert_eq!(plain(b""), b"");
    }

    #[test]
    fn a_crlf_may_lie_across_two_pieces() {
        let line = vec![b'x'; Bytes::LEASE_LEN - 1];
        assert!(plain(&[&line[..], b"\r\ny"].concat()) == [&line[..], b"\ny"].concat());
    }
}
