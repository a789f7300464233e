//! For an adapter or a console that words its own errors as gptags does. The wording may change between releases.

use gptags_format::{name, suggest};

/// A user's text as a message shows it: in backticks, on one line, and cut if it is long.
#[inline]
pub fn quoted(text: &str) -> String {
    name::quoted(text)
}

/// A question that offers the `known` words nearest to a wrong one, if any is near.
///
/// ```
/// use gptags::messages::did_you_mean;
///
/// assert_eq!(did_you_mean("Mull", ["Add", "Mul"]).unwrap(), "did you mean `Mul`?");
/// assert_eq!(did_you_mean("Plus", ["Add", "Mul"]), None);
/// ```
pub fn did_you_mean<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    suggest::did_you_mean(&suggest::nearest(wrong, known))
}
