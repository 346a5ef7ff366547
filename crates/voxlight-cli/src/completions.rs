//! `voxlight completions`: the script that teaches a shell this command line.

use anyhow::Result;
use clap::CommandFactory;
use serde_json::json;

use crate::Cli;
use crate::report::Report;

#[derive(clap::Args)]
pub struct Args {
    shell: clap_complete::Shell,
}

pub fn run(args: &Args) -> Result<Report> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "voxlight", &mut script);
    let text = String::from_utf8(script)?;
    Ok(Report { json: json!({ "script": text }), text })
}
