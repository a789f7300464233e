//! The benchmark's one command. It prints Markdown tables.

mod game;
mod rebuilds;
mod vocabulary;

use game::Game;
use gptags_build::catalog::Origin;
use gptags_build::{emit, load::Loaded};
use gptags_format::document::Document;
use std::time::Instant;
use vocabulary::Maker;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "usage: [--generator PROGRAM] [--check | PART...]

PART is small (2,000 tags), big (66,000), scale or rebuilds; the default is all four.
--check runs a little of the work unoptimised, only to see that the contenders agree.
--generator names a program that, given a count, prints a .gptags file of that many tags.";

fn main() -> Result {
    let mut parts = Vec::from_iter(std::env::args().skip(1));
    let generator = parts.iter().position(|part| part == "--generator").filter(|at| at + 1 < parts.len());
    let maker = Maker(generator.and_then(|at| parts.drain(at..at + 2).next_back()));
    if parts.is_empty() {
        parts = ["small", "big", "scale", "rebuilds"].map(String::from).into();
    }
    for part in parts {
        match part.as_str() {
            "--check" => Game::build(&maker, 2_000, false)?.print(&["--check", "lookups", "queries"])?,
            "small" => races(&maker, 2_000)?,
            "big" => races(&maker, 66_000)?,
            "scale" => scale(&maker)?,
            "rebuilds" => rebuilds::run(&maker)?,
            _ => {
                eprintln!("{USAGE}");
                std::process::exit(2);
            }
        }
    }
    Ok(())
}

fn races(maker: &Maker, tags: usize) -> Result {
    let game = Game::build(maker, tags, true)?;
    println!("\n| Work, with {tags} tags | gptags, ns | Against | ns | Ratio | Target |\n|---|---|---|---|---|---|");
    game.print(&["lookups", "queries"])
}

fn scale(maker: &Maker) -> Result {
    const SIZES: [usize; 3] = [6_600, 66_000, 660_000];
    let games = SIZES.map(|tags| Game::build(maker, tags, true)).into_iter().collect::<Result<Vec<_>>>()?;
    println!();
    games[2].print(&["large"])?;
    println!("\n| Baked tags | Registering one more, µs |\n|---|---|");
    games.iter().try_for_each(|game| game.print(&["one-by-one"]))?;

    println!("\n| Tags | Generating, µs a tag | Peak bytes a tag | Registering at once, µs a tag | Peak bytes a tag |");
    println!("|---|---|---|---|---|");
    for tags in SIZES {
        let text = maker.make(tags)?;
        let generate = || {
            let loaded = Loaded::new(vec![Document::parse("all.gptags", text.as_bytes())], None);
            std::hint::black_box(emit::files(&loaded, &Origin::default(), true));
        };
        let start = Instant::now();
        let peak = allocation_counter::measure(generate).bytes_max as f64;
        let seconds = start.elapsed().as_secs_f64();
        let list: String = vocabulary::names(&text).iter().map(|name| format!("Mod{name}\n")).collect();
        let registered = games[0].ask(&["batch"], &list)?;
        let (time, bytes) = registered.trim().split_once(' ').ok_or("the game printed no figures")?;
        let [a, b, c, d] =
            [seconds * 1e6, peak, time.parse::<f64>()? * 1e6, bytes.parse()?].map(|all| all / tags as f64);
        println!("| {tags} | {a:.2} | {b:.0} | {c:.2} | {d:.0} |");
    }
    Ok(())
}
