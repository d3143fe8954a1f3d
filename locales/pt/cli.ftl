## Usage errors

cli-usage-unknown-command = O comando `{ $name }` não existe.
cli-usage-unknown-argument = Argumento inesperado: `{ $name }`.
cli-usage-missing-command = Falta um comando.
cli-usage-missing-argument = Falta um argumento obrigatório: { $names }.
    .remedy = Adicione --help para ver os argumentos.
cli-usage-missing-value = `{ $name }` precisa de um valor.
cli-usage-invalid-value = `{ $value }` não é um valor válido para `{ $name }`.
cli-usage-repeated = `{ $name }` só pode ser informado uma vez.
cli-usage-conflict = `{ $name }` não pode ser usado com `{ $others }`.
cli-usage-not-utf8 = Um argumento não é UTF-8 válido.
cli-usage-invalid = Os argumentos não são válidos.
cli-usage-values = Os valores válidos são: { $values }.
cli-usage-suggestion = Você quis dizer `{ $name }`?
cli-usage-escape = Para passar `{ $name }` como valor, escreva `-- { $name }`.
cli-usage-see-help = Adicione --help para mais informações.
cli-expected-integer = Informe um número inteiro, como 3.
cli-expected-cycle = Informe o número de um ciclo, como 3.
cli-expected-duration = Informe um tempo como 90s, 30m ou 8h.
cli-expected-optional-duration = Informe um tempo como 10m, ou `off`.
cli-expected-size = Informe um tamanho como 512M ou 2G.
cli-expected-usd = Informe um valor como 20 ou 7.50.
cli-expected-percent = Informe uma porcentagem inteira, como 20.
cli-expected-lang = Informe en, pt ou es.
cli-expected-location = Informe um arquivo e um número de linha, como src/main.py:12.
cli-invalid-operand = `{ $value }` não é um valor válido para `{ $name }`. { $expected }

## Selecting a run

cli-run-selected = Usando a execução { $name }.
cli-run-none = Nenhuma execução foi informada, e não há nenhuma em um projeto em { $path }.
    .remedy = Informe o diretório da execução, que `longrun status` lista, ou crie uma com `longrun new`.
cli-run-ambiguous =
    Mais de uma execução corresponde:
    { $names }
    .remedy = Repita o comando com um destes nomes. `longrun status` mostra o estado de cada uma.
cli-run-name-required =
    Este comando apaga ou sobrescreve dados, por isso precisa do nome da execução. Este projeto tem:
    { $names }
    .remedy = Repita o comando com um destes nomes como primeiro argumento.
cli-run-unknown =
    Não existe uma execução chamada { $name }. Este projeto tem:
    { $names }
    .remedy = Informe um destes nomes ou o diretório de uma execução.

## Prompts

cli-confirm = { $question } [s/N]
cli-confirm-default-yes = { $question } [S/n]
cli-words-yes = s sim y yes
cli-words-no = n não nao no
cli-words-always = a sempre always

## Tables

cli-column-state = Estado
cli-column-cycles = Ciclos
cli-column-cycle = Ciclo
cli-column-checkpoint = Checkpoint
cli-column-files-changed = Arquivos alterados
cli-column-result = Resultado
cli-column-checks-passing = Verificações OK
cli-column-name = Nome
cli-column-directory = Diretório
cli-column-agent = Agente
cli-column-project = Projeto
cli-column-title = Título
cli-column-file = Arquivo
cli-column-size = Tamanho
cli-column-session = Sessão
cli-column-sessions = Sessões
cli-column-last-changed = Última alteração
cli-column-last-active = Última atividade
cli-column-started = Início
cli-column-duration = Duração
cli-column-time = Horário
cli-column-day = Dia
cli-column-run = Execução
cli-column-model = Modelo
cli-column-models = Modelos
cli-column-turn = Turno
cli-column-turns = Turnos
cli-column-call = Chamada
cli-column-calls = Chamadas
cli-column-model-calls = Chamadas ao modelo
cli-column-subagents = Subagentes
cli-column-tool-output = Saída de ferramentas
cli-column-peak-context = Pico de contexto
cli-column-context = Contexto
cli-column-compactions = Compactações
cli-column-tokens = Tokens
cli-column-input = Entrada
cli-column-output = Saída
cli-column-cache = Cache
cli-column-cache-read = Leitura de cache
cli-column-cache-write = Escrita de cache
cli-column-cache-ratio = Taxa de cache
cli-column-cost = Custo
cli-column-usd = US$

## Runs

cli-status-empty = Ainda não há execuções. Experimente `longrun demo` ou crie uma com `longrun new` no seu projeto.
cli-status-host = Host: { $host }
cli-status-unreachable = { $host } (inacessível; último estado conhecido, de { $time })
cli-status-remaining = Tempo restante: { $time }.
cli-status-cycles = { $count ->
    [1] 1 ciclo
    *[other] { $count } ciclos
    }
cli-status-checks = { $passing } de { $total } verificações passando
cli-status-fraction = { $passing } de { $total }
cli-status-time = { $time } de trabalho
cli-status-tokens = { $count } tokens
cli-next-run = Para iniciar: longrun run { $run }
cli-next-status = Para acompanhar: longrun status { $run }
cli-next-resume = Para continuar: longrun resume { $run }
cli-next-report = Para ler o relatório: longrun report { $run }
cli-caps = Limites: { $cycles } ciclos, { $cycle_time } por ciclo, { $total_time } no total, { $tokens } tokens, US$ { $usd }, { $memory } MB de memória.
cli-caps-stop-by = A execução para até { $time }.
cli-note-live = O agente recebe a sua mensagem neste ciclo ou no próximo.
cli-note-stored = O agente recebe a sua mensagem no próximo ciclo. Para iniciá-lo: longrun run { $run }
cli-event-cycle = Ciclo { $number }
cli-event-note = Sua mensagem: { $text }
cli-event-baseline = Baseline: as verificações antes de o agente começar
cli-event-proving = Validação final: as verificações em uma cópia limpa do projeto
cli-event-reviewing = O revisor está lendo o trabalho
cli-event-reverted = Edições revertidas em arquivos congelados, que o agente não pode alterar: { $paths }
cli-lineup-empty = A sequência está vazia. Adicione uma execução com `longrun lineup add`.
cli-lineup-hosts = Hosts: { $hosts }
cli-review-empty = Ainda não há revisões. Com `longrun run --reviewer`, um segundo agente revisa cada ciclo.
cli-review-progress = Revisão { $number }, ciclo { $cycle }: houve progresso. Próximo passo: { $next }
cli-review-no-progress = Revisão { $number }, ciclo { $cycle }: sem progresso. Próximo passo: { $next }
cli-review-claim = Afirmação { $id } ({ $history }): { $text }
cli-review-claim-status = { $status } na revisão { $number }
cli-review-issue-blocking = Problema { $id } (aberto, bloqueante): { $text }
cli-review-issue-open = Problema { $id } (aberto): { $text }
cli-review-issue-closed = Problema { $id } (fechado): { $text }

## Gates

cli-gate-empty = Nenhuma aprovação pendente: nada espera pela sua decisão.
cli-gate-heading = Aprovação { $id }
cli-gate-commands = Para decidir: longrun approve { $id }, ou longrun deny { $id } --note TEXT
cli-gate-reply-command = Para responder: longrun answer { $id } TEXT
cli-gate-keys = Ou digite aqui: s aprova, a aprova para toda a execução, n nega. O texto depois de n vai para o agente.
cli-gate-question-keys = Ou digite a sua resposta aqui. Apenas s aprova, e apenas n nega.
cli-gate-still-open = A aprovação { $id } continua pendente.
cli-gate-answered = Aprovação { $id }: { $choice }.
cli-gate-already-answered = A aprovação { $id } já tinha resposta: { $choice }. Nada mudou.
cli-gate-next = Para continuar: longrun run { $run }

## Tasks

cli-task-empty = Esta execução não tem tarefas. Adicione com `longrun task add`.
cli-task-no-issues = Nenhuma issue aberta tem a label { $label }.
cli-task-ask-add = Adicionar estas tarefas?
cli-task-ask-remove = Excluir esta tarefa e o arquivo dela?
cli-task-status-open = aberta
cli-task-status-doing = andamento
cli-task-status-done = feita
cli-task-status-blocked = bloqueada
cli-task-status-proposed = proposta
cli-task-to-add = Tarefas a adicionar: { $count }
cli-task-depends-on = depende de: { $numbers }
cli-task-unchecked = Tarefas sem comando de verificação, que você ou um revisor confirma: { $count }
cli-task-skipped-dependency = Dependências que não correspondem a nenhuma tarefa
cli-task-skipped-done = Ignoradas, já concluídas
cli-task-skipped-duplicate = Ignoradas, já estão na fila
cli-task-skipped-group = Ignoradas, substituídas pelas subtarefas
cli-task-skipped-other = Linhas não lidas como tarefas

## Goals

cli-score-level = Nível { $level } de 4: { $name }
cli-score-criterion-level = nível { $level }
cli-score-warning = Aviso: { $text }
cli-score-next = Próximo passo: { $text }
cli-score-yes = sim
cli-score-no = não
cli-survey-frozen = Testes existentes, que um objetivo protege
cli-protections = Proteções
cli-protections-regression = deve continuar passando: { $check }
cli-protections-sealed = testes originais, cujas versões atuais também devem passar: { $paths }
cli-protections-frozen = congelados, que o agente não pode alterar: { $paths }
cli-rehearsal-checks = As verificações, antes de qualquer trabalho
cli-rehearsal-shortcuts = Atalhos: tentativas de passar nas verificações sem fazer o trabalho
cli-rehearsal-passes = PASSA
cli-rehearsal-stopped = barrado
cli-rehearsal-findings = Problemas (adicione --fix para gravar as correções no objetivo)
cli-rehearsal-fix = Correção: { $text }
cli-rehearsal-fixed = Corrigido: { $text }
cli-draft-held-out = { $path } (oculto: o agente não o verá)
cli-draft-run-by = { $test }, rodado por `{ $command }`
cli-draft-discarded = Outras alterações, que foram descartadas
cli-draft-next = Nada foi alterado ainda. Para adicionar isto ao objetivo: `longrun draft RUN --accept`
cli-preview-commands = Outros comandos
cli-preview-quick = após cada ciclo
cli-preview-full = na validação final
cli-preview-setup = preparação
cli-preview-evidence = Como a validação final mostra que o trabalho foi feito
cli-preview-frozen = Arquivos congelados, que o agente não pode alterar
cli-preview-allowed = Caminhos permitidos: só as alterações neles entram no commit
cli-preview-constraints = Restrições, que o agente recebe a cada ciclo
cli-preview-gates = Aprovações: ações que dependem de você
cli-preview-enforced = garantida
cli-preview-not-enforced = só instrução
cli-preview-permissions = Já permitido pelo objetivo
cli-preview-agent = Agente
cli-preview-unknown-agent = { $name } (desconhecido)
cli-preview-fallback-agent = Agente reserva
cli-preview-start = Início
cli-preview-network = Rede
cli-preview-network-on = liberada
cli-preview-network-off = bloqueada
cli-preview-network-needed = bloqueada. { $need } Para liberar, adicione --network.
cli-preview-warnings = Antes de iniciar

## Changes and history

cli-diff-empty = A execução não alterou nenhum arquivo fora do diretório dela.
cli-diff-binary = binário
cli-diff-files = { $count ->
    [1] 1 arquivo alterado
    *[other] { $count } arquivos alterados
    }
cli-diff-added = (adicionado)
cli-diff-deleted = (excluído)
cli-diff-not-shown = O arquivo é binário ou grande demais para exibir.
cli-publish-not-followed = (sem acompanhamento)
cli-report-written = Relatório gravado em { $path }
cli-history-empty = Esta execução ainda não começou.
cli-history-truncated = O diff de { $count } arquivos é grande demais e foi truncado. Informe um arquivo para ver todas as alterações dele.
cli-history-reverted = (uma edição em arquivo congelado foi revertida)
cli-rewind-undo = Os arquivos anteriores foram salvos. Para recuperá-los: `longrun rewind RUN --undo`
cli-rewind-unchanged = Os arquivos já estão nesse estado.
cli-rewind-restore = restaurar
cli-rewind-change = alterar
cli-rewind-delete = excluir
cli-rewind-keep = manter
cli-rewind-reopen = reabrir
cli-rewind-task = tarefa { $task }
cli-fork-created = Os arquivos da nova execução estão em { $path }. Para iniciar: longrun run { $run }
cli-snapshot-empty = Esta execução não tem snapshots.
cli-remove-none = Nenhuma execução está concluída há tanto tempo.
cli-remove-done = Execução removida: { $path } ({ $size } liberados)

## The proof

cli-holdout-empty = Não há verificações ocultas. Adicione uma com --files e --check.
cli-holdout-stored = Verificação guardada: { $check }
cli-holdout-files = (arquivos: { $count })
cli-holdout-passed = passou na última validação final
cli-holdout-failed = falhou na última validação final:
cli-restore-empty = Nada foi revertido.
cli-restore-restored = ciclo { $cycle }  { $snapshot }  restaurada  { $edit }
cli-restore-reverted = ciclo { $cycle }  { $snapshot }  revertida  { $edit }
cli-seal-pending = Congelados quando a execução iniciar
cli-seal-absent = Não existem, e o agente não pode criá-los
cli-seal-released = Descongelados, que o agente pode alterar
cli-verify-undecided = Nenhum comando decide: { $parts }
cli-verify-evidence = Evidência: { $text }
cli-verify-canary = Teste canário: { $text }
cli-verify-held-out = Verificações ocultas que passaram: { $count }
cli-verify-note = Observação: { $text }
cli-verify-failure = Falha: { $text }
cli-verify-passed = A validação final passou.
cli-verify-failed = A validação final falhou.

## Trackers, hosts and keys

cli-forge-empty = Nenhum issue tracker foi adicionado. `longrun forge add --help` explica como adicionar.
cli-forge-ask-token = Um token de acesso, que será guardado no chaveiro:
cli-forge-login = { $url } como { $login }
cli-host-empty = Não há hosts. Adicione um com `longrun host add NAME DESTINATION`.
cli-host-ask-install = Instalar este Longrun como ~/.local/bin/longrun em { $host }?
cli-host-next-install = Para instalar este Longrun lá: longrun host install { $host }
cli-host-reachable = acessível
cli-host-unreachable = inacessível, último contato em { $time }: { $error }
cli-key-ask = Cole a chave e pressione Enter. Ela não será exibida.
cli-key-stored = { $agent }: uma chave terminada em { $suffix }
cli-key-none = { $agent }: sem chave
cli-key-use = Ela só paga as execuções iniciadas com --api-key.
cli-quota-line = { $name }: { $description } (dados de { $time })
cli-doctor-good = ok
cli-doctor-limited = aviso
cli-doctor-broken = FALHA

## Alerts

cli-alerts-empty = Nenhum alerta até agora.
cli-alerts-ended = (resolvido)
cli-alerts-desktop-on = Notificações do desktop: ativadas
cli-alerts-desktop-off = Notificações do desktop: desativadas
cli-alerts-root = Monitorando também: { $path }
cli-watch-empty = Nada precisa de você.
cli-watch-started = Monitorando todas as execuções. Ctrl-C encerra o monitoramento, e as execuções continuam.
cli-watch-ended = resolvido: { $path }
cli-channel-empty = Nenhum canal configurado. `longrun channel --help` explica como adicionar.
cli-channel-ask-telegram = O token do bot, fornecido pelo @BotFather:
cli-channel-ask-ntfy = A URL do tópico:
cli-channel-ask-webhook = A URL do webhook:
cli-channel-pairing =
    Abra { $link }
    ou envie { $code } para @{ $bot }. Aguardando…
cli-channel-tested = A mensagem de teste foi enviada.
cli-channel-needs = (precisa de { $variable })
cli-channel-failing = com falha: { $error }

## Interactive runs

cli-goal-text-preparing = Congelando os arquivos protegidos e rodando as verificações da baseline.
cli-goal-text-paste = Cole isto no { $agent }, em { $path }. O Longrun faz a validação final em segundo plano, e `longrun follow RUN` a exibe.
cli-follow-waiting = Aguardando o agente. Ctrl-C encerra só esta visualização.
cli-follow-done = Concluída. { $reason }
cli-follow-blocked = { $reason } Veja `longrun gates`.
cli-follow-ended = A execução não é mais acompanhada. Estado: { $state }.
cli-setup-ask-mcp = Deixar os agentes pesquisarem as sessões anteriores de um projeto (`longrun mcp`)?
cli-setup-ask = Fazer esta alteração?
cli-setup-unchanged = Não há nada a alterar.
cli-setup-read-only = (somente leitura: faça você esta alteração)
cli-setup-changed = { $count ->
    [1] 1 arquivo alterado.
    *[other] { $count } arquivos alterados.
    }
cli-setup-next-undo = `longrun setup --undo` desfaz isto.
cli-setup-next-mcp = `longrun setup --mcp` também deixa os agentes pesquisarem sessões anteriores.

## Sessions

cli-index-progress = Indexando
cli-index-busy = Outro processo ainda está indexando, então podem faltar mensagens.
cli-index-report = Logs: { $logs } (lidos agora: { $read }). Mensagens: { $messages } (novas: { $added }).
cli-index-unreadable = Linhas que não puderam ser lidas: { $count }.
cli-index-rebuilt = O índice foi reconstruído.
cli-recall-empty = Nada encontrado.
cli-recall-no-index = Ainda não há índice. Rode `longrun index` ou retire --no-refresh.
cli-recall-no-phrase = Nenhuma mensagem tem essa frase exata. Estas têm todas as palavras dela.
cli-sessions-empty = Nenhuma sessão de agente foi encontrada.
cli-sessions-resume = Para retomar: { $command }
cli-sessions-ask-erase = Apagar?
cli-sessions-none-excluded = Nada foi excluído do índice.
cli-sessions-excluded = Projeto excluído: { $project }
cli-sessions-forgotten = Sessão esquecida: { $id }
cli-sessions-forgotten-subagent = Subagente esquecido: { $id }
cli-measure-sessions = { $count } sessões
cli-measure-context-ratio = ({ $ratio } da janela de contexto)
cli-measure-lower-bound = Estes são valores mínimos: os logs omitem algumas chamadas ao modelo, como as que compactam o contexto.
cli-measure-subagents = Os subagentes fizeram mais { $calls } chamadas ({ $tokens } tokens). Para contá-las, informe também o diretório do log.
cli-measure-cache-miss = { $tokens } tokens não usaram o cache. { $cause }
cli-measure-after-compaction = Após uma compactação.
cli-cost-unpriced = sem preço
cli-cost-unknown-group = (desconhecido)
cli-cost-no-runs = Nenhuma destas sessões pertence a uma execução.
cli-cost-total = US$ { $usd } a preços de API de { $date }. Com assinatura, é o equivalente em API, e não uma cobrança.
cli-cost-at-least = pelo menos { $cost }
cli-cost-no-model = { $tokens } tokens estão sem preço: os logs não informam o modelo.
cli-cost-no-price = { $tokens } tokens estão sem preço. Adicione os preços de { $models } em { $path }.
cli-prices-unknown = { $model } não tem preço. Adicione-o em { $path }.
cli-prices-override = personalizado
cli-prices-source =
    US$ por milhão de tokens, de { $source } em { $date }.
    Seus preços personalizados: { $path }
cli-archive-progress = Arquivando
cli-archive-restored = Restaurado: { $path }
cli-archive-skipped = Não arquivada: { $path }
cli-archive-due = Antigas o bastante para arquivar
cli-archive-archived = Arquivadas
cli-archive-age-archived = arquivadas
cli-archive-age-range = há { $from } a { $to } dias
cli-archive-age-over = há mais de { $from } dias
cli-archive-applied = Sessões arquivadas: { $count }. Espaço liberado: { $size }.
cli-archive-none = Nenhuma sessão arquivável tem mais de { $days } dias.
cli-archive-next = Sessões com mais de { $days } dias: { $count } ({ $size }). Adicione --apply para compactá-las.
cli-claude-mem-heading = claude-mem, em { $path }
cli-claude-mem-planned =
    Mensagens pendentes com mais de { $row_days } dias a apagar: { $messages }
    Sessões ativas com mais de { $row_days } dias a marcar como concluídas: { $sessions }
    Logs com mais de { $log_days } dias a compactar: { $logs } ({ $size })
cli-claude-mem-applied =
    Mensagens pendentes com mais de { $row_days } dias apagadas: { $messages }
    Sessões ativas com mais de { $row_days } dias marcadas como concluídas: { $sessions }
    Logs com mais de { $log_days } dias compactados: { $logs } ({ $size })
cli-claude-mem-backup = Backup: { $path }
cli-claude-mem-next = Adicione --apply para fazer backup do banco de dados e executar isto.
