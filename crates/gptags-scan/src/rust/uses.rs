//! Finds the tags in a Rust file's macro calls, constants and variants.

use super::outline::{Argument, Call, Role};
use super::program::{Id, Program, join};
use super::resolve::{Constants, Macro, Resolver, Target};
use crate::candidates::dotted_words;
use crate::names::LookUp;
use crate::{Doubt, Findings, Form, Names, Use, rules};
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::rule::{self, Names as _};
use gptags_format::value::ValueType;
use gptags_format::vocabulary::Vocabulary;
use std::collections::HashSet;
use std::ops::Range;

impl Program {
    /// For each call of `vocabulary!`: the index of its package, and the path from the root of the file that it names.
    pub fn library_files(&self) -> Vec<(usize, String)> {
        let mut libraries = Vec::new();
        for (file, source) in self.files.iter().enumerate().filter(|(_, source)| source.outline.may_be_library) {
            let calls = self.macro_calls(file).into_iter().filter(|(kind, ..)| *kind == Macro::Vocabulary);
            let paths = calls.map(|(.., call)| join(&self.package(file).folder, &call[0].text.text));
            libraries.extend(paths.map(|path| (source.package, path)));
        }
        libraries
    }

    /// A file's calls of gptags' macros, each with whether its path leads to gptags.
    pub(crate) fn macro_calls(&self, file: usize) -> Vec<(Macro, bool, &Call)> {
        let (no_tags, no_constants) = (Vocabulary::default(), Constants::default());
        let mut resolver = Resolver::new(self, &no_tags, &no_constants);
        let calls = self.paths(file).filter(|&id| matches!(self.path(id).role, Role::Macro(_))).filter_map(|id| {
            let target = resolver.path(id).target;
            self.macro_call(id, target).map(|(kind, call)| (kind, matches!(target, Target::Macro(_)), call))
        });
        calls.collect()
    }

    /// Which of gptags' macros a path calls, and with what.
    fn macro_call(&self, id: Id, target: Target) -> Option<(Macro, &Call)> {
        let (file, path) = (&self.files[id.file], self.path(id));
        let Role::Macro(call) = path.role else { return None };
        let dependencies = &self.package(id.file).dependencies;
        let has_own = || self.macros.contains(&(file.package, path.last().name.clone()));
        // A macro that no `use` brings may come from `#[macro_use]`, another crate's prelude, or `vocabulary!`.
        let may_be_ours = || {
            !has_own()
                && (dependencies.is_empty() || dependencies.values().any(|package| package.starts_with("gptags")))
        };
        let kind = match target {
            Target::Macro(kind) if kind.has_common_name() && path.segments.len() == 1 && has_own() => return None,
            Target::Macro(kind) => kind,
            Target::Unbound | Target::Module(_) => Macro::named(&path.last().name).filter(|_| may_be_ours())?,
            _ => return None,
        };
        Some((kind, &file.outline.calls[call]))
    }
}

/// Adds a file's uses in macros and constants, with their errors. Returns the spans of those macros' strings, in order.
pub(crate) fn find(program: &Program, file: usize, names: &Names<'_>, findings: &mut Findings) -> Vec<Range<usize>> {
    let (vocabulary, source) = (names.built, &program.files[file]);
    let mut resolver = Resolver::new(program, vocabulary, names.constants);
    let mut strings = Vec::new();
    for id in program.paths(file) {
        let (path, target) = (program.path(id), resolver.path(id).target);
        if let Some((kind, call)) = program.macro_call(id, target) {
            let is_imported = matches!(target, Target::Macro(_));
            let library = names.libraries.iter().find(|library| library.package == source.package && !is_imported);
            if is_imported || library.is_some() || !kind.has_common_name() || names_something(call, names) {
                let (first, tags) = (findings.uses.len(), library.map_or(vocabulary, |library| &library.vocabulary));
                in_macro(kind, call, LookUp::new(tags), findings);
                findings.uses[first..].iter_mut().for_each(|found| found.in_library_macro = library.is_some());
                let held = call.iter().filter_map(|argument| argument.name.as_ref());
                strings.extend(call.iter().map(|argument| &argument.text).chain(held).map(|text| text.span()));
            }
        }
        let constant = |tag| Use::new(path.span(), vocabulary.name(tag), Form::Constant);
        match target {
            Target::Constant(tag) | Target::Variant(tag) => findings.uses.push(constant(tag)),
            Target::Foreign | Target::Unbound => {
                let tag = ends_like_constant(names, path.segments.iter().map(|segment| segment.name.as_str()));
                findings.uses.extend(tag.map(|tag| constant(tag).with_doubt(Some(Doubt::Untraced))));
            }
            Target::Missing(parent, at) => {
                let segment = &path.segments[at];
                let under = parent.map_or("at the top".to_owned(), |tag| format!("under `{}`", vocabulary.name(tag)));
                let message = format!("no tag {under} has the constant or module `{}`", segment.name);
                let error = Diagnostic::error(Kind::UnknownTag, message).help("add the tag, or correct the path");
                findings.errors.push(error.at_span(segment.span.clone()));
            }
            _ => {}
        }
    }
    for path in &source.outline.in_comments {
        let mention = |tag| Use::new(path.span.clone(), vocabulary.name(tag), Form::Mention);
        let found = ends_like_constant(names, path.name.split("::")).map(mention);
        findings.uses.extend(found.map(|found| found.with_doubt(Some(Doubt::Mention))));
    }
    strings.sort_by_key(|span| span.start);
    strings
}

/// Whether a call has a name of the project's in it, which shows that a macro of a common name is gptags'.
fn names_something(call: &Call, names: &Names<'_>) -> bool {
    call.iter()
        .map(|argument| argument.text.text.as_str())
        .any(|text| dotted_words(text).any(|word| names.is_known(word) || names.is_misspelt_tag(word, false)))
}

/// Adds the uses and errors in a macro call. An unknown tag is no error here, since `check` reports those for every use.
fn in_macro(kind: Macro, call: &Call, mut look_up: LookUp<'_>, findings: &mut Findings) {
    let text = &call[0].text;
    match kind {
        Macro::Vocabulary => {}
        Macro::Tag => text.check_name(Form::Macro, findings),
        Macro::Rule(form) => rules::check(text, form, Form::Macro, &mut look_up, findings),
        Macro::Scope => {
            let unknown = look_up.scope(&text.text).err();
            findings.errors.extend(unknown.map(|why| Diagnostic::error(Kind::UnknownTag, why).at_span(text.span())));
        }
        Macro::Enum => {
            let first = findings.uses.len();
            text.check_name(Form::Macro, findings);
            findings.uses[first..].iter_mut().for_each(|found| found.uses_children = true);
            if look_up.is_childless(&text.text) {
                let message = format!("`{}` has no children to be variants", text.text);
                findings.errors.push(Diagnostic::error(Kind::Type, message).help("add some").at_span(text.span()));
            }
        }
        Macro::Collection => {
            let mut seen = HashSet::new();
            for entry in call {
                entry.text.check_name(Form::Macro, findings);
                entry.name.iter().for_each(|held| held.check_name(Form::Macro, findings));
                let tag = look_up.known(&entry.text.text);
                if let Some(name) = tag.name.filter(|name| !seen.insert(*name)) {
                    let error = Diagnostic::error(Kind::Duplicate, format!("`{name}` is written twice"));
                    findings.errors.push(error.help("keep one").at_span(entry.text.span()));
                }
                findings.errors.extend(check_entry(entry, tag, &look_up).err());
            }
        }
    }
}

/// Checks the value of an entry of `collection!`, as far as that takes no compiler.
fn check_entry(entry: &Argument, tag: rule::Known<'_>, look_up: &LookUp<'_>) -> Result<(), Diagnostic> {
    let (Some(name), Some(value_type)) = (tag.name, tag.value_type) else { return Ok(()) };
    let error = |message, span| Err(Diagnostic::error(Kind::Type, message).at_span(span));
    match (&entry.name, value_type) {
        (Some(held), ValueType::Tag) => held.check_held(tag, look_up.known(&held.text)),
        (Some(held), _) => error(format!("`{name}` has the type {value_type}, which cannot hold a name"), held.span()),
        (None, ValueType::Tag) if !entry.has_value => {
            error(format!("`{name}` holds a tag, so it needs one: `\"{name}\": \"Some.Tag\"`"), entry.text.span())
        }
        _ => Ok(()),
    }
}

/// The tag whose constant a path would be, if the `tags` in it were `gptags::tags`.
fn ends_like_constant<'a>(names: &Names<'_>, segments: impl Iterator<Item = &'a str>) -> Option<usize> {
    let segments = segments.skip_while(|segment| *segment != "tags").skip(1);
    let end = names.constants.follow(names.built, Target::Tags(None), segments);
    if let Some(Target::Constant(tag)) = end { Some(tag) } else { None }
}
