//! Other programs. One that is not installed is named and left out.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdout, Command, Stdio},
};

pub fn script(name: &str) -> String {
    format!("{}/benches/{name}", env!("CARGO_MANIFEST_DIR"))
}

pub fn is_installed(name: &str, probe: &[&str], install: &str) -> bool {
    let found = Command::new(probe[0]).args(&probe[1..]).output().is_ok_and(|output| output.status.success());
    if !found {
        println!("  left out: {name}. To add it: {install}");
    }
    found
}

pub fn run(command: &mut Command, input: &str) {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    crate::support::outcome(child.wait_with_output().unwrap(), &[0]);
}

/// A peer that stays running, and answers each line when it has done what the line says.
pub struct Server {
    child: Child,
    replies: BufReader<ChildStdout>,
}

impl Server {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { replies: BufReader::new(child.stdout.take().unwrap()), child }
    }

    pub fn ask(&mut self, line: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
        assert!(self.replies.read_line(&mut String::new()).unwrap() > 0, "the peer has stopped");
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.stdin = None;
        _ = self.child.wait();
    }
}
