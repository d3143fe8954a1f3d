//! Parses sentences that freeze paths, restrict changes to paths, allow new tests or grant network access.

use crate::PathRules;
use crate::paths::looks_like_path;
use crate::phrase_set::{NEGATIONS, PhraseSet};
use crate::tokenizer::{Token, TokenKind, is_separator, tokenize};

static PROHIBITION_PHRASES: PhraseSet = PhraseSet::new(
    "do not touch, dont touch, never touch, not touch, do not edit, dont edit, never edit, do not modify, dont modify,
     never modify, do not change, dont change, never change, do not alter, must not change, must not modify, must not edit,
     must not touch, no changes to, no change to, no changes in, no changes under, no edits to, no edits in, hands off,
     without touching, without changing, without modifying, without editing, freeze, frozen, protected, read only, off limits,
     nobody touch*, nobody edit*, nobody chang*, ninguem mex*, ninguem alter*, nadie toc*, nadie modific*,
     nao mex*, nao alter*, nao edit*, nao toc*, nao toqu*, nao modifi*, nao mud*, nunca mex*, nunca alter*, nunca edit*,
     sem mexer, sem alterar, sem tocar, sem editar, sem modificar, nenhuma mudanca em, nenhuma alteracao em, sem mudancas em,
     proibido alterar, proibido mexer, proibido editar, congelar, congelad*, protegid*, no toc*, no toqu*, no modifi*, no edit*,
     no cambiar, no cambies, no alter*, sin tocar, sin modificar, sin cambiar, sin editar, sin cambios en, ningun cambio en,
     prohibido tocar, prohibido modificar",
);
static UNCHANGED: PhraseSet = PhraseSet::new(
    "unchanged, untouched, unmodified, intact, frozen, read only, off limits, not change, not changed, not modified, not touched,
     not edited, not be changed, not be modified, not be touched, not be edited, inalterad*, intact*, intocad*, congelad*,
     sem alterac*, sem mudanca*, nao muda*, nao foi alterad*, nao foram alterad*, nao pode mudar, nao podem mudar, sin cambios,
     sin modificar, sin tocar, same as at the start, equal to the start, equal to the one at the start, igual ao inicio,
     igual ao do inicio, igual ao inicial, igual al inicio, igual al inicial, no cambia*, no se toca*, no se modifica*",
);
/// Verbs that freeze their subject in a sentence that starts with a negation: "no file in `tests/` is edited".
static CHANGED: PhraseSet = PhraseSet::new(
    "changed, changes, modified, edited, touched, alterad*, modificad*, editad*, muda, cambia, cambiad*",
);
static RESTRICTION_PHRASES: PhraseSet = PhraseSet::new(
    "only change, only edit, only modify, only touch, only create, only write, only work, change only, edit only, modify only,
     touch only, work only, changes only, allowed paths, allowed files, may change, so alter*, so criar, so mex*, so edit*,
     so modific*, somente alter*, apenas alter*, alterar apenas, alterar somente, alterar so, mexer so, mexer apenas, editar apenas,
     caminhos permitidos, permitidos :, allowed :, solo cambi*, solo modific*, solo toc*, solo edit*, solo crear, modificar solo,
     cambiar solo, tocar solo, rutas permitidas",
);
static EXCEPT: PhraseSet = PhraseSet::new(
    "except, excepting, excluding, other than, apart from, besides, but, save for, exceto, salvo, menos, com excecao, tirando,
     a nao ser, excepto, a excepcion",
);
static OUTSIDE: PhraseSet = PhraseSet::new(
    "outside, anything but, anything except, anything other, fora de, fora do, fora da, alem de, fuera de*",
);
static TESTS: PhraseSet = PhraseSet::new(
    "tests, test file*, test suite, testes, arquivo de teste, arquivos de teste, pruebas, archivos de prueba",
);
static EXISTING: PhraseSet = PhraseSet::new("existing, current, existentes, atuais, actuales");
static FILLER_WORDS: PhraseSet = PhraseSet::new(
    "the, any, all, in, under, of, for, to, is, are, stay*, remain*, must, should, be, do, does, keep, leave, file*, folder*,
     director*, or, nor, anything, this, run, existing, current, change, edit, modify, o, os, a, as, em, no, na, nos, nas, de, da,
     dos, das, ou, nem, arquivo*, pasta*, desta, esta*, fica*, continua*, permanece*, manter, nada, existentes, atuais, alterar,
     editar, el, la, los, las, en, del, ni, archivo*, carpeta*, queda*, sigue*, mantener, modificar, actuales, :, /, —, hash,
     checksum, sha256, was, were, foi, fue, with, while, com, con, keeping, mantendo, manteniendo",
);
/// The default test paths, for a goal that says "the tests" without a path.
const TEST_PATHS: [&str; 10] = [
    "tests/",
    "test/",
    "__tests__/",
    "spec/",
    "src/test/",
    "*_test.go",
    "test_*.py",
    "*_test.py",
    "*.test.*",
    "*.spec.*",
];

#[derive(Debug, Default)]
pub(crate) struct Rules {
    pub frozen: PathRules,
    pub allowed: PathRules,
    pub new_tests_allowed: bool,
}

pub(crate) fn parse_rules(text: &str) -> Rules {
    let mut rules = Rules::default();
    let tokens = tokenize(text);
    for sentence in tokens.split(|token| token.is_word(";") || token.is_word(".") || token.is_word("·")) {
        let list = PathList::parse(sentence);
        let prohibition = PROHIBITION_PHRASES.find(sentence);
        let is_restriction =
            RESTRICTION_PHRASES.occurs_in(sentence) || prohibition.is_some() && OUTSIDE.occurs_in(sentence);
        if is_restriction && list.other_word_count == 0 {
            // A list with prose ("`src/` and the docs") is not enforced, because it would reject legitimate changes.
            rules.allowed.extend(&list.rules);
        } else if let Some(verb) = prohibition.filter(|_| !is_restriction) {
            let after = PathList::parse(&sentence[verb.end..]);
            rules.frozen.extend(&if after.rules.is_empty() && list.other_word_count == 0 {
                list.rules
            } else {
                after.rules
            });
        } else if asserts_unchanged(sentence) && list.other_word_count == 0 {
            rules.frozen.extend(&list.rules);
        }
        rules.new_tests_allowed |= allows_new_tests(sentence)
            || EXISTING.occurs_in(sentence) && TESTS.occurs_in(sentence) && !rules.frozen.is_empty();
    }
    rules
}

/// Parses "Sealed tests: `tests/`". Without a path, the conventional test paths are sealed.
pub(crate) fn parse_sealed_tests(text: &str) -> Option<PathRules> {
    static LABEL: PhraseSet =
        PhraseSet::new("sealed tests, testes originais, tests originales, testes selados, pruebas selladas");
    let tokens = tokenize(text);
    let paths: Vec<&str> = LABEL.strip_prefix(&tokens)?.iter().filter_map(parse_path).collect();
    Some(if paths.is_empty() { PathRules::new(TEST_PATHS) } else { PathRules::new(paths) })
}

fn asserts_unchanged(sentence: &[Token]) -> bool {
    UNCHANGED.occurs_in(sentence) || NEGATIONS.match_prefix(sentence).is_some() && CHANGED.occurs_in(sentence)
}

/// Returns the frozen paths if `sentence` states only that they are unchanged.
pub(crate) fn parse_freeze_sentence(sentence: &[Token]) -> Option<PathRules> {
    let list = PathList::parse(sentence);
    let freezes = (PROHIBITION_PHRASES.occurs_in(sentence) || asserts_unchanged(sentence))
        && !OUTSIDE.occurs_in(sentence)
        && !RESTRICTION_PHRASES.occurs_in(sentence);
    (freezes && list.other_word_count == 0 && !list.rules.is_empty()).then_some(list.rules)
}

/// Parses "`tests/` and `pytest.ini` unchanged" at the start of `tokens`. Returns the paths and the token count.
pub(crate) fn parse_leading_freeze(tokens: &[Token]) -> Option<(PathRules, usize)> {
    let end = UNCHANGED.find(&tokens[..tokens.len().min(24)])?.end;
    parse_freeze_sentence(&tokens[..end]).map(|paths| (paths, end))
}

fn allows_new_tests(sentence: &[Token]) -> bool {
    static NEW_TESTS: PhraseSet = PhraseSet::new(
        "new test*, add test*, adding test*, add more test*, additional test*, novos testes, testes novos, novos arquivos de teste,
         adicionar testes, acrescentar testes, criar testes, nuevas pruebas, pruebas nuevas, nuevos archivos de prueba, nuevos tests,
         nuevos archivos de test, tests nuevos, anadir pruebas, agregar pruebas",
    );
    static PERMITS: PhraseSet = PhraseSet::new(
        "allow*, may, can, ok, fine, welcome, permit*, except, pode*, liberad*, exceto, puede*, excepto, salvo",
    );
    let flattened: Vec<_> = sentence.iter().flat_map(expand_parenthetical).collect();
    flattened
        .split(|token| token.is_word(",") || token.is_word("but") || token.is_word("("))
        .any(|part| NEW_TESTS.occurs_in(part) && PERMITS.occurs_in(part) && !NEGATIONS.occurs_in(part))
}

/// Expands a parenthetical into its inner tokens between `(` and `)`. Other tokens are returned unchanged.
fn expand_parenthetical<'a>(token: &Token<'a>) -> Vec<Token<'a>> {
    let make_punctuation = |word: &str| Token { kind: TokenKind::Punctuation, word: word.to_owned(), ..token.clone() };
    match token.kind {
        TokenKind::Parenthetical => {
            [vec![make_punctuation("(")], tokenize(token.text), vec![make_punctuation(")")]].concat()
        }
        _ => vec![token.clone()],
    }
}

/// Returns whether `text` grants or denies network access, or `None` if it does neither.
pub(crate) fn parse_network_access(text: &str) -> Option<bool> {
    static NETWORK: PhraseSet =
        PhraseSet::new("network access, network, internet, acesso a rede, rede, acceso a la red, red");
    static YES: PhraseSet = PhraseSet::new(
        ": yes, : on, : true, : sim, : si, : allowed, is allowed, allowed, : liberada, liberada, permitida",
    );
    static NO: PhraseSet = PhraseSet::new(": no, : off, : false, : nao, : none");
    let tokens = tokenize(text);
    let answer = NETWORK.strip_prefix(&tokens)?;
    YES.match_prefix(answer).map(|_| true).or(NO.match_prefix(answer).map(|_| false))
}

struct PathList {
    rules: PathRules,
    /// The number of words that are neither paths, keywords nor filler words.
    other_word_count: usize,
}

impl PathList {
    fn parse(sentence: &[Token]) -> Self {
        let mut paths = Vec::new();
        let mut except = Vec::new();
        let mut other_word_count = 0;
        let mut rest = sentence;
        let mut is_in_exceptions = false;
        // In "the public API of `src/lib.rs`" it is the API that is frozen, and not the file.
        let mut is_partial_reference = false;
        while let Some(token) = rest.first() {
            let target = if is_in_exceptions { &mut except } else { &mut paths };
            let keyword_length =
                [&PROHIBITION_PHRASES, &UNCHANGED, &CHANGED, &NEGATIONS, &RESTRICTION_PHRASES, &OUTSIDE]
                    .iter()
                    .filter_map(|phrases| phrases.match_prefix(rest))
                    .max();
            let mut token_count = 1;
            if token.kind == TokenKind::Parenthetical {
                let inner = tokenize(token.text);
                let exception = EXCEPT.strip_prefix(&inner).map(|listed| Self::parse(listed).rules);
                except.extend(exception.iter().flat_map(PathRules::paths).cloned());
            } else if let Some(path) = parse_path(token) {
                target.extend((!is_partial_reference).then(|| path.to_owned()));
            } else if let Some(length) = keyword_length {
                token_count = length;
                is_partial_reference = false;
            } else if let Some(length) = EXCEPT.match_prefix(rest) {
                token_count = length;
                is_in_exceptions = true;
                is_partial_reference = false;
            } else if let Some(length) = TESTS.match_prefix(rest) {
                let has_explicit_path = FILLER_WORDS.trim_start(&rest[length..]).first().and_then(parse_path).is_some();
                target.extend(
                    TEST_PATHS
                        .iter()
                        .filter(|_| !has_explicit_path && !is_partial_reference && !is_in_exceptions)
                        .map(|&path| path.to_owned()),
                );
                token_count = length;
            } else if is_separator(token) || matches!(token.word.as_str(), "or" | "nor" | "ou" | "nem" | "ni") {
                is_partial_reference = false;
            } else if !FILLER_WORDS.contains_word(&token.word) {
                other_word_count += 1;
                is_partial_reference |= is_partial_reference_word(&token.word);
            }
            rest = &rest[token_count..];
        }
        Self { rules: PathRules::new(paths).with_exceptions(except), other_word_count }
    }
}

fn is_partial_reference_word(word: &str) -> bool {
    static PARTS: PhraseSet = PhraseSet::new(
        "api, signature*, interface*, behavio*, function*, method*, class*, format*, name*, export*, version*, dependenc*, section*,
         output*, assinatura*, comportamento, func*, metodo*, nome*, versao, secao, saida*, firma*, comportamiento, nombre*, salida*,
         fix, belongs, goes, go, instead, only, work, put, use, see, correcao, vai, so, apenas, usar, ver, arreglo, va, solo",
    );
    PARTS.contains_word(word)
}

/// Returns the path in `token` if it is project-relative.
fn parse_path<'a>(token: &Token<'a>) -> Option<&'a str> {
    let text = token.text;
    let is_name = token.kind == TokenKind::Code && !text.contains([' ', '(', '<', ':', '=']) && !text.starts_with('-');
    let is_path =
        token.kind == TokenKind::Path || is_name || token.is_literal() && looks_like_path(text) && !text.contains('<');
    (is_path && !text.is_empty() && !text.starts_with(['~', '/']) && !text.starts_with("..")).then_some(text)
}
