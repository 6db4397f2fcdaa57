//! judge MAP ACTIVITY...
//!
//! Prints how a run stands among the cases of a saved map, and what may follow it.

use std::{env, error::Error, fs};

use pybrain::case_map::{CaseMap, Verdict};

fn main() -> Result<(), Box<dyn Error>> {
    let source = env::args().nth(1).ok_or("usage: judge MAP ACTIVITY...")?;
    let run = env::args().skip(2).map(|word| word.parse()).collect::<Result<Vec<u32>, _>>()?;

    let map = CaseMap::from_bytes(&fs::read(source)?)?;
    let Verdict { support, known, followed, .. } = map.judge(&run, true)?;
    println!("{support} of {known} cases vouch for it, and it is on the map for {followed} activities");
    for (activity, probability) in map.predict(&run)? {
        println!("{activity} follows with {probability:.6}");
    }
    Ok(())
}
