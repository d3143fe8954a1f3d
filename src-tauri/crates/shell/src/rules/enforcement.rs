//! Decides whether the rules hold everything that a line of a goal's gates says.
//!
//! A word that no rule accounts for can widen the line, as in "changing error messages", so it makes the line advisory.

use longrun_toolchain::wildcard;
use serde::{Deserialize, Serialize};

use super::rule::Rule;
use super::{goal_lines, topics};

/// What Longrun can do about a line in a goal's list of gates.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum Enforcement {
    /// Every item of the line names an action that is gated before it runs.
    Enforced,
    /// Part of the line matches no action, so the prompt instructs the agent to ask.
    #[serde(rename = "told")]
    Advisory,
}

/// Words that neither name nor widen an action.
const NEUTRAL_WORDS: &str = "a an the to of on in into at for from with via and or any all every before ask first me my our \
    always never no not do don't only after without need* requir* approv* run running use using call* execut* command* tool* \
    o os as um uma de da dos das em na ao para com e ou qualquer antes pergunt* sem nunca nao aprova* fazer dar rodar usar \
    chamar comando* el la los las un una del al en con y cualquier pregunt* sin aproba* hacer ejecutar llamar";
/// Verbs that a rule can hold only for a path.
const EDIT_WORDS: &str = "chang* edit* modif* touch* writ* delet* remov* file files anything under director* folder* \
    alter* mud* mex* apag* arquivo* pasta* cambi* toc* borr* archivo* carpeta*";
const DESTRUCTIVE_WORDS: &str =
    "drop* delet* destroy* destruct* wip* truncat* reset* eras* apag* exclu* destru* borr* elimin*";

/// The words that can describe an action of `rule` without widening it.
fn get_context_words(rule: Rule) -> &'static str {
    match rule {
        Rule::Push => "git force* forc* commit* branch* remote* origin main master tag tags code rama* remot*",
        Rule::Publish => {
            "package* release* image* version* npm pypi crate* registry pacote* paquete* imagem imagen versao"
        }
        Rule::Deploy => "prod* staging live server* app site servidor* homologacao",
        Rule::Infrastructure => "chang* destroy* creat* apply* cloud prod* alter* mud* cambi* destru* nuvem nube",
        Rule::Database => "data table* row* prod* dados datos base tabela* tabla*",
        Rule::Message => "send* post* slack telegram customer* user* people anyone real envi* mandar cliente* usuario*",
        Rule::PaidApi => "money service* api apis dinheiro dinero servico* servicio*",
        Rule::Remote => "server* host* machine* remot* prod* servidor* maquina*",
        Rule::Discard => "uncommitted change* work alteracoes mudancas trabalho cambios trabajo",
        Rule::Sandbox => "leav* outside sair fora salir fuera",
        Rule::Dependency => "add adding new install* adicionar instalar nova* anadir agregar nueva*",
        Rule::Migration => "apply* aplicar database db schema prod* banco dados base datos",
        Rule::History => "git commit* rewrit* reescr*",
        Rule::DeleteUntracked => {
            "data file files that which git does is are hold track have ignored untracked unversioned \
             dados datos arquivo* archivo* que guarda ignorad*"
        }
        _ => "",
    }
}

pub fn classify_enforcement(line: &str) -> Enforcement {
    let mut items = vec![(String::new(), Vec::new())];
    for (index, text) in line.split('`').enumerate() {
        let last_index = items.len() - 1;
        if index % 2 == 1 {
            items[last_index].1.push(text);
            continue;
        }
        let mut parts = text.split([',', ';', '/']);
        items[last_index].0.extend([" ", parts.next().unwrap_or_default()]);
        items.extend(parts.map(|part| (part.to_owned(), Vec::new())));
    }
    let verdicts: Vec<_> = items.iter().filter_map(|(prose, spans)| is_item_enforced(prose, spans)).collect();
    if verdicts.is_empty() || verdicts.contains(&false) { Enforcement::Advisory } else { Enforcement::Enforced }
}

/// Returns `None` for an item that says nothing.
fn is_item_enforced(prose: &str, code_spans: &[&str]) -> Option<bool> {
    let commands = goal_lines::list_unquoted_commands(prose);
    let words =
        topics::split_words(&commands.iter().fold(prose.to_owned(), |prose, command| prose.replace(command, " ")));
    let rules = topics::list_gated_rules(&words);
    let names_paths = !code_spans.is_empty() && code_spans.iter().all(|span| is_path(span));
    let is_destructive = |word: &String| wildcard::matches_any(DESTRUCTIVE_WORDS, word);
    let is_explained = |word: &String| {
        wildcard::matches_any(NEUTRAL_WORDS, word)
            || (names_paths && wildcard::matches_any(EDIT_WORDS, word))
            || rules.iter().any(|&rule| {
                topics::find_topic(word) == Some(rule)
                    || wildcard::matches_any(get_context_words(rule), word)
                    || (matches!(rule, Rule::Database | Rule::DeleteUntracked) && is_destructive(word))
                    || (rule == Rule::History && topics::is_history_word(word))
            })
    };
    let names_action = !(rules.is_empty() && commands.is_empty() && code_spans.is_empty());
    // The database rule holds only what destroys data.
    let is_covered = rules != [Rule::Database] || words.iter().any(is_destructive);
    let are_spans_matchable = code_spans.iter().all(|span| !span.trim().is_empty() && !span.contains(['(', '{']));
    let is_enforced = is_covered && are_spans_matchable && words.iter().all(is_explained);
    (names_action || !is_enforced).then_some(names_action && is_enforced)
}

fn is_path(code_span: &str) -> bool {
    code_span.contains(['/', '.']) && !code_span.contains(' ') && !code_span.starts_with(['/', '~'])
}
