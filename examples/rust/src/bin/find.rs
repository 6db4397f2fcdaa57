//! find COLUMN EXTENDED TOKEN...
//!
//! Prints where a saved column has seen the tokens, then appends them and saves it as EXTENDED.

use std::{env, error::Error, fs};

use pybrain::column::{Column, Place};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().collect();
    let [_, source, target, words @ ..] = &arguments[..] else {
        return Err("usage: find COLUMN EXTENDED TOKEN...".into());
    };
    let window = words.iter().map(|word| word.parse()).collect::<Result<Vec<u32>, _>>()?;

    let mut column = Column::from_bytes(&fs::read(source)?)?;
    for Place { location, last_seen, score } in column.localize(&window, 5)? {
        println!("step {last_seen} at {location} scores {score:.6}");
    }
    column.extend(&window)?;
    Ok(fs::write(target, column.to_bytes()?)?)
}
