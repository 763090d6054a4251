//! Finds the classes in a Java source.
//!
//! `javac` insists that a file is named after its public class, and `java` needs the name of the
//! class with `main`. A solution that was saved from a judge is rarely named after either.

use super::language::Entry;

/// The file name that `javac` accepts for this source, and the class to run.
pub fn entry(source: &[u8]) -> Entry {
    let source = String::from_utf8_lossy(source);
    let tokens = tokens(&source);
    let (mut package, mut public_class, mut mains) = (String::new(), None, Vec::new());
    // The class that is being read at the top level, and whether the next one there is public.
    let (mut class, mut is_public) = (None, false);
    let mut depth = 0;
    for (at, pair) in tokens.windows(2).enumerate() {
        match (pair[0], pair[1]) {
            ("{", _) => depth += 1,
            ("}", _) => depth -= 1,
            ("void", "main") => mains.extend(class),
            _ if depth > 0 => {}
            ("package", _) => {
                let name = tokens[at + 1..].iter().copied().take_while(|&token| token != ";");
                package = name.chain(["."]).collect();
            }
            ("public", _) => is_public = true,
            ("class" | "interface" | "enum" | "record", name) if name.starts_with(is_in_word) => {
                class = Some(name);
                if std::mem::take(&mut is_public) {
                    public_class = class;
                }
            }
            _ => {}
        }
    }
    let public_main = public_class.filter(|class| mains.contains(class));
    let main = public_main.or(mains.first().copied()).or(public_class).unwrap_or("Main");
    Entry { file_name: format!("{}.java", public_class.unwrap_or(main)), main: package + main }
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// The words and the marks of a source, without its comments and literals.
fn tokens(mut rest: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let quote = ["\"\"\"", "\"", "'"].into_iter().find(|quote| rest.starts_with(quote));
        if let Some(comment) = rest.strip_prefix("//") {
            rest = comment.split_once(['\n', '\r']).unwrap_or_default().1;
        } else if let Some(comment) = rest.strip_prefix("/*") {
            rest = comment.split_once("*/").unwrap_or_default().1;
        } else if let Some(quote) = quote {
            rest = after_literal(&rest[quote.len()..], quote);
        } else {
            let word_len = rest.find(|c| !is_in_word(c)).unwrap_or(rest.len());
            let token;
            (token, rest) = rest.split_at(word_len.max(first.len_utf8()));
            if !first.is_whitespace() {
                tokens.push(token);
            }
        }
    }
    tokens
}

/// What follows the closing `quote` of a literal that has been opened.
fn after_literal<'a>(text: &'a str, quote: &str) -> &'a str {
    let mut chars = text.chars();
    loop {
        if let Some(rest) = chars.as_str().strip_prefix(quote) {
            return rest;
        }
        match chars.next() {
            Some('\\') => _ = chars.next(),
            Some(_) => {}
            None => return "",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_public_class_names_the_file_and_the_class_with_main_is_run() {
        for (source, file_name, main) in [
            ("public final class A { public static void main(String[] a) {} }", "A.java", "A"),
            ("class Edge { public class B {} } class C { static void main() {} }", "C.java", "C"),
            ("package a.b; public class D {} class E { void main() {} }", "D.java", "a.b.E"),
            ("class T { void main() {} } public class F { void main() {} }", "F.java", "F"),
            (
                "// public class X\n/* class Y { */ class G { char c = '{'; String s = \"\\\"{\"; }
                 class H { void main() {} }",
                "H.java",
                "H",
            ),
            ("void main() {}", "Main.java", "Main"),
        ] {
            let entry = entry(source.as_bytes());
            assert_eq!((&*entry.file_name, &*entry.main), (file_name, main), "{source}");
        }
    }
}
