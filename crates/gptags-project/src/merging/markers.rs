//! Git's conflict markers.

use crate::edit::open_file::newline;
use crate::line_diff;
use gptags_format::text::Text;
use similar::DiffTag;

/// One text from two, with markers around the lines on which they differ.
pub(super) fn join(ours: &str, theirs: &str) -> String {
    let ending = newline(ours);
    let (ours, theirs) = (Text::new("", ours.to_owned()), Text::new("", theirs.to_owned()));
    let (diff, mut out) = (line_diff(&ours, &theirs), String::new());
    for step in diff.ops() {
        let [ours, theirs] =
            [diff.old_slices()[step.old_range()].concat(), diff.new_slices()[step.new_range()].concat()];
        if step.tag() == DiffTag::Equal {
            out += &ours;
            continue;
        }
        for part in ["<<<<<<< ours", &ours, "=======", &theirs, ">>>>>>> theirs"] {
            out.extend([part, if part.is_empty() || part.ends_with(['\r', '\n']) { "" } else { ending }]);
        }
    }
    out
}

/// Our text and theirs, from one that has conflicts. `None` if it has none, or the markers of one are incomplete.
pub(super) fn split(text: &Text) -> Option<[Text; 2]> {
    #[derive(Clone, Copy, PartialEq)]
    enum Part {
        Both,
        Ours,
        Base,
        Theirs,
    }
    let (mut ours, mut theirs) = (String::new(), String::new());
    let (mut part, mut has_conflict) = (Part::Both, false);
    for line in text.as_str().split_inclusive('\n') {
        match (part, line.get(..7).unwrap_or_default()) {
            (Part::Both, "<<<<<<<") => (part, has_conflict) = (Part::Ours, true),
            (Part::Ours, "|||||||") => part = Part::Base,
            (Part::Ours | Part::Base, "=======") => part = Part::Theirs,
            (Part::Theirs, ">>>>>>>") => part = Part::Both,
            (Part::Both, _) => [&mut ours, &mut theirs].into_iter().for_each(|side| *side += line),
            (Part::Ours, _) => ours += line,
            (Part::Theirs, _) => theirs += line,
            (Part::Base, _) => {}
        }
    }
    (has_conflict && part == Part::Both).then(|| [ours, theirs].map(|side| Text::new(text.path(), side)))
}
