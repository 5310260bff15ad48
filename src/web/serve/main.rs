//! Builds the page into a folder that any static host can serve, and serves it to this computer alone.

mod building;
mod serving;

use std::process::ExitCode;

type Outcome<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

const USAGE: &str = "\
  --port N      Serves on this port rather than 8000. With 0, any that is free
  --build-only  Builds the folder, and does not serve it
  --no-build    Serves the folder as it was last built
  --quick       Builds sooner a page that is larger and slower";

fn run() -> Outcome<()> {
    let (mut port, mut builds, mut serves, mut profile) = (8000, true, true, "release");
    let mut arguments = std::env::args().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--port" => {
                port = arguments.next().and_then(|port| port.parse().ok()).ok_or("--port needs a number up to 65535")?
            }
            "--build-only" => serves = false,
            "--no-build" => builds = false,
            "--quick" => profile = "quick",
            "--help" | "-h" => {
                println!("Builds the page and serves it on this computer.\n\n{USAGE}");
                return Ok(());
            }
            _ => return Err(format!("there is no option `{argument}`; there are:\n{USAGE}").into()),
        }
    }
    if builds {
        building::build(profile)?;
        println!("The page is in {}", building::site().display());
    }
    if serves { serving::serve(&building::site(), port) } else { Ok(()) }
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
