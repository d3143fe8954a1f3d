history-no-cycle = Esta execução não tem o ciclo { $cycle }.
    .remedy = Escolha um ciclo entre 0 (o início da execução) e { $last }.
history-live = “{ $run }” ainda está em execução.
    .remedy = Pare-a primeiro.
history-rewound = A execução voltou ao ciclo { $cycle }.
history-rewind-unfinished = Os arquivos estão voltando a um ciclo anterior. Se isso foi interrompido, retome a execução ou repita a operação para concluí-la.
history-rewind-undone = O retorno foi desfeito, e os arquivos estão como antes dele.
history-nothing-to-undo = Esta execução não tem nenhum retorno a desfazer.
    .remedy = Escolha um ciclo ao qual voltar.
history-forked = Fork do ciclo { $cycle } de “{ $run }”.
history-worktree-made = Trabalhando no branch { $branch }, em { $path }.
history-setting-up = Preparando o workspace: { $command }
history-setup-failed = O comando de preparação falhou no workspace: { $command }
    { $output }
    .remedy = Corrija esse comando no goal.md e inicie a execução de novo.
history-on-branch = O trabalho está no branch { $branch }. Para fazer o merge, execute `git merge { $branch }`.
history-leftover-branch = As alterações da execução que estavam sem commit foram salvas no branch { $branch }.
history-leftover-folder = Os arquivos ignorados pelo git e os repositórios aninhados que a execução criou foram salvos em { $path }.
history-unknown-run = O Longrun não tem registro de execução em { $path }.
    .remedy = Informe o diretório de uma execução já aberta ou iniciada.
history-other-branch = Esta execução trabalhou no branch { $branch }, que não é o atual. Nada foi alterado.
    .remedy = Mude para { $branch } e tente de novo, ou crie um fork da execução.
history-other-commit = O branch atual não tem o último commit desta execução, { $commit }. Nada foi alterado.
    .remedy = Mude para o branch em que a execução trabalhou e tente de novo, ou crie um fork da execução.
history-operation-in-progress = Há um merge, rebase ou bisect em andamento no projeto. Nada foi alterado.
    .remedy = Conclua ou cancele essa operação e tente de novo.
history-kept-explain = Estes arquivos ficam como estão, porque as mesmas linhas foram editadas depois, ou porque a versão antiga de um arquivo grande não está mais guardada.
history-kept-title = Arquivos que não podem ser restaurados
history-reopened-tasks = Estas tarefas serão reabertas, porque o trabalho delas é revertido: { $tasks }
history-undo = Desfazer o retorno
history-undo-title = Voltar aos arquivos como estavam antes do retorno?
history-undo-explain = { $count ->
        [one] { $count } arquivo muda
       *[other] { $count } arquivos mudam
    }. As suas alterações ficam, e depois você ainda pode ir a qualquer ciclo.
history-unknown-snapshot = Esta execução não tem o snapshot { $name }.
    .remedy = Rode `longrun snapshot RUN` para listar os snapshots.
    .window-remedy = Escolha outro snapshot.
history-not-in-snapshot = O snapshot { $name } não tem o arquivo { $path }.
    .remedy = Informe um caminho relativo ao projeto. Omita-o para listar os arquivos do snapshot.
history-edited-since-revert = Nada foi restaurado, porque as mesmas linhas de { $path } mudaram depois que a edição foi revertida.
    .remedy = Copie as linhas que quiser de `longrun snapshot "{ $run }" { $snapshot } "{ $path }"`.
    .window-remedy = Copie as linhas que quiser da edição revertida, na aba Validação final da execução.
history-restored-unproved = Restaurado: { $paths }. Retome a execução para repetir a validação final com essa alteração.
history-unsaved-work = “{ $run }” tem a única cópia de alguns arquivos, e não é possível salvá-los porque o projeto não está mais em { $project }. Nada foi removido.
    .remedy = Se o projeto foi movido, remova a execução pelo novo caminho. Para apagar esses arquivos definitivamente, acrescente `--force`.
    .window-remedy = Se o projeto foi movido, localize-o primeiro. “Remover mesmo assim” apaga esses arquivos definitivamente.
history-remove-anyway = Remover mesmo assim
history-not-saved = O trabalho da execução não foi salvo: { $cause }
history-files-saved = Só esta execução tinha estas versões de { $paths }. Elas foram salvas em { $directory }.
history-demo-deleted = O projeto de treino { $path } também foi apagado.
history-remove-demo-explain = O projeto de treino em { $path } é apagado definitivamente, com todos os arquivos, assim como o histórico, os snapshots e os logs da execução.
history-fork-label = { $index ->
        [1] fork do ciclo { $cycle }
       *[other] fork { $index } do ciclo { $cycle }
    }
history-open-parent = Abrir a execução original
history-fork-pruned = As versões de { $paths } daquele ciclo não estão mais guardadas, então o fork tem versões mais novas.
history-fork-incomplete = Este fork foi interrompido antes de os arquivos serem copiados.
    .remedy = Remova-o com `longrun remove { $path }` e crie o fork de novo.
    .window-remedy = Remova esta execução e crie o fork de novo.
history-moved = O projeto foi movido de { $from } para { $to }.
history-project-missing = Projeto não encontrado
history-project-missing-title = O projeto não está mais em { $path }.
history-project-missing-hint = Se você o moveu ou renomeou, escolha o novo local. A execução mantém o histórico, os arquivos congelados e as verificações ocultas.
history-locate = Localizar o projeto
history-locate-submit = Usar este diretório
history-locate-folder = Diretório do projeto
history-other-project = { $path } não é o projeto em que “{ $run }” começou.
    .remedy = Escolha o diretório para onde o projeto foi movido.
