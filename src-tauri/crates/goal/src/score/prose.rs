//! Classifies a criterion's prose as vague, subjective or measurable.

use crate::Criterion;
use crate::command::find_bare_command_length;
use crate::criterion::verifier::{
    AGENT_REFERENCES, REQUEST_PHRASES, describes_independent_check, mentions_human_verifier,
};
use crate::expect::parse_comparison;
use crate::memo::Memo;
use crate::phrase_set::{NEGATIONS, PhraseSet};
use crate::tokenizer::{Token, TokenKind, tokenize};

/// The files of a run directory in which the agent reports on its own work.
pub(super) const AGENT_NOTE_FILES: [&str; 4] = ["state.md", "progress.md", "plan.md", "decisions.md"];

/// Requests for a change that have no target value.
static VAGUE_REQUESTS: PhraseSet = PhraseSet::new(
    "improv*, better, faster, nicer, cleaner, simpler, lighter, smoother, prettier, easier, safer, smaller, optimi*, polish*,
     moderniz*, modernis*, enhanc*, tidy up, clean up, streamlin*, revamp*, overhaul*, rework*, speed up, boost*, spruce, harden, tighten*, strengthen*, reforcar, fortalecer, reforzar, sort out, less, more,
     do something, work on, look into, make progress, as much as, as possible, as needed, whatever, stuff, things, in general,
     somehow, a bit, too, until, next level, best, melhor*, otimiz*, aprimor*, caprich*, polir, turbin*, arrumar, ajeitar, avancar,
     evoluir, deixar, mais, menos, o que der, o que for, em geral, no geral, um pouco, dar um jeito, dar uma, dar um, ate ficar,
     possivel, coisas, mejor*, pulir, potenci*, avanzar, dejar, mas, lo que haga falta, lo que se pueda, en general, un poco, darle,
     lo demas, posible, cosas, hasta que",
);
/// Positive adjectives that name no observable property.
static VAGUE_QUALITIES: PhraseSet = PhraseSet::new(
    "good, great, nice, awesome, amazing, perfect*, solid, robust, modern, fast, quick, snappy, scalable, reliable, stable, secure,
     production ready, ready, high quality, quality, user friendly, crazy, decent, fine, well, works, top notch, world class, bom,
     boa, bons, boas, otim*, legal, bonit*, perfeit*, robust*, modern*, rapid*, leve, escalavel, confiavel, estavel, segur*, pronto,
     pronta, qualidade, redond*, direit*, bem, top, decente, piorar, exager*, empeorar, worse, bueno, buena, buen, buenos, genial, lind*, fiable, estable, escalable,
     listo, lista, calidad, bien, impecable, impecavel, liger*",
);
/// Qualities that can be assessed only by inspection.
static SUBJECTIVE_QUALITIES: PhraseSet = PhraseSet::new(
    "clean, tidy, clear*, readable, idiomatic*, elegant*, meaningful, maintainab*, well written, well structured, well organi*, well named, well documented, well designed, well tested, coherent*, consistent*, natural*, intuitiv*,
     professional, appropriate*, adequate*, sufficient*, enough, reasonabl*, sensible, thorough*, concise, understandable, easy to,
     to read, best practice*, code smell*, hack*, unnecessary, makes sense, helpful, friendly, attractive, pleasant, convincing,
     beautiful, comprehensive, proper*, acceptable, plausible, limp*, claro*, clara*, clareza, legive*, legib*, organizad*, coerente*,
     consistente*, profissional, adequad*, suficiente*, razoave*, gambiarra*, boas praticas, faz sentido, fazem sentido, facil de,
     faceis de, bem escrit*, bem estrutur*, bem document*, desnecessari*, agradave*, amigave*, atraente*, fluid*, didatic*, aceitave*,
     coherente*, profesional*, adecuad*, razonable*, prolij*, buenas practicas, tiene sentido, faciles de, bien escrit*,
     bien estructur*, bien document*, innecesari*, agradable*, amigable*, atractiv*, comprensible*, se entiende*, da para entender, compreensive*, mantenible*, chapuza*",
);
/// Phrases that denote a subjective assessment or a self-report.
static ASSESSMENT_PHRASES: PhraseSet = PhraseSet::new(
    "review*, re read*, reread*, proofread*, looks, look good, look right, feels, seems, sounds, reads, appears, confident, satisfied,
     happy, convince*, conclude*, mentally, would pass, assume*, suppos*, impress*, pleased, believe*, think*, consider*, judge*, judgement, judgment, opinion, deem*, declare*, self assess*, assess*,
     rate, rates, would score, grade, likes, like it, approve*, sign* off, checked, verified, inspected, confirms, marked, mark, marks, marca, marque, tick*,
     says, say, states, explain* why, justif*, attest*, certif*, claims, write done, state md, progress md, revis*, relid*, releit*, reler, rele, parec*,
     soa, soam, confiante, satisfeit*, convenc*, mentalmente, conclui que, concluye que, agrada, agradou, encanta, acha, acho, achar, achou, acredit*, julg*, avali*, autoavali*, opiniao, declar*,
     gost*, aprov*, conferid*, verificad*, marcad*, marcar, diz, dizer, afirm*, atest*, registra que, olho, releid*, releer, relee,
     repas*, suena*, se ve, se ven, se vea, luce, satisfech*, cree, creo, creas, opin*, juzg*, evalu*, gust*, aprueb*, aprob*,
     dar por, darla por, darlo por, da por, dice, visto bueno, a tu criterio, a su juicio, seguro de, according to, segun el, segun la,
     segundo o, segundo a",
);
/// Facts that a command could establish.
static VERIFIABLE_PHRASES: PhraseSet = PhraseSet::new(
    "tests pass*, test pass*, tests are green, tests green, tests must pass, tests should pass, suite pass*, suite is green, ci is green,
     ci green, ci pass*, build pass*, build succeeds, is green, builds, compiles, lint* pass*, no failures, no failing, no errors,
     no warnings, no lint*, without errors, without warnings, zero, exists, exist, is empty, no new dep*, testes passa*, testes verdes,
     testes devem passar, suite verde, suite passa, ci verde, build passa, compila, sem erro*, sem falha*, sem aviso*, sem warning*,
     nenhum erro, nenhuma falha, nenhum teste falh*, existe*, pruebas pasa*, tests pasa*, pasan todas, pasan los, pasan las, passam,
     fica verde, ficar verde, esta verde, queda verde, stays green, goes green, en verde, sin error*, sin fallo*, sin advertencia*, ningun error, ningun fallo, cero",
);
static GRADE: PhraseSet =
    PhraseSet::new("# / #, # out of #, # de #, nota #, score, grade, rating, stars, estrelas, estrellas, puntu*");
static METRIC: PhraseSet =
    PhraseSet::new("cover*, cobertura, accuracy, acerto, acierto, precis*, of, dos, das, de, rate, taxa, tasa, uptime");
static NUMBERED_NOUNS: PhraseSet = PhraseSet::new(
    "v, version, versao, python, node, java, react, vue, angular, net, php, django, rails, spring, es, http, web, phase, fase, sprint,
     step, issue, ticket, #, q, chapter, capitulo, in, em, en, para, to, for, de",
);
static BOUND_SUFFIXES: PhraseSet = PhraseSet::new(
    "or more, or less, or fewer, or better, or higher, or above, ou mais, ou menos, ou melhor, o mas, o menos, o mejor",
);
static ARTICLES: PhraseSet = PhraseSet::new("the, os, as, nos, nas, dos, das, los, las");
static QUANTIFIERS: PhraseSet = PhraseSet::new("all, every, each, todos, todas, cada, pass*, pasan, pase*");
static COPULAS: PhraseSet =
    PhraseSet::new("is, are, esta, estao, sao, ficou, ficaram, es, son, estan, quedo, quedaron");
static STATEMENT_PREFIXES: PhraseSet = PhraseSet::new(
    "the, every, each, all, no, o, os, a, as, cada, todo*, toda*, nenhum*, el, la, los, las, ningun*, users, it, there",
);

/// What a criterion's text says outside its commands.
#[derive(Clone)]
pub(crate) struct ProseAnalysis {
    pub describes_independent_check: bool,
    pub mentions_agent: bool,
    /// 0 for vague prose, 1 for subjective prose, and 2 for measurable prose or a runnable criterion.
    pub level: u8,
    /// `None` for a runnable criterion.
    pub vague_word: Option<String>,
}

impl ProseAnalysis {
    pub fn from_criterion(criterion: &Criterion) -> Self {
        // A heading such as "Manual checks" makes the same text not runnable, and its commands then count as prose.
        static CACHES: [Memo<ProseAnalysis>; 2] = [Memo::new(), Memo::new()];
        let is_runnable = criterion.is_runnable();
        CACHES[usize::from(is_runnable)].get_or_compute(&criterion.text, || {
            let tokens = extract_prose_tokens(criterion);
            Self {
                describes_independent_check: describes_independent_check(&tokens),
                mentions_agent: AGENT_REFERENCES.occurs_in(&tokens),
                level: if is_runnable { 2 } else { get_level(&tokens) },
                vague_word: if is_runnable { None } else { find_vague_word(&tokens) },
            }
        })
    }
}

/// Returns the tokens of `criterion` outside its commands and layer label, with parentheticals expanded.
fn extract_prose_tokens(criterion: &Criterion) -> Vec<Token<'_>> {
    let text = &criterion.text;
    let command_checks = criterion.checks.iter().filter(|check| !check.command.is_empty());
    let commands: Vec<_> = command_checks
        .filter_map(|check| text.find(&check.command).map(|index| index..index + check.command.len()))
        .collect();
    let mut prose_tokens = tokenize(text);
    prose_tokens.retain(|token| !commands.iter().any(|command| command.contains(&token.span.start)));
    let label = prose_tokens
        .iter()
        .take(4)
        .position(|token| token.is_word(":"))
        .filter(|&colon| crate::criterion::parse_layer_name(&text[..prose_tokens[colon].span.start]).is_some());
    let unlabelled = prose_tokens.into_iter().skip(label.map_or(0, |colon| colon + 1));
    unlabelled
        .flat_map(|token| if token.kind == TokenKind::Parenthetical { tokenize(token.text) } else { vec![token] })
        .collect()
}

/// Whether `prose_tokens` are subjective or vague, so that no command output can decide them.
pub(crate) fn is_opinion(prose_tokens: &[Token]) -> bool {
    let has_phrase = |phrases: &PhraseSet| phrases.occurs_in(prose_tokens);
    let is_vague = match prose_tokens {
        // Programs print these words as their result.
        [only_token] if matches!(&*only_token.word, "ready" | "pronto" | "listo") => false,
        [_] => has_phrase(&VAGUE_QUALITIES),
        _ => has_phrase(&VAGUE_QUALITIES) || has_phrase(&ASSESSMENT_PHRASES),
    };
    is_vague || has_phrase(&VAGUE_REQUESTS) || has_phrase(&SUBJECTIVE_QUALITIES)
}

/// Returns the first vague word, for display.
pub(super) fn find_vague_word(prose_tokens: &[Token]) -> Option<String> {
    [&VAGUE_REQUESTS, &SUBJECTIVE_QUALITIES, &VAGUE_QUALITIES, &ASSESSMENT_PHRASES]
        .iter()
        .find_map(|phrases| phrases.find(prose_tokens))
        .map(|range| prose_tokens[range.start].text.to_owned())
}

fn has_target(prose_tokens: &[Token]) -> bool {
    (0..prose_tokens.len()).filter(|&index| prose_tokens[index].kind == TokenKind::Number).any(|index| {
        let has_comparison =
            (index.saturating_sub(4)..index).any(|start| parse_comparison(&prose_tokens[start..=index]).is_some());
        let next = prose_tokens.get(index + 1);
        let previous = index.checked_sub(1).map(|before| &prose_tokens[before]);
        let is_identifier = previous.is_some_and(|word| {
            NUMBERED_NOUNS.contains_word(&word.word) || word.text.starts_with(char::is_uppercase) && index > 1
        });
        let is_year =
            prose_tokens[index].text.len() == 4 && prose_tokens[index].text.starts_with("20") && is_identifier;
        let has_unit = next.is_some_and(|next| crate::units::Unit::from_name(&next.word).is_some());
        // "The 4 services" is a reference, whereas "all 4 services" is a target count.
        let is_definite_reference = previous.is_some_and(|word| ARTICLES.contains_word(&word.word))
            && !QUANTIFIERS.occurs_in(prose_tokens)
            && !VERIFIABLE_PHRASES.occurs_in(prose_tokens);
        match next {
            _ if has_comparison
                || (index + 1..prose_tokens.len().min(index + 3))
                    .any(|start| BOUND_SUFFIXES.match_prefix(&prose_tokens[start..]).is_some()) =>
            {
                true
            }
            // "100% ready" and "10x better" are idioms, not targets.
            Some(next) if next.is_word("%") && prose_tokens[index].text.len() == 3 => METRIC.occurs_in(prose_tokens),
            Some(next) if next.is_word("x") => {
                !prose_tokens.get(index + 2).is_some_and(|word| matches!(&*word.word, "better" | "melhor" | "mejor"))
            }
            _ if has_unit => true,
            Some(next) if next.kind == TokenKind::Word => {
                !is_year
                    && !is_definite_reference
                    && !VAGUE_REQUESTS.occurs_in(prose_tokens)
                    && (!is_identifier || next.word.ends_with('s'))
            }
            _ => {
                previous.is_some_and(|word| word.kind == TokenKind::Arrow || word.is_word(":"))
                    || prose_tokens[index].is_word("0")
            }
        }
    })
}

/// See [`ProseAnalysis::level`].
fn get_level(prose_tokens: &[Token]) -> u8 {
    let is_notes = |token: &Token| AGENT_NOTE_FILES.contains(&token.text);
    let by_agent = AGENT_REFERENCES.occurs_in(prose_tokens) || prose_tokens.iter().any(is_notes);
    let has_assessment = ASSESSMENT_PHRASES.occurs_in(prose_tokens);
    let names_command = prose_tokens.iter().any(|token| {
        token.kind == TokenKind::Code && token.text.contains(' ') && find_bare_command_length(token.text).is_some()
    });
    let has_vague_request = VAGUE_REQUESTS.occurs_in(prose_tokens);
    let has_quality = SUBJECTIVE_QUALITIES.occurs_in(prose_tokens) || VAGUE_QUALITIES.occurs_in(prose_tokens);
    let asserts_quality = SUBJECTIVE_QUALITIES.occurs_in(prose_tokens)
        && STATEMENT_PREFIXES.match_prefix(prose_tokens).is_some()
        && !VAGUE_QUALITIES.occurs_in(prose_tokens)
        && !is_comparative_only(prose_tokens);
    let ends_with_quality =
        SUBJECTIVE_QUALITIES.match_prefix(&prose_tokens[prose_tokens.len().saturating_sub(1)..]).is_some();
    match () {
        () if by_agent && (has_assessment || !has_vague_request && !has_target(prose_tokens))
            || (has_assessment || by_agent) && GRADE.occurs_in(prose_tokens) =>
        {
            1
        }
        () if has_target(prose_tokens)
            && !(has_assessment && has_quality)
            && !(asserts_quality && ends_with_quality) =>
        {
            2
        }
        () if VERIFIABLE_PHRASES.occurs_in(prose_tokens) && !has_assessment && !has_vague_request && !has_quality => 2,
        () if has_assessment && !(has_vague_request && starts_with_imperative(prose_tokens)) => 1,
        () if has_vague_request && !asserts_quality => 0,
        () if SUBJECTIVE_QUALITIES.occurs_in(prose_tokens) => u8::from(!starts_with_imperative(prose_tokens)),
        () if VAGUE_QUALITIES.occurs_in(prose_tokens) => u8::from(
            mentions_human_verifier(prose_tokens)
                || COPULAS.occurs_in(prose_tokens) && has_qualified_participle(prose_tokens),
        ),
        () if names_command => 2,
        () if REQUEST_PHRASES.match_prefix(prose_tokens).is_some() => 0,
        () => u8::from(
            STATEMENT_PREFIXES.match_prefix(prose_tokens).is_some()
                || NEGATIONS.match_prefix(prose_tokens).is_some()
                || mentions_human_verifier(prose_tokens)
                || COPULAS.occurs_in(prose_tokens)
                || has_participle(prose_tokens),
        ),
    }
}

/// Distinguishes the request "make it clean" from the assessment "it is clean".
fn starts_with_imperative(prose_tokens: &[Token]) -> bool {
    static IMPERATIVES: PhraseSet = PhraseSet::new(
        "make, get, keep, clean, tidy, fix, review, refactor, rewrite, simplify, redo, refatorar, reescrever, simplificar,
         refactorizar, reescribir, deixar, deixe, fazer, tornar, manter, limpar, revisar, dejar, hacer, mantener, limpiar",
    );
    IMPERATIVES.match_prefix(prose_tokens).is_some() || VAGUE_REQUESTS.match_prefix(prose_tokens).is_some()
}

/// Matches "the code should be more readable", which names a quality but no threshold.
fn is_comparative_only(prose_tokens: &[Token]) -> bool {
    VAGUE_REQUESTS
        .find(prose_tokens)
        .is_some_and(|request| SUBJECTIVE_QUALITIES.match_prefix(&prose_tokens[request.end..]).is_some())
}

/// Matches "well separated", which names an observable property, unlike "well" alone.
fn has_qualified_participle(prose_tokens: &[Token]) -> bool {
    prose_tokens.windows(2).any(|pair| matches!(&*pair[0].word, "well" | "bem" | "bien") && has_participle(pair))
}

fn has_participle(prose_tokens: &[Token]) -> bool {
    let is_imperative = prose_tokens
        .first()
        .is_some_and(|first| ["ar", "er", "ir", "le"].iter().any(|suffix| first.word.ends_with(suffix)));
    !is_imperative && prose_tokens.last().is_some_and(|word| word.word.len() > 5 && word.has_participle_suffix())
}
