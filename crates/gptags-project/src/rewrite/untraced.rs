//! Finds the paths that may lead to a constant through an import which cannot be seen from where they stand.
//!
//! A name in the body of a `macro_rules!`, or in a file that is `include!`d, is looked up where that code ends up. Left as
//! it is after a rename, such a name in a pattern still compiles, and matches everything.

use gptags_format::vocabulary::Vocabulary;
use gptags_scan::rust::outline::Role;
use gptags_scan::rust::program::{Id, Program};
use gptags_scan::rust::resolve::{Constants, Resolved, Resolver, Target, Via};
use std::collections::{BTreeMap, HashMap, HashSet};

#[derive(Default)]
pub(super) struct Untraced {
    /// Each such path, and a constant or a module that it may mean.
    pub paths: Vec<(Id, Target)>,
    /// The imports that those may go through. Each must go on binding the same names.
    pub imports: HashSet<Id>,
}

/// `resolved` has every path that is known to lead into `gptags::tags`.
pub(super) fn find(
    program: &Program,
    (vocabulary, constants): (&Vocabulary, &Constants),
    resolver: &mut Resolver<'_>,
    resolved: &BTreeMap<Id, Resolved>,
) -> Untraced {
    // The imports of each target by the name that they bind, which for a glob is `None`.
    let mut imports = HashMap::<Option<&str>, HashMap<Target, Vec<Id>>>::new();
    for (&id, Resolved { target, .. }) in resolved {
        let path = program.path(id);
        if let Some(import) = path.import() {
            let name = (!import.glob).then(|| import.alias.as_ref().unwrap_or(&path.last().name).as_str());
            imports.entry(name).or_default().entry(*target).or_default().push(id);
        }
    }
    let (mut untraced, mut pinned) = (Untraced::default(), HashSet::new());
    for id in (0..program.files.len()).flat_map(|file| program.paths(file)) {
        let (path, own_import) = (program.path(id), resolved.get(&id).and_then(|resolved| resolved.entry));
        let own_import = match own_import {
            _ if path.absolute || matches!(path.role, Role::Macro(_) | Role::Member) => continue,
            Some((0, Via::Import(import) | Via::Glob(import))) if path.in_macro_rules => Some(import),
            None if resolver.starts_unbound(id) => None,
            _ => continue,
        };
        for name in [Some(path.segments[0].name.as_str()), None] {
            for (&start, through) in imports.get(&name).into_iter().flatten() {
                let rest = path.segments.iter().skip(usize::from(name.is_some())).map(|segment| segment.name.as_str());
                let has_other = through.iter().any(|&import| Some(import) != own_import && import != id);
                if let Some(target) = constants.follow(vocabulary, start, rest).filter(|_| has_other) {
                    untraced.paths.push((id, target));
                    if pinned.insert((name, start)) {
                        untraced.imports.extend(through);
                    }
                }
            }
        }
    }
    untraced.paths.dedup();
    untraced
}
