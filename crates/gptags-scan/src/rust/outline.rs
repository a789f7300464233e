//! The scopes, `use` items and paths of one Rust file. All indexes here count within that file.

use crate::literal::Literal;
use std::collections::HashMap;
use std::ops::Range;

/// What is kept of a Rust file.
#[derive(Debug, Default)]
pub struct Outline {
    /// The first is the file's own module.
    pub(crate) scopes: Vec<Scope>,
    /// The paths, in reading order.
    pub paths: Vec<Path>,
    /// The `use` items.
    pub use_items: Vec<UseItem>,
    /// The names that it gives to `registry::register`, which become tags at run time.
    pub registered: Vec<String>,
    /// The macro calls that start with a string, and those of `tag_enum!`.
    pub(crate) calls: Vec<Call>,
    /// The name of each enum that `tag_enum!` defines.
    pub enums: Vec<String>,
    /// Whether one of the calls may be `vocabulary!`.
    pub(crate) may_be_library: bool,
    /// The name of each `macro_rules!`.
    pub(crate) macros: Vec<String>,
    /// For each `mod name;`: its scope, and the files that it may mean.
    pub(crate) declarations: Vec<(usize, Vec<String>)>,
    /// The paths in comments that have `tags::` in them.
    pub(crate) in_comments: Vec<Segment>,
}

/// The strings that a macro is called with. There is at least one.
pub(crate) type Call = Vec<Argument>;

/// A string in a macro call, with what follows it after a `:` in `collection!`.
#[derive(Debug)]
pub(crate) struct Argument {
    pub text: Literal,
    pub has_value: bool,
    /// The value, if that is a string too.
    pub name: Option<Literal>,
}

/// A module or a block.
#[derive(Debug, Default)]
pub(crate) struct Scope {
    pub outer: Option<usize>,
    pub is_module: bool,
    pub names: HashMap<String, Vec<Binding>>,
    /// The paths of its `use ...::*`.
    pub globs: Vec<usize>,
}

/// What a name in a scope stands for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Binding {
    /// A path in a `use` item.
    Import(usize),
    /// The scope of a `mod name { }`.
    Module(usize),
    /// One of the file's `declarations`.
    File(usize),
    /// The index of a call of `tag_enum!`.
    Enum(usize),
    /// A constant or a type of the game's own.
    Item,
}

/// One name in a path.
#[derive(Clone, Debug)]
pub struct Segment {
    /// The name.
    pub name: String,
    /// Its byte offsets.
    pub span: Range<usize>,
}

/// A path that could mean something of gptags.
#[derive(Clone, Debug)]
pub struct Path {
    pub(crate) scope: usize,
    /// Whether it starts with `::`.
    pub absolute: bool,
    /// Its segments. In a `use` item, those before the braces too.
    pub segments: Vec<Segment>,
    /// Where it stands.
    pub role: Role,
    /// Whether it is in the body of a `macro_rules!`, so that its first name is looked up wherever that is called.
    pub in_macro_rules: bool,
}

/// Where a path stands.
#[derive(Clone, Debug)]
pub enum Role {
    /// In an expression or a pattern.
    Expression,
    /// As `Type::name`, which may be a variant of a `tag_enum!`. For `Self`, the type's name is given.
    Member,
    /// Before a part that a macro fills in, as in `hex::$name`.
    Unfinished,
    /// As `{NAME}` in a format string.
    Capture,
    /// In a macro call, with the index of that call.
    Macro(usize),
    /// In a `use` item.
    Import(Import),
}

/// One leaf of a `use` tree.
#[derive(Clone, Debug)]
pub struct Import {
    /// The index of its [`UseItem`].
    pub item: usize,
    /// How many of its segments stand before braces.
    pub shared: usize,
    /// Whether it ends in `*`.
    pub glob: bool,
    /// The name after `as`.
    pub alias: Option<String>,
}

/// A `use` item.
#[derive(Clone, Debug)]
pub struct UseItem {
    /// From its first attribute to after its `;`.
    pub span: Range<usize>,
    /// What stands between `use` and `;`.
    pub tree: Range<usize>,
    /// Whether it has any `pub`.
    pub public: bool,
    /// The indexes of its paths.
    pub leaves: Range<usize>,
}

impl Path {
    /// Its import, if it is in a `use` item.
    pub fn import(&self) -> Option<&Import> {
        if let Role::Import(import) = &self.role { Some(import) } else { None }
    }

    /// Its last segment.
    pub fn last(&self) -> &Segment {
        &self.segments[self.segments.len() - 1]
    }

    /// Its span, without the segments that it shares with others in a `use` tree.
    pub fn span(&self) -> Range<usize> {
        let first = self.import().map_or(0, |import| import.shared.min(self.segments.len() - 1));
        self.segments[first].span.start..self.last().span.end
    }
}

/// Whether a name is in capitals, as a tag's constant is.
pub fn is_constant(name: &str) -> bool {
    name != "_" && name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
}
