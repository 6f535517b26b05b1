//! Wraps each Rust snippet of the README and the docs in a function.

use std::{env, error::Error, fmt::Write, fs, path::PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut pages = vec![PathBuf::from("../../README.md")];
    for entry in fs::read_dir("../../docs")? {
        pages.extend(Some(entry?.path()).filter(|path| path.extension().is_some_and(|extension| extension == "md")));
    }
    let mut code = String::new();
    for page in pages {
        for rest in fs::read_to_string(&page)?.split("```rust\n").skip(1) {
            let (snippet, _) = rest.split_once("```").ok_or("a snippet has no end")?;
            writeln!(code, "// {}\nconst _: () = {{ fn snippet() -> Outcome {{", page.display())?;
            writeln!(code, "{}{{\n{snippet}}} Ok(()) }} }};", include_str!("given.rs"))?;
        }
    }
    fs::write(out.join("snippets.rs"), code)?;

    // Where `include_pack!` looks for them. The example art lacks a scheme, which one snippet names.
    let constants = fs::read_to_string("../../examples/assets/art.rs")?;
    fs::write(out.join("palswap.rs"), constants + r#"pub mod schemes { pub const SAFE: &str = "safe"; }"#)?;
    fs::copy("../../examples/assets/art.pack", out.join("art.pack"))?;
    for input in ["README.md", "docs", "examples/assets"] {
        println!("cargo::rerun-if-changed=../../{input}");
    }
    Ok(())
}
