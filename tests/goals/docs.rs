//! The links and the `longrun` commands in the Markdown files of the repository's root and of `docs/`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use longrun_testkit::{Scratch, get_repository_root};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

#[derive(Default)]
struct Page {
    /// The destinations of its links and images.
    links: Vec<String>,
    anchors: BTreeSet<String>,
    /// Its code spans, and the lines of its code blocks.
    code_lines: Vec<String>,
}

impl Page {
    fn parse(text: &str) -> Self {
        let mut page = Self::default();
        // The text since the last heading or code block started.
        let mut block_text = String::new();
        for event in Parser::new_ext(text, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                Event::Start(Tag::Heading { .. } | Tag::CodeBlock(_)) => block_text.clear(),
                Event::Text(text) => block_text.push_str(&text),
                Event::Code(code) => {
                    block_text.push_str(&code);
                    page.code_lines.push(code.into_string());
                }
                Event::End(TagEnd::Heading(_)) => page.add_anchor(&block_text),
                Event::End(TagEnd::CodeBlock) => {
                    page.code_lines.extend(block_text.replace("\\\n", " ").lines().map(str::to_owned));
                }
                _ => {}
            }
        }
        page
    }

    fn read(path: &Path) -> Self {
        Self::parse(&std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display())))
    }

    /// Adds the anchor that GitHub gives to `heading`.
    fn add_anchor(&mut self, heading: &str) {
        let mut slug = heading.to_lowercase().replace(' ', "-");
        slug.retain(|character| character.is_alphanumeric() || "-_".contains(character));
        let mut candidates = std::iter::once(slug.clone()).chain((1..).map(|index| format!("{slug}-{index}")));
        self.anchors.extend(candidates.find(|anchor| !self.anchors.contains(anchor)));
    }
}

fn list_page_paths() -> Vec<PathBuf> {
    let root = get_repository_root();
    let entries = root.read_dir().unwrap().chain(root.join("docs").read_dir().unwrap());
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    paths.sort();
    paths
}

/// Asserts that `list_errors` finds nothing in any page.
fn check_pages(mut list_errors: impl FnMut(&Path, &Page) -> Vec<String>) {
    let mut errors = Vec::new();
    for path in list_page_paths() {
        let name = path.strip_prefix(get_repository_root()).unwrap().display();
        errors.extend(list_errors(&path, &Page::read(&path)).iter().map(|error| format!("{name}: {error}")));
    }
    assert!(errors.is_empty(), "\n{}", errors.join("\n"));
}

fn list_broken_links(page_path: &Path, page: &Page) -> Vec<String> {
    let is_broken = |link: &&String| {
        let (relative_path, anchor) = link.split_once('#').unwrap_or((link, ""));
        let path =
            if relative_path.is_empty() { page_path.to_owned() } else { page_path.with_file_name(relative_path) };
        !path.exists() || !(anchor.is_empty() || Page::read(&path).anchors.contains(anchor))
    };
    page.links.iter().filter(|link| !link.contains(':')).filter(is_broken).cloned().collect()
}

/// Returns the arguments of each `longrun` command in `code_line`, which is shell code or a usage line.
fn list_invocations(code_line: &str) -> Vec<Vec<String>> {
    let line = code_line.replace(['[', ']'], " ").replace(['(', ')', ';'], " ; ");
    let words = shlex::split(&line).unwrap_or_else(|| line.split_whitespace().map(str::to_owned).collect());
    let parse_command = |words: &[String]| {
        let mut words = words.iter().skip_while(|word| word.contains('='));
        (words.next()? == "longrun").then(|| words.cloned().collect())
    };
    words.split(|word| ["$", ";", "|", "||", "&&"].contains(&word.as_str())).filter_map(parse_command).collect()
}

/// The output of `longrun ARGUMENTS --help`, or `None` if `longrun` rejects `ARGUMENTS`.
#[derive(Default)]
struct HelpCache {
    scratch: Scratch,
    texts: BTreeMap<Vec<String>, Option<String>>,
}

impl HelpCache {
    fn get_help(&mut self, arguments: &[&str]) -> Option<String> {
        let read_help = || {
            let output = self.scratch.run_longrun(&[arguments, &["--help"]].concat());
            (output.exit_code == 0).then_some(output.stdout)
        };
        let key = arguments.iter().map(|&argument| argument.to_owned()).collect();
        self.texts.entry(key).or_insert_with(read_help).clone()
    }

    /// Returns the subcommands and the long flags in `arguments` that do not exist.
    fn list_unknown_arguments(&mut self, arguments: &[String]) -> Vec<String> {
        let is_name = |word: &str| word.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-');
        let mut command = Vec::new();
        let mut help = self.get_help(&command).unwrap();
        let mut is_after_flag = false;
        for word in arguments.iter().filter(|word| *word != "help") {
            if word.starts_with('-') {
                is_after_flag = true;
                continue;
            }
            if !is_name(word) {
                break;
            }
            command.push(word);
            match self.get_help(&command) {
                // `word` is a positional argument.
                Some(text) if text == help => break,
                Some(text) => help = text,
                // `word` is the value of a flag.
                None if is_after_flag => drop(command.pop()),
                None => return vec![word.clone()],
            }
            is_after_flag = false;
        }
        let help_words: BTreeSet<_> =
            help.split(|character: char| !character.is_alphanumeric() && character != '-').collect();
        let flags = arguments.iter().take_while(|word| *word != "--").filter_map(|word| word.split(['=', '|']).next());
        flags.filter(|flag| flag.starts_with("--") && !help_words.contains(flag)).map(str::to_owned).collect()
    }

    fn list_page_errors(&mut self, page: &Page) -> Vec<String> {
        let mut errors = Vec::new();
        for line in &page.code_lines {
            for arguments in list_invocations(line) {
                errors.extend(self.list_unknown_arguments(&arguments).iter().map(|name| format!("{name} in `{line}`")));
            }
        }
        errors
    }
}

#[test]
fn every_relative_link_and_anchor_resolves() {
    check_pages(list_broken_links);
}

#[test]
fn every_documented_command_and_flag_exists() {
    let mut cache = HelpCache::default();
    check_pages(|_, page| cache.list_page_errors(page));
}

#[test]
fn broken_links_and_unknown_arguments_are_reported() {
    let scratch = Scratch::new();
    let text = "\
# The `run` command's flags

[a](#the-run-commands-flags) [b](#absent) [c](page.md) ![d](absent.png) [e](https://example.com/#absent)

`longrun task absent RUN`, `longrun task add RUN [--dry-run] [--dry]` and `cargo build -p longrun --release`

```sh
path=$(longrun new . name --blank --absent) && longrun run RUN --agent-acp 'qwen --acp' # --comment
```
";
    let page = Page::parse(text);
    assert_eq!(list_broken_links(&scratch.write_file("page.md", text), &page), ["#absent", "absent.png"]);
    let errors = HelpCache::default().list_page_errors(&page);
    let unknown_names: Vec<_> = errors.iter().filter_map(|error| error.split(' ').next()).collect();
    assert_eq!(unknown_names, ["absent", "--dry", "--absent"]);
}
