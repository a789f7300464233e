//! Random sequences of every edit, against a model of what is said about each tag.

use crate::Folder;
use crate::properties::config;
use gptags_format::name;
use gptags_format::value::ValueType;
use gptags_project::{CommentChoice, Error, ErrorKind, NewTag, Plan, RemoveOptions, RenameOptions, Workspace};
use proptest::prelude::*;
use proptest::sample::Index;
use std::collections::{BTreeMap, BTreeSet};

const FILES: [(&str, &str); 3] = [
    (
        "a.gptags",
        r#"{"registered": true, "tags": ["A.x.y", "A.y", "C"], "comments": {"A": "Implied.", "A.y": "Twice."},
            "types": {"A.y": "f32", "C": "tag:A.x"}, "redirects": {"Old": "A.x"}, "scopes": ["target"]}"#,
    ),
    (
        "b.gptags",
        "{\r\n\t\"registered\": true,\r\n\t\"tags\": [\"B.z\", \"A.y\", \"A.x.z\"],\r\n\t\"meta\": {\"A.y\": {\r\n\t\t\"k\": \"v\"}}\r\n}",
    ),
    ("c.gptags", r#"{"tags": ["B.x", "B.z", "D.x"], "comments": {"D": "Idea."}, "types": {"B.x": "bool"}}"#),
];

/// What is said about a tag.
#[derive(Clone, Debug, Default, PartialEq)]
struct Said {
    comment: BTreeSet<String>,
    value_type: ValueType,
    family: Option<String>,
    meta: BTreeMap<String, String>,
}

type Model = BTreeMap<String, Said>;

fn read(workspace: &Workspace) -> Model {
    let said = workspace.tags().iter().map(|tag| {
        let said = Said {
            comment: tag.comment().unwrap_or_default().lines().map(str::to_owned).collect(),
            value_type: tag.value_type().unwrap_or_default(),
            family: tag.family().map(str::to_owned),
            meta: tag.meta().map(|(key, value)| (key.to_owned(), value.to_owned())).collect(),
        };
        (tag.name.to_owned(), said)
    });
    said.collect()
}

/// The random choices of one step.
#[derive(Clone, Debug)]
struct Step {
    kind: u8,
    picks: [Index; 4],
    new_name: String,
    flag: bool,
}

/// What a step is allowed to do, beyond what it does to the model.
#[derive(Default)]
struct Intent {
    /// The family that is renamed, and its new name.
    rename: Option<(String, String)>,
    /// The families that may vanish.
    removes: Vec<String>,
    /// Whether old names may be given up.
    forgets: bool,
}

/// Plans a step, and does to the model what the edit says that it does.
fn plan(step: &Step, workspace: &Workspace, model: &mut Model, intent: &mut Intent) -> Result<Plan, Error> {
    let names = Vec::from_iter(model.keys().cloned());
    let paths = Vec::from_iter(workspace.files().iter().map(|file| file.path()));
    let [tag, other] = [0, 1].map(|nth| step.picks[nth].get(&names).as_str());
    let [path, other_path] = [2, 3].map(|nth| *step.picks[nth].get(&paths));
    let (new, flag) = (step.new_name.as_str(), step.flag);
    let holders = &workspace.tag(tag)?.facts.files;
    let holder = workspace.files()[*step.picks[1].get(holders)].path();
    let new_path = format!("{}.gptags", new.to_lowercase());
    let said = model.get_mut(tag).unwrap();
    match step.kind {
        0 => workspace.add(&[NewTag::new(new)], flag.then_some(path)),
        1 => workspace.add(&[NewTag::new(tag)], Some(path)),
        2 => {
            said.comment = flag.then(|| new.to_owned()).into_iter().collect();
            workspace.set_comment(tag, if flag { new } else { "" })
        }
        3 => {
            let value_type = flag.then(|| *step.picks[1].get(&[ValueType::I32, ValueType::F32]));
            (said.value_type, said.family) = (value_type.unwrap_or_default(), None);
            crate::set_type(workspace, tag, value_type.map(ValueType::name))
        }
        4 => {
            (said.value_type, said.family) = (ValueType::Tag, Some(other.to_owned()));
            crate::set_type(workspace, tag, Some(&format!("tag:{other}")))
        }
        5 => {
            said.meta = flag.then(|| ("k".to_owned(), new.to_owned())).into_iter().collect();
            workspace.set_meta(tag, "k", flag.then_some(new))
        }
        6 | 7 => {
            let options = RenameOptions { merge: flag, redirect: Some(true) };
            intent.rename = Some((tag.to_owned(), new.to_owned()));
            workspace.rename(tag, new, &options)
        }
        8 => {
            let options = RemoveOptions { file: flag.then(|| holder.to_owned()), force: true, keep_children: false };
            intent.removes.push(tag.to_owned());
            workspace.remove(&[tag], &options)
        }
        9 => {
            let file = step.picks[2].index(paths.len());
            let only_here = workspace.tags().iter().filter(|tag| tag.facts.files[..] == [file]);
            intent.removes.extend(only_here.map(|tag| tag.name.to_owned()));
            workspace.delete_file(path, true)
        }
        10 | 11 => {
            let to = if step.kind == 10 { path } else { &new_path };
            workspace.move_listings(&[tag], flag.then_some(holder), to, Some(CommentChoice::Both))
        }
        12 | 13 => workspace.set_registered(path, !workspace.file(path)?.registered),
        14 => workspace.keep_one_listing(tag, holder),
        15 => workspace.keep_listings_in(path, other_path),
        16 if flag => workspace.move_file(path, &new_path),
        16 => workspace.create_file(&new_path, false),
        17 if flag => workspace.format(&[]),
        17 => workspace.update_lock(),
        18 => {
            let copied = |name: &String| name::renamed(name, tag, new);
            let copies = model.iter().filter_map(|(name, said)| {
                let family = said.family.as_ref().map(|family| copied(family).unwrap_or_else(|| family.clone()));
                Some((copied(name)?, Said { family, ..said.clone() }))
            });
            model.extend(Vec::from_iter(copies));
            workspace.copy_family(tag, new)
        }
        _ => {
            intent.forgets = true;
            let olds = Vec::from_iter(workspace.vocabulary().redirects.keys().map(String::as_str).chain(["None"]));
            workspace.remove_redirect(step.picks[0].get::<&str>(&olds), true)
        }
    }
}

/// The model after a rename. Where two tags become one, they have both comments and the metadata of either.
fn renamed(model: Model, new_name: impl Fn(&str) -> String) -> Model {
    let mut renamed = Model::new();
    for (name, said) in model {
        let joined = renamed.entry(new_name(&name)).or_default();
        joined.comment.extend(said.comment);
        joined.meta.extend(said.meta);
        joined.value_type = said.value_type;
        joined.family = joined.family.take().or(said.family.as_deref().map(&new_name));
    }
    renamed
}

fn bytes(folder: &Folder) -> BTreeMap<String, Vec<u8>> {
    let folders = ["", "tags"].into_iter().map(|name| folder.path(name)).filter(|path| path.is_dir());
    let entries = folders.flat_map(|path| std::fs::read_dir(path).unwrap());
    let paths = entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file());
    paths.map(|path| (path.display().to_string(), std::fs::read(&path).unwrap())).collect()
}

fn step() -> impl Strategy<Value = Step> {
    (0..20u8, any::<[Index; 4]>(), "[ABCDE](\\.[xyz]){0,2}", any::<bool>())
        .prop_map(|(kind, picks, new_name, flag)| Step { kind, picks, new_name, flag })
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn no_edit_changes_a_fact_without_saying_so(steps in prop::collection::vec(step(), 1..16)) {
        let folder = Folder::new(&FILES);
        let (first_bytes, mut workspace, mut applied) = (bytes(&folder), folder.open(), Vec::new());
        for step in steps {
            let (mut model, mut intent) = (read(&workspace), Intent::default());
            if model.is_empty() {
                break;
            }
            let plan = match plan(&step, &workspace, &mut model, &mut intent) {
                Ok(plan) => plan,
                Err(error) => {
                    // Only the lock, a type's family, or drafts that contradict the build can stand in an edit's way.
                    let has_cause = |problem: &gptags_format::diagnostic::Diagnostic| {
                        ["shipped", "has the type tag:", "two types", "is redirected"].iter().any(|it| problem.message.contains(it))
                    };
                    prop_assert!(error.kind != ErrorKind::WouldBreak || error.problems.iter().any(has_cause), "{step:?}: {error}");
                    continue;
                }
            };
            let new_name = |name: &str| {
                intent.rename.as_ref().and_then(|(old, new)| name::renamed(name, old, new)).unwrap_or_else(|| name.to_owned())
            };
            let built = workspace.vocabulary();
            let old_names = Vec::from_iter(built.old_names.iter().map(|old| (old.name.clone(), new_name(built.name(old.target)))));
            let scopes = built.scopes.clone();
            workspace.apply(&plan).unwrap();

            let context = format!("{step:?}\n{}\n{:?}", plan.diff(), plan.notes());
            let built = workspace.valid_vocabulary().map_err(|error| TestCaseError::fail(format!("{error:?}\n{context}")))?;
            let now = read(&workspace);
            let is_announced = |tag: &str| {
                plan.notes().iter().any(|note| note.tag.as_deref() == Some(tag) && (note.message.contains(" gets ") || note.message.contains("metadata")))
            };
            for (name, said) in renamed(model, new_name) {
                let may_vanish = intent.removes.iter().any(|family| name::is_within(&name, family)) || said == Said::default();
                match now.get(&name) {
                    Some(found) => prop_assert!(*found == said || is_announced(&name), "{name}: {said:?} became {found:?}\n{context}"),
                    None => prop_assert!(may_vanish, "{name} vanished\n{context}"),
                }
            }
            for (old, tag) in old_names.iter().filter(|(_, tag)| built.find(tag).is_some() && !intent.forgets) {
                prop_assert_eq!(built.resolve(old).map(|index| built.name(index)), Some(tag.as_str()), "{}\n{}", old, context);
            }
            let has_home = workspace.files().iter().any(|file| file.registered);
            prop_assert!(built.scopes.is_superset(&scopes) || !has_home, "{context}");
            applied.push(plan);
        }
        for plan in applied.iter().rev() {
            workspace.apply(&workspace.undo(plan).unwrap()).unwrap();
        }
        prop_assert!(bytes(&folder) == first_bytes);
    }
}
