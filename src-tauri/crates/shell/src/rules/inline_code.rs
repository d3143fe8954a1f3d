//! Python, Node, Ruby and Perl code given on the command line. Only calls with literal arguments are evaluated.

use longrun_toolchain::arguments::find_option_value;
use longrun_toolchain::{is_interpreter, is_shell, wildcard};

use super::evaluator::{Call, Evaluator};
use super::rule::Rule;
use super::{GateMatch, network};

const PROCESS_FUNCTIONS: &str =
    "system popen Popen run call check_call check_output getoutput exec execSync execFileSync spawn spawnSync";
const REMOVAL_FUNCTIONS: &str = "rmtree os.remove unlink rmdir rm rmSync unlinkSync rmdirSync rm_rf rm_r";
const HTTP_FUNCTIONS: &str = "fetch get post put patch delete urlopen Request";

const PAID_API_FUNCTIONS: &str =
    "*.completions.create *.messages.create *.responses.create *.embeddings.create *.generate_content";

/// A function's name as written, such as `os.remove`, and the strings among its arguments.
struct FunctionCall<'a> {
    name: &'a str,
    strings: Vec<&'a str>,
}

impl Evaluator<'_> {
    pub(super) fn evaluate_inline_code(&mut self, call: Call) -> Option<GateMatch> {
        let program = call.command.program();
        let args = call.command.args();
        if wildcard::matches_any("pwsh|powershell|cmd", program) {
            let index = args.iter().position(|arg| wildcard::matches_any("-c|-command|/c", &arg.to_lowercase()))?;
            return self.evaluate_code(call, program, &args[index + 1..].join(" ").replace('\\', "/"));
        }
        if !is_interpreter(program) || is_shell(program) {
            return None;
        }
        let read_piped_code = || self.read_input(call).filter(|_| args.iter().all(|arg| arg.starts_with('-')));
        let code = find_option_value(args, &["-c", "-e", "--eval", "-p", "-r", "eval"])
            .map(str::to_owned)
            .or_else(read_piped_code)?;
        list_function_calls(&code).into_iter().find_map(|FunctionCall { name, strings }| {
            let is_named = |names| {
                wildcard::matches_any(names, name)
                    || name.rsplit('.').next().is_some_and(|last| wildcard::matches_any(names, last))
            };
            let rule = match strings[..] {
                _ if is_named(PAID_API_FUNCTIONS) => Rule::PaidApi,
                [_, ..] if is_named(PROCESS_FUNCTIONS) => return self.evaluate_code(call, program, &strings.join(" ")),
                [path, ..] if is_named(REMOVAL_FUNCTIONS) && path.contains('/') => {
                    self.find_removal_rule(&self.resolve_argument(call, path)?)?
                }
                [path, ..]
                    if is_named(REMOVAL_FUNCTIONS)
                        && !path.is_empty()
                        && self.covers_unversioned_path(&self.resolve_argument(call, path)?) =>
                {
                    Rule::DeleteUntracked
                }
                [host, ..] if is_named("SMTP SMTP_SSL") && !network::is_local_address(host) => Rule::Message,
                [address, ..] if is_named(HTTP_FUNCTIONS) && address.contains("://") => {
                    network::find_address_rule(address, is_named("post put patch delete") || strings.contains(&"POST"))?
                }
                _ => return None,
            };
            self.match_rule(rule, call)
        })
    }
}

/// Returns the calls whose first argument contains a string literal. Calls inside string literals are ignored.
fn list_function_calls(mut code: &str) -> Vec<FunctionCall<'_>> {
    let mut function_calls: Vec<FunctionCall> = Vec::new();
    let mut is_in_call = false;
    while let Some(index) = code.find(['\'', '"', '`', '#']) {
        let (before, rest) = code.split_at(index);
        let opener = ["'''", "\"\"\""].into_iter().find(|triple| rest.starts_with(triple)).unwrap_or(&rest[..1]);
        let body = &rest[opener.len()..];
        let closer = if opener == "#" { "\n" } else { opener };
        let end = body.match_indices(closer).map(|(end, _)| end).find(|end| !body[..*end].ends_with('\\'));
        let (string, after) = end.map_or((body, ""), |end| (&body[..end], &body[end + closer.len()..]));
        is_in_call &= !before.contains(')');
        if let Some(callee) =
            before.rsplit_once('(').filter(|(_, start)| !start.contains([')', ','])).map(|(callee, _)| callee)
        {
            let name = callee
                .rsplit(|character: char| !character.is_alphanumeric() && !matches!(character, '_' | '.'))
                .next()
                .unwrap_or_default();
            function_calls.push(FunctionCall { name, strings: Vec::new() });
            is_in_call = true;
        }
        if let Some(function_call) = function_calls.last_mut().filter(|_| is_in_call && opener != "#") {
            function_call.strings.push(string);
        }
        code = after;
    }
    function_calls
}
