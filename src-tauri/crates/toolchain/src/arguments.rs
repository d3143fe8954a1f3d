//! Reads options and operands from an argument vector.

pub fn is_option(arg: &str) -> bool {
    arg.len() > 1 && arg.starts_with('-')
}

/// Whether `args` has one of the options in `names`, as `--name` or `--name=value`.
pub fn has_option(args: &[String], names: &[&str]) -> bool {
    args.iter().any(|arg| names.contains(&arg.split_once('=').map_or(arg.as_str(), |(name, _)| name)))
}

/// Returns the values of the options that satisfy `is_name`, written as `--name value` or `--name=value`.
pub fn list_option_values(args: &[String], is_name: impl Fn(&str) -> bool) -> impl Iterator<Item = &str> {
    args.iter().enumerate().filter_map(move |(index, arg)| match arg.split_once('=') {
        Some((name, value)) if is_name(name) => Some(value),
        _ => args.get(index + 1).filter(|_| is_name(arg)).map(String::as_str),
    })
}

/// Returns the value of the last option in `args` that is one of `names`.
pub fn find_option_value<'a>(args: &'a [String], names: &[&str]) -> Option<&'a str> {
    list_option_values(args, |name| names.contains(&name)).last()
}

/// Returns `args` from the first operand on. Each of `value_options` consumes the argument after it.
pub fn skip_options<'a>(mut args: &'a [String], value_options: &[&str]) -> &'a [String] {
    while let Some(option) = args.first().filter(|arg| is_option(arg)) {
        let consumed_count = if value_options.contains(&option.as_str()) { 2 } else { 1 };
        args = args.get(consumed_count..).unwrap_or_default();
    }
    args
}

/// Returns the operands in `args`, without the values of `value_options`.
pub fn list_operands<'a>(mut args: &'a [String], value_options: &[&str]) -> impl Iterator<Item = &'a str> {
    std::iter::from_fn(move || {
        let (operand, rest) = skip_options(args, value_options).split_first()?;
        args = rest;
        Some(operand.as_str())
    })
}

/// Returns the part of `args` that precedes `suffix`, which must be a suffix of `args`.
pub fn strip_suffix<'a>(args: &'a [String], suffix: &[String]) -> &'a [String] {
    &args[..args.len() - suffix.len()]
}

/// Quotes `word` for a POSIX shell. A word with a NUL byte, which no process can receive, becomes empty.
pub fn quote_word(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into_owned()
}

/// Returns shell code that runs exactly `argv`.
pub fn quote_argv<T: AsRef<str>>(argv: &[T]) -> String {
    argv.iter().map(|word| quote_word(word.as_ref())).collect::<Vec<_>>().join(" ")
}
