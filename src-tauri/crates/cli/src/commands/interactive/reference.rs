//! Shell completions and man pages, generated from the same definitions as `--help`.

use std::path::Path;
use std::process::ExitCode;

use clap_complete::Shell;
use longrun_text::{AtPath, Result};

use crate::help::{build_command, build_manual_command};
use crate::locale::get_lang;
use crate::terminal::Terminal;

pub fn print_completions(shell: Shell, terminal: &Terminal) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut build_command(get_lang()), "longrun", &mut script);
    terminal.print_result(&String::from_utf8_lossy(&script), ToString::to_string)
}

pub fn write_man_pages(output_directory: &Path, terminal: &Terminal) -> Result<ExitCode> {
    std::fs::create_dir_all(output_directory).at(output_directory)?;
    clap_mangen::generate_to(build_manual_command(get_lang()), output_directory).at(output_directory)?;
    terminal.print_result(&output_directory, |_| String::new())
}
