//! The edits that put a problem right.

use crate::edit::facts::{DESCRIPTIONS, facts};
use crate::validate::Effect;
use crate::workspace::{SourceText, holds_tags};
use crate::{Change, Error, Listing, NewTag, Plan, RenameOptions, Replacement, Tag, Workspace, rewrite};
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::lock::FILE_NAME as LOCK;
use gptags_format::{name, rule, suggest};
use std::collections::BTreeSet;
use std::ops::Range;

/// One way to put a problem right. [`Workspace::fix`] makes its plan.
pub struct Fix {
    /// What it does, for a button or a menu. The fixes of one problem have different titles.
    pub title: String,
    plan: Box<Planner>,
}

type Planner = dyn Fn(&Workspace) -> Result<Plan, Error>;

impl Fix {
    fn new(title: String, plan: impl Fn(&Workspace) -> Result<Plan, Error> + 'static) -> Self {
        Self { title, plan: Box::new(plan) }
    }
}

fn unknown_scope(problem: &Diagnostic) -> Option<&str> {
    problem.message.strip_prefix("unknown scope `")?.split('`').next()
}

impl Workspace {
    /// Whether a tag file has a comment, a type or metadata under a name.
    fn describes(&self, path: &str, name: &str) -> bool {
        self.file(path).is_ok_and(|file| facts(file).any(|fact| fact.key == name && DESCRIPTIONS.contains(&fact.field)))
    }

    /// False if a problem surely has no [`fixes`](Self::fixes). Unlike those, this compares no name with every tag.
    pub fn may_have_fix(&self, problem: &Diagnostic) -> bool {
        let kinds = [Kind::UnknownTag, Kind::OldName, Kind::Case, Kind::Missing, Kind::Comment];
        (problem.tag.is_some() && kinds.contains(&problem.kind))
            || unknown_scope(problem).is_some()
            || self.repeated_tag(problem).is_some()
            || self.conflicted_file(problem).is_some()
    }

    /// The fixes for a problem of [`check`](Self::check), the most likely first. No file is read.
    pub fn fixes(&self, problem: &Diagnostic) -> Vec<Fix> {
        if let Some(path) = self.conflicted_file(problem).map(str::to_owned) {
            return vec![Fix::new("Keep both sides".to_owned(), move |it| it.keep_both_sides(&path))];
        }
        if let Some(tag) = self.repeated_tag(problem) {
            return self.listings_to_keep(tag);
        }
        let Some((tag, path)) = unknown_scope(problem).or(problem.tag.as_deref()).zip(problem.path()) else {
            return Vec::new();
        };
        let write = |title: String, new: &str| {
            let (path, span, old, new) = (path.to_owned(), problem.span.clone(), tag.to_owned(), new.to_owned());
            Fix::new(title, move |it| it.write_name(&path, &span, &old, &new))
        };
        let library = if holds_tags(path) { None } else { self.library_at(path, &problem.span) };
        let vocabulary = library.map_or(self.vocabulary(), |library| &library.vocabulary);
        // A name that reads as a keyword or a number would change the meaning of a rule.
        let is_writable = |name: &&str| rule::is_plain_word(name) && self.is_written_at(path, &problem.span, tag);
        let today = vocabulary.resolve(tag).map(|index| vocabulary.name(index)).filter(|today| *today != tag);
        match (problem.kind, self.tags().get(tag)) {
            _ if unknown_scope(problem).is_some() => {
                let scopes = vocabulary.scopes.iter().map(String::as_str).chain([name::SOURCE_SCOPE]);
                let scope = tag.to_owned();
                let declare = Fix::new(format!("Declare the scope `{tag}`"), move |it| it.declare_scope(&scope, true));
                let declare = (library.is_none() && name::check_scope(tag).is_ok()).then_some(declare);
                let nearest = suggest::nearest(tag, scopes).into_iter().filter(is_writable);
                nearest.map(|near| write(format!("Use `{near}`"), near)).chain(declare).collect()
            }
            (Kind::Missing | Kind::Comment | Kind::OldName, None) if today.is_some() && self.describes(path, tag) => {
                let (path, old, new) = (path.to_owned(), tag.to_owned(), today.unwrap_or_default().to_owned());
                vec![Fix::new(format!("Move it to `{new}`"), move |it| it.move_facts(&path, &old, &new))]
            }
            (Kind::OldName, _) => {
                Vec::from_iter(today.filter(is_writable).map(|new| write(format!("Write the new name `{new}`"), new)))
            }
            (Kind::Case, Some(_)) => self.merges(tag),
            (Kind::UnknownTag | Kind::Missing | Kind::Comment, Some(found)) if library.is_none() => {
                let drafts = found.facts.files.iter().map(|&file| self.files()[file].path().to_owned());
                let register =
                    |path: String| Fix::new(format!("Register {path}"), move |it| it.set_registered(&path, true));
                drafts.filter(|_| !found.facts.registered).map(register).collect()
            }
            (Kind::UnknownTag | Kind::Missing | Kind::Comment, _) => {
                let nearest = suggest::nearest(tag, vocabulary.names()).into_iter().filter(is_writable);
                let new = [NewTag::new(tag)];
                let add = Fix::new(format!("Create `{tag}`"), move |it| it.add(&new, None));
                let add = (library.is_none() && self.check_name(tag).is_ok()).then_some(add);
                nearest.map(|near| write(format!("Use `{near}`"), near)).chain(add).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The plan of a fix.
    pub fn fix(&self, fix: &Fix) -> Result<Plan, Error> {
        (fix.plan)(self)
    }

    /// Writes `new` for the name `old`, which stands within a span of a file.
    fn write_name(&self, path: &str, span: &Range<usize>, old: &str, new: &str) -> Result<Plan, Error> {
        let changed = || Error::conflict(path, "has changed");
        let source = match self.bytes(path) {
            Some(bytes) => SourceText::decode(path, bytes.to_vec()).ok_or_else(changed)?,
            None => self.source_text(path)?,
        };
        let at = source.text.as_str().get(span.clone()).and_then(|written| written.find(old));
        let start = span.start + at.ok_or_else(changed)?;
        let replacements = vec![Replacement { span: start..start + old.len(), text: new.to_owned() }];
        if !holds_tags(path) {
            rewrite::refuse_damage("the fix", self.damage(&source, &replacements))?;
        }
        let plan = Plan::new(self.root(), vec![Change::replace(source, replacements)], Vec::new());
        if holds_tags(path) { self.complete(plan, Effect::KeepsTags) } else { Ok(plan) }
    }

    /// The file whose conflict markers a problem is about.
    fn conflicted_file<'a>(&self, problem: &'a Diagnostic) -> Option<&'a str> {
        problem.path().filter(|path| problem.is_error() && holds_tags(path) && self.has_conflict(path))
    }

    /// The tag whose second listing a problem points at.
    fn repeated_tag(&self, problem: &Diagnostic) -> Option<Tag<'_>> {
        let tag = self.tags().get(problem.tag.as_deref()?).filter(|_| problem.kind == Kind::Duplicate)?;
        tag.facts.listings.iter().skip(1).any(|listing| listing.span == problem.span).then_some(tag)
    }

    /// Keeps a tag in one of its files, or keeps there all the tags that it shares with another of them.
    fn listings_to_keep(&self, tag: Tag<'_>) -> Vec<Fix> {
        let path = |file: usize| self.files()[file].path().to_owned();
        let files = BTreeSet::from_iter(tag.facts.listings.iter().map(|listing| listing.file));
        let keep_one = files.iter().map(|&file| {
            let (tag, path) = (tag.name.to_owned(), path(file));
            Fix::new(format!("Keep `{tag}` only in {path}"), move |it| it.keep_one_listing(&tag, &path))
        });
        let pairs = files.iter().flat_map(|&keep| files.iter().map(move |&other| (keep, other)));
        let keep_all = pairs.filter(|(keep, other)| keep != other || files.len() == 1).filter_map(|(keep, other)| {
            let is_shared = |listings: &[Listing]| {
                let count = |file| listings.iter().filter(|listing| listing.file == file).count();
                count(keep) > usize::from(keep == other) && count(other) > 0
            };
            let shared = self.tags().iter().filter(|tag| is_shared(&tag.facts.listings)).count();
            let (keep, other) = (path(keep), path(other));
            let title = match keep == other {
                true => format!("Keep each of the {shared} repeated tags once in {keep}"),
                false => format!("Keep all {shared} duplicates in {keep}, and not in {other}"),
            };
            (shared > 1).then_some(Fix::new(title, move |it| it.keep_listings_in(&keep, &other)))
        });
        keep_one.chain(keep_all).collect()
    }

    /// Joins a tag and each sibling that differs from it only by case, in either direction.
    fn merges(&self, tag: &str) -> Vec<Fix> {
        let twins = self.tags().siblings(tag).filter(|it| *it != tag && it.eq_ignore_ascii_case(tag));
        let merge = |(old, new): (&str, &str)| {
            let (old, new, options) = (old.to_owned(), new.to_owned(), RenameOptions { merge: true, redirect: None });
            Fix::new(format!("Merge `{old}` into `{new}`"), move |it| it.rename(&old, &new, &options))
        };
        twins.flat_map(|twin| [(tag, twin), (twin, tag)]).map(merge).collect()
    }

    /// Whether a problem points at the name itself. One about a redirect, say, may name a tag at the end of its chain.
    fn is_written_at(&self, path: &str, span: &Range<usize>, tag: &str) -> bool {
        if !holds_tags(path) {
            return span.len() == tag.len();
        }
        let written = self.file(path).ok().and_then(|file| file.text.as_str().get(span.clone()));
        path != LOCK && written.is_some_and(|written| written.trim_matches('"') == tag)
    }

    /// The library whose own macro has the name at this span, if any.
    fn library_at(&self, path: &str, span: &Range<usize>) -> Option<&gptags_scan::Library> {
        let library = self.search().library_of(path)?;
        self.findings_of(path)?
            .uses
            .iter()
            .any(|found| found.span == *span && found.in_library_macro)
            .then_some(library)
    }
}
