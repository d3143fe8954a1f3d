queue-nothing-pasted = A lista não tem nenhuma tarefa aberta nova.
    .remedy = Escreva uma tarefa por linha, com os critérios indentados abaixo. Itens marcados, parágrafos, blocos de código e tarefas que já estão na fila são ignorados.
queue-unsupported-format = Esta lista está em um formato que o Longrun não lê: { $format }.
    .remedy = Use uma lista simples, um tasks.md do Spec Kit, Kiro ou OpenSpec, ou um prd.json do ralph.
queue-invalid-json = A lista não é um JSON válido, ou uma história tem um campo do tipo errado: { $cause }
    .remedy = Corrija o JSON e adicione a lista de novo.
queue-unknown-json = Este JSON não é um prd.json do ralph.
    .remedy = Ele precisa de um array "userStories", com um "title" em cada história.
queue-dependency-cycle = A tarefa "{ $title }" nunca pode começar, porque suas dependências formam um ciclo.
    .remedy = Remova da lista uma dependência do ciclo.
queue-number-overflow = O maior número de tarefa é grande demais para adicionar outra.
    .remedy = Renomeie o arquivo dessa tarefa com um número menor.
queue-empty-task = O texto da tarefa está vazio.
    .remedy = Dê um título a ela, ou exclua a tarefa.
queue-invalid-dependency = A tarefa depende de { $number }, que não é o número de outra tarefa desta execução.
    .remedy = Use o número de outra tarefa, ou remova a dependência.
queue-task-in-progress = O agente está trabalhando na tarefa { $task }.
    .remedy = Pare a execução antes, ou espere a tarefa terminar.
queue-editor-failed = Não foi possível abrir o editor: { $cause }
    .remedy = Defina EDITOR, ou passe o novo texto da tarefa com --file.
queue-too-many = Uma execução comporta no máximo { $most } tarefas.
    .remedy = Divida a fila em várias execuções.
queue-directory-missing = { $path } não existe, e esta execução tem tarefas.
    .remedy = Mova o diretório de volta. Para descartar todas as tarefas, crie-o vazio.
queue-no-task = Esta execução não tem a tarefa { $task }.
    .remedy = Liste as tarefas com `longrun task list RUN`.
    .window-remedy = Escolha uma tarefa na aba Tarefas da execução.
queue-tampered = O Longrun restaurou estas tarefas, porque o agente não pode apagar uma tarefa nem alterar os critérios dela: { $tasks }
queue-marked-done = Só o Longrun marca uma tarefa como concluída, depois que as verificações passam. O status que você definiu foi revertido em: { $tasks }
queue-taken = Tarefa { $task }: { $title }
queue-reviewed = revisado por um modelo
queue-signed-off = confirmado manualmente
queue-closed = A tarefa { $task } foi concluída.
queue-blocked-once = A tarefa { $task } está bloqueada. O agente tem mais uma tentativa e deve usar outra abordagem.
queue-put-aside = A tarefa { $task } foi bloqueada duas vezes, então o Longrun a pula. As alterações dela ({ $count ->
        [one] { $count } arquivo
       *[other] { $count } arquivos
    }) estão salvas no snapshot { $kept }.
queue-stuck = { $count ->
        [one] { $count } tarefa precisa
       *[other] { $count } tarefas precisam
    } da sua atenção: { $tasks }
    .remedy = Aceite as tarefas propostas, confirme as terminadas e repita ou remova as bloqueadas. Depois retome a execução.
queue-unreachable = Estas tarefas dependem umas das outras, ou de uma tarefa que não existe: { $tasks }
    .remedy = Corrija as linhas `depende de` e retome.
queue-lineup-going = A sequência já está em andamento.
    .remedy = As execuções que você adicionar agora começam depois das que já estão nela.
