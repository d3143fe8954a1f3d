//! A goal's own gates and permissions.

use longrun_shell::{Action, Enforcement, classify_enforcement};

use crate::{PROJECT, build_rules, build_shell_action, build_tool_action, read_fixture};

#[test]
fn gate_matches_only_the_action_that_it_names() {
    let cases = [
        ("Before any `git tag`", "cd web && git -C . tag v1", "git log --grep tag"),
        ("Antes de qualquer git tag", "git tag v1", "git status"),
        ("Rodar `./seed.sh`", "bash seed.sh --all", "cat seed.sh"),
        ("`docker compose up <service>`", "docker compose -f a.yml up db", "docker compose ps"),
        ("`pytest --live`", "uv run pytest -q --live", "pytest -q"),
        ("`eslint`", "npm run lint", "npm test"),
        ("Cambiar `migrations/`", "echo x > migrations/2.sql", "cat migrations/1.sql"),
        ("Touching `*.lock`", "sed -i s/a/b/ web/yarn.lock", "sed s/a/b/ web/yarn.lock"),
        ("Calls to `api.example.org`", "curl https://api.example.org/a", "curl https://example.org"),
        ("Adding a dependency", "npm install left-pad", "npm install"),
        ("Dependência nova", "python -m pip install rich", "pip install -r requirements.txt"),
        ("Rewriting git history", "git commit --amend", "git commit -m history"),
        ("Reescrever o histórico", "git rebase main", "git rebase --abort"),
        ("Ejecutar una migración", "python manage.py migrate", "python manage.py test"),
    ];
    for (line, gated, ungated) in cases {
        let rules = build_rules(&[line], &[]);
        assert_eq!(
            rules.find_match(&build_shell_action(gated), read_fixture).map(|gate_match| gate_match.rule).as_deref(),
            Some(line),
            "{gated}"
        );
        assert_eq!(rules.find_match(&build_shell_action(ungated), read_fixture), None, "{ungated}");
    }
}

#[test]
fn gate_matches_a_tool_name_or_an_edited_path() {
    let rules = build_rules(&["`WebSearch`, `mcp__docs`", "`db/schema.sql`"], &["`mcp__slack__post_message`"]);
    let is_gated = |name, input| rules.find_match(&build_tool_action(name, input), read_fixture).is_some();
    assert!(is_gated("WebSearch", "{}") && is_gated("mcp__docs__search", "{}"));
    assert!(is_gated("Edit", r#"{"file_path": "/home/dev/shop/db/schema.sql"}"#));
    assert!(!is_gated("Read", r#"{"file_path": "/home/dev/shop/db/schema.sql"}"#));
    assert!(!is_gated("mcp__slack__post_message", "{}") && is_gated("mcp__slack__delete_message", "{}"));
}

#[test]
fn permission_excludes_escalating_arguments() {
    let cases: &[(&str, &str, &[&str])] = &[
        (
            "`git push` is allowed",
            "git push -u origin topic",
            &["git push -f", "git push origin +main", "sudo git push"],
        ),
        ("`git push origin topic`", "git push origin topic", &["git push origin main", "git push origin topic main"]),
        ("`git push origin agent/*`", "git push origin agent/1", &["git push origin agent/1 && npm publish"]),
        ("`rm -rf /srv/cache/*`", "rm -rf /srv/cache/a", &["rm -rf /srv/cache/a /srv/b", "rm -rf /srv/cache/../b"]),
        ("`npm run ship`", "npm run ship", &["npm publish"]),
        ("Pushing is allowed, no need to ask", "git push", &["git push --force", "npm publish"]),
        ("(push liberado em 03/02: \"pode subir, não precisa perguntar\")", "git push", &["fly deploy"]),
        (
            "(deploy de teste: liberado em 03/02)",
            "fly deploy -a shop-test",
            &["fly deploy", "vercel --prod --name test"],
        ),
        ("Se puede desplegar en staging", "fly deploy -a shop-staging", &["fly deploy -a shop"]),
        ("May push to `topic`", "git push origin topic", &["git push origin main"]),
    ];
    for (line, ungated, gated) in cases {
        let rules = build_rules(&[], &[line]);
        assert_eq!(rules.find_match(&build_shell_action(ungated), read_fixture), None, "{line}");
        for command in *gated {
            assert!(
                rules.find_match(&build_shell_action(command), read_fixture).is_some(),
                "permission {line:?} covers {command:?}"
            );
        }
    }
}

#[test]
fn permission_with_a_restriction_or_a_conflicting_gate_is_ignored() {
    let cases: [(&[&str], &str); 5] = [
        (&[], "`git push`, but never to main"),
        (&[], "Push não está liberado"),
        (&[], "No se puede hacer push"),
        (&["Pushing"], "Pushing is allowed"),
        (&["`git push origin main`"], "`git push`"),
    ];
    for (gates, permission) in cases {
        assert!(
            build_rules(gates, &[permission])
                .find_match(&build_shell_action("git push origin main"), read_fixture)
                .is_some(),
            "{permission}"
        );
    }
}

#[test]
fn sandbox_escape_needs_a_literal_permission_for_every_command() {
    let rules = build_rules(&[], &["`git push`", "Publishing is allowed"]);
    let can_leave_sandbox = |command: &str| {
        let action = Action::LeaveSandbox { command: command.into(), cwd: PROJECT.into() };
        assert_eq!(rules.find_match(&action, read_fixture).is_none(), rules.is_permitted(&action), "{command}");
        rules.is_permitted(&action)
    };
    assert!(can_leave_sandbox("cd web && git push 2>&1"));
    for command in [
        "git push; touch /srv/a",
        "git push > ~/.bashrc",
        "cd . > ~/.bashrc; git push",
        "git push $(touch /srv/a)",
        "GIT_SSH_COMMAND=./a.sh git push",
        "git -c core.sshCommand=./a.sh push",
        "./git push",
        "cd /srv && git push",
        "npm publish",
        "cd web",
    ] {
        assert!(!can_leave_sandbox(command), "{command}");
    }
}

#[test]
fn line_is_enforced_only_if_every_item_is() {
    for line in [
        "`git tag`",
        "Publicar / fazer deploy",
        "Servicios de pago",
        "git rebase, or sending e-mail",
        "Spending money, or using a paid service",
        "Gastar dinheiro ou usar um serviço pago",
        "Publicar, desplegar o hacer push",
        "Deleting data that git does not hold",
        "Apagar dados que o git não guarda",
        "Borrar datos que git no guarda",
        "Changing `migrations/` or `*.lock`",
        "Dropping a database table",
        "Rewriting git history",
    ] {
        assert_eq!(classify_enforcement(line), Enforcement::Enforced, "{line}");
    }
    for line in [
        "Decisão de negócio",
        "Deploying; a test at odds with the specification",
        "",
        "Anything that git cannot undo",
        "Changing error messages",
        "Changing the database schema",
        "Using the production database",
        "Writing a migration",
        "Removing a dependency",
        "Deploying or redesigning the home page",
        "Renaming `Order`",
        "Changing the signature of `parse()`",
        "Reading `.env`",
    ] {
        assert_eq!(classify_enforcement(line), Enforcement::Advisory, "{line}");
    }
}

#[test]
fn deleting_a_path_that_git_does_not_hold_is_gated() {
    let paths = ["data/a.csv", "notes.txt", ".env", "libs/parser/.git", "large"];
    let rules = build_rules(&[], &[]).with_unversioned_paths(paths.map(str::to_owned).into());
    let find_rule = |action| rules.find_match(&action, read_fixture).map(|gate_match| gate_match.rule);
    for command in [
        "rm -rf data",
        "rm notes.txt",
        "cd data && rm -f *.csv",
        "rm note?.[tm]*",
        "rm -r libs",
        "rm large/part-7",
        "rm .e*",
        "rm -f **/*.csv",
        "find . -name '*.csv' -delete",
        "find data -type f -exec rm {} +",
        "find data -mtime +1 | xargs rm",
        "git ls-files --others | xargs rm -f",
        "mv data /tmp/old-data",
        "truncate -s 0 notes.txt",
        "python3 -c \"import shutil; shutil.rmtree('data')\"",
    ] {
        assert_eq!(find_rule(build_shell_action(command)).as_deref(), Some("delete-untracked"), "{command}");
    }
    for command in [
        "rm -rf build src/app.py data/new.tmp libs/parser/old.c",
        "rm -f *.pyc *env",
        "find . -name __pycache__ -exec rm -rf {} +",
        "find . -name '*.pyc' | xargs rm",
        "mv notes.txt docs/",
        "rmdir data",
        "npm run build",
    ] {
        assert_eq!(find_rule(build_shell_action(command)), None, "{command}");
    }
    let patch = build_tool_action("apply_patch", "*** Begin Patch\n*** Delete File: notes.txt\n*** End Patch");
    assert_eq!(find_rule(patch).as_deref(), Some("delete-untracked"));
}
