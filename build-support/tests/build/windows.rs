//! What only Windows has: drive letters, backslashes, names that ignore case, and files that are open elsewhere.

use crate::find::{found, write};
use gptags_build::name_table::Origin;
use gptags_build::watch::{self, record};
use gptags_build::{emit, find, load, root};
use gptags_format::diagnostic::Diagnostic;
use gptags_format::merge;
use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

const FILE: &str = "{\n  \"registered\": true,\n  \"tags\": [\"Pet.Owl\"],\n  \"types\": {\"Pet.Owl\": \"f32\"}\n}\n";

/// The generated files of a project, or its errors.
fn bake(root: &Path) -> Result<Vec<(&'static str, Vec<u8>)>, Vec<String>> {
    let files = load::read_files(root, &find::find(root));
    let (vocabulary, diagnostics) = merge::project(&files, load::read_lock(root).as_ref());
    if diagnostics.iter().any(Diagnostic::is_error) {
        return Err(diagnostics.iter().map(ToString::to_string).collect());
    }
    Ok(emit::files(&vocabulary, &files, &Origin::default(), true))
}

/// The same folder with forward slashes, in capitals, with a small drive letter, and in the verbatim form.
fn spellings(folder: &Path) -> [PathBuf; 4] {
    let text = folder.to_str().unwrap();
    let small_drive = text[..1].to_lowercase() + &text[1..];
    [text.replace('\\', "/").into(), text.to_uppercase().into(), small_drive.into(), folder.canonicalize().unwrap()]
}

#[test]
fn every_spelling_of_the_root_gives_the_same_names_and_tables() {
    let folder = tempfile::tempdir().unwrap();
    let game = &folder.path().join("My Game é");
    write(game, r"tags\pets\owl.gptags", FILE);
    write(game, r"checkout\crates\gptags-macros\Cargo.toml", "");
    write(game, r"checkout\tags\demo.gptags", "");
    for spelling in spellings(game) {
        let root = root::locate(Some(spelling.join(".").as_ref()), Path::new("")).unwrap().unwrap();
        assert_eq!(found(&root), ["tags/pets/owl.gptags"], "{spelling:?}");
        assert_eq!(bake(&root).unwrap(), bake(game).unwrap(), "{spelling:?}");
        assert!(root::contains(&root, &game.join("tags")) && root::contains(game, &root), "{spelling:?}");
        assert!(!root::contains(&root, folder.path()), "{spelling:?}");
        let origin = Origin { root: Some(root), out_dir: spelling };
        assert_eq!(Origin::decode(&origin.encode()), Some(origin));
    }
}

#[test]
fn a_root_needs_both_a_drive_and_a_leading_backslash() {
    for setting in [r"\windows", "/windows", "C:windows", "C:"] {
        let error = root::locate(Some(setting.as_ref()), Path::new("")).unwrap_err();
        assert!(error.contains("not an absolute path"), "{error}");
    }
    let error = root::locate(Some(r"C:\no\such\game".as_ref()), Path::new("")).unwrap_err();
    assert!(error.contains(r#""C:\no\such\game", which is not a folder"#), "{error}");
}

#[test]
fn special_names_count_in_any_case() {
    let (folder, out) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let root = folder.path();
    write(root, "Tags/Pets.GPTAGS", FILE);
    for path in ["mods/.GptagsIgnore", "mods/a.gptags", "build/cachedir.tag", "build/a.gptags"] {
        write(root, path, "");
    }
    assert_eq!(found(root), ["Tags/Pets.GPTAGS"]);
    record::write(root, &find::find(root), out.path()).unwrap();
    write(root, "TAGS/pets.gptags", &FILE.replace("Owl", "Eel"));
    assert_eq!(record::changed_file(root, out.path()).as_deref(), Some("Tags/Pets.GPTAGS"));

    write(root, "GPTAGS.LOCK", "Pet.Owl f32\n");
    assert!(bake(root).unwrap_err()[0].contains("`Pet.Owl`"));
}

#[test]
fn a_checkout_with_crlf_bakes_the_same_bytes_and_has_errors_at_the_same_places() {
    let [unix, windows] = ["\n", "\r\n"].map(|ending| {
        let folder = tempfile::tempdir().unwrap();
        write(folder.path(), "tags/a.gptags", &FILE.replace('\n', ending));
        write(folder.path(), "gptags.lock", &"Pet u64\nPet.Owl f32\n".replace('\n', ending));
        let tables = bake(folder.path()).unwrap();
        write(folder.path(), "tags/a.gptags", &FILE.replace("f32", "f33").replace('\n', ending));
        (tables, bake(folder.path()).unwrap_err())
    });
    assert!(unix.1.iter().any(|error| error.starts_with("tags/a.gptags:4:")), "{:?}", unix.1);
    assert_eq!(unix, windows);
}

#[test]
fn a_file_that_another_program_has_open_is_read_or_fails_the_build() {
    const SHARE_READ: u32 = 1;
    let (folder, out) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let root = folder.path();
    write(root, "tags/a.gptags", FILE);
    let open = |path: &str, sharing| File::options().write(true).share_mode(sharing).open(root.join(path)).unwrap();
    let whole = bake(root).unwrap();

    let shared = open("tags/a.gptags", SHARE_READ);
    assert_eq!(bake(root).unwrap(), whole);
    drop(shared);
    let _exclusive = open("tags/a.gptags", 0);
    let errors = bake(root).unwrap_err();
    assert!(errors[0].starts_with("tags/a.gptags") && errors[0].contains("close the program"), "{errors:?}");

    // The next build still reruns when the manifest cannot be touched.
    write(root, "Cargo.toml", "");
    write(out.path(), "stamp", "");
    let _manifest = open("Cargo.toml", SHARE_READ);
    watch::request_rerun(root, out.path());
    assert!(!out.path().join("stamp").exists());
}
