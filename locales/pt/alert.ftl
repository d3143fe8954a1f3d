alert-approve = Aprovar
alert-always = Permitir nesta execução
alert-deny = Negar
alert-raise-cap = Aumentar o limite
alert-resume = Retomar
alert-restore = Restaurar a alteração
alert-dismiss = Dispensar
alert-open = Abrir

alert-died = A execução caiu
alert-died-time = O estado foi salvo pela última vez em { $time }.
alert-died-detail = Todos os ciclos concluídos estão salvos. Retome a execução para continuar.
alert-stopped = Parada
alert-stalled = Sem progresso
alert-capped = Limite atingido
alert-blocked = Precisa de você
alert-limit = Cota de uso esgotada
alert-limit-detail = A execução continua automaticamente em { $time }.
alert-done = Concluída
alert-idle = Sem atividade
alert-idle-detail = A execução não terminou e está sem atividade desde { $time }. Veja se o agente travou ou espera uma resposta.
alert-reverted = Edições em arquivos congelados foram revertidas
alert-reverted-detail = { $paths }{ $more ->
        [0] {""}
       *[other] {" "}e mais { $more }
    }. O agente não pode alterar esses arquivos. Se a alteração foi sua, restaure-a.
alert-permission = Uma sessão aguarda você
alert-permission-detail = O Claude Code aguarda uma resposta no terminal, em { $folder }.
alert-compactions = O contexto do agente foi compactado três vezes
alert-repeating = O agente está se repetindo
alert-hand-off = Peça ao agente que atualize state.md e plan.md e comece uma nova sessão.
alert-reopened = Um trabalho concluído foi reaberto
alert-reopened-whole = O state.md dizia que a execução estava concluída, e não diz mais.
alert-progress = O revisor confirmou o progresso
alert-progress-detail = Ciclo { $round }.
alert-retracted = O revisor retirou uma afirmação
alert-retracted-detail = Depois do ciclo { $round }, o revisor não encontra mais evidência para: { $claims }.

alert-hint-gate = Leia o pedido completo com `longrun gates` e rode `longrun approve { $id }` ou `longrun deny { $id }`.
alert-hint-act = { $label }: `longrun alerts { $action } { $id }`
alert-over = já resolvido
alert-answer = Resposta: { $choice }.
alert-too-late = Este alerta está encerrado ({ $outcome }), então nada foi alterado.
alert-dismissed = Dispensado.
alert-resumed = A execução foi retomada.
alert-restored = A alteração foi restaurada, e a execução passa a usar essa versão.
alert-failed = A ação falhou
alert-unknown = Não existe o alerta { $id }.
    .remedy = `longrun alerts` mostra a lista.
    .window-remedy = Escolha um na lista de alertas.
alert-not-offered = O alerta { $id } não tem a ação “{ $action }”.
    .remedy = `longrun alerts` mostra as ações de cada alerta.
    .window-remedy = Use um dos botões do alerta.
alert-not-a-folder = { $path } não é um diretório.
    .remedy = Informe um diretório que contenha os seus projetos.
alert-not-a-root = { $path } não é um diretório monitorado.
    .remedy = `longrun alerts settings` lista os diretórios monitorados.
    .window-remedy = Os diretórios monitorados estão em Configurações → Alertas.
