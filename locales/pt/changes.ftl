changes-title = Alterações
changes-review = Revisar as alterações
changes-see = Ver as alterações
changes-none = A execução não alterou nenhum arquivo do projeto.
changes-files = { $count ->
        [one] { $count } arquivo alterado
       *[other] { $count } arquivos alterados
    }
changes-too-large = Este arquivo é grande demais para exibir.
changes-comment-hint = Clique no número de uma linha para comentá-la.
changes-comment-on = Comentar { $path }:{ $line }
changes-comment-on-removed = Comentar a linha removida { $path }:{ $line }
changes-comment = Comentário para o agente
changes-add-comment = Adicionar comentário
changes-unsent = { $count ->
        [one] { $count } comentário ainda não chegou ao agente
       *[other] { $count } comentários ainda não chegaram ao agente
    }
changes-send = Enviar ao agente
changes-proved = Estas alterações passaram na validação final
changes-not-proved = Estas alterações não passaram na validação final
changes-applied = Estas alterações foram aplicadas
changes-applied-hint = Você pode desfazer enquanto não fizer outro commit.
changes-live = Você poderá aplicá-las quando a execução terminar.
changes-apply = Aplicar em { $branch }
changes-apply-hint = Aplicar cria um commit com o código e outro com as notas da execução. As suas alterações não commitadas ficam como estão.
changes-apply-unproved = Aplicar em { $branch } mesmo assim
changes-apply-unproved-hint = A execução não foi concluída, então as verificações podem falhar. A mensagem do commit dirá isso.
changes-undo = Desfazer a aplicação
changes-other-branch = A execução começou em { $base }, mas o branch atual é { $branch }.
changes-include = Incluir no commit os meus arquivos não commitados
changes-include-hint = As verificações usaram estes arquivos, então o commit sozinho pode não passar: { $paths }
changes-on-done = Quando a execução terminar
changes-choice-review = Revisar antes
changes-choice-review-hint = O agente trabalha em uma cópia. Você lê o diff e o aplica com um clique.
changes-choice-apply = Aplicar ao meu branch
changes-choice-apply-hint = O agente trabalha em uma cópia. Quando a validação final passa, as alterações viram um commit no seu branch.
changes-choice-branch = Colocar em um novo branch
changes-choice-branch-hint = O agente trabalha em uma cópia. Você mesmo faz o merge do novo branch.
changes-choice-in-place = Nada: trabalhar no meu checkout
changes-choice-in-place-hint = O agente edita os seus arquivos diretamente, e cada ciclo é um commit no seu branch.
