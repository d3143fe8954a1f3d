//! Classifies who verifies a criterion: a human, a verifier independent of the agent, or the agent.

use crate::phrase_set::{NEGATIONS, PhraseSet};
use crate::tokenizer::{Token, TokenKind, tokenize_flat};

static MANUAL_PHRASES: PhraseSet = PhraseSet::new(
    "by hand, manually, visually, by eye, in person, manual check*, manual test*, manual review, manual step, manual qa,
     a mao, manualmente, visualmente, a olho, no olho, conferencia manual, verificacao manual, teste manual, revisao manual,
     a mano, a ojo, prueba manual, revision manual, verificacion manual",
);
/// Human roles that denote a verifier, never the subject of a feature.
static HUMAN_VERIFIERS: PhraseSet = PhraseSet::new(
    "person, people, human, humans, someone, somebody, colleague*, consultant*, consultor*, coworker*, teammate*, qa, tester*, auditor*, maintainer*,
     stakeholder*, volunteer*, expert*, native speaker*, another dev*, another engineer, another team, third party, by me,
     product owner, tech lead, my boss, my partner, pessoa*, humano*, humana*, alguem, colega*, auditoria, especialista*,
     voluntari*, terceiro*, outro dev*, outra equipe, outro time, por mim, falante*, nativo, nativa, persona, personas, alguien,
     companer*, tercero*, otro equipo, otro desarrollador, por mi, hablante*, socia, socio, mi jef*, meu chefe, perito*",
);
/// Human roles that denote either a verifier or the subject of a feature ("users can export").
static HUMAN_ROLES: PhraseSet = PhraseSet::new(
    "user, users, customer*, client, clients, manager, owner, team, designer*, editor, accountant*, analyst*, lawyer*, teacher*,
     student*, doctor*, nurse*, operator*, engineer*, developer*, newcomer*, translator*, support, finance, legal, employee*, staff, clerk*, cashier*, receptionist*, atendente*, funcionari*, vendedor*,
     recepcionista*, cajer*, emplead*, accounting, ops,
     usuari*, cliente*, gerente*, dono, dona, duen*, equipe, equipo, contador*, contabilidad*, financeiro, analista*, advogad*,
     abogad*, professor*, profesor*, alun*, medic*, enfermeir*, enfermer*, operador*, engenheir*, ingenier*, tradutor*,
     traductor*, juridico, suporte, soporte, encargad*, responsa*, coordenador*, coordinador*, estagiari*, revisora",
);
static FIRST_PERSON: PhraseSet = PhraseSet::new("i, ill, we, myself, eu, nos mesmos, yo, nosotros");
/// First-person phrases that express a request rather than a verification.
pub(crate) static REQUEST_PHRASES: PhraseSet = PhraseSet::new(
    "i want, i need, i wish, i would like, id like, we want, we need, eu quero, quero, queria, eu preciso, yo quiero, quiero",
);
static CHECK_VERBS: PhraseSet = PhraseSet::new(
    "check*, verif*, confirm*, review*, approv*, sign* off, signs, audit*, inspect*, compar*, recomput*, recalcul*, rerun*,
     re run*, repeat*, reproduc*, replay*, sampl*, spot, tries, try, tests, tested, validat*, retest*, grades, rates, scores, judge*,
     follows, completes, finishes, opens, reads, listens, watches, picks, draws, reconcil*, accepts, installs, scans, runs,
     confer*, revis*, aprov*, avali*, sorteia, repet*, refaz*, reproduz*, testa, testam, testo, valida*, segue, seguem, abre,
     abro, le, leem, ouve, assiste, assina, instala, roda, rodo, executa, conclui, completa, completam, usa, comprueb*, comprob*,
     aprueb*, aprob*, evalu*, cotej*, repit*, prueba, prueban, pruebo, sigue, siguen, lee, leen, escucha, firma, ejecuta, elige,
     completan, contrasta*, puntua*, pontua*, corrige*",
);
/// The subset of `CHECK_VERBS` whose subject is rarely software.
static AUDIT_VERBS: PhraseSet = PhraseSet::new(
    "confirm*, review*, approv*, sign* off, signs, audit*, inspect*, compar*, recomput*, recalcul*, rerun*, repeat*, reproduc*, spot,
     tries, grades, judge*, follows, reconcil*, confer*, revis*, aprov*, avali*, sorteia, repet*, refaz*, assina, comprueb*, aprueb*,
     evalu*, cotej*, repit*, contrasta*",
);
static UNAIDED: PhraseSet =
    PhraseSet::new("unaided, without help, her own, his own, their own, sem ajuda, sozinh*, sin ayuda, por su cuenta");
static SOFTWARE: PhraseSet = PhraseSet::new(
    "all, unit, integration, new, existing, no, every, each, code, app, script*, parser, importer, build, it, api, cli, test*, tool,
     system, program, function, command, output, page, form, todos, cada, self, regression, add, write, fix, codigo, sistema, programa,
     funcao, funcion, comando, importador, saida, salida, pagina, prueba*",
);
static ABILITY: PhraseSet =
    PhraseSet::new("can, cannot, able to, may, pode*, consegue*, puede*, sees, gets, receives, ve, recebe, recibe");
static IN_BROWSER: PhraseSet = PhraseSet::new(
    "open the, open /, open in, in the browser, in a browser, click*, look at, abrir, abra, no navegador, clicar, olhar,
     en el navegador, hacer clic, mirar",
);
/// References to the agent, including the second person.
pub(crate) static AGENT_REFERENCES: PhraseSet = PhraseSet::new(
    "the agent, agents own, agent re, agent review*, agent check*, agent confirm*, same agent, same model, same session, you, your,
     yourself, itself, its own, self, o agente, pelo agente, do agente, proprio agente, mesmo agente, voce, autorrevis*, autoaval*,
     seu proprio, o proprio, el agente, del agente, propio agente, mismo agente, tu mismo, tu propio, su propio, autoevalua*",
);
static HELD_OUT: PhraseSet = PhraseSet::new(
    "held out, holdout*, hold out, held back, hidden test*, hidden suite, hidden case*, hidden set, private suite, private test*,
     secret test*, never sees, never saw, never seen, not seen, cannot see, cant see, does not see, doesnt see, cannot read,
     cannot edit, cannot touch, cannot change, nao pode editar, nao controla, no puede editar, no controla,
     no access, unseen, blind, withheld, outside the repo*, out of reach, outside the agents, nao ve, nunca ve, nao viu, nunca viu,
     nunca vist*, nao enxerga, nao conhece, nao tem acesso, sem acesso, oculto*, oculta*, escondid*, reservad*, as cegas,
     fora do repo*, fora do alcance, no ve, no vio, nunca vio, no ha visto, no puede ver, no conoce, sin acceso, no tiene acceso,
     a ciegas, retenid*, fuera del repo*, fuera del alcance, to myself, kept by me, only i have, another repo*, comigo, so eu tenho,
     outro repo*, conmigo, solo yo tengo, otro repo*",
);
static EXTERNAL_VERIFIERS: PhraseSet = PhraseSet::new(
    "reviewer*, evaluator*, grader*, second agent, second model, another agent, another model, different model, different agent,
     separate agent, separate model, separate session, fresh session, fresh agent,
     read only session, clean session, new session, sessao nova, sessao separada, sesion nueva, sesion aparte, w3c, other model, independent review*,
     independent check*, independent implementation, reference implementation, external, official validator, revisor*, avaliador*,
     outro agente, outro modelo, segundo agente, segundo modelo, outra sessao, agente separado, externo, externa, validador oficial,
     evaluador*, otro agente, otro modelo, otra sesion",
);
static REAL_ENVIRONMENT: PhraseSet = PhraseSet::new(
    "real, reais, reales, de verdade, de verdad, actual, physical, fisico, fisica, staging, production, producao, produccion,
     homologac*, preproduccion, live, no mocks, without mocks, sem mock*, sin mock*, sandbox",
);
static WHOLE_SYSTEM: PhraseSet = PhraseSet::new(
    "e2e, end to end, smoke, ponta a ponta, fim a fim, extremo a extremo, punta a punta, browser*, navegador*, database*, banco,
     base de datos, postgres*, mysql, server*, servidor*, device*, dispositivo*, aparelho*, phone, celular, movil, hardware, board, placa,
     sensor*, robot, robo, terminal, gateway, payment*, pagamento*, pago,
     dump*, backup*, vm, machine*, maquina*, bucket*, inbox, sms, printer, impressora, impresora, container*, contenedor*, cluster, api, service*, servico*, servicio*, account, conta, cuenta,
     traffic, trafego, trafico, against, contra, playwright, cypress, deploy*, environment, ambiente, entorno, run, execucao",
);
static MOCKED: PhraseSet =
    PhraseSet::new("mock*, stub*, fake*, simulad*, simulated, real time, tempo real, tiempo real");
static UNMOCKED: PhraseSet =
    PhraseSet::new("no mock*, without mock*, not mock*, sem mock*, sin mock*, nada de mock*, no stub*, sin simul*");

/// Whether `text`, a label or parenthetical, is a tag such as "manual", "for a person" or "level 4, human".
pub(crate) fn is_manual_tag(text: &str) -> bool {
    static TAG: PhraseSet = PhraseSet::new("manual, human, humano, humana, person, pessoa, persona, me, eu, yo, qa");
    static TAG_MODIFIERS: PhraseSet = PhraseSet::new(
        "for, by, a, an, only, step*, check*, test*, review, run, sign off, level #, independent*, verif*, para, por, pelo, um, uma,
         un, una, so, solo, passo, paso, etapa, conferencia, revis*, prueba, nivel #, independ*, amostra, muestra, sample, [, ]",
    );
    let tokens = tokenize_flat(text);
    let mut parts = tokens.split(|token| matches!(token.word.as_str(), "," | "/" | ";" | "(" | ")" | ":" | "—"));
    MANUAL_PHRASES.occurs_in(&tokens)
        || parts.any(|part| {
            TAG.strip_prefix(TAG_MODIFIERS.trim_start(part))
                .is_some_and(|rest| TAG_MODIFIERS.trim_start(rest).is_empty())
        })
}

fn is_proper_name(tokens: &[Token], index: usize) -> bool {
    let is_capitalised = tokens[index].kind == TokenKind::Word && tokens[index].text.starts_with(char::is_uppercase);
    is_capitalised
        && tokens
            .get(index + 1)
            .is_some_and(|verb| verb.text.starts_with(char::is_lowercase) && is_active_check_verb(verb))
}

/// Whether `verb` is a check verb in the active voice: "recomputes" and "confere", but not "reviewed" or "conferido".
fn is_active_check_verb(verb: &Token) -> bool {
    let is_noun_or_infinitive = ["ing", "ion", "cao", "ar", "ir"].iter().any(|suffix| verb.word.ends_with(suffix));
    CHECK_VERBS.contains_word(&verb.word) && !verb.has_participle_suffix() && !is_noun_or_infinitive
}

/// Whether `tokens` name a human as the verifier.
pub(crate) fn mentions_human_verifier(tokens: &[Token]) -> bool {
    static NON_HUMAN_PHRASES: PhraseSet =
        PhraseSet::new("human readable, human friendly, third party lib*, third party dep*, third party pack*");
    let subject = HUMAN_ROLES.find(tokens).filter(|role| !ABILITY.occurs_in(&tokens[role.end..]));
    let role_checks = subject.is_some_and(|role| {
        let passive_agent = tokens[..role.start]
            .iter()
            .rev()
            .take(2)
            .any(|token| matches!(&*token.word, "by" | "por" | "pelo" | "pela"));
        passive_agent || tokens[role.end..].iter().any(|verb| is_active_check_verb(verb) && !verb.is_word("tests"))
    });
    let is_audit = |index: usize| AUDIT_VERBS.contains_word(&tokens[index + 1].word) || UNAIDED.occurs_in(tokens);
    let has_named_verifier = (0..tokens.len().min(4))
        .any(|index| is_proper_name(tokens, index) && !SOFTWARE.contains_word(&tokens[index].word) && is_audit(index));
    let is_first_person = FIRST_PERSON.find(tokens).is_some_and(|pronoun| match tokens[pronoun.start].text {
        "i" => false,
        _ if REQUEST_PHRASES.match_prefix(&tokens[pronoun.start..]).is_some() && !AUDIT_VERBS.occurs_in(tokens) => {
            false
        }
        "we" | "We" => AUDIT_VERBS.occurs_in(tokens),
        _ => true,
    });
    let has_human_verifier = HUMAN_VERIFIERS.find(tokens).is_some_and(|verifier| {
        verifier.start <= 3 || CHECK_VERBS.occurs_in(&tokens[verifier.start..]) || AUDIT_VERBS.occurs_in(tokens)
    }) && !NON_HUMAN_PHRASES.occurs_in(tokens);
    has_human_verifier
        || role_checks
        || has_named_verifier
        || is_first_person
        || UNAIDED.occurs_in(tokens) && !ABILITY.occurs_in(tokens)
}

/// Whether `tokens` require a manual check, which a reviewer cannot perform.
pub(crate) fn requires_manual_check(tokens: &[Token]) -> bool {
    let is_tagged = tokens.iter().any(|token| token.kind == TokenKind::Parenthetical && is_manual_tag(token.text));
    is_tagged || MANUAL_PHRASES.occurs_in(tokens) || IN_BROWSER.occurs_in(tokens) || mentions_human_verifier(tokens)
}

/// Whether `prefix`, the tokens before a command, states that a human runs it.
pub(crate) fn is_run_by_human(prefix: &[Token]) -> bool {
    let by_name = prefix.len() >= 2
        && is_proper_name(prefix, prefix.len() - 2)
        && !SOFTWARE.contains_word(&prefix[prefix.len() - 2].word);
    MANUAL_PHRASES.occurs_in(prefix)
        || (by_name || mentions_human_verifier(prefix))
            && prefix.last().is_some_and(|last| !last.is_word(":"))
            && CHECK_VERBS.occurs_in(prefix)
}

/// Whether the prose `tokens` of a criterion describe a check that the agent cannot influence.
pub(crate) fn describes_independent_check(tokens: &[Token]) -> bool {
    static SAMPLE: PhraseSet =
        PhraseSet::new("at random, random*, spot check*, ao acaso, aleatori*, sortead*, sorteia, al azar, amostra*");
    static PROHIBITIONS: PhraseSet =
        PhraseSet::new("no, never, do not, dont, nothing, nenhum*, nada, nao, nunca, sem, ningun*, sin, without");
    static DEPLOYMENT_STAGES: PhraseSet =
        PhraseSet::new("staging, homologac*, preproduccion, in production, em producao, en produccion");
    static DIRECTIVE_VERBS: PhraseSet = PhraseSet::new(
        "must, should, may, touch*, edit*, chang*, modif*, writ*, deve*, debe*, alter*, mex*, toc*, cambi*",
    );
    static RELATIVE_PRONOUNS: PhraseSet = PhraseSet::new("that, which, que");
    let has_number = tokens.iter().any(|token| token.kind == TokenKind::Number);
    let uses_real_system = (REAL_ENVIRONMENT.occurs_in(tokens) && WHOLE_SYSTEM.occurs_in(tokens)
        || DEPLOYMENT_STAGES.occurs_in(tokens) && has_number)
        && (!MOCKED.occurs_in(tokens) || UNMOCKED.occurs_in(tokens));
    let is_sampled = (SAMPLE.occurs_in(tokens) || MANUAL_PHRASES.occurs_in(tokens))
        && (CHECK_VERBS.occurs_in(tokens) || has_number && HUMAN_ROLES.occurs_in(tokens));
    // Matches "cases that the agent never receives", with any verb.
    let is_held_out = AGENT_REFERENCES.find(tokens).is_some_and(|agent| {
        let is_clause = agent.start > 0 && RELATIVE_PRONOUNS.contains_word(&tokens[agent.start - 1].word);
        let rest = &tokens[agent.end..];
        is_clause && NEGATIONS.occurs_in(&rest[..rest.len().min(2)]) && !DIRECTIVE_VERBS.occurs_in(rest)
    });
    // Matches "the pharmacist compares 25 labels": a non-software subject, an audit verb and a count.
    let verb = (1..tokens.len().min(8))
        .find(|&index| AUDIT_VERBS.contains_word(&tokens[index].word) && is_active_check_verb(&tokens[index]));
    let is_audited = verb.is_some_and(|index| {
        !SOFTWARE.occurs_in(&tokens[..index]) && tokens[index..].iter().any(|token| token.kind == TokenKind::Number)
    });
    // Matches "Maria, of accounts, enters 3 invoices in staging": a human role, a real environment and a count.
    let is_acceptance_test = HUMAN_ROLES.find(tokens).is_some_and(|role| {
        let rest = &tokens[role.end..];
        role.start <= 4
            && REAL_ENVIRONMENT.occurs_in(rest)
            && !ABILITY.occurs_in(rest)
            && rest.iter().any(|token| token.kind == TokenKind::Number)
    });
    let is_agent_subject = AGENT_REFERENCES.find(tokens).is_some_and(|agent| {
        let before = &tokens[..agent.start];
        !(mentions_human_verifier(before)
            || EXTERNAL_VERIFIERS.occurs_in(before)
            || HELD_OUT.occurs_in(&tokens[agent.start..])
            || HELD_OUT.occurs_in(before))
    });
    // "A reviewer can approve posts" describes a feature, not a check.
    let is_feature = EXTERNAL_VERIFIERS
        .find(tokens)
        .is_some_and(|verifier| ABILITY.occurs_in(&tokens[verifier.end..tokens.len().min(verifier.end + 2)]));
    let is_independent = HELD_OUT.occurs_in(tokens)
        || EXTERNAL_VERIFIERS.occurs_in(tokens) && CHECK_VERBS.occurs_in(tokens) && !is_feature
        || mentions_human_verifier(tokens)
        || uses_real_system
        || is_sampled
        || is_acceptance_test
        || is_audited;
    (is_held_out || is_independent && !is_agent_subject) && PROHIBITIONS.match_prefix(tokens).is_none()
}
