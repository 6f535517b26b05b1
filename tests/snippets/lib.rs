//! The Rust snippets of the README and the docs. They are compiled, and never run.
#![allow(unused, reason = "a snippet only shows how to get a value")]

use palswap::{atlas::*, convert::*, *};

include_pack!(art);
include!(concat!(env!("OUT_DIR"), "/snippets.rs"));

type Outcome = std::result::Result<(), Box<dyn std::error::Error>>;

fn given<T>() -> T {
    unreachable!("snippets are not run")
}
