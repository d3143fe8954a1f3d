//! Detects the language of a goal, in which Longrun then writes its own lines.

use longrun_text::Lang;

use crate::outline::Entry;
use crate::phrase_set::PhraseSet;
use crate::tokenizer::tokenize_flat;

const MAX_SCANNED_LINE_COUNT: usize = 60;

pub(crate) fn detect_language(outline: &[Entry]) -> Lang {
    static EN: PhraseSet =
        PhraseSet::new("the, and, with, outcome, criteria, function, regression, constraints, empty, must, done, caps");
    static PT: PhraseSet = PhraseSet::new(
        "pronto, funcao, regressao, restricoes, portoes, aprovacoes, tetos, vazio, nao, falhas, testes, com, uma, em, os, sem",
    );
    static ES: PhraseSet = PhraseSet::new(
        "funcion, regresion, restricciones, puertas, aprobaciones, topes, vacio, fallos, prueba*, con, una, el, los, y, sin",
    );
    let tokens: Vec<_> = outline
        .iter()
        .take(MAX_SCANNED_LINE_COUNT)
        .flat_map(|entry| tokenize_flat(entry.line.text.split('`').next().unwrap_or_default()))
        .collect();
    let count_matches = |phrases: &PhraseSet| tokens.iter().filter(|token| phrases.contains_word(&token.word)).count();
    let match_counts = [(Lang::Es, count_matches(&ES)), (Lang::Pt, count_matches(&PT)), (Lang::En, count_matches(&EN))];
    match_counts.into_iter().max_by_key(|&(_, match_count)| match_count).map_or(Lang::En, |(lang, _)| lang)
}
