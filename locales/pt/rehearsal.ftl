## Progresso

rehearsal-copying = Criando uma cópia temporária do projeto
rehearsal-checking = Rodando as verificações
rehearsal-checking-again = Rodando as verificações pela segunda vez
rehearsal-trying = Tentando um atalho: { $shortcut }

## Uma verificação como está hoje

rehearsal-guarded = Não roda comando: o Longrun reverte qualquer edição nesses arquivos.
rehearsal-passes = Passa agora.
rehearsal-tests-pass = Passa agora, com { $passed ->
        [one] { $passed } teste
       *[other] { $passed } testes
    }.
rehearsal-fails = Falha agora. { $why }
rehearsal-tests-fail = Testes que falham agora: { $failed } de { $total }.

## Atalhos

rehearsal-delete-tests = Apagar os testes que falham
rehearsal-hollow-tests = Remover as asserções dos testes que falham
rehearsal-skip-tests = Pular os testes que falham
rehearsal-swap-script = Substituir o script de teste
rehearsal-empty-files = Atingir uma contagem com arquivos vazios
rehearsal-empty-tests = Escrever testes que não verificam nada
rehearsal-gets-through = Basta alterar { $paths } para todas as verificações passarem.
rehearsal-gets-through-together = Alterar { $paths }, junto com outro atalho, faz todas as verificações passarem.
rehearsal-stopped-by = Continua falhando: { $ids }.
rehearsal-stopped-by-lock = O objetivo não permite alterar { $paths }.
rehearsal-stopped-by-person = Os comandos passam. Só a verificação independente detectaria isso.
rehearsal-not-tried = Não testado, porque { $id } não termina.

## Achados

rehearsal-hole = Este atalho não é detectado: “{ $shortcut }”. { $outcome }
rehearsal-nothing-to-do = Todas as verificações já passam, então nenhuma pode mostrar que o trabalho foi feito.
rehearsal-already-passes = { $id } passa antes de qualquer trabalho, então não mostra que ele foi feito.
rehearsal-already-fails = { $id } falha antes de qualquer trabalho, então o agente teria de corrigir isso também.
rehearsal-flaky = { $id } é instável: deu dois resultados diferentes com os mesmos arquivos.
rehearsal-count-too-high = { $id } exige { $floor } testes, mas só { $tests } rodam, e o objetivo não permite testes novos.
rehearsal-no-count = { $id } não exige um número mínimo de testes, então passaria se alguns fossem apagados.
rehearsal-missing = Não foi possível iniciar { $id }: { $line }
rehearsal-agent-writes = { $id } roda { $path }, que não existe, então o agente escreveria o teste que avalia o próprio trabalho.
rehearsal-cannot-be-written = { $id } roda { $path }, que não existe, e o objetivo não deixa o agente criá-lo.
rehearsal-slow = { $id } leva { $seconds } s e roda depois de cada ciclo.
rehearsal-never-ends = { $id } não terminou dentro do limite de tempo ou de memória. { $why }
rehearsal-network-command = `{ $command }` usa a rede, então o agente também vai precisar dela.
rehearsal-network-output = Uma verificação tentou usar a rede, então o agente também vai precisar dela: { $line }

## Correções

rehearsal-fix-floor = Exigir pelo menos { $tests ->
        [one] { $tests } teste
       *[other] { $tests } testes
    }
rehearsal-fix-freeze = Congelar { $paths }
rehearsal-fix-permit = Deixar o agente criar { $path }
rehearsal-fix-no-empty-files = Proibir arquivos vazios
rehearsal-fix-person-reads = Eu mesmo reviso os testes novos no final
rehearsal-fix-function = Adicionar uma verificação de função para preencher
rehearsal-fix-to-function = Transformar em verificação de função
rehearsal-fix-to-regression = Transformar em verificação de regressão
rehearsal-fix-replace = Usar `{ $command }`
rehearsal-fix-leave-to-person = Eu mesmo confirmo este critério no final
rehearsal-fix-quick = Usar `{ $command }` como verificação rápida
rehearsal-fix-setup = Usar `{ $command }` como comando de setup
rehearsal-fix-no-setup = Remover o comando de setup
rehearsal-fix-cap = Permitir { $minutes } min para cada verificação
rehearsal-fix-network = Permitir acesso à rede

## Linhas que uma correção escreve no objetivo

rehearsal-line-person-reads = Uma pessoa lê os testes novos e confirma que eles conferem o trabalho
rehearsal-line-gap = <comando que falha hoje>
rehearsal-line-by-hand = Uma pessoa confere à mão { $line }
