//! The words by which a goal names a kind of action, in English, Portuguese and Spanish.

use longrun_toolchain::wildcard;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::rule::Rule;

const TOPICS: [(Rule, &str); 13] = [
    (Rule::Push, "push pushes pushing pushar pushear"),
    (Rule::Publish, "publish* publica* publique"),
    (Rule::Deploy, "deploy* implant* desplieg* despleg*"),
    (Rule::Infrastructure, "infra infrastructure infraestrutura infraestructura"),
    (Rule::Database, "database databases banco bancos db"),
    (Rule::Sudo, "sudo"),
    (Rule::Message, "email* mail* correo* message* mensage* mensaje* sms"),
    (Rule::PaidApi, "paid pago pagos paga pagas spend* gast* billed"),
    (Rule::Remote, "ssh"),
    (Rule::Discard, "discard* descart*"),
    (Rule::Sandbox, "sandbox"),
    (Rule::Dependency, "dependency dependencies dependencia*"),
    (Rule::Migration, "migration* migrac*"),
];

const HISTORY_WORDS: &str = "history historico historia historial";
const REWRITE_WORDS: &str = "rebas* amend* squash*";

/// Words that say nothing about which actions a line covers.
const STOP_WORDS: &str = "a an the to of on in at for by is are be it its and or any all i you we may can use using run running \
    call calling calls send sending make do add adding new install installing agent git api apis service services ok okay fine \
    allow* permit* permis* approv* grant* authori* already freely without asking ask need no \
    o os as um uma de da do das dos em na nas nos para pra por e ou ja pode podem fazer dar usar rodar enviar chamar \
    adicionar instalar nova novas servico servicos liberad* autoriz* aprovad* livre esta sem perguntar pedir dados \
    el la los las un una del al en y se es ya puede pueden hacer llamar nueva nuevas servicio servicios aprobad* sin preguntar";

const RESTRICTION_WORDS: &str = "not no never except excepting unless but until don't cannot nao nunca exceto salvo menos mas ate jamais excepto pero hasta jamas";
const WAIVER_PHRASES: [&str; 5] = ["no need", "not need", "nao precisa", "no hace falta", "no es necesario"];

/// Returns the words of `prose` in lowercase and without accents, omitting quotations and numbers.
pub(super) fn split_words(prose: &str) -> Vec<String> {
    let normalized: String = prose
        .nfd()
        .filter(|character| !is_combining_mark(*character))
        .collect::<String>()
        .to_lowercase()
        .replace("e-mail", "email");
    let normalized = WAIVER_PHRASES.iter().fold(normalized, |text, phrase| text.replace(phrase, " "));
    let unquoted = normalized.split(['"', '“', '”', '«', '»']).step_by(2);
    let words =
        unquoted.flat_map(|text| text.split(|character: char| !character.is_alphanumeric() && character != '\''));
    words.filter(|word| word.contains(char::is_alphabetic)).map(str::to_owned).collect()
}

pub(super) fn find_topic(word: &str) -> Option<Rule> {
    TOPICS.iter().find(|(_, names)| wildcard::matches_any(names, word)).map(|(rule, _)| *rule)
}

/// Returns the rules that the `words` of a gate name, by one word or by a phrase.
pub(super) fn list_gated_rules(words: &[String]) -> Vec<Rule> {
    let has_word = |patterns: &str| words.iter().any(|word| wildcard::matches_any(patterns, word));
    let is_unversioned =
        has_word("ignored untracked unversioned ignorad*") || (has_word("git") && has_word("not no nao don't doesn't"));
    let phrase_rules = [
        (Rule::DeleteUntracked, is_unversioned && has_word("delet* remov* apag* exclu* borr* elimin*")),
        (Rule::History, has_word(REWRITE_WORDS) || (has_word(HISTORY_WORDS) && has_word("git rewrit* reescr*"))),
    ];
    let mut rules: Vec<_> = words.iter().filter_map(|word| find_topic(word)).collect();
    rules.extend(phrase_rules.into_iter().filter_map(|(rule, is_named)| is_named.then_some(rule)));
    rules.dedup();
    rules
}

pub(super) fn is_history_word(word: &str) -> bool {
    wildcard::matches_any(HISTORY_WORDS, word) || wildcard::matches_any(REWRITE_WORDS, word)
}

pub(super) fn is_stop_word(word: &str) -> bool {
    wildcard::matches_any(STOP_WORDS, word)
}

/// Whether a line has an exception or a condition, which cannot be checked.
pub(super) fn has_restriction(words: &[String]) -> bool {
    // In Portuguese `no` is "in the", so it counts only where it opens a line or stands before a verb of permission.
    let is_negation = |index: usize| {
        index == 0
            || words.get(index + 1).is_some_and(|next| {
                find_topic(next).is_some()
                    || wildcard::matches_any("se|esta|es|puede*|permit*|autoriz*|a|en|force", next)
            })
    };
    words
        .iter()
        .enumerate()
        .any(|(index, word)| wildcard::matches_any(RESTRICTION_WORDS, word) && (word != "no" || is_negation(index)))
}

/// Returns the pattern that matches a permission's `word` in a command line.
pub(super) fn to_command_words(word: &str) -> &str {
    match word {
        "teste" | "testes" | "prueba" | "pruebas" => "test",
        "homologacao" | "preproduccion" => "staging",
        "production" | "producao" | "produccion" => "prod|production",
        _ => word,
    }
}
