//! Carries the choice of form through the containers of the standard library.

use super::{Context, Load, Save};
use serde::de::{Deserializer, MapAccess, Visitor};
use serde::{Deserialize, Serialize, Serializer};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::fmt;
use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;

struct In<C, T>(T, PhantomData<C>);

fn within<C, T>(item: T) -> In<C, T> {
    In(item, PhantomData)
}

impl<C: Context, T: Save> Serialize for In<C, &T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.save::<C, S>(serializer)
    }
}

impl<'de, C: Context, T: Load<'de>> Deserialize<'de> for In<C, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::load::<C, D>(deserializer).map(within)
    }
}

impl<T: Save> Save for Option<T> {
    fn save<C: Context, S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.as_ref().map(within::<C, _>).serialize(serializer)
    }
}

impl<'de, T: Load<'de>> Load<'de> for Option<T> {
    fn load<C: Context, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Option::<In<C, T>>::deserialize(deserializer)?.map(|item| item.0))
    }
}

macro_rules! list {
    ($list:ident<T $(, $hasher:ident)?> $(: $($bound:ident),*)?) => {
        impl<T: Save $(, $hasher)?> Save for $list<T $(, $hasher)?> {
            fn save<C: Context, S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_seq(self.iter().map(within::<C, _>))
            }
        }

        impl<'de, T: Load<'de> $($(+ $bound)*)? $(, $hasher: BuildHasher + Default)?> Load<'de> for $list<T $(, $hasher)?> {
            fn load<C: Context, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Ok(Vec::<In<C, T>>::deserialize(deserializer)?.into_iter().map(|item| item.0).collect())
            }
        }
    };
}

list!(Vec<T>);
list!(VecDeque<T>);
list!(BTreeSet<T>: Ord);
list!(HashSet<T, H>: Eq, Hash);

struct Pairs<K, V>(Vec<(K, V)>);

impl<'de, K: Deserialize<'de>, V: Deserialize<'de>> Visitor<'de> for Pairs<K, V> {
    type Value = Vec<(K, V)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map from tags")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self::Value, A::Error> {
        while let Some(pair) = map.next_entry()? {
            self.0.push(pair);
        }
        Ok(self.0)
    }
}

macro_rules! map {
    ($map:ident<K, V $(, $hasher:ident)?>: $($bound:ident),*) => {
        impl<K: Save, V: Serialize $(, $hasher)?> Save for $map<K, V $(, $hasher)?> {
            fn save<C: Context, S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_map(self.iter().map(|(key, value)| (within::<C, _>(key), value)))
            }
        }

        impl<'de, K: Load<'de> $(+ $bound)*, V: Deserialize<'de> $(, $hasher: BuildHasher + Default)?> Load<'de>
            for $map<K, V $(, $hasher)?>
        {
            fn load<C: Context, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let pairs = deserializer.deserialize_map(Pairs::<In<C, K>, V>(Vec::new()))?;
                Ok(pairs.into_iter().map(|(key, value)| (key.0, value)).collect())
            }
        }
    };
}

map!(BTreeMap<K, V>: Ord);
map!(HashMap<K, V, H>: Eq, Hash);
