//! The API in Bevy's function registry.

use crate::app;
use bevy_ecs::prelude::*;
use bevy_reflect::enums::DynamicEnum;
use bevy_reflect::func::ArgList;
use bevy_reflect::prelude::*;
use gptags_bevy::prelude::*;

/// Each line of the file is a function's name, its arguments' names and types, and its return type.
#[test]
fn every_function_keeps_its_signature() {
    let app = app();
    let functions = app.world().resource::<AppFunctionRegistry>().read();
    let signatures: Vec<String> = functions
        .iter()
        .flat_map(|function| function.info().signatures())
        .map(|signature| {
            let arguments = signature
                .args()
                .iter()
                .map(|it| format!("{}: {}", it.name().unwrap(), it.type_path_table().short_path()));
            let returned = signature.return_info().type_path_table().short_path();
            format!("{}({}) -> {returned}", signature.name().unwrap(), Vec::from_iter(arguments).join(", "))
        })
        .collect();
    for released in include_str!("functions.txt").lines() {
        assert!(signatures.iter().any(|signature| signature == released), "{released}");
    }
}

#[test]
fn calling_by_name() {
    let app = app();
    let functions = app.world().resource::<AppFunctionRegistry>().read();
    let call = |name: &str, args: ArgList| functions.call(name, args).unwrap().unwrap().unwrap_owned();
    let level = call("gptags::Tag::from_name", ArgList::new().with_owned("Hero.Level"));
    let mut hero = Tags::new();
    let add = DynamicEnum::new("Add", ());
    call("gptags::Tags::apply", ArgList::new().with_mut(&mut hero).with_ref(&*level).with_owned(add).with_owned(3_u64));
    assert_eq!(hero.value(tag!("Hero.Level")), 3);

    let parsed = call("gptags::TagQuery::parse", ArgList::new().with_owned("Hero.Level > 2"));
    let query = parsed.reflect_ref().as_enum().unwrap().field_at(0).unwrap();
    let answer = call("gptags::TagQuery::matches", ArgList::new().with_ref(query).with_ref(&hero));
    assert_eq!(answer.try_downcast_ref(), Some(&true));
    let refused = call("gptags::registry::validate", ArgList::new().with_owned("A B"));
    assert!(Result::<(), String>::from_reflect(&*refused).unwrap().is_err());
}
