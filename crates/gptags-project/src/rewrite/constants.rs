//! Rewrites the paths of constants, and the `use` items that lead to them, so that the code compiles without a warning.

use super::{Rewrite, use_tree};
use crate::problem::{Problem, ProblemKind, Severity};
use crate::rust::lex::Kind;
use crate::rust::outline::{Path, Role};
use crate::rust::resolve::{Target, Via};
use crate::scan::Usages;
use crate::scan::code::Code;
use gptags_build::idents::Idents;
use gptags_format::name;
use gptags_format::vocabulary::Vocabulary;
use std::collections::{BTreeMap, HashMap};

/// The segments of something below `gptags::tags`.
type Route = Vec<String>;

/// What becomes of a path.
#[derive(Clone, Debug)]
enum Fate {
    /// It leads here. For an import, the second is the name that it then binds.
    Route(Route, String),
    /// An import that nothing needs any more.
    Dropped,
    /// Its tag is removed, which is for the user to mend.
    Dead,
}

pub(super) fn rewrite(rewrite: &mut Rewrite<'_>, after: &Vocabulary) {
    let usages = rewrite.usages;
    let code = &usages.code;
    let is_ours = |index: &usize| matches!(code.resolved[*index].target, Target::Tags(_) | Target::Constant(_));
    let ours: Vec<usize> = (0..code.resolved.len()).filter(is_ours).collect();
    if ours.is_empty() {
        return;
    }
    let mut users = HashMap::<usize, Vec<usize>>::new();
    for &index in &ours {
        if let Some((_, Via::Import(import) | Via::Glob(import))) = code.resolved[index].entry {
            users.entry(import).or_default().push(index);
        }
    }
    let (before, renaming) = (&rewrite.project.merged().vocabulary, rewrite.renaming);
    let idents = Idents::new(after);
    let mut planner = Planner {
        usages,
        code,
        before,
        after,
        idents,
        renaming,
        users,
        fates: HashMap::new(),
        claimed: HashMap::new(),
    };
    ours.iter().for_each(|&index| drop(planner.fate(index)));

    let mut items = BTreeMap::<usize, HashMap<usize, Option<use_tree::Leaf>>>::new();
    for index in ours {
        let path = &code.outline.paths[index];
        let (route, binding) = match (&planner.fates[&index], path.import()) {
            (Fate::Route(route, binding), _) => (route, binding),
            (Fate::Dropped, Some(import)) => {
                items.entry(import.item).or_default().insert(index, None);
                continue;
            }
            _ => continue,
        };
        let segments = planner.segments(index, route);
        let dependencies = &code.packages[code.owners[path.file]].dependencies;
        if segments[0] == "gptags" && path.segments[0].name != "gptags" && !dependencies.contains_key("gptags") {
            let message = format!("this becomes `{}`, but its package does not depend on gptags", segments.join("::"));
            let help = "add the dependency, or re-export the constant where this one came from";
            let lacking = Problem::new(Severity::Warning, ProblemKind::SideEffect, message, help);
            rewrite.notes.push(lacking.at(&usages.sources[path.file].text, path.span()));
        }
        if let Some(import) = path.import() {
            let alias = Some(binding.clone()).filter(|binding| !import.glob && segments.last() != Some(binding));
            if !segments.iter().eq(path.segments.iter().map(|segment| &segment.name)) {
                let leaf = use_tree::Leaf { segments, glob: import.glob, alias, absolute: path.absolute };
                items.entry(import.item).or_default().insert(index, Some(leaf));
            }
        } else if matches!(path.role, Role::Capture) && segments.len() > 1 {
            let help = format!("pass `{}` as an argument", segments.join("::"));
            let left = Problem::new(
                Severity::Warning,
                ProblemKind::NotRewritten,
                "a format string cannot hold the constant's new path",
                help,
            );
            rewrite.notes.push(left.at(&usages.sources[path.file].text, path.span()));
        } else if let Some((span, text)) = use_tree::in_place(path, &segments) {
            rewrite.patch(path.file, span, text);
        }
    }
    for (item, changes) in items {
        let item = &code.outline.uses[item];
        let file = code.outline.paths[item.leaves.start].file;
        for (span, text) in use_tree::patches(usages.sources[file].text.as_str(), item, &code.outline.paths, changes) {
            rewrite.patch(file, span, text);
        }
    }
}

struct Planner<'a> {
    usages: &'a Usages,
    code: &'a Code,
    before: &'a Vocabulary,
    after: &'a Vocabulary,
    idents: Idents,
    renaming: Option<(&'a str, &'a str)>,
    /// The paths that go through each import.
    users: HashMap<usize, Vec<usize>>,
    fates: HashMap<usize, Fate>,
    /// The names that imports have newly brought into each file, and what they stand for.
    claimed: HashMap<(usize, String), Route>,
}

impl Planner<'_> {
    fn module(&self, tag: &str) -> Option<Route> {
        let index = self.after.find(tag).filter(|&index| self.after.family(index).len() > 1)?;
        let mut route = self.idents.path(self.after, index);
        *route.last_mut()? = self.idents.module(index);
        Some(route)
    }

    /// Where a path's target is afterwards, if it still exists.
    fn route(&self, index: usize) -> Option<Route> {
        let renamed = |tag: usize| {
            let tag = self.before.name(tag);
            self.renaming.and_then(|(old, new)| name::renamed(tag, old, new)).unwrap_or_else(|| tag.to_owned())
        };
        match self.code.resolved[index].target {
            Target::Constant(tag) => Some(self.idents.path(self.after, self.after.find(&renamed(tag))?)),
            Target::Tags(Some(tag)) => self.module(&renamed(tag)),
            _ => Some(Vec::new()),
        }
    }

    /// Whether a name can come into a file without meeting another.
    fn is_free(&self, file: usize, name: &str) -> bool {
        let text = self.usages.sources[file].text.as_str();
        let (tokens, is_module) = (&self.code.tokens[file], name.bytes().any(|byte| byte.is_ascii_lowercase()));
        let kind = |at: usize| tokens.get(at).map(|token| token.kind);
        // A module does not meet a variable or a function of its name, only another module or an import.
        let is_local = |at: usize| {
            let in_use = |item: &crate::rust::outline::UseItem| {
                item.tree.contains(&tokens[at].span.start)
                    && self.code.outline.paths.get(item.leaves.start).is_some_and(|path| path.file == file)
            };
            kind(at + 1) != Some(Kind::Separator)
                && (at == 0 || &text[tokens[at - 1].span.clone()] != "mod")
                && !self.code.outline.uses.iter().any(in_use)
        };
        // Further on in a path, a name is not looked up in this file.
        let is_inner =
            |at: usize| at > 0 && kind(at - 1) == Some(Kind::Separator) && kind(at + 1) == Some(Kind::Separator);
        let mut same =
            (0..tokens.len()).filter(|&at| tokens[at].kind == Kind::Ident && text[tokens[at].span.clone()] == *name);
        same.all(|at| is_inner(at) || (is_module && is_local(at)))
    }

    /// Whether a path that goes through an import can reach `route` through it, when that import leads to `base`.
    fn can_stay(&self, user: usize, route: &[String], base: &[String]) -> bool {
        let path = &self.code.outline.paths[user];
        match self.code.resolved[user].entry {
            Some((at, Via::Glob(_))) => route.strip_prefix(base).and_then(<[String]>::first).is_some_and(|first| {
                at > 0
                    || *first == path.segments[at].name
                    || (self.is_free(path.file, first)
                        && self
                            .claimed
                            .get(&(path.file, first.clone()))
                            .is_none_or(|claimed| route.starts_with(claimed)))
            }),
            _ => route.starts_with(base),
        }
    }

    fn fate(&mut self, index: usize) -> Fate {
        if let Some(fate) = self.fates.get(&index) {
            return fate.clone();
        }
        let path = &self.code.outline.paths[index];
        let fate = match (self.route(index), path.import()) {
            (route, Some(_)) => self.import_fate(index, path, route),
            (Some(route), None) => Fate::Route(route, String::new()),
            (None, None) => Fate::Dead,
        };
        self.fates.insert(index, fate.clone());
        fate
    }

    fn import_fate(&mut self, index: usize, path: &Path, route: Option<Route>) -> Fate {
        let (outline, users) = (&self.code.outline, self.users.get(&index).cloned().unwrap_or_default());
        let Some(import) = path.import() else { return Fate::Dead };
        let fates: Vec<(usize, Fate)> = users.iter().map(|&user| (user, self.fate(user))).collect();
        let wanted: Vec<(usize, &Route)> = fates
            .iter()
            .filter_map(|(user, fate)| if let Fate::Route(route, _) = fate { Some((*user, route)) } else { None })
            .collect();
        let has_dead = fates.iter().any(|(_, fate)| matches!(fate, Fate::Dead));
        let public = outline.uses[import.item].public;
        let root = outline.around(path.scope).last().map(|scope| &outline.files[outline.scopes[scope].file].path);
        let exported =
            public && root.is_some_and(|root| *root == self.code.packages[self.code.owners[path.file]].library.1);
        let private = !public
            && users
                .iter()
                .map(|&user| &outline.paths[user])
                .all(|user| user.file == path.file && user.import().is_none());

        let serves = |base: &Route| wanted.iter().any(|(user, route)| self.can_stay(*user, route, base));
        let kept = route.filter(|base| users.is_empty() || has_dead || exported || serves(base));
        // When all that came through a module has moved out of it, the import follows.
        let followed = || {
            let base = self.module(name::parent(self.renaming?.1)?)?;
            let all = wanted.iter().all(|(user, route)| self.can_stay(*user, route, &base));
            (private && !wanted.is_empty() && all && (import.glob || self.is_free(path.file, base.last()?)))
                .then_some(base)
        };
        let Some(base) = kept.or_else(followed) else {
            return if has_dead || matches!(self.code.resolved[index].target, Target::Constant(_)) {
                Fate::Dead
            } else {
                Fate::Dropped
            };
        };
        let bound = import.alias.clone().unwrap_or_else(|| path.last().name.clone());
        let fresh = base.last().filter(|fresh| private && import.alias.is_none() && !import.glob && **fresh != bound);
        let fresh = fresh.filter(|fresh| self.is_free(path.file, fresh));
        let fresh = fresh
            .filter(|fresh| *self.claimed.entry((path.file, (*fresh).clone())).or_insert_with(|| base.clone()) == base);
        Fate::Route(base.clone(), fresh.cloned().unwrap_or(bound))
    }

    /// The new segments of a path that leads to `route`.
    fn segments(&self, index: usize, route: &[String]) -> Vec<String> {
        let path = &self.code.outline.paths[index];
        let lead = |count: usize| path.segments[..count].iter().map(|segment| segment.name.clone());
        let through = |import: usize| match &self.fates[&import] {
            Fate::Route(base, binding) if self.can_stay(index, route, base) => {
                Some((binding.clone(), &route[base.len()..]))
            }
            _ => None,
        };
        let near: Option<Vec<String>> = self.code.resolved[index].entry.and_then(|(at, via)| match via {
            Via::Root => Some(lead(at + 1).chain(route.iter().cloned()).collect()),
            Via::Import(import) => {
                through(import).map(|(name, rest)| lead(at).chain([name]).chain(rest.iter().cloned()).collect())
            }
            Via::Glob(import) => through(import).map(|(_, rest)| lead(at).chain(rest.iter().cloned()).collect()),
        });
        near.unwrap_or_else(|| {
            let gptags = self.code.packages[self.code.owners[path.file]].gptags();
            [gptags, "tags"].into_iter().map(str::to_owned).chain(route.iter().cloned()).collect()
        })
    }
}
