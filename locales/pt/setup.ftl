setup-title = Hooks dos agentes
setup-heading = Hooks para as suas próprias sessões
setup-hint = Quando você trabalha em uma execução no terminal do Codex ou do Claude Code, estes hooks lembram o agente de salvar as notas conforme o contexto enche e de relê-las após uma compactação. Eles não fazem nada em um projeto sem execução pendente.
setup-installed = Configurado
setup-absent = Não configurado
setup-searches = Pesquisa sessões anteriores
setup-mcp = Deixar os agentes pesquisarem sessões anteriores
setup-mcp-hint = Registra o Longrun como servidor MCP. Um agente vê apenas as sessões do projeto em que trabalha.
setup-review = Revisar a alteração…
setup-review-undo = Remover dos agentes…
setup-change = O que vai mudar
setup-change-hint = Todo o resto desses arquivos fica como está.
setup-apply = Fazer esta alteração
setup-undo-title = Remover o Longrun das configurações dos agentes
setup-undo-hint = Os hooks, as regras e os comandos do Longrun são removidos destes arquivos. As suas configurações ficam.
setup-undo-apply = Remover
setup-removes = Remove: { $parts }
setup-manual = Arquivos somente leitura: faça estas mudanças você mesmo
setup-nothing = Não há nada a alterar.
setup-changed = { $count ->
    [one] Um arquivo foi alterado.
   *[other] { $count } arquivos foram alterados.
}
setup-part-hooks = hooks que chamam o Longrun
setup-part-retention = logs de sessão guardados por pelo menos { $days } dias
setup-part-rules = regras para execuções longas
setup-part-command = um slash command que passa o trabalho para uma nova sessão
setup-part-mcp = o servidor MCP do Longrun
setup-note-trust = O Codex só executa hooks novos depois que você confia neles: abra o Codex, digite /hooks e aprove os do Longrun.
setup-note-own-command = { $path } é um slash command seu, então não será alterado.
setup-note-retention-kept = cleanupPeriodDays não volta para { $days }, porque o Claude Code apagaria { $count } { $count ->
        [1] log de sessão mais antigo
       *[other] logs de sessão mais antigos
    }. Arquive as sessões antigas antes de reduzi-lo.
setup-note-retention-lowered = O Claude Code voltará a apagar seus logs após { $days } dias. Nenhum tem essa idade agora.
setup-note-hooks-disabled = { $path } desativa todos os hooks, por isso os do Longrun só rodam quando você os ativar ali.
setup-note-read-only = { $path } é somente leitura, por isso não é alterado. Faça a mudança indicada onde você gerencia esse arquivo.
setup-unreadable = Não foi possível ler { $path }: { $cause }.
    .remedy = Corrija esse arquivo e tente de novo. Nada foi alterado.
setup-write-failed = Nada foi alterado, porque um arquivo não pôde ser gravado. { $cause }
    .remedy = Confira as permissões do diretório desse arquivo e o espaço livre em disco e tente de novo.
