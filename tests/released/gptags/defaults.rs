//! The changes of the registry that last for good, in a process of their own.

use gptags::{Tag, Vocabulary, registry};

#[test]
fn defaults_outlast_a_reset() {
    registry::register_defaults("Arena.Champion").unwrap();

    let (cat, pet) = (Tag::from_name("Pet.Cat"), Tag::from_name("Pet"));
    registry::merge_defaults(include_bytes!("../files/pets-without-trailer.tagbin")).unwrap();
    assert!(cat.is_descendant_of(pet) && cat.name().is_none());

    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("deeper")).unwrap();
    std::fs::write(folder.path().join("deeper/pets.tagbin"), include_bytes!("../files/pets.tagbin")).unwrap();
    std::fs::write(folder.path().join("ship.tagbin"), Vocabulary::from_names("Ship").unwrap().to_tagbin().unwrap())
        .unwrap();
    assert_eq!(registry::load_dir(folder.path()), Ok(2_usize));

    registry::reset();
    assert!(["Arena.Champion", "Pet.Cat", "Ship"].into_iter().all(registry::is_registered));
    assert_eq!("Pet.Kat".parse(), Ok(cat));
}
