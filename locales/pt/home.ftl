home-needs-you = Precisa de você
home-working = Em andamento
home-ready = Não iniciadas
home-over = Encerradas
home-filter = Filtrar execuções
home-no-match = Nenhuma execução corresponde ao filtro.
home-has-gate = Há uma aprovação aguardando você.
home-passing = { $passing } de { $runnable } verificações OK
home-cycles = { $count ->
        [one] { $count } ciclo
       *[other] { $count } ciclos
    }
home-headline = Deixe um agente trabalhando. Volte para um resultado testado.
home-lead = O Longrun mantém o Codex, o Claude Code ou outro agente trabalhando no seu objetivo por horas. Ele só declara sucesso quando os seus testes e as demais verificações passam.
home-demo = Ver uma execução de treino
home-demo-hint = A execução de treino leva cerca de um minuto, em um projeto de exemplo. O agente é um script: não precisa de conta nem gasta tokens.
home-first-goal = Escrever seu primeiro objetivo
home-step-goal = Defina o que é “pronto”
home-step-goal-detail = Um objetivo lista critérios: comandos e os resultados esperados. O Longrun avisa se um agente puder passar neles sem fazer o trabalho.
home-step-leave = Deixe rodando
home-step-leave-detail = O agente trabalha em uma cópia do projeto, até o tempo e o custo que você permitir. Um push ou deploy aguarda a sua aprovação. Você pode fechar esta janela.
home-step-proof = Revise o resultado
home-step-proof-detail = O Longrun repete as verificações em uma cópia limpa, com os seus testes originais. Você recebe um diff que passa nelas, ou o motivo da parada.
home-doctor-ask = Não sabe se os seus agentes estão prontos?
home-doctor = Verificar esta máquina
home-open = Abrir um diretório
home-open-title = Abrir um projeto ou o diretório de uma execução
home-open-submit = Abrir
home-folder = Diretório
home-folder-hint = As execuções dele são adicionadas à lista. Se não houver nenhuma, você pode escrever um objetivo. Nada é executado.
home-opened = { $count ->
        [one] { $count } execução encontrada.
       *[other] { $count } execuções encontradas.
    }
home-no-folder = { $path } não é um diretório.
    .remedy = Escolha um projeto, ou o diretório de uma execução que contenha goal.md.
home-remove-old = Remover execuções antigas
home-remove-explain = O histórico, os snapshots, os logs e as verificações ocultas são apagados permanentemente. O projeto, os commits e o diretório da execução são mantidos. Antes, as alterações não aplicadas são salvas em um branch, e os arquivos que só a execução tem também são salvos.
home-remove-days = Dias sem atividade
home-remove-none = Nenhuma execução é tão antiga.
home-remove-count = { $count ->
        [one] Remover { $count } execução
       *[other] Remover { $count } execuções
    }
home-removed = { $count ->
        [one] { $count } execução removida
       *[other] { $count } execuções removidas
    }, liberando { $freed }.
home-recent = Recentes
