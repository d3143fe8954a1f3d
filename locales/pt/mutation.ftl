mutation-heading = Teste de mutação
mutation-summary = Os testes detectaram { $detected } de { $tested } pequenos defeitos que o Longrun inseriu de propósito nas linhas alteradas.
mutation-untested = { $count ->
        [one] Mais 1 defeito não foi testado
       *[other] Mais { $count } defeitos não foram testados
    }, porque o teste de mutação atingiu o máximo de tempo ou de defeitos.
mutation-survivor = { $path }:{ $line }: { $change }
mutation-replaced = Os testes continuam passando quando `{ $original }` é trocado por `{ $mutated }`.
mutation-removed = Os testes continuam passando quando `{ $original }` é removido.
mutation-cycle-offered = A validação final passou, mas os testes não detectaram { $count ->
        [one] 1 defeito
       *[other] { $count } defeitos
    } que o Longrun inseriu de propósito nas linhas alteradas. O agente ganha mais um ciclo para adicionar testes.
mutation-prompt = A validação final passou. Depois, o Longrun inseriu pequenos defeitos em uma cópia das linhas que você alterou, e os seus testes não detectaram os listados abaixo. Você tem só este ciclo para adicionar testes que os detectem. Não altere o código de produção nem os testes existentes, e ignore um defeito que não mude o comportamento.
mutation-cycle-reverted = O ciclo extra para adicionar testes quebrou o trabalho já validado, por isso foi revertido. Os arquivos dele estão no snapshot { $snapshot }.
