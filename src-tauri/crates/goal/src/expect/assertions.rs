//! Parses one assertion of a clause: an exit status, a text, or success. Numbers are parsed in `quantity`.

use super::parser::{DESCRIPTIVE_WORDS, FILLER_WORDS, ParseResult, Parser, ends_clause};
use super::quantity::{self, parse_comparison};
use super::{Assertion, Comparison};
use crate::command::OutputKind;
use crate::phrase_set::PhraseSet;
use crate::score;
use crate::tokenizer::{Token, get_source_text};

static EXIT: PhraseSet = PhraseSet::new(
    "exit, exits, exit code, exit status, exitcode, rc, return code, status, code, $ ?, sai, sair, saia, codigo, codigo de saida,
     codigo de retorno, status de saida, termina, sale, salir, codigo de salida, estado de salida",
);
static EXIT_FILLER_WORDS: PhraseSet =
    PhraseSet::new("with, code, status, is, of, com, con, codigo, de, saida, salida, o, el, :");
static NONZERO: PhraseSet =
    PhraseSet::new("non zero, nonzero, not zero, nao zero, no cero, diferente de zero, distinto de cero");
static FAILS: PhraseSet = PhraseSet::new("fails, exits with an error, falha, sai com erro, falla, sale con error");
static EMPTY: PhraseSet = PhraseSet::new(
    "empty, nothing, no output, prints nothing, shows nothing, finds nothing, silent, no lines, no match*, no results, no hits, none,
     blank, vazio, vazia, nada, sem saida, nenhuma saida, nenhuma linha, nenhum resultado, nenhuma ocorrencia, sem resultado*,
     sem ocorrencia*, nao imprime nada, nao mostra nada, nao retorna nada, nao encontra nada, em branco, vacio, vacia, sin salida,
     ninguna salida, ninguna linea, ningun resultado, ninguna coincidencia, sin resultado*, sin coincidencia*, no imprime nada,
     no muestra nada, no devuelve nada, en blanco, ∅",
);
static NO_DIFFERENCE: PhraseSet = PhraseSet::new(
    "no diff*, no change*, unchanged, untouched, identical, sem diff*, sem diferenca*, sem mudanca*, sem alterac*, nenhuma mudanca,
     nenhuma alteracao, nenhuma diferenca, inalterad*, identic*, intact*, sin cambios, sin diferencia*, ningun cambio, ninguna diferencia",
);
static NOT_EMPTY: PhraseSet =
    PhraseSet::new("not empty, non empty, nonempty, some output, nao vazi*, nao esta vazi*, no vaci*, no esta vaci*");
static SAME_AS_START: PhraseSet = PhraseSet::new(
    "same as at the start, same as the start, same as at start, same as start, same as before, same as baseline, same as the baseline,
     same output as before, same as at the beginning, equal to the start, equal to the baseline, identical to the start, as before,
     unchanged from the start, unchanged since the start, unchanged from baseline, igual ao inicio, igual ao do inicio,
     igual a do inicio, igual ao inicial, igual a antes, igual ao de antes, mesmo do inicio, mesma do inicio, identico ao inicio,
     igual al inicio, igual que al inicio, igual que al principio, igual al inicial, igual que antes, igual al del inicio",
);
static SUCCEEDS: PhraseSet = PhraseSet::new(
    "passes, pass, passing, passed, green, succeeds, success, successful*, builds, compiles, tests pass*, tests green, suite green,
     suite passes, passa, passam, passando, verde, verdes, sucesso, compila, testes passa*, testes verdes, suite verde, pasa, pasan,
     pasando, exito, pruebas pasa*, tests pasan, pruebas en verde",
);
/// Words that mean success if the command's exit status is its result, and are output markers otherwise.
static OK_WORDS: PhraseSet =
    PhraseSet::new("ok, okay, clean, cleanly, true, limpo, limpa, limpio, limpia, aprovado, aprobado, build success*");
pub(super) static CONTAINS: PhraseSet = PhraseSet::new(
    "contains, containing, includes, prints, shows, says, outputs, displays, mentions, equals, exactly, ends with, contem, contendo,
     inclui, imprime, mostra, exibe, diz, exatamente, termina em, contiene, incluye, muestra, dice, exactamente, termina en",
);
pub(super) static NOT_CONTAINS: PhraseSet = PhraseSet::new(
    "does not contain, doesnt contain, not contain*, does not print, does not include, does not show, never prints, no, not, without,
     nao contem, nao imprime, nao mostra, nao inclui, sem, nenhum*, no contiene, no imprime, no muestra, no incluye, sin, ningun*",
);

impl Parser<'_> {
    pub(super) fn parse_assertion<'t, 'a>(&self, mut input: &'t [Token<'a>]) -> ParseResult<'t, 'a> {
        static LEADING_VERDICT: PhraseSet = PhraseSet::new("passes :, passa :, pasa :");
        let mut has_skipped_filler = false;
        loop {
            // Unlike in "Passed: 3", a number after this colon starts an explanation: "passes: 3 items are shown".
            if LEADING_VERDICT.match_prefix(input).is_some() {
                return Some((vec![Assertion::Success], &input[1..]));
            }
            let result = self
                .parse_exit_status(input)
                .or_else(|| self.parse_text_assertion(input))
                .or_else(|| quantity::parse_quantity(input, self.output_kind, &self.clauses));
            match (result.or_else(|| self.parse_success(input, has_skipped_filler)), FILLER_WORDS.strip_prefix(input)) {
                (Some(result), _) => return Some(result),
                _ if has_skipped_filler && input.first().is_none_or(ends_clause) => return Some((Vec::new(), input)),
                (None, rest) => {
                    input = rest?;
                    has_skipped_filler = true;
                }
            }
        }
    }

    fn parse_exit_status<'t, 'a>(&self, input: &'t [Token<'a>]) -> ParseResult<'t, 'a> {
        let failure = vec![Assertion::Exit { comparison: Comparison::Different, code: 0 }];
        if let Some(rest) = NONZERO
            .strip_prefix(input)
            .map(|rest| EXIT.trim_start(rest))
            .or(FAILS.strip_prefix(input).filter(|rest| rest.first().is_none_or(ends_clause)))
        {
            return Some((failure, rest));
        }
        let after = EXIT_FILLER_WORDS.trim_start(EXIT.strip_prefix(input)?);
        if let Some(rest) = NONZERO.strip_prefix(after) {
            return Some((failure, EXIT.trim_start(rest)));
        }
        let (comparison, after) = parse_comparison(after).unwrap_or((Comparison::Equal, after));
        let (number, rest) = after.split_first()?;
        let code = if number.is_word("zero") || number.is_word("cero") { 0 } else { number.text.parse().ok()? };
        // "status 200" is an HTTP status, not an exit status.
        let mentions_exit = input.iter().take(4).any(|word| word.word.starts_with("exit") || word.is_word("rc"));
        (code < 100 || mentions_exit).then(|| (vec![Assertion::Exit { comparison, code }], rest))
    }

    fn parse_text_assertion<'t, 'a>(&self, input: &'t [Token<'a>]) -> ParseResult<'t, 'a> {
        let unchanged = if matches!(self.output_kind, OutputKind::Lines | OutputKind::Status) {
            Assertion::Empty
        } else {
            Assertion::SameAsStart
        };
        if quantity::parse_quantity(input, self.output_kind, &[]).is_some() {
            return None;
        }
        let empty_assertion =
            if self.output_kind == OutputKind::Count { quantity::build_zero_assertion() } else { Assertion::Empty };
        let fixed_phrases = [
            (&SAME_AS_START, Assertion::SameAsStart),
            (&NOT_EMPTY, Assertion::NotEmpty),
            (&EMPTY, empty_assertion),
            (&NO_DIFFERENCE, unchanged),
        ];
        if let Some(result) = fixed_phrases
            .into_iter()
            .find_map(|(phrases, assertion)| Some((vec![assertion], phrases.strip_prefix(input)?)))
        {
            return Some(result);
        }
        if let Some([quoted, rest @ ..]) = NOT_CONTAINS
            .strip_prefix(input)
            .map(|rest| FILLER_WORDS.trim_start(rest))
            .filter(|rest| rest.first().is_some_and(Token::is_literal))
        {
            return Some((vec![Assertion::NotContains { text: quoted.text.to_owned() }], rest));
        }
        let introduced = CONTAINS.strip_prefix(input).map(|rest| FILLER_WORDS.trim_start(CONTAINS.trim_start(rest)));
        let (marker, rest) = introduced.unwrap_or(input).split_first()?;
        if marker.is_literal() {
            return Some((self.parse_quoted(marker.text), rest));
        }
        let operand = introduced?;
        let length = operand.iter().position(ends_clause).unwrap_or(operand.len());
        let is_marker =
            length <= 3 && !DESCRIPTIVE_WORDS.occurs_in(&operand[..length]) && !score::is_opinion(&operand[..length]);
        let marker =
            Assertion::Contains { text: get_source_text(self.text, &operand[..length]).to_owned(), exact: false };
        quantity::parse_quantity(operand, self.output_kind, &self.clauses)
            .or((is_marker && length > 0).then(|| (vec![marker], &operand[length..])))
    }

    /// `0 failed` in backticks is still a count: pytest never prints it.
    pub(super) fn parse_quoted(&self, text: &str) -> Vec<Assertion> {
        let counts = self.parse_nested(text).into_iter().flat_map(|clause| clause.any_of).collect::<Vec<_>>();
        let is_runner = self.output_kind.is_test_runner();
        let is_status = |assertion: &Assertion| {
            matches!(assertion, Assertion::Tests { .. }) && is_runner
                || matches!(assertion, Assertion::Exit { .. }) && text.starts_with("exit")
        };
        match text {
            "" => vec![Assertion::Empty],
            _ if !counts.is_empty() && counts.iter().all(is_status) => counts,
            _ => vec![Assertion::Contains { text: text.to_owned(), exact: true }],
        }
    }

    fn parse_success<'t, 'a>(&self, input: &'t [Token<'a>], has_skipped_filler: bool) -> ParseResult<'t, 'a> {
        let is_status_conclusive = self.output_kind.is_status_conclusive();
        let first = input.first()?;
        if self.output_kind == OutputKind::Lines && first.word.starts_with(['c', 'l']) {
            return OK_WORDS.strip_prefix(input).map(|rest| (vec![Assertion::Empty], rest));
        }
        let is_marker = !is_status_conclusive && !has_skipped_filler && !first.text.contains(char::is_lowercase);
        let after_ok_word = OK_WORDS
            .strip_prefix(input)
            .filter(|_| is_status_conclusive || has_skipped_filler && !first.is_word("true"));
        SUCCEEDS
            .strip_prefix(input)
            .filter(|_| !is_marker)
            .or(after_ok_word)
            .map(|rest| (vec![Assertion::Success], rest))
    }
}
