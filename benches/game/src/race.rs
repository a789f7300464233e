//! Times contenders by turns, and prints the rows of the table.

use std::time::{Duration, Instant};

const SAMPLES: usize = 60;
/// A shared host can be slow for seconds on end, so a race lasts long enough to see it otherwise.
const RACE_TIME: Duration = Duration::from_secs(6);
const SAMPLE_TIME: Duration = Duration::from_millis(4);

/// One pass over the work. It returns a digest of its answers.
pub type Pass<'a> = &'a mut dyn FnMut() -> u64;

#[derive(Clone, Copy)]
pub struct Track {
    pub check_only: bool,
}

/// What a row is measured against.
#[derive(Clone, Copy)]
pub enum Target {
    /// At least this many times as fast as the other.
    Faster(f64),
    /// At most this many times the other's time.
    Within(f64),
    None,
}

impl Target {
    pub fn when(self, applies: bool) -> Self {
        if applies { self } else { Self::None }
    }
}

impl Track {
    pub fn entities(self) -> usize {
        if self.check_only { 200 } else { 10_000 }
    }

    /// Each contender's best time for one of the `steps` of a pass, in nanoseconds. All must answer alike.
    pub fn race<const N: usize>(self, steps: usize, passes: [Pass<'_>; N]) -> [f64; N] {
        self.race_with(steps, passes, |_| {})
    }

    /// As `race`, calling `prepare` with each contender's number before its turn.
    pub fn race_with<const N: usize>(
        self,
        steps: usize,
        mut passes: [Pass<'_>; N],
        prepare: impl Fn(usize),
    ) -> [f64; N] {
        let (mut best, mut agreed) = ([f64::INFINITY; N], None);
        let begun = Instant::now();
        for _ in
            (0..).take_while(|&done| done == 0 || !self.check_only && (done < SAMPLES || begun.elapsed() < RACE_TIME))
        {
            for (nth, pass) in passes.iter_mut().enumerate() {
                prepare(nth);
                // This pass also brings the contender's own data back into the caches.
                let answers = pass();
                assert_eq!(answers, *agreed.get_or_insert(answers), "contender {nth} disagrees with the first");
                let (start, mut count) = (Instant::now(), 0);
                while count == 0 || start.elapsed() < SAMPLE_TIME {
                    std::hint::black_box(pass());
                    count += 1;
                }
                best[nth] = best[nth].min(start.elapsed().as_secs_f64() * 1e9 / (count * steps) as f64);
            }
        }
        best
    }

    pub fn row(self, work: &str, ours: f64, other: &str, theirs: f64, target: Target) {
        if self.check_only {
            return println!("agreed: {work}, and {other}");
        }
        let verdict = |met: bool| if met { "met" } else { "MISSED" };
        let target = match target {
            Target::Faster(times) => format!("{times}x as fast: {}", verdict(theirs / ours >= times)),
            Target::Within(times) => format!("within {times}x: {}", verdict(ours / theirs <= times)),
            Target::None => String::new(),
        };
        let ratio = match ours < theirs {
            true => format!("{:.1}x as fast", theirs / ours),
            false => format!("{:.2}x the time", ours / theirs),
        };
        println!("| {work} | {ours:.2} | {other} | {theirs:.2} | {ratio} | {target} |");
    }
}
