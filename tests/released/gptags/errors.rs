//! The variants and fields of the errors. Their wording is free to change.

use crate::vocabulary;
use gptags::{FileFault, NameError, ParseTagError, QueryError, RegistryError, TextFault};
use gptags::{Tag, TagQuery, Vocabulary, registry};
use std::fmt::Debug;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::PathBuf;

fn says_something(message: String) {
    assert!(!message.is_empty());
}

#[test]
fn traits() {
    implements!(FileFault, TextFault, NameError, ParseTagError, QueryError, RegistryError => [
        Clone + Debug + Eq + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static
    ]);
    implements!(NameError, ParseTagError, QueryError, RegistryError => [std::error::Error]);
}

#[test]
fn names() {
    assert_eq!(registry::validate("A_1.b"), Ok(()));
    assert_eq!(registry::validate(""), Err(NameError::Empty));
    assert_eq!(registry::validate(".A"), Err(NameError::EmptySegment { offset: 0 }));
    assert_eq!(registry::validate("AB C"), Err(NameError::IllegalCharacter { character: ' ', offset: 2 }));
    assert_eq!(registry::validate(&"A".repeat(1025)), Err(NameError::TooLong { bytes: 1025 }));
    assert_eq!(registry::validate(&["A"; 65].join(".")), Err(NameError::TooDeep { segments: 65 }));
    assert_eq!(registry::validate("AB C").unwrap_err().offset(), 2_usize);

    let Err(ParseTagError::Illegal { name, error, .. }) = "".parse::<Tag>() else { panic!() };
    assert_eq!((name, error), (String::new(), NameError::Empty));
    let Err(ParseTagError::Unknown { name, suggestions, .. }) = "Hex.Slep".parse::<Tag>() else { panic!() };
    let suggestions: Vec<&'static str> = suggestions;
    assert_eq!((name, suggestions[0]), ("Hex.Slep".to_owned(), "Hex.Sleep"));
}

#[test]
fn queries() {
    let error = |text: &str| text.parse::<TagQuery>().unwrap_err();
    assert!(matches!(error("Hex and and Boon"), QueryError::Syntax(TextFault { .. })));
    assert!(matches!(error("Hero.Level is Role"), QueryError::Type(TextFault { .. })));
    assert!(matches!(
        error(&format!("{}Hex{}", "(".repeat(5000), ")".repeat(5000))),
        QueryError::Limit(TextFault { .. })
    ));
    let unknown = error("Boon or Hex.Slep");
    let QueryError::UnknownTag(fault) = unknown.clone() else { panic!() };
    assert_eq!(unknown.fault(), &fault);
    let TextFault { span, message, excerpt, .. } = fault;
    assert_eq!(span, 8_usize..16);
    says_something(message);
    says_something(excerpt);
}

#[test]
fn files() {
    let Err(RegistryError::Name { line, name, error, .. }) = Vocabulary::from_names("A\nB C") else { panic!() };
    assert_eq!((line, name, error.offset()), (2_usize, "B C".to_owned(), 1));

    let text = b"{ \"registered\": true,\n\"tags\": [\"A B\"] }";
    let Err(RegistryError::Gptags { faults, .. }) = Vocabulary::from_gptags(text) else { panic!() };
    let faults: Vec<FileFault> = faults;
    let FileFault { line, column, message, .. } = faults[0].clone();
    assert!(line == 2_usize && (10_usize..=14).contains(&column));
    says_something(message);

    let Err(RegistryError::Tagbin { offset, message, .. }) = Vocabulary::from_tagbin(b"no") else { panic!() };
    assert!(offset <= 2_usize);
    says_something(message);

    let folder = tempfile::tempdir().unwrap();
    let (absent, damaged): (PathBuf, PathBuf) = (folder.path().join("absent"), folder.path().join("a.tagbin"));
    let Err(RegistryError::Io { path, kind, message, .. }) = registry::load_dir(&absent) else { panic!() };
    assert_eq!((path, kind), (absent, std::io::ErrorKind::NotFound));
    says_something(message);
    std::fs::write(&damaged, "no").unwrap();
    let Err(RegistryError::File { path, error, .. }) = registry::load_dir(folder.path()) else { panic!() };
    let error: Box<RegistryError> = error;
    assert!(path == damaged && matches!(*error, RegistryError::Tagbin { .. }));
}

#[test]
fn a_refused_source_changes_nothing() {
    let before = registry::fingerprint();
    let refusal = |fields| registry::set_source("mod", vocabulary(fields)).unwrap_err();
    let second_type = refusal(r#""tags": ["Pet", "Hero.Health"], "types": { "Hero.Health": "i32" }"#);
    let RegistryError::Conflict { message, .. } = second_type else { panic!() };
    says_something(message);
    let RegistryError::Missing { message, .. } = refusal(r#""tags": ["Pet"], "redirects": { "Old": "Absent" }"#) else {
        panic!()
    };
    says_something(message);
    assert_eq!(registry::fingerprint(), before);
}

/// No two names with one id are known, so this variant is only matched.
#[allow(dead_code)]
fn collision(error: RegistryError) -> Option<(u64, Vec<String>)> {
    if let RegistryError::Collision { id, names, .. } = error { Some((id, names)) } else { None }
}

/// Reaching a limit of the registry takes a million tags, so this variant is only matched too.
#[allow(dead_code)]
fn limit(error: RegistryError) -> Option<String> {
    if let RegistryError::Limit { message, .. } = error { Some(message) } else { None }
}
