run-no-folder = Não há um diretório de execução em { $path }.
    .remedy = Confira o caminho ou crie uma execução com `longrun new PROJECT SLUG`.
    .window-remedy = Confira o caminho, ou crie uma nova execução.
run-no-goal = { $path } não tem goal.md.
    .remedy = Informe um diretório de execução, como PROJETO/longrun/DATA-NOME, ou crie um com `longrun new`.
    .window-remedy = Restaure esse arquivo, ou crie uma nova execução.
run-no-project = { $path } não está dentro de um repositório git.
    .remedy = Rode `git init` no projeto e mantenha o diretório da execução em PROJETO/longrun/.
run-already-running = Já há uma execução em andamento em { $path }.
    .remedy = Pare essa execução ou espere que termine. Duas execuções só dividem um projeto se no máximo uma trabalhar direto nos seus arquivos.
run-snapshots-gone = Não é possível retomar esta execução: ela foi interrompida e, depois disso, o repositório git do projeto foi substituído.
    .remedy = Se você recriou o projeto, confira se os testes estão intactos. Depois rode `longrun remove { $path }` e inicie a execução de novo.
    .window-remedy = Se você recriou o projeto, confira se os testes estão intactos. Depois remova esta execução pelo menu e abra-a de novo.
run-not-live = { $path } não está em execução.
    .remedy = Inicie-a com `longrun run RUN`.
    .window-remedy = Retome-a antes.
run-did-not-start = A execução não começou: { $cause }
run-nothing-runnable = Nenhum critério do objetivo tem um comando, então o Longrun não tem como saber quando o trabalho termina.
    .remedy = Adicione ao goal.md uma linha como `cargo test` → exit 0, ou use --reviewer para que um segundo agente avalie o trabalho.
    .window-remedy = Edite o objetivo e adicione uma verificação, como `cargo test` → exit 0, ou um revisor.
run-level-too-low = O objetivo está no nível { $level } de 4: um agente poderia cumprir os critérios sem fazer o trabalho. Uma execução exige o nível 3. { $raise }
    .remedy = `longrun score RUN` mostra o que falta. Para rodar assim mesmo, use --allow-level { $level }.
    .window-remedy = Edite o objetivo ou, na tela de início, escolha rodar assim mesmo.
run-bad-time = “{ $text }” não é um horário.
    .remedy = Use o formato de 24 horas, como 07:00 ou 19:30.
run-note-empty = O texto está vazio.
    .remedy = Escreva uma nota ou uma pergunta e envie.
run-note-too-long = A nota passa do máximo de { $kilobytes } KB.
    .remedy = Ponha o texto em um arquivo do projeto e cite o arquivo na nota.
run-note = Nota do usuário: { $text }
run-aside-needs-agent = O agente desta execução é um comando personalizado. O Longrun não consegue rodá-lo em modo somente leitura, então não pode fazer perguntas a ele.
    .remedy = Leia o relatório da execução.
run-no-session = Nenhuma sessão tem o id { $session }.
    .remedy = `longrun measure` lista suas sessões.
    .window-remedy = Escolha uma na lista de sessões.
run-adopt-too-late = Esta execução já começou, então não pode continuar uma sessão sua.
    .remedy = Crie uma nova execução para essa sessão.
run-consent = Você autorizou o Longrun a continuar a sessão { $session }. Depois de um primeiro ciclo com progresso, ele envia um prompt a cada { $minutes } min.
run-conversation-in-use = A sessão está ocupada ou aberta em outro programa. Feche-a lá para a execução continuar.
run-next-cycle-at = O próximo ciclo começa em { $time }.
run-on-battery = Esta máquina está na bateria. Ligue-a na tomada e deixe a tampa aberta, senão ela pode suspender e parar a execução.
run-frozen = Arquivos congelados (o Longrun reverte qualquer edição do agente neles): { $paths }
run-sealed-again = Você editou estes arquivos, e a execução passa a usar a sua versão: { $paths }
run-reverted = Foram revertidas as edições em arquivos congelados, que o agente não pode alterar: { $paths }. O snapshot { $kept } guarda as versões editadas.
run-reverted-advice = Se um arquivo congelado estiver errado, diga isso em ask.md em vez de alterá-lo.
run-outside = Estas alterações estão fora dos caminhos permitidos do objetivo, então não entram no commit nem na validação final: { $paths }
run-last-cycle = Sobre o último ciclo: { $how } O trabalho foi mantido.
run-recovering = O ciclo { $cycle } foi interrompido. O Longrun está verificando o trabalho que ele deixou.
run-delivery-uncertain = A execução caiu, e o log do agente não mostra se ele recebeu o prompt do ciclo { $cycle }.
    .remedy = Leia o fim da sessão e retome a execução. O prompt não será reenviado.
run-cycle = ciclo { $number }
run-files-changed = { $count } { $count ->
        [1] arquivo alterado
       *[other] arquivos alterados
    }
run-end-completed = O agente terminou o turno.
run-end-failed = O agente saiu com erro.
run-end-out-of-time = O agente foi parado ao atingir o limite de tempo por ciclo.
run-end-out-of-memory = O agente foi parado ao atingir o limite de memória.
run-end-handed-off = A sessão foi encerrada para que o próximo ciclo comece com o contexto limpo.
run-end-capped = O ciclo terminou mais cedo porque a execução atingiu um limite.
run-end-stopped = O ciclo terminou mais cedo porque a execução foi parada.
run-end-interrupted = O ciclo foi interrompido por uma queda da execução.
run-end-provider = O ciclo terminou mais cedo por cota de uso esgotada, indisponibilidade ou erro de conta no provedor do agente.
run-advance-exploring = há alterações novas, mas nenhuma verificação melhorou ainda
run-advance-idle = sem progresso
run-advance-uncounted = terminou mais cedo, então não conta como ciclo sem progresso
run-progress-passing = { $id } passa pela primeira vez
run-progress-tests = testes passando em { $id }: { $before } → { $now }
run-progress-errors = erros em { $id }: { $before } → { $now }
run-progress-nearer = { $id } está mais perto do valor esperado
run-cap-cycles = O limite de { $cycles } { $cycles ->
        [1] ciclo
       *[other] ciclos
    } foi atingido.
run-cap-time = O limite de tempo de { $minutes } min foi atingido.
run-cap-hours = O limite de tempo de { $hours } h foi atingido.
run-cap-stop-by = Chegou o horário de parada que você definiu.
run-cap-tokens = O limite de { $tokens } tokens foi atingido.
run-cap-money = O limite de custo de US$ { $usd } foi atingido.
run-cap-quota = Restam só { $percent }% da cota de uso da assinatura, que você pediu para reservar.
run-offer-lift = Remover este limite e continuar?
# A gate that 0.1.0 stored has no arguments, and selects the default variant.
run-offer-as-much-again = { $unit ->
        [cycles] Aumentar o limite de { $current } para { $raised } ciclos e continuar?
        [time] Aumentar o limite de { $current } para { $raised } e continuar?
        [tokens] Aumentar o limite de { $current } para { $raised } tokens e continuar?
        [usd] Aumentar o limite de US$ { $current } para US$ { $raised } e continuar?
       *[unknown] Aumentar o limite na mesma quantidade e continuar?
    }
run-needs-answer = A execução aguarda a sua resposta.
run-needs-sign-off = Todas as verificações passam. { $count } { $count ->
        [1] critério precisa
       *[other] critérios precisam
    } da sua confirmação, porque nenhum comando consegue { $count ->
        [1] avaliá-lo
       *[other] avaliá-los
    }.
run-usage-limit = A cota de uso da assinatura acabou. A execução continua em { $time }.
run-outage = O provedor do agente não responde. Nova tentativa em { $seconds } s.
run-outage-lasting = O provedor do agente não responde há cerca de 12 horas.
    .remedy = Confira a rede e a página de status do provedor e retome a execução.
run-login-lost = O login do agente expirou.
    .remedy = Faça login no agente em um terminal e retome a execução.
run-model-missing = O modelo escolhido não está disponível.
    .remedy = Escolha outro com `longrun run RUN --model MODEL`.
    .window-remedy = Troque o agente ou o modelo e retome a execução.
run-ungated = O agente foi parado porque o Longrun não conseguiu confirmar que comandos arriscados aguardariam a sua aprovação.
    .remedy = Rode `longrun doctor` para descobrir a causa.
    .window-remedy = Abra Configurações → Esta máquina para descobrir a causa.
run-compacted = O contexto do agente foi compactado.
run-context-filled = O contexto do agente está { $percent }% cheio. O Longrun pediu que ele salve as notas.
run-context-compactions = Depois de { $count } compactações, o Longrun pediu ao agente que salve as notas para uma nova sessão.
run-context-repeating = O agente está repetindo as mesmas chamadas de ferramenta. O Longrun pediu que ele salve as notas para uma nova sessão.
run-proof-failed = As verificações passam onde o agente trabalha, mas a validação final, feita em uma cópia limpa, falhou.
run-proved = Validado: todas as verificações passaram em uma cópia limpa do projeto.
run-proved-signed-off = Todas as verificações passaram, e você confirmou mais { $count } { $count ->
        [1] critério
       *[other] critérios
    }.
run-proved-unchecked = Todas as verificações passaram. { $count } { $count ->
        [1] critério ficou
       *[other] critérios ficaram
    } sem verificação, porque nenhum comando consegue { $count ->
        [1] avaliá-lo
       *[other] avaliá-los
    }: { $lines }
run-reviewed = Nenhuma verificação falha. { $count } { $count ->
        [1] critério foi avaliado
       *[other] critérios foram avaliados
    } por um modelo, sem validação por um comando.
run-stalled = Nenhum progresso mensurável em { $cycles } { $cycles ->
        [1] ciclo
       *[other] ciclos
    }.
    .remedy = Leia o failures.md no diretório da execução. Envie uma nota ao agente ou edite o objetivo e retome a execução.
run-stalled-failing = { run-stalled } Ainda falha: { $checks }.
    .remedy = { run-stalled.remedy }
run-unpaid = A conta do agente está sem crédito.
    .remedy = Adicione crédito ou aumente o limite de gastos no provedor e retome a execução.
run-aside-failed = O agente não respondeu: { $cause }
    .remedy = { $advice }
run-aside-capped = O agente foi parado antes de responder. { $cause }
    .remedy = Tente de novo com um pedido menor.
run-aside-usage-limit = A cota de uso da assinatura acabou.
run-aside-outage = O provedor do agente não responde.
run-aside-context-full = O contexto do agente está cheio.
run-aside-advice-limit = Tente de novo quando a cota de uso for renovada ou escolha outro agente.
run-aside-advice-login = Faça login no agente em um terminal e tente de novo.
run-aside-advice-credit = Adicione crédito ou aumente o limite de gastos no provedor e tente de novo.
run-aside-advice-model = Escolha outro modelo e tente de novo.
run-aside-advice-shorter = Tente de novo com um pedido menor.
run-aside-advice-retry = Tente de novo mais tarde.
run-unsupported-protocol = A requisição usa a versão { $version } do protocolo, e este Longrun usa a versão { $expected }.
    .remedy = Instale a mesma versão do Longrun nas duas máquinas.
run-reviewer-account = Conta do revisor: { $account }
run-protected = O agente roda na sandbox. Comandos arriscados, como um push, aguardam a sua aprovação.
run-unsandboxed = O agente roda sem sandbox, com todas as suas permissões. Comandos arriscados, como um push, ainda aguardam a sua aprovação.
run-only-asked-gates = Um comando de agente personalizado roda com todas as suas permissões e sem sandbox. O Longrun não consegue reter os comandos arriscados dele, como um push, para a sua aprovação.
run-permission = O objetivo permite isto sem a sua aprovação: { $text }
run-unknown-agent = O agente da execução é “{ $agent }”, que o Longrun não conhece.
    .remedy = Escolha --agent codex, claude, gemini, opencode ou copilot, ou dê o comando com --agent-acp ou --agent-command.
    .window-remedy = Escolha um dos agentes da lista ou um comando personalizado.
run-check-result = { $check }: { $counts }
run-test-counts = { $passed ->
        [1] 1 passou
       *[other] { $passed } passaram
    }{ $failed ->
        [0] {""}
        [one] , 1 falhou
       *[other] , { $failed } falharam
    }{ $skipped ->
        [0] {""}
        [one] , 1 ignorado
       *[other] , { $skipped } ignorados
    }
