//! What serde's derives would write for a struct. They would add a fifth to a game's first build.

/// Gives a struct `Serialize` and `read_fields`. Its `tag` must be given, and the other fields have defaults.
macro_rules! record {
    ($type:ident, $name:literal, $expecting:literal, $($field:ident = $default:expr),*) => {
        impl<C: Context> Serialize for $type<C> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let mut out = serializer.serialize_struct($name, Self::FIELDS.len())?;
                out.serialize_field("tag", &self.tag)?;
                $(out.serialize_field(stringify!($field), &self.$field)?;)*
                out.end()
            }
        }

        impl<C: Context> $type<C> {
            const FIELDS: &'static [&'static str] = &["tag", $(stringify!($field)),*];

            fn read_fields<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_struct($name, Self::FIELDS, Fields::<Self>(PhantomData))
            }
        }

        impl<'de, C: Context> Visitor<'de> for Fields<$type<C>> {
            type Value = $type<C>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str($expecting)
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<$type<C>, A::Error> {
                let tag = list.next_element()?.ok_or_else(|| de::Error::invalid_length(0, &self))?;
                Ok($type { tag, $($field: list.next_element()?.unwrap_or_else(|| $default)),* })
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<$type<C>, A::Error> {
                let mut tag = None;
                $(let mut $field = None;)*
                let field = gptags_format::variants::Variant { names: $type::<C>::FIELDS, are_fields: true };
                while let Some(at) = map.next_key_seed(field)? {
                    match $type::<C>::FIELDS[at] {
                        "tag" if tag.is_none() => tag = Some(map.next_value()?),
                        $(stringify!($field) if $field.is_none() => $field = Some(map.next_value()?),)*
                        repeated => return Err(de::Error::duplicate_field(repeated)),
                    }
                }
                let tag = tag.ok_or_else(|| de::Error::missing_field("tag"))?;
                Ok($type { tag, $($field: $field.unwrap_or_else(|| $default)),* })
            }
        }
    };
}

pub(super) use record;
