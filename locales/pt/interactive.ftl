## O texto do /goal

interactive-goal-reach = Alcance o objetivo de { $folder }/goal.md.
interactive-goal-checks = Só está cumprido quando cada comando dos critérios der o resultado esperado.
interactive-goal-proof-run = Execute cada um após a última edição.
interactive-goal-proof-print = Execute cada um após a última edição e mostre a saída.
interactive-goal-method = No início e após cada compactação, leia goal.md, state.md, plan.md e canal.md; mantenha os três últimos em dia. Nunca edite goal.md nem enfraqueça um teste.
interactive-goal-stop = Pare também, dizendo por quê, após { $stall } tentativas sem progresso, após { $minutes } minutos, ou antes de gastos, produção, algo irreversível ou que exija aprovação.
interactive-goal-finish = Ao cumprir, escreva `Status: concluído` em state.md.

## Entregar uma execução e acompanhá-la

interactive-title = Rodar na sua sessão do agente
interactive-agent = Agente
interactive-steps = Abra o { $agent } no diretório do projeto e cole este texto. Primeiro o Longrun salva o objetivo e os seus testes como estão agora. Depois acompanha a sessão e faz a validação final.
interactive-unguarded = Na sua própria sessão, o Longrun não consegue reter comandos arriscados para aprovação nem aplicar limites.
interactive-low-level = Este objetivo está no nível { $level } de 4: um agente poderia cumprir os critérios sem fazer o trabalho. Uma execução exige o nível 3.
interactive-allow-level = Usar no nível { $level } mesmo assim
interactive-copy-follow = Copiar e acompanhar a execução
interactive-sealing = Salvando o objetivo e os testes e rodando as verificações para a baseline…
interactive-not-handed-over = Esta execução não foi preparada para a sua sessão do agente.
    .remedy = Rode `longrun goal-text RUN` e cole o texto do /goal no agente.
    .window-remedy = Copie o texto do /goal no menu da execução e cole-o no agente.
interactive-has-workspace = Esta execução já tem um workspace, uma cópia separada do projeto. Um agente na sua sessão trabalharia no próprio projeto.
    .remedy = Retome esta execução ou crie outra com o mesmo objetivo para a sua sessão.
interactive-following = Acompanhando a sessão no seu terminal
interactive-followed = O agente trabalha no seu terminal. Quando ele disser que terminou, o Longrun faz a validação final, mesmo sem nenhuma janela aberta.
interactive-back = Voltar à execução
interactive-text = Texto do /goal
interactive-prove = Validar agora
interactive-proving = Fazendo a validação final em uma cópia limpa…
interactive-not-proved = A validação final falhou
interactive-reverted = Foram revertidas as edições em arquivos congelados, que o agente não pode alterar: { $paths }
interactive-copy-failures = Copiar para o agente
interactive-see-run = Ver a execução
interactive-waiting = Ainda não há sessão
interactive-waiting-hint = Cole o texto do /goal no agente, no diretório do projeto. A sessão aparece aqui.
interactive-working = Trabalhando
interactive-command-pending = Executando um comando, ou esperando sua aprovação
interactive-awaiting-answer = Esperando sua resposta no terminal
interactive-idle = Esperando por você
interactive-context = Contexto: { $tokens } tokens
interactive-context-share = Contexto: { $share } ocupado
interactive-notes = Notas do agente
interactive-notes-hint = Do state.md. Quando o status for concluído, o Longrun faz a validação final.
