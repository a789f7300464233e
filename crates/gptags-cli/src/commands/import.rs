use crate::context::{Context, Failure, Outcome, Writing};
use crate::report::{self, count};
use gptags_format::diagnostic::Kind;
use gptags_format::file::TagFile;
use gptags_format::name::quoted;
use gptags_import::unreal::{self, Destination, ImportOptions, Imported};
use gptags_project::{Error, ErrorKind, Root, Workspace};
use std::path::{Path, PathBuf};

/// Make a tag file of an Unreal project, its .ini lists, data tables and C++, or of a list of names
#[derive(clap::Args)]
#[command(after_long_help = include_str!("../../help/import.txt"))]
pub struct Args {
    /// Folders, files and patterns, all of one project together, since a redirect may lead into another file
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The .gptags file to write, or - for standard output
    #[arg(long, short, value_name = "FILE", default_value = "tags/unreal.gptags")]
    out: PathBuf,
    /// Give legal names to the tags that break the rules, and list them
    #[arg(long)]
    repair: bool,
    /// Go on without the names that break the rules
    #[arg(long)]
    skip_invalid: bool,
    /// Keep names that differ only by case apart, which Unreal does not
    #[arg(long)]
    keep_case: bool,
    /// The encoding of files that are not Unicode, such as windows-1252
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// Add what is new to the output, and keep all that it has
    #[arg(long, conflicts_with = "force")]
    update: bool,
    /// Replace the output if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    writing: Writing,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Outcome {
        let is_printed = self.out.as_os_str() == "-";
        if self.update && is_printed {
            return Err(Error::new(ErrorKind::Invalid, "--update needs a file to update", "name it with --out").into());
        }
        let root = root_around(&self.out, context)?;
        if let Some(root) = &root {
            context.lock(root, &Writing { dry_run: self.writing.dry_run || is_printed })?;
        }
        // In an update that has no file yet, the project's other files still count.
        let empty = || TagFile::parse(&self.out.to_string_lossy(), b"{\n  \"registered\": true,\n  \"tags\": []\n}\n");
        let old = read(&self.out)?.filter(|_| !is_printed).or_else(|| self.update.then(empty));
        let project = root.map(|root| Workspace::open(&root)).transpose()?;
        let destination = Destination {
            others: project.iter().flat_map(|project| other_files(project, &self.out)).collect(),
            updated: old.as_ref().filter(|_| self.update),
        };
        let Self { skip_invalid, repair, keep_case, .. } = self;
        let options = ImportOptions { skip_invalid, repair, keep_case, encoding: self.encoding.clone() };
        let imported = unreal::import(&self.paths, &destination, &options).map_err(|problems| {
            report::problems(&problems);
            Failure::Reported
        })?;
        if self.paths.iter().any(|path| !path.is_file() || path.extension().is_some_and(|it| it == "uproject")) {
            imported.files.iter().for_each(|file| report::status("Read", file));
        }
        report::problems(&imported.problems);
        report_repairs(&imported);
        let mut outputs = vec![(self.out.clone(), self.contents(&self.out, old.as_ref(), &imported.bytes)?)];
        match &imported.draft {
            Some(_) if is_printed => {
                report::warning("the unregistered tags are left out; with --out they become a draft")
            }
            Some(draft) => {
                let path = self.out.with_extension("draft.gptags");
                outputs.push((path.clone(), self.contents(&path, read(&path)?.as_ref(), draft)?));
            }
            None => {}
        }
        for (path, bytes) in outputs {
            context.deliver(&path, bytes, path.is_file(), &self.writing)?;
        }
        if !is_printed && !gptags_build::find::is_tag_file(&self.out) {
            report::warning("the build reads only files whose names end in .gptags");
        }
        report_summary(&imported, destination.updated.is_some());
        Ok(())
    }

    /// What an output gets, given what it has now.
    fn contents(&self, path: &Path, old: Option<&TagFile>, imported: &[u8]) -> Result<Vec<u8>, Error> {
        match old {
            Some(old) if self.update => return gptags_project::join(old, &String::from_utf8_lossy(imported)),
            Some(old) if self.force => report::problems(&unreal::losses(old, imported)),
            Some(_) => {
                let help = "add what is new to it with --update, replace it with --force, or name another file";
                return Err(Error::new(ErrorKind::Exists, format!("{} exists already", path.display()), help));
            }
            None => {}
        }
        gptags_project::formatted(&TagFile::parse(&path.display().to_string(), imported))
    }
}

fn read(path: &Path) -> Result<Option<TagFile>, Error> {
    let name = path.display().to_string();
    let bytes = path.is_file().then(|| std::fs::read(path)).transpose();
    Ok(bytes.map_err(|cause| Error::io("read", &name, &cause))?.map(|bytes| TagFile::parse(&name, &bytes)))
}

/// The root of the project that the output lands in, if any. For standard output, that is the current one.
fn root_around(out: &Path, context: &Context) -> Result<Option<PathBuf>, Error> {
    let real = |path: &Path| dunce::canonicalize(path).ok();
    let folder = Context::current_folder()?.join(out).ancestors().skip(1).find_map(real).unwrap_or_default();
    let root = context.root.clone().or_else(|| Some(Root::locate(&folder).ok()?.path));
    Ok(root.and_then(|root| real(&root)).filter(|root| folder.starts_with(root) || out.as_os_str() == "-"))
}

fn other_files<'a>(project: &'a Workspace, out: &Path) -> impl Iterator<Item = &'a TagFile> {
    let out = dunce::canonicalize(out).ok();
    project.files().iter().filter(move |file| dunce::canonicalize(project.root().join(file.path())).ok() != out)
}

/// The table of old and new names.
fn report_repairs(imported: &Imported) {
    let width = imported.repairs.keys().map(|old| quoted(old).chars().count()).max().unwrap_or(0);
    for (old, new) in &imported.repairs {
        report::status("Repaired", &format!("{:width$} -> `{new}`", quoted(old)));
    }
}

fn report_summary(imported: &Imported, is_update: bool) {
    let [tag, redirect] = if is_update { ["new tag", "new redirect"] } else { ["tag", "redirect"] };
    let parents = if is_update { String::new() } else { format!(" ({} with their parents)", imported.tags) };
    let (listed, redirects) = (count(imported.listed, tag), count(imported.redirects, redirect));
    let of_kind = |kind| imported.problems.iter().filter(|problem| problem.kind == kind).count();
    let remarks = [
        (of_kind(Kind::Rejected), "name", "rejected"),
        (imported.repairs.len(), "name", "repaired"),
        (imported.respelled, "name", "respelled"),
        (of_kind(Kind::DroppedRedirect), "redirect", "dropped"),
    ];
    let remarks = remarks.into_iter().filter(|(number, ..)| *number > 0);
    let remarks: String = remarks.map(|(number, noun, verb)| format!("; {} {verb}", count(number, noun))).collect();
    report::status("Imported", &format!("{listed}{parents} and {redirects}{remarks}"));
}
