//! `longrun forge`. A token is never an argument, which other users and the shell's history would see.

use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use longrun_service::Client;
use longrun_service::operations::{AddForge, ListForges, RemoveForge, TestForge};
use longrun_service::types::{ForgeKind, ForgeSetupError, ForgeView, NewForge};
use longrun_text::{Result, msg};

use crate::locale::translate;
use crate::terminal::Terminal;

#[derive(clap::Subcommand)]
pub enum Command {
    List,
    Add {
        url: String,
        #[arg(long, value_parser = create_kind_parser())]
        kind: Option<ForgeKind>,
        #[arg(long)]
        prompt: bool,
        #[arg(long)]
        allow_http: bool,
    },
    Test {
        url: String,
    },
    Remove {
        url: String,
    },
}

fn create_kind_parser() -> impl TypedValueParser<Value = ForgeKind> {
    PossibleValuesParser::new(["github", "gitea", "linear"]).try_map(|name| serde_json::from_value(name.into()))
}

impl Command {
    pub fn execute(self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        match self {
            Self::List => {}
            Self::Add { url, kind, prompt, allow_http } => {
                let add_forge = |token| {
                    client.call(AddForge { forge: NewForge { url: url.clone(), kind, token, allows_http: allow_http } })
                };
                let read_token = || terminal.read_secret(msg!("cli-forge-ask-token"));
                let token = if prompt { read_token()? } else { None };
                let forge = match add_forge(token) {
                    Err(error)
                        if !prompt && matches!(error.downcast_ref(), Some(ForgeSetupError::TokenMissing { .. })) =>
                    {
                        add_forge(Some(read_token()?.ok_or(error)?))
                    }
                    result => result,
                };
                return terminal.print_result(&forge?, format_forge);
            }
            Self::Test { url } => return terminal.print_result(&client.call(TestForge { url })?, format_forge),
            Self::Remove { url } => client.call(RemoveForge { url })?,
        }
        terminal.print_list(&client.call(ListForges {})?, Some(msg!("cli-forge-empty")), format_forge)
    }
}

fn format_forge(forge: &ForgeView) -> String {
    let account = match &forge.login {
        Some(login) => translate!("cli-forge-login", url = forge.url.to_string(), login = login),
        None => forge.url.to_string(),
    };
    format!(
        "{:<7} {account} ({})\n",
        forge.kind.as_str(),
        translate!("forge-token-source", source = &forge.token_source)
    )
}
