//! A folder of sources as one program.

use std::fs;
use std::time::Duration;

use grundy::process::{self, Input, Limits, Options, Program, Runner, Sandbox};
use tempfile::TempDir;

use crate::common::{can_confine, has_tools};
use crate::programs::folder_of;

/// What the program in `root/p` prints, or why it cannot be built.
fn output(root: &TempDir, cache: &TempDir) -> Result<String, String> {
    process::use_launcher(env!("CARGO_BIN_EXE_grundy"));
    let mut options = Options::new(can_confine().then(|| Sandbox::new(&[], &[]).unwrap()));
    options.cache = Some(cache.path().into());
    let program = Program::prepare_with(&[root.path().join("p").into()], options);
    let limits = Limits { cpu: Duration::from_secs(60), ..Limits::default() };
    let runner = Runner::new(program.map_err(|error| error.to_string())?, limits).unwrap();
    Ok(String::from_utf8(runner.run(Input::Bytes(b"")).unwrap().stdout).unwrap())
}

fn output_of(files: &[(&str, &str)]) -> Result<String, String> {
    output(&folder_of(files), &TempDir::new().unwrap())
}

#[test]
fn several_c_files_are_built_together_and_again_when_any_header_changes() {
    let (cache, root) = (
        TempDir::new().unwrap(),
        folder_of(&[
            (
                "p/main.c",
                "#include <stdio.h>\n#include \"../one.h\"\nint two(void);\nint main(void) { printf(\"%d\", ONE + two()); }",
            ),
            ("p/more/two.c", "#include <two.h>\nint two(void) { return TWO; }"),
            ("p/two.h", "#define TWO 2"),
            ("p/helper.py", ""),
            ("one.h", "#define ONE 1"),
        ]),
    );
    let builds = || fs::read_dir(cache.path().join("builds")).unwrap().count();
    assert_eq!(output(&root, &cache).unwrap(), "3");
    let before = builds();
    assert_eq!((&*output(&root, &cache).unwrap(), builds()), ("3", before));
    for (header, text, sum) in
        [("one.h", "#define ONE 10", "12"), ("p/two.h", "#define TWO 20", "30")]
    {
        fs::write(root.path().join(header), text).unwrap();
        assert_eq!(output(&root, &cache).unwrap(), sum);
    }
    assert!(builds() > before);
}

#[test]
fn python_starts_in_its_main_file() {
    for main in ["p/__main__.py", "p/main.py", "p/z.py"] {
        let text = "import a\nif __name__ == '__main__':\n    print(a.WORD)";
        assert_eq!(output_of(&[("p/a.py", "WORD = 'yes'"), (main, text)]).unwrap(), "yes\n");
    }
}

#[test]
fn java_starts_in_the_class_with_main() {
    let main = "public class B { public static void main(String[] a) { System.out.print(A.N); } }";
    if has_tools(&["javac", "java"]) {
        let files = [("p/A.java", "public class A { static int N = 7; }"), ("p/B.java", main)];
        assert_eq!(output_of(&files).unwrap(), "7");
    }
}

#[test]
fn rust_and_go_may_have_several_files() {
    let rust = [
        ("p/a.rs", "pub const N: u8 = 7;"),
        ("p/main.rs", "mod a; fn main() { print!(\"{}\", a::N) }"),
    ];
    assert_eq!(output_of(&rust).unwrap(), "7");
    if has_tools(&["go"]) {
        let main = "package main\nimport \"os\"\nfunc main() { os.Stdout.WriteString(n) }";
        assert_eq!(
            output_of(&[("p/a.go", "package main\nconst n = \"7\""), ("p/b.go", main)]).unwrap(),
            "7"
        );
    }
}

#[test]
fn a_folder_that_cannot_be_built_says_why() {
    for (files, words) in [
        (&[("p/a.py", ""), ("p/b.py", "")][..], "none of its files is named as the main one"),
        (&[("p/run", ""), ("p/a.c", "")], "build or run script"),
        (&[("p/a.hs", "")], "no known language"),
        (
            &[("p/a.c", "#include \"testlib.h\"")],
            "testlib.h is missing: put a copy beside the source, or name a folder that has one with CXXFLAGS=-I",
        ),
    ] {
        let error = output_of(files).unwrap_err();
        assert!(error.contains(words), "{error}");
    }
}
