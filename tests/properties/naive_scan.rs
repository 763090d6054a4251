//! The scanner's naive twin: the number format, in the plainest terms.

/// The numbers and line ends before the first fault, and whether there was no fault.
pub fn naive_scan(text: &[u8]) -> (Vec<u32>, u64, bool) {
    let text = String::from_utf8_lossy(text).replace("\r\n", "\n").replace('\r', "\n");
    let is_padding = |c| matches!(c, '\0' | '\x1a');
    let is_blank = |c| " \t\n\x0b\x0c\u{a0}\u{2002}\u{2003}\u{3000}".contains(c);
    let (content, tail) = text.split_at(text.find(is_padding).unwrap_or(text.len()));
    let line_ends = |text: &str| text.matches('\n').count() as u64;

    let mut numbers = Vec::new();
    for (line, words) in (0..).zip(content.split('\n')) {
        for word in words.split(is_blank).filter(|word| !word.is_empty()) {
            match word.parse() {
                Ok(number) if !word.starts_with('+') && word.len() <= 256 => numbers.push(number),
                _ => return (numbers, line, false),
            }
        }
    }
    let is_clean = tail.chars().all(|c| is_blank(c) || is_padding(c));
    (numbers, line_ends(if is_clean { &text } else { content }), is_clean)
}
