//! Rewrites the paths of constants, and the `use` items that lead to them, so that the code compiles without a warning.

use super::{Rewrite, untraced, use_tree};
use crate::Error;
use crate::edit::open_file::newline;
use gptags_build::idents::Idents;
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::name;
use gptags_format::text::Text;
use gptags_format::vocabulary::Vocabulary;
use gptags_scan::rust::lex;
use gptags_scan::rust::outline::{Path, Role, UseItem};
use gptags_scan::rust::program::{Id, Program};
use gptags_scan::rust::resolve::{Resolved, Resolver, Target, Via};
use std::cell::{LazyCell, OnceCell};
use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap, HashSet};

/// The segments of something below `gptags::tags`.
type Route = Vec<String>;

/// What becomes of a path.
#[derive(Clone, Debug)]
enum Outcome {
    /// It leads here. For an import, the second is the name that it then binds.
    Route(Route, String),
    /// An import that nothing needs any more.
    Dropped,
    /// Its tag is removed, and the user has to change the code.
    Removed,
}

pub(super) fn rewrite(rewrite: &mut Rewrite<'_>) -> Result<(), Error> {
    let Rewrite { workspace, after, renaming, .. } = *rewrite;
    let (program, before) = (&workspace.search().program, workspace.vocabulary());
    let mut resolver = Resolver::new(program, before, &workspace.tags().constants);
    let all = (0..program.files.len()).flat_map(|file| program.paths(file)).map(|id| (id, resolver.path(id)));
    let resolved: BTreeMap<Id, Resolved> =
        all.filter(|(_, resolved)| matches!(resolved.target, Target::Tags(_) | Target::Constant(_))).collect();
    if resolved.is_empty() {
        return Ok(());
    }
    let (mut users, mut sources) = (HashMap::<Id, Vec<Id>>::new(), HashMap::new());
    for (&id, resolved) in &resolved {
        if let Some((_, Via::Import(import) | Via::Glob(import))) = resolved.entry {
            users.entry(import).or_default().push(id);
        }
        if let Entry::Vacant(entry) = sources.entry(id.file) {
            entry.insert((workspace.source_text(&program.files[id.file].path)?.text, OnceCell::new()));
        }
    }
    let untraced = untraced::find(program, (before, &workspace.tags().constants), &mut resolver, &resolved);
    let mut planner = Planner {
        program,
        resolved: &resolved,
        sources,
        before,
        after,
        idents: Idents::new(after),
        renaming,
        users,
        pinned: &untraced.imports,
        outcomes: HashMap::new(),
        claimed: HashMap::new(),
    };
    resolved.keys().for_each(|&id| drop(planner.outcome(id)));
    let unfinished = resolved.iter().filter(|(id, _)| matches!(program.path(**id).role, Role::Unfinished));
    let unfinished = unfinished.map(|(&id, resolved)| (id, resolved.target));
    let idents_before = LazyCell::new(|| Idents::new(before));
    for (id, target) in untraced.paths.iter().copied().chain(unfinished) {
        let warning = planner.untraced_warning(id, target, &idents_before);
        rewrite.notes.extend(warning.map(|warning| (program.files[id.file].path.as_str(), warning)));
    }

    // For each `use` item that changes, by its file and index: the new form of its paths.
    let mut items = BTreeMap::<usize, BTreeMap<usize, HashMap<usize, Option<use_tree::Leaf>>>>::new();
    for &id in resolved.keys() {
        let (path, file) = (program.path(id), program.files[id.file].path.as_str());
        let (route, binding) = match (&planner.outcomes[&id], path.import()) {
            (Outcome::Route(route, binding), _) => (route, binding),
            (Outcome::Dropped, Some(import)) => {
                items.entry(id.file).or_default().entry(import.item).or_default().insert(id.index, None);
                continue;
            }
            _ => continue,
        };
        let segments = planner.segments(id, route);
        if segments.iter().eq(path.segments.iter().map(|segment| &segment.name)) {
            continue;
        }
        let dependencies = &program.package(id.file).dependencies;
        if segments[0] == "gptags" && path.segments[0].name != "gptags" && !dependencies.contains_key("gptags") {
            let message = format!("this becomes `{}`, but its package does not depend on gptags", segments.join("::"));
            let help = "add the dependency, or re-export the constant where this one came from";
            let lacking = Diagnostic::warning(Kind::SideEffect, message).help(help);
            rewrite.notes.push((file, lacking.at_span(path.span())));
        }
        if let Some(import) = path.import() {
            let alias = Some(binding.clone()).filter(|binding| !import.glob && segments.last() != Some(binding));
            let leaf = use_tree::Leaf { segments, glob: import.glob, alias, absolute: path.absolute };
            items.entry(id.file).or_default().entry(import.item).or_default().insert(id.index, Some(leaf));
        } else if matches!(path.role, Role::Capture) && segments.len() > 1 {
            let help = format!("pass `{}` as an argument", segments.join("::"));
            let left = Diagnostic::warning(Kind::NotRewritten, "a format string cannot hold the constant's new path")
                .help(help);
            rewrite.notes.push((file, left.at_span(path.span())));
        } else if let Some((span, text)) = use_tree::in_place(path, &segments) {
            rewrite.replace(file, span, text);
        }
    }
    for (file, items) in items {
        let (source, text) = (&program.files[file], planner.sources[&file].0.as_str());
        let mut renamed = rewrite.replacements.get(source.path.as_str()).cloned().unwrap_or_default();
        renamed.sort_by_key(|replacement| replacement.span.start);
        let newline = newline(text);
        for (item, changes) in items {
            let (item, paths) = (&source.outline.use_items[item], &source.outline.paths);
            for (span, text) in use_tree::patches(text, item, paths, changes, &renamed, newline) {
                rewrite.replace(&source.path, span, text);
            }
        }
    }
    Ok(())
}

/// The names of a file with which a new import would clash.
fn taken_names(text: &str, use_items: &[UseItem]) -> HashSet<String> {
    let tokens = Vec::from_iter(lex::stream(text).filter(|token| token.kind != lex::Kind::Comment));
    let word = |at: usize| tokens.get(at).map_or("", |token| &text[token.span.clone()]);
    let is_taken = |&at: &usize| {
        let (before, start) = (word(at.wrapping_sub(1)), tokens[at].span.start);
        let item = use_items.get(use_items.partition_point(|item| item.tree.end <= start));
        let is_module = word(at).bytes().any(|byte| byte.is_ascii_lowercase());
        match word(at + 1) {
            _ if tokens[at].kind != lex::Kind::Ident => false,
            // Further on in a path, a name is not looked up in this file.
            "::" => before != "::",
            // A module clashes only with another module or an import, not with a variable or a function.
            _ => !is_module || before == "mod" || item.is_some_and(|item| item.tree.contains(&start)),
        }
    };
    (0..tokens.len()).filter(is_taken).map(|at| word(at).to_owned()).collect()
}

/// Decides what becomes of each path that leads into `gptags::tags`.
struct Planner<'a> {
    program: &'a Program,
    resolved: &'a BTreeMap<Id, Resolved>,
    /// The text of each file that has such a path, and its [`taken_names`] once they are needed.
    sources: HashMap<usize, (Text, OnceCell<HashSet<String>>)>,
    before: &'a Vocabulary,
    after: &'a Vocabulary,
    idents: Idents,
    renaming: Option<(&'a str, &'a str)>,
    /// The paths that go through each import.
    users: HashMap<Id, Vec<Id>>,
    /// The imports that untraced paths may go through.
    pinned: &'a HashSet<Id>,
    outcomes: HashMap<Id, Outcome>,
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

    /// Where a constant or a module is afterwards, if it still exists.
    fn route(&self, target: Target) -> Option<Route> {
        let renamed = |tag: usize| {
            let tag = self.before.name(tag);
            self.renaming.and_then(|(old, new)| name::renamed(tag, old, new)).unwrap_or_else(|| tag.to_owned())
        };
        match target {
            Target::Constant(tag) => Some(self.idents.path(self.after, self.after.find(&renamed(tag))?)),
            Target::Tags(Some(tag)) => self.module(&renamed(tag)),
            _ => Some(Vec::new()),
        }
    }

    /// A warning if a path that may mean `target` cannot be rewritten, but would have to be.
    fn untraced_warning(&self, id: Id, target: Target, idents_before: &Idents) -> Option<Diagnostic> {
        let path = self.program.path(id);
        let is_unfinished = matches!(path.role, Role::Unfinished);
        let (mut tags, depth) = match target {
            Target::Constant(tag) => (tag..tag + 1, 0),
            Target::Tags(None) => (0..self.before.tags.len(), 0),
            Target::Tags(Some(tag)) => (tag + 1..self.before.family(tag).end, self.before.name(tag).split('.').count()),
            _ => return None,
        };
        // The written part of a traced path is rewritten, so only what follows it has to stay the same.
        let is_traced = is_unfinished && self.resolved.contains_key(&id);
        let (base, depth) = if is_traced { (self.route(target), depth) } else { (Some(Vec::new()), 0) };
        let (tag, route) = tags.find_map(|tag| {
            let route = self.route(Target::Constant(tag));
            let rest = route.as_ref().zip(base.as_ref()).and_then(|(route, base)| route.strip_prefix(&base[..]));
            (rest != Some(&idents_before.path(self.before, tag)[depth..])).then_some((tag, route))
        })?;
        let (tag, why) = (
            self.before.name(tag),
            match is_unfinished {
                true => "a macro completes this path",
                false => "this name is looked up where the code is used",
            },
        );
        let help = match route {
            Some(route) => {
                format!("if so, write `tags::{}`; alone in a pattern, an old name matches anything", route.join("::"))
            }
            None => "if so, remove it; alone in a pattern, an old name matches anything".to_owned(),
        };
        let message = format!("this may mean `{tag}`, and was not rewritten: {why}");
        Some(Diagnostic::warning(Kind::NotRewritten, message).help(help).about(tag).at_span(path.span()))
    }

    /// Whether a name can be imported into a file without clashing with another.
    fn is_free(&self, file: usize, name: &str) -> bool {
        let (text, taken) = &self.sources[&file];
        !taken.get_or_init(|| taken_names(text.as_str(), &self.program.files[file].outline.use_items)).contains(name)
    }

    /// Whether a path that goes through an import can reach `route` through it, when that import leads to `base`.
    fn can_stay(&self, user: Id, route: &[String], base: &[String]) -> bool {
        let path = self.program.path(user);
        match self.resolved[&user].entry {
            Some((at, Via::Glob(_))) => route.strip_prefix(base).and_then(<[String]>::first).is_some_and(|first| {
                at > 0
                    || *first == path.segments[at].name
                    || (self.is_free(user.file, first)
                        && self
                            .claimed
                            .get(&(user.file, first.clone()))
                            .is_none_or(|claimed| route.starts_with(claimed)))
            }),
            _ => route.starts_with(base),
        }
    }

    fn outcome(&mut self, id: Id) -> Outcome {
        if let Some(outcome) = self.outcomes.get(&id) {
            return outcome.clone();
        }
        let path = self.program.path(id);
        let outcome = match (self.route(self.resolved[&id].target), path.import()) {
            (route, Some(_)) => self.import_outcome(id, path, route),
            (Some(route), None) => Outcome::Route(route, String::new()),
            (None, None) => Outcome::Removed,
        };
        self.outcomes.insert(id, outcome.clone());
        outcome
    }

    fn import_outcome(&mut self, id: Id, path: &Path, route: Option<Route>) -> Outcome {
        let (program, users) = (self.program, self.users.get(&id).cloned().unwrap_or_default());
        let Some(import) = path.import() else { return Outcome::Removed };
        let outcomes: Vec<(Id, Outcome)> = users.iter().map(|&user| (user, self.outcome(user))).collect();
        let wanted: Vec<(Id, &Route)> = outcomes
            .iter()
            .filter_map(
                |(user, outcome)| if let Outcome::Route(route, _) = outcome { Some((*user, route)) } else { None },
            )
            .collect();
        let has_removed = outcomes.iter().any(|(_, outcome)| matches!(outcome, Outcome::Removed));
        let public = program.files[id.file].outline.use_items[import.item].public;
        let exported = public && program.files[program.crate_root(id).file].path == program.package(id.file).library.1;
        let pinned = self.pinned.contains(&id);
        let private = !public
            && !pinned
            && users.iter().all(|&user| user.file == id.file && program.path(user).import().is_none());

        let serves = |base: &Route| wanted.iter().any(|(user, route)| self.can_stay(*user, route, base));
        let kept = route.filter(|base| users.is_empty() || has_removed || exported || pinned || serves(base));
        // When all that came through a module has moved out of it, the import follows.
        let followed = || {
            let base = self.module(name::parent(self.renaming?.1)?)?;
            let all = wanted.iter().all(|(user, route)| self.can_stay(*user, route, &base));
            (private && !wanted.is_empty() && all && (import.glob || self.is_free(id.file, base.last()?)))
                .then_some(base)
        };
        let Some(base) = kept.or_else(followed) else {
            return if has_removed || matches!(self.resolved[&id].target, Target::Constant(_)) {
                Outcome::Removed
            } else {
                Outcome::Dropped
            };
        };
        let bound = import.alias.clone().unwrap_or_else(|| path.last().name.clone());
        let fresh = base.last().filter(|fresh| private && import.alias.is_none() && !import.glob && **fresh != bound);
        let fresh = fresh.filter(|fresh| self.is_free(id.file, fresh));
        let fresh = fresh
            .filter(|fresh| *self.claimed.entry((id.file, (*fresh).clone())).or_insert_with(|| base.clone()) == base);
        Outcome::Route(base.clone(), fresh.cloned().unwrap_or(bound))
    }

    /// The new segments of a path that leads to `route`.
    fn segments(&self, id: Id, route: &[String]) -> Vec<String> {
        let path = self.program.path(id);
        let lead = |count: usize| path.segments[..count].iter().map(|segment| segment.name.clone());
        let through = |import: Id| match &self.outcomes[&import] {
            Outcome::Route(base, binding) if self.can_stay(id, route, base) => {
                Some((binding.clone(), &route[base.len()..]))
            }
            _ => None,
        };
        let near: Option<Vec<String>> = self.resolved[&id].entry.and_then(|(at, via)| match via {
            Via::Root => Some(lead(at + 1).chain(route.iter().cloned()).collect()),
            Via::Import(import) => {
                through(import).map(|(name, rest)| lead(at).chain([name]).chain(rest.iter().cloned()).collect())
            }
            Via::Glob(import) => through(import).map(|(_, rest)| lead(at).chain(rest.iter().cloned()).collect()),
        });
        near.unwrap_or_else(|| {
            let gptags = self.program.package(id.file).gptags();
            [gptags, "tags"].into_iter().map(str::to_owned).chain(route.iter().cloned()).collect()
        })
    }
}
