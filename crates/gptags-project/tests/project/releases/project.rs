//! A project that is changed by the real edits, and locked at each release.

use crate::Folder;
use gptags::ValueType;
use gptags_format::name;
use gptags_project::{Error, ErrorKind, NewTag, Plan, RemoveOptions, RenameOptions, Workspace};
use proptest::prelude::*;
use proptest::sample::Index;

#[derive(Clone, Copy, Debug)]
enum Command {
    Rename,
    RenameBack,
    Merge,
    Retype,
    Split,
    Reuse,
    Retire,
}

/// A command, and the dice for its arguments.
#[derive(Clone, Debug)]
pub struct Choice(Command, Index, Index);

pub fn choice() -> impl Strategy<Value = Choice> {
    use Command::*;
    let commands =
        &[Rename, Rename, Rename, RenameBack, Merge, Merge, Retype, Retype, Retype, Split, Split, Reuse, Reuse, Retire];
    let commands = prop::sample::select(&commands[..]);
    (commands, any::<Index>(), any::<Index>()).prop_map(|(command, first, second)| Choice(command, first, second))
}

/// What a command did, for the model.
#[derive(Debug)]
pub enum Change {
    Moved { old: String, new: String },
    Retyped { tag: String, to: ValueType },
    Split { tag: String, child: String },
    Retired { tag: String },
    Added,
}

pub fn moved(tag: &str, old: &str, new: &str) -> String {
    name::renamed(tag, old, new).unwrap_or_else(|| tag.to_owned())
}

pub struct Project {
    /// Its files are kept in buffers, since writing them would take most of the test's time.
    workspace: Workspace,
    _folder: Folder,
    names_made: usize,
}

impl Project {
    pub fn new(root: &str) -> Self {
        let first = r#"{"registered": true, "tags": ["$", "$.A.X"], "types": {"$.A": "i32", "$.A.X": "i32"}}"#;
        let second = r#"{"registered": true, "tags": ["$.B", "$.C"], "types": {"$.B": "f32", "$.C": "tag"}}"#;
        let folder = Folder::new(&[("a.gptags", &first.replace('$', root)), ("b.gptags", &second.replace('$', root))]);
        Self { workspace: folder.open(), _folder: folder, names_made: 0 }
    }

    /// Each tag with its type, parents too.
    pub fn tags(&self) -> Vec<(String, ValueType)> {
        let built = self.workspace.vocabulary();
        built.names().map(|name| (name.to_owned(), built.value_type(name))).collect()
    }

    fn apply(&mut self, plan: &Plan) {
        for change in plan.changes() {
            self.workspace.set_buffer(&change.path, Some(change.texts().unwrap().1.as_str().to_owned())).unwrap();
        }
        self.workspace.valid_vocabulary().unwrap();
    }

    /// Locks it, and gives what a program gets from its `.tagbin`.
    pub fn release(&mut self) -> gptags::Vocabulary {
        self.apply(&self.workspace.update_lock().unwrap());
        gptags::Vocabulary::from_tagbin(&self.workspace.compile().unwrap()).unwrap()
    }

    /// `None` if the command does not apply.
    pub fn change(&mut self, choice: &Choice) -> Option<Change> {
        self.names_made += 1;
        let (plan, change) = self.plan(choice)?;
        match (plan, &change) {
            (Ok(plan), _) => self.apply(&plan),
            // A rename may ask for another tag's old name, or for a merge of two types.
            (Err(Error { kind: ErrorKind::Invalid | ErrorKind::OldName, .. }), Change::Moved { .. }) => return None,
            (Err(error), _) => {
                let files = Vec::from_iter(self.workspace.files().iter().map(|file| file.text.as_str()));
                panic!("{change:?}: {error}\n{}", files.join("\n"));
            }
        }
        Some(change)
    }

    fn plan(&self, Choice(command, first, second): &Choice) -> Option<(Result<Plan, Error>, Change)> {
        let (workspace, built) = (&self.workspace, self.workspace.vocabulary());
        let names = Vec::from_iter(built.names());
        let (tag, other) = (first.get(&names[1..]).to_string(), *second.get(&names));
        let mut olds = Vec::from_iter(built.old_names.iter().map(|old| (old.name.as_str(), built.name(old.target))));
        olds.sort_unstable();
        let old = olds.get(first.index(olds.len().max(1)));
        let new_child = |parent: &str| format!("{parent}.N{}", self.names_made);
        let rename = |old: String, new: String| {
            let options = RenameOptions { merge: true, redirect: Some(true) };
            (workspace.rename(&old, &new, &options), Change::Moved { old, new })
        };
        let can_go = workspace.tags().family(&tag).count() == 1 && names.len() > 4;
        Some(match command {
            Command::Rename => {
                rename(tag.clone(), new_child(if name::is_within(other, &tag) { names[0] } else { other }))
            }
            Command::RenameBack => old.filter(|old| old.1 != names[0]).map(|old| rename(old.1.into(), old.0.into()))?,
            Command::Merge => {
                let targets =
                    names.iter().filter(|name| **name != tag && built.value_type(name) == built.value_type(&tag));
                let target = targets.cycle().nth(second.index(names.len())).filter(|_| can_go)?.to_string();
                rename(tag, target)
            }
            Command::Retype => {
                let to = *second.get(ValueType::ALL);
                (workspace.retype(&[&tag], &to.into(), true), Change::Retyped { tag, to })
            }
            Command::Split => {
                let child = new_child(&tag);
                (workspace.split(&tag, &child, &[], false), Change::Split { tag, child })
            }
            Command::Reuse => {
                let mut new = NewTag::new(old?.0);
                (new.reuse, new.declared) = (true, Some((*second.get(ValueType::ALL)).into()));
                (workspace.add(&[new], None), Change::Added)
            }
            Command::Retire => {
                let options = RemoveOptions { force: true, ..RemoveOptions::default() };
                // Its names would be free for a later tag, which old saves would then be taken to hold.
                let has_history = built.history.keys().any(|name| built.resolve(name) == built.find(&tag));
                (can_go && !has_history)
                    .then(|| (workspace.remove(&[&tag], &options), Change::Retired { tag: tag.clone() }))?
            }
        })
    }
}
