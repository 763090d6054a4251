//! The checkers that come with testlib, which Polygon, Hydro and UOJ know by name.

use crate::problem::CheckerSpec;

/// Our own checker that gives the same verdicts, if there is one.
///
/// Testlib takes only one spelling of each integer, so comparing integers is comparing words.
pub fn equivalent(name: &str) -> Option<CheckerSpec> {
    let absolute = |error: &str| {
        CheckerSpec::KattisDefault(vec!["float_absolute_tolerance".into(), error.into()])
    };
    Some(match name {
        "wcmp" | "ncmp" | "icmp" | "hcmp" => CheckerSpec::Tokens,
        "yesno" | "nyesno" => CheckerSpec::IgnoreCase,
        "lcmp" => CheckerSpec::TokensByLine,
        "bcmp" => CheckerSpec::Exact,
        "rcmp4" => CheckerSpec::Float(1e-4),
        "rcmp6" | "dcmp" => CheckerSpec::Float(1e-6),
        "rcmp9" => CheckerSpec::Float(1e-9),
        "acmp" | "rcmp" => absolute("1.5e-6"),
        "rncmp" => absolute("1.5e-5"),
        _ => return None,
    })
}

/// Like [`equivalent`], for a package without the checker's source. If there is none, `unsupported`
/// is told so.
pub fn required(name: &str, unsupported: &mut Vec<String>) -> CheckerSpec {
    equivalent(name).unwrap_or_else(|| {
        unsupported.push(format!("it needs the judge's built-in checker {name:?}"));
        CheckerSpec::default()
    })
}

/// The name of the checker that is [`equivalent`] to `spec`.
///
/// # Errors
///
/// If there is none.
pub fn name_of(spec: &CheckerSpec) -> Result<&'static str, String> {
    let mut names = ["wcmp", "lcmp", "rcmp4", "rcmp6", "rcmp9"].into_iter();
    names.find(|name| equivalent(name).as_ref() == Some(spec)).ok_or_else(|| {
        "of the built-in ones, it has tokens, tokens-by-line, float:1e-4, float:1e-6 and float:1e-9".into()
    })
}
