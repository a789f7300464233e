//! Reads a Rust file's tokens into its [`Outline`].

use super::lex::{Kind, Token};
use super::outline::{Argument, Binding, Call, Import, Outline, Path, Role, Scope, Segment, UseItem, is_constant};
use super::program::join;
use gptags_format::text::span_in;
use std::ops::Range;

impl Outline {
    pub(crate) fn new(file: &str, text: &str, tokens: &[Token], comments: &[Token]) -> Self {
        let mut outline = Self { scopes: vec![Scope { is_module: true, ..Scope::default() }], ..Self::default() };
        for comment in comments {
            let words = text[comment.span.clone()].split(|c: char| !c.is_ascii_alphanumeric() && !"_:".contains(c));
            let paths = words.filter(|word| word.contains("tags::"));
            outline.in_comments.extend(paths.map(|path| Segment { name: path.to_owned(), span: span_in(text, path) }));
        }
        for call in tokens.windows(3) {
            if matches!(&text[call[0].span.clone()], "register" | "register_defaults")
                && let Some(list) = call[2].literal(text)
            {
                outline.registered.extend(list.text.split_whitespace().map(str::to_owned));
            }
        }
        Reader { outline: &mut outline, text, tokens, file, open: vec![(0, Brace::Block)], macro_rules: 0..0 }.read();
        outline
    }
}

/// What an opening brace starts.
enum Brace {
    Block,
    Enum,
    /// A trait or an `impl`, with the index of the token that names its type.
    Impl(usize),
    Module(String),
}

struct Reader<'a> {
    outline: &'a mut Outline,
    text: &'a str,
    tokens: &'a [Token],
    /// The file's path from the root.
    file: &'a str,
    /// The scopes that are open, outermost first.
    open: Vec<(usize, Brace)>,
    /// The byte offsets of the latest `macro_rules!`.
    macro_rules: Range<usize>,
}

impl<'a> Reader<'a> {
    fn is(&self, at: usize, kind: Kind) -> bool {
        self.tokens.get(at).is_some_and(|token| token.kind == kind)
    }

    /// The identifier at an index, or nothing.
    fn word(&self, at: usize) -> &'a str {
        if self.is(at, Kind::Ident) { &self.text[self.tokens[at].span.clone()] } else { "" }
    }

    fn segment(&self, at: usize) -> Segment {
        Segment { name: self.word(at).to_owned(), span: self.tokens[at].span.clone() }
    }

    fn scope(&self) -> usize {
        self.open[self.open.len() - 1].0
    }

    fn bind(&mut self, name: &str, binding: Binding) {
        let scope = self.scope();
        self.outline.scopes[scope].names.entry(name.to_owned()).or_default().push(binding);
    }

    fn push(&mut self, absolute: bool, segments: Vec<Segment>, role: Role) {
        let in_macro_rules = self.macro_rules.contains(&segments[0].span.start);
        self.outline.paths.push(Path { scope: self.scope(), absolute, segments, role, in_macro_rules });
    }

    fn enter(&mut self, brace: Brace) {
        let scope = self.outline.scopes.len();
        if let Brace::Module(name) = &brace {
            self.bind(name, Binding::Module(scope));
        }
        let is_module = matches!(brace, Brace::Module(_));
        self.outline.scopes.push(Scope { outer: Some(self.scope()), is_module, ..Scope::default() });
        self.open.push((scope, brace));
    }

    fn read(mut self) {
        let (mut at, mut next_brace) = (0, Brace::Block);
        while let Some(token) = self.tokens.get(at) {
            let (name, before) = (self.word(at + 1), at.wrapping_sub(1));
            at = match (token.kind, self.word(at)) {
                (Kind::Punct(b'{'), _) => {
                    let brace = std::mem::replace(&mut next_brace, Brace::Block);
                    self.enter(if let Brace::Impl(_) = brace { Brace::Impl(before) } else { brace });
                    at + 1
                }
                (Kind::Punct(b'}'), _) if self.open.len() > 1 => {
                    self.open.pop();
                    at + 1
                }
                (Kind::Str | Kind::RawStr(_), _) => {
                    self.captures(token.span.clone());
                    at + 1
                }
                (_, "use") => self.use_item(at, at + 1).unwrap_or(at + 1),
                (_, "extern") if name == "crate" => self.use_item(at, at + 2).unwrap_or(at + 1),
                (_, "mod") if !name.is_empty() => {
                    match self.is(at + 2, Kind::Punct(b'{')) {
                        true => next_brace = Brace::Module(name.to_owned()),
                        false => self.declare(at, name),
                    }
                    at + 2
                }
                (_, "macro_rules") => {
                    self.outline.macros.push(self.word(at + 2).to_owned());
                    if !self.macro_rules.contains(&token.span.start) {
                        let end = self.tokens.get(self.end_of_list(at + 4, |_| false));
                        self.macro_rules = token.span.start..end.map_or(self.text.len(), |end| end.span.end);
                    }
                    at + 1
                }
                (_, "impl") if self.starts_item(at) => {
                    next_brace = Brace::Impl(0);
                    at + 1
                }
                (_, keyword @ ("const" | "static" | "struct" | "enum" | "type" | "trait")) if !name.is_empty() => {
                    match keyword {
                        // That of `tag_enum!` has no braces.
                        "enum" if self.is(at + 2, Kind::Punct(b'=')) => {
                            at += 2;
                            continue;
                        }
                        "enum" => next_brace = Brace::Enum,
                        "trait" => next_brace = Brace::Impl(0),
                        _ => {}
                    }
                    let at = at + usize::from(name == "mut");
                    // The items of an `impl` or a trait are not in scope in its functions, so they hide no name.
                    if is_constant(self.word(at + 1)) && !matches!(self.open.last(), Some((_, Brace::Impl(_)))) {
                        self.bind(self.word(at + 1), Binding::Item);
                    }
                    at + 2
                }
                // A field or a method, but not the end of a range.
                (Kind::Ident, _)
                    if self.is(before, Kind::Punct(b'.')) && !self.is(at.wrapping_sub(2), Kind::Punct(b'.')) =>
                {
                    at + 1
                }
                (Kind::Ident, _) => self.path(at),
                _ => at + 1,
            };
        }
    }

    /// Whether an `impl` starts an item, and not a type.
    fn starts_item(&self, at: usize) -> bool {
        let before = self.tokens.get(at.wrapping_sub(1)).map(|token| token.kind);
        matches!(before, None | Some(Kind::Punct(b'{' | b'}' | b'(' | b']' | b';'))) || self.word(at - 1) == "unsafe"
    }

    /// From `at` on, the index of the first token outside inner brackets that closes a bracket or for which `ends` holds.
    fn end_of_list(&self, at: usize, ends: impl Fn(usize) -> bool) -> usize {
        let mut depth = 0;
        let end = (at..self.tokens.len()).find(|&at| {
            let is_outermost = depth == 0;
            match self.tokens[at].kind {
                Kind::Punct(b'(' | b'[' | b'{') => depth += 1,
                Kind::Punct(b')' | b']' | b'}') => depth -= 1,
                _ => {}
            }
            depth < 0 || (is_outermost && ends(at))
        });
        end.unwrap_or(self.tokens.len())
    }

    /// The index of the nearest bracket before `at` that is still open there.
    fn opening(&self, at: usize, open: u8, close: u8) -> usize {
        let mut depth = 0;
        let found = (0..at).rev().find(|&at| {
            depth += i32::from(self.is(at, Kind::Punct(close))) - i32::from(self.is(at, Kind::Punct(open)));
            depth < 0
        });
        found.unwrap_or(0)
    }

    fn path(&mut self, first: usize) -> usize {
        let mut last = first;
        while self.is(last + 1, Kind::Separator) && self.is(last + 2, Kind::Ident) {
            last += 2;
        }
        let absolute = self.is(first.wrapping_sub(1), Kind::Separator);
        // In `Vec::<T>::NEW` the `::` continues a path, but in `=> ::gptags::..` it starts one.
        let before = if absolute { &self.text[..self.tokens[first - 1].span.start] } else { "" };
        let continued = before.ends_with('>') && !before.ends_with("=>");
        let kind = |at: usize| self.tokens.get(at).map(|token| token.kind);
        let is_declared_variant = first == last && matches!(self.open.last(), Some((_, Brace::Enum)));
        let role = match (kind(last + 1), kind(last + 2)) {
            _ if continued => None,
            (Some(Kind::Punct(b'!')), Some(Kind::Punct(b'(' | b'[' | b'{'))) => self.macro_call(last),
            (Some(Kind::Separator), Some(Kind::Punct(b'$' | b'#' | b'['))) => Some(Role::Unfinished),
            _ if is_constant(self.word(last)) => (!is_declared_variant).then_some(Role::Expression),
            _ => (first < last && self.word(last - 2).starts_with(char::is_uppercase)).then_some(Role::Member),
        };
        if let Some(role) = role {
            let mut segments: Vec<Segment> = (first..=last).step_by(2).map(|at| self.segment(at)).collect();
            let in_impl = |(_, brace): &(usize, Brace)| if let Brace::Impl(at) = brace { Some(*at) } else { None };
            if segments[0].name == "Self"
                && let Some(at) = self.open.iter().rev().find_map(in_impl).filter(|&at| self.is(at, Kind::Ident))
            {
                segments[0].name = self.word(at).to_owned();
            }
            self.push(absolute, segments, role);
        }
        last + 1
    }

    /// Notes the call of the macro whose name is at an index, if it could be one of gptags'.
    fn macro_call(&mut self, name: usize) -> Option<Role> {
        let (mut first, index) = (name + 3, self.outline.calls.len());
        if self.word(name) == "tag_enum" {
            first = self.end_of_list(first, |at| self.word(at) == "enum") + 3;
        }
        let call = self.arguments(first)?;
        if self.word(name) == "tag_enum" {
            self.bind(self.word(first - 2), Binding::Enum(index));
            self.outline.enums.push(self.word(first - 2).to_owned());
        } else if self.word(name) == "vocabulary" || call[0].text.text.ends_with(".gptags") {
            self.outline.may_be_library = true;
        }
        self.outline.calls.push(call);
        Some(Role::Macro(index))
    }

    /// The string at an index, and the entries that follow it if they look like those of `collection!`.
    fn arguments(&self, mut at: usize) -> Option<Call> {
        let literal = |at: usize| self.tokens.get(at)?.literal(self.text);
        // A comma alone does not end a value, since `f::<A, B>()` has one.
        let ends_entry = |at: usize| self.is(at, Kind::Punct(b',')) && literal(at + 1).is_some();
        let mut call = Vec::new();
        while let Some(text) = literal(at) {
            let has_value = self.is(at + 1, Kind::Punct(b':'));
            let is_alone = has_value && !self.is(at + 3, Kind::Punct(b'.'));
            call.push(Argument { text, has_value, name: is_alone.then(|| literal(at + 2)).flatten() });
            let end = if has_value { self.end_of_list(at + 2, ends_entry) } else { at + 1 };
            if !ends_entry(end) {
                break;
            }
            at = end + 1;
        }
        (!call.is_empty()).then_some(call)
    }

    fn captures(&mut self, string: Range<usize>) {
        let text = &self.text[string.clone()];
        for (brace, _) in text.match_indices('{') {
            let rest = &text[brace + 1..];
            let length = rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
            if length == 0 || !is_constant(&rest[..length]) || !rest[length..].starts_with(['}', ':']) {
                continue;
            }
            if text[..brace].bytes().rev().take_while(|&byte| byte == b'{').count() % 2 == 0 {
                let start = string.start + brace + 1;
                self.push(
                    false,
                    vec![Segment { name: rest[..length].to_owned(), span: start..start + length }],
                    Role::Capture,
                );
            }
        }
    }

    /// The index of the first attribute or the visibility of the item whose keyword is at `at`, and whether it is public.
    fn item_start(&self, mut at: usize) -> (usize, bool) {
        let restricted = self.is(at.wrapping_sub(1), Kind::Punct(b')')).then(|| self.opening(at - 1, b'(', b')'));
        let visibility = restricted.unwrap_or(at).wrapping_sub(1);
        let public = self.word(visibility) == "pub";
        if public {
            at = visibility;
        }
        while self.is(at.wrapping_sub(1), Kind::Punct(b']')) {
            let hash = self.opening(at - 1, b'[', b']').wrapping_sub(1);
            if !self.is(hash, Kind::Punct(b'#')) {
                break;
            }
            at = hash;
        }
        (at, public)
    }

    fn declare(&mut self, at: usize, name: &str) {
        let path = self.file;
        let folders = [path.trim_end_matches(".rs"), path.rsplit_once('/').map_or("", |(folder, _)| folder)];
        let inline = self
            .open
            .iter()
            .filter_map(|(_, brace)| if let Brace::Module(name) = brace { Some(name.as_str()) } else { None });
        let nested = inline.collect::<Vec<_>>().join("/");
        let attribute = (self.item_start(at).0..at).find(|&at| self.word(at) == "path" && self.is(at + 2, Kind::Str));
        let stem = name.trim_start_matches("r#");
        let names = match attribute {
            Some(at) => vec![self.text[self.tokens[at + 2].span.clone()].to_owned()],
            None => vec![format!("{stem}.rs"), format!("{stem}/mod.rs")],
        };
        let candidates =
            folders.iter().flat_map(|folder| names.iter().map(|name| join(&join(folder, &nested), name))).collect();
        self.bind(name, Binding::File(self.outline.declarations.len()));
        self.outline.declarations.push((self.scope(), candidates));
    }

    /// Reads the `use` item at `keyword`, whose tree starts at `first`. `None` if it is not a plain one.
    fn use_item(&mut self, keyword: usize, first: usize) -> Option<usize> {
        let (item, mut at) = (self.outline.use_items.len(), first);
        let (mut leaves, mut groups, mut segments) = (Vec::new(), Vec::new(), Vec::new());
        let (mut absolute, mut glob, mut alias, mut pending) = (false, false, None, false);
        loop {
            let shared = groups.last().copied().unwrap_or(0);
            match (self.tokens.get(at)?.kind, self.word(at)) {
                (Kind::Separator, _) => absolute |= segments.is_empty(),
                (Kind::Punct(b'$'), _) if self.word(at + 1) == "crate" => {}
                (_, "as") => (alias, at) = (Some(self.word(at + 1).to_owned()), at + 1),
                (_, "self") if !segments.is_empty() => pending = true,
                (Kind::Ident, _) => {
                    segments.push(self.segment(at));
                    pending = true;
                }
                (Kind::Punct(b'*'), _) => (glob, pending) = (true, true),
                (Kind::Punct(b'{'), _) if groups.len() < 64 => {
                    groups.push(segments.len());
                    pending = false;
                }
                (Kind::Punct(end @ (b',' | b'}' | b';')), _) => {
                    let import = Import { item, shared, glob: std::mem::take(&mut glob), alias: alias.take() };
                    if std::mem::take(&mut pending) && !segments.is_empty() {
                        leaves.push((absolute, segments.clone(), import));
                    }
                    match end {
                        b';' => break,
                        b'}' => drop(groups.pop()?),
                        _ => segments.truncate(shared),
                    }
                    absolute &= !segments.is_empty();
                }
                _ => return None,
            }
            at += 1;
        }
        let ((start, public), paths) = (self.item_start(keyword), self.outline.paths.len());
        let end = &self.tokens[at].span;
        let (span, tree) = (self.tokens[start].span.start..end.end, self.tokens[first].span.start..end.start);
        self.outline.use_items.push(UseItem { span, tree, public, leaves: paths..paths + leaves.len() });
        for (absolute, segments, import) in leaves {
            let (scope, path) = (self.scope(), self.outline.paths.len());
            match import.glob {
                true => self.outline.scopes[scope].globs.push(path),
                false => self
                    .bind(import.alias.as_ref().unwrap_or(&segments[segments.len() - 1].name), Binding::Import(path)),
            }
            self.push(absolute, segments, Role::Import(import));
        }
        Some(at + 1)
    }
}
