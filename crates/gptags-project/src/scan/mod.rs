//! Where source and data files use tags.

pub(crate) mod code;
mod data;
pub(crate) mod literal;
mod names;
pub(crate) mod source;
mod text;

use crate::hierarchy::Node;
use crate::problem::{Excerpt, Problem, ProblemKind, Severity};
use crate::project::Project;
use code::Code;
use gptags_build::find;
use gptags_format::fault::Place;
use gptags_format::name;
use literal::{Literal, Quoting};
use names::Names;
use source::Source;
use std::ops::Range;

/// How a file names a tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// In `tag!`, `key!` or `query!`.
    Macro,
    /// By its constant in `gptags::tags`.
    Constant,
    /// As a string, a cell or an item of a list.
    Text,
    /// In a query or an operation that is written as text.
    Query,
    /// Anywhere else: in a comment, a sentence or a document.
    Mention,
}

impl Form {
    /// One word for it, in lower case.
    pub fn name(self) -> &'static str {
        ["macro", "constant", "text", "query", "mention"][self as usize]
    }
}

/// One use of a tag.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Usage {
    /// Where it is.
    pub place: Place,
    /// Its line, unless that is too long to show.
    pub excerpt: Option<Excerpt>,
    /// The tag, by today's name.
    pub tag: String,
    /// The name that is written, which may be an old one.
    pub written: String,
    /// How it is written.
    pub form: Form,
    /// False if it may mean something else, like an ordinary word. A rename lists those and leaves them.
    pub certain: bool,
}

/// A name in a file, which need not be a tag.
#[derive(Clone, Debug)]
pub(crate) struct Hit {
    pub span: Range<usize>,
    pub name: String,
    pub form: Form,
    pub certain: bool,
    pub quoting: Quoting,
    /// It stands in a query, without quotes of its own.
    pub in_query: bool,
    /// It is in a macro that a library's `vocabulary!` defined.
    pub local: bool,
}

/// The uses of all tags in a project's source and data files, as they were when [`Project::usages`] read them.
#[derive(Debug)]
pub struct Usages {
    /// Rust files first; of the others, only those with hits.
    pub(crate) sources: Vec<Source>,
    /// For each source, in order.
    pub(crate) hits: Vec<Vec<Hit>>,
    pub(crate) code: Code,
    /// What only the compiler would find.
    pub(crate) faults: Vec<Problem>,
    pub(crate) unread: Vec<Problem>,
    /// For each hit of each source: the tag by today's name, if the project has it.
    tags: Vec<Vec<Option<String>>>,
}

impl Project {
    /// Searches every text file under the root that the build does not skip. Each call reads them anew.
    pub fn usages(&self) -> Usages {
        let mut unread = Vec::new();
        let mut read = |path: &std::path::PathBuf| {
            let name = find::relative(self.root(), path);
            Source::read(&name, path).unwrap_or_else(|cause| {
                unread.push(Problem::new(
                    Severity::Warning,
                    ProblemKind::NotSearched,
                    format!("{name} was not searched: {cause}"),
                    "",
                ));
                None
            })
        };
        let (rust, others): (Vec<_>, Vec<_>) = self
            .found()
            .others
            .iter()
            .partition(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("rs")));
        let (mut sources, code) = std::thread::scope(|scope| {
            // It is needed next, and takes about as long.
            scope.spawn(|| self.hierarchy());
            let sources: Vec<Source> = rust.into_iter().filter_map(&mut read).collect();
            let code = Code::read(self, &sources);
            (sources, code)
        });
        let names = Names::new(self, code.libraries.iter().map(|library| &library.merged.vocabulary).collect());
        let mut hits = vec![Vec::new(); sources.len()];
        let faults = code.hits(self, &names, &sources, &mut hits);
        let finish = |source: &Source, hits: &mut Vec<Hit>| {
            hits.sort_by_key(|hit| hit.span.start);
            names.elsewhere(source.text.as_str(), hits);
            hits.sort_by_key(|hit| hit.span.start);
        };
        sources.iter().zip(&mut hits).for_each(|(source, hits)| finish(source, hits));
        for source in others.into_iter().filter_map(read) {
            let (text, mut found) = (source.text.as_str(), Vec::new());
            for (span, quoting) in data::values(text, source.syntax) {
                let expected = || text::follows_tag_key(&text[..span.start]);
                names.in_value(&Literal::new(text, span.clone(), quoting), &expected, &mut found);
            }
            finish(&source, &mut found);
            if !found.is_empty() {
                sources.push(source);
                hits.push(found);
            }
        }
        let hierarchy = self.hierarchy();
        let today = |hit: &Hit| {
            let index = hierarchy.baked(self.merged(), &hit.name).or_else(|| hierarchy.find(&hit.name))?;
            Some(hierarchy.nodes()[index].name.clone())
        };
        let tags = hits.iter().map(|hits| hits.iter().map(today).collect()).collect();
        Usages { sources, hits, code, faults, unread, tags }
    }
}

impl Usages {
    /// Each hit with the index of its source, and its tag if the project has it.
    pub(crate) fn all(&self) -> impl Iterator<Item = (usize, &Hit, Option<&str>)> {
        let files = self.hits.iter().zip(&self.tags).enumerate();
        files.flat_map(|(file, (hits, tags))| hits.iter().zip(tags).map(move |(hit, tag)| (file, hit, tag.as_deref())))
    }

    /// The uses of a tag, by its name or an old one, in reading order. With `family`, those of all under it too.
    pub fn of(&self, tag: &str, family: bool) -> Vec<Usage> {
        let mut usages = Vec::new();
        for (file, hit, meant) in self.all() {
            let meant = meant.unwrap_or(&hit.name);
            if meant == tag || (family && name::is_under(meant, tag)) {
                let text = &self.sources[file].text;
                usages.push(Usage {
                    place: text.place(hit.span.clone()),
                    excerpt: Excerpt::of(text, &hit.span),
                    tag: meant.to_owned(),
                    written: hit.name.clone(),
                    form: hit.form,
                    certain: hit.certain,
                });
            }
        }
        usages.sort_by(|a, b| a.place.path.cmp(&b.place.path));
        usages
    }

    /// The listed tags that nothing uses, nor any tag under them. A mention is no use, but a doubtful string is.
    pub fn unused<'a>(&self, project: &'a Project) -> Vec<&'a Node> {
        let nodes = project.hierarchy().nodes();
        let mut used = vec![false; nodes.len()];
        for tag in self.all().filter(|(_, hit, _)| hit.form != Form::Mention).filter_map(|(_, _, tag)| tag) {
            let mut next = project.hierarchy().find(tag);
            while let Some(index) = next.filter(|&index| !used[index]) {
                (used[index], next) = (true, nodes[index].parent);
            }
        }
        nodes.iter().zip(used).filter(|(node, used)| !used && !node.is_implied()).map(|(node, _)| node).collect()
    }

    /// A warning for each file that could not be searched.
    pub fn unread(&self) -> &[Problem] {
        &self.unread
    }

    /// Whether more than a mention names just this tag.
    pub(crate) fn is_used(&self, tag: &str) -> bool {
        self.all().any(|(_, hit, meant)| meant == Some(tag) && hit.form != Form::Mention)
    }

    /// Whether text is on a line that says `gptags:ignore`.
    pub(crate) fn is_excused(&self, file: usize, hit: &Hit) -> bool {
        let line = Excerpt::of(&self.sources[file].text, &hit.span);
        matches!(hit.form, Form::Text | Form::Query) && line.is_some_and(|line| line.line.contains("gptags:ignore"))
    }

    pub(crate) fn problem(&self, file: usize, hit: &Hit, problem: Problem) -> Problem {
        problem.at(&self.sources[file].text, hit.span.clone()).about(&hit.name)
    }
}
