//! Removes keys, tokens and passwords from text before it is stored or sent anywhere.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

const REDACTED: &str = "[redacted]";

/// Each pattern, with an example that it must redact. If a pattern has a capture group, only the group is redacted. The
/// examples are split so that secret scanners do not report them.
const SECRET_PATTERNS: [(&str, &str); 17] = [
    (
        r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?su:.*?)(?:-----END [A-Z ]*-----|\z)",
        concat!("-----BEGIN RSA PRIVATE", " KEY-----\nSECRET0123"),
    ),
    (r"\bsk-[A-Za-z0-9_-]{20,}", concat!("sk-", "ant-api03-SECRET0123456789abcdef")),
    (r"\b[sr]k_(?:live|test)_[A-Za-z0-9]{16,}", concat!("sk_", "live_SECRET0123456789")),
    (r"\b(?:gh[pousr]_|github_pat_|glpat-)[A-Za-z0-9_-]{20,}", concat!("ghp", "_SECRET0123456789abcdefghij")),
    (r"\b(?:npm|hf|gsk|whsec|dop_v1|shpat|sbp)_[A-Za-z0-9]{24,}", concat!("npm", "_SECRET0123456789abcdefghij")),
    (r"\b(?:pypi|xai|tvly)-[A-Za-z0-9_-]{30,}", concat!("pypi", "-SECRET0123456789abcdefghijklmnop")),
    (r"\b(?:AKIA|ASIA)[A-Z0-9]{16}", concat!("AKIA", "SECRET0123456789")),
    (r"\b(?:AIza|ya29\.|GOCSPX-)[A-Za-z0-9_-]{24,}", concat!("AIza", "SECRET0123456789abcdefghijklmnopqrs")),
    (r"\b(?:xox[abeprs]|xapp)-[A-Za-z0-9-]{10,}", concat!("xoxb", "-SECRET0123-456789")),
    (r"\bSG\.[A-Za-z0-9_-]{16,}\.[A-Za-z0-9_-]{16,}", concat!("SG", ".SECRET0123456789.abcdefghijklmnopq")),
    (r"\beyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]*", concat!("eyJ", "hbGciOiJIUzI1.SECRET0123.abc")),
    (r"[0-9]{8}:(AA[A-Za-z0-9_-]{30,})", concat!("123456789:", "AASECRET0123456789abcdefghijklmnopq")),
    (
        r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([A-Za-z0-9_/-]{16,})",
        concat!("https://hooks.slack.com/", "services/T0/B0/SECRET0123456789"),
    ),
    (r"://[A-Za-z0-9_.%-]*:((?u:[^\s/@])+)@", "postgres://admin:SECRET0123@db.example.com"),
    (
        r"(?i:bearer|authorization: *(?:basic|token)) +([A-Za-z0-9_.~+/=-]{16,})",
        "Authorization: Bearer SECRET0123456789",
    ),
    (
        r#"(?i:password|passwd|senha|contrase(?u:ñ)a)["']? *[=:] *["']?((?u:[^\s"'$<(\[{])(?u:[^\s"']){5,})"#,
        "DB_PASSWORD=SECRET0123",
    ),
    (
        r#"(?i:secret|token|(?:api|access|secret|private)[_-]?key)["']? *[=:] *["']?([A-Za-z0-9_.~+/=-]{12,})"#,
        r#""api_key": "SECRET0123456789""#,
    ),
];

/// The patterns before this index match the format of one issuer. The others match an assignment or a header.
const TOKEN_PATTERN_COUNT: usize = 13;

/// The value of an environment variable with such a name is a secret, whatever its format.
const SECRET_VARIABLE_SUFFIXES: [&str; 6] = ["TOKEN", "SECRET", "PASSWORD", "API_KEY", "ACCESS_KEY", "SECRET_KEY"];
/// A shorter value can be an ordinary word.
const MIN_SECRET_VARIABLE_BYTES: usize = 12;

static ANY_TOKEN: LazyLock<Regex> = LazyLock::new(|| compile_patterns(&SECRET_PATTERNS[..TOKEN_PATTERN_COUNT]));
static ANY_SECRET: LazyLock<Regex> = LazyLock::new(|| compile_patterns(&SECRET_PATTERNS));
static SECRET_VARIABLE_VALUES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let variables =
        std::env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
    let is_secret = |(name, value): &(String, String)| {
        value.len() >= MIN_SECRET_VARIABLE_BYTES && SECRET_VARIABLE_SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
    };
    variables.filter(is_secret).map(|(_, value)| value).collect()
});

fn compile_patterns(patterns: &[(&str, &str)]) -> Regex {
    let patterns: Vec<_> = patterns.iter().map(|(pattern, _)| *pattern).collect();
    Regex::new(&format!("(?-u){}", patterns.join("|"))).expect("the patterns are tested")
}

pub fn redact_secrets(text: &str) -> Cow<'_, str> {
    redact_matches(&ANY_SECRET, text)
}

/// Like [`redact_secrets`], without the patterns that can match an example or an identifier, such as `password=…`.
pub fn redact_tokens(text: &str) -> Cow<'_, str> {
    redact_matches(&ANY_TOKEN, text)
}

fn redact_matches<'a>(patterns: &Regex, text: &'a str) -> Cow<'a, str> {
    let mut redacted = Cow::Borrowed(text);
    if patterns.is_match(text) {
        redacted = patterns.replace_all(text, |captures: &Captures| {
            let full_match = captures.get_match();
            let secret = captures.iter().skip(1).flatten().next().unwrap_or(full_match);
            format!("{}{REDACTED}{}", &text[full_match.start()..secret.start()], &text[secret.end()..full_match.end()])
        });
    }
    for value in SECRET_VARIABLE_VALUES.iter().filter(|value| text.contains(*value)) {
        redacted = redacted.replace(value, REDACTED).into();
    }
    redacted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_redacts_its_example() {
        for (pattern, example) in SECRET_PATTERNS {
            assert!(Regex::new(&format!("(?-u){pattern}")).unwrap().is_match(example), "{pattern}");
            let redacted = redact_secrets(&format!("use {example} here")).into_owned();
            assert!(
                redacted.starts_with("use ") && redacted.contains(REDACTED) && !redacted.contains("SECRET0"),
                "{redacted}"
            );
        }
    }

    #[test]
    fn text_without_secrets_is_unchanged() {
        for text in [
            "the task-runner-configuration-file-name is wrong",
            "max_tokens=4096 and token = next()",
            "PASSWORD=$DB_PASSWORD",
            "https://example.com:8080/a@b",
            "commit 7ce8cc5f1eaf4eddee12028d01f0395ed9172dea",
        ] {
            assert_eq!(redact_secrets(text), text);
        }
    }
}
