//! Times 10,000 entities of 8 effects each, beside the least work that a game could do instead.
//!
//! Run it with `cargo bench -p gptags-effects`. It fails if an idle step costs over 3 times a bare timer's, or if applying
//! and revoking an effect costs 30 times an `add` and a `remove`.

use gptags::{Tag, TagCollection, collection, tag};
use gptags_effects::{Effect, EffectSet};
use std::hint::black_box;
use std::process::ExitCode;
use std::time::{Duration, Instant};

const ENTITIES: usize = 10_000;
const PASSES: usize = 201;
const FRAME: Duration = Duration::from_micros(16_667);
const HOUR: f64 = 3600.0;

fn effect(granted: Tag, modifier: &str) -> gptags_effects::EffectBuilder {
    let effect = Effect::builder(tag!("Spell.Venom")).grant(granted).seconds(HOUR);
    if modifier.is_empty() { effect } else { effect.modifier(modifier.parse().unwrap()) }
}

fn entities(source: &TagCollection) -> Vec<EffectSet> {
    let poison = effect(tag!("Effects.Debuff.Poison"), "").period(HOUR / 2.0);
    let effects = [
        poison.each_period("Stat.Health -= source:Stat.Power * 0.1".parse().unwrap()),
        effect(tag!("Effects.Debuff.Poison"), "Stat.Power *= 0.9"),
        effect(tag!("Effects.Debuff.Slow"), ""),
        effect(tag!("Effects.Buff.Strength"), "Stat.Power += 2"),
        effect(tag!("Effects.Buff.Strength"), "Stat.Mana += Stat.Level * 2"),
        effect(tag!("Effects.Buff.Shield"), "").active_while("not Status.OnFire".parse().unwrap()),
        effect(tag!("Effects.Buff.Shield"), "Stat.Health min= 500"),
        effect(tag!("Effects.Debuff.Slow"), "Stat.Mana -= 1"),
    ];
    let effects = effects.map(|effect| effect.build().unwrap());
    let entity = |nth: usize| {
        let mut set =
            EffectSet::new(collection! { "Stat.Health": 100, "Stat.Power": 10, "Stat.Mana": 30, "Stat.Level": 3 });
        for at in 0..effects.len() {
            set.apply(&effects[(nth + at) % effects.len()], at as u64, source).unwrap();
            set.advance(Duration::from_millis(nth as u64 % 1000));
        }
        set
    };
    (0..ENTITIES).map(entity).collect()
}

/// Prints and returns the median time for one entity, in nanoseconds.
fn time<T>(label: &str, entities: &mut [T], mut pass: impl FnMut(&mut [T])) -> f64 {
    let timed = |_| {
        let start = Instant::now();
        pass(black_box(&mut *entities));
        start.elapsed()
    };
    let mut passes: Vec<_> = (0..PASSES).map(timed).collect();
    passes.sort_unstable();
    let nanoseconds = passes[PASSES / 2].as_secs_f64() * 1e9 / ENTITIES as f64;
    println!("{label:<64}{nanoseconds:>8.2} ns");
    nanoseconds
}

fn main() -> ExitCode {
    let source = collection! { "Stat.Power": 10 };
    let mut sets = entities(&source);

    let timer = time("subtract from a `Duration`", &mut vec![Duration::from_secs_f64(HOUR); ENTITIES], |timers| {
        let step = black_box(FRAME);
        timers.iter_mut().for_each(|timer| *timer = timer.saturating_sub(step));
    });
    time("subtract from a `u64`, vectorised and without a test for 0", &mut vec![u64::MAX; ENTITIES], |timers| {
        let step = black_box(FRAME).as_nanos() as u64;
        timers.iter_mut().for_each(|timer| *timer -= step);
    });
    let step = time("a step in which nothing is due", &mut sets, |sets| {
        let step = black_box(FRAME);
        sets.iter_mut().for_each(|set| set.advance(step));
    });

    let mut plain: Vec<TagCollection> = sets.iter().map(|set| set.tags().clone()).collect();
    let add = time("`add` and `remove`", &mut plain, |collections| {
        let stun = black_box(tag!("Effects.Debuff.Stun"));
        for tags in collections {
            tags.add(stun);
            black_box(&mut *tags).remove(stun);
        }
    });
    let mut apply = |label: &str, effect: gptags_effects::EffectBuilder| {
        let effect = effect.build().unwrap();
        time(&format!("apply and revoke: {label}"), &mut sets, |sets| {
            for set in sets {
                let id = set.apply(&effect, 9, &source).unwrap();
                assert!(black_box(&mut *set).revoke(id));
            }
        })
    };
    let stun = |modifier| effect(tag!("Effects.Debuff.Stun"), modifier).blocked_by("Immune.Poison".parse().unwrap());
    let granting = apply("a grant", stun(""));
    let modifying = apply("a grant and a modifier", stun("Stat.Power *= 0.5"));
    let sourced = apply("the same, reading `source:`", stun("Stat.Power -= source:Stat.Power * 0.1"));
    let read = apply("the same, of a tag that another effect reads", stun("Stat.Level += 1"));

    println!("A step costs {:.2} times a `Duration`'s.", step / timer);
    let ratios = [granting, modifying, sourced, read].map(|time| time / add);
    println!("Applying and revoking costs {ratios:.1?} times `add` and `remove`.");
    if step <= 3.0 * timer && modifying < 30.0 * add { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
