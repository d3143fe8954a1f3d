sessions-unknown-agent = “{ $name }” não é um agente cujos logs o Longrun lê.
    .remedy = Use codex, claude, gemini, opencode ou copilot.
sessions-unknown-role = “{ $name }” não é um papel.
    .remedy = Use user, assistant ou tool.
sessions-not-a-log = { $path } não é um log de sessão do Codex, Claude Code, Gemini CLI, OpenCode ou Copilot CLI.
    .remedy = Informe um log .jsonl em UTF-8, como o agente o gravou, ou um diretório com eles.
sessions-unreadable = Não foi possível ler { $path } até o fim: { $cause }.
    .remedy = Verifique o arquivo e suas permissões.

sessions-context = Contexto
sessions-cache-read = Lido do cache
sessions-chart-call = Chamada ao modelo
sessions-chart-context = Contexto, em tokens
sessions-chart-cache = Parte da entrada lida do cache
sessions-loss-compaction = Uma compactação reescreveu a conversa.
sessions-loss-model = O modelo mudou, e cada modelo tem seu próprio cache.
sessions-loss-expired = O cache expirou durante uma pausa de { $minutes } minutos.
sessions-loss-unknown = O log não mostra a causa. As instruções ou ferramentas podem ter mudado, ou houve um cache miss no provedor.

sessions-unknown = Nenhuma sessão indexada se chama “{ $session }”.
    .remedy = Escolha uma na lista de sessões.
sessions-ambiguous = Várias sessões têm um id que começa com “{ $session }”.
    .remedy = Informe mais caracteres do id.
sessions-unknown-project = Nenhum projeto corresponde a “{ $project }”.
    .remedy = Informe o caminho de um diretório que exista ou tenha sessões. Para reindexar um projeto, escreva-o como aparece na lista.
sessions-bad-date = “{ $date }” não é uma data.
    .remedy = Escreva como 2026-03-01, ou como um tempo atrás, por exemplo 7d.
sessions-query-too-long = A busca passa do limite de { $limit } bytes.
    .remedy = Busque uma parte dela.
sessions-index-unusable = Não é possível usar o índice de busca: { $cause }.
    .remedy = Verifique o espaço livre e as permissões do diretório de dados do Longrun e tente de novo.
sessions-choices-unreadable = Nada foi indexado, porque não é possível ler a lista de projetos excluídos em { $path }: { $cause }.
    .remedy = Corrija o arquivo, ou apague-o para não excluir nada.

sessions-changed = { $path } mudou durante o arquivamento, por isso não foi arquivado.
sessions-archive-damaged = { $path } está danificado: { $cause }.
    .remedy = Nada foi removido. Substitua-o por um backup.
sessions-archive-taken = Já existe um log arquivado diferente em { $path }, por isso os dois são mantidos.
    .remedy = Mova um deles e arquive de novo.
sessions-restore-taken = Já existe um arquivo diferente em { $path }, por isso ele não foi restaurado.
    .remedy = Mova esse arquivo e restaure de novo.
sessions-opencode-database = Não foi possível alterar o banco de dados do OpenCode, { $path }: { $cause }.
    .remedy = Nenhuma sessão foi perdida. Feche o OpenCode e tente de novo. Se o arquivo não existir, inicie o OpenCode uma vez.
sessions-not-archived = { $path } não está entre as sessões arquivadas.
    .remedy = Informe o log arquivado, o caminho original ou o id da sessão.
sessions-spared-in-use = Está em uso.
sessions-spared-run = O projeto dela tem uma execução não concluída.
sessions-spared-compressed = O Codex já a comprimiu, ou a um log ligado a ela.
sessions-spared-link = Seu log é um link para outro arquivo.
sessions-mcp-no-client = Nenhum cliente MCP iniciou uma sessão: { $cause }.
    .remedy = Este comando é para agentes. Execute `longrun setup` para registrá-lo neles.

sessions-title = Sessões
sessions-subtitle = As suas conversas com agentes de código neste computador, lidas dos logs dos próprios agentes.
sessions-search = Buscar
sessions-search-hint = Busque palavras, um caminho ou uma "frase inteira"
sessions-project = Projeto
sessions-agent = Agente
sessions-when = Período
sessions-role = Tipo de mensagem
sessions-role-user = Prompt
sessions-role-assistant = Resposta
sessions-role-tool = Comando
sessions-all = Todos
sessions-any-time = Qualquer data
sessions-last-days = { $n ->
        [one] Últimas 24 horas
       *[other] Últimos { $n } dias
    }
sessions-indexing = Indexando suas sessões. Você já pode buscar.
sessions-messages = { $n ->
        [one] { $n } mensagem
       *[other] { $n } mensagens
    }
sessions-more = Mostrar mais
sessions-none = Nenhuma sessão
sessions-none-hint = As conversas com os seus agentes de código aparecem aqui conforme acontecem.
sessions-widen = Tente filtros mais amplos.
sessions-no-match = Nada encontrado
sessions-no-match-hint = Tente menos palavras ou filtros mais amplos. A saída dos comandos não entra na busca.
sessions-archived = Arquivada
sessions-deleted = Log apagado
sessions-deleted-detail = O log foi apagado, por isso os tokens não podem ser contados. Só o texto foi mantido.
sessions-subagent = Subagente
sessions-conversation = Conversa
sessions-earlier = Mostrar mensagens anteriores
sessions-later = Mostrar mensagens seguintes
sessions-copy-resume = Copiar comando para retomar
sessions-adopt = Continuar como execução
sessions-adopt-detail = O Longrun continua esta conversa como uma execução. Primeiro, um segundo agente revisa o trabalho já feito. Depois, cada ciclo envia um novo prompt à mesma conversa.
sessions-adopt-goal = Objetivo
sessions-adopt-no-goal = Este projeto não tem nenhum objetivo esperando para começar.
sessions-adopt-write = Escrever um novo objetivo
sessions-adopt-reviewer = Revisor
sessions-adopt-every = Intervalo entre ciclos
sessions-adopt-consent = Ao iniciar, você permite que o Longrun envie prompts a esta conversa até a execução terminar. Depois que o revisor constatar progresso, ele envia um a cada { $every }. Ele aguarda enquanto a conversa estiver ocupada ou aberta em outro lugar.
sessions-adopt-confirm = Permitir e começar

sessions-count = Contar os tokens
sessions-tokens-cached = { $tokens } tokens, { $share } do cache
sessions-figures = Tokens e cache
sessions-duration = Duração
sessions-turns = Turnos
sessions-calls = Chamadas ao modelo
sessions-compactions = Compactações
sessions-cache-ratio = Taxa de acerto do cache
sessions-input = Entrada sem cache
sessions-cache-write = Gravado no cache
sessions-output = Saída
sessions-tool-output = Saída de ferramentas
sessions-peak = Maior contexto: { $tokens } tokens
sessions-peak-of-window = Maior contexto: { $tokens } tokens, { $share } da janela de contexto
sessions-with-subagents = { $n ->
        [one] Inclui { $n } subagente
       *[other] Inclui { $n } subagentes
    }
sessions-lower-bound = Os valores reais podem ser maiores: o log omite algumas chamadas ao modelo, como as de compactação.
sessions-deleted-uncounted = { $count ->
        [one] Uma sessão não foi contada, porque seu log foi apagado.
       *[other] { $count } sessões não foram contadas, porque seus logs foram apagados.
    }
sessions-unreadable-lines = { $n ->
        [one] Não foi possível ler { $n } linha do log.
       *[other] Não foi possível ler { $n } linhas do log.
    }
sessions-chart-context-hint = Uma linha vertical marca cada compactação.
sessions-chart-cache-hint = Um círculo marca cada cache miss.
sessions-losses = Cache misses
sessions-losses-hint = Chamadas que pagaram o preço sem cache pelo contexto anterior, da maior para a menor.
sessions-tokens = Tokens
sessions-why = Causa

sessions-recall = Busca
sessions-exclude = Excluir este projeto da busca
sessions-exclude-confirm = Excluir da busca
sessions-forget = Esquecer esta sessão
sessions-forget-subagent = Esquecer este subagente
sessions-forget-confirm = Esquecer
sessions-hide-detail = O texto é apagado do índice de busca do Longrun e não é mais indexado. Os logs dos agentes não são alterados. Você pode reindexá-los nas Configurações.
sessions-affected-logs = { $count ->
        [one] Isto afeta { $count } conversa.
       *[other] Isto afeta { $count } conversas, incluindo as de subagentes.
    }
sessions-only-copy = { $count ->
        [one] Um log foi apagado, e o índice guarda a única cópia do seu texto. Apagá-la não pode ser desfeito.
       *[other] { $count } logs foram apagados, e o índice guarda a única cópia do seu texto. Apagá-la não pode ser desfeito.
    }
    .remedy = Acrescente --yes para apagá-la.
    .window-remedy = Feche esta janela e abra-a de novo para confirmar.
sessions-excluded = Projetos fora da busca
sessions-excluded-hint = As sessões destes diretórios são apagadas do índice de busca e não são mais indexadas.
sessions-forgotten = Sessões esquecidas
sessions-untitled = Sessão em { $project }
sessions-index-again = Indexar de novo

sessions-archive = Arquivamento
sessions-archive-subtitle = Compacte os logs antigos dos seus agentes para liberar espaço em disco. Eles continuam aparecendo na busca.
sessions-age = Idade
sessions-size = Tamanho
sessions-age-between = { $from } a { $to } dias
sessions-age-over = Mais de { $from } dias
sessions-in-archive = Arquivadas
sessions-compress = Comprimir sessões antigas
sessions-compress-hint = Cada cópia compactada é conferida antes de o original ser apagado. Um agente só retoma uma sessão arquivada depois que você a restaura.
sessions-older-than = Com mais de
sessions-days = { $n } dias
sessions-archive-now = { $n ->
        [0] Nada para arquivar
        [one] Arquivar { $n } sessão ({ $size })
       *[other] Arquivar { $n } sessões ({ $size })
    }
sessions-archiving = Comprimindo e conferindo…
sessions-freed = { $n ->
        [one] { $n } sessão arquivada. Espaço liberado: { $size }.
       *[other] { $n } sessões arquivadas. Espaço liberado: { $size }.
    }
sessions-spared = Sessões antigas que são ignoradas
sessions-restore = Restaurar
sessions-restored = Restaurada. A cópia arquivada foi mantida.
sessions-time = Horário
