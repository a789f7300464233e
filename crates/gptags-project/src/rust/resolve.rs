//! What each path means, and by which way it reaches `gptags::tags`.

use super::manifest::Package;
use super::outline::{Binding, Outline, Role};
use gptags_build::idents::Idents;
use gptags_format::vocabulary::Vocabulary;
use std::collections::{HashMap, HashSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Macro {
    Tag,
    Query,
    Vocabulary,
}

impl Macro {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "tag" | "key" => Some(Self::Tag),
            "query" => Some(Self::Query),
            "vocabulary" => Some(Self::Vocabulary),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    /// The runtime, an adapter, or the prelude of one.
    Gptags,
    Macro(Macro),
    /// The module of a tag's children, or `gptags::tags` itself.
    Tags(Option<usize>),
    /// A tag's constant.
    Constant(usize),
    /// The segment at this index is not in that module of `gptags::tags`.
    Missing(Option<usize>, usize),
    /// A module of the project.
    Module(usize),
    /// Something else.
    Foreign,
    /// A name that nothing visible declares.
    Unbound,
}

/// How a path enters `gptags::tags`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Via {
    /// The segment is `tags` itself.
    Root,
    /// The segment is the name that this import binds.
    Import(usize),
    /// The segment is one of the names that this glob brings in.
    Glob(usize),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Resolved {
    pub target: Target,
    /// The index of the segment where it enters, and how.
    pub entry: Option<(usize, Via)>,
}

type Found = (Target, Option<Via>);

/// No real chain of re-exports is longer, and the stack must hold.
const DEPTH: usize = 64;

pub(crate) struct Resolver<'a> {
    outline: &'a Outline,
    packages: &'a [Package],
    /// Each file's package.
    owners: &'a [usize],
    vocabulary: &'a Vocabulary,
    idents: Option<Idents>,
    members: HashMap<Option<usize>, HashMap<String, Target>>,
    resolved: Vec<Option<Resolved>>,
    depth: usize,
}

impl<'a> Resolver<'a> {
    pub fn new(outline: &'a Outline, packages: &'a [Package], owners: &'a [usize], vocabulary: &'a Vocabulary) -> Self {
        let resolved = vec![None; outline.paths.len()];
        Self { outline, packages, owners, vocabulary, idents: None, members: HashMap::new(), resolved, depth: 0 }
    }

    pub fn path(&mut self, index: usize) -> Resolved {
        const UNBOUND: Resolved = Resolved { target: Target::Unbound, entry: None };
        if let Some(resolved) = self.resolved[index].or((self.depth == DEPTH).then_some(UNBOUND)) {
            return resolved;
        }
        // An import that is asked about while it is being resolved is no answer to its own question.
        self.resolved[index] = Some(UNBOUND);
        self.depth += 1;
        let resolved = self.walk(index);
        self.depth -= 1;
        *self.resolved[index].insert(resolved)
    }

    fn walk(&mut self, index: usize) -> Resolved {
        let path = &self.outline.paths[index];
        let (mut target, mut entry) = (Target::Unbound, None);
        for (at, segment) in path.segments.iter().enumerate() {
            let name = segment.name.as_str();
            let (next, via) = match target {
                _ if at == 0 => self.first(index),
                Target::Missing(..) => break,
                Target::Tags(parent) => (self.member(parent, name).unwrap_or(Target::Missing(parent, at)), None),
                Target::Gptags => in_gptags(name).unwrap_or((Target::Foreign, None)),
                Target::Module(module) if name == "super" => (self.parent(module), None),
                Target::Module(module) => {
                    self.lookup(module, name, path.scope, &mut HashSet::new()).unwrap_or((Target::Unbound, None))
                }
                _ => (Target::Foreign, None),
            };
            (target, entry) = (next, via.map(|via| (at, via)).or(entry));
        }
        Resolved { target, entry }
    }

    fn module(&self, scope: usize) -> usize {
        self.outline.around(scope).find(|&scope| self.outline.scopes[scope].is_module).unwrap_or(scope)
    }

    fn parent(&self, scope: usize) -> Target {
        self.outline.scopes[self.module(scope)]
            .outer
            .map_or(Target::Foreign, |outer| Target::Module(self.module(outer)))
    }

    fn first(&mut self, index: usize) -> Found {
        let outline = self.outline;
        let path = &outline.paths[index];
        let name = path.segments[0].name.as_str();
        let root = outline.around(path.scope).last().unwrap_or(path.scope);
        match name {
            "crate" => return (Target::Module(root), None),
            "self" => return (Target::Module(self.module(path.scope)), None),
            "super" => return (self.parent(path.scope), None),
            _ => {}
        }
        let is_item = path.segments.len() == 1 && !matches!(path.role, Role::Import(_));
        let dependency = self.dependency(path.file, name).filter(|_| !is_item);
        let module = self.module(path.scope);
        for scope in outline.around(path.scope).take_while(|_| !path.absolute) {
            let found = match dependency {
                Some(_) => self.named(scope, name, path.scope),
                None => self.lookup(scope, name, path.scope, &mut HashSet::new()),
            };
            match found {
                Some(found) => return found,
                None if scope == module => break,
                None => {}
            }
        }
        // `extern crate gptags as g;` at a crate's root names it everywhere.
        let renamed =
            || self.named(root, name, root).map(|(target, _)| target).filter(|target| *target == Target::Gptags);
        (dependency.or_else(renamed).unwrap_or(Target::Unbound), None)
    }

    fn dependency(&self, file: usize, name: &str) -> Option<Target> {
        let own = &self.packages[self.owners[file]];
        let package = match own.dependencies.get(name) {
            Some(package) => package,
            None if own.library.0 == name => &own.name,
            None if name == "gptags" => return Some(Target::Gptags),
            None => return matches!(name, "std" | "core" | "alloc").then_some(Target::Foreign),
        };
        let member = self.packages.iter().find(|member| member.name == *package);
        let library = member.and_then(|member| self.outline.files.iter().find(|file| file.path == member.library.1));
        Some(match library {
            _ if matches!(package.as_str(), "gptags" | "gptags-bevy" | "gptags-lua") => Target::Gptags,
            Some(file) => Target::Module(file.scope),
            None => Target::Foreign,
        })
    }

    fn is_visible(&self, import: usize, from: usize) -> bool {
        let path = &self.outline.paths[import];
        path.import().is_some_and(|import| self.outline.uses[import.item].public)
            || self.outline.around(from).any(|scope| scope == path.scope)
    }

    /// What a scope itself declares or imports by this name. A function or a macro may share it with a module.
    fn named(&mut self, scope: usize, name: &str, from: usize) -> Option<Found> {
        let mut other = None;
        for &binding in self.outline.scopes[scope].names.get(name)? {
            match binding {
                Binding::Module(module) => other = Some((Target::Module(module), None)),
                Binding::Item => other = other.or(Some((Target::Foreign, None))),
                Binding::Import(import) if self.is_visible(import, from) => match self.path(import).target {
                    target @ (Target::Tags(_) | Target::Constant(_)) => {
                        return Some((target, Some(Via::Import(import))));
                    }
                    Target::Unbound => {}
                    Target::Foreign | Target::Missing(..) => other = other.or(Some((Target::Foreign, None))),
                    target => other = Some((target, None)),
                },
                Binding::Import(_) => {}
            }
        }
        other
    }

    fn lookup(&mut self, scope: usize, name: &str, from: usize, seen: &mut HashSet<usize>) -> Option<Found> {
        let mut work = vec![scope];
        while let Some(scope) = work.pop() {
            if !seen.insert(scope) {
                continue;
            }
            if let Some(found) = self.named(scope, name, from) {
                return Some(found);
            }
            for &glob in &self.outline.scopes[scope].globs {
                let found = match self.is_visible(glob, from).then(|| self.path(glob).target) {
                    Some(Target::Tags(parent)) => {
                        self.member(parent, name).map(|target| (target, Some(Via::Glob(glob))))
                    }
                    Some(Target::Gptags) => in_gptags(name),
                    Some(Target::Module(module)) => {
                        work.push(module);
                        None
                    }
                    _ => None,
                };
                if found.is_some() {
                    return found;
                }
            }
        }
        None
    }

    /// The constant or the module of this name under a tag.
    pub fn member(&mut self, parent: Option<usize>, name: &str) -> Option<Target> {
        let vocabulary = self.vocabulary;
        let idents = self.idents.get_or_insert_with(|| Idents::new(vocabulary));
        let members = self.members.entry(parent).or_insert_with(|| {
            let constants = vocabulary.children(parent).map(|child| (idents.constant(child), Target::Constant(child)));
            let parents = vocabulary.children(parent).filter(|&child| vocabulary.family(child).len() > 1);
            constants.chain(parents.map(|child| (idents.module(child), Target::Tags(Some(child))))).collect()
        });
        members.get(name).copied()
    }
}

fn in_gptags(name: &str) -> Option<Found> {
    match name {
        "tags" => Some((Target::Tags(None), Some(Via::Root))),
        "prelude" | "gptags" => Some((Target::Gptags, None)),
        _ => Macro::named(name).map(|kind| (Target::Macro(kind), None)),
    }
}
