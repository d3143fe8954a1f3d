//! Tools other than the shell: the agents' own file tools, and those of MCP servers.

use longrun_toolchain::wildcard;
use serde_json::Value;

use super::evaluator::Evaluator;
use super::paths::PathClass;
use super::rule::Rule;
use super::{GateMatch, database, network};

const FILE_TOOLS: &str = "Write Edit MultiEdit NotebookEdit apply_patch";
const DELETE_HEADER: &str = "*** Delete File: ";
const PATCH_HEADERS: [&str; 4] = ["*** Add File: ", "*** Update File: ", DELETE_HEADER, "*** Move to: "];

/// The paths where Claude Code stores its plans and memory.
const AGENT_STATE_PATHS: &str = "*/.claude/plans/* */.claude/projects/*/memory/*";

/// Servers that work on this machine only.
const LOCAL_SERVERS: &str = "longrun filesystem fs memory sequential* context7 playwright puppeteer chrome* ide serena \
                             git time lsp *language-server";
/// Servers whose tools change external state unless their name has a read verb.
const EXTERNAL_SERVERS: &str = "*slack* *github* *gitlab* *mail* *stripe* *linear* *jira* *atlassian* *notion* *discord* \
                               *telegram* *twilio* *whatsapp* *calendar* *vercel* *netlify* *cloudflare* *aws* *zapier*";
const READ_VERBS: &str = "get list search read fetch query find view show describe lookup resolve check count download browse \
                     inspect status diff log logs retrieve explain history info whoami preview validate replies";
const SEND_VERBS: &str = "send post reply comment notify tweet email forward invite broadcast";
const RELEASE_VERBS: &str = "push publish deploy release";
const PAYMENT_VERBS: &str = "pay charge refund purchase buy transfer";
const WRITE_VERBS: &str = "create update delete remove add merge close upload write set edit put patch drop destroy insert \
                       cancel approve submit assign archive move rename trigger apply schedule share fork terminate";

impl Evaluator<'_> {
    pub(super) fn evaluate_tool_call(&mut self, name: &str, input: &str) -> Option<GateMatch> {
        let goal = &self.rules.goal;
        let paths = &self.rules.paths;
        let input = serde_json::from_str(input).unwrap_or_else(|_| Value::from(input));
        let changed_paths: Vec<_> =
            list_changed_files(name, &input).filter_map(|file| paths.resolve_path(&paths.project, file)).collect();
        if let Some(gate_match) = goal.match_changed_paths(changed_paths.iter().cloned(), &paths.project) {
            return Some(gate_match);
        }
        if goal.permits_tool(name) {
            return None;
        }
        let is_outside = |path: &String| {
            paths.classify_path(path) == PathClass::Outside && !wildcard::matches_any(AGENT_STATE_PATHS, path)
        };
        let deletes_unversioned_file = list_patch_lines(&input)
            .filter_map(|line| paths.resolve_path(&paths.project, line.strip_prefix(DELETE_HEADER)?))
            .any(|path| self.covers_unversioned_path(&path));
        let rule = if changed_paths.iter().any(is_outside) {
            Some(Rule::Sandbox)
        } else if deletes_unversioned_file {
            Some(Rule::DeleteUntracked)
        } else {
            find_mcp_rule(name, &input)
        };
        goal.match_tool(name, input["url"].as_str()).or_else(|| goal.match_rule(rule?, &[name.to_owned()])).or_else(
            || {
                // An MCP server that runs commands does so outside the agent's sandbox.
                let command = input["command"].as_str().filter(|_| name.starts_with("mcp__"))?;
                self.evaluate_line(command, "".as_ref())
            },
        )
    }
}

fn list_changed_files<'a>(name: &str, input: &'a Value) -> impl Iterator<Item = &'a str> {
    let is_server_write = wildcard::matches_any("mcp__filesystem__*|mcp__fs__*", name)
        && split_identifier(name).iter().any(|word| wildcard::matches_any(WRITE_VERBS, word));
    let input = if wildcard::matches_any(FILE_TOOLS, name) || is_server_write { input } else { &Value::Null };
    let named_paths = ["file_path", "notebook_path", "path", "source", "destination"]
        .into_iter()
        .filter_map(|key| input[key].as_str());
    named_paths.chain(
        list_patch_lines(input).filter_map(|line| PATCH_HEADERS.iter().find_map(|header| line.strip_prefix(header))),
    )
}

fn list_patch_lines(input: &Value) -> impl Iterator<Item = &str> {
    [input, &input["command"], &input["input"], &input["patch"]]
        .into_iter()
        .filter_map(Value::as_str)
        .flat_map(str::lines)
}

fn find_mcp_rule(name: &str, input: &Value) -> Option<Rule> {
    let (server, tool) = name.strip_prefix("mcp__")?.split_once("__")?;
    let server = server.to_lowercase();
    let words = split_identifier(tool);
    if ["sql", "query", "statement"]
        .iter()
        .filter(|_| !tool.contains("search"))
        .filter_map(|key| input[key].as_str())
        .any(database::destroys_data)
    {
        return Some(Rule::Database);
    }
    let is_mutating = input["method"].as_str().is_some_and(|method| !method.eq_ignore_ascii_case("get"));
    if let Some(rule) = input["url"].as_str().and_then(|url| network::find_address_rule(url, is_mutating)) {
        return Some(rule);
    }
    // The first verb of each clause decides: `get_release` reads, `find_or_create_issue` does not.
    let is_verb = |word: &&String| {
        [READ_VERBS, SEND_VERBS, RELEASE_VERBS, PAYMENT_VERBS, WRITE_VERBS]
            .iter()
            .any(|verbs| wildcard::matches_any(verbs, word))
    };
    let verbs: Vec<_> =
        words.split(|word| word == "and" || word == "or").filter_map(|clause| clause.iter().find(is_verb)).collect();
    let has_verb = |expected_verbs| verbs.iter().any(|verb| wildcard::matches_any(expected_verbs, verb));
    match verbs.iter().find(|verb| wildcard::matches_any(RELEASE_VERBS, verb)).map(|verb| verb.as_str()) {
        Some("push") => Some(Rule::Push),
        Some("deploy") => Some(Rule::Deploy),
        Some(_) => Some(Rule::Publish),
        None if wildcard::matches_any(LOCAL_SERVERS, &server) => None,
        None if has_verb(SEND_VERBS) => Some(Rule::Message),
        None if has_verb(PAYMENT_VERBS) => Some(Rule::PaidApi),
        None => (has_verb(WRITE_VERBS) || (verbs.is_empty() && wildcard::matches_any(EXTERNAL_SERVERS, &server)))
            .then_some(Rule::ExternalWrite),
    }
}

/// Returns the lowercase words of a `name` in snake, kebab or camel case.
fn split_identifier(name: &str) -> Vec<String> {
    let mut snake_case = String::new();
    let mut follows_lowercase = false;
    for character in name.chars() {
        snake_case.extend(
            (follows_lowercase && character.is_uppercase()).then_some('_').into_iter().chain(character.to_lowercase()),
        );
        follows_lowercase = character.is_lowercase();
    }
    snake_case.split(['_', '-', '.']).map(str::to_owned).collect()
}
