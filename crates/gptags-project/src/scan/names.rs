//! Judges whether a text is meant as a tag's name.

use super::source::is_extension;
use crate::project::Project;
use gptags_format::vocabulary::Vocabulary;
use gptags_format::{name, suggest};
use std::collections::HashSet;

pub(crate) struct Names<'a> {
    project: &'a Project,
    /// The vocabularies of libraries, whose tags a running game has too.
    others: Vec<&'a Vocabulary>,
    /// The first segment of every name that is known.
    roots: HashSet<&'a str>,
    files: HashSet<&'a str>,
}

pub(crate) fn root(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

fn is_capital(segment: &str) -> bool {
    segment.starts_with(|first: char| first.is_ascii_uppercase())
}

impl<'a> Names<'a> {
    pub fn new(project: &'a Project, others: Vec<&'a Vocabulary>) -> Self {
        let hierarchy = project.hierarchy();
        let mut roots: HashSet<&str> =
            hierarchy.children(None).map(|index| hierarchy.nodes()[index].name.as_str()).collect();
        roots.extend(project.merged().vocabulary.redirects.keys().map(|old| root(old)));
        roots.extend(others.iter().flat_map(|other| other.children(None).map(|index| other.name(index))));
        let files = project.found().others.iter().chain(&project.found().folders);
        Self { project, others, roots, files: files.filter_map(|path| path.file_name()?.to_str()).collect() }
    }

    /// Whether any file has this name, as a tag or as an old name.
    pub fn is_known(&self, name: &str) -> bool {
        self.roots.contains(root(name))
            && (self.project.hierarchy().find(name).is_some()
                || self.project.merged().resolve(name).is_some()
                || self.others.iter().any(|other| other.find(name).is_some()))
    }

    /// Whether a known name can be nothing but the tag. One word may be just a word, and `1.5` a number.
    pub fn is_telling(&self, name: &str) -> bool {
        name.contains('.') && !name.starts_with(|first: char| first.is_ascii_digit()) && !self.files.contains(name)
    }

    /// Whether a legal name that is not known was most likely meant as a tag. `expected` says that a tag belongs there.
    pub fn is_slip(&self, name: &str, expected: bool) -> bool {
        let (first, last) = (root(name), name::leaf(name));
        let is_version =
            |segment: &str| segment.trim_start_matches(['v', 'V']).bytes().all(|byte| byte.is_ascii_digit());
        let versioned = name.rsplit('.').take(2).all(is_version) || (last.starts_with('v') && is_version(last));
        if is_extension(last) || versioned || !self.is_telling(name) {
            return false;
        }
        if self.roots.contains(first) {
            // `Player.name` among tags in capitals is a field or a key for a translation, unless it is a tag's own name.
            let parent = name::lineage(name).find_map(|part| self.project.hierarchy().find(part));
            let nodes = self.project.hierarchy().nodes();
            let is_lower = |segment: &str| segment.starts_with(|first: char| first.is_ascii_lowercase());
            return !(is_capital(first) && is_lower(last))
                || expected
                || parent.is_some_and(|parent| {
                    nodes[parent..nodes[parent].end].iter().any(|node| node.name.eq_ignore_ascii_case(name))
                });
        }
        if expected && is_capital(first) && is_capital(last) {
            return true;
        }
        // A slip in the first segment shows only when all the rest is right.
        let near = suggest::nearest(first, self.roots.iter().copied()).into_iter();
        is_capital(last) && near.map(|near| [near, &name[first.len()..]].concat()).any(|meant| self.is_known(&meant))
    }
}
