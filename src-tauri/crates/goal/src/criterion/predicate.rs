//! Classifies the words after a command that has no arrow: do they state its result, or only mention it?

use crate::Purpose;
use crate::command::{CommandAnalysis, CommandConfidence, estimate_confidence};
use crate::phrase_set::{NEGATIONS, PhraseSet};
use crate::tokenizer::{Token, TokenKind};

static AUXILIARIES: PhraseSet = PhraseSet::new(
    "must, should, shall, will, has to, needs to, still, now, also, all, always, continues to, keeps, is, are, be, stays, stay,
     remains, remain, deve, precisa, ainda, agora, continua, segue, fica, esta, debe, tiene que, aun, ahora, sigue, queda, en",
);
static VERDICT_VERBS: PhraseSet = PhraseSet::new(
    "pass, passes, passing, passed, succeed*, exit, exits, green, clean, completes, complete, finishes, builds, compiles,
     does not fail, doesnt fail, not fail, no longer fails, never fails, runs without, runs clean*, runs success*, runs green,
     run without, passa*, verde, termina, compila, sai, roda sem, executa sem, nao falha, pasa*, sale, corre sin,
     se ejecuta sin, no falla",
);
static EFFECT_VERBS: PhraseSet = PhraseSet::new(
    "print*, show*, output*, return*, report*, list, lists, find, finds, display*, create, creates, write, writes, generate,
     generates, produce, produces, fail, fails, reject, rejects, imprime, mostra, retorna, lista, encontra, cria, grava, gera,
     produz, falha, muestra, devuelve, encuentra, crea, escribe, genera, falla",
);
/// Words that make the command the topic of the sentence, as in "`npm run lint` is documented".
static MENTION_WORDS: PhraseSet = PhraseSet::new(
    "used, documented, mentioned, removed, replaced, added, called, needed, required, configured, described, explained, listed,
     renamed, deleted, appears, exists, be run, is run, not run, never run, usad*, documentad*, mencionad*, removid*,
     substituid*, configurad*, aparece, existe, eliminad*, reemplazad*",
);
static RUN_VERBS: PhraseSet = PhraseSet::new("run, execute, rodar, rode, executar, ejecutar, correr");
/// The number of leading tokens that are searched for one of `MENTION_WORDS`.
const MENTION_WINDOW_LENGTH: usize = 5;

/// Whether `tail` starts with a verb such as "passes" or "exits".
pub(super) fn starts_with_verdict(tail: &[Token]) -> bool {
    VERDICT_VERBS.match_prefix(skip_auxiliaries(tail)).is_some()
}

/// Whether the sentence asks for `command` to be executed, whatever prose follows. `prefix` precedes the command.
pub(super) fn requests_execution(prefix: &[Token], command: &str, tail: &[Token], analysis: &CommandAnalysis) -> bool {
    let is_certain = estimate_confidence(command) == CommandConfidence::Certain;
    let predicate_length = tail.iter().take(MENTION_WINDOW_LENGTH).take_while(|token| token.kind == TokenKind::Word);
    let is_mention = MENTION_WORDS.occurs_in(&tail[..predicate_length.count()]);
    let is_check = matches!(analysis.purpose, Purpose::Tests | Purpose::Checker | Purpose::Build)
        && (command.contains([' ', '/']) || analysis.purpose == Purpose::Tests);
    starts_with_verdict(tail)
        || analysis.purpose == Purpose::Tests && !NEGATIONS.occurs_in(tail)
        || is_certain
            && (RUN_VERBS.match_prefix(prefix).is_some() || EFFECT_VERBS.match_prefix(skip_auxiliaries(tail)).is_some())
        || is_certain && is_check && !is_mention
}

fn skip_auxiliaries<'t, 'a>(tail: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let remark_count = tail.iter().take_while(|token| token.kind == TokenKind::Parenthetical).count();
    AUXILIARIES.trim_start(&tail[remark_count..])
}
