//! Reads what a game tells, frame by frame, and puts it into words.

use gptags::{Value, ValueType};
use gptags_debug::format::{self, Applied, Cause, Frame, HEADER, Record};
use gptags_format::vocabulary::Vocabulary;
use gptags_format::{name, tagbin};
use serde::Serialize;
use std::collections::HashMap;
use std::sync::Arc;

pub(super) type Fact = format::Fact<Arc<Cause>, Arc<[u8]>>;

/// The tags that a game had for some frames.
#[derive(Default)]
pub(super) struct Tags {
    pub vocabulary: Vocabulary,
    pub fingerprint: u64,
    known: HashMap<u64, (String, ValueType)>,
}

impl Tags {
    pub fn name(&self, id: u64) -> String {
        self.known.get(&id).map_or_else(|| format!("id({id})"), |(name, _)| name.clone())
    }

    fn value_type(&self, id: u64) -> ValueType {
        self.known.get(&id).map_or(ValueType::U64, |&(_, value_type)| value_type)
    }

    pub fn show(&self, id: u64, raw: u64) -> String {
        match self.value_type(id) {
            ValueType::Tag if raw == 0 => "none".to_owned(),
            ValueType::Tag => self.name(raw),
            ValueType::Bool => (raw != 0).to_string(),
            value_type => Value::from_raw(value_type, raw).to_string(),
        }
    }

    /// `None` if its value is no number.
    pub fn number(&self, id: u64, raw: u64) -> Option<f64> {
        let value_type = Some(self.value_type(id)).filter(|it| *it != ValueType::Tag)?;
        Some(Value::from_raw(value_type, raw).to_f64()).filter(|number| number.is_finite())
    }
}

/// One thing that a game has told, with all that it refers to.
pub(super) struct Told {
    pub frame: u64,
    pub holder: u32,
    pub fact: Fact,
    pub tags: Arc<Tags>,
}

/// A change or an event, in words.
#[derive(Serialize)]
pub struct Happening {
    /// The game's frame.
    pub frame: u64,
    /// Whom it happened to.
    pub holder: String,
    /// `change`, `event` or `refusal`.
    pub kind: &'static str,
    /// The tag that changed.
    pub tag: Option<String>,
    /// What happened. An explanation follows on further lines.
    pub text: String,
    /// What did it.
    pub cause: String,
    /// The effect, if that is the cause.
    pub effect: Option<String>,
    /// Who applied the effect or ran the action.
    pub source: Option<String>,
    /// The file and the line of the code, if that is the cause.
    pub place: Option<(String, u32)>,
}

#[derive(Default)]
pub(super) struct Reader {
    pub tags: Option<Arc<Tags>>,
    causes: Vec<Arc<Cause>>,
    definitions: Vec<Arc<[u8]>>,
    /// Changes that the game could not keep, and frames that the editor was too slow for.
    pub dropped: [u64; 2],
}

impl Reader {
    /// Gives all that a frame tells of holders, or what is wrong with it.
    pub fn read(&mut self, Frame { number: frame, records, .. }: Frame) -> Result<Vec<Told>, String> {
        let mut told = Vec::new();
        for record in records {
            match record {
                Record::Tags(bytes) => {
                    let vocabulary = tagbin::read(&bytes).map_err(|error| error.message)?;
                    let facts = |tag: &str| (name::id(tag), (tag.to_owned(), vocabulary.value_type(tag)));
                    let tags = Tags {
                        known: vocabulary.names().map(facts).collect(),
                        fingerprint: gptags::Vocabulary::new(vocabulary.clone()).fingerprint(),
                        vocabulary,
                    };
                    // A game starts afresh for other reasons too.
                    let same = self.tags.take().filter(|known| known.vocabulary == tags.vocabulary);
                    *self = Self { tags: same.or(Some(tags.into())), dropped: self.dropped, ..Self::default() };
                }
                Record::Cause(cause) => self.causes.push(cause.into()),
                Record::Definition(bytes) => self.definitions.push(bytes.into()),
                Record::Dropped(count) => self.dropped[0] = self.dropped[0].saturating_add(count),
                Record::DroppedFrames(count) => self.dropped[1] = self.dropped[1].saturating_add(count),
                Record::Of(holder, fact) => {
                    let both = self.resolve(fact).zip(self.tags.clone());
                    let (fact, tags) = both.ok_or("it refers to something that it has not told")?;
                    told.push(Told { frame, holder, fact, tags });
                }
            }
        }
        Ok(told)
    }

    fn resolve(&self, fact: format::Fact) -> Option<Fact> {
        use format::Fact::*;
        let cause_of = |number: u32| self.causes.get(number as usize).cloned();
        let defined = |it: Applied| {
            Some(Applied {
                id: it.id,
                effect: it.effect,
                definition: self.definitions.get(it.definition as usize)?.clone(),
                source: it.source,
                source_tags: it.source_tags,
                remaining: it.remaining,
                duration: it.duration,
                until_period: it.until_period,
                is_suspended: it.is_suspended,
            })
        };
        Some(match fact {
            Is { name, source, has_effects, values } => Is { name, source, has_effects, values },
            Gone => Gone,
            Change { tag, old, new, cause, source } => Change { tag, old, new, cause: cause_of(cause)?, source },
            Event { text, is_refusal, cause, source } => Event { text, is_refusal, cause: cause_of(cause)?, source },
            Bases(bases, debts) => Bases(bases, debts),
            Effects { clock, applications } => {
                Effects { clock, applications: applications.into_iter().map(defined).collect::<Option<_>>()? }
            }
        })
    }
}

/// The names of holders, by their own numbers and by those that they have as sources.
#[derive(Default)]
pub(super) struct Names {
    holders: HashMap<u32, (String, Option<u64>)>,
    sources: HashMap<u64, u32>,
}

impl Names {
    pub fn note(&mut self, told: &Told) {
        if let Fact::Is { name, source, .. } = &told.fact {
            self.holders.insert(told.holder, (name.clone(), *source));
            self.sources.extend(source.map(|source| (source, told.holder)));
        }
    }

    pub fn forget(&mut self, holder: u32) {
        let source = self.holders.remove(&holder).and_then(|(_, source)| source);
        source.filter(|source| self.sources.get(source) == Some(&holder)).map(|source| self.sources.remove(&source));
    }

    pub fn holder(&self, holder: u32) -> &str {
        self.holders.get(&holder).map_or("", |(name, _)| name)
    }

    pub fn source(&self, source: u64) -> Option<String> {
        let name = self.sources.get(&source).map(|&holder| self.holder(holder).to_owned());
        name.or_else(|| (source != 0).then(|| format!("source {source}")))
    }

    pub fn words(&self, Told { frame, holder, fact, tags }: &Told) -> Option<Happening> {
        let (kind, tag, text, cause, source) = match fact {
            &Fact::Change { tag, old, new, ref cause, source } => {
                let text = format!("{}: {} -> {}", tags.name(tag), tags.show(tag, old), tags.show(tag, new));
                ("change", Some(tags.name(tag)), text, cause, source)
            }
            Fact::Event { text, is_refusal, cause, source } => {
                (if *is_refusal { "refusal" } else { "event" }, None, text.clone(), cause, *source)
            }
            _ => return None,
        };
        let (effect, source) = (cause.effect.map(|id| tags.name(id)), source.and_then(|source| self.source(source)));
        let (holder, place) = (self.holder(*holder).to_owned(), cause.place.clone());
        Some(Happening { frame: *frame, holder, kind, tag, text, cause: cause.words.clone(), effect, source, place })
    }
}

/// Calls `each` with the frames of a `.gplog`. It gives a warning if that ends early, and an error if it is no recording.
pub(super) fn frames(
    bytes: &[u8],
    mut each: impl FnMut(Frame) -> Result<(), String>,
) -> Result<Option<String>, String> {
    let Some(mut rest) = bytes.strip_prefix(HEADER) else {
        return Err(match bytes.strip_prefix(&HEADER[..4]) {
            Some([version, ..]) => format!("it is a recording of version {version}; update the tools"),
            _ => "it is no recording; give a file that `Debugger::record_to` has written".to_owned(),
        });
    };
    loop {
        let at = bytes.len() - rest.len();
        let problem = match Frame::take(&mut rest) {
            Ok(None) if rest.is_empty() => return Ok(None),
            Ok(None) => return Ok(Some(format!("the recording is cut short at byte {at}; all before that is shown"))),
            Ok(Some(frame)) => each(frame).err(),
            Err(error) => Some(error.to_string()),
        };
        if let Some(problem) = problem {
            return Ok(Some(format!("the recording is damaged at byte {at}: {problem}; all before that is shown")));
        }
    }
}

/// Calls `each` with all that happened in a `.gplog`, in order. It gives the warnings about what is missing.
pub fn read_recording(bytes: &[u8], mut each: impl FnMut(Happening)) -> Result<Vec<String>, String> {
    let (mut reader, mut names) = (Reader::default(), Names::default());
    let warning = frames(bytes, |frame| {
        let told = reader.read(frame)?;
        told.iter().for_each(|told| names.note(told));
        told.iter().filter_map(|told| names.words(told)).for_each(&mut each);
        Ok(())
    })?;
    let dropped = (reader.dropped[0] > 0).then(|| format!("the game could not keep {} changes", reader.dropped[0]));
    Ok(warning.into_iter().chain(dropped).collect())
}
