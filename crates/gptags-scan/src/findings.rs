//! What a file turns out to say about a project's tags.

use crate::literal::Quoting;
use gptags_format::diagnostic::Diagnostic;
use std::ops::Range;

/// What one file says about a project's tags.
#[derive(Debug, Default)]
pub struct Findings {
    /// The uses, in reading order.
    pub uses: Vec<Use>,
    /// What the compiler or a loader would refuse, other than the unknown names among the uses. They have a span, but no
    /// place yet. In a plain Rust string they are warnings.
    pub errors: Vec<Diagnostic>,
}

/// How a file names a tag.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// In one of gptags' macros.
    Macro,
    /// By its constant in `gptags::tags`, or its variant of a `tag_enum!`.
    Constant,
    /// As a string, a cell or an item of a list.
    #[default]
    Text,
    /// In a rule that is written as text.
    Query,
    /// Anywhere else: in a comment, a sentence or a document.
    Mention,
}

impl Form {
    /// One word for it, in lower case.
    pub fn name(self) -> &'static str {
        ["macro", "constant", "text", "query", "mention"][self as usize]
    }
}

/// Why a name may not mean a tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// It has one segment, and nothing around it asks for a tag.
    OrdinaryWord,
    /// It is in a comment, a sentence or a document.
    Mention,
    /// It is a Rust path that only ends like a constant's.
    Untraced,
    /// It is in a Rust string that is not given straight to gptags.
    RustString,
    /// Its file is not a data file.
    NotData,
    /// A game saved its file.
    Saved,
    /// Its file does not parse.
    BrokenFile,
    /// The text around it is not a rule, or is one that does not parse.
    NotARule,
    /// A script loads a module or a file of this name.
    Module,
    /// A script joins its string to another.
    Fragment,
}

impl Doubt {
    /// The reason, as the end of a sentence.
    pub fn reason(self) -> &'static str {
        match self {
            Self::OrdinaryWord => "it may be an ordinary word",
            Self::Mention => "it is only mentioned here",
            Self::Untraced => "this path cannot be traced to gptags",
            Self::RustString => "this string is not given straight to gptags",
            Self::NotData => "this is not one of the data files",
            Self::Saved => "this file is a save",
            Self::BrokenFile => "this file does not parse",
            Self::NotARule => "this text does not read as a rule",
            Self::Module => "it names a module or a file here",
            Self::Fragment => "this string is joined to another",
        }
    }
}

/// A name in a file that is a tag, or seems to be meant as one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Use {
    /// Its byte offsets in the file's text.
    pub span: Range<usize>,
    /// The name that is written, which may be an old or an unknown one.
    pub name: String,
    /// The tag that it means today, as an index into [`Names::all`](crate::Names::all).
    pub tag: Option<usize>,
    /// How it is written.
    pub form: Form,
    /// Why it may mean something else.
    pub doubt: Option<Doubt>,
    /// How the string around it is quoted.
    pub quoting: Quoting,
    /// It stands in a rule, without quotes of its own.
    pub in_query: bool,
    /// It stands in a rule.
    pub in_rule: bool,
    /// The rule needs an effect of the library here, as `apply` does.
    pub is_effect: bool,
    /// It is in a macro that a library's `vocabulary!` defined.
    pub in_library_macro: bool,
    /// It is the family of a `tag_enum!`, which uses each child too.
    pub uses_children: bool,
    /// It is a string on a line that says `gptags:ignore`.
    pub ignored: bool,
}

impl Use {
    /// A use that is certain.
    pub(crate) fn new(span: Range<usize>, name: &str, form: Form) -> Self {
        Self { span, name: name.to_owned(), form, ..Self::default() }
    }

    /// Makes it uncertain, if there is a doubt.
    pub(crate) fn with_doubt(self, doubt: Option<Doubt>) -> Self {
        Self { doubt: doubt.or(self.doubt), ..self }
    }

    /// False if it may mean something else. `check` passes over those, and a rename lists them and leaves them.
    pub fn is_certain(&self) -> bool {
        self.doubt.is_none()
    }
}
