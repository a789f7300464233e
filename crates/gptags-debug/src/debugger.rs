//! The debugger's frames: which holders there are, and who listens.

use crate::format::{Command, Fact, Frame, Record};
use crate::link::Link;
use crate::teller::{Teller, Told};
use crate::{format, note, teller};
use gptags::holder::mix;
use gptags::{Tag, TagCollection, registry};
use gptags_effects::{EffectSet, library};
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// Tells the editor, and a recording, what happens to the holders that it is shown in each frame.
pub struct Debugger {
    /// `None` if it does nothing.
    link: Option<Arc<Link>>,
    file: Option<File>,
    mode: Mode,
    frame: u64,
    /// The last frame in which a holder was watched.
    looked_in: u64,
    /// Those of the registry and the library when everything was last told afresh.
    generations: (u64, u64),
    holders: HashMap<u64, Told>,
    holder_count: u32,
    /// How often each name has come again in this frame.
    namesakes: HashMap<u64, u64>,
    teller: Teller,
    commands: Vec<(u32, Command)>,
}

/// What this frame is for.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Idle,
    /// Every holder is told afresh.
    Start,
    Follow,
    /// Nobody listens any more, so the sets stop their logs.
    Stop,
}

/// What a [`Debugger`] can watch: a `TagCollection` or an `EffectSet`. Only a set knows the causes of its changes.
pub trait Watched {
    #[doc(hidden)]
    fn holder(&mut self) -> Result<&mut EffectSet, &mut TagCollection>;
}

impl Watched for TagCollection {
    fn holder(&mut self) -> Result<&mut EffectSet, &mut TagCollection> {
        Err(self)
    }
}

impl Watched for EffectSet {
    fn holder(&mut self) -> Result<&mut EffectSet, &mut TagCollection> {
        Ok(self)
    }
}

impl Debugger {
    /// Attaches to `cargo gptags edit` whenever that runs for this project. In a release build it does nothing at all.
    pub fn new() -> Self {
        if cfg!(debug_assertions) { Self::always() } else { Self::with(None) }
    }

    /// As [`new`](Self::new), also in a release build. Whoever can run the editor can then read and change the game's state.
    pub fn always() -> Self {
        Self::with_notes(note::candidates())
    }

    #[doc(hidden)]
    pub fn with_notes(notes: Vec<PathBuf>) -> Self {
        Self::with(Some(Link::start(notes)))
    }

    fn with(link: Option<Arc<Link>>) -> Self {
        let (holders, namesakes, teller, commands) = Default::default();
        Self {
            link,
            file: None,
            mode: Mode::Idle,
            frame: 1,
            looked_in: 0,
            generations: (0, 0),
            holders,
            holder_count: 0,
            namesakes,
            teller,
            commands,
        }
    }

    /// Also writes each frame to a new `.gplog` file. Call it between frames. A later failure to write ends the recording.
    pub fn record_to(&mut self, path: impl AsRef<Path>) -> io::Result<()> {
        if self.link.is_some() {
            let mut file = File::create(path)?;
            file.write_all(format::HEADER)?;
            self.file = Some(file);
            self.start();
        }
        Ok(())
    }

    /// Whether [`watch`](Self::watch) does anything in this frame. If not, a game may skip its loop over the holders.
    #[inline]
    pub fn is_active(&self) -> bool {
        self.mode != Mode::Idle
    }

    /// Shows it a holder, in each frame. Holders that share a name are told apart by their ids, or else by their order.
    ///
    /// A set with an id may be shown once more before it is dropped, so that its last changes are not lost.
    #[inline]
    pub fn watch(&mut self, name: &str, holder: &mut impl Watched) {
        if self.is_active() {
            let id = holder.holder().map_or(0, |set| set.id());
            let mut key = mix(Tag::from_name(name).id(), id);
            if id == 0 && self.holders.get(&key).is_some_and(|told| told.frame == self.frame) {
                key = mix(key, *self.namesakes.entry(key).and_modify(|count| *count += 1).or_default());
            }
            self.look(key, &|| name.to_owned(), holder.holder());
        }
    }

    /// As [`watch`](Self::watch), for a game that has a number for each holder. The name is asked for only now and then.
    #[inline]
    pub fn watch_by_id(&mut self, id: u64, name: impl Fn() -> String, holder: &mut impl Watched) {
        if self.is_active() {
            self.look(id, &name, holder.holder());
        }
    }

    fn look(&mut self, key: u64, name: &dyn Fn() -> String, holder: Result<&mut EffectSet, &mut TagCollection>) {
        if self.mode == Mode::Stop {
            return holder.map_or((), EffectSet::remove_tap);
        }
        // The changes of a frame in which a mod came need its names and types.
        if std::mem::replace(&mut self.looked_in, self.frame) != self.frame && self.generations != generations() {
            self.start();
        }
        let told = self.holders.entry(key).or_default();
        let (is_new, is_first) = (told.frame == 0, told.frame != self.frame);
        let (teller, mut holder) = (&mut self.teller, holder);
        told.frame = self.frame;
        if is_new {
            (told.number, self.holder_count) = (self.holder_count, self.holder_count.wrapping_add(1));
            told.current = holder.as_ref().map_or_else(|tags| &**tags, |set| set.tags()).clone();
            holder.iter_mut().for_each(|set| set.tap().0.kept.clear());
        }
        if is_new || self.mode == Mode::Start {
            let (source, values) = (holder.as_ref().ok().map(|set| set.id()), teller::pairs(&told.current));
            let is =
                Fact::Is { name: name(), source: source.filter(|&id| id != 0), has_effects: holder.is_ok(), values };
            teller.records.push(Record::Of(told.number, is));
            told.forget();
        }
        let number = told.number;
        let commands =
            self.commands.iter().filter(|(holder, _)| *holder == number && is_first).map(|(_, command)| command);
        match holder {
            Ok(set) => {
                teller.set(told, set);
                for command in commands {
                    teller.obey_on_set(told, set, command);
                    teller.set(told, set);
                }
            }
            Err(tags) => {
                teller.differences(told, tags, "the game");
                for command in commands {
                    teller.obey(told, command, |action| action.apply(tags).map_err(|refusal| refusal.to_string()));
                    teller.differences(told, tags, "the debugger");
                }
            }
        }
    }

    /// Ends a frame. A holder that was not watched in it is gone.
    #[inline]
    pub fn end_frame(&mut self) {
        let is_attached = self.link.as_ref().is_some_and(|link| link.is_attached.load(Relaxed));
        if is_attached || self.is_active() {
            self.hand_over(is_attached);
        }
        self.frame += 1;
    }

    fn hand_over(&mut self, is_attached: bool) {
        let bytes = matches!(self.mode, Mode::Start | Mode::Follow).then(|| self.take_frame());
        if let Some(Err(error)) = self.file.as_mut().zip(bytes.as_ref()).map(|(file, bytes)| file.write_all(bytes)) {
            eprintln!("gptags: the recording ends here, since it cannot be written: {error}");
            self.file = None;
        }
        let (mut wants_start, mut dropped) = (self.teller.is_full() || self.generations != generations(), 0);
        self.commands.clear();
        if let Some(mut queue) = self.link.as_ref().filter(|_| is_attached).map(|link| link.queue()) {
            bytes.inspect(|bytes| queue.push(bytes, self.mode == Mode::Start));
            self.commands.append(&mut queue.commands);
            if queue.wants_start() {
                (wants_start, dropped) = (true, std::mem::take(&mut queue.dropped));
            }
        }
        self.mode = match self.mode {
            Mode::Start | Mode::Follow if !is_attached && self.file.is_none() => Mode::Stop,
            _ if !is_attached && self.file.is_none() => Mode::Idle,
            Mode::Start | Mode::Follow if !wants_start => Mode::Follow,
            _ => {
                self.start();
                self.teller.records.extend((dropped > 1).then_some(Record::DroppedFrames(dropped)));
                Mode::Start
            }
        };
        if self.mode == Mode::Stop {
            (self.holders, self.teller) = Default::default();
        }
    }

    fn take_frame(&mut self) -> Vec<u8> {
        let records = &mut self.teller.records;
        self.holders.retain(|_, told| {
            records.extend((told.frame != self.frame).then_some(Record::Of(told.number, Fact::Gone)));
            told.frame == self.frame
        });
        self.teller.has_ticked = false;
        self.namesakes.clear();
        Frame { number: self.frame, clock: self.teller.clock, records: std::mem::take(records) }.to_bytes()
    }

    fn start(&mut self) {
        (self.mode, self.generations) = (Mode::Start, generations());
        self.teller.start(registry::snapshot().to_tagbin().unwrap_or_default());
    }
}

fn generations() -> (u64, u64) {
    (registry::generation(), library::generation())
}

/// The same as [`Debugger::new`].
impl Default for Debugger {
    fn default() -> Self {
        Self::new()
    }
}
