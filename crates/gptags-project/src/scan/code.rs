//! Finds the tags in Rust source: macros, constants and strings.

use super::literal::{Literal, Quoting};
use super::names::Names;
use super::source::Source;
use super::text::mentioned;
use super::{Form, Hit, data};
use crate::problem::{Problem, ProblemKind, Severity};
use crate::project::Project;
use crate::rust::lex::{self, Kind, Token};
use crate::rust::manifest::{self, Package};
use crate::rust::outline::{self, Outline, Path, Role};
use crate::rust::resolve::{Macro, Resolved, Resolver, Target};
use gptags_build::load;
use gptags_format::document::Document;
use gptags_format::merge::{self, Merged, Scope};
use gptags_format::name;
use gptags_format::query::{self, Known, Spelling};
use std::collections::HashSet;
use std::ops::Range;

/// A crate that has its own tags, through `vocabulary!`.
#[derive(Debug)]
pub(crate) struct Library {
    pub package: usize,
    /// Its tag file's path from the root. The file may be one of the project's, or not.
    pub path: String,
    pub merged: Merged,
}

/// The project's Rust files. They are the first of a scan's sources, in the same order.
#[derive(Debug)]
pub(crate) struct Code {
    pub outline: Outline,
    pub packages: Vec<Package>,
    /// Each file's package.
    pub owners: Vec<usize>,
    /// Each file's tokens, without comments.
    pub tokens: Vec<Vec<Token>>,
    /// What each of the outline's paths means.
    pub resolved: Vec<Resolved>,
    pub libraries: Vec<Library>,
    /// What ends like a tag's constant, though it is unknown where it starts: the file, the span, the tag and the form.
    doubts: Vec<(usize, Range<usize>, usize, Form)>,
}

impl Code {
    pub fn read(project: &Project, sources: &[Source]) -> Self {
        let packages = manifest::packages(project.root(), project.found());
        let (mut outline, mut tokens, mut owners) = (Outline::default(), Vec::new(), Vec::new());
        let mut in_comments = Vec::new();
        for (file, Source { text, .. }) in sources.iter().enumerate() {
            let mut code = lex::tokens(text.as_str());
            for comment in code.iter().filter(|token| token.kind == Kind::Comment) {
                let words = text.as_str()[comment.span.clone()]
                    .split(|c: char| !c.is_ascii_alphanumeric() && !"_:".contains(c));
                in_comments
                    .extend(words.filter(|word| word.contains("tags::")).map(|path| (file, text.span_of(path), path)));
            }
            code.retain(|token| token.kind != Kind::Comment);
            outline.add(text.path(), text.as_str(), &code);
            tokens.push(code);
            owners.push(packages.iter().position(|package| text.path().starts_with(&package.folder)).unwrap_or(0));
        }
        outline.link();
        let mut resolver = Resolver::new(&outline, &packages, &owners, &project.merged().vocabulary);
        let resolved: Vec<Resolved> = (0..outline.paths.len()).map(|index| resolver.path(index)).collect();
        let unknown =
            (0..resolved.len()).filter(|&index| matches!(resolved[index].target, Target::Foreign | Target::Unbound));
        let mut doubts = Vec::new();
        for path in unknown.map(|index| &outline.paths[index]) {
            let tag = ends_like_constant(&mut resolver, path.segments.iter().map(|segment| segment.name.as_str()));
            doubts.extend(tag.map(|tag| (path.file, path.span(), tag, Form::Constant)));
        }
        for (file, span, path) in in_comments {
            doubts.extend(
                ends_like_constant(&mut resolver, path.split("::")).map(|tag| (file, span, tag, Form::Mention)),
            );
        }
        let mut code = Self { outline, packages, owners, tokens, resolved, libraries: Vec::new(), doubts };
        let calls = code.calls().filter(|(_, _, kind, _)| *kind == Macro::Vocabulary);
        let libraries = calls.map(|(path, argument, ..)| {
            let package = code.owners[path.file];
            let path =
                outline::join(&code.packages[package].folder, &sources[path.file].text.as_str()[argument.span.clone()]);
            let document = project
                .file(&path)
                .cloned()
                .unwrap_or_else(|_| load::read_document(&path, &project.root().join(&path)));
            Library { package, path, merged: merge::merge([&Document { registered: true, ..document }], Scope::Whole) }
        });
        code.libraries = libraries.collect();
        code
    }

    /// The library that a file belongs to.
    pub fn library(&self, file: usize) -> Option<&Library> {
        self.libraries.iter().find(|library| self.owners.get(file) == Some(&library.package))
    }

    /// Each call of one of gptags' macros, its string, and whether the macro is in scope without coming from gptags.
    fn calls(&self) -> impl Iterator<Item = (&Path, &Token, Macro, bool)> {
        let own: HashSet<_> =
            self.outline.macros.iter().map(|(file, name)| (self.owners[*file], name.as_str())).collect();
        self.outline.paths.iter().zip(&self.resolved).filter_map(move |(path, resolved)| {
            let Role::Macro(argument) = &path.role else { return None };
            let (package, name) = (self.owners[path.file], path.last().name.as_str());
            let dependencies = &self.packages[package].dependencies;
            // `#[macro_use]`, a prelude of some other crate, or `vocabulary!` may have brought it.
            let may_be_ours = !own.contains(&(package, name))
                && (dependencies.is_empty() || dependencies.values().any(|package| package.starts_with("gptags")));
            match resolved.target {
                Target::Macro(kind) => Some((path, argument, kind, false)),
                Target::Unbound | Target::Module(_) if may_be_ours => Some((path, argument, Macro::named(name)?, true)),
                _ => None,
            }
        })
    }

    /// Adds each file's hits, and the faults that only the compiler would find.
    pub fn hits(
        &self,
        project: &Project,
        names: &Names<'_>,
        sources: &[Source],
        hits: &mut [Vec<Hit>],
    ) -> Vec<Problem> {
        let mut problems = Vec::new();
        let mut arguments = HashSet::new();
        for (path, argument, kind, unbound) in self.calls() {
            arguments.insert((path.file, argument.span.start));
            let text = &sources[path.file].text;
            let Some((span, quoting)) = data::of_token(argument) else { continue };
            let literal = Literal::new(text.as_str(), span, quoting);
            let library = self.library(path.file).filter(|_| unbound);
            let hit =
                |span, in_query| Hit { in_query, local: library.is_some(), ..literal.hit(span, Form::Macro, true) };
            let mut fault = |kind, message: String, span| {
                problems.push(Problem::new(Severity::Error, kind, message, "").at(text, literal.in_file(span)));
            };
            match (kind, name::validate(&literal.text)) {
                (Macro::Vocabulary, _) => {}
                (Macro::Tag, Ok(())) => hits[path.file].push(hit(0..literal.text.len(), false)),
                (Macro::Tag, Err(error)) => {
                    let message = format!("{} is not a legal tag name: {error}", name::quoted(&literal.text));
                    fault(ProblemKind::UnknownTag, message, 0..literal.text.len());
                }
                (Macro::Query, _) => {
                    let checked = query::parse(&literal.text).and_then(|nodes| {
                        hits[path.file]
                            .extend(mentioned(query::tags(&nodes)).into_iter().map(|(span, bare)| hit(span, bare)));
                        let merged = library.map_or(project.merged(), |library| &library.merged);
                        query::resolve(&nodes, &mut |spelling| Ok(known(merged, spelling)))
                    });
                    if let Err(error) = checked {
                        fault(ProblemKind::Query, error.message, error.span);
                    }
                }
            }
        }
        for (file, tokens) in self.tokens.iter().enumerate() {
            let strings = tokens.iter().filter_map(data::of_token);
            for (span, quoting) in strings.filter(|(span, _)| !arguments.contains(&(file, span.start))) {
                let (text, first) = (sources[file].text.as_str(), hits[file].len());
                // Here the code itself says that even a single word is a tag.
                let declared =
                    text[..span.start].ends_with("Tag::from_name(\"") || text[span.end..].starts_with("\".parse::<Tag");
                names.in_value(&Literal::new(text, span, quoting), &|| declared, &mut hits[file]);
                hits[file][first..].iter_mut().for_each(|hit| hit.certain |= declared);
            }
        }
        self.constants(project, sources, hits, &mut problems);
        problems
    }

    fn constants(&self, project: &Project, sources: &[Source], hits: &mut [Vec<Hit>], problems: &mut Vec<Problem>) {
        let vocabulary = &project.merged().vocabulary;
        let mut add = |file: usize, span, tag: usize, form, certain| {
            let (name, quoting) = (vocabulary.name(tag).to_owned(), Quoting::Tight);
            hits[file].push(Hit { span, name, form, certain, quoting, in_query: false, local: false });
        };
        for (file, span, tag, form) in self.doubts.iter().cloned() {
            add(file, span, tag, form, false);
        }
        for (path, resolved) in self.outline.paths.iter().zip(&self.resolved) {
            match resolved.target {
                Target::Constant(tag) => add(path.file, path.span(), tag, Form::Constant, true),
                Target::Missing(parent, at) => {
                    let segment = &path.segments[at];
                    let under =
                        parent.map_or("at the top".to_owned(), |parent| format!("under `{}`", vocabulary.name(parent)));
                    let message = format!("no tag {under} has the constant or module `{}`", segment.name);
                    let problem = Problem::new(
                        Severity::Error,
                        ProblemKind::UnknownTag,
                        message,
                        "add the tag, or correct the path",
                    );
                    problems.push(problem.at(&sources[path.file].text, segment.span.clone()));
                }
                _ => {}
            }
        }
        problems.dedup();
    }

    /// The names that the source registers at run time.
    pub fn registered(&self, sources: &[Source]) -> Vec<String> {
        let mut names = Vec::new();
        for (tokens, source) in self.tokens.iter().zip(sources) {
            let text = source.text.as_str();
            for call in
                tokens.windows(3).filter(|call| matches!(&text[call[0].span.clone()], "register" | "register_defaults"))
            {
                if let Some((span, quoting)) = data::of_token(&call[2]) {
                    names.extend(Literal::new(text, span, quoting).text.split_whitespace().map(str::to_owned));
                }
            }
        }
        names
    }
}

/// An unknown name is reported where its hit is, so here it only has no type.
fn known(merged: &Merged, spelling: Spelling<'_>) -> Known {
    let index = if let Spelling::Name(name) = spelling { merged.resolve(name) } else { None };
    Known { id: 0, value_type: index.map(|index| merged.vocabulary.value_type(merged.vocabulary.name(index))) }
}

fn ends_like_constant<'a>(resolver: &mut Resolver<'_>, segments: impl Iterator<Item = &'a str>) -> Option<usize> {
    let mut segments = segments.skip_while(|segment| *segment != "tags").skip(1);
    let end = segments.try_fold(Target::Tags(None), |target, segment| match target {
        Target::Tags(parent) => resolver.member(parent, segment),
        _ => None,
    });
    if let Some(Target::Constant(tag)) = end { Some(tag) } else { None }
}
