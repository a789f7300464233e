//! Finds the tags in a Rust file's macro calls and constants.

use super::outline::Role;
use super::program::{Id, Program, join};
use super::resolve::{Constants, Macro, Resolver, Target};
use crate::literal::Literal;
use crate::{Findings, Form, Names, Use};
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::name;
use gptags_format::rule::{self, Known, Spelling};
use gptags_format::vocabulary::Vocabulary;
use std::ops::Range;

impl Program {
    /// For each call of `vocabulary!`: the index of its package, and the path from the root of the file that it names.
    pub fn library_files(&self) -> Vec<(usize, String)> {
        let (no_tags, no_constants) = (Vocabulary::default(), Constants::default());
        let mut resolver = Resolver::new(self, &no_tags, &no_constants);
        let mut libraries = Vec::new();
        for (file, source) in self.files.iter().enumerate() {
            for id in source.outline.library_calls.iter().map(|&index| Id { file, index }) {
                if let Some((Macro::Vocabulary, (argument, _))) = self.macro_call(id, resolver.path(id).target) {
                    libraries.push((source.package, join(&self.package(file).folder, &argument.text)));
                }
            }
        }
        libraries
    }

    /// Which of gptags' macros a path calls, and with what string.
    fn macro_call(&self, id: Id, target: Target) -> Option<(Macro, &(Literal, Range<usize>))> {
        let (file, path) = (&self.files[id.file], self.path(id));
        let Role::Macro(argument) = path.role else { return None };
        let dependencies = &self.package(id.file).dependencies;
        // A macro that no `use` brings may come from `#[macro_use]`, another crate's prelude, or `vocabulary!`.
        let may_be_ours = || {
            !self.macros.contains(&(file.package, path.last().name.clone()))
                && (dependencies.is_empty() || dependencies.values().any(|package| package.starts_with("gptags")))
        };
        let kind = match target {
            Target::Macro(kind) => kind,
            Target::Unbound | Target::Module(_) => Macro::named(&path.last().name).filter(|_| may_be_ours())?,
            _ => return None,
        };
        Some((kind, &file.outline.arguments[argument]))
    }
}

/// Adds a file's uses in macros and constants, with their errors. Returns the spans of those macros' strings.
pub(crate) fn find(program: &Program, file: usize, names: &Names<'_>, findings: &mut Findings) -> Vec<Range<usize>> {
    let (vocabulary, source) = (names.built, &program.files[file]);
    let mut resolver = Resolver::new(program, vocabulary, names.constants);
    let mut arguments = Vec::new();
    for id in program.paths(file) {
        let (path, target) = (program.path(id), resolver.path(id).target);
        if let Some((kind, (argument, span))) = program.macro_call(id, target) {
            arguments.push(span.clone());
            let is_imported = matches!(target, Target::Macro(_));
            let library = names.libraries.iter().find(|library| library.package == source.package && !is_imported);
            let mut uses = Vec::new();
            let checked =
                in_macro(kind, argument, library.map_or(vocabulary, |library| &library.vocabulary), &mut uses);
            findings.errors.extend(checked.err());
            findings.uses.extend(uses.into_iter().map(|found| Use { in_library_macro: library.is_some(), ..found }));
        }
        let constant = |tag, certain| Use::new(path.span(), vocabulary.name(tag), Form::Constant, certain);
        match target {
            Target::Constant(tag) => findings.uses.push(constant(tag, true)),
            Target::Foreign | Target::Unbound => {
                let tag = ends_like_constant(names, path.segments.iter().map(|segment| segment.name.as_str()));
                findings.uses.extend(tag.map(|tag| constant(tag, false)));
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
        let tag = ends_like_constant(names, path.name.split("::"));
        findings.uses.extend(tag.map(|tag| Use::new(path.span.clone(), vocabulary.name(tag), Form::Mention, false)));
    }
    // The leaves of one `use` tree share their first segments, and so an error in those.
    findings.errors.dedup();
    findings.depends_on = resolver.consulted;
    arguments
}

/// Adds the uses in a macro's string. An unknown name is no error here, since `check` reports those for every use.
fn in_macro(kind: Macro, argument: &Literal, vocabulary: &Vocabulary, uses: &mut Vec<Use>) -> Result<(), Diagnostic> {
    let (text, whole) = (argument.text.as_str(), 0..argument.text.len());
    let in_file = |error: Diagnostic| Diagnostic { span: argument.in_file(error.span.clone()), ..error };
    match kind {
        Macro::Vocabulary => {}
        Macro::Tag => {
            name::check(text).map_err(|error| in_file(error.at_span(whole.clone())))?;
            uses.push(argument.use_at(whole, Form::Macro));
        }
        Macro::Query => {
            let nodes = rule::parse(text, rule::Form::Query).map_err(in_file)?;
            uses.extend(argument.uses_in_rule(rule::tags(&nodes), Form::Macro));
            rule::resolve(&nodes, &mut TypesOnly(vocabulary)).map_err(in_file)?;
        }
    }
    Ok(())
}

/// Gives a rule the types of its tags, and accepts every name.
struct TypesOnly<'v>(&'v Vocabulary);

impl<'v> rule::Names<'v> for TypesOnly<'v> {
    fn tag(&mut self, spelling: Spelling<'_>) -> Result<Known<'v>, String> {
        let tag = if let Spelling::Name(name) = spelling { self.0.resolve(name) } else { None };
        Ok(Known { value_type: tag.map(|tag| self.0.value_type(self.0.name(tag))), ..Known::id(0) })
    }

    fn scope(&mut self, _: &str) -> Result<(), String> {
        Ok(())
    }
}

/// The tag whose constant a path would be, if the `tags` in it were `gptags::tags`.
fn ends_like_constant<'a>(names: &Names<'_>, segments: impl Iterator<Item = &'a str>) -> Option<usize> {
    let mut segments = segments.skip_while(|segment| *segment != "tags").skip(1);
    let end = segments.try_fold(Target::Tags(None), |target, segment| match target {
        Target::Tags(parent) => names.constants.member(names.built, parent, segment),
        _ => None,
    });
    if let Some(Target::Constant(tag)) = end { Some(tag) } else { None }
}
