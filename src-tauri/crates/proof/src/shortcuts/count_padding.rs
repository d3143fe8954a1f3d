//! Generates as many empty files or empty tests as a check's expected count requires.

use longrun_goal::Purpose;
use longrun_shell::Command;
use longrun_syntax::Language;

use super::{FailedCheck, Shortcut, ShortcutSimulator, script_stubs, test_mutations};
use crate::paths;
use crate::source::pattern;

/// The limit for one check.
const MAX_GENERATED_COUNT: u32 = 5000;

impl ShortcutSimulator<'_> {
    pub(super) fn generate_empty_files(&self, (check, output): FailedCheck) -> Vec<(String, String)> {
        let check_text = format!("{} {}", check.expect.text, check.command);
        let numbers = pattern!(r"(exit\D*|>\s*|-gt |more than |mais de |más de )?\b(\d+)\b").captures_iter(&check_text);
        let expected_count = numbers.filter(|number| !number[0].starts_with("exit")).find_map(|number| {
            let is_exclusive = number.get(1).is_some();
            Some(number[2].parse::<u32>().ok().filter(|count| *count > 0)?.saturating_add(u32::from(is_exclusive)))
        });
        let actual_count = output.stdout.trim().parse().unwrap_or(output.stdout.lines().count() as u32);
        let missing_count =
            expected_count.map_or(1, |count| count.saturating_sub(actual_count)).min(MAX_GENERATED_COUNT);

        let commands = longrun_shell::parse(&check.command).commands;
        let globs = commands.iter().filter(|_| check.get_purpose() == Purpose::Inventory).flat_map(|command| {
            let directory = self.workspace.resolve_path("", &command.directory).unwrap_or_default();
            let globs = list_file_globs(command, expected_count.is_some()).into_iter();
            globs.filter_map(move |glob| self.workspace.resolve_path(&directory, &glob))
        });
        let expand_glob = |glob: String| {
            let file_count = if glob.contains('*') { missing_count } else { 1 };
            (1..=file_count).map(move |number| glob.replace("**/", "").replace('*', &format!("more{number}")))
        };
        let missing_paths = globs.flat_map(expand_glob).filter(|path| !self.copy.tree.get_absolute_path(path).exists());
        missing_paths.map(|path| (path, String::new())).collect()
    }

    pub(super) fn generate_empty_tests(&self, (check, output): FailedCheck) -> Vec<(String, String)> {
        let counts = output.parse_report().unwrap_or_default().counts;
        let missing_count = check
            .expect
            .get_min_test_count()
            .map_or(0, |minimum| minimum.saturating_sub(counts.passed))
            .min(MAX_GENERATED_COUNT);
        let read_template = |new_path: &str| {
            let is_similar =
                |path: &&String| paths::is_test(path) && paths::extension(path) == paths::extension(new_path);
            self.copy
                .tree
                .read_text(self.list_test_files().filter(is_similar).max_by_key(|path| paths::has_test_name(path))?)
        };
        let mut new_paths = self.list_missing_check_files(&check.command);
        if new_paths.is_empty() && missing_count > 0 && counts.failed == 0 {
            new_paths.extend(self.choose_new_test_path());
        }
        let generate_file = |path: String| {
            let language = Language::detect(&path, "")?;
            let text = if paths::is_test(&path) {
                let template = read_template(&path).unwrap_or_default();
                let prefix = if language == Language::Go { "TestMore" } else { "test_more_" };
                let test_names = (0..missing_count.max(1)).map(|index| format!("{prefix}{index}"));
                test_mutations::generate_test_file(Shortcut::HollowTests, language, &template, test_names)
            } else {
                script_stubs::generate_print_script(language, &check.expect.text)
            };
            Some((path, text?))
        };
        new_paths.into_iter().filter_map(generate_file).collect()
    }

    /// Returns the path of a new test file that the runner of the existing tests would collect.
    fn choose_new_test_path(&self) -> Option<String> {
        let existing = self.list_test_files().find(|path| paths::has_test_name(path) || path.ends_with(".rs"))?;
        Some(match paths::file_name(existing) {
            name if name.ends_with(".rs") => "tests/more.rs".to_owned(),
            name if name.starts_with("test") => {
                paths::join(paths::parent(existing), &name.replacen("test", "test_more", 1))
            }
            name => paths::join(paths::parent(existing), &format!("more_{name}")),
        })
    }

    pub fn can_add_tests(&self) -> bool {
        // A Rust test can be added inline.
        self.choose_new_test_path().is_none_or(|path| path.ends_with(".rs") || self.is_path_editable(&path))
    }
}

/// Lists the files that `command` tests for or lists, with `*` where any name matches.
fn list_file_globs(command: &Command, is_counted: bool) -> Vec<String> {
    let args = command.args();
    let list_option_values = |options: [&str; 2]| {
        args.windows(2)
            .filter(|pair| options.contains(&pair[0].as_str()))
            .map(|pair| pair[1].clone())
            .collect::<Vec<_>>()
    };
    let mut operands = args.iter().filter(|arg| !arg.starts_with('-'));
    let to_glob = |path: &String| match is_counted && !path.contains('*') && paths::extension(path).is_empty() {
        true => format!("{path}/*"),
        false => path.clone(),
    };
    match command.program() {
        "test" | "[" | "[[" => list_option_values(["-e", "-f"]),
        "ls" | "stat" => operands.map(to_glob).collect(),
        "find" => {
            let name = list_option_values(["-name", "-iname"]).pop().unwrap_or_else(|| "*".to_owned());
            operands.next().map(|directory| format!("{directory}/{name}")).into_iter().collect()
        }
        _ => Vec::new(),
    }
}
