//! [`LoginEntry`]: a file that makes the system run a `longrun` command each time the user logs in.

use std::path::{Path, PathBuf};

use longrun_text::{AtPath, Result};

use crate::{Dirs, fs};

pub struct LoginEntry {
    name: String,
    path: PathBuf,
    data_directory: PathBuf,
}

impl LoginEntry {
    pub fn new(dirs: &Dirs, name: String) -> Self {
        let extension = match std::env::consts::OS {
            "windows" => "cmd",
            "macos" => "plist",
            _ => "desktop",
        };
        Self { path: dirs.login_entries.join(format!("{name}.{extension}")), name, data_directory: dirs.data.clone() }
    }

    pub fn is_installed(&self) -> bool {
        self.path.exists()
    }

    /// The command uses this process's data directory, whatever the environment at the login is.
    pub fn install(&self, program: &Path, arguments: &[&str]) -> Result<()> {
        let assignment = format!("LONGRUN_DATA={}", self.data_directory.display());
        let program = program.to_string_lossy();
        let command = [&[&*program], arguments].concat();
        let unix_command = [&["/usr/bin/env", assignment.as_str()][..], &command].concat();
        let text = match std::env::consts::OS {
            "windows" => format_batch_file(&assignment, &command),
            "macos" => format_launch_agent(&self.name, &unix_command),
            _ => format_desktop_entry(&unix_command),
        };
        fs::write(&self.path, text)
    }

    pub fn remove(&self) -> Result<()> {
        fs::ignore_not_found(std::fs::remove_file(&self.path)).at(&self.path)
    }
}

/// `Exec` is unescaped twice: as a string value, then as a command line.
fn format_desktop_entry(command: &[&str]) -> String {
    let escape_character = |character| match character {
        '\\' => r"\\\\".to_owned(),
        '"' | '`' | '$' => format!(r"\\{character}"),
        '%' => "%%".to_owned(),
        '\n' => r"\n".to_owned(),
        _ => character.to_string(),
    };
    let quote_word = |word: &&str| format!("\"{}\"", word.chars().map(escape_character).collect::<String>());
    let command_line = command.iter().map(quote_word).collect::<Vec<_>>().join(" ");
    format!("[Desktop Entry]\nType=Application\nName=Longrun\nNoDisplay=true\nExec={command_line}\n")
}

/// Without `AbandonProcessGroup`, launchd kills what the command has started when it exits.
fn format_launch_agent(label: &str, command: &[&str]) -> String {
    let format_string = |text: &str| {
        format!("<string>{}</string>", text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"))
    };
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<plist version=\"1.0\"><dict>\n<key>Label</key>{}\n\
         <key>ProgramArguments</key><array>{}</array>\n<key>RunAtLoad</key><true/>\n\
         <key>AbandonProcessGroup</key><true/>\n</dict></plist>\n",
        format_string(label),
        command.iter().copied().map(format_string).collect::<String>()
    )
}

/// The last line also exits, because cmd.exe reads each line on demand and the command may delete this file.
fn format_batch_file(assignment: &str, command: &[&str]) -> String {
    let quote_word = |word: &str| format!("\"{}\"", word.replace('%', "%%"));
    let command_line = command.iter().copied().map(quote_word).collect::<Vec<_>>().join(" ");
    format!("@echo off\r\nchcp 65001 >nul\r\nset {}\r\n{command_line} & exit\r\n", quote_word(assignment))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn special_characters_in_a_path_are_escaped_in_each_format() {
        let command = [r"/a b/$x 50% <&>\", "watch"];
        assert!(format_desktop_entry(&command).ends_with(concat!(r#"Exec="/a b/\\$x 50%% <&>\\\\" "watch""#, "\n")));
        let arguments = r"<array><string>/a b/$x 50% &lt;&amp;&gt;\</string><string>watch</string></array>";
        assert!(format_launch_agent("label", &command).contains(arguments));
        let batch_file = format_batch_file("A=%b%", &[r"C:\a & 50%\longrun.exe", "watch"]);
        assert!(batch_file.ends_with("set \"A=%%b%%\"\r\n\"C:\\a & 50%%\\longrun.exe\" \"watch\" & exit\r\n"));
    }
}
