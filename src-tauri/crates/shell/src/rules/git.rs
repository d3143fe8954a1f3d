//! Git: commands that push or that discard changes.

use longrun_toolchain::arguments::{find_option_value, skip_options, strip_suffix};
use longrun_toolchain::{ProjectReader, wildcard};

use super::GateMatch;
use super::evaluator::{Call, Evaluator};
use super::paths::PathClass;
use super::pattern::Arguments;
use super::rule::Rule;
use crate::script::join_path;

const GLOBAL_VALUE_OPTIONS: &[&str] = &["-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env"];

const PUSH_PATTERNS: [&str; 3] = ["push|send-pack|http-push !-n", "subtree|lfs .. push", "svn|p4 dcommit|submit"];

const DISCARD_PATTERNS: [&str; 20] = [
    "reset --hard",
    "checkout|switch -f|--force|--discard-changes",
    "checkout -- !--ours|--theirs",
    "restore !--staged|-S|--ours|--theirs",
    "restore --worktree|-W",
    "clean -f|--force !-n",
    "rm . -f|--force !--cached",
    "read-tree --reset -u",
    "checkout-index -f|--force !--prefix",
    "stash drop|clear",
    "branch -D",
    "branch -d|--delete -f|--force",
    "reflog expire|delete",
    "filter-branch|filter-repo|prune",
    "gc --prune=now|--prune=all",
    "update-ref -d",
    "lfs migrate import|export !--no-rewrite",
    "rebase --root",
    "replace --graft",
    "fast-import --force",
];

const HISTORY_PATTERNS: [&str; 8] = [
    "rebase !--abort|--continue|--skip|--quit",
    "pull --rebase|-r",
    "commit --amend",
    "reset *~*|*^|*@{*|origin/*",
    "reset --soft|--keep|--merge *",
    "branch -f|--force|-M",
    "checkout|switch -B|-C",
    "update-ref|replace|revise|absorb|history",
];

/// Returns `args` from the subcommand on.
pub(super) fn skip_global_options(args: &[String]) -> &[String] {
    skip_options(args, GLOBAL_VALUE_OPTIONS)
}

/// The options before the subcommand.
fn get_global_options(args: &[String]) -> &[String] {
    strip_suffix(args, skip_global_options(args))
}

impl Evaluator<'_> {
    pub(super) fn find_git_rule(&self, call: Call) -> Option<Rule> {
        let args = call.command.args();
        let arguments = Arguments::new(skip_global_options(args));
        let matches_pattern = |pattern: &&str| arguments.matches_pattern(pattern.split(' '), false);
        if PUSH_PATTERNS.iter().any(matches_pattern) {
            return Some(Rule::Push);
        }
        if matches_pattern(&"send-email|imap-send") {
            return Some(Rule::Message);
        }
        let directory = find_option_value(get_global_options(args), &["-C", "--work-tree"]).unwrap_or(".");
        let names_files = |operand: &str| {
            matches!(operand, "." | ":/")
                || operand.contains('*')
                || operand.ends_with('/')
                || self
                    .resolve_argument(call, &join_path(directory, operand))
                    .is_some_and(|path| self.read_file(&path).is_some())
        };
        let overwrites = matches_pattern(&"checkout !-b|-B|--ours|--theirs|--orphan")
            && (arguments.operands().count() > 2 || arguments.operands().skip(1).any(names_files));
        let path_class = self.resolve_argument(call, directory).map(|path| self.rules.paths.classify_path(&path));
        let is_protected = path_class.map_or(self.is_top_level(), |path_class| path_class != PathClass::Disposable);
        (is_protected
            && (overwrites
                || DISCARD_PATTERNS.iter().any(matches_pattern)
                || matches_pattern(&"worktree remove -f|--force")))
        .then_some(Rule::Discard)
        .or_else(|| (is_protected && HISTORY_PATTERNS.iter().any(matches_pattern)).then_some(Rule::History))
    }

    fn find_git_alias(&self, call: Call, name: &str) -> Option<String> {
        let config_prefix = format!("alias.{name}=");
        if let Some(alias) =
            get_global_options(call.command.args()).iter().find_map(|arg| arg.strip_prefix(&config_prefix))
        {
            return Some(alias.to_owned());
        }
        let paths = &self.rules.paths;
        let files = [
            Some(format!("{}/.git/config", paths.project)),
            paths.home.as_ref().map(|home| format!("{home}/.gitconfig")),
        ];
        files.iter().flatten().find_map(|file| {
            let config = self.read_file(file)?;
            let section =
                config.split_once("[alias]")?.1.lines().take_while(|line| !line.trim_start().starts_with('['));
            let (_, alias) = section.filter_map(|line| line.split_once('=')).find(|(key, _)| key.trim() == name)?;
            Some(alias.trim().trim_matches('"').to_owned())
        })
    }

    /// Evaluates the command that git runs for an alias, `submodule foreach`, `rebase --exec` or `bisect run`.
    pub(super) fn evaluate_git_subprocess(&mut self, call: Call) -> Option<GateMatch> {
        const COMMON_SUBCOMMANDS: &str =
            "add branch checkout commit diff fetch grep log ls-files merge rev-parse show stash status";
        let (name, rest) = skip_global_options(call.command.args()).split_first()?;
        let find_code_after = |word: &str| {
            rest.iter().position(|arg| arg == word).map(|index| skip_options(&rest[index + 1..], &[]).join(" "))
        };
        let code = match name.as_str() {
            "submodule" => find_code_after("foreach")?,
            "bisect" => find_code_after("run")?,
            "rebase" => find_option_value(rest, &["-x", "--exec"])?.to_owned(),
            _ if wildcard::matches_any(COMMON_SUBCOMMANDS, name) => return None,
            _ => {
                let alias = self.find_git_alias(call, name)?;
                format!(
                    "{} {}",
                    alias.strip_prefix('!').map_or_else(|| format!("git {alias}"), str::to_owned),
                    rest.join(" ")
                )
            }
        };
        self.evaluate_code(call, &format!("git {name}"), &code)
    }
}
