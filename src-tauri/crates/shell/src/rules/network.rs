//! Commands that act on another machine. Read-only requests are not gated, unless they are billed.

use longrun_toolchain::arguments::{is_option, list_option_values, skip_options};
use longrun_toolchain::wildcard;

use super::pattern::Arguments;
use super::rule::Rule;
use crate::{Command, Input};

const PAID_HOSTS: &str = "api.openai.com *.openai.azure.com api.anthropic.com generativelanguage.googleapis.com \
    *aiplatform.googleapis.com maps.googleapis.com translation.googleapis.com bedrock*.amazonaws.com api.mistral.ai \
    api.cohere.* api.groq.com api.together.* api.deepseek.com api.x.ai api.perplexity.ai api.fireworks.ai \
    api.replicate.com api.elevenlabs.io api.stability.ai api.deepgram.com api.assemblyai.com api.heygen.com \
    fal.run *.fal.run api.voyageai.com api.deepl.com api.tavily.com api.stripe.com api*.paypal.com api.mercadopago.com";
const MESSAGE_HOSTS: &str = "hooks.slack.com api.telegram.org api.twilio.com api.sendgrid.com api*.mailgun.net \
    api.postmarkapp.com api.resend.com api.pushover.net *.webhook.office.com chat.googleapis.com";
const MESSAGE_URLS: &str =
    "smtp://* smtps://* *slack.com/api/chat.* *discord.com/api/webhooks/* *discordapp.com/api/webhooks/*";
const LOCAL_HOSTS: &str = "localhost *.localhost 127.* 0.0.0.0 [::1] *.test host.docker.internal";

/// Options of curl and wget whose value could be taken for an address.
const HTTP_VALUE_OPTIONS: &str = "-o --output -O- -H --header -d --data* -F --form* -T --upload-file -X --request -u --user -A -e \
    --referer -b -c -w --json -x --proxy -K -D --post-* --method --cacert --cert --key -m --max-time --connect-timeout";
const BODY_OPTIONS: &str = "-d|--data*|--json|-F|--form*|-T|--upload-file|--post-data|--post-file";
const MUTATING_METHODS: &str = "POST|PUT|PATCH|DELETE";

pub(super) fn is_http_client(program: &str) -> bool {
    wildcard::matches_any("curl wget http https xh Invoke-WebRequest Invoke-RestMethod iwr irm", program)
}

pub(super) fn find_rule(command: &Command, arguments: &Arguments) -> Option<Rule> {
    const SSH_VALUE_OPTIONS: &[&str] = &[
        "-b", "-c", "-D", "-E", "-e", "-F", "-I", "-i", "-J", "-L", "-l", "-m", "-O", "-o", "-p", "-Q", "-R", "-S",
        "-W", "-w",
    ];
    let args = command.args();
    let target = arguments.operands().next_back().unwrap_or_default();
    match command.program() {
        "ssh" | "mosh" | "sftp" if !arguments.has_option("-G|-V") => {
            let (host, remote_command) = skip_options(args, SSH_VALUE_OPTIONS).split_first()?;
            let is_authentication_test =
                remote_command.is_empty() && command.input == Input::Inherited && arguments.has_option("-T");
            (!is_authentication_test && !is_local_address(host)).then_some(Rule::Remote)
        }
        "scp" | "rsync" | "rclone"
            if !(arguments.has_option("-n") || arguments.matches_pattern(["ls*|cat|size|check"], false)) =>
        {
            target.split_once(':').filter(|(host, _)| host.len() > 1 && !host.contains('/')).map(|_| Rule::Remote)
        }
        "aws" | "gsutil" | "gcloud"
            if arguments.matches_pattern(["..", "cp|sync|rsync|mv", "..", "*", "s3://*|gs://*"], false) =>
        {
            Some(Rule::Publish)
        }
        "gh" | "glab" if arguments.matches_pattern(["api"], false) => {
            let is_query = arguments.matches_pattern(["api", "graphql"], false)
                && !args.iter().any(|arg| arg.contains("mutation"));
            (!is_query && is_mutating_request(args, arguments.has_option("-f|-F|--field|--raw-field|--input")))
                .then_some(Rule::ExternalWrite)
        }
        program if is_http_client(program) => {
            let has_body = match program {
                "curl" => {
                    (arguments.has_option(BODY_OPTIONS) || arguments.has_option("-d*"))
                        && !arguments.has_option("-G|--get")
                }
                "wget" => arguments.has_option("--post-*"),
                _ => arguments
                    .operands()
                    .any(|arg| wildcard::matches_any(MUTATING_METHODS, &arg.to_uppercase()) || is_field(arg)),
            };
            let is_mutating = is_mutating_request(args, has_body);
            list_addresses(args).find_map(|address| find_address_rule(address, is_mutating))
        }
        _ => None,
    }
}

/// HTTPie's `name=value`.
fn is_field(arg: &str) -> bool {
    arg.split_once('=').is_some_and(|(name, value)| !name.contains(['/', '?']) && !value.starts_with('='))
}

fn is_mutating_request(args: &[String], has_body: bool) -> bool {
    let find_attached_method =
        || args.iter().find_map(|arg| arg.strip_prefix("-X").filter(|method| !method.is_empty()));
    let method = list_option_values(args, |name| wildcard::matches_any("-*X|--request|--method", name))
        .last()
        .or_else(find_attached_method);
    method.map_or(has_body, |method| wildcard::matches_any(MUTATING_METHODS, &method.to_uppercase()))
}

/// The arguments of an HTTP client that are addresses.
pub(super) fn list_addresses(args: &[String]) -> impl Iterator<Item = &str> {
    let is_value = |index: usize| {
        index > 0 && wildcard::matches_any(HTTP_VALUE_OPTIONS, &args[index - 1]) && !args[index - 1].contains('=')
    };
    let has_scheme = args.iter().enumerate().any(|(index, arg)| arg.contains("://") && !is_value(index));
    let operands = args.iter().enumerate().filter(move |(index, _)| !is_value(*index));
    operands.map(|(_, arg)| arg.strip_prefix("--url=").unwrap_or(arg)).filter(move |arg| {
        let is_bare_address = || (get_host(arg).contains('.') && !is_field(arg)) || arg.starts_with('$');
        !is_option(arg) && if has_scheme { arg.contains("://") } else { is_bare_address() }
    })
}

pub(super) fn find_address_rule(address: &str, is_mutating: bool) -> Option<Rule> {
    let host = get_host(address).to_lowercase();
    if is_local_address(address) {
        None
    } else if wildcard::matches_any(MESSAGE_HOSTS, &host)
        || wildcard::matches_any(MESSAGE_URLS, address)
        || (is_mutating && host == "ntfy.sh")
    {
        Some(Rule::Message)
    } else if wildcard::matches_any(PAID_HOSTS, &host) || address.contains("openrouter.ai/api/") {
        Some(Rule::PaidApi)
    } else {
        is_mutating.then_some(Rule::ExternalWrite)
    }
}

pub(super) fn get_host(address: &str) -> &str {
    let authority = address.split_once("://").map_or(address, |(_, rest)| rest).split(['/', '?', '#']).next();
    let host = authority.unwrap_or_default().rsplit('@').next().unwrap_or_default();
    host.rsplit_once(':').filter(|(_, port)| !port.ends_with(']')).map_or(host, |(host, _)| host)
}

/// Whether `address`, a URL or a host, is on this machine.
pub fn is_local_address(address: &str) -> bool {
    let host = get_host(address);
    // `127.example.com` is not a loopback address.
    let is_domain_name = host.starts_with("127.") && host.contains(|character: char| character.is_alphabetic());
    host.is_empty() || (wildcard::matches_any(LOCAL_HOSTS, host) && !is_domain_name)
}
