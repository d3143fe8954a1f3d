telegram-help =
    /status lista suas execuções, e /status 12 descreve a execução 12.
    /note 12 TEXTO envia TEXTO ao agente da execução 12.
telegram-no-runs = Não há execuções nesta máquina.
telegram-run = #{ $id } { $title }: { $state } · { $cycles } { $cycles ->
        [1] ciclo
       *[other] ciclos
    } · { $passing } de { $checks } verificações passam
telegram-more-runs = Execuções não exibidas: { $count }
telegram-open-gates = Aprovações pendentes: { $count }
telegram-unknown-run = "{ $name }" não corresponde a nenhuma execução, ou corresponde a várias. Use um número de /status.
telegram-note-sent = O agente de "{ $title }" recebe sua nota neste ciclo ou no próximo.
telegram-note-stored = "{ $title }" não está em andamento. O agente recebe sua nota quando a execução for retomada.
telegram-reply-unused = Essa mensagem não tem alerta aberto, e sua resposta não foi usada. Envie uma nota com /note, o número da execução e o texto.
