board-title = Tarefas
board-rule = Uma tarefa só é concluída quando o Longrun executa os critérios dela e eles passam.
board-needs-you = Precisa de você
board-open = A fazer
board-doing = Em andamento
board-done = Concluídas
board-empty = Esta execução é um só objetivo, sem tarefas
board-empty-hint = Adicione tarefas para transformá-la em uma fila. O agente faz uma tarefa por vez, e cada uma precisa passar nos próprios critérios.
board-add = Adicionar tarefas
board-add-submit = { $count ->
        [one] Adicionar { $count } tarefa
       *[other] Adicionar { $count } tarefas
    }
board-list = Uma lista de tarefas
board-list-hint = Uma lista simples com os critérios indentados sob cada tarefa, um tasks.md do Spec Kit, Kiro ou OpenSpec, ou um prd.json do ralph.
board-file = Arquivo
board-choose-file = Escolher um arquivo…
board-paste-instead = Colar uma lista
board-no-check = sem comando: você confirma
board-skipped-dependencies = Dependências de tarefas desconhecidas, ignoradas: { $count }
board-skipped-done = Ignoradas, já concluídas: { $count }
board-skipped-duplicates = Ignoradas, já na fila: { $count }
board-skipped-groups = Ignoradas, substituídas pelas subtarefas: { $count }
board-skipped-lines = Linhas não lidas como tarefas: { $count }
board-edit = Editar
board-edit-hint = Cada checkbox é um critério. Mudar os critérios de uma tarefa concluída a reabre.
board-delete = Excluir
board-delete-submit = Excluir a tarefa
board-delete-hint = Isto exclui a tarefa e o arquivo dela. O código que o agente escreveu fica, e as outras tarefas deixam de depender dela.
board-example = Exportar a tabela em CSV
board-evidence = Evidência
board-after = Depois de { $tasks }
board-by-agent = criada pelo agente
board-sign-off = aguarda sua confirmação
board-blocked = bloqueada
board-earlier = Mover { $name } para cima
board-later = Mover { $name } para baixo
board-needs-you-count = { $count ->
        [one] { $count } tarefa precisa de você.
       *[other] { $count } tarefas precisam de você.
    }
board-see = Ver o quadro
board-line-up = Sequência
board-line-up-hint = Estas execuções começam uma após a outra. Se uma precisar da sua decisão, ela para e a seguinte começa.
board-line-up-start = Iniciar a sequência
board-line-up-going = Em andamento
board-line-up-add = Adicionar à sequência
board-line-up-remove = Remover { $name } da sequência
board-lined-up = Adicionada à sequência de execuções, que fica na tela Execuções.
