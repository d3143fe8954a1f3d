//! The commands that `parse` returns for a command line.

use longrun_shell::{Input, Join, ParseError, parse};

#[test]
fn lines_parse_into_simple_commands() {
    let cases: &[(&str, &[&[&str]])] = &[
        (r#"a 'b c' "d \"e\"" f\ g '' é"#, &[&["a", "b c", "d \"e\"", "f g", "", "é"]]),
        ("a>b 2>&1 c", &[&["a", "c"]]),
        (
            "ls mod-{1..2}.{md,txt} '{a,b}' {}",
            &[&["ls", "mod-1.md", "mod-1.txt", "mod-2.md", "mod-2.txt", "{a,b}", "{}"]],
        ),
        (r#"x="1 2"; a $x "$x" $y ~/*.rs"#, &[&[], &["a", "1", "2", "1 2", "$y", "~/*.rs"]]),
        ("a $(b c) ${x%.*}", &[&["b", "c"], &["a", "$(b c)", "${x%.*}"]]),
        ("timeout 5 env A=1 bash -c 'a; b'", &[&["a"], &["b"]]),
        ("((a; b) | c)", &[&["a"], &["b"], &["c"]]),
        ("\u{feff}a\r\nb \\\r\n c\r\n", &[&["a"], &["b", "c"]]),
        ("for ((i = 0; i < 3; i++)); do a; done", &[&["a"]]),
        ("case b in a) x;; b|c) y;; *) z;; esac", &[&["y"]]),
    ];
    for (line, expected) in cases {
        let script = parse(line);
        assert_eq!(script.error, None, "{line}");
        assert_eq!(script.commands.iter().map(|command| command.argv.clone()).collect::<Vec<_>>(), *expected, "{line}");
    }
}

#[test]
fn commands_keep_their_context() {
    let commands = parse("cd web && A=1 env B=2 t <in >out || (cd sub; ! u | v) & w").commands;
    let context: Vec<_> =
        commands.iter().map(|command| (command.program(), command.directory.as_str(), command.join)).collect();
    let expected = [
        ("cd", "", Join::Then),
        ("t", "web", Join::And),
        ("cd", "web", Join::Or),
        ("u", "web/sub", Join::Then),
        ("v", "web/sub", Join::Pipe),
        ("w", "web", Join::Background),
    ];
    assert_eq!(context, expected);
    assert_eq!(commands[1].assignments, [("A".into(), "1".into()), ("B".into(), "2".into())]);
    assert_eq!(commands[1].input, Input::File("in".into()));
    assert_eq!(commands[1].list_written_files().next(), Some("out"));
    assert!(commands[3].negated && !commands[4].negated);
}

#[test]
fn invalid_lines_report_a_syntax_error() {
    for line in ["a 'b", "a &&", "(a", "a)", "if a; then b", "a >", "a $(b", "| a", "done"] {
        assert_eq!(parse(line).error, Some(ParseError::Syntax), "{line}");
    }
}
